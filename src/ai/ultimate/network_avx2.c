/* The kernels of network.c, sixteen numbers at a time. */
#include "ai/ultimate/network.h"

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))
#define LANES 16
#define UNROLL _Pragma("GCC unroll 16")

AVX2 static inline __m256i load(const int16_t *numbers, int vector)
{
    return _mm256_loadu_si256((const __m256i *)numbers + vector);
}

AVX2 static void add(Row *sum, const Row *rows, const uint8_t *picks, int n_picks)
{
    __m256i totals[N_SUMS / LANES];
    UNROLL
    for (int i = 0; i < N_SUMS / LANES; i++)
        totals[i] = _mm256_setzero_si256();
    for (int pick = 0; pick < n_picks; pick++) {
        UNROLL
        for (int i = 0; i < N_SUMS / LANES; i++)
            totals[i] = _mm256_add_epi16(totals[i], load(rows[picks[pick]].at, i));
    }
    UNROLL
    for (int i = 0; i < N_SUMS / LANES; i++)
        _mm256_store_si256((__m256i *)sum->at + i, totals[i]);
}

AVX2 static inline __m256i replaced(const Row *from, const Row *old, const Row *new, int i)
{
    return _mm256_add_epi16(_mm256_sub_epi16(load(from->at, i), load(old->at, i)),
                            load(new->at, i));
}

AVX2 static void replace(Row *sum, const Row *from, const Row *old, const Row *new)
{
    UNROLL
    for (int i = 0; i < N_SUMS / LANES; i++)
        _mm256_store_si256((__m256i *)sum->at + i, replaced(from, old, new, i));
}

AVX2 static inline __m256i clip(__m256i numbers, int16_t most)
{
    return _mm256_min_epi16(_mm256_max_epi16(numbers, _mm256_setzero_si256()),
                            _mm256_set1_epi16(most));
}

/* Eight units of the hidden layer, before they are clipped. */
AVX2 static inline __m256i with_biases(const Network *network, const __m256i *totals, int i)
{
    __m128i biases = _mm_loadu_si128((const __m128i *)network->hidden_biases + i);
    return _mm256_add_epi32(_mm256_srai_epi32(totals[i], HIDDEN_SHIFT),
                            _mm256_cvtepi16_epi32(biases));
}

AVX2 static Estimate estimate(const Network *network, const Row *from, const Row *old,
                              const Row *new, const Row *forced)
{
    _Alignas(32) int32_t pairs[N_PRODUCTS / 2];
    UNROLL
    for (int i = 0; i < N_PRODUCTS / LANES; i++) {
        int j = i + N_PRODUCTS / LANES;
        __m256i a = _mm256_add_epi16(replaced(from, old, new, i), load(forced->at, i));
        __m256i b = _mm256_add_epi16(replaced(from, old, new, j), load(forced->at, j));
        a = _mm256_slli_epi16(clip(a, SUM_ONE), 15 - PRODUCT_SHIFT);
        _mm256_store_si256((__m256i *)pairs + i, _mm256_mulhrs_epi16(a, clip(b, SUM_ONE)));
    }

    __m256i totals[N_HIDDEN / 8];
    UNROLL
    for (int i = 0; i < N_HIDDEN / 8; i++)
        totals[i] = _mm256_setzero_si256();
#pragma GCC unroll 4
    for (int pair = 0; pair < N_PRODUCTS / 2; pair++) {
        __m256i products = _mm256_set1_epi32(pairs[pair]);
        UNROLL
        for (int i = 0; i < N_HIDDEN / 8; i++)
            totals[i] = _mm256_add_epi32(
                totals[i], _mm256_madd_epi16(products, load(network->hidden[pair][0], i)));
    }

    __m256i score = _mm256_setzero_si256(), error = score;
    UNROLL
    for (int i = 0; i < N_HIDDEN / LANES; i++) {
        __m256i hidden = _mm256_packs_epi32(with_biases(network, totals, 2 * i),
                                            with_biases(network, totals, 2 * i + 1));
        /* Packing interleaves its two halves. */
        hidden = clip(_mm256_permute4x64_epi64(hidden, 0xd8), MAX_HIDDEN * HIDDEN_ONE);
        score = _mm256_add_epi32(
            score, _mm256_madd_epi16(hidden, load(network->outputs[OUTPUT_SCORE], i)));
        error = _mm256_add_epi32(
            error, _mm256_madd_epi16(hidden, load(network->outputs[OUTPUT_ERROR], i)));
    }
    __m256i both = _mm256_hadd_epi32(score, error);
    __m128i half = _mm_add_epi32(_mm256_castsi256_si128(both), _mm256_extracti128_si256(both, 1));
    half = _mm_srai_epi32(_mm_hadd_epi32(half, half), SCORE_SHIFT);
    return (Estimate){_mm_cvtsi128_si32(half) + network->output_biases[OUTPUT_SCORE],
                      _mm_extract_epi32(half, 1) + network->output_biases[OUTPUT_ERROR]};
}
#endif

const Kernels *ultimate_fastest_kernels(void)
{
#ifdef __x86_64__
    static const Kernels avx2_kernels = {add, replace, estimate};
    if (__builtin_cpu_supports("avx2"))
        return &avx2_kernels;
#endif
    return &ultimate_portable_kernels;
}
