/* Ultimate tic-tac-toe: nine small boards, each a cell of a large one. The cell that a player takes
 * in a small board names the board where the other must answer.
 *
 * Moves are numbered board by board, so that a move is board * 9 + cell. Boards and their cells
 * both run row by row from the top left, and any three-by-three set is nine bits. */
#include "games/game.h"
#include "games/nine.h"

#define CELLS (NINE * NINE)

typedef struct GAME_STATE {
    uint16_t marks[2][NINE]; /* By seat and board. */
    uint16_t won[2];         /* Boards, by seat. */
    uint16_t closed;         /* Boards that are won or full. */
    uint16_t barred;         /* Boards where the next move may not go. */
    uint8_t turn;
} Ultimate;

/* The members that lie in a complete line. */
#define LINE(set, line) (((set) & (line)) == (line) ? (line) : 0)
#define IN_LINES(set) OVER_LINES(LINE, set)
static const uint16_t in_lines[] = {EACH_SET(IN_LINES)};

#define SIZE(set) __builtin_popcount(set)
static const uint8_t size_of[] = {EACH_SET(SIZE)};

/* The members in rising order, four bits each. */
#define MEMBER(set, i) ((uint64_t)((set) >> (i)&1) * (i) << 4 * SIZE((set) % (1 << (i))))
#define MEMBERS(set)                                                                               \
    (MEMBER(set, 1) | MEMBER(set, 2) | MEMBER(set, 3) | MEMBER(set, 4) | MEMBER(set, 5) |          \
     MEMBER(set, 6) | MEMBER(set, 7) | MEMBER(set, 8))
static const uint64_t members[] = {EACH_SET(MEMBERS)};

static unsigned nth_member(unsigned set, unsigned n)
{
    return members[set] >> 4 * n & 0xf;
}

static unsigned free_cells(const Ultimate *game, unsigned board)
{
    return ALL_NINE ^ (game->marks[SEAT_FIRST][board] | game->marks[SEAT_SECOND][board]);
}

static int legal_moves(const GameState *state, Move *moves)
{
    const Ultimate *game = (const Ultimate *)state;
    int count = 0;
    for (unsigned boards = ALL_NINE ^ game->barred; boards; boards &= boards - 1) {
        int board = __builtin_ctz(boards);
        for (unsigned cells = free_cells(game, board); cells; cells &= cells - 1)
            moves[count++] = (Move)(board * NINE + __builtin_ctz(cells));
    }
    return count;
}

static const char *refusal(const GameState *state, Move move)
{
    static const char *const sent_to[NINE] = {
        "you must play in the top left board, a1 to c3",
        "you must play in the top middle board, d1 to f3",
        "you must play in the top right board, g1 to i3",
        "you must play in the middle left board, a4 to c6",
        "you must play in the centre board, d4 to f6",
        "you must play in the middle right board, g4 to i6",
        "you must play in the bottom left board, a7 to c9",
        "you must play in the bottom middle board, d7 to f9",
        "you must play in the bottom right board, g7 to i9",
    };
    const Ultimate *game = (const Ultimate *)state;
    int board = move / NINE;
    if (!(free_cells(game, board) >> move % NINE & 1))
        return "that cell is taken";
    if (game->closed >> board & 1)
        return "that small board is already won";
    return game->barred >> board & 1 ? sent_to[nth_member(ALL_NINE ^ game->barred, 0)] : NULL;
}

static inline Outcome close_board(Ultimate *game, Seat mover, unsigned board)
{
    game->closed |= 1U << board;
    game->won[mover] |= (in_lines[game->marks[mover][board]] != 0) << board;
    if (in_lines[game->won[mover]])
        return outcome_won_by(mover);
    if (game->closed != ALL_NINE)
        return OUTCOME_OPEN;
    int lead = size_of[game->won[SEAT_FIRST]] - size_of[game->won[SEAT_SECOND]];
    return lead == 0 ? OUTCOME_TIE : outcome_won_by(lead > 0 ? SEAT_FIRST : SEAT_SECOND);
}

static inline Outcome place(Ultimate *game, Seat mover, unsigned board, unsigned cell)
{
    unsigned marks = game->marks[mover][board] |= 1U << cell;
    bool closes = in_lines[marks] || !free_cells(game, board);
    return closes ? close_board(game, mover, board) : OUTCOME_OPEN;
}

