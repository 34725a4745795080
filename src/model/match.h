/* One match: its players, its moves and how it ended. */
#pragma once

#include "base/name.h"
#include "games/board.h"

typedef enum {
    REASON_NONE, /* The match has not ended. */
    REASON_RULES,
    REASON_RESIGNED,
    REASON_TIMEOUT,
    REASON_ABANDONED,
    REASON_ILLEGAL_MOVE,
    REASON_CRASHED,
    REASON_ABORTED,
} Reason;
#define N_REASONS (REASON_ABORTED + 1)

typedef struct {
    guint64 id;
    Board board;
    char names[2][NAME_SIZE]; /* By seat. */
    Reason reason;
    Seat winner;          /* SEAT_NONE while live, in a tie and when aborted. */
    gboolean rated;       /* Moves ratings, unless it is aborted. */
    gboolean provisional; /* The board is only the likelier reading of a lab client's moves. */
    gint64 started_at_ms; /* Since 1970, in UTC. */
    gint64 ended_at_ms;   /* 0 while live. */
    char *detail;         /* Printable ASCII that explains an unusual end, or NULL. Owned. */
} Match;

/* What happened to a match, as its observers hear it. */
typedef enum {
    MATCH_STARTED,
    MATCH_MOVED,
    MATCH_CORRECTED, /* The board was replaced, not extended. */
    MATCH_ENDED,     /* The result is known, but not yet on disk. */
    MATCH_RECORDED,
} MatchChange;

Match *match_copy(const Match *match);
void match_free(Match *match);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Match, match_free)

/* SEAT_NONE once it has ended, for whatever reason. */
Seat match_turn(const Match *match);

/* The name of whoever made the latest move, or NULL. */
const char *match_last_mover(const Match *match);

/* Whether it has ended with a result that counts in the totals. */
gboolean match_counts(const Match *match);

typedef enum {
    RESULT_NONE,
    RESULT_WIN,
    RESULT_LOSS,
    RESULT_TIE,
} Result;

/* RESULT_NONE for SEAT_NONE, and for a match that does not count. */
Result match_result_for(const Match *match, Seat seat);

/* The protocol's words. REASON_NONE has none, and gives NULL. */
const char *reason_name(Reason reason);
gboolean reason_from_name(const char *name, Reason *reason);
const char *result_name(Result result);

/* One player's results. */
typedef struct {
    guint64 played;
    guint64 wins;
    guint64 losses;
    guint64 ties;
} Tally;

void tally_add(Tally *tally, Result result);
