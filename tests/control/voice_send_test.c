// A voice's sends. Most voices here loop the constant 1, so a sample is the sum of the gains of its ways.
#include "support/cue_rig.h"
#include "support/desk.h"

static const bell_send after = {"hall", 0.25f, false}, before = {"hall", 0.25f, true};

static bell_bus add_hall(stage *scene, bell_bus parent) {
    assert_ok(bell_set_panning(scene->engine, BELL_PANNING_EQUAL_POWER));
    return desk_add(scene, "hall", parent);
}

static bell_play_options sending(bell_play_options options, const bell_send *send) {
    options.loop = true;
    options.sends = send;
    options.send_count = send != NULL;
    return options;
}

static bell_voice hum(stage *scene, bell_play_options options, const bell_send *send) {
    options = sending(options, send);
    return stage_play(scene, stage_constant(scene, 1, 1000), &options);
}

static size_t send_count_of(stage *scene, bell_voice voice) {
    size_t count;
    assert_ok(bell_voice_list_sends(scene->engine, voice, NULL, 0, &count));
    return count;
}

static void it_is_added_from_the_first_sample(void **state) {
    stage *scene = *state;
    add_hall(scene, bell_master_bus);
    const bell_voice voice = hum(scene, bell_play_defaults(), &before);
    desk_assert_line(scene, stage_run(scene, 4 * TICK), 4 * TICK - 1, 1.25, 1.25);
    bell_send listed;
    assert_ok(bell_voice_list_sends(scene->engine, voice, &listed, 1, &(size_t){0}));
    assert_string_equal(listed.to, "hall");
    assert_true(listed.gain == 0.25f && listed.pre_fader);
}

// The voice is on the left, where the default curve gives it 1 / distance.
static void only_a_pre_fader_send_ignores_distance(void **state) {
    (void)state;
    for (int distance = 1; distance <= 100; distance *= 10) {
        for (int is_before = 0; is_before < 2; is_before++) {
            stage *scene = stage_open();
            add_hall(scene, bell_master_bus);
            bell_play_options options = play_at((float)-distance);
            options.gain = 0.5f;
            hum(scene, options, is_before ? &before : &after);
            const double expected = 0.5 * (1.0 / distance + (is_before ? 0.25 : 0.25 / distance));
            desk_assert_line(scene, stage_run(scene, 3 * TICK), 3 * TICK - 1, expected, expected);
            assert_at_most(stage_peak(scene, RIGHT, 0, scene->frame_count), 1e-6);
            stage_close(scene);
        }
    }
}

static void a_pre_fader_send_holds_its_level_as_the_voice_moves_and_follows_its_direction(void **state) {
    stage *scene = *state;
    add_hall(scene, bell_master_bus);
    bell_profile profile = bell_profile_defaults();
    profile.curve = BELL_CURVE_LINEAR;
    profile.max_distance = 10;
    bell_play_options options = play_at(-20);
    options.profile = &profile;
    const bell_voice voice = hum(scene, options, &before);
    stage_run(scene, 2 * TICK);
    assert_ok(bell_voice_set_position(scene->engine, voice, (bell_vec3){-5000, 0, 0}));
    stage_run(scene, 4 * TICK);
    desk_assert_line(scene, 0, 6 * TICK - 1, 0.25, 0.25);
    assert_ok(bell_voice_set_position(scene->engine, voice, (bell_vec3){20, 0, 0}));
    desk_assert_line(scene, stage_run(scene, 2 * TICK), SMOOTH_FRAMES + 32, 0.25, 0);
    assert_near(stage_at(scene, scene->frame_count - 1, RIGHT), 0.25, 1e-6);
    assert_ok(bell_voice_set_scale(scene->engine, voice, 0.5f, 1));
    assert_ok(bell_voice_set_occlusion(scene->engine, voice, 1, BELL_SMOOTH));
    stage_run(scene, 10 * TICK);
    assert_near(stage_at(scene, scene->frame_count - 1, RIGHT), 0.125 * profile.occluded_gain, 1e-5);
}

