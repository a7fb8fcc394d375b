// A voice's effects: their tails, their width, and what a pause or a time as a virtual voice does to them.
#include "chain_rig.h"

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

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(a_voice_lasts_until_its_tail_has_rung_out),
        STAGED(a_stereo_response_widens_a_mono_voice_and_outlives_its_clip),
        STAGED(widening_a_playing_voice_makes_no_click),
        STAGED(a_voice_that_was_virtual_comes_back_with_its_values_and_no_old_tail),
        STAGED(late_effects_do_not_replay_the_edges_of_a_pause_or_a_virtual_spell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
