#include "tools/fuzzers/world/world.h"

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
    if (!connection->world->is_crashing)
        wire_hear(connection, bytes, length);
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

/* A message is traced as it is taken, which is just before it is acted on. */
static void on_trace(void *data, gboolean is_sent, const char *text)
{
    Connection *connection = data;
    EXPECT(is_printable(text), "a trace is safe to log: %s", text);
    EXPECT(!strstr(text, "resume=r") && !strstr(text, "token=t"), "a trace hides secrets: %s",
           text);
    if (is_sent)
        return;
    connection->held_bytes -= unescaped_length(text);
    connection->is_held_known &= !strstr(text, "***");
    connection->world->last_speaker = connection;
    connection->fingerprint = audit_fingerprint(connection->world);
}

static void on_refused(void *data, Refusal refusal)
{
    Connection *connection = data;
    /* The other errors are a last word before closing. */
    gboolean answers_command =
        connection->speech == SPEECH_FULL
            ? refusal != REFUSAL_REPLACED && refusal != REFUSAL_LINE_TOO_LONG
            : refusal == REFUSAL_ILLEGAL_MOVE || refusal == REFUSAL_UNKNOWN_COMMAND;
    if (answers_command && connection->fingerprint)
        EXPECT(connection->fingerprint == audit_fingerprint(connection->world),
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

void world_init(World *world)
{
    /* Not `best`, which would solve the game afresh for every input. */
    HubSettings settings = {
        .house_level = LEVEL_EASY, .turn_time_ms = 10 * MINUTE_MS, .grace_ms = 30 * SECOND_MS};
    *world = (World){
        .timers = timers_new(),
        .settings = {.dialect = dialect_built_in("auto"),
                     .default_game = &tictactoe_rules,
                     .trace = TRUE},
        .ledger.entries = g_ptr_array_new_with_free_func(g_free),
    };
    world->hub = hub_new(&settings, world->timers, 1, &ledger_driver, world);
}

void world_clear(World *world)
{
    for (int actor = 0; actor < N_ACTORS; actor++) {
        world_hang_up(&world->connections[actor]);
        g_free(world->resume_lines[actor]);
    }
    hub_free(world->hub);
    timers_free(world->timers);
    dialect_unref(world->settings.dialect);
    g_queue_clear(&world->unsaved);
    g_queue_clear_full(&world->lookups, g_free);
    g_ptr_array_unref(world->ledger.entries);
}

gint64 world_now_ms(const World *world)
{
    return timers_now_ms(world->timers);
}

void world_hang_up(Connection *connection)
{
    if (!connection->session)
        return;
    session_free(connection->session);
    g_string_free(connection->backlog, TRUE);
    g_string_free(connection->lab_output, TRUE);
    *connection = (Connection){0};
}

Connection *world_connect(World *world, int actor, SessionKind kind, Dialect *dialect)
{
    Connection *connection = &world->connections[actor];
    world_hang_up(connection);
    *connection = (Connection){
        .world = world,
        .label = {(char)('a' + actor), ' ', '<'},
        .backlog = g_string_new(NULL),
        .lab_output = g_string_new(NULL),
        .is_traced = world->settings.trace,
        .is_held_known = world->settings.trace,
        .speech = kind == SESSION_LAB_ONLY ? SPEECH_LAB : SPEECH_UNKNOWN,
    };
    SessionSettings settings = world->settings;
    settings.kind = kind;
    settings.dialect = dialect ?: settings.dialect;
    settings.seed = world->settings.seed++;
    connection->session = session_new(world->hub, &settings, &session_driver, connection);
    return connection;
}

static void begin_turn(World *world)
{
    for (int actor = 0; actor < N_ACTORS; actor++)
        world->connections[actor].turn_output_bytes = 0;
}

/* One read, if the session will take it. */
static gboolean feed(Connection *connection)
{
    if (!connection->session || connection->is_paused || connection->has_ended)
        return FALSE;
    size_t length = MIN(connection->backlog->len, LIMIT_READ_BYTES);
    if (length == 0 && !connection->is_ending)
        return FALSE;
    begin_turn(connection->world);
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

void world_write(Connection *connection, const char *bytes, size_t length)
{
    if (!connection->is_ending && connection->backlog->len < MOST_BACKLOG_BYTES)
        g_string_append_len(connection->backlog, bytes, (gssize)length);
    feed(connection);
}

void world_save_one(World *world)
{
    Entry *entry = g_queue_pop_head(&world->unsaved);
    if (!entry)
        return;
    hub_recorded(world->hub, entry->match.id);
    EXPECT(entry->is_recorded, "a saved match is reported as recorded");
}

static gboolean answer_lookup(World *world)
{
    g_autofree char *name = world->disk == DISK_WORKS ? g_queue_pop_head(&world->lookups) : NULL;
    if (name)
        hub_name_found(world->hub, name, NULL);
    return name != NULL;
}

static gboolean is_same_saved_match(const SavedMatch *one, const SavedMatch *other)
{
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        if (one->seats[seat].kind != other->seats[seat].kind ||
            !g_str_equal(one->seats[seat].resume_hash.text, other->seats[seat].resume_hash.text) ||
            !g_str_equal(one->match.names[seat], other->match.names[seat]))
            return FALSE;
    }
    return memcmp(&one->match.clock, &other->match.clock, sizeof(MatchClock)) == 0 &&
           memcmp(&one->series_tally, &other->series_tally, sizeof(Tally)) == 0 &&
           one->series_last_mover == other->series_last_mover &&
           one->house_level == other->house_level && one->is_arranged == other->is_arranged &&
           one->match.rated == other->match.rated &&
           one->match.started_at_ms == other->match.started_at_ms;
}

static void restore(World *world, const SavedMatch *saved, gint64 wait_ms)
{
    /* Of the results before the crash, only those in a restored series will be reported again. */
    Tally *sum = &world->ledger.matches;
    sum->played += saved->series_tally.played;
    sum->wins += saved->series_tally.wins;
    sum->losses += saved->series_tally.losses;
    sum->ties += saved->series_tally.ties;

    EXPECT(hub_restore_match(world->hub, saved, wait_ms, NULL), "a saved match is restored");
    EXPECT(!hub_restore_match(world->hub, saved, wait_ms, NULL), "a match is restored once");
    SavedMatch again;
    if (hub_save_match(world->hub, saved->match.id, &again))
        EXPECT(is_same_saved_match(saved, &again), "a restored match is as it was saved");
    else
        EXPECT(saved->seats[SEAT_FIRST].kind == SAVED_SEAT_NOT_RESUMABLE ||
                   saved->seats[SEAT_SECOND].kind == SAVED_SEAT_NOT_RESUMABLE,
               "only a lab client's match ends in a restart");
}

void world_restart(World *world, gint64 wait_ms)
{
    while (world->unsaved.length > 0)
        world_save_one(world);
    g_autofree SavedMatch *saved = g_new(SavedMatch, world->ledger.n_open + 1);
    guint n_saved = 0;
    for (guint64 id = 1; id <= world->ledger.entries->len; id++)
        n_saved += hub_save_match(world->hub, id, &saved[n_saved]);
    EXPECT(n_saved == world->ledger.n_open, "every match being played can be saved");

    HubSettings settings = *hub_settings(world->hub);
    world->is_crashing = TRUE;
    for (int actor = 0; actor < N_ACTORS; actor++)
        world_hang_up(&world->connections[actor]);
    hub_free(world->hub);
    world->is_crashing = world->is_draining = FALSE;
    world->ledger.matches = world->ledger.series = (Tally){0};

    world->hub = hub_new(&settings, world->timers, 1, &ledger_driver, world);
    world->is_restoring = TRUE;
    for (guint i = 0; i < n_saved; i++)
        restore(world, &saved[i], wait_ms);
    world->is_restoring = FALSE;
}

void world_settle(World *world)
{
    for (gboolean is_busy = TRUE; is_busy;) {
        begin_turn(world);
        timers_fire_due(world->timers);
        if (world->disk == DISK_FAILS)
            hub_recording_failed(world->hub);
        is_busy = world->disk == DISK_WORKS && world->unsaved.length > 0;
        if (is_busy)
            world_save_one(world);
        is_busy |= answer_lookup(world);
        for (int actor = 0; actor < N_ACTORS; actor++) {
            Connection *connection = &world->connections[actor];
            is_busy |= feed(connection) || connection->is_closing;
            if (connection->is_closing)
                world_hang_up(connection);
        }
        is_busy |= timers_next_due_ms(world->timers) <= world_now_ms(world);
    }
    audit_deadlines(world);
}

void world_wait(World *world, gint64 duration_ms)
{
    gint64 end_ms = world_now_ms(world) + duration_ms;
    world_settle(world);
    while (world_now_ms(world) < end_ms) {
        timers_set_now(world->timers, MIN(timers_next_due_ms(world->timers), end_ms));
        world_settle(world);
    }
}
