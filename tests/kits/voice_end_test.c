// The calls by which a kit limits a voice's time, and asks when it ends.
#include "support/cue_rig.h"

#include <bellcote/kit.h>

static void a_limit_counts_from_the_start_and_fades_as_the_cue_says(void **state) {
    stage *scene = *state;
    bell_cue_options cue = bell_cue_defaults();
    cue.max_seconds = 0.5f;
    cue.max_fade_seconds = 0.05f;
    cue_declare_constant(scene, "hum", cue, 1, RATE);
    const bell_voice voice = cue_play(scene, "hum", NULL);
    stage_run(scene, TICK);
    assert_ok(bell_kit_limit_voice(scene->engine, voice, 0, 0.25f));
    assert_ok(bell_kit_limit_voice(scene->engine, voice, 0, 0.75f));
    assert_ok(bell_kit_limit_voice(scene->engine, voice, 0, 0));
    assert_result(bell_kit_limit_voice(scene->engine, voice, 0, -1), BELL_ERROR_ARGUMENT);
    stage_run(scene, 20 * TICK);
    assert_near(stage_at(scene, RATE / 5, LEFT), 1, 1e-6);
    assert_near(stage_at(scene, RATE * 9 / 40, LEFT), 0.5, 1e-6);
    assert_near(stage_at(scene, RATE / 4, LEFT), 0, 0);
}

static void the_end_is_known_to_the_nearest_frame(void **state) {
    stage *scene = *state;
    const bell_clip clip = stage_constant(scene, 1, 1000);
    bell_play_options options = bell_play_defaults();
    options.rate = 0.3f; // It lasts 3333.3 frames, and the last half of a frame of its clip starts at 3331.7.
    const bell_voice voice = stage_play(scene, clip, &options), loop = stage_loop(scene, clip);
    stage_run(scene, TICK);
    assert_false(bell_kit_voice_ends_by(scene->engine, voice, 0));
    assert_false(bell_kit_voice_ends_by(scene->engine, voice, 3331));
    assert_true(bell_kit_voice_ends_by(scene->engine, voice, 3332));
    assert_true(bell_kit_voice_ends_by(scene->engine, voice, UINT64_MAX));
    assert_false(bell_kit_voice_ends_by(scene->engine, loop, 1000));
    assert_false(bell_kit_voice_ends_by(scene->engine, (bell_voice){0}, 1000));
    assert_false(bell_kit_voice_ends_by(NULL, voice, 1000));
    assert_int_equal(bell_last_error(scene->engine)->code, BELL_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_limit_counts_from_the_start_and_fades_as_the_cue_says),
        stage_test(the_end_is_known_to_the_nearest_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
