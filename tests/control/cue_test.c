// Cues: their names, their sounds, their loops and their events.
#include "support/cue_rig.h"

static cue_log events;

static void declare_bleep(stage *scene, const char *name, float hz) {
    const bell_layer layer = bell_bleep(BELL_WAVE_SINE, hz, 2 * hz, 0.25f, 0.05f);
    assert_ok(bell_cue_declare_layer(scene->engine, name, &layer));
}

static void a_recipe_cue_sounds_as_the_pure_function_renders_it(void **state) {
    stage *scene = *state;
    static float expected[3072];
    const bell_layer layer = bell_bleep(BELL_WAVE_SINE, 440, 880, 0.25f, 0.05f);
    const bell_recipe recipe = bell_recipe_of(&layer, 1);
    assert_ok(bell_recipe_render(&recipe, BELL_RECIPE_ONE_SHOT, expected, 3072, NULL));
    declare_bleep(scene, "jump", 440);
    cue_play(scene, "jump", NULL);
    stage_run(scene, 3072);
    for (uint32_t frame = 0; frame < 3072; frame++)
        assert_true(stage_at(scene, frame, RIGHT) == expected[frame]);
    assert_int_equal(scene->ended_count, 1);
}

static void an_undeclared_name_is_an_error_that_suggests_the_nearest(void **state) {
    stage *scene = *state;
    bell_engine *engine = scene->engine;
    assert_result(bell_cue_play(engine, "jump", NULL, NULL), BELL_ERROR_NOT_FOUND);
    declare_bleep(scene, "jump", 440);
    declare_bleep(scene, "land", 220);
    assert_result(bell_cue_loop(engine, "jmup", NULL, NULL), BELL_ERROR_NOT_FOUND);
    assert_string_equal(bell_last_error(engine)->message,
                        "there is no cue \"jmup\"; the nearest is \"jump\"");
    assert_result(bell_cue_stop(engine, "Land", 0), BELL_ERROR_NOT_FOUND);
    assert_result(bell_cue_place(engine, "", (bell_vec3){0}), BELL_ERROR_NOT_FOUND);
    assert_result(bell_cue_play(engine, NULL, NULL, NULL), BELL_ERROR_ARGUMENT);
    assert_result(bell_cue_play(NULL, "jump", NULL, NULL), BELL_ERROR_ARGUMENT);
    assert_ok(bell_cue_remove(engine, "jump"));
    const char *names[2];
    assert_int_equal(bell_list_cues(engine, names, 2), 1);
    assert_string_equal(names[0], "land");
    assert_false(bell_cue_exists(engine, "jump"));
}

static void a_play_goes_on_top_of_its_cue(void **state) {
    stage *scene = *state;
    bell_cue_options cue = bell_cue_defaults();
    cue.gain = cue.take_gain = 0.5f;
    cue.rate = 2;
    cue.priority = 3;
    cue.bus = bell_ui_bus;
    cue_declare_constant(scene, "click", cue, 0.5f, RATE);
    bell_play_options play = bell_play_defaults();
    play.gain = 0.5f;
    play.rate = 1.5f;
    play.priority = 4;
    const bell_voice_info info = stage_voice(scene, cue_play(scene, "click", &play));
    assert_near(stage_settle(scene), 0.5 * 0.5 * 0.5 * 0.5, 1e-4);
    assert_true(info.rate == 3 && info.priority == 7 && info.bus.id == bell_ui_bus.id);
    play.bus = bell_sfx_bus;
    assert_int_equal(stage_voice(scene, cue_play(scene, "click", &play)).bus.id, bell_sfx_bus.id);
    play = bell_play_defaults();
    play.bus = bell_voice_bus;
    assert_int_equal(stage_voice(scene, cue_play(scene, "click", &play)).bus.id, bell_voice_bus.id);
    play.gain = NAN;
    assert_result(bell_cue_play(scene->engine, "click", &play, NULL), BELL_ERROR_ARGUMENT);
    assert_contains(bell_last_error(scene->engine)->message, "cue \"click\": gain is nan");
    play = bell_play_defaults();
    play.minor = true;
    assert_result(bell_play(scene->engine, info.clip, &play, NULL), BELL_ERROR_ARGUMENT);
}

