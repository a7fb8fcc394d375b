// What the workloads share.
#include "bench.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define TURN_NS 40e6

static double read_clock(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

double cpu_ns(void) {
    return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

double wall_ns(void) {
    return read_clock(CLOCK_MONOTONIC);
}

// The first lap finds the caches full of the other side's data, so a turn has at least two.
static void take_turn(runner *side) {
    const double end = wall_ns() + TURN_NS;
    for (int lap = 0; lap < 2 || wall_ns() < end; lap++)
        side->best = fmin(side->best, side->lap(side->state));
}

void race(const bench_settings *settings, runner *runners, size_t count) {
    for (size_t i = 0; i < count; i++)
        runners[i].best = INFINITY;
    const double end = wall_ns() + settings->seconds * 1e9;
    do
        for (size_t i = 0; i < count; i++)
            take_turn(&runners[i]);
    while (wall_ns() < end);
}

// scripts/check_instructions.sh has callgrind count what is done inside a function of this name.
static double counted_lap(runner side) {
    return side.lap(side.state);
}

void count_lap(runner side) {
    // Called through this, it is neither inlined nor renamed.
    double (*volatile counted)(runner) = counted_lap;
    counted(side);
}

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}

void require(const bell_engine *engine, bell_result result) {
    if (result != BELL_OK)
        fail("%s", bell_last_error(engine)->message);
}

bell_engine *open_pulled_engine(bell_isa isa, const bell_allocator *allocator) {
    bell_engine_options options = bell_engine_defaults();
    options.output = BELL_OUTPUT_CALLBACK;
    options.sample_rate = RATE;
    options.isa = isa;
    options.allocator = allocator;
    bell_engine *engine;
    bell_error error;
    if (bell_open(&options, &engine, &error) != BELL_OK)
        fail("%s", error.message);
    return engine;
}

bell_status status_of(bell_engine *engine) {
    bell_status status = {.size = sizeof status};
    require(engine, bell_get_status(engine, &status));
    return status;
}

void render_block(bell_engine *engine, float *samples) {
    if (bell_render(engine, samples, BLOCK_FRAMES) != BELL_OK)
        fail("bell_render failed");
}

bell_clip loop_clip(bell_engine *engine, const float *samples, uint32_t frame_count) {
    bell_clip clip;
    require(engine, bell_clip_load_pcm(engine, samples, frame_count, 2, RATE, NULL, &clip));
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    require(engine, bell_play(engine, clip, &options, NULL));
    return clip;
}

FILE *create_temporary(char *path) {
    const int descriptor = mkstemp(path);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!file)
        fail("cannot write %s", path);
    return file;
}

void *allocate(size_t count, size_t item_bytes) {
    void *memory = calloc(count, item_bytes);
    if (!memory)
        fail("out of memory");
    return memory;
}

float uniform(uint32_t *seed, float low, float high) {
    *seed = *seed * 1664525U + 1013904223U;
    return low + (high - low) * (float)(*seed >> 8) * 0x1p-24f;
}

double energy(const float *samples, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (double)samples[i] * samples[i];
    return sum;
}
