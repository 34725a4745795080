/* The client's side of the full level. full_connection.c keeps the connection up, full_lines.c
 * handles the host's lines, and full_requests.c writes requests. */
#pragma once

#include "client/protocol_private.h"
#include "proto/line.h"

typedef enum {
    FULL_CONNECTING,
    FULL_BACKING_OFF, /* Waiting before the next attempt. */
    FULL_GREETING,
    FULL_CATCHING_UP, /* Reading the replay after a resume, which ends at our ping's answer. */
    FULL_READY,
} FullPhase;

typedef struct {
    ClientProtocol protocol;

    FullPhase phase;
    gboolean was_welcomed;
    char *resume;          /* The secret for the next hello, or NULL. */
    gboolean is_forgotten; /* The host no longer knows our seat or series. */
    gint64 give_up_at_ms;  /* When to stop reconnecting; else TIME_NEVER. */
    gint64 backoff_ms;
    gboolean is_pinging;

    /* The request that is not yet fulfilled. It is sent again after a resume. */
    ClientRequest pending;
    gboolean is_pending_sent; /* On the current connection. */
    gboolean is_move_unanswered;
    gboolean may_again_fail; /* We sent `again` just as the opponent left. */
    gboolean has_series;
    guint64 last_played_id;
    gboolean was_match_replayed;
} FullClient;

/* Starts or goes on reconnecting, where that is possible; else closes. */
void full_reconnect(FullClient *full, const char *why);

void full_send_hello(FullClient *full);
void full_send_ping(FullClient *full);
void full_request(ClientProtocol *protocol, const ClientRequest *request);
void full_move(ClientProtocol *protocol, Move move);
/* Sends the pending request, unless this connection has already carried it. */
void full_send_pending(FullClient *full);

/* `quoted` is the whole line, for errors. */
void full_handle_line(FullClient *full, const Line *line, const char *quoted);
/* The code and text of an `error` line. An unknown code reads as unavailable. */
ClientEvent full_read_refusal(const Line *line);
/* Call it when the replay ends. Ends the match and the series if the host has lost them. */
void full_finish_catching_up(FullClient *full);
