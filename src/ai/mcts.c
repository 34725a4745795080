#include "ai/mcts.h"

#include <math.h>
#include <string.h>

#define EXPLORATION 0.55F /* In self-play of short searches, more is weaker in both games. */
#define VISITS_BEFORE_EXPANDING 2
#define FIRST_CAPACITY 1024
/* A tree is full this near its cap, even in a small game. Changing that changes seeded moves. */
#define LEAST_SPARE_NODES 81
#define UNTRIED_MEAN 1000.0F /* Beats any move that has been tried. */
#define LOST_MEAN (-1000.0F)

/* A move, and what is known of the position after it. */
typedef struct {
    float mean;   /* These two follow from the rest. Keeping them saves a division and a root */
    float spread; /* for every child at every step down. */
    guint32 visits;
    guint32 half_points; /* Won by the move's player. */
    guint32 first_child; /* Children lie side by side. */
    guint8 n_children;
    Move move;
    guint8 proof; /* An Outcome. */
} TreeNode;

struct Mcts {
    Board root;
    TreeNode *nodes; /* The root comes first. */
    guint32 n_nodes;
    guint32 capacity;
    guint32 max_nodes;
};

Mcts *mcts_new(size_t max_bytes)
{
    Mcts *tree = g_new0(Mcts, 1);
    tree->max_nodes = max_bytes / sizeof(TreeNode);
    g_assert(tree->max_nodes >= FIRST_CAPACITY);
    return tree;
}

void mcts_free(Mcts *tree)
{
    g_free(tree->nodes);
    g_free(tree);
}

/* Room for one more expansion, if the cap allows. Moves the nodes. */
static gboolean reserve(Mcts *tree)
{
    guint32 needed = tree->n_nodes + MAX(tree->root.rules->n_move_names, LEAST_SPARE_NODES);
    if (needed <= tree->capacity)
        return TRUE;
    if (tree->capacity == tree->max_nodes)
        return FALSE;
    tree->capacity = MIN(tree->capacity * 2, tree->max_nodes);
    tree->nodes = g_renew(TreeNode, tree->nodes, tree->capacity);
    return needed <= tree->capacity;
}

static int half_points_for(Outcome outcome, Seat seat)
{
    return outcome == OUTCOME_TIE ? 1 : 2 * (outcome == outcome_won_by(seat));
}

/* After a change to a node's counts or proof. `player` made its move. */
static inline void appraise(TreeNode *node, Seat player)
{
    static const float mean_of_proof[] = {LOST_MEAN, 0.5F, 1};
    float share = 1 / (float)MAX(node->visits, 1);
    node->spread = sqrtf(share);
    if (node->proof != OUTCOME_OPEN)
        node->mean = mean_of_proof[half_points_for(node->proof, player)];
    else
        node->mean = node->visits ? (float)node->half_points * share / 2 : UNTRIED_MEAN;
}

/* One winning move proves a position; anything less takes a proof of every move. */
static Outcome proof_from_children(const Mcts *tree, const TreeNode *node, Seat mover)
{
    Outcome proof = outcome_won_by(seat_other(mover));
    for (int i = 0; i < node->n_children; i++) {
        Outcome child = tree->nodes[node->first_child + i].proof;
        if (child == outcome_won_by(mover))
            return child;
        if (child == OUTCOME_OPEN || (child == OUTCOME_TIE && proof != OUTCOME_OPEN))
            proof = child;
    }
    return proof;
}

static void expand(Mcts *tree, TreeNode *node, const GameState *state, Seat mover, Rng *rng)
{
    const GameRules *rules = tree->root.rules;
    Move moves[GAME_MAX_MOVES];
    int n_moves = rules->legal_moves(state, moves);
    TreeNode *children = &tree->nodes[tree->n_nodes];
    for (int i = 0; i < n_moves; i++) {
        GameState next = *state;
        TreeNode child = {.move = moves[i], .proof = rules->apply(&next, moves[i])};
        appraise(&child, mover);
        /* Shuffled, so that equal moves are tried and chosen in no fixed order. */
        guint32 place = rng_below(rng, i + 1);
        children[i] = child;
        children[i] = children[place];
        children[place] = child;
    }
    node->first_child = tree->n_nodes;
    node->n_children = n_moves;
    node->proof = proof_from_children(tree, node, mover);
    tree->n_nodes += n_moves;
}

