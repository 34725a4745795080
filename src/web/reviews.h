/* Reviews for the routes. Those that take a search are made on a thread of their own, one at a
 * time, and the latest are kept. */
#pragma once

#include "ai/review.h"

typedef struct Reviews Reviews;

/* Calls `on_ready` from the context whenever a review has been made. */
Reviews *reviews_new(GMainContext *context, void (*on_ready)(void *data), void *data);
void reviews_free(Reviews *reviews);

/* Sets `review`, which lasts until the next call, or leaves it NULL while that is being made. Of a
 * live match it may lack the moves made since it was asked for. Fails if too many are waiting. */
gboolean reviews_get(Reviews *reviews, const Match *match, const Review **review, GError **error);
