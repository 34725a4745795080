/* The hub through its sessions: several peers at both levels, and all that can happen to them. */
#include "core/director.h"
#include "core/hub_private.h"
#include "games/registry.h"
#include "tools/fuzzers/simulation/simulation.h"

#include <string.h>

#define MOST_BATCHED_STEPS 8
#define MOST_PLAYED_MOVES (2 * GAME_MAX_MOVES)
/* Longer than any limit, and than any turn that can be set. */
#define LONGEST_WAIT_MS (2 * (gint64)LIMIT_DURATION_MS)

static Connection *connection_of(Simulation *sim, const Step *step)
{
    Connection *connection = &sim->connections[step->actor];
    return connection->session ? connection
                               : simulation_connect(sim, step->actor, SESSION_EITHER_LEVEL, NULL);
}

static void run_writes(void *sim, const Step *step)
{
    simulation_write(connection_of(sim, step), step->text, step->length);
}

static void run_says(void *sim, const Step *step)
{
    g_autoptr(GString) line = g_string_new_len(step->text, (gssize)step->length);
    g_string_append_c(line, '\n');
    simulation_write(connection_of(sim, step), line->str, line->len);
}

static void run_floods(void *sim, const Step *step)
{
    g_autoptr(GString) bytes = step_repeated(step);
    simulation_write(connection_of(sim, step), bytes->str, bytes->len);
}

static void run_dials(void *sim, const Step *step)
{
    g_autoptr(Dialect) dialect = step_dialect(step);
    simulation_connect(sim, step->actor, SESSION_LAB_ONLY, dialect);
}

static void run_hosts(void *sim, const Step *step)
{
    simulation_connect(sim, step->actor, SESSION_HOST_SEAT, NULL);
}

static void run_resumes(void *data, const Step *step)
{
    Simulation *sim = data;
    g_autofree char *line = g_strdup(sim->resume_lines[(guint)(*step->text - 'a') % N_ACTORS]);
    if (line)
        simulation_write(simulation_connect(sim, step->actor, SESSION_EITHER_LEVEL, NULL), line,
                         strlen(line));
}

static void run_ends(void *sim, const Step *step)
{
    Connection *connection = connection_of(sim, step);
    connection->is_ending = TRUE;
    simulation_write(connection, "", 0);
}

static void run_drops(void *sim, const Step *step)
{
    simulation_hang_up(&((Simulation *)sim)->connections[step->actor]);
}

static gboolean make_legal_move(Connection *connection, guint choice)
{
    const LoggedMatch *logged = connection->logged;
    if (!connection->has_turn || logged->match.reason != REASON_NONE)
        return FALSE;
    gboolean is_next = connection->is_held_known && connection->held_bytes == 0 &&
                       connection->backlog->len == 0 && !connection->is_ending &&
                       !connection->is_closing;
    int ply = logged->naive.n_moves;
    g_autofree char *line =
        g_strdup_printf("move %s match=%" G_GUINT64_FORMAT " ply=%d\n",
                        naive_pick(&logged->naive, choice), logged->match.id, ply);
    simulation_write(connection, line, strlen(line));
    EXPECT(!is_next || logged->naive.n_moves > ply, "a legal move is accepted");
    return logged->naive.n_moves > ply;
}

static void run_moves(void *sim, const Step *step)
{
    make_legal_move(connection_of(sim, step), step->number);
}

static gboolean finish_search(Simulation *sim, guint choice)
{
    for (guint i = 0; i < sim->match_log.by_id->len; i++) {
        LoggedMatch *logged = sim->match_log.by_id->pdata[i];
        if (!logged->is_searching)
            continue;
        int ply = logged->naive.n_moves;
        Move move = game_find_move(logged->naive.rules, naive_pick(&logged->naive, choice));
        logged->is_searching = FALSE;
        hub_search_done(sim->hub, logged->match.id, ply, move, choice % 8 == 7);
        EXPECT(logged->naive.n_moves > ply, "the house plays what its search found");
        return TRUE;
    }
    return FALSE;
}

static void run_search(void *data, const Step *step)
{
    Simulation *sim = data;
    if (finish_search(sim, step->number))
        return;
    /* An answer that crossed its cancellation. */
    guint64 before = hub_fingerprint(sim);
    hub_search_done(sim->hub, sim->match_log.by_id->len, (int)(step->number % GAME_MAX_MOVES), 0,
                    TRUE);
    EXPECT(hub_fingerprint(sim) == before, "a late search changes nothing");
}

