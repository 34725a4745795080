/* The files of --csv and --standings. */
#include "bots/arena/arena.h"

#include "base/csv_table.h"
#include "base/error.h"
#include "bots/player/player.h"
#include "model/move_notes.h"
#include "tournament/report.h"

#include <errno.h>

gboolean arena_open_csv(Arena *arena, GError **error)
{
    arena->csv = fopen(arena->options->csv_path, "we");
    if (!arena->csv)
        return fail(error, "cannot write %s: %s", arena->options->csv_path, g_strerror(errno));
    fputs("number,first,second,winner,reason,moves,times_ms,comments,round\n", arena->csv);
    return TRUE;
}

gboolean arena_close_csv(Arena *arena, GError **error)
{
    const char *path = arena->options->csv_path;
    gboolean lost_rows = ferror(arena->csv);
    if (fclose(g_steal_pointer(&arena->csv)) != 0)
        return fail(error, "cannot write %s: %s", path, g_strerror(errno));
    return !lost_rows || fail(error, "cannot write %s: some rows were lost", path);
}

void arena_write_match(Arena *arena, const ScheduledMatch *scheduled, const Match *match)
{
    /* Without times, the file of a run of built-in strategies can be repeated to the byte. */
    const Entrant *bots = arena->options->schedule.bots;
    gboolean has_command = player_is_command(bots[scheduled->bots[SEAT_FIRST]].strategy) ||
                           player_is_command(bots[scheduled->bots[SEAT_SECOND]].strategy);
    g_autofree char *moves = match_moves_text(match);
    g_autofree char *times = has_command ? match_times_text(match) : NULL;
    g_autofree char *comments = has_command ? match_comments_text(match) : NULL;
    /* Only the comments can need quotes. */
    g_autoptr(GString) cell = g_string_new(NULL);
    csv_append_cell(cell, comments ?: "");
    fprintf(arena->csv, "%" G_GUINT64_FORMAT ",%s,%s,%s,%s,%s,%s,%s,%u\n", arena->scores->played,
            match->names[SEAT_FIRST], match->names[SEAT_SECOND], seat_name(match->winner),
            reason_name(match->reason), moves, times ?: "", cell->str, scheduled->round);
}

gboolean arena_write_standings(const Arena *arena, gboolean is_trial, GError **error)
{
    const char *path = arena->options->standings_path;
    g_autoptr(GString) text = g_string_new(NULL);
    if (!is_trial)
        tournament_append_csv(text, contest_record(arena->scores->contest));
    FILE *file = fopen(path, is_trial ? "ae" : "we");
    gboolean is_written = file && fputs(text->str, file) >= 0;
    return (file && fclose(file) == 0 && is_written) ||
           fail(error, "cannot write %s: %s", path, g_strerror(errno));
}
