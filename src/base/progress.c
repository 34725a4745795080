#include "base/progress.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define BAR_COLUMNS 16
#define TERMINAL_INTERVAL_US (G_USEC_PER_SEC / 10)
#define PLAIN_INTERVAL_US (5 * G_USEC_PER_SEC)

static void schedule(Progress *progress)
{
    progress->next_draw_us =
        g_get_monotonic_time() + (progress->on_terminal ? TERMINAL_INTERVAL_US : PLAIN_INTERVAL_US);
}

Progress progress_begin(guint64 done_before)
{
    Progress progress = {
        .on_terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0,
        .started_us = g_get_monotonic_time(),
        .done_before = done_before,
    };
    schedule(&progress);
    return progress;
}

gboolean progress_is_due(const Progress *progress)
{
    return g_get_monotonic_time() >= progress->next_draw_us;
}

static void append_time_left(GString *line, const Progress *progress, guint64 done, guint64 total)
{
    if (done <= progress->done_before || done > total)
        return;
    double spent_s = (double)(g_get_monotonic_time() - progress->started_us) / G_USEC_PER_SEC;
    double left_s = spent_s * (double)(total - done) / (double)(done - progress->done_before);
    if (left_s < 100)
        g_string_append_printf(line, " %.0fs left", left_s);
    else if (left_s < 100 * 60)
        g_string_append_printf(line, " %.0fm left", left_s / 60);
    else
        g_string_append_printf(line, " %.0fh left", left_s / 3600);
}

static int terminal_columns(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void progress_show(Progress *progress, guint64 done, guint64 total, const char *format, ...)
{
    if (!progress_is_due(progress))
        return;
    schedule(progress);

    double fraction = total ? MIN((double)done / (double)total, 1) : 1;
    g_autoptr(GString) line = g_string_new("[");
    for (int i = 1; i <= BAR_COLUMNS; i++)
        g_string_append_c(line, i <= fraction * BAR_COLUMNS ? '#' : '-');
    g_string_append_printf(line, "] %3d%%", (int)(fraction * 100));
    append_time_left(line, progress, done, total);
    g_string_append(line, "  ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(line, format, arguments);
    va_end(arguments);

    if (progress->on_terminal)
        fprintf(stderr, "\r%.*s\033[K", terminal_columns() - 1, line->str);
    else
        fprintf(stderr, "%s\n", line->str);
    progress->drawn = progress->on_terminal;
}

void progress_clear(Progress *progress)
{
    if (progress->drawn)
        fputs("\r\033[K", stderr);
    progress->drawn = FALSE;
}