/* A float's bits are its logarithm in fixed point, to within 0.06: plenty for this. */
static float rough_log(guint32 number)
{
    union {
        float real;
        gint32 bits;
    } pun = {.real = (float)number};
    return (float)(pun.bits - (127 << 23)) * (float)(G_LN2 / (1 << 23));
}

static TreeNode *select_child(const Mcts *tree, const TreeNode *node)
{
    TreeNode *children = &tree->nodes[node->first_child];
    float curiosity = EXPLORATION * sqrtf(rough_log(node->visits + 1));
    int best = 0;
    float best_value = LOST_MEAN;
    for (int i = 0; i < node->n_children; i++) {
        float value = children[i].mean + curiosity * children[i].spread;
        /* Written so as to need no branch, which would be a coin toss to predict. */
        best += (i - best) * (value > best_value);
        best_value = MAX(value, best_value);
    }
    return &children[best];
}

Outcome play_out(const GameRules *rules, GameState *state, Rng *rng)
{
    if (rules->playout)
        return rules->playout(state, rng);
    Outcome outcome = OUTCOME_OPEN;
    while (outcome == OUTCOME_OPEN) {
        Move moves[GAME_MAX_MOVES];
        int n_moves = rules->legal_moves(state, moves);
        outcome = rules->apply(state, moves[rng_below(rng, n_moves)]);
    }
    return outcome;
}

static void simulate(Mcts *tree, Rng *rng)
{
    const GameRules *rules = tree->root.rules;
    gboolean has_room = reserve(tree);
    GameState state = tree->root.state;
    Seat mover = board_turn(&tree->root);
    TreeNode *path[GAME_MAX_MOVES + 1];
    int depth = 0;
    TreeNode *node = path[0] = tree->nodes;
    while (node->proof == OUTCOME_OPEN && node->n_children > 0) {
        node = path[++depth] = select_child(tree, node);
        rules->apply(&state, node->move);
        mover = seat_other(mover);
    }
    if (node->proof == OUTCOME_OPEN && has_room && node->visits >= VISITS_BEFORE_EXPANDING)
        expand(tree, node, &state, mover, rng);

    gboolean is_proved = node->proof != OUTCOME_OPEN;
    Outcome outcome = is_proved ? node->proof : play_out(rules, &state, rng);
    for (; depth >= 0; depth--) {
        node = path[depth];
        if (is_proved && node->proof == OUTCOME_OPEN) {
            node->proof = proof_from_children(tree, node, mover);
            is_proved = node->proof != OUTCOME_OPEN;
        }
        mover = seat_other(mover);
        node->visits++;
        node->half_points += half_points_for(outcome, mover);
        appraise(node, mover);
    }
}

void mcts_run(Mcts *tree, guint simulations, Rng *rng)
{
    for (guint i = 0; i < simulations && tree->nodes->proof == OUTCOME_OPEN; i++)
        simulate(tree, rng);
}

void mcts_search(Mcts *tree, guint64 simulations, Rng *rng, StopCheck *stop)
{
    do {
        guint slice = MIN(simulations, LIMIT_SLICE_SIMULATIONS);
        mcts_run(tree, slice, rng);
        simulations -= slice;
    } while (simulations > 0 && !mcts_is_decided(tree) && !stop_is_requested(stop));
}

static TreeNode *child_for(const Mcts *tree, const TreeNode *node, Move move)
{
    TreeNode *child = &tree->nodes[node->first_child];
    while (child->move != move)
        child++;
    return child;
}

