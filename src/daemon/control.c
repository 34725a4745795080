#include "base/error.h"
#include "daemon/control_order.h"
#include "daemon/control_socket.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define LIMIT_CONTROL_LINE_BYTES (LIMIT_CONTROL_NAMES * (NAME_SIZE + sizeof(SecretHash)) + 16)

static void free_if_done(Order *order)
{
    if (order->connection || order->is_with_store)
        return;
    if (order->control)
        g_queue_remove(&order->control->orders, order);
    g_string_free(order->line, TRUE);
    json_writer_free(order->answer);
    g_strfreev(order->names);
    g_free(order->token_hashes);
    g_free(order);
}

void order_finish(Order *order, const GError *error)
{
    if (order->connection) {
        if (error)
            json_put_text(order->answer, "error", error->message);
        const char *text = json_end(order->answer);
        connection_send(order->connection, text, strlen(text));
        connection_send(order->connection, "\n", 1);
        connection_close(order->connection);
    }
    free_if_done(order);
}

static void on_received(void *data, const char *bytes, size_t length)
{
    Order *order = data;
    if (order->is_with_store)
        return;
    const char *end = memchr(bytes, '\n', length);
    g_string_append_len(order->line, bytes, end ? end - bytes : (gssize)length);
    if (order->line->len > LIMIT_CONTROL_LINE_BYTES) {
        g_autoptr(GError) error = NULL;
        fail(&error, "the order is too long: the limit is %d names", LIMIT_CONTROL_NAMES);
        order_finish(order, error);
    } else if (end) {
        timer_stop(&order->patience);
        order_run(order);
    }
}

/* Half an order is never carried out. */
static void give_up(void *data)
{
    Order *order = data;
    if (!order->is_with_store)
        connection_close(order->connection);
}

static void on_ended(void *data, ConnectionEnd how)
{
    Order *order = data;
    timer_stop(&order->patience);
    order->connection = NULL;
    free_if_done(order);
}

static void on_accepted(void *data, int fd, const struct sockaddr_storage *from)
{
    static const ConnectionHandler handler = {
        .received = on_received, .input_ended = give_up, .ended = on_ended};
    Control *control = data;
    if (control->orders.length >= LIMIT_CONTROL_CONNECTIONS) {
        close(fd);
        return;
    }
    Order *order = g_new0(Order, 1);
    order->control = control;
    order->line = g_string_new(NULL);
    order->answer = json_begin(NULL);
    order->connection = connection_new(control->reactor, fd, &handler, order);
    if (order->connection) {
        g_queue_push_tail(&control->orders, order);
        timer_init(&order->patience, reactor_timers(control->reactor), give_up, order);
        timer_start(&order->patience, LIMIT_CONTROL_REQUEST_MS);
    }
    free_if_done(order);
}

static gboolean start_listening(Control *control, GError **error)
{
    control->reactor = reactor_new(g_main_context_get_thread_default(), error);
    if (!control->reactor)
        return FALSE;
    int fd = control_socket_listen(control->state_dir);
    if (fd < 0)
        return fail(error, "cannot make the control socket in %s: %s", control->state_dir,
                    g_strerror(errno));
    control->listener = listener_new(control->reactor, fd, on_accepted, control, error);
    return control->listener != NULL;
}

Control *control_open(const char *state_dir, Server *server, ServerDrainedFunc drained, void *data,
                      GError **error)
{
    Control *control = g_new0(Control, 1);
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

void control_close(Control *control)
{
    for (Order *order; (order = g_queue_pop_head(&control->orders));) {
        timer_stop(&order->patience);
        g_clear_pointer(&order->connection, connection_free);
        order->control = NULL;
        free_if_done(order);
    }
    g_autofree char *path = control_socket_path(control->state_dir);
    unlink(path);
    g_clear_pointer(&control->listener, listener_free);
    g_clear_pointer(&control->reactor, reactor_free);
    g_free(control->state_dir);
    g_free(control);
}
