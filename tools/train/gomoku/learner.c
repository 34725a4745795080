/* A shape's weight is a guess, plus a parameter for each pair of its patterns, plus one of its own.
 * So a rare shape learns from the common ones that are like it. */
#include "tools/train/gomoku/learner.h"

#include <math.h>
#include <string.h>

#define N_PAIRS 6
#define N_TERMS (1 + N_PAIRS)
#define N_PARAMETERS (N_SHAPE_KINDS + N_PATTERNS * N_PATTERNS)
#define MATCHES_PER_STEP 16
#define OWN_PARAMETER_DECAY 0.1F

typedef float ByKind[N_SHAPE_KINDS][N_WEIGHT_USES];

typedef struct {
    float value;
    float mean, mean_square; /* Of its gradient. */
} Parameter;

typedef struct {
    int parameter;
    float scale;
} Term;

struct Learner {
    PatternTables tables; /* Its weights are unused. */
    float guesses[N_SHAPE_KINDS];
    Term terms[N_SHAPE_KINDS][N_TERMS];
    Parameter parameters[N_PARAMETERS][N_WEIGHT_USES];
    ByKind weights;
};

static const float pattern_guesses[N_PATTERNS] = {0,    0.002F, 0.004F, 0.02F, 0.04F, 0.05F, 0.06F,
                                                  0.1F, 0.2F,   0.25F,  0.2F,  1,     1};
static const float guess_factors[N_WEIGHT_USES] = {1, -0.7F, 10, 7};

/* The weak patterns are everywhere, so their weights must be small and move in small steps. */
static float scale_of(Pattern strongest)
{
    return strongest < PATTERN_TWO ? 0.02F : strongest < PATTERN_THREE ? 0.15F : 0.5F;
}

static float use_scale(int use, float scale)
{
    return use < WEIGHT_MOVE_OWN ? scale : 1.5F;
}

static void describe_kind(Learner *learner, Shape shape)
{
    int kind = learner->tables.shapes[shape].kind;
    Term *term = learner->terms[kind];
    Pattern strongest = PATTERN_DEAD;
    learner->guesses[kind] = 0;
    for (int i = 0; i < N_DIRECTIONS; i++) {
        Pattern one = shape_pattern(shape, i);
        learner->guesses[kind] += pattern_guesses[one];
        strongest = MAX(strongest, one);
        for (int j = 0; j < i; j++) {
            Pattern high = MAX(one, shape_pattern(shape, j));
            Pattern low = MIN(one, shape_pattern(shape, j));
            *term++ = (Term){(int)(N_SHAPE_KINDS + high * N_PATTERNS + low), scale_of(high)};
        }
    }
    *term = (Term){kind, scale_of(strongest)};
}

static void add_up_weights(Learner *learner)
{
    for (int kind = 0; kind < N_SHAPE_KINDS; kind++) {
        for (int use = 0; use < N_WEIGHT_USES; use++) {
            float weight = learner->guesses[kind] * guess_factors[use];
            for (const Term *term = learner->terms[kind]; term < learner->terms[kind] + N_TERMS;
                 term++)
                weight +=
                    learner->parameters[term->parameter][use].value * use_scale(use, term->scale);
            learner->weights[kind][use] = weight;
        }
    }
}

Learner *learner_new(void)
{
    Learner *learner = g_new0(Learner, 1);
    static const GomokuWeights none;
    pattern_tables_fill(&learner->tables, &none);
    for (size_t shape = 0; shape < G_N_ELEMENTS(learner->tables.shapes); shape++) {
        if (shape == 0 || learner->tables.shapes[shape].kind != 0)
            describe_kind(learner, shape);
    }
    add_up_weights(learner);
    return learner;
}

void learner_write_weights(const Learner *learner, GomokuWeights *weights)
{
    for (int kind = 0; kind < N_SHAPE_KINDS; kind++) {
        for (int use = 0; use < N_WEIGHT_USES; use++) {
            long weight = lroundf(learner->weights[kind][use] * WEIGHT_UNIT);
            weights->by_kind[kind][use] = GINT16_TO_LE(CLAMP(weight, -G_MAXINT16, G_MAXINT16));
        }
    }
}

static int kind_at(const Learner *learner, const GomokuPosition *position, int cell, Seat seat)
{
    return learner->tables.shapes[position->shapes[cell][seat]].kind;
}

/* Logistic regression of the mover's chances. Adds to the gradient, and returns the loss. */
static float learn_value(const Learner *learner, const GomokuPosition *position, float target,
                         ByKind gradient)
{
    Seat mover = seat_at_ply(position->ply);
    float sum = 0;
    for (int cell = 0; cell < N_CELLS; cell++) {
        if (!position->is_taken[cell])
            sum += learner->weights[kind_at(learner, position, cell, mover)][WEIGHT_VALUE_OWN] +
                   learner->weights[kind_at(learner, position, cell, seat_other(mover))]
                                   [WEIGHT_VALUE_OTHER];
    }
    sum = CLAMP(sum, -30, 30);
    float error = 1 / (1 + expf(-sum)) - target;
    for (int cell = 0; cell < N_CELLS; cell++) {
        if (position->is_taken[cell])
            continue;
        gradient[kind_at(learner, position, cell, mover)][WEIGHT_VALUE_OWN] += error;
        gradient[kind_at(learner, position, cell, seat_other(mover))][WEIGHT_VALUE_OTHER] += error;
    }
    return log1pf(expf(sum)) - target * sum;
}

