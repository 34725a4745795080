/* The lines that a client sends at the full level. */
#include "client/full.h"

#include "proto/event_line.h"

static void send_line(Full *full, LineWriter *line)
{
    line_end(line);
    engine_send(&full->engine, line->bytes, line->length);
}

void full_send_hello(Full *full)
{
    g_auto(LineWriter) line;
    line_begin(&line, "hello");
    line_put_argument(&line, full->engine.options.name);
    if (full->engine.options.token)
        line_put(&line, "token", full->engine.options.token);
    if (full->resume)
        line_put(&line, "resume", full->resume);
    line_put(&line, "comments", "off");
    send_line(full, &line);
}

void full_send_ping(Full *full)
{
    g_auto(LineWriter) line;
    line_begin(&line, "ping");
    send_line(full, &line);
}

static void put_seek(LineWriter *line, const Seek *seek)
{
    const Opponent *opponent = &seek->opponent;
    if (seek->rules)
        line_put_argument(line, seek->rules->name);
    if (opponent->kind == OPPONENT_HOUSE_LEVEL) {
        line_put(line, "vs", "house:");
        line_append(line, level_name(opponent->level));
    } else if (opponent->kind != OPPONENT_HOUSE) {
        line_put(line, "vs", opponent->kind == OPPONENT_NAMED ? opponent->name : "anyone");
    }
    line_put_seat_and_clock(line, seek);
}

static void send_request(Full *full, const Request *request)
{
    static const char *const words[] = {
        [REQUEST_PLAY] = "play",       [REQUEST_AGAIN] = "again",     [REQUEST_ACCEPT] = "accept",
        [REQUEST_DECLINE] = "decline", [REQUEST_CANCEL] = "cancel",   [REQUEST_RESIGN] = "resign",
        [REQUEST_WATCH] = "watch",     [REQUEST_UNWATCH] = "unwatch", [REQUEST_WHO] = "who",
        [REQUEST_QUIT] = "quit",
    };
    g_auto(LineWriter) line;
    line_begin(&line, words[request->kind]);
    if (request->kind == REQUEST_PLAY)
        put_seek(&line, &request->seek);
    else if (*request->name)
        line_put_argument(&line, request->name);
    else if (request->match_id)
        line_put_number_argument(&line, request->match_id);
    else if (request->kind == REQUEST_RESIGN && engine_is_playing(&full->engine))
        line_put_number(&line, "match", full->engine.standing.match.id);
    send_line(full, &line);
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
    g_auto(LineWriter) line;
    line_begin(&line, "move");
    line_put_argument(&line, match->board.rules->move_names[move]);
    line_put_number(&line, "match", match->id);
    line_put_number(&line, "ply", match->board.n_moves);
    send_line(full, &line);
}
