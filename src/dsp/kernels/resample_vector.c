// The resampling kernels in vectors. Each works on a frame's taps side by side, then turns a vector's worth
// of frames around so that every frame has a lane.
#include "dsp/kernels/resample.h"

#include "base/maths.h"
#include "dsp/kernels/shuffles.h"

enum {
    ONE = 1 << BELL_FRACTION_BITS,
    GROUP_VECTORS = BELL_TAP_GROUP / BELL_LANES,
};

static inline naturals lanes(void) {
    return (naturals) __builtin_convertvector(lane_numbers(), integers);
}

/// The low halves of the first frames' positions.
static inline naturals first_fractions(uint32_t fraction, uint64_t step) {
    return fraction + lanes() * (uint32_t)step;
}

/// For numbers below ONE.
static inline floats over_one(naturals numbers) {
    return to_floats((integers)numbers) * (1.0f / ONE);
}

/// The curve from one frame to the next, and a place on it.
typedef struct segment {
    floats start, rise;
    floats bend, bend_change; ///< At the start, and how much more at the end.
    naturals fractions;
} segment;

typedef struct curve_constants {
    floats over_one, half;
} curve_constants;

static inline curve_constants hoist_constants(void) {
    return (curve_constants){hoisted(1.0f / ONE), hoisted(0.5f)};
}

static inline floats catmull_rom(curve_constants constants, segment at) {
    const floats t = to_floats((integers)(at.fractions >> (32 - BELL_FRACTION_BITS))) * constants.over_one;
    return at.start + t * (at.rise + (t * constants.half - constants.half) * (at.bend + t * at.bend_change));
}

static inline segment segment_of_taps(const floats taps[4], naturals fractions) {
    const floats rise = taps[2] - taps[1];
    const floats bend_before = rise - (taps[1] - taps[0]), bend_after = (taps[3] - taps[2]) - rise;
    return (segment){taps[1], rise, bend_before, bend_after - bend_before, fractions};
}

/// Each lane has its first two taps in `early` and the others in `late`. Differences of 16-bit samples are
/// exact in floats, so they may as well be taken in integers, which is quicker.
static inline segment segment_of_pairs(integers early, integers late, naturals fractions) {
    const integers start = early >> 16, next = weigh_pairs(late, 1, 0);
    return (segment){to_floats(start), to_floats(next - start), to_floats(weigh_pairs(early, 1, -2) + next),
                     to_floats(weigh_pairs(early, -1, 3) + weigh_pairs(late, -3, 1)), fractions};
}

INLINED void load_taps(floats taps[4], const float *source, uint64_t position, uint64_t step) {
    const float *starts[4][QUAD_COUNT];
#pragma GCC unroll 16
    for (int lane = 0; lane < BELL_LANES; lane++, position += step)
        starts[lane % 4][lane / 4] = source - 1 + (position >> 32);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        taps[i] = load_quads(starts[i], 0);
    transpose_quads(taps);
}

static void cubic(float *out, const float *source, uint32_t fraction, uint64_t step, uint32_t count) {
    const curve_constants constants = hoist_constants();
    naturals fractions = first_fractions(fraction, step);
    uint64_t position = fraction;
    for (; count >= BELL_LANES; count -= BELL_LANES, out += BELL_LANES, position += step * BELL_LANES) {
        floats taps[4];
        load_taps(taps, source, position, step);
        store(out, catmull_rom(constants, segment_of_taps(taps, fractions)));
        fractions += (uint32_t)step * BELL_LANES;
    }
    if (count > 0)
        bell_cubic_plain(out, source + (position >> 32), (uint32_t)position, step, count);
}

static void cubic_int16(float *out, const int16_t *source, uint32_t fraction, uint64_t step) {
    const curve_constants constants = hoist_constants();
    naturals fractions = first_fractions(fraction, step);
    uint64_t position = fraction;
    for (size_t first = 0; first < BELL_BLOCK_FRAMES; first += BELL_LANES) {
        // A frame's four taps are one word.
        uint64_t words[2][BELL_LANES / 2];
#pragma GCC unroll 16
        for (int lane = 0; lane < BELL_LANES; lane++, position += step) {
            memcpy(&words[lane / 2 % 2][lane / 4 * 2 + lane % 2], source - 1 + (position >> 32),
                   sizeof(uint64_t));
        }
        const floats low = join_words(words[0]), high = join_words(words[1]);
        store(out + first,
              catmull_rom(constants,
                          segment_of_pairs((integers)SHUFFLE_IN_QUADS(low, high, 0, 2, 4, 6),
                                           (integers)SHUFFLE_IN_QUADS(low, high, 1, 3, 5, 7), fractions)));
        fractions += (uint32_t)step * BELL_LANES;
    }
}

