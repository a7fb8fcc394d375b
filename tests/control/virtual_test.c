// More voices than the budget: who is heard, and what the others do meanwhile.
#include "support/stage.h"

#include "base/random.h"

static bell_voice loop_with(stage *scene, bell_clip clip, float gain, int32_t priority) {
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.gain = gain;
    options.priority = priority;
    return stage_play(scene, clip, &options);
}

static float settled_level(stage *scene) {
    stage_run(scene, 2 * TICK);
    return stage_at(scene, scene->frame_count - 1, LEFT);
}

static void rank_is_audible_then_priority_then_loudness_then_age(void **state) {
    stage *scene = *state;
    const bell_clip clip = stage_constant(scene, 1, 100);
    loop_with(scene, clip, 0, 100);
    loop_with(scene, clip, 0.0625f, 5);
    loop_with(scene, clip, 0.5f, 0);
    const bell_voice older = loop_with(scene, clip, 0.25f, 0), younger = loop_with(scene, clip, 0.25f, 0);
    loop_with(scene, clip, 8, -1);
    const double levels[] = {0, 0.0625, 0.5625, 0.8125, 1.0625, 9.0625, 9.0625};
    for (uint32_t budget = 0; budget < 7; budget++) {
        assert_ok(bell_set_voice_budget(scene->engine, budget));
        assert_near(settled_level(scene), levels[budget], 0);
        assert_int_equal(stage_voice(scene, older).is_virtual, budget < 3);
        assert_int_equal(stage_voice(scene, younger).is_virtual, budget < 4);
        const bell_status status = stage_status(scene);
        assert_int_equal(status.playing_count, 6);
        assert_int_equal(status.real_count, budget < 5 ? budget : 5);
        assert_int_equal(status.real_count + status.virtual_count, 6);
    }
    assert_ok(bell_set_voice_budget(scene->engine, 1));
    assert_ok(bell_voice_set_priority(scene->engine, younger, 6));
    assert_near(settled_level(scene), 0.25, 0);
    assert_result(bell_set_voice_budget(scene->engine, BELL_MAX_REAL_VOICES + 1), BELL_ERROR_ARGUMENT);
}

static void a_voice_that_is_heard_yields_only_to_one_a_quarter_louder(void **state) {
    stage *scene = *state;
    assert_ok(bell_set_voice_budget(scene->engine, 1));
    const bell_clip clip = stage_constant(scene, 1, 100);
    loop_with(scene, clip, 0.5f, 0);
    stage_run(scene, TICK);
    const bell_voice rival = loop_with(scene, clip, 0.62f, 0);
    assert_near(settled_level(scene), 0.5, 0);
    assert_ok(bell_voice_set_gain(scene->engine, rival, 0.63f, BELL_SMOOTH));
    assert_near(settled_level(scene), 0.63, 1e-7);
    assert_at_most(stage_step(scene, LEFT, 0, scene->frame_count), 0.5 / SMOOTH_FRAMES);
}

static void a_virtual_voice_fades_back_in_exactly_where_it_would_have_been(void **state) {
    stage *scene = *state, *always_real = stage_open();
    stage *const scenes[] = {scene, always_real};
    for (int i = 0; i < 2; i++) {
        bell_play_options options = bell_play_defaults();
        options.loop = true;
        options.rate = 1.2345f;
        options.loop_start_seconds = 0.01;
        const bell_voice voice = stage_play(scenes[i], stage_noise(scenes[i], 1, 5003), &options);
        stage_run(scenes[i], 2 * TICK);
        assert_ok(bell_set_voice_budget(scenes[i]->engine, (uint32_t)i));
        stage_run(scenes[i], 20 * TICK);
        assert_ok(bell_voice_set_gain(scenes[i]->engine, voice, 0.25f, 1));
        stage_run(scenes[i], 20 * TICK);
        assert_int_equal(bell_list_real_voices(scenes[i]->engine, NULL, 0), i);
        assert_ok(bell_set_voice_budget(scenes[i]->engine, 1));
        stage_run(scenes[i], 4 * TICK);
    }
    for (uint32_t i = 0; i < scene->frame_count; i++) {
        const double out = 1 - (i - 2.0 * TICK) / SMOOTH_FRAMES, in = (i - 42.0 * TICK) / SMOOTH_FRAMES;
        assert_near(stage_at(scene, i, LEFT),
                    stage_at(always_real, i, LEFT) * fmin(fmax(fmax(out, in), 0), 1), 1e-6);
    }
    stage_close(always_real);
}