static void run_play(void *data, const Step *step)
{
    Simulation *sim = data;
    Rng rng = rng_from_seed(step->number);
    for (guint n = MIN(step->number, MOST_PLAYED_MOVES); n > 0; n--) {
        guint choice = (guint)rng_next(&rng);
        gboolean has_moved = finish_search(sim, choice);
        for (int actor = 0; actor < N_ACTORS && !has_moved; actor++)
            has_moved = make_legal_move(&sim->connections[actor], choice);
        if (!has_moved)
            return;
        check_invariants(sim);
    }
}

static void run_wait(void *data, const Step *step)
{
    Simulation *sim = data;
    if (sim->n_batched == 0) {
        simulation_wait(sim, step_duration_ms(step));
        return;
    }
    /* The loop is stalled, and saves nothing meanwhile. */
    timers_set_now(sim->timers, simulation_now_ms(sim) + step_duration_ms(step));
    sim->could_save_since_ms = simulation_now_ms(sim);
}

static void run_rush(void *sim, const Step *step)
{
    ((Simulation *)sim)->n_batched = MIN(step->number, MOST_BATCHED_STEPS);
}

static void run_disk(void *data, const Step *step)
{
    Simulation *sim = data;
    sim->lacks_ids = step_is(step, "lacks-ids");
    sim->disk = DISK_WORKS;
    if (step_is(step, "hangs"))
        sim->disk = DISK_HANGS;
    else if (step_is(step, "fails"))
        sim->disk = DISK_FAILS;
}

static void run_save(void *sim, const Step *step)
{
    simulation_save_one(sim);
}

static void run_set(void *data, const Step *step)
{
    Simulation *sim = data;
    HubSettings settings = *hub_settings(sim->hub);
    const char *value = strchr(step->text, ' ') ? strchr(step->text, ' ') + 1 : "";
    gint64 ms = step_duration_ms(&(Step){.text = value});
    if (g_str_has_prefix(step->text, "turn-time "))
        settings.turn_time_ms = MAX(ms, 1);
    else if (g_str_has_prefix(step->text, "grace "))
        settings.grace_ms = ms;
    else if (g_str_has_prefix(step->text, "house "))
        level_parse(value, &settings.house_level, NULL);
    else if (g_str_has_prefix(step->text, "game ") && games_find(value))
        sim->settings.default_game = games_find(value);
    settings.registered_only ^= step_is(step, "registered-only");
    sim->settings.trace ^= step_is(step, "untraced");
    /* A program chooses this before anyone connects. */
    settings.house_is_person |= step_is(step, "person") && sim->settings.seed == 0;
    hub_configure(sim->hub, &settings);
}

static void run_dialect(void *data, const Step *step)
{
    Simulation *sim = data;
    Dialect *dialect = dialect_built_in(step->text);
    if (!dialect)
        return;
    dialect_unref(sim->settings.dialect);
    sim->settings.dialect = dialect;
}

static void run_register(void *sim, const Step *step)
{
    SecretHash hash = secret_hash("t");
    if (name_check(step->text, NULL))
        hub_set_token_hash(((Simulation *)sim)->hub, step->text, &hash);
}

static void run_kick(void *sim, const Step *step)
{
    hub_kick(((Simulation *)sim)->hub, step->text, "the operator removed you");
}

static void run_restart(void *sim, const Step *step)
{
    simulation_restart(sim, FALSE, step_duration_ms(step));
}

static void run_crash(void *sim, const Step *step)
{
    simulation_restart(sim, TRUE, step_duration_ms(step));
}

/* A connected peer of that name, or NULL. A lab client cannot be told of a match that it did not
 * ask for, so it is never a tournament's entrant. */
static Peer *find_peer(const Simulation *sim, const char *name)
{
    g_autoptr(GPtrArray) peers = g_ptr_array_new();
    for (guint i = hub_list_peers(sim->hub, G_MAXUINT, peers); i-- > 0;) {
        Peer *peer = peers->pdata[i];
        if (name_equal(peer_name(peer), name) && !peer->is_lab)
            return peer;
    }
    return NULL;
}

static void run_arrange(void *data, const Step *step)
{
    Simulation *sim = data;
    g_auto(GStrv) words = g_strsplit(step->text, " ", 3);
    if (g_strv_length(words) != 3)
        return;
    HubPairing pairing = {
        .rules = sim->settings.default_game,
        .names = {words[0], words[1]},
        .peers = {find_peer(sim, words[0]), find_peer(sim, words[1])},
        .no_show_ms = step_duration_ms(&(Step){.text = words[2]}),
    };
    guint64 before = hub_fingerprint(sim);
    if (!hub_arrange_match(sim->hub, &pairing, NULL))
        EXPECT(hub_fingerprint(sim) == before, "a refused pairing changes nothing");
}

