// K-weighting and gating to ITU-R BS.1770, and loudness range to EBU Tech 3342.
//
// Energy is summed in hops of 100 ms, the step of the gating windows. The momentary and short-term readings
// must end with the newest block, not with a hop. So each block also stores a mark: the energy of its hop
// before the frame at which such a window will later begin.
#include "dsp/analysis/loudness.h"

#include "base/assert.h"
#include "base/maths.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

#define ABSOLUTE_GATE_LUFS (-70.0)
#define INTEGRATED_GATE_RATIO 0.1
#define RANGE_GATE_RATIO 0.01
#define QUIETEST_STATE 1e-20

enum {
    HOPS_PER_SECOND = 10,
    MOMENTARY_HOPS = 4,
    SHORT_TERM_HOPS = 30,
    KEPT_HOPS = 32,
    MAX_MARKS =
        (MOMENTARY_HOPS + SHORT_TERM_HOPS) * (BELL_MAX_LOUDNESS_RATE / HOPS_PER_SECOND) / BELL_BLOCK_FRAMES,
    BINS_PER_LU = 40,
    BIN_COUNT = 100 * BINS_PER_LU,
    EARLY_COUNT = 2048,
};

/// By channel count. Speakers to the side weigh 1.5 dB more, and the LFE is left out.
static const double CHANNEL_WEIGHTS[BELL_MAX_CHANNELS][BELL_MAX_CHANNELS] = {
    {1},
    {1, 1},
    {1, 1, 1},
    {1, 1, 1.41, 1.41},
    {1, 1, 1, 1.41, 1.41},
    {1, 1, 1, 0, 1.41, 1.41},
    {1, 1, 1, 0, 1, 1.41, 1.41},
    {1, 1, 1, 0, 1, 1, 1.41, 1.41},
};

typedef struct section {
    double b0, b1, b2, a1, a2;
} section;

typedef struct weighting_state {
    double shelf[2], high_pass[2];
} weighting_state;

/// The windows that passed the absolute gate, by loudness. A bin keeps their true power, so only the order of
/// windows within one bin is lost.
typedef struct histogram {
    double total_power, powers[BIN_COUNT];
    uint64_t total_count;
    uint32_t counts[BIN_COUNT];
    /// While windows are few, one on the wrong side of the gate would show, so these are kept singly too.
    double early_powers[EARLY_COUNT];
    uint16_t early_bins[EARLY_COUNT];
} histogram;

/// A window that slides by blocks. It has a ring of marks, one for each block that it touches.
typedef struct window {
    uint32_t hop_count;
    uint32_t start_frame; ///< Within its oldest block.
    uint32_t first_mark, mark_count, oldest_mark;
} window;

struct loudness_meter {
    uint64_t hop_count;
    uint32_t channel_count, hop_frames, frames_into_hop;
    float integrated_lufs, range_lu;
    window momentary, short_term;
    section shelf, high_pass;
    weighting_state states[BELL_MAX_CHANNELS];
    double hop_energies[KEPT_HOPS], marks[MAX_MARKS];
    histogram momentary_history, short_term_history;
};

static double lufs_from_power(double power) {
    return bell_db_from_gain(power) / 2 - 0.691;
}

/// The bilinear transform of (high s^2 + middle s / q + 1) / (s^2 + s / q + 1).
static section section_at(double hz, double q, double middle, double high, uint32_t sample_rate) {
    const double angle = BELL_PI * hz / sample_rate, k = bell_sin(angle) / bell_cos(angle);
    const double a0 = 1 + k / q + k * k;
    return (section){.b0 = (high + middle * k / q + k * k) / a0,
                     .b1 = 2 * (k * k - high) / a0,
                     .b2 = (high - middle * k / q + k * k) / a0,
                     .a1 = 2 * (k * k - 1) / a0,
                     .a2 = (1 - k / q + k * k) / a0};
}

static window window_of(uint32_t hop_count, uint32_t hop_frames, uint32_t first_mark) {
    const uint32_t frame_count = hop_count * hop_frames;
    const uint32_t block_count = (frame_count + BELL_BLOCK_FRAMES - 1) / BELL_BLOCK_FRAMES;
    return (window){.hop_count = hop_count,
                    .start_frame = block_count * BELL_BLOCK_FRAMES - frame_count,
                    .first_mark = first_mark,
                    .mark_count = block_count};
}

