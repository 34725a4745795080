#include "web/reviews.h"

#include "ai/search_pool.h"
#include "base/limits.h"
#include "web/http/http_error.h"

/* A live match moves on while it is reviewed. Those who waited get what was made, or they might
 * wait for ever. */
#define FRESH_US G_USEC_PER_SEC

G_STATIC_ASSERT(LIMIT_KEPT_REVIEWS > LIMIT_QUEUED_REVIEWS);

typedef struct {
    guint64 match_id;
    gint64 made_at_us; /* 0 while the pool has the review. */
    Review review;
} KeptReview;

struct Reviews {
    SearchPool *pool;
    GQueue kept; /* Of KeptReview, the latest asked for first. */
    void (*on_ready)(void *data);
    void *data;
    /* For the games that are small enough to review on the spot. */
    Searcher *searcher;
    Review instant;
};

Reviews *reviews_new(GMainContext *context, void (*on_ready)(void *data), void *data)
{
    Reviews *reviews = g_new0(Reviews, 1);
    reviews->pool = search_pool_new_for_reviews(context);
    reviews->on_ready = on_ready;
    reviews->data = data;
    reviews->searcher = searcher_new((Strategy){.level = LEVEL_BEST});
    return reviews;
}

void reviews_free(Reviews *reviews)
{
    search_pool_free(reviews->pool);
    g_queue_clear_full(&reviews->kept, g_free);
    searcher_free(reviews->searcher);
    g_free(reviews);
}

static int compare_id(gconstpointer kept, gconstpointer match_id)
{
    return ((const KeptReview *)kept)->match_id != *(const guint64 *)match_id;
}

static void on_made(void *data, const SearchResult *result)
{
    Reviews *reviews = data;
    KeptReview *kept = g_queue_find_custom(&reviews->kept, &result->id, compare_id)->data;
    kept->made_at_us = g_get_monotonic_time();
    reviews->on_ready(reviews->data);
}

/* The match's own entry if it has one, else a new one, or the one least wanted. */
static KeptReview *take_entry(Reviews *reviews, GList *own)
{
    if (!own && reviews->kept.length < LIMIT_KEPT_REVIEWS)
        return g_new(KeptReview, 1);
    GList *link = own ?: reviews->kept.tail;
    while (!own && !((KeptReview *)link->data)->made_at_us)
        link = link->prev;
    KeptReview *kept = link->data;
    g_queue_delete_link(&reviews->kept, link);
    return kept;
}

static gboolean is_outdated(const KeptReview *kept, const Match *match)
{
    if (!kept->made_at_us)
        return FALSE;
    if (kept->review.reason != match->reason)
        return TRUE;
    return kept->review.board.n_moves != match->board.n_moves &&
           g_get_monotonic_time() - kept->made_at_us > FRESH_US;
}

gboolean reviews_get(Reviews *reviews, const Match *match, const Review **review, GError **error)
{
    if (match->board.rules->is_solved) {
        review_init(&reviews->instant, match);
        review_judge(&reviews->instant, reviews->searcher, &(StopCheck){0});
        *review = &reviews->instant;
        return TRUE;
    }
    GList *own = g_queue_find_custom(&reviews->kept, &match->id, compare_id);
    gboolean must_be_made = !own || is_outdated(own->data, match);
    if (must_be_made && search_pool_count(reviews->pool) >= LIMIT_QUEUED_REVIEWS)
        return http_fail(error, HTTP_ERROR_UNAVAILABLE,
                         "%d other matches are waiting for their reviews; ask again in a minute",
                         LIMIT_QUEUED_REVIEWS);
    KeptReview *kept = take_entry(reviews, own);
    g_queue_push_head(&reviews->kept, kept);
    if (must_be_made) {
        kept->match_id = match->id;
        kept->made_at_us = 0;
        review_init(&kept->review, match);
        search_pool_submit(reviews->pool, &(SearchRequest){.id = match->id,
                                                           .budget_ms = LIMIT_DURATION_MS,
                                                           .review = &kept->review,
                                                           .done = on_made,
                                                           .data = reviews});
    }
    *review = kept->made_at_us ? &kept->review : NULL;
    if (*review && !kept->review.is_judged)
        return http_fail(error, HTTP_ERROR_UNAVAILABLE, "the server could not make this review");
    return TRUE;
}