static void it_obeys_its_own_bus_once_wherever_it_goes(void **state) {
    (void)state;
    for (int place = 0; place < 6; place++) {
        stage *scene = stage_open();
        bell_engine *engine = scene->engine;
        const bell_bus guns = desk_add(scene, "guns", bell_sfx_bus);
        add_hall(scene, (bell_bus[]){bell_master_bus, bell_sfx_bus, guns}[place % 3]);
        assert_ok(bell_bus_set_volume(engine, guns, 0.5f, 0));
        assert_ok(bell_bus_set_volume(engine, bell_sfx_bus, 0.8f, 0));
        assert_ok(bell_bus_set_user_volume(engine, guns, 0.7f, 0));
        assert_ok(bell_bus_set_user_volume(engine, bell_sfx_bus, 0.9f, 0));
        bell_play_options options = play_at(-1);
        options.bus = guns;
        const bell_voice voice = hum(scene, options, place < 3 ? &before : &after);
        const double level = 1.25 * 0.5 * 0.8 * 0.7 * 0.9;
        desk_assert_line(scene, stage_run(scene, 2 * TICK), 2 * TICK - 1, level, level);

        assert_ok(bell_bus_duck(engine, guns, bell_voice_bus, 6, NULL));
        options = play_at(1);
        options.bus = bell_voice_bus;
        hum(scene, options, NULL);
        stage_run(scene, RATE / 8);
        assert_near(desk_settle(scene), level * pow(10, -6 / 20.0), 1e-5);
        assert_ok(bell_bus_set_muted(engine, guns, true, BELL_SMOOTH));
        assert_near(desk_settle(scene), 0, 1e-6);
        assert_true(stage_voice(scene, voice).is_virtual);
        stage_close(scene);
    }
}

static void the_meter_of_its_own_bus_hears_the_voice_once(void **state) {
    stage *scene = *state;
    add_hall(scene, bell_master_bus);
    bell_tap meter;
    assert_ok(bell_bus_add_tap(scene->engine, bell_sfx_bus, NULL, &meter));
    hum(scene, bell_play_defaults(), &after);
    stage_run(scene, RATE / 2);
    bell_levels levels = {.size = sizeof levels};
    assert_ok(bell_tap_read_levels(scene->engine, meter, &levels));
    assert_near(levels.rms, 1, 1e-3);
}

static void it_glides_and_saying_the_same_again_does_not_put_that_off(void **state) {
    stage *scene = *state;
    add_hall(scene, bell_master_bus);
    const bell_voice voice = hum(scene, play_at(-2), NULL);
    const uint32_t start = stage_run(scene, TICK) + TICK;
    for (int i = 0; i < 6; i++) {
        assert_ok(bell_voice_set_sends(scene->engine, voice, &before, 1, 4.0f * TICK / RATE));
        stage_run(scene, TICK);
    }
    desk_assert_line(scene, start, 4 * TICK, 0.5, 0.75);
    assert_ok(bell_voice_set_sends(scene->engine, voice, &after, 1, 2.0f * TICK / RATE));
    desk_assert_line(scene, stage_run(scene, 3 * TICK), 2 * TICK, 0.75, 0.625);
    assert_ok(bell_voice_set_sends(scene->engine, voice, NULL, 0, 2.0f * TICK / RATE));
    assert_int_equal(send_count_of(scene, voice), 0);
    desk_assert_line(scene, stage_run(scene, 3 * TICK), 2 * TICK, 0.625, 0.5);
}

static void a_glide_keeps_the_time_of_its_voice(void **state) {
    stage *scene = *state;
    add_hall(scene, bell_master_bus);
    const bell_voice voice = hum(scene, bell_play_defaults(), NULL);
    assert_ok(bell_voice_set_sends(scene->engine, voice, &after, 1, 20.0f * TICK / RATE));
    assert_ok(bell_set_voice_budget(scene->engine, 0));
    stage_run(scene, 4 * TICK);
    assert_true(stage_voice(scene, voice).is_virtual);
    assert_ok(bell_voice_set_paused(scene->engine, voice, true, 0));
    stage_run(scene, 30 * TICK);
    assert_ok(bell_voice_set_paused(scene->engine, voice, false, 0));
    assert_ok(bell_set_voice_budget(scene->engine, 1));
    desk_assert_line(scene, stage_run(scene, 17 * TICK) + 4 * TICK, 12 * TICK, 1.1, 1.25);
}

