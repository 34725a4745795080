/* A tournament's life in the hub: created, started, cancelled, saved and restored. */
#include "core/director_private.h"

#include "base/error.h"
#include "base/text.h"

/* How soon a director tries again when no match id could be had. */
#define RETRY_MS 250

static void note_first_return(Director *director)
{
    for (guint i = 0; i < director->peers->len && director->is_deserted; i++) {
        const Peer *peer = director->peers->pdata[i];
        director->is_deserted = !peer || !peer->listener;
        director->no_shows_from_ms =
            timers_now_ms(director->hub->timers) + director->restart_wait_ms;
    }
}

static void on_step(void *data)
{
    Director *director = data;
    if (director->hub->is_suspended)
        return;
    note_first_return(director);
    entries_tell(director);
    if (director->record->state == TOURNAMENT_RUNNING && !rounds_advance(director) &&
        live_match_check_available(director->hub, NULL))
        timer_start(&director->step, RETRY_MS);
}

void director_wake(Director *director)
{
    if (director && !director->record->terms.is_arena)
        timer_start(&director->step, 0);
}

void directors_wake_all(Hub *hub)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, hub->directors);
    for (gpointer director = NULL; g_hash_table_iter_next(&iterator, NULL, &director);)
        director_wake(director);
}

static void free_director(void *data)
{
    Director *director = data;
    timer_stop(&director->step);
    tournament_record_free(director->record);
    g_ptr_array_unref(director->peers);
    g_array_unref(director->tables);
    g_free(director);
}

GHashTable *directors_new(void)
{
    return g_hash_table_new_full(name_hash, name_equal, NULL, free_director);
}

static Director *add_director(Hub *hub, TournamentRecord *record)
{
    Director *director = g_new(Director, 1);
    *director = (Director){.hub = hub,
                           .record = record,
                           .peers = g_ptr_array_new(),
                           .tables = g_array_new(FALSE, TRUE, sizeof(PairingTable))};
    g_ptr_array_set_size(director->peers, (int)record->entries->len);
    timer_init(&director->step, hub->timers, on_step, director);
    g_hash_table_insert(hub->directors, record->terms.name, director);
    return director;
}

Director *director_find(const Hub *hub, const char *name, GError **error)
{
    Director *director = g_hash_table_lookup(hub->directors, name);
    if (director && !director->record->terms.is_arena)
        return director;
    g_autofree char *quoted = text_quote(name, -1);
    if (director)
        refuse(error, REFUSAL_BAD_ARGUMENT, "%s is an arena's run, which this server only shows",
               quoted);
    else
        refuse(error, REFUSAL_BAD_ARGUMENT,
               "there is no tournament %s; the server's page lists those that there are", quoted);
    return NULL;
}

const TournamentRecord *hub_find_tournament(const Hub *hub, const char *name)
{
    const Director *director = g_hash_table_lookup(hub->directors, name);
    return director ? director->record : NULL;
}

/* One question is out at a time, so that a rush of entries shares a few commits. */
static void ask_for_sync(Hub *hub)
{
    if (hub->n_changes_syncing > hub->n_changes_synced || hub->n_changes == hub->n_changes_synced)
        return;
    hub->n_changes_syncing = hub->n_changes;
    hub->driver->sync_tournaments(hub->data);
}

void hub_tournaments_synced(Hub *hub)
{
    hub->n_changes_synced = hub->n_changes_syncing;
    ask_for_sync(hub);
    directors_wake_all(hub);
}

void director_save(Director *director, TournamentChange change, guint index)
{
    Hub *hub = director->hub;
    director_wake(director);
    if (!hub->driver->save_tournament)
        return;
    hub->driver->save_tournament(hub->data, director->record, change, index);
    /* Nobody waits for pairings: they reach the disk before their matches do. */
    if (change == TOURNAMENT_PAIRED)
        return;
    director->last_change = ++hub->n_changes;
    ask_for_sync(hub);
}

static gboolean check_terms(const TournamentTerms *terms, GError **error)
{
    const TournamentRules *rules = &terms->rules;
    if (rules->format == TOURNAMENT_GAUNTLET)
        return fail(error,
                    "only the arena plays a gauntlet; choose round-robin, swiss or knockout");
    if (rules->n_rounds && rules->format != TOURNAMENT_SWISS)
        return fail(error, "--rounds goes only with swiss: in a %s, the entrants decide how many",
                    tournament_format_name(rules->format));
    if (rules->n_rounds > LIMIT_SWISS_ROUNDS)
        return fail(error, "a Swiss has at most %d rounds", LIMIT_SWISS_ROUNDS);
    if (rules->matches < 1)
        return fail(error, "a pairing needs at least one match");
    return tournament_name_check(terms->name, error);
}

gboolean hub_create_tournament(Hub *hub, const TournamentTerms *terms, GError **error)
{
    if (!check_terms(terms, error))
        return FALSE;
    const TournamentRecord *existing = hub_find_tournament(hub, terms->name);
    if (existing)
        return fail(error, "there is already a tournament %s, which is %s; choose another name",
                    existing->terms.name, tournament_state_name(existing->state));
    TournamentRecord *record = tournament_record_new(terms);
    record->terms.rules.seed = rng_next(&hub->rng);
    director_save(add_director(hub, record), TOURNAMENT_CREATED, 0);
    return TRUE;
}

static gboolean fail_in_state(const Director *director, GError **error)
{
    return fail(error, "%s is already %s", director_name(director),
                tournament_state_name(director->record->state));
}

gboolean hub_start_tournament(Hub *hub, const char *name, GError **error)
{
    Director *director = director_find(hub, name, error);
    if (!director)
        return FALSE;
    TournamentRecord *record = director->record;
    if (record->state != TOURNAMENT_OPEN)
        return fail_in_state(director, error);
    if (record->entries->len < 2)
        return fail(error, "%s needs two entrants, and has %u; a player enters with: join %s",
                    record->terms.name, record->entries->len, record->terms.name);
    if (!live_match_check_available(hub, error))
        return FALSE;
    tournament_record_start(record);
    director_save(director, TOURNAMENT_CHANGED, 0);
    on_step(director);
    return TRUE;
}

gboolean hub_cancel_tournament(Hub *hub, const char *name, GError **error)
{
    Director *director = director_find(hub, name, error);
    if (!director)
        return FALSE;
    TournamentRecord *record = director->record;
    if (record->state != TOURNAMENT_OPEN && record->state != TOURNAMENT_RUNNING)
        return fail_in_state(director, error);
    record->state = TOURNAMENT_CANCELLED;
    for (guint i = 0; i < director->tables->len; i++) {
        LiveMatch *live = director_table(director, i)->live;
        if (live && live->phase == PHASE_PLAYING)
            live_match_end(live, SEAT_NONE, REASON_ABORTED, "the tournament was cancelled");
    }
    director_save(director, TOURNAMENT_CHANGED, 0);
    g_clear_pointer(&record->tournament, tournament_free);
    return TRUE;
}

void hub_restore_tournament(Hub *hub, TournamentRecord *record, gint64 wait_ms)
{
    Director *director = add_director(hub, record);
    director->no_shows_from_ms = timers_now_ms(hub->timers) + wait_ms;
    if (record->state != TOURNAMENT_RUNNING || record->terms.is_arena)
        return;
    director->is_deserted = TRUE;
    director->restart_wait_ms = wait_ms;
    rounds_set_tables(director);
    director_wake(director);
}
