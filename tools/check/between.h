/* noughts-check between: relays one series, shows it as it goes, and reports on it. */
#pragma once

#include "tools/check/checker.h"

typedef struct {
    Address host;
    const char *host_name;
    const char *save_path; /* Or NULL. */
    gboolean has_timeout;  /* Else it waits for as long as the two programs do. */
} BetweenOptions;

/* The checker is listening. The outcome is in its report. */
void between_run(const Checker *checker, const BetweenOptions *options);
