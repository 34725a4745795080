/* What a game's own engine provides. A game without one gets the generic search. An engine does no
 * I/O and reads no clock: unless it is stopped, the same calls give the same answers. */
#pragma once

#include "ai/stop_check.h"
#include "games/board.h"

/* What perfect play brings the side to move. */
typedef enum {
    VALUE_LOSS,
    VALUE_TIE,
    VALUE_WIN,
    VALUE_UNKNOWN,
} Value;

typedef struct {
    Move best;    /* Always legal, however early the search was stopped. It keeps a known value. */
    Value value;  /* VALUE_UNKNOWN unless it is proved. */
    double score; /* What the side to move can expect, from 0 for a loss to 1 for a win. */
} Evaluation;

typedef struct {
    const char *game;
    /* About how much effort one core makes in a millisecond, in the engine's own unit. */
    guint64 effort_per_ms;
    /* It proves the value of any position, given the time. */
    gboolean is_exact;

    /* What one thread keeps from search to search. */
    void *(*new_state)(void);
    void (*free_state)(void *state);
    /* The board is open. Ends when the value is proved, the effort is spent or `stop` says so. */
    Evaluation (*search)(void *state, const Board *board, guint64 effort, Rng *rng,
                         StopCheck *stop);
} Engine;
