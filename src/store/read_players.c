/* Players, lists of them, and leaderboards. */
#include "games/registry.h"
#include "store/match_row.h"
#include "store/schema.h"

#define SELECT_PLAYERS "SELECT id, name, token_hash NOT NULL FROM players"
#define STANDING_COLUMNS "wins, losses, ties, rated, rating, deviation"
#define IS_RANKED                                                                                  \
    "rated > 0 AND (NOT EXISTS (SELECT * FROM bans) OR player NOT IN (" SQL_BANNED_PLAYERS "))"

/* The row starts with STANDING_COLUMNS. */
static Standing standing_from_row(sqlite3_stmt *row, const GameRules *game)
{
    return (Standing){
        .game = game,
        .tally = tally_from_row(row, 0),
        .rated = sqlite3_column_int64(row, 3),
        .rating = sqlite3_column_double(row, 4),
        .deviation = sqlite3_column_double(row, 5),
    };
}

/* From a row of SELECT_PLAYERS. */
static PlayerRecord *load_player(Db *db, sqlite3_stmt *row)
{
    PlayerRecord *player = g_malloc0(sizeof *player + games_count() * sizeof(Standing));
    g_strlcpy(player->name, db_text(row, 1), sizeof player->name);
    player->registered = sqlite3_column_int(row, 2);
    for (size_t i = 0; i < games_count(); i++) {
        sqlite3_stmt *found =
            DB_QUERY(db, "SELECT " STANDING_COLUMNS " FROM standings WHERE game = ? AND player = ?",
                     DB_TEXT(games_at(i)->name), DB_INT(sqlite3_column_int64(row, 0)));
        if (!db_next(db, found))
            continue;
        Standing standing = standing_from_row(found, games_at(i));
        player->by_game[player->n_games++] = standing;
        player->tally.played += standing.tally.played;
        player->tally.wins += standing.tally.wins;
        player->tally.losses += standing.tally.losses;
        player->tally.ties += standing.tally.ties;
    }
    return player;
}

PlayerRecord *reader_player(Reader *db, const char *name, GError **error)
{
    db_begin_reading(db);
    sqlite3_stmt *row = DB_QUERY(db, SELECT_PLAYERS " WHERE name = ?", DB_TEXT(name));
    g_autofree PlayerRecord *player = db_next(db, row) ? load_player(db, row) : NULL;
    return db_end(db, error) ? g_steal_pointer(&player) : NULL;
}

/* Also ends the transaction. */
static GPtrArray *load_players(Db *db, sqlite3_stmt *rows, GError **error)
{
    g_autoptr(GPtrArray) players = g_ptr_array_new_with_free_func(g_free);
    while (db_next(db, rows))
        g_ptr_array_add(players, load_player(db, rows));
    return db_end(db, error) ? g_steal_pointer(&players) : NULL;
}

GPtrArray *reader_players(Reader *db, const char *after_name, guint most, GError **error)
{
    db_begin_reading(db);
    sqlite3_stmt *rows =
        DB_QUERY(db,
                 SELECT_PLAYERS " WHERE name > ? AND name NOT IN (SELECT target FROM bans)"
                                " ORDER BY name LIMIT ?",
                 DB_TEXT(after_name ? after_name : ""), DB_INT(most));
    return load_players(db, rows, error);
}

#define NAME_IS_FOUND                                                                              \
    " WHERE name > ?1 AND instr(lower(name), lower(?2)) AND name NOT IN (SELECT target FROM bans)"

GPtrArray *reader_search_players(Reader *db, const char *text, const char *after_name, guint most,
                                 GError **error)
{
    db_begin_reading(db);
    sqlite3_stmt *rows = DB_QUERY(db,
                                  SELECT_PLAYERS NAME_IS_FOUND
                                  " UNION ALL SELECT 0, name, FALSE FROM lab_series" NAME_IS_FOUND
                                  " AND name NOT IN (SELECT name FROM players) GROUP BY name"
                                  " ORDER BY name LIMIT ?3",
                                  DB_TEXT(after_name ?: ""), DB_TEXT(text), DB_INT(most));
    return load_players(db, rows, error);
}

GPtrArray *reader_registered_players(Reader *db, GError **error)
{
    db_begin_reading(db);
    sqlite3_stmt *rows = DB_QUERY(db, SELECT_PLAYERS " WHERE token_hash NOT NULL ORDER BY name");
    return load_players(db, rows, error);
}

GPtrArray *reader_leaderboard(Reader *db, const GameRules *game, guint64 after_rank, guint most,
                              GError **error)
{
    g_autoptr(GPtrArray) leaders = g_ptr_array_new_with_free_func(g_free);
    db_begin_reading(db);
    /* The inner query skips the earlier ranks in the index alone. */
    sqlite3_stmt *row =
        DB_QUERY(db,
                 "SELECT " STANDING_COLUMNS ", name, token_hash NOT NULL"
                 " FROM standings s JOIN players p ON p.id = player WHERE s.id IN ("
                 "  SELECT id FROM standings WHERE game = ? AND " IS_RANKED
                 "  ORDER BY rating DESC, id LIMIT ? OFFSET ?"
                 ") ORDER BY rating DESC, s.id",
                 DB_TEXT(game->name), DB_INT(most), DB_INT(MIN(after_rank, G_MAXINT64)));
    while (db_next(db, row)) {
        Leader *leader = g_new0(Leader, 1);
        leader->standing = standing_from_row(row, game);
        g_strlcpy(leader->name, db_text(row, 6), sizeof leader->name);
        leader->registered = sqlite3_column_int(row, 7);
        leader->rank = after_rank + leaders->len + 1;
        g_ptr_array_add(leaders, leader);
    }
    return db_end(db, error) ? g_steal_pointer(&leaders) : NULL;
}

gboolean reader_rank(Reader *db, const char *name, const GameRules *game, guint64 *rank,
                     GError **error)
{
    db_begin_reading(db);
    *rank = DB_NUMBER(db,
                      "SELECT (SELECT count(*) FROM standings WHERE game = ?1 AND " IS_RANKED
                      "  AND rating >= own.rating AND (rating > own.rating OR id <= own.id))"
                      " FROM standings own WHERE game = ?1 AND " IS_RANKED
                      " AND player = (SELECT id FROM players WHERE name = ?2)",
                      DB_TEXT(game->name), DB_TEXT(name));
    return db_end(db, error);
}
