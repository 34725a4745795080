#include "store/finder.h"

#include "games/registry.h"
#include "store/schema.h"

/* Both ends are included. */
typedef struct {
    gint64 low;
    gint64 high;
} Range;

typedef struct {
    Db *db;
    const MatchFilter *filter;
    gboolean rated_only;
    guint most;
    gint64 until_ms;
    gint64 player;
    gint64 seats_below;
    GArray *ids;
} Search;

/* Queries for ids, newest first and oldest first. They share the parameters of collect(). */
typedef const char *const Query[2];
#define BOTH_WAYS(sql) sql " DESC LIMIT ?8", sql " LIMIT ?8"
#define IN_TIME "started_at >= ?3 AND started_at < ?4"
#define MATCHES_IN_RANGE "SELECT id FROM matches WHERE id BETWEEN ?1 AND ?2 AND " IN_TIME

static Query of_all = {BOTH_WAYS(MATCHES_IN_RANGE " ORDER BY id")};
static Query of_game = {BOTH_WAYS(MATCHES_IN_RANGE " AND game = ?5 ORDER BY id")};
static Query of_unseated = {
    BOTH_WAYS(MATCHES_IN_RANGE " AND (first = ?6 OR second = ?6) AND (?5 IS NULL OR game = ?5)"
                               " AND (NOT ?7 OR first_rating NOT NULL) ORDER BY id")};
#define SEATS_IN_RANGE                                                                             \
    "SELECT match_id FROM seats WHERE player = ?6 AND game = ?5 AND rated = ?7"                    \
    " AND match_id BETWEEN ?1 AND ?2"
static Query of_seats = {BOTH_WAYS(SEATS_IN_RANGE " ORDER BY match_id")};
static Query of_seats_in_time = {BOTH_WAYS(
    SEATS_IN_RANGE " AND (SELECT " IN_TIME " FROM matches WHERE id = match_id) ORDER BY match_id")};

static gboolean is_timed(const MatchFilter *filter)
{
    return filter->since_ms || filter->until_ms;
}

static void collect(Search *search, Query query, Range range, const GameRules *game, gboolean rated)
{
    const MatchFilter *filter = search->filter;
    sqlite3_stmt *rows = DB_QUERY(search->db, query[filter->oldest_first != FALSE],
                                  DB_INT(range.low), DB_INT(range.high), DB_INT(filter->since_ms),
                                  DB_INT(search->until_ms), DB_TEXT(game ? game->name : NULL),
                                  DB_INT(search->player), DB_INT(rated), DB_INT(search->most));
    while (db_next(search->db, rows)) {
        guint64 id = sqlite3_column_int64(rows, 0);
        g_array_append_val(search->ids, id);
    }
}

/* May gather more than is wanted, and out of order. */
static void search_range(Search *search, Range range)
{
    const GameRules *game = search->filter->game;
    if (!search->filter->player) {
        collect(search, game ? of_game : of_all, range, game, FALSE);
        return;
    }
    Range unseated = {MAX(range.low, search->seats_below), range.high};
    collect(search, of_unseated, unseated, game, search->rated_only);
    const char *const *query = is_timed(search->filter) ? of_seats_in_time : of_seats;
    for (size_t i = 0; i < games_count(); i++) {
        if (game && game != games_at(i))
            continue;
        collect(search, query, range, games_at(i), TRUE);
        if (!search->rated_only)
            collect(search, query, range, games_at(i), FALSE);
    }
}

/* The runs of ids, rising, whose spans reach into the filter's time. That is one run unless the
 * clock has been set back or a crash skipped ids. */
static GArray *ranges_in_time(const Search *search, Range whole)
{
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(Range));
    if (!is_timed(search->filter))
        return g_array_append_val(ranges, whole);
    sqlite3_stmt *rows = DB_QUERY(
        search->db,
        "SELECT span FROM spans WHERE span BETWEEN ? AND ? AND latest >= ? AND earliest < ?"
        " ORDER BY span",
        DB_INT(whole.low / SCHEMA_SPAN_IDS), DB_INT(whole.high / SCHEMA_SPAN_IDS),
        DB_INT(search->filter->since_ms), DB_INT(search->until_ms));
    while (db_next(search->db, rows)) {
        gint64 start = sqlite3_column_int64(rows, 0) * SCHEMA_SPAN_IDS;
        Range range = {MAX(start, whole.low), MIN(start + (SCHEMA_SPAN_IDS - 1), whole.high)};
        Range *last = ranges->len ? &g_array_index(ranges, Range, ranges->len - 1) : NULL;
        if (last && last->high + 1 == range.low)
            last->high = range.high;
        else
            g_array_append_val(ranges, range);
    }
    return ranges;
}

static int compare_ids(const void *a, const void *b, void *oldest_first)
{
    guint64 one = *(const guint64 *)a;
    guint64 other = *(const guint64 *)b;
    int order = (one > other) - (one < other);
    return oldest_first ? order : -order;
}

GArray *finder_find(Db *db, const MatchFilter *filter, gboolean rated_only, guint most)
{
    Search search = {
        .db = db,
        .filter = filter,
        .rated_only = rated_only,
        .most = most,
        .until_ms = filter->until_ms ? filter->until_ms : G_MAXINT64,
        .ids = g_array_new(FALSE, FALSE, sizeof(guint64)),
    };
    if (filter->player) {
        search.seats_below = DB_NUMBER(db, "SELECT seats_below FROM marks");
        search.player =
            DB_NUMBER(db, "SELECT id FROM players WHERE name = ?", DB_TEXT(filter->player));
    }
    Range whole = {
        .low = (gint64)MIN(filter->after_id, G_MAXINT64 - 1) + 1,
        .high = (gint64)MIN(filter->before_id - 1, G_MAXINT64), /* 0 wraps to no bound. */
    };
    g_autoptr(GArray) ranges = ranges_in_time(&search, whole);
    for (guint i = 0; i < ranges->len && search.ids->len < most; i++) {
        guint index = filter->oldest_first ? i : ranges->len - 1 - i;
        search_range(&search, g_array_index(ranges, Range, index));
    }
    g_array_sort_with_data(search.ids, compare_ids, GINT_TO_POINTER(filter->oldest_first));
    return g_array_set_size(search.ids, MIN(search.ids->len, most));
}
