#include "tui/screen/held_errors.h"

#include "base/limits.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct HeldErrors {
    int terminal_fd;
    GString *text;
    gboolean has_dropped;
};

HeldErrors *held_errors_begin(void)
{
    if (!isatty(STDERR_FILENO))
        return NULL;
    /* Not a pipe: the thread that writes is the one that reads, and would block on a full one. */
    int file = memfd_create("stderr", MFD_CLOEXEC);
    if (file < 0)
        return NULL;
    HeldErrors *held = g_new0(HeldErrors, 1);
    held->terminal_fd = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    held->text = g_string_new(NULL);
    fcntl(file, F_SETFL, O_APPEND);
    dup2(file, STDERR_FILENO);
    close(file);
    return held;
}

static void gather(HeldErrors *held)
{
    char bytes[LIMIT_READ_BYTES];
    off_t offset = 0;
    ssize_t got = 0;
    while ((got = pread(STDERR_FILENO, bytes, sizeof bytes, offset)) > 0) {
        g_string_append_len(held->text, bytes, got);
        offset += got;
    }
    if (offset > 0 && ftruncate(STDERR_FILENO, 0) != 0)
        g_string_truncate(held->text, held->text->len - (size_t)offset);

    if (held->text->len > LIMIT_HELD_ERROR_BYTES) {
        size_t excess = held->text->len - LIMIT_HELD_ERROR_BYTES;
        excess += strcspn(held->text->str + excess, "\n") + 1;
        g_string_erase(held->text, 0, (gssize)MIN(excess, held->text->len));
        held->has_dropped = TRUE;
    }
}

GStrv held_errors_tail(HeldErrors *held, guint n_lines)
{
    gather(held);
    const char *start = held->text->str + held->text->len;
    guint line_ends = 0;
    while (start > held->text->str && (start[-1] != '\n' || ++line_ends <= n_lines))
        start--;
    g_autofree char *ascii = g_strdup(start);
    for (char *c = ascii; *c; c++)
        *c = g_ascii_isprint(*c) || *c == '\n' ? *c : '?';
    return g_strsplit(g_strchomp(ascii), "\n", -1);
}

void held_errors_end(HeldErrors *held)
{
    gather(held);
    dup2(held->terminal_fd, STDERR_FILENO);
    close(held->terminal_fd);
    if (held->has_dropped)
        fputs("(Earlier lines were dropped. Use 2>FILE to keep them all.)\n", stderr);
    fputs(held->text->str, stderr);
    g_string_free(held->text, TRUE);
    g_free(held);
}
