// Checks points and transforms.
#include "kits/common/transform.h"

#include "base/error.h"

#include <math.h>

// A transform that came from inverting or multiplying others has rounding in its bottom row.
#define ROW_SLACK 1e-3f

static bool is_point(bell_vec3 point) {
    return fabsf(point.x) <= BELL_MAX_COORDINATE && fabsf(point.y) <= BELL_MAX_COORDINATE &&
           fabsf(point.z) <= BELL_MAX_COORDINATE;
}

bell_result bell_point_check(const char *what, bell_vec3 point, bell_error *error) {
    if (is_point(point))
        return BELL_OK;
    return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "%s is (%g, %g, %g), but each must be within %g of 0",
                     what, point.x, point.y, point.z, BELL_MAX_COORDINATE);
}

bell_result bell_transform_check(const float transform[16], bell_error *error) {
    static const char *const names[] = {"the transform's X axis", "the transform's Y axis",
                                        "the transform's Z axis", "the transform's position"};
    BELL_TRY(bell_check_given(error, "transform", transform));
    for (int column = 0; column < 4; column++) {
        if (!is_point(bell_transform_column(transform, column)))
            return bell_point_check(names[column], bell_transform_column(transform, column), error);
        if (!(fabsf(transform[4 * column + 3] - (column == 3)) <= ROW_SLACK))
            return BELL_FAIL(error, BELL_ERROR_ARGUMENT,
                             "Give it column by column: items 12 to 14 are the position.",
                             "the transform's bottom row is (%g, %g, %g, %g), but must be (0, 0, 0, 1)",
                             transform[3], transform[7], transform[11], transform[15]);
    }
    return BELL_OK;
}
