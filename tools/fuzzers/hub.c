/* The hub through its sessions: several peers at both levels, and all that can happen to them. */
#include "core/hub_private.h"
#include "games/registry.h"
#include "tools/fuzzers/world/world.h"

#include <string.h>

#define MOST_RUSHED_STEPS 8
#define MOST_PLAYED_MOVES (2 * GAME_MAX_MOVES)
/* Longer than any limit, and than any turn that can be set. */
#define AN_AGE_MS (2 * (gint64)LIMIT_DURATION_MS)

static Connection *connection_of(World *world, const Step *step)
{
    Connection *connection = &world->connections[step->actor];
    return connection->session ? connection
                               : world_connect(world, step->actor, SESSION_EITHER_LEVEL, NULL);
}

static void run_writes(void *world, const Step *step)
{
    world_write(connection_of(world, step), step->text, step->length);
}

static void run_says(void *world, const Step *step)
{
    g_autoptr(GString) line = g_string_new_len(step->text, (gssize)step->length);
    g_string_append_c(line, '\n');
    world_write(connection_of(world, step), line->str, line->len);
}

static void run_floods(void *world, const Step *step)
{
    g_autoptr(GString) bytes = step_repeated(step);
    world_write(connection_of(world, step), bytes->str, bytes->len);
}

static void run_dials(void *world, const Step *step)
{
    g_autoptr(Dialect) dialect = step_dialect(step);
    world_connect(world, step->actor, SESSION_LAB_ONLY, dialect);
}

static void run_hosts(void *world, const Step *step)
{
    world_connect(world, step->actor, SESSION_HOST_SEAT, NULL);
}

static void run_resumes(void *data, const Step *step)
{
    World *world = data;
    g_autofree char *line = g_strdup(world->resume_lines[(guint)(*step->text - 'a') % N_ACTORS]);
    if (line)
        world_write(world_connect(world, step->actor, SESSION_EITHER_LEVEL, NULL), line,
                    strlen(line));
}

static void run_ends(void *world, const Step *step)
{
    Connection *connection = connection_of(world, step);
    connection->is_ending = TRUE;
    world_write(connection, "", 0);
}

static void run_drops(void *world, const Step *step)
{
    world_hang_up(&((World *)world)->connections[step->actor]);
}

static gboolean make_legal_move(Connection *connection, guint choice)
{
    const Entry *entry = connection->entry;
    if (!connection->has_turn || entry->match.reason != REASON_NONE)
        return FALSE;
    gboolean is_next = connection->is_held_known && connection->held_bytes == 0 &&
                       connection->backlog->len == 0 && !connection->is_ending &&
                       !connection->is_closing;
    int ply = entry->naive.n_moves;
    g_autofree char *line =
        g_strdup_printf("move %s match=%" G_GUINT64_FORMAT " ply=%d\n",
                        naive_pick(&entry->naive, choice), entry->match.id, ply);
    world_write(connection, line, strlen(line));
    EXPECT(!is_next || entry->naive.n_moves > ply, "a legal move is accepted");
    return entry->naive.n_moves > ply;
}

static void run_moves(void *world, const Step *step)
{
    make_legal_move(connection_of(world, step), step->number);
}

static gboolean finish_search(World *world, guint choice)
{
    for (guint i = 0; i < world->ledger.entries->len; i++) {
        Entry *entry = world->ledger.entries->pdata[i];
        if (!entry->is_searching)
            continue;
        int ply = entry->naive.n_moves;
        Move move = game_find_move(entry->naive.rules, naive_pick(&entry->naive, choice));
        entry->is_searching = FALSE;
        hub_search_done(world->hub, entry->match.id, ply, move);
        EXPECT(entry->naive.n_moves > ply, "the house plays what its search found");
        return TRUE;
    }
    return FALSE;
}

static void run_search(void *data, const Step *step)
{
    World *world = data;
    if (finish_search(world, step->number))
        return;
    /* An answer that crossed its cancellation. */
    guint64 before = audit_fingerprint(world);
    hub_search_done(world->hub, world->ledger.entries->len, (int)(step->number % GAME_MAX_MOVES),
                    0);
    EXPECT(audit_fingerprint(world) == before, "a late search changes nothing");
}

static void run_play(void *data, const Step *step)
{
    World *world = data;
    Rng rng = rng_from_seed(step->number);
    for (guint n = MIN(step->number, MOST_PLAYED_MOVES); n > 0; n--) {
        guint choice = (guint)rng_next(&rng);
        gboolean has_moved = finish_search(world, choice);
        for (int actor = 0; actor < N_ACTORS && !has_moved; actor++)
            has_moved = make_legal_move(&world->connections[actor], choice);
        if (!has_moved)
            return;
        audit_step(world);
    }
}

static void run_wait(void *data, const Step *step)
{
    World *world = data;
    if (world->n_rushed > 0)
        timers_set_now(world->timers, world_now_ms(world) + step_duration_ms(step));
    else
        world_wait(world, step_duration_ms(step));
}

static void run_rush(void *world, const Step *step)
{
    ((World *)world)->n_rushed = MIN(step->number, MOST_RUSHED_STEPS);
}

