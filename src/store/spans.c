#include "store/spans.h"

#include "base/limits.h"

#include <string.h>

/* An entry is two bytes, the high one first: twice the id's place in its span, plus 1 if rated. */
#define ENTRY_BYTES 2

typedef struct {
    gint64 player;
    const char *game; /* In the draft's `games`. */
    guint entry;
} Posting;

/* Some or all of one span's index, in memory. */
typedef struct {
    gint64 span;
    gint64 earliest_ms;
    gint64 latest_ms;
    GArray *postings;
    GStringChunk *games;
} Draft;

static Draft draft_begin(gint64 span)
{
    return (Draft){
        .span = span,
        .earliest_ms = G_MAXINT64,
        .latest_ms = G_MININT64,
        .postings = g_array_new(FALSE, FALSE, sizeof(Posting)),
        .games = g_string_chunk_new(KIB_BYTES),
    };
}

static void draft_clear(Draft *draft)
{
    g_array_unref(draft->postings);
    g_string_chunk_free(draft->games);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

static int compare_lists(const Posting *a, const Posting *b)
{
    if (a->player != b->player)
        return a->player < b->player ? -1 : 1;
    return a->game == b->game ? 0 : strcmp(a->game, b->game);
}

static int compare_postings(const void *one, const void *other)
{
    const Posting *a = one;
    const Posting *b = other;
    int order = compare_lists(a, b);
    return order ? order : (int)a->entry - (int)b->entry;
}

int spans_compare_ids(const void *a, const void *b)
{
    guint64 one = *(const guint64 *)a;
    guint64 other = *(const guint64 *)b;
    return (one > other) - (one < other);
}

static void draft_add_matches(Draft *draft, Db *db, guint64 first_id, guint64 n_ids)
{
    sqlite3_stmt *rows =
        DB_QUERY(db,
                 "SELECT id, game, first, second, started_at, first_rating NOT NULL"
                 " FROM matches WHERE id BETWEEN ? AND ?",
                 DB_INT(first_id), DB_INT(first_id + n_ids - 1));
    for (guint64 n_rows = 1; db_next(db, rows); n_rows++) {
        if (n_rows > n_ids) { /* They would overrun write_list()'s buffer. */
            db_damaged(db, "the matches are out of order");
            return;
        }
        const char *game = g_string_chunk_insert_const(draft->games, db_text(rows, 1));
        guint entry = sqlite3_column_int64(rows, 0) % SPAN_IDS * 2 + sqlite3_column_int(rows, 5);
        const Posting more[] = {
            {.player = SPAN_EVERYONE, .game = game, .entry = entry},
            {.player = sqlite3_column_int64(rows, 2), .game = game, .entry = entry},
            {.player = sqlite3_column_int64(rows, 3), .game = game, .entry = entry},
        };
        gboolean is_self_play = more[1].player == more[2].player;
        g_array_append_vals(draft->postings, more, is_self_play ? 2 : 3);
        gint64 started_ms = sqlite3_column_int64(rows, 4);
        draft->earliest_ms = MIN(draft->earliest_ms, started_ms);
        draft->latest_ms = MAX(draft->latest_ms, started_ms);
    }
}

/* Writes the postings that share a list with the first, and returns how many they are. */
static guint write_list(Db *db, gint64 span, const Posting *postings, guint most)
{
    guint8 bytes[SPAN_IDS * ENTRY_BYTES];
    guint8 *end = bytes;
    guint n_postings = 0;
    for (; n_postings < most && compare_lists(postings, postings + n_postings) == 0; n_postings++) {
        *end++ = postings[n_postings].entry >> 8;
        *end++ = postings[n_postings].entry & 0xff;
    }
    DB_RUN(db, "INSERT OR FAIL INTO span_lists VALUES (?, ?, ?, ?, ?)", DB_INT(span),
           DB_INT(postings->player), DB_TEXT(postings->game), DB_INT(postings->entry),
           DB_BLOB(bytes, end - bytes));
    return n_postings;
}

static void draft_write(Draft *draft, Db *db)
{
    GArray *postings = draft->postings;
    g_array_sort(postings, compare_postings);
    for (guint i = 0; i < postings->len;)
        i += write_list(db, draft->span, &g_array_index(postings, Posting, i), postings->len - i);
    DB_RUN(db,
           "INSERT INTO spans VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE"
           " SET earliest = min(earliest, ?2), latest = max(latest, ?3)",
           DB_INT(draft->span), DB_INT(draft->earliest_ms), DB_INT(draft->latest_ms));
}

guint64 spans_indexed_below(Db *db)
{
    return DB_NUMBER(db, "SELECT indexed_below FROM marks");
}

/* Matches that ended after their span was indexed get rows of their own. */
static void index_late_matches(Db *db, const guint64 *ids, const guint64 *end, guint64 below)
{
    while (ids < end && *ids < below) {
        g_auto(Draft) draft = draft_begin((gint64)(*ids / SPAN_IDS));
        for (; ids < end && (gint64)(*ids / SPAN_IDS) == draft.span; ids++)
            draft_add_matches(&draft, db, *ids, 1);
        draft_write(&draft, db);
    }
}

static void index_whole_spans(Db *db, guint64 from, guint64 below)
{
    while (from < below) {
        guint64 id = DB_NUMBER(db, "SELECT min(id) FROM matches WHERE id >= ?", DB_INT(from));
        if (id == 0 || id < from || id >= below)
            break;
        g_auto(Draft) draft = draft_begin((gint64)(id / SPAN_IDS));
        from = id - id % SPAN_IDS;
        draft_add_matches(&draft, db, from, SPAN_IDS);
        draft_write(&draft, db);
        from += SPAN_IDS;
    }
    DB_RUN(db, "UPDATE marks SET indexed_below = ?", DB_INT(below));
}

void spans_update(Db *db, GArray *new_ids)
{
    if (new_ids->len == 0)
        return;
    g_array_sort(new_ids, spans_compare_ids);
    const guint64 *ids = (const guint64 *)new_ids->data;
    guint64 below = spans_indexed_below(db);
    index_late_matches(db, ids, ids + new_ids->len, below);
    guint64 highest = ids[new_ids->len - 1];
    if (highest >= below + SPAN_IDS + LIMIT_INDEX_LAG_IDS)
        index_whole_spans(db, below, (highest - LIMIT_INDEX_LAG_IDS) / SPAN_IDS * SPAN_IDS);
}

static guint count_entries(sqlite3_stmt *row)
{
    return sqlite3_column_bytes(row, 0) / ENTRY_BYTES;
}

static guint entry_at(const guint8 *bytes, size_t index)
{
    return bytes[index * ENTRY_BYTES] << 8 | bytes[index * ENTRY_BYTES + 1];
}

void spans_list(Db *db, gint64 span, gint64 player, const char *game, gboolean rated_only,
                GArray *ids)
{
    sqlite3_stmt *rows =
        DB_QUERY(db,
                 game ? "SELECT entries FROM span_lists WHERE span = ? AND player = ? AND game = ?"
                      : "SELECT entries FROM span_lists WHERE span = ? AND player = ?",
                 DB_INT(span), DB_INT(player), DB_TEXT(game));
    while (db_next(db, rows)) {
        const guint8 *bytes = sqlite3_column_blob(rows, 0);
        for (guint i = 0, n_entries = count_entries(rows); i < n_entries; i++) {
            guint entry = entry_at(bytes, i);
            guint64 id = span * SPAN_IDS + entry / 2;
            if (entry % 2 || !rated_only)
                g_array_append_val(ids, id);
        }
    }
}

static void draft_add_stored(Draft *draft, Db *db)
{
    sqlite3_stmt *rows = DB_QUERY(db, "SELECT entries, player, game FROM span_lists WHERE span = ?",
                                  DB_INT(draft->span));
    while (db_next(db, rows)) {
        const guint8 *bytes = sqlite3_column_blob(rows, 0);
        Posting posting = {
            .player = sqlite3_column_int64(rows, 1),
            .game = g_string_chunk_insert_const(draft->games, db_text(rows, 2)),
        };
        for (guint i = 0, n_entries = count_entries(rows); i < n_entries; i++) {
            posting.entry = entry_at(bytes, i);
            g_array_append_val(draft->postings, posting);
        }
    }
    rows = DB_QUERY(db, "SELECT earliest, latest FROM spans WHERE span = ?", DB_INT(draft->span));
    if (db_next(db, rows)) {
        draft->earliest_ms = sqlite3_column_int64(rows, 0);
        draft->latest_ms = sqlite3_column_int64(rows, 1);
    }
}

gboolean spans_agree(Db *db, gint64 span)
{
    g_auto(Draft) wanted = draft_begin(span);
    g_auto(Draft) stored = draft_begin(span);
    draft_add_matches(&wanted, db, span * SPAN_IDS, SPAN_IDS);
    draft_add_stored(&stored, db);
    g_array_sort(wanted.postings, compare_postings);
    g_array_sort(stored.postings, compare_postings);
    gboolean agree = wanted.postings->len == stored.postings->len &&
                     wanted.earliest_ms == stored.earliest_ms &&
                     wanted.latest_ms == stored.latest_ms;
    for (guint i = 0; agree && i < wanted.postings->len; i++)
        agree = compare_postings(&g_array_index(wanted.postings, Posting, i),
                                 &g_array_index(stored.postings, Posting, i)) == 0;
    return agree;
}
