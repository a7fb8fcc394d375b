// Four floats at a time, for work too short to repay the call to a kernel.
//
// Every processor has such vectors or a compiler that splits them, and either way the bits are those of plain
// C.
#ifndef BELL_DSP_KERNELS_QUAD_H
#define BELL_DSP_KERNELS_QUAD_H

#include <stdint.h>
#include <string.h>

#define BELL_QUAD_LANES 4

typedef float quad __attribute__((vector_size(BELL_QUAD_LANES * sizeof(float))));

static inline quad bell_quad_load(const float *from) {
    quad value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline quad bell_quad_load_int16(const int16_t *from) {
    typedef int16_t narrow_quad __attribute__((vector_size(BELL_QUAD_LANES * sizeof(int16_t))));
    typedef int32_t wide_quad __attribute__((vector_size(BELL_QUAD_LANES * sizeof(int32_t))));
    narrow_quad value;
    memcpy(&value, from, sizeof value);
    return __builtin_convertvector(__builtin_convertvector(value, wide_quad), quad);
}

static inline void bell_quad_store(float *to, quad value) {
    memcpy(to, &value, sizeof value);
}

/// `share` of the way from one to the other.
static inline quad bell_quad_blend(quad from, quad to, float share) {
    return from + (to - from) * share;
}

#endif
