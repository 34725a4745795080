/* The client's side of the full level. full_connection.c keeps the connection up, full_lines.c
 * handles the host's lines, full_resume.c holds a replay against what we knew, full_requests.c
 * writes requests, and full_tournament.c keeps an entry in a tournament. */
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
    gboolean is_result_unsaved; /* That match's `over` said recorded=no. */

    gboolean was_match_replayed;
    gboolean was_end_replayed;
    int n_replayed;              /* The moves of our board that the replay has confirmed. */
    char *deferred_line;         /* It waits until the rewind that it caused has been taken. */
    gboolean has_newer_games;    /* The host does, and so it understands `watch all`. */
    gboolean is_watch_narrowed;  /* A follower is watching the interrupted match by its id. */
    gboolean is_series_doubtful; /* No match has started since the latest resume. */
    gboolean is_series_lost;     /* The host lost it, so a rematch is asked for with `play`. */
    gint64 renew_by_ms;          /* When to stop waiting for the opponent of such a rematch. */

    gboolean has_joined; /* The tournament of the options, on any connection. */
    gboolean is_join_unanswered;
} FullClient;

/* Starts or goes on reconnecting, where that is possible; else closes. */
void full_reconnect(FullClient *full, const char *why);

void full_send_hello(FullClient *full);
void full_send_ping(FullClient *full);
void full_request(ClientProtocol *protocol, const ClientRequest *request);
void full_send_watch(FullClient *full, guint64 match_id);
void full_send_cancel(FullClient *full);
void full_move(ClientProtocol *protocol, Move move);
/* Sends the pending request, unless this connection has already carried it. */
void full_send_pending(FullClient *full);

/* `quoted` is the whole line, for errors. */
void full_handle_line(FullClient *full, const Line *line, const char *quoted);
/* The code and text of an `error` line. An unknown code reads as unavailable. */
ClientEvent full_read_refusal(const Line *line);
void full_clear_pending(FullClient *full, ClientRequestKind kind);
const char *full_opponent(const FullClient *full);
void full_end_series(FullClient *full);

/* Call it after the welcome that follows a reconnection. */
void full_begin_catching_up(FullClient *full);
/* Call it before each line of the replay is handled. If the line shows that the host has lost
 * moves, this rewinds the board and returns TRUE; offer the line again after that event. */
gboolean full_rewind_before(FullClient *full, const Line *line);
/* Call it when the replay ends. Ends the match and the series if the host has lost them. */
void full_finish_catching_up(FullClient *full);
/* The host does not know our series. Ends it, or keeps it for renewal, as the options say. */
void full_lose_series(FullClient *full);
/* Ends a series whose opponent has not taken up its renewal in time. */
void full_check_renewal(FullClient *full);

/* Does nothing unless the options name a tournament. */
void full_send_join(FullClient *full);
const char *full_on_joined(FullClient *full, const Line *line);
/* Also for `cancelled`, which has no rank. */
const char *full_on_finished(FullClient *full, const Line *line);
void full_on_join_refused(FullClient *full, const ClientEvent *refused);
/* A tournament goes on without us. If the line shows that our match has ended unseen, this ends it
 * with no result and returns TRUE; offer the line again after that event. */
gboolean full_end_missed_match_before(FullClient *full, const Line *line);
