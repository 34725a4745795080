#include "tui/analyse.h"

#include "ai/analysis.h"
#include "base/cli.h"
#include "base/error.h"
#include "base/json_writer.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/text_file.h"
#include "games/board_text.h"
#include "games/registry.h"
#include "model/cli_match.h"
#include "model/move_list.h"
#include "tui/stop_at.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define INPUT_NAME "standard input"

typedef struct {
    const GameRules *rules;
    gint64 time_ms; /* 0 for no limit. */
    gboolean wants_json;
    gboolean shows_boards;
    Searcher *searcher;
    guint line_number; /* 0 for the moves on the command line. */
    int status;
} AnalyseRun;

static const CliOption options[] = {
    {.name = "game",
     .value_name = "G",
     .help = "The game (default: tictactoe)",
     .offset = offsetof(AnalyseRun, rules),
     .parse = cli_game},
    {.name = "time",
     .value_name = "D",
     .help = "The longest time to spend on one position",
     .offset = offsetof(AnalyseRun, time_ms),
     .parse = cli_duration,
     .min = 1},
    {.name = "json",
     .help = "Print one JSON object for each position",
     .offset = offsetof(AnalyseRun, wants_json),
     .parse = cli_switch},
    {0},
};

static const CliProgram program = {
    .name = "noughts analyse",
    .usage = "[MOVE...]",
    .summary = "Say who wins after these moves, and which moves are best.",
    .epilogue =
        "Without moves, it reads a list of moves from each line of standard input.\n"
        "Without --time, it searches tictactoe, eight and connect4 to the end, and other\n"
        "games for about half a second. D is a duration, such as 250ms, 30s or 5m. See noughts(1).",
    .options = options,
    .max_words = G_MAXINT,
};

static void print_json(const Board *board, Evaluation found, const char *error)
{
    g_autoptr(JsonWriter) json = json_begin(NULL);
    json_put_text(json, "value", value_name(found.value));
    json_put_bool(json, "exact", found.value != VALUE_UNKNOWN);
    json_put_text(json, "best",
                  found.best == MOVE_NONE ? NULL : board->rules->move_names[found.best]);
    if (error)
        json_put_text(json, "error", error);
    else
        json_put_real(json, "score", found.score, 3);
    json_print(json);
}

static void print_text(const Analyser *analyser, const Board *board, Evaluation found)
{
    static const char *const results[] = {"loses", "ties", "wins"};
    if (board->outcome != OUTCOME_OPEN) {
        Seat winner = outcome_winner(board->outcome);
        printf("The match is over: %s%s.\n", seat_mark(winner),
               winner == SEAT_NONE ? "it is a tie" : " has won");
        return;
    }
    Move moves[GAME_MAX_MOVES];
    int n_moves = analyse_best_moves(analyser, board, found, moves);
    g_autoptr(GString) choices = g_string_new(NULL);
    append_move_choices(choices, board->rules, moves, n_moves);
    const char *mark = seat_mark(board_turn(board));
    if (found.value == VALUE_UNKNOWN)
        printf("%s is to move, and has a %.0f%% chance (an estimate). Best: probably %s.\n", mark,
               100 * found.score, choices->str);
    else if (found.value == VALUE_LOSS)
        printf("%s is to move, and loses with perfect play, whatever the move. Best try: %s.\n",
               mark, board->rules->move_names[found.best]);
    else
        printf("%s is to move, and %s with perfect play. Best: %s%s.\n", mark, results[found.value],
               choices->str, analyser->stop->is_requested ? ", and perhaps others" : "");
}

static void refuse(AnalyseRun *run, const char *why)
{
    if (run->wants_json)
        print_json(NULL, (Evaluation){.best = MOVE_NONE, .value = VALUE_UNKNOWN}, why);
    fflush(stdout);
    run->status = run->line_number ? cli_failure(&program, "line %u: %s", run->line_number, why)
                                   : cli_usage_error(&program, "%s", why);
}

