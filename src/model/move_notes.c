#include "model/move_notes.h"

#include <string.h>

void match_add_note(Match *match, int ply, MoveNote note)
{
    GString *text = g_string_new(match->move_notes);
    int n_lines = 0;
    for (const char *end = text->str; (end = strchr(end, '\n')); end++)
        n_lines++;
    for (; n_lines < ply; n_lines++)
        g_string_append_c(text, '\n');
    g_string_append_printf(text, "%" G_GINT64_FORMAT, MAX(note.time_ms, 0));
    if (note.comment && *note.comment)
        g_string_append_printf(text, " %.*s", (int)strcspn(note.comment, "\n"), note.comment);
    g_string_append_c(text, '\n');
    g_free(match->move_notes);
    match->move_notes = g_string_free(text, FALSE);
}

MoveNotes *match_read_notes(const Match *match)
{
    const char *text = match->move_notes ?: "";
    size_t size = strlen(text) + 1;
    MoveNotes *notes = g_malloc(sizeof *notes + size);
    char *rest = memcpy(notes->text, text, size);
    for (int ply = 0; ply < GAME_MAX_MOVES; ply++) {
        const char *line = strsep(&rest, "\n");
        notes->by_ply[ply] = (MoveNote){.time_ms = -1};
        if (!line || !g_ascii_isdigit(*line))
            continue;
        char *end = NULL;
        notes->by_ply[ply].time_ms = g_ascii_strtoll(line, &end, 10);
        notes->by_ply[ply].comment = *end ? end + 1 : NULL;
    }
    return notes;
}

char *move_note_text(MoveNote note)
{
    if (note.time_ms < 0)
        return NULL;
    return g_strdup_printf("%" G_GINT64_FORMAT " ms%s%s", note.time_ms, note.comment ? ": " : "",
                           note.comment ?: "");
}

char *match_times_text(const Match *match)
{
    if (!match->move_notes)
        return g_strdup("");
    g_autofree MoveNotes *notes = match_read_notes(match);
    GString *text = g_string_new(NULL);
    for (int ply = 0; ply < match->board.n_moves; ply++) {
        if (ply)
            g_string_append_c(text, ' ');
        g_string_append_printf(text, "%" G_GINT64_FORMAT, MAX(notes->by_ply[ply].time_ms, 0));
    }
    return g_string_free(text, FALSE);
}

char *match_comments_text(const Match *match)
{
    if (!match->move_notes)
        return g_strdup("");
    g_autofree MoveNotes *notes = match_read_notes(match);
    GString *text = g_string_new(NULL);
    for (int ply = 0; ply < match->board.n_moves; ply++) {
        const char *comment = notes->by_ply[ply].comment;
        if (comment)
            g_string_append_printf(text, "%s%d: %s", text->len ? " | " : "", ply + 1, comment);
    }
    return g_string_free(text, FALSE);
}