#if BELL_LANES > 4
/// The whole frames in so many steps, for steps below 2^12 frames.
static inline naturals frames_in_steps(naturals counts, uint64_t step) {
    return (counts * (uint32_t)(step >> 16) + (counts * (uint32_t)(step & 0xFFFF) >> 16)) >> 16;
}

/// Loads a window of the source and permutes it into place, which beats a load for each frame. It serves
/// whole vectors of frames whose taps fit the window, from a source that fills it.
static void cubic_by_window(float *out, const float *source, uint32_t fraction, uint64_t step,
                            uint32_t count) {
    const uint64_t window = WINDOW_FRAMES, readable = ((fraction + (count - 1) * step) >> 32) + 4;
    if (count % BELL_LANES != 0 || readable < window || (BELL_LANES - 1) * step > (window - 4) << 32) {
        cubic(out, source, fraction, step, count);
        return;
    }
    const naturals whole_steps = frames_in_steps(lanes(), step);
    const curve_constants constants = hoist_constants();
    naturals fractions = first_fractions(fraction, step);
    uint64_t position = fraction;
    for (uint32_t first = 0; first < count; first += BELL_LANES, position += step * BELL_LANES) {
        const uint64_t start = bell_min64(position >> 32, readable - window);
        // A lane whose fraction wrapped is one frame further on, and a true comparison is -1.
        const naturals indices =
            whole_steps + (uint32_t)((position >> 32) - start) - (naturals)(fractions < (uint32_t)position);
        floats taps[4];
#pragma GCC unroll 4
        for (uint32_t i = 0; i < 4; i++)
            taps[i] = pick_tap(source - 1 + start, indices, i);
        store(out + first, catmull_rom(constants, segment_of_taps(taps, fractions)));
        fractions += (uint32_t)step * BELL_LANES;
    }
}

/// The taps of a vector of frames, as `segment_of_pairs` takes them.
typedef struct tap_pairs {
    integers early, late;
} tap_pairs;

/// Each run of PAIR_RUN_LANES frames has a window of its own.
INLINED tap_pairs pick_taps(const int16_t *source, uint64_t position, uint64_t step, naturals fractions) {
    const int16_t *windows[BELL_LANES / PAIR_RUN_LANES];
    for (size_t run = 0; run < BELL_LANES / PAIR_RUN_LANES; run++)
        windows[run] = source + ((position + run * PAIR_RUN_LANES * step) >> 32);
    const naturals places = lanes() % PAIR_RUN_LANES;
    // A fraction that is less than it has gained since its run's first frame has wrapped.
    const naturals has_wrapped = (naturals)(fractions < places * (uint32_t)step);
    const naturals picks = FIRST_PAIR + frames_in_steps(places, step) * NEXT_PAIR + (has_wrapped & NEXT_PAIR);
    return (tap_pairs){pick_pairs(windows, -1, picks), pick_pairs(windows, 1, picks)};
}

/// It picks each vector's taps a round early, so that the arithmetic never waits for them.
static void cubic_int16_by_window(float *out, const int16_t *source, uint32_t fraction, uint64_t step) {
    if (step > (uint64_t)2 << 32) {
        cubic_int16(out, source, fraction, step);
        return;
    }
    const curve_constants constants = hoist_constants();
    naturals fractions = first_fractions(fraction, step);
    uint64_t position = fraction;
    tap_pairs taps = pick_taps(source, position, step, fractions);
#pragma GCC unroll 1
    for (const float *last = out + BELL_BLOCK_FRAMES - BELL_LANES; out < last; out += BELL_LANES) {
        const naturals next_fractions = fractions + (uint32_t)step * BELL_LANES;
        const tap_pairs next = pick_taps(source, position += step * BELL_LANES, step, next_fractions);
        store(out, catmull_rom(constants, segment_of_pairs(taps.early, taps.late, fractions)));
        taps = next;
        fractions = next_fractions;
    }
    store(out, catmull_rom(constants, segment_of_pairs(taps.early, taps.late, fractions)));
}
#endif

/// How many bytes into the filter each frame's weights start, and how far it is toward the next phase.
typedef struct phase_plan {
    _Alignas(floats) uint32_t offsets[BELL_BLOCK_FRAMES];
    float blends[BELL_BLOCK_FRAMES];
} phase_plan;

INLINED void plan_phases(phase_plan *plan, naturals fractions, uint64_t step, size_t count,
                         uint32_t phase_count, uint32_t tap_count) {
    for (size_t i = 0; i < count; i += BELL_LANES, fractions += (uint32_t)step * BELL_LANES) {
        const naturals phases = (fractions >> (32 - BELL_FRACTION_BITS)) * phase_count;
        const naturals offsets = phases / ONE * (2 * tap_count * (uint32_t)sizeof(float));
        memcpy(plan->offsets + i, &offsets, sizeof offsets);
        store(plan->blends + i, over_one(phases % ONE));
    }
}

