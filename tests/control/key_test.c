// Keys: one voice at a time under a name.
#include "support/stage.h"

#include <stdio.h>

static bell_play_options keyed(void) {
    bell_play_options options = bell_play_defaults();
    options.key = "channel";
    options.loop = true;
    return options;
}

static bell_voice holder(stage *scene) {
    bell_voice voice;
    const bell_result result = bell_voice_find(scene->engine, "channel", &voice);
    assert_result(result, voice.id ? BELL_OK : BELL_ERROR_NOT_FOUND);
    return voice;
}

static void the_same_clip_again_is_kept_and_takes_the_new_gain(void **state) {
    stage *scene = *state;
    const bell_clip clip = stage_stairs(scene, RATE);
    bell_play_options options = keyed();
    const bell_voice voice = stage_play(scene, clip, &options);
    stage_run(scene, 1024);
    options.gain = 0.5f;
    for (int i = 0; i < 8; i++) {
        assert_int_equal(stage_play(scene, clip, &options).id, voice.id);
        stage_run(scene, 128);
    }
    for (uint32_t i = 1024; i < 2048; i++)
        assert_near(stage_at(scene, i, LEFT), STAIR(i) * (1 - 0.5 * fmin((i - 1024.0) / SMOOTH_FRAMES, 1)),
                    1e-9);
    assert_int_equal(holder(scene).id, voice.id);
    assert_int_equal(stage_status(scene).playing_count, 1);
}

static void a_voice_that_is_kept_before_it_has_sounded_starts_with_the_new_gain(void **state) {
    stage *scene = *state;
    const bell_clip clip = stage_constant(scene, 0.5f, 100);
    bell_play_options options = keyed();
    stage_play(scene, clip, &options);
    options.gain = 0.25f;
    stage_play(scene, clip, &options);
    stage_run(scene, TICK);
    assert_near(stage_at(scene, 0, LEFT), 0.125, 0);
}

static void a_restart_keeps_its_attack_while_the_old_voice_fades(void **state) {
    stage *scene = *state;
    const bell_clip clip = stage_stairs(scene, RATE);
    bell_play_options options = keyed();
    const bell_voice old = stage_play(scene, clip, &options);
    stage_run(scene, 1024);
    options.restart = true;
    const bell_voice voice = stage_play(scene, clip, &options);
    stage_run(scene, 1024);
    for (uint32_t i = 0; i < 1024; i++)
        assert_near(stage_at(scene, 1024 + i, LEFT),
                    STAIR(i) + STAIR(1024 + i) * fmax(1 - (double)i / SMOOTH_FRAMES, 0), 1e-9);
    assert_int_equal(scene->last_ended.voice.id, old.id);
    assert_int_equal(scene->last_ended.reason, BELL_END_REPLACED);
    assert_int_equal(holder(scene).id, voice.id);
}

static void another_clip_crossfades_at_equal_power_from_its_start_frame(void **state) {
    stage *scene = *state;
    bell_play_options options = keyed();
    stage_play(scene, stage_constant(scene, 0.5f, 100), &options);
    options.start_frame = 1001;
    stage_play(scene, stage_constant(scene, -0.25f, 100), &options);
    stage_run(scene, 60000);
    for (uint32_t i = 0; i < 60000; i++) {
        const double angle = PI / 2 * fmin(fmax(i - 1001.0, 0) / (1.2 * RATE), 1);
        assert_near(stage_at(scene, i, LEFT), 0.5 * cos(angle) - 0.25 * sin(angle), 1e-6);
    }
    assert_int_equal(scene->ended_count, 1);
}

