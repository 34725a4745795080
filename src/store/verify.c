#include "store/verify.h"

#include "base/text.h"
#include "games/registry.h"
#include "store/match_row.h"
#include "store/schema.h"

#include <math.h>
#include <string.h>

#define INSTRUCTIONS_PER_TICK 100000
#define MATCHES_PER_TICK 1024

/* The last bits of a rating may differ between versions of the maths library. */
#define RATING_TOLERANCE 1e-6

/* One player's standing in one game, as the matches give it. */
typedef struct {
    Tally tally;
    guint64 rated;
    Glicko glicko;
} ExpectedStanding;

typedef struct {
    Db *db;
    VerifyProgressFunc progress;
    void *data;
    VerifyReport *report;
    guint64 next_id;
    Totals *totals;      /* By game. */
    GHashTable *players; /* By name, an array of ExpectedStanding by game. */
    gint64 version_1_matches;
    gint64 last_end_order;
    sqlite3_stmt *baseline; /* The next one to apply, or NULL. */
} Verifier;

void verify_report_free(VerifyReport *report)
{
    g_ptr_array_unref(report->problems);
    g_free(report);
}

G_GNUC_PRINTF(2, 3)
static void problem(Verifier *verifier, const char *format, ...)
{
    if (verifier->report->n_problems++ >= LIMIT_VERIFY_PROBLEMS)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(verifier->report->problems, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

/* Or NULL if the result is one that the moves allow. */
static const char *fault_of_result(const Match *match)
{
    Outcome outcome = match->board.outcome;
    if (match->reason == REASON_ABORTED)
        return match->winner == SEAT_NONE ? NULL : "it was aborted, yet has a winner";
    if (match->reason == REASON_RULES && outcome == OUTCOME_OPEN)
        return "its moves stop before the rules end it";
    if (match->reason == REASON_RULES)
        return match->winner == outcome_winner(outcome) ? NULL : "its moves give another winner";
    if (outcome != OUTCOME_OPEN && !match->provisional)
        return "the rules ended it, yet it has another reason";
    return match->winner == SEAT_NONE ? "it was forfeited, yet has no winner" : NULL;
}

static ExpectedStanding *expected_standing(Verifier *verifier, const char *name,
                                           const GameRules *game)
{
    ExpectedStanding *by_game = g_hash_table_lookup(verifier->players, name);
    if (!by_game) {
        by_game = g_new0(ExpectedStanding, games_count());
        for (size_t i = 0; i < games_count(); i++)
            by_game[i].glicko = GLICKO_UNRATED;
        g_hash_table_insert(verifier->players, g_strdup(name), by_game);
    }
    return &by_game[games_index_of(game)];
}

static void apply_baselines_before(Verifier *verifier, gint64 end_order)
{
    for (sqlite3_stmt *row;
         (row = verifier->baseline) && sqlite3_column_int64(row, 0) < end_order;) {
        const GameRules *game = games_find(db_text(row, 2));
        if (game) {
            ExpectedStanding *standing = expected_standing(verifier, db_text(row, 1), game);
            standing->rated = sqlite3_column_int64(row, 3);
            standing->glicko = glicko_from_row(row, 4);
        }
        verifier->baseline = db_next(verifier->db, row) ? row : NULL;
    }
}

/* Returns whether the row has the ratings that result. */
static gboolean rate_again(ExpectedStanding *const standings[2], Seat winner, sqlite3_stmt *row)
{
    glicko_rate_match(&standings[SEAT_FIRST]->glicko, &standings[SEAT_SECOND]->glicko, winner);
    gboolean agrees = TRUE;
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        standings[seat]->rated++;
        double stored = sqlite3_column_double(row, COLUMN_FIRST_RATING + (int)seat);
        agrees &= fabs(stored - standings[seat]->glicko.rating) <= 0.5 + RATING_TOLERANCE;
    }
    return agrees;
}

static void check_match(Verifier *verifier, sqlite3_stmt *row)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Match) match = match_from_row(row, &error);
    if (!match) {
        problem(verifier, "%s", error->message);
        return;
    }
    const GameRules *game = match->board.rules;
    totals_add(&verifier->report->totals, match);
    totals_add(&verifier->totals[games_index_of(game)], match);
    ExpectedStanding *standings[2];
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        standings[seat] = expected_standing(verifier, match->names[seat], game);
        tally_add(&standings[seat]->tally, match_result_for(match, seat));
    }
    gint64 end_order = sqlite3_column_int64(row, COLUMN_END_ORDER);
    apply_baselines_before(verifier, end_order);
    /* The exact order in which version 1 rated its matches is not known. */
    gboolean ratings_agree = !match->rated || end_order <= verifier->version_1_matches ||
                             rate_again(standings, match->winner, row);

    const char *fault = fault_of_result(match);
    if (!fault && match->id >= verifier->next_id)
        fault = "its id was never handed out";
    if (!fault && end_order <= verifier->last_end_order)
        fault = "its end_order is not higher than that of the match before it";
    if (!fault && !ratings_agree)
        fault = "its ratings do not follow from the matches that ended before it";
    if (fault)
        problem(verifier, "match %" G_GUINT64_FORMAT ": %s", match->id, fault);
    verifier->last_end_order = end_order;
}

