// Curves through points.
#include "base/curve.h"

#include "base/maths.h"

#include <float.h>
#include <math.h>

static double between(double from, double to, bell_curve_shape shape, double share) {
    switch (shape) {
    case BELL_SHAPE_EQUAL_POWER: {
        const double sine = bell_sin(share * (BELL_PI / 2));
        const double level = sqrt(from * from + (to * to - from * from) * sine * sine);
        return from + to < 0 ? -level : level;
    }
    case BELL_SHAPE_SMOOTH:
        return from + (to - from) * share * share * (3 - 2 * share);
    case BELL_SHAPE_GEOMETRIC:
        return from * bell_pow(to / from, share);
    case BELL_SHAPE_STEP:
        return from;
    default:
        return from + (to - from) * share;
    }
}

static bell_shaped_point point_at(const curve_view *line, uint32_t index) {
    return line->shaped_points
               ? line->shaped_points[index]
               : (bell_shaped_point){line->points[index].input, line->points[index].output, line->shape};
}

float bell_curve_at(const curve_view *line, double input) {
    uint32_t low = 0, high = line->count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (point_at(line, middle).input <= input)
            low = middle + 1;
        else
            high = middle;
    }
    const bell_shaped_point from = point_at(line, low ? low - 1 : 0);
    if (low == 0 || low == line->count)
        return from.output;
    const bell_shaped_point to = point_at(line, low);
    return (float)between(from.output, to.output, from.shape,
                          (input - from.input) / ((double)to.input - from.input));
}

static bell_result check_segment(bell_shaped_point from, bell_shaped_point to, bell_error *error) {
    if (to.input < from.input)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, "List the points in rising order of input.",
                         "the input %g comes after %g", to.input, from.input);
    if (from.shape == BELL_SHAPE_EQUAL_POWER && from.output * to.output < 0)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "an equal-power curve cannot cross 0");
    return BELL_OK;
}

bell_result bell_curve_check(const curve_view *line, double low, double high, bell_error *error) {
    BELL_TRY(bell_check_range(error, "point_count", line->count, 1, BELL_MAX_CURVE_POINTS));
    if (!line->shaped_points)
        BELL_TRY(bell_check_given(error, "points", line->points));
    for (uint32_t i = 0; i < line->count; i++) {
        const bell_shaped_point point = point_at(line, i), before = point_at(line, i ? i - 1 : 0);
        BELL_TRY(bell_check_range(error, "an input", point.input, -FLT_MAX, FLT_MAX));
        BELL_TRY(bell_check_range(error, "a shape", point.shape, 0, BELL_SHAPE_STEP));
        BELL_TRY(check_segment(before, point, error));
        if ((point.shape == BELL_SHAPE_GEOMETRIC || before.shape == BELL_SHAPE_GEOMETRIC) &&
            point.output <= 0)
            return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL,
                             "an output is %g, but a geometric curve must stay above 0", point.output);
        BELL_TRY(bell_check_range(error, "an output", point.output, (float)low, (float)high));
    }
    return BELL_OK;
}
