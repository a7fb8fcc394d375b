// A number for each digit from 0 to 15. With vector instructions or without, the results are the same.
#ifndef BELL_UNPACKER_DIGITS_H
#define BELL_UNPACKER_DIGITS_H

#include "coder.h"
#include "predictor.h"

#define DIGITS 16
/// A score has so many bits after the point, and one more doubles the odds.
#define SCORE_BITS 10

/// The bits of a float that is nearly 2 to the power of a score.
#define POWER_BITS(score) (((score) + (127 << SCORE_BITS)) << (23 - SCORE_BITS))
/// What the odds add up to, before each is given one more.
#define ODDS_TOTAL ((1 << ODDS_BITS) - 2 * DIGITS)
/// Adding this to a float rounds it into its low bits, and adds that one.
#define ROUNDER (0x1p23f + 1)

typedef struct digits {
    _Alignas(16) int16_t each[DIGITS];
} digits;

#ifdef __wasm_simd128__
#include "digits_vector.h"
#else
#include "digits_plain.h"
#endif

#endif
