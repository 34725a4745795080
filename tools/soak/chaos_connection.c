#include "tools/soak/chaos_connection.h"

#include "tools/soak/transports.h"

#include <string.h>

#define LONGEST_HOLD_MS 10
#define LONGEST_PAUSE_MS 300

static void release_held(void *data)
{
    ChaosConnection *conn = data;
    timer_stop(&conn->release);
    if (conn->held->len > 0)
        connection_send(conn->connection, conn->held->str, conn->held->len);
    g_string_truncate(conn->held, 0);
}

static void resume_reading(void *data)
{
    connection_set_paused(((ChaosConnection *)data)->connection, FALSE);
}

static void mark_active(ChaosConnection *conn)
{
    conn->active_at_ms = timers_now_ms(reactor_timers(conn->soak->reactor));
}

static void received(void *data, const char *bytes, size_t length)
{
    ChaosConnection *conn = data;
    mark_active(conn);
    g_string_append_len(conn->input, bytes, (gssize)length);
    conn->changed(conn->data);
}

static void input_ended(void *data)
{
    ChaosConnection *conn = data;
    conn->has_input_ended = TRUE;
    conn->changed(conn->data);
}

static void forget_connection(ChaosConnection *conn)
{
    conn->connection = NULL;
    timer_stop(&conn->release);
    timer_stop(&conn->resume_reading);
    g_string_truncate(conn->held, 0);
}

static void ended(void *conn, ConnectionEnd how)
{
    forget_connection(conn);
    input_ended(conn);
}

void chaos_init(ChaosConnection *conn, Soak *soak, void (*changed)(void *data), void *data)
{
    *conn = (ChaosConnection){.soak = soak, .changed = changed, .data = data};
    conn->input = g_string_new(NULL);
    conn->held = g_string_new(NULL);
    conn->last_sent = g_string_new(NULL);
    timer_init(&conn->release, reactor_timers(soak->reactor), release_held, conn);
    timer_init(&conn->resume_reading, reactor_timers(soak->reactor), resume_reading, conn);
}

void chaos_clear(ChaosConnection *conn)
{
    chaos_close(conn);
    g_string_free(conn->input, TRUE);
    g_string_free(conn->held, TRUE);
    g_string_free(conn->last_sent, TRUE);
}

gboolean chaos_open(ChaosConnection *conn, GError **error)
{
    static const ConnectionHandler handler = {
        .received = received, .input_ended = input_ended, .ended = ended};
    Soak *soak = conn->soak;
    if (soak->settings->kills)
        conn->transport = rng_below(&soak->rng, conn->is_lab ? VIA_WEBSOCKET : N_TRANSPORTS);
    mark_active(conn);
    conn->connection = transport_connect(soak, conn->transport, &handler, conn, error);
    soak->connections[conn->transport] += conn->connection != NULL;
    return conn->connection != NULL;
}

void chaos_close(ChaosConnection *conn)
{
    if (conn->connection) {
        release_held(conn);
        connection_free(conn->connection);
    }
    forget_connection(conn);
    g_string_truncate(conn->input, 0);
    conn->has_input_ended = FALSE;
}

/* A WebSocket message is a whole line. */
static gboolean can_split(const ChaosConnection *conn)
{
    return conn->transport != VIA_WEBSOCKET;
}

void chaos_send_whole(ChaosConnection *conn, const char *text)
{
    if (!conn->connection)
        return;
    g_string_assign(conn->last_sent, text);
    g_string_append(conn->held, text);
    if (can_split(conn) || g_str_has_suffix(text, "\n"))
        release_held(conn);
}

void chaos_send(ChaosConnection *conn, const char *text)
{
    Soak *soak = conn->soak;
    if (!conn->connection)
        return;
    g_string_assign(conn->last_sent, text);
    size_t length = strlen(text);
    size_t now = length;
    if (soak_inject_fault(soak, FAULT_GLUED))
        now = 0;
    else if (length > 1 && can_split(conn) && soak_inject_fault(soak, FAULT_SPLIT))
        now = 1 + rng_below(&soak->rng, (guint32)length - 1);

    g_string_append_len(conn->held, text, (gssize)now);
    if (now > 0)
        release_held(conn);
    if (now < length) {
        g_string_append(conn->held, text + now);
        timer_start(&conn->release, 1 + rng_below(&soak->rng, LONGEST_HOLD_MS));
    }
    if (soak_inject_fault(soak, FAULT_SLOW_READ)) {
        connection_set_paused(conn->connection, TRUE);
        timer_start(&conn->resume_reading, rng_below(&soak->rng, LONGEST_PAUSE_MS));
    }
}

gboolean chaos_is_delaying(const ChaosConnection *conn)
{
    return timer_is_running(&conn->release) || timer_is_running(&conn->resume_reading);
}