static void a_virtual_one_shot_ends_on_time_with_its_event(void **state) {
    stage *scene = *state;
    assert_ok(bell_set_voice_budget(scene->engine, 0));
    const bell_clip clip = stage_constant(scene, 1, 30 * TICK - 100);
    bell_play_options options = bell_play_defaults();
    bell_voice voices[5];
    voices[0] = stage_play(scene, clip, &options);
    voices[1] = stage_play(scene, clip, &options);
    voices[2] = stage_play(scene, clip, &options);
    voices[3] = stage_play(scene, clip, &options);
    options.rate = 2;
    options.start_frame = 10 * TICK;
    voices[4] = stage_play(scene, clip, &options);
    // From 1 to 3 over 10 ticks covers 20, and the other 10 take a third as long.
    assert_ok(bell_voice_set_rate(scene->engine, voices[1], 3, 10.0f * TICK / RATE));
    assert_ok(bell_voice_stop_at(scene->engine, voices[2], 5 * TICK, 2.5f * TICK / RATE));
    const int end_ticks[] = {30, 14, 8, 34, 25};
    for (int tick = 1; tick <= 35; tick++) {
        if (tick == 5 || tick == 9)
            assert_ok(bell_voice_set_paused(scene->engine, voices[3], tick == 5, 0));
        stage_run(scene, TICK);
        for (int i = 0; i < 5; i++)
            assert_int_equal(bell_voice_is_alive(scene->engine, voices[i]), tick < end_ticks[i]);
    }
    assert_int_equal(scene->ended_count, 5);
    assert_near(stage_peak(scene, LEFT, 0, scene->frame_count), 0, 0);
}

static void a_virtual_voice_that_is_changed_on_every_frame_still_ends(void **state) {
    stage *scene = *state;
    assert_ok(bell_set_voice_budget(scene->engine, 0));
    const bell_clip clip = stage_constant(scene, 1, 10 * TICK - 100);
    const bell_voice voices[] = {stage_play(scene, clip, NULL), stage_loop(scene, clip)};
    assert_ok(bell_voice_stop_at(scene->engine, voices[1], 9 * TICK, BELL_SMOOTH));
    for (int tick = 0; tick <= 10; tick++) {
        for (int i = 0; i < 2; i++)
            assert_ok(bell_voice_set_gain(scene->engine, voices[i], 0.05f * (float)tick, BELL_SMOOTH));
        stage_game_frame(scene);
    }
    assert_int_equal(scene->ended_count, 2);
}

static void a_muted_bus_gives_up_its_voices_places_and_time_runs_on(void **state) {
    stage *scene = *state;
    const bell_voice voice = stage_play(scene, stage_stairs(scene, RATE), NULL);
    stage_run(scene, TICK);
    assert_ok(bell_bus_set_muted(scene->engine, bell_master_bus, true, BELL_SMOOTH));
    stage_run(scene, 5 * TICK);
    assert_true(stage_voice(scene, voice).is_virtual);
    assert_ok(bell_bus_set_muted(scene->engine, bell_master_bus, false, BELL_SMOOTH));
    assert_near(settled_level(scene), STAIR(8 * TICK - 1), 0);
}

static void a_gain_that_is_set_on_every_frame_arrives_and_is_ranked_by(void **state) {
    stage *scene = *state;
    const bell_voice voice = stage_loop(scene, stage_constant(scene, 1, 100));
    for (int tick = 0; tick < 6; tick++) {
        stage_game_frame(scene);
        assert_ok(bell_voice_set_gain(scene->engine, voice, 0, BELL_SMOOTH));
    }
    assert_true(stage_voice(scene, voice).is_virtual);
    const uint32_t from = scene->frame_count;
    for (int tick = 0; tick < 6; tick++) {
        assert_ok(bell_voice_set_gain(scene->engine, voice, 0.25f, BELL_SMOOTH));
        stage_game_frame(scene);
    }
    assert_near(stage_peak(scene, LEFT, from, scene->frame_count), 0.25, 0);
}

static void a_bus_that_is_muted_on_every_frame_gives_up_its_voices_places(void **state) {
    stage *scene = *state;
    const bell_voice voice = stage_loop(scene, stage_constant(scene, 1, 100));
    for (int tick = 0; tick < 6; tick++) {
        stage_game_frame(scene);
        assert_ok(bell_bus_set_muted(scene->engine, bell_sfx_bus, true, BELL_SMOOTH));
    }
    assert_true(stage_voice(scene, voice).is_virtual);
}

