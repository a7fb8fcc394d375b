// Measures a render as it goes by, in constant memory: its levels, and what its picture shows.
#ifndef BELL_CLI_ANALYSIS_METER_H
#define BELL_CLI_ANALYSIS_METER_H

#include "analysis/picture.h"

#include <stdio.h>

typedef struct render_meter render_meter;

/// For a sound of `frame_count` frames in all. NULL after a failure.
render_meter *meter_open(uint32_t rate, uint32_t channel_count, uint64_t frame_count, bell_error *error);

/// Takes the next interleaved frames. Every count but the last must be a whole number of blocks.
bell_result meter_add(render_meter *meter, const float *samples, uint32_t frame_count, bell_error *error);

/// Prints the peak and the loudness.
void meter_print_levels(render_meter *meter, FILE *out);

/// Completes the chart, which lasts as long as the meter. The levels mean nothing afterwards.
const sound_chart *meter_finish_chart(render_meter *meter);

/// NULL is allowed.
void meter_close(render_meter *meter);

#endif
