#include "tools/check/planner.h"

#include "ai/solver.h"

#include <string.h>

#define N_CELLS 9
#define N_POSITIONS 19683 /* Three to the ninth. */
#define UNKNOWN (-1.0)

/* The lines that programs forget. Nobody forgets the rows. */
enum {
    KIND_FALLING_DIAGONAL = 1,
    KIND_RISING_DIAGONAL = 2,
    KIND_COLUMN = 4,
    ALL_KINDS = KIND_FALLING_DIAGONAL | KIND_RISING_DIAGONAL | KIND_COLUMN,
};

static const struct {
    unsigned cells; /* A bit each: one octal digit a row. */
    unsigned kind;
} sought_lines[] = {
    {0421, KIND_FALLING_DIAGONAL}, {0124, KIND_RISING_DIAGONAL}, {0111, KIND_COLUMN},
    {0222, KIND_COLUMN},           {0444, KIND_COLUMN},
};

/* How much likelier a move of the other side's is for each thing in its favour. */
#define WEIGHT_ADVISED 300
#define WEIGHT_REPEATED 100
#define WEIGHT_HABIT 30

/* The tested program's loss is worth most: if it plays on after that, we see so at once, even if
 * rematches do not work. */
#define WORTH_OF_LOSS 8.0
#define WORTH_OF_TIE 4.0
#define WORTH_OF_WIN 2.0
#define WORTH_OF_NEW_LINE 1.5
#define WORTH_OF_UNCLEAR 1.0
#define WORTH_OF_REPEAT 0.01
#define DISCOUNT_PER_MOVE 0.95
#define WORTH_OF_USED_CELL 1e-6

struct MovePlanner {
    Seat own_seat;
    Solver *solver;
    gboolean has_seen[OUTCOME_OPEN];
    unsigned seen_kinds;
    Board previous;

    Move advice;
    gboolean follows_advice;
    gboolean is_perfect;
    gboolean takes_first_free;
    Move answers[N_POSITIONS]; /* What it last played in each. */

    double values[N_POSITIONS]; /* Of the search in progress. */
};

MovePlanner *planner_new(Seat own_seat)
{
    MovePlanner *planner = g_new0(MovePlanner, 1);
    planner->own_seat = own_seat;
    planner->solver = solver_new();
    planner->follows_advice = planner->is_perfect = planner->takes_first_free = TRUE;
    memset(planner->answers, MOVE_NONE, sizeof planner->answers);
    return planner;
}

void planner_free(MovePlanner *planner)
{
    solver_free(planner->solver);
    g_free(planner);
}

static int position_of(const Board *board)
{
    static const int powers[] = {1, 3, 9, 27, 81, 243, 729, 2187, 6561};
    int position = 0;
    for (int ply = 0; ply < board->n_moves; ply++)
        position += powers[board->moves[ply]] * (1 + ply % 2);
    return position;
}

/* The kinds of line that the last mover holds. */
static unsigned kinds_of(const Board *board)
{
    unsigned marks = 0;
    for (int ply = board->n_moves - 1; ply >= 0; ply -= 2)
        marks |= 1U << board->moves[ply];
    unsigned kinds = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(sought_lines); i++) {
        if ((marks & sought_lines[i].cells) == sought_lines[i].cells)
            kinds |= sought_lines[i].kind;
    }
    return kinds;
}

/* A program that misses a line still stops if there is a second one, or if the board is full. */
static unsigned new_kind(const MovePlanner *planner, const Board *board)
{
    unsigned kinds = kinds_of(board);
    gboolean is_conclusive = board->n_moves < N_CELLS && (kinds & (kinds - 1)) == 0;
    return is_conclusive ? kinds & ~planner->seen_kinds : 0;
}

/* A program that stops on a full board could have any of several faults. So a full board comes only
 * as a tie, and only once a rematch has shown that it plays more than one match. */
static double worth_of(const MovePlanner *planner, const Board *board)
{
    Outcome outcome = board->outcome;
    if (board->n_moves == N_CELLS && (outcome != OUTCOME_TIE || planner->previous.n_moves == 0))
        return planner->has_seen[outcome] ? 0 : WORTH_OF_UNCLEAR;
    if (planner->has_seen[outcome])
        return WORTH_OF_REPEAT;
    if (outcome == OUTCOME_TIE)
        return WORTH_OF_TIE;
    return outcome_winner(outcome) == planner->own_seat ? WORTH_OF_LOSS : WORTH_OF_WIN;
}

