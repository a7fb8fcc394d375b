// The player's own plays of a cue among everyone else's, and the gain that their events report.
#include "support/cue_rig.h"

static bell_play_options own(void) {
    bell_play_options options = bell_play_defaults();
    options.local = true;
    return options;
}

static void only_a_local_play_cools_a_local_play_down(void **state) {
    stage *scene = *state;
    const bell_play_options mine = own();
    bell_cue_options cue = bell_cue_defaults();
    cue.cooldown_seconds = 0.1f;
    cue_declare_constant(scene, "shot", cue, 0.1f, RATE);
    assert_int_equal(cue_drop(scene, "shot", NULL), BELL_DROP_NONE);
    assert_int_equal(cue_drop(scene, "shot", &mine), BELL_DROP_NONE);
    assert_int_equal(cue_drop(scene, "shot", &mine), BELL_DROP_COOLDOWN);
    stage_run(scene, RATE / 5);
    assert_int_equal(cue_drop(scene, "shot", &mine), BELL_DROP_NONE);
    assert_int_equal(cue_drop(scene, "shot", NULL), BELL_DROP_COOLDOWN);
}

static void a_local_play_takes_anothers_instance_and_never_loses_its_own(void **state) {
    stage *scene = *state;
    bell_play_options mine = own();
    mine.gain = 0.25f;
    bell_cue_options cue = bell_cue_defaults();
    cue.max_instances = 2;
    for (int steals = 0; steals < 2; steals++) {
        cue.overflow = steals ? BELL_OVERFLOW_STEAL : BELL_OVERFLOW_DROP;
        cue_declare_constant(scene, "shot", cue, 0.25f, 10 * RATE);
        const bell_voice first = cue_play(scene, "shot", &mine);
        cue_play(scene, "shot", NULL);
        assert_int_equal(cue_drop(scene, "shot", NULL), steals ? BELL_DROP_NONE : BELL_DROP_INSTANCE_LIMIT);
        assert_int_equal(cue_drop(scene, "shot", &mine), BELL_DROP_NONE);
        assert_int_equal(cue_drop(scene, "shot", NULL), BELL_DROP_INSTANCE_LIMIT);
        assert_near(stage_settle(scene), 2 * 0.25 * 0.25, 1e-6);
        assert_true(bell_voice_is_alive(scene->engine, first));
        assert_int_equal(cue_drop(scene, "shot", &mine), steals ? BELL_DROP_NONE : BELL_DROP_INSTANCE_LIMIT);
        assert_int_equal(cue_info(scene, "shot").voice_count, 2);
        assert_ok(bell_bus_stop_voices(scene->engine, bell_master_bus, 0));
    }
}

static void only_local_plays_crowd_a_local_play_out_of_the_mix(void **state) {
    stage *scene = *state;
    const bell_play_options mine = own();
    bell_cue_options cue = bell_cue_defaults();
    cue.mix_limit = 2;
    cue_declare_constant(scene, "shot", cue, 0.1f, RATE);
    for (int i = 0; i < 6; i++)
        assert_int_equal(cue_drop(scene, "shot", i < 3 ? NULL : &mine),
                         i % 3 < 2 ? BELL_DROP_NONE : BELL_DROP_BUSY_MIX);
}

static void an_event_has_the_gain_that_is_heard(void **state) {
    stage *scene = *state;
    static cue_log log;
    cue_log_start(&log, scene);
    bell_cue_options cue = bell_cue_defaults();
    cue.take_gain = 0.3f;
    cue.gain_jitter = 0.5f;
    cue.remote_gain = 0.45f;
    cue.max_gain = 0.9f;
    cue_declare_constant(scene, "shot", cue, 0.5f, RATE);
    const bell_play_options mine = own();
    for (uint32_t i = 0; i < 8; i++) {
        const bell_voice voice = (i < 7 ? cue_play : cue_loop)(scene, "shot", i % 2 ? &mine : NULL);
        assert_near(stage_settle(scene), 0.5 * log.entries[i].event.gain, 1e-6);
        assert_ok(bell_voice_stop(scene->engine, voice, 0));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(only_a_local_play_cools_a_local_play_down),
        stage_test(a_local_play_takes_anothers_instance_and_never_loses_its_own),
        stage_test(only_local_plays_crowd_a_local_play_out_of_the_mix),
        stage_test(an_event_has_the_gain_that_is_heard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
