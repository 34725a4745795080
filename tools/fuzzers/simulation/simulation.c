#include "tools/fuzzers/simulation/simulation.h"

#include "games/registry.h"

#include <string.h>

#define MOST_BACKLOG_BYTES (4 * LIMIT_READ_BYTES)

static void on_send(void *data, const char *bytes, size_t length)
{
    Connection *connection = data;
    fuzz_trace(connection->label, bytes, (gssize)length);
    EXPECT(!connection->is_closing, "nothing is sent after a close");
    connection->turn_output_bytes += length;
    EXPECT(connection->turn_output_bytes <= LIMIT_OUTPUT_BYTES,
           "one turn's output fits a connection's buffer");
    if (!connection->sim->is_crashing)
        check_output(connection, bytes, length);
}

static void on_close(void *data)
{
    Connection *connection = data;
    fuzz_trace(connection->label, "(closed)", -1);
    EXPECT(!connection->is_closing, "a connection is closed once");
    connection->is_closing = TRUE;
}

static void on_pause(void *connection, gboolean paused)
{
    ((Connection *)connection)->is_paused = paused;
}

static void on_note(void *connection, const char *event, const char *text)
{
    fuzz_trace("note:", text, -1);
    EXPECT(is_printable(text), "a note is safe to log: %s", text);
}

static gint64 unescaped_length(const char *text)
{
    gint64 length = 0;
    for (; *text; length++)
        text += text[0] != '\\' ? 1 : text[1] != 'x' ? 2 : 4;
    return length;
}

/* The r of an escaped carriage return is no part of a word. */
static gboolean shows(const char *escaped, const char *word)
{
    for (const char *found = escaped; (found = strstr(found, word)); found++) {
        if (found == escaped || found[-1] != '\\')
            return TRUE;
    }
    return FALSE;
}

/* A message is traced as it is taken, which is just before it is acted on. */
static void on_trace(void *data, gboolean is_sent, const char *text)
{
    Connection *connection = data;
    EXPECT(is_printable(text), "a trace is safe to log: %s", text);
    EXPECT(!shows(text, "resume=r") && !shows(text, "token=t"), "a trace hides secrets: %s", text);
    if (is_sent)
        return;
    connection->held_bytes -= unescaped_length(text);
    connection->is_held_known &= !strstr(text, "***");
    connection->sim->last_sender = connection;
    connection->fingerprint = hub_fingerprint(connection->sim);
}

static void on_refused(void *data, Refusal refusal)
{
    Connection *connection = data;
    /* The other errors are a last word before closing. */
    gboolean answers_command =
        connection->level == PROTOCOL_FULL
            ? refusal != REFUSAL_REPLACED && refusal != REFUSAL_LINE_TOO_LONG
            : refusal == REFUSAL_ILLEGAL_MOVE || refusal == REFUSAL_UNKNOWN_COMMAND;
    if (answers_command && connection->fingerprint)
        EXPECT(connection->fingerprint == hub_fingerprint(connection->sim),
               "a refused command changes nothing: %s", refusal_name(refusal));
}

static const SessionDriver session_driver = {
    .send = on_send,
    .close = on_close,
    .set_paused = on_pause,
    .note = on_note,
    .trace = on_trace,
    .refused = on_refused,
};

void simulation_init(Simulation *sim)
{
    /* Not `best`, which would solve the game afresh for every input. */
    HubSettings settings = {
        .house_level = LEVEL_EASY, .turn_time_ms = 10 * MINUTE_MS, .grace_ms = 30 * SECOND_MS};
    *sim = (Simulation){
        .timers = timers_new(),
        .settings = {.dialect = dialect_built_in("auto"),
                     .default_game = &tictactoe_rules,
                     .trace = TRUE},
        .match_log.by_id = g_ptr_array_new_with_free_func(g_free),
    };
    sim->hub = hub_new(&settings, sim->timers, 1, &match_log_driver, sim);
    restarts_init(sim);
    hub_start_saving(sim->hub);
}

void simulation_clear(Simulation *sim)
{
    for (int actor = 0; actor < N_ACTORS; actor++) {
        simulation_hang_up(&sim->connections[actor]);
        g_free(sim->resume_lines[actor]);
    }
    hub_free(sim->hub);
    timers_free(sim->timers);
    dialect_unref(sim->settings.dialect);
    g_array_unref(sim->changes);
    g_hash_table_unref(sim->saved_series);
    g_queue_clear(&sim->unsaved);
    g_queue_clear_full(&sim->lookups, g_free);
    g_ptr_array_unref(sim->match_log.by_id);
}

