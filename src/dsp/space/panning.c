// Pans over the front pair, or all round.
#include "dsp/space/panning.h"

#include "base/inline.h"
#include "base/maths.h"

#include <math.h>
#include <string.h>

#define HALF_POWER 0.70710678f

enum {
    CENTRE = 2
};

// A speaker's channel, and its direction as seen from above: x to the right and y ahead.
typedef struct speaker {
    uint32_t channel;
    float x, y;
} speaker;

// Each ring runs clockwise. Quad is at 45 and 135 degrees; 5.1 at 0, 30 and 110; 7.1 at 0, 30, 90 and 150.
static const speaker quad_ring[] = {{1, HALF_POWER, HALF_POWER},
                                    {3, HALF_POWER, -HALF_POWER},
                                    {2, -HALF_POWER, -HALF_POWER},
                                    {0, -HALF_POWER, HALF_POWER}};
static const speaker five_ring[] = {{CENTRE, 0, 1},
                                    {1, 0.5f, 0.8660254f},
                                    {5, 0.9396926f, -0.3420201f},
                                    {4, -0.9396926f, -0.3420201f},
                                    {0, -0.5f, 0.8660254f}};
static const speaker seven_ring[] = {{CENTRE, 0, 1},         {1, 0.5f, 0.8660254f},   {7, 1, 0},
                                     {5, 0.5f, -0.8660254f}, {4, -0.5f, -0.8660254f}, {6, -1, 0},
                                     {0, -0.5f, 0.8660254f}};

stereo_angle bell_angle_from_pan(float pan) {
    // The cosine is taken as a sine so that it is exactly 0 at either end.
    return (stereo_angle){(float)bell_sin(pan * (BELL_PI / 2)),
                          (float)bell_sin((1 - fabsf(pan)) * (BELL_PI / 2))};
}

stereo_angle bell_angle_from_direction(bell_vec3 direction) {
    const float length = sqrtf(direction.x * direction.x + direction.z * direction.z);
    if (length < 1e-6f)
        return (stereo_angle){0, 1};
    const float scale = 1 / length;
    return (stereo_angle){direction.x * scale, fabsf(direction.z) * scale};
}

// The gains cos(a / 2 + 45 degrees) and sin(a / 2 + 45 degrees). Their product is half the angle's cosine,
// which gives the far one without the loss of precision that a second root would have near the ends.
static void pan_mono(float gains[2], stereo_angle angle) {
    const float near = sqrtf(0.5f + 0.5f * fabsf(angle.sine)), far = 0.5f * angle.cosine / near;
    gains[0] = angle.sine > 0 ? far : near;
    gains[1] = angle.sine < 0 ? far : near;
}

RARE void bell_matrix_stereo(float *matrix, speaker_layout input, uint32_t output_count, stereo_angle angle) {
    if (output_count == 1) {
        bell_matrix_direct(matrix, input, 1);
        return;
    }
    if (output_count > 2)
        memset(matrix, 0, sizeof(float) * input.channel_count * output_count);
    if (input.channel_count == 1) {
        pan_mono(matrix, angle);
        return;
    }
    // The near channel stays whole, and the far one is shared between both sides.
    const int near = angle.sine > 0, far = !near;
    float stereo[BELL_MAX_CHANNELS][2];
    bell_matrix_direct(&stereo[0][0], input, 2);
    for (uint32_t i = 0; i < input.channel_count; i++) {
        matrix[i * output_count + near] = stereo[i][near] + stereo[i][far] * fabsf(angle.sine);
        matrix[i * output_count + far] = stereo[i][far] * angle.cosine;
    }
}

// Each speaker's share of the power: the pair around the direction takes the part that is horizontal.
static void share_power(float *powers, const speaker *ring, uint32_t count, float x, float y) {
    const float length = sqrtf(x * x + y * y), focus = length < 1e-6f ? 0 : bell_minf(length, 1);
    for (uint32_t i = 0; i < count; i++)
        powers[ring[i].channel] = focus > 0.999999f ? 0 : (1 - focus) / (float)count;
    for (uint32_t i = 0; i < count && focus > 0; i++) {
        const speaker *a = &ring[i], *b = &ring[(i + 1) % count];
        const float from_a = b->x * y - b->y * x, from_b = a->y * x - a->x * y;
        if (from_a >= 0 && from_b >= 0) {
            const float scale = focus / (from_a * from_a + from_b * from_b);
            powers[a->channel] += from_a * from_a * scale;
            powers[b->channel] += from_b * from_b * scale;
            return;
        }
    }
}

RARE static void pan_in_ring(float *matrix, speaker_layout input, uint32_t output_count,
                             bell_vec3 direction) {
    const speaker *ring = output_count == 4 ? quad_ring : output_count == 6 ? five_ring : seven_ring;
    float powers[BELL_MAX_CHANNELS] = {0}, mono[BELL_MAX_CHANNELS];
    share_power(powers, ring, output_count == 4 ? 4 : output_count - 1, direction.x, -direction.z);
    bell_matrix_direct(mono, input, 1);
    for (uint32_t i = 0; i < input.channel_count; i++)
        for (uint32_t output = 0; output < output_count; output++)
            matrix[i * output_count + output] = mono[i] * sqrtf(powers[output]);
}

void bell_matrix_around(float *matrix, speaker_layout input, uint32_t output_count, bell_vec3 direction) {
    if (output_count == 2 && input.channel_count == 1)
        pan_mono(matrix, bell_angle_from_direction(direction));
    else if (output_count <= 2)
        bell_matrix_stereo(matrix, input, output_count, bell_angle_from_direction(direction));
    else
        pan_in_ring(matrix, input, output_count, direction);
}
