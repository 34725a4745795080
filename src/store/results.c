#include "store/results.h"

#include "games/registry.h"
#include "store/glicko.h"
#include "store/match_row.h"
#include "store/schema.h"

#include <math.h>

/* Once a player has this many rated matches, a win over someone this far below is unrated. */
#define WIN_SETTLED_MATCHES 30
#define WIN_MOST_LEAD 600
#define FORFEIT_SETTLED_MATCHES 10
#define FORFEIT_MOST_LEAD 200

typedef struct {
    const GameRules *game; /* NULL until it is loaded. */
    gint64 player;
    gint64 row; /* In `standings`; 0 until it has one. */
    Tally tally;
    guint64 rated;
    Glicko glicko;
    gboolean is_changed;
} CachedStanding;

typedef struct {
    char name[NAME_SIZE];
    gint64 id;
    CachedStanding by_game[];
} CachedPlayer;

/* What a transaction adds to one row of `match_blocks`. */
typedef struct {
    gint64 block;
    gint64 earliest_start;
    gint64 latest_start;
    gint64 first_end; /* 0 while it adds nothing. */
    gint64 last_end;
} BlockRange;

struct ResultWriter {
    Db *db;
    guint kept_matches;
    gint64 players_pruned_at; /* An end order. */

    /* Cached from the database. */
    GHashTable *players;   /* CachedPlayer, by name. */
    gint64 last_end_order; /* 0 until it is loaded. */
    gint64 data_version;   /* Changes when another process writes, which spoils the cache. */

    /* Of the open transaction. */
    GPtrArray *changed; /* CachedStanding. */
    Totals *totals;     /* By game. */
    BlockRange range;
};

ResultWriter *results_new(Db *db, guint kept_matches)
{
    ResultWriter *results = g_new0(ResultWriter, 1);
    results->db = db;
    results->kept_matches = kept_matches;
    results->players = g_hash_table_new_full(name_hash, name_equal, NULL, g_free);
    results->changed = g_ptr_array_new();
    results->totals = g_new0(Totals, games_count());
    return results;
}

void results_free(ResultWriter *results)
{
    g_hash_table_unref(results->players);
    g_ptr_array_unref(results->changed);
    g_free(results->totals);
    g_free(results);
}

void results_clear_cache(ResultWriter *results)
{
    g_hash_table_remove_all(results->players);
    results->last_end_order = 0;
}

gint64 results_last_end_order(Db *db)
{
    return DB_NUMBER(db, "SELECT max(last_end) FROM match_blocks");
}

void results_begin(ResultWriter *results)
{
    db_begin_writing(results->db);
    gint64 data_version = DB_NUMBER(results->db, "PRAGMA data_version");
    if (data_version != results->data_version ||
        g_hash_table_size(results->players) > LIMIT_CACHED_PLAYERS)
        results_clear_cache(results);
    results->data_version = data_version;
    if (!results->last_end_order)
        results->last_end_order = results_last_end_order(results->db);
}

gint64 results_find_or_add_player(Db *db, const char *name)
{
    gint64 id = DB_NUMBER(db, "SELECT id FROM players WHERE name = ?", DB_TEXT(name));
    if (id)
        return id;
    DB_RUN(db, "INSERT INTO players (name) VALUES (?)", DB_TEXT(name));
    return sqlite3_last_insert_rowid(db_handle(db));
}

static CachedStanding load_standing(Db *db, gint64 player, const GameRules *game)
{
    CachedStanding standing = {.game = game, .player = player, .glicko = GLICKO_UNRATED};
    sqlite3_stmt *row =
        DB_QUERY(db,
                 "SELECT wins, losses, ties, rated, rating, deviation, volatility, id"
                 " FROM standings WHERE game = ? AND player = ?",
                 DB_TEXT(game->name), DB_INT(player));
    if (db_next(db, row)) {
        standing.tally = tally_from_row(row, 0);
        standing.rated = sqlite3_column_int64(row, 3);
        standing.glicko = glicko_from_row(row, 4);
        standing.row = sqlite3_column_int64(row, 7);
    }
    sqlite3_reset(row);
    return standing;
}

static CachedStanding *find_standing(ResultWriter *results, const char *name, const GameRules *game)
{
    CachedPlayer *player = g_hash_table_lookup(results->players, name);
    if (!player) {
        player = g_malloc0(sizeof *player + games_count() * sizeof(CachedStanding));
        g_strlcpy(player->name, name, sizeof player->name);
        player->id = results_find_or_add_player(results->db, name);
        g_hash_table_insert(results->players, player->name, player);
    }
    CachedStanding *standing = &player->by_game[games_index_of(game)];
    if (!standing->game)
        *standing = load_standing(results->db, player->id, game);
    return standing;
}

