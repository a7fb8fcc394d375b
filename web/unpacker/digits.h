// A number for each digit from 0 to 15. With vector instructions or without, the results are the same.
#ifndef BELL_UNPACKER_DIGITS_H
#define BELL_UNPACKER_DIGITS_H

#include "coder.h"
#include "predictor.h"

#define DIGITS 16
/// A score has so many bits after the point, and one more doubles the odds.
#define SCORE_BITS 10

typedef int16_t shorts __attribute__((vector_size(2 * DIGITS)));
typedef int32_t ints __attribute__((vector_size(4 * DIGITS)));
typedef float floats __attribute__((vector_size(4 * DIGITS)));

#define QUARTER(whole, first) __builtin_shufflevector(whole, whole, first, first + 1, first + 2, first + 3)

#ifdef __wasm_simd128__
#include <wasm_simd128.h>

#define PART(whole, index) ((v128_t)QUARTER((words)(whole), 4 * (index)))

typedef int32_t words __attribute__((vector_size(sizeof(shorts))));

INLINE shorts join(v128_t low, v128_t high) {
    return (shorts)__builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7);
}

INLINE shorts narrow(ints numbers) {
    return join(wasm_i16x8_narrow_i32x4(QUARTER(numbers, 0), QUARTER(numbers, 4)),
                wasm_i16x8_narrow_i32x4(QUARTER(numbers, 8), QUARTER(numbers, 12)));
}

INLINE shorts add(shorts a, shorts b) {
    return join(wasm_i16x8_add_sat(PART(a, 0), PART(b, 0)), wasm_i16x8_add_sat(PART(a, 1), PART(b, 1)));
}

INLINE shorts scale(shorts numbers, int16_t factor) {
    const v128_t factors = wasm_i16x8_splat(factor);
    return join(wasm_i16x8_q15mulr_sat(PART(numbers, 0), factors),
                wasm_i16x8_q15mulr_sat(PART(numbers, 1), factors));
}
#else
/// It saturates, as do the next two.
static shorts narrow(ints numbers) {
    shorts result;
    for (int i = 0; i < DIGITS; i++)
        result[i] = numbers[i] < INT16_MIN ? INT16_MIN : numbers[i] > INT16_MAX ? INT16_MAX : numbers[i];
    return result;
}

static shorts add(shorts a, shorts b) {
    return narrow(__builtin_convertvector(a, ints) + __builtin_convertvector(b, ints));
}

/// `factor` has 15 bits after the point.
static shorts scale(shorts numbers, int16_t factor) {
    return narrow((__builtin_convertvector(numbers, ints) * factor + (1 << 14)) >> 15);
}
#endif

/// `number` for one digit, and 0 for the others.
INLINE shorts only(uint32_t digit, int16_t number) {
    return ((shorts){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} == (int16_t)digit) & number;
}

/// As the coder takes them.
INLINE shorts odds_of(shorts scores) {
    // A float's bits are nearly its logarithm.
    const floats powers =
        (floats)((__builtin_convertvector(scores, ints) + (127 << SCORE_BITS)) << (23 - SCORE_BITS));
    const __auto_type sums =
        (QUARTER(powers, 0) + QUARTER(powers, 4)) + (QUARTER(powers, 8) + QUARTER(powers, 12));
    const float factor = ((1 << ODDS_BITS) - 2 * DIGITS) / ((sums[0] + sums[1]) + (sums[2] + sums[3]));
    // Adding 2^23 rounds each into its low bits.
    return narrow((ints)(powers * factor + (0x1p23f + 1)) & UINT16_MAX);
}

#endif
