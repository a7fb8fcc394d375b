// Chains of effects on buses and voices, through the public API.
#include "base/random.h"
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

static int open_stage(void **state) {
    stage *on = *state = calloc(1, sizeof *on);
    counting_allocator_init(&on->counter);
    bell_engine_options options = bell_engine_defaults();
    options.output = BELL_OUTPUT_OFFLINE;
    options.allocator = &on->counter.allocator;
    return bell_open(&options, &on->engine, NULL);
}

static int close_stage(void **state) {
    stage *on = *state;
    bell_close(on->engine);
    const bool has_leaked = on->counter.live_bytes != 0;
    free(on);
    return -has_leaked;
}

// Renders some spans and keeps the last. Returns its peak.
static double run(stage *on, int span_count) {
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

static bell_voice play(stage *on, bell_bus bus, float level, bool loop) {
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

static bell_voice play_level(stage *on, bell_bus bus, float level) {
    return play(on, bus, level, true);
}

static bell_voice play_impulse(stage *on) {
    return play(on, bell_sfx_bus, 1, false);
}

static bell_effect add(stage *on, bell_effect_options options) {
    bell_effect effect;
    assert_ok(bell_bus_add_effect(on->engine, bell_sfx_bus, &options, &effect));
    return effect;
}

static bell_effect_options gain_of(float gain) {
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_GAIN);
    options.gain = gain;
    return options;
}

// One echo a span, each half the one before.
static bell_effect_options echoes(void) {
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_DELAY);
    options.time_seconds = (float)SPAN / SECOND;
    options.feedback = 0.5f;
    return options;
}

static bell_effect_options clip_at_a_quarter(void) {
    static const float curve[] = {-0.25f, -0.25f, -0.25f, -0.25f, 0, 0.25f, 0.25f, 0.25f, 0.25f};
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_SHAPER);
    options.curve = curve;
    options.curve_count = 9;
    return options;
}

static void set(stage *on, bell_effect effect, bell_parameter parameter, float value) {
    assert_ok(bell_effect_set(on->engine, effect, parameter, value, BELL_SMOOTH));
}

static void assert_glides_to(stage *on, double level) {
    run(on, 1);
    assert_at_most(on->step, NO_CLICK);
    assert_near(on->left[SPAN - 1], level, 1e-6);
}

static uint64_t fault_count(stage *on) {
    bell_status status = {.size = sizeof status};
    assert_ok(bell_update(on->engine, 0));
    assert_ok(bell_get_status(on->engine, &status));
    return status.fault_count;
}

static void an_effect_added_in_silence_is_in_from_the_first_frame(void **state) {
    stage *on = *state;
    run(on, 1);
    add(on, gain_of(0.5f));
    const bell_effect_options quarter = gain_of(0.25f);
    assert_ok(bell_voice_add_effect(on->engine, play_impulse(on), &quarter, NULL));
    run(on, 1);
    assert_near(on->left[0], 0.125, 0);
    assert_near(on->right[0], 0.125, 0);
}

static void edits_while_playing_make_no_click(void **state) {
    stage *on = *state;
    const bell_voice voice = play_level(on, bell_sfx_bus, 0.8f);
    run(on, 1);
    const bell_effect half = add(on, gain_of(0.5f));
    assert_glides_to(on, 0.4);
    const bell_effect clipper = add(on, clip_at_a_quarter());
    assert_glides_to(on, 0.25);
    assert_ok(bell_effect_move(on->engine, clipper, 0));
    assert_glides_to(on, 0.125);
    set(on, clipper, BELL_PARAMETER_BYPASS, 1);
    assert_glides_to(on, 0.4);
    const bell_effect_options other_type = clip_at_a_quarter();
    assert_ok(bell_effect_set_options(on->engine, half, &other_type, BELL_SMOOTH));
    assert_glides_to(on, 0.25);
    assert_ok(bell_effect_remove(on->engine, half, BELL_SMOOTH));
    assert_glides_to(on, 0.8);
    const bell_effect_options quarter = gain_of(0.25f);
    assert_ok(bell_voice_add_effect(on->engine, voice, &quarter, NULL));
    assert_glides_to(on, 0.2);
}

