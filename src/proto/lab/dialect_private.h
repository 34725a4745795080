/* The fields of a Dialect, for the files that build one. */
#pragma once

#include "proto/lab/dialect.h"

struct Dialect {
    char *name;
    GStrv phrases[N_PHRASES];
    char *terminator;
    int gap_ms;
    gboolean host_moves_first;
    gboolean is_auto;
    gboolean can_refuse;
};
