// Listing every voice, by calls and in the console.
#include "support/cue_rig.h"
#include "support/desk.h"

#include <stdio.h>

static const char *ask(stage *scene, const char *line) {
    static char answer[BELL_CONSOLE_ANSWER_BYTES];
    assert_ok(bell_console_run(scene->engine, line, answer, sizeof answer));
    return answer;
}

static void it_has_voices_in_every_state_and_none_that_has_ended(void **state) {
    stage *scene = *state;
    bell_engine *engine = scene->engine;
    assert_string_equal(ask(scene, "audio_list"), "no voices");
    const bell_clip clip = stage_constant(scene, 1, RATE);
    bell_cue_options cue = bell_cue_defaults();
    cue.takes = &clip;
    cue.take_count = 1;
    cue.bus = desk_add(scene, "cars", bell_sfx_bus);
    assert_ok(bell_cue_declare(engine, "engine", &cue));
    bell_voice played[5], listed[6] = {0};
    bell_play_options options = bell_play_defaults();
    options.key = "car";
    options.gain = 0.5f;
    assert_ok(bell_cue_play(engine, "engine", &options, &played[0]));
    options = bell_play_defaults();
    options.gain = 0;
    played[1] = stage_play(scene, clip, &options);
    options.bus = bell_ui_bus;
    options.start_frame = RATE;
    played[2] = stage_play(scene, clip, &options);
    options.paused = true;
    played[3] = stage_play(scene, clip, &options);
    stage_run(scene, RATE / 10);
    assert_ok(bell_set_locked(engine, true));
    played[4] = desk_hum(scene, bell_music_bus);

    assert_int_equal(bell_list_voices(engine, listed, 2), 5);
    assert_int_equal(listed[2].id, 0);
    assert_int_equal(bell_list_voices(engine, listed, 6), 5);
    assert_memory_equal(listed, played, sizeof played);
    assert_string_equal(bell_voice_get_cue(engine, played[0]), "engine");
    assert_string_equal(bell_voice_get_key(engine, played[0]), "car");
    assert_true(!bell_voice_get_cue(engine, played[1]) && !bell_voice_get_key(engine, played[1]));
    assert_string_equal(ask(scene, "audio_list sfx"),
                        "1: cue \"engine\", key \"car\", bus \"cars\", real, 0.10 s, -6 dB\n"
                        "2: clip \"\", bus \"sfx\", virtual, 0.10 s, -200 dB");
    assert_contains(ask(scene, "audio_list"), "3: clip \"\", bus \"ui\", scheduled");
    assert_contains(ask(scene, "audio_list"), "4: clip \"\", bus \"ui\", paused");
    assert_contains(ask(scene, "audio_list"), "5: clip \"\", bus \"music\", waiting");

    assert_ok(bell_cue_remove(engine, "engine"));
    assert_string_equal(bell_voice_get_cue(engine, played[0]), "engine");
    assert_ok(bell_bus_stop_voices(engine, bell_sfx_bus, 0));
    stage_run(scene, 2 * TICK);
    size_t count;
    assert_ok(bell_bus_list_voices(engine, bell_sfx_bus, NULL, 0, &count));
    assert_int_equal(count, 0);
    assert_int_equal(bell_list_voices(engine, NULL, 0), 3);
    assert_null(bell_voice_get_cue(engine, played[0]));
}

static void the_console_gives_a_long_list_in_pages(void **state) {
    stage *scene = *state;
    const bell_clip clip = stage_constant(scene, 1, RATE);
    char key[256] = "", line[64] = "audio_list";
    bell_play_options options = bell_play_defaults();
    options.key = key;
    for (int i = 0; i < 100; i++) {
        snprintf(key, sizeof key, "%0*d", i % 10 ? 2 : 255, i);
        stage_play(scene, clip, &options);
    }
    int line_count = 0;
    for (bool has_more = true; has_more;) {
        const char *answer = ask(scene, line), *more = strstr(answer, "audio_list");
        for (const char *at = answer; (at = strstr(at, " dB")); at++)
            line_count++;
        if ((has_more = more != NULL))
            snprintf(line, sizeof line, "%s", more);
    }
    assert_int_equal(line_count, 100);
    assert_string_equal(ask(scene, "audio_list master 101"), "no more voices");
    assert_result(bell_console_run(scene->engine, "audio_list master 0", NULL, 0), BELL_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(it_has_voices_in_every_state_and_none_that_has_ended),
        stage_test(the_console_gives_a_long_list_in_pages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
