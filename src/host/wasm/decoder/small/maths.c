// The engine's own elementary functions stand in for wasi-libc's, whose tables would be a fifth of a module's
// download. They are as accurate as a decoder's floats can tell.
#include "base/maths.h"

#include <math.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved

// Defines the function for doubles, and the one for floats.
#define STAND_IN(name, value)                                                                                \
    double name(double x) {                                                                                  \
        return value;                                                                                        \
    }                                                                                                        \
    float name##f(float x) {                                                                                 \
        return (float)(value);                                                                               \
    }

STAND_IN(sin, bell_sin(x))
STAND_IN(cos, bell_cos(x))
STAND_IN(tan, bell_sin(x) / bell_cos(x))
STAND_IN(atan, bell_atan2(x, 1))
STAND_IN(exp, bell_exp(x))
STAND_IN(exp2, bell_exp2(x))
STAND_IN(log, bell_log(x))

// No decoder has a negative base.
double pow(double base, double exponent) {
    return bell_pow(base, exponent);
}

float powf(float base, float exponent) {
    return (float)bell_pow(base, exponent);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
