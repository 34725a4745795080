/* Writing dialect files: a known dialect, with some of its fields changed. */
#pragma once

#include "proto/lab/dialect.h"
#include "proto/lab/form.h"

typedef struct {
    GStrv phrases[N_PHRASES]; /* NULL where the base's stand. */
    const char *terminator;   /* Likewise. */
} Changes;

void changes_clear(Changes *changes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Changes, changes_clear)

/* JSON with a field a line, and none that has its default. */
char *dialect_text(const Dialect *base, const Changes *changes);

/* NULL if the result is no valid dialect. */
Dialect *dialect_changed(const Dialect *base, const Changes *changes, GError **error);

/* The nine cells in this form, row by row from that base. NULL if they are not text. */
GStrv dialect_cells_in_form(Form form, int base);

/* The fields in which a dialect departs from what the lab fixes, as "again, quit"; or NULL. */
char *dialect_departures(const Dialect *dialect);
