/* A match in progress, with all that a hub needs to carry on with it. It is a plain value that
 * owns no memory, and holds no moment but the start of the match. */
#pragma once

#include "base/secret.h"
#include "model/level.h"
#include "model/match.h"

typedef enum {
    SAVED_SEAT_HOUSE,
    SAVED_SEAT_RESUMABLE,     /* Its player has a resume code. */
    SAVED_SEAT_RESERVED,      /* In an arranged match: its player has not come yet. */
    SAVED_SEAT_NOT_RESUMABLE, /* A lab client's, which cannot come back. */
} SavedSeatKind;

typedef struct {
    SavedSeatKind kind;
    SecretHash resume_hash; /* Only of a resumable seat. */
} SavedSeat;

typedef struct {
    Match match; /* Its clock is as of the moment of saving. */
    SavedSeat seats[2];
    Level house_level;      /* Only if the house has a seat. */
    gboolean is_arranged;   /* The players were paired by name, as in a tournament. */
    Tally series_tally;     /* Of the series' earlier matches, from the first seat's side. */
    Seat series_last_mover; /* SEAT_NONE before the series' first move. */
} SavedMatch;
