/* One blocking connection, with a transcript of every write and every read. */
#pragma once

#include <glib.h>

typedef struct {
    int fd;
    gboolean trace;
    GString *input;     /* Received, and not yet understood. */
    GString *latest;    /* The input as it stood when it last grew. */
    size_t first_read;  /* How much of the input came first, if none of it has been taken. */
    gboolean has_ended; /* The other side has closed. */
    GQueue transcript;  /* The latest lines, escaped. */
} Wire;

/* Takes the descriptor. */
void wire_init(Wire *wire, int fd, gboolean trace);
void wire_clear(Wire *wire);

/* One write. A failure shows as the end of the input. */
void wire_send(Wire *wire, const char *message);

/* One read. FALSE if the deadline passes first, or nothing more can come. */
gboolean wire_receive(Wire *wire, gint64 deadline_ms);

/* Notices a close that comes by then with nothing before it. */
void wire_await_close(Wire *wire, gint64 deadline_ms);

/* The other side's recv() now returns no bytes, and we can still see it close. */
void wire_hang_up(Wire *wire);

/* Whether it holds more than any message, and so takes no more. */
gboolean wire_is_full(const Wire *wire);

gint64 wire_now_ms(void);

/* Whether the descriptor has something to read or accept by then. */
gboolean wire_await(int fd, gint64 deadline_ms);
