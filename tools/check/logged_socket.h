/* A blocking socket (sock) that keeps a transcript of every write and every read. */
#pragma once

#include "tools/check/transcript.h"

typedef struct {
    int fd;
    gboolean trace;
    GString *input;     /* Received, and not yet understood. */
    GString *latest;    /* The input as it stood when it last grew. */
    size_t first_read;  /* How much of the input came first, if none of it has been taken. */
    gboolean has_ended; /* The other side has closed. */
    GQueue transcript;  /* The latest lines, escaped. */
    Transcript *record; /* Or NULL. A host may set it, to keep every byte. */
} LoggedSocket;

/* Takes the descriptor. */
void sock_init(LoggedSocket *sock, int fd, gboolean trace);
void sock_clear(LoggedSocket *sock);

/* One write. A failure shows as the end of the input. */
void sock_send(LoggedSocket *sock, const char *message);

/* One read. FALSE if the deadline passes first, or nothing more can come. */
gboolean sock_receive(LoggedSocket *sock, gint64 deadline_ms);

/* Sets has_ended if the other side closes by the deadline without sending more. */
void sock_await_close(LoggedSocket *sock, gint64 deadline_ms);

/* The other side's recv() now returns no bytes, and we can still see it close. */
void sock_hang_up(LoggedSocket *sock);

/* Whether it holds more than any message, and so takes no more. */
gboolean sock_is_full(const LoggedSocket *sock);

gint64 monotonic_ms(void);

/* Whether the descriptor has something to read or accept by then. */
gboolean await_readable(int fd, gint64 deadline_ms);
