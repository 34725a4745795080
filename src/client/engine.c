#include "client/engine_private.h"

#include "proto/line.h"

#include <string.h>

struct QueuedEvent {
    ClientEvent event;
    Seek seek;
    char name[NAME_SIZE];
    char text[];
};

Engine *engine_new(const ClientOptions *options, gboolean may_redial, const Timers *clock,
                   const EngineDriver *driver, void *data)
{
    const EngineLevel *level = options->dialect ? &lab_engine_level : &full_engine_level;
    Engine *engine = g_malloc0(level->size);
    *engine = (Engine){
        .level = level,
        .options = client_options_copy(options),
        .may_redial = may_redial,
        .clock = clock,
        .driver = driver,
        .data = data,
        .input = g_string_new(NULL),
        .quit_by_ms = TIME_NEVER,
        .standing = {.seat = SEAT_NONE},
    };
    g_strlcpy(engine->standing.name, options->name, NAME_SIZE);
    level->init(engine);
    return engine;
}

void engine_free(Engine *engine)
{
    engine->level->clear(engine);
    client_options_clear(&engine->options);
    g_string_free(engine->input, TRUE);
    g_free(engine->end_of_input);
    g_queue_clear_full(&engine->events, g_free);
    g_free(engine->taken);
    g_free(engine);
}

gint64 engine_now_ms(const Engine *engine)
{
    return timers_now_ms(engine->clock);
}

gboolean engine_is_closing(const Engine *engine)
{
    return engine->quit_by_ms != TIME_NEVER;
}

gboolean engine_is_playing(const Engine *engine)
{
    return engine->standing.seat != SEAT_NONE && engine->standing.match.reason == REASON_NONE;
}

ClientState engine_state(const Engine *engine)
{
    if (engine->is_closed)
        return CLIENT_IS_CLOSED;
    return engine_is_closing(engine) ? CLIENT_IS_CLOSING : engine->level->state(engine);
}

const Standing *engine_standing(const Engine *engine)
{
    return &engine->standing;
}

/* A host that is not ours may echo the token without its key. */
static GString *without_token(const Engine *engine, const char *text)
{
    GString *hidden = g_string_new(text);
    if (engine->options.token)
        g_string_replace(hidden, engine->options.token, "***", 0);
    return hidden;
}

static void trace(Engine *engine, const char *arrow, const char *bytes, size_t length)
{
    if (!engine->options.trace)
        return;
    g_autofree char *shown = line_for_trace(bytes, length);
    g_autoptr(GString) line = without_token(engine, shown);
    engine->driver->trace(engine->data, g_string_prepend(line, arrow)->str);
}

void engine_send(Engine *engine, const char *bytes, size_t length)
{
    trace(engine, "> ", bytes, length);
    engine->driver->send(engine->data, bytes, length);
}

void engine_trace_received(Engine *engine, const char *bytes, size_t length)
{
    trace(engine, "< ", bytes, length);
}

void engine_hang_up(Engine *engine)
{
    g_string_truncate(engine->input, 0);
    g_clear_pointer(&engine->end_of_input, g_free);
    engine->standing.is_to_move = FALSE;
    engine->driver->hang_up(engine->data);
}

void engine_emit(Engine *engine, ClientEvent event)
{
    g_autoptr(GString) text = without_token(engine, event.text);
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
    event.match = engine->standing.has_match ? &engine->standing.match : NULL;
    queued->event = event;
    g_queue_push_tail(&engine->events, queued);
}

gboolean engine_will_tell(const Engine *engine, ClientEventKind kind)
{
    for (const GList *link = engine->events.head; link; link = link->next) {
        if (((const QueuedEvent *)link->data)->event.kind == kind)
            return TRUE;
    }
    return FALSE;
}

void engine_close_refused(Engine *engine, ClientEnd end, Refusal refusal, const char *text)
{
    engine_emit(engine,
                (ClientEvent){.kind = CLIENT_CLOSED, .end = end, .refusal = refusal, .text = text});
    engine->is_closed = TRUE;
    engine_hang_up(engine);
}

void engine_close(Engine *engine, ClientEnd end, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    engine_close_refused(engine, end, REFUSAL_UNAVAILABLE, text);
}

