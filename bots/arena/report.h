/* The results, for a person and for a program. */
#pragma once

#include "base/progress.h"
#include "bots/arena/scores.h"

void report_progress(const Scores *scores, Progress *progress);

/* Each ends with LF. */
char *report_text(const Scores *scores);
char *report_json(const Scores *scores);
