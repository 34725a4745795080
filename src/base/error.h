/* The error domain for failures that are only shown to a person, so that no error codes are needed.
 */
#pragma once

#include <glib.h>

#define NOUGHTS_ERROR noughts_error_quark()
GQuark noughts_error_quark(void);

/* Sets the error and returns FALSE, so that a check reads `return fail(error, ...)`. */
gboolean fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