/* Softmax over the moves that the search chooses from. */
static float learn_move(const Learner *learner, const GomokuPosition *position, Move best,
                        ByKind gradient)
{
    Seat mover = seat_at_ply(position->ply);
    Move cells[N_CELLS];
    int count = 0;
    if (position_count(position, seat_other(mover), THREAT_OPEN_FOUR)) {
        count = position_defences(position, &learner->tables, cells);
    } else {
        for (int cell = 0; cell < N_CELLS; cell++) {
            cells[count] = (Move)cell;
            count += !position->is_taken[cell];
        }
    }
    float odds[N_CELLS];
    float total = 0;
    for (int i = 0; i < count; i++) {
        odds[i] =
            expf(learner->weights[kind_at(learner, position, cells[i], mover)][WEIGHT_MOVE_OWN] +
                 learner->weights[kind_at(learner, position, cells[i], seat_other(mover))]
                                 [WEIGHT_MOVE_OTHER]);
        total += odds[i];
    }
    float loss = 0;
    for (int i = 0; i < count; i++) {
        float error = odds[i] / total - (float)(cells[i] == best);
        gradient[kind_at(learner, position, cells[i], mover)][WEIGHT_MOVE_OWN] += error;
        gradient[kind_at(learner, position, cells[i], seat_other(mover))][WEIGHT_MOVE_OTHER] +=
            error;
        if (cells[i] == best)
            loss = -logf(odds[i] / total);
    }
    return loss;
}

/* The search never weighs a position where a five is due or an open four can be made. */
static gboolean is_weighed(const GomokuPosition *position)
{
    Seat mover = seat_at_ply(position->ply);
    return !position_count(position, mover, THREAT_FIVE) &&
           !position_count(position, seat_other(mover), THREAT_FIVE) &&
           !position_count(position, mover, THREAT_OPEN_FOUR);
}

/* Returns how many positions it learned from. */
static guint learn_match(const Learner *learner, const TrainingMatch *match, ByKind gradient,
                         FitLoss *loss)
{
    Board opening = board_rewound(&match->board, match->first_searched);
    GomokuPosition position;
    position_from_board(&position, &learner->tables, &opening);
    guint count = 0;
    for (int ply = opening.n_moves; ply < match->board.n_moves; ply++) {
        if (is_weighed(&position)) {
            count++;
            loss->value += learn_value(learner, &position, match->target[ply], gradient);
            /* Where all moves lose, the choice among them says nothing. */
            if (match->target[ply] > 0)
                loss->move += learn_move(learner, &position, match->best[ply], gradient);
        }
        position_play(&position, &learner->tables, match->board.moves[ply]);
    }
    return count;
}

static void take_step(Learner *learner, ByKind gradient, float rate)
{
    float slopes[N_PARAMETERS][N_WEIGHT_USES] = {0};
    for (int kind = 0; kind < N_SHAPE_KINDS; kind++) {
        for (int term = 0; term < N_TERMS; term++) {
            for (int use = 0; use < N_WEIGHT_USES; use++)
                slopes[learner->terms[kind][term].parameter][use] += gradient[kind][use];
        }
    }
    for (int i = 0; i < N_PARAMETERS; i++) {
        for (int use = 0; use < N_WEIGHT_USES; use++) {
            Parameter *parameter = &learner->parameters[i][use];
            float slope = slopes[i][use];
            parameter->mean += (slope - parameter->mean) * 0.1F;
            parameter->mean_square += (slope * slope - parameter->mean_square) * 0.01F;
            /* The 1 keeps a parameter that is seldom seen from taking full steps on no evidence. */
            parameter->value -= rate * parameter->mean / (sqrtf(parameter->mean_square) + 1);
            if (i < N_SHAPE_KINDS)
                parameter->value -= rate * OWN_PARAMETER_DECAY * parameter->value;
        }
    }
    add_up_weights(learner);
}

FitLoss learner_fit(Learner *learner, const TrainingMatch *matches, guint n_matches, float rate,
                    Rng *rng)
{
    FitLoss loss = {0};
    guint n_positions = 0;
    for (guint done = 0; done < n_matches; done += MATCHES_PER_STEP) {
        ByKind gradient = {0};
        for (int i = 0; i < MATCHES_PER_STEP; i++)
            n_positions +=
                learn_match(learner, &matches[rng_below(rng, n_matches)], gradient, &loss);
        take_step(learner, gradient, rate);
    }
    return (FitLoss){loss.value / MAX(n_positions, 1), loss.move / MAX(n_positions, 1)};
}
