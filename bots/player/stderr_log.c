#include "bots/player/stderr_log.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define NO_END (-2) /* No answer of lseek(). */

struct StderrLog {
    GString *tail;
    int fd;           /* Or -1. */
    guint64 match_id; /* 0 before the first. */
    off_t our_end;    /* Of our last write in this match, or NO_END. */
    size_t match_bytes;
    size_t total_bytes;
    LogSink sink; /* These two are set only in a forwarded log. */
    char *name;
};

static int open_file(const char *directory, const char *name, GError **error)
{
    g_autofree char *file_name = g_strdelimit(g_strconcat(name, ".log", NULL), "/", '_');
    g_autofree char *path = g_build_filename(directory, file_name, NULL);
    int fd = -1;
    if (g_mkdir_with_parents(directory, 0777) == 0)
        fd = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (fd < 0)
        fail(error, "cannot write %s: %s", path, g_strerror(errno));
    return fd;
}

StderrLog *stderr_log_new(const char *directory, const char *name, GError **error)
{
    int fd = directory ? open_file(directory, name, error) : -1;
    if (directory && fd < 0)
        return NULL;
    StderrLog *log = g_new(StderrLog, 1);
    *log = (StderrLog){.tail = g_string_new(NULL), .fd = fd};
    return log;
}

StderrLog *stderr_log_new_forwarded(const LogSink *sink, const char *name)
{
    StderrLog *log = stderr_log_new(NULL, name, NULL);
    log->sink = *sink;
    log->name = g_strdup(name);
    return log;
}

void stderr_log_free(StderrLog *log)
{
    g_free(log->name);
    if (log->fd >= 0)
        close(log->fd);
    g_string_free(log->tail, TRUE);
    g_free(log);
}

static off_t file_end(const StderrLog *log)
{
    return log->fd < 0 ? 0 : lseek(log->fd, 0, SEEK_END);
}

static void write_bytes(StderrLog *log, const char *bytes, size_t length)
{
    if (log->fd < 0 || length == 0)
        return;
    log->total_bytes += length;
    /* A full disk must not cost anyone a match. */
    if (write(log->fd, bytes, length) < 0) {
        g_printerr("%s: cannot write a bot's log any more: %s\n", g_get_prgname(),
                   g_strerror(errno));
        close(g_steal_fd(&log->fd));
    }
    log->our_end = file_end(log);
}

static void write_note(StderrLog *log, const char *text)
{
    char last = '\n';
    gboolean is_mid_line =
        log->fd >= 0 && pread(log->fd, &last, 1, file_end(log) - 1) == 1 && last != '\n';
    g_autofree char *line = g_strconcat(is_mid_line ? "\n" : "", "--- ", text, "\n", NULL);
    write_bytes(log, line, strlen(line));
}

static void prepare_to_write(StderrLog *log)
{
    if (log->fd >= 0 && log->total_bytes >= LIMIT_BOT_LOG_BYTES) {
        write_note(log, "this run's log is full");
        if (log->fd >= 0)
            close(g_steal_fd(&log->fd));
    }
    /* A bot's other matches may be writing to the same file. */
    if (log->match_id && log->our_end != file_end(log)) {
        g_autofree char *heading = g_strdup_printf("match %" G_GUINT64_FORMAT, log->match_id);
        write_note(log, heading);
    }
}

static void put(StderrLog *log, gboolean is_note, const char *bytes, size_t length)
{
    if (log->sink.take) {
        /* One piece past the cap makes the file's keeper say that it is full. */
        if (log->total_bytes < LIMIT_BOT_LOG_BYTES + LIMIT_BOT_PIPE_BYTES)
            log->sink.take(log->sink.data,
                           &(LogPiece){log->name, log->match_id, is_note, bytes, length});
        log->total_bytes += length;
        return;
    }
    prepare_to_write(log);
    if (is_note)
        write_note(log, bytes);
    else
        write_bytes(log, bytes, length);
}

void stderr_log_note(StderrLog *log, const char *text)
{
    put(log, TRUE, text, strlen(text));
}

void stderr_log_add_piece(StderrLog *log, const LogPiece *piece)
{
    if (piece->match_id != log->match_id)
        stderr_log_begin_match(log, piece->match_id);
    put(log, piece->is_note, piece->bytes, piece->length);
}

void stderr_log_begin_match(StderrLog *log, guint64 match_id)
{
    log->match_id = match_id;
    log->match_bytes = 0;
    log->our_end = NO_END;
}

void stderr_log_add(StderrLog *log, const char *bytes, size_t length)
{
    g_string_append_len(log->tail, bytes, (gssize)length);
    if (log->tail->len > LIMIT_BOT_TAIL_BYTES)
        g_string_erase(log->tail, 0, (gssize)(log->tail->len - LIMIT_BOT_TAIL_BYTES));

    size_t room = LIMIT_BOT_MATCH_LOG_BYTES - log->match_bytes;
    if (room == 0)
        return;
    put(log, FALSE, bytes, MIN(length, room));
    log->match_bytes += MIN(length, room);
    if (length >= room)
        stderr_log_note(log, "the rest of this match's output is left out");
}

/* Returns how many bytes it took. Quotes and backslashes stay as they are, since a traceback is
 * full of them, and so do the letters and curly quotes of a compiler's message. */
static size_t append_printable(GString *out, const char *bytes, size_t size)
{
    size_t length = 1;
    while (length < size && bytes[0] & bytes[length] & 0x80)
        length++;
    if (g_ascii_isprint(*bytes) || *bytes == '\n') {
        g_string_append_c(out, *bytes);
    } else if (*bytes == '\t') {
        g_string_append(out, "    ");
    } else if (*bytes != '\r') {
        g_autofree char *run = g_strndup(bytes, length);
        g_autofree char *shown = *bytes ? text_readable(run) : text_escape(bytes, 1);
        g_string_append(out, shown);
    }
    return length;
}

char *stderr_log_tail(const StderrLog *log)
{
    const char *bytes = log->tail->str;
    size_t end = log->tail->len;
    while (end > 0 && g_ascii_isspace(bytes[end - 1]))
        end--;
    size_t start = end;
    for (int lines = 0; start > 0; start--) {
        if (bytes[start - 1] == '\n' && ++lines == LIMIT_BOT_TAIL_LINES)
            break;
    }
    GString *tail = g_string_new(NULL);
    while (start < end)
        start += append_printable(tail, bytes + start, end - start);
    return g_string_free(g_string_append(tail, end > 0 ? "\n" : ""), FALSE);
}

void stderr_log_forget_tail(StderrLog *log)
{
    g_string_truncate(log->tail, 0);
}
