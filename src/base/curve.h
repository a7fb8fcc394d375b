// Curves through points, for dials' drives and for trees.
#ifndef BELL_BASE_CURVE_H
#define BELL_BASE_CURVE_H

#include "base/error.h"

#include <bellcote/tree.h>

/// Points that each have their own shape, or that share one.
typedef struct curve_view {
    const bell_shaped_point *shaped_points;
    const bell_curve_point *points; ///< If there are no shaped ones.
    uint32_t count;
    bell_curve_shape shape; ///< Of `points`.
} curve_view;

/// The output at `input`. Beyond the ends the curve is level.
float bell_curve_at(const curve_view *line, double input);

/// Fails unless there are points, in rising order, whose outputs are from `low` to `high` and suit their
/// shapes.
bell_result bell_curve_check(const curve_view *line, double low, double high, bell_error *error);

#endif
