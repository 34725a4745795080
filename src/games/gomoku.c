/* Free-style Gomoku on 15x15. A move is row * 15 + column, and a row of stones is 15 bits. */
#include "games/game.h"

#define SIDE 15
#define CELLS (SIDE * SIDE)
#define WHOLE_ROW 0x7fff
#define FIVE 5
#define N_DIRECTIONS 4

typedef struct GAME_STATE {
    uint16_t stones[2][SIDE]; /* By seat and row. */
    uint8_t ply;
} Gomoku;

static const struct {
    int down, right;
} directions[N_DIRECTIONS] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};

/* False off the board. */
static inline bool has_stone(const uint16_t rows[SIDE], int row, int column)
{
    return (unsigned)row < SIDE && (unsigned)column < SIDE && rows[row] >> column & 1;
}

static unsigned free_cells(const Gomoku *game, int row)
{
    return WHOLE_ROW & ~(game->stones[SEAT_FIRST][row] | game->stones[SEAT_SECOND][row]);
}

static Seat mark_at(const Gomoku *game, int cell)
{
    if (has_stone(game->stones[SEAT_FIRST], cell / SIDE, cell % SIDE))
        return SEAT_FIRST;
    return has_stone(game->stones[SEAT_SECOND], cell / SIDE, cell % SIDE) ? SEAT_SECOND : SEAT_NONE;
}

/* The stones that follow this cell without a gap. */
static inline int run_from(const uint16_t rows[SIDE], int row, int column, int down, int right)
{
    int length = 0;
    while (has_stone(rows, row + (length + 1) * down, column + (length + 1) * right))
        length++;
    return length;
}

/* The cell must hold one of these stones. */
static bool is_in_five(const uint16_t rows[SIDE], int cell)
{
    int row = cell / SIDE;
    int column = cell % SIDE;
    for (int i = 0; i < N_DIRECTIONS; i++) {
        int down = directions[i].down;
        int right = directions[i].right;
        int after = run_from(rows, row, column, down, right);
        if (run_from(rows, row, column, -down, -right) + 1 + after >= FIVE)
            return true;
    }
    return false;
}

static int legal_moves(const GameState *state, Move *moves)
{
    int count = 0;
    for (int row = 0; row < SIDE; row++) {
        for (unsigned cells = free_cells((const Gomoku *)state, row); cells; cells &= cells - 1)
            moves[count++] = (Move)(row * SIDE + __builtin_ctz(cells));
    }
    return count;
}

static const char *refusal(const GameState *state, Move move)
{
    return mark_at((const Gomoku *)state, move) == SEAT_NONE ? NULL : "that cell is taken";
}

static Outcome apply(GameState *state, Move move)
{
    Gomoku *game = (Gomoku *)state;
    Seat mover = seat_at_ply(game->ply++);
    game->stones[mover][move / SIDE] |= 1U << move % SIDE;
    if (is_in_five(game->stones[mover], move))
        return outcome_won_by(mover);
    return game->ply == CELLS ? OUTCOME_TIE : OUTCOME_OPEN;
}

static Outcome playout(const GameState *state, Rng *rng)
{
    GameState game = *state;
    Move moves[CELLS];
    int n_moves = legal_moves(state, moves);
    Outcome outcome = OUTCOME_OPEN;
    while (outcome == OUTCOME_OPEN && n_moves > 0) {
        uint32_t choice = rng_below(rng, n_moves);
        outcome = apply(&game, moves[choice]);
        moves[choice] = moves[--n_moves];
    }
    return outcome;
}

/* Looks for five cells in a line with four of the mover's stones and none of the other's. Each
 * bit stands for the line that starts there, and four rows share a word. */
static bool can_win_at_once(const GameState *state)
{
    const Gomoku *game = (const Gomoku *)state;
    const uint16_t *stones = game->stones[seat_at_ply(game->ply)];
    uint64_t own[SIDE + FIVE] = {0}; /* That row and the three below it. */
    uint64_t usable[SIDE + FIVE] = {0};
    for (int row = SIDE - 1; row >= 0; row--) {
        own[row] = own[row + 1] << 16 | stones[row];
        usable[row] = usable[row + 1] << 16 | stones[row] | free_cells(game, row);
    }
    uint64_t fours = 0;
    for (int i = 0; i < N_DIRECTIONS; i++) {
        int right = directions[i].right;
        for (int top = 0; top < SIDE; top += 4) {
            uint64_t lacks_none = UINT64_MAX;
            uint64_t lacks_one = UINT64_MAX; /* At most. The spare 16th bit ends lines that wrap. */
            for (int step = 0; step < FIVE; step++) {
                int row = top + step * directions[i].down;
                int shift = step * right + (right < 0 ? FIVE - 1 : 0);
                lacks_one = (lacks_one & own[row] >> shift) | (lacks_none & usable[row] >> shift);
                lacks_none &= own[row] >> shift;
            }
            fours |= lacks_one;
        }
    }
    return fours != 0;
}

static void write_position(const GameState *state, char position[GAME_POSITION_SIZE])
{
    for (int i = 0; i < CELLS; i++)
        position[i] = "XO."[mark_at((const Gomoku *)state, i)];
    position[CELLS] = '\0';
}

static void fill_view(const GameState *state, Move last, GameView *view)
{
    const Gomoku *game = (const Gomoku *)state;
    Seat last_mover = seat_other(seat_at_ply(game->ply));
    bool is_won = last != MOVE_NONE && is_in_five(game->stones[last_mover], last);
    view->rows = view->columns = SIDE;
    view->labels = VIEW_LABEL_EDGES;
    for (int i = 0; i < CELLS; i++) {
        ViewCell *cell = &view->cells[i];
        cell->mark = mark_at(game, i);
        cell->move = cell->mark == SEAT_NONE ? (Move)i : MOVE_NONE;
        cell->is_last = i == last;
        cell->is_winning =
            is_won && cell->mark == last_mover && is_in_five(game->stones[last_mover], i);
    }
}

#define ROW(n)                                                                                     \
    "a" #n, "b" #n, "c" #n, "d" #n, "e" #n, "f" #n, "g" #n, "h" #n, "i" #n, "j" #n, "k" #n,        \
        "l" #n, "m" #n, "n" #n, "o" #n
static const char *const move_names[CELLS] = {ROW(1),  ROW(2),  ROW(3),  ROW(4),  ROW(5),
                                              ROW(6),  ROW(7),  ROW(8),  ROW(9),  ROW(10),
                                              ROW(11), ROW(12), ROW(13), ROW(14), ROW(15)};

const GameRules gomoku_rules = {
    .name = "gomoku",
    .title = "Gomoku",
    .summary = "Take any free cell: five or more in a line win; a full board ties.",
    .move_help = "a column from a to o and a row from 1 to 15, such as h8",
    .move_noun = "cell",
    .move_names = move_names,
    .n_move_names = CELLS,
    .max_moves = CELLS,
    .legal_moves = legal_moves,
    .refusal = refusal,
    .apply = apply,
    .write_position = write_position,
    .fill_view = fill_view,
    .playout = playout,
    .can_win_at_once = can_win_at_once,
};
