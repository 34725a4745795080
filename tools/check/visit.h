/* One run of the checker: how it reaches the tested program, and the person who works that. */
#pragma once

#include "base/address.h"
#include "proto/lab/script.h"
#include "tools/check/report.h"

#include <stdio.h>

/* A series can end only once, so a program that plays just one shows one of these a run. */
typedef enum {
    FINALE_QUIT,
    FINALE_GLUED,
    FINALE_DISCONNECT,
} Finale;

typedef struct {
    Side own_side;
    Address address;
    int listener; /* As host; else -1. */
    Dialect *dialect;
    gint64 timeout_ms;
    gint64 silence_ms; /* 0 to go by the pace of its moves. */
    gboolean trace;
    Finale finale;
    FILE *prompts;
    Report *report;
} Visit;

/* Connects, or waits for a connection. Returns -1 on failure. */
int visit_open(const Visit *visit, GError **error);

/* The same, with the outcome in the report. */
int visit_open_checked(const Visit *visit);

/* A line for the person. */
void visit_tell(const Visit *visit, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* "top left", "centre". */
const char *visit_cell_name(Move cell);
