// Sources and listeners on entities, attached or declared.
#include "support/stage.h"

#include "base/random.h"

#define AT(x, y, z) ((const float[16]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1})
#define BEE 0xFFFFFFFF00000007U
#define CAMERA 0

static bell_entity_info info_of(stage *scene, uint64_t entity) {
    bell_entity_info info = {.size = sizeof info};
    assert_ok(bell_entity_get_info(scene->engine, entity, &info));
    return info;
}

static double settled(stage *scene, uint32_t channel) {
    stage_run(scene, 4 * TICK);
    return stage_at(scene, scene->frame_count - 1, channel);
}

static bell_play_options looping(void) {
    bell_play_options play = bell_play_defaults();
    play.loop = true;
    play.panning = BELL_PANNING_EQUAL_POWER;
    return play;
}

static bell_entity_options flat_source(bell_clip clip, const bell_play_options *play) {
    bell_entity_options options = bell_entity_defaults();
    options.clip = clip;
    options.play = play;
    options.playing = true;
    options.spatial = false;
    return options;
}

static void attach_listener(stage *scene, uint64_t entity, const float *transform) {
    bell_entity_options options = bell_entity_defaults();
    options.listener = true;
    options.transform = transform;
    assert_ok(bell_entity_attach(scene->engine, entity, &options));
}

static float listener_x(stage *scene) {
    bell_listener listener = {.size = sizeof listener};
    assert_ok(bell_get_listener(scene->engine, &listener));
    return listener.position.x;
}

static void transforms_place_the_source_and_the_listener(void **state) {
    stage *scene = *state;
    bell_play_options play = looping();
    bell_profile cone = bell_profile_defaults();
    cone.cone_inner_degrees = cone.cone_outer_degrees = 90;
    cone.cone_outer_gain = 0.5f;
    play.profile = &cone;
    bell_entity_options bee = flat_source(stage_constant(scene, 1, 100), &play);
    bee.spatial = true;
    bee.transform = AT(10, 0, -4);
    // Turned to face -X and scaled, the camera has -Z on its right.
    attach_listener(scene, CAMERA, (const float[16]){0, 0, -3, 0, 0, 3, 0, 0, 3, 0, 0, 0, 10, 0, 0, 1});
    assert_ok(bell_entity_attach(scene->engine, BEE, &bee));
    assert_near(settled(scene, RIGHT), 0.5 / 4, 1e-6);
    assert_near(settled(scene, LEFT), 0, 1e-6);
    assert_ok(bell_entity_move(scene->engine, BEE, AT(10, 0, 2), &(bell_vec3){1, 2, 3}));
    assert_near(settled(scene, LEFT), 1.0 / 2, 1e-6);
    assert_near(stage_voice(scene, info_of(scene, BEE).voice).source.velocity.z, 3, 0);
    assert_ok(bell_entity_move(scene->engine, CAMERA, AT(10, 0, -6), NULL));
    assert_near(settled(scene, LEFT), sqrt(0.5) / 8, 1e-6);
}

static void the_earliest_listener_is_the_engines(void **state) {
    stage *scene = *state;
    for (int i = 1; i <= 3; i++)
        attach_listener(scene, (uint64_t)i, AT((float)i, 0, 0));
    assert_ok(bell_entity_move(scene->engine, 2, AT(20, 0, 0), NULL));
    assert_near(listener_x(scene), 1, 0);
    assert_ok(bell_entity_detach(scene->engine, 1));
    assert_near(listener_x(scene), 20, 0);
    assert_true(info_of(scene, 2).is_listener && !info_of(scene, 3).is_listener);
    assert_ok(bell_entity_attach(scene->engine, 2, NULL));
    assert_near(listener_x(scene), 3, 0);
    assert_ok(bell_entity_detach(scene->engine, 3));
    assert_near(listener_x(scene), 3, 0);
}

static void a_source_has_one_voice_and_stops_on_detach(void **state) {
    stage *scene = *state;
    bell_entity_options options = flat_source(stage_stairs(scene, RATE), NULL);
    options.playing = false;
    assert_ok(bell_entity_attach(scene->engine, BEE, &options));
    assert_ok(bell_clip_release(scene->engine, options.clip));
    assert_near(settled(scene, LEFT), 0, 0);
    for (int i = 0; i < 3; i++) {
        assert_ok(bell_entity_play(scene->engine, BEE, NULL));
        assert_near(settled(scene, LEFT), STAIR(4 * TICK - 1), 0);
    }
    assert_ok(bell_entity_stop(scene->engine, BEE));
    assert_near(settled(scene, LEFT), 0, 0);
    assert_ok(bell_entity_play(scene->engine, BEE, NULL));
    settled(scene, LEFT);
    assert_ok(bell_entity_detach(scene->engine, BEE));
    assert_near(settled(scene, LEFT), 0, 0);
    assert_int_equal(stage_status(scene).clip_count, 0);
    assert_result(bell_entity_play(scene->engine, BEE, NULL), BELL_ERROR_NOT_FOUND);
}

