/* Tic-tac-toe. A move is a cell, row by row from the top left. */
#include "games/registry.h"

#define CELLS 9
#define ALL_CELLS 0777

typedef struct GAME_STATE {
    uint16_t marks[2]; /* A bit for each cell, by seat. */
} TicTacToe;

/* One octal digit a row. */
static const uint16_t lines[] = {0007, 0070, 0700, 0111, 0222, 0444, 0421, 0124};

static unsigned taken_cells(const TicTacToe *game)
{
    return game->marks[SEAT_FIRST] | game->marks[SEAT_SECOND];
}

static unsigned cells_in_lines(unsigned marks)
{
    unsigned cells = 0;
    for (size_t i = 0; i < sizeof lines / sizeof lines[0]; i++) {
        if ((marks & lines[i]) == lines[i])
            cells |= lines[i];
    }
    return cells;
}

static Seat mark_at(const TicTacToe *game, int cell)
{
    if (game->marks[SEAT_FIRST] >> cell & 1)
        return SEAT_FIRST;
    return game->marks[SEAT_SECOND] >> cell & 1 ? SEAT_SECOND : SEAT_NONE;
}

static int legal_moves(const GameState *state, Move *moves)
{
    int count = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        if (mark_at((const TicTacToe *)state, cell) == SEAT_NONE)
            moves[count++] = (Move)cell;
    }
    return count;
}

static const char *refusal(const GameState *state, Move move)
{
    return mark_at((const TicTacToe *)state, move) == SEAT_NONE ? NULL : "that cell is taken";
}

static Outcome apply(GameState *state, Move move)
{
    TicTacToe *game = (TicTacToe *)state;
    Seat mover = seat_at_ply(__builtin_popcount(taken_cells(game)));
    game->marks[mover] |= 1U << move;
    if (cells_in_lines(game->marks[mover]))
        return outcome_won_by(mover);
    return taken_cells(game) == ALL_CELLS ? OUTCOME_TIE : OUTCOME_OPEN;
}

static void write_position(const GameState *state, char position[GAME_POSITION_SIZE])
{
    for (int cell = 0; cell < CELLS; cell++)
        position[cell] = "XO."[mark_at((const TicTacToe *)state, cell)];
    position[CELLS] = '\0';
}

static void fill_view(const GameState *state, Move last, GameView *view)
{
    const TicTacToe *game = (const TicTacToe *)state;
    unsigned winning =
        cells_in_lines(game->marks[SEAT_FIRST]) | cells_in_lines(game->marks[SEAT_SECOND]);
    view->rows = view->columns = 3;
    view->labels = VIEW_LABEL_CELLS;
    for (int i = 0; i < CELLS; i++) {
        ViewCell *cell = &view->cells[i];
        cell->mark = mark_at(game, i);
        cell->move = cell->mark == SEAT_NONE ? (Move)i : MOVE_NONE;
        cell->is_last = i == last;
        cell->is_winning = winning >> i & 1;
    }
}

static const char *const move_names[CELLS] = {"1", "2", "3", "4", "5", "6", "7", "8", "9"};

const GameRules tictactoe_rules = {
    .name = "tictactoe",
    .title = "Tic-tac-toe",
    .summary = "Three in a line wins; a full board ties.",
    .move_help = "a cell from 1 to 9, row by row from the top left",
    .move_noun = "cell",
    .move_names = move_names,
    .n_move_names = CELLS,
    .max_moves = CELLS,
    .is_solved = true,
    .legal_moves = legal_moves,
    .refusal = refusal,
    .apply = apply,
    .write_position = write_position,
    .fill_view = fill_view,
};
