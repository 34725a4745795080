/* A disk that keeps the parts of series that the hub hands over, and restarts from it alone. */
#include "tools/fuzzers/simulation/simulation.h"

#include <string.h>

#define MOST_LOST_MS 250

typedef struct {
    SavedMatch saved;
    SaveParts parts;
} Change;

void restarts_init(Simulation *sim)
{
    sim->changes = g_array_new(FALSE, FALSE, sizeof(Change));
    sim->saved_series = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
}

void restarts_save(void *sim, const SavedMatch *saved, SaveParts parts)
{
    Change change = {.saved = *saved, .parts = parts};
    g_array_append_val(((Simulation *)sim)->changes, change);
}

/* A part that is not named keeps its old value, as it does in the store. */
static void apply(Simulation *sim, const SavedMatch *saved, SaveParts parts)
{
    SavedMatch *kept = g_hash_table_lookup(sim->saved_series, &saved->series_id);
    EXPECT(kept || parts & SAVE_SEATS, "a series is saved with its seats first");
    if (parts & FORGET_SERIES) {
        g_hash_table_remove(sim->saved_series, &saved->series_id);
        return;
    }
    SavedMatch old = kept ? *kept : (SavedMatch){.match.reason = REASON_ABORTED};
    EXPECT(old.match.reason != REASON_NONE || parts & FORGET_MATCH ||
               (parts & SAVE_MATCH && old.match.id == saved->match.id),
           "a result takes its saved match away");
    kept = g_memdup2(saved, sizeof *saved);
    g_hash_table_replace(sim->saved_series, &kept->series_id, kept);
    if (!(parts & SAVE_SEATS)) {
        memcpy(kept->seats, old.seats, sizeof old.seats);
        kept->is_series_over = old.is_series_over;
        kept->is_arranged = old.is_arranged;
    }
    if (!(parts & SAVE_TOTALS))
        kept->series_tally = old.series_tally;
    if (parts & SAVE_MATCH)
        match_log_find(&sim->match_log, saved->match.id)->unsaved_since_ms = TIME_NEVER;
}

void restarts_flush(void *data)
{
    Simulation *sim = data;
    for (guint i = 0; i < sim->changes->len; i++) {
        const Change *change = &g_array_index(sim->changes, Change, i);
        apply(sim, &change->saved, change->parts);
    }
    g_array_set_size(sim->changes, 0);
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
           one->match.board.n_moves == other->match.board.n_moves &&
           one->series_last_mover == other->series_last_mover &&
           one->house_level == other->house_level && one->is_arranged == other->is_arranged &&
           one->match.rated == other->match.rated &&
           one->match.is_house_hurried == other->match.is_house_hurried &&
           one->match.started_at_ms == other->match.started_at_ms;
}

static gboolean has_seat(const SavedMatch *saved, SavedSeatKind kind)
{
    return saved->seats[SEAT_FIRST].kind == kind || saved->seats[SEAT_SECOND].kind == kind;
}

static void save_results(Simulation *sim)
{
    while (sim->unsaved.length > 0)
        simulation_save_one(sim);
}

static void stop_cleanly(Simulation *sim)
{
    g_autoptr(GArray) before = g_array_new(FALSE, FALSE, sizeof(SavedMatch));
    for (guint64 id = 1; id <= sim->match_log.by_id->len; id++) {
        SavedMatch saved;
        if (hub_save_match(sim->hub, id, &saved) && !has_seat(&saved, SAVED_SEAT_NOT_RESUMABLE))
            g_array_append_val(before, saved);
    }
    hub_suspend(sim->hub);
    save_results(sim);
    hub_finish_saving(sim->hub);
    EXPECT(before->len == sim->match_log.n_open,
           "a stop aborts lab clients' matches, and no other");
    for (guint i = 0; i < before->len; i++) {
        const SavedMatch *saved = &g_array_index(before, SavedMatch, i);
        const SavedMatch *kept = g_hash_table_lookup(sim->saved_series, &saved->series_id);
        EXPECT(kept && is_same_saved_match(saved, kept), "a stop saves every match exactly");
    }
}

