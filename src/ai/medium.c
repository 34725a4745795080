#include "ai/medium.h"

#include "ai/mcts.h"
#include "ai/solver.h"

#define GOMOKU_SIDE 15
#define GOMOKU_LINE 5

typedef struct MediumStyle MediumStyle;

struct MediumStyle {
    const char *game;
    /* Fills in how good each move looks. */
    void (*rate)(const MediumStyle *style, const Board *board, const Move *moves, int n_moves,
                 Rng *rng, guint *ratings);
    int playouts;       /* Shared among the moves. */
    guint vagueness;    /* Each rating is raised by up to this percentage, at random. */
    guint idle_percent; /* Of its moves, how many it picks at random, as `easy` does. */
};

static void rate_by_playouts(const MediumStyle *style, const Board *board, const Move *moves,
                             int n_moves, Rng *rng, guint *ratings)
{
    Seat mover = board_turn(board);
    for (int i = 0; i < n_moves; i++) {
        GameState next = board->state;
        Outcome at_once = board->rules->apply(&next, moves[i]);
        for (int n = 0; n < MAX(style->playouts / n_moves, 1); n++) {
            GameState state = next;
            Outcome end = at_once == OUTCOME_OPEN ? play_out(board->rules, &state, rng) : at_once;
            ratings[i] += end == OUTCOME_TIE ? 1 : 2 * (end == outcome_won_by(mover));
        }
    }
}

/* Random playouts mislead in Eight, and its whole tree takes only microseconds. */
static void rate_exactly(const MediumStyle *style, const Board *board, const Move *moves,
                         int n_moves, Rng *rng, guint *ratings)
{
    g_autoptr(Solver) solver = solver_new();
    for (int i = 0; i < n_moves; i++)
        ratings[i] = solver_score(solver, board, moves[i]) > 0;
}

/* What five cells in a row are worth to whoever adds a stone to them. */
static guint rate_line(const char *first_cell, int step, char own_mark)
{
    static const guint of_own[GOMOKU_LINE + 1] = {1, 8, 40, 300, 2000};
    static const guint of_other[GOMOKU_LINE + 1] = {1, 6, 30, 200, 1000};
    int own = 0;
    int other = 0;
    for (int i = 0; i < GOMOKU_LINE; i++) {
        char cell = first_cell[(ptrdiff_t)i * step];
        own += cell == own_mark;
        other += cell != own_mark && cell != '.';
    }
    return own && other ? 0 : MAX(of_own[own], of_other[other]);
}

/* Random playouts tell little on so wide a board, so Gomoku extends lines and blocks them. */
static void rate_by_lines(const MediumStyle *style, const Board *board, const Move *moves,
                          int n_moves, Rng *rng, guint *ratings)
{
    static const int directions[][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
    char position[GAME_POSITION_SIZE];
    board_write_position(board, position);
    char own_mark = *seat_mark(board_turn(board));
    guint by_cell[GOMOKU_SIDE * GOMOKU_SIDE] = {0};
    for (size_t d = 0; d < G_N_ELEMENTS(directions); d++) {
        int step = directions[d][0] * GOMOKU_SIDE + directions[d][1];
        for (int cell = 0; cell < GOMOKU_SIDE * GOMOKU_SIDE; cell++) {
            int last_row = cell / GOMOKU_SIDE + directions[d][0] * (GOMOKU_LINE - 1);
            int last_column = cell % GOMOKU_SIDE + directions[d][1] * (GOMOKU_LINE - 1);
            if (last_row >= GOMOKU_SIDE || last_column < 0 || last_column >= GOMOKU_SIDE)
                continue;
            guint worth = rate_line(position + cell, step, own_mark);
            for (int i = 0; i < GOMOKU_LINE; i++)
                by_cell[cell + i * step] += worth;
        }
    }
    for (int i = 0; i < n_moves; i++)
        ratings[i] = by_cell[moves[i]];
}

static const MediumStyle *style_for(const GameRules *rules)
{
    static const MediumStyle styles[] = {
        {.game = "tictactoe", .rate = rate_by_playouts, .playouts = 64, .idle_percent = 50},
        {.game = "eight", .rate = rate_exactly, .idle_percent = 55},
        {.game = "connect4", .rate = rate_by_playouts, .playouts = 350},
        {.game = "ultimate", .rate = rate_by_playouts, .playouts = 64},
        {.game = "gomoku", .rate = rate_by_lines, .vagueness = 300},
        {.rate = rate_by_playouts, .playouts = 64},
    };
    const MediumStyle *style = styles;
    while (style->game && !g_str_equal(style->game, rules->name))
        style++;
    return style;
}

Move medium_choose(const Board *board, const Move *moves, int n_moves, Rng *rng)
{
    const MediumStyle *style = style_for(board->rules);
    guint ratings[GAME_MAX_MOVES] = {0};
    if (n_moves > 1 && rng_below(rng, 100) >= style->idle_percent)
        style->rate(style, board, moves, n_moves, rng, ratings);
    Move chosen = moves[0];
    guint best = 0;
    guint n_equal = 0;
    for (int i = 0; i < n_moves; i++) {
        guint rating = ratings[i] * (100 + rng_below(rng, style->vagueness + 1));
        if (rating > best) {
            best = rating;
            n_equal = 0;
        }
        if (rating == best && rng_below(rng, ++n_equal) == 0)
            chosen = moves[i];
    }
    return chosen;
}