static void a_looped_bleep_is_a_seamless_drone(void **state) {
    stage *scene = *state;
    declare_bleep(scene, "hum", 110.37f);
    cue_loop(scene, "hum", NULL);
    bell_play_options bad = bell_play_defaults();
    bad.loop_end_seconds = NAN;
    assert_result(bell_cue_loop(scene->engine, "hum", &bad, NULL), BELL_ERROR_ARGUMENT);
    stage_run(scene, 2 * RATE);
    assert_near(stage_frequency(scene, LEFT, 0, 2 * RATE), 110.37, 0.002);
    assert_near(stage_peak(scene, LEFT, RATE, 2 * RATE), 0.25, 1e-4);
    assert_at_most(stage_step(scene, LEFT, 0, 2 * RATE), 0.25 * 2 * PI * 110.38 / RATE);
}

static void loop_stop_and_place_may_be_called_on_every_tick(void **state) {
    stage *scene = *state;
    cue_log_start(&events, scene);
    cue_declare_constant(scene, "hum", bell_cue_defaults(), 0.5f, 100);
    assert_ok(bell_cue_stop(scene->engine, "hum", BELL_SMOOTH));
    assert_ok(bell_cue_place(scene->engine, "hum", (bell_vec3){1, 2, 3}));
    const bell_voice voice = cue_loop(scene, "hum", NULL);
    for (int tick = 0; tick < 3; tick++) {
        assert_int_equal(cue_loop(scene, "hum", NULL).id, voice.id);
        assert_true(stage_settle(scene) == 0.5f);
    }
    assert_ok(bell_cue_place(scene->engine, "hum", (bell_vec3){4, 5, 6}));
    cue_loop(scene, "hum", NULL);
    assert_true(stage_voice(scene, voice).source.position.y == 5);
    assert_int_equal(events.count, 1);
    for (int tick = 0; tick < 3; tick++) {
        assert_ok(bell_cue_stop(scene->engine, "hum", BELL_SMOOTH));
        assert_int_equal(events.count, 2);
        assert_true(stage_settle(scene) == 0);
    }
    assert_int_equal(events.entries[0].event.kind, BELL_EVENT_CUE_LOOPED);
    assert_int_equal(events.entries[1].event.kind, BELL_EVENT_CUE_STOPPED);
    assert_true(events.entries[1].event.position.z == 6);
}

static void a_loop_that_is_stopped_through_its_voice_is_announced_once(void **state) {
    stage *scene = *state;
    cue_log_start(&events, scene);
    declare_bleep(scene, "hum", 200);
    assert_ok(bell_voice_stop(scene->engine, cue_loop(scene, "hum", NULL), BELL_SMOOTH));
    assert_ok(bell_voice_stop(scene->engine, cue_loop(scene, "hum", NULL), BELL_SMOOTH));
    stage_settle(scene);
    assert_ok(bell_cue_stop(scene->engine, "hum", 0));
    assert_int_equal(events.count, 4);
    for (uint32_t i = 0; i < 4; i++)
        assert_int_equal(events.entries[i].event.kind,
                         i % 2 ? BELL_EVENT_CUE_STOPPED : BELL_EVENT_CUE_LOOPED);
}

static void redeclaring_stops_the_loop_and_spares_other_voices(void **state) {
    stage *scene = *state;
    cue_log_start(&events, scene);
    cue_declare_constant(scene, "hum", bell_cue_defaults(), 0.25f, RATE);
    cue_loop(scene, "hum", NULL);
    cue_play(scene, "hum", NULL);
    assert_true(stage_settle(scene) == 0.5f);
    cue_declare_constant(scene, "hum", bell_cue_defaults(), 0.125f, RATE);
    assert_int_equal(events.entries[2].event.kind, BELL_EVENT_CUE_STOPPED);
    assert_true(stage_settle(scene) == 0.25f);
    cue_play(scene, "hum", NULL);
    assert_true(stage_settle(scene) == 0.375f);
    assert_int_equal(stage_status(scene).clip_count, 1);
}

