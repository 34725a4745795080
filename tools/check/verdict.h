/* Says which of two lab programs first broke the lab's rules, and how. No I/O and no clock. */
#pragma once

#include "tools/check/infer.h"
#include "tools/check/replay.h"
#include "tools/check/report.h"

typedef struct {
    Inference inference;
    Replay replay;
    gboolean is_stated;   /* The replay is in the user's dialect, not the inferred one. */
    gboolean is_followed; /* Else the moves cannot be read, and the replay means nothing. */
} Analysis;

/* `stated` may be NULL. For the other arguments, see infer_dialect(). */
void analysis_run(Analysis *analysis, const Transcript *transcript, Dialect *stated,
                  const char *host_name, gboolean has_ended);
void analysis_clear(Analysis *analysis);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Analysis, analysis_clear)

/* The words are printable ASCII. */
typedef struct {
    CheckStatus status;
    const char *culprit; /* "client" or "host"; NULL where the evidence points at neither. */
    char *text;
    char *hint; /* NULL for a pass or a skip. */
} Verdict;

void verdict_clear(Verdict *verdict);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Verdict, verdict_clear)

Verdict verdict_make(CheckStatus status, const char *hint, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* A series that has only stopped fails too: the words then say who is waiting for what. */
Verdict verdict_on_rules(const Analysis *analysis);
Verdict verdict_on_wording(const Analysis *analysis);
Verdict verdict_on_glue(const Analysis *analysis);

/* "the client won". */
const char *verdict_outcome(const Script *script, Outcome outcome);
