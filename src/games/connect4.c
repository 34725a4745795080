/* Connect Four. A move is a column.
 *
 * A bitboard gives each column a byte, from the bottom up. The two spare bits above a column keep
 * lines from wrapping into the next, and adding a column's lowest bit carries to its free cell. */
#include "games/game.h"

#define COLUMNS 7
#define ROWS 6
#define CELLS (COLUMNS * ROWS)
#define STRIDE 8
#define BOTTOM_ROW UINT64_C(0x01010101010101)
#define ALL_CELLS (BOTTOM_ROW * 0x3f)

typedef struct GAME_STATE {
    uint64_t taken;
    uint64_t waiting; /* The discs of the seat that is not to move. */
    uint8_t ply;
} Connect4;

static uint64_t column_cells(int column)
{
    return UINT64_C(0x3f) << column * STRIDE;
}

/* The cell where a disc would land in each column that has room. */
static uint64_t landing_cells(uint64_t taken)
{
    return (taken + BOTTOM_ROW) & ALL_CELLS;
}

/* The first cell of each four that runs in this direction. */
static uint64_t fours(uint64_t discs, int step)
{
    uint64_t pairs = discs & discs >> step;
    return pairs & pairs >> 2 * step;
}

static inline bool has_four(uint64_t discs)
{
    return fours(discs, 1) | fours(discs, STRIDE - 1) | fours(discs, STRIDE) |
           fours(discs, STRIDE + 1);
}

static uint64_t cells_in_fours(uint64_t discs)
{
    static const int steps[] = {1, STRIDE - 1, STRIDE, STRIDE + 1};
    uint64_t cells = 0;
    for (size_t i = 0; i < sizeof steps / sizeof steps[0]; i++) {
        for (int along = 0; along < 4; along++)
            cells |= fours(discs, steps[i]) << along * steps[i];
    }
    return cells;
}

static int legal_moves(const GameState *state, Move *moves)
{
    int count = 0;
    uint64_t landing = landing_cells(((const Connect4 *)state)->taken);
    for (; landing; landing &= landing - 1)
        moves[count++] = (Move)(__builtin_ctzll(landing) / STRIDE);
    return count;
}

static const char *refusal(const GameState *state, Move move)
{
    bool has_room = landing_cells(((const Connect4 *)state)->taken) & column_cells(move);
    return has_room ? NULL : "that column is full";
}

static inline Outcome drop(Connect4 *game, uint64_t cell)
{
    game->taken |= cell;
    game->waiting ^= game->taken;
    if (has_four(game->waiting))
        return outcome_won_by(seat_at_ply(game->ply++));
    return ++game->ply == CELLS ? OUTCOME_TIE : OUTCOME_OPEN;
}

static Outcome apply(GameState *state, Move move)
{
    Connect4 *game = (Connect4 *)state;
    return drop(game, landing_cells(game->taken) & column_cells(move));
}

static Outcome playout(const GameState *state, Rng *rng)
{
    Connect4 game = *(const Connect4 *)state;
    Rng dice = {rng_next(rng)};
    Outcome outcome = OUTCOME_OPEN;
    while (outcome == OUTCOME_OPEN) {
        uint64_t cell = landing_cells(game.taken) & column_cells(rng_below(&dice, COLUMNS));
        if (cell)
            outcome = drop(&game, cell);
    }
    return outcome;
}

/* Cells are shown row by row from the top left. */
static uint64_t shown_cell(int index)
{
    return UINT64_C(1) << (index % COLUMNS * STRIDE + ROWS - 1 - index / COLUMNS);
}

static Seat mark_at(const Connect4 *game, uint64_t cell)
{
    if (!(game->taken & cell))
        return SEAT_NONE;
    return seat_at_ply(game->ply + ((game->waiting & cell) != 0));
}

static void write_position(const GameState *state, char position[GAME_POSITION_SIZE])
{
    for (int i = 0; i < CELLS; i++)
        position[i] = "XO."[mark_at((const Connect4 *)state, shown_cell(i))];
    position[CELLS] = '\0';
}

/* Every free cell of a column plays that column. */
static void fill_view(const GameState *state, Move last, GameView *view)
{
    const Connect4 *game = (const Connect4 *)state;
    uint64_t winning = cells_in_fours(game->waiting);
    uint64_t tops = game->taken & ~(game->taken >> 1);
    view->rows = ROWS;
    view->columns = COLUMNS;
    view->labels = VIEW_LABEL_COLUMNS;
    for (int i = 0; i < CELLS; i++) {
        ViewCell *cell = &view->cells[i];
        cell->mark = mark_at(game, shown_cell(i));
        cell->move = cell->mark == SEAT_NONE ? (Move)(i % COLUMNS) : MOVE_NONE;
        cell->is_last = i % COLUMNS == last && (tops & shown_cell(i));
        cell->is_winning = winning & shown_cell(i);
    }
}

static const char *const move_names[COLUMNS] = {"1", "2", "3", "4", "5", "6", "7"};

const GameRules connect4_rules = {
    .name = "connect4",
    .title = "Connect Four",
    .summary = "Drop discs into columns: four in a line wins; a full board ties.",
    .move_help = "a column from 1 to 7",
    .move_noun = "column",
    .move_names = move_names,
    .n_move_names = COLUMNS,
    .max_moves = CELLS,
    .legal_moves = legal_moves,
    .refusal = refusal,
    .apply = apply,
    .write_position = write_position,
    .fill_view = fill_view,
    .playout = playout,
};
