/* One Elo rating for each bot, fitted to all the pairings together (Bradley-Terry, by maximum
 * likelihood), so that every difference in the standings means what it does head to head. */
#pragma once

#include "bots/arena/stats.h"

/* `pairs` holds each bot's results against each, by bot and then opponent. Returns an estimate for
 * each bot, without its superiority. The ratings add up to 0. */
EloEstimate *ratings_fit(const PairCounts *pairs, guint n_bots);
