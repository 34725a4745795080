#include "tools/check/steer.h"

#include "ai/solver.h"

#include <string.h>

#define N_CELLS 9
#define N_POSITIONS 19683 /* Three to the ninth. */
#define UNKNOWN (-1.0)

/* The lines that programs forget. Nobody forgets the rows. */
enum {
    KIND_DOWN = 1,
    KIND_UP = 2,
    KIND_COLUMN = 4,
    ALL_KINDS = KIND_DOWN | KIND_UP | KIND_COLUMN,
};

static const struct {
    unsigned cells; /* A bit each: one octal digit a row. */
    unsigned kind;
} sought_lines[] = {
    {0421, KIND_DOWN},   {0124, KIND_UP},     {0111, KIND_COLUMN},
    {0222, KIND_COLUMN}, {0444, KIND_COLUMN},
};

/* How much likelier a move of the other side's is for each thing in its favour. */
#define WEIGHT_ADVISED 300
#define WEIGHT_REPEATED 100
#define WEIGHT_HABIT 30

/* Its loss comes first: playing on after that shows at once, whether or not rematches work. */
#define WORTH_OF_LOSS 8.0
#define WORTH_OF_TIE 4.0
#define WORTH_OF_WIN 2.0
#define WORTH_OF_NEW_LINE 1.5
#define WORTH_OF_REPEAT 0.01
#define DISCOUNT_PER_MOVE 0.95
#define WORTH_OF_USED_CELL 1e-6

struct Steer {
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

Steer *steer_new(Seat own_seat)
{
    Steer *steer = g_new0(Steer, 1);
    steer->own_seat = own_seat;
    steer->solver = solver_new();
    steer->follows_advice = steer->is_perfect = steer->takes_first_free = TRUE;
    memset(steer->answers, MOVE_NONE, sizeof steer->answers);
    return steer;
}

void steer_free(Steer *steer)
{
    solver_free(steer->solver);
    g_free(steer);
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
static unsigned new_kind(const Steer *steer, const Board *board)
{
    unsigned kinds = kinds_of(board);
    gboolean is_telling = board->n_moves < N_CELLS && (kinds & (kinds - 1)) == 0;
    return is_telling ? kinds & ~steer->seen_kinds : 0;
}

static double worth_of(const Steer *steer, Outcome outcome)
{
    if (steer->has_seen[outcome])
        return WORTH_OF_REPEAT;
    if (outcome == OUTCOME_TIE)
        return WORTH_OF_TIE;
    return outcome_winner(outcome) == steer->own_seat ? WORTH_OF_LOSS : WORTH_OF_WIN;
}

/* Whether it keeps the best result that can be forced, however slowly. */
static gboolean is_sound(Steer *steer, const Board *board, Move move)
{
    Move best[GAME_MAX_MOVES];
    solver_best_moves(steer->solver, board, best);
    return CLAMP(solver_score(steer->solver, board, move), -1, 1) ==
           CLAMP(solver_score(steer->solver, board, best[0]), -1, 1);
}

static double value_after(Steer *steer, const Board *board, Move move);

static Move best_of(Steer *steer, const Board *board, const Move *moves, int count)
{
    Move best = moves[0];
    double most = UNKNOWN;
    for (int i = 0; i < count; i++) {
        /* A cell of the last match shows a board that was not cleared. */
        gboolean was_used =
            memchr(steer->previous.moves, moves[i], steer->previous.n_moves) != NULL;
        double value = value_after(steer, board, moves[i]) + was_used * WORTH_OF_USED_CELL;
        if (value > most) {
            most = value;
            best = moves[i];
        }
    }
    return best;
}

static double value_of_open(Steer *steer, const Board *board)
{
    Move moves[GAME_MAX_MOVES];
    int count = board_legal_moves(board, moves);
    Move best = best_of(steer, board, moves, count);
    if (board_turn(board) == steer->own_seat)
        return value_after(steer, board, best);

    double sum = 0;
    int weights = 0;
    for (int i = 0; i < count; i++) {
        int weight = 1 + WEIGHT_ADVISED * (steer->follows_advice && moves[i] == best) +
                     WEIGHT_REPEATED * (steer->answers[position_of(board)] == moves[i]) +
                     WEIGHT_HABIT * (steer->takes_first_free && i == 0) +
                     WEIGHT_HABIT * (steer->is_perfect && is_sound(steer, board, moves[i]));
        sum += weight * value_after(steer, board, moves[i]);
        weights += weight;
    }
    return sum / weights;
}

static double value_after(Steer *steer, const Board *board, Move move)
{
    Board next = *board;
    board_play(&next, move);
    if (next.outcome != OUTCOME_OPEN)
        return worth_of(steer, next.outcome) + (new_kind(steer, &next) ? WORTH_OF_NEW_LINE : 0);
    double *value = &steer->values[position_of(&next)];
    if (*value < 0)
        *value = DISCOUNT_PER_MOVE * value_of_open(steer, &next);
    return *value;
}

Move steer_choose(Steer *steer, const Board *board, const Move *moves, int count)
{
    for (int i = 0; i < N_POSITIONS; i++)
        steer->values[i] = UNKNOWN;
    return best_of(steer, board, moves, count);
}

Move steer_advise(Steer *steer, const Board *board)
{
    Move moves[GAME_MAX_MOVES];
    int count = board_legal_moves(board, moves);
    /* The very first is the top left, whose number shows what a client counts from. */
    gboolean is_first = board->n_moves == 0 && steer->previous.n_moves == 0;
    steer->advice = is_first ? 0 : steer_choose(steer, board, moves, count);
    return steer->advice;
}

void steer_observe(Steer *steer, const Board *board, Move move)
{
    Move moves[GAME_MAX_MOVES];
    board_legal_moves(board, moves);
    steer->follows_advice &= move == steer->advice;
    steer->takes_first_free &= move == moves[0];
    steer->is_perfect &= is_sound(steer, board, move);
    steer->answers[position_of(board)] = move;
}

gboolean steer_is_new_ending(const Steer *steer, const Board *board)
{
    gboolean is_its_line = board_last_mover(board) != steer->own_seat;
    return !steer->has_seen[board->outcome] || (is_its_line && new_kind(steer, board) != 0);
}

const char *steer_line_name(const Board *board)
{
    unsigned kinds = kinds_of(board);
    if (kinds == 0)
        return "";
    return kinds == KIND_COLUMN ? " in a column" : " on a diagonal";
}

void steer_finish_match(Steer *steer, const Board *board)
{
    steer->seen_kinds |= new_kind(steer, board);
    steer->has_seen[board->outcome] = TRUE;
    steer->previous = *board;
}

gboolean steer_has_seen_all(const Steer *steer)
{
    return steer->has_seen[OUTCOME_FIRST_WINS] && steer->has_seen[OUTCOME_SECOND_WINS] &&
           steer->has_seen[OUTCOME_TIE] && steer->seen_kinds == ALL_KINDS;
}
