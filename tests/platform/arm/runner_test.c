// The stand-in for cmocka counts every kind of failure, since all other tests here rest on that.
#include "support/test.h"

#define FAILURES(X)                                                                                          \
    X(truth, assert_true(state == NULL))                                                                     \
    X(falsehood, assert_false(state))                                                                        \
    X(null, assert_null(state))                                                                              \
    X(non_null, assert_non_null(*state))                                                                     \
    X(equal_numbers, assert_int_equal(1, (1ULL << 32) + 1))                                                  \
    X(unequal_numbers, assert_int_not_equal(1, 1))                                                           \
    X(range, assert_in_range(3, 1, 2))                                                                       \
    X(equal_strings, assert_string_equal("a", "ab"))                                                         \
    X(unequal_strings, assert_string_not_equal("a", "a"))                                                    \
    X(equal_memory, assert_memory_equal("ab", "ac", 2))                                                      \
    X(unequal_memory, assert_memory_not_equal("ab", "ac", 1))                                                \
    X(nan, assert_between(NAN, 0, 1))

#define DEFINE(name, check)                                                                                  \
    static void wrong_##name(void **state) {                                                                 \
        (void)state;                                                                                         \
        check;                                                                                               \
    }
#define LIST(name, check) cmocka_unit_test(wrong_##name),

FAILURES(DEFINE)

static int refuse(void **state) {
    return *state ? 0 : -1;
}

int main(void) {
    const struct CMUnitTest tests[] = {{"wrong_setup", NULL, refuse, NULL, NULL},
                                       {"wrong_teardown", NULL, NULL, refuse, NULL},
                                       FAILURES(LIST)};
    return cmocka_run_group_tests(tests, NULL, NULL) != sizeof tests / sizeof *tests;
}
