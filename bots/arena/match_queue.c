/* Starts matches, and counts and saves them in the order of their numbers. */
#include "bots/arena/arena.h"

#include "base/error.h"
#include "store/tournaments.h"

static QueuedMatch *match_numbered(const Arena *arena, guint64 number)
{
    return &arena->window[number % LIMIT_ARENA_UNSAVED_MATCHES];
}

static void publish(const Arena *arena, const Match *match, MatchChange change)
{
    if (arena->web)
        web_match_changed(arena->web, match, change);
}

static gboolean has_free_job(const Arena *arena)
{
    return arena->workers ? worker_pool_has_room(arena->workers)
                          : arena->runner && arena->n_playing < arena->options->jobs;
}

static gboolean may_start_match(const Arena *arena)
{
    return has_free_job(arena) && !arena->failure && !arena->is_interrupted &&
           !scores_are_final(arena->scores) &&
           arena->n_started - arena->n_saved < LIMIT_ARENA_UNSAVED_MATCHES &&
           contest_has_next(arena->scores->contest);
}

static void save_new_pairings(Arena *arena)
{
    const TournamentRecord *record = contest_record(arena->scores->contest);
    if (arena->n_saved_pairings < tournament_n_pairings(record->tournament))
        store_add_pairings(arena->store, record, arena->n_saved_pairings);
    arena->n_saved_pairings = tournament_n_pairings(record->tournament);
}

void arena_start_matches(Arena *arena)
{
    const Schedule *schedule = &arena->options->schedule;
    while (may_start_match(arena)) {
        guint64 id = store_take_match_id(arena->store);
        if (id == 0)
            return; /* The store is reserving more, and the next tick asks again. */
        save_new_pairings(arena);
        ScheduledMatch scheduled = contest_take_next(arena->scores->contest);
        match_numbered(arena, scheduled.number)->scheduled = scheduled;
        Match *match = &match_numbered(arena, scheduled.number)->match;
        *match =
            schedule_start_match(schedule, &scheduled, id, schedule_opening(schedule, &scheduled));
        if (arena->workers)
            worker_pool_start(arena->workers, &scheduled, match);
        else if (!match_runner_start(arena->runner, &scheduled, match, &arena->failure))
            return;
        arena->n_started++;
        arena->n_playing++;
        publish(arena, match, MATCH_STARTED);
    }
}

static void release_oldest(Arena *arena, MatchChange change)
{
    Match *match = &match_numbered(arena, arena->n_saved++)->match;
    publish(arena, match, change);
    match_clear(match);
}

void arena_drop_matches(Arena *arena)
{
    for (guint64 number = arena->scores->played; number < arena->n_started; number++) {
        Match *match = &match_numbered(arena, number)->match;
        /* It may have ended already, and be waiting for an earlier match to be counted. */
        match->reason = REASON_NONE;
        g_clear_pointer(&match->detail, g_free);
        match_end(match, SEAT_NONE, REASON_ABORTED, NULL, g_get_real_time() / 1000);
    }
    while (arena->n_saved < arena->n_started)
        release_oldest(arena, MATCH_UNRECORDED);
}

void arena_count(Arena *arena, const ScheduledMatch *scheduled, const Match *match)
{
    scores_add(arena->scores, scheduled, match);
    if (arena->csv)
        arena_write_match(arena, scheduled, match);
}

static void count_ended_matches(Arena *arena)
{
    while (arena->scores->played < arena->n_started && !scores_are_final(arena->scores)) {
        const QueuedMatch *next = match_numbered(arena, arena->scores->played);
        if (next->match.reason == REASON_NONE)
            return;
        arena_count(arena, &next->scheduled, &next->match);
        store_record(arena->store, &next->match);
    }
}

static void show_forfeit(Arena *arena, const ScheduledMatch *scheduled, const Match *match,
                         const char *tail)
{
    Seat loser = seat_other(match->winner);
    guint *shown = &arena->shown_forfeits[scheduled->bots[loser]];
    /* A class has many bots, and its teacher has their logs. */
    guint most = arena->options->schedule.bots[scheduled->bots[loser]].folder
                     ? 1
                     : LIMIT_ARENA_SHOWN_FORFEITS;
    if (*shown >= most)
        return;
    g_autofree char *moves = match_moves_text(match);
    progress_clear(&arena->progress);
    fprintf(stderr, "%s forfeits match %" G_GUINT64_FORMAT " against %s (%s): %s\n",
            match->names[loser], scheduled->number + 1, match->names[match->winner],
            reason_name(match->reason), match->detail);
    fprintf(stderr, "  moves: %s\n", *moves ? moves : "none");
    g_auto(GStrv) lines = g_strsplit(tail ? tail : "", "\n", -1);
    for (char **line = lines; line[0] && line[1]; line++)
        fprintf(stderr, "  stderr: %s\n", *line);
    if (match->reason == REASON_TIMEOUT && !arena->options->launchers &&
        arena->options->jobs > g_get_num_processors())
        fprintf(stderr, "  --jobs is above the number of processors, %u, which slows every bot\n",
                g_get_num_processors());
    if (++*shown == LIMIT_ARENA_SHOWN_FORFEITS)
        fprintf(stderr, "Further forfeits by %s are counted, but not shown.\n",
                match->names[loser]);
}

static void on_moved(void *arena, const Match *match)
{
    publish(arena, match, MATCH_MOVED);
}

static void on_ended(void *data, const ScheduledMatch *scheduled, const Match *match,
                     const char *tail)
{
    Arena *arena = data;
    arena->n_playing--;
    publish(arena, match, MATCH_ENDED);
    if (match->reason != REASON_RULES)
        show_forfeit(arena, scheduled, match, tail);
    count_ended_matches(arena);
    arena_start_matches(arena);
}

const MatchRunnerObserver arena_runner_observer = {.moved = on_moved, .ended = on_ended};

static void on_restarted(void *arena, const Match *match)
{
    publish(arena, match, MATCH_CORRECTED);
}

static void on_room(void *arena)
{
    arena_start_matches(arena);
}

static void on_notice(void *arena, const char *line)
{
    progress_clear(&((Arena *)arena)->progress);
    fprintf(stderr, "%s\n", line);
}

static void on_workers_failed(void *data, const GError *error)
{
    Arena *arena = data;
    if (!arena->failure)
        fail(&arena->failure, "%s; %s", error->message, options_resume_hint(arena->options));
}

const WorkerPoolObserver arena_workers_observer = {
    .matches = &arena_runner_observer,
    .restarted = on_restarted,
    .has_room = on_room,
    .notice = on_notice,
    .failed = on_workers_failed,
};

static void on_recorded(void *arena, const guint64 *match_ids, guint n_ids, gint64 commit_us)
{
    for (guint i = 0; i < n_ids; i++)
        release_oldest(arena, MATCH_RECORDED);
    arena_start_matches(arena);
}

static void on_store_failed(void *data, const char *why)
{
    Arena *arena = data;
    if (!arena->failure)
        fail(&arena->failure, "cannot save results in %s: %s",
             arena->options->state_dir ?: "memory", why);
}

const StoreObserver arena_store_observer = {.recorded = on_recorded, .failed = on_store_failed};