static void a_jump_and_a_ramp_in_one_update_both_happen(void **state) {
    stage *on = *state;
    const bell_effect effect = add(on, gain_of(1));
    play_level(on, bell_sfx_bus, 1);
    run(on, 1);
    assert_ok(bell_effect_set(on->engine, effect, BELL_PARAMETER_GAIN, 0, 0));
    assert_ok(bell_effect_set(on->engine, effect, BELL_PARAMETER_GAIN, 0.5f, 0.05f));
    run(on, 1);
    for (int i = 0; i < SPAN; i++)
        assert_near(on->left[i], fmin(i / 4800.0, 0.5), 1e-6);
}

static void a_ramp_runs_on_while_its_bus_is_idle(void **state) {
    stage *on = *state;
    assert_ok(bell_effect_set(on->engine, add(on, gain_of(1)), BELL_PARAMETER_GAIN, 0, 4.0f * SPAN / SECOND));
    run(on, 1);
    play_impulse(on);
    assert_near(run(on, 1), 0.75, 1e-6);
}

static void a_full_chain_runs_in_order_and_refuses_one_more(void **state) {
    stage *on = *state;
    bell_effect added[BELL_MAX_EFFECTS], listed[BELL_MAX_EFFECTS];
    for (int i = 0; i < BELL_MAX_EFFECTS; i++)
        added[i] = add(on, gain_of(0.99f));
    const bell_effect_options options = gain_of(1);
    assert_result(bell_bus_add_effect(on->engine, bell_sfx_bus, &options, NULL), BELL_ERROR_LIMIT);
    size_t count;
    assert_ok(bell_bus_list_effects(on->engine, bell_sfx_bus, listed, BELL_MAX_EFFECTS, &count));
    assert_int_equal(count, BELL_MAX_EFFECTS);
    assert_memory_equal(listed, added, sizeof added);
    play_impulse(on);
    assert_near(run(on, 1), pow(0.99, BELL_MAX_EFFECTS), 1e-6);
}

static void a_tail_outlasts_edits_around_it_and_its_own_removal(void **state) {
    stage *on = *state;
    const bell_effect other = add(on, gain_of(1));
    const bell_effect delay = add(on, echoes());
    play_impulse(on);
    run(on, 1);
    assert_ok(bell_effect_move(on->engine, other, 1));
    assert_near(run(on, 1), 0.5, 1e-6);
    const size_t bytes_with_line = on->counter.live_bytes;
    assert_ok(bell_effect_remove(on->engine, delay, BELL_SMOOTH));
    assert_result(bell_effect_remove(on->engine, delay, 0), BELL_ERROR_STALE);
    for (int echo = 2; echo < 30; echo++)
        assert_near(run(on, 1), pow(0.5, echo), pow(0.5, echo) * 1e-5);
    assert_near(run(on, 30), 0, 0);
    // The line holds a second of stereo, and the engine's own buffers have grown a little meanwhile.
    assert_at_most(on->counter.live_bytes, bytes_with_line - 0.9 * sizeof(float) * 2 * SECOND);
}

static void a_voice_lasts_until_its_tail_has_rung_out(void **state) {
    stage *on = *state;
    const bell_voice voice = play_impulse(on);
    const bell_effect_options options = echoes();
    bell_effect effect;
    assert_ok(bell_voice_add_effect(on->engine, voice, &options, &effect));
    assert_near(run(on, 6), pow(0.5, 5), 1e-7);
    assert_true(bell_voice_is_alive(on->engine, voice));
    assert_near(run(on, 40), 0, 0);
    assert_false(bell_voice_is_alive(on->engine, voice));
    assert_result(bell_effect_set(on->engine, effect, BELL_PARAMETER_WET, 0, 0), BELL_ERROR_STALE);
}

