#include "games/registry.h"
#include "store/files.h"
#include "store/finder.h"
#include "store/ladder.h"
#include "store/match_row.h"
#include "store/reader_private.h"

#define SELECT_PLAYERS "SELECT id, name, token_hash NOT NULL FROM players"
#define STANDING_COLUMNS "wins, losses, ties, rated, rating, deviation"

Reader *reader_new(Db *db)
{
    Reader *reader = g_new(Reader, 1);
    reader->db = db;
    return reader;
}

Reader *reader_open(const char *state_dir, GError **error)
{
    Db *db = files_open_to_read(state_dir, error);
    if (!db)
        return NULL;
    db_script(db, "PRAGMA temp_store = MEMORY");
    return reader_new(db);
}

void reader_free(Reader *reader)
{
    db_unref(reader->db);
    g_free(reader);
}

Totals reader_load_totals(Reader *reader, const GameRules *game)
{
    sqlite3_stmt *row = DB_QUERY(reader->db,
                                 "SELECT sum(first_wins), sum(second_wins), sum(ties), sum(aborted)"
                                 " FROM totals WHERE ?1 IS NULL OR game = ?1",
                                 DB_TEXT(game ? game->name : NULL));
    if (!db_next(reader->db, row))
        return (Totals){0};
    Tally of_first = tally_from_row(row, 0);
    return (Totals){
        .played = of_first.played,
        .first_wins = of_first.wins,
        .second_wins = of_first.losses,
        .ties = of_first.ties,
        .aborted = sqlite3_column_int64(row, 3),
    };
}

gboolean reader_totals(Reader *reader, const GameRules *game, Totals *totals, GError **error)
{
    db_begin_reading(reader->db);
    *totals = reader_load_totals(reader, game);
    return db_end(reader->db, error);
}

static Match *load_match(Db *db, guint64 id)
{
    sqlite3_stmt *row = DB_QUERY(db, SELECT_MATCHES " WHERE m.id = ?", DB_INT(id));
    if (!db_next(db, row))
        return NULL;
    g_autoptr(GError) fault = NULL;
    Match *match = match_from_row(row, &fault);
    if (!match)
        db_damaged(db, "%s", fault->message);
    return match;
}

Match *reader_match(Reader *reader, guint64 id, GError **error)
{
    db_begin_reading(reader->db);
    g_autoptr(Match) match = load_match(reader->db, id);
    return db_end(reader->db, error) ? g_steal_pointer(&match) : NULL;
}

GPtrArray *reader_matches(Reader *reader, const MatchFilter *filter, guint most, GError **error)
{
    g_autoptr(GPtrArray) matches = g_ptr_array_new_with_free_func((GDestroyNotify)match_free);
    db_begin_reading(reader->db);
    g_autoptr(GArray) ids = finder_find(reader->db, filter, FALSE, most);
    for (guint i = 0; i < ids->len; i++) {
        guint64 id = g_array_index(ids, guint64, i);
        Match *match = load_match(reader->db, id);
        if (match)
            g_ptr_array_add(matches, match);
        else
            db_damaged(reader->db, "match %" G_GUINT64_FORMAT " is in an index, but is gone", id);
    }
    return db_end(reader->db, error) ? g_steal_pointer(&matches) : NULL;
}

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

PlayerRecord *reader_player(Reader *reader, const char *name, GError **error)
{
    Db *db = reader->db;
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

GPtrArray *reader_players(Reader *reader, const char *after_name, guint most, GError **error)
{
    db_begin_reading(reader->db);
    sqlite3_stmt *rows =
        DB_QUERY(reader->db, SELECT_PLAYERS " WHERE name > ? ORDER BY name LIMIT ?",
                 DB_TEXT(after_name ? after_name : ""), DB_INT(most));
    return load_players(reader->db, rows, error);
}

GPtrArray *reader_registered_players(Reader *reader, GError **error)
{
    db_begin_reading(reader->db);
    sqlite3_stmt *rows =
        DB_QUERY(reader->db, SELECT_PLAYERS " WHERE token_hash NOT NULL ORDER BY name");
    return load_players(reader->db, rows, error);
}

GPtrArray *reader_leaderboard(Reader *reader, const GameRules *game, guint64 after_rank, guint most,
                              GError **error)
{
    Db *db = reader->db;
    g_autoptr(GPtrArray) leaders = g_ptr_array_new_with_free_func(g_free);
    db_begin_reading(db);
    g_autoptr(GArray) rungs = ladder_page(db, game->name, after_rank, most);
    for (guint i = 0; i < rungs->len; i++) {
        sqlite3_stmt *row =
            DB_QUERY(db,
                     "SELECT " STANDING_COLUMNS ", name, token_hash NOT NULL"
                     " FROM standings s JOIN players p ON p.id = player WHERE s.id = ?",
                     DB_INT(g_array_index(rungs, Rung, i).standing));
        if (!db_next(db, row))
            continue;
        Leader *leader = g_new0(Leader, 1);
        leader->standing = standing_from_row(row, game);
        g_strlcpy(leader->name, db_text(row, 6), sizeof leader->name);
        leader->registered = sqlite3_column_int(row, 7);
        leader->rank = after_rank + i + 1;
        g_ptr_array_add(leaders, leader);
    }
    return db_end(db, error) ? g_steal_pointer(&leaders) : NULL;
}

static void add_point(Db *db, GArray *points, const char *name, guint64 match_id)
{
    sqlite3_stmt *row =
        DB_QUERY(db,
                 "SELECT ended_at, iif(first = players.id, first_rating, second_rating)"
                 " FROM matches, players WHERE matches.id = ? AND name = ?",
                 DB_INT(match_id), DB_TEXT(name));
    if (!db_next(db, row))
        return;
    RatingPoint point = {
        .match_id = match_id,
        .at_ms = sqlite3_column_int64(row, 0),
        .rating = sqlite3_column_int(row, 1),
    };
    g_array_append_val(points, point);
}

GArray *reader_rating_history(Reader *reader, const char *name, const GameRules *game, guint most,
                              GError **error)
{
    Db *db = reader->db;
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(RatingPoint));
    db_begin_reading(db);
    MatchFilter filter = {
        .player = name,
        .game = game,
        .after_id = DB_NUMBER(db, "SELECT rated_after FROM players WHERE name = ?", DB_TEXT(name)),
    };
    g_autoptr(GArray) newest_first = finder_find(db, &filter, TRUE, LIMIT_HISTORY_MATCHES);
    guint n_points = MIN(most, newest_first->len);
    for (guint64 i = n_points; i-- > 0;) {
        guint64 index = i * (newest_first->len - 1) / MAX(n_points - 1, 1);
        add_point(db, points, name, g_array_index(newest_first, guint64, index));
    }
    return db_end(db, error) ? g_steal_pointer(&points) : NULL;
}

char *reader_note(Reader *reader, const char *key, GError **error)
{
    db_begin_reading(reader->db);
    sqlite3_stmt *row = DB_QUERY(reader->db, "SELECT text FROM notes WHERE key = ?", DB_TEXT(key));
    g_autofree char *text = db_next(reader->db, row) ? g_strdup(db_text(row, 0)) : NULL;
    return db_end(reader->db, error) ? g_steal_pointer(&text) : NULL;
}
