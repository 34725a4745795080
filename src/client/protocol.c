#include "client/protocol_private.h"

#include "proto/line.h"

#include <string.h>

struct QueuedEvent {
    ClientEvent event;
    Seek seek;
    char name[NAME_SIZE];
    char text[];
};

ClientProtocol *protocol_new(const ClientOptions *options, gboolean may_reconnect,
                             const Timers *clock, const ClientTransport *transport, void *data)
{
    const ClientLevel *level = options->dialect ? &lab_client_level : &full_client_level;
    ClientProtocol *protocol = g_malloc0(level->size);
    *protocol = (ClientProtocol){
        .level = level,
        .options = client_options_copy(options),
        .may_reconnect = may_reconnect,
        .clock = clock,
        .transport = transport,
        .data = data,
        .input = g_string_new(NULL),
        .quit_by_ms = TIME_NEVER,
        .play = {.seat = SEAT_NONE},
    };
    g_strlcpy(protocol->play.name, options->name, NAME_SIZE);
    level->init(protocol);
    return protocol;
}

void protocol_free(ClientProtocol *protocol)
{
    protocol->level->clear(protocol);
    client_options_clear(&protocol->options);
    g_string_free(protocol->input, TRUE);
    g_free(protocol->end_of_input);
    g_queue_clear_full(&protocol->events, g_free);
    g_free(protocol->taken);
    g_free(protocol);
}

gint64 protocol_now_ms(const ClientProtocol *protocol)
{
    return timers_now_ms(protocol->clock);
}

gboolean protocol_is_closing(const ClientProtocol *protocol)
{
    return protocol->quit_by_ms != TIME_NEVER;
}

gboolean protocol_is_playing(const ClientProtocol *protocol)
{
    return protocol->play.seat != SEAT_NONE && protocol->play.match.reason == REASON_NONE;
}

ClientState protocol_state(const ClientProtocol *protocol)
{
    if (protocol->is_closed)
        return CLIENT_IS_CLOSED;
    return protocol_is_closing(protocol) ? CLIENT_IS_CLOSING : protocol->level->state(protocol);
}

const PlayState *protocol_play_state(const ClientProtocol *protocol)
{
    return &protocol->play;
}

/* A host that is not ours may echo the token without its key. */
static GString *without_token(const ClientProtocol *protocol, const char *text)
{
    GString *hidden = g_string_new(text);
    if (protocol->options.token)
        g_string_replace(hidden, protocol->options.token, "***", 0);
    return hidden;
}

static void trace(ClientProtocol *protocol, const char *arrow, const char *bytes, size_t length)
{
    if (!protocol->options.trace)
        return;
    g_autofree char *shown = line_for_trace(bytes, length);
    g_autoptr(GString) line = without_token(protocol, shown);
    protocol->transport->trace(protocol->data, g_string_prepend(line, arrow)->str);
}

void protocol_send(ClientProtocol *protocol, const char *bytes, size_t length)
{
    trace(protocol, "> ", bytes, length);
    protocol->transport->send(protocol->data, bytes, length);
}

void protocol_trace_received(ClientProtocol *protocol, const char *bytes, size_t length)
{
    trace(protocol, "< ", bytes, length);
}

void protocol_drop_connection(ClientProtocol *protocol)
{
    g_string_truncate(protocol->input, 0);
    g_clear_pointer(&protocol->end_of_input, g_free);
    protocol->play.is_to_move = FALSE;
    protocol->transport->disconnect(protocol->data);
}

void protocol_emit(ClientProtocol *protocol, ClientEvent event)
{
    g_autoptr(GString) text = without_token(protocol, event.text);
    QueuedEvent *queued = g_malloc0(sizeof *queued + text->len + 1);
    for (size_t i = 0; i < text->len; i++)
        queued->text[i] = g_ascii_isprint(text->str[i]) ? text->str[i] : '?';
    if (event.text)
        event.text = queued->text;
    if (event.name) {
        g_strlcpy(queued->name, event.name, NAME_SIZE);
        event.name = queued->name;
    }
    if (event.seek) {
        queued->seek = *event.seek;
        event.seek = &queued->seek;
    }
    event.match = protocol->play.has_match ? &protocol->play.match : NULL;
    queued->event = event;
    g_queue_push_tail(&protocol->events, queued);
}

gboolean protocol_has_queued(const ClientProtocol *protocol, ClientEventKind kind)
{
    for (const GList *link = protocol->events.head; link; link = link->next) {
        if (((const QueuedEvent *)link->data)->event.kind == kind)
            return TRUE;
    }
    return FALSE;
}

void protocol_close_refused(ClientProtocol *protocol, ClientEnd end, Refusal refusal,
                            const char *text)
{
    protocol_emit(
        protocol,
        (ClientEvent){.kind = CLIENT_CLOSED, .end = end, .refusal = refusal, .text = text});
    protocol->is_closed = TRUE;
    protocol_drop_connection(protocol);
}

void protocol_close(ClientProtocol *protocol, ClientEnd end, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    protocol_close_refused(protocol, end, REFUSAL_UNAVAILABLE, text);
}