static void write_block_range(ResultWriter *results)
{
    const BlockRange *range = &results->range;
    if (range->first_end)
        DB_RUN(results->db,
               "INSERT INTO match_blocks VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE"
               " SET earliest_start = min(earliest_start, ?2),"
               " latest_start = max(latest_start, ?3), last_end = ?5",
               DB_INT(range->block), DB_INT(range->earliest_start), DB_INT(range->latest_start),
               DB_INT(range->first_end), DB_INT(range->last_end));
    results->range = (BlockRange){0};
}

static void add_to_block(ResultWriter *results, const Match *match, gint64 end_order)
{
    BlockRange *range = &results->range;
    gint64 block = (gint64)(match->id / MATCH_BLOCK_IDS);
    if (block != range->block || !range->first_end) {
        write_block_range(results);
        *range = (BlockRange){.block = block, .earliest_start = G_MAXINT64, .first_end = end_order};
    }
    range->earliest_start = MIN(range->earliest_start, match->started_at_ms);
    range->latest_start = MAX(range->latest_start, match->started_at_ms);
    range->last_end = end_order;
}

static void count(ResultWriter *results, const Match *match, CachedStanding *const standings[2])
{
    totals_add(&results->totals[games_index_of(match->board.rules)], match);
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND && match_counts(match); seat++) {
        tally_add(&standings[seat]->tally, match_result_for(match, seat));
        if (!standings[seat]->is_changed)
            g_ptr_array_add(results->changed, standings[seat]);
        standings[seat]->is_changed = TRUE;
    }
}

static DbValue rating_value(const CachedStanding *standing, gboolean is_rated)
{
    return is_rated ? DB_INT(lround(standing->glicko.rating)) : DB_NULL;
}

/* A win that anyone could hand out without end, and that would lift a rating without end.
 * docs/storage.md gives the reasons. */
static gboolean is_farmed(const Match *match, CachedStanding *const standings[2])
{
    if (match->winner == SEAT_NONE)
        return FALSE;
    const char *name = match->names[match->winner];
    gboolean is_house = name_equal(name, HOUSE_NAME) || g_str_has_prefix(name, "house:");
    if (is_house && (match->reason == REASON_ABANDONED || match->reason == REASON_ILLEGAL_MOVE))
        return TRUE;
    const CachedStanding *winner = standings[match->winner];
    double lead = winner->glicko.rating - standings[seat_other(match->winner)]->glicko.rating;
    if (match->reason == REASON_RULES)
        return winner->rated >= WIN_SETTLED_MATCHES && lead > WIN_MOST_LEAD;
    return winner->rated >= FORFEIT_SETTLED_MATCHES && lead > FORFEIT_MOST_LEAD;
}

/* Returns the tournament's id. */
static gint64 count_in_pairing(Db *db, const Match *match)
{
    const TournamentPlace *place = &match->tournament;
    gint64 id = DB_NUMBER(db, "SELECT id FROM tournaments WHERE name = ?", DB_TEXT(place->name));
    if (match_counts(match) || place->is_no_show)
        DB_RUN(
            db,
            "UPDATE OR FAIL tournament_pairings SET (results, first_wins, second_wins, ties) ="
            " (SELECT results + 1, first_wins + (name IS ?3), second_wins + ifnull(name != ?3, 0),"
            "  ties + ?4 FROM tournament_entrants e WHERE e.tournament = ?1 AND e.number = first)"
            " WHERE tournament = ?1 AND number = ?2",
            DB_INT(id), DB_INT(place->pairing),
            DB_TEXT(match->winner == SEAT_NONE ? NULL : match->names[match->winner]),
            DB_INT(match_result_for(match, SEAT_FIRST) == RESULT_TIE));
    return id;
}