size_t bell_loudness_bytes(void) {
    return bell_align(sizeof(loudness_meter));
}

loudness_meter *bell_loudness_init(void *memory, uint32_t sample_rate, uint32_t channel_count) {
    BELL_ASSERT(channel_count >= 1 && channel_count <= BELL_MAX_CHANNELS);
    loudness_meter *self = memset(memory, 0, bell_loudness_bytes());
    self->channel_count = channel_count;
    self->hop_frames = (sample_rate + HOPS_PER_SECOND / 2) / HOPS_PER_SECOND;
    self->integrated_lufs = -INFINITY;
    self->momentary = window_of(MOMENTARY_HOPS, self->hop_frames, 0);
    self->short_term = window_of(SHORT_TERM_HOPS, self->hop_frames, self->momentary.mark_count);
    // The standard gives coefficients for 48 kHz alone. These are the analogue filters that lead to them.
    self->shelf = section_at(1681.974451, 0.707175237, 1.258720930, 1.584864701, sample_rate);
    const section poles = section_at(38.13547088, 0.500327037, 0, 0, sample_rate);
    self->high_pass = (section){1, -2, 1, poles.a1, poles.a2};
    return self;
}

static double filter(const section *by, double state[2], double in) {
    const double out = by->b0 * in + state[0];
    state[0] = by->b1 * in + state[1] - by->a1 * out;
    state[1] = by->b2 * in - by->a2 * out;
    return out;
}

static void flush(double state[2]) {
    if (fabs(state[0]) + fabs(state[1]) < QUIETEST_STATE)
        state[0] = state[1] = 0;
}

/// Adds the energy of each of a channel's frames.
static void weigh(loudness_meter *self, uint32_t channel, const float *in, double *energies) {
    weighting_state state = self->states[channel];
    double out[BELL_BLOCK_FRAMES];
    for (uint32_t i = 0; i < BELL_BLOCK_FRAMES; i++)
        out[i] = filter(&self->high_pass, state.high_pass, filter(&self->shelf, state.shelf, in[i]));
    // Feedback carries any NaN or infinity on to the last frame.
    if (!isfinite(out[BELL_BLOCK_FRAMES - 1])) {
        self->states[channel] = (weighting_state){{0}, {0}};
        return;
    }
    flush(state.shelf);
    flush(state.high_pass);
    self->states[channel] = state;
    const double weight = CHANNEL_WEIGHTS[self->channel_count - 1][channel];
    for (uint32_t i = 0; i < BELL_BLOCK_FRAMES; i++)
        energies[i] += weight * out[i] * out[i];
}

/// The mean square up to now, from `hop_count` hops back but without the first `skipped_energy` of that hop.
/// Hops from before the start are still zero in the ring.
static double recent_power(const loudness_meter *self, uint32_t hop_count, double skipped_energy) {
    double energy = -skipped_energy;
    for (uint32_t i = 0; i <= hop_count; i++)
        energy += self->hop_energies[(self->hop_count - hop_count + i) % KEPT_HOPS];
    return energy / (hop_count * self->hop_frames);
}

static uint32_t bin_of(double power) {
    return (uint32_t)fmin(fmax((lufs_from_power(power) - ABSOLUTE_GATE_LUFS) * BINS_PER_LU, 0),
                          BIN_COUNT - 1);
}

/// Counts a window if it passes the absolute gate, and says whether it did.
static bool admit(histogram *windows, double power) {
    if (lufs_from_power(power) < ABSOLUTE_GATE_LUFS)
        return false;
    const uint32_t bin = bin_of(power);
    windows->powers[bin] += power;
    windows->counts[bin]++;
    if (windows->total_count < EARLY_COUNT) {
        windows->early_powers[windows->total_count] = power;
        windows->early_bins[windows->total_count] = bin;
    }
    windows->total_power += power;
    windows->total_count++;
    return true;
}

/// Some windows: how many, and the sum of their powers.
typedef struct tally {
    uint64_t count;
    double power;
} tally;

