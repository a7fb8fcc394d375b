// The resampling kernels in vectors. Each works on a frame's taps side by side, then turns a vector's worth
// of frames around so that every frame has a lane.
#include "dsp/kernels/resample.h"
#include "dsp/kernels/resample_quads.h"

#define UNROLLED _Pragma("GCC unroll 16")
#define INLINED static inline __attribute__((always_inline))

enum {
    ONE = 1 << BELL_FRACTION_BITS,
    GROUP_VECTORS = BELL_TAP_GROUP / BELL_LANES,
};

/// The low halves of the first frames' positions.
static inline naturals first_fractions(uint32_t fraction, uint64_t step) {
    return fraction + (naturals) __builtin_convertvector(lane_numbers(), integers) * (uint32_t)step;
}

/// For numbers below ONE.
static inline floats over_one(naturals numbers) {
    return __builtin_convertvector((integers)numbers, floats) * (1.0f / ONE);
}

static inline floats catmull_rom(const floats taps[4], naturals fractions) {
    const floats t = over_one(fractions >> (32 - BELL_FRACTION_BITS));
    const floats rise = taps[2] - taps[1];
    const floats bend_before = rise - (taps[1] - taps[0]), bend_after = (taps[3] - taps[2]) - rise;
    const floats bend = bend_before + t * (bend_after - bend_before);
    return taps[1] + t * (rise + (t * 0.5f - 0.5f) * bend);
}

static void cubic(float *out, const float *source, uint32_t fraction, uint64_t step, uint32_t count) {
    naturals fractions = first_fractions(fraction, step);
    uint64_t position = fraction;
    for (; count >= BELL_LANES; count -= BELL_LANES, out += BELL_LANES) {
        const float *starts[4][QUAD_COUNT];
        UNROLLED for (int lane = 0; lane < BELL_LANES; lane++, position += step) starts[lane % 4][lane / 4] =
            source - 1 + (position >> 32);
        floats taps[4] = {load_quads(starts[0]), load_quads(starts[1]), load_quads(starts[2]),
                          load_quads(starts[3])};
        transpose_quads(taps);
        store(out, catmull_rom(taps, fractions));
        fractions += (uint32_t)step * BELL_LANES;
    }
    if (count > 0)
        bell_cubic_plain(out, source + (position >> 32), (uint32_t)position, step, count);
}

/// Where each frame's weights start in the filter, and how far it is toward the next phase.
typedef struct phase_plan {
    _Alignas(floats) uint32_t offsets[BELL_BLOCK_FRAMES];
    float blends[BELL_BLOCK_FRAMES];
} phase_plan;

INLINED void plan_phases(phase_plan *plan, naturals fractions, uint64_t step, uint32_t count,
                         uint32_t phase_count, uint32_t tap_count) {
    for (uint32_t i = 0; i < count; i += BELL_LANES, fractions += (uint32_t)step * BELL_LANES) {
        const naturals phases = (fractions >> (32 - BELL_FRACTION_BITS)) * phase_count;
        const naturals offsets = phases / ONE * (2 * tap_count);
        memcpy(plan->offsets + i, &offsets, sizeof offsets);
        store(plan->blends + i, over_one(phases % ONE));
    }
}

INLINED floats weigh(const float *source, const float *weights, size_t tap_count, float blend) {
    return load(source) * (load(weights) + blend * load(weights + tap_count));
}

/// One frame's sums, folded until they fit a vector.
INLINED floats frame_sums(const float *source, const float *weights, size_t tap_count, float blend) {
    floats sums[GROUP_VECTORS];
    UNROLLED for (size_t i = 0; i < GROUP_VECTORS; i++) sums[i] =
        weigh(source + i * BELL_LANES, weights + i * BELL_LANES, tap_count, blend);
    for (size_t group = BELL_TAP_GROUP; group < tap_count; group += BELL_TAP_GROUP) {
        UNROLLED for (size_t i = 0; i < GROUP_VECTORS; i++) {
            const size_t tap = group + i * BELL_LANES;
            sums[i] += weigh(source + tap, weights + tap, tap_count, blend);
        }
    }
    UNROLLED for (size_t i = GROUP_VECTORS / 2; i < GROUP_VECTORS && i > 0; i++)
        sums[i - GROUP_VECTORS / 2] += sums[i];
    return GROUP_VECTORS > 2 ? sums[0] + sums[1 % GROUP_VECTORS] : sums[0];
}

INLINED void sinc_of_length(float *out, const float *source, uint32_t fraction, uint64_t step, uint32_t count,
                            const polyphase_filter *filter, uint32_t tap_count) {
    phase_plan plan;
    plan_phases(&plan, first_fractions(fraction, step), step, count, filter->phase_count, tap_count);
    const float *phases = filter->phases;
    uint64_t position = fraction;
    size_t done = 0;
    for (; done + BELL_LANES <= count; done += BELL_LANES) {
        floats sums[4][QUAD_COUNT];
        UNROLLED for (size_t lane = 0; lane < BELL_LANES; lane++, position += step) sums[lane % 4][lane / 4] =
            frame_sums(source + (position >> 32), phases + plan.offsets[done + lane], tap_count,
                       plan.blends[done + lane]);
        const floats rows[4] = {fold_quads(sums[0]), fold_quads(sums[1]), fold_quads(sums[2]),
                                fold_quads(sums[3])};
        store(out + done, sum_quads(rows));
    }
    if (done < count)
        bell_sinc_plain(out + done, source + (position >> 32), (uint32_t)position, step, count - done,
                        filter);
}

/// The two usual lengths get loops of their own, with nothing to count inside a frame.
static void sinc(float *out, const float *source, uint32_t fraction, uint64_t step, uint32_t count,
                 const polyphase_filter *filter) {
    if (filter->tap_count == BELL_TAP_GROUP)
        sinc_of_length(out, source, fraction, step, count, filter, BELL_TAP_GROUP);
    else if (filter->tap_count == 2 * BELL_TAP_GROUP)
        sinc_of_length(out, source, fraction, step, count, filter, 2 * BELL_TAP_GROUP);
    else
        sinc_of_length(out, source, fraction, step, count, filter, filter->tap_count);
}

void BELL_VECTOR_KERNELS(resample)(resample_kernels *table) {
    *table = (resample_kernels){.cubic = cubic, .sinc = sinc};
}
