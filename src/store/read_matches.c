/* Totals, matches, lists of them, and rating histories.
 *
 * The indexes of `matches` start with the block of the id (see docs/storage-internals.md), so a
 * search takes the blocks in turn and runs one query in each until its page is full. */
#include "store/match_row.h"
#include "store/schema.h"

typedef enum {
    ORDER_NEWEST,
    ORDER_OLDEST,
    ORDER_LAST_ENDED,
} MatchOrder;

typedef struct {
    gint64 id;
    gint64 end_order;
} FoundMatch;

/* A MatchFilter in the terms of the tables. */
typedef struct {
    const char *sql; /* Gives the FoundMatch rows of one block. */
    MatchOrder order;
    const char *game; /* Or NULL. */
    gint64 player;    /* Or 0. */
    gint64 lowest_id;
    gint64 highest_id;
    gint64 since_ms;
    gint64 until_ms;
    gint64 ended_after; /* These two are end orders, and are not included. */
    gint64 ended_before;
    guint most;
    gboolean hides_banned;
} MatchQuery;

/* query_block() lists the parameters. ?2 spares reading a row only to check its start time. */
#define OTHER_BANNED "(" SQL_BANNED_PLAYERS " WHERE banned.id != ?10)"
#define IN_RANGE                                                                                   \
    " AND id BETWEEN ?3 AND ?4 AND end_order > ?5 AND end_order < ?6"                              \
    " AND (?2 OR started_at >= ?7 AND started_at < ?8)"                                            \
    " AND (NOT ?12 OR first NOT IN " OTHER_BANNED " AND second NOT IN " OTHER_BANNED ")"
#define ALL_MATCHES "SELECT id, end_order FROM matches WHERE TRUE" IN_RANGE
/* `totals` supplies the games, which come before the player in an index. */
#define BY_INDEX(seat)                                                                             \
    "SELECT id, end_order FROM totals CROSS JOIN matches INDEXED BY matches_by_" seat              \
    " USING (game) WHERE " SQL_BLOCK_OF_ID " = ?1 AND (?9 IS NULL OR totals.game = ?9)" IN_RANGE
#define AS_PLAYER(seat) BY_INDEX(seat) " AND " seat " = ?10"
#define AS_RATED_PLAYER(seat) AS_PLAYER(seat) " AND " seat "_rating NOT NULL"
#define IN_EACH_ORDER(sql)                                                                         \
    {                                                                                              \
        [ORDER_NEWEST] = sql " ORDER BY id DESC LIMIT ?11",                                        \
        [ORDER_OLDEST] = sql " ORDER BY id LIMIT ?11",                                             \
        [ORDER_LAST_ENDED] = sql " ORDER BY end_order DESC LIMIT ?11",                             \
    }

static void query_block(Db *db, const MatchQuery *query, gint64 block, gboolean is_all_in_time,
                        GArray *found)
{
    gint64 first_id = block * MATCH_BLOCK_IDS;
    guint most = query->most - (query->order == ORDER_LAST_ENDED ? 0 : found->len);
    sqlite3_stmt *rows =
        DB_QUERY(db, query->sql, DB_INT(block), DB_INT(is_all_in_time),
                 DB_INT(MAX(query->lowest_id, first_id)),
                 DB_INT(MIN(query->highest_id, first_id + (MATCH_BLOCK_IDS - 1))),
                 DB_INT(query->ended_after), DB_INT(query->ended_before), DB_INT(query->since_ms),
                 DB_INT(query->until_ms), DB_TEXT(query->game), DB_INT(query->player), DB_INT(most),
                 DB_INT(query->hides_banned));
    while (db_next(db, rows)) {
        FoundMatch match = {.id = sqlite3_column_int64(rows, 0),
                            .end_order = sqlite3_column_int64(rows, 1)};
        g_array_append_val(found, match);
    }
}

static int last_ended_first(const void *one, const void *other)
{
    gint64 a = ((const FoundMatch *)one)->end_order;
    gint64 b = ((const FoundMatch *)other)->end_order;
    return (a < b) - (a > b);
}

static void sort_and_trim(const MatchQuery *query, GArray *found)
{
    if (query->order == ORDER_LAST_ENDED)
        g_array_sort(found, last_ended_first);
    g_array_set_size(found, MIN(found->len, query->most));
}

/* A long match ends after those of later blocks, so in that order a full page may still change. */
static gboolean is_page_final(const MatchQuery *query, GArray *found, gint64 next_blocks_last_end)
{
    if (found->len < query->most)
        return FALSE;
    if (query->order != ORDER_LAST_ENDED || query->most == 0)
        return TRUE;
    sort_and_trim(query, found);
    return g_array_index(found, FoundMatch, found->len - 1).end_order > next_blocks_last_end;
}

#define BLOCKS                                                                                     \
    "SELECT block, earliest_start >= ?1 AND latest_start < ?2, last_end FROM match_blocks"         \
    " WHERE latest_start >= ?1 AND earliest_start < ?2 AND block BETWEEN ?3 AND ?4"                \
    " AND last_end > ?5 AND first_end < ?6 ORDER BY "

