/* noughts replay */
#include "base/error.h"
#include "tui/activities.h"
#include "tui/stored_match.h"

#include <libsoup/soup.h>

typedef struct {
    Front *front;
    GCancellable *cancellable;
    gboolean is_done;
    GError *error;
    char body[LIMIT_FETCHED_MATCH_BYTES + 2]; /* One byte to notice more, and the final zero. */
    gsize length;
} Fetch;

static void finish(Fetch *fetch)
{
    fetch->is_done = TRUE;
    front_wake(fetch->front);
}

static void on_read(GObject *stream, GAsyncResult *result, void *data)
{
    Fetch *fetch = data;
    g_input_stream_read_all_finish(G_INPUT_STREAM(stream), result, &fetch->length, &fetch->error);
    finish(fetch);
}

static void on_answered(GObject *session, GAsyncResult *result, void *data)
{
    Fetch *fetch = data;
    g_autoptr(GInputStream) stream =
        soup_session_send_finish(SOUP_SESSION(session), result, &fetch->error);
    if (stream)
        g_input_stream_read_all_async(stream, fetch->body, sizeof fetch->body - 1,
                                      G_PRIORITY_DEFAULT, fetch->cancellable, on_read, fetch);
    else
        finish(fetch);
}

static gboolean give_up(void *cancellable)
{
    g_cancellable_cancel(cancellable);
    return G_SOURCE_CONTINUE;
}

/* Returns FALSE if the user quit first. */
static gboolean download(Fetch *fetch, SoupMessage *message)
{
    /* Straight to the host, as the players' connection goes. */
    g_autoptr(SoupSession) session = soup_session_new_with_options("proxy-resolver", NULL, NULL);
    g_autoptr(GCancellable) cancellable = fetch->cancellable = g_cancellable_new();
    guint timeout = g_timeout_add(LIMIT_FETCH_MS, give_up, cancellable);
    soup_message_add_flags(message, SOUP_MESSAGE_NO_REDIRECT);
    soup_session_send_async(session, message, G_PRIORITY_DEFAULT, cancellable, on_answered, fetch);

    gboolean has_quit = FALSE;
    while (!fetch->is_done && !has_quit)
        has_quit = front_ask(fetch->front, &(Question){.kind = ASK_NOTHING}).kind == ANSWER_QUIT;
    g_cancellable_cancel(cancellable);
    while (!fetch->is_done)
        g_main_context_iteration(NULL, TRUE);
    g_source_remove(timeout);
    return !has_quit;
}

static gboolean read_answer(const Fetch *fetch, guint status, Match *match, GError **error)
{
    if (g_error_matches(fetch->error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return fail(error, "no answer in %d s", LIMIT_FETCH_MS / SECOND_MS);
    if (fetch->error)
        return fail(error, "%s; --http names the daemon's HTTP port, not its game port",
                    fetch->error->message);
    if (status == SOUP_STATUS_NOT_FOUND)
        return fail(error, "there is no such match");
    if (status != SOUP_STATUS_OK)
        return fail(error, "the answer was %u %s", status, soup_status_get_phrase(status));
    if (fetch->length > LIMIT_FETCHED_MATCH_BYTES)
        return fail(error, "the answer is longer than %d bytes", LIMIT_FETCHED_MATCH_BYTES);
    if (stored_match_read(fetch->body, match, error))
        return TRUE;
    g_prefix_error(error, "the answer is no match: ");
    return FALSE;
}

/* Returns FALSE with no error if the user quit. */
static gboolean fetch_match(Front *front, const char *url, Match *match, GError **error)
{
    g_autoptr(SoupMessage) message = soup_message_new(SOUP_METHOD_GET, url);
    if (!message)
        return fail(error, "that is no URL");
    g_autofree Fetch *fetch = g_new0(Fetch, 1);
    fetch->front = front;
    gboolean is_read = download(fetch, message) &&
                       read_answer(fetch, soup_message_get_status(message), match, error);
    g_clear_error(&fetch->error);
    return is_read;
}

void activity_replay(Front *front, Plan *plan)
{
    if (!*plan->http.host)
        g_strlcpy(plan->http.host, DEFAULT_HOST, sizeof plan->http.host);
    g_autofree char *address = address_format(&plan->http);
    g_autofree char *url =
        g_strdup_printf("http://%s/matches/%" G_GUINT64_FORMAT, address, plan->match_id);
    g_autoptr(GError) error = NULL;
    Match match;
    front_show_page(front, "Fetching the match", NULL);
    if (fetch_match(front, url, &match, &error)) {
        match.id = plan->match_id;
        front->scene.has_public_id = TRUE;
        front_set_place(front, "replay from %s", address);
        front_show_match(front, NEWS_START, &match, SEAT_NONE);
        scene_review(&front->scene);
        while (front_ask(front, &(Question){.kind = ASK_BROWSE}).kind != ANSWER_QUIT)
            continue;
    } else if (error) {
        g_prefix_error(&error, "cannot fetch %s: ", url);
        front_fail(front, error->message);
    }
}