static void autoplay_waits_for_a_clip_that_is_given_later(void **state) {
    stage *scene = *state;
    bell_entity_options options = flat_source((bell_clip){0}, NULL);
    assert_ok(bell_entity_attach(scene->engine, BEE, &options));
    assert_ok(bell_entity_attach(scene->engine, 1, &options));
    assert_ok(bell_entity_stop(scene->engine, 1));
    stage_run(scene, RATE);
    assert_true(info_of(scene, BEE).is_waiting && !info_of(scene, 1).is_waiting);
    options.clip = stage_stairs(scene, RATE);
    assert_ok(bell_entity_attach(scene->engine, BEE, &options));
    assert_near(settled(scene, LEFT), STAIR(4 * TICK - 1), 0);
}

static void more_sources_can_wait_for_a_load_than_voices_can(void **state) {
    skip_without(FLAC);
    stage *scene = *state;
    bell_clip_options load = bell_clip_defaults();
    load.background = true;
    bell_clip clip;
    assert_ok(bell_clip_load(scene->engine, TEST_DATA "/audio-files/gapless/loop.flac", &load, &clip));
    const bell_entity_options options = flat_source(clip, NULL);
    for (uint64_t i = 0; i < 2000; i++)
        assert_ok(bell_entity_attach(scene->engine, i, &options));
    assert_true(info_of(scene, 0).is_waiting);
    assert_ok(bell_entity_detach(scene->engine, 5));
    assert_ok(bell_clips_wait(scene->engine, &clip, 1));
    assert_ok(bell_update(scene->engine, 10));
    assert_int_equal(stage_status(scene).playing_count, 1999);
}

static double tick(stage *scene, const bell_entity_options *options) {
    for (int i = 0; i < 4; i++) {
        assert_ok(bell_entity_declare(scene->engine, BEE, options));
        assert_ok(bell_entities_sweep(scene->engine));
        stage_run(scene, TICK);
    }
    return stage_at(scene, scene->frame_count - 1, LEFT);
}

static void a_declared_source_acts_on_what_changes(void **state) {
    stage *scene = *state;
    bell_play_options play = bell_play_defaults();
    play.offset_seconds = 0.5;
    bell_entity_options options = flat_source(stage_stairs(scene, RATE), &play);
    assert_near(tick(scene, &options), STAIR(RATE / 2.0 + 4 * TICK - 1), 0);
    const size_t allocation_count = scene->memory.allocation_count;
    assert_ok(bell_entity_declare(scene->engine, BEE, &options));
    assert_int_equal(scene->memory.allocation_count, allocation_count);
    play.gain = 0.5f;
    assert_near(tick(scene, &options), 0.5 * STAIR(RATE / 2.0 + 8 * TICK - 1), 0);
    play.offset_seconds = 0.25;
    assert_near(tick(scene, &options), 0.5 * STAIR(RATE / 4.0 + 4 * TICK - 1), 0);
    play.paused = true;
    assert_near(tick(scene, &options), 0, 0);
    play.offset_seconds = 0.125;
    assert_near(tick(scene, &options), 0, 0);
    play.paused = false;
    assert_near(tick(scene, &options), 0.5 * STAIR(RATE / 8.0 + 4 * TICK - 1), 0);
    assert_int_equal(scene->ended_count, 0);
    options.playing = false;
    assert_near(tick(scene, &options), 0, 0);
    options.playing = true;
    assert_near(tick(scene, &options), 0.5 * STAIR(RATE / 8.0 + 4 * TICK - 1), 0);
    options.clip = stage_constant(scene, 1, RATE);
    assert_near(tick(scene, &options), 0.5, 0);
}

static void a_declared_sound_that_has_ended_stays_so(void **state) {
    stage *scene = *state;
    bell_play_options play = bell_play_defaults();
    const bell_entity_options options = flat_source(stage_constant(scene, 1, 100), &play);
    tick(scene, &options);
    play.gain = 2;
    play.offset_seconds = 0.001;
    tick(scene, &options);
    assert_near(stage_peak(scene, LEFT, 0, 100), 1, 0);
    assert_near(stage_peak(scene, LEFT, 100, scene->frame_count), 0, 0);
    assert_int_equal(info_of(scene, BEE).voice.id, 0);
}

