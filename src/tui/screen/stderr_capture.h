/* Keeps standard error off the full screen, where traces and warnings would wreck the picture, and
 * prints it afterwards. It does nothing when standard error goes somewhere else. */
#pragma once

#include <glib.h>

typedef struct StderrCapture StderrCapture;

/* NULL if there is nothing to hold. */
StderrCapture *stderr_capture_begin(void);

/* Gathers what was written since the last call, and returns the newest lines. */
GStrv stderr_capture_tail(StderrCapture *capture, guint n_lines);

/* Prints what was held, and frees it. */
void stderr_capture_end(StderrCapture *capture);
