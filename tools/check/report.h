/* What the checker finds, as text or JSON. */
#pragma once

#include "tools/check/logged_socket.h"

typedef enum {
    CHECK_CONNECTION,
    CHECK_NAMES,
    CHECK_FIRST_MOVE,
    CHECK_LEGAL_MOVES,
    CHECK_STOPS_AT_WIN, /* The tested program's win. */
    CHECK_STOPS_AT_LOSS,
    CHECK_STOPS_AT_TIE,
    CHECK_REMATCH,
    CHECK_QUIT,
    CHECK_RULES, /* Stands in for those above, from CHECK_NAMES on, between two programs. */
    CHECK_WORDING,
    CHECK_LINE_ENDS,
    CHECK_GLUED,
    CHECK_DISCONNECT,
    CHECK_SAVED, /* Stands in for all after CHECK_CONNECTION when a dialect is learnt. */
} Check;
#define N_CHECKS (CHECK_SAVED + 1)

/* In order of severity. A check keeps the first finding of its most severe status. */
typedef enum {
    STATUS_SKIP,
    STATUS_PASS,
    STATUS_WARN,
    STATUS_FAIL,
} CheckStatus;

typedef struct {
    CheckStatus status;
    char *text; /* NULL until there is a finding. */
    char *hint;
    GStrv transcript;
    const char *side; /* Between two programs: whose fault it is, or NULL. */
} CheckFinding;

typedef struct {
    CheckFinding findings[N_CHECKS];
    gboolean is_learning;
    gboolean is_between;
    gboolean is_strict;    /* Warnings are failures, and so is a test that was cut short. */
    const char *cut_short; /* Why, to follow "The test was cut short: "; NULL if it was not. */
} CheckReport;

void report_clear(CheckReport *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CheckReport, report_clear)

/* Takes the finding's texts. */
void report_add(CheckReport *report, Check check, CheckFinding finding);
void report_pass(CheckReport *report, Check check, const char *text);
void report_skip(CheckReport *report, Check check, const char *text);

/* A warning or a failure. The socket is NULL where there is no connection. */
void report_problem(CheckReport *report, Check check, CheckStatus status, const LoggedSocket *sock,
                    const char *hint, const char *format, ...) G_GNUC_PRINTF(6, 7);

gboolean report_has(const CheckReport *report, Check check, CheckStatus status);

gboolean report_is_failure(const CheckReport *report);

void report_print_text(const CheckReport *report);
void report_print_json(const CheckReport *report);
