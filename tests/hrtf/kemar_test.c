// Holds the built-in head, as rendered, to the raw measurements that it was fitted to.
#include <mysofa.h> // First, because a field of its is named I, which <complex.h> defines.

#include "listening.h"

enum {
    DIRECTIONS = 710,
    BANDS = 20,
    POINTS_PER_BAND = 12
};

typedef struct cues {
    double band_db[2][BANDS];
    double microseconds;
} cues;

static bell_vec3 directions[DIRECTIONS];
static cues measured[DIRECTIONS];
static rig kemar;

/// The bands are the thirds of an octave from 200 Hz to 16 kHz.
static double band_hz(double band) {
    return 1000 * pow(2, (band - 7) / 3);
}

static cues cues_of(const float *left, const float *right, size_t count, double rate) {
    cues found = {.microseconds = interaural_microseconds(left, right, count, rate)};
    for (int ear = 0; ear < 2; ear++)
        for (int band = 0; band < BANDS; band++) {
            double power = 0;
            for (int point = 0; point < POINTS_PER_BAND; point++) {
                const double hz = band_hz(band - 0.5 + (point + 0.5) / POINTS_PER_BAND);
                power += hz * pow(cabs(transform_at(ear ? right : left, count, hz / rate)), 2);
            }
            found.band_db[ear][band] = 10 * log10(power);
        }
    return found;
}

static int read_measurements(void **state) {
    (void)state;
    int code;
    struct MYSOFA_HRTF *file = mysofa_load(KEMAR_SOFA, &code);
    if (!file || file->M != DIRECTIONS)
        return -1;
    for (size_t i = 0; i < DIRECTIONS; i++) {
        const float *angles = file->SourcePosition.values + 3 * i,
                    *left = file->DataIR.values + 2 * i * file->N;
        directions[i] = direction_at(-angles[0], angles[1]);
        measured[i] = cues_of(left, left + file->N, file->N, file->DataSamplingRate.values[0]);
    }
    mysofa_free(file);
    return 0;
}

/// Over every `stride`th direction, and the bands that fit below 0.41 times the rate.
static void check_accuracy(uint32_t rate, size_t stride) {
    rig_init(&kemar, BELL_HRTF_BUILT_IN, rate);
    double sums[BANDS] = {0}, squares[BANDS] = {0}, count = 0, worst_microseconds = 0;
    for (size_t i = 0; i < DIRECTIONS; i += stride) {
        const ear_responses response = rig_impulse(&kemar, directions[i], 0);
        const cues heard = cues_of(response.ears[0], response.ears[1], RESPONSE_FRAMES, rate);
        worst_microseconds = fmax(worst_microseconds, fabs(heard.microseconds - measured[i].microseconds));
        for (int ear = 0; ear < 2; ear++, count++)
            for (int band = 0; band < BANDS; band++) {
                const double difference = heard.band_db[ear][band] - measured[i].band_db[ear][band];
                sums[band] += difference;
                squares[band] += difference * difference;
            }
    }
    double variance = 0;
    int band = 0;
    for (; band < BANDS && band_hz(band + 0.5) < 0.41 * rate; band++)
        variance += squares[band] / count - pow(sums[band] / count, 2);
    print_message("%u Hz: %.2f dB RMS, interaural delay within %.0f us\n", rate, sqrt(variance / band),
                  worst_microseconds);
    assert_at_most(sqrt(variance / band), 0.9);
    assert_at_most(worst_microseconds, 50);
}

static void levels_and_delays_match_the_data_in_every_direction(void **state) {
    (void)state;
    check_accuracy(48000, 1);
}

static void other_rates_are_as_accurate(void **state) {
    (void)state;
    static const uint32_t rates[] = {8000, 22050, 44100, 96000, 192000};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++)
        check_accuracy(rates[i], 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(levels_and_delays_match_the_data_in_every_direction),
        cmocka_unit_test(other_rates_are_as_accurate),
    };
    return cmocka_run_group_tests(tests, read_measurements, NULL);
}