static void a_ramp_up_from_silence_is_not_faded_twice(void **state) {
    stage *scene = *state;
    const bell_voice voice = loop_with(scene, stage_stairs(scene, RATE), 0, 0);
    stage_run(scene, 3 * TICK);
    assert_ok(bell_voice_set_gain(scene->engine, voice, 1, 1000.0f / RATE));
    const uint32_t from = stage_run(scene, 2 * TICK);
    for (uint32_t i = 0; i < 2 * TICK; i++)
        assert_near(stage_at(scene, from + i, LEFT), STAIR(from + i) * fmin(i / 1000.0, 1), 1e-9);
}

static void a_voice_whose_gain_jumps_as_it_comes_back_fades_in_unless_it_was_silent(void **state) {
    stage *scene = *state;
    assert_ok(bell_set_voice_budget(scene->engine, 0));
    const bell_voice voice = loop_with(scene, stage_constant(scene, 1, 100), 0.5f, 0);
    stage_run(scene, TICK);
    assert_ok(bell_set_voice_budget(scene->engine, 1));
    assert_ok(bell_voice_set_gain(scene->engine, voice, 0.51f, 0));
    assert_near(settled_level(scene), 0.51f, 0);
    assert_at_most(stage_step(scene, LEFT, 0, scene->frame_count), 0.52 / SMOOTH_FRAMES);

    assert_ok(bell_voice_set_gain(scene->engine, voice, 0, 0));
    stage_run(scene, 3 * TICK);
    assert_true(stage_voice(scene, voice).is_virtual);
    assert_ok(bell_voice_set_gain(scene->engine, voice, 1, 0));
    assert_near(stage_at(scene, stage_run(scene, TICK), LEFT), 1, 0);
}

static void a_voice_that_is_paused_in_the_block_of_its_return_resumes_without_a_click(void **state) {
    stage *scene = *state;
    assert_ok(bell_set_voice_budget(scene->engine, 0));
    const bell_voice voice = stage_loop(scene, stage_constant(scene, 1, 100));
    stage_run(scene, TICK);
    assert_ok(bell_set_voice_budget(scene->engine, 1));
    stage_update(scene);
    assert_ok(bell_voice_set_paused(scene->engine, voice, true, 1));
    stage_run(scene, TICK);
    assert_ok(bell_voice_set_paused(scene->engine, voice, false, BELL_SMOOTH));
    assert_near(settled_level(scene), 1, 0);
    assert_at_most(stage_step(scene, LEFT, 0, scene->frame_count), 1.01 / SMOOTH_FRAMES);
}

static void a_paused_voice_keeps_its_slot_for_an_effect_but_not_for_one_that_was_refused(void **state) {
    stage *scene = *state;
    const bell_clip clip = stage_constant(scene, 1, 100);
    const bell_voice kept = stage_loop(scene, clip), refused = stage_loop(scene, clip);
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_GAIN);
    assert_ok(bell_voice_add_effect(scene->engine, kept, &options, NULL));
    options.gain = NAN;
    assert_result(bell_voice_add_effect(scene->engine, refused, &options, NULL), BELL_ERROR_ARGUMENT);
    stage_run(scene, TICK);
    assert_ok(bell_voice_set_paused(scene->engine, kept, true, 0));
    assert_ok(bell_voice_set_paused(scene->engine, refused, true, 0));
    stage_run(scene, 2 * TICK);
    bell_voice real[2];
    assert_int_equal(bell_list_real_voices(scene->engine, real, 2), 1);
    assert_int_equal(real[0].id, kept.id);
}

static void scheduled_voices_start_while_the_game_stalls_whatever_the_budget(void **state) {
    stage *scene = *state;
    assert_ok(bell_set_voice_budget(scene->engine, 1));
    const bell_clip impulse = stage_constant(scene, 1, 1);
    bell_play_options options = bell_play_defaults();
    for (options.start_frame = 5000; options.start_frame < 15000; options.start_frame += 100)
        stage_play(scene, impulse, &options);
    stage_update(scene);
    stage_render(scene, 15000);
    for (uint32_t i = 0; i < 15000; i++)
        assert_near(stage_at(scene, i, LEFT), i >= 5000 && i % 100 == 0, 0);
}

