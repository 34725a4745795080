/* /events: opens a feed, which live/feeds.c then serves. */
#include "web/routes/routes.h"

static gboolean add_snapshots(WebState *state, const Query *query, HttpStream *feed, GError **error)
{
    MatchFilter filter = query_filter(query);
    if (query->match) {
        g_autoptr(Match) match = web_state_find_match(state, query->match, error);
        if (match && match_filter_accepts(&filter, match))
            feed_add_snapshot(feed, match, web_state_is_live(state, match));
        return match != NULL;
    }
    g_autoptr(GPtrArray) live = match_table_list(state->live, &filter, LIMIT_FEED_SNAPSHOT_MATCHES);
    for (guint i = live->len; i > 0; i--)
        feed_add_snapshot(feed, live->pdata[i - 1], TRUE);
    return TRUE;
}

gboolean route_events(RouteContext *context, GError **error)
{
    WebState *state = context->state;
    const Query *query = &context->query;
    if (feeds_count(state->feeds) >= state->max_feeds)
        return http_fail(
            error, HTTP_ERROR_SERVER_FULL,
            "the server already has %u event feeds open, the most that it allows; try again soon",
            state->max_feeds);
    HttpStream *feed = feeds_subscribe(state->feeds, query->match, query->player, query->game);
    if (!add_snapshots(state, query, feed, error)) {
        feed->free(feed);
        return FALSE;
    }
    context->reply->content_type = "text/event-stream";
    context->reply->stream = feed;
    return TRUE;
}
