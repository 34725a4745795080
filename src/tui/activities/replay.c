/* noughts replay */
#include "client/http_get.h"
#include "tui/activities/activities.h"
#include "tui/activities/stored_match.h"

/* The thread's own copy, since a user who quits does not wait for it. */
typedef struct {
    Address http;
    guint64 match_id;
} Order;

static void fetch_in_thread(GTask *task, void *source, void *data, GCancellable *cancellable)
{
    const Order *order = data;
    g_autofree char *path = g_strdup_printf("/matches/%" G_GUINT64_FORMAT, order->match_id);
    GError *error = NULL;
    g_autoptr(JsonObject) object = http_get_object(&order->http, path, &error);
    Match match;
    if (object && stored_match_read(object, &match, &error))
        g_task_return_pointer(task, g_memdup2(&match, sizeof match), g_free);
    else
        g_task_return_error(task, error);
}

static void on_fetched(GObject *source, GAsyncResult *result, void *front)
{
    front_wake(front);
}

/* NULL with no error if the user quit. */
static Match *fetch(Front *front, const Plan *plan, GError **error)
{
    Order order = {plan->http, plan->match_id};
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_fetched, front);
    g_task_set_task_data(task, g_memdup2(&order, sizeof order), g_free);
    g_task_run_in_thread(task, fetch_in_thread);
    while (!g_task_get_completed(task)) {
        if (front_ask(front, &(Question){.kind = ASK_NOTHING}).kind == ANSWER_QUIT)
            return NULL;
    }
    return g_task_propagate_pointer(task, error);
}

void activity_replay(Front *front, Plan *plan)
{
    g_autofree char *address = address_format(&plan->http);
    g_autofree char *title =
        g_strdup_printf("Fetching match %" G_GUINT64_FORMAT " from %s", plan->match_id, address);
    front_show_page(front, title, NULL);
    g_autoptr(GError) error = NULL;
    g_autofree Match *match = fetch(front, plan, &error);
    if (error)
        front_fail(front, error->message);
    if (!match)
        return;

    match->id = plan->match_id;
    front->scene.has_public_id = TRUE;
    front_set_place(front, "replay");
    front_show_match(front, NEWS_START, match, SEAT_NONE);
    scene_review(&front->scene);
    while (front_ask(front, &(Question){.kind = ASK_BROWSE}).kind != ANSWER_QUIT)
        continue;
}
