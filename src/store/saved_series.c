#include "store/saved_series.h"

#include "base/error.h"
#include "games/registry.h"
#include "store/match_row.h"
#include "store/queued_write.h"

static const char *const seat_kinds[] = {
    [SAVED_SEAT_HOUSE] = "house",       [SAVED_SEAT_RESUMABLE] = "player",
    [SAVED_SEAT_RESERVED] = "reserved", [SAVED_SEAT_NOT_RESUMABLE] = "lab",
    [SAVED_SEAT_LEFT] = "left",
};

/* A ring, known by its last change. Most are one change that goes with a result. */
struct SavedChanges {
    SavedChanges *next;
    SaveParts parts;
    SavedMatch saved;
};

void saved_changes_add(SavedChanges **changes, const SavedMatch *saved, SaveParts parts)
{
    SavedChanges *last = *changes;
    SavedChanges *added = *changes = g_new(SavedChanges, 1);
    added->parts = parts;
    added->saved = *saved;
    added->next = last ? last->next : added;
    if (last)
        last->next = added;
}

static void free_changes(void *data)
{
    SavedChanges *last = data;
    for (SavedChanges *change = g_steal_pointer(&last->next), *next = NULL; change; change = next) {
        next = change->next;
        g_free(change);
    }
}

static DbValue hash_value(const SavedSeat *seat)
{
    return DB_TEXT(seat->kind == SAVED_SEAT_RESUMABLE ? seat->resume_hash.text : NULL);
}

static void write_seats(Db *db, const SavedMatch *saved)
{
    const SavedSeat *first = &saved->seats[SEAT_FIRST];
    const SavedSeat *second = &saved->seats[SEAT_SECOND];
    const TimeControl *control = &saved->match.clock.control;
    DB_RUN(db, "REPLACE INTO open_series VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           DB_INT(saved->series_id), DB_TEXT(seat_kinds[first->kind]),
           DB_TEXT(seat_kinds[second->kind]), hash_value(first), hash_value(second),
           DB_TEXT(level_name(saved->house_level)), DB_INT(control->base_ms),
           DB_INT(control->increment_ms), DB_INT(saved->is_arranged != FALSE),
           DB_INT(saved->is_series_over != FALSE));
}

static void write_match(Db *db, const SavedMatch *saved)
{
    const Match *match = &saved->match;
    const TournamentPlace *place = &match->tournament;
    char moves[MOVES_TEXT_SIZE];
    moves_to_text(&match->board, moves);
    DB_RUN(db, "REPLACE INTO live_matches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           DB_INT(saved->series_id), DB_INT(match->id), DB_TEXT(match->board.rules->name),
           DB_TEXT(match->names[SEAT_FIRST]), DB_TEXT(match->names[SEAT_SECOND]),
           DB_INT(match->started_at_ms), DB_INT(match->rated != FALSE),
           DB_INT(match->provisional != FALSE), DB_TEXT(moves),
           DB_INT(match->clock.left_ms[SEAT_FIRST]), DB_INT(match->clock.left_ms[SEAT_SECOND]),
           DB_INT(match->clock.turn_left_ms), DB_TEXT(*place->name ? place->name : NULL),
           DB_IN_PLACE(place, place->round), DB_IN_PLACE(place, place->pairing),
           DB_INT(match->is_house_hurried != FALSE));
}

static void write_totals(Db *db, const SavedMatch *saved)
{
    const Tally *tally = &saved->series_tally;
    Seat mover = saved->series_last_mover;
    DB_RUN(db, "REPLACE INTO open_series_totals VALUES (?, ?, ?, ?, ?, ?, ?)",
           DB_INT(saved->series_id), DB_INT(saved->match.id), DB_INT(tally->wins),
           DB_INT(tally->losses), DB_INT(tally->ties),
           DB_TEXT(mover == SEAT_NONE ? NULL : seat_name(mover)),
           DB_INT(saved->may_have_rematch != FALSE));
}

static void write_change(Db *db, const SavedMatch *saved, SaveParts parts)
{
    if (parts & SAVE_SEATS)
        write_seats(db, saved);
    if (parts & SAVE_MATCH)
        write_match(db, saved);
    if (parts & SAVE_TOTALS)
        write_totals(db, saved);
    if (parts & (FORGET_MATCH | FORGET_SERIES))
        DB_RUN(db, "DELETE FROM live_matches WHERE series = ?", DB_INT(saved->series_id));
    if (parts & FORGET_SERIES) {
        DB_RUN(db, "DELETE FROM open_series_totals WHERE series = ?", DB_INT(saved->series_id));
        DB_RUN(db, "DELETE FROM open_series WHERE id = ?", DB_INT(saved->series_id));
    }
}

