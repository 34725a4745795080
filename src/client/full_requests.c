/* The lines that a client sends at the full level. */
#include "client/full.h"

void full_send(Full *full, const char *format, ...)
{
    g_autoptr(GString) line = g_string_new(NULL);
    va_list arguments;
    va_start(arguments, format);
    g_string_vprintf(line, format, arguments);
    va_end(arguments);
    g_string_append_c(line, '\n');
    engine_send(&full->engine, line->str, line->len);
}

static void append_terms(GString *line, const Seek *seek)
{
    const Opponent *opponent = &seek->opponent;
    if (seek->rules)
        g_string_append_printf(line, " %s", seek->rules->name);
    if (opponent->kind == OPPONENT_HOUSE_LEVEL)
        g_string_append_printf(line, " vs=house:%s", level_name(opponent->level));
    else if (opponent->kind != OPPONENT_HOUSE)
        g_string_append_printf(line, " vs=%s",
                               opponent->kind == OPPONENT_NAMED ? opponent->name : "anyone");
    if (seek->seat != SEAT_NONE)
        g_string_append_printf(line, " seat=%s", seat_name(seek->seat));
    if (seek->clock.base_ms) {
        g_autofree char *clock = time_control_format(&seek->clock);
        g_string_append_printf(line, " clock=%s", clock);
    }
}

static void send_request(Full *full, const Request *request)
{
    static const char *const words[] = {
        [REQUEST_PLAY] = "play",       [REQUEST_AGAIN] = "again",     [REQUEST_ACCEPT] = "accept",
        [REQUEST_DECLINE] = "decline", [REQUEST_CANCEL] = "cancel",   [REQUEST_RESIGN] = "resign",
        [REQUEST_WATCH] = "watch",     [REQUEST_UNWATCH] = "unwatch", [REQUEST_WHO] = "who",
        [REQUEST_QUIT] = "quit",
    };
    g_autoptr(GString) line = g_string_new(words[request->kind]);
    if (request->kind == REQUEST_PLAY)
        append_terms(line, &request->seek);
    else if (*request->name)
        g_string_append_printf(line, " %s", request->name);
    else if (request->match_id)
        g_string_append_printf(line, " %" G_GUINT64_FORMAT, request->match_id);
    else if (request->kind == REQUEST_RESIGN && engine_is_playing(&full->engine))
        g_string_append_printf(line, " match=%" G_GUINT64_FORMAT, full->engine.standing.match.id);
    full_send(full, "%s", line->str);
}

void full_repeat_wish(Full *full)
{
    if (full->wish.kind != REQUEST_NONE && !full->is_wish_heard)
        send_request(full, &full->wish);
    full->is_wish_heard = TRUE;
}

/* Whether the request stands until something fulfils it. Others get their answer at once. */
static gboolean is_wish(const Full *full, RequestKind kind)
{
    if (engine_is_playing(&full->engine))
        return kind == REQUEST_RESIGN;
    if (kind == REQUEST_WATCH && full->wish.kind == REQUEST_WATCH)
        return TRUE;
    return (full->wish.kind == REQUEST_NONE || full->wish.kind == REQUEST_AGAIN) &&
           (kind == REQUEST_PLAY || kind == REQUEST_AGAIN || kind == REQUEST_ACCEPT ||
            kind == REQUEST_WATCH);
}

void full_request(Engine *engine, const Request *request)
{
    Full *full = (Full *)engine;
    gboolean is_up = full->link == LINK_UP;
    gboolean is_watching = full->wish.kind == REQUEST_WATCH;
    /* The user has heard of the match's end, and is about to hear of the series'. */
    if (request->kind == REQUEST_AGAIN && engine_will_tell(engine, CLIENT_LEFT))
        return;
    if (request->kind != REQUEST_PLAY && request->kind != REQUEST_QUIT)
        full->may_again_bounce = FALSE;

    if (is_wish(full, request->kind)) {
        full->wish = *request;
        full->is_wish_heard = is_up;
    } else if (request->kind == REQUEST_UNWATCH && is_watching) {
        full->wish.kind = REQUEST_NONE;
    } else if (request->kind == REQUEST_CANCEL && !is_up && !is_watching) {
        full->wish.kind = REQUEST_NONE;
        engine_emit(engine, (ClientEvent){.kind = CLIENT_CANCELLED});
    }
    if (is_up || (request->kind == REQUEST_QUIT && full->link == LINK_CATCHING_UP))
        send_request(full, request);
}

void full_move(Engine *engine, Move move)
{
    Full *full = (Full *)engine;
    const Match *match = &engine->standing.match;
    full->is_move_unanswered = TRUE;
    /* With its match and ply, a move that comes too late cannot land anywhere else. */
    full_send(full, "move %s match=%" G_GUINT64_FORMAT " ply=%d",
              match->board.rules->move_names[move], match->id, match->board.n_moves);
}