static void add_if_over(tally *sum, tally more, double gate) {
    if (more.count > 0 && more.power >= gate * (double)more.count)
        *sum = (tally){sum->count + more.count, sum->power + more.power};
}

/// The windows that reach `ratio` of the mean power. The loudest is always among them.
static tally apply_relative_gate(const histogram *windows, double ratio) {
    const double gate = windows->total_power / (double)windows->total_count * ratio;
    const uint32_t gate_bin = bin_of(gate), early_count = bell_min64(windows->total_count, EARLY_COUNT);
    tally passed = {0}, undecided = {windows->counts[gate_bin], windows->powers[gate_bin]};
    for (uint32_t i = 0; i < early_count && undecided.count > 0; i++) {
        if (windows->early_bins[i] == gate_bin) {
            add_if_over(&passed, (tally){1, windows->early_powers[i]}, gate);
            undecided = (tally){undecided.count - 1, undecided.power - windows->early_powers[i]};
        }
    }
    add_if_over(&passed, undecided, gate);
    for (uint32_t bin = gate_bin + 1; bin < BIN_COUNT; bin++)
        passed = (tally){passed.count + windows->counts[bin], passed.power + windows->powers[bin]};
    return passed;
}

/// A percentile of the loudest `count` windows.
static double percentile_lufs(const histogram *windows, uint64_t count, uint32_t percent) {
    uint64_t louder_count = count - 1 - ((count - 1) * percent + 50) / 100;
    uint32_t bin = BIN_COUNT - 1;
    while (louder_count >= windows->counts[bin])
        louder_count -= windows->counts[bin--];
    return lufs_from_power(windows->powers[bin] / windows->counts[bin]);
}

static void finish_hop(loudness_meter *self) {
    self->hop_count++;
    self->frames_into_hop = 0;
    self->hop_energies[self->hop_count % KEPT_HOPS] = 0;
    if (self->hop_count >= MOMENTARY_HOPS &&
        admit(&self->momentary_history, recent_power(self, MOMENTARY_HOPS, 0))) {
        const tally passed = apply_relative_gate(&self->momentary_history, INTEGRATED_GATE_RATIO);
        self->integrated_lufs = (float)lufs_from_power(passed.power / (double)passed.count);
    }
    if (self->hop_count >= SHORT_TERM_HOPS &&
        admit(&self->short_term_history, recent_power(self, SHORT_TERM_HOPS, 0))) {
        const tally passed = apply_relative_gate(&self->short_term_history, RANGE_GATE_RATIO);
        self->range_lu = (float)(percentile_lufs(&self->short_term_history, passed.count, 95) -
                                 percentile_lufs(&self->short_term_history, passed.count, 10));
    }
}

static void slide(loudness_meter *self, window *span, const double *energies_before) {
    self->marks[span->first_mark + span->oldest_mark] = energies_before[span->start_frame];
    span->oldest_mark = (span->oldest_mark + 1) % span->mark_count;
}

void bell_loudness_add(loudness_meter *self, const float *block) {
    double energies[BELL_BLOCK_FRAMES] = {0}, energies_before[BELL_BLOCK_FRAMES];
    for (uint32_t channel = 0; channel < self->channel_count; channel++)
        weigh(self, channel, block + channel * BELL_BLOCK_FRAMES, energies);
    for (uint32_t i = 0; i < BELL_BLOCK_FRAMES; i++) {
        double *hop_energy = &self->hop_energies[self->hop_count % KEPT_HOPS];
        energies_before[i] = *hop_energy;
        *hop_energy += energies[i];
        if (++self->frames_into_hop == self->hop_frames)
            finish_hop(self);
    }
    slide(self, &self->momentary, energies_before);
    slide(self, &self->short_term, energies_before);
}

static float window_lufs(const loudness_meter *self, const window *span) {
    const double skipped_energy = self->marks[span->first_mark + span->oldest_mark];
    return (float)lufs_from_power(recent_power(self, span->hop_count, skipped_energy));
}

loudness_reading bell_loudness_read(const loudness_meter *self) {
    return (loudness_reading){.momentary_lufs = window_lufs(self, &self->momentary),
                              .short_term_lufs = window_lufs(self, &self->short_term),
                              .integrated_lufs = self->integrated_lufs,
                              .range_lu = self->range_lu};
}
