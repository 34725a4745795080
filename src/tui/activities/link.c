#include "tui/activities/link.h"

#include <unistd.h>

static void keep(char **field, char *text)
{
    g_free(*field);
    *field = text;
}

static void show_match(HostLink *link, News news, const ClientEvent *event)
{
    Scene *scene = &link->front->scene;
    const SeriesStats *stats = client_stats(link->client);
    /* The user has accepted a challenge, which ended the earlier series. */
    if (stats->tally.played < scene->series.tally.played)
        front_keep_statistics(link->front);
    scene->series = *stats;
    scene->has_public_id = !client_is_lab(link->client);
    front_show_match(link->front, news, event->match, client_seat(link->client));
}

static void hear_of_match(HostLink *link, const ClientEvent *event)
{
    Scene *scene = &link->front->scene;
    switch (event->kind) {
    case CLIENT_START:
        link->is_waiting = link->has_offer = FALSE;
        show_match(link, NEWS_START, event);
        break;
    case CLIENT_MOVED:
        show_match(link, NEWS_MOVE, event);
        break;
    case CLIENT_TURN:
        scene->has_clock = link->has_clock;
        scene->deadline_us = event->time_ms ? g_get_monotonic_time() + event->time_ms * 1000 : 0;
        break;
    case CLIENT_OVER:
        show_match(link, NEWS_OVER, event);
        if (!event->recorded)
            front_warn(link->front, "the host has not been able to save this result yet");
        break;
    default:
        break;
    }
}

static void hear_of_opponent(HostLink *link, const ClientEvent *event)
{
    Front *front = link->front;
    switch (event->kind) {
    case CLIENT_WAITING:
        link->is_waiting = TRUE;
        break;
    case CLIENT_DECLINED:
        keep(&link->refusal, g_strdup_printf("%s has declined to play", event->name));
        break;
    case CLIENT_OFFER:
        link->has_offer = TRUE;
        front_say(front, "%s wants to play again.", event->name);
        break;
    case CLIENT_AWAY:
        front_say(front, "%s has lost the connection, and has a little while to return.",
                  event->name);
        break;
    case CLIENT_BACK:
        front_say(front, "%s is back.", event->name);
        break;
    case CLIENT_LEFT:
        link->has_left = TRUE;
        if (link->is_reconnecting)
            front_say(front, "The series ended while the connection was down.");
        else
            front_say(front, "%s has left.", event->name);
        break;
    default:
        break;
    }
}

static void hear_of_connection(HostLink *link, const ClientEvent *event)
{
    switch (event->kind) {
    case CLIENT_WELCOMED:
        link->is_welcomed = TRUE;
        break;
    case CLIENT_REFUSED:
        keep(&link->refusal, g_strdup(event->text));
        break;
    case CLIENT_COMMENT:
        if (client_is_lab(link->client))
            front_warn(link->front, event->text);
        break;
    case CLIENT_RECONNECTING:
        link->is_reconnecting = TRUE;
        front_warn(link->front, event->text);
        break;
    case CLIENT_RESUMED:
        link->is_reconnecting = FALSE;
        if (!link->has_left)
            front_say(link->front, "Connected again.");
        break;
    case CLIENT_CLOSED:
        link->end = event->end;
        keep(&link->ending, g_strdup(event->text));
        break;
    default:
        break;
    }
}

static void hear(void *data, const ClientEvent *event)
{
    HostLink *link = data;
    hear_of_match(link, event);
    hear_of_opponent(link, event);
    hear_of_connection(link, event);
    if (link->listener)
        link->listener(link->data, event);
    front_wake(link->front);
}

gboolean link_open(HostLink *link, const ClientOptions *options, int fd)
{
    g_autoptr(GError) error = NULL;
    link->reactor = reactor_new(NULL, &error);
    if (!link->reactor) {
        link->end = CLIENT_END_UNREACHABLE;
        link->ending = g_strdup(error->message);
        if (fd >= 0)
            close(fd);
        return FALSE;
    }
    link->client = fd < 0 ? client_connect(link->reactor, options, hear, link)
                          : client_adopt(link->reactor, fd, options, hear, link);
    /* A person who hosts a lab game answers only after deciding to play. */
    Question wait = {.text = options->dialect ? "Waiting for the host to answer." : NULL};
    while (!link->is_welcomed && !link->ending) {
        if (front_ask(link->front, &wait).kind == ANSWER_QUIT)
            return FALSE;
    }
    return link->is_welcomed;
}

static gboolean lose_patience(void *is_patient)
{
    *(gboolean *)is_patient = FALSE;
    return G_SOURCE_CONTINUE;
}

/* No question, since it must outlast a signal to stop. */
static void say_goodbye(HostLink *link)
{
    gboolean is_patient = TRUE;
    guint timeout = g_timeout_add(LIMIT_GOODBYE_MS, lose_patience, &is_patient);
    client_quit(link->client);
    while (is_patient && !link->ending)
        g_main_context_iteration(NULL, TRUE);
    g_source_remove(timeout);
}

void link_close(HostLink *link)
{
    if (link->client)
        say_goodbye(link);
    g_clear_pointer(&link->client, client_free);
    g_clear_pointer(&link->reactor, reactor_free);
    g_free(link->refusal);
    g_free(link->ending);
    g_queue_clear_full(&link->challenges, g_free);
    *link = (HostLink){.front = link->front, .listener = link->listener, .data = link->data};
}
