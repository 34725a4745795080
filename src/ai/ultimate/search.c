/* The network looks at every move before any is searched. Its scores order the moves, and its
 * expected errors say which of them deserve less depth, or none.
 *
 * Scores beyond MAX_ESTIMATE are proofs. They come only from the ends of matches, and a move that
 * is passed over counts with its estimate, so no short cut can make one up. */
#include "ai/ultimate/search.h"

#include "ai/ultimate/evaluator.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>

#define MAX_ESTIMATE 4000
#define WIN 5000 /* Less the ply that ends the match. */
#define INFINITE 6000
/* From this depth on, nothing is pruned or reduced. It takes such a search to prove a tie. */
#define EXACT_DEPTH 100
#define EFFORT_BETWEEN_CHECKS 1024
#define MAX_HISTORY 16384
#define HUGE_PAGE_SIZE (2 << 20)

/* Margins, in sixteenths of a move's expected error. Most of these numbers were tuned by matches
 * between slightly different settings (SPSA). */
#define HOPELESS_BASE 10
#define HOPELESS_PER_PLY 8
#define SURE_BASE 3
#define SURE_PER_PLY 8
#define RANK_BY_ERROR 3
#define RANK_BY_HISTORY 10

/* Reductions, in sixteenths of a ply. */
#define LATE_REDUCTION 20        /* Times the logs of the depth and of the place in the order. */
#define BELOW_ALPHA_REDUCTION 34 /* For each expected error. */
#define BELOW_TOP_REDUCTION 21
#define MAX_CREDIT 21
#define MAX_PENALTY 80
#define FIRST_MOVE_REDUCTION (-27)
#define PRINCIPAL_REDUCTION (-10)
#define OTHER_REDUCTION (-4)

#define EXTRA_ERROR 4
#define FIRST_WINDOW 44
#define HISTORY_BONUS 600
#define HISTORY_PENALTY 300

enum {
    BOUND_LOWER = 1,
    BOUND_UPPER = 2,
};

typedef struct {
    uint64_t key;
    int16_t score;
    uint8_t depth, bounds;
    Move move;
} Entry;

typedef struct {
    Sums sums;
    Position position;
    uint64_t marks_key;
} Frame;

/* A move and the first look at it, for the side that makes it. */
typedef struct {
    int16_t score;
    int16_t error; /* 0 if the score is certain. */
    Move move;
} Child;

/* The search of one position. */
typedef struct {
    Frame *frame;
    int depth, alpha, beta;
    int best_score;
    Move best_move;
    int n_moves, n_searched;
    int top_score; /* The best of the first looks. */
} Node;

struct UltimateSearch {
    Evaluator evaluator;
    Frame frames[N_CELLS + 1]; /* By ply. */
    int16_t history[2][N_CELLS];
    uint8_t logs[N_CELLS + 1]; /* In sixteenths. */
    int table_shift;

    Frame *root;
    Move root_move;
    int root_score;
    guint64 spent, effort, next_check;
    StopCheck *stop;
    bool is_stopped;

    _Alignas(sizeof(Entry)) Entry table[];
};

static int search_node(UltimateSearch *search, Frame *frame, Move last, int depth, int alpha,
                       int beta);

static bool is_proof(int score)
{
    return abs(score) > MAX_ESTIMATE;
}

static uint64_t board_key(const Position *position, unsigned board)
{
    Rng mixer = {(uint64_t)board << 32 | position->marks[0][board] << 16 |
                 position->marks[1][board]};
    return rng_next(&mixer);
}

/* Won boards forget their marks, so the marks do not tell the ply. */
static uint64_t key_of(const Frame *frame)
{
    const Position *position = &frame->position;
    return frame->marks_key + (position->ply * 16U + position->large.forced) * 0x9e3779b97f4a7c15U;
}