static void a_stereo_response_widens_a_mono_voice_and_outlives_its_clip(void **state) {
    stage *on = *state;
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_CONVOLUTION);
    options.normalize = false;
    assert_ok(bell_clip_load_pcm(on->engine, (const float[]){0.5f, 0, 0, 0.25f}, 2, 2, SECOND, NULL,
                                 &options.response));
    assert_ok(bell_voice_add_effect(on->engine, play_impulse(on), &options, NULL));
    assert_ok(bell_clip_release(on->engine, options.response));
    run(on, 1);
    assert_near(on->left[0], 0.5, 1e-6);
    assert_near(on->right[0], 0, 1e-6);
    assert_near(on->right[1], 0.25, 1e-6);
    assert_result(bell_bus_add_effect(on->engine, bell_sfx_bus, &options, NULL), BELL_ERROR_STALE);
}

static void widening_a_playing_voice_makes_no_click(void **state) {
    stage *on = *state;
    const bell_effect_options half = gain_of(0.5f);
    bell_effect_options pan = bell_effect_defaults(BELL_EFFECT_PAN);
    pan.pan = 1;
    for (int is_panned = 0; is_panned < 2; is_panned++) {
        const bell_voice voice = play_level(on, bell_sfx_bus, 0.8f);
        if (is_panned)
            assert_ok(bell_voice_set_pan(on->engine, voice, 0, 0));
        assert_ok(bell_voice_add_effect(on->engine, voice, &half, NULL));
        run(on, 1);
        assert_ok(bell_voice_add_effect(on->engine, voice, &pan, NULL));
        assert_glides_to(on, 0);
        assert_at_least(on->right[SPAN - 1], 0.28);
        assert_ok(bell_voice_stop(on->engine, voice, 0));
    }
}

static void a_voice_that_was_virtual_comes_back_with_its_values_and_no_old_tail(void **state) {
    stage *on = *state;
    const bell_voice voice = play_level(on, bell_sfx_bus, 0.25f);
    const bell_effect_options options = echoes();
    bell_effect delay;
    assert_ok(bell_voice_add_effect(on->engine, voice, &options, &delay));
    assert_near(run(on, 2), 0.375, 1e-6);
    assert_ok(bell_set_voice_budget(on->engine, 0));
    assert_near(run(on, 3), 0, 0);
    set(on, delay, BELL_PARAMETER_DRY, 2);
    run(on, 1);
    assert_ok(bell_set_voice_budget(on->engine, 1));
    assert_near(run(on, 1), 0.5, 1e-6);
    assert_at_most(on->step, NO_CLICK);
}

typedef enum interruption {
    SLOW_PAUSE,
    PAUSE,
    PAUSE_AND_SEEK,
    NO_BUDGET,
    NO_GAIN,
    NO_GAIN_AND_SEEK,
    PAUSE_WITH_NO_BUDGET,
    INTERRUPTION_COUNT
} interruption;

static bell_result interrupt(stage *on, bell_voice voice, interruption way, bool is_on) {
    if (way == NO_BUDGET || way == PAUSE_WITH_NO_BUDGET)
        assert_ok(bell_set_voice_budget(on->engine, !is_on));
    if (way == NO_BUDGET)
        return BELL_OK;
    if (way == PAUSE_WITH_NO_BUDGET && is_on)
        run(on, 3);
    if ((way == PAUSE_AND_SEEK || way == NO_GAIN_AND_SEEK) && !is_on)
        assert_ok(bell_voice_seek(on->engine, voice, 0.001, BELL_SMOOTH));
    if (way == NO_GAIN || way == NO_GAIN_AND_SEEK)
        return bell_voice_set_gain(on->engine, voice, (float)!is_on, BELL_SMOOTH);
    return bell_voice_set_paused(on->engine, voice, is_on, way == SLOW_PAUSE ? 0.05f : BELL_SMOOTH);
}

