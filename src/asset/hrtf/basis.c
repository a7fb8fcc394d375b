// Fits basis filters and their weights by alternating least squares.
//
// There are few filters, so the fit weights its errors by how audible they are: an error counts relative to
// the level around it, and each octave counts alike. Each target starts as the minimum-phase response. At
// high frequencies it then takes on most of the phase and fine detail of the last round's result, and only
// its third-octave levels stay strict.
#include "asset/hrtf/basis.h"

#include "base/error.h"
#include "base/memory.h"

#include <stdlib.h>

/// The filters are trained for this many rounds, the first few of them against fixed targets.
#define ROUNDS 20
#define STRICT_ROUNDS 3

/// One response in this many takes part in the training. It is odd, so that both ears do.
#define TRAINING_STRIDE 3

/// Rounds for each node's weights, once the filters are settled.
#define FINAL_ROUNDS 8

enum {
    BINS = BELL_HRTF_BINS,
    FILTERS = BELL_HRTF_FILTERS,
    TAPS = BELL_HRTF_MODEL_TAPS,
    RESPONSES = 2 * BELL_HRTF_NODES,
    /// The first filter is a lone tap at time 0, so the others need none there.
    UNKNOWN_TAPS = (FILTERS - 1) * (TAPS - 1),
};

/// One ear at one node.
typedef struct response {
    hrtf_spectrum minimum_phase, target;
    float importance[BINS], band_powers[BINS];
    float weights[FILTERS];
} response;

typedef struct basis_fit {
    float taps[FILTERS][TAPS];
    hrtf_spectrum filters[FILTERS], impulses[TAPS];
    /// The real part of one filter's spectrum times the conjugate of another's.
    float products[FILTERS][FILTERS][BINS];
    /// Row b gives the minimum phase at bin b from the levels at all bins.
    float phase_from_levels[BINS][BINS];
    /// How far a target may move toward the last round's result, from 0 to 1.
    float freedom[BINS];
    double matrix[UNKNOWN_TAPS * UNKNOWN_TAPS];
    response responses[RESPONSES];
} basis_fit;

/// Solves by Cholesky's method, given the lower half of a symmetric matrix, which it overwrites. The diagonal
/// is first raised by `damping` times its mean, which keeps at 0 whatever the data leaves open.
static void solve(double *matrix, double *values, size_t size, double damping) {
    double ridge = 1e-9;
    for (size_t i = 0; i < size; i++)
        ridge += damping * matrix[i * size + i] / (double)size;
    for (size_t i = 0; i < size; i++) {
        double *row = matrix + i * size;
        row[i] += ridge;
        for (size_t j = 0; j <= i; j++) {
            double rest = row[j];
            for (size_t k = 0; k < j; k++)
                rest -= row[k] * matrix[j * size + k];
            row[j] = j < i ? rest / matrix[j * size + j] : sqrt(fmax(rest, ridge));
        }
        for (size_t k = 0; k < i; k++)
            values[i] -= row[k] * values[k];
        values[i] /= row[i];
    }
    for (size_t i = size; i-- > 0;) {
        values[i] /= matrix[i * size + i];
        for (size_t k = 0; k < i; k++)
            values[k] -= matrix[i * size + k] * values[i];
    }
}

static float correlate(const hrtf_spectrum *a, const hrtf_spectrum *b) {
    return bell_hrtf_dot(a->real, b->real) + bell_hrtf_dot(a->imaginary, b->imaginary);
}

/// The Hilbert transform, for bins that lie halfway between those of a plain Fourier transform.
static void tabulate_minimum_phase(basis_fit *fit) {
    double cotangents[2 * BINS] = {0};
    for (int distance = 1; distance < 2 * BINS; distance += 2) {
        const double half_angle = 0.5 * BELL_PI * distance / BINS;
        cotangents[distance] = bell_cos(half_angle) / bell_sin(half_angle) / BINS;
    }
    for (int to = 0; to < BINS; to++)
        for (int from = 0; from < BINS; from++)
            fit->phase_from_levels[to][from] =
                (float)-(cotangents[to + from + 1] + cotangents[(to - from + 2 * BINS) % (2 * BINS)]);
}

static void set_up_response(const basis_fit *fit, const float *levels, response *ear) {
    for (uint32_t bin = 0; bin < BINS; bin++) {
        const double gain = bell_exp(levels[bin]), phase = bell_hrtf_dot(fit->phase_from_levels[bin], levels);
        ear->minimum_phase.real[bin] = (float)(gain * bell_cos(phase));
        ear->minimum_phase.imaginary[bin] = (float)(gain * bell_sin(phase));
    }
    ear->target = ear->minimum_phase;
    float powers[BINS];
    for (uint32_t bin = 0; bin < BINS; bin++)
        powers[bin] = bell_hrtf_bin_power(&ear->target, bin);
    bell_hrtf_smooth(ear->band_powers, powers);
    for (uint32_t bin = 0; bin < BINS; bin++) {
        const double hz = bell_hrtf_bin_hz(bin), per_octave = (hz < 18000 ? 1 : 0.1) * 1000 / (hz + 200);
        ear->importance[bin] = (float)(per_octave / (ear->band_powers[bin] + 1e-4));
    }
}

