/* The full level, in three parts: full_link.c keeps a connection, full_lines.c reads what a
 * welcomed client hears, and full_requests.c writes what it asks. */
#pragma once

#include "client/engine_private.h"
#include "proto/line.h"

typedef enum {
    LINK_DIALLING,
    LINK_RESTING, /* Until the next dial. */
    LINK_GREETING,
    LINK_CATCHING_UP, /* On a resume's replay, which ends where our ping is answered. */
    LINK_UP,
} Link;

typedef struct {
    Engine engine;

    Link link;
    gboolean was_welcomed;
    char *resume;          /* The secret for the next hello, or NULL. */
    gboolean is_forgotten; /* The host no longer knows our seat or series. */
    gint64 due_ms;         /* Of the next dial, the welcome, the next ping or its answer. */
    gint64 give_up_at_ms;  /* On reconnecting; else TIME_NEVER. */
    gint64 rest_ms;
    gboolean is_pinging;

    /* What we asked and have not yet had, to ask again after a resume. */
    Request wish;
    gboolean is_wish_heard; /* By the host, on this connection. */
    gboolean is_move_unanswered;
    gboolean may_again_bounce; /* It crossed the opponent's leaving. */
    gboolean has_series;
    guint64 last_played_id;
    gboolean was_match_replayed;
} Full;

/* Starts or goes on reconnecting, where that is possible; else closes. */
void full_lose_link(Full *full, const char *why);

void full_send_hello(Full *full);
void full_send_ping(Full *full);
void full_request(Engine *engine, const Request *request);
void full_move(Engine *engine, Move move);
/* Sends the wish, unless the host has it already. */
void full_repeat_wish(Full *full);

/* `quoted` is the whole line, for errors. */
void full_hear(Full *full, const Line *line, const char *quoted);
/* The code and text of an `error` line. An unknown code reads as unavailable. */
ClientEvent full_read_refusal(const Line *line);
/* The replay is over: settles what the host did not mention. */
void full_finish_catching_up(Full *full);
