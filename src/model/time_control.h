#pragma once

#include <glib.h>

/* A chess clock, BASE+INCREMENT. A base of 0 means that there is none. */
typedef struct {
    gint64 base_ms;
    gint64 increment_ms;
} TimeControl;

gboolean time_control_parse(const char *text, TimeControl *control, GError **error);
char *time_control_format(const TimeControl *control);