static void a_long_schedule_takes_few_slots_and_every_note_lands(void **state) {
    stage *scene = *state;
    enum {
        NOTES = 4000,
        GAP = 25
    };
    const bell_clip impulse = stage_constant(scene, 1, 1);
    bell_play_options options = bell_play_defaults();
    for (options.start_frame = 0; options.start_frame < NOTES * GAP; options.start_frame += GAP)
        stage_play(scene, impulse, &options);
    stage_update(scene);
    assert_at_most(bell_list_real_voices(scene->engine, NULL, 0), 1600);
    stage_run(scene, NOTES * GAP);
    for (uint32_t i = 0; i < NOTES * GAP; i++)
        assert_near(stage_at(scene, i, LEFT), i % GAP == 0, 0);
}

enum {
    CROWD = 5000,
    CAMPERS = 2048,
    BUDGET = 40
};

static bell_vec3 anywhere(random_source *random) {
    return (bell_vec3){bell_random_between(random, -200, 200), 0, bell_random_between(random, -200, 200)};
}

static void gather_crowd(stage *scene, random_source *random, bell_voice *voices) {
    const bell_clip clip = stage_constant(scene, 0.01f, 100);
    for (int i = 0; i < CROWD; i++) {
        bell_profile profile = bell_profile_defaults();
        profile.curve = bell_random_below(random, 4);
        profile.reference_distance = 1 + (float)bell_random_below(random, 3);
        profile.max_distance = 20 + 20 * (float)bell_random_below(random, 3);
        profile.rolloff = 0.5f * (float)(1 + bell_random_below(random, 4));
        bell_play_options options = bell_play_defaults();
        options.loop = true;
        options.gain = bell_random_between(random, 0, i % 50 ? 1 : 0.1f);
        options.priority = i % 400 == 0 ? 1 : -(i % 3 == 0);
        options.bus = i % 2 ? bell_sfx_bus : bell_ui_bus;
        options.profile = i % 5 ? &profile : NULL;
        options.placement = i % 50 ? BELL_PLACEMENT_WORLD : BELL_PLACEMENT_DIRECT;
        if (i % 50)
            options.source.position = anywhere(random);
        voices[i] = stage_play(scene, clip, &options);
    }
}

static void assert_the_best_are_real(stage *scene, const bell_voice *voices, int count, bool *was_real) {
    double worst_real = INFINITY, best_virtual = -INFINITY;
    for (int i = 0; i < count; i++) {
        const bell_voice_info info = stage_voice(scene, voices[i]);
        const double merit = info.loudness > 1e-4f
                                 ? info.priority * 100 + info.loudness * (was_real[i] ? 1.25 : 1)
                                 : -INFINITY;
        was_real[i] = !info.is_virtual;
        worst_real = was_real[i] ? fmin(worst_real, merit) : worst_real;
        best_virtual = was_real[i] ? best_virtual : fmax(best_virtual, merit);
    }
    assert_at_least(worst_real, best_virtual);
}

static void in_a_moving_crowd_no_virtual_voice_outranks_a_real_one(void **state) {
    stage *scene = *state;
    static bell_voice voices[CROWD];
    static bool was_real[CROWD];
    random_source random = {5};
    assert_ok(bell_set_voice_budget(scene->engine, BUDGET));
    gather_crowd(scene, &random, voices);
    for (int tick = 0; tick < 30; tick++) {
        bell_listener listener = bell_listener_defaults();
        listener.position = anywhere(&random);
        assert_ok(bell_set_listener(scene->engine, tick == 20 ? NULL : &listener));
        assert_ok(bell_bus_set_volume(scene->engine, bell_ui_bus, bell_random_between(&random, 0, 3), 0));
        for (int i = 0; i < 100; i++) {
            assert_ok(bell_voice_set_position(scene->engine, voices[bell_random_below(&random, CROWD)],
                                              anywhere(&random)));
            assert_ok(bell_voice_set_gain(scene->engine, voices[bell_random_below(&random, CROWD)],
                                          bell_random_between(&random, 0, 2), 0));
        }
        stage_update(scene);
        assert_the_best_are_real(scene, voices, CROWD, was_real);
        assert_int_equal(stage_status(scene).real_count, BUDGET);
        stage_render(scene, tick % 2 ? 128 : TICK);
    }
}

