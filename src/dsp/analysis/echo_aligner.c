// Finds an echo's delay by phase correlation (GCC-PHAT), and the clocks' drift from how the phases turn
// between one analysis and the next.
#include "dsp/analysis/echo_aligner.h"

#include "base/maths.h"
#include "base/memory.h"
#include "dsp/fft.h"

#include <math.h>
#include <string.h>

// Only this band is compared. Small speakers have little below it, and drift smears what is above.
#define LOW_HZ 200.0
#define HIGH_HZ 3600.0
// Where the strongest path is put in the canceller's filter, and how far it may stray before that is done
// again.
#define LEAD_SECONDS 0.012
#define LATEST_SECONDS 0.05
// A peak counts if it is this many times the correlation's RMS. Chance gives under 5.
#define CLEAR_PEAK 9
// Two analyses must correlate this well to count as the same echo path.
#define LEAST_LIKENESS 0.2
// An apparent drift above this comes from a lost buffer, not from the clocks.
#define MAX_DRIFT 1e-3
#define DRIFT_MEMORY_SECONDS 8.0

// The interpolator has twice RADIUS taps.
enum {
    RADIUS = 16,
    PHASES = 256
};

typedef struct spectrum {
    float *real, *imaginary;
} spectrum;

// The newest samples of an endless signal.
typedef struct history {
    float *samples;
    int64_t count, capacity;
} history;

struct echo_aligner {
    kernel_table kernels;
    real_fft *fft;
    /// An analysis covers `size` / 2 frames, and one runs every `size` / 4.
    uint32_t rate, size, low_bin, high_bin;
    history played, heard, aligned;
    float *scratch, *correlation, *window;
    spectrum heard_phases, cross, room;
    float taps[PHASES + 1][2 * RADIUS];

    double position; ///< In `played`, of the next frame of the reference.
    double drift, drift_weight;
    int64_t next_analysis; ///< In `heard`.
    int64_t locked_at;     ///< In `heard`; negative before the first lock.
    double stray_lead;     ///< The lead of a peak that was out of place at the last analysis, or NaN.
    /// Since the last analysis: how far `played` was ahead of the reference, which must not pass it.
    double least_margin;
    bool knows_room;
    double room_shift;  ///< How much later than in `room` the echo came, at the last analysis.
    double room_slide;  ///< How far the reference has been slid since that analysis.
    int64_t room_frame; ///< When that analysis was.
    double late_slide;  ///< How far it was slid in the newer half of the last analysis.
};

static void append(history *line, const float *samples, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        line->samples[line->count++ & (line->capacity - 1)] = samples[i];
}

static float sample_at(const history *line, int64_t index) {
    const bool is_held = index >= 0 && index < line->count && index >= line->count - line->capacity;
    return is_held ? line->samples[index & (line->capacity - 1)] : 0;
}

static uint32_t power_of_two_from(double least) {
    uint32_t power = 1;
    while (power < least)
        power *= 2;
    return power;
}

// A sinc under a Hann window, whose row p reads p / PHASES of a frame past tap RADIUS - 1.
static void fill_taps(echo_aligner *self) {
    for (int phase = 0; phase <= PHASES; phase++) {
        for (int tap = 0; tap < 2 * RADIUS; tap++) {
            const double x = BELL_PI * (tap - (RADIUS - 1) - (double)phase / PHASES);
            self->taps[phase][tap] =
                (float)(x == 0 ? 1 : bell_sin(x) / x * (0.5 + 0.5 * bell_cos(x / RADIUS)));
        }
    }
}

static float *take(float **memory, size_t count) {
    *memory += count;
    return *memory - count;
}

static spectrum take_spectrum(float **memory, size_t bin_count) {
    float *bins = take(memory, 2 * bin_count);
    return (spectrum){bins, bins + bin_count};
}

echo_aligner *bell_echo_aligner_create(const bell_allocator *allocator, uint32_t rate) {
    const uint32_t size = bell_min32(power_of_two_from(0.5 * rate), BELL_MAX_FFT_SAMPLES);
    const uint32_t capacity = power_of_two_from(BELL_MAX_ECHO_SECONDS * rate + 2.0 * size);
    const size_t struct_bytes = bell_align(sizeof(echo_aligner)), float_count = capacity + 7 * (size_t)size;
    echo_aligner *self =
        bell_allocate_zeroed(allocator, 1, struct_bytes + bell_fft_bytes(size) + sizeof(float) * float_count);
    if (!self)
        return NULL;
    bell_kernels_init(&self->kernels, BELL_ISA_BEST);
    self->fft = bell_fft_init((char *)self + struct_bytes, size);
    self->rate = rate;
    self->size = size;
    self->low_bin = (uint32_t)(LOW_HZ * size / rate);
    self->high_bin = (uint32_t)(HIGH_HZ * size / rate);
    float *memory = (float *)((char *)self->fft + bell_fft_bytes(size));
    self->played = (history){take(&memory, capacity), 0, capacity};
    self->heard = (history){take(&memory, size / 2), 0, size / 2};
    self->aligned = (history){take(&memory, size), 0, size};
    self->scratch = take(&memory, size);
    self->correlation = take(&memory, size);
    self->window = take(&memory, size / 2);
    self->heard_phases = take_spectrum(&memory, size / 2);
    self->cross = take_spectrum(&memory, size / 2);
    self->room = take_spectrum(&memory, size / 2);
    for (uint32_t i = 0; i < size / 2; i++)
        self->window[i] = (float)(0.5 - 0.5 * bell_cos(4 * BELL_PI * i / size));
    fill_taps(self);
    self->next_analysis = size / 2;
    self->locked_at = -1;
    self->stray_lead = NAN;
    return self;
}

