// The lock, the reasons for silence, and the console.
#include "support/cue_rig.h"
#include "support/mocks/mock_files.h"

static cue_log events;

static bell_explanation explain(stage *scene, bell_voice voice) {
    bell_explanation explanation = {.size = sizeof explanation};
    assert_ok(bell_voice_explain(scene->engine, voice, &explanation));
    return explanation;
}

#define assert_because(explanation, name, words)                                                             \
    do {                                                                                                     \
        const bell_explanation given = (explanation);                                                        \
        assert_string_equal(bell_silence_name(given.reason), name);                                          \
        assert_contains(given.text, words);                                                                  \
    } while (0)

static void a_lock_drops_one_shots_and_holds_loops_at_their_start(void **state) {
    stage *scene = *state;
    cue_log_start(&events, scene);
    const bell_clip stairs = stage_stairs(scene, RATE);
    cue_declare_constant(scene, "hum", bell_cue_defaults(), 0.25f, 100);
    assert_false(bell_is_locked(scene->engine));
    assert_ok(bell_set_locked(scene->engine, true));
    assert_int_equal(stage_play(scene, stairs, NULL).id, 0);
    assert_int_equal(bell_last_drop(scene->engine), BELL_DROP_LOCKED);
    assert_int_equal(cue_drop(scene, "hum", NULL), BELL_DROP_LOCKED);
    assert_because(cue_explain(scene, "hum"), "locked", "dropped");
    const bell_voice loop = stage_loop(scene, stairs);
    assert_ok(bell_voice_set_gain(scene->engine, cue_loop(scene, "hum", NULL), 0.5f, 1));
    stage_run(scene, 30 * TICK);
    assert_true(stage_peak(scene, LEFT, 0, 30 * TICK) == 0);
    assert_because(explain(scene, loop), "locked", "gesture");

    for (int i = 0; i < 2; i++)
        assert_ok(bell_set_locked(scene->engine, false));
    assert_int_equal(events.count, 3);
    assert_int_equal(events.entries[2].event.kind, BELL_EVENT_UNLOCKED);
    assert_int_equal(cue_drop(scene, "hum", NULL), BELL_DROP_NONE);
    const uint32_t start = stage_run(scene, 128);
    assert_near(stage_at(scene, start + 7, LEFT), 0.125 + 0.25 + STAIR(7), 1e-7);
}

static void a_stream_waits_for_the_unlock(void **state) {
    (void)state;
    mock_stage *mock = mock_open(stage_defaults());
    mock_add(mock, "theme.wav", RATE, 0);
    assert_ok(bell_set_locked(mock->engine, true));
    stage_play(mock->scene, mock_load(mock, "theme.wav", CLIP_OPTIONS(.stream = true)), NULL);
    assert_ok(bell_update(mock->engine, 5));
    assert_true(stage_settle(mock->scene) == 0);
    assert_ok(bell_set_locked(mock->engine, false));
    assert_near(stage_settle(mock->scene), STAIR(3 * TICK - 1), 1e-9);
    mock_close(mock);
}

static void a_voice_tells_what_holds_it_back(void **state) {
    stage *scene = *state;
    bell_engine *engine = scene->engine;
    const bell_clip clip = stage_constant(scene, 0.5f, RATE);
    const bell_voice voice = stage_loop(scene, clip);
    assert_because(explain(scene, voice), "scheduled", "bell_update");
    stage_settle(scene);
    assert_because(explain(scene, voice), "audible", "0.0 dB");
    assert_ok(bell_voice_set_paused(engine, voice, true, 0));
    assert_because(explain(scene, voice), "paused", "paused");
    assert_ok(bell_voice_set_paused(engine, voice, false, 0));
    assert_ok(bell_voice_set_gain(engine, voice, 0, BELL_SMOOTH));
    stage_settle(scene);
    assert_because(explain(scene, voice), "zero_volume", "its gain is 0");
    assert_ok(bell_voice_set_gain(engine, voice, 1, 0));
    assert_ok(bell_voice_set_scale(engine, voice, 0, 1));
    stage_settle(scene);
    assert_because(explain(scene, voice), "zero_volume", "multiplies its gain by 0");
    assert_ok(bell_voice_set_scale(engine, voice, 1, 1));
    assert_ok(bell_set_voice_budget(engine, 0));
    stage_settle(scene);
    assert_because(explain(scene, voice), "virtual", "budget of 0");
    const bell_listener listener = bell_listener_defaults();
    assert_ok(bell_set_listener(engine, &listener));
    assert_ok(bell_voice_set_position(engine, voice, (bell_vec3){20000, 0, 0}));
    assert_because(explain(scene, voice), "out_of_range", "20000");
    assert_ok(bell_voice_stop(engine, voice, 0));
    stage_settle(scene);
    assert_because(explain(scene, voice), "ended", "stopped");
    bell_play_options later = bell_play_defaults();
    later.start_frame = bell_get_frame(engine) + RATE;
    assert_because(explain(scene, stage_play(scene, clip, &later)), "scheduled", "1.000 s");
    assert_because(explain(scene, voice), "ended", "ended");
    assert_because(explain(scene, (bell_voice){0}), "never_played", "null");
    bell_clip queue;
    assert_ok(bell_push_create(engine, NULL, &queue));
    const bell_voice starved = stage_play(scene, queue, NULL);
    stage_settle(scene);
    assert_because(explain(scene, starved), "buffering", "data");
}

