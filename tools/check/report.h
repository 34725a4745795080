/* What the checker finds, as text or JSON. */
#pragma once

#include "tools/check/wire.h"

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
    CHECK_WORDING,
    CHECK_LINE_ENDS,
    CHECK_GLUED,
    CHECK_DISCONNECT,
    CHECK_SAVED, /* Stands in for all after CHECK_CONNECTION when a dialect is learnt. */
} Check;
#define N_CHECKS (CHECK_SAVED + 1)

/* A check keeps the first of its gravest findings. */
typedef enum {
    STATUS_SKIP,
    STATUS_PASS,
    STATUS_WARN,
    STATUS_FAIL,
} Status;

typedef struct {
    Status status;
    char *text; /* NULL until there is a finding. */
    char *hint;
    GStrv transcript;
} Finding;

typedef struct {
    Finding findings[N_CHECKS];
    gboolean is_learning;
} Report;

void report_clear(Report *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Report, report_clear)

void report_pass(Report *report, Check check, const char *text);
void report_skip(Report *report, Check check, const char *text);

/* A warning or a failure. The wire is NULL where there is no connection. */
void report_trouble(Report *report, Check check, Status status, const Wire *wire, const char *hint,
                    const char *format, ...) G_GNUC_PRINTF(6, 7);

gboolean report_has(const Report *report, Check check, Status status);
int report_count(const Report *report, Status status);

char *report_as_text(const Report *report);
char *report_as_json(const Report *report);
