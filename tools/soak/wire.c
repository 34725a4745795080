#include "tools/soak/wire.h"

#include "base/error.h"
#include "net/socket.h"

#include <errno.h>
#include <string.h>

#define LONGEST_HOLD_MS 10
#define LONGEST_PAUSE_MS 300

static void release_held(void *data)
{
    Wire *wire = data;
    timer_stop(&wire->release);
    if (wire->held->len > 0)
        connection_send(wire->connection, wire->held->str, wire->held->len);
    g_string_truncate(wire->held, 0);
}

static void resume_reading(void *data)
{
    connection_set_paused(((Wire *)data)->connection, FALSE);
}

static void mark_active(Wire *wire)
{
    wire->active_at_ms = timers_now_ms(reactor_timers(wire->soak->reactor));
}

static void received(void *data, const char *bytes, size_t length)
{
    Wire *wire = data;
    mark_active(wire);
    g_string_append_len(wire->input, bytes, (gssize)length);
    wire->changed(wire->data);
}

static void input_ended(void *data)
{
    Wire *wire = data;
    wire->has_input_ended = TRUE;
    wire->changed(wire->data);
}

static void forget_connection(Wire *wire)
{
    wire->connection = NULL;
    timer_stop(&wire->release);
    timer_stop(&wire->resume_reading);
    g_string_truncate(wire->held, 0);
}

static void ended(void *wire, ConnectionEnd how)
{
    forget_connection(wire);
    input_ended(wire);
}

void wire_init(Wire *wire, Soak *soak, void (*changed)(void *data), void *data)
{
    *wire = (Wire){.soak = soak, .changed = changed, .data = data};
    wire->input = g_string_new(NULL);
    wire->held = g_string_new(NULL);
    wire->last_sent = g_string_new(NULL);
    timer_init(&wire->release, reactor_timers(soak->reactor), release_held, wire);
    timer_init(&wire->resume_reading, reactor_timers(soak->reactor), resume_reading, wire);
}

void wire_clear(Wire *wire)
{
    wire_close(wire);
    g_string_free(wire->input, TRUE);
    g_string_free(wire->held, TRUE);
    g_string_free(wire->last_sent, TRUE);
}

gboolean wire_open(Wire *wire, GError **error)
{
    static const ConnectionHandler handler = {
        .received = received, .input_ended = input_ended, .ended = ended};
    int fd = socket_connect(&wire->soak->settings->address, error);
    if (fd < 0)
        return FALSE;
    mark_active(wire);
    wire->connection = connection_new(wire->soak->reactor, fd, &handler, wire);
    return wire->connection || fail(error, "cannot watch a socket: %s", g_strerror(errno));
}

void wire_close(Wire *wire)
{
    if (wire->connection) {
        release_held(wire);
        connection_free(wire->connection);
    }
    forget_connection(wire);
    g_string_truncate(wire->input, 0);
    wire->has_input_ended = FALSE;
}

void wire_send_whole(Wire *wire, const char *text)
{
    if (!wire->connection)
        return;
    g_string_assign(wire->last_sent, text);
    g_string_append(wire->held, text);
    release_held(wire);
}

void wire_send(Wire *wire, const char *text)
{
    Soak *soak = wire->soak;
    if (!wire->connection)
        return;
    g_string_assign(wire->last_sent, text);
    size_t length = strlen(text);
    size_t now = length;
    if (soak_draw_fault(soak, FAULT_GLUED))
        now = 0;
    else if (length > 1 && soak_draw_fault(soak, FAULT_SPLIT))
        now = 1 + rng_below(&soak->rng, (guint32)length - 1);

    g_string_append_len(wire->held, text, (gssize)now);
    if (now > 0)
        release_held(wire);
    if (now < length) {
        g_string_append(wire->held, text + now);
        timer_start(&wire->release, 1 + rng_below(&soak->rng, LONGEST_HOLD_MS));
    }
    if (soak_draw_fault(soak, FAULT_SLOW_READ)) {
        connection_set_paused(wire->connection, TRUE);
        timer_start(&wire->resume_reading, rng_below(&soak->rng, LONGEST_PAUSE_MS));
    }
}

gboolean wire_is_dawdling(const Wire *wire)
{
    return timer_is_running(&wire->release) || timer_is_running(&wire->resume_reading);
}
