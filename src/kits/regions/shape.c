// Boxes and spheres under a transform.
#include "kits/regions/shape.h"

#include "base/error.h"
#include "kits/common/transform.h"

#include <math.h>

// Axes that enclose less than this share of what their lengths could are taken to lie in one plane.
#define FLAT 1e-6

static double length_of(const double v[3]) {
    return sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

static double lesser(double a, double b) {
    return a < b ? a : b;
}

static bell_result invert(region_volume *volume, const float transform[16], bell_error *error) {
    double axes[3][3], normals[3][3];
    for (int i = 0; i < 9; i++)
        axes[i / 3][i % 3] = transform[i / 3 * 4 + i % 3];
    for (int i = 0; i < 3; i++) {
        const double *a = axes[(i + 1) % 3], *b = axes[(i + 2) % 3];
        for (int k = 0; k < 3; k++)
            normals[i][k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
    }
    const double determinant =
        axes[0][0] * normals[0][0] + axes[0][1] * normals[0][1] + axes[0][2] * normals[0][2];
    if (fabs(determinant) <= FLAT * length_of(axes[0]) * length_of(axes[1]) * length_of(axes[2]))
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, "Give every axis a scale other than 0.",
                         "the transform flattens the region, so nothing can be inside it");
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++)
            volume->to_local[i][k] = normals[i][k] / determinant;
        volume->scale[i] = 1 / length_of(volume->to_local[i]);
    }
    return BELL_OK;
}

bell_result bell_volume_place(region_volume *volume, const float transform[16], bell_error *error) {
    BELL_TRY(bell_transform_check(transform, error));
    BELL_TRY(invert(volume, transform, error));
    for (int k = 0; k < 3; k++) {
        double spans[3];
        for (int axis = 0; axis < 3; axis++)
            spans[axis] = fabs((double)transform[4 * axis + k]) * volume->half_size[axis];
        const double reach =
            volume->shape == BELL_REGION_BOX ? spans[0] + spans[1] + spans[2] : length_of(spans);
        volume->centre[k] = transform[12 + k];
        volume->around.low[k] = (float)(volume->centre[k] - reach);
        volume->around.high[k] = (float)(volume->centre[k] + reach);
    }
    return BELL_OK;
}

bell_result bell_volume_make(region_volume *volume, const bell_region_options *options, bell_error *error) {
    *volume = (region_volume){.shape = options->shape,
                              .half_size = {options->half_size.x, options->half_size.y, options->half_size.z},
                              .blend_distance = options->blend_distance};
    for (int axis = 0; options->shape == BELL_REGION_SPHERE && axis < 3; axis++)
        volume->half_size[axis] = options->radius;
    return bell_volume_place(volume, options->transform ? options->transform : IDENTITY_TRANSFORM, error);
}

// In world units, and negative outside. A stretched sphere's depth is true along its shortest axis.
static double depth_at(const region_volume *volume, bell_vec3 point) {
    const double x = (double)point.x - volume->centre[0], y = (double)point.y - volume->centre[1],
                 z = (double)point.z - volume->centre[2];
    const double *scale = volume->scale;
    double local[3];
    for (int i = 0; i < 3; i++)
        local[i] = volume->to_local[i][0] * x + volume->to_local[i][1] * y + volume->to_local[i][2] * z;
    if (volume->shape == BELL_REGION_SPHERE)
        return (volume->half_size[0] - length_of(local)) * lesser(scale[0], lesser(scale[1], scale[2]));
    double depth = INFINITY;
    for (int i = 0; i < 3; i++)
        depth = lesser(depth, (volume->half_size[i] - fabs(local[i])) * scale[i]);
    return depth;
}

float bell_volume_weigh(const region_volume *volume, bell_vec3 point) {
    const double depth = depth_at(volume, point);
    return depth >= volume->blend_distance ? 1 : depth > 0 ? (float)(depth / volume->blend_distance) : 0;
}
