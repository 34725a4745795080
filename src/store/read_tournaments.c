#include "games/registry.h"
#include "store/match_row.h"
#include "store/tournaments.h"

/* What a daemon has read from a row goes into its timers and sums, so it is bounded. */
#define MOST_MATCHES (G_MAXINT64 / 2)

#define TERMS_COLUMNS                                                                              \
    "name, game, format, state, rounds, matches, seed, clock_base, clock_increment, no_show,"      \
    " pace, arena"

enum {
    TERMS_NAME,
    TERMS_GAME,
    TERMS_FORMAT,
    TERMS_STATE,
    TERMS_ROUNDS,
    TERMS_MATCHES,
    TERMS_SEED,
    TERMS_CLOCK_BASE,
    TERMS_CLOCK_INCREMENT,
    TERMS_NO_SHOW,
    TERMS_PACE,
    TERMS_ARENA,
    N_TERMS_COLUMNS,
};

static gint64 duration_from_row(sqlite3_stmt *row, int column)
{
    return CLAMP(sqlite3_column_int64(row, column), 0, LIMIT_DURATION_MS);
}

static gboolean read_terms(Db *db, sqlite3_stmt *row, TournamentTerms *terms,
                           TournamentState *state)
{
    *terms = (TournamentTerms){
        .game = games_find(db_text(row, TERMS_GAME)),
        .rules = {.n_rounds = MAX(sqlite3_column_int(row, TERMS_ROUNDS), 0),
                  .matches = CLAMP(sqlite3_column_int64(row, TERMS_MATCHES), 1, MOST_MATCHES),
                  .seed = sqlite3_column_int64(row, TERMS_SEED)},
        .clock = {.base_ms = duration_from_row(row, TERMS_CLOCK_BASE),
                  .increment_ms = duration_from_row(row, TERMS_CLOCK_INCREMENT)},
        .no_show_ms = duration_from_row(row, TERMS_NO_SHOW),
        .pace_ms = duration_from_row(row, TERMS_PACE),
        .is_arena = sqlite3_column_int(row, TERMS_ARENA),
    };
    g_strlcpy(terms->name, db_text(row, TERMS_NAME), sizeof terms->name);
    if (terms->game && tournament_name_check(terms->name, NULL) &&
        tournament_format_parse(db_text(row, TERMS_FORMAT), &terms->rules.format, NULL) &&
        tournament_state_from_name(db_text(row, TERMS_STATE), state))
        return TRUE;
    db_damaged(db, "a tournament has an unknown name, game, format or state");
    return FALSE;
}

GPtrArray *reader_tournaments(Reader *db, const char *after_name, guint most, GError **error)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(g_free);
    db_begin_reading(db);
    sqlite3_stmt *rows = DB_QUERY(
        db,
        "SELECT " TERMS_COLUMNS ","
        " (SELECT round FROM tournament_pairings WHERE tournament = t.id ORDER BY number DESC),"
        " (SELECT max(number) + 1 FROM tournament_entrants WHERE tournament = t.id),"
        " (SELECT name FROM tournament_entrants WHERE tournament = t.id AND rank = 1)"
        " FROM tournaments t WHERE ?1 IS NULL OR id < (SELECT id FROM tournaments WHERE name = ?1)"
        " ORDER BY id DESC LIMIT ?2",
        DB_TEXT(after_name), DB_INT(most));
    while (db_next(db, rows)) {
        TournamentSummary *summary = g_new0(TournamentSummary, 1);
        g_ptr_array_add(list, summary);
        if (!read_terms(db, rows, &summary->terms, &summary->state))
            break;
        summary->round = sqlite3_column_int(rows, N_TERMS_COLUMNS);
        summary->n_entrants = sqlite3_column_int(rows, N_TERMS_COLUMNS + 1);
        summary->n_rounds = tournament_count_rounds(&summary->terms.rules, summary->n_entrants);
        if (summary->state == TOURNAMENT_FINISHED)
            g_strlcpy(summary->winner, db_text(rows, N_TERMS_COLUMNS + 2), sizeof summary->winner);
    }
    return db_end(db, error) ? g_steal_pointer(&list) : NULL;
}

static void read_entries(Db *db, TournamentCache *cache)
{
    TournamentRecord *record = cache->record;
    g_array_set_size(record->entries, 0);
    sqlite3_stmt *rows = DB_QUERY(db,
                                  "SELECT name, registered, withdrawn, rank, points"
                                  " FROM tournament_entrants WHERE tournament = ? ORDER BY number",
                                  DB_INT(cache->id));
    while (db_next(db, rows)) {
        TournamentEntry *entry = tournament_record_add_entry(record, db_text(rows, 0));
        entry->is_registered = sqlite3_column_int(rows, 1);
        entry->has_withdrawn = sqlite3_column_int(rows, 2);
        entry->rank = sqlite3_column_int(rows, 3);
        entry->points = sqlite3_column_double(rows, 4);
        if (!name_is_well_formed(entry->name))
            db_damaged(db, "an entrant of the tournament %s has no valid name", record->terms.name);
    }
}