static void the_bus_to_blame_is_named_unless_a_send_goes_round_it(void **state) {
    stage *scene = *state;
    bell_engine *engine = scene->engine;
    bell_play_options play = bell_play_defaults();
    assert_ok(bell_bus_create(engine, "cave", bell_sfx_bus, &play.bus));
    const bell_voice voice = stage_play(scene, stage_constant(scene, 0.5f, RATE), &play);
    assert_ok(bell_bus_set_volume(engine, play.bus, 0, BELL_SMOOTH));
    assert_because(explain(scene, voice), "zero_volume", "\"cave\"");
    assert_ok(bell_bus_set_muted(engine, bell_sfx_bus, true, BELL_SMOOTH));
    assert_because(explain(scene, voice), "muted_bus", "the bus \"sfx\" is muted");
    assert_int_equal(explain(scene, voice).bus.id, bell_sfx_bus.id);
    assert_true(stage_settle(scene) == 0);
    assert_ok(bell_bus_set_send(engine, play.bus, bell_ui_bus, 1, true, BELL_SMOOTH));
    assert_true(stage_settle(scene) == 0.5f);
    assert_because(explain(scene, voice), "audible", "cave");
}

static void a_cue_tells_what_became_of_its_last_play(void **state) {
    stage *scene = *state;
    const bell_listener listener = bell_listener_defaults();
    assert_ok(bell_set_listener(scene->engine, &listener));
    bell_cue_options rules = bell_cue_defaults();
    cue_declare_constant(scene, "hit", rules, 0.5f, 100);
    assert_because(cue_explain(scene, "hit"), "never_played", "not been played");
    cue_play(scene, "hit", NULL);
    const char *const expected[][2] = {{"busy_mix", "limit is 1"},
                                       {"instance_limit", "limit of 1"},
                                       {"cooldown", "0.01 s"},
                                       {"out_of_range", "it was 7 from"}};
    const bell_play_options far = play_at(7);
    for (int i = 0; i < 4; i++) {
        rules.mix_limit = 1;
        rules.max_instances = i >= 1;
        rules.cooldown_seconds = i >= 2 ? 0.01f : 0;
        rules.range = i >= 3 ? 5 : 0;
        assert_ok(bell_set_default_rules(scene->engine, &rules));
        cue_play(scene, "hit", &far);
        assert_because(cue_explain(scene, "hit"), expected[i][0], expected[i][1]);
    }
    stage_settle(scene);
    cue_play(scene, "hit", NULL);
    stage_settle(scene);
    stage_loop(scene, stage_constant(scene, 0.5f, 100));
    assert_because(cue_explain(scene, "hit"), "ended", "played to its end");
}

static const char *say(stage *scene, const char *line, bell_result expected) {
    static char answer[BELL_CONSOLE_ANSWER_BYTES];
    assert_result(bell_console_run(scene->engine, line, answer, sizeof answer), expected);
    return answer;
}

