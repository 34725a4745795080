/* The findings of noughts-check between, as text or JSON, in the form of the other commands'. */
#pragma once

#include "tools/check/verdict.h"

typedef enum {
    BETWEEN_CONNECTION,
    BETWEEN_RULES,
    BETWEEN_WORDING,
    BETWEEN_GLUED,
    BETWEEN_SAVED,
    N_BETWEEN_CHECKS,
} BetweenCheck;

typedef struct {
    Verdict verdicts[N_BETWEEN_CHECKS]; /* One without text is left out. */
    const Transcript *transcript;
    guint n_entries; /* Those that lead up to the fault. */
    guint n_matches;
    gboolean is_complete;
} BetweenReport;

void between_report_clear(BetweenReport *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BetweenReport, between_report_clear)

int between_report_count(const BetweenReport *report, CheckStatus status);
void between_report_print_text(const BetweenReport *report);
void between_report_print_json(const BetweenReport *report);
