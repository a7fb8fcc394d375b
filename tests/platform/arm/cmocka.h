// As much of cmocka's interface as the tests for ARM use, for targets that have no build of it.
#ifndef TEST_PLATFORM_ARM_CMOCKA_H
#define TEST_PLATFORM_ARM_CMOCKA_H

#include <bellcote/base.h>

#include <stdio.h>
#include <string.h>

struct CMUnitTest {
    const char *name;
    void (*test_func)(void **state);
    int (*setup_func)(void **state), (*teardown_func)(void **state);
    void *initial_state;
};

#define cmocka_unit_test_setup_teardown(test, setup, teardown)                                               \
    { #test, test, setup, teardown, NULL }
#define cmocka_unit_test(test) cmocka_unit_test_setup_teardown(test, NULL, NULL)

/// Returns how many tests failed. A group cannot have fixtures.
#define cmocka_run_group_tests(tests, setup, teardown)                                                       \
    run_tests(tests, sizeof(tests) / sizeof *(tests), (setup) != NULL || (teardown) != NULL)

#define print_message(...) printf(__VA_ARGS__)
#define print_error(...) printf(__VA_ARGS__)
#define _fail fail_at // NOLINT(bugprone-reserved-identifier): cmocka's name
#define fail_msg(...) (printf(__VA_ARGS__), printf("\n"), fail_at(__FILE__, __LINE__))

#define assert_true(condition) ((condition) ? (void)0 : fail_msg("false: %s", #condition))
#define assert_false(condition) assert_true(!(condition))
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_non_null(pointer) assert_true((uintptr_t)(pointer) != 0)
#define assert_ptr_equal(a, b) assert_true((const void *)(a) == (const void *)(b))
#define assert_int_equal(a, b) check_numbers((uint64_t)(a), (uint64_t)(b), true, __FILE__, __LINE__)
#define assert_int_not_equal(a, b) check_numbers((uint64_t)(a), (uint64_t)(b), false, __FILE__, __LINE__)
#define assert_in_range(value, low, high) assert_true(is_in_range(value, low, high))
#define assert_string_equal(a, b) check_strings(a, b, true, __FILE__, __LINE__)
#define assert_string_not_equal(a, b) check_strings(a, b, false, __FILE__, __LINE__)
#define assert_memory_equal(a, b, byte_count) assert_true(memcmp(a, b, byte_count) == 0)
#define assert_memory_not_equal(a, b, byte_count) assert_true(memcmp(a, b, byte_count) != 0)

static inline bool is_in_range(uint64_t value, uint64_t low, uint64_t high) {
    return value >= low && value <= high;
}

int run_tests(const struct CMUnitTest *tests, size_t count, bool has_group_fixture);
_Noreturn void fail_at(const char *file, int line);
_Noreturn void skip(void);
void check_numbers(uint64_t a, uint64_t b, bool must_be_equal, const char *file, int line);
void check_strings(const char *a, const char *b, bool must_be_equal, const char *file, int line);

#endif
