// What every test includes: cmocka, and checks on numbers that NaN cannot pass.
#ifndef TEST_SUPPORT_TEST_H
#define TEST_SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <bellcote/base.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// cmocka prints through msvcrt, which knows no %zu.
#ifdef _WIN32
#undef fail_msg
#undef print_error
#undef print_message
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__))
#define print_error(...) ((void)fprintf(stderr, __VA_ARGS__))
#define print_message(...) ((void)printf(__VA_ARGS__))
#endif

#define PI 3.14159265358979323846

#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define assert_near(value, expected, tolerance)                                                              \
    assert_between(value, (double)(expected) - (tolerance), (double)(expected) + (tolerance))
#define assert_at_most(value, high) assert_between(value, -INFINITY, high)
#define assert_at_least(value, low) assert_between(value, low, INFINITY)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
#define assert_result(call, expected) assert_string_equal(bell_result_name(call), bell_result_name(expected))
#define assert_ok(call) assert_result(call, BELL_OK)

/// Ends the test as skipped in a build that lacks an optional library, such as FLAC.
#define skip_without(library) (BELL_WITH_##library ? (void)0 : skip())

/// Ends the test as skipped there, because what it is about does not exist. The reason is printed.
#ifdef _WIN32
#define skip_on_windows(reason) (print_message("Not on Windows: %s\n", reason), skip())
#else
#define skip_on_windows(reason) ((void)0)
#endif

void check_between(double value, double low, double high, const char *text, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

#endif