/* Takes the match log back to what the disk has. */
static void lose_unsaved_moves(Simulation *sim, const GList *saved_series)
{
    MatchLog *match_log = &sim->match_log;
    for (guint i = 0; i < match_log->by_id->len; i++) {
        LoggedMatch *logged = match_log->by_id->pdata[i];
        if (logged->is_recorded)
            continue;
        EXPECT(simulation_now_ms(sim) - MAX(logged->unsaved_since_ms, sim->could_save_since_ms) <
                   MOST_LOST_MS,
               "a crash loses only the latest moments");
        const GList *link = saved_series;
        while (link && ((SavedMatch *)link->data)->match.id != logged->match.id)
            link = link->next;
        EXPECT(link || logged->unsaved_since_ms != TIME_NEVER, "a saved match stays saved");
        if (link)
            logged->naive = naive_replay(&((SavedMatch *)link->data)->match.board);
        logged->is_recorded = !link;
        match_log->n_open -= !link;
    }
}

static void restore(Simulation *sim, const SavedMatch *saved, gint64 wait_ms)
{
    LoggedMatch *logged = match_log_find(&sim->match_log, saved->match.id);
    gboolean is_live = saved->match.reason == REASON_NONE;
    gboolean can_go_on =
        !has_seat(saved, SAVED_SEAT_NOT_RESUMABLE) && !has_seat(saved, SAVED_SEAT_LEFT) &&
        (is_live || !(saved->is_series_over || has_seat(saved, SAVED_SEAT_RESERVED)));
    /* Of the results before the restart, only those in a restored series will be reported again. */
    if (is_live || can_go_on)
        match_log_add_tally(&sim->match_log.matches, &saved->series_tally);
    logged->may_lack_start = saved->may_have_rematch;
    EXPECT(hub_restore_match(sim->hub, saved, wait_ms, NULL), "a saved match is restored");
    EXPECT(!hub_restore_match(sim->hub, saved, wait_ms, NULL), "a match is restored once");
    SavedMatch again;
    if (hub_save_match(sim->hub, saved->match.id, &again))
        EXPECT(is_same_saved_match(saved, &again), "a restored match is as it was saved");
    else
        EXPECT(!is_live || !can_go_on, "only a lab client's match ends in a restart");
    logged->unsaved_since_ms = TIME_NEVER;
}

static int compare_matches(gconstpointer one, gconstpointer other)
{
    return (int)((const SavedMatch *)one)->match.id - (int)((const SavedMatch *)other)->match.id;
}

static gpointer copy_saved(gconstpointer saved, gpointer unused)
{
    return g_memdup2(saved, sizeof(SavedMatch));
}

void simulation_restart(Simulation *sim, gboolean is_crash, gint64 wait_ms)
{
    save_results(sim);
    if (!is_crash)
        stop_cleanly(sim);
    g_array_set_size(sim->changes, 0);
    g_autoptr(GList) kept = g_hash_table_get_values(sim->saved_series);
    GList *saved_series = g_list_sort(g_list_copy_deep(kept, copy_saved, NULL), compare_matches);

    HubSettings settings = *hub_settings(sim->hub);
    sim->is_crashing = is_crash;
    for (int actor = 0; actor < N_ACTORS; actor++)
        simulation_hang_up(&sim->connections[actor]);
    hub_free(sim->hub);
    EXPECT(is_crash || (sim->unsaved.length == 0 && sim->changes->len == 0),
           "nothing is stored after the last save");
    g_array_set_size(sim->changes, 0);
    sim->is_crashing = sim->is_draining = FALSE;
    sim->match_log.matches = sim->match_log.series = (Tally){0};
    lose_unsaved_moves(sim, saved_series);

    sim->hub = hub_new(&settings, sim->timers, 1, &match_log_driver, sim);
    hub_start_saving(sim->hub);
    sim->is_restoring = TRUE;
    for (const GList *link = saved_series; link; link = link->next)
        restore(sim, link->data, wait_ms);
    sim->is_restoring = FALSE;
    g_list_free_full(saved_series, g_free);
}