static void write_changes(Db *db, const void *last)
{
    const SavedChanges *change = last;
    do {
        change = change->next;
        write_change(db, &change->saved, change->parts);
    } while (change != last);
}

static const WriteKind changes_kind = {.apply = write_changes, .free_data = free_changes};

void store_save_changes(Store *store, SavedChanges *changes)
{
    store_queue_write(store, &changes_kind, changes, NULL, NULL);
}

void store_record_with_changes(Store *store, const Match *match, SavedChanges *changes)
{
    store_record_with_write(store, match, changes ? &changes_kind : NULL, changes);
}

void saved_series_unseat(Db *db, const char *const *names)
{
    /* A name has only letters and digits, so it needs no escaping. */
    g_autofree char *joined = g_strjoinv("\",\"", (char **)names);
    g_autofree char *list = g_strdup_printf("[\"%s\"]", joined);
    DB_RUN(db,
           "UPDATE open_series SET first_seat = 'left' WHERE id IN (SELECT series FROM live_matches"
           " WHERE lower(first) IN (SELECT lower(value) FROM json_each(?)))",
           DB_TEXT(list));
    DB_RUN(
        db,
        "UPDATE open_series SET second_seat = 'left' WHERE id IN (SELECT series FROM live_matches"
        " WHERE lower(second) IN (SELECT lower(value) FROM json_each(?)))",
        DB_TEXT(list));
}

#define SELECT_SAVED                                                                               \
    "SELECT s.id, first_seat, second_seat, first_resume, second_resume, house_level, clock_base,"  \
    " clock_increment, arranged, is_over, first_wins, second_wins, ties, last_mover,"              \
    " may_have_rematch, coalesce(l.id, last_match) AS match, game, first, second, started_at,"     \
    " rated, provisional, moves, first_left, second_left, turn_left, tournament, round, pairing,"  \
    " house_hurried, l.id BETWEEN 1 AND (SELECT next_match_id - 1 FROM counters)"                  \
    "  AND NOT EXISTS (SELECT * FROM matches m WHERE m.id = l.id)"                                 \
    " FROM open_series s LEFT JOIN open_series_totals t ON t.series = s.id"                        \
    " LEFT JOIN live_matches l ON l.series = s.id ORDER BY 16"

enum {
    SAVED_SERIES_ID,
    SAVED_SEATS,
    SAVED_RESUMES = SAVED_SEATS + 2,
    SAVED_HOUSE_LEVEL = SAVED_RESUMES + 2,
    SAVED_CLOCK_BASE,
    SAVED_CLOCK_INCREMENT,
    SAVED_ARRANGED,
    SAVED_IS_OVER,
    SAVED_TALLY,
    SAVED_LAST_MOVER = SAVED_TALLY + 3,
    SAVED_MAY_HAVE_REMATCH,
    SAVED_MATCH_ID,
    SAVED_GAME,
    SAVED_NAMES,
    SAVED_STARTED_AT = SAVED_NAMES + 2,
    SAVED_RATED,
    SAVED_PROVISIONAL,
    SAVED_MOVES,
    SAVED_CLOCKS,
    SAVED_TURN_LEFT = SAVED_CLOCKS + 2,
    SAVED_TOURNAMENT,
    SAVED_HOUSE_HURRIED = SAVED_TOURNAMENT + 3,
    SAVED_IS_ID_FREE,
};

/* Bounded, so that no sum of times can overflow. */
static gint64 duration_from_row(sqlite3_stmt *row, int column)
{
    return CLAMP(sqlite3_column_int64(row, column), 0, (gint64)GAME_MAX_MOVES * LIMIT_DURATION_MS);
}

