// Loudness range as EBU Tech 3342 defines it, from libebur128's short-term loudness ten times a second. The
// library's own range takes one window a second, which is too few.
#ifndef TEST_SUPPORT_LOUDNESS_RANGE_H
#define TEST_SUPPORT_LOUDNESS_RANGE_H

#include <ebur128.h>

/// Start it with only `reference`, and free `windows`.
typedef struct range_meter {
    ebur128_state *reference;
    double *windows; ///< The loudness of those that pass the absolute gate, in rising order.
    size_t window_count, frame_count;
} range_meter;

/// Gives the frames to the reference.
void range_meter_add(range_meter *meter, const float *interleaved, size_t frame_count);

double range_meter_read(const range_meter *meter);

#endif
