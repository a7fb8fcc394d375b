// Cars whose engines are four loops, crossfaded and pitched by an RPM that moves in every update. One side
// plays a tree for each car. The peer is Bellcote too, with the same loops as plain voices that the game
// steers by hand.
#include "wav.h"

#include <math.h>
#include <stdlib.h>

enum {
    LAYER_COUNT = 4,
    CLIP_FRAMES = 24000,
    LAP_TICKS = 30
};

typedef struct traffic {
    bell_engine *engine;
    bell_voice *voices; ///< One for each car, or one for each of its layers.
    uint32_t car_count, tick, frame;
    bool has_trees;
    double energy;
} traffic;

// Each layer's gain and rate are straight lines over the RPM, from 0 to 1. None is ever silent.
static float gain_of(uint32_t layer, float rpm) {
    return layer % 2 ? 0.2f + 0.8f * rpm : 1 - 0.8f * rpm;
}

static float rate_of(uint32_t layer, float rpm) {
    return 0.7f + 0.05f * (float)layer + 0.6f * rpm;
}

static float rpm_of(uint32_t car, uint32_t tick) {
    const uint32_t phase = (tick + 7 * car) % 200;
    return (float)(phase < 100 ? phase : 200 - phase) / 100;
}

static bell_vec3 position_of(uint32_t car, uint32_t tick) {
    return (bell_vec3){40 * rpm_of(3 * car, tick) - 20, 0, -2 - (float)(car % 20)};
}

static void steer(traffic *road) {
    bell_engine *engine = road->engine;
    for (uint32_t car = 0; car < road->car_count; car++) {
        const float rpm = rpm_of(car, road->tick);
        const bell_vec3 position = position_of(car, road->tick);
        if (road->has_trees) {
            require(engine, bell_voice_set_dial(engine, road->voices[car], "rpm", rpm, 0));
            require(engine, bell_voice_set_position(engine, road->voices[car], position));
        }
        for (uint32_t layer = 0; !road->has_trees && layer < LAYER_COUNT; layer++) {
            const bell_voice voice = road->voices[car * LAYER_COUNT + layer];
            require(engine, bell_voice_set_gain(engine, voice, gain_of(layer, rpm), 1.0f / TICKS_PER_SECOND));
            require(engine, bell_voice_set_rate(engine, voice, rate_of(layer, rpm), 1.0f / TICKS_PER_SECOND));
            require(engine, bell_voice_set_position(engine, voice, position));
        }
    }
}

static double play_lap(void *state) {
    traffic *road = state;
    float samples[2 * BLOCK_FRAMES];
    road->energy = 0;
    const double start = cpu_ns();
    for (uint32_t i = 0; i < LAP_TICKS; i++, road->tick++) {
        steer(road);
        require(road->engine, bell_update(road->engine, 1.0 / TICKS_PER_SECOND));
        for (; road->frame < TICK_FRAMES; road->frame += BLOCK_FRAMES) {
            render_block(road->engine, samples);
            road->energy += energy(samples, 2 * BLOCK_FRAMES);
        }
        road->frame -= TICK_FRAMES;
    }
    return (cpu_ns() - start) / LAP_TICKS;
}

static void declare_car(bell_engine *engine, const bell_clip *clips) {
    bell_shaped_point points[LAYER_COUNT][2][2];
    bell_variation variations[LAYER_COUNT][2];
    bell_node_options layers[LAYER_COUNT], root = bell_node_defaults(BELL_NODE_LAYERS);
    for (uint32_t layer = 0; layer < LAYER_COUNT; layer++) {
        for (uint32_t is_rate = 0; is_rate < 2; is_rate++) {
            for (uint32_t end = 0; end < 2; end++)
                points[layer][is_rate][end] = (bell_shaped_point){
                    (float)end, (is_rate ? rate_of : gain_of)(layer, (float)end), BELL_SHAPE_LINEAR};
            variations[layer][is_rate] =
                (bell_variation){.dial = "rpm",
                                 .points = points[layer][is_rate],
                                 .point_count = 2,
                                 .number = is_rate ? BELL_NODE_NUMBER_RATE : BELL_NODE_NUMBER_GAIN};
        }
        layers[layer] = bell_node_defaults(BELL_NODE_CLIP);
        layers[layer].clip = clips[layer];
        layers[layer].loop = true;
        layers[layer].variations = variations[layer];
        layers[layer].variation_count = 2;
    }
    root.nodes = layers;
    root.node_count = LAYER_COUNT;
    bell_cue_options cue = bell_cue_defaults();
    cue.sound = &root;
    require(engine, bell_dial_declare(engine, "rpm", NULL));
    require(engine, bell_cue_declare(engine, "car", &cue));
}