static gboolean read_live_match(sqlite3_stmt *row, Match *match, GError **error)
{
    const GameRules *game = games_find(db_text(row, SAVED_GAME));
    if (!game)
        return row_fail_unknown(row, SAVED_GAME, error);
    if (!sqlite3_column_int(row, SAVED_IS_ID_FREE))
        return fail(error, "its match has ended, or never started");
    *match = match_start(sqlite3_column_int64(row, SAVED_MATCH_ID), board_start(game),
                         db_text(row, SAVED_NAMES), db_text(row, SAVED_NAMES + 1),
                         sqlite3_column_int64(row, SAVED_STARTED_AT));
    match->rated = sqlite3_column_int(row, SAVED_RATED);
    match->is_house_hurried = sqlite3_column_int(row, SAVED_HOUSE_HURRIED);
    match->provisional = sqlite3_column_int(row, SAVED_PROVISIONAL);
    match->clock.left_ms[SEAT_FIRST] = duration_from_row(row, SAVED_CLOCKS);
    match->clock.left_ms[SEAT_SECOND] = duration_from_row(row, SAVED_CLOCKS + 1);
    match->clock.turn_left_ms = duration_from_row(row, SAVED_TURN_LEFT);
    match->tournament = place_from_row(row, SAVED_TOURNAMENT);
    return moves_from_text(&match->board, db_text(row, SAVED_MOVES), error);
}

static gboolean read_ended_match(Db *db, sqlite3_stmt *series_row, Match *match, GError **error)
{
    sqlite3_stmt *row = DB_QUERY(db, SELECT_MATCHES " WHERE m.id = ?",
                                 DB_INT(sqlite3_column_int64(series_row, SAVED_MATCH_ID)));
    if (!db_next(db, row))
        return fail(error, "its latest match is missing");
    g_autoptr(Match) ended = match_from_row(row, error);
    sqlite3_reset(row);
    if (!ended)
        return FALSE;
    match_clear(ended); /* A saved match owns no memory. */
    *match = *ended;
    return TRUE;
}

static gboolean read_seat(sqlite3_stmt *row, Seat seat, SavedSeat *saved, GError **error)
{
    for (saved->kind = 0; saved->kind < G_N_ELEMENTS(seat_kinds); saved->kind++) {
        if (g_str_equal(db_text(row, SAVED_SEATS + (int)seat), seat_kinds[saved->kind])) {
            g_strlcpy(saved->resume_hash.text, db_text(row, SAVED_RESUMES + (int)seat),
                      sizeof saved->resume_hash.text);
            return TRUE;
        }
    }
    return row_fail_unknown(row, SAVED_SEATS + (int)seat, error);
}

static gboolean read_series(sqlite3_stmt *row, SavedMatch *saved, GError **error)
{
    saved->match.clock.control.base_ms = duration_from_row(row, SAVED_CLOCK_BASE);
    saved->match.clock.control.increment_ms = duration_from_row(row, SAVED_CLOCK_INCREMENT);
    saved->is_arranged = sqlite3_column_int(row, SAVED_ARRANGED);
    saved->is_series_over = sqlite3_column_int(row, SAVED_IS_OVER);
    saved->series_tally = tally_from_row(row, SAVED_TALLY);
    /* The totals are as of the latest result, and a live match may have had moves since. */
    saved->series_last_mover = board_last_mover(&saved->match.board);
    if (saved->series_last_mover == SEAT_NONE)
        seat_from_name(db_text(row, SAVED_LAST_MOVER), &saved->series_last_mover);
    saved->may_have_rematch =
        saved->match.reason != REASON_NONE && sqlite3_column_int(row, SAVED_MAY_HAVE_REMATCH);
    if (!level_parse(db_text(row, SAVED_HOUSE_LEVEL), &saved->house_level, NULL))
        return row_fail_unknown(row, SAVED_HOUSE_LEVEL, error);
    return read_seat(row, SEAT_FIRST, &saved->seats[SEAT_FIRST], error) &&
           read_seat(row, SEAT_SECOND, &saved->seats[SEAT_SECOND], error);
}

gboolean reader_each_saved(Reader *db, SavedMatchFunc func, void *data, GError **error)
{
    db_begin_reading(db);
    for (sqlite3_stmt *row = DB_QUERY(db, SELECT_SAVED); db_next(db, row);) {
        SavedMatch saved = {.series_id = sqlite3_column_int64(row, SAVED_SERIES_ID)};
        g_autoptr(GError) fault = NULL;
        if (db_is_null(row, SAVED_GAME) ? read_ended_match(db, row, &saved.match, &fault)
                                        : read_live_match(row, &saved.match, &fault))
            read_series(row, &saved, &fault);
        if (!db_has_failed(db))
            func(data, &saved, fault);
    }
    return db_end(db, error);
}