static void late_effects_do_not_replay_the_edges_of_a_pause_or_a_virtual_spell(void **state) {
    stage *on = *state;
    const bell_effect_options late[] = {echoes(), bell_effect_defaults(BELL_EFFECT_COMPRESSOR)};
    for (size_t i = 0; i < 2; i++) {
        const bell_voice voice = play_level(on, bell_sfx_bus, 0.25f);
        assert_ok(bell_voice_add_effect(on->engine, voice, &late[i], NULL));
        run(on, 20);
        for (interruption way = 0; way < INTERRUPTION_COUNT; way++) {
            assert_ok(interrupt(on, voice, way, true));
            assert_near(run(on, 3), 0, 0);
            assert_at_most(on->step, NO_CLICK);
            assert_ok(interrupt(on, voice, way, false));
            assert_true(run(on, 3) > 0.1);
            assert_at_most(on->step, NO_CLICK);
        }
        assert_ok(bell_voice_stop(on->engine, voice, 0));
    }
}

// Noise through every built-in effect that needs no table, with a ramp under way.
static void render_all_effects(bell_isa isa, uint32_t rate, uint32_t channel_count, float *frames,
                               uint32_t frame_count) {
    bell_engine_options setup = bell_engine_defaults();
    setup.output = BELL_OUTPUT_OFFLINE;
    setup.isa = isa;
    setup.sample_rate = rate;
    setup.channel_count = channel_count;
    bell_engine *engine;
    bell_clip clip;
    assert_ok(bell_open(&setup, &engine, NULL));
    fill_with_noise(frames, frame_count, 1, 1);
    assert_ok(bell_clip_load_pcm(engine, frames, frame_count / 2, 2, rate, NULL, &clip));
    for (bell_effect_type type = 0; bell_effect_type_name(type); type++) {
        bell_effect_options options = bell_effect_defaults(type);
        options.response = clip;
        options.decay_seconds = options.length_seconds = options.time_seconds = 0.01f;
        options.gain_db = 3;
        bell_effect effect;
        if (type == BELL_EFFECT_IIR || type == BELL_EFFECT_SHAPER || type == BELL_EFFECT_CUSTOM)
            continue;
        assert_ok(bell_bus_add_effect(engine, bell_master_bus, &options, &effect));
        assert_ok(bell_effect_set(engine, effect, BELL_PARAMETER_DRY, 0.5f, 0.02f));
    }
    assert_ok(bell_play(engine, clip, NULL, NULL));
    assert_ok(bell_update(engine, 0));
    assert_ok(bell_render(engine, frames, frame_count));
    bell_close(engine);
}

static void every_instruction_set_gives_the_same_bits(void **state) {
    (void)state;
    static float expected[BELL_MAX_CHANNELS * SPAN], frames[BELL_MAX_CHANNELS * SPAN];
    const uint32_t rates[] = {8000, 44100, 192000}, channel_counts[] = {1, 2, 8};
    for (int i = 0; i < 3; i++) {
        render_all_effects(BELL_ISA_SCALAR, rates[i], channel_counts[i], expected, SPAN);
        assert_between(largest_of(expected, channel_counts[i] * SPAN), 1e-4, 10);
        for (bell_isa isa = BELL_ISA_SSE2; bell_isa_name(isa); isa++) {
            if (!bell_isa_is_available(isa))
                continue;
            render_all_effects(isa, rates[i], channel_counts[i], frames, SPAN);
            assert_memory_equal(frames, expected, channel_counts[i] * SPAN * sizeof(float));
        }
    }
}

static void a_new_reverb_shape_takes_over_without_leaking_the_dry_signal(void **state) {
    stage *on = *state;
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_REVERB);
    options.dry = 0;
    options.pre_delay_seconds = 0.5f;
    options.decay_seconds = 0.2f;
    const bell_effect reverb = add(on, options);
    const bell_voice voice = play_level(on, bell_sfx_bus, 1);
    run(on, 1);
    set(on, reverb, BELL_PARAMETER_DECAY, 0.1f);
    assert_ok(bell_voice_stop(on->engine, voice, 0.05f));
    assert_at_most(run(on, 1), 1e-6);
    // Only the old response is long enough to reach this span.
    assert_at_least(run(on, 6), 1e-6);
}