static inline __attribute__((always_inline)) Child look_at(UltimateSearch *search,
                                                           const Frame *frame, Move move)
{
    const Position *position = &frame->position;
    Step step = position_step(position, move);
    int win = WIN - position->ply - 1;
    search->spent++;
    if (step.outcome == OUTCOME_TIE)
        return (Child){0, 0, move};
    if (step.outcome != OUTCOME_OPEN)
        return (Child){outcome_winner(step.outcome) == position_turn(position) ? win : -win, 0,
                       move};
    if (step_loses_at_once(position, &step))
        return (Child){1 - win, 0, move};
    Estimate estimate =
        evaluator_estimate(&search->evaluator, position, &frame->sums, move / NINE, &step);
    return (Child){CLAMP(-estimate.score, -MAX_ESTIMATE, MAX_ESTIMATE),
                   CLAMP(estimate.error, 8, MAX_ESTIMATE) + EXTRA_ERROR, move};
}

/* How far a search of that depth is unlikely to move the child's score. */
static int margin(const Child *child, int depth, int base, int per_ply)
{
    return child->error * (base + per_ply * depth) / 16;
}

/* Returns whether the node is cut off. */
static bool record(UltimateSearch *search, Node *node, Move move, int score)
{
    if (score <= node->best_score)
        return false;
    node->best_score = score;
    if (score <= node->alpha)
        return false;
    node->alpha = score;
    node->best_move = move;
    if (node->frame == search->root) {
        search->root_move = move;
        search->root_score = score;
    }
    return score >= node->beta;
}

/* In plies. A move loses depth for coming late, and for looking worse than what is at hand. */
static int reduction(const UltimateSearch *search, const Node *node, const Child *child)
{
    bool is_principal = node->beta - node->alpha > 1;
    if (node->depth >= EXACT_DEPTH || (is_principal && node->n_searched == 0))
        return 0;
    int late =
        search->logs[node->depth] * search->logs[node->n_searched + 1] * LATE_REDUCTION / 256;
    int below = (node->alpha - child->score) * BELOW_ALPHA_REDUCTION +
                (node->top_score - child->score) * BELOW_TOP_REDUCTION;
    int sixteenths = late + CLAMP(below / child->error, -MAX_CREDIT, MAX_PENALTY);
    sixteenths += node->n_searched == 0 ? FIRST_MOVE_REDUCTION
                  : is_principal        ? PRINCIPAL_REDUCTION
                                        : OTHER_REDUCTION;
    return MAX(sixteenths / 16, 0);
}

static Frame *play(Frame *frame, Move move)
{
    Frame *next = frame + 1;
    next->position = frame->position;
    position_play(&next->position, move);
    next->marks_key = frame->marks_key ^ board_key(&frame->position, move / NINE) ^
                      board_key(&next->position, move / NINE);
    return next;
}

static int search_child(UltimateSearch *search, Node *node, const Child *child)
{
    bool is_exact = node->depth >= EXACT_DEPTH;
    /* An only move costs no depth. */
    int depth = node->depth - (node->n_moves > 1 || is_exact);
    int alpha = node->alpha, beta = node->beta;
    if (!child->error || depth <= 0)
        return child->score;
    bool may_guess = !is_exact && node->frame != search->root && !is_proof(alpha);
    if (may_guess && child->score + margin(child, depth, HOPELESS_BASE, HOPELESS_PER_PLY) <= alpha)
        return child->score;
    int reduced = depth - reduction(search, node, child);
    if (may_guess && reduced <= 0 && child->score <= alpha)
        return child->score;

    Frame *next = play(node->frame, child->move);
    if (node->n_searched++ > 0 || beta - alpha == 1) {
        reduced = MAX(reduced, 1);
        int score = -search_node(search, next, child->move, reduced, -alpha - 1, -alpha);
        if (score > alpha && reduced < depth)
            score = -search_node(search, next, child->move, depth, -alpha - 1, -alpha);
        if (score <= alpha || score >= beta)
            return score;
    }
    return -search_node(search, next, child->move, depth, -beta, -alpha);
}

/* Returns the greatest key, and leaves the others in the first count - 1 places. */
static inline int take_greatest(int *keys, int count)
{
    int greatest = keys[count - 1];
    for (int i = 0; i < count - 1; i++) {
        int key = keys[i];
        keys[i] = MIN(key, greatest);
        greatest = MAX(key, greatest);
    }
    return greatest;
}