/// GCC would work the address out again for each vector of weights.
static inline const float *weights_at(const float *phases, uint32_t offset) {
    const float *weights = (const float *)((const char *)phases + offset);
#ifdef __x86_64__
    __asm__("" : "+r"(weights));
#endif
    return weights;
}

INLINED floats weigh(const float *source, const float *weights, size_t tap_count, floats blend) {
    return load(source) * (load(weights) + blend * load(weights + tap_count));
}

/// One frame's sums, upper half onto lower until they fit a vector.
INLINED floats frame_sums(const float *source, const float *weights, size_t tap_count, floats blend) {
    floats sums[GROUP_VECTORS];
#pragma GCC unroll 4
    for (size_t i = 0; i < GROUP_VECTORS; i++)
        sums[i] = weigh(source + i * BELL_LANES, weights + i * BELL_LANES, tap_count, blend);
    for (size_t group = BELL_TAP_GROUP; group < tap_count; group += BELL_TAP_GROUP) {
#pragma GCC unroll 4
        for (size_t i = 0; i < GROUP_VECTORS; i++) {
            const size_t tap = group + i * BELL_LANES;
            sums[i] += weigh(source + tap, weights + tap, tap_count, blend);
        }
    }
#pragma GCC unroll 2
    for (size_t half = GROUP_VECTORS / 2; half > 0; half /= 2)
        for (size_t i = 0; i < half; i++)
            sums[i] += sums[i + half];
    return sums[0];
}

INLINED void sinc_of_length(float *out, const float *source, uint32_t fraction, uint64_t step, uint32_t count,
                            const polyphase_filter *filter, uint32_t tap_count) {
    const size_t vector_frames = count - count % BELL_LANES;
    const float *phases = filter->phases;
    phase_plan plan;
    plan_phases(&plan, first_fractions(fraction, step), step, vector_frames, filter->phase_count, tap_count);
    uint64_t position = fraction;
    for (size_t first = 0; first < vector_frames; first += BELL_LANES) {
        floats sums[4][QUAD_COUNT];
#pragma GCC unroll 4
        for (size_t quad = 0; quad < QUAD_COUNT; quad++) {
            const size_t frame = first + 4 * quad;
            floats blends[4];
            splat_four(blends, plan.blends + frame);
#pragma GCC unroll 4
            for (size_t i = 0; i < 4; i++, position += step)
                sums[i][quad] = frame_sums(source + (position >> 32),
                                           weights_at(phases, plan.offsets[frame + i]), tap_count, blends[i]);
        }
        const floats rows[4] = {fold_quads(sums[0]), fold_quads(sums[1]), fold_quads(sums[2]),
                                fold_quads(sums[3])};
        store(out + first, sum_quads(rows));
    }
    if (vector_frames < count)
        bell_sinc_plain(out + vector_frames, source + (position >> 32), (uint32_t)position, step,
                        count - vector_frames, filter);
}

/// The two usual lengths get loops of their own, with nothing to count inside a frame.
static void sinc(float *out, const float *source, uint32_t fraction, uint64_t step, uint32_t count,
                 const polyphase_filter *filter) {
    if (filter->tap_count == BELL_TAP_GROUP)
        sinc_of_length(out, source, fraction, step, count, filter, BELL_TAP_GROUP);
    else if (filter->tap_count == 2 * BELL_TAP_GROUP && !KEEPS_SMALL)
        sinc_of_length(out, source, fraction, step, count, filter, 2 * BELL_TAP_GROUP);
    else
        sinc_of_length(out, source, fraction, step, count, filter, filter->tap_count);
}

static void add_phase(float *restrict out, const float *in, const float *taps) {
    enum {
        HELD = 4 ///< Vectors of sums in registers at once.
    };
    for (size_t start = 0; start < BELL_BLOCK_FRAMES; start += HELD * BELL_LANES) {
        floats sums[HELD];
#pragma GCC unroll 4
        for (size_t i = 0; i < HELD; i++)
            sums[i] = load(out + start + i * BELL_LANES);
        for (size_t tap = 0; tap < BELL_PHASE_TAPS; tap += 4) {
#pragma GCC unroll 4
            for (size_t i = 0; i < HELD; i++) {
                const float *from = in + start + tap + i * BELL_LANES;
                sums[i] += (taps[tap] * load(from) + taps[tap + 1] * load(from + 1)) +
                           (taps[tap + 2] * load(from + 2) + taps[tap + 3] * load(from + 3));
            }
        }
#pragma GCC unroll 4
        for (size_t i = 0; i < HELD; i++)
            store(out + start + i * BELL_LANES, sums[i]);
    }
}

void BELL_VECTOR_KERNELS(resample)(resample_kernels *table) {
    *table =
        (resample_kernels){.cubic = cubic, .cubic_int16 = cubic_int16, .sinc = sinc, .add_phase = add_phase};
#if BELL_LANES > 4
    table->cubic = cubic_by_window;
    table->cubic_int16 = cubic_int16_by_window;
#endif
}