/// Makes the filters orthonormal, which leaves the space that they span unchanged and keeps the weights
/// small.
static void adopt_taps(basis_fit *fit) {
    for (uint32_t a = 0; a < FILTERS; a++) {
        for (uint32_t b = 0; b <= a; b++) {
            float overlap = 0;
            for (uint32_t tap = 0; tap < TAPS; tap++)
                overlap += fit->taps[a][tap] * fit->taps[b][tap];
            const float removed = b < a ? overlap : 1 - 1 / sqrtf(overlap);
            for (uint32_t tap = 0; tap < TAPS; tap++)
                fit->taps[a][tap] -= removed * fit->taps[b][tap];
        }
        const hrtf_spectrum *filters = fit->filters;
        bell_hrtf_combine(&fit->filters[a], fit->impulses, fit->taps[a], TAPS);
        for (uint32_t b = 0; b <= a; b++)
            for (uint32_t bin = 0; bin < BINS; bin++)
                fit->products[a][b][bin] = filters[a].real[bin] * filters[b].real[bin] +
                                           filters[a].imaginary[bin] * filters[b].imaginary[bin];
    }
}

static void fit_weights(const basis_fit *fit, response *ear) {
    hrtf_spectrum wanted;
    for (uint32_t bin = 0; bin < BINS; bin++) {
        wanted.real[bin] = ear->importance[bin] * ear->target.real[bin];
        wanted.imaginary[bin] = ear->importance[bin] * ear->target.imaginary[bin];
    }
    double matrix[FILTERS * FILTERS], weights[FILTERS];
    for (uint32_t a = 0; a < FILTERS; a++) {
        weights[a] = correlate(&wanted, &fit->filters[a]);
        for (uint32_t b = 0; b <= a; b++)
            matrix[a * FILTERS + b] = bell_hrtf_dot(ear->importance, fit->products[a][b]);
    }
    solve(matrix, weights, FILTERS, 1e-6);
    for (uint32_t a = 0; a < FILTERS; a++)
        ear->weights[a] = (float)weights[a];
}

/// Moves the target toward `reached`, at its own band levels. The pull that is left toward minimum phase
/// keeps neighbouring nodes in step, so that they do not cancel when they are blended.
static void relax_target(const basis_fit *fit, const hrtf_spectrum *reached, response *restrict ear) {
    const hrtf_spectrum *home = &ear->minimum_phase;
    hrtf_spectrum *target = &ear->target;
    float powers[BINS], band_powers[BINS];
    for (uint32_t bin = 0; bin < BINS; bin++) {
        const float freedom = fit->freedom[bin];
        target->real[bin] = home->real[bin] + freedom * (reached->real[bin] - home->real[bin]);
        target->imaginary[bin] =
            home->imaginary[bin] + freedom * (reached->imaginary[bin] - home->imaginary[bin]);
        powers[bin] = bell_hrtf_bin_power(target, bin);
    }
    bell_hrtf_smooth(band_powers, powers);
    for (uint32_t bin = 0; bin < BINS; bin++) {
        const float scale = sqrtf(ear->band_powers[bin] / (band_powers[bin] + 1e-20f));
        target->real[bin] *= scale;
        target->imaginary[bin] *= scale;
    }
}

/// The normal equations for a change in the filters' spectra, bin by bin.
typedef struct filter_equations {
    float overlaps[FILTERS][FILTERS][BINS];
    hrtf_spectrum errors[FILTERS];
} filter_equations;

static void add_equations(filter_equations *restrict sums, const response *ear,
                          const hrtf_spectrum *reached) {
    for (uint32_t a = 1; a < FILTERS; a++) {
        for (uint32_t bin = 0; bin < BINS; bin++) {
            const float share = ear->weights[a] * ear->importance[bin];
            sums->errors[a].real[bin] += share * (ear->target.real[bin] - reached->real[bin]);
            sums->errors[a].imaginary[bin] += share * (ear->target.imaginary[bin] - reached->imaginary[bin]);
        }
        for (uint32_t b = 1; b <= a; b++)
            for (uint32_t bin = 0; bin < BINS; bin++)
                sums->overlaps[a][b][bin] += ear->weights[a] * ear->weights[b] * ear->importance[bin];
    }
}