static void add_history(int16_t *history, int bonus)
{
    *history += bonus - *history * abs(bonus) / MAX_HISTORY;
}

static void search_moves(UltimateSearch *search, Node *node, Move first)
{
    Move moves[N_CELLS];
    node->n_moves = position_moves(&node->frame->position, moves);
    int16_t *history = search->history[position_turn(&node->frame->position)];
    if (first != MOVE_NONE) {
        Child child = look_at(search, node->frame, first);
        node->top_score = child.score;
        int score = search_child(search, node, &child);
        if (search->is_stopped || record(search, node, first, score))
            return;
    }

    /* A key is what to sort by, with a move or an index in its low byte. */
    int keys[N_CELLS], order[N_CELLS], n_keys = 0, n_children = 0;
    for (int i = 0; i < node->n_moves; i++) {
        keys[n_keys] = history[moves[i]] * 256 + moves[i];
        n_keys += moves[i] != first;
    }
    Child children[N_CELLS];
    bool may_guess = node->depth < EXACT_DEPTH && !is_proof(node->beta);
    for (; n_keys > 0; n_keys--) {
        Child child = look_at(search, node->frame, take_greatest(keys, n_keys) & 0xff);
        int doubt = node->depth > 1 ? margin(&child, node->depth - 1, SURE_BASE, SURE_PER_PLY) : 0;
        if (child.score - doubt >= node->beta && (may_guess || !child.error)) {
            record(search, node, child.move, child.score - doubt);
            for (int i = 0; i < n_children; i++)
                add_history(&history[children[i].move], -HISTORY_PENALTY);
            add_history(&history[child.move], HISTORY_BONUS);
            return;
        }
        node->top_score = MAX(node->top_score, child.score);
        int bonus = RANK_BY_ERROR + history[child.move] * RANK_BY_HISTORY / MAX_HISTORY;
        order[n_children] = (child.score + child.error * bonus / 16) * 256 + n_children;
        children[n_children++] = child;
    }
    for (int left = n_children; left > 0; left--) {
        const Child *child =
            &children[node->depth > 1 ? take_greatest(order, left) & 0xff : left - 1];
        int score = search_child(search, node, child);
        if (search->is_stopped)
            return;
        if (record(search, node, child->move, score)) {
            add_history(&history[child->move], HISTORY_BONUS);
            return;
        }
    }
}

static bool must_stop(UltimateSearch *search)
{
    if (search->spent >= search->next_check) {
        search->next_check = MIN(search->spent + EFFORT_BETWEEN_CHECKS, search->effort);
        search->is_stopped = search->spent >= search->effort || stop_is_requested(search->stop);
    }
    return search->is_stopped;
}

/* Whether the entry's score can stand for a search. */
static bool settles(const Entry *entry, int depth, int alpha, int beta)
{
    int score = entry->score;
    bool is_deep = entry->depth >= MIN(depth, EXACT_DEPTH);
    if (entry->bounds & BOUND_LOWER && score >= beta)
        return is_deep || score > MAX_ESTIMATE;
    if (entry->bounds & BOUND_UPPER && score <= alpha)
        return is_deep || score < -MAX_ESTIMATE;
    return is_deep && entry->bounds == (BOUND_LOWER | BOUND_UPPER);
}

