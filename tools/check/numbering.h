/* Which cell each move of an unknown dialect names: which of its digits count, and from where. */
#pragma once

#include "proto/lab/guess.h"
#include "tools/check/segment.h"

/* The messages of one match: moves from `start`, and from `tail` all that follows the last. */
typedef struct {
    guint start, tail, end;
    gboolean is_answered; /* The side that plays X took it for over. */
} MatchSpan;

typedef struct {
    MoveFormat formats[N_SIDES]; /* With no digits where the cells are words, or unknown. */
    int base;                    /* What the likelier reading counts from. */
    gboolean is_settled;
    gboolean is_readable; /* The moves name cells in a way that a dialect can describe. */

    /* That side may count from the other number, which would explain how the transcript ends. */
    gboolean may_differ[N_SIDES];
    gboolean must_differ; /* Each side has sent a number that only its own reading has. */
} Numbering;

/* `name` is the client's. Until `has_ended`, a move after a finished match rules its reading out;
 * afterwards it may be the very fault that ended the series. */
Numbering numbering_find(const Segments *segments, const GArray *matches, const char *name,
                         gboolean has_ended);

/* Whether the match ended on the board with its last move. */
gboolean numbering_ends_match(const Numbering *numbering, const Segments *segments,
                              const MatchSpan *match);