static void check_matches(Verifier *verifier)
{
    Db *db = verifier->db;
    VerifyReport *report = verifier->report;
    guint64 n_stored = DB_NUMBER(db, "SELECT count(*) FROM matches");
    sqlite3_stmt *baselines = DB_QUERY(
        db, "SELECT after_end_order, name, game, rated, rating, deviation, volatility"
            " FROM rating_baselines JOIN players ON players.id = player ORDER BY after_end_order");
    verifier->baseline = db_next(db, baselines) ? baselines : NULL;
    /* Sorting only the ids takes a fraction of the memory. */
    sqlite3_stmt *ids = DB_QUERY(db, "SELECT id FROM matches NOT INDEXED ORDER BY end_order");
    while (db_next(db, ids)) {
        sqlite3_stmt *row =
            DB_QUERY(db, SELECT_MATCHES " WHERE m.id = ?", DB_INT(sqlite3_column_int64(ids, 0)));
        if (db_next(db, row))
            check_match(verifier, row);
        if (++report->n_matches % MATCHES_PER_TICK == 0)
            verifier->progress(verifier->data, "replaying matches", report->n_matches, n_stored);
    }
    apply_baselines_before(verifier, G_MAXINT64);
}

static void check_blocks(Verifier *verifier)
{
    sqlite3_stmt *rows =
        DB_QUERY(verifier->db,
                 "SELECT " SQL_BLOCK_OF_ID ", min(started_at), max(started_at), min(end_order),"
                 " max(end_order) FROM matches GROUP BY 1 EXCEPT SELECT * FROM match_blocks");
    while (db_next(verifier->db, rows))
        problem(verifier, "match_blocks is wrong about the %d ids from %lld", MATCH_BLOCK_IDS,
                sqlite3_column_int64(rows, 0) * MATCH_BLOCK_IDS);
}

static char *describe_totals(const Totals *totals)
{
    return g_strdup_printf("%" G_GUINT64_FORMAT " first wins, %" G_GUINT64_FORMAT
                           " second wins, %" G_GUINT64_FORMAT " ties, %" G_GUINT64_FORMAT
                           " aborted",
                           totals->first_wins, totals->second_wins, totals->ties, totals->aborted);
}

static void check_totals(Verifier *verifier, const GameRules *game)
{
    Totals totals = totals_load(verifier->db, game);
    g_autofree char *stored = describe_totals(&totals);
    g_autofree char *recomputed = describe_totals(&verifier->totals[games_index_of(game)]);
    if (strcmp(stored, recomputed) != 0 && !db_has_failed(verifier->db))
        problem(verifier, "the totals of %s are %s, but its matches give %s", game->name, stored,
                recomputed);
}

