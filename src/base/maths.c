// Elementary functions from range reduction and Taylor series, in plain double arithmetic.
#include "base/maths.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#define LN_2 0.69314718055994530942
#define LOG2_10 3.32192809488736234787

static double polynomial(double x, const double *coefficients, int count) {
    double sum = coefficients[count - 1];
    for (int i = count - 2; i >= 0; i--)
        sum = sum * x + coefficients[i];
    return sum;
}

#define POLYNOMIAL(x, coefficients) polynomial(x, coefficients, sizeof(coefficients) / sizeof(double))

// 1 + x/3 + x^2/5 + ..., the series of both atanh and atan, for |x| up to 0.04.
static double odd_reciprocal_series(double x) {
    static const double terms[] = {1,        1.0 / 3,  1.0 / 5,  1.0 / 7,  1.0 / 9, 1.0 / 11,
                                   1.0 / 13, 1.0 / 15, 1.0 / 17, 1.0 / 19, 1.0 / 21};
    return POLYNOMIAL(x, terms);
}

static double sine_after_quarter_turns(double radians, int quarter_turns) {
    static const double sine[] = {1,
                                  -1.0 / 6,
                                  1.0 / 120,
                                  -1.0 / 5040,
                                  1.0 / 362880,
                                  -1.0 / 39916800,
                                  1.0 / 6227020800,
                                  -1.0 / 1307674368000};
    static const double cosine[] = {1,
                                    -1.0 / 2,
                                    1.0 / 24,
                                    -1.0 / 720,
                                    1.0 / 40320,
                                    -1.0 / 3628800,
                                    1.0 / 479001600,
                                    -1.0 / 87178291200,
                                    1.0 / 20922789888000};
    // Pi/2 in two parts. The first has 33 bits, so its product with the count is exact.
    const double count = floor(radians * (2 / BELL_PI) + 0.5);
    const double rest = (radians - count * 1.57079632673412561417) - count * 6.07710050650619224932e-11;
    const int64_t quadrant = (int64_t)count + quarter_turns;
    const double value =
        quadrant & 1 ? POLYNOMIAL(rest * rest, cosine) : rest * POLYNOMIAL(rest * rest, sine);
    return quadrant & 2 ? -value : value;
}

double bell_sin(double radians) {
    return sine_after_quarter_turns(radians, 0);
}

double bell_cos(double radians) {
    return sine_after_quarter_turns(radians, 1);
}

double bell_atan2(double y, double x) {
    if (x == 0 && y == 0)
        return 0;
    const bool steep = fabs(y) > fabs(x);
    double tangent = steep ? fabs(x / y) : fabs(y / x);
    for (int halvings = 0; halvings < 2; halvings++)
        tangent /= 1 + sqrt(1 + tangent * tangent);
    double angle = 4 * tangent * odd_reciprocal_series(-tangent * tangent);
    if (steep)
        angle = BELL_PI / 2 - angle;
    if (x < 0)
        angle = BELL_PI - angle;
    return y < 0 ? -angle : angle;
}

double bell_exp2(double x) {
    static const double terms[] = {
        1,          1,           1.0 / 2,      1.0 / 6,       1.0 / 24,       1.0 / 120,      1.0 / 720,
        1.0 / 5040, 1.0 / 40320, 1.0 / 362880, 1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600};
    if (!(x >= -1022))
        return 0;
    if (x >= 1024)
        return INFINITY;
    const double whole = fmin(floor(x + 0.5), 1023);
    const uint64_t bits = (uint64_t)(whole + 1023) << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power * POLYNOMIAL((x - whole) * LN_2, terms);
}

double bell_exp(double x) {
    return bell_exp2(x * (1 / LN_2));
}

double bell_log2(double x) {
    if (x <= 0)
        return -INFINITY;
    int exponent;
    double mantissa = frexp(x, &exponent);
    if (mantissa < 0.70710678118654752) {
        mantissa *= 2;
        exponent--;
    }
    const double ratio = (mantissa - 1) / (mantissa + 1);
    return exponent + ratio * odd_reciprocal_series(ratio * ratio) * (2 / LN_2);
}

double bell_log(double x) {
    return bell_log2(x) * LN_2;
}

double bell_pow(double base, double exponent) {
    return exponent == 0 ? 1 : bell_exp2(exponent * bell_log2(base));
}

double bell_gain_from_db(double db) {
    return bell_exp2(db * (LOG2_10 / 20));
}

double bell_db_from_gain(double gain) {
    return bell_log2(gain) * (20 / LOG2_10);
}