void bell_echo_aligner_free(echo_aligner *aligner, const bell_allocator *allocator) {
    bell_free(allocator, aligner);
}

void bell_echo_aligner_play(echo_aligner *aligner, const float *played, uint32_t frame_count) {
    append(&aligner->played, played, frame_count);
}

// The spectrum from `first` on, with every magnitude made 1. It covers one analysis under the window, or
// twice that length with none.
static void take_phases(echo_aligner *self, spectrum out, const history *line, int64_t first,
                        bool is_windowed) {
    for (uint32_t i = 0; i < self->size; i++) {
        const float weight = !is_windowed ? 1 : i < self->size / 2 ? self->window[i] : 0;
        self->scratch[i] = sample_at(line, first + i) * weight;
    }
    bell_fft_forward(self->fft, &self->kernels, out.real, out.imaginary, self->scratch);
    for (uint32_t bin = self->low_bin; bin < self->high_bin; bin++) {
        const float scale =
            1 / (sqrtf(out.real[bin] * out.real[bin] + out.imaginary[bin] * out.imaginary[bin]) + 1e-9f);
        out.real[bin] *= scale;
        out.imaginary[bin] *= scale;
    }
}

// Fills `correlation` so that entry n tells how like `b` is to `a` from n frames on, wrapping at `size`.
// Hartley's transform is its own inverse, and is the real part of a forward transform less the imaginary.
static void correlate(echo_aligner *self, spectrum a, spectrum b) {
    const uint32_t size = self->size;
    float *hartley = memset(self->scratch, 0, sizeof(float) * size), *imaginary = self->scratch + size / 2;
    for (uint32_t bin = self->low_bin; bin < self->high_bin; bin++) {
        const float along = a.real[bin] * b.real[bin] + a.imaginary[bin] * b.imaginary[bin];
        const float across = a.imaginary[bin] * b.real[bin] - a.real[bin] * b.imaginary[bin];
        hartley[bin] = along - across;
        hartley[size - bin] = along + across;
    }
    bell_fft_forward(self->fft, &self->kernels, self->scratch, imaginary, hartley);
    self->correlation[size / 2] = 0;
    for (uint32_t lag = 0; lag < size / 2; lag++) {
        self->correlation[lag] = self->scratch[lag] - imaginary[lag];
        self->correlation[(size - lag) % size] = self->scratch[lag] + imaginary[lag];
    }
}

// Where in `played` this analysis's strongest echo began, or a negative number if no echo stands out.
static int64_t find_echo(echo_aligner *self) {
    const int64_t length = self->size / 2;
    const int64_t earliest = self->played.count - length - (int64_t)(BELL_MAX_ECHO_SECONDS * self->rate);
    int64_t best = -1;
    float best_height = 0;
    for (int64_t first = self->played.count - 2 * length + 1; first + length > earliest; first -= length) {
        take_phases(self, self->cross, &self->played, first, false);
        correlate(self, self->cross, self->heard_phases);
        for (int64_t lag = 0; lag < length; lag++) {
            if (fabsf(self->correlation[lag]) > best_height) {
                best_height = fabsf(self->correlation[lag]);
                best = first + lag;
            }
        }
    }
    // With every magnitude 1, the correlation's power is twice the number of bins.
    return best_height > CLEAR_PEAK * sqrtf(2 * (float)(self->high_bin - self->low_bin)) ? best : -1;
}

// How much later the echo is in `cross` than in `room`, or NaN if they are not of the same room.
static double shift_from_room(echo_aligner *self) {
    correlate(self, self->cross, self->room);
    const uint32_t mask = self->size - 1;
    uint32_t peak = 0;
    for (uint32_t lag = 0; lag < self->size; lag++)
        peak = self->correlation[lag] > self->correlation[peak] ? lag : peak;
    double most = 0;
    for (uint32_t bin = self->low_bin; bin < self->high_bin; bin++)
        most += 2 * sqrtf(self->room.real[bin] * self->room.real[bin] +
                          self->room.imaginary[bin] * self->room.imaginary[bin]);
    const double before = self->correlation[(peak - 1) & mask], at = self->correlation[peak];
    const double after = self->correlation[(peak + 1) & mask];
    if (at <= LEAST_LIKENESS * most)
        return NAN;
    // Near its top the peak is a cosine, and three points fix that.
    const double cosine = fmax(-1, fmin(1, (before + after) / (2 * at))), sine = sqrt(1 - cosine * cosine);
    const double fraction =
        sine > 0 ? bell_atan2(after - before, 2 * at * sine) / bell_atan2(sine, cosine) : 0;
    return (peak < self->size / 2 ? peak : (double)peak - self->size) + fraction;
}

