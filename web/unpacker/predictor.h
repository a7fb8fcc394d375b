// Codes a byte by how likely it is, and learns from it.
//
// A byte is one to three digits from 0 to 15. Each of its field's contexts has a score for every digit, and
// each hint adds to one digit's. The sums are the logarithms of the odds, and every score then moves against
// the error. Nothing here rounds differently between machines, so unpacking repeats the packer's predictions
// exactly.
#ifndef BELL_UNPACKER_PREDICTOR_H
#define BELL_UNPACKER_PREDICTOR_H

#include "fields.h"

#define MAX_HINTS 24

/// Multiplying by this spreads numbers over the high bits.
#define GOLDEN 0x9e3779b1

/// The rest is built to be small.
#define INLINE static inline __attribute__((always_inline))

#define UNROLLED _Pragma("unroll")

/// The caller keeps these up to date.
extern uint32_t facts[FACT_COUNT];

INLINE uint32_t hash(uint32_t a, uint32_t b) {
    const uint32_t product = (a * 0x2c9277b5 + b + 1) * GOLDEN;
    return product ^ product >> 15;
}

typedef struct hinted {
    uint32_t byte, reason;
} hinted;

extern hinted hints[MAX_HINTS];
extern uint32_t hint_count;

/// Says what the next byte may be. Hints with the same `reason` share a score, which learns how often they
/// are right.
INLINE void hint(uint8_t byte, uint32_t reason) {
    hints[hint_count++] = (hinted){byte, reason * GOLDEN};
}

/// Writes `byte` and returns it, or else reads one. `prefix` stands for the earlier bytes of the same number.
uint8_t predict(field kind, uint32_t prefix, uint8_t byte);

#endif
