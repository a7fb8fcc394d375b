// Refused calls that once left a trace, too rarely for a usual run of random_calls_test to meet.
#include "control/engine.h"
#include "support/stage.h"

static void a_refused_tap_marks_no_change_on_its_voice(void **state) {
    stage *scene = *state;
    const bell_voice voice = stage_loop(scene, stage_constant(scene, 1, 100));
    stage_run(scene, TICK);
    bell_tap_options options = bell_tap_defaults();
    options.smoothing = -1;
    assert_result(bell_voice_add_tap(scene->engine, voice, &options, &(bell_tap){0}), BELL_ERROR_ARGUMENT);
    assert_int_equal(bell_voice_get(&scene->engine->voices, voice)->changes, 0);
}

static void a_stream_that_is_refused_memory_sets_no_budget_aside(void **state) {
    stage *scene = *state;
    bell_clip_options load = bell_clip_defaults();
    load.stream = true;
    bell_clip clip;
    assert_ok(bell_clip_load(scene->engine, TEST_DATA "/audio-files/wav/u8.wav", &load, &clip));
    bell_play_options play = bell_play_defaults();
    play.key = "wind";
    scene->memory.refuse_number = scene->memory.allocation_count + 1;
    assert_result(bell_play(scene->engine, clip, &play, NULL), BELL_ERROR_MEMORY);
    assert_int_equal(scene->engine->streams.promised_bytes, 0);
}

static void an_entity_that_cannot_seek_keeps_its_gain(void **state) {
    stage *scene = *state;
    bell_play_options play = bell_play_defaults();
    bell_entity_options options = bell_entity_defaults();
    options.playing = true;
    options.play = &play;
    assert_ok(bell_push_create(scene->engine, NULL, &options.clip));
    assert_ok(bell_entity_attach(scene->engine, 1, &options));
    play.gain = 0.5f;
    play.offset_seconds = 1;
    assert_result(bell_entity_attach(scene->engine, 1, &options), BELL_ERROR_STATE);
    bell_entity_info info = {.size = sizeof info};
    assert_ok(bell_entity_get_info(scene->engine, 1, &info));
    assert_near(stage_voice(scene, info.voice).gain, 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_refused_tap_marks_no_change_on_its_voice),
        stage_test(a_stream_that_is_refused_memory_sets_no_budget_aside),
        stage_test(an_entity_that_cannot_seek_keeps_its_gain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
