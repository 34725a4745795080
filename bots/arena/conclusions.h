/* The results in plain words. Each function returns a list of whole sentences. */
#pragma once

#include "bots/arena/scores.h"

/* The sequential test's answer, or else how each bot compares with the next in the standings. */
GStrv conclusions_summary(const Scores *scores);

/* Reasons to distrust the figures: repeats, forfeits and late moves. */
GStrv conclusions_warnings(const Scores *scores);

/* "+12", or "+inf" for an open end. */
typedef struct {
    char text[16];
} EloText;
EloText elo_text(double elo);
