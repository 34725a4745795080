/* A series and its latest match, with all that a hub needs to carry on with them. It is a plain
 * value that owns no memory, and its clocks are lengths of time. */
#pragma once

#include "base/secret.h"
#include "model/level.h"
#include "model/match.h"

typedef enum {
    SAVED_SEAT_HOUSE,
    SAVED_SEAT_RESUMABLE,     /* Its player has a resume code. */
    SAVED_SEAT_RESERVED,      /* In an arranged match: its player has not come yet. */
    SAVED_SEAT_NOT_RESUMABLE, /* A lab client's, which cannot come back. */
    SAVED_SEAT_LEFT,          /* Its player has gone, or has begun another series. */
} SavedSeatKind;

typedef struct {
    SavedSeatKind kind;
    SecretHash resume_hash; /* Only of a resumable seat. */
} SavedSeat;

typedef struct {
    /* Its clock is as of the moment of saving. One that has ended has no detail. */
    Match match;
    SavedSeat seats[2];
    Level house_level;      /* Only if the house has a seat. */
    gboolean is_arranged;   /* The players were paired by name, as in a tournament. */
    guint64 series_id;      /* That of the series' first match. */
    Tally series_tally;     /* Of the series' ended matches, from the first seat's side. */
    Seat series_last_mover; /* SEAT_NONE before the series' first move. */
    gboolean is_series_over;
    /* It was saved as the match ended, so a crash may have lost the start of the next one. */
    gboolean may_have_rematch;
} SavedMatch;

/* The parts of a saved series, which are written apart because some change far more often. */
typedef enum {
    SAVE_SEATS = 1 << 0,    /* All that the next two leave out. */
    SAVE_MATCH = 1 << 1,    /* The match being played. */
    SAVE_TOTALS = 1 << 2,   /* The tally, the last mover, and which match ended last. */
    FORGET_MATCH = 1 << 3,  /* The saved match has ended. */
    FORGET_SERIES = 1 << 4, /* Nobody can come back to it. */
} SaveParts;