static size_t unknown(int filter, int tap) {
    return (size_t)((filter - 1) * (TAPS - 1) + tap - 1);
}

static void improve_filters(basis_fit *fit, const filter_equations *sums) {
    double changes[UNKNOWN_TAPS];
    for (int a = 1; a < FILTERS; a++) {
        for (int tap = 1; tap < TAPS; tap++)
            changes[unknown(a, tap)] = correlate(&sums->errors[a], &fit->impulses[tap]);
        for (int b = 1; b <= a; b++) {
            float by_lag[TAPS];
            for (int lag = 0; lag < TAPS; lag++)
                by_lag[lag] = bell_hrtf_dot(sums->overlaps[a][b], fit->impulses[lag].real);
            for (int i = 1; i < TAPS; i++)
                for (int j = 1; j < TAPS; j++)
                    fit->matrix[unknown(a, i) * UNKNOWN_TAPS + unknown(b, j)] = by_lag[abs(i - j)];
        }
    }
    solve(fit->matrix, changes, UNKNOWN_TAPS, 1e-5);
    for (int a = 1; a < FILTERS; a++)
        for (int tap = 1; tap < TAPS; tap++)
            fit->taps[a][tap] += (float)changes[unknown(a, tap)];
    adopt_taps(fit);
}

static void train_filters(basis_fit *fit) {
    for (uint32_t filter = 0; filter < FILTERS; filter++)
        fit->taps[filter][filter] = 1;
    adopt_taps(fit);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        filter_equations sums = {0};
        for (uint32_t i = 0; i < RESPONSES; i += TRAINING_STRIDE) {
            response *ear = &fit->responses[i];
            hrtf_spectrum reached;
            fit_weights(fit, ear);
            bell_hrtf_combine(&reached, fit->filters, ear->weights, FILTERS);
            if (round >= STRICT_ROUNDS)
                relax_target(fit, &reached, ear);
            add_equations(&sums, ear, &reached);
        }
        improve_filters(fit, &sums);
    }
}

static int16_t quantise(double value, double limit) {
    return (int16_t)floor(fmin(fmax(value, -limit), limit) + 0.5);
}

static void write_node(basis_fit *fit, const hrtf_cues *cues, response *ears, hrtf_node *node) {
    hrtf_spectrum reached[2];
    for (uint32_t side = 0; side < 2; side++) {
        response *ear = &ears[side];
        // Every node starts afresh, so that those which share a direction come out the same.
        ear->target = ear->minimum_phase;
        for (uint32_t round = 0; round < FINAL_ROUNDS; round++) {
            fit_weights(fit, ear);
            bell_hrtf_combine(&reached[side], fit->filters, ear->weights, FILTERS);
            relax_target(fit, &reached[side], ear);
        }
        for (uint32_t filter = 0; filter < FILTERS; filter++)
            node->weights[side * FILTERS + filter] =
                quantise(ear->weights[filter] * BELL_HRTF_WEIGHT_ONE, INT16_MAX);
    }
    // The filters themselves delay the shadowed ear a little.
    const double delay = cues->delay_microseconds - bell_hrtf_interaural_delay(&reached[0], &reached[1], 0);
    node->delay_microseconds = quantise(delay, BELL_HRTF_MAX_DELAY_MICROSECONDS);
}

bell_result bell_hrtf_fit_basis(const bell_allocator *allocator, const hrtf_cues *nodes, hrtf_model *model,
                                bell_error *error) {
    basis_fit *fit = bell_allocate_zeroed(allocator, 1, sizeof *fit);
    if (!fit)
        return BELL_FAIL_MEMORY(error, "fitting the HRTF");
    bell_hrtf_impulse_spectra(fit->impulses, TAPS, BELL_HRTF_MODEL_RATE);
    tabulate_minimum_phase(fit);
    for (uint32_t bin = 0; bin < BINS; bin++)
        fit->freedom[bin] = 0.9f * bell_clampf((float)(bell_hrtf_bin_hz(bin) - 1000) / 1000, 0, 1);
    for (uint32_t i = 0; i < RESPONSES; i++)
        set_up_response(fit, nodes[i / 2].levels[i % 2], &fit->responses[i]);

    train_filters(fit);
    for (uint32_t filter = 1; filter < FILTERS; filter++)
        for (uint32_t tap = 0; tap < TAPS; tap++)
            model->filters[filter - 1][tap] = quantise(fit->taps[filter][tap] * BELL_HRTF_TAP_ONE, INT16_MAX);
    for (uint32_t node = 0; node < BELL_HRTF_NODES; node++)
        write_node(fit, &nodes[node], &fit->responses[2 * node], &model->nodes[node]);
    bell_free(allocator, fit);
    return BELL_OK;
}
