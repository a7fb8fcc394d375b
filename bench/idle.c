// What a bus with a filter and an echo costs once its sound has died away. There is no peer: the figure is
// the difference between an engine with such buses and one without, while each plays one voice elsewhere.
#include "bench.h"

#include <math.h>
#include <stdio.h>

enum {
    CLIP_FRAMES = 4096,
    LAP_TICKS = 60,
    SETTLING_LAPS = 30
};

static double play_lap(void *engine) {
    float samples[2 * BLOCK_FRAMES];
    const double start = cpu_ns();
    for (uint32_t frame = 0; frame < LAP_TICKS * TICK_FRAMES; frame += BLOCK_FRAMES) {
        if (frame % TICK_FRAMES < BLOCK_FRAMES)
            require(engine, bell_update(engine, 1.0 / TICKS_PER_SECOND));
        render_block(engine, samples);
    }
    const double cost = cpu_ns() - start;
    if (!(energy(samples, 2 * BLOCK_FRAMES) > 0))
        fail("Bellcote fell silent");
    return cost * BLOCK_FRAMES / (LAP_TICKS * TICK_FRAMES);
}

static void add_bus(bell_engine *engine, uint32_t index, bell_clip clip) {
    char name[32];
    snprintf(name, sizeof name, "bus %u", index);
    bell_play_options play = bell_play_defaults();
    require(engine, bell_bus_create(engine, name, bell_sfx_bus, &play.bus));
    const bell_effect_options filter = bell_effect_defaults(BELL_EFFECT_LOWPASS);
    const bell_effect_options echo = bell_effect_defaults(BELL_EFFECT_DELAY);
    require(engine, bell_bus_add_effect(engine, play.bus, &filter, NULL));
    require(engine, bell_bus_add_effect(engine, play.bus, &echo, NULL));
    require(engine, bell_play(engine, clip, &play, NULL));
}

static bell_engine *open_with_buses(const bench_settings *settings, uint32_t bus_count) {
    float noise[2 * CLIP_FRAMES];
    uint32_t seed = 1;
    for (size_t i = 0; i < 2 * CLIP_FRAMES; i++)
        noise[i] = uniform(&seed, -0.001f, 0.001f);
    bell_engine *engine = open_pulled_engine(settings->isa, NULL);
    require(engine, bell_set_voice_budget(engine, bus_count + 1));
    const bell_clip clip = loop_clip(engine, noise, CLIP_FRAMES);
    for (uint32_t i = 0; i < bus_count; i++)
        add_bus(engine, i, clip);
    for (int lap = 0; lap < SETTLING_LAPS; lap++)
        play_lap(engine);
    return engine;
}

outcome run_idle_buses(const bench_settings *settings, uint32_t size) {
    if (settings->is_counting) {
        bell_engine *engine = open_with_buses(settings, size);
        count_lap((runner){.lap = play_lap, .state = engine});
        bell_close(engine);
        return (outcome){0};
    }
    runner runners[] = {{.lap = play_lap, .state = open_with_buses(settings, size)},
                        {.lap = play_lap, .state = open_with_buses(settings, 0)}};
    race(settings, runners, 2);
    bell_close(runners[0].state);
    bell_close(runners[1].state);
    return (outcome){.unit = "idle bus and block",
                     .ns = fmax(0, runners[0].best - runners[1].best) / size,
                     .figures = {{"block_without_them_ns", runners[1].best}}};
}
