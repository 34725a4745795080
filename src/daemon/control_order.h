/* One order, between the socket that carries it (control.c) and its work (control_order.c). */
#pragma once

#include "base/json_writer.h"
#include "daemon/control.h"
#include "net/connection.h"
#include "net/listener.h"

struct Control {
    Server *server;
    ServerDrainedFunc drained;
    void *drained_data;
    gboolean is_draining;
    gint64 started_us;
    char *state_dir;
    Reactor *reactor;
    Listener *listener;
    GQueue orders;
};

/* Lives until its connection has gone and the store has answered. */
typedef struct {
    Control *control;       /* NULL once that has closed. */
    Connection *connection; /* NULL once it has gone. */
    Timer patience;
    GString *line;
    JsonWriter *answer; /* An open object. */

    /* Of a change that the store is writing. */
    GStrv names;
    SecretHash *token_hashes; /* NULL when the names are being opened. */
    gboolean is_with_store;
} Order;

/* Carries out the line, and calls order_finish() now or once the store has answered. */
void order_run(Order *order);

/* Sends the answer, or the error if there is one. May free the order. */
void order_finish(Order *order, const GError *error);