static void reshaping_on_every_update_keeps_memory_bounded(void **state) {
    stage *on = *state;
    const bell_effect delay = add(on, echoes());
    play_level(on, bell_sfx_bus, 0.1f);
    run(on, 10);
    const size_t bytes_for_one = on->counter.live_bytes;
    for (int i = 0; i < 200; i++) {
        set(on, delay, BELL_PARAMETER_MAX_TIME, 1 + (float)(i % 2 + 1) / 100);
        run(on, i % 3 == 0);
        assert_at_most(on->step, NO_CLICK);
    }
    // Of the 200 lines, three an update await render's word for two updates, and up to four are leaving.
    assert_at_most(on->counter.peak_bytes, bytes_for_one + 10 * sizeof(float) * 2 * SECOND);
}

static void one_call_ducks_music_under_dialogue(void **state) {
    stage *on = *state;
    assert_ok(bell_bus_duck(on->engine, bell_music_bus, bell_voice_bus, 12, NULL));
    play_level(on, bell_music_bus, 0.5f);
    assert_near(run(on, 1), 0.5, 0);
    const bell_voice line = play_level(on, bell_voice_bus, 0.1f);
    assert_near(run(on, 3), 0.1 + 0.5 * pow(10, -12 / 20.0), 1e-6);
    assert_ok(bell_voice_stop(on->engine, line, BELL_SMOOTH));
    assert_near(run(on, 10), 0.5, 1e-6);
    assert_at_most(on->step, NO_CLICK);

    assert_result(bell_bus_duck(on->engine, bell_sfx_bus, bell_master_bus, 6, NULL), BELL_ERROR_CYCLE);
    assert_result(bell_bus_duck(on->engine, bell_sfx_bus, bell_sfx_bus, 6, NULL), BELL_ERROR_CYCLE);
}

static void mistakes_are_named_and_change_nothing(void **state) {
    stage *on = *state;
    bell_effect_options options = gain_of(0.5f);
    options.name = "trim";
    const bell_effect effect = add(on, options);
    assert_result(bell_bus_add_effect(on->engine, bell_sfx_bus, &options, NULL), BELL_ERROR_EXISTS);
    assert_result(bell_effect_set(on->engine, effect, BELL_PARAMETER_Q, 1, 0), BELL_ERROR_ARGUMENT);
    assert_contains(bell_last_error(on->engine)->message, "a gain effect has no q");
    assert_result(bell_effect_set(on->engine, effect, BELL_PARAMETER_GAIN, NAN, 0), BELL_ERROR_ARGUMENT);
    assert_result(bell_effect_set(on->engine, effect, BELL_PARAMETER_GAIN, 1, NAN), BELL_ERROR_ARGUMENT);
    assert_result(bell_effect_move(on->engine, effect, 1), BELL_ERROR_ARGUMENT);
    options = bell_effect_defaults(BELL_EFFECT_COMPRESSOR);
    options.side_chain = "vioce";
    assert_result(bell_effect_set_options(on->engine, effect, &options, 0), BELL_ERROR_NOT_FOUND);
    assert_result(bell_effect_remove(NULL, effect, 0), BELL_ERROR_ARGUMENT);
    bell_effect found;
    float gain;
    assert_ok(bell_bus_find_effect(on->engine, bell_sfx_bus, "trim", &found));
    assert_ok(bell_effect_get(on->engine, found, BELL_PARAMETER_GAIN, &gain));
    assert_near(gain, 0.5, 0);
    assert_ok(bell_effect_get_options(on->engine, found, &options));
    assert_string_equal(options.name, "trim");
    play_impulse(on);
    assert_near(run(on, 1), 0.5, 0);
}

