// Designs a Kaiser-windowed sinc for each narrow range of steps, and picks the one for a step.
#include "dsp/resampler.h"

#include "base/assert.h"
#include "base/maths.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    RANGE_BITS = 4,
    RANGES_PER_OCTAVE = 1 << RANGE_BITS,
    /// One filter for steps up to 1/2, then seven octaves up to BELL_MAX_STEP.
    FILTER_COUNT = 1 + 7 * RANGES_PER_OCTAVE,
    CUBIC = FILTER_COUNT,
    /// Ranges end on whole numbers of this part of a frame.
    STEP_PARTS = 2 * RANGES_PER_OCTAVE,
    SHORTEST_LENGTH = BELL_TAP_GROUP,
    LONGEST_LENGTH = 2 * BELL_MAX_REACH,
    /// Phases per frame at the lower of the two rates. Blending two leaves spurs of (cycles per phase)^2: -84
    /// dB.
    PHASE_DENSITY = 48,
    /// Phases times taps never passes this.
    MOST_WEIGHTS = PHASE_DENSITY * 2 * SHORTEST_LENGTH,
};

// These three give the widest pass band that has a stop band of -82 dB and at most 0.035 dB of overshoot.
static const double kaiser_beta = 9;
/// From the cutoff to the stop band, in cycles per window length.
static const double skirt_width = 2.98;
/// The area of a spike added to the ideal response at its cutoff, in the same unit. A plain Kaiser design is
/// far flatter than the ear needs; this trades some of that for a steeper edge.
static const double edge_lift = 0.35;

/// In cycles per frame at the lower of the two rates. At 48 kHz, only aliases above 18 kHz get through at
/// all.
static const double stop_band_edge = 0.625;

typedef struct filter_place {
    uint32_t offset;
    uint16_t tap_count, phase_count;
} filter_place;

struct sinc_bank {
    filter_place places[FILTER_COUNT];
    _Alignas(BELL_ALIGNMENT) float weights[];
};

/// The parameters that define a filter. Neighbouring ranges with the same design share their weights, which
/// saves cache.
typedef struct filter_design {
    /// The window's length in source frames.
    uint32_t length;
    /// How far the band must narrow, in STEP_PARTS.
    uint32_t stretch;
} filter_design;

/// Ranges are numbered as floats are: by octave, then by the leading bits. Each includes its upper end.
static uint32_t filter_for(uint64_t step) {
    if (step <= BELL_UNIT_STEP / 2)
        return 0;
    const int top_bit = 63 - __builtin_clzll(step - 1);
    const uint32_t range = (uint32_t)((step - 1) >> (top_bit - RANGE_BITS)) - RANGES_PER_OCTAVE;
    return 1 + (uint32_t)(top_bit - 31) * RANGES_PER_OCTAVE + range;
}

/// The shortest window serves the usual steps, from 0.72 to 1.19. Below them the images of a clip's top
/// octave fall where the ear is sensitive, and above them the band narrows, so on both sides it grows: a
/// little for each range, so that a gliding rate makes no audible jump.
static filter_design design_of(uint32_t filter) {
    const uint32_t top_step = (RANGES_PER_OCTAVE + filter % RANGES_PER_OCTAVE) << filter / RANGES_PER_OCTAVE;
    const uint32_t usual_from = 24, usual_to = 38;
    uint32_t length = SHORTEST_LENGTH;
    if (top_step < usual_from)
        length += 2 * (usual_from - top_step);
    else if (top_step > usual_to)
        length = bell_min32(length + (top_step - usual_to), top_step * SHORTEST_LENGTH / STEP_PARTS);
    return (filter_design){bell_min32(length, LONGEST_LENGTH), bell_max32(top_step, STEP_PARTS)};
}

static uint32_t tap_count_of(filter_design design) {
    return (design.length + BELL_TAP_GROUP - 1) / BELL_TAP_GROUP * BELL_TAP_GROUP;
}

/// In cycles per source frame.
static double cutoff_of(filter_design design) {
    if (design.stretch > STEP_PARTS)
        return stop_band_edge * STEP_PARTS / design.stretch - skirt_width / design.length;
    // At low steps a longer window sharpens the edge about its middle, and so keeps the tone.
    const double middle = stop_band_edge - (skirt_width - edge_lift) / SHORTEST_LENGTH;
    return middle - edge_lift / design.length;
}

/// Returns how many floats the filters take.
static uint32_t lay_out(filter_place places[FILTER_COUNT]) {
    uint32_t float_count = 0;
    filter_design previous = {0};
    for (uint32_t filter = 0; filter < FILTER_COUNT; filter++) {
        const filter_design design = design_of(filter);
        if (filter > 0 && design.length == previous.length && design.stretch == previous.stretch) {
            places[filter] = places[filter - 1];
            continue;
        }
        const uint32_t tap_count = tap_count_of(design);
        const uint32_t phase_count = (PHASE_DENSITY * STEP_PARTS + design.stretch - 1) / design.stretch;
        places[filter] = (filter_place){float_count, (uint16_t)tap_count, (uint16_t)phase_count};
        float_count += 2 * tap_count * phase_count;
        previous = design;
    }
    return float_count;
}

