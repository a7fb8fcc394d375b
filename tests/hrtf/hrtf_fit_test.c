// Fits heads whose responses follow a formula, and refuses measurements that make no sense.
#include "listening.h"

#include "asset/hrtf/fit.h"
#include "support/mocks/counting_allocator.h"

enum {
    AZIMUTHS = 18,
    RINGS = 7,
    SHELL = AZIMUTHS * RINGS,
    COUNT = 2 * SHELL,
    FRAMES = 40,
    RATE = 96000
};

static bell_vec3 positions[COUNT];
static float responses[COUNT][2][FRAMES], delays[COUNT][2];
static hrtf_model model;
static counting_allocator counter;
static rig set;

/// The shadow is one zero: (1 + shadow z^-4), which dulls an ear that is turned away.
static double shadow(bell_vec3 direction, int ear) {
    return 0.45 * (ear ? -direction.x : direction.x);
}

/// A coarse grid at two distances. The near one has its ears swapped, so that any use of it shows. Part of
/// each delay is in the response, and the rest is given apart.
static hrtf_measurements shadowed_head(void) {
    memset(responses, 0, sizeof responses);
    counting_allocator_init(&counter);
    for (int i = 0; i < COUNT; i++) {
        const int ring = i % SHELL / AZIMUTHS;
        const bell_vec3 direction = direction_at(20 * i, 25 * (ring - 3));
        const float distance = i < SHELL ? 0.25f : 2;
        positions[i] = (bell_vec3){direction.x * distance, direction.y * distance, direction.z * distance};
        for (int ear = 0; ear < 2; ear++) {
            const int side = i < SHELL ? 1 - ear : ear, onset = (7 * i + 11 * ear) % 30;
            responses[i][ear][onset] = 50;
            responses[i][ear][onset + 4] = (float)(50 * shadow(direction, side));
            delays[i][ear] = (float)(100 - onset + 300e-6 * RATE * (side ? -direction.x : direction.x));
        }
    }
    return (hrtf_measurements){COUNT, FRAMES, RATE, positions, &responses[0][0][0], &delays[0][0]};
}

static void a_coarse_set_is_matched_between_its_measurements(void **state) {
    (void)state;
    const hrtf_measurements head = shadowed_head();
    assert_ok(bell_hrtf_fit(&counter.allocator, &head, &model, NULL));
    assert_int_equal(counter.live_bytes, 0);
    rig_init(&set, &model, 48000);
    for (int i = 0; i < 60; i++) {
        const bell_vec3 direction = direction_at(47 * i, 2 * i - 60);
        const ear_responses heard = rig_impulse(&set, direction, 0);
        // At low frequencies, a zero delays by 4 s / (1 + s) frames.
        const double s = shadow(direction, 0), own_frames = 4 * s / (1 + s) + 4 * s / (1 - s);
        assert_near(interaural_microseconds(heard.ears[0], heard.ears[1], RESPONSE_FRAMES, 48000),
                    600 * direction.x + 1e6 * own_frames / RATE, 30);
        for (int hz = 1000; hz <= 16000; hz *= 2) {
            const double complex late = cexp(-2 * I * PI * 4 * hz / RATE);
            assert_near(level_db(&heard, 0, hz / 48000.0) - level_db(&heard, 1, hz / 48000.0),
                        20 * log10(cabs(1 + s * late) / cabs(1 - s * late)), 0.7);
        }
    }
}

static void one_measurement_of_one_sample_gives_a_flat_head(void **state) {
    (void)state;
    counting_allocator_init(&counter);
    const hrtf_measurements head = {1, 1, 8000, &(bell_vec3){0, 1, 0}, (float[]){-1e-30f, 1e-30f}, NULL};
    assert_ok(bell_hrtf_fit(&counter.allocator, &head, &model, NULL));
    rig_init(&set, &model, 48000);
    const ear_responses heard = rig_impulse(&set, direction_at(100, -70), 0);
    for (int hz = 50; hz < 16000; hz *= 2)
        assert_near(level_db(&heard, 0, hz / 48000.0), -3.01, 0.3);
}

static void check_refused(const hrtf_measurements *head, bell_result code, const char *reason) {
    static const hrtf_model untouched;
    model = untouched;
    bell_error error;
    assert_result(bell_hrtf_fit(&counter.allocator, head, &model, &error), code);
    assert_contains(error.message, reason);
    assert_memory_equal(&model, &untouched, sizeof model);
    assert_int_equal(counter.live_bytes, 0);
}

static void bad_measurements_are_refused_by_name(void **state) {
    (void)state;
    hrtf_measurements head = shadowed_head();
    responses[9][1][39] = NAN;
    check_refused(&head, BELL_ERROR_FORMAT, "right response of measurement 9 is not finite");
    memset(responses[8][0], 0, sizeof responses[8][0]);
    check_refused(&head, BELL_ERROR_FORMAT, "left response of measurement 8 is silent");
    delays[7][1] = INFINITY;
    check_refused(&head, BELL_ERROR_FORMAT, "measurement 7 has a delay of inf");
    positions[6].y = NAN;
    check_refused(&head, BELL_ERROR_FORMAT, "measurement 6 has no usable direction");
    positions[5] = (bell_vec3){0, 0, 0};
    check_refused(&head, BELL_ERROR_FORMAT, "measurement 5 has no usable direction");
    head.rate = 0;
    check_refused(&head, BELL_ERROR_FORMAT, "sample rate is 0 Hz");
    head.count = 0;
    check_refused(&head, BELL_ERROR_FORMAT, "no responses");
}

static void each_refused_allocation_fails_cleanly(void **state) {
    (void)state;
    for (size_t number = 1; number <= 6; number++) {
        hrtf_measurements head = shadowed_head();
        head.count = 2;
        counter.refuse_number = number;
        check_refused(&head, BELL_ERROR_MEMORY, "no memory");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_coarse_set_is_matched_between_its_measurements),
        cmocka_unit_test(one_measurement_of_one_sample_gives_a_flat_head),
        cmocka_unit_test(bad_measurements_are_refused_by_name),
        cmocka_unit_test(each_refused_allocation_fails_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