static void several_cues_change_all_or_none(void **state) {
    stage *scene = *state;
    bell_engine *engine = scene->engine;
    declare_bleep(scene, "hum", 200);
    declare_bleep(scene, "old", 300);
    const bell_voice voice = cue_loop(scene, "hum", NULL);
    bell_layer layer = bell_bleep(BELL_WAVE_SINE, 200, 400, 0.25f, 0.05f);
    const bell_recipe recipe = bell_recipe_of(&layer, 1);
    bell_cue_options same = bell_cue_defaults(), added = same;
    same.recipe = &recipe;
    added.pitch_jitter = 2;
    bell_cue_declaration list[] = {{"hum", &same}, {"old", NULL}, {"new", &added}, {"old", NULL}};
    bell_error error;
    assert_result(bell_cue_check(&added, &error), BELL_ERROR_ARGUMENT);
    assert_result(bell_cues_declare(engine, list, 3, false), BELL_ERROR_ARGUMENT);
    assert_contains(bell_last_error(engine)->message, "cue \"new\": pitch_jitter is 2");
    added.pitch_jitter = 0;
    assert_result(bell_cues_declare(engine, list, 4, false), BELL_ERROR_EXISTS);
    assert_true(bell_cue_exists(engine, "old") && !bell_cue_exists(engine, "new"));

    assert_ok(bell_cues_declare(engine, list, 3, true));
    assert_true(!bell_cue_exists(engine, "old") && bell_cue_exists(engine, "new"));
    assert_int_equal(cue_info(scene, "hum").loop.id, voice.id);
    layer.gain = 0.3f;
    assert_ok(bell_cues_declare(engine, list, 3, true));
    assert_int_equal(cue_info(scene, "hum").loop.id, 0);
    cue_loop(scene, "hum", NULL);
    same.cooldown_seconds = 1;
    assert_ok(bell_cues_declare(engine, list, 3, true));
    assert_int_equal(cue_info(scene, "hum").loop.id, 0);
}

static void every_number_of_a_cue_is_checked(void **state) {
    (void)state;
    const size_t flags[] = {offsetof(bell_cue_options, priority),
                            offsetof(bell_cue_options, cooldown_seconds)};
    for (size_t offset = offsetof(bell_cue_options, gain); offset < offsetof(bell_cue_options, sound);
         offset += 4) {
        const float bad[] = {NAN, INFINITY, -2};
        for (int i = 0; i < 3 && (offset < flags[0] || offset >= flags[1]); i++) {
            bell_cue_options options = bell_cue_defaults();
            memcpy((char *)&options + offset, &bad[i], 4);
            assert_result(bell_cue_check(&options, NULL), BELL_ERROR_ARGUMENT);
        }
    }
}

static void a_key_keeps_its_cue_voice_with_its_take_and_jitter(void **state) {
    stage *scene = *state;
    cue_log_start(&events, scene);
    const bell_clip takes[] = {stage_constant(scene, 0.25f, RATE), stage_constant(scene, 0.5f, RATE)};
    bell_cue_options cue = bell_cue_defaults();
    cue.takes = takes;
    cue.take_count = 2;
    cue.pitch_jitter = 0.2f;
    cue.max_instances = 1;
    assert_ok(bell_cue_declare(scene->engine, "motor", &cue));
    bell_play_options play = bell_play_defaults();
    play.key = "car";
    const bell_voice voice = cue_play(scene, "motor", &play);
    const float level = stage_settle(scene), rate = stage_voice(scene, voice).rate;
    play.gain = 0.5f;
    assert_int_equal(cue_play(scene, "motor", &play).id, voice.id);
    assert_near(stage_settle(scene), level / 2, 1e-4);
    assert_true(stage_voice(scene, voice).rate == rate);
    assert_int_equal(events.count, 1);

    // Another take of the same cue is a retrigger, not a slow crossfade, and it fits the instance limit.
    play.restart = true;
    assert_int_equal(cue_drop(scene, "motor", &play), BELL_DROP_NONE);
    assert_near(stage_settle(scene), (0.75 - level) / 2, 1e-4);
    assert_int_equal(cue_info(scene, "motor").voice_count, 1);
}

