// Chains of effects, through the public API. voice_chain_test.c has what is particular to a voice's.
#include "chain_rig.h"
#include "support/overflow.h"

#include "base/random.h"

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

// A clip cannot hold NaN, but enough gain takes it to infinity.
static void infinity_in_a_reverbs_input_does_not_poison_it(void **state) {
    stage *on = *state;
    add(on, bell_effect_defaults(BELL_EFFECT_REVERB));
    play(on, overflowing_bus(on->engine, bell_sfx_bus), BELL_MAX_SAMPLE, false);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(an_effect_added_in_silence_is_in_from_the_first_frame),
        STAGED(edits_while_playing_make_no_click),
        STAGED(a_jump_and_a_ramp_in_one_update_both_happen),
        STAGED(a_ramp_runs_on_while_its_bus_is_idle),
        STAGED(a_full_chain_runs_in_order_and_refuses_one_more),
        STAGED(a_tail_outlasts_edits_around_it_and_its_own_removal),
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
