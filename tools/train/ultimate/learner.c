/* The loops are plain and of fixed length, so that the compiler can use vector instructions. */
#include "tools/train/ultimate/learner.h"

#include <math.h>
#include <string.h>

#define MAX_ACTIVE_INPUTS ((NINE + 1) * MAX_ACTIVE_FEATURES + 1)
#define SLICE 64 /* Of the sums: so many fit the registers, and their weights the cache. */
#define ERROR_WEIGHT 0.03F /* Of the second output in the loss. */
#define MAX_LOG_ODDS 4.0F  /* Differences beyond this are no error. */
/* Both are large, or the rows of rare inputs would learn the noise in their few samples. */
#define WEIGHT_DECAY 0.2F
#define EPSILON 4e-3F

#define LANES 8
typedef float Vector __attribute__((vector_size(LANES * sizeof(float)), may_alias));

typedef struct {
    _Alignas(64) float inputs[N_SUMS / SLICE][N_INPUTS][SLICE];
    float hidden[N_HIDDEN][N_PRODUCTS];
    float hidden_biases[N_HIDDEN];
    float outputs[N_OUTPUTS][N_HIDDEN];
    float output_biases[N_OUTPUTS];
} Layers;

#define N_WEIGHTS (sizeof(Layers) / sizeof(float))
typedef union {
    Layers layers;
    float all[N_WEIGHTS];
} Weights;

typedef struct {
    uint8_t count, features[MAX_ACTIVE_FEATURES];
} FeatureList;

typedef struct {
    _Alignas(64) float sums[N_SUMS]; /* Later, their gradients. */
    uint16_t inputs[MAX_ACTIVE_INPUTS + MAX_ACTIVE_FEATURES];
    int n_inputs;
    Sample sample;
} Example;

struct Learner {
    Weights weights, gradients, means, squares;
    int n_steps;
    uint8_t turned_places[N_SYMMETRIES][NINE];
    FeatureList turned_features[N_SYMMETRIES][N_PATTERNS];
    Example batch[BATCH_SIZE];
};

const size_t learner_size = sizeof(Learner);

static void list_features(Learner *learner, int symmetry)
{
    uint8_t *places = learner->turned_places[symmetry];
    for (int place = 0; place < NINE; place++)
        places[place] = turned_place(symmetry, place);
    for (int pattern = 0; pattern < N_PATTERNS; pattern++) {
        unsigned sets[3] = {0};
        for (int place = 0, rest = pattern; place < NINE; place++, rest /= 3)
            sets[rest % 3] |= 1U << places[place];
        FeatureList *list = &learner->turned_features[symmetry][pattern];
        list->count = ultimate_features(sets[1], sets[2], list->features);
    }
}

static float noise(Rng *rng, float size)
{
    return size * (float)(2 * rng_fraction(rng) - 1);
}

Learner *learner_new(Rng *rng)
{
    Learner *learner = g_aligned_alloc0(1, sizeof *learner, 64);
    for (int symmetry = 0; symmetry < N_SYMMETRIES; symmetry++)
        list_features(learner, symmetry);
    Layers *layers = &learner->weights.layers;
    for (int input = 0; input < N_INPUTS; input++)
        for (int i = 0; i < N_SUMS; i++)
            layers->inputs[i / SLICE][input][i % SLICE] =
                input == INPUT_BIAS ? 0.4F : noise(rng, 0.03F);
    for (int unit = 0; unit < N_HIDDEN; unit++) {
        for (int i = 0; i < N_PRODUCTS; i++)
            layers->hidden[unit][i] = noise(rng, 0.3F);
        layers->hidden_biases[unit] = 0.2F;
        layers->outputs[OUTPUT_SCORE][unit] = noise(rng, 0.3F);
    }
    return learner;
}

static void add_inputs(Example *example, int first, const FeatureList *list)
{
    uint16_t *restrict inputs = example->inputs + example->n_inputs;
    const uint8_t *restrict features = list->features;
    for (int i = 0; i < MAX_ACTIVE_FEATURES; i++)
        inputs[i] = first + features[i];
    example->n_inputs += list->count;
}

