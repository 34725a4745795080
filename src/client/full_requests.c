/* The lines that a client sends at the full level. */
#include "client/full_private.h"

#include "proto/line_writer.h"

static void send_line(FullClient *full, LineWriter *line)
{
    line_end(line);
    protocol_send(&full->protocol, line->bytes, line->length);
}

void full_send_hello(FullClient *full)
{
    g_auto(LineWriter) line;
    line_begin(&line, "hello");
    line_put_argument(&line, full->protocol.options.name);
    if (full->protocol.options.token)
        line_put(&line, "token", full->protocol.options.token);
    if (full->resume)
        line_put(&line, "resume", full->resume);
    line_put(&line, "comments", "off");
    send_line(full, &line);
}

void full_send_ping(FullClient *full)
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

static void send_request(FullClient *full, const ClientRequest *request)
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
    else if (request->kind == REQUEST_WATCH && full->has_newer_games)
        line_put_argument(&line, "all");
    else if (request->kind == REQUEST_RESIGN && protocol_is_playing(&full->protocol))
        line_put_number(&line, "match", full->protocol.play.match.id);
    send_line(full, &line);
}

/* A rematch in a series that the host has lost is a new request on the same terms. */
static void send_or_renew(FullClient *full, const ClientRequest *request)
{
    const PlayState *play = &full->protocol.play;
    if (request->kind != REQUEST_AGAIN || !full->is_series_lost) {
        send_request(full, request);
        return;
    }
    ClientRequest renewal = {.kind = REQUEST_PLAY,
                             .seek = {.rules = play->match.board.rules,
                                      .seat = play->series.seat,
                                      .clock = play->match.clock.control}};
    opponent_parse(full_opponent(full), &renewal.seek.opponent, NULL);
    full->renew_by_ms = protocol_now_ms(&full->protocol) + full->protocol.options.reconnect_ms;
    send_request(full, &renewal);
}

void full_send_watch(FullClient *full, guint64 match_id)
{
    send_request(full, &(ClientRequest){.kind = REQUEST_WATCH, .match_id = match_id});
}

void full_send_cancel(FullClient *full)
{
    send_request(full, &(ClientRequest){.kind = REQUEST_CANCEL});
}

void full_send_pending(FullClient *full)
{
    if (full->pending.kind != REQUEST_NONE && !full->is_pending_sent)
        send_or_renew(full, &full->pending);
    full->is_pending_sent = TRUE;
}

/* Whether the request stays pending until it is fulfilled. Others are answered at once. */
static gboolean stays_pending(const FullClient *full, ClientRequestKind kind)
{
    if (protocol_is_playing(&full->protocol))
        return kind == REQUEST_RESIGN;
    if (kind == REQUEST_WATCH && full->pending.kind == REQUEST_WATCH)
        return TRUE;
    return (full->pending.kind == REQUEST_NONE || full->pending.kind == REQUEST_AGAIN) &&
           (kind == REQUEST_PLAY || kind == REQUEST_AGAIN || kind == REQUEST_ACCEPT ||
            kind == REQUEST_WATCH);
}

void full_request(ClientProtocol *protocol, const ClientRequest *request)
{
    FullClient *full = (FullClient *)protocol;
    gboolean is_up = full->phase == FULL_READY;
    gboolean is_watching = full->pending.kind == REQUEST_WATCH;
    /* The series has ended too, and the event that says so is already queued. */
    if (request->kind == REQUEST_AGAIN && protocol_has_queued(protocol, CLIENT_LEFT))
        return;
    if (request->kind != REQUEST_PLAY && request->kind != REQUEST_QUIT)
        full->may_again_fail = FALSE;

    if (stays_pending(full, request->kind)) {
        full->pending = *request;
        full->is_pending_sent = is_up;
        protocol->play.is_to_move = FALSE; /* In a match, the request is a resignation. */
    } else if (request->kind == REQUEST_UNWATCH && is_watching) {
        full->pending.kind = REQUEST_NONE;
    }
    gboolean cannot_wait = request->kind == REQUEST_QUIT ||
                           (request->kind == REQUEST_UNWATCH && full->is_watch_narrowed);
    if (request->kind == REQUEST_UNWATCH)
        full->is_watch_narrowed = FALSE;
    if (is_up || (cannot_wait && full->phase == FULL_CATCHING_UP))
        send_or_renew(full, request);
}

void full_move(ClientProtocol *protocol, Move move)
{
    FullClient *full = (FullClient *)protocol;
    const Match *match = &protocol->play.match;
    full->is_move_unanswered = TRUE;
    /* With its match and ply, a move that comes too late cannot land anywhere else. */
    g_auto(LineWriter) line;
    line_begin(&line, "move");
    line_put_argument(&line, match->board.rules->move_names[move]);
    line_put_number(&line, "match", match->id);
    line_put_number(&line, "ply", match->board.n_moves);
    send_line(full, &line);
}
