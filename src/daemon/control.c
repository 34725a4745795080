/* Accepts control connections, reads one request from each and sends its answer. */
#include "base/error.h"
#include "daemon/control_request.h"
#include "daemon/control_socket.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static void free_if_done(ControlRequest *request)
{
    if (request->connection || request->is_saving)
        return;
    if (request->control)
        g_queue_remove(&request->control->requests, request);
    g_string_free(request->line, TRUE);
    json_writer_free(request->answer);
    g_clear_pointer(&request->registrations, g_array_unref);
    g_free(request->ban_target);
    g_free(request);
}

void control_request_finish(ControlRequest *request, const GError *error)
{
    request->is_saving = FALSE;
    if (request->connection) {
        if (error)
            json_put_text(request->answer, "error", error->message);
        const char *text = json_end(request->answer);
        connection_send(request->connection, text, strlen(text));
        connection_send(request->connection, "\n", 1);
        connection_close(request->connection);
    }
    free_if_done(request);
}

void control_request_finish_write(ControlRequest *request, const GError *cause)
{
    g_autoptr(GError) error = NULL;
    if (cause)
        fail(&error, CONTROL_UNSAVED_FORMAT, cause->message);
    control_request_finish(request, error);
}

static void on_received(void *data, const char *bytes, size_t length)
{
    ControlRequest *request = data;
    if (request->is_saving)
        return;
    const char *end = memchr(bytes, '\n', length);
    g_string_append_len(request->line, bytes, end ? end - bytes : (gssize)length);
    if (request->line->len > LIMIT_CONTROL_LINE_BYTES) {
        g_autoptr(GError) error = NULL;
        fail(&error, "the request is too long: the limit is %d bytes", LIMIT_CONTROL_LINE_BYTES);
        control_request_finish(request, error);
    } else if (end) {
        timer_stop(&request->timeout);
        control_request_run(request);
    }
}

/* Drops a connection whose request is incomplete. */
static void give_up(void *data)
{
    ControlRequest *request = data;
    if (!request->is_saving)
        connection_close(request->connection);
}

static void on_ended(void *data, ConnectionEnd how)
{
    ControlRequest *request = data;
    timer_stop(&request->timeout);
    request->connection = NULL;
    free_if_done(request);
}

static void on_accepted(void *data, int fd, const struct sockaddr_storage *from)
{
    static const ConnectionHandler handler = {
        .received = on_received, .input_ended = give_up, .ended = on_ended};
    ControlServer *control = data;
    if (control->requests.length >= LIMIT_CONTROL_CONNECTIONS) {
        close(fd);
        return;
    }
    ControlRequest *request = g_new0(ControlRequest, 1);
    request->control = control;
    request->line = g_string_new(NULL);
    request->answer = json_begin(NULL);
    request->connection = connection_new(control->reactor, fd, &handler, request);
    if (request->connection) {
        g_queue_push_tail(&control->requests, request);
        timer_init(&request->timeout, reactor_timers(control->reactor), give_up, request);
        timer_start(&request->timeout, LIMIT_CONTROL_REQUEST_MS);
    }
    free_if_done(request);
}

static gboolean start_listening(ControlServer *control, GError **error)
{
    control->reactor = reactor_new(g_main_context_get_thread_default(), error);
    if (!control->reactor)
        return FALSE;
    timer_init(&control->drain_limit, reactor_timers(control->reactor), control->drained,
               control->drained_data);
    int fd = control_socket_listen(control->state_dir);
    if (fd < 0)
        return fail(error, "cannot make the control socket in %s: %s", control->state_dir,
                    g_strerror(errno));
    control->listener = listener_new(control->reactor, fd, on_accepted, control, error);
    return control->listener != NULL;
}

ControlServer *control_open(const char *state_dir, Server *server, ServerDrainedFunc drained,
                            void *data, GError **error)
{
    ControlServer *control = g_new0(ControlServer, 1);
    control->server = server;
    control->drained = drained;
    control->drained_data = data;
    control->started_us = g_get_monotonic_time();
    control->state_dir = g_strdup(state_dir);
    if (start_listening(control, error))
        return control;
    control_close(control);
    return NULL;
}

void control_close(ControlServer *control)
{
    for (ControlRequest *request; (request = g_queue_pop_head(&control->requests));) {
        timer_stop(&request->timeout);
        g_clear_pointer(&request->connection, connection_free);
        request->control = NULL;
        free_if_done(request);
    }
    timer_stop(&control->drain_limit);
    g_autofree char *path = control_socket_path(control->state_dir);
    unlink(path);
    g_clear_pointer(&control->listener, listener_free);
    g_clear_pointer(&control->reactor, reactor_free);
    g_free(control->state_dir);
    g_free(control);
}
