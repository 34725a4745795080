#include "base/text.h"
#include "games/registry.h"
#include "store/glicko.h"
#include "store/match_row.h"
#include "store/reader_private.h"
#include "store/spans.h"
#include "store/upkeep.h"

#include <math.h>
#include <string.h>

#define INSTRUCTIONS_PER_TICK 100000
#define MATCHES_PER_TICK 1024

/* One player in one game. */
typedef struct {
    Tally tally; /* As the matches give it. */

    /* As stored. */
    guint64 rated_after;
    gint64 rating;

    guint64 n_rated;     /* Rated matches since the name was registered. */
    gboolean has_rating; /* One of them ended with the stored rating. */
} Record;

typedef struct {
    Db *db;
    VerifyProgressFunc progress;
    void *data;
    Findings *findings;
    guint64 next_id;
    Totals *totals;      /* By game. */
    GHashTable *records; /* By name, an array by game. */
} Audit;

void findings_free(Findings *findings)
{
    g_ptr_array_unref(findings->problems);
    g_free(findings);
}

G_GNUC_PRINTF(2, 3)
static void problem(Audit *audit, const char *format, ...)
{
    if (audit->findings->n_problems++ >= LIMIT_VERIFY_PROBLEMS)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(audit->findings->problems, g_strdup_vprintf(format, arguments));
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

static Record *record_of(Audit *audit, const char *name, const GameRules *game)
{
    Record *by_game = g_hash_table_lookup(audit->records, name);
    if (!by_game) {
        by_game = g_new0(Record, games_count());
        g_hash_table_insert(audit->records, g_strdup(name), by_game);
    }
    return &by_game[games_index_of(game)];
}

static void load_ratings(Audit *audit, const GameRules *game)
{
    sqlite3_stmt *rows = DB_QUERY(audit->db,
                                  "SELECT name, rated_after, rating FROM standings"
                                  " JOIN players ON player = players.id WHERE game = ?",
                                  DB_TEXT(game->name));
    while (db_next(audit->db, rows)) {
        Record *record = record_of(audit, db_text(rows, 0), game);
        record->rated_after = sqlite3_column_int64(rows, 1);
        record->rating = llround(sqlite3_column_double(rows, 2));
    }
}

static void check_match(Audit *audit, sqlite3_stmt *row)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Match) match = match_from_row(row, &error);
    if (!match) {
        problem(audit, "%s", error->message);
        return;
    }
    const char *fault = fault_of_result(match);
    if (match->id >= audit->next_id && !fault)
        fault = "its id was never handed out";
    if (fault)
        problem(audit, "match %" G_GUINT64_FORMAT ": %s", match->id, fault);

    const GameRules *game = match->board.rules;
    totals_add(&audit->findings->totals, match);
    totals_add(&audit->totals[games_index_of(game)], match);
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        Record *record = record_of(audit, match->names[seat], game);
        tally_add(&record->tally, match_result_for(match, seat));
        if (match->rated && match->id > record->rated_after) {
            record->n_rated++;
            record->has_rating |= rating_from_row(row, seat) == record->rating;
        }
    }
}

static void check_matches(Audit *audit)
{
    Findings *findings = audit->findings;
    guint64 n_stored = DB_NUMBER(audit->db, "SELECT count(*) FROM matches");
    sqlite3_stmt *rows = DB_QUERY(audit->db, SELECT_MATCHES " ORDER BY m.id");
    while (db_next(audit->db, rows)) {
        check_match(audit, rows);
        if (++findings->n_matches % MATCHES_PER_TICK == 0)
            audit->progress(audit->data, "replaying matches", findings->n_matches, n_stored);
    }
}

static void check_index(Audit *audit)
{
    guint64 below = spans_indexed_below(audit->db);
    sqlite3_stmt *rows = DB_QUERY(audit->db,
                                  "SELECT id / ?1 FROM matches WHERE id < ?2"
                                  " UNION SELECT span FROM spans UNION SELECT span FROM span_lists",
                                  DB_INT(SPAN_IDS), DB_INT(below));
    while (db_next(audit->db, rows)) {
        guint64 span = sqlite3_column_int64(rows, 0);
        if (span >= below / SPAN_IDS || !spans_agree(audit->db, (gint64)span))
            problem(audit, "the index is wrong about the %d ids from %" G_GUINT64_FORMAT, SPAN_IDS,
                    span * SPAN_IDS);
        audit->progress(audit->data, "checking the index", MIN(span * SPAN_IDS, below),
                        MAX(below, 1));
    }
}