static void a_crossfade_can_be_linear_and_be_interrupted(void **state) {
    stage *scene = *state;
    bell_play_options options = keyed();
    options.crossfade_curve = BELL_FADE_LINEAR;
    options.crossfade_seconds = 0.1f;
    for (int i = 0; i < 4; i++) {
        stage_play(scene, stage_constant(scene, 0.5f, 100), &options);
        stage_run(scene, i < 2 ? 6144 : 1024);
    }
    stage_run(scene, 6144);
    for (uint32_t i = 0; i < 2 * 6144 + 1024; i++)
        assert_near(stage_at(scene, i, LEFT), 0.5, 1e-6);
    assert_at_most(stage_step(scene, LEFT, 0, scene->frame_count), 0.5 / 4800 * 1.01);
    assert_int_equal(stage_status(scene).playing_count, 1);
}

static void a_key_is_free_once_its_voice_fades_out_or_ends(void **state) {
    stage *scene = *state;
    const bell_clip clip = stage_constant(scene, 0.5f, 100);
    bell_play_options options = keyed();
    const bell_voice old = stage_play(scene, clip, &options);
    assert_ok(bell_voice_stop_at(scene->engine, old, 9000, 0));
    assert_int_equal(holder(scene).id, old.id);
    assert_ok(bell_voice_stop(scene->engine, old, 0.01f));
    assert_int_equal(holder(scene).id, 0);
    options.loop = false;
    options.start_frame = 2000;
    const bell_voice voice = stage_play(scene, clip, &options);
    stage_run(scene, 1536);
    assert_int_equal(scene->last_ended.reason, BELL_END_STOPPED);
    assert_int_equal(holder(scene).id, voice.id);
    stage_run(scene, 1536);
    assert_int_equal(holder(scene).id, 0);
}

static void a_failed_play_leaves_the_keys_voice_alone(void **state) {
    stage *scene = *state;
    const bell_clip first = stage_constant(scene, 0.5f, 100), second = stage_constant(scene, 0.25f, 100);
    const bell_profile profile = bell_profile_planar(100);
    bell_play_options options = keyed();
    const bell_voice voice = stage_play(scene, first, &options);
    options.profile = &profile;
    uint32_t failure_count = 0;
    for (bell_voice made;; failure_count++) {
        scene->memory.refuse_number = scene->memory.allocation_count + failure_count + 1;
        if (bell_play(scene->engine, second, &options, &made) == BELL_OK)
            break;
        assert_result(bell_last_error(scene->engine)->code, BELL_ERROR_MEMORY);
        assert_int_equal(made.id, 0);
        assert_int_equal(holder(scene).id, voice.id);
        assert_false(stage_voice(scene, voice).is_stopping);
    }
    assert_at_least(failure_count, 2);
}

static void thousands_of_keys_come_and_go(void **state) {
    stage *scene = *state;
    const bell_clip clip = stage_constant(scene, 0.001f, 100);
    enum {
        COUNT = 3000
    };
    static bell_voice voices[COUNT];
    char key[16];
    bell_play_options options = keyed();
    options.key = key;
    for (int i = 0; i < COUNT; i++) {
        snprintf(key, sizeof key, "entity %d", i);
        options.loop = i % 3 != 0;
        voices[i] = stage_play(scene, clip, &options);
    }
    stage_run(scene, 2 * TICK);
    for (int i = 0; i < COUNT; i++) {
        bell_voice found;
        snprintf(key, sizeof key, "entity %d", i);
        (void)bell_voice_find(scene->engine, key, &found);
        assert_int_equal(found.id, i % 3 ? voices[i].id : 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(the_same_clip_again_is_kept_and_takes_the_new_gain),
        stage_test(a_voice_that_is_kept_before_it_has_sounded_starts_with_the_new_gain),
        stage_test(a_restart_keeps_its_attack_while_the_old_voice_fades),
        stage_test(another_clip_crossfades_at_equal_power_from_its_start_frame),
        stage_test(a_crossfade_can_be_linear_and_be_interrupted),
        stage_test(a_key_is_free_once_its_voice_fades_out_or_ends),
        stage_test(a_failed_play_leaves_the_keys_voice_alone),
        stage_test(thousands_of_keys_come_and_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
