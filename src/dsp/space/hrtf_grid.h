// A square grid over all directions, in which finding a direction takes one division.
//
// It is the octahedral mapping: the sphere is projected onto an octahedron, which is unfolded. Straight ahead
// is the middle of the square, right is along a row and up is across the rows. The rear half folds out to the
// corners, so each edge is its own mirror image. The horizon and the median plane lie along grid lines.
#ifndef BELL_DSP_SPACE_HRTF_GRID_H
#define BELL_DSP_SPACE_HRTF_GRID_H

#include "base/maths.h"

#include <bellcote/base.h>

#include <math.h>

/// Cells along a side. Neighbouring nodes are about 6 degrees apart.
#define BELL_HRTF_CELLS 32

#define BELL_HRTF_NODES ((BELL_HRTF_CELLS + 1) * (BELL_HRTF_CELLS + 1))

/// The four nodes around a direction, with shares that add up to 1.
typedef struct hrtf_cell {
    uint32_t nodes[4];
    float shares[4];
} hrtf_cell;

/// Swaps a point of the square's inner diamond with its image in the corners.
static inline bell_vec3 bell_hrtf_fold(bell_vec3 point) {
    if (point.z <= 0)
        return point;
    return (bell_vec3){copysignf(1 - fabsf(point.y), point.x), copysignf(1 - fabsf(point.x), point.y),
                       point.z};
}

/// The cell of a finite `direction` of any length. No direction at all counts as straight ahead.
static inline hrtf_cell bell_hrtf_cell(bell_vec3 direction) {
    const float scale = 1 / bell_maxf(fabsf(direction.x) + fabsf(direction.y) + fabsf(direction.z), 1e-20f);
    const bell_vec3 point =
        bell_hrtf_fold((bell_vec3){direction.x * scale, direction.y * scale, direction.z});
    const float x = bell_clampf((point.x + 1) * (0.5f * BELL_HRTF_CELLS), 0, BELL_HRTF_CELLS);
    const float y = bell_clampf((point.y + 1) * (0.5f * BELL_HRTF_CELLS), 0, BELL_HRTF_CELLS);
    const uint32_t column = bell_min32((uint32_t)x, BELL_HRTF_CELLS - 1);
    const uint32_t row = bell_min32((uint32_t)y, BELL_HRTF_CELLS - 1);
    const uint32_t below = row * (BELL_HRTF_CELLS + 1) + column, above = below + BELL_HRTF_CELLS + 1;
    const float right = x - (float)column, up = y - (float)row;
    return (hrtf_cell){{below, below + 1, above, above + 1},
                       {(1 - right) * (1 - up), right * (1 - up), (1 - right) * up, right * up}};
}

/// Where a node lies on the octahedron |x| + |y| + |z| = 1.
static inline bell_vec3 bell_hrtf_node_point(uint32_t node) {
    const uint32_t column = node % (BELL_HRTF_CELLS + 1), row = node / (BELL_HRTF_CELLS + 1);
    const float x = (float)column * (2.0f / BELL_HRTF_CELLS) - 1;
    const float y = (float)row * (2.0f / BELL_HRTF_CELLS) - 1;
    return bell_hrtf_fold((bell_vec3){x, y, fabsf(x) + fabsf(y) - 1});
}

#endif
