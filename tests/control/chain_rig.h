// An offline engine that renders in spans, and the sounds and effects that the tests of chains share.
#ifndef TEST_CONTROL_CHAIN_RIG_H
#define TEST_CONTROL_CHAIN_RIG_H

#include "support/effect_rig.h"
#include "support/mocks/counting_allocator.h"
#include "support/test.h"

#include <bellcote/bellcote.h>

enum {
    SECOND = 48000,
    SPAN = 4864, // About a tenth of a second, in whole blocks.
};

// A full-scale change that takes 10 ms moves by 0.002 a frame.
#define NO_CLICK 0.004

typedef struct stage {
    counting_allocator counter;
    bell_engine *engine;
    float left[SPAN], right[SPAN];
    double step; // The largest in `left`, counting the one from the span before.
} stage;

static inline int open_stage(void **state) {
    stage *on = *state = calloc(1, sizeof *on);
    counting_allocator_init(&on->counter);
    bell_engine_options options = bell_engine_defaults();
    options.output = BELL_OUTPUT_OFFLINE;
    options.allocator = &on->counter.allocator;
    return bell_open(&options, &on->engine, NULL);
}

static inline int close_stage(void **state) {
    stage *on = *state;
    bell_close(on->engine);
    const bool has_leaked = on->counter.live_bytes != 0;
    free(on);
    return -has_leaked;
}

// Renders some spans and keeps the last. Returns its peak.
static inline double run(stage *on, int span_count) {
    static float frames[SPAN][2];
    on->step = 0;
    while (span_count--) {
        const float last = on->left[SPAN - 1];
        assert_ok(bell_update(on->engine, (double)SPAN / SECOND));
        assert_ok(bell_render(on->engine, (float *)frames, SPAN));
        for (int i = 0; i < SPAN; i++) {
            on->left[i] = frames[i][0];
            on->right[i] = frames[i][1];
        }
        assert_true(isfinite(largest_of((float *)frames, 2 * SPAN)));
        on->step = fmax(on->step, fmax(largest_step_of(on->left, SPAN), fabsf(on->left[0] - last)));
    }
    return largest_of(on->left, SPAN);
}

static inline bell_voice play(stage *on, bell_bus bus, float level, bool loop) {
    const float samples[64] = {level};
    float steady[64];
    for (int i = 0; i < 64; i++)
        steady[i] = level;
    bell_clip clip;
    bell_voice voice;
    bell_play_options options = bell_play_defaults();
    options.bus = bus;
    options.loop = loop;
    assert_ok(bell_clip_load_pcm(on->engine, loop ? steady : samples, 64, 1, SECOND, NULL, &clip));
    assert_ok(bell_play(on->engine, clip, &options, &voice));
    assert_ok(bell_clip_release(on->engine, clip));
    return voice;
}

static inline bell_voice play_level(stage *on, bell_bus bus, float level) {
    return play(on, bus, level, true);
}

static inline bell_voice play_impulse(stage *on) {
    return play(on, bell_sfx_bus, 1, false);
}

static inline bell_effect add(stage *on, bell_effect_options options) {
    bell_effect effect;
    assert_ok(bell_bus_add_effect(on->engine, bell_sfx_bus, &options, &effect));
    return effect;
}

static inline bell_effect_options gain_of(float gain) {
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_GAIN);
    options.gain = gain;
    return options;
}

// One echo a span, each half the one before.
static inline bell_effect_options echoes(void) {
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_DELAY);
    options.time_seconds = (float)SPAN / SECOND;
    options.feedback = 0.5f;
    return options;
}

static inline bell_effect_options clip_at_a_quarter(void) {
    static const float curve[] = {-0.25f, -0.25f, -0.25f, -0.25f, 0, 0.25f, 0.25f, 0.25f, 0.25f};
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_SHAPER);
    options.curve = curve;
    options.curve_count = 9;
    return options;
}

static inline void set(stage *on, bell_effect effect, bell_parameter parameter, float value) {
    assert_ok(bell_effect_set(on->engine, effect, parameter, value, BELL_SMOOTH));
}

static inline void assert_glides_to(stage *on, double level) {
    run(on, 1);
    assert_at_most(on->step, NO_CLICK);
    assert_near(on->left[SPAN - 1], level, 1e-6);
}

static inline uint64_t fault_count(stage *on) {
    bell_status status = {.size = sizeof status};
    assert_ok(bell_update(on->engine, 0));
    assert_ok(bell_get_status(on->engine, &status));
    return status.fault_count;
}

#define STAGED(test) cmocka_unit_test_setup_teardown(test, open_stage, close_stage)

#endif
