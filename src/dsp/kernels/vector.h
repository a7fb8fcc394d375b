// The widest vector of the instruction set being compiled: BELL_LANES floats. For *_vector.c files only.
#ifndef BELL_DSP_KERNELS_VECTOR_H
#define BELL_DSP_KERNELS_VECTOR_H

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <immintrin.h>
#elif defined __wasm_simd128__
#include <wasm_simd128.h>
#endif

/// For a function whose callers' constants must shape its loops, or whose vectors must stay in registers.
#define INLINED static inline __attribute__((always_inline))

/// In a browser the download counts for more than the last of the speed. ALONG_BLOCK comes before a loop over
/// a block.
#ifdef __wasm__
#define KEEPS_SMALL 1
#define ALONG_BLOCK _Pragma("GCC unroll 2")
#else
#define KEEPS_SMALL 0
#define ALONG_BLOCK _Pragma("GCC unroll 8")
#endif

typedef float floats __attribute__((vector_size(BELL_LANES * sizeof(float))));
typedef int32_t integers __attribute__((vector_size(BELL_LANES * sizeof(int32_t))));
typedef uint32_t naturals __attribute__((vector_size(BELL_LANES * sizeof(uint32_t))));

#ifdef __aarch64__
#include <arm_neon.h>

// With memcpy, GCC would go through the general registers and move each half across.
static inline floats load(const float *from) {
    return vld1q_f32(from);
}

static inline void store(float *to, floats value) {
    vst1q_f32(to, value);
}
#else
static inline floats load(const float *from) {
    floats value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline void store(float *to, floats value) {
    memcpy(to, &value, sizeof value);
}
#endif

/// A load for several uses. Left to itself, GCC would fold the load into each of them.
static inline floats load_once(const float *from) {
    floats value = load(from);
#ifdef __AVX__
    __asm__("" : "+v"(value));
#endif
    return value;
}

static inline floats to_floats(integers numbers) {
    return __builtin_convertvector(numbers, floats);
}

/// Compilers make slow work of this unless they are told the instruction.
static inline floats load_int16(const int16_t *from) {
#if BELL_LANES == 16
    const integers wide = (integers)_mm512_cvtepi16_epi32(_mm256_loadu_si256((const __m256i *)from));
#elif BELL_LANES == 8
    const integers wide = (integers)_mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *)from));
#elif defined __SSE2__
    const __m128i narrow = _mm_loadl_epi64((const __m128i *)from);
    const integers wide = (integers)_mm_unpacklo_epi16(narrow, narrow) >> 16;
#elif defined __aarch64__
    const integers wide = vmovl_s16(vld1_s16(from));
#else
    int16_t narrow __attribute__((vector_size(BELL_LANES * sizeof(int16_t))));
    memcpy(&narrow, from, sizeof narrow);
    const integers wide = __builtin_convertvector(narrow, integers);
#endif
    return to_floats(wide);
}

/// Each lane holds two 16-bit numbers, the first in its low half. This is their weighted sum.
static inline integers weigh_pairs(integers pairs, int16_t first, int16_t second) {
    const integers weights = (integers){0} + (second * 65536 + (uint16_t)first);
#if BELL_LANES == 16
    return (integers)_mm512_madd_epi16((__m512i)pairs, (__m512i)weights);
#elif BELL_LANES == 8
    return (integers)_mm256_madd_epi16((__m256i)pairs, (__m256i)weights);
#elif defined __SSE2__
    return (integers)_mm_madd_epi16((__m128i)pairs, (__m128i)weights);
#elif defined __wasm_simd128__
    return (integers)wasm_i32x4_dot_i16x8((v128_t)pairs, (v128_t)weights);
#else
    return ((integers)((naturals)pairs << 16) >> 16) * first + (pairs >> 16) * (weights >> 16);
#endif
}

/// Subtracting zero keeps the sign of a zero, which adding would not.
static inline floats splat(float value) {
    return value - (floats){0};
}

/// A constant to make ahead of a loop and use in it. V8 would build one that it knows anew at each use.
static inline floats hoisted(float value) {
#ifdef __wasm__
    const volatile float unknown = value;
    return splat(unknown);
#else
    return splat(value);
#endif
}

/// 0, 1, 2 and so on.
static inline floats lane_numbers(void) {
    static const float numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load(numbers);
}

#endif
