#include "bots/arena/workers/reader.h"

#include "base/error.h"
#include "base/text.h"
#include "bots/arena/workers/lines.h"

#include <string.h>

/* Enough of a line for text_quote(). */
#define SHOWN_LINE_SIZE 128

void worker_reader_init(WorkerReader *reader, const WorkerEvents *events, void *data)
{
    *reader = (WorkerReader){.events = events, .data = data, .unread = g_string_new(NULL)};
}

void worker_reader_clear(WorkerReader *reader)
{
    if (reader->unread)
        g_string_free(reader->unread, TRUE);
    g_free(reader->last_banner_line);
    *reader = (WorkerReader){0};
}

/* A sound worker's texts are safe to show already, and stay as they are. NULL for none. */
static char *read_printable(Words *words, gboolean keeps_line_ends)
{
    char *text = words_text(words, NULL);
    for (char *at = text; at && *at;) {
        gunichar character = g_utf8_get_char_validated(at, -1);
        if (g_unichar_validate(character) &&
            (g_unichar_isprint(character) || (keeps_line_ends && character == '\n')))
            at = g_utf8_next_char(at);
        else
            *at++ = '?';
    }
    return text;
}

static gboolean read_moved(WorkerReader *reader, Words *words)
{
    guint job = (guint)words_number(words, LIMIT_ARENA_JOBS - 1);
    const char *move = words_next(words);
    const char *notes = read_printable(words, TRUE);
    Match *match = reader->matches[job];
    if (!words_end(words) || !match || !notes ||
        strlen(match->move_notes ?: "") + strlen(notes) > LIMIT_WORKER_LINE_BYTES ||
        board_try(&match->board, move))
        return FALSE;
    if (*notes) {
        g_autofree char *earlier = match->move_notes;
        match->move_notes = g_strconcat(earlier ?: "", notes, NULL);
    }
    reader->events->moved(reader->data, job);
    return TRUE;
}

static gboolean is_possible_end(const Match *match, Reason reason, Seat winner)
{
    Outcome outcome = match->board.outcome;
    if (outcome != OUTCOME_OPEN)
        return reason == REASON_RULES && winner == outcome_winner(outcome);
    return winner != SEAT_NONE &&
           (reason == REASON_TIMEOUT || reason == REASON_ILLEGAL_MOVE || reason == REASON_CRASHED);
}

static Seat read_winner(Words *words)
{
    const char *word = words_next(words);
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        if (strcmp(word, seat_name(seat)) == 0)
            return seat;
    }
    words->is_malformed |= strcmp(word, seat_name(SEAT_NONE)) != 0;
    return SEAT_NONE;
}

static gboolean read_ended(WorkerReader *reader, Words *words, gint64 wall_ms)
{
    guint job = (guint)words_number(words, LIMIT_ARENA_JOBS - 1);
    Reason reason = REASON_NONE;
    gboolean has_reason = reason_from_name(words_next(words), &reason);
    Seat winner = read_winner(words);
    guint late_moves[2];
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++)
        late_moves[seat] = (guint)words_number(words, GAME_MAX_MOVES);
    const char *detail = read_printable(words, FALSE);
    const char *tail = read_printable(words, TRUE);
    Match *match = reader->matches[job];
    if (!words_end(words) || !match || !has_reason || !is_possible_end(match, reason, winner) ||
        (reason != REASON_RULES && !detail))
        return FALSE;
    memcpy(match->late_moves, late_moves, sizeof late_moves);
    match_end(match, winner, reason, detail, wall_ms);
    reader->matches[job] = NULL;
    reader->events->ended(reader->data, job, reason == REASON_RULES ? NULL : tail);
    return TRUE;
}

static gboolean read_log(WorkerReader *reader, Words *words, gboolean is_note)
{
    LogPiece piece = {.is_note = is_note, .name = words_text(words, NULL)};
    piece.match_id = words_number(words, G_MAXUINT64);
    piece.bytes = words_text(words, &piece.length);
    if (!words_end(words) || !piece.name || !piece.bytes)
        return FALSE;
    reader->events->logged(reader->data, &piece);
    return TRUE;
}

static gboolean read_ready(WorkerReader *reader, const Words *words)
{
    if (!words_end(words) || reader->stage != WORKER_STARTING)
        return FALSE;
    reader->stage = WORKER_READY;
    reader->events->ready(reader->data);
    return TRUE;
}

