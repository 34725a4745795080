/* Scores are for the side to move, in three bands. Estimates are the smallest. Above them come
 * likely wins, which beat every reply that was worth trying, and at the top proved wins, which beat
 * every reply there is. A win scores one less for each stone on the board when it comes. */
#include "ai/gomoku/search.h"

#include "ai/gomoku/position.h"

#include <math.h>
#include <string.h>

#define SCORE_UNIT 256 /* Of the logarithm of the odds of winning. */
#define MOST_ESTIMATE 4000
#define LIKELY_WIN 20000
#define PROVED_WIN 30000
#define WIN_BAND 1000
#define NO_SCORE (-PROVED_WIN - 1)

#define PLY 16 /* Depths count in parts of a move. */
#define MOST_DEPTH (100 * PLY)
#define MOST_FOURS 12   /* In a row, beyond the depth. */
#define MOST_CHOICES 32 /* Where there is no threat to answer. */
#define CHOICE_MARGIN (6 * WEIGHT_UNIT)
#define FUTILITY_PER_PLY 120
#define ASPIRATION 80

#define TABLE_ENTRIES (1 << 18)
#define MOVES_BETWEEN_STOP_CHECKS 256

typedef struct {
    guint64 hash;
    gint16 at_least;
    gint16 at_most;
    gint16 depth;
    Move best;
} TableEntry;

struct GomokuSearch {
    PatternTables tables;
    TableEntry table[TABLE_ENTRIES];
    guint64 effort_left;
    StopCheck *stop;
    gboolean is_stopped; /* Scores are then meaningless. */
};

/* Each is a move's weight times 256, plus the move. */
typedef struct {
    int count;
    gboolean is_complete; /* Any other move loses by force. */
    int choices[N_CELLS];
} MoveList;

GomokuSearch *gomoku_search_new(const GomokuWeights *weights)
{
    GomokuSearch *search = g_new0(GomokuSearch, 1);
    pattern_tables_fill(&search->tables, weights);
    return search;
}

const PatternTables *gomoku_search_tables(const GomokuSearch *search)
{
    return &search->tables;
}

static gboolean is_proved_win(int score)
{
    return score > PROVED_WIN - WIN_BAND;
}

static int estimate(const GomokuPosition *position)
{
    int score = position->values[seat_at_ply(position->ply)] / (WEIGHT_UNIT / SCORE_UNIT);
    return CLAMP(score, -MOST_ESTIMATE, MOST_ESTIMATE);
}

static void play(GomokuSearch *search, GomokuPosition *position, Move move)
{
    position_play(position, &search->tables, move);
    if (search->effort_left == 0 ||
        (--search->effort_left % MOVES_BETWEEN_STOP_CHECKS == 0 && stop_is_requested(search->stop)))
        search->is_stopped = TRUE;
}

/* The mover's threats that win by force, or 0. Sets how many more moves the five then takes. */
static inline unsigned winning_threat(const GomokuPosition *position, int *n_moves)
{
    Seat mover = seat_at_ply(position->ply);
    *n_moves = 1;
    if (position_count(position, mover, THREAT_FIVE))
        return THREAT_FIVE;
    if (position_count(position, seat_other(mover), THREAT_FIVE))
        return 0;
    *n_moves = 3;
    if (position_count(position, mover, THREAT_OPEN_FOUR))
        return THREAT_OPEN_FOUR;
    /* One stone stops only one of two lines, and only a four would gain the time for another. */
    *n_moves = 5;
    if (position_has_four(position, seat_other(mover)))
        return 0;
    if (position_count(position, mover, THREAT_FOUR_THREE))
        return THREAT_FOUR_THREE;
    return position_count(position, mover, THREAT_TWO_THREES) ? THREAT_TWO_THREES : 0;
}

/* The score if the threats on the board settle it, or else NO_SCORE. */
static inline int settled_score(const GomokuPosition *position)
{
    int n_moves = 0;
    if (winning_threat(position, &n_moves))
        return PROVED_WIN - position->ply - n_moves;
    if (position_count(position, seat_at_ply(position->ply + 1), THREAT_FIVE) > 1)
        return -PROVED_WIN + position->ply + 2;
    return position->ply == N_CELLS ? 0 : NO_SCORE;
}

