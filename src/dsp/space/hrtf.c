// Prepares a model of a head for one sample rate.
#include "dsp/space/hrtf.h"

#include "dsp/space/hrtf_kemar.h"

#include <stdlib.h>
#include <string.h>

/// The half length of the filter that changes the rate, in frames of the lower rate.
#define CONVERSION_RADIUS 8

_Static_assert((BELL_HRTF_MODEL_TAPS + 2 * CONVERSION_RADIUS) * 192000 / BELL_HRTF_MODEL_RATE <=
                   BELL_MAX_FILTER_TAPS,
               "the filters must fit at the highest rate");

/// A sinc under a raised cosine that stands on a `pedestal`, and nothing from `radius` on.
static double windowed_sinc(double x, double radius, double pedestal) {
    if (fabs(x) >= radius)
        return 0;
    if (x == floor(x))
        return x == 0;
    const double window = pedestal + (1 - pedestal) * (0.5 + 0.5 * bell_cos(BELL_PI * x / radius));
    return window * bell_sin(BELL_PI * x) / (BELL_PI * x);
}

static void tabulate_delays(hrtf *head) {
    for (uint32_t phase = 0; phase <= BELL_DELAY_PHASES; phase++) {
        const double centre = 0.5 * BELL_DELAY_TAPS - (double)phase / BELL_DELAY_PHASES;
        double taps[BELL_DELAY_TAPS], sum = 0;
        for (uint32_t tap = 0; tap < BELL_DELAY_TAPS; tap++)
            sum += taps[tap] = windowed_sinc(tap - centre, 0.5 * BELL_DELAY_TAPS, 0.16);
        for (uint32_t tap = 0; tap < BELL_DELAY_TAPS; tap++)
            head->delay_taps[phase][tap] = (float)(taps[tap] / sum);
    }
}

static void convert_filters(hrtf *head, const int16_t (*filters)[BELL_HRTF_MODEL_TAPS], uint32_t rate) {
    const double ratio = (double)rate / BELL_HRTF_MODEL_RATE, stretch = ratio > 1 ? ratio : 1;
    const double radius_frames = rate == BELL_HRTF_MODEL_RATE ? 0 : CONVERSION_RADIUS * stretch;
    // The outer quarter of the window holds next to nothing, and is not worth waiting for.
    head->lead_frames = (uint32_t)(radius_frames * 0.75);
    const double length = head->lead_frames + (BELL_HRTF_MODEL_TAPS - 1) * ratio + radius_frames;
    head->tap_count = ((uint32_t)length / BELL_FILTER_TAP_GROUP + 1) * BELL_FILTER_TAP_GROUP;

    for (uint32_t frame = 0; frame < head->tap_count; frame++)
        for (uint32_t tap = 0; tap < BELL_HRTF_MODEL_TAPS; tap++) {
            const double distance = ((double)frame - head->lead_frames - tap * ratio) / stretch;
            const double share =
                windowed_sinc(distance, CONVERSION_RADIUS, 0.08) / stretch / BELL_HRTF_TAP_ONE;
            for (uint32_t filter = 0; filter < BELL_HRTF_FILTERS - 1; filter++)
                head->filters[filter][head->tap_count - 1 - frame] += (float)(share * filters[filter][tap]);
        }
}

static void unpack_kemar(hrtf_node *nodes) {
    const int8_t *next = bell_kemar_differences;
    int16_t plane[BELL_HRTF_NODES];
    for (uint32_t index = 0; index < BELL_KEMAR_PLANES; index++)
        for (uint32_t node = 0; node < BELL_HRTF_NODES; node++) {
            int value = bell_kemar_predict(plane, node);
            do
                value += *next;
            while (abs(*next++) == BELL_KEMAR_CARRY);
            plane[node] = (int16_t)value;
            if (index < BELL_HRTF_FILTERS)
                nodes[node].weights[index] =
                    nodes[bell_kemar_mirror(node)].weights[BELL_HRTF_FILTERS + index] = plane[node];
            else
                nodes[node].delay_microseconds = plane[node];
        }
}

void bell_hrtf_init(hrtf *head, const hrtf_model *model, uint32_t rate) {
    memset(head, 0, sizeof *head);
    tabulate_delays(head);
    convert_filters(head, model ? model->filters : bell_kemar_filters, rate);
    head->frames_per_microsecond = (float)rate / 1e6f;
    const uint32_t longest_delay = rate * BELL_HRTF_MAX_DELAY_MICROSECONDS / 1000000 + BELL_DELAY_TAPS;
    head->history_frames = (longest_delay / BELL_DELAY_RUN_FRAMES + 1) * BELL_DELAY_RUN_FRAMES;
    if (model)
        memcpy(head->nodes, model->nodes, sizeof head->nodes);
    else
        unpack_kemar(head->nodes);
}