static void a_sweep_detaches_exactly_the_entities_that_vanished(void **state) {
    stage *scene = *state;
    enum {
        COUNT = 3000
    };
    const bell_play_options play = looping();
    const bell_entity_options options = flat_source(stage_constant(scene, 1, 100), &play);
    assert_ok(bell_set_voice_budget(scene->engine, 4));
    assert_ok(bell_entity_attach(scene->engine, BEE, &options));
    random_source random = {3};
    for (int turn = 0; turn < 6; turn++) {
        bool is_there[COUNT];
        uint32_t count = 1;
        for (uint64_t i = 0; i < COUNT; i++) {
            count += is_there[i] = bell_random_between(&random, 0, 1) < 0.6f;
            if (is_there[i])
                assert_ok(bell_entity_declare(scene->engine, i << 32, &options));
        }
        assert_ok(bell_entities_sweep(scene->engine));
        settled(scene, LEFT);
        assert_int_equal(stage_status(scene).playing_count, count);
        bell_entity_info info = {.size = sizeof info};
        for (uint64_t i = 0; i < COUNT; i++)
            assert_int_equal(bell_entity_get_info(scene->engine, i << 32, &info) == BELL_OK, is_there[i]);
    }
}

static void refuse(stage *scene, bell_entity_options bad, bell_result code, const char *words) {
    assert_result(bell_entity_declare(scene->engine, BEE, &bad), code);
    assert_contains(bell_last_error(scene->engine)->message, "entity 18446744069414584327");
    assert_contains(bell_last_error(scene->engine)->message, words);
    assert_result(bell_entity_attach(scene->engine, 1, &bad), code);
    assert_result(bell_entity_detach(scene->engine, 1), BELL_ERROR_NOT_FOUND);
    assert_ok(bell_entities_sweep(scene->engine));
    assert_near(settled(scene, LEFT), 1, 0);
}

static void a_refused_entity_keeps_its_accepted_state(void **state) {
    stage *scene = *state;
    bell_play_options play = looping();
    const bell_entity_options good = flat_source(stage_constant(scene, 1, 100), &play);
    tick(scene, &good);
    bell_entity_options bad = good;
    bad.transform = AT(NAN, 0, 0);
    refuse(scene, bad, BELL_ERROR_ARGUMENT, "position");
    bad.listener = true;
    bad.transform = (const float[16]){[15] = 1};
    refuse(scene, bad, BELL_ERROR_ARGUMENT, "forward");
    bad = good;
    bad.cue = "buzz";
    refuse(scene, bad, BELL_ERROR_ARGUMENT, "both");
    bad.clip.id = 0;
    refuse(scene, bad, BELL_ERROR_NOT_FOUND, "buzz");
    bad = good;
    bad.playing = false;
    play.rate = 0;
    refuse(scene, bad, BELL_ERROR_ARGUMENT, "rate");
    play = looping();
    play.minor = true;
    refuse(scene, bad, BELL_ERROR_ARGUMENT, "for cues");
    play = looping();
    play.loop_start_seconds = 5;
    bad = flat_source(stage_constant(scene, 0.5f, 100), &play);
    refuse(scene, bad, BELL_ERROR_ARGUMENT, "loop");
    assert_ok(bell_clip_release(scene->engine, bad.clip));
    refuse(scene, bad, BELL_ERROR_STALE, "clip");
}

static bell_entity_options cue_source(stage *scene, const bell_play_options *play) {
    const bell_clip take = stage_constant(scene, 1, 100);
    bell_cue_options cue = bell_cue_defaults();
    cue.takes = &take;
    cue.take_count = 1;
    cue.gain = 0.5f;
    assert_ok(bell_cue_declare(scene->engine, "buzz", &cue));
    bell_entity_options options = flat_source((bell_clip){0}, play);
    options.cue = "buzz";
    return options;
}

static void a_change_goes_on_top_of_the_cue_and_keeps_the_voices_occlusion(void **state) {
    stage *scene = *state;
    bell_play_options play = looping();
    bell_entity_options options = cue_source(scene, &play);
    assert_near(tick(scene, &options), 0.5, 0);
    play.gain = 0.5f;
    assert_near(tick(scene, &options), 0.25, 0);
    options.spatial = true;
    tick(scene, &options);
    assert_ok(bell_voice_set_occlusion(scene->engine, info_of(scene, BEE).voice, 0.5f, 0));
    play.gain = 1;
    tick(scene, &options);
    assert_near(stage_voice(scene, info_of(scene, BEE).voice).source.occlusion, 0.5, 0);
    assert_int_equal(scene->ended_count, 0);
}