static void running_out_of_memory_at_any_point_changes_nothing(void **state) {
    stage *on = *state;
    play_level(on, bell_sfx_bus, 0.5f);
    run(on, 1);
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_REVERB);
    options.name = "room";
    options.decay_seconds = 0.05f;
    bell_result result = BELL_ERROR_MEMORY;
    for (size_t nth = 1; result != BELL_OK; nth++) {
        assert_result(result, BELL_ERROR_MEMORY);
        assert_near(run(on, 1), 0.5, 0);
        on->counter.refuse_number = on->counter.allocation_count + nth;
        result = bell_bus_add_effect(on->engine, bell_sfx_bus, &options, NULL);
        on->counter.refuse_number = 0;
    }
    run(on, 1);
    assert_at_least(fabs(on->left[SPAN - 1] - 0.5), 1e-4);
}

static void a_zero_reverb_time_is_refused_and_the_reverb_works_afterwards(void **state) {
    stage *on = *state;
    const bell_effect reverb = add(on, bell_effect_defaults(BELL_EFFECT_REVERB));
    const bell_voice voice = play_level(on, bell_sfx_bus, 0.5f);
    run(on, 1);
    assert_result(bell_effect_set(on->engine, reverb, BELL_PARAMETER_DECAY, 0, 0), BELL_ERROR_ARGUMENT);
    assert_contains(bell_last_error(on->engine)->message, "decay");
    set(on, reverb, BELL_PARAMETER_DECAY, 1.5f);
    assert_near(run(on, 1), 0.5, 0.2);
    assert_ok(bell_voice_stop(on->engine, voice, BELL_SMOOTH));
    assert_between(run(on, 3), 1e-4, 0.2);
}

static bool spoil_on_request(const bell_custom_block *block) {
    int *bad_blocks = block->user;
    if (*bad_blocks > 0) {
        block->samples[7] = NAN;
        --*bad_blocks;
    }
    return false;
}

static void an_effect_that_emits_nan_harms_nothing_else_and_recovers(void **state) {
    stage *on = *state;
    int bad_blocks = 0;
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_CUSTOM);
    options.process = spoil_on_request;
    options.user = &bad_blocks;
    add(on, options);
    play_level(on, bell_sfx_bus, 0.5f);
    play_level(on, bell_music_bus, 0.25f);
    run(on, 1);
    bad_blocks = 1;
    run(on, 1);
    for (int i = 0; i < SPAN; i++)
        assert_near(on->left[i], i < BELL_BLOCK_FRAMES ? 0.25 : 0.75, 0);
    assert_int_equal(fault_count(on), 1);
}

// A clip cannot hold NaN, but two huge samples add up to infinity.
static void infinity_in_a_reverbs_input_does_not_poison_it(void **state) {
    stage *on = *state;
    add(on, bell_effect_defaults(BELL_EFFECT_REVERB));
    play(on, bell_sfx_bus, 3e38f, false);
    play(on, bell_sfx_bus, 3e38f, false);
    assert_at_most(run(on, 1), 1);
    assert_int_equal(fault_count(on), 1);
    play_impulse(on);
    assert_between(run(on, 2), 1e-5, 0.1);
}

static bool count_blocks(const bell_custom_block *block) {
    ++*(int *)block->user;
    return false;
}

static void tails_reach_exact_zero_and_then_cost_nothing(void **state) {
    stage *on = *state;
    int block_count = 0;
    bell_effect_options counter = bell_effect_defaults(BELL_EFFECT_CUSTOM);
    counter.process = count_blocks;
    counter.user = &block_count;
    add(on, bell_effect_defaults(BELL_EFFECT_REVERB));
    add(on, echoes());
    add(on, bell_effect_defaults(BELL_EFFECT_HIGHPASS));
    add(on, counter);
    play_impulse(on);
    assert_at_least(run(on, 10), 1e-6);
    assert_near(run(on, 60), 0, 0);
    block_count = 0;
    assert_near(run(on, 200), 0, 0);
    assert_int_equal(block_count, 0);
}

