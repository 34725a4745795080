/* A bot's connection. Under --chaos it splits and glues what is sent, and is slow to read. */
#pragma once

#include "net/connection.h"
#include "tools/soak/soak.h"

typedef struct {
    Soak *soak;
    Connection *connection; /* NULL while it is closed. */
    GString *input;         /* Its owner erases what it has read. */
    GString *held;          /* Output that chaos is keeping back. */
    Timer release;
    Timer resume_reading;
    gint64 active_at_ms;
    gboolean has_input_ended;
    void (*changed)(void *data); /* There is more input, or its end. */
    void *data;
    GString *last_sent;
} Wire;

void wire_init(Wire *wire, Soak *soak, void (*changed)(void *data), void *data);
void wire_clear(Wire *wire);

gboolean wire_open(Wire *wire, GError **error);
/* At once, though what was sent goes out first. */
void wire_close(Wire *wire);

void wire_send(Wire *wire, const char *text);
/* In one write: for a lab client's name, whose end a host can only tell by silence. */
void wire_send_whole(Wire *wire, const char *text);

/* Whether chaos is adding a delay of its own. */
gboolean wire_is_dawdling(const Wire *wire);