static void a_far_voice_is_real_for_as_long_as_its_send_is_heard(void **state) {
    stage *scene = *state;
    const bell_bus hall = add_hall(scene, bell_master_bus);
    assert_ok(bell_bus_set_muted(scene->engine, hall, true, 0));
    const bell_voice voice = hum(scene, play_at(-1e6f), &before);
    stage_run(scene, 40 * TICK);
    assert_true(stage_voice(scene, voice).is_virtual);

    assert_ok(bell_bus_set_muted(scene->engine, hall, false, 0));
    assert_near(desk_settle(scene), 0.25, 1e-5);
    assert_near(stage_voice(scene, voice).loudness, 0.25, 1e-6);
    bell_explanation why = {.size = sizeof why};
    assert_ok(bell_voice_explain(scene->engine, voice, &why));
    assert_int_equal(why.reason, BELL_SILENCE_NONE);

    assert_ok(bell_voice_set_sends(scene->engine, voice, NULL, 0, 10.0f * TICK / RATE));
    const uint32_t start = stage_run(scene, 14 * TICK);
    assert_near(stage_at(scene, start + 9 * TICK, LEFT), 0.025, 1e-5);
    assert_true(stage_voice(scene, voice).is_virtual);
    assert_ok(bell_voice_explain(scene->engine, voice, &why));
    assert_int_equal(why.reason, BELL_SILENCE_OUT_OF_RANGE);
}

static void a_loud_send_wins_the_budget_for_a_quiet_voice(void **state) {
    stage *scene = *state;
    const bell_bus hall = add_hall(scene, bell_master_bus);
    assert_ok(bell_set_voice_budget(scene->engine, 1));
    assert_ok(bell_bus_set_volume(scene->engine, hall, 0, 0));
    hum(scene, play_at(-2), NULL);
    const bell_voice quiet = hum(scene, play_at(-100), &(bell_send){"hall", 90, false});
    stage_run(scene, 40 * TICK);
    assert_true(stage_voice(scene, quiet).is_virtual);
    assert_ok(bell_bus_set_volume(scene->engine, hall, 1, 0));
    assert_near(desk_settle(scene), 0.91, 1e-5);
}

static double tone_from(uint32_t channel_count, bell_panning panning, float x, const bell_send *send,
                        uint32_t channel) {
    bell_engine_options engine = stage_defaults();
    engine.channel_count = channel_count;
    stage *scene = stage_open_with(engine);
    // The dry sound is taken out after the point where the send leaves it.
    const bell_effect_options gate = desk_gain(NULL, send ? 0 : 1);
    assert_ok(bell_bus_add_effect(scene->engine, bell_sfx_bus, &gate, NULL));
    desk_add(scene, "hall", bell_master_bus);
    bell_play_options options = sending(play_at(x), send);
    options.source.position.z = x;
    options.panning = panning;
    options.gain = 0.5f;
    stage_play(scene, stage_sine(scene, 1000, 1, RATE), &options);
    stage_run(scene, 8 * TICK);
    const double level = stage_tone(scene, channel, TICK, 8 * TICK, 1000);
    stage_close(scene);
    return level;
}

static void it_is_panned_like_its_voice_for_ears_and_in_surround(void **state) {
    (void)state;
    const float unit = sqrtf(0.5f);
    for (uint32_t ear = 0; ear < 2; ear++) {
        assert_near(tone_from(2, BELL_PANNING_HRTF, 8, &after, ear),
                    0.25 * tone_from(2, BELL_PANNING_HRTF, 8, NULL, ear), 1e-6);
        assert_near(tone_from(2, BELL_PANNING_HRTF, 8, &before, ear),
                    0.25 * tone_from(2, BELL_PANNING_EQUAL_POWER, unit, NULL, ear), 1e-6);
    }
    double power = 0;
    for (uint32_t channel = 0; channel < 6; channel++) {
        const double level = tone_from(6, BELL_PANNING_HRTF, 8, &before, channel);
        assert_near(level, 0.25 * tone_from(6, BELL_PANNING_HRTF, unit, NULL, channel), 1e-6);
        power += level * level;
    }
    assert_near(sqrt(power), 0.125, 1e-3);
}

