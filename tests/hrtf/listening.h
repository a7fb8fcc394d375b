// Rendering one voice through a head, and measuring what reaches the ears with the C library's maths.
#ifndef TEST_HRTF_LISTENING_H
#define TEST_HRTF_LISTENING_H

#include "dsp/space/binaural.h"
#include "support/test.h"

#include <complex.h>

/// Longer than any rendered response.
#define RESPONSE_FRAMES 512

/// One voice on one bus.
typedef struct rig {
    hrtf head;
    binaural_bus bus;
    binaural_voice voice;
    kernel_table kernels;
    uint32_t rate;
} rig;

typedef struct ear_responses {
    float ears[2][RESPONSE_FRAMES];
} ear_responses;

void rig_init(rig *set, const hrtf_model *model, uint32_t rate);

/// Writes one block to each ear.
void rig_render(rig *set, const float *mono, float *left, float *right);

/// The response to an impulse from `direction`, starting from silence.
ear_responses rig_impulse(rig *set, bell_vec3 direction, float spread);

/// Azimuth is to the right of straight ahead.
bell_vec3 direction_at(double azimuth_degrees, double elevation_degrees);

/// A signal's Fourier transform at one frequency.
double complex transform_at(const float *samples, size_t count, double cycles_per_frame);

/// One ear's gain at one frequency.
double level_db(const ear_responses *response, int ear, double cycles_per_frame);

/// How much later the left ear hears than the right: the peak of their correlation up to 1.5 kHz.
double interaural_microseconds(const float *left, const float *right, size_t count, double rate);

#endif