gint64 simulation_now_ms(const Simulation *sim)
{
    return timers_now_ms(sim->timers);
}

void simulation_hang_up(Connection *connection)
{
    if (!connection->session)
        return;
    session_free(connection->session);
    g_string_free(connection->backlog, TRUE);
    g_string_free(connection->lab_output, TRUE);
    *connection = (Connection){0};
}

Connection *simulation_connect(Simulation *sim, int actor, SessionKind kind, Dialect *dialect)
{
    Connection *connection = &sim->connections[actor];
    simulation_hang_up(connection);
    *connection = (Connection){
        .sim = sim,
        .label = {(char)('a' + actor), ' ', '<'},
        .backlog = g_string_new(NULL),
        .lab_output = g_string_new(NULL),
        .is_traced = sim->settings.trace,
        .is_held_known = sim->settings.trace,
        .level = kind == SESSION_LAB_ONLY ? PROTOCOL_LAB : PROTOCOL_UNKNOWN,
    };
    SessionSettings settings = sim->settings;
    settings.kind = kind;
    settings.dialect = dialect ?: settings.dialect;
    settings.seed = sim->settings.seed++;
    connection->session = session_new(sim->hub, &settings, &session_driver, connection);
    return connection;
}

static void begin_turn(Simulation *sim)
{
    for (int actor = 0; actor < N_ACTORS; actor++)
        sim->connections[actor].turn_output_bytes = 0;
}

/* One read, if the session will take it. */
static gboolean feed(Connection *connection)
{
    if (!connection->session || connection->is_paused || connection->has_ended)
        return FALSE;
    size_t length = MIN(connection->backlog->len, LIMIT_READ_BYTES);
    if (length == 0 && !connection->is_ending)
        return FALSE;
    begin_turn(connection->sim);
    if (length == 0) {
        connection->has_ended = TRUE;
        session_end_input(connection->session);
        return TRUE;
    }
    /* An exact copy, so that the sanitizers see a read past its end. */
    g_autofree char *bytes = g_memdup2(connection->backlog->str, length);
    g_string_erase(connection->backlog, 0, (gssize)length);
    connection->held_bytes += (gint64)length;
    session_feed(connection->session, bytes, length);
    if (connection->is_held_known && !connection->is_closing)
        EXPECT(connection->held_bytes < LIMIT_HELD_INPUT_BYTES + LIMIT_READ_BYTES,
               "a session holds a bounded amount of input");
    return TRUE;
}

void simulation_write(Connection *connection, const char *bytes, size_t length)
{
    if (!connection->is_ending && connection->backlog->len < MOST_BACKLOG_BYTES)
        g_string_append_len(connection->backlog, bytes, (gssize)length);
    feed(connection);
}

void simulation_save_one(Simulation *sim)
{
    LoggedMatch *logged = g_queue_pop_head(&sim->unsaved);
    if (!logged)
        return;
    hub_recorded(sim->hub, logged->match.id);
    EXPECT(logged->is_recorded, "a saved match is reported as recorded");
}

static gboolean answer_lookup(Simulation *sim)
{
    g_autofree char *name = sim->disk == DISK_WORKS ? g_queue_pop_head(&sim->lookups) : NULL;
    if (name)
        hub_name_found(sim->hub, name, NULL);
    return name != NULL;
}

void simulation_settle(Simulation *sim)
{
    for (gboolean is_busy = TRUE; is_busy;) {
        begin_turn(sim);
        timers_fire_due(sim->timers);
        if (sim->disk == DISK_FAILS)
            hub_recording_failed(sim->hub);
        is_busy = sim->disk == DISK_WORKS && sim->unsaved.length > 0;
        if (is_busy)
            simulation_save_one(sim);
        is_busy |= answer_lookup(sim);
        for (int actor = 0; actor < N_ACTORS; actor++) {
            Connection *connection = &sim->connections[actor];
            is_busy |= feed(connection) || connection->is_closing;
            if (connection->is_closing)
                simulation_hang_up(connection);
        }
        is_busy |= timers_next_due_ms(sim->timers) <= simulation_now_ms(sim);
    }
    check_deadlines(sim);
}

void simulation_wait(Simulation *sim, gint64 duration_ms)
{
    gint64 end_ms = simulation_now_ms(sim) + duration_ms;
    simulation_settle(sim);
    while (simulation_now_ms(sim) < end_ms) {
        timers_set_now(sim->timers, MIN(timers_next_due_ms(sim->timers), end_ms));
        simulation_settle(sim);
    }
}