static gboolean read_greeting(WorkerReader *reader, Words *words, GError **error)
{
    words_next(words);
    const char *version = words_next(words);
    if (strcmp(version, WORKER_VERSION) != 0) {
        g_autofree char *quoted = text_quote(version, -1);
        reader->is_unfit = TRUE;
        return fail(error,
                    "is version %s of noughts-arena, but this is version \"%s\": install the same "
                    "one on every machine",
                    quoted, WORKER_VERSION);
    }
    g_autofree char *host = text_escape(words_text(words, NULL) ?: "", -1);
    g_strlcpy(reader->host, host, sizeof reader->host);
    reader->stage = WORKER_STARTING;
    reader->events->greeted(reader->data);
    return TRUE;
}

static gboolean read_banner(WorkerReader *reader, char *line, GError **error)
{
    if (g_str_has_prefix(line, WORKER_GREETING " "))
        return read_greeting(reader, &(Words){.rest = line}, error);
    if (!*line)
        return TRUE;
    g_free(reader->last_banner_line);
    reader->last_banner_line = text_quote(line, -1);
    reader->is_unfit = strstr(line, WORKER_GREETING " ") != NULL;
    return !reader->is_unfit ||
           fail(error, "sent %s: the launcher must add nothing to a line, as srun --label does",
                reader->last_banner_line);
}

static gboolean read_line(WorkerReader *reader, char *line, gint64 wall_ms, GError **error)
{
    char shown[SHOWN_LINE_SIZE];
    g_strlcpy(shown, line, sizeof shown);
    Words words = {.rest = line};
    const char *word = words_next(&words);
    gboolean is_understood = FALSE;
    if (strcmp(word, "moved") == 0) {
        is_understood = read_moved(reader, &words);
    } else if (strcmp(word, "ended") == 0) {
        is_understood = read_ended(reader, &words, wall_ms);
    } else if (strcmp(word, "output") == 0 || strcmp(word, "note") == 0) {
        is_understood = read_log(reader, &words, strcmp(word, "note") == 0);
    } else if (strcmp(word, "ready") == 0) {
        is_understood = read_ready(reader, &words);
    } else if (strcmp(word, "alive") == 0 || !*word) {
        is_understood = words_end(&words);
    } else if (strcmp(word, "failed") == 0) {
        reader->is_unfit = TRUE;
        return fail(error, "cannot play: %s", read_printable(&words, TRUE) ?: "it gave no reason");
    } else if (strcmp(word, WORKER_GREETING) == 0) {
        reader->is_unfit = TRUE;
        return fail(error, "was started more than once: the launcher must run one copy, as srun "
                           "--ntasks=1 does");
    }
    if (is_understood)
        return TRUE;
    g_autofree char *quoted = text_quote(shown, -1);
    return fail(error, "sent %s, which makes no sense", quoted);
}

/* `length` counts a line so far, with its end. */
static gboolean check_length(const WorkerReader *reader, size_t length, GError **error)
{
    if (reader->stage == WORKER_LAUNCHED &&
        reader->banner_bytes + length > LIMIT_WORKER_BANNER_BYTES)
        return fail(error, "printed more than %d KiB, and did not start noughts-arena",
                    LIMIT_WORKER_BANNER_BYTES / KIB_BYTES);
    return length <= LIMIT_WORKER_LINE_BYTES ||
           fail(error, "sent a line of more than %d KiB", LIMIT_WORKER_LINE_BYTES / KIB_BYTES);
}

gboolean worker_reader_feed(WorkerReader *reader, const char *bytes, size_t length, gint64 wall_ms,
                            GError **error)
{
    GString *unread = g_string_append_len(reader->unread, bytes, (gssize)length);
    size_t start = 0;
    size_t end = 0;
    for (char *line; (line = lines_next(unread, &end)); start = end) {
        if (!check_length(reader, end - start, error))
            return FALSE;
        gboolean is_banner = reader->stage == WORKER_LAUNCHED;
        reader->banner_bytes += is_banner ? end - start : 0;
        if (is_banner ? !read_banner(reader, line, error)
                      : !read_line(reader, line, wall_ms, error))
            return FALSE;
    }
    g_string_erase(unread, 0, (gssize)end);
    return check_length(reader, unread->len, error);
}
