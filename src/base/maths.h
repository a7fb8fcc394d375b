// Elementary functions that give the same bits on every platform, unlike the C library's.
//
// Use these wherever a result reaches the output. Square roots, floor, fabs and the four operations are
// exact in IEEE 754, so those of <math.h> are safe. The relative error here is a few parts in 10^15.
#ifndef BELL_BASE_MATHS_H
#define BELL_BASE_MATHS_H

#include <stdint.h>

#define BELL_PI 3.14159265358979323846

/// For angles up to 10^6 radians.
double bell_sin(double radians);
double bell_cos(double radians);

/// The angle of the point (x, y), from -pi to pi; 0 at the origin.
double bell_atan2(double y, double x);

/// 0 below 2^-1022, and infinity from 2^1024.
double bell_exp2(double x);
double bell_exp(double x);

/// Minus infinity at 0 and below.
double bell_log2(double x);
double bell_log(double x);

/// For `base` of 0 or more. Anything to the power 0 is 1.
double bell_pow(double base, double exponent);

double bell_gain_from_db(double db);
double bell_db_from_gain(double gain);

static inline float bell_minf(float a, float b) {
    return a < b ? a : b;
}

static inline float bell_maxf(float a, float b) {
    return a > b ? a : b;
}

static inline float bell_clampf(float value, float low, float high) {
    return bell_minf(bell_maxf(value, low), high);
}

static inline uint32_t bell_min32(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static inline uint32_t bell_max32(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static inline uint64_t bell_min64(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t bell_max64(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

#endif