static void crowd_out_the_bee(bell_engine *engine, const bell_event *event, void *user) {
    (void)event, (void)user;
    for (uint64_t i = 0; i < 100; i++)
        assert_ok(bell_entity_attach(engine, i, NULL));
    assert_ok(bell_entity_detach(engine, BEE));
}

static void a_handler_may_detach_the_entity_whose_cue_is_starting(void **state) {
    stage *scene = *state;
    const bell_play_options play = looping();
    bell_entity_options options = cue_source(scene, &play);
    options.listener = true;
    assert_ok(bell_subscribe(scene->engine, BELL_EVENT_CUE_PLAYED, crowd_out_the_bee, NULL));
    assert_ok(bell_entity_attach(scene->engine, BEE, &options));
    assert_near(settled(scene, LEFT), 0, 0);
}

static void a_refused_allocation_leaves_no_entity(void **state) {
    stage *scene = *state;
    const bell_play_options play = looping();
    const bell_entity_options options = cue_source(scene, &play);
    for (size_t nth = 1;; nth++) {
        scene->memory.refuse_number = scene->memory.allocation_count + nth;
        const bell_result result = bell_entity_attach(scene->engine, BEE, &options);
        scene->memory.refuse_number = 0;
        if (result == BELL_OK)
            break;
        assert_result(result, BELL_ERROR_MEMORY);
        assert_result(bell_entity_stop(scene->engine, BEE), BELL_ERROR_NOT_FOUND);
    }
    assert_near(settled(scene, LEFT), 0.5, 0);
}

static float x_after_update(stage *scene, bell_voice voice) {
    stage_run(scene, TICK);
    return stage_voice(scene, voice).source.position.x;
}

static void a_voice_follows_a_point_or_an_entity(void **state) {
    stage *scene = *state;
    const bell_voice voice = stage_loop(scene, stage_constant(scene, 1, 100));
    bell_vec3 *target = calloc(1, sizeof *target);
    assert_ok(bell_voice_follow(scene->engine, voice, target));
    target->x = 3;
    assert_near(x_after_update(scene, voice), 3, 0);
    target->x = NAN;
    assert_near(x_after_update(scene, voice), 3, 0);
    target->x = 4;
    assert_ok(bell_voice_follow(scene->engine, voice, NULL));
    assert_near(x_after_update(scene, voice), 3, 0);

    assert_ok(bell_entity_attach(scene->engine, BEE, NULL));
    assert_ok(bell_voice_follow_entity(scene->engine, voice, BEE));
    assert_ok(bell_entity_move(scene->engine, BEE, AT(7, 0, 0), NULL));
    assert_near(x_after_update(scene, voice), 7, 0);
    assert_ok(bell_entity_detach(scene->engine, BEE));
    assert_ok(bell_entity_attach(scene->engine, BEE, NULL));
    assert_near(x_after_update(scene, voice), 7, 0);

    assert_ok(bell_voice_follow(scene->engine, voice, target));
    assert_ok(bell_voice_stop(scene->engine, voice, 0));
    settled(scene, LEFT);
    free(target);
    settled(scene, LEFT);
    assert_result(bell_voice_follow(scene->engine, voice, NULL), BELL_ERROR_STALE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(transforms_place_the_source_and_the_listener),
        stage_test(the_earliest_listener_is_the_engines),
        stage_test(a_source_has_one_voice_and_stops_on_detach),
        stage_test(autoplay_waits_for_a_clip_that_is_given_later),
        stage_test(more_sources_can_wait_for_a_load_than_voices_can),
        stage_test(a_declared_source_acts_on_what_changes),
        stage_test(a_declared_sound_that_has_ended_stays_so),
        stage_test(a_sweep_detaches_exactly_the_entities_that_vanished),
        stage_test(a_refused_entity_keeps_its_accepted_state),
        stage_test(a_change_goes_on_top_of_the_cue_and_keeps_the_voices_occlusion),
        stage_test(a_handler_may_detach_the_entity_whose_cue_is_starting),
        stage_test(a_refused_allocation_leaves_no_entity),
        stage_test(a_voice_follows_a_point_or_an_entity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
