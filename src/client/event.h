/* The events and states of a client, at either protocol level. Every text is printable ASCII, every
 * name is well formed and every move is legal, whatever the host sent. */
#pragma once

#include "model/match.h"
#include "model/refusal.h"
#include "model/seek.h"
#include "model/series_stats.h"

typedef enum {
    CLIENT_WELCOMED,  /* name, our own. Once: now ask to play or watch. */
    CLIENT_WAITING,   /* seek, its rules alone */
    CLIENT_DECLINED,  /* name */
    CLIENT_CHALLENGE, /* name, seek */
    CLIENT_START, /* match. A player gets it once; a watcher again when the board is replaced. */
    CLIENT_TURN,  /* match, time_ms. Comes again after a resume, if it is still our turn. */
    CLIENT_MOVED, /* match, whose last move is the new one; ours too */
    CLIENT_OVER,  /* match, result, recorded. The statistics already count it. */
    /* match, result. The host lost the latest moves in a crash, and the match goes on from this
     * board. A result that it had not saved is lost too, and is taken out of the statistics. */
    CLIENT_REWOUND,
    CLIENT_MISSED_END, /* match: the one that we followed ended while the connection was down */
    CLIENT_OFFER,      /* name: the opponent wants a rematch */
    CLIENT_AWAY,       /* name */
    CLIENT_BACK,       /* name */
    CLIENT_LEFT,       /* name: the series is over */
    CLIENT_REFUSED,    /* refusal, text: a call changed nothing */
    CLIENT_COMMENT,    /* text: a line of the answer to client_who(), or a hint */
    /* text. The connection broke. Moves are refused until CLIENT_TURN; other calls are kept.
     * It comes again if the host returns with a certificate that cannot be trusted. */
    CLIENT_RECONNECTING,
    /* After whatever we missed. Waiting and watching are taken up again by themselves. If the host
     * has lost our match, it was aborted. If it has lost the series, CLIENT_LEFT ended that, unless
     * the options say to renew it. */
    CLIENT_RESUMED,
    CLIENT_JOINED,   /* Once: we are in the tournament of the options. Its matches start by
                        themselves. */
    CLIENT_FINISHED, /* rank, points: that tournament is over. The rank is 0 if it was cancelled. */
    CLIENT_CLOSED,   /* end, text. The last event. */
} ClientEventKind;

typedef enum {
    CLIENT_END_QUIT,        /* As we asked. */
    CLIENT_END_DISMISSED,   /* The host said goodbye, or a lab host closed between matches. */
    CLIENT_END_UNREACHABLE, /* There never was a connection. */
    CLIENT_END_REFUSED,     /* The host would not have us; see `refusal`. */
    CLIENT_END_LAB_HOST,    /* The answer to `hello` was no `welcome`: a dialect may work. */
    CLIENT_END_REPLACED,    /* Another connection took the seat, or the operator sent us away. */
    CLIENT_END_LOST,        /* It broke, and could not be resumed. */
    CLIENT_END_GARBLED,     /* The host broke the protocol or the rules. */
} ClientEnd;

typedef struct {
    ClientEventKind kind;
    const Match *match; /* As client_match() gives it. */
    const Seek *seek;
    const char *name;
    const char *text; /* For CLIENT_CLOSED, the cause and any advice, safe to show. */
    gint64 time_ms;   /* To the nearest deadline; 0 if there is none. */
    Result result;
    gboolean recorded; /* FALSE only if the host said that it could not save the result. */
    guint round;       /* Of CLIENT_START in a tournament. */
    guint rank;
    double points;
    Refusal refusal;
    ClientEnd end;
} ClientEvent;

typedef enum {
    CLIENT_IS_CONNECTING, /* For the first time, or again. */
    CLIENT_IS_IDLE,
    CLIENT_IS_WAITING, /* For an opponent, or for the answer to an offer. */
    CLIENT_IS_PLAYING,
    CLIENT_IS_WATCHING,
    CLIENT_IS_CLOSING, /* After client_quit(). */
    CLIENT_IS_CLOSED,
} ClientState;