static void a_tail_does_not_wait_behind_a_bypass_or_a_mute(void **state) {
    stage *on = *state;
    const bell_effect reverb = add(on, bell_effect_defaults(BELL_EFFECT_REVERB));
    for (int mutes = 0; mutes < 2; mutes++) {
        play_impulse(on);
        assert_at_least(run(on, 2), 1e-4);
        for (int is_off = 1; is_off >= 0; is_off--) {
            if (mutes)
                assert_ok(bell_bus_set_muted(on->engine, bell_sfx_bus, is_off, BELL_SMOOTH));
            else
                set(on, reverb, BELL_PARAMETER_BYPASS, (float)is_off);
            assert_near(run(on, is_off ? 20 : 1), 0, 0);
        }
    }
}

static void a_whole_chain_is_replaced_all_or_nothing_and_what_stays_keeps_its_tail(void **state) {
    stage *on = *state;
    add(on, gain_of(0.5f));
    const bell_effect delay = add(on, echoes());
    play_impulse(on);
    run(on, 1);
    bell_effect_options wanted[] = {echoes(), gain_of(0.25f), gain_of(NAN)};
    wanted[1].name = "after";
    assert_result(bell_bus_set_effects(on->engine, bell_sfx_bus, wanted, 3, BELL_SMOOTH),
                  BELL_ERROR_ARGUMENT);
    assert_near(run(on, 1), 0.25, 1e-6);
    assert_ok(bell_bus_set_effects(on->engine, bell_sfx_bus, wanted, 2, BELL_SMOOTH));
    run(on, 1);
    assert_near(run(on, 1), 0.0625 * 0.25, 1e-6);
    bell_effect first;
    size_t count;
    assert_ok(bell_bus_list_effects(on->engine, bell_sfx_bus, &first, 1, &count));
    assert_int_equal(count, 2);
    assert_int_equal(first.id, delay.id);
}

static void a_snapshot_lies_over_the_explicit_value_and_lifts_exactly(void **state) {
    stage *on = *state;
    bell_effect_options options = gain_of(0.8f);
    options.name = "level";
    const bell_effect effect = add(on, options);
    const bell_snapshot_value value = {"sfx", "level", BELL_SETTING_EFFECT, BELL_PARAMETER_GAIN, 0.2};
    bell_snapshot_options description = bell_snapshot_defaults();
    description.values = &value;
    description.value_count = 1;
    bell_snapshot snapshot;
    assert_ok(bell_snapshot_create(on->engine, &description, &snapshot));
    play_level(on, bell_sfx_bus, 1);
    run(on, 1);
    assert_ok(bell_snapshot_set_weight(on->engine, snapshot, 0.5f, BELL_SMOOTH));
    assert_glides_to(on, 0.5);
    set(on, effect, BELL_PARAMETER_GAIN, 0.3f);
    assert_glides_to(on, 0.25);
    assert_ok(bell_snapshot_set_weight(on->engine, snapshot, 0, BELL_SMOOTH));
    run(on, 1);
    assert_near(on->left[SPAN - 1], 0.3f, 0);
}

// Settings that leave a steady level as it is, so that any step is the fault of an edit.
static bell_effect_options transparent_effect(random_source *random) {
    const bell_effect_type types[] = {BELL_EFFECT_GAIN, BELL_EFFECT_COMPRESSOR, BELL_EFFECT_LIMITER,
                                      BELL_EFFECT_DELAY};
    bell_effect_options options = bell_effect_defaults(types[bell_random_below(random, 4)]);
    options.wet = 1;
    options.dry = options.feedback = options.threshold_db = 0;
    options.time_seconds = 0.002f;
    options.max_time_seconds = options.lookahead_seconds = bell_random_between(random, 0.002f, 0.004f);
    options.side_chain = bell_random_below(random, 2) ? "music" : NULL;
    return options;
}

