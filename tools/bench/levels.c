/* bench-levels: each level against the one below it, and against a model of a casual person. */
#include "ai/engines.h"
#include "ai/instant.h"
#include "ai/strategy.h"
#include "base/cli.h"
#include "base/table.h"
#include "games/registry.h"

#include <stdlib.h>

/* The casual person takes a win, and notices a threat this often. Otherwise they extend and block
 * lines, with a judgement that is off by up to this factor, and never look further ahead. */
#define NOTICE_PERCENT 90
#define MISJUDGEMENT 4

#define CASUAL (-1) /* In place of a Level. */

typedef struct {
    guint64 matches;
    guint64 best_matches;
} LevelsBenchSettings;

static const CliOption options[] = {
    {.name = "matches",
     .value_name = "N",
     .help = "of each pairing without best (default: 1000)",
     .offset = offsetof(LevelsBenchSettings, matches),
     .parse = cli_number,
     .min = 1},
    {.name = "best-matches",
     .value_name = "N",
     .help = "of best against medium (default: 40)",
     .offset = offsetof(LevelsBenchSettings, best_matches),
     .parse = cli_number},
    {0},
};

static const CliProgram program = {
    .name = "bench-levels",
    .usage = "",
    .summary = "Plays the levels against each other, and prints wins-ties-losses.",
    .options = options,
};

/* A line of a grid that is parted into blocks stays within its block. */
static gboolean is_in_reach(const GameView *view, int cell, int row, int column)
{
    if (row < 0 || row >= view->rows || column < 0 || column >= view->columns)
        return FALSE;
    int block = view->block_size;
    return !block || (row / block == cell / view->columns / block &&
                      column / block == cell % view->columns / block);
}

/* Each mark in a line that one side alone could still fill makes it four times as attractive. */
static guint appeal_of_cell(const GameView *view, int cell)
{
    static const int directions[][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
    int length = view->block_size ?: CLAMP(view->rows - 2, 3, 5);
    guint appeal = 1;
    for (size_t d = 0; d < G_N_ELEMENTS(directions); d++) {
        for (int start = 1 - length; start <= 0; start++) {
            int marks[SEAT_NONE + 1] = {0};
            int n_cells = 0;
            for (int i = start; i < start + length; i++) {
                int row = cell / view->columns + i * directions[d][0];
                int column = cell % view->columns + i * directions[d][1];
                if (!is_in_reach(view, cell, row, column))
                    break;
                n_cells++;
                marks[i ? view->cells[row * view->columns + column].mark : SEAT_NONE]++;
            }
            if (n_cells == length && !(marks[SEAT_FIRST] && marks[SEAT_SECOND]))
                appeal += 1U << 2 * (marks[SEAT_FIRST] + marks[SEAT_SECOND]);
        }
    }
    return appeal;
}

/* Where several cells play one move, as in a column, the mark lands in the lowest free one. */
static guint appeal_of_move(const GameView *view, Move move)
{
    for (int cell = view->rows * view->columns - 1; cell >= 0; cell--) {
        if (view->cells[cell].move == move && view->cells[cell].mark == SEAT_NONE)
            return appeal_of_cell(view, cell);
    }
    return 1;
}

static Move casual_move(const Board *board, Rng *rng)
{
    Move moves[GAME_MAX_MOVES];
    gboolean notices = rng_below(rng, 100) < NOTICE_PERCENT ||
                       can_win_at_once(board->rules, &board->state, board_turn(board));
    int n_moves = notices ? easy_moves(board, moves) : board_legal_moves(board, moves);
    GameView view;
    board_view(board, &view);
    Move chosen = moves[0];
    guint64 best = 0;
    for (int i = 0; i < n_moves; i++) {
        guint64 appeal = (guint64)appeal_of_move(&view, moves[i]) *
                         (1000 + rng_below(rng, 1000 * (MISJUDGEMENT - 1)));
        if (appeal > best) {
            best = appeal;
            chosen = moves[i];
        }
    }
    return chosen;
}

/* The players exchange seats after each match. */
static void add_pairing(Table *table, const GameRules *rules, int one, int other, guint64 matches)
{
    g_autoptr(Searcher) best = searcher_new((Strategy){.level = LEVEL_BEST});
    Rng rng = rng_from_seed(1);
    int results[VALUE_WIN + 1] = {0};
    for (guint64 i = 0; i < matches; i++) {
        Seat seat = seat_at_ply((int)(i % 2));
        Board board = board_start(rules);
        while (board.outcome == OUTCOME_OPEN) {
            int player = board_turn(&board) == seat ? one : other;
            if (player == CASUAL)
                board_play(&board, casual_move(&board, &rng));
            else if (player == LEVEL_BEST)
                board_play(&board, searcher_choose(best, &board, rng_next(&rng), NULL, NULL));
            else
                board_play(&board, instant_move(player, &board, NULL, &rng));
        }
        results[value_of_outcome(board.outcome, seat)]++;
    }
    table_add(table, "%d-%d-%d", results[VALUE_WIN], results[VALUE_TIE], results[VALUE_LOSS]);
}

int main(int argc, char **argv)
{
    LevelsBenchSettings settings = {.matches = 1000, .best_matches = 40};
    cli_arguments_free(cli_parse(&program, argc, argv, &settings));
    g_autoptr(Table) table = table_new("game", ">easy:random", ">medium:easy", ">best:medium",
                                       ">casual:easy", ">casual:medium", NULL);
    for (size_t i = 0; i < games_count(); i++) {
        const GameRules *rules = games_at(i);
        table_add(table, "%s", rules->name);
        add_pairing(table, rules, LEVEL_EASY, LEVEL_RANDOM, settings.matches);
        add_pairing(table, rules, LEVEL_MEDIUM, LEVEL_EASY, settings.matches);
        add_pairing(table, rules, LEVEL_BEST, LEVEL_MEDIUM,
                    rules->is_solved ? settings.matches : settings.best_matches);
        add_pairing(table, rules, CASUAL, LEVEL_EASY, settings.matches);
        add_pairing(table, rules, CASUAL, LEVEL_MEDIUM, settings.matches);
    }
    table_print(table);
    return EXIT_SUCCESS;
}
