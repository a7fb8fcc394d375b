// Runs tests as cmocka does: a failure ends one test, and its teardown still runs.
#include "cmocka.h"

#include <inttypes.h>
#include <setjmp.h>

typedef enum outcome {
    PASSED,
    SKIPPED,
    FAILED
} outcome;

static jmp_buf way_out;

void fail_at(const char *file, int line) {
    printf("at %s:%d\n", file, line);
    longjmp(way_out, FAILED);
}

void skip(void) {
    longjmp(way_out, SKIPPED);
}

void check_numbers(uint64_t a, uint64_t b, bool must_be_equal, const char *file, int line) {
    if ((a == b) == must_be_equal)
        return;
    printf("%" PRId64 " is %s%" PRId64 "\n", (int64_t)a, must_be_equal ? "not " : "", (int64_t)b);
    fail_at(file, line);
}

void check_strings(const char *a, const char *b, bool must_be_equal, const char *file, int line) {
    if ((strcmp(a, b) == 0) == must_be_equal)
        return;
    printf("\"%s\" is %s\"%s\"\n", a, must_be_equal ? "not " : "", b);
    fail_at(file, line);
}

static outcome attempt(void (*test)(void **state), int (*fixture)(void **state), void **state) {
    switch (setjmp(way_out)) {
    case PASSED:
        if (test)
            test(state);
        return fixture && fixture(state) != 0 ? FAILED : PASSED;
    case SKIPPED:
        return SKIPPED;
    default:
        return FAILED;
    }
}

static outcome run_test(const struct CMUnitTest *test) {
    void *state = test->initial_state;
    if (attempt(NULL, test->setup_func, &state) != PASSED)
        return FAILED;
    const outcome result = attempt(test->test_func, NULL, &state);
    return attempt(NULL, test->teardown_func, &state) == PASSED ? result : FAILED;
}

int run_tests(const struct CMUnitTest *tests, size_t count, bool has_group_fixture) {
    if (has_group_fixture) {
        printf("A group's own setup and teardown are not supported here.\n");
        return 1;
    }
    int failure_count = 0;
    for (size_t i = 0; i < count; i++) {
        const outcome result = run_test(&tests[i]);
        printf("%-8s%s\n",
               result == PASSED    ? "passed"
               : result == SKIPPED ? "skipped"
                                   : "FAILED",
               tests[i].name);
        fflush(stdout);
        failure_count += result == FAILED;
    }
    return failure_count;
}