static void run_seat(void *data, const Step *step)
{
    Simulation *sim = data;
    Peer *peer = find_peer(sim, step->text);
    guint64 before = hub_fingerprint(sim);
    for (guint64 id = 1; peer && id <= sim->match_log.by_id->len; id++) {
        if (peer_take_seat(peer, id, NULL))
            return;
    }
    EXPECT(hub_fingerprint(sim) == before, "a refused seat changes nothing");
}

static void run_tournament(void *data, const Step *step)
{
    Simulation *sim = data;
    TournamentTerms terms = {.name = "cup",
                             .game = sim->settings.default_game,
                             .rules.matches = 2,
                             .no_show_ms = SECOND_MS};
    if (tournament_format_parse(step->text, &terms.rules.format, NULL))
        hub_create_tournament(sim->hub, &terms, NULL);
    else if (step_is(step, "start"))
        hub_start_tournament(sim->hub, terms.name, NULL);
    else if (step_is(step, "cancel"))
        hub_cancel_tournament(sim->hub, terms.name, NULL);
}

static void run_drain(void *data, const Step *step)
{
    Simulation *sim = data;
    sim->is_draining = TRUE;
    hub_drain(sim->hub);
}

static void run_stop(void *data, const Step *step)
{
    Simulation *sim = data;
    sim->is_draining = TRUE;
    hub_abort_matches(sim->hub);
    simulation_settle(sim);
    for (int actor = 0; actor < N_ACTORS; actor++) {
        if (sim->connections[actor].session)
            session_dismiss(sim->connections[actor].session);
    }
}

/* An actor who has no connection opens one, to the port that serves both levels. */
static const StepKind kinds[] = {
    {"says", run_says},         /* LINE */
    {"writes", run_writes},     /* BYTES, with no line end. */
    {"floods", run_floods},     /* COUNT BYTES */
    {"moves", run_moves},       /* NUMBER: chooses a legal move, at the full level. */
    {"dials", run_dials},       /* DIALECT: connects to a port for the lab level alone. */
    {"hosts", run_hosts},       /* Connects as the person who plays the house. */
    {"resumes", run_resumes},   /* ACTOR: connects, with the code that the actor was given. */
    {"ends", run_ends},         /* Its input ends. */
    {"drops", run_drops},       /* Its connection breaks. */
    {"play", run_play},         /* COUNT legal moves, by whoever is to move. */
    {"search", run_search},     /* NUMBER: chooses the move that the house's search finds. */
    {"wait", run_wait},         /* DURATION */
    {"rush", run_rush},         /* COUNT: the next steps fall within one turn of the loop. */
    {"disk", run_disk},         /* works, hangs, fails or lacks-ids */
    {"save", run_save},         /* One result reaches the disk, whatever its state. */
    {"set", run_set},           /* KEY [VALUE] */
    {"dialect", run_dialect},   /* NAME: of the port that serves both levels. */
    {"register", run_register}, /* NAME, whose token is then "t". */
    {"kick", run_kick},         /* NAME */
    {"restart", run_restart},   /* DURATION: a stop, and how long restored players are awaited. */
    {"crash", run_crash},       /* DURATION: the same, with only what was saved by then. */
    {"arrange", run_arrange},   /* NAME NAME DURATION: a match, and its no-show time. */
    {"seat", run_seat},         /* NAME: takes its seat in an arranged match. */
    {"tournament", run_tournament}, /* FORMAT, which creates "cup"; start; or cancel. */
    {"drain", run_drain},           /* No more matches start. */
    {"stop", run_stop},             /* The server shuts down. */
    {0},
};

static void after_step(void *data)
{
    Simulation *sim = data;
    if (sim->n_batched > 0)
        sim->n_batched--;
    else
        simulation_settle(sim);
    check_invariants(sim);
}

void fuzz_one(const char *bytes, size_t size)
{
    Simulation sim;
    simulation_init(&sim);
    steps_run(bytes, size, kinds, after_step, &sim);

    fuzz_trace("end:", "everyone falls silent, and then leaves", -1);
    sim.disk = DISK_WORKS;
    sim.lacks_ids = FALSE;
    simulation_wait(&sim, LONGEST_WAIT_MS);
    check_invariants(&sim);
    EXPECT(sim.match_log.n_open == 0, "silence ends every match");
    const TournamentRecord *cup = hub_find_tournament(sim.hub, "cup");
    EXPECT(!cup || cup->state != TOURNAMENT_RUNNING || sim.is_draining, "no tournament stalls");
    for (int actor = 0; actor < N_ACTORS; actor++)
        simulation_hang_up(&sim.connections[actor]);
    simulation_wait(&sim, LONGEST_WAIT_MS);
    check_nothing_is_left(&sim);
    simulation_clear(&sim);
}