static void load_layers(bell_engine *engine, bell_clip *clips) {
    int16_t *noise = make_noise(LAYER_COUNT * CLIP_FRAMES);
    for (size_t i = 0; i < LAYER_COUNT * CLIP_FRAMES; i++)
        noise[i] /= 100;
    for (size_t layer = 0; layer < LAYER_COUNT; layer++)
        clips[layer] = load_sound(engine, (sound){noise + layer * CLIP_FRAMES, CLIP_FRAMES, 1, RATE});
    free(noise);
}

static traffic open_traffic(const bench_settings *settings, uint32_t car_count, bool has_trees) {
    bell_engine *engine = open_pulled_engine(settings->isa, NULL);
    const uint32_t voices_per_car = has_trees ? 1 : LAYER_COUNT;
    traffic road = {engine, allocate((size_t)car_count * voices_per_car, sizeof(bell_voice)), car_count,
                    .has_trees = has_trees};
    bell_clip clips[LAYER_COUNT];
    load_layers(engine, clips);
    declare_car(engine, clips);
    require(engine, bell_set_voice_budget(engine, car_count * voices_per_car));
    require(engine, bell_set_panning(engine, BELL_PANNING_EQUAL_POWER));
    for (uint32_t i = 0; i < car_count * voices_per_car; i++) {
        const uint32_t car = i / voices_per_car, layer = i % voices_per_car;
        bell_play_options play = bell_play_defaults();
        play.loop = true;
        play.placement = BELL_PLACEMENT_WORLD;
        play.source.position = position_of(car, 0);
        play.dials = &(bell_dial_value){"rpm", NULL, rpm_of(car, 0)};
        play.dial_count = has_trees;
        play.gain = has_trees ? 1 : gain_of(layer, rpm_of(car, 0));
        play.rate = has_trees ? 1 : rate_of(layer, rpm_of(car, 0));
        require(engine, has_trees ? bell_cue_play(engine, "car", &play, &road.voices[i])
                                  : bell_play(engine, clips[layer], &play, &road.voices[i]));
    }
    return road;
}

static void close_traffic(traffic *road) {
    if (status_of(road->engine).virtual_count || !(road->energy > 0))
        fail("some of the cars fell silent");
    bell_close(road->engine);
    free(road->voices);
}

outcome run_trees(const bench_settings *settings, uint32_t size) {
    if (settings->is_counting) {
        traffic road = open_traffic(settings, size, true);
        play_lap(&road);
        count_lap((runner){.lap = play_lap, .state = &road});
        close_traffic(&road);
        return (outcome){0};
    }
    traffic roads[] = {open_traffic(settings, size, true), open_traffic(settings, size, false)};
    runner runners[] = {{.lap = play_lap, .state = &roads[0]}, {.lap = play_lap, .state = &roads[1]}};
    for (int lap = 0; lap < 4; lap++)
        play_lap(&roads[lap % 2]);
    if (!(fabs(roads[0].energy / roads[1].energy - 1) < 1e-3))
        fail("the trees have %g of the energy of the plain voices", roads[0].energy / roads[1].energy);
    race(settings, runners, 2);
    close_traffic(&roads[0]);
    close_traffic(&roads[1]);
    return (outcome){.unit = "update",
                     .ns = runners[0].best,
                     .peer_ns = runners[1].best,
                     .peer = "plain voices, steered by hand",
                     .figures = {{"cost_ratio", runners[0].best / runners[1].best}}};
}
