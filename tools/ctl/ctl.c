#include "tools/ctl/ctl.h"

#include "base/error.h"
#include "daemon/control_socket.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

G_DEFINE_QUARK(ctl_no_daemon_error, ctl_no_daemon_error)

static void explain_no_daemon(const char *state_dir, int cause, GError **error)
{
    if (cause == ENOENT || cause == ECONNREFUSED)
        g_set_error(error, CTL_NO_DAEMON_ERROR, 0,
                    "noughtsd is not running with the state directory %s; start it, or name its "
                    "directory with --state-dir",
                    state_dir);
    else
        fail(error, "cannot reach noughtsd in %s: %s%s", state_dir, g_strerror(cause),
             cause == EACCES ? "; run this as the user who runs the server, or with sudo" : "");
}

static gboolean exchange(int fd, const char *request, GString *answer, GError **error)
{
    g_autofree char *line = g_strconcat(request, "\n", NULL);
    ssize_t n_bytes = 0;
    for (const char *rest = line; *rest && n_bytes >= 0; rest += MAX(n_bytes, 0))
        n_bytes = write(fd, rest, strlen(rest));
    char chunk[LIMIT_READ_BYTES];
    while (n_bytes > 0 && answer->len < LIMIT_OUTPUT_BYTES) {
        n_bytes = read(fd, chunk, sizeof chunk);
        g_string_append_len(answer, chunk, MAX(n_bytes, 0));
        if (g_str_has_suffix(answer->str, "\n"))
            return TRUE;
    }
    return fail(error, "noughtsd %s; the request may or may not take effect",
                n_bytes < 0 && errno == EAGAIN ? "does not answer" : "hung up without an answer");
}

JsonObject *ctl_ask(const char *state_dir, const char *request, GError **error)
{
    int fd = control_socket_connect(state_dir);
    if (fd < 0) {
        explain_no_daemon(state_dir, errno, error);
        return NULL;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    gboolean is_answered = exchange(fd, request, text, error);
    close(fd);
    g_autoptr(JsonNode) root = is_answered ? json_read(text->str, error) : NULL;
    if (!root)
        return NULL;
    const char *refusal = "the server's answer could not be understood";
    if (JSON_NODE_HOLDS_OBJECT(root))
        refusal =
            json_object_get_string_member_with_default(json_node_get_object(root), "error", "");
    if (!*refusal)
        return json_node_dup_object(root);
    fail(error, "%s", refusal);
    return NULL;
}

void offline_change_done(void *data, const GError *cause)
{
    *(OfflineChange *)data = (OfflineChange){TRUE, cause ? g_error_copy(cause) : NULL};
}

gboolean offline_change_finish(OfflineChange *change, Store *store, const char *state_dir,
                               GError **error)
{
    store_close(store, LIMIT_CONTROL_ANSWER_MS, NULL);
    g_autoptr(GError) cause = change->error;
    if (!change->is_answered)
        return fail(error, "the disk does not answer; the change may or may not take effect");
    if (cause)
        return fail(error, CONTROL_UNSAVED_FORMAT, cause->message);
    fprintf(stderr,
            "noughtsctl: noughtsd is not running; the change takes effect when it starts with %s\n",
            state_dir);
    return TRUE;
}

void ctl_json_put_totals(JsonWriter *json, const Totals *totals)
{
    json_put_int(json, "played", (gint64)totals->played);
    json_put_int(json, "first_wins", (gint64)totals->first_wins);
    json_put_int(json, "second_wins", (gint64)totals->second_wins);
    json_put_int(json, "ties", (gint64)totals->ties);
    json_put_int(json, "aborted", (gint64)totals->aborted);
}

void ctl_print_totals(const Totals *totals)
{
    printf("played: %" G_GUINT64_FORMAT " (first wins %" G_GUINT64_FORMAT
           ", second wins %" G_GUINT64_FORMAT ", ties %" G_GUINT64_FORMAT
           "); aborted: %" G_GUINT64_FORMAT "\n",
           totals->played, totals->first_wins, totals->second_wins, totals->ties, totals->aborted);
}
