// The duck: one depth at any level of its side chain, with an attack, a hold and a release.
#include "support/cue_rig.h"
#include "support/desk.h"

enum {
    ATTACK = RATE / 10,
    HOLD = RATE / 5,
    RELEASE = RATE / 4,
    LINE = 20 * TICK,
    /// The side chain is a block late, and its peak is that of the last 6 to 12 ms.
    LAG = BELL_BLOCK_FRAMES + RATE * 12 / 1000,
};

// The dialogue is heard by the duck, and not in the output.
static bell_effect add_duck(stage *scene, float depth_db) {
    const bell_bus aside = desk_add(scene, "aside", bell_master_bus);
    assert_ok(bell_bus_set_volume(scene->engine, aside, 0, 0));
    assert_ok(bell_bus_set_parent(scene->engine, bell_voice_bus, aside, 0));
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_DUCK);
    options.side_chain = "voice";
    options.depth_db = depth_db;
    options.attack_seconds = (float)ATTACK / RATE;
    options.hold_seconds = (float)HOLD / RATE;
    options.release_seconds = (float)RELEASE / RATE;
    bell_effect duck;
    assert_ok(bell_bus_add_effect(scene->engine, bell_music_bus, &options, &duck));
    return duck;
}

static void speak(stage *scene, float amplitude, uint32_t frame_count) {
    desk_play(scene, bell_voice_bus, stage_sine(scene, 220, amplitude, frame_count), false);
}

static double db_at(const stage *scene, uint32_t frame) {
    return 20 * log10((double)stage_at(scene, frame, LEFT));
}

static void it_takes_off_its_depth_at_any_level_and_keeps_its_times(void **state) {
    (void)state;
    const float amplitudes[] = {0.0005f, 0.02f, 4}, depths[] = {3, 12, 48};
    for (int i = 0; i < 9; i++) {
        stage *scene = stage_open();
        const double depth = depths[i / 3];
        add_duck(scene, depths[i / 3]);
        desk_hum(scene, bell_music_bus);
        const uint32_t start = stage_run(scene, TICK) + TICK, end = start + LINE;
        speak(scene, amplitudes[i % 3], LINE);
        stage_run(scene, RATE);
        assert_near(stage_at(scene, start, LEFT), 1, 0);
        assert_near(db_at(scene, start + BELL_BLOCK_FRAMES + ATTACK / 2), -depth / 2, depth * 32 / ATTACK);
        for (uint32_t frame = start + ATTACK + 2 * BELL_BLOCK_FRAMES; frame < end + HOLD; frame++)
            assert_near(db_at(scene, frame), -depth, 1e-4);
        assert_between(db_at(scene, end + HOLD + RELEASE / 2), -depth * (0.5 + (double)LAG / RELEASE),
                       -depth / 2);
        assert_near(stage_at(scene, end + HOLD + RELEASE + LAG + 32, LEFT), 1, 0);
        stage_close(scene);
    }
}

static void a_click_ducks_by_the_whole_depth_and_what_is_under_the_threshold_not_at_all(void **state) {
    stage *scene = *state;
    add_duck(scene, 12);
    desk_hum(scene, bell_music_bus);
    speak(scene, 0.0003f, LINE);
    desk_assert_line(scene, stage_run(scene, LINE), LINE - 1, 1, 1);
    speak(scene, 1, 20);
    assert_near(db_at(scene, stage_run(scene, LINE) + HOLD), -12, 1e-4);
}

static void a_sound_that_begins_in_a_pause_of_the_speech_is_ducked_at_once(void **state) {
    stage *scene = *state;
    add_duck(scene, 12);
    speak(scene, 0.1f, LINE);
    stage_run(scene, LINE + 4 * TICK);
    desk_hum(scene, bell_music_bus);
    assert_near(db_at(scene, stage_run(scene, RATE)), -12, 1e-4);
    assert_near(stage_at(scene, scene->frame_count - 1, LEFT), 1, 0);
}

static void a_voices_send_is_ducked_with_it(void **state) {
    stage *scene = *state;
    add_duck(scene, 12);
    const bell_voice voice = desk_hum(scene, bell_music_bus);
    assert_ok(bell_voice_set_sends(scene->engine, voice, &(bell_send){"ui", 1, false}, 1, 0));
    speak(scene, 0.1f, LINE);
    assert_near(db_at(scene, stage_run(scene, LINE) + LINE - 1), 20 * log10(2) - 12, 1e-4);
}

static void its_depth_may_change_while_it_is_down(void **state) {
    stage *scene = *state;
    const bell_effect duck = add_duck(scene, 12);
    desk_hum(scene, bell_music_bus);
    speak(scene, 0.1f, 2 * RATE);
    stage_run(scene, LINE);
    assert_ok(bell_effect_set(scene->engine, duck, BELL_PARAMETER_DEPTH, 20, 0));
    assert_near(db_at(scene, stage_run(scene, LINE) + LINE - 1), -20, 1e-4);
    assert_ok(bell_effect_set(scene->engine, duck, BELL_PARAMETER_DEPTH, 0, 0));
    assert_near(db_at(scene, stage_run(scene, 2 * LINE) + 2 * LINE - 1), 0, 0);
    assert_at_most(stage_step(scene, LEFT, 1, scene->frame_count), 0.001);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_takes_off_its_depth_at_any_level_and_keeps_its_times),
        stage_test(a_click_ducks_by_the_whole_depth_and_what_is_under_the_threshold_not_at_all),
        stage_test(a_sound_that_begins_in_a_pause_of_the_speech_is_ducked_at_once),
        stage_test(a_voices_send_is_ducked_with_it),
        stage_test(its_depth_may_change_while_it_is_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