// Blends `cross`, moved `shift` frames earlier, into `room`. Bins that hold no echo average out to nothing.
static void learn_room(echo_aligner *self, double shift, float share) {
    for (uint32_t bin = self->low_bin; bin < self->high_bin; bin++) {
        const double angle = 2 * BELL_PI * bin * shift / self->size;
        const float cosine = (float)bell_cos(angle), sine = (float)bell_sin(angle);
        const float real = self->cross.real[bin], imaginary = self->cross.imaginary[bin];
        self->room.real[bin] += share * (real * cosine - imaginary * sine - self->room.real[bin]);
        self->room.imaginary[bin] += share * (real * sine + imaginary * cosine - self->room.imaginary[bin]);
    }
}

static void follow_drift(echo_aligner *self) {
    const int64_t now = self->heard.count, lead = (int64_t)(LEAD_SECONDS * self->rate);
    take_phases(self, self->cross, &self->aligned, now - self->size / 2 - lead, true);
    for (uint32_t bin = self->low_bin; bin < self->high_bin; bin++) {
        const float real = self->cross.real[bin], imaginary = self->cross.imaginary[bin];
        self->cross.real[bin] =
            self->heard_phases.real[bin] * real + self->heard_phases.imaginary[bin] * imaginary;
        self->cross.imaginary[bin] =
            self->heard_phases.imaginary[bin] * real - self->heard_phases.real[bin] * imaginary;
    }
    const double shift = self->knows_room ? shift_from_room(self) : NAN;
    // What the echo slid by is what the reference was slid by, less how much later it now comes.
    const double frames = (double)(now - self->room_frame);
    const double drift = (self->room_slide - (shift - self->room_shift)) / frames;
    if (fabs(drift) < MAX_DRIFT) {
        self->drift_weight = fmin(self->drift_weight, DRIFT_MEMORY_SECONDS * self->rate) + frames;
        self->drift += (drift - self->drift) * frames / self->drift_weight;
    }
    self->room_shift = isnan(shift) ? 0 : shift;
    learn_room(self, self->room_shift, isnan(shift) ? 1 : 0.15f);
    self->knows_room = true;
    self->room_frame = now;
    self->room_slide = 0;
}

// Returns whether the alignment jumped.
static bool analyse(echo_aligner *self) {
    const int64_t length = self->size / 2;
    take_phases(self, self->heard_phases, &self->heard, self->heard.count - length, true);
    const int64_t echo = find_echo(self);
    if (echo < 0)
        return false;
    const double lead = self->position - (double)(echo + length), stray_lead = self->stray_lead;
    const bool is_in_place = self->locked_at >= 0 && self->least_margin >= 0 && lead > -RADIUS - 1 &&
                             lead < LATEST_SECONDS * self->rate;
    self->stray_lead = is_in_place ? NAN : lead;
    if (is_in_place && self->heard.count - self->locked_at > length + LEAD_SECONDS * self->rate)
        follow_drift(self);
    // Music that repeats can fool one analysis, so two must agree.
    if (is_in_place || !(fabs(lead - stray_lead) < 0.002 * self->rate))
        return false;
    self->position += fmin(floor(LEAD_SECONDS * self->rate) - lead, self->least_margin - RADIUS);
    self->locked_at = self->heard.count;
    self->knows_room = false;
    self->stray_lead = NAN;
    return true;
}

static float interpolate(const echo_aligner *self, double position) {
    const double whole = floor(position), phase = (position - whole) * PHASES;
    const float *less = self->taps[(int)phase], *more = self->taps[(int)phase + 1],
                between = (float)(phase - floor(phase));
    float sum = 0;
    for (int tap = 0; tap < 2 * RADIUS; tap++)
        sum += (less[tap] + (more[tap] - less[tap]) * between) *
               sample_at(&self->played, (int64_t)whole - (RADIUS - 1) + tap);
    return sum;
}

bool bell_echo_aligner_align(echo_aligner *self, const float *heard, float *reference, uint32_t frame_count) {
    if (!self->heard.count)
        self->position = (double)(self->played.count - frame_count - RADIUS);
    for (uint32_t i = 0; i < frame_count; i++) {
        reference[i] = interpolate(self, self->position);
        self->position += 1 + self->drift;
    }
    self->least_margin = fmin(self->least_margin, (double)self->played.count - self->position);
    append(&self->heard, heard, frame_count);
    append(&self->aligned, reference, frame_count);
    if (self->heard.count < self->next_analysis)
        return false;

    // An analysis describes the middle of its window, so the slide that counts is that of the analysis
    // before.
    const double frames = (double)(self->heard.count - self->next_analysis) + self->size / 4.0;
    self->room_slide += self->late_slide;
    self->late_slide = self->drift * frames;
    self->next_analysis = self->heard.count + self->size / 4;
    const bool has_jumped = analyse(self);
    self->least_margin = INFINITY;
    return has_jumped;
}