static void the_console_reads_and_sets_the_voice_budget(void **state) {
    stage *scene = *state;
    const bell_clip clip = stage_constant(scene, 0.125f, 100);
    for (int i = 0; i < 3; i++)
        stage_loop(scene, clip);
    say(scene, " audio_voices\t2\r\n", BELL_OK);
    assert_true(stage_settle(scene) == 0.25f);
    assert_string_equal(say(scene, "audio_voices", BELL_OK), "budget 2, playing 3, audible 2, virtual 1");
    const char *const bad[] = {
        "audio_voices -1", "audio_voices 1.5",  "audio_voices nan", "audio_voices 1e99",
        "audio_voices 3x", "audio_voices \"\"", "audio_voices \"3", "audio_voices 1 2 3 4 5 6 7 8"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        say(scene, bad[i], BELL_ERROR_ARGUMENT);
    assert_int_equal(bell_get_voice_budget(scene->engine), 2);
    assert_contains(say(scene, "audio_voices inf", BELL_OK), "budget inf");
    assert_true(stage_settle(scene) == 0.375f);
}

static void the_console_adds_changes_and_removes_a_reverb(void **state) {
    stage *scene = *state;
    assert_string_equal(say(scene, "audio_reverb sfx", BELL_OK), "sfx: no reverb");
    assert_string_equal(say(scene, "audio_reverb sfx 0.4 0.2", BELL_OK),
                        "sfx: wet 0.4, dry 1, decay 0.2, preDelay 0.02, damping 0.5");
    const char *changed = "sfx: wet 0.5, dry 1, decay 0.2, preDelay 0, damping 0.25";
    say(scene, "audio_reverb sfx 0.1 0.2 0 0.25", BELL_OK);
    assert_string_equal(say(scene, "audio_reverb sfx 0.5", BELL_OK), changed);
    say(scene, "audio_reverb sfx 0.9 0.2 0 7", BELL_ERROR_ARGUMENT);
    assert_string_equal(say(scene, "audio_reverb sfx", BELL_OK), changed);
    const bell_clip burst = stage_noise(scene, 1, 480);
    stage_play(scene, burst, NULL);
    stage_run(scene, 4800);
    assert_at_least(stage_rms(scene, LEFT, 960, 2400), 1e-3);
    for (int i = 0; i < 2; i++)
        assert_string_equal(say(scene, "audio_reverb sfx off", BELL_OK), "sfx: no reverb");
    stage_run(scene, RATE / 2);
    stage_play(scene, burst, NULL);
    const uint32_t start = stage_run(scene, 4800);
    assert_true(stage_peak(scene, LEFT, start + 960, start + 4800) == 0);
    assert_contains(say(scene, "audio_reverb sxf", BELL_ERROR_NOT_FOUND), "the nearest is \"sfx\"");
    assert_contains(say(scene, "audio_reverb", BELL_ERROR_ARGUMENT), "usage: audio_reverb BUS");
}

static void the_console_explains_cues_and_keys_within_its_buffer(void **state) {
    stage *scene = *state;
    cue_declare_constant(scene, "é b", bell_cue_defaults(), 0.5f, RATE);
    bell_play_options play = bell_play_defaults();
    play.key = "fan";
    play.paused = true;
    cue_play(scene, "é b", &play);
    assert_string_equal(say(scene, "audio_why \"é b\"", BELL_OK), "é b: paused: it is paused");
    assert_string_equal(say(scene, "audio_why fan", BELL_OK), "fan: paused: it is paused");
    assert_contains(say(scene, "audio_why é", BELL_ERROR_NOT_FOUND), "the nearest is \"é b\"");
    assert_contains(say(scene, "", BELL_ERROR_NOT_FOUND), "audio_voices");
    char small[3];
    for (size_t capacity = 0; capacity <= 3; capacity++) {
        assert_ok(bell_console_run(scene->engine, "audio_why \"é b\"", capacity ? small : NULL, capacity));
        if (capacity)
            assert_string_equal(small, capacity == 3 ? "é" : "");
    }
    assert_result(bell_console_run(NULL, "audio_voices", small, sizeof small), BELL_ERROR_ARGUMENT);
    say(scene, NULL, BELL_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_lock_drops_one_shots_and_holds_loops_at_their_start),
        cmocka_unit_test(a_stream_waits_for_the_unlock),
        stage_test(a_voice_tells_what_holds_it_back),
        stage_test(the_bus_to_blame_is_named_unless_a_send_goes_round_it),
        stage_test(a_cue_tells_what_became_of_its_last_play),
        stage_test(the_console_reads_and_sets_the_voice_budget),
        stage_test(the_console_adds_changes_and_removes_a_reverb),
        stage_test(the_console_explains_cues_and_keys_within_its_buffer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