/* The cell where the other seat would make five, or MOVE_NONE. */
static Move forced_move(const GomokuPosition *position)
{
    Seat other = seat_at_ply(position->ply + 1);
    Move cells[N_CELLS];
    gboolean is_forced = position_count(position, other, THREAT_FIVE) &&
                         position_find(position, other, THREAT_FIVE, cells);
    return is_forced ? cells[0] : MOVE_NONE;
}

/* A four is worth making only if it builds something along another line too. */
static gboolean builds_on(Shape shape)
{
    int n_lines = 0;
    for (int direction = 0; direction < N_DIRECTIONS; direction++)
        n_lines += shape_pattern(shape, direction) >= PATTERN_TWO;
    return n_lines > 1;
}

/* Looks for a win by one four after another, each made possible by the last. `before` is the
 * position before that one, or NULL. Returns NO_SCORE if it finds none. */
static int win_by_fours(GomokuSearch *search, const GomokuPosition *position,
                        const GomokuPosition *before, int n_fours)
{
    Seat mover = seat_at_ply(position->ply);
    if (n_fours == 0 || !position_has_four(position, mover))
        return NO_SCORE;
    Move forced = forced_move(position);
    Move fours[N_CELLS];
    for (int i = position_find(position, mover, ANY_FOUR, fours); i-- > 0 && !search->is_stopped;) {
        Shape shape = position->shapes[fours[i]][mover];
        if (forced != MOVE_NONE
                ? fours[i] != forced
                : !builds_on(shape) || (before && shape == before->shapes[fours[i]][mover]))
            continue;
        GomokuPosition next = *position;
        play(search, &next, fours[i]);
        play(search, &next, forced_move(&next));
        int score = settled_score(&next);
        if (score == NO_SCORE)
            score = win_by_fours(search, &next, position, n_fours - 1);
        if (score > 0)
            return score;
    }
    return NO_SCORE;
}

static inline int choice_of(const GomokuSearch *search, const GomokuPosition *position, int cell)
{
    Seat mover = seat_at_ply(position->ply);
    const Shape *shapes = position->shapes[cell];
    int weight = search->tables.shapes[shapes[mover]].weights[WEIGHT_MOVE_OWN] +
                 search->tables.shapes[shapes[seat_other(mover)]].weights[WEIGHT_MOVE_OTHER];
    return weight * 256 + cell;
}

/* No five threatens. Without a threat, it leaves out moves that weigh `margin` below the best. */
static void list_moves(const GomokuSearch *search, const GomokuPosition *position, int margin,
                       MoveList *list)
{
    int count = 0;
    if (position_count(position, seat_at_ply(position->ply + 1), THREAT_OPEN_FOUR)) {
        Move cells[N_CELLS];
        list->count = position_defences(position, &search->tables, cells);
        list->is_complete = TRUE;
        for (int i = 0; i < list->count; i++)
            list->choices[i] = choice_of(search, position, cells[i]);
        return;
    }
    int best = G_MININT;
    for (int cell = 0; cell < N_CELLS; cell++) {
        int choice = position->is_taken[cell] ? G_MININT : choice_of(search, position, cell);
        list->choices[cell] = choice;
        best = MAX(best, choice);
    }
    for (int cell = 0; cell < N_CELLS; cell++) {
        int choice = list->choices[cell];
        list->choices[count] = choice;
        count += choice >= best - margin * 256;
    }
    list->count = count;
    list->is_complete = count == N_CELLS - position->ply;
}

/* Brings the weightiest of the remaining moves, or else the preferred one, to this place. */
static void select_move(MoveList *list, int place, Move preferred)
{
    int chosen = place;
    for (int i = place; i < list->count; i++) {
        if ((Move)list->choices[i] == preferred) {
            chosen = i;
            break;
        }
        chosen = list->choices[i] > list->choices[chosen] ? i : chosen;
    }
    int choice = list->choices[chosen];
    list->choices[chosen] = list->choices[place];
    list->choices[place] = choice;
}

static int alpha_beta(GomokuSearch *search, const GomokuPosition *position, int depth, int alpha,
                      int beta);

/* Any move but the first must show, at less depth and in a closed window, that it is better. */
static int try_move(GomokuSearch *search, const GomokuPosition *position, Move move, int depth,
                    int reduction, int alpha, int beta)
{
    __builtin_prefetch(&search->table[position_hash_after(position, move) % TABLE_ENTRIES]);
    GomokuPosition next = *position;
    play(search, &next, move);
    if (reduction > 0) {
        int score = -alpha_beta(search, &next, depth - reduction, -alpha - 1, -alpha);
        if (score <= alpha)
            return score;
    }
    if (reduction > 0 && beta > alpha + 1) {
        int score = -alpha_beta(search, &next, depth, -alpha - 1, -alpha);
        if (score <= alpha)
            return score;
    }
    return -alpha_beta(search, &next, depth, -beta, -alpha);
}