static void it_stays_through_routes_a_change_of_bus_and_of_placement(void **state) {
    stage *scene = *state;
    add_hall(scene, bell_master_bus);
    const bell_bus cave = desk_add(scene, "cave", bell_sfx_bus);
    assert_ok(bell_bus_set_volume(scene->engine, cave, 0.5f, 0));
    assert_ok(bell_bus_set_volume(scene->engine, bell_ui_bus, 0.2f, 0));
    const bell_voice voice = hum(scene, play_at(-2), &before);
    assert_ok(bell_voice_set_routes(scene->engine, voice, &(bell_route){cave, 1}, 1, 0));
    assert_near(desk_settle(scene), 0.25 + 0.25, 1e-6);
    assert_ok(bell_voice_set_bus(scene->engine, voice, bell_ui_bus, 2.0f * TICK / RATE));
    desk_assert_line(scene, stage_run(scene, 3 * TICK), 2 * TICK, 0.5, 0.1);
    assert_ok(bell_voice_set_placement(scene->engine, voice, BELL_PLACEMENT_DIRECT));
    assert_near(desk_settle(scene), 0.2 * 0.75, 1e-6);
    assert_near(stage_at(scene, scene->frame_count - 1, RIGHT), 0.2 * 0.75, 1e-6);
    assert_at_most(stage_step(scene, LEFT, 1, scene->frame_count), 0.001);
}

static void pausing_its_own_bus_silences_it_and_pausing_the_other_only_the_send(void **state) {
    stage *scene = *state;
    const bell_bus hall = add_hall(scene, bell_master_bus);
    hum(scene, play_at(-1), &before);
    stage_run(scene, TICK);
    const bell_bus buses[] = {bell_sfx_bus, hall};
    for (int i = 0; i < 2; i++) {
        assert_ok(bell_bus_set_paused(scene->engine, buses[i], true, BELL_SMOOTH));
        assert_near(desk_settle(scene), i, 1e-6);
        assert_ok(bell_bus_set_paused(scene->engine, buses[i], false, BELL_SMOOTH));
        assert_near(desk_settle(scene), 1.25, 1e-6);
    }
    assert_at_most(stage_step(scene, LEFT, 1, scene->frame_count), 1.3 / SMOOTH_FRAMES);
}

static void its_bus_cannot_be_removed_until_the_send_is(void **state) {
    stage *scene = *state;
    const bell_bus hall = add_hall(scene, bell_master_bus);
    const bell_voice voice = hum(scene, play_at(-1), &before);
    stage_run(scene, TICK);
    assert_desk_refuses(scene, bell_bus_remove(scene->engine, hall), BELL_ERROR_IN_USE, "voices use it (1)");
    assert_ok(bell_voice_set_sends(scene->engine, voice, NULL, 0, 10));
    assert_ok(bell_bus_remove(scene->engine, hall));
    stage_run(scene, 10 * TICK);
    assert_near(desk_settle(scene), 1, 1e-6);
    assert_at_most(stage_step(scene, LEFT, 1, scene->frame_count), 0.26 / SMOOTH_FRAMES);
}

static void bad_sends_are_refused_and_change_nothing(void **state) {
    stage *scene = *state;
    bell_engine *engine = scene->engine;
    add_hall(scene, bell_master_bus);
    const bell_voice voice = hum(scene, bell_play_defaults(), &after);
    const bell_send twice[] = {after, before}, typo = {"hal", 1, false}, loud = {"ui", NAN, false};
    assert_desk_refuses(scene, bell_voice_set_sends(engine, voice, twice, 2, 0), BELL_ERROR_EXISTS,
                        "\"hall\"");
    assert_desk_refuses(scene, bell_voice_set_sends(engine, voice, &typo, 1, 0), BELL_ERROR_NOT_FOUND, "hal");
    assert_desk_refuses(scene, bell_voice_set_sends(engine, voice, &loud, 1, 0), BELL_ERROR_ARGUMENT, "gain");
    assert_desk_refuses(scene, bell_voice_set_sends(engine, voice, NULL, 1, 0), BELL_ERROR_ARGUMENT, "sends");
    assert_desk_refuses(scene, bell_voice_set_sends(engine, voice, twice, 9, 0), BELL_ERROR_ARGUMENT, "8");
    const bell_play_options options = sending(bell_play_defaults(), &typo);
    assert_result(bell_play(engine, stage_constant(scene, 1, 10), &options, NULL), BELL_ERROR_NOT_FOUND);
    assert_near(desk_settle(scene), 1.25, 0);
}

