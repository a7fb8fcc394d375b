// Moves between lanes for the kernels: all that differs from one vector width to
// another.
//
// A quad is four neighbouring lanes. Processors shuffle inside quads, or whole quads, at little cost.
#ifndef BELL_DSP_KERNELS_SHUFFLES_H
#define BELL_DSP_KERNELS_SHUFFLES_H

#include "dsp/kernels/vector.h"

#define QUAD_COUNT (BELL_LANES / 4)

/// One quad's part of a shuffle. Picks 0 to 3 are from the first vector, and 4 to 7 from the second.
#define PICK(quad, pick) (4 * (quad) + (pick) % 4 + (pick) / 4 * BELL_LANES)
#define PICKS(quad, a, b, c, d) PICK(quad, a), PICK(quad, b), PICK(quad, c), PICK(quad, d)

/// The same shuffle in each quad.
#define SHUFFLE_IN_QUADS(first, second, ...) __builtin_shufflevector(first, second, EACH_QUAD(__VA_ARGS__))

/// The lanes of a whole quad, counted through both vectors of a shuffle.
#define QUAD(quad) PICKS(quad, 0, 1, 2, 3)

// `load_quads` fills each quad from its own address plus `offset`, and `repeat_quad` all from one.
// `fold_quads` gives each vector one quad of the result, by adding its upper half to its lower until a quad
// is left. `pick_tap` gives each lane window[index + tap], for taps up to 3 that lie within WINDOW_FRAMES.
// `pick_pairs` gives each lane two neighbouring 16-bit samples of its run's window, which is twice as long as
// the run and starts at `offset`. The pick for those from sample n on is FIRST_PAIR + n * NEXT_PAIR.
#if BELL_LANES == 4

#define EACH_QUAD(...) PICKS(0, __VA_ARGS__)

static inline floats repeat_quad(const float *from) {
    return load(from);
}

static inline floats load_quads(const float *const from[QUAD_COUNT], size_t offset) {
    return load(from[0] + offset);
}

static inline floats fold_quads(const floats vectors[QUAD_COUNT]) {
    return vectors[0];
}

#elif BELL_LANES == 8

#define EACH_QUAD(...) PICKS(0, __VA_ARGS__), PICKS(1, __VA_ARGS__)

static inline floats repeat_quad(const float *from) {
    return _mm256_broadcast_ps((const __m128 *)from);
}

static inline floats load_quads(const float *const from[QUAD_COUNT], size_t offset) {
    return _mm256_loadu2_m128(from[1] + offset, from[0] + offset);
}

static inline floats fold_quads(const floats vectors[QUAD_COUNT]) {
    return __builtin_shufflevector(vectors[0], vectors[1], QUAD(0), QUAD(3)) +
           __builtin_shufflevector(vectors[0], vectors[1], QUAD(1), QUAD(2));
}

#define WINDOW_FRAMES (BELL_LANES + 3)

static inline floats pick_tap(const float *window, naturals indices, uint32_t tap) {
    return _mm256_permutevar8x32_ps(load(window + tap), (__m256i)indices);
}

#define PAIR_RUN_LANES 4
#define FIRST_PAIR 0x03020100U
#define NEXT_PAIR 0x02020202U

static inline integers pick_pairs(const int16_t *const windows[2], int offset, naturals picks) {
    const __m256i samples =
        _mm256_loadu2_m128i((const __m128i *)(windows[1] + offset), (const __m128i *)(windows[0] + offset));
    return (integers)_mm256_shuffle_epi8(samples, (__m256i)picks);
}

#else

#define EACH_QUAD(...)                                                                                       \
    PICKS(0, __VA_ARGS__), PICKS(1, __VA_ARGS__), PICKS(2, __VA_ARGS__), PICKS(3, __VA_ARGS__)

static inline floats repeat_quad(const float *from) {
    return _mm512_broadcast_f32x4(_mm_loadu_ps(from));
}

static inline floats load_quads(const float *const from[QUAD_COUNT], size_t offset) {
    __m512 quads = _mm512_castps128_ps512(_mm_loadu_ps(from[0] + offset));
    quads = _mm512_insertf32x4(quads, _mm_loadu_ps(from[1] + offset), 1);
    quads = _mm512_insertf32x4(quads, _mm_loadu_ps(from[2] + offset), 2);
    return _mm512_insertf32x4(quads, _mm_loadu_ps(from[3] + offset), 3);
}

static inline floats fold_halves(floats first, floats second) {
    return __builtin_shufflevector(first, second, QUAD(0), QUAD(1), QUAD(4), QUAD(5)) +
           __builtin_shufflevector(first, second, QUAD(2), QUAD(3), QUAD(6), QUAD(7));
}