static Outcome apply(GameState *state, Move move)
{
    Ultimate *game = (Ultimate *)state;
    unsigned cell = move % NINE;
    Outcome outcome = place(game, game->turn, move / NINE, cell);
    game->turn = seat_other(game->turn);
    game->barred = game->closed >> cell & 1 ? game->closed : ALL_NINE ^ 1U << cell;
    return outcome;
}

/* One of the open boards, each weighed by its free cells, so that every move is as likely. */
static inline unsigned draw_open_board(const Ultimate *game, Rng *dice)
{
    unsigned totals[NINE];
    unsigned total = 0;
#pragma GCC unroll 9
    for (unsigned board = 0; board < NINE; board++)
        totals[board] = total += size_of[free_cells(game, board)] * (~game->closed >> board & 1);
    unsigned drawn = rng_below(dice, total);
    unsigned passed = 0;
#pragma GCC unroll 9
    for (unsigned board = 0; board < NINE; board++)
        passed += totals[board] <= drawn;
    return passed;
}

static Outcome playout(const GameState *state, Rng *rng)
{
    Ultimate game = *(const Ultimate *)state;
    Rng dice = {rng_next(rng)};
    Seat mover = game.turn;
    unsigned allowed = ALL_NINE ^ game.barred;
    unsigned board = size_of[allowed] == 1 ? nth_member(allowed, 0) : draw_open_board(&game, &dice);
    for (;;) {
        unsigned cells = free_cells(&game, board);
        unsigned cell = nth_member(cells, rng_below(&dice, size_of[cells]));
        Outcome outcome = place(&game, mover, board, cell);
        if (outcome != OUTCOME_OPEN)
            return outcome;
        mover = seat_other(mover);
        board = game.closed >> cell & 1 ? draw_open_board(&game, &dice) : cell;
    }
}

/* Cells are shown row by row across the whole grid. */
static Move shown_move(int index)
{
    int row = index / NINE;
    int column = index % NINE;
    return (Move)((row / 3 * 3 + column / 3) * NINE + row % 3 * 3 + column % 3);
}

static Seat holder(unsigned first_set, unsigned second_set, int member)
{
    if (first_set >> member & 1)
        return SEAT_FIRST;
    return second_set >> member & 1 ? SEAT_SECOND : SEAT_NONE;
}

static Seat mark_at(const Ultimate *game, Move move)
{
    int board = move / NINE;
    return holder(game->marks[SEAT_FIRST][board], game->marks[SEAT_SECOND][board], move % NINE);
}

static void write_position(const GameState *state, char position[GAME_POSITION_SIZE])
{
    for (int i = 0; i < CELLS; i++)
        position[i] = "XO."[mark_at((const Ultimate *)state, shown_move(i))];
    position[CELLS] = '\0';
}

static void fill_view(const GameState *state, Move last, GameView *view)
{
    const Ultimate *game = (const Ultimate *)state;
    Seat last_mover = seat_other(game->turn);
    view->rows = view->columns = NINE;
    view->block_size = 3;
    view->labels = VIEW_LABEL_EDGES;
    for (int i = 0; i < CELLS; i++) {
        ViewCell *cell = &view->cells[i];
        Move move = shown_move(i);
        int board = move / NINE;
        cell->mark = mark_at(game, move);
        cell->block_owner = holder(game->won[SEAT_FIRST], game->won[SEAT_SECOND], board);
        cell->move = refusal(state, move) ? MOVE_NONE : move;
        cell->is_last = move == last;
        cell->is_winning = in_lines[game->won[last_mover]] >> board &
                           in_lines[game->marks[last_mover][board]] >> move % NINE & 1;
    }
    view->numbers[view->n_numbers++] = (ViewNumber){"X boards", size_of[game->won[SEAT_FIRST]]};
    view->numbers[view->n_numbers++] = (ViewNumber){"O boards", size_of[game->won[SEAT_SECOND]]};
}

#define BOARD(a, b, c, x, y, z) a x, b x, c x, a y, b y, c y, a z, b z, c z
#define BAND(x, y, z)                                                                              \
    BOARD("a", "b", "c", x, y, z), BOARD("d", "e", "f", x, y, z), BOARD("g", "h", "i", x, y, z)
static const char *const move_names[CELLS] = {BAND("1", "2", "3"), BAND("4", "5", "6"),
                                              BAND("7", "8", "9")};

const GameRules ultimate_rules = {
    .name = "ultimate",
    .title = "Ultimate tic-tac-toe",
    .summary = "The cell you take picks your opponent's small board. Three small boards in a line "
               "win; failing that, more small boards.",
    .move_help = "a column from a to i and a row from 1 to 9, such as e5",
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
};
