// Panning: the gains that put a sound at a place among the speakers.
#ifndef BELL_DSP_SPACE_PANNING_H
#define BELL_DSP_SPACE_PANNING_H

#include "dsp/space/speakers.h"

/// A place between the left and right speakers, as the sine and cosine of an angle from -90 to 90 degrees.
typedef struct stereo_angle {
    float sine, cosine;
} stereo_angle;

/// The angle for a pan from -1 to 1.
stereo_angle bell_angle_from_pan(float pan);

/// The angle of a direction within the horizontal plane, with the rear mirrored to the front.
stereo_angle bell_angle_from_direction(bell_vec3 direction);

/// Pans over the front pair at equal power. More than two channels are first mixed to stereo.
void bell_matrix_stereo(float *matrix, speaker_layout input, uint32_t output_count, stereo_angle angle);

/// Pans at constant power among all the speakers but the LFE. Beyond stereo the sound is first mixed to mono,
/// and spreads over the speakers as `direction` leaves the horizontal plane or shortens from unit length.
void bell_matrix_around(float *matrix, speaker_layout input, uint32_t output_count, bell_vec3 direction);

#endif