static void edit_at_random(stage *on, random_source *random) {
    bell_effect effects[BELL_MAX_EFFECTS];
    size_t count;
    assert_ok(bell_bus_list_effects(on->engine, bell_sfx_bus, effects, BELL_MAX_EFFECTS, &count));
    const bell_effect_options options[] = {transparent_effect(random), transparent_effect(random),
                                           transparent_effect(random)};
    const bell_effect effect = count ? effects[bell_random_below(random, count)] : (bell_effect){0};
    switch (count ? bell_random_below(random, 6) : 0) {
    case 0:
        add(on, options[0]);
        break;
    case 1:
        assert_ok(bell_effect_remove(on->engine, effect, BELL_SMOOTH));
        break;
    case 2:
        assert_ok(bell_effect_move(on->engine, effect, bell_random_below(random, count)));
        break;
    case 3:
        assert_ok(bell_effect_set_options(on->engine, effect, options, BELL_SMOOTH));
        break;
    case 4:
        set(on, effect, BELL_PARAMETER_BYPASS, (float)bell_random_below(random, 2));
        break;
    default:
        assert_ok(bell_bus_set_effects(on->engine, bell_sfx_bus, options, 3, BELL_SMOOTH));
    }
}

static void a_storm_of_overlapping_edits_makes_no_click(void **state) {
    stage *on = *state;
    random_source random = {11};
    play_level(on, bell_sfx_bus, 0.25f);
    run(on, 1);
    float frames[BELL_BLOCK_FRAMES][2], last = 0.25f;
    for (int block = 0; block < 4000; block++) {
        while (bell_random_below(&random, 4) == 0)
            edit_at_random(on, &random);
        assert_ok(bell_update(on->engine, 0));
        assert_ok(bell_render(on->engine, (float *)frames, BELL_BLOCK_FRAMES));
        for (int i = 0; i < BELL_BLOCK_FRAMES; i++) {
            assert_near(frames[i][0], last, 2 * NO_CLICK);
            last = frames[i][0];
        }
    }
    assert_near(run(on, 2), 0.25, 1e-6);
}

#define STAGED(test) cmocka_unit_test_setup_teardown(test, open_stage, close_stage)

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(an_effect_added_in_silence_is_in_from_the_first_frame),
        STAGED(edits_while_playing_make_no_click),
        STAGED(a_jump_and_a_ramp_in_one_update_both_happen),
        STAGED(a_ramp_runs_on_while_its_bus_is_idle),
        STAGED(a_full_chain_runs_in_order_and_refuses_one_more),
        STAGED(a_tail_outlasts_edits_around_it_and_its_own_removal),
        STAGED(a_voice_lasts_until_its_tail_has_rung_out),
        STAGED(a_stereo_response_widens_a_mono_voice_and_outlives_its_clip),
        STAGED(widening_a_playing_voice_makes_no_click),
        STAGED(a_voice_that_was_virtual_comes_back_with_its_values_and_no_old_tail),
        STAGED(late_effects_do_not_replay_the_edges_of_a_pause_or_a_virtual_spell),
        STAGED(every_instruction_set_gives_the_same_bits),
        STAGED(a_new_reverb_shape_takes_over_without_leaking_the_dry_signal),
        STAGED(reshaping_on_every_update_keeps_memory_bounded),
        STAGED(one_call_ducks_music_under_dialogue),
        STAGED(mistakes_are_named_and_change_nothing),
        STAGED(running_out_of_memory_at_any_point_changes_nothing),
        STAGED(a_zero_reverb_time_is_refused_and_the_reverb_works_afterwards),
        STAGED(an_effect_that_emits_nan_harms_nothing_else_and_recovers),
        STAGED(infinity_in_a_reverbs_input_does_not_poison_it),
        STAGED(tails_reach_exact_zero_and_then_cost_nothing),
        STAGED(a_tail_does_not_wait_behind_a_bypass_or_a_mute),
        STAGED(a_whole_chain_is_replaced_all_or_nothing_and_what_stays_keeps_its_tail),
        STAGED(a_snapshot_lies_over_the_explicit_value_and_lifts_exactly),
        STAGED(a_storm_of_overlapping_edits_makes_no_click),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
