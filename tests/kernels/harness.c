// Checks each variant of each kernel against plain C or, with --time, prints what a call costs.
#include "harness.h"

#include "base/memory.h"
#include "support/aligned.h"
#include "support/test.h"

#include <stdio.h>
#include <time.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, byte_count) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, byte_count) ((void)0)
#endif

#define FAMILY(cases) extern const kernel_case cases[];
#include "families.inc"
#undef FAMILY

static const kernel_case *const families[] = {
#define FAMILY(cases) cases,
#include "families.inc" // NOLINT(readability-duplicate-include): one list, expanded two ways
    NULL,
};

enum {
    SEED_COUNT = 200,
    TIMED_RUNS = 30,
    TIMED_CALLS = 500,
    MOST_BUFFERS = 32,
    GUARD_FLOATS = 64,
    GUARD_BYTE = 0xFF,
};

typedef struct guarded_buffer {
    float *memory;
    size_t start, count, total;
} guarded_buffer;

struct kernel_trial {
    random_source random;
    bool is_timed;
    uint32_t calls_made, buffer_count;
    double started_ns, call_ns;
    guarded_buffer buffers[MOST_BUFFERS];
};

random_source *trial_random(kernel_trial *trial) {
    return &trial->random;
}

uint64_t trial_number(kernel_trial *trial, uint64_t low, uint64_t high, uint64_t usual) {
    return trial->is_timed ? usual : low + bell_random_bits(&trial->random) % (high - low + 1);
}

static float *add_buffer(kernel_trial *trial, size_t count, size_t misalignment) {
    assert_true(trial->buffer_count < MOST_BUFFERS);
    const size_t start = GUARD_FLOATS + misalignment;
    const size_t byte_count = bell_align((start + count + GUARD_FLOATS) * sizeof(float));
    float *memory = aligned_take(BELL_ALIGNMENT, byte_count);
    if (!memory)
        abort();
    memset(memory, GUARD_BYTE, byte_count);
    for (size_t i = 0; i < count; i++)
        memory[start + i] = bell_random_between(&trial->random, -1, 1);
    ASAN_POISON_MEMORY_REGION(memory, byte_count);
    ASAN_UNPOISON_MEMORY_REGION(memory + start, count * sizeof(float));
    trial->buffers[trial->buffer_count++] =
        (guarded_buffer){memory, start, count, byte_count / sizeof(float)};
    return memory + start;
}

float *trial_floats(kernel_trial *trial, size_t count) {
    return add_buffer(trial, count, trial_number(trial, 0, 15, 0));
}

float *trial_aligned_floats(kernel_trial *trial, size_t count) {
    return add_buffer(trial, count, 0);
}

static double thread_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

// They touch one guard or the other.
const int16_t *trial_int16s(kernel_trial *trial, size_t count) {
    int16_t *samples = (int16_t *)trial_floats(trial, (count + 1) / 2) + trial_number(trial, 0, count % 2, 0);
    for (size_t i = 0; i < count; i++) {
        const int16_t sample = (int16_t)((int32_t)bell_random_below(trial_random(trial), 65536) - 32768);
        memcpy(samples + i, &sample, sizeof sample);
    }
    return samples;
}

bool trial_repeats(kernel_trial *trial) {
    if (!trial->is_timed)
        return trial->calls_made++ == 0;
    if (trial->calls_made == 0)
        trial->started_ns = thread_ns();
    if (trial->calls_made == TIMED_CALLS)
        trial->call_ns = (thread_ns() - trial->started_ns) / TIMED_CALLS;
    return trial->calls_made++ < TIMED_CALLS;
}

static kernel_trial run_trial(const kernel_case *subject, bell_isa isa, uint64_t seed, bool is_timed) {
    kernel_table kernels;
    bell_kernels_init(&kernels, isa);
    kernel_trial trial = {.random = {seed}, .is_timed = is_timed};
    subject->run(&trial, &kernels);
    for (uint32_t i = 0; i < trial.buffer_count; i++)
        ASAN_UNPOISON_MEMORY_REGION(trial.buffers[i].memory, trial.buffers[i].total * sizeof(float));
    return trial;
}

static void end_trial(kernel_trial *trial) {
    for (uint32_t i = 0; i < trial->buffer_count; i++)
        aligned_give_back(trial->buffers[i].memory);
}

static uint32_t bits_at(const guarded_buffer *buffer, size_t index) {
    uint32_t bits;
    memcpy(&bits, buffer->memory + index, sizeof bits);
    return bits;
}

static void compare(const kernel_trial *trial, const kernel_trial *plain, bell_isa isa, int seed) {
    assert_int_not_equal(trial->calls_made, 0);
    for (uint32_t number = 0; number < plain->buffer_count; number++) {
        const guarded_buffer *buffer = &trial->buffers[number];
        for (size_t i = 0; i < buffer->total; i++) {
            const bool is_guard = i < buffer->start || i >= buffer->start + buffer->count;
            const uint32_t expected = is_guard ? UINT32_MAX : bits_at(&plain->buffers[number], i);
            if (bits_at(buffer, i) != expected)
                fail_msg("%s, seed %d: float %td of %zu in buffer %u is %08x, not %08x", bell_isa_name(isa),
                         seed, (ptrdiff_t)(i - buffer->start), buffer->count, number, bits_at(buffer, i),
                         expected);
        }
    }
}

/// Plain C meets itself too, which checks its guards.
static void variants_match_plain_c(void **state) {
    for (int seed = 0; seed < SEED_COUNT; seed++) {
        kernel_trial plain = run_trial(*state, BELL_ISA_SCALAR, seed, false);
        for (bell_isa isa = BELL_ISA_SCALAR; bell_isa_name(isa); isa++) {
            if (!bell_isa_is_available(isa))
                continue;
            kernel_trial trial = run_trial(*state, isa, seed, false);
            compare(&trial, &plain, isa, seed);
            end_trial(&trial);
        }
        end_trial(&plain);
    }
}

static int check_case(const kernel_case *subject) {
    const struct CMUnitTest tests[] = {
        {.name = subject->name, .test_func = variants_match_plain_c, .initial_state = (void *)subject}};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

static void time_case(const kernel_case *subject) {
    printf("%-32s", subject->name);
    for (bell_isa isa = BELL_ISA_SCALAR; bell_isa_name(isa); isa++) {
        if (!bell_isa_is_available(isa))
            continue;
        double best_ns = INFINITY;
        for (int run = 0; run < TIMED_RUNS; run++) {
            kernel_trial trial = run_trial(subject, isa, run, true);
            best_ns = fmin(best_ns, trial.call_ns);
            end_trial(&trial);
        }
        printf("  %s %8.1f ns", bell_isa_name(isa), best_ns);
    }
    printf("\n");
}

int main(int argument_count, char **arguments) {
    const bool is_timed = argument_count > 1 && strcmp(arguments[1], "--time") == 0;
    const char *wanted = argument_count > 1 + is_timed ? arguments[1 + is_timed] : "";
    int case_count = 0, failure_count = 0;
    for (size_t family = 0; families[family]; family++) {
        for (const kernel_case *subject = families[family]; subject->name; subject++) {
            if (!strstr(subject->name, wanted))
                continue;
            case_count++;
            if (is_timed)
                time_case(subject);
            else
                failure_count += check_case(subject);
        }
    }
    if (case_count == 0) {
        fprintf(stderr, "No case is named like \"%s\".\nUsage: kernel_harness [--time] [PART_OF_NAME]\n",
                wanted);
        return 2;
    }
    return failure_count > 0;
}
