#include "tui/screen/stderr_capture.h"

#include "base/limits.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct StderrCapture {
    int terminal_fd;
    GString *text;
    gboolean has_dropped;
};

StderrCapture *stderr_capture_begin(void)
{
    if (!isatty(STDERR_FILENO))
        return NULL;
    /* Not a pipe: the thread that writes is the one that reads, and would block on a full one. */
    int file = memfd_create("stderr", MFD_CLOEXEC);
    if (file < 0)
        return NULL;
    StderrCapture *capture = g_new0(StderrCapture, 1);
    capture->terminal_fd = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    capture->text = g_string_new(NULL);
    fcntl(file, F_SETFL, O_APPEND);
    dup2(file, STDERR_FILENO);
    close(file);
    return capture;
}

static void gather(StderrCapture *capture)
{
    char bytes[LIMIT_READ_BYTES];
    off_t offset = 0;
    ssize_t got = 0;
    while ((got = pread(STDERR_FILENO, bytes, sizeof bytes, offset)) > 0) {
        g_string_append_len(capture->text, bytes, got);
        offset += got;
    }
    if (offset > 0 && ftruncate(STDERR_FILENO, 0) != 0)
        g_string_truncate(capture->text, capture->text->len - (size_t)offset);

    if (capture->text->len > LIMIT_HELD_ERROR_BYTES) {
        size_t excess = capture->text->len - LIMIT_HELD_ERROR_BYTES;
        excess += strcspn(capture->text->str + excess, "\n") + 1;
        g_string_erase(capture->text, 0, (gssize)MIN(excess, capture->text->len));
        capture->has_dropped = TRUE;
    }
}

GStrv stderr_capture_tail(StderrCapture *capture, guint n_lines)
{
    gather(capture);
    const char *start = capture->text->str + capture->text->len;
    guint line_ends = 0;
    while (start > capture->text->str && (start[-1] != '\n' || ++line_ends <= n_lines))
        start--;
    g_autofree char *ascii = g_strdup(start);
    for (char *c = ascii; *c; c++)
        *c = g_ascii_isprint(*c) || *c == '\n' ? *c : '?';
    return g_strsplit(g_strchomp(ascii), "\n", -1);
}

void stderr_capture_end(StderrCapture *capture)
{
    gather(capture);
    dup2(capture->terminal_fd, STDERR_FILENO);
    close(capture->terminal_fd);
    if (capture->has_dropped)
        fputs("(Earlier lines were dropped. Use 2>FILE to keep them all.)\n", stderr);
    fputs(capture->text->str, stderr);
    g_string_free(capture->text, TRUE);
    g_free(capture);
}
