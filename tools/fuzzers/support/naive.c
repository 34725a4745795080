#include "tools/fuzzers/support/naive.h"

#include "tools/fuzzers/support/fuzz.h"

#include <stdlib.h>
#include <string.h>

#define FREE '.'
#define DRAWN '-'
#define NO_CELL (-1)

struct NaiveRules {
    const char *name;
    int n_cells;
    gboolean (*allows)(const Naive *game, const char *move);
    Outcome (*play)(Naive *game, const char *move);
};

/* 0 unless the move is one digit, from 1 to `most`. */
static int digit(const char *move, int most)
{
    return strlen(move) == 1 && *move >= '1' && *move <= '0' + most ? *move - '0' : 0;
}

static char mover_mark(const Naive *game)
{
    return game->n_moves % 2 ? 'O' : 'X';
}

static Outcome win_for(char mark)
{
    return mark == 'X' ? OUTCOME_FIRST_WINS : OUTCOME_SECOND_WINS;
}

static gboolean has_line(const char *grid, int rows, int columns, int length, char mark)
{
    static const int ways[][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
    for (int cell = 0; cell < rows * columns; cell++) {
        for (size_t way = 0; grid[cell] == mark && way < G_N_ELEMENTS(ways); way++) {
            int row = cell / columns;
            int column = cell % columns;
            int run = 0;
            for (; row < rows && column >= 0 && column < columns &&
                   grid[row * columns + column] == mark;
                 run++) {
                row += ways[way][0];
                column += ways[way][1];
            }
            if (run >= length)
                return TRUE;
        }
    }
    return FALSE;
}

static Outcome mark_grid(Naive *game, int cell, int rows, int columns, int length)
{
    game->last_cell = cell;
    game->position[cell] = mover_mark(game);
    if (has_line(game->position, rows, columns, length, mover_mark(game)))
        return win_for(mover_mark(game));
    return strchr(game->position, FREE) ? OUTCOME_OPEN : OUTCOME_TIE;
}

static gboolean tictactoe_allows(const Naive *game, const char *move)
{
    return digit(move, 9) && game->position[digit(move, 9) - 1] == FREE;
}

static Outcome tictactoe_play(Naive *game, const char *move)
{
    return mark_grid(game, digit(move, 9) - 1, 3, 3, 3);
}

static gboolean eight_allows(const Naive *game, const char *move)
{
    return digit(move, 3) && strcmp(strchr(game->position, ',') + 1, move) != 0;
}

static Outcome eight_play(Naive *game, const char *move)
{
    int score = (int)strtol(game->position, NULL, 10) + digit(move, 3);
    g_snprintf(game->position, sizeof game->position, "%d,%s", score, move);
    if (score < 8)
        return OUTCOME_OPEN;
    return (score == 8) == (mover_mark(game) == 'X') ? OUTCOME_FIRST_WINS : OUTCOME_SECOND_WINS;
}

static gboolean connect4_allows(const Naive *game, const char *move)
{
    return digit(move, 7) && game->position[digit(move, 7) - 1] == FREE;
}

static Outcome connect4_play(Naive *game, const char *move)
{
    int cell = digit(move, 7) - 1;
    while (cell + 7 < 42 && game->position[cell + 7] == FREE)
        cell += 7;
    return mark_grid(game, cell, 6, 7, 4);
}

static int ultimate_cell(const char *move)
{
    char letter = g_ascii_tolower(*move);
    if (letter < 'a' || letter > 'i' || !digit(move + 1, 9))
        return NO_CELL;
    return (digit(move + 1, 9) - 1) * 9 + letter - 'a';
}

/* The mark that has won it, DRAWN or FREE. */
static char small_board_state(const Naive *game, int row, int column)
{
    char small[10] = "";
    for (int i = 0; i < 9; i++)
        small[i] = game->position[(row * 3 + i / 3) * 9 + column * 3 + i % 3];
    for (const char *mark = "XO"; *mark; mark++) {
        if (has_line(small, 3, 3, 3, *mark))
            return *mark;
    }
    return strchr(small, FREE) ? FREE : DRAWN;
}

static gboolean ultimate_allows(const Naive *game, const char *move)
{
    int cell = ultimate_cell(move);
    if (cell == NO_CELL || game->position[cell] != FREE)
        return FALSE;
    int row = cell / 9 / 3;
    int column = cell % 9 / 3;
    if (game->last_cell == NO_CELL)
        return TRUE;
    int sent_row = game->last_cell / 9 % 3;
    int sent_column = game->last_cell % 3;
    if (game->small_boards[sent_row * 3 + sent_column] == FREE)
        return row == sent_row && column == sent_column;
    return game->small_boards[row * 3 + column] == FREE;
}

static Outcome ultimate_play(Naive *game, const char *move)
{
    game->last_cell = ultimate_cell(move);
    game->position[game->last_cell] = mover_mark(game);
    int row = game->last_cell / 9 / 3;
    int column = game->last_cell % 9 / 3;
    char *large = game->small_boards;
    large[row * 3 + column] = small_board_state(game, row, column);
    int lead = 0;
    for (int i = 0; i < 9; i++)
        lead += (large[i] == 'X') - (large[i] == 'O');
    if (has_line(large, 3, 3, 3, mover_mark(game)))
        return win_for(mover_mark(game));
    if (strchr(large, FREE))
        return OUTCOME_OPEN;
    return lead == 0 ? OUTCOME_TIE : win_for(lead > 0 ? 'X' : 'O');
}

static int gomoku_cell(const char *move)
{
    char letter = g_ascii_tolower(*move);
    if (letter < 'a' || letter > 'o')
        return NO_CELL;
    int row = digit(move + 1, 9);
    if (move[1] == '1' && move[2] >= '0' && move[2] <= '5' && !move[3])
        row = 10 + move[2] - '0';
    return row ? (row - 1) * 15 + letter - 'a' : NO_CELL;
}

static gboolean gomoku_allows(const Naive *game, const char *move)
{
    return gomoku_cell(move) != NO_CELL && game->position[gomoku_cell(move)] == FREE;
}

static Outcome gomoku_play(Naive *game, const char *move)
{
    return mark_grid(game, gomoku_cell(move), 15, 15, 5);
}

static gboolean replay_allows(const Naive *game, const char *move)
{
    return !board_refusal(&game->replay, game_find_move(game->rules, move));
}

static Outcome replay_play(Naive *game, const char *move)
{
    board_try(&game->replay, move);
    board_write_position(&game->replay, game->position);
    return game->replay.outcome;
}

static const NaiveRules all_naive_rules[] = {
    {.name = "tictactoe", .n_cells = 9, .allows = tictactoe_allows, .play = tictactoe_play},
    {.name = "eight", .allows = eight_allows, .play = eight_play},
    {.name = "connect4", .n_cells = 42, .allows = connect4_allows, .play = connect4_play},
    {.name = "ultimate", .n_cells = 81, .allows = ultimate_allows, .play = ultimate_play},
    {.name = "gomoku", .n_cells = 225, .allows = gomoku_allows, .play = gomoku_play},
    {.allows = replay_allows, .play = replay_play},
};

Naive naive_start(const GameRules *rules)
{
    Naive game = {.rules = rules,
                  .naive_rules = all_naive_rules,
                  .position = "0,0", /* Eight's. A grid covers it. */
                  .last_cell = NO_CELL,
                  .small_boards = ".........",
                  .outcome = OUTCOME_OPEN,
                  .replay = board_start(rules)};
    while (game.naive_rules->name && strcmp(game.naive_rules->name, rules->name) != 0)
        game.naive_rules++;
    memset(game.position, FREE, game.naive_rules->n_cells);
    if (!game.naive_rules->name)
        board_write_position(&game.replay, game.position);
    return game;
}

Seat naive_turn(const Naive *game)
{
    if (game->outcome != OUTCOME_OPEN)
        return SEAT_NONE;
    return mover_mark(game) == 'X' ? SEAT_FIRST : SEAT_SECOND;
}

gboolean naive_allows(const Naive *game, const char *move)
{
    return game->outcome == OUTCOME_OPEN && game->naive_rules->allows(game, move);
}

void naive_play(Naive *game, const char *move)
{
    EXPECT(naive_allows(game, move), "only legal moves are played: %s at %s", move, game->position);
    game->outcome = game->naive_rules->play(game, move);
    game->n_moves++;
}

int naive_legal_moves(const Naive *game, const char *moves[GAME_MAX_MOVES])
{
    int count = 0;
    for (int i = 0; i < game->rules->n_move_names; i++) {
        if (naive_allows(game, game->rules->move_names[i]))
            moves[count++] = game->rules->move_names[i];
    }
    return count;
}

const char *naive_pick(const Naive *game, guint choice)
{
    const char *moves[GAME_MAX_MOVES];
    int count = naive_legal_moves(game, moves);
    EXPECT(count > 0, "an open match has a legal move: %s", game->position);
    return moves[choice % count];
}

void naive_expect_board(const Naive *game, const Board *board)
{
    char position[GAME_POSITION_SIZE];
    board_write_position(board, position);
    EXPECT(board->rules == game->rules && board->n_moves == game->n_moves &&
               strcmp(position, game->position) == 0,
           "the position is a replay of the moves: %s, not %s", game->position, position);
    EXPECT(board->outcome == game->outcome, "both rule sets agree on the outcome: %s", position);
    EXPECT(board_turn(board) == naive_turn(game), "both rule sets agree on the turn: %s", position);
}

Naive naive_replay(const Board *board)
{
    Naive game = naive_start(board->rules);
    for (int ply = 0; ply < board->n_moves; ply++)
        naive_play(&game, board_move_name(board, ply));
    naive_expect_board(&game, board);
    return game;
}
