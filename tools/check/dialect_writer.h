/* Writing dialect files: a known dialect, with some of its fields changed. */
#pragma once

#include "proto/lab/dialect.h"
#include "proto/lab/move_format.h"

typedef struct {
    GStrv phrases[N_PHRASES];  /* NULL where the base's stand. */
    const char *terminator;    /* Likewise. */
    gboolean host_moves_first; /* Even if it does not in the base. */
} DialectChanges;

void dialect_changes_clear(DialectChanges *changes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DialectChanges, dialect_changes_clear)

/* JSON with a field a line, and none that has its default. */
char *dialect_text(const Dialect *base, const DialectChanges *changes);

/* NULL if the result is no valid dialect. */
Dialect *dialect_changed(const Dialect *base, const DialectChanges *changes, GError **error);

/* The nine cells in this format, row by row from that base. NULL if they are not text. */
GStrv dialect_cells_in_format(MoveFormat format, int base);

/* The fields in which a dialect departs from the lab's standard, as "again, quit"; or NULL. */
char *dialect_nonstandard_fields(const Dialect *dialect);