static char *describe_totals(const Totals *totals)
{
    return g_strdup_printf("%" G_GUINT64_FORMAT " first wins, %" G_GUINT64_FORMAT
                           " second wins, %" G_GUINT64_FORMAT " ties, %" G_GUINT64_FORMAT
                           " aborted",
                           totals->first_wins, totals->second_wins, totals->ties, totals->aborted);
}

static void check_totals(Audit *audit, Reader *reader, const GameRules *game)
{
    Totals totals = reader_load_totals(reader, game);
    g_autofree char *stored = describe_totals(&totals);
    g_autofree char *recomputed = describe_totals(&audit->totals[games_index_of(game)]);
    if (strcmp(stored, recomputed) != 0 && !db_has_failed(audit->db))
        problem(audit, "the totals of %s are %s, but its matches give %s", game->name, stored,
                recomputed);
}

static char *describe_tally(const Tally *tally)
{
    return g_strdup_printf("%" G_GUINT64_FORMAT " wins, %" G_GUINT64_FORMAT
                           " losses, %" G_GUINT64_FORMAT " ties",
                           tally->wins, tally->losses, tally->ties);
}

/* Ratings cannot be recomputed: the order in which overlapping matches were rated is not stored. */
static gboolean rating_agrees(const Record *record, guint64 n_rated)
{
    if (n_rated != record->n_rated)
        return FALSE;
    if (n_rated)
        return record->has_rating;
    return record->tally.played == 0 || record->rating == llround(GLICKO_UNRATED.rating);
}

static void check_standings(Audit *audit, const GameRules *game)
{
    sqlite3_stmt *rows = DB_QUERY(audit->db,
                                  "SELECT wins, losses, ties, name, rated FROM players"
                                  " LEFT JOIN standings ON game = ? AND player = players.id",
                                  DB_TEXT(game->name));
    while (db_next(audit->db, rows)) {
        Tally tally = tally_from_row(rows, 0);
        g_autofree char *name = text_escape(db_text(rows, 3), -1);
        g_autofree char *stored = describe_tally(&tally);
        const Record *record = record_of(audit, db_text(rows, 3), game);
        g_autofree char *recomputed = describe_tally(&record->tally);
        if (strcmp(stored, recomputed) != 0)
            problem(audit, "%s has %s in %s, but the matches give %s", name, stored, game->name,
                    recomputed);
        else if (!rating_agrees(record, sqlite3_column_int64(rows, 4)))
            problem(audit, "%s has a rating in %s that the matches do not give", name, game->name);
    }
}

static int tick(void *data)
{
    Audit *audit = data;
    guint64 n_matches = MAX(audit->findings->n_matches, 1);
    audit->progress(audit->data, "checking the file", n_matches, n_matches);
    return 0;
}

static void check_file(Audit *audit)
{
    sqlite3_progress_handler(db_handle(audit->db), INSTRUCTIONS_PER_TICK, tick, audit);
    sqlite3_stmt *rows = DB_QUERY(audit->db, "PRAGMA integrity_check");
    while (db_next(audit->db, rows)) {
        g_autofree char *finding = text_escape(db_text(rows, 0), -1);
        if (strcmp(finding, "ok") != 0)
            problem(audit, "the file is damaged: %s", finding);
    }
    sqlite3_progress_handler(db_handle(audit->db), 0, NULL, NULL);
}

Findings *upkeep_verify(Reader *reader, VerifyProgressFunc progress, void *data)
{
    Findings *findings = g_new0(Findings, 1);
    findings->problems = g_ptr_array_new_with_free_func(g_free);
    g_autofree Totals *totals = g_new0(Totals, games_count());
    g_autoptr(GHashTable) records = g_hash_table_new_full(name_hash, name_equal, g_free, g_free);
    db_begin_reading(reader->db);
    Audit audit = {
        .db = reader->db,
        .progress = progress,
        .data = data,
        .findings = findings,
        .next_id = DB_NUMBER(reader->db, "SELECT next_match_id FROM marks"),
        .totals = totals,
        .records = records,
    };
    for (size_t i = 0; i < games_count(); i++)
        load_ratings(&audit, games_at(i));
    check_matches(&audit);
    check_index(&audit);
    for (size_t i = 0; i < games_count(); i++) {
        check_totals(&audit, reader, games_at(i));
        check_standings(&audit, games_at(i));
    }
    check_file(&audit);
    g_autoptr(GError) error = NULL;
    if (!db_end(reader->db, &error))
        problem(&audit, "the file cannot be read to its end: %s", error->message);
    return findings;
}