static void play_a_scene(stage *scene, cue_log *log) {
    cue_log_start(log, scene);
    bell_cue_options cue = bell_cue_defaults();
    cue.gain_jitter = 0.3f;
    cue.max_instances = 2;
    cue_declare_constant(scene, "hit", cue, 0.1f, RATE);
    const bell_listener listener = bell_listener_defaults();
    assert_ok(bell_set_listener(scene->engine, &listener));
    for (int tick = 0; tick < 4; tick++) {
        assert_ok(bell_update(scene->engine, 0.25));
        assert_ok(bell_cue_play_at(scene->engine, "hit", (bell_vec3){100.0f * tick, 0, 0}, NULL));
        cue_loop(scene, "hit", NULL);
    }
    assert_ok(bell_cue_stop(scene->engine, "hit", 0));
}

static void events_read_the_same_when_locked_or_muted(void **state) {
    play_a_scene(*state, &events);
    assert_int_equal(events.count, 6);
    assert_true(events.entries[4].event.time_seconds == 1 && events.entries[4].event.position.x == 300);
    assert_between(events.entries[4].event.gain, 0.7, 1.3);
    assert_false(events.entries[1].event.has_position);
    assert_int_equal(events.entries[4].event.drop, BELL_DROP_INSTANCE_LIMIT);
    for (int muted = 0; muted < 2; muted++) {
        static cue_log other;
        stage *scene = stage_open();
        assert_ok(muted ? bell_bus_set_muted(scene->engine, bell_master_bus, true, BELL_SMOOTH)
                        : bell_set_locked(scene->engine, true));
        play_a_scene(scene, &other);
        stage_close(scene);
        assert_int_equal(other.count, events.count);
        for (uint32_t i = 0; i < events.count; i++) {
            const bell_event *a = &events.entries[i].event, *b = &other.entries[i].event;
            assert_string_equal(other.entries[i].name, "hit");
            assert_true(a->kind == b->kind && a->time_seconds == b->time_seconds);
            assert_true(a->has_position == b->has_position && a->position.x == b->position.x);
            assert_true(b->gain == (muted ? 0 : a->gain));
        }
    }
}

static void remove_and_play(bell_engine *engine, const bell_event *event, void *user) {
    (void)user;
    if (strcmp(event->name, "doomed") != 0 || !bell_cue_exists(engine, "doomed"))
        return;
    assert_ok(bell_cue_remove(engine, event->name));
    assert_ok(bell_cue_play(engine, "empty", NULL, NULL));
    assert_string_equal(event->name, "doomed");
}

static void a_handler_may_remove_the_cue_that_it_hears_of(void **state) {
    stage *scene = *state;
    assert_ok(bell_cue_declare(scene->engine, "empty", NULL));
    for (int kind = BELL_EVENT_CUE_STOPPED; kind >= BELL_EVENT_CUE_PLAYED; kind--) {
        assert_ok(bell_subscribe(scene->engine, kind, remove_and_play, NULL));
        declare_bleep(scene, "doomed", 440);
        assert_int_equal(cue_drop(scene, "doomed", NULL), BELL_DROP_NONE);
        if (kind >= BELL_EVENT_CUE_LOOPED)
            cue_loop(scene, "doomed", NULL);
        if (kind == BELL_EVENT_CUE_STOPPED)
            assert_ok(bell_cue_stop(scene->engine, "doomed", 0));
        assert_false(bell_cue_exists(scene->engine, "doomed"));
        stage_settle(scene);
    }
}

