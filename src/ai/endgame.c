#include "ai/endgame.h"

#include "base/limits.h"

/* Scores are for the seat to move. */
#define SCORE_LOSS (-1)
#define SCORE_WIN 1

typedef struct {
    guint64 key;
    gint8 at_least;
    gint8 at_most;
    guint32 work; /* The positions that it took to learn this. */
} ProvedPosition;

/* The first entry keeps the costliest result, and the second the latest. */
typedef ProvedPosition Bucket[2];
#define N_BUCKETS (LIMIT_ENDGAME_TABLE_BYTES / sizeof(Bucket))

struct Endgame {
    Bucket table[N_BUCKETS];
    guint32 cutoffs[2][GAME_MAX_MOVES]; /* How much each seat's moves have refuted. */
};

typedef struct {
    Endgame *endgame;
    const GameRules *rules;
    guint64 salt; /* Keeps the games apart in the table. */
    guint64 positions_left;
    gboolean gave_up;
    StopCheck *stop;
} ProofSearch;

typedef struct {
    GameState state;
    Move move;
} ChildPosition;

Endgame *endgame_new(void)
{
    return g_new0(Endgame, 1);
}

static int score_of(Outcome outcome, Seat mover)
{
    if (outcome == OUTCOME_TIE)
        return 0;
    return outcome == outcome_won_by(mover) ? SCORE_WIN : SCORE_LOSS;
}

static ProvedPosition recall(const Endgame *endgame, guint64 key)
{
    const ProvedPosition *bucket = endgame->table[key % N_BUCKETS];
    if (bucket[0].key == key || bucket[1].key == key)
        return bucket[bucket[0].key != key];
    return (ProvedPosition){.key = key, .at_least = SCORE_LOSS, .at_most = SCORE_WIN};
}

/* The first entry loses some worth whenever it is kept, so that those of old matches expire. */
static void remember(Endgame *endgame, ProvedPosition entry)
{
    ProvedPosition *bucket = endgame->table[entry.key % N_BUCKETS];
    if (bucket[0].key == entry.key || bucket[0].work <= entry.work) {
        bucket[0] = entry;
    } else {
        bucket[0].work -= bucket[0].work / 16;
        bucket[1] = entry;
    }
}

static gboolean must_give_up(ProofSearch *attempt)
{
    attempt->gave_up =
        attempt->positions_left == 0 || (--attempt->positions_left % LIMIT_SLICE_POSITIONS == 0 &&
                                         stop_is_requested(attempt->stop));
    return attempt->gave_up;
}

/* Lists the moves that leave the match open. Returns the best score of those that end it. */
static int list_branches(const ProofSearch *attempt, const GameState *state, Seat mover,
                         ChildPosition *branches, int *n_branches)
{
    Move moves[GAME_MAX_MOVES];
    int n_moves = attempt->rules->legal_moves(state, moves);
    int best = SCORE_LOSS;
    for (int i = 0; i < n_moves && best < SCORE_WIN; i++) {
        ChildPosition *branch = &branches[*n_branches];
        branch->state = *state;
        branch->move = moves[i];
        Outcome outcome = attempt->rules->apply(&branch->state, moves[i]);
        if (outcome == OUTCOME_OPEN)
            ++*n_branches;
        else
            best = MAX(best, score_of(outcome, mover));
    }
    return best;
}

static ChildPosition take_most_promising(ChildPosition *branches, int *n_branches,
                                         const guint32 *cutoffs)
{
    ChildPosition *best = branches;
    for (int i = 1; i < *n_branches; i++) {
        if (cutoffs[branches[i].move] > cutoffs[best->move])
            best = &branches[i];
    }
    ChildPosition taken = *best;
    *best = branches[--*n_branches];
    return taken;
}

/* Whether the mover can force at least this score. Meaningless once the attempt has given up. */
static gboolean can_reach(ProofSearch *attempt, const GameState *state, Seat mover, int goal)
{
    guint64 positions_before = attempt->positions_left;
    if (must_give_up(attempt))
        return FALSE;
    ChildPosition branches[GAME_MAX_MOVES];
    int n_branches = 0;
    if (list_branches(attempt, state, mover, branches, &n_branches) >= goal)
        return TRUE;
    ProvedPosition entry = recall(attempt->endgame, game_state_hash(state, attempt->salt + mover));
    if (entry.at_least >= goal || entry.at_most < goal)
        return entry.at_least >= goal;

    guint32 *cutoffs = attempt->endgame->cutoffs[mover];
    gboolean reached = FALSE;
    while (!reached && n_branches > 0) {
        ChildPosition branch = take_most_promising(branches, &n_branches, cutoffs);
        reached = !can_reach(attempt, &branch.state, seat_other(mover), 1 - goal);
        if (attempt->gave_up)
            return FALSE;
        cutoffs[branch.move] +=
            reached ? (65536 - cutoffs[branch.move]) / 32 : -(cutoffs[branch.move] / 32);
    }
    if (reached)
        entry.at_least = (gint8)goal;
    else
        entry.at_most = (gint8)(goal - 1);
    entry.work = MIN(entry.work + positions_before - attempt->positions_left, G_MAXUINT32);
    remember(attempt->endgame, entry);
    return reached;
}

Outcome endgame_solve(Endgame *endgame, const Board *board, guint64 *positions_left,
                      StopCheck *stop)
{
    if (board->outcome != OUTCOME_OPEN)
        return board->outcome;
    ProofSearch attempt = {.endgame = endgame,
                           .rules = board->rules,
                           .salt = (guint64)g_str_hash(board->rules->name) << 1,
                           .positions_left = *positions_left,
                           .stop = stop};
    Seat mover = board_turn(board);
    Outcome outcome = outcome_won_by(seat_other(mover));
    if (can_reach(&attempt, &board->state, mover, 0))
        outcome = can_reach(&attempt, &board->state, mover, SCORE_WIN) ? outcome_won_by(mover)
                                                                       : OUTCOME_TIE;
    *positions_left = attempt.positions_left;
    return attempt.gave_up ? OUTCOME_OPEN : outcome;
}