/// The Kaiser window, unscaled and less its pedestal, so that it meets zero at `x` = 1.
static double window_at(double x) {
    const double argument = kaiser_beta * kaiser_beta / 4 * (1 - x * x);
    double term = 1, sum = 0;
    for (int k = 1; k <= 14; k++) {
        term *= argument * (1.0 / (k * k));
        sum += term;
    }
    return sum;
}

/// The unscaled response from its centre to the window's end, at `phase_count` points per frame.
static void sample_response(double *response, filter_design design, uint32_t phase_count) {
    const uint32_t span = design.length * phase_count;
    const double angle = 2 * BELL_PI * cutoff_of(design) / phase_count, lift = 2 * BELL_PI * edge_lift / span;
    const double turn_sine = bell_sin(angle), turn_cosine = bell_cos(angle);
    double sine = 0, cosine = 1;
    for (uint32_t i = 0; 2 * i < span; i++) {
        response[i] = ((i > 0 ? sine / i : angle) + lift * cosine) * window_at(2.0 * i / span);
        const double next_sine = sine * turn_cosine + cosine * turn_sine;
        cosine = cosine * turn_cosine - sine * turn_sine;
        sine = next_sine;
    }
}

/// Each phase sums to one on its own, so that a constant stays constant at any position.
static void weigh_phase(float *weights, const double *response, filter_place place, int phase) {
    const int centre = (place.tap_count / 2 - 1) * place.phase_count + phase;
    double sum = 0;
    for (int tap = 0; tap < place.tap_count; tap++)
        sum += response[abs(tap * place.phase_count - centre)];
    const double scale = 1 / sum;
    for (int tap = 0; tap < place.tap_count; tap++)
        weights[tap] = (float)(response[abs(tap * place.phase_count - centre)] * scale);
}

static void build_filter(float *weights, filter_design design, filter_place place) {
    double response[MOST_WEIGHTS / 2 + 1] = {0};
    sample_response(response, design, place.phase_count);
    float next[LONGEST_LENGTH];
    weigh_phase(next, response, place, 0);
    for (int phase = 0; phase < place.phase_count; phase++, weights += 2 * place.tap_count) {
        memcpy(weights, next, place.tap_count * sizeof *next);
        weigh_phase(next, response, place, phase + 1);
        for (int tap = 0; tap < place.tap_count; tap++)
            weights[place.tap_count + tap] = next[tap] - weights[tap];
    }
}

size_t bell_sinc_bank_bytes(void) {
    filter_place places[FILTER_COUNT];
    return sizeof(sinc_bank) + lay_out(places) * sizeof(float);
}

const sinc_bank *bell_sinc_bank_init(void *memory) {
    sinc_bank *bank = memory;
    lay_out(bank->places);
    for (uint32_t filter = 0; filter < FILTER_COUNT; filter++) {
        const filter_place place = bank->places[filter];
        if (filter == 0 || place.offset != bank->places[filter - 1].offset)
            build_filter(bank->weights + place.offset, design_of(filter), place);
    }
    return bank;
}

resampling bell_resampling_for(bell_resampler resampler, uint64_t step) {
    BELL_ASSERT(step >= 1 && step <= BELL_MAX_STEP);
    if (resampler == BELL_RESAMPLER_CUBIC)
        return (resampling){.step = step, .reach = 2, .filter = CUBIC};
    const uint32_t filter = filter_for(step);
    return (resampling){.step = step, .reach = tap_count_of(design_of(filter)) / 2, .filter = filter};
}

void bell_resample(const kernel_table *kernels, const sinc_bank *bank, const resampling *how, float *out,
                   const float *source, uint32_t fraction, uint32_t count) {
    BELL_ASSERT(count <= BELL_BLOCK_FRAMES);
    if (how->filter == CUBIC) {
        kernels->resample.cubic(out, source, fraction, how->step, count);
        return;
    }
    const filter_place place = bank->places[how->filter];
    const polyphase_filter filter = {bank->weights + place.offset, place.tap_count, place.phase_count};
    kernels->resample.sinc(out, source - (how->reach - 1), fraction, how->step, count, &filter);
}

// A sinc reads each frame many times over, so it is quicker to convert them once.
void bell_resample_int16(const kernel_table *kernels, const sinc_bank *bank, const resampling *how,
                         float *out, const int16_t *source, uint32_t fraction, float *spare) {
    if (how->filter == CUBIC) {
        kernels->resample.cubic_int16(out, source, fraction, how->step);
        return;
    }
    const uint32_t last = (uint32_t)((fraction + (BELL_BLOCK_FRAMES - 1) * how->step) >> 32);
    kernels->mix.widen(spare, source - (how->reach - 1), last + 2 * how->reach, 1);
    bell_resample(kernels, bank, how, out, spare + (how->reach - 1), fraction, BELL_BLOCK_FRAMES);
}
