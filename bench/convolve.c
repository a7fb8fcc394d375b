// One stereo bus convolved with a long stereo response, against zita-convolver with all its threads counted.
//
// Bellcote's mean includes the voice that feeds the bus, the buses and bell_update; the peer only convolves.
// The worst block is the most, over the places in a cycle of blocks, of the least time taken at that place.
#include "bench.h"
#include "zita_peer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_ERROR_DB (-100.0)

enum {
    INPUT_FRAMES = 2 * RATE,
    CYCLE_BLOCKS = 1024 ///< A multiple of the longest partition of either side.
};

typedef struct signals {
    float *input, *response; ///< Interleaved stereo. The input loops.
    uint32_t response_frames;
} signals;

typedef struct convolution convolution;

struct convolution {
    const char *name;
    const signals *given;
    void (*process)(convolution *self); ///< Writes the block at `frame` to `output`.
    bell_engine *engine;                ///< Ours, or else
    zita_peer *peer;                    ///< the peer's.
    uint64_t frame;
    float output[2 * BLOCK_FRAMES];
    double least_ns[CYCLE_BLOCKS];
};

static signals make_signals(uint32_t response_frames) {
    const signals made = {allocate(INPUT_FRAMES, 2 * sizeof(float)),
                          allocate(response_frames, 2 * sizeof(float)), response_frames};
    uint32_t seed = 1;
    for (size_t i = 0; i < 2 * INPUT_FRAMES; i++)
        made.input[i] = uniform(&seed, -1, 1);
    for (size_t i = 0; i < 2 * (size_t)response_frames; i++)
        made.response[i] = uniform(&seed, -0.002f, 0.002f) * powf(0.001f, 0.5f * i / response_frames);
    return made;
}

static void step(convolution *side) {
    if (side->engine && side->frame % TICK_FRAMES < BLOCK_FRAMES)
        require(side->engine, bell_update(side->engine, 1.0 / TICKS_PER_SECOND));
    side->process(side);
    side->frame += BLOCK_FRAMES;
}

static double run_cycle(void *state) {
    const double start = cpu_ns();
    for (int block = 0; block < CYCLE_BLOCKS; block++)
        step(state);
    return (cpu_ns() - start) / CYCLE_BLOCKS;
}

// This is apart from run_cycle so that reading the clock adds nothing to the mean.
static double time_each_block(void *state) {
    convolution *side = state;
    double worst = 0;
    for (int block = 0; block < CYCLE_BLOCKS; block++) {
        const double start = wall_ns();
        side->process(side);
        side->least_ns[block] = fmin(side->least_ns[block], wall_ns() - start);
        side->frame += BLOCK_FRAMES;
        worst = fmax(worst, side->least_ns[block]);
    }
    return worst;
}

static void check_against_direct_convolution(const convolution *side) {
    const signals *given = side->given;
    double error = 0, total = 0;
    for (size_t i = 0; i < 2 * BLOCK_FRAMES; i++) {
        const uint64_t frame = side->frame - BLOCK_FRAMES + i / 2;
        double sum = 0;
        for (size_t lag = 0; lag < given->response_frames && lag <= frame; lag++)
            sum += (double)given->response[2 * lag + i % 2] *
                   given->input[2 * ((frame - lag) % INPUT_FRAMES) + i % 2];
        error += pow(side->output[i] - sum, 2);
        total += sum * sum;
    }
    const double error_db = 10 * log10(error / total);
    if (!(error_db < MAX_ERROR_DB))
        fail("%s differs from direct convolution by %.0f dB", side->name, error_db);
}

static void process_ours(convolution *self) {
    render_block(self->engine, self->output);
}

static convolution open_ours(const bench_settings *settings, const signals *given) {
    bell_engine *engine = open_pulled_engine(settings->isa, NULL);
    bell_effect_options effect = bell_effect_defaults(BELL_EFFECT_CONVOLUTION);
    effect.normalize = false;
    effect.wet = 1;
    effect.dry = 0;
    require(engine, bell_clip_load_pcm(engine, given->response, given->response_frames, 2, RATE, NULL,
                                       &effect.response));
    require(engine, bell_bus_add_effect(engine, bell_sfx_bus, &effect, NULL));
    loop_clip(engine, given->input, INPUT_FRAMES);
    return (convolution){.name = "Bellcote", .given = given, .process = process_ours, .engine = engine};
}

// A convolver may skip the partitions that no input has reached yet.
static void fill(convolution *side) {
    while (side->frame < side->given->response_frames)
        run_cycle(side);
}

static outcome count_cycle(convolution *ours) {
    fill(ours);
    count_lap((runner){.lap = run_cycle, .state = ours});
    return (outcome){0};
}

// Fills in the mean and the worst block of each side.
static void measure(const bench_settings *settings, convolution *sides, size_t count, runner *means,
                    runner *worsts) {
    for (size_t i = 0; i < count; i++) {
        means[i] = (runner){.lap = run_cycle, .state = &sides[i]};
        worsts[i] = (runner){.lap = time_each_block, .state = &sides[i]};
        for (int block = 0; block < CYCLE_BLOCKS; block++)
            sides[i].least_ns[block] = INFINITY;
        fill(&sides[i]);
    }
    race(&(bench_settings){.seconds = settings->seconds * 2 / 3}, means, count);
    race(&(bench_settings){.seconds = settings->seconds / 3}, worsts, count);
    for (size_t i = 0; i < count; i++)
        check_against_direct_convolution(&sides[i]);
}

#if BENCH_WITH_ZITA

static void process_peer(convolution *self) {
    zita_process(self->peer, self->given->input + 2 * (self->frame % INPUT_FRAMES), self->output);
}

static outcome compare(const bench_settings *settings, const convolution *ours) {
    const signals *given = ours->given;
    zita_peer *peer = zita_open(given->response, given->response_frames, BLOCK_FRAMES);
    if (!peer)
        fail("zita-convolver would not start");
    convolution sides[] = {*ours,
                           {.name = "zita-convolver", .given = given, .process = process_peer, .peer = peer}};
    runner means[2], worsts[2];
    measure(settings, sides, 2, means, worsts);
    zita_close(peer);
    outcome result = {
        .unit = "block",
        .ns = means[0].best,
        .peer_ns = means[1].best,
        .figures = {{"worst_block_ns", worsts[0].best}, {"peer_worst_block_ns", worsts[1].best}}};
    snprintf(result.peer, sizeof result.peer, "zita-convolver %d", zita_version());
    return result;
}

#else

static outcome compare(const bench_settings *settings, convolution *ours) {
    fputs("bench: this build lacks zita-convolver (Debian: libzita-convolver-dev), so there is no peer\n",
          stderr);
    runner mean, worst;
    measure(settings, ours, 1, &mean, &worst);
    return (outcome){.unit = "block", .ns = mean.best, .figures = {{"worst_block_ns", worst.best}}};
}

#endif

outcome run_convolve(const bench_settings *settings, uint32_t size) {
    const signals given = make_signals(size * RATE);
    convolution ours = open_ours(settings, &given);
    const outcome result = settings->is_counting ? count_cycle(&ours) : compare(settings, &ours);
    bell_close(ours.engine);
    free(given.input);
    free(given.response);
    return result;
}
