/* noughts replay: fetches a stored match over HTTP and steps through it. */
#include "client/http_get.h"
#include "tui/activities/activities.h"
#include "tui/activities/stored_match.h"

/* The thread's own copy, since a user who quits does not wait for it. */
typedef struct {
    Address http;
    guint64 match_id;
} MatchFetch;

static void fetch_in_thread(GTask *task, void *source, void *data, GCancellable *cancellable)
{
    const MatchFetch *request = data;
    g_autofree char *path = g_strdup_printf("/matches/%" G_GUINT64_FORMAT, request->match_id);
    GError *error = NULL;
    g_autoptr(JsonObject) object = http_get_object(&request->http, path, &error);
    Match match;
    if (object && stored_match_read(object, &match, &error))
        g_task_return_pointer(task, g_memdup2(&match, sizeof match), (GDestroyNotify)match_free);
    else
        g_task_return_error(task, error);
}

static void on_fetched(GObject *source, GAsyncResult *result, void *ui)
{
    ui_wake(ui);
}

/* NULL with no error if the user quit. */
static Match *fetch(Ui *ui, const ActivityArgs *args, GError **error)
{
    MatchFetch request = {args->http, args->match_id};
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_fetched, ui);
    g_task_set_task_data(task, g_memdup2(&request, sizeof request), g_free);
    g_task_run_in_thread(task, fetch_in_thread);
    while (!g_task_get_completed(task)) {
        if (ui_ask(ui, &(Question){.kind = ASK_NOTHING}).kind == ANSWER_QUIT)
            return NULL;
    }
    return g_task_propagate_pointer(task, error);
}

void activity_replay(Ui *ui, ActivityArgs *args)
{
    g_autofree char *address = address_format(&args->http);
    g_autofree char *title =
        g_strdup_printf("Fetching match %" G_GUINT64_FORMAT " from %s", args->match_id, address);
    ui_show_page(ui, title, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(Match) match = fetch(ui, args, &error);
    if (error)
        ui_fail(ui, error->message);
    if (!match)
        return;

    match->id = args->match_id;
    ui->state.has_public_id = TRUE;
    ui_set_location(ui, "replay");
    ui_show_match(ui, CHANGE_START, match, SEAT_NONE);
    ui->state.match.move_notes = match->move_notes;
    ui_start_review(ui);
    while (ui_ask(ui, &(Question){.kind = ASK_BROWSE}).kind != ANSWER_QUIT)
        continue;
    ui->state.match.move_notes = NULL;
}