/* Whether it keeps the best result that can be forced, however slowly. */
static gboolean is_optimal(MovePlanner *planner, const Board *board, Move move)
{
    Move best[GAME_MAX_MOVES];
    solver_best_moves(planner->solver, board, best);
    return CLAMP(solver_score(planner->solver, board, move), -1, 1) ==
           CLAMP(solver_score(planner->solver, board, best[0]), -1, 1);
}

static double value_after(MovePlanner *planner, const Board *board, Move move);

static Move best_of(MovePlanner *planner, const Board *board, const Move *moves, int count)
{
    Move best = moves[0];
    double most = UNKNOWN;
    for (int i = 0; i < count; i++) {
        /* A cell of the last match shows a board that was not cleared. */
        gboolean was_used =
            memchr(planner->previous.moves, moves[i], planner->previous.n_moves) != NULL;
        double value = value_after(planner, board, moves[i]) + was_used * WORTH_OF_USED_CELL;
        if (value > most) {
            most = value;
            best = moves[i];
        }
    }
    return best;
}

static double value_of_open(MovePlanner *planner, const Board *board)
{
    Move moves[GAME_MAX_MOVES];
    int count = board_legal_moves(board, moves);
    Move best = best_of(planner, board, moves, count);
    if (board_turn(board) == planner->own_seat)
        return value_after(planner, board, best);

    double sum = 0;
    int weights = 0;
    for (int i = 0; i < count; i++) {
        int weight = 1 + WEIGHT_ADVISED * (planner->follows_advice && moves[i] == best) +
                     WEIGHT_REPEATED * (planner->answers[position_of(board)] == moves[i]) +
                     WEIGHT_HABIT * (planner->takes_first_free && i == 0) +
                     WEIGHT_HABIT * (planner->is_perfect && is_optimal(planner, board, moves[i]));
        sum += weight * value_after(planner, board, moves[i]);
        weights += weight;
    }
    return sum / weights;
}

static double value_after(MovePlanner *planner, const Board *board, Move move)
{
    Board next = *board;
    board_play(&next, move);
    if (next.outcome != OUTCOME_OPEN)
        return worth_of(planner, &next) + (new_kind(planner, &next) ? WORTH_OF_NEW_LINE : 0);
    double *value = &planner->values[position_of(&next)];
    if (*value < 0)
        *value = DISCOUNT_PER_MOVE * value_of_open(planner, &next);
    return *value;
}

Move planner_choose(MovePlanner *planner, const Board *board, const Move *moves, int count)
{
    for (int i = 0; i < N_POSITIONS; i++)
        planner->values[i] = UNKNOWN;
    return best_of(planner, board, moves, count);
}

Move planner_advise(MovePlanner *planner, const Board *board)
{
    Move moves[GAME_MAX_MOVES];
    int count = board_legal_moves(board, moves);
    /* The very first is the top left, whose number shows what a client counts from. */
    gboolean is_first = board->n_moves == 0 && planner->previous.n_moves == 0;
    planner->advice = is_first ? 0 : planner_choose(planner, board, moves, count);
    return planner->advice;
}

void planner_observe(MovePlanner *planner, const Board *board, Move move)
{
    Move moves[GAME_MAX_MOVES];
    board_legal_moves(board, moves);
    planner->follows_advice &= move == planner->advice;
    planner->takes_first_free &= move == moves[0];
    planner->is_perfect &= is_optimal(planner, board, move);
    planner->answers[position_of(board)] = move;
}

gboolean planner_is_new_ending(const MovePlanner *planner, const Board *board)
{
    gboolean is_its_line = board_last_mover(board) != planner->own_seat;
    return !planner->has_seen[board->outcome] || (is_its_line && new_kind(planner, board) != 0);
}

const char *planner_line_name(const Board *board)
{
    unsigned kinds = kinds_of(board);
    if (kinds == 0)
        return "";
    return kinds == KIND_COLUMN ? " in a column" : " on a diagonal";
}

void planner_finish_match(MovePlanner *planner, const Board *board)
{
    planner->seen_kinds |= new_kind(planner, board);
    planner->has_seen[board->outcome] = TRUE;
    planner->previous = *board;
}

gboolean planner_has_seen_all(const MovePlanner *planner)
{
    return planner->has_seen[OUTCOME_FIRST_WINS] && planner->has_seen[OUTCOME_SECOND_WINS] &&
           planner->has_seen[OUTCOME_TIE] && planner->seen_kinds == ALL_KINDS;
}
