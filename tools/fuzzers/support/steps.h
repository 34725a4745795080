/* Inputs that are scripts, so that people can read and write them. A step is a line:
 *
 *     [ACTOR ]WORD[ TEXT]
 *
 * The actor is one small letter. In the text, \n, \r, \\ and \xNN are bytes. Any other line is
 * skipped. A target that uses this is also mutated line by line. */
#pragma once

#include "proto/lab/dialect.h"
#include "tools/fuzzers/support/fuzz.h"

#define N_ACTORS 6

typedef struct {
    int actor;        /* From 0, which is `a` and the default. */
    const char *text; /* Terminated, though it may hold zeros. */
    size_t length;
    guint number;     /* That the text starts with, or 0. */
    const char *rest; /* What follows that number and a space. */
} Step;

typedef struct {
    const char *word;
    void (*run)(void *data, const Step *step);
} StepKind;

/* The kinds end with an empty one. `after_each` may be NULL. */
void steps_run(const char *bytes, size_t size, const StepKind *kinds, void (*after_each)(void *),
               void *data);

gboolean step_is(const Step *step, const char *text);

/* 0 if the text is no duration. */
gint64 step_duration_ms(const Step *step);

/* A built-in name, or a dialect file on one line; else NULL. */
Dialect *step_dialect(const Step *step);

/* For "COUNT TEXT": the text that many times, cut off at several times what one read may hold. */
GString *step_repeated(const Step *step);
