/* One run of the checker: its settings, how it connects to the tested program, and its prompts to
 * the user. */
#pragma once

#include "base/address.h"
#include "proto/lab/lab_name.h"
#include "proto/lab/script.h"
#include "tools/check/cell_words.h"
#include "tools/check/report.h"

#include <stdio.h>

/* How the checker ends the series. A program that plays only one series needs a run for each. */
typedef enum {
    ENDING_QUIT,
    ENDING_GLUED,
    ENDING_DISCONNECT,
} SeriesEnding;

typedef struct {
    LabSide own_side;
    Address address;
    int listener; /* Only as host. */
    Dialect *dialect;
    gint64 timeout_ms;
    gint64 silence_ms;              /* 0 to go by the pace of its moves. */
    char host_name[HOST_NAME_SIZE]; /* Empty unless it was stated. */
    gboolean trace;
    SeriesEnding ending;
    FILE *prompts;
    CheckReport *report;
} Checker;

/* Connects, or waits for a connection. Returns -1 on failure. */
int checker_connect(const Checker *checker, GError **error);

/* The same, with the outcome in the report. */
int checker_connect_and_report(const Checker *checker);

/* "your host" or "your client". */
const char *checker_subject(const Checker *checker);

/* Prints a line for the user. */
void checker_prompt(const Checker *checker, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* --save-dialect: asks the user for one click after another, and writes down what each sends. The
 * outcome is in the checker's report. */
void learn_dialect(const Checker *checker, const char *path);
