// The functions of digits_plain.h, eight digits at a time.
#ifndef BELL_UNPACKER_DIGITS_VECTOR_H
#define BELL_UNPACKER_DIGITS_VECTOR_H

#include <wasm_simd128.h>

#define EACH_HALF(h) UNROLLED for (int h = 0; h < 2; h++)
#define HALF(whole, h) (((v128_t *)(whole))[h])

typedef float floats __attribute__((vector_size(16)));

/// Half of the digits: `number` for one, and 0 for the others.
INLINE v128_t only(int half, uint32_t digit, int16_t number) {
    const v128_t places =
        half ? wasm_i16x8_const(8, 9, 10, 11, 12, 13, 14, 15) : wasm_i16x8_const(0, 1, 2, 3, 4, 5, 6, 7);
    return wasm_i16x8_eq(places, wasm_i16x8_splat((int16_t)digit)) & wasm_i16x8_splat(number);
}

INLINE void clear_unless(digits *self, bool is_kept) {
    EACH_HALF(h) HALF(self, h) &= -(int32_t)is_kept;
}

INLINE void add_one(digits *self, uint32_t digit, int16_t number) {
    EACH_HALF(h) HALF(self, h) = wasm_i16x8_add_sat(HALF(self, h), only(h, digit, number));
}

INLINE void add(digits *self, const digits *other) {
    EACH_HALF(h) HALF(self, h) = wasm_i16x8_add_sat(HALF(self, h), HALF(other, h));
}

INLINE void add_scaled(digits *self, const digits *other, int16_t factor) {
    const v128_t factors = wasm_i16x8_splat(factor);
    EACH_HALF(h)
    HALF(self, h) = wasm_i16x8_add_sat(HALF(self, h), wasm_i16x8_q15mulr_sat(HALF(other, h), factors));
}

INLINE digits odds_of(const digits *scores) {
    floats low[2], high[2];
    EACH_HALF(h) {
        low[h] = (floats)POWER_BITS(wasm_i32x4_extend_low_i16x8(HALF(scores, h)));
        high[h] = (floats)POWER_BITS(wasm_i32x4_extend_high_i16x8(HALF(scores, h)));
    }
    const floats sums = (low[0] + high[0]) + (low[1] + high[1]);
    const float factor = ODDS_TOTAL / ((sums[0] + sums[1]) + (sums[2] + sums[3]));
    digits odds;
    EACH_HALF(h) {
        HALF(&odds, h) = wasm_i16x8_narrow_i32x4((v128_t)(low[h] * factor + ROUNDER) & UINT16_MAX,
                                                 (v128_t)(high[h] * factor + ROUNDER) & UINT16_MAX);
    }
    return odds;
}

INLINE digits errors_of(const digits *odds, uint32_t digit) {
    digits errors;
    EACH_HALF(h) HALF(&errors, h) = wasm_i16x8_sub(only(h, digit, INT16_MAX), HALF(odds, h));
    return errors;
}

#endif
