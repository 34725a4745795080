/* Progress on standard error: one line redrawn on a terminal, an occasional line elsewhere. */
#pragma once

#include <glib.h>

typedef struct {
    gboolean on_terminal;
    gboolean drawn;
    gint64 started_us;
    gint64 next_draw_us;
    guint64 done_before; /* Work inherited from an earlier run says nothing about the pace. */
} Progress;

Progress progress_begin(guint64 done_before);

/* Whether enough time has passed to show it again; ask before composing a costly note. */
gboolean progress_is_due(const Progress *progress);

/* Shows a bar, the time left and the note, if it is due. */
void progress_show(Progress *progress, guint64 done, guint64 total, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Wipes the line, before other output or at the end. */
void progress_clear(Progress *progress);
