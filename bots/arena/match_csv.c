#include "bots/arena/match_csv.h"

#include "base/error.h"

#include <errno.h>

FILE *match_csv_open(const char *path, GError **error)
{
    FILE *file = fopen(path, "we");
    if (file)
        fputs("number,first,second,winner,reason,moves\n", file);
    else
        fail(error, "cannot write %s: %s", path, g_strerror(errno));
    return file;
}

char *moves_text(const Board *board)
{
    GString *text = g_string_new(NULL);
    for (int ply = 0; ply < board->n_moves; ply++)
        g_string_append_printf(text, "%s%s", ply ? " " : "", board_move_name(board, ply));
    return g_string_free(text, FALSE);
}

void match_csv_add(FILE *file, guint64 number, const Match *match)
{
    g_autofree char *moves = moves_text(&match->board);
    fprintf(file, "%" G_GUINT64_FORMAT ",%s,%s,%s,%s,%s\n", number, match->names[SEAT_FIRST],
            match->names[SEAT_SECOND], seat_name(match->winner), reason_name(match->reason), moves);
}

gboolean match_csv_close(FILE *file, const char *path, GError **error)
{
    gboolean lost_rows = ferror(file);
    if (fclose(file) != 0)
        return fail(error, "cannot write %s: %s", path, g_strerror(errno));
    return !lost_rows || fail(error, "cannot write %s: some rows were lost", path);
}
