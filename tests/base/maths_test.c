// The portable elementary functions against the C library's.
#include "support/test.h"

#include "base/maths.h"
#include "base/random.h"

enum {
    TRIALS = 20000
};

// MinGW's sine takes whole turns off with the x87's pi, which is too short for a large angle. The first part
// of this one has so few bits that its product is exact.
static long double within_a_turn(double angle) {
    const long double turns = rint(angle / (2 * PI));
    return angle - turns * 0x1.921fb544p+2L - turns * 2.43084020260247689973e-10L;
}

static void sine_and_cosine_match_the_c_library(void **state) {
    (void)state;
    random_source random = {1};
    for (int i = 0; i < TRIALS; i++) {
        const double angle = bell_random_between(&random, -1, 1) * (i % 2 ? 7.0 : 1e6);
        assert_near(bell_sin(angle), sinl(within_a_turn(angle)), 1e-15);
        assert_near(bell_cos(angle), cosl(within_a_turn(angle)), 1e-15);
    }
}

static void arc_tangent_matches_in_every_quadrant(void **state) {
    (void)state;
    random_source random = {2};
    for (int i = 0; i < TRIALS; i++) {
        const double x = bell_random_between(&random, -9, 9), y = bell_random_between(&random, -9, 9);
        assert_near(bell_atan2(y, x), atan2(y, x), 2e-15);
    }
    assert_near(bell_atan2(0, 0), 0, 0);
}

static void powers_and_logarithms_match_the_c_library(void **state) {
    (void)state;
    random_source random = {3};
    for (int i = 0; i < TRIALS; i++) {
        const double x = bell_random_between(&random, -60, 60);
        assert_near(bell_exp2(x) / exp2(x), 1, 1e-15);
        assert_near(bell_log2(exp2(x)), x, 1e-14);
        assert_near(bell_pow(fabs(x), 1.5), pow(fabs(x), 1.5), 1e-11);
        assert_near(bell_db_from_gain(bell_gain_from_db(x)), x, 1e-13);
    }
}

static void exact_cases_are_exact(void **state) {
    (void)state;
    assert_near(bell_exp2(0), 1, 0);
    assert_near(bell_exp2(-3), 0.125, 0);
    assert_near(bell_log2(8), 3, 0);
    assert_near(bell_pow(0, 2), 0, 0);
    assert_near(bell_pow(0, 0), 1, 0);
    assert_near(bell_gain_from_db(-INFINITY), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_and_cosine_match_the_c_library),
        cmocka_unit_test(arc_tangent_matches_in_every_quadrant),
        cmocka_unit_test(powers_and_logarithms_match_the_c_library),
        cmocka_unit_test(exact_cases_are_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
