/* Why a request gets no answer but an error. A GError of another domain is the server's fault. */
#pragma once

#include <glib.h>

#define PROBLEM_ERROR problem_error_quark()
GQuark problem_error_quark(void);

typedef enum {
    PROBLEM_BAD_REQUEST,
    PROBLEM_BAD_PARAMETER,
    PROBLEM_NOT_FOUND,
    PROBLEM_NOT_SOLVED,
    PROBLEM_METHOD,
    PROBLEM_BODY,
    PROBLEM_HEAD_TOO_LONG,
    PROBLEM_INTERNAL,
    PROBLEM_FULL,
    PROBLEM_UNAVAILABLE,
} Problem;

/* Sets a PROBLEM_ERROR and returns FALSE. */
gboolean problem(GError **error, Problem code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Replaces the body with the error as JSON, and returns the HTTP status. */
guint problem_render(const GError *error, GString *body);