static void run_disk(void *data, const Step *step)
{
    World *world = data;
    world->lacks_ids = step_is(step, "lacks-ids");
    world->disk = DISK_WORKS;
    if (step_is(step, "hangs"))
        world->disk = DISK_HANGS;
    else if (step_is(step, "fails"))
        world->disk = DISK_FAILS;
}

static void run_save(void *world, const Step *step)
{
    world_save_one(world);
}

static void run_set(void *data, const Step *step)
{
    World *world = data;
    HubSettings settings = *hub_settings(world->hub);
    const char *value = strchr(step->text, ' ') ? strchr(step->text, ' ') + 1 : "";
    gint64 ms = step_duration_ms(&(Step){.text = value});
    if (g_str_has_prefix(step->text, "turn-time "))
        settings.turn_time_ms = MAX(ms, 1);
    else if (g_str_has_prefix(step->text, "grace "))
        settings.grace_ms = ms;
    else if (g_str_has_prefix(step->text, "house "))
        level_parse(value, &settings.house_level, NULL);
    else if (g_str_has_prefix(step->text, "game ") && games_find(value))
        world->settings.default_game = games_find(value);
    settings.registered_only ^= step_is(step, "registered-only");
    world->settings.trace ^= step_is(step, "untraced");
    /* A program chooses this before anyone connects. */
    settings.house_is_person |= step_is(step, "person") && world->settings.seed == 0;
    hub_configure(world->hub, &settings);
}

static void run_dialect(void *data, const Step *step)
{
    World *world = data;
    Dialect *dialect = dialect_built_in(step->text);
    if (!dialect)
        return;
    dialect_unref(world->settings.dialect);
    world->settings.dialect = dialect;
}

static void run_register(void *world, const Step *step)
{
    SecretHash hash = secret_hash("t");
    if (name_check(step->text, NULL))
        hub_set_token_hash(((World *)world)->hub, step->text, &hash);
}

static void run_kick(void *world, const Step *step)
{
    hub_kick(((World *)world)->hub, step->text, "the operator removed you");
}

static void run_restart(void *world, const Step *step)
{
    world_restart(world, step_duration_ms(step));
}

/* A connected peer of that name, or NULL. A lab client cannot be told of a match that it did not
 * ask for, so it is never a tournament's entrant. */
static Peer *find_peer(const World *world, const char *name)
{
    g_autoptr(GPtrArray) peers = g_ptr_array_new();
    for (guint i = hub_list_peers(world->hub, G_MAXUINT, peers); i-- > 0;) {
        Peer *peer = peers->pdata[i];
        if (name_equal(peer_name(peer), name) && !peer->is_lab)
            return peer;
    }
    return NULL;
}

static void run_arrange(void *data, const Step *step)
{
    World *world = data;
    g_auto(GStrv) words = g_strsplit(step->text, " ", 3);
    if (g_strv_length(words) != 3)
        return;
    HubPairing pairing = {
        .rules = world->settings.default_game,
        .names = {words[0], words[1]},
        .peers = {find_peer(world, words[0]), find_peer(world, words[1])},
        .no_show_ms = step_duration_ms(&(Step){.text = words[2]}),
    };
    guint64 before = audit_fingerprint(world);
    if (!hub_arrange_match(world->hub, &pairing, NULL))
        EXPECT(audit_fingerprint(world) == before, "a refused pairing changes nothing");
}

static void run_seat(void *data, const Step *step)
{
    World *world = data;
    Peer *peer = find_peer(world, step->text);
    guint64 before = audit_fingerprint(world);
    for (guint64 id = 1; peer && id <= world->ledger.entries->len; id++) {
        if (peer_take_seat(peer, id, NULL))
            return;
    }
    EXPECT(audit_fingerprint(world) == before, "a refused seat changes nothing");
}

static void run_drain(void *data, const Step *step)
{
    World *world = data;
    world->is_draining = TRUE;
    hub_drain(world->hub);
}

static void run_stop(void *data, const Step *step)
{
    World *world = data;
    world->is_draining = TRUE;
    hub_abort_matches(world->hub);
    world_settle(world);
    for (int actor = 0; actor < N_ACTORS; actor++) {
        if (world->connections[actor].session)
            session_dismiss(world->connections[actor].session);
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
    {"restart", run_restart},   /* DURATION: a crash, and how long restored players are awaited. */
    {"arrange", run_arrange},   /* NAME NAME DURATION: a match, and its no-show time. */
    {"seat", run_seat},         /* NAME: takes its seat in an arranged match. */
    {"drain", run_drain},       /* No more matches start. */
    {"stop", run_stop},         /* The server shuts down. */
    {0},
};

static void after_step(void *data)
{
    World *world = data;
    if (world->n_rushed > 0)
        world->n_rushed--;
    else
        world_settle(world);
    audit_step(world);
}

void fuzz_one(const char *bytes, size_t size)
{
    World world;
    world_init(&world);
    steps_run(bytes, size, kinds, after_step, &world);

    fuzz_trace("end:", "everyone falls silent, and then leaves", -1);
    world.disk = DISK_WORKS;
    world_wait(&world, AN_AGE_MS);
    audit_step(&world);
    EXPECT(world.ledger.n_open == 0, "silence ends every match");
    for (int actor = 0; actor < N_ACTORS; actor++)
        world_hang_up(&world.connections[actor]);
    world_wait(&world, AN_AGE_MS);
    audit_end(&world);
    world_clear(&world);
}