static char *describe_tally(const Tally *tally)
{
    return g_strdup_printf("%" G_GUINT64_FORMAT " wins, %" G_GUINT64_FORMAT
                           " losses, %" G_GUINT64_FORMAT " ties",
                           tally->wins, tally->losses, tally->ties);
}

static gboolean rating_agrees(const ExpectedStanding *standing, guint64 rated, Glicko stored)
{
    return rated == standing->rated &&
           fabs(stored.rating - standing->glicko.rating) <= RATING_TOLERANCE &&
           fabs(stored.deviation - standing->glicko.deviation) <= RATING_TOLERANCE &&
           fabs(stored.volatility - standing->glicko.volatility) <= RATING_TOLERANCE;
}

static void check_standings(Verifier *verifier, const GameRules *game)
{
    sqlite3_stmt *rows = DB_QUERY(verifier->db,
                                  "SELECT wins, losses, ties, name, rated, rating, deviation,"
                                  " volatility FROM players"
                                  " LEFT JOIN standings ON game = ? AND player = players.id",
                                  DB_TEXT(game->name));
    while (db_next(verifier->db, rows)) {
        Tally tally = tally_from_row(rows, 0);
        g_autofree char *name = text_escape(db_text(rows, 3), -1);
        g_autofree char *stored = describe_tally(&tally);
        const ExpectedStanding *standing = expected_standing(verifier, db_text(rows, 3), game);
        g_autofree char *recomputed = describe_tally(&standing->tally);
        if (strcmp(stored, recomputed) != 0)
            problem(verifier, "%s has %s in %s, but the matches give %s", name, stored, game->name,
                    recomputed);
        else if (tally.played &&
                 !rating_agrees(standing, sqlite3_column_int64(rows, 4), glicko_from_row(rows, 5)))
            problem(verifier, "%s has a rating in %s that the matches do not give", name,
                    game->name);
    }
}

static int tick(void *data)
{
    Verifier *verifier = data;
    guint64 n_matches = MAX(verifier->report->n_matches, 1);
    verifier->progress(verifier->data, "checking the file", n_matches, n_matches);
    return 0;
}

static void check_file(Verifier *verifier)
{
    sqlite3_progress_handler(db_handle(verifier->db), INSTRUCTIONS_PER_TICK, tick, verifier);
    sqlite3_stmt *rows = DB_QUERY(verifier->db, "PRAGMA integrity_check");
    while (db_next(verifier->db, rows)) {
        g_autofree char *finding = text_escape(db_text(rows, 0), -1);
        if (strcmp(finding, "ok") != 0)
            problem(verifier, "the file is damaged: %s", finding);
    }
    sqlite3_progress_handler(db_handle(verifier->db), 0, NULL, NULL);
}

VerifyReport *verify_store(Reader *db, VerifyProgressFunc progress, void *data)
{
    VerifyReport *report = g_new0(VerifyReport, 1);
    report->problems = g_ptr_array_new_with_free_func(g_free);
    g_autofree Totals *totals = g_new0(Totals, games_count());
    g_autoptr(GHashTable) players = g_hash_table_new_full(name_hash, name_equal, g_free, g_free);
    db_begin_reading(db);
    Verifier verifier = {
        .db = db,
        .progress = progress,
        .data = data,
        .report = report,
        .next_id = DB_NUMBER(db, "SELECT next_match_id FROM counters"),
        .totals = totals,
        .players = players,
        .version_1_matches = DB_NUMBER(db, "SELECT version_1_matches FROM counters"),
    };
    check_matches(&verifier);
    check_blocks(&verifier);
    for (size_t i = 0; i < games_count(); i++) {
        check_totals(&verifier, games_at(i));
        check_standings(&verifier, games_at(i));
    }
    check_file(&verifier);
    g_autoptr(GError) error = NULL;
    if (!db_end(db, &error))
        problem(&verifier, "the file cannot be read to its end: %s", error->message);
    return report;
}
