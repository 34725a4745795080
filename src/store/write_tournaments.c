#include "store/queued_write.h"
#include "store/tournaments.h"

/* A copy of what is to be written, for the store's thread. */
typedef struct {
    TournamentTerms terms;
    TournamentState state;
    guint n_rounds;
    gboolean is_whole; /* It has the terms and every entry. */
    gboolean is_replacement;
    gboolean adopts_matches;
    guint first_entrant;
    GArray *entries;
    guint first_pairing;
    GArray *pairings;
} TournamentWrite;

static void write_terms(Db *db, const TournamentWrite *write)
{
    const TournamentTerms *terms = &write->terms;
    DB_RUN(db,
           "INSERT INTO tournaments VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, "
           "?12, 0)"
           " ON CONFLICT DO UPDATE SET (game, format, state, rounds, matches, seed, clock_base,"
           " clock_increment, no_show, pace, arena, edition) ="
           " (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, edition + 1)",
           DB_TEXT(terms->name), DB_TEXT(terms->game->name),
           DB_TEXT(tournament_format_name(terms->rules.format)),
           DB_TEXT(tournament_state_name(write->state)), DB_INT(write->n_rounds),
           DB_INT(terms->rules.matches), DB_INT(terms->rules.seed), DB_INT(terms->clock.base_ms),
           DB_INT(terms->clock.increment_ms), DB_INT(terms->no_show_ms), DB_INT(terms->pace_ms),
           DB_INT(terms->is_arena != FALSE));
}

static void write_entry(Db *db, gint64 id, guint entrant, const TournamentEntry *entry)
{
    DB_RUN(db, "REPLACE INTO tournament_entrants VALUES (?, ?, ?, ?, ?, ?, ?)", DB_INT(id),
           DB_INT(entrant), DB_TEXT(entry->name), DB_INT(entry->is_registered != FALSE),
           DB_INT(entry->has_withdrawn != FALSE), entry->rank ? DB_INT(entry->rank) : DB_NULL,
           entry->rank ? DB_REAL(entry->points) : DB_NULL);
}

static void write_pairing(Db *db, gint64 id, guint number, const Pairing *pairing)
{
    guint second = pairing->entrants[1];
    DB_RUN(db, "REPLACE INTO tournament_pairings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", DB_INT(id),
           DB_INT(number), DB_INT(pairing->round), DB_INT(pairing->entrants[0]),
           second == NO_ENTRANT ? DB_NULL : DB_INT(second), DB_INT(pairing->n_results),
           DB_INT(pairing->tally.wins), DB_INT(pairing->tally.losses), DB_INT(pairing->tally.ties));
}

static void adopt_matches(Db *db, gint64 id)
{
    db_script(db, "CREATE TEMP TABLE meetings (low INTEGER, high INTEGER, pairing INTEGER,"
                  " round INTEGER, PRIMARY KEY (low, high)) WITHOUT ROWID");
    DB_RUN(db,
           "INSERT OR IGNORE INTO meetings SELECT min(a.id, b.id), max(a.id, b.id), p.number, round"
           " FROM tournament_pairings p"
           " CROSS JOIN tournament_entrants x ON x.tournament = ?1 AND x.number = p.first"
           " CROSS JOIN tournament_entrants y ON y.tournament = ?1 AND y.number = p.second"
           " CROSS JOIN players a ON a.name = x.name CROSS JOIN players b ON b.name = y.name"
           " WHERE p.tournament = ?1 ORDER BY p.number",
           DB_INT(id));
    DB_RUN(db,
           "UPDATE matches SET (tournament, pairing, round) = (SELECT ?1, pairing, round"
           " FROM meetings WHERE low = min(first, second) AND high = max(first, second))"
           " WHERE (pairing, round) IS NOT (SELECT pairing, round"
           " FROM meetings WHERE low = min(first, second) AND high = max(first, second))",
           DB_INT(id));
    db_script(db, "DROP TABLE meetings");
}

static void apply(Db *db, const void *data)
{
    const TournamentWrite *write = data;
    if (write->is_whole)
        write_terms(db, write);
    gint64 id =
        DB_NUMBER(db, "SELECT id FROM tournaments WHERE name = ?", DB_TEXT(write->terms.name));
    if (write->is_whole)
        DB_RUN(db, "DELETE FROM tournament_entrants WHERE tournament = ?", DB_INT(id));
    if (write->is_replacement)
        DB_RUN(db, "DELETE FROM tournament_pairings WHERE tournament = ?", DB_INT(id));
    for (guint i = 0; i < write->entries->len; i++)
        write_entry(db, id, write->first_entrant + i,
                    &g_array_index(write->entries, TournamentEntry, i));
    for (guint i = 0; i < write->pairings->len; i++)
        write_pairing(db, id, write->first_pairing + i,
                      &g_array_index(write->pairings, Pairing, i));
    if (write->adopts_matches)
        adopt_matches(db, id);
}

static void free_write(void *data)
{
    TournamentWrite *write = data;
    g_array_unref(write->entries);
    g_array_unref(write->pairings);
    g_free(write);
}

static TournamentWrite *new_write(const TournamentRecord *record)
{
    TournamentWrite *write = g_new(TournamentWrite, 1);
    *write = (TournamentWrite){.terms = record->terms,
                               .state = record->state,
                               .n_rounds = record->tournament ? tournament_record_n_rounds(record)
                                                              : record->terms.rules.n_rounds,
                               .entries = g_array_new(FALSE, FALSE, sizeof(TournamentEntry)),
                               .pairings = g_array_new(FALSE, FALSE, sizeof(Pairing))};
    return write;
}

static void copy_entries(TournamentWrite *write, const TournamentRecord *record)
{
    write->is_whole = TRUE;
    g_array_append_vals(write->entries, record->entries->data, record->entries->len);
}

static void copy_pairings(TournamentWrite *write, const Tournament *tournament, guint first)
{
    write->first_pairing = first;
    for (guint i = first; tournament && i < tournament_n_pairings(tournament); i++)
        g_array_append_vals(write->pairings, tournament_pairing(tournament, i), 1);
}

static void queue(Store *store, TournamentWrite *write)
{
    static const WriteKind kind = {.apply = apply, .free_data = free_write};
    store_queue_write(store, &kind, write, NULL, NULL);
}

void store_save_tournament(Store *store, const TournamentRecord *record)
{
    TournamentWrite *write = new_write(record);
    copy_entries(write, record);
    queue(store, write);
}

void store_save_entry(Store *store, const TournamentRecord *record, guint entrant)
{
    TournamentWrite *write = new_write(record);
    write->first_entrant = entrant;
    g_array_append_vals(write->entries, tournament_record_entry(record, entrant), 1);
    queue(store, write);
}

void store_add_pairings(Store *store, const TournamentRecord *record, guint first_pairing)
{
    TournamentWrite *write = new_write(record);
    copy_pairings(write, record->tournament, first_pairing);
    queue(store, write);
}

void store_replace_tournament(Store *store, const TournamentRecord *record, gboolean adopts_matches)
{
    TournamentWrite *write = new_write(record);
    write->is_replacement = TRUE;
    write->adopts_matches = adopts_matches;
    copy_entries(write, record);
    copy_pairings(write, record->tournament, 0);
    queue(store, write);
}

static void write_nothing(Db *db, const void *data)
{
}

void store_when_written(Store *store, StoreDoneFunc done, void *data)
{
    static const WriteKind kind = {.apply = write_nothing, .free_data = g_free};
    store_queue_write(store, &kind, NULL, done, data);
}
