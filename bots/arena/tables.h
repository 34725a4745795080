/* The tables of the results, for a terminal. */
#pragma once

#include "bots/arena/scores.h"

#define TEXT_COLUMNS 80

/* Each starts with an empty line. */
void tables_append(GString *out, const Scores *scores);
