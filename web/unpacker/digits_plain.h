// What can be done with `digits`, which digits_vector.h must match. Every sum saturates.
#ifndef BELL_UNPACKER_DIGITS_PLAIN_H
#define BELL_UNPACKER_DIGITS_PLAIN_H

#define EACH_DIGIT(i) UNROLLED for (int i = 0; i < DIGITS; i++)

typedef union float_bits {
    int32_t bits;
    float number;
} float_bits;

INLINE void clear_unless(digits *self, bool is_kept) {
    if (!is_kept)
        *self = (digits){0};
}

INLINE void add_one(digits *self, uint32_t digit, int16_t number) {
    const int32_t sum = self->each[digit] + number;
    self->each[digit] = (int16_t)sum;
    if (__builtin_expect(sum != (int16_t)sum, false))
        self->each[digit] = sum < 0 ? INT16_MIN : INT16_MAX;
}

static void add(digits *self, const digits *other) {
    EACH_DIGIT(i) add_one(self, i, other->each[i]);
}

/// `factor` has 15 bits after the point.
static void add_scaled(digits *self, const digits *other, int16_t factor) {
    EACH_DIGIT(i) add_one(self, i, (int16_t)((other->each[i] * factor + (1 << 14)) >> 15));
}

/// As the coder takes them.
INLINE digits odds_of(const digits *scores) {
    float powers[DIGITS], sums[4];
    EACH_DIGIT(i) powers[i] = (float_bits){.bits = POWER_BITS(scores->each[i])}.number;
    UNROLLED for (int i = 0; i < 4; i++) sums[i] =
        (powers[i] + powers[i + 4]) + (powers[i + 8] + powers[i + 12]);
    const float factor = ODDS_TOTAL / ((sums[0] + sums[1]) + (sums[2] + sums[3]));
    digits odds;
    EACH_DIGIT(i) odds.each[i] = (int16_t)(float_bits){.number = powers[i] * factor + ROUNDER}.bits;
    return odds;
}

/// How far the odds were from being sure of `digit`.
INLINE digits errors_of(const digits *odds, uint32_t digit) {
    digits errors;
    EACH_DIGIT(i) errors.each[i] = (int16_t)-odds->each[i];
    errors.each[digit] += INT16_MAX;
    return errors;
}

#endif
