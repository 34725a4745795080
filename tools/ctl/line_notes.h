/* What there is to say about the lines of a file. Many are named at once, so that the file can be
 * mended in one go. */
#pragma once

#include <glib.h>

typedef struct {
    const char *path;
    GString *text; /* "\nPATH:LINE: note" for each; NULL until there is one. */
    guint count;
} LineNotes;

void line_notes_add(LineNotes *notes, guint line, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Ends the text, saying how many were left out, and returns it. It is "" if there are none. */
const char *line_notes_finish(LineNotes *notes);

void line_notes_clear(LineNotes *notes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LineNotes, line_notes_clear)