static gboolean read_pairing(sqlite3_stmt *row, Tournament *tournament, guint number)
{
    guint round = sqlite3_column_int(row, 1);
    guint second = db_is_null(row, 3) ? NO_ENTRANT : (guint)sqlite3_column_int(row, 3);
    if (sqlite3_column_int64(row, 0) != number || round == 0)
        return FALSE;
    if (number == tournament_n_pairings(tournament) &&
        !tournament_add_pairing(tournament, round, sqlite3_column_int(row, 2), second))
        return FALSE;
    tournament_set_results(tournament, number, sqlite3_column_int64(row, 4),
                           tally_from_row(row, 5));
    return TRUE;
}

static void read_pairings(Db *db, TournamentCache *cache)
{
    TournamentRecord *record = cache->record;
    sqlite3_stmt *rows =
        DB_QUERY(db,
                 "SELECT number, round, first, second, results, first_wins, second_wins, ties"
                 " FROM tournament_pairings WHERE tournament = ? AND number >= ? ORDER BY number",
                 DB_INT(cache->id), DB_INT(cache->n_settled));
    for (guint number = cache->n_settled; db_next(db, rows); number++) {
        if (!record->tournament || !read_pairing(rows, record->tournament, number))
            db_damaged(db, "pairing %u of the tournament %s is impossible", number,
                       record->terms.name);
    }
}

static void read_progress(Db *db, TournamentCache *cache)
{
    TournamentRecord *record = cache->record;
    TournamentState state = record->state;
    gboolean has_started =
        state == TOURNAMENT_CANCELLED
            ? DB_NUMBER(db, "SELECT 1 FROM tournament_pairings WHERE tournament = ?",
                        DB_INT(cache->id)) != 0
            : state != TOURNAMENT_OPEN;
    if (!has_started)
        return;
    if (!record->tournament && record->entries->len >= 2)
        tournament_record_start(record);
    record->state = state;
    Tournament *tournament = record->tournament;
    if (!tournament || tournament_n_entrants(tournament) != record->entries->len) {
        db_damaged(db, "the tournament %s has lost entrants", record->terms.name);
        return;
    }
    for (guint i = 0; i < record->entries->len; i++) {
        if (tournament_record_entry(record, i)->has_withdrawn)
            tournament_withdraw(tournament, i);
    }
    read_pairings(db, cache);
    while (cache->n_settled < tournament_n_pairings(tournament) &&
           !tournament_matches_left(tournament, tournament_pairing(tournament, cache->n_settled)))
        cache->n_settled++;
}

void tournament_cache_clear(TournamentCache *cache)
{
    g_clear_pointer(&cache->record, tournament_record_free);
    *cache = (TournamentCache){0};
}

/* Returns whether the cache has the tournament, with its terms and entries as they stand. */
static gboolean read_record(Db *db, TournamentCache *cache, const char *name)
{
    sqlite3_stmt *row = DB_QUERY(
        db, "SELECT " TERMS_COLUMNS ", id, edition FROM tournaments WHERE name = ?", DB_TEXT(name));
    TournamentTerms terms;
    TournamentState state = TOURNAMENT_OPEN;
    if (!db_next(db, row) || !read_terms(db, row, &terms, &state))
        return FALSE;
    gint64 id = sqlite3_column_int64(row, N_TERMS_COLUMNS);
    gint64 edition = sqlite3_column_int64(row, N_TERMS_COLUMNS + 1);
    if (!cache->record || cache->id != id || cache->edition != edition) {
        tournament_cache_clear(cache);
        *cache = (TournamentCache){
            .record = tournament_record_new(&terms), .id = id, .edition = edition};
        cache->record->state = state;
    }
    read_entries(db, cache);
    return TRUE;
}

TournamentRecord *reader_tournament(Reader *db, const char *name, gboolean with_pairings,
                                    GError **error)
{
    g_auto(TournamentCache) cache = {0};
    db_begin_reading(db);
    if (read_record(db, &cache, name) && with_pairings)
        read_progress(db, &cache);
    return db_end(db, error) ? g_steal_pointer(&cache.record) : NULL;
}

static void read_match_ids(Db *db, gint64 id, TournamentReport *report)
{
    for (guint pairing = report->first_pairing; pairing < report->end_pairing; pairing++) {
        sqlite3_stmt *rows = DB_QUERY(db,
                                      "SELECT id FROM matches WHERE tournament = ? AND pairing = ?"
                                      " ORDER BY id DESC LIMIT ?",
                                      DB_INT(id), DB_INT(pairing), DB_INT(report->most_ids));
        while (db_next(db, rows)) {
            PairedMatch match = {.pairing = pairing, .id = sqlite3_column_int64(rows, 0)};
            g_array_append_val(report->matches, match);
        }
    }
}

TournamentReport *reader_tournament_report(Reader *db, TournamentCache *cache, const char *name,
                                           guint round, GError **error)
{
    g_autoptr(TournamentReport) report = NULL;
    db_begin_reading(db);
    if (read_record(db, cache, name)) {
        read_progress(db, cache);
        if (!db_has_failed(db)) {
            report = tournament_report_new(cache->record, round);
            read_match_ids(db, cache->id, report);
        }
    }
    if (db_end(db, error))
        return g_steal_pointer(&report);
    tournament_cache_clear(cache);
    return NULL;
}