static inline floats fold_quads(const floats vectors[QUAD_COUNT]) {
    const floats first = fold_halves(vectors[0], vectors[1]), second = fold_halves(vectors[2], vectors[3]);
    return __builtin_shufflevector(first, second, QUAD(0), QUAD(2), QUAD(4), QUAD(6)) +
           __builtin_shufflevector(first, second, QUAD(1), QUAD(3), QUAD(5), QUAD(7));
}

#define WINDOW_FRAMES (2 * BELL_LANES)

static inline floats pick_tap(const float *window, naturals indices, uint32_t tap) {
    return _mm512_permutex2var_ps(load(window), (__m512i)(indices + tap), load(window + BELL_LANES));
}

#define PAIR_RUN_LANES 16
#define FIRST_PAIR 0x00010000U
#define NEXT_PAIR 0x00010001U

static inline integers pick_pairs(const int16_t *const windows[1], int offset, naturals picks) {
    return (integers)_mm512_permutexvar_epi16((__m512i)picks, _mm512_loadu_si512(windows[0] + offset));
}

#endif

/// The vector that has these bits.
static inline floats join_words(const uint64_t words[BELL_LANES / 2]) {
    typedef uint64_t word_vector __attribute__((vector_size(sizeof(floats))));
#if BELL_LANES == 4
    return (floats)(word_vector){words[0], words[1]};
#elif BELL_LANES == 8
    return (floats)(word_vector){words[0], words[1], words[2], words[3]};
#else
    return (floats)(word_vector){words[0], words[1], words[2], words[3],
                                 words[4], words[5], words[6], words[7]};
#endif
}

/// Undoes `load_quads`.
static inline void store_quads(float *const to[QUAD_COUNT], size_t offset, floats quads) {
#pragma GCC unroll 4
    for (size_t i = 0; i < QUAD_COUNT; i++) {
        const float part __attribute__((vector_size(4 * sizeof(float)))) = {
            quads[4 * i], quads[4 * i + 1], quads[4 * i + 2], quads[4 * i + 3]};
        memcpy(to[i] + offset, &part, sizeof part);
    }
}

/// Four `splat`s for the price of one load, since loads are what the sinc kernel runs out of.
static inline void splat_four(floats splats[4], const float *from) {
    const floats quads = repeat_quad(from);
    splats[0] = SHUFFLE_IN_QUADS(quads, quads, 0, 0, 0, 0);
    splats[1] = SHUFFLE_IN_QUADS(quads, quads, 1, 1, 1, 1);
    splats[2] = SHUFFLE_IN_QUADS(quads, quads, 2, 2, 2, 2);
    splats[3] = SHUFFLE_IN_QUADS(quads, quads, 3, 3, 3, 3);
}

/// In each quad, lane j of `rows[i]` trades places with lane i of `rows[j]`.
static inline void transpose_quads(floats rows[4]) {
    const floats low01 = SHUFFLE_IN_QUADS(rows[0], rows[1], 0, 1, 4, 5);
    const floats low23 = SHUFFLE_IN_QUADS(rows[2], rows[3], 0, 1, 4, 5);
    const floats high01 = SHUFFLE_IN_QUADS(rows[0], rows[1], 2, 3, 6, 7);
    const floats high23 = SHUFFLE_IN_QUADS(rows[2], rows[3], 2, 3, 6, 7);
    rows[0] = SHUFFLE_IN_QUADS(low01, low23, 0, 2, 4, 6);
    rows[1] = SHUFFLE_IN_QUADS(low01, low23, 1, 3, 5, 7);
    rows[2] = SHUFFLE_IN_QUADS(high01, high23, 0, 2, 4, 6);
    rows[3] = SHUFFLE_IN_QUADS(high01, high23, 1, 3, 5, 7);
}

/// In each quad, lane i of the result is the sum of that quad of `rows[i]`, upper half onto lower.
static inline floats sum_quads(const floats rows[4]) {
    const floats first =
        SHUFFLE_IN_QUADS(rows[0], rows[1], 0, 1, 4, 5) + SHUFFLE_IN_QUADS(rows[0], rows[1], 2, 3, 6, 7);
    const floats second =
        SHUFFLE_IN_QUADS(rows[2], rows[3], 0, 1, 4, 5) + SHUFFLE_IN_QUADS(rows[2], rows[3], 2, 3, 6, 7);
#ifdef __aarch64__
    return vpaddq_f32(first, second);
#else
    return SHUFFLE_IN_QUADS(first, second, 0, 2, 4, 6) + SHUFFLE_IN_QUADS(first, second, 1, 3, 5, 7);
#endif
}

#endif