static void analyse_moves(AnalyseRun *run, const char *moves)
{
    Board board = board_start(run->rules);
    g_autoptr(GError) error = NULL;
    if (!move_list_play(&board, moves, &error)) {
        refuse(run, error->message);
        return;
    }
    gint64 deadline_us = g_get_monotonic_time() + run->time_ms * 1000;
    StopCheck stop = run->time_ms ? stop_at(&deadline_us) : (StopCheck){0};
    gboolean goes_on = run->time_ms || engine_for(run->rules)->is_exact;
    Analyser analyser = {.searcher = run->searcher,
                         .effort_ms = goes_on ? EFFORT_UNLIMITED_MS : LIMIT_HOUSE_SEARCH_MS,
                         .stop = &stop};
    if (run->shows_boards && !run->wants_json)
        printf("%s\n", board_text(&board, "  ").text);
    Evaluation found = analyse_position(&analyser, &board);
    if (run->wants_json)
        print_json(&board, found, NULL);
    else
        print_text(&analyser, &board, found);
    fflush(stdout);
}

/* An empty line is a list too: the start of the game. */
static void analyse_lines(AnalyseRun *run, const char *text)
{
    while (*text && !ferror(stdout)) {
        size_t length = strcspn(text, "\n");
        g_autofree char *line = g_strndup(text, length);
        text += length + (text[length] == '\n');
        run->line_number++;
        analyse_moves(run, line);
    }
}

static void analyse_file(AnalyseRun *run)
{
    g_autoptr(GError) error = NULL;
    TextFileKind kind = {.max_bytes = LIMIT_POSITIONS_FILE_BYTES};
    g_autofree char *text = text_file_read_stream(INPUT_NAME, stdin, &kind, &error);
    if (text)
        analyse_lines(run, text);
    else
        run->status = cli_failure(&program, "%s", error->message);
}

/* Keeps only the start of a line that is too long. Returns FALSE at the end of the input. */
static gboolean read_line(GString *line)
{
    g_string_truncate(line, 0);
    for (int c = 0; c != '\n' && (c = getchar()) != EOF;) {
        if (line->len <= LIMIT_POSITION_LINE_BYTES)
            g_string_append_c(line, (char)c);
    }
    return line->len > 0;
}

/* A person or a program may wait for each answer before it writes the next line. */
static void analyse_stream(AnalyseRun *run)
{
    g_autoptr(GString) line = g_string_new(NULL);
    while (!ferror(stdout) && read_line(line)) {
        g_autoptr(GError) error = NULL;
        g_autofree char *text = NULL;
        if (line->len > LIMIT_POSITION_LINE_BYTES)
            fail(&error, "a line may be at most %d bytes long", LIMIT_POSITION_LINE_BYTES);
        else
            text = text_file_decode(INPUT_NAME, line->str, line->len, &error);
        if (text) {
            analyse_lines(run, text);
        } else {
            run->line_number++;
            refuse(run, error->domain == TEXT_ENCODING_ERROR ? "this line is not UTF-8 text"
                                                             : error->message);
        }
    }
}

int analyse_main(int argc, char **argv)
{
    AnalyseRun run = {.rules = &tictactoe_rules};
    g_autoptr(CliArguments) arguments = cli_parse(&program, argc, argv, &run);
    g_autoptr(Searcher) searcher = searcher_new((Strategy){.level = LEVEL_BEST});
    run.searcher = searcher;
    struct stat input;
    if (arguments->words[0]) {
        g_autofree char *moves = g_strjoinv(" ", arguments->words);
        run.shows_boards = TRUE;
        analyse_moves(&run, moves);
    } else if (fstat(STDIN_FILENO, &input) == 0 && S_ISREG(input.st_mode)) {
        analyse_file(&run);
    } else {
        run.shows_boards = isatty(STDIN_FILENO);
        if (run.shows_boards)
            fputs("Type the moves so far, or nothing for the start, then Enter. Ctrl-D ends.\n",
                  stderr);
        analyse_stream(&run);
    }
    return cli_finish_output(&program, run.status);
}
