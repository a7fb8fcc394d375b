// Seeded random numbers that are the same on every platform (SplitMix64).
#ifndef BELL_BASE_RANDOM_H
#define BELL_BASE_RANDOM_H

#include <stdint.h>

/// Any value is a good seed.
typedef struct random_source {
    uint64_t state;
} random_source;

static inline uint64_t bell_random_bits(random_source *source) {
    uint64_t bits = source->state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

/// A whole number from 0 up to but not including `limit`.
static inline uint32_t bell_random_below(random_source *source, uint32_t limit) {
    return (uint32_t)((bell_random_bits(source) >> 32) * limit >> 32);
}

static inline float bell_random_between(random_source *source, float low, float high) {
    return low + (high - low) * ((float)(bell_random_bits(source) >> 40) * 0x1p-24f);
}

#endif