/* The later and the lighter a move, the less deeply it is searched. */
static int reduction_of(int place, int choice, int best_choice, int depth)
{
    if (place == 0)
        return 0;
    int lighter = MAX(best_choice - choice, 0) / (256 * WEIGHT_UNIT / PLY);
    int in_full = lighter + place * 3 * PLY / 16; /* From a depth of 12 moves on. */
    return 1 + in_full * MIN(depth + 4 * PLY, 16 * PLY) / (16 * PLY);
}

/* Tries the listed moves, and returns the best score. */
static int search_moves(GomokuSearch *search, const GomokuPosition *position, MoveList *list,
                        int depth, int alpha, int beta, Move *best_move)
{
    Seat mover = seat_at_ply(position->ply);
    gboolean is_threatened = position_count(position, seat_other(mover), THREAT_OPEN_FOUR);
    int most_moves = 3 + 2 * depth / PLY;
    int best = -PROVED_WIN + position->ply + 4;
    int best_choice = G_MININT;
    for (int place = 0; place < list->count && best < beta && !search->is_stopped; place++) {
        if (!is_threatened && place >= (best < -MOST_ESTIMATE ? MOST_CHOICES : most_moves)) {
            list->is_complete = FALSE;
            break;
        }
        select_move(list, place, place == 0 ? *best_move : MOVE_NONE);
        int choice = list->choices[place];
        Move move = (Move)choice;
        best_choice = MAX(best_choice, choice);
        /* A forced answer costs little depth, so that a series of threats is followed far. */
        gboolean is_answer = is_threatened && !(position->threats[mover][move] & ANY_FOUR);
        int score =
            try_move(search, position, move, depth - (is_answer ? PLY / 2 : PLY),
                     reduction_of(place, choice, best_choice, depth), MAX(alpha, best), beta);
        if (score > best && score > alpha)
            *best_move = move;
        best = MAX(best, score);
    }
    return is_proved_win(-best) && !list->is_complete ? best + PROVED_WIN - LIKELY_WIN : best;
}

static int alpha_beta(GomokuSearch *search, const GomokuPosition *position, int depth, int alpha,
                      int beta)
{
    int score = settled_score(position);
    if (score != NO_SCORE)
        return score;
    Move forced = forced_move(position);
    if (forced != MOVE_NONE)
        return try_move(search, position, forced, depth, 0, alpha, beta);

    int guess = estimate(position);
    gboolean is_threatened =
        position_count(position, seat_at_ply(position->ply + 1), THREAT_OPEN_FOUR);
    if (depth <= (is_threatened ? -PLY : 0))
        return guess >= beta ? guess : MAX(win_by_fours(search, position, NULL, MOST_FOURS), guess);

    TableEntry *entry = &search->table[position->hash % TABLE_ENTRIES];
    Move best_move = MOVE_NONE;
    gboolean is_closed = beta == alpha + 1;
    if (entry->hash == position->hash) {
        gboolean is_deep = entry->depth >= depth && is_closed;
        if (entry->at_least >= beta && (is_deep || is_proved_win(entry->at_least)))
            return entry->at_least;
        if (entry->at_most <= alpha && (is_deep || is_proved_win(-entry->at_most)))
            return entry->at_most;
        best_move = entry->best;
    }
    if (is_closed && !is_threatened && beta >= -MOST_ESTIMATE &&
        guess - FUTILITY_PER_PLY * depth / PLY >= beta)
        return guess;

    MoveList list;
    list_moves(search, position, CHOICE_MARGIN, &list);
    score = search_moves(search, position, &list, depth, alpha, beta, &best_move);
    if (!search->is_stopped)
        *entry = (TableEntry){.hash = position->hash,
                              .at_least = (gint16)(score > alpha ? score : -PROVED_WIN),
                              .at_most = (gint16)(score < beta ? score : PROVED_WIN),
                              .depth = (gint16)depth,
                              .best = best_move};
    return score;
}