static void declare(stage *scene, bell_cue_options cue, const bell_send *sends, uint32_t count) {
    const bell_clip take = stage_constant(scene, 1, RATE);
    cue.takes = &take;
    cue.take_count = 1;
    cue.sends = sends;
    cue.send_count = count;
    assert_ok(bell_cue_declare(scene->engine, "hum", &cue));
}

static void a_plays_sends_lie_over_its_cues_and_a_key_keeps_them_up_to_date(void **state) {
    stage *scene = *state;
    add_hall(scene, bell_master_bus);
    char name[] = "hall";
    declare(scene, bell_cue_defaults(), (bell_send[]){{name, 0.25f, false}, {"ui", 0.125f, false}}, 2);
    name[0] = 0;
    bell_play_options options = sending(bell_play_defaults(), &(bell_send){"hall", 0.5f, false});
    options.key = "hum";
    assert_ok(bell_cue_play(scene->engine, "hum", &options, NULL));
    desk_assert_line(scene, stage_run(scene, TICK), TICK - 1, 1.625, 1.625);
    options.send_count = 0;
    assert_ok(bell_cue_play(scene->engine, "hum", &options, NULL));
    assert_near(desk_settle(scene), 1.375, 0);
}

static void a_far_play_may_steal_from_a_voice_that_is_as_wet(void **state) {
    stage *scene = *state;
    add_hall(scene, bell_master_bus);
    bell_cue_options cue = bell_cue_defaults();
    cue.max_instances = 1;
    cue.overflow = BELL_OVERFLOW_STEAL;
    declare(scene, cue, &before, 1);
    for (int i = 0; i < 2; i++) {
        assert_ok(bell_cue_play_at(scene->engine, "hum", (bell_vec3){-100, 0, 0}, NULL));
        assert_int_equal(bell_last_drop(scene->engine), BELL_DROP_NONE);
        stage_run(scene, TICK);
    }
}

static void an_entity_copies_its_sends_and_follows_a_change_to_them(void **state) {
    stage *scene = *state;
    add_hall(scene, bell_master_bus);
    bell_send send = after;
    const bell_play_options play = sending(bell_play_defaults(), &send);
    bell_entity_options entity = bell_entity_defaults();
    entity.clip = stage_constant(scene, 1, 1000);
    entity.play = &play;
    entity.spatial = entity.playing = false;
    assert_ok(bell_entity_attach(scene->engine, 7, &entity));
    send.gain = 0.5f;
    assert_ok(bell_entity_play(scene->engine, 7, NULL));
    assert_near(desk_settle(scene), 1.25, 0);
    assert_ok(bell_entity_attach(scene->engine, 7, &entity));
    assert_near(desk_settle(scene), 1.5, 0);
    send.to = "nowhere";
    assert_result(bell_entity_attach(scene->engine, 7, &entity), BELL_ERROR_NOT_FOUND);
    assert_near(desk_settle(scene), 1.5, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(it_is_added_from_the_first_sample),
        cmocka_unit_test(only_a_pre_fader_send_ignores_distance),
        stage_test(a_pre_fader_send_holds_its_level_as_the_voice_moves_and_follows_its_direction),
        cmocka_unit_test(it_obeys_its_own_bus_once_wherever_it_goes),
        stage_test(the_meter_of_its_own_bus_hears_the_voice_once),
        stage_test(it_glides_and_saying_the_same_again_does_not_put_that_off),
        stage_test(a_glide_keeps_the_time_of_its_voice),
        stage_test(a_far_voice_is_real_for_as_long_as_its_send_is_heard),
        stage_test(a_loud_send_wins_the_budget_for_a_quiet_voice),
        cmocka_unit_test(it_is_panned_like_its_voice_for_ears_and_in_surround),
        stage_test(it_stays_through_routes_a_change_of_bus_and_of_placement),
        stage_test(pausing_its_own_bus_silences_it_and_pausing_the_other_only_the_send),
        stage_test(its_bus_cannot_be_removed_until_the_send_is),
        stage_test(bad_sends_are_refused_and_change_nothing),
        stage_test(a_plays_sends_lie_over_its_cues_and_a_key_keeps_them_up_to_date),
        stage_test(a_far_play_may_steal_from_a_voice_that_is_as_wet),
        stage_test(an_entity_copies_its_sends_and_follows_a_change_to_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