static void running_out_of_memory_changes_nothing(void **state) {
    (void)state;
    bool has_refused = true;
    for (size_t number = 1; has_refused; number++) {
        stage *scene = stage_open();
        declare_bleep(scene, "hum", 200);
        const bell_clip take = stage_constant(scene, 0.5f, 10);
        const bell_layer layer = bell_layer_defaults();
        const bell_recipe recipe = bell_recipe_of(&layer, 1);
        bell_cue_options a = bell_cue_defaults(), b = a;
        a.recipe = &recipe;
        b.takes = &take;
        b.take_count = 1;
        scene->memory.refuse_number = scene->memory.allocation_count + number;
        const bell_cue_declaration list[] = {{"hum", NULL}, {"a", &a}, {"b", &b}};
        bell_result result = bell_cues_declare(scene->engine, list, 3, false);
        assert_true(bell_cue_exists(scene->engine, "hum") == (result != BELL_OK));
        assert_int_equal(bell_list_cues(scene->engine, NULL, 0), result == BELL_OK ? 2 : 1);
        if (result == BELL_OK) {
            result = bell_cue_loop(scene->engine, "a", NULL, NULL);
            assert_int_equal(stage_status(scene).playing_count, result == BELL_OK);
        }
        has_refused = scene->memory.refuse_number <= scene->memory.allocation_count;
        assert_result(result, has_refused ? BELL_ERROR_MEMORY : BELL_OK);
        stage_close(scene);
    }
}

static void a_keyed_instance_that_becomes_the_loop_is_no_instance(void **state) {
    stage *scene = *state;
    bell_cue_options cue = bell_cue_defaults();
    cue.max_instances = 1;
    cue.overflow = BELL_OVERFLOW_STEAL;
    cue_declare_constant(scene, "hum", cue, 0.25f, 48000);
    bell_play_options options = bell_play_defaults();
    options.key = "motor";
    const bell_voice loop = cue_play(scene, "hum", &options);
    assert_int_equal(cue_loop(scene, "hum", &options).id, loop.id);
    assert_int_equal(cue_info(scene, "hum").voice_count, 0);

    const bell_voice instance = cue_play(scene, "hum", NULL);
    bell_voice listed[3] = {{0}};
    assert_int_equal(bell_cue_list_voices(scene->engine, "hum", listed, 3), 2);
    assert_true(listed[0].id == loop.id && listed[1].id == instance.id && !listed[2].id);
    assert_near(stage_settle(scene), 0.5, 0);
}

static void a_play_that_fails_keeps_no_drone(void **state) {
    (void)state;
    bell_engine_options options = stage_defaults();
    options.max_waiting_voices = 0;
    stage *scene = stage_open_with(options);
    declare_bleep(scene, "hum", 220);
    const bell_status before = stage_status(scene);
    assert_ok(bell_set_locked(scene->engine, true));
    assert_result(bell_cue_loop(scene->engine, "hum", NULL, NULL), BELL_ERROR_LIMIT);
    assert_int_equal(stage_status(scene).clip_count, before.clip_count);
    assert_int_equal(stage_status(scene).clip_bytes, before.clip_bytes);
    assert_ok(bell_set_locked(scene->engine, false));
    cue_loop(scene, "hum", NULL);
    assert_int_equal(stage_status(scene).clip_count, before.clip_count + 1);
    stage_close(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_recipe_cue_sounds_as_the_pure_function_renders_it),
        stage_test(an_undeclared_name_is_an_error_that_suggests_the_nearest),
        stage_test(a_play_goes_on_top_of_its_cue),
        stage_test(a_looped_bleep_is_a_seamless_drone),
        stage_test(loop_stop_and_place_may_be_called_on_every_tick),
        stage_test(a_loop_that_is_stopped_through_its_voice_is_announced_once),
        stage_test(redeclaring_stops_the_loop_and_spares_other_voices),
        stage_test(several_cues_change_all_or_none),
        cmocka_unit_test(every_number_of_a_cue_is_checked),
        stage_test(a_key_keeps_its_cue_voice_with_its_take_and_jitter),
        stage_test(events_read_the_same_when_locked_or_muted),
        stage_test(a_handler_may_remove_the_cue_that_it_hears_of),
        stage_test(a_keyed_instance_that_becomes_the_loop_is_no_instance),
        cmocka_unit_test(a_play_that_fails_keeps_no_drone),
        cmocka_unit_test(running_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
