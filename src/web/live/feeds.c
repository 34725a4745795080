#include "web/live/feeds.h"

#include "base/log.h"
#include "web/live/match_table.h"
#include "web/live/update_queue.h"
#include "web/match_json.h"

#define EVERYTHING ""

struct Feeds {
    /* Queues of Feed, by the narrowest thing that they ask for: "#ID", a name or EVERYTHING. So a
     * move costs nothing for the feeds of other matches. */
    GHashTable *topics;
    GHashTable *latest; /* By match id, its newest Event, while a feed still holds that. */
    guint count;
    guint n_events;
    guint64 n_events_made;
    Timers *timers;
    GSource *wakeup;
};

typedef struct {
    guint n_holders;
    gboolean is_outdated; /* A later event has the same match. */
    gboolean is_live;
    guint64 serial;
    const char *name;
    Match *match;
    char *json; /* NULL until a reader takes it. */
} Event;

typedef struct {
    char text[NAME_SIZE];
} Topic;

typedef struct {
    HttpStream stream;
    Feeds *feeds;
    guint64 match_id;
    char player[NAME_SIZE];
    const GameRules *game;
    HttpConnection *client; /* NULL until it is attached. */
    GPtrArray *backlog;     /* Of Event, oldest first. */
    guint n_snapshots;      /* The first so many of the backlog stand for all that went before. */
    gboolean is_heartbeat_due;
    gboolean is_dropped;
    GList link; /* In its topic. */
    Timer heartbeat;
} Feed;

Feeds *feeds_new(Timers *timers, GSource *wakeup)
{
    Feeds *feeds = g_new0(Feeds, 1);
    feeds->topics =
        g_hash_table_new_full(name_hash, name_equal, g_free, (GDestroyNotify)g_queue_free);
    feeds->timers = timers;
    feeds->wakeup = wakeup;
    feeds->latest = g_hash_table_new(g_int64_hash, g_int64_equal);
    return feeds;
}

void feeds_free(Feeds *feeds)
{
    g_assert(feeds->count == 0);
    g_hash_table_unref(feeds->topics);
    g_hash_table_unref(feeds->latest);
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

static Event *event_new(Feeds *feeds, const char *name, const Match *match, gboolean is_live)
{
    Event *event = g_new(Event, 1);
    *event = (Event){.name = name,
                     .match = match_copy(match),
                     .is_live = is_live,
                     .serial = feeds->n_events_made++};
    feeds->n_events++;
    if (is_live)
        g_hash_table_insert(feeds->latest, &event->match->id, event);
    return event;
}

static void event_release(Feeds *feeds, Event *event)
{
    if (--event->n_holders > 0)
        return;
    if (event->is_live && !event->is_outdated)
        g_hash_table_remove(feeds->latest, &event->match->id);
    feeds->n_events--;
    match_free(event->match);
    g_free(event->json);
    g_free(event);
}

static void event_append(Event *event, gboolean is_snapshot, GString *out)
{
    g_string_append(out, "event: ");
    g_string_append(out, is_snapshot && event->is_live ? "snapshot" : event->name);
    g_string_append(out, "\ndata: ");
    if (event->json) {
        g_string_append(out, event->json);
    } else {
        gsize start = out->len;
        g_autoptr(JsonWriter) json = json_begin(out);
        match_put_json(json, event->match, event->is_live);
        json_end(json);
        if (event->n_holders > 1)
            event->json = g_strdup(out->str + start);
    }
    g_string_append(out, "\n\n");
}

static void hold(Feed *feed, Event *event)
{
    event->n_holders++;
    g_ptr_array_add(feed->backlog, event);
}

static void release_first(Feed *feed, guint n_events)
{
    for (guint i = 0; i < n_events; i++)
        event_release(feed->feeds, feed->backlog->pdata[i]);
    if (n_events > 0)
        g_ptr_array_remove_range(feed->backlog, 0, n_events);
    feed->n_snapshots -= MIN(feed->n_snapshots, n_events);
}

static void take(HttpStream *stream, GString *piece, gsize enough)
{
    Feed *feed = (Feed *)stream;
    guint n_taken = 0;
    for (; piece->len < enough; n_taken++) {
        if (feed->is_heartbeat_due && n_taken >= feed->n_snapshots) {
            g_string_append(piece, ": heartbeat\n\n");
            feed->is_heartbeat_due = FALSE;
        }
        if (n_taken == feed->backlog->len)
            break;
        event_append(feed->backlog->pdata[n_taken], n_taken < feed->n_snapshots, piece);
    }
    release_first(feed, n_taken);
}

/* Keeps proxies from closing a quiet feed, and finds the readers that have vanished. */
static void send_heartbeat(void *data)
{
    Feed *feed = data;
    feed->is_heartbeat_due = TRUE;
    http_feed_wake(feed->client);
    timer_start(&feed->heartbeat, LIMIT_HEARTBEAT_MS);
}

static void attach(HttpStream *stream, HttpConnection *client)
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
    feed->client = client;
    send_heartbeat(feed);
    g_source_set_ready_time(feed->feeds->wakeup, 0);
}

static void free_feed(HttpStream *stream)
{
    g_autofree Feed *feed = (Feed *)stream;
    release_first(feed, feed->backlog->len);
    g_ptr_array_unref(feed->backlog);
    if (!feed->client)
        return;
    timer_stop(&feed->heartbeat);
    Topic topic = topic_of(feed->match_id, feed->player);
    GQueue *queue = g_hash_table_lookup(feed->feeds->topics, topic.text);
    g_queue_unlink(queue, &feed->link);
    if (g_queue_is_empty(queue))
        g_hash_table_remove(feed->feeds->topics, topic.text);
    feed->feeds->count--;
}

