/* One lab client, as its host sees it: what stated.c and auto.c share. Private to this folder. */
#pragma once

#include "proto/handler.h"
#include "proto/lab/script.h"

typedef enum {
    PHASE_NAMELESS,
    PHASE_ASKING, /* For a match, which a person may take a while to accept. */
    PHASE_PLAYING,
    PHASE_OVER,
} Phase;

typedef struct Auto Auto;

typedef struct {
    Session *session;
    Script script;
    Auto *learner; /* NULL in a stated dialect. */

    Peer *peer;
    char name[NAME_SIZE];
    Phase phase;
    Board board;    /* As the hub last told it. */
    char *farewell; /* Why the host's side has ended the series, or NULL. */

    PendingInput input; /* Only during a step. */
    size_t n_seen;      /* Of the input's bytes, those that an earlier step saw. */
    size_t first_read;  /* Of the connection, while nothing has been consumed; else 0. */
    GString *received;  /* The input as it stood when it last grew. */
    GString *sent;      /* The latest message. */
    gint64 received_at_ms;
    gint64 sent_at_ms;
    gboolean spoke_last;
    gboolean has_noted_stall;
    Timer wake_timer;
} Lab;

/* Each returns what ProtocolHandler.step() does. */
gboolean stated_step(Lab *lab);
gboolean auto_step(Lab *lab);

Auto *auto_new(guint64 seed);
void auto_free(Auto *learner);

/* Goes on in `lines`, whatever dialect it began in. */
void stated_switch_to_lines(Lab *lab);

/* The input and the output. A wait that is not over wakes the session when it is. */
gboolean lab_is_quiet(Lab *lab, gint64 quiet_ms);
gboolean lab_may_send(Lab *lab);
void lab_send(Lab *lab, const char *bytes, size_t length);
void lab_consume(Lab *lab, size_t length);

/* The hub. A refusal closes the connection. */
void lab_join(Lab *lab);
void lab_ask_again(Lab *lab);
void lab_play(Lab *lab, Move move);

/* The client said that it quits. */
void lab_quit(Lab *lab);

/* Closes for a mistake of the client's, which loses any match that is being played. */
void lab_fail(Lab *lab, const char *expected, const char *cure);

/* Nothing can be done until the client sends what is expected, or with NULL until the host acts.
 * Closes if that can no longer happen. Returns FALSE. */
gboolean lab_wait(Lab *lab, const char *expected);

/* Gives up the peer, if there still is one. */
void lab_leave(Lab *lab);