// Voices that are played together lie together, as in a level, so that ranking can pass over most of them.
static void scatter_in_camps(stage *scene, random_source *random, bell_voice *voices,
                             const bell_profile *profile) {
    const bell_clip clip = stage_constant(scene, 0.01f, 100);
    for (int i = 0; i < CAMPERS; i++) {
        bell_play_options options = bell_play_defaults();
        options.loop = true;
        options.priority = i == CAMPERS / 2;
        options.gain = options.priority ? 0.01f : bell_random_between(random, 0.1f, 1);
        options.profile = profile;
        options.placement = BELL_PLACEMENT_WORLD;
        const int camp = i / 256;
        options.source.position = (bell_vec3){60 * (float)camp, bell_random_between(random, 5, 40), 0};
        voices[i] = stage_play(scene, clip, &options);
    }
}

static void a_crowd_that_seldom_changes_is_ranked_truly_as_the_listener_walks_through_it(void **state) {
    (void)state;
    for (int curve = 0; curve <= BELL_CURVE_POWER; curve++) {
        stage *scene = stage_open();
        bell_voice voices[CAMPERS];
        bool was_real[CAMPERS] = {0};
        random_source random = {7};
        bell_profile profile = bell_profile_defaults();
        profile.curve = curve;
        profile.max_distance = 50;
        assert_ok(bell_set_voice_budget(scene->engine, BUDGET));
        scatter_in_camps(scene, &random, voices, &profile);
        bell_listener listener = bell_listener_defaults();
        for (int tick = 1; tick < 400; tick++) {
            listener.position.x += 1;
            assert_ok(bell_set_listener(scene->engine, tick % 150 ? &listener : NULL));
            const bell_voice chosen = voices[bell_random_below(&random, CAMPERS)];
            if (tick % 30 == 0)
                assert_ok(bell_voice_set_position(scene->engine, chosen, listener.position));
            if (tick % 30 == 10)
                assert_ok(bell_voice_set_gain(scene->engine, chosen, 16, 0));
            if (tick % 30 == 20)
                assert_ok(bell_voice_set_priority(scene->engine, chosen, 1));
            stage_update(scene);
            assert_the_best_are_real(scene, voices, CAMPERS, was_real);
            stage_render(scene, TICK);
        }
        stage_close(scene);
    }
}

static void a_virtual_voice_takes_under_256_bytes(void **state) {
    stage *scene = *state;
    enum {
        COUNT = 51200
    };
    const bell_clip clip = stage_constant(scene, 0.001f, 100);
    const bell_profile profile = bell_profile_planar(100);
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.profile = &profile;
    size_t bytes_before = 0;
    for (int i = -512; i < COUNT; i++) {
        if (i == 0) {
            stage_run(scene, 20 * TICK);
            bytes_before = scene->memory.live_bytes;
        }
        stage_play(scene, clip, &options);
    }
    stage_run(scene, TICK);
    assert_int_equal(stage_status(scene).virtual_count, COUNT + 256);
    assert_at_most((double)(scene->memory.live_bytes - bytes_before) / COUNT, 255);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(rank_is_audible_then_priority_then_loudness_then_age),
        stage_test(a_voice_that_is_heard_yields_only_to_one_a_quarter_louder),
        stage_test(a_virtual_voice_fades_back_in_exactly_where_it_would_have_been),
        stage_test(a_virtual_one_shot_ends_on_time_with_its_event),
        stage_test(a_virtual_voice_that_is_changed_on_every_frame_still_ends),
        stage_test(a_muted_bus_gives_up_its_voices_places_and_time_runs_on),
        stage_test(a_gain_that_is_set_on_every_frame_arrives_and_is_ranked_by),
        stage_test(a_bus_that_is_muted_on_every_frame_gives_up_its_voices_places),
        stage_test(a_ramp_up_from_silence_is_not_faded_twice),
        stage_test(a_voice_whose_gain_jumps_as_it_comes_back_fades_in_unless_it_was_silent),
        stage_test(a_voice_that_is_paused_in_the_block_of_its_return_resumes_without_a_click),
        stage_test(a_paused_voice_keeps_its_slot_for_an_effect_but_not_for_one_that_was_refused),
        stage_test(scheduled_voices_start_while_the_game_stalls_whatever_the_budget),
        stage_test(a_long_schedule_takes_few_slots_and_every_note_lands),
        stage_test(in_a_moving_crowd_no_virtual_voice_outranks_a_real_one),
        cmocka_unit_test(a_crowd_that_seldom_changes_is_ranked_truly_as_the_listener_walks_through_it),
        stage_test(a_virtual_voice_takes_under_256_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
