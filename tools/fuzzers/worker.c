/* The arena's reader of a worker: whatever that sends, the matches stay possible, the texts are
 * safe to show, and the memory is bounded. An input is the worker's output. */
#include "bots/arena/workers/lines.h"
#include "bots/arena/workers/reader.h"
#include "games/registry.h"
#include "tools/fuzzers/support/fuzz.h"
#include "tools/fuzzers/support/naive.h"

#include <string.h>

#define N_JOBS 2
/* In an input, these stand for the right greeting and for many bytes without a line end. */
#define GREETING_MARK "@greeting"
#define FLOOD_MARK "@flood"
#define FLOOD_BYTES (LIMIT_WORKER_LINE_BYTES / 3)
#define MOST_FLOODS 4

typedef struct {
    WorkerReader reader;
    Match matches[N_JOBS];
    Naive games[N_JOBS];
    GString *heard;
} WorkerFuzzer;

static void expect_printable_lines(const char *text)
{
    g_autofree char *joined = g_strdelimit(g_strdup(text ?: ""), "\n", ' ');
    EXPECT(is_printable(joined), "a worker's text is safe to show: %s", joined);
}

static void start_match(WorkerFuzzer *fuzzer, guint job)
{
    const GameRules *rules = games_find(job ? "connect4" : "tictactoe");
    match_clear(&fuzzer->matches[job]);
    fuzzer->matches[job] = match_start(1, board_start(rules), "ann", "bob", 0);
    fuzzer->games[job] = naive_start(rules);
    fuzzer->reader.matches[job] = &fuzzer->matches[job];
}

static void on_greeted(void *data)
{
    WorkerFuzzer *fuzzer = data;
    EXPECT(fuzzer->heard->len == 0, "the greeting comes first, and once");
    expect_printable_lines(fuzzer->reader.host);
    g_string_append(fuzzer->heard, "greeted\n");
}

static void on_ready(void *data)
{
    WorkerFuzzer *fuzzer = data;
    EXPECT(!fuzzer->reader.matches[0], "a worker is ready once");
    for (guint job = 0; job < N_JOBS; job++)
        start_match(fuzzer, job);
}

static void on_moved(void *data, guint job)
{
    WorkerFuzzer *fuzzer = data;
    EXPECT(job < N_JOBS, "a move is of a match that the worker was given");
    const Match *match = &fuzzer->matches[job];
    const char *move = board_move_name(&match->board, match->board.n_moves - 1);
    const char *legal[GAME_MAX_MOVES + 1] = {NULL};
    naive_legal_moves(&fuzzer->games[job], legal);
    EXPECT(g_strv_contains(legal, move), "a move is legal: %s", move);
    naive_play(&fuzzer->games[job], move);
    expect_printable_lines(match->move_notes);
    g_string_append_printf(fuzzer->heard, "moved %u %s\n", job, move);
}

static void on_ended(void *data, guint job, const char *stderr_tail)
{
    WorkerFuzzer *fuzzer = data;
    EXPECT(job < N_JOBS, "a result is of a match that the worker was given");
    const Match *match = &fuzzer->matches[job];
    Outcome outcome = fuzzer->games[job].outcome;
    EXPECT(outcome == OUTCOME_OPEN
               ? match->reason != REASON_RULES && match->winner != SEAT_NONE && match->detail
               : match->reason == REASON_RULES && match->winner == outcome_winner(outcome),
           "a result follows from the moves, or is a forfeit with a cause");
    EXPECT(match_counts(match), "a result counts");
    EXPECT(is_printable(match->detail ?: ""), "a detail is one line that is safe to show");
    expect_printable_lines(stderr_tail);
    g_string_append_printf(fuzzer->heard, "ended %u %s\n", job, reason_name(match->reason));
    start_match(fuzzer, job);
}

static void on_logged(void *data, const LogPiece *piece)
{
    WorkerFuzzer *fuzzer = data;
    EXPECT(piece->bytes[piece->length] == '\0', "a piece of a log has its length");
    g_string_append_printf(fuzzer->heard, "logged %zu\n", piece->length);
}

/* Returns what was heard. */
static char *read_in_pieces(const GString *output, size_t piece_bytes)
{
    static const WorkerEvents events = {
        .greeted = on_greeted,
        .ready = on_ready,
        .moved = on_moved,
        .ended = on_ended,
        .logged = on_logged,
    };
    WorkerFuzzer fuzzer = {.heard = g_string_new(NULL)};
    worker_reader_init(&fuzzer.reader, &events, &fuzzer);
    g_autoptr(GError) error = NULL;
    for (size_t at = 0; at < output->len && !error; at += piece_bytes) {
        if (worker_reader_feed(&fuzzer.reader, output->str + at, MIN(piece_bytes, output->len - at),
                               1, &error))
            EXPECT(fuzzer.reader.unread->len <= LIMIT_WORKER_LINE_BYTES, "the buffer is bounded");
    }
    if (error) {
        expect_printable_lines(error->message);
        g_string_append_printf(fuzzer.heard, "lost: %s\n", error->message);
    }
    worker_reader_clear(&fuzzer.reader);
    for (guint job = 0; job < N_JOBS; job++)
        match_clear(&fuzzer.matches[job]);
    return g_string_free(fuzzer.heard, FALSE);
}

static void expect_text_survives(const char *bytes, size_t size)
{
    g_autoptr(GString) line = g_string_new("word");
    words_put_text(line, size ? bytes : "", (gssize)size);
    EXPECT(is_printable(line->str), "a text is sent as printable characters");
    Words words = {.rest = line->str};
    words_next(&words);
    size_t length = 0;
    const char *text = words_text(&words, &length);
    EXPECT(words_end(&words) && length == size && (!size || memcmp(text, bytes, size) == 0),
           "any bytes arrive as they were sent");
}

void fuzz_one(const char *bytes, size_t size)
{
    expect_text_survives(bytes, size);
    g_autoptr(GString) output = g_string_new_len(bytes, (gssize)size);
    g_string_replace(output, GREETING_MARK, WORKER_GREETING " " WORKER_VERSION, 0);
    if (strstr(output->str, FLOOD_MARK)) {
        g_autofree char *flood = g_strnfill(FLOOD_BYTES, 'x');
        g_string_replace(output, FLOOD_MARK, flood, MOST_FLOODS);
    }
    g_autofree char *whole = read_in_pieces(output, output->len);
    g_autofree char *split = read_in_pieces(output, output->len / 64 + 1);
    fuzz_trace("heard:", whole, -1);
    EXPECT(strcmp(whole, split) == 0, "it does not matter how the bytes are split");
}
