#include "tui/plain/line_reader.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

static const char *find_line_end(const LineReader *reader)
{
    return memchr(reader->bytes, '\n', reader->length);
}

/* How many bytes the next line takes up; 0 while it is incomplete. */
static size_t line_size(const LineReader *reader)
{
    const char *end = find_line_end(reader);
    if (end)
        return (size_t)(end - reader->bytes) + 1;
    return reader->has_ended || reader->length == sizeof reader->bytes ? reader->length : 0;
}

static void drop(LineReader *reader, size_t size)
{
    reader->is_skipping = !find_line_end(reader);
    reader->length -= size;
    memmove(reader->bytes, reader->bytes + size, reader->length);
}

static void read_once(LineReader *reader)
{
    /* Making the descriptor non-blocking would change it for the shell too. */
    struct pollfd probe = {.fd = reader->fd, .events = POLLIN};
    if (reader->has_ended || poll(&probe, 1, 0) <= 0)
        return;
    ssize_t got =
        read(reader->fd, reader->bytes + reader->length, sizeof reader->bytes - reader->length);
    if (got > 0)
        reader->length += (size_t)got;
    else if (got == 0 || (errno != EINTR && errno != EAGAIN))
        reader->has_ended = TRUE;
    if (reader->is_skipping)
        drop(reader, find_line_end(reader) ? line_size(reader) : reader->length);
}

char *line_reader_peek(LineReader *reader)
{
    if (line_size(reader) == 0)
        read_once(reader);
    size_t size = line_size(reader);
    if (size == 0)
        return NULL;
    char *line = g_malloc0(size + 1);
    /* A zero byte would make "5\0x" read as 5. */
    for (size_t i = 0; i < size; i++)
        line[i] = reader->bytes[i] ? reader->bytes[i] : '?';
    return g_strstrip(line);
}

char *line_reader_take(LineReader *reader)
{
    char *line = line_reader_peek(reader);
    if (line)
        drop(reader, line_size(reader));
    return line;
}

gboolean line_reader_at_eof(const LineReader *reader)
{
    return reader->has_ended && reader->length == 0;
}
