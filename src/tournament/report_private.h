/* What the JSON and the text of a report share. */
#pragma once

#include "tournament/report.h"
#include "tournament/tournament_private.h"

#define TIE_BREAK_DECIMALS 3

/* In matches. */
typedef struct {
    guint64 ended;
    guint64 total;
} RoundProgress;

/* The tournament may be NULL. */
RoundProgress report_round_progress(const Tournament *tournament, guint round);
TournamentSummary report_summary(const TournamentRecord *record);
/* The number of the first pairing of this round or a later one. */
guint report_first_pairing(const Tournament *tournament, guint round);
/* NULL for NO_ENTRANT. */
const char *report_entrant_name(const Tournament *tournament, guint entrant);