/* The node that stands for this board, or NULL. */
static const TreeNode *find_board(const Mcts *tree, const Board *board)
{
    const Board *root = &tree->root;
    if (root->rules != board->rules || root->n_moves > board->n_moves ||
        memcmp(root->moves, board->moves, root->n_moves) != 0)
        return NULL;
    const TreeNode *node = tree->nodes;
    for (int ply = root->n_moves; ply < board->n_moves; ply++) {
        if (node->n_children == 0)
            return NULL;
        node = child_for(tree, node, board->moves[ply]);
    }
    return node;
}

void mcts_set_root(Mcts *tree, const Board *board, Rng *rng)
{
    const TreeNode *kept = find_board(tree, board);
    g_autofree TreeNode *old = tree->nodes;
    tree->root = *board;
    tree->nodes = g_new(TreeNode, FIRST_CAPACITY);
    tree->capacity = FIRST_CAPACITY;
    tree->n_nodes = 1;
    if (!kept || kept->n_children == 0 || kept->visits > LIMIT_KEPT_VISITS) {
        tree->nodes[0] = (TreeNode){0};
        expand(tree, tree->nodes, &board->state, board_turn(board), rng);
        return;
    }
    /* Breadth first, with the new array as the queue. */
    tree->nodes[0] = *kept;
    for (guint32 i = 0; i < tree->n_nodes; i++) {
        reserve(tree);
        TreeNode *node = &tree->nodes[i];
        memcpy(&tree->nodes[tree->n_nodes], &old[node->first_child],
               node->n_children * sizeof(TreeNode));
        node->first_child = tree->n_nodes;
        tree->n_nodes += node->n_children;
    }
    /* A proof that came from outside does not say which move it rests on. */
    tree->nodes->proof = proof_from_children(tree, tree->nodes, board_turn(board));
}

gboolean mcts_is_decided(const Mcts *tree)
{
    const TreeNode *root = tree->nodes;
    Outcome loss = outcome_won_by(seat_other(board_turn(&tree->root)));
    int n_playable = 0;
    for (int i = 0; i < root->n_children; i++)
        n_playable += tree->nodes[root->first_child + i].proof != loss;
    return root->proof != OUTCOME_OPEN || n_playable == 1;
}

/* Proved wins come first, the quickest (which took the fewest visits to prove) before the rest.
 * Proved losses come last, the most stubborn first. */
static gint64 merit(const TreeNode *child, Seat mover)
{
    if (child->proof == outcome_won_by(mover))
        return G_MAXINT64 - child->visits;
    if (child->proof == outcome_won_by(seat_other(mover)))
        return G_MININT64 + child->visits;
    return (gint64)child->visits + child->half_points;
}

static Move best_move(const Mcts *tree, gboolean only_unproved)
{
    Seat mover = board_turn(&tree->root);
    const TreeNode *children = &tree->nodes[tree->nodes->first_child];
    Move best = MOVE_NONE;
    gint64 best_merit = G_MININT64;
    for (const TreeNode *child = children; child < children + tree->nodes->n_children; child++) {
        if ((!only_unproved || child->proof == OUTCOME_OPEN) && merit(child, mover) >= best_merit) {
            best = child->move;
            best_merit = merit(child, mover);
        }
    }
    return best;
}

Move mcts_best_move(const Mcts *tree)
{
    return best_move(tree, FALSE);
}

double mcts_score(const Mcts *tree)
{
    const TreeNode *best = child_for(tree, tree->nodes, mcts_best_move(tree));
    return best->visits ? CLAMP(best->mean, 0, 1) : 0.5;
}

Move mcts_best_unproved(const Mcts *tree)
{
    return best_move(tree, TRUE);
}

void mcts_prove_move(Mcts *tree, Move move, Outcome outcome)
{
    Seat mover = board_turn(&tree->root);
    TreeNode *child = child_for(tree, tree->nodes, move);
    child->proof = outcome;
    appraise(child, mover);
    tree->nodes->proof = proof_from_children(tree, tree->nodes, mover);
}

guint mcts_visits(const Mcts *tree)
{
    return tree->nodes->visits;
}

size_t mcts_bytes(const Mcts *tree)
{
    return tree->capacity * sizeof(TreeNode);
}

Outcome mcts_proof(const Mcts *tree)
{
    return tree->nodes->proof;
}
