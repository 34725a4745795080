/* What a student's lab series add up to. Only those played with the lab code count. */
#pragma once

#include "base/json_writer.h"
#include "store/reader.h"

/* Both ends belong to it. */
typedef struct {
    gint64 since_ms;
    gint64 until_ms;
} Period;
#define PERIOD_ALWAYS ((Period){.since_ms = G_MININT64, .until_ms = G_MAXINT64})

typedef struct {
    gboolean has_code;
    guint64 n_series; /* That started in the period. */
    guint64 n_matches;
    gint64 completed_at_ms; /* When the first of them that is complete ended, if in time; or 0. */
    char *last_problem;     /* Or NULL. It may be of a series without the code. */
} LabGrade;

void lab_grade_clear(LabGrade *grade);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LabGrade, lab_grade_clear)

gboolean reader_lab_grade(Reader *db, const char *name, Period period, LabGrade *grade,
                          GError **error);

/* Adds "series", "matches", "complete", "completed_at" and "last_problem" to the open object. */
void lab_grade_put_json(JsonWriter *json, const LabGrade *grade);
