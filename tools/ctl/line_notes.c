#include "tools/ctl/line_notes.h"

#include "base/limits.h"

void line_notes_add(LineNotes *notes, guint line, const char *format, ...)
{
    if (notes->count++ >= LIMIT_LINE_NOTES)
        return;
    if (!notes->text)
        notes->text = g_string_new(NULL);
    g_string_append_printf(notes->text, "\n%s:%u: ", notes->path, line);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(notes->text, format, arguments);
    va_end(arguments);
}

const char *line_notes_finish(LineNotes *notes)
{
    if (notes->count > LIMIT_LINE_NOTES)
        g_string_append_printf(notes->text, "\nand %u more", notes->count - LIMIT_LINE_NOTES);
    return notes->text ? notes->text->str : "";
}

void line_notes_clear(LineNotes *notes)
{
    if (notes->text)
        g_string_free(g_steal_pointer(&notes->text), TRUE);
}
