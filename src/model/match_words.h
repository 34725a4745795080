/* How a match stands, or really ended, in the words that the page, the terminal and the text API
 * share. The texts may start with a name, so nobody gives them a capital. */
#pragma once

#include "model/match.h"

/* What the loser did, as in "ann sent an illegal move". NULL unless the match was forfeited. */
char *match_describe_forfeit(const Match *match);

/* "ann to move", "ann is away", "ann won", "bob won: ann ran out of time", "tie" or "aborted". */
char *match_describe(const Match *match);
