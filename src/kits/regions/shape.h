// The geometry of a region: where it is, and how much it weighs at a point.
#ifndef BELL_KITS_REGIONS_SHAPE_H
#define BELL_KITS_REGIONS_SHAPE_H

#include <bellcote/region.h>

/// A box along the world's axes.
typedef struct bounds {
    float low[3], high[3];
} bounds;

typedef struct region_volume {
    bounds around;
    bell_region_shape shape;
    float half_size[3]; ///< A sphere's radius, three times.
    float blend_distance;
    float centre[3];
    double to_local[3][3]; ///< By rows.
    double scale[3];       ///< The world distance between two faces that are one local unit apart.
} region_volume;

/// Makes the volume of checked options, and places it.
bell_result bell_volume_make(region_volume *volume, const bell_region_options *options, bell_error *error);

/// Puts a volume under another transform, or fails and leaves it.
bell_result bell_volume_place(region_volume *volume, const float transform[16], bell_error *error);

/// The depth of a point over the blend distance, from 0 to 1.
float bell_volume_weigh(const region_volume *volume, bell_vec3 point);

#endif
