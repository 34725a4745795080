/* A bot's connection. Under --chaos it splits and glues what is sent, and is slow to read. */
#pragma once

#include "net/connection.h"
#include "tools/soak/soak.h"

typedef struct {
    Soak *soak;
    Connection *connection; /* NULL while it is closed. */
    SoakTransport transport;
    gboolean is_lab; /* WebSocket carries only the full protocol. */
    GString *input;  /* Its owner erases what it has read. */
    GString *held;   /* Output that chaos is keeping back. */
    Timer release;
    Timer resume_reading;
    gint64 active_at_ms;
    gboolean has_input_ended;
    void (*changed)(void *data); /* There is more input, or its end. */
    void *data;
    GString *last_sent;
} ChaosConnection;

void chaos_init(ChaosConnection *conn, Soak *soak, void (*changed)(void *data), void *data);
void chaos_clear(ChaosConnection *conn);

/* With --kills, by a transport picked at random. */
gboolean chaos_open(ChaosConnection *conn, GError **error);
/* At once, though what was sent goes out first. */
void chaos_close(ChaosConnection *conn);

void chaos_send(ChaosConnection *conn, const char *text);
/* In one write: for a lab client's name, whose end a host can only tell by silence. */
void chaos_send_whole(ChaosConnection *conn, const char *text);

/* Whether chaos is adding a delay of its own. */
gboolean chaos_is_delaying(const ChaosConnection *conn);
