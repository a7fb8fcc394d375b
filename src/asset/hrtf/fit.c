// Checks an HRTF's measurements, and equalizes their levels between the interpolation and the fit.
#include "asset/hrtf/fit.h"

#include "asset/hrtf/basis.h"
#include "base/error.h"
#include "base/memory.h"

/// How far pink noise from any direction may be from the loudness of equal-power panning.
#define MAX_LOUDNESS_DB 1.5

/// No bin is further than 60 dB from the mean over directions. This is that gain's natural logarithm.
#define MAX_LEVEL 6.9f

static bell_result check_measurement(const hrtf_measurements *set, uint32_t index, bell_error *error) {
    const bell_vec3 at = set->positions[index];
    const float extent = fabsf(at.x) + fabsf(at.y) + fabsf(at.z);
    if (!(extent > 1e-6f && extent < 1e6f))
        return BELL_FAIL(error, BELL_ERROR_FORMAT, NULL,
                         "measurement %u has no usable direction: its source is at (%g, %g, %g)", index, at.x,
                         at.y, at.z);
    for (size_t response = 2 * (size_t)index; response < 2 * (size_t)index + 2; response++) {
        double energy = 0;
        for (size_t i = response * set->frame_count; i < (response + 1) * set->frame_count; i++)
            energy += (double)set->responses[i] * set->responses[i];
        if (!(energy > 0 && energy <= (double)BELL_MAX_SAMPLE * BELL_MAX_SAMPLE))
            return BELL_FAIL(error, BELL_ERROR_FORMAT, NULL, "the %s response of measurement %u is %s",
                             response % 2 ? "right" : "left", index,
                             energy == 0        ? "silent"
                             : isfinite(energy) ? "too loud to be sound"
                                                : "not finite");
        if (set->delay_frames && !(fabsf(set->delay_frames[response]) <= set->rate))
            return BELL_FAIL(error, BELL_ERROR_FORMAT, NULL,
                             "measurement %u has a delay of %g frames, but must be within a second", index,
                             set->delay_frames[response]);
    }
    return BELL_OK;
}

static bell_result check(const hrtf_measurements *set, bell_error *error) {
    if (set->count == 0 || set->frame_count == 0)
        return BELL_FAIL(error, BELL_ERROR_FORMAT, NULL, "there are no responses");
    if (!(set->rate >= 8000 && set->rate <= BELL_MAX_CLIP_RATE))
        return BELL_FAIL(error, BELL_ERROR_FORMAT, NULL,
                         "the sample rate is %g Hz, but must be from 8000 to %d", set->rate,
                         BELL_MAX_CLIP_RATE);
    for (uint32_t i = 0; i < set->count; i++)
        BELL_TRY(check_measurement(set, i, error));
    return BELL_OK;
}

/// In proportion to the part of the sphere that a node stands for.
static double node_area(uint32_t node) {
    const bell_vec3 point = bell_hrtf_node_point(node);
    const double square = point.x * point.x + point.y * point.y + point.z * point.z;
    const bool is_twice_on_grid = point.z > 0 && (point.x == 0 || point.y == 0);
    return (is_twice_on_grid ? 0.5 : 1) / (square * sqrt(square));
}

static double power_at(const hrtf_cues *node, uint32_t bin) {
    return bell_exp(2.0 * node->levels[0][bin]) + bell_exp(2.0 * node->levels[1][bin]);
}

/// Diffuse-field equalization. It removes what all directions share, which is the loudspeaker, the microphone
/// and the ear canal: at each frequency, the two ears' power then averages 1 over the sphere.
static void equalise(hrtf_cues *nodes) {
    for (uint32_t bin = 0; bin < BELL_HRTF_BINS; bin++) {
        double power = 0, area = 0;
        for (uint32_t node = 0; node < BELL_HRTF_NODES; node++) {
            power += node_area(node) * power_at(&nodes[node], bin);
            area += node_area(node);
        }
        const float mean = (float)(0.5 * bell_log(power / area));
        for (uint32_t i = 0; i < 2 * BELL_HRTF_NODES; i++) {
            float *level = &nodes[i / 2].levels[i % 2][bin];
            *level = bell_clampf(*level - mean, -MAX_LEVEL, MAX_LEVEL);
        }
    }
}

/// Measuring loudspeakers give out in the lowest bin. A head hardly shadows waves so long, so that bin is put
/// halfway from its neighbour to no effect at all.
static void restore_bass(hrtf_cues *node) {
    for (uint32_t ear = 0; ear < 2; ear++)
        node->levels[ear][0] = 0.5f * (node->levels[ear][1] + (float)bell_log(sqrt(0.5)));
}

static void limit_loudness(hrtf_cues *node) {
    double power = 0, total = 0;
    for (uint32_t bin = 0; bell_hrtf_bin_hz(bin) < 20000; bin++) {
        const double share = 1 / bell_hrtf_bin_hz(bin);
        power += share * power_at(node, bin);
        total += share;
    }
    const double db = bell_db_from_gain(sqrt(power / total));
    const double excess_db = db - fmin(fmax(db, -MAX_LOUDNESS_DB), MAX_LOUDNESS_DB);
    const float excess = (float)bell_log(bell_gain_from_db(excess_db));
    for (uint32_t ear = 0; ear < 2; ear++)
        for (uint32_t bin = 0; bin < BELL_HRTF_BINS; bin++)
            node->levels[ear][bin] -= excess;
}

bell_result bell_hrtf_fit(const bell_allocator *allocator, const hrtf_measurements *measurements,
                          hrtf_model *model, bell_error *error) {
    BELL_TRY(check(measurements, error));
    hrtf_cues *nodes = bell_allocate_zeroed(allocator, (size_t)BELL_HRTF_NODES, sizeof *nodes);
    if (!nodes)
        return BELL_FAIL_MEMORY(error, "the HRTF's grid");
    bell_result result = bell_hrtf_interpolate(allocator, measurements, nodes, error);
    if (result == BELL_OK) {
        equalise(nodes);
        for (uint32_t node = 0; node < BELL_HRTF_NODES; node++) {
            restore_bass(&nodes[node]);
            limit_loudness(&nodes[node]);
        }
        result = bell_hrtf_fit_basis(allocator, nodes, model, error);
    }
    bell_free(allocator, nodes);
    return result;
}