/* Of FoundMatch. */
static GArray *run_query(Db *db, const MatchQuery *query)
{
    static const char *const blocks_in_order[] = {
        [ORDER_NEWEST] = BLOCKS "block DESC",
        [ORDER_OLDEST] = BLOCKS "block",
        [ORDER_LAST_ENDED] = BLOCKS "last_end DESC",
    };
    GArray *found = g_array_new(FALSE, FALSE, sizeof(FoundMatch));
    sqlite3_stmt *blocks = DB_QUERY(
        db, blocks_in_order[query->order], DB_INT(query->since_ms), DB_INT(query->until_ms),
        DB_INT(query->lowest_id / MATCH_BLOCK_IDS), DB_INT(query->highest_id / MATCH_BLOCK_IDS),
        DB_INT(query->ended_after), DB_INT(query->ended_before));
    while (db_next(db, blocks) && !is_page_final(query, found, sqlite3_column_int64(blocks, 2)))
        query_block(db, query, sqlite3_column_int64(blocks, 0), sqlite3_column_int(blocks, 1),
                    found);
    sort_and_trim(query, found);
    return found;
}

static MatchQuery query_from_filter(Db *db, const MatchFilter *filter, guint most)
{
    static const char *const of_all[] = IN_EACH_ORDER(ALL_MATCHES);
    static const char *const of_game[] = IN_EACH_ORDER(BY_INDEX("first"));
    static const char *const of_player[] =
        IN_EACH_ORDER(AS_PLAYER("first") " UNION " AS_PLAYER("second"));
    MatchQuery query = {
        .order = filter->oldest_first ? ORDER_OLDEST : ORDER_NEWEST,
        .game = filter->game ? filter->game->name : NULL,
        .lowest_id = (gint64)MIN(filter->after_id, G_MAXINT64 - 1) + 1,
        .highest_id = G_MAXINT64,
        .since_ms = filter->since_ms,
        .until_ms = filter->until_ms ? filter->until_ms : G_MAXINT64,
        .ended_before = G_MAXINT64,
        .most = most,
        .hides_banned = filter->hides_banned && DB_NUMBER(db, "SELECT 1 FROM bans"),
    };
    if (filter->last_ended_first)
        query.order = ORDER_LAST_ENDED;
    if (filter->before_id && filter->last_ended_first)
        query.ended_before =
            DB_NUMBER(db, "SELECT end_order FROM matches WHERE id = ?", DB_INT(filter->before_id));
    else if (filter->before_id)
        query.highest_id = (gint64)MIN(filter->before_id - 1, G_MAXINT64);
    query.sql = filter->game ? of_game[query.order] : of_all[query.order];
    if (filter->player) {
        query.sql = of_player[query.order];
        query.player =
            DB_NUMBER(db, "SELECT id FROM players WHERE name = ?", DB_TEXT(filter->player));
        query.most = query.player ? most : 0;
    }
    return query;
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

Match *reader_match(Reader *db, guint64 id, GError **error)
{
    db_begin_reading(db);
    g_autoptr(Match) match = load_match(db, id);
    return db_end(db, error) ? g_steal_pointer(&match) : NULL;
}

GPtrArray *reader_matches(Reader *db, const MatchFilter *filter, guint most, GError **error)
{
    g_autoptr(GPtrArray) matches = g_ptr_array_new_with_free_func((GDestroyNotify)match_free);
    db_begin_reading(db);
    MatchQuery query = query_from_filter(db, filter, most);
    g_autoptr(GArray) found = run_query(db, &query);
    for (guint i = 0; i < found->len; i++) {
        gint64 id = g_array_index(found, FoundMatch, i).id;
        Match *match = load_match(db, id);
        if (match)
            g_ptr_array_add(matches, match);
        else
            db_damaged(db, "match %" G_GINT64_FORMAT " is in an index, but is gone", id);
    }
    return db_end(db, error) ? g_steal_pointer(&matches) : NULL;
}

static void add_rating_point(Db *db, GArray *points, gint64 player, gint64 match_id)
{
    sqlite3_stmt *row = DB_QUERY(
        db,
        "SELECT ended_at, iif(first = ?, first_rating, second_rating) FROM matches WHERE id = ?",
        DB_INT(player), DB_INT(match_id));
    if (!db_next(db, row))
        return;
    RatingPoint point = {
        .match_id = match_id,
        .at_ms = sqlite3_column_int64(row, 0),
        .rating = sqlite3_column_int(row, 1),
    };
    g_array_append_val(points, point);
}

GArray *reader_rating_history(Reader *db, const char *name, const GameRules *game, guint most,
                              GError **error)
{
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(RatingPoint));
    db_begin_reading(db);
    MatchFilter filter = {.player = name, .game = game, .last_ended_first = TRUE};
    MatchQuery query = query_from_filter(db, &filter, LIMIT_HISTORY_MATCHES);
    query.sql = AS_RATED_PLAYER("first") " UNION ALL " AS_RATED_PLAYER("second");
    query.ended_after =
        DB_NUMBER(db, "SELECT rated_after FROM players WHERE id = ?", DB_INT(query.player));
    g_autoptr(GArray) found = run_query(db, &query);
    guint n_points = MIN(most, found->len);
    for (guint64 i = n_points; i-- > 0;) {
        guint64 index = i * (found->len - 1) / MAX(n_points - 1, 1);
        add_rating_point(db, points, query.player, g_array_index(found, FoundMatch, index).id);
    }
    return db_end(db, error) ? g_steal_pointer(&points) : NULL;
}

gboolean reader_totals(Reader *db, const GameRules *game, Totals *totals, GError **error)
{
    db_begin_reading(db);
    *totals = totals_load(db, game);
    return db_end(db, error);
}