void results_add_match(ResultWriter *results, const Match *match)
{
    if (match->discarded)
        return;
    const GameRules *game = match->board.rules;
    CachedStanding *first = find_standing(results, match->names[SEAT_FIRST], game);
    CachedStanding *second = find_standing(results, match->names[SEAT_SECOND], game);
    CachedStanding *const standings[2] = {first, second};
    gboolean is_rated =
        match->rated && match_counts(match) && first != second && !is_farmed(match, standings);
    count(results, match, standings);
    if (is_rated) {
        glicko_rate_match(&first->glicko, &second->glicko, match->winner);
        first->rated++;
        second->rated++;
    }
    gint64 end_order = ++results->last_end_order;
    add_to_block(results, match, end_order);

    const TournamentPlace *place = &match->tournament;
    gint64 tournament = *place->name ? count_in_pairing(results->db, match) : 0;

    char moves[MOVES_TEXT_SIZE];
    moves_to_text(&match->board, moves);
    const char *winner = match->winner == SEAT_NONE ? NULL : seat_name(match->winner);
    /* OR FAIL spares SQLite a journal for the statement; any failure undoes the transaction. */
    DB_RUN(results->db,
           "INSERT OR FAIL INTO matches (id, game, first, second, started_at, ended_at, winner,"
           " reason, provisional, first_rating, second_rating, moves, detail, end_order,"
           " first_late_moves, second_late_moves, move_notes, tournament, round, pairing,"
           " house_hurried) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           DB_INT(match->id), DB_TEXT(game->name), DB_INT(first->player), DB_INT(second->player),
           DB_INT(match->started_at_ms), DB_INT(match->ended_at_ms), DB_TEXT(winner),
           DB_TEXT(reason_name(match->reason)), DB_INT(match->provisional != FALSE),
           rating_value(first, is_rated), rating_value(second, is_rated), DB_TEXT(moves),
           DB_TEXT(match->detail), DB_INT(end_order), DB_INT(match->late_moves[SEAT_FIRST]),
           DB_INT(match->late_moves[SEAT_SECOND]), DB_TEXT(match->move_notes),
           DB_IN_PLACE(place, tournament), DB_IN_PLACE(place, place->round),
           DB_IN_PLACE(place, place->pairing), DB_INT(match->is_house_hurried != FALSE));
}

static void write_standing(Db *db, CachedStanding *standing)
{
    if (!standing->row) {
        DB_RUN(db, "INSERT INTO standings VALUES (NULL, ?, ?, 0, 0, 0, 0, 0, 0, 0)",
               DB_TEXT(standing->game->name), DB_INT(standing->player));
        standing->row = sqlite3_last_insert_rowid(db_handle(db));
    }
    DB_RUN(db,
           "UPDATE OR FAIL standings SET wins = ?, losses = ?, ties = ?, rated = ?, rating = ?,"
           " deviation = ?, volatility = ? WHERE id = ?",
           DB_INT(standing->tally.wins), DB_INT(standing->tally.losses),
           DB_INT(standing->tally.ties), DB_INT(standing->rated), DB_REAL(standing->glicko.rating),
           DB_REAL(standing->glicko.deviation), DB_REAL(standing->glicko.volatility),
           DB_INT(standing->row));
    standing->is_changed = FALSE;
}

static void write_totals(ResultWriter *results)
{
    for (size_t i = 0; i < games_count(); i++) {
        Totals *more = &results->totals[i];
        if (more->played || more->aborted)
            DB_RUN(results->db,
                   "INSERT INTO totals VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE"
                   " SET first_wins = first_wins + ?2, second_wins = second_wins + ?3,"
                   " ties = ties + ?4, aborted = aborted + ?5",
                   DB_TEXT(games_at(i)->name), DB_INT(more->first_wins), DB_INT(more->second_wins),
                   DB_INT(more->ties), DB_INT(more->aborted));
        *more = (Totals){0};
    }
}

/* Returns whether players may have gone. Looking for those reads every match, so it is rare. */
static gboolean prune(ResultWriter *results)
{
    Db *db = results->db;
    gint64 kept = results->kept_matches;
    gint64 last_dropped = results->last_end_order - kept;
    DB_RUN(db, "DELETE FROM matches WHERE end_order <= ?", DB_INT(last_dropped));
    DB_RUN(db, "DELETE FROM match_blocks WHERE last_end <= ?", DB_INT(last_dropped));
    if (last_dropped < results->players_pruned_at)
        return FALSE;
    results->players_pruned_at = results->last_end_order;
    if (DB_NUMBER(db, "SELECT count(*) FROM players") <= 2 * kept)
        return FALSE;
    db_script(db, "DELETE FROM players WHERE token_hash IS NULL AND id NOT IN"
                  " (SELECT first FROM matches UNION SELECT second FROM matches);"
                  "DELETE FROM standings WHERE player NOT IN (SELECT id FROM players)");
    return TRUE;
}

gboolean results_commit(ResultWriter *results, GError **error)
{
    for (guint i = 0; i < results->changed->len; i++)
        write_standing(results->db, results->changed->pdata[i]);
    g_ptr_array_set_size(results->changed, 0);
    write_totals(results);
    write_block_range(results);
    gboolean lost_players = results->kept_matches && prune(results);
    gboolean committed = db_end(results->db, error);
    if (!committed || lost_players)
        results_clear_cache(results);
    return committed;
}
