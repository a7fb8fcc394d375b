// Renders one voice through a head, and measures what reaches the ears.
#include "listening.h"

void rig_init(rig *set, const hrtf_model *model, uint32_t rate) {
    memset(set, 0, sizeof *set);
    set->rate = rate;
    bell_hrtf_init(&set->head, model, rate);
    bell_kernels_init(&set->kernels, BELL_ISA_BEST);
}

void rig_render(rig *set, const float *mono, float *left, float *right) {
    binaural_block block;
    float stereo[2 * BELL_BLOCK_FRAMES] = {0};
    bell_binaural_advance(&set->kernels, &set->head, &set->voice, mono, 1, &block);
    bell_binaural_add(&set->kernels, &block, 1, 1, &set->bus);
    bell_binaural_finish(&set->kernels, &set->head, &set->bus, stereo);
    memcpy(left, stereo, sizeof stereo / 2);
    memcpy(right, stereo + BELL_BLOCK_FRAMES, sizeof stereo / 2);
}

ear_responses rig_impulse(rig *set, bell_vec3 direction, float spread) {
    static const float impulse[RESPONSE_FRAMES] = {1};
    ear_responses response = {0};
    bell_binaural_aim(&set->voice, &set->head, direction, 1, spread, 0);
    for (size_t i = 0; i < set->head.history_frames + set->head.tap_count; i += BELL_BLOCK_FRAMES)
        rig_render(set, impulse + i, response.ears[0] + i, response.ears[1] + i);
    return response;
}

bell_vec3 direction_at(double azimuth_degrees, double elevation_degrees) {
    const double azimuth = azimuth_degrees * PI / 180, elevation = elevation_degrees * PI / 180;
    return (bell_vec3){(float)(sin(azimuth) * cos(elevation)), (float)sin(elevation),
                       (float)(-cos(azimuth) * cos(elevation))};
}

double complex transform_at(const float *samples, size_t count, double cycles_per_frame) {
    while (count > 0 && samples[count - 1] == 0)
        count--;
    // Goertzel's recurrence, run from the end so that phase is reckoned from the first frame.
    const double angle = 2 * PI * cycles_per_frame, twice_cosine = 2 * cos(angle);
    double newer = 0, older = 0;
    while (count-- > 0) {
        const double next = samples[count] - older + twice_cosine * newer;
        older = newer;
        newer = next;
    }
    return newer - older * cexp(I * angle);
}

double level_db(const ear_responses *response, int ear, double cycles_per_frame) {
    return 20 * log10(cabs(transform_at(response->ears[ear], RESPONSE_FRAMES, cycles_per_frame)));
}

double interaural_microseconds(const float *left, const float *right, size_t count, double rate) {
    enum {
        STEP = 4,
        REACH = 250
    };
    double correlation[2 * REACH + 1] = {0};
    for (int hz = 25; hz < 1500; hz += 50) {
        const double complex turn = cexp(2e-6 * I * PI * hz * STEP);
        double complex cross = transform_at(left, count, hz / rate) *
                               conj(transform_at(right, count, hz / rate)) * cpow(turn, -REACH);
        for (int lag = 0; lag <= 2 * REACH; lag++, cross *= turn)
            correlation[lag] += creal(cross);
    }
    int best = 0;
    for (int lag = 0; lag <= 2 * REACH; lag++)
        if (correlation[lag] > correlation[best])
            best = lag;
    return (best - REACH) * STEP;
}