/* Every move that does not lose at once, the weightiest first and equal ones in no fixed order. */
static void list_root_moves(const GomokuSearch *search, const GomokuPosition *position, Rng *rng,
                            MoveList *list)
{
    Move forced = forced_move(position);
    list->count = 0;
    if (forced == MOVE_NONE)
        list_moves(search, position, 4 * G_MAXINT16, list);
    if (list->count == 0) {
        Move cells[N_CELLS] = {forced};
        if (forced == MOVE_NONE)
            position_find(position, seat_at_ply(position->ply + 1), THREAT_OPEN_FOUR, cells);
        list->choices[list->count++] = cells[0];
    }
    for (int i = 0; i < list->count; i++)
        list->choices[i] += 256 * (int)rng_below(rng, WEIGHT_UNIT / 16);
    for (int i = 0; i < list->count; i++)
        select_move(list, i, MOVE_NONE);
}

/* Keeps the best move first. Returns NO_SCORE if it was stopped before any move had a score. */
static int search_root(GomokuSearch *search, const GomokuPosition *position, MoveList *list,
                       int depth, int alpha, int beta)
{
    int best = NO_SCORE;
    for (int place = 0; place < list->count && best < beta; place++) {
        /* The remaining moves matter only if it is sure that these lose. */
        if (place >= MOST_CHOICES && !is_proved_win(-best))
            break;
        int choice = list->choices[place];
        int reduction =
            place >= MOST_CHOICES ? 0 : reduction_of(place, choice, list->choices[0], depth);
        int score = try_move(search, position, (Move)choice, depth - PLY, reduction,
                             MAX(alpha, best), beta);
        if (search->is_stopped)
            return best > alpha && best >= -MOST_ESTIMATE ? best : NO_SCORE;
        /* Among moves that lose, a late one only looks better for having been searched less. */
        if (score > best && score > alpha && (place < MOST_CHOICES || score >= -MOST_ESTIMATE)) {
            memmove(&list->choices[1], list->choices, place * sizeof choice);
            list->choices[0] = choice;
        }
        best = MAX(best, score);
    }
    return best;
}

static int deepen(GomokuSearch *search, const GomokuPosition *position, MoveList *list)
{
    int score = estimate(position);
    for (int depth = PLY; depth <= MOST_DEPTH; depth += PLY) {
        int width = depth > 3 * PLY && ABS(score) < MOST_ESTIMATE ? ASPIRATION : 2 * PROVED_WIN;
        for (;; width *= 4) {
            int alpha = MAX(score - width, -PROVED_WIN);
            int beta = MIN(score + width, PROVED_WIN);
            int found = search_root(search, position, list, depth, alpha, beta);
            if (found != NO_SCORE)
                score = found;
            if (search->is_stopped || is_proved_win(ABS(score)))
                return score;
            if (score > alpha && score < beta)
                break;
        }
    }
    return score;
}

/* Whether neither seat has room for a five, or time for one. */
static gboolean is_tie(const GomokuPosition *position)
{
    for (int cell = 0; cell < N_CELLS && position->ply < N_CELLS - 1; cell++) {
        if (!position->is_taken[cell] && (position->shapes[cell][0] || position->shapes[cell][1]))
            return FALSE;
    }
    return TRUE;
}

Evaluation gomoku_search_run(GomokuSearch *search, const Board *board, guint64 effort, Rng *rng,
                             StopCheck *stop)
{
    GomokuPosition position;
    position_from_board(&position, &search->tables, board);
    int n_moves = 0;
    unsigned threat = winning_threat(&position, &n_moves);
    Move cells[N_CELLS];
    if (threat && position_find(&position, board_turn(board), threat, cells))
        return (Evaluation){.best = cells[0], .value = VALUE_WIN, .score = 1};

    MoveList list;
    list_root_moves(search, &position, rng, &list);
    if (is_tie(&position))
        return (Evaluation){.best = (Move)list.choices[0], .value = VALUE_TIE, .score = 0.5};
    /* Cells far from the edges are all alike to the weights. */
    if (board->n_moves == 0)
        list = (MoveList){.count = 1, .choices = {N_CELLS / 2}};

    search->effort_left = effort;
    search->stop = stop;
    search->is_stopped = FALSE;
    int score = deepen(search, &position, &list);
    Evaluation result = {.best = (Move)list.choices[0], .value = VALUE_UNKNOWN};
    if (is_proved_win(ABS(score))) {
        result.value = score > 0 ? VALUE_WIN : VALUE_LOSS;
        result.score = score > 0;
    } else {
        result.score = CLAMP(1 / (1 + exp(-(double)score / SCORE_UNIT)), 0.001, 0.999);
    }
    return result;
}