void engine_start_match(Engine *engine, const Match *match, Seat seat, gboolean is_rematch)
{
    Standing *standing = &engine->standing;
    standing->has_match = TRUE;
    standing->match = *match;
    standing->match.winner = SEAT_NONE;
    standing->seat = seat;
    standing->is_to_move = FALSE;
    if (seat != SEAT_NONE && !is_rematch)
        standing->series =
            series_stats_new(match->names[SEAT_FIRST], match->names[SEAT_SECOND], seat);
    engine_emit(engine, (ClientEvent){.kind = CLIENT_START});
}

void engine_offer_turn(Engine *engine, gint64 time_ms)
{
    if (engine_is_closing(engine))
        return;
    engine->standing.is_to_move = TRUE;
    engine_emit(engine, (ClientEvent){.kind = CLIENT_TURN, .time_ms = time_ms});
}

void engine_play_move(Engine *engine, Move move)
{
    Standing *standing = &engine->standing;
    board_play(&standing->match.board, move);
    standing->is_to_move = FALSE;
    if (standing->seat != SEAT_NONE)
        series_stats_note_move(&standing->series, &standing->match);
    engine_emit(engine, (ClientEvent){.kind = CLIENT_MOVED});
}

void engine_end_match(Engine *engine, Reason reason, Seat winner, gboolean recorded)
{
    Standing *standing = &engine->standing;
    standing->match.reason = reason;
    standing->match.winner = reason == REASON_ABORTED ? SEAT_NONE : winner;
    standing->is_to_move = FALSE;
    Result result = match_result_for(&standing->match, standing->seat);
    if (standing->seat != SEAT_NONE)
        series_stats_count_match(&standing->series, &standing->match);
    tally_add(&standing->totals, result);
    engine_emit(engine, (ClientEvent){.kind = CLIENT_OVER, .result = result, .recorded = recorded});
}

void engine_connected(Engine *engine)
{
    engine->has_connected = TRUE;
    engine->level->connected(engine);
}

void engine_disconnected(Engine *engine, const char *why)
{
    if (!engine->is_closed && !engine->end_of_input)
        engine->end_of_input = g_strdup(why);
}

void engine_feed(Engine *engine, const char *bytes, size_t length)
{
    if (!engine->is_closed)
        g_string_append_len(engine->input, bytes, (gssize)length);
}

void engine_request(Engine *engine, const Request *request)
{
    if (engine->is_closed || engine_is_closing(engine))
        return;
    if (request->kind == REQUEST_QUIT) {
        gboolean is_connecting = engine_state(engine) == CLIENT_IS_CONNECTING;
        engine->quit_by_ms = engine_now_ms(engine) + (is_connecting ? 0 : LIMIT_QUIT_MS);
        engine->standing.is_to_move = FALSE;
    }
    engine->level->request(engine, request);
}

const char *engine_move(Engine *engine, Move move)
{
    if (engine_state(engine) == CLIENT_IS_CONNECTING)
        return "there is no connection just now";
    if (engine_state(engine) != CLIENT_IS_PLAYING)
        return "you are not in a match";
    if (!engine->standing.is_to_move)
        return "it is not your turn";
    const char *refusal = board_refusal(&engine->standing.match.board, move);
    if (!refusal) {
        engine->standing.is_to_move = FALSE;
        engine->level->move(engine, move);
    }
    return refusal;
}

static gboolean step(Engine *engine)
{
    if (engine_now_ms(engine) >= engine->quit_by_ms) {
        engine_close(engine, CLIENT_END_QUIT, "goodbye");
    } else if (!engine->has_dialled) {
        engine->has_dialled = TRUE;
        engine->driver->dial(engine->data);
    } else if (engine->has_connected) {
        return engine->level->step(engine);
    } else if (engine->end_of_input) {
        engine_close(engine, CLIENT_END_UNREACHABLE, "%s", engine->end_of_input);
    } else {
        return FALSE;
    }
    return TRUE;
}

const ClientEvent *engine_next_event(Engine *engine)
{
    /* No step is taken while an event waits, so the standing is always that of the event. */
    while (g_queue_is_empty(&engine->events) && !engine->is_closed && step(engine))
        continue;
    g_free(engine->taken);
    engine->taken = g_queue_pop_head(&engine->events);
    return engine->taken ? &engine->taken->event : NULL;
}

gint64 engine_due_ms(const Engine *engine)
{
    if (engine->is_closed)
        return TIME_NEVER;
    return MIN(engine->quit_by_ms,
               engine->has_connected ? engine->level->due_ms(engine) : TIME_NEVER);
}