/* The frame has its position and key. Its sums are made here, from the frame before `last`. */
static int search_node(UltimateSearch *search, Frame *frame, Move last, int depth, int alpha,
                       int beta)
{
    uint64_t key = key_of(frame);
    /* Reaching into the table takes longer than the last ply does. */
    Entry *entry = depth > 1 ? &search->table[key >> search->table_shift] : NULL;
    Move first = search->root_move;
    if (frame != search->root) {
        __builtin_prefetch(entry);
        if (search->is_stopped || must_stop(search))
            return 0;
        search->spent++;
        evaluator_advance(&search->evaluator, &frame[-1].position, &frame->position, last / NINE,
                          &frame[-1].sums, &frame->sums);
        bool is_known = entry && entry->key == key;
        if (is_known && settles(entry, depth, alpha, beta))
            return entry->score;
        first = is_known ? entry->move : MOVE_NONE;
    }
    Node node = {.frame = frame,
                 .depth = depth,
                 .alpha = alpha,
                 .beta = beta,
                 .best_score = -INFINITE,
                 .best_move = first,
                 .top_score = -INFINITE};
    search_moves(search, &node, first);
    if (search->is_stopped)
        return 0;
    int bounds =
        (node.best_score > alpha ? BOUND_LOWER : 0) | (node.best_score < beta ? BOUND_UPPER : 0);
    if (entry)
        *entry = (Entry){key, node.best_score, depth, bounds, node.best_move};
    return node.best_score;
}

/* Starts with a narrow window around the last score, and widens it until the score is inside. */
static int search_root(UltimateSearch *search, int depth, int guess)
{
    int width = depth < 3 ? 2 * INFINITE : FIRST_WINDOW + abs(guess) / 8;
    int alpha = MAX(guess - width, -INFINITE), beta = MIN(guess + width, INFINITE);
    for (;; width *= 2) {
        int score = search_node(search, search->root, MOVE_NONE, depth, alpha, beta);
        if (search->is_stopped || (score > alpha && score < beta))
            return score;
        if (score <= alpha)
            alpha = MAX(score - width, -INFINITE);
        else
            beta = MIN(score + width, INFINITE);
    }
}

static void set_root(UltimateSearch *search, const Position *position)
{
    Frame *root = search->root = &search->frames[position->ply];
    root->position = *position;
    root->marks_key = 0;
    for (unsigned board = 0; board < NINE; board++)
        root->marks_key ^= board_key(position, board);
    evaluator_start(&search->evaluator, position, &root->sums);
    search->root_move = MOVE_NONE;
}

Evaluation ultimate_search(UltimateSearch *search, const Position *position, guint64 effort,
                           StopCheck *stop)
{
    set_root(search, position);
    search->spent = 0;
    search->effort = effort;
    search->stop = stop;
    search->is_stopped = false;
    int n_free = 0;
    for (unsigned board = 0; board < NINE; board++)
        n_free += __builtin_popcount(position_free_cells(position, board));

    /* The first round always finishes, so there is always a move. */
    search->next_check = G_MAXUINT64;
    int score = search_root(search, 1, 0);
    search->next_check = 0;
    for (int depth = 2; !is_proof(score); depth++) {
        bool is_exact = depth > (score == 0 ? n_free : N_CELLS);
        int found = search_root(search, is_exact ? EXACT_DEPTH + N_CELLS : depth, score);
        if (search->is_stopped)
            break;
        score = found;
        if (is_exact && score == 0)
            return (Evaluation){search->root_move, VALUE_TIE, 0.5};
    }
    if (is_proof(score))
        return (Evaluation){search->root_move, score > 0 ? VALUE_WIN : VALUE_LOSS, score > 0};
    return (Evaluation){search->root_move, VALUE_UNKNOWN,
                        1 / (1 + exp(-(double)search->root_score / SCORE_ONE))};
}

UltimateSearch *ultimate_search_new(const Network *network, const Kernels *kernels, int table_bits)
{
    /* The search reads all over this memory, which is faster in large pages. */
    size_t size = sizeof(UltimateSearch) + (sizeof(Entry) << table_bits);
    UltimateSearch *search = g_aligned_alloc(1, size, HUGE_PAGE_SIZE);
#ifdef MADV_HUGEPAGE
    madvise(search, size, MADV_HUGEPAGE);
#endif
    memset(search, 0, size);
    search->evaluator.network = network;
    search->evaluator.kernels = kernels;
    search->table_shift = 64 - table_bits;
    for (int i = 1; i <= N_CELLS; i++)
        search->logs[i] = (uint8_t)lround(16 * log(i));
    return search;
}

void ultimate_search_free(UltimateSearch *search)
{
    g_aligned_free(search);
}