static void list_inputs(const Learner *learner, Example *example, int symmetry)
{
    const Sample *sample = &example->sample;
    example->n_inputs = 0;
    example->inputs[example->n_inputs++] = INPUT_BIAS;
    if (sample->forced == ANY_BOARD)
        example->inputs[example->n_inputs++] = INPUT_ANY_BOARD;
    for (int board = 0; board < NINE; board++)
        __builtin_prefetch(&learner->turned_features[symmetry][sample->patterns[board]]);
    for (int board = 0; board < NINE; board++) {
        const FeatureList *list = &learner->turned_features[symmetry][sample->patterns[board]];
        int first = learner->turned_places[symmetry][board] * N_FEATURES;
        add_inputs(example, INPUT_BOARDS + first, list);
        if (board == sample->forced)
            add_inputs(example, INPUT_FORCED + first, list);
    }
}

static void sum_slice(const Layers *layers, Example *example, int slice)
{
    Vector sums[SLICE / LANES] = {{0}};
    for (int n = 0; n < example->n_inputs; n++) {
        const Vector *row = (const Vector *)layers->inputs[slice][example->inputs[n]];
#pragma GCC unroll 8
        for (int i = 0; i < SLICE / LANES; i++)
            sums[i] += row[i];
    }
#pragma GCC unroll 8
    for (int i = 0; i < SLICE / LANES; i++)
        ((Vector *)&example->sums[slice * SLICE])[i] = sums[i];
}

static void spread_slice(Layers *gradients, const Example *example, int slice)
{
    float slopes[SLICE];
    for (int i = 0; i < SLICE; i++)
        slopes[i] = example->sums[slice * SLICE + i];
    for (int n = 0; n < example->n_inputs; n++) {
        float *row = gradients->inputs[slice][example->inputs[n]];
        for (int i = 0; i < SLICE; i++)
            row[i] += slopes[i];
    }
}

static inline float clip(float number, float least, float most)
{
    number = number < least ? least : number;
    return number > most ? most : number;
}

static inline float dot(const float *a, const float *b, int count)
{
    float total = 0;
    for (int i = 0; i < count; i++)
        total += a[i] * b[i];
    return total;
}

/* The gradient of the loss at the outputs: cross-entropy for the score, squares for the error. */
static void output_slopes(const Sample *sample, const float *outputs, float *slopes)
{
    float score = outputs[OUTPUT_SCORE];
    slopes[OUTPUT_SCORE] = 1 / (1 + expf(-score)) - (float)sample->target / G_MAXUINT16;
    float searched = logf((sample->searched + 1.0F) / (G_MAXUINT16 - sample->searched + 1.0F));
    float error = fabsf(clip(searched, -MAX_LOG_ODDS, MAX_LOG_ODDS) -
                        clip(score, -MAX_LOG_ODDS, MAX_LOG_ODDS));
    slopes[OUTPUT_ERROR] = ERROR_WEIGHT * (outputs[OUTPUT_ERROR] - error);
}

/* From the sums to the outputs and back. Returns how far off the chance was. */
static float run_upper_layers(const Layers *restrict layers, Layers *restrict gradients,
                              Example *restrict example)
{
    float clipped[N_SUMS], products[N_PRODUCTS], hidden[N_HIDDEN];
    float outputs[N_OUTPUTS], slopes[N_OUTPUTS], product_slopes[N_PRODUCTS] = {0};
    for (int i = 0; i < N_SUMS; i++)
        clipped[i] = clip(example->sums[i], 0, 1);
    for (int i = 0; i < N_PRODUCTS; i++)
        products[i] = clipped[i] * clipped[N_PRODUCTS + i];
    int active[N_HIDDEN], n_active = 0;
    for (int unit = 0; unit < N_HIDDEN; unit++) {
        float total = layers->hidden_biases[unit] + dot(layers->hidden[unit], products, N_PRODUCTS);
        hidden[unit] = clip(total, 0, MAX_HIDDEN);
        active[n_active] = unit;
        n_active += (total > 0) & (total < MAX_HIDDEN);
    }
    for (int k = 0; k < N_OUTPUTS; k++)
        outputs[k] = layers->output_biases[k] + dot(layers->outputs[k], hidden, N_HIDDEN);

    output_slopes(&example->sample, outputs, slopes);
    for (int k = 0; k < N_OUTPUTS; k++) {
        gradients->output_biases[k] += slopes[k];
        for (int unit = 0; unit < N_HIDDEN; unit++)
            gradients->outputs[k][unit] += slopes[k] * hidden[unit];
    }
    for (int n = 0; n < n_active; n++) {
        int unit = active[n];
        float slope = slopes[OUTPUT_SCORE] * layers->outputs[OUTPUT_SCORE][unit] +
                      slopes[OUTPUT_ERROR] * layers->outputs[OUTPUT_ERROR][unit];
        gradients->hidden_biases[unit] += slope;
        for (int i = 0; i < N_PRODUCTS; i++) {
            gradients->hidden[unit][i] += slope * products[i];
            product_slopes[i] += slope * layers->hidden[unit][i];
        }
    }
    for (int i = 0; i < N_PRODUCTS; i++) {
        int j = N_PRODUCTS + i;
        float by_first = product_slopes[i] * clipped[j], by_second = product_slopes[i] * clipped[i];
        example->sums[i] = example->sums[i] == clipped[i] ? by_first : 0;
        example->sums[j] = example->sums[j] == clipped[j] ? by_second : 0;
    }
    return slopes[OUTPUT_SCORE];
}

