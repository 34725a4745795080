#include "store/finder.h"

#include "store/spans.h"

/* Both ends are included. */
typedef struct {
    gint64 low;
    gint64 high;
} Range;

typedef struct {
    Db *db;
    const MatchFilter *filter;
    const char *game; /* Or NULL. */
    gint64 player;    /* Or SPAN_EVERYONE. */
    gboolean rated_only;
    gint64 until_ms;
    guint most;
    GArray *ids;
} Search;

#define SCAN                                                                                       \
    "SELECT id FROM matches WHERE id BETWEEN ?1 AND ?2 AND (?3 = 0 OR first = ?3 OR second = ?3)"  \
    " AND (?4 IS NULL OR game = ?4) AND started_at >= ?5 AND started_at < ?6"                      \
    " AND (NOT ?7 OR first_rating NOT NULL) ORDER BY id"

#define SPANS                                                                                      \
    "SELECT span, earliest >= ?3 AND latest < ?4 FROM spans"                                       \
    " WHERE span BETWEEN ?1 AND ?2 AND latest >= ?3 AND earliest < ?4 ORDER BY span"

static gboolean wants_more(const Search *search)
{
    return search->ids->len < search->most;
}

static void scan_matches(Search *search, Range range)
{
    const MatchFilter *filter = search->filter;
    sqlite3_stmt *rows =
        DB_QUERY(search->db, filter->oldest_first ? SCAN : SCAN " DESC", DB_INT(range.low),
                 DB_INT(range.high), DB_INT(search->player), DB_TEXT(search->game),
                 DB_INT(filter->since_ms), DB_INT(search->until_ms), DB_INT(search->rated_only));
    while (wants_more(search) && db_next(search->db, rows)) {
        guint64 id = sqlite3_column_int64(rows, 0);
        g_array_append_val(search->ids, id);
    }
}

static void take_listed(Search *search, gint64 span, Range range)
{
    g_autoptr(GArray) listed = g_array_new(FALSE, FALSE, sizeof(guint64));
    spans_list(search->db, span, search->player, search->game, search->rated_only, listed);
    g_array_sort(listed, spans_compare_ids);
    for (guint i = 0; i < listed->len && wants_more(search); i++) {
        guint index = search->filter->oldest_first ? i : listed->len - 1 - i;
        gint64 id = g_array_index(listed, gint64, index);
        if (id >= range.low && id <= range.high)
            g_array_append_val(search->ids, id);
    }
}

/* Lists hold no times, so a span that a time bound cuts through is scanned. */
static void search_spans(Search *search, Range whole)
{
    const MatchFilter *filter = search->filter;
    sqlite3_stmt *rows = DB_QUERY(search->db, filter->oldest_first ? SPANS : SPANS " DESC",
                                  DB_INT(whole.low / SPAN_IDS), DB_INT(whole.high / SPAN_IDS),
                                  DB_INT(filter->since_ms), DB_INT(search->until_ms));
    while (wants_more(search) && db_next(search->db, rows)) {
        gint64 span = sqlite3_column_int64(rows, 0);
        gboolean is_all_in_time = sqlite3_column_int(rows, 1);
        Range range = {.low = MAX(span * SPAN_IDS, whole.low),
                       .high = MIN(span * SPAN_IDS + (SPAN_IDS - 1), whole.high)};
        if (is_all_in_time && (filter->player || filter->game))
            take_listed(search, span, range);
        else
            scan_matches(search, range);
    }
}

GArray *finder_find(Db *db, const MatchFilter *filter, gboolean rated_only, guint most)
{
    Search search = {
        .db = db,
        .filter = filter,
        .game = filter->game ? filter->game->name : NULL,
        .player = SPAN_EVERYONE,
        .rated_only = rated_only,
        .until_ms = filter->until_ms ? filter->until_ms : G_MAXINT64,
        .most = most,
        .ids = g_array_new(FALSE, FALSE, sizeof(guint64)),
    };
    if (filter->player) {
        search.player =
            DB_NUMBER(db, "SELECT id FROM players WHERE name = ?", DB_TEXT(filter->player));
        if (!search.player)
            return search.ids;
    }
    Range whole = {
        .low = (gint64)MIN(filter->after_id, G_MAXINT64 - 1) + 1,
        .high = (gint64)MIN(filter->before_id - 1, G_MAXINT64), /* 0 wraps to no bound. */
    };
    Range unindexed = {.low = MAX(whole.low, (gint64)spans_indexed_below(db)), .high = whole.high};
    if (!filter->oldest_first)
        scan_matches(&search, unindexed);
    search_spans(&search, whole);
    if (filter->oldest_first)
        scan_matches(&search, unindexed);
    return search.ids;
}
