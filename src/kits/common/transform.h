// Points, and the column-major transforms that games keep.
#ifndef BELL_KITS_COMMON_TRANSFORM_H
#define BELL_KITS_COMMON_TRANSFORM_H

#include <bellcote/space.h>

/// The transform that changes nothing.
#define IDENTITY_TRANSFORM ((const float[16]){[0] = 1, [5] = 1, [10] = 1, [15] = 1})

/// Columns 0 to 2 are the X, Y and Z axes, and column 3 is the position.
static inline bell_vec3 bell_transform_column(const float transform[16], int column) {
    return (bell_vec3){transform[4 * column], transform[4 * column + 1], transform[4 * column + 2]};
}

/// Checks that every coordinate is within BELL_MAX_COORDINATE of 0.
bell_result bell_point_check(const char *what, bell_vec3 point, bell_error *error);

/// Checks that a transform is there, that its columns are such points, and that it has no perspective.
bell_result bell_transform_check(const float transform[16], bell_error *error);

#endif
