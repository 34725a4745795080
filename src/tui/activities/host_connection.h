/* A connection to a host that applies each event to the UiState. Each event also ends the open
 * question, so that the activity can look at the fields below. */
#pragma once

#include "client/client.h"
#include "tui/ui.h"

typedef struct {
    Ui *ui;
    /* Called for each event after the UiState is updated; or NULL. */
    ClientListener listener;
    void *data;
    gboolean is_in_tournament; /* Each match is then a series of its own. */

    Reactor *reactor;
    Client *client;
    gboolean has_clock;
    gboolean is_welcomed;
    gboolean is_reconnecting;
    gboolean was_set_back; /* The latest outage cost moves, or the match. */
    /* The move that we sent, until the board changes. A restart may have dropped it. */
    gboolean has_move_under_way;
    Move move_under_way;
    gboolean is_waiting; /* The host has said that there is no opponent yet. */
    gboolean has_offer;  /* The opponent wants a rematch. */
    gboolean has_left;   /* The opponent has ended the series. */
    char *refusal;       /* Why the latest request came to nothing, or NULL. */
    char *close_reason;  /* Why the connection closed; NULL while it is open. */
    ClientEnd end;
    GQueue challenges; /* Those not answered yet, oldest first. */
} HostConnection;

/* Set only the first group of fields beforehand. Takes over `fd`, or connects if that is -1.
 * Returns whether the host welcomed us; if not, `close_reason` is set or the user has quit. */
gboolean host_connection_open(HostConnection *conn, const ClientOptions *options, int fd);

/* Says goodbye, which gives up any match. The connection may be opened again. */
void host_connection_close(HostConnection *conn);

/* Queues a CLIENT_CHALLENGE, or declines it if the queue is full. */
void challenges_add(HostConnection *conn, const ClientEvent *event);

void challenges_decline_all(HostConnection *conn);

/* Asks the user about the oldest, as "NAME VERB, for GAME. Accept?". After ANSWER_YES either the
 * match has started, or the connection's `refusal` or `close_reason` is set. */
AnswerKind challenges_answer(HostConnection *conn, const char *verb);
