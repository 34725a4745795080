#include "web/live/feeds.h"

#include "web/live/match_table.h"
#include "web/live/update_queue.h"
#include "web/match_json.h"

#include <string.h>

#define EVERYTHING ""

struct Feeds {
    /* Queues of Feed, by the narrowest thing that they ask for: "#ID", a name or EVERYTHING. So a
     * move costs nothing for the feeds of other matches. */
    GHashTable *topics;
    guint count;
    Timers *timers;
    GSource *wakeup;
    GString *event; /* Rendered once for all, and only if one wants it. */
};

typedef struct {
    char text[NAME_SIZE];
} Topic;

typedef struct {
    HttpStream stream;
    Feeds *feeds;
    guint64 match_id;
    char player[NAME_SIZE];
    const GameRules *game;
    GString *snapshots;
    Connection *connection; /* NULL until it is attached. */
    GList link;
    Timer heartbeat;
} Feed;

Feeds *feeds_new(Timers *timers, GSource *wakeup)
{
    Feeds *feeds = g_new0(Feeds, 1);
    feeds->topics =
        g_hash_table_new_full(name_hash, name_equal, g_free, (GDestroyNotify)g_queue_free);
    feeds->timers = timers;
    feeds->wakeup = wakeup;
    feeds->event = g_string_new(NULL);
    return feeds;
}

void feeds_free(Feeds *feeds)
{
    g_assert(feeds->count == 0);
    g_hash_table_unref(feeds->topics);
    g_string_free(feeds->event, TRUE);
    g_free(feeds);
}

guint feeds_count(const Feeds *feeds)
{
    return feeds->count;
}

static Topic topic_of(guint64 match_id, const char *player)
{
    Topic topic;
    if (match_id)
        g_snprintf(topic.text, sizeof topic.text, "#%" G_GUINT64_FORMAT, match_id);
    else
        g_strlcpy(topic.text, player, sizeof topic.text);
    return topic;
}

/* Keeps proxies from closing a quiet feed, and finds the readers that have vanished. */
static void send_heartbeat(void *data)
{
    static const char comment[] = ": heartbeat\n\n";
    Feed *feed = data;
    connection_send(feed->connection, comment, strlen(comment));
    timer_start(&feed->heartbeat, LIMIT_HEARTBEAT_MS);
}

static void attach(HttpStream *stream, Connection *connection)
{
    Feed *feed = (Feed *)stream;
    Topic topic = topic_of(feed->match_id, feed->player);
    GQueue *queue = g_hash_table_lookup(feed->feeds->topics, topic.text);
    if (!queue) {
        queue = g_queue_new();
        g_hash_table_insert(feed->feeds->topics, g_strdup(topic.text), queue);
    }
    g_queue_push_tail_link(queue, &feed->link);
    feed->feeds->count++;
    feed->connection = connection;
    connection_send(connection, feed->snapshots->str, feed->snapshots->len);
    g_string_free(g_steal_pointer(&feed->snapshots), TRUE);
    send_heartbeat(feed);
    g_source_set_ready_time(feed->feeds->wakeup, 0);
}

static void free_feed(HttpStream *stream)
{
    g_autofree Feed *feed = (Feed *)stream;
    if (!feed->connection) {
        g_string_free(feed->snapshots, TRUE);
        return;
    }
    timer_stop(&feed->heartbeat);
    Topic topic = topic_of(feed->match_id, feed->player);
    GQueue *queue = g_hash_table_lookup(feed->feeds->topics, topic.text);
    g_queue_unlink(queue, &feed->link);
    if (g_queue_is_empty(queue))
        g_hash_table_remove(feed->feeds->topics, topic.text);
    feed->feeds->count--;
}

HttpStream *feeds_subscribe(Feeds *feeds, guint64 match_id, const char *player,
                            const GameRules *game, GString *snapshots)
{
    Feed *feed = g_new(Feed, 1);
    *feed = (Feed){.stream = {.attach = attach, .free = free_feed},
                   .feeds = feeds,
                   .match_id = match_id,
                   .game = game,
                   .snapshots = snapshots,
                   .link.data = feed};
    g_strlcpy(feed->player, player, sizeof feed->player);
    timer_init(&feed->heartbeat, feeds->timers, send_heartbeat, feed);
    return &feed->stream;
}

void event_append(GString *out, const char *name, const Match *match, gboolean is_live)
{
    g_string_append_printf(out, "event: %s\ndata: ", name);
    g_autoptr(JsonWriter) json = json_begin(out);
    match_put_json(json, match, is_live);
    json_end(json);
    g_string_append(out, "\n\n");
}

/* Spectators hear a result when the players do. */
static const char *const event_names[] = {
    [MATCH_STARTED] = "start", [MATCH_MOVED] = "moved",   [MATCH_CORRECTED] = "snapshot",
    [MATCH_ENDED] = NULL,      [MATCH_RECORDED] = "over", [MATCH_UNRECORDED] = "over",
};

static void publish_to(Feeds *feeds, const char *topic, const Match *match, MatchChange change)
{
    const GQueue *queue = g_hash_table_lookup(feeds->topics, topic);
    for (const GList *link = queue ? queue->head : NULL; link; link = link->next) {
        const Feed *feed = link->data;
        MatchFilter filter = {.player = feed->player[0] ? feed->player : NULL, .game = feed->game};
        if (!match_filter_accepts(&filter, match))
            continue;
        if (feeds->event->len == 0)
            event_append(feeds->event, event_names[change], match, !is_announcement(change));
        connection_send(feed->connection, feeds->event->str, feeds->event->len);
    }
}

void feeds_publish(Feeds *feeds, const Match *match, MatchChange change)
{
    if (feeds->count == 0 || !event_names[change])
        return;
    g_string_truncate(feeds->event, 0);
    publish_to(feeds, topic_of(match->id, NULL).text, match, change);
    publish_to(feeds, EVERYTHING, match, change);
    publish_to(feeds, match->names[SEAT_FIRST], match, change);
    if (!name_equal(match->names[SEAT_FIRST], match->names[SEAT_SECOND]))
        publish_to(feeds, match->names[SEAT_SECOND], match, change);
}
