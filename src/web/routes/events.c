/* /events: opens a feed, which live/feeds.c then serves. */
#include "web/routes/routes.h"

static gboolean append_snapshots(WebState *state, const Query *query, GString *out, GError **error)
{
    MatchFilter filter = query_filter(query);
    if (query->match) {
        g_autoptr(Match) match = web_state_find_match(state, query->match, error);
        if (match && match_filter_accepts(&filter, match))
            event_append(out, "snapshot", match, web_state_is_live(state, match));
        return match != NULL;
    }
    g_autoptr(GPtrArray) live = match_table_list(state->live, &filter, LIMIT_FEED_SNAPSHOT_MATCHES);
    for (guint i = live->len; i > 0; i--)
        event_append(out, "snapshot", live->pdata[i - 1], TRUE);
    return TRUE;
}

gboolean route_events(RouteContext *context, GError **error)
{
    WebState *state = context->state;
    const Query *query = &context->query;
    if (feeds_count(state->feeds) >= state->max_feeds)
        return http_fail(error, HTTP_ERROR_SERVER_FULL, "all %u feeds are in use",
                         state->max_feeds);
    g_autoptr(GString) snapshots = g_string_new(NULL);
    if (!append_snapshots(state, query, snapshots, error))
        return FALSE;
    context->reply->content_type = "text/event-stream";
    context->reply->stream = feeds_subscribe(state->feeds, query->match, query->player, query->game,
                                             g_steal_pointer(&snapshots));
    return TRUE;
}