void protocol_start_match(ClientProtocol *protocol, const Match *match, Seat seat,
                          gboolean is_rematch)
{
    PlayState *play = &protocol->play;
    /* A match may start while `again` is unanswered and yet belong to another series. */
    is_rematch = is_rematch && play->has_match && play->series.seat == seat;
    play->has_match = TRUE;
    play->match = *match;
    play->match.winner = SEAT_NONE;
    play->seat = seat;
    play->is_to_move = FALSE;
    if (seat != SEAT_NONE && !is_rematch)
        play->series = series_stats_new(match->names[SEAT_FIRST], match->names[SEAT_SECOND], seat);
    protocol_emit(protocol, (ClientEvent){.kind = CLIENT_START, .round = play->round});
}

void protocol_offer_turn(ClientProtocol *protocol, gint64 time_ms)
{
    if (protocol_is_closing(protocol))
        return;
    protocol->play.is_to_move = TRUE;
    protocol_emit(protocol, (ClientEvent){.kind = CLIENT_TURN, .time_ms = time_ms});
}

void protocol_play_move(ClientProtocol *protocol, Move move)
{
    PlayState *play = &protocol->play;
    board_play(&play->match.board, move);
    play->is_to_move = FALSE;
    if (play->seat != SEAT_NONE)
        series_stats_note_move(&play->series, &play->match);
    protocol_emit(protocol, (ClientEvent){.kind = CLIENT_MOVED});
}

void protocol_rewind(ClientProtocol *protocol, int n_moves)
{
    PlayState *play = &protocol->play;
    Result result = match_result_for(&play->match, play->seat);
    tally_remove(&play->series.tally, result);
    play->match.board = board_rewound(&play->match.board, n_moves);
    play->match.reason = REASON_NONE;
    play->match.winner = SEAT_NONE;
    play->is_to_move = FALSE;
    if (play->seat != SEAT_NONE)
        series_stats_note_move(&play->series, &play->match);
    protocol_emit(protocol, (ClientEvent){.kind = CLIENT_REWOUND, .result = result});
}

void protocol_end_match(ClientProtocol *protocol, Reason reason, Seat winner, gboolean recorded)
{
    PlayState *play = &protocol->play;
    play->match.reason = reason;
    play->match.winner = reason == REASON_ABORTED ? SEAT_NONE : winner;
    play->is_to_move = FALSE;
    Result result = match_result_for(&play->match, play->seat);
    if (play->seat != SEAT_NONE)
        series_stats_count_match(&play->series, &play->match);
    protocol_emit(protocol,
                  (ClientEvent){.kind = CLIENT_OVER, .result = result, .recorded = recorded});
}

void protocol_connected(ClientProtocol *protocol)
{
    protocol->has_connected = TRUE;
    protocol->level->connected(protocol);
}

void protocol_disconnected(ClientProtocol *protocol, const char *why)
{
    if (!protocol->is_closed && !protocol->end_of_input)
        protocol->end_of_input = g_strdup(why);
}

void protocol_explain_reconnecting(ClientProtocol *protocol, const char *why)
{
    protocol_emit(protocol, (ClientEvent){.kind = CLIENT_RECONNECTING, .text = why});
}

void protocol_feed(ClientProtocol *protocol, const char *bytes, size_t length)
{
    if (!protocol->is_closed)
        g_string_append_len(protocol->input, bytes, (gssize)length);
}

void protocol_request(ClientProtocol *protocol, const ClientRequest *request)
{
    if (protocol->is_closed || protocol_is_closing(protocol))
        return;
    if (request->kind == REQUEST_QUIT) {
        gboolean is_connecting = protocol_state(protocol) == CLIENT_IS_CONNECTING;
        protocol->quit_by_ms = protocol_now_ms(protocol) + (is_connecting ? 0 : LIMIT_QUIT_MS);
        protocol->play.is_to_move = FALSE;
    }
    protocol->level->request(protocol, request);
}

const char *protocol_move(ClientProtocol *protocol, Move move)
{
    if (protocol_state(protocol) == CLIENT_IS_CONNECTING)
        return "there is no connection just now";
    if (protocol_state(protocol) != CLIENT_IS_PLAYING)
        return "you are not in a match";
    if (!protocol->play.is_to_move)
        return "it is not your turn";
    const char *refusal = board_refusal(&protocol->play.match.board, move);
    if (!refusal) {
        protocol->play.is_to_move = FALSE;
        protocol->level->move(protocol, move);
    }
    return refusal;
}

static gboolean step(ClientProtocol *protocol)
{
    if (protocol_now_ms(protocol) >= protocol->quit_by_ms) {
        protocol_close(protocol, CLIENT_END_QUIT, "goodbye");
    } else if (!protocol->has_started) {
        protocol->has_started = TRUE;
        protocol->transport->connect(protocol->data);
    } else if (protocol->has_connected) {
        return protocol->level->step(protocol);
    } else if (protocol->end_of_input) {
        protocol_close(protocol, CLIENT_END_UNREACHABLE, "%s", protocol->end_of_input);
    } else {
        return FALSE;
    }
    return TRUE;
}

const ClientEvent *protocol_next_event(ClientProtocol *protocol)
{
    /* Input is not processed while an event waits, so the PlayState always matches the event. */
    while (g_queue_is_empty(&protocol->events) && !protocol->is_closed && step(protocol))
        continue;
    g_free(protocol->taken);
    protocol->taken = g_queue_pop_head(&protocol->events);
    return protocol->taken ? &protocol->taken->event : NULL;
}

gint64 protocol_due_ms(const ClientProtocol *protocol)
{
    if (protocol->is_closed)
        return TIME_NEVER;
    return MIN(protocol->quit_by_ms, protocol->has_connected ? protocol->due_ms : TIME_NEVER);
}
