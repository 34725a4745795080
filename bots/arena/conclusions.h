/* The results in plain words. Each function returns a list of whole sentences. */
#pragma once

#include "bots/arena/scores.h"

/* Whether the run compares a few bots in depth, or else looks for a winner. */
gboolean conclusions_are_detailed(const Schedule *schedule);

/* The sequential test's answer, or else how the leading bots compare, and who has won. */
GStrv conclusions_summary(const Scores *scores);

/* Reasons to distrust the figures: repeats, forfeits and late moves. */
GStrv conclusions_warnings(const Scores *scores);

/* "+12", or "+inf" for an open end. */
typedef struct {
    char text[16];
} EloText;
EloText elo_text(double elo);