static void descend(Learner *learner, float rate)
{
    learner->n_steps++;
    float step = rate * sqrtf(1 - powf(0.999F, learner->n_steps));
    for (size_t i = 0; i < N_WEIGHTS; i++) {
        float gradient = learner->gradients.all[i];
        float mean = learner->means.all[i] += 0.1F * (gradient - learner->means.all[i]);
        float square = learner->squares.all[i] +=
            0.001F * (gradient * gradient - learner->squares.all[i]);
        float weight = learner->weights.all[i] * (1 - rate * WEIGHT_DECAY);
        weight -= step * mean / sqrtf(square + EPSILON);
        learner->weights.all[i] = clip(weight, -MAX_WEIGHT, MAX_WEIGHT);
        learner->gradients.all[i] = 0;
    }
}

double learner_step(Learner *learner, const Sample *samples, guint n_samples, float rate, Rng *rng)
{
    const Layers *layers = &learner->weights.layers;
    Layers *gradients = &learner->gradients.layers;
    Example *batch = learner->batch;
    for (int n = 0; n < BATCH_SIZE; n++)
        batch[n].sample = samples[rng_below(rng, n_samples)];
    for (int n = 0; n < BATCH_SIZE; n++)
        list_inputs(learner, &batch[n], n * N_SYMMETRIES / BATCH_SIZE);
    for (int slice = 0; slice < N_SUMS / SLICE; slice++)
        for (int n = 0; n < BATCH_SIZE; n++)
            sum_slice(layers, &batch[n], slice);
    double total = 0;
    for (int n = 0; n < BATCH_SIZE; n++) {
        float miss = run_upper_layers(layers, gradients, &batch[n]);
        total += miss * miss;
    }
    for (int slice = 0; slice < N_SUMS / SLICE; slice++)
        for (int n = 0; n < BATCH_SIZE; n++)
            spread_slice(gradients, &batch[n], slice);
    descend(learner, rate);
    return total / BATCH_SIZE;
}

static int16_t rounded(float weight, int one)
{
    return (int16_t)lrintf(weight * one);
}

void learner_round_weights(const Learner *learner, Network *network)
{
    const Layers *layers = &learner->weights.layers;
    for (int input = 0; input < N_INPUTS; input++)
        for (int i = 0; i < N_SUMS; i++)
            network->inputs[input].at[i] =
                rounded(layers->inputs[i / SLICE][input][i % SLICE], SUM_ONE);
    for (int unit = 0; unit < N_HIDDEN; unit++) {
        for (int i = 0; i < N_PRODUCTS; i++)
            network->hidden[i / 2][unit][i % 2] = rounded(layers->hidden[unit][i], WEIGHT_ONE);
        network->hidden_biases[unit] = rounded(layers->hidden_biases[unit], HIDDEN_ONE);
        for (int k = 0; k < N_OUTPUTS; k++)
            network->outputs[k][unit] = rounded(layers->outputs[k][unit], WEIGHT_ONE);
    }
    for (int k = 0; k < N_OUTPUTS; k++)
        network->output_biases[k] = rounded(layers->output_biases[k], SCORE_ONE);
}
