/* /metrics, in Prometheus's text format. Every label comes from a fixed list, never a player. */
#include "games/registry.h"
#include "web/routes/routes.h"

#define COUNT "%" G_GUINT64_FORMAT "\n"

static void declare(GString *out, const char *name, const char *type, const char *help)
{
    g_string_append_printf(out, "# HELP noughts_%s %s\n# TYPE noughts_%s %s\n", name, help, name,
                           type);
}

static void put_single(GString *out, const char *name, guint64 value, const char *help)
{
    declare(out, name, g_str_has_suffix(name, "_total") ? "counter" : "gauge", help);
    g_string_append_printf(out, "noughts_%s " COUNT, name, value);
}

static void put_histogram(GString *out, const char *name, const Histogram *histogram,
                          const char *help)
{
    static const char *const bounds[HISTOGRAM_BUCKETS] = {"0.0001", "0.001", "0.01", "0.1",
                                                          "1",      "10",    "100",  "+Inf"};
    declare(out, name, "histogram", help);
    guint64 count = 0;
    for (int i = 0; i < HISTOGRAM_BUCKETS; i++) {
        count += histogram->counts[i];
        g_string_append_printf(out, "noughts_%s_bucket{le=\"%s\"} " COUNT, name, bounds[i], count);
    }
    /* Not %f, which follows the locale. */
    g_string_append_printf(out, "noughts_%s_sum %" G_GINT64_FORMAT ".%06d\n", name,
                           histogram->total_us / G_USEC_PER_SEC,
                           (int)(histogram->total_us % G_USEC_PER_SEC));
    g_string_append_printf(out, "noughts_%s_count " COUNT, name, count);
}

static void put_games(GString *out, const GameCounts *counts)
{
    declare(out, "live_matches", "gauge", "Matches being played or saved.");
    for (size_t i = 0; i < games_count(); i++)
        g_string_append_printf(out, "noughts_live_matches{game=\"%s\"} " COUNT, games_at(i)->name,
                               counts[i].live);
    declare(out, "moves_total", "counter", "Moves played.");
    for (size_t i = 0; i < games_count(); i++)
        g_string_append_printf(out, "noughts_moves_total{game=\"%s\"} " COUNT, games_at(i)->name,
                               counts[i].moves);
    declare(out, "matches_total", "counter", "Matches finished, by why they ended.");
    for (size_t i = 0; i < games_count(); i++) {
        for (Reason reason = REASON_RULES; reason < N_REASONS; reason++)
            g_string_append_printf(out, "noughts_matches_total{game=\"%s\",reason=\"%s\"} " COUNT,
                                   games_at(i)->name, reason_name(reason), counts[i].ended[reason]);
    }
}

gboolean route_metrics(RouteContext *context, GError **error)
{
    const WebState *state = context->state;
    GString *out = context->reply->body;
    ServerMetrics metrics = update_queue_metrics(state->updates);
    context->reply->content_type = "text/plain; version=0.0.4; charset=utf-8";

    declare(out, "build_info", "gauge", "The server's version, as a label.");
    g_string_append(out, "noughts_build_info{version=\"" PACKAGE_VERSION "\"} 1\n");
    put_single(out, "healthy", metrics.healthy != FALSE, "1 while results reach the disk.");
    put_single(out, "draining", metrics.draining != FALSE, "1 while a drain lets no match start.");
    put_single(out, "connections", metrics.connections, "Open connections of players.");
    put_single(out, "connections_accepted_total", metrics.connections_accepted,
               "Connections of players accepted.");
    put_games(out, state->counts);
    put_single(out, "house_searches", metrics.house_searches,
               "Searches for the built-in bot's moves, running or waiting.");
    put_single(
        out, "house_hurried_matches_total", metrics.hurried_matches,
        "Matches made unrated because the built-in bot had too little time to play its best.");
    declare(out, "errors_total", "counter", "Commands refused, by the error line's code.");
    for (Refusal refusal = 0; refusal < N_REFUSALS; refusal++)
        g_string_append_printf(out, "noughts_errors_total{code=\"%s\"} " COUNT,
                               refusal_name(refusal), metrics.refusals[refusal]);
    put_histogram(out, "loop_delay_seconds", &metrics.loop_delay,
                  "How long each turn of the game loop kept the next one waiting.");
    put_histogram(out, "commit_seconds", &metrics.commit_time,
                  "How long each group of results took to reach the disk.");
    put_single(out, "http_connections", http_server_connections(state->http_server),
               "Open HTTP connections, feeds included.");
    put_single(out, "http_feeds", feeds_count(state->feeds), "Open event feeds.");
    put_single(out, "http_missed_matches_total", update_queue_lost_matches(state->updates),
               "Matches that came and went too fast for the feeds and these counters.");
    return TRUE;
}
