/* The errors that a request can get. A GError of any other domain becomes a 500. */
#pragma once

#include <glib.h>

#define HTTP_ERROR http_error_quark()
GQuark http_error_quark(void);

typedef enum {
    HTTP_ERROR_BAD_REQUEST,
    HTTP_ERROR_BAD_PARAMETER,
    HTTP_ERROR_FORBIDDEN,
    HTTP_ERROR_NOT_FOUND,
    HTTP_ERROR_METHOD_NOT_ALLOWED,
    HTTP_ERROR_BODY_NOT_ALLOWED,
    HTTP_ERROR_WRONG_HOST,
    HTTP_ERROR_HEAD_TOO_LONG,
    HTTP_ERROR_INTERNAL,
    HTTP_ERROR_SERVER_FULL,
    HTTP_ERROR_UNAVAILABLE,
} HttpError;

/* Sets an HTTP_ERROR and returns FALSE. */
gboolean http_fail(GError **error, HttpError code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Replaces the body with the error as JSON, and returns the HTTP status. */
guint http_error_render(const GError *error, GString *body);