HttpStream *feeds_subscribe(Feeds *feeds, guint64 match_id, const char *player,
                            const GameRules *game)
{
    Feed *feed = g_new(Feed, 1);
    *feed = (Feed){.stream = {.attach = attach, .take = take, .free = free_feed},
                   .feeds = feeds,
                   .match_id = match_id,
                   .game = game,
                   .backlog = g_ptr_array_new(),
                   .link.data = feed};
    g_strlcpy(feed->player, player, sizeof feed->player);
    timer_init(&feed->heartbeat, feeds->timers, send_heartbeat, feed);
    return &feed->stream;
}

void feed_add_snapshot(HttpStream *stream, const Match *match, gboolean is_live)
{
    Feed *feed = (Feed *)stream;
    Event *shared = is_live ? g_hash_table_lookup(feed->feeds->latest, &match->id) : NULL;
    hold(feed, shared ?: event_new(feed->feeds, "snapshot", match, is_live));
    feed->n_snapshots++;
}

/* Its reader starts afresh when it reconnects, which is better than missing a result unawares. */
static void drop(Feed *feed)
{
    log_event(LOG_KIND_INFO, "feed-dropped", "dropped a feed that was %u events behind",
              feed->backlog->len);
    release_first(feed, feed->backlog->len);
    feed->is_dropped = TRUE;
    http_feed_drop(feed->client);
}

static void skip_outdated(Feed *feed)
{
    guint n_kept = 0;
    for (guint i = 0; i < feed->backlog->len; i++) {
        Event *event = feed->backlog->pdata[i];
        if (event->is_outdated)
            event_release(feed->feeds, event);
        else
            feed->backlog->pdata[n_kept++] = event;
    }
    g_ptr_array_set_size(feed->backlog, (int)n_kept);
    feed->n_snapshots = n_kept;
}

/* Leaves the feed with room for half as many again, so that this is seldom needed. */
static void shorten_backlog(Feed *feed, guint most)
{
    skip_outdated(feed);
    if (feed->backlog->len > most / 2)
        drop(feed);
}

static GPtrArray *list_feeds_behind(const Feeds *feeds)
{
    GPtrArray *behind = g_ptr_array_new();
    g_autoptr(GList) queues = g_hash_table_get_values(feeds->topics);
    for (const GList *queue = queues; queue; queue = queue->next) {
        for (const GList *link = ((GQueue *)queue->data)->head; link; link = link->next) {
            if (((Feed *)link->data)->backlog->len > 0)
                g_ptr_array_add(behind, link->data);
        }
    }
    return behind;
}

static int longest_waiting_first(gconstpointer a, gconstpointer b)
{
    const Event *one = (*(Feed *const *)a)->backlog->pdata[0];
    const Event *other = (*(Feed *const *)b)->backlog->pdata[0];
    return (one->serial > other->serial) - (one->serial < other->serial);
}

/* Feeds of different players share no events, so their own limits do not bound the total. */
static void halve_held_events(Feeds *feeds)
{
    g_autoptr(GPtrArray) behind = list_feeds_behind(feeds);
    g_ptr_array_sort(behind, longest_waiting_first);
    for (guint i = 0; i < behind->len && feeds->n_events > LIMIT_HELD_EVENTS / 2; i++)
        skip_outdated(behind->pdata[i]);
    for (guint i = 0; i < behind->len && feeds->n_events > LIMIT_HELD_EVENTS / 2; i++)
        drop(behind->pdata[i]);
}

/* Spectators hear a result when the players do. */
static const char *const event_names[] = {
    [MATCH_STARTED] = "start",     [MATCH_MOVED] = "moved",   [MATCH_CORRECTED] = "snapshot",
    [MATCH_ENDED] = NULL,          [MATCH_RECORDED] = "over", [MATCH_UNRECORDED] = "over",
    [MATCH_PRESENCE] = "snapshot",
};

/* The event is made when the first feed wants it, and is held for the caller. */
static void publish_to(Feeds *feeds, const char *topic, const Match *match, MatchChange change,
                       Event **event)
{
    const GQueue *queue = g_hash_table_lookup(feeds->topics, topic);
    guint most = MAX(LIMIT_ALL_FEEDS_BACKLOG / feeds->count, LIMIT_FEED_BACKLOG);
    for (const GList *link = queue ? queue->head : NULL; link; link = link->next) {
        Feed *feed = link->data;
        MatchFilter filter = {.player = feed->player[0] ? feed->player : NULL, .game = feed->game};
        if (feed->is_dropped || !match_filter_accepts(&filter, match))
            continue;
        if (!*event) {
            *event = event_new(feeds, event_names[change], match, !is_announcement(change));
            (*event)->n_holders++;
        }
        hold(feed, *event);
        if (feed->backlog->len == 1)
            http_feed_wake(feed->client);
        else if (feed->backlog->len > most)
            shorten_backlog(feed, most);
    }
}

void feeds_publish(Feeds *feeds, const Match *match, MatchChange change)
{
    if (feeds->count == 0 || !event_names[change])
        return;
    Event *earlier = g_hash_table_lookup(feeds->latest, &match->id);
    if (earlier) {
        earlier->is_outdated = TRUE;
        g_hash_table_remove(feeds->latest, &match->id);
    }
    Event *event = NULL;
    publish_to(feeds, topic_of(match->id, NULL).text, match, change, &event);
    publish_to(feeds, EVERYTHING, match, change, &event);
    publish_to(feeds, match->names[SEAT_FIRST], match, change, &event);
    if (!name_equal(match->names[SEAT_FIRST], match->names[SEAT_SECOND]))
        publish_to(feeds, match->names[SEAT_SECOND], match, change, &event);
    if (event)
        event_release(feeds, event);
    if (feeds->n_events > LIMIT_HELD_EVENTS)
        halve_held_events(feeds);
}
