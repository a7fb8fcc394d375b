// Sound in the world, against the formulas.
#include "support/stage.h"

#include "base/random.h"

static void place_listener(stage *scene, bell_vec3 position, bell_vec3 velocity) {
    bell_listener listener = bell_listener_defaults();
    listener.position = position;
    listener.velocity = velocity;
    assert_ok(bell_set_listener(scene->engine, &listener));
}

static const bell_vec3 zero = {0, 0, 0};

static bell_play_options looping_at(float x, float y, float z, const bell_profile *profile) {
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.placement = BELL_PLACEMENT_WORLD;
    options.source.position = (bell_vec3){x, y, z};
    options.profile = profile;
    return options;
}

static int flat_world_setup(void **state) {
    stage_setup(state);
    stage *scene = *state;
    place_listener(scene, zero, zero);
    return bell_set_panning(scene->engine, BELL_PANNING_EQUAL_POWER);
}

static double level_at(const stage *scene, uint32_t frame) {
    double power = 0;
    for (uint32_t channel = 0; channel < scene->channel_count; channel++)
        power += pow(stage_at(scene, frame, channel), 2);
    return sqrt(power);
}

// Plays a constant 1 for one block, and returns the frame.
static uint32_t sample(stage *scene, const bell_play_options *options) {
    const bell_voice voice = stage_play(scene, stage_constant(scene, 1, 16), options);
    const uint32_t frame = stage_run(scene, 128);
    assert_ok(bell_voice_stop(scene->engine, voice, 0));
    return frame;
}

static void each_distance_curve_follows_its_formula(void **state) {
    stage *scene = *state;
    bell_profile profile = bell_profile_defaults();
    profile.reference_distance = 2;
    profile.max_distance = 30;
    profile.rolloff = 0.7f;
    for (int step = 0; step < 8; step++) {
        const double d = 1 + 5 * step, beyond = fmax(d - 2, 0);
        const double expected[] = {2 / (2 + 0.7 * beyond), 1 - 0.7 * fmin(beyond / 28, 1),
                                   pow(1 + beyond / 2, -0.7), pow(fmax(1 - d / 30, 0), 0.7)};
        for (profile.curve = 0; profile.curve <= BELL_CURVE_POWER; profile.curve++) {
            const bell_play_options options = looping_at(0.6f * (float)d, 0, -0.8f * (float)d, &profile);
            const uint32_t frame = sample(scene, &options);
            const double angle = (asin(0.6) + PI / 2) / 2;
            assert_near(stage_at(scene, frame, LEFT), expected[profile.curve] * cos(angle), 1e-6);
            assert_near(stage_at(scene, frame, RIGHT), expected[profile.curve] * sin(angle), 1e-6);
        }
    }
}

static void a_cone_fades_linearly_in_the_angle(void **state) {
    stage *scene = *state;
    bell_profile profile = bell_profile_defaults();
    profile.cone_inner_degrees = 60;
    profile.cone_outer_degrees = 200;
    profile.cone_outer_gain = 0.2f;
    bell_play_options options = looping_at(0, 0, -1, &profile);
    assert_near(level_at(scene, sample(scene, &options)), 1, 1e-6);
    for (int degrees = 0; degrees <= 180; degrees += 20) {
        options.source.direction =
            (bell_vec3){0, 3 * sinf((float)(degrees * PI / 180)), 3 * cosf((float)(degrees * PI / 180))};
        assert_near(level_at(scene, sample(scene, &options)),
                    1 - 0.8 * fmin(fmax((degrees - 30) / 70.0, 0), 1), 1e-5);
    }
}

static void with_no_listener_a_voice_is_centred_at_full_gain(void **state) {
    stage *scene = *state;
    assert_ok(bell_set_listener(scene->engine, NULL));
    assert_ok(bell_set_panning(scene->engine, BELL_PANNING_HRTF));
    const bell_profile profile = bell_profile_planar(10);
    for (int i = 0; i < 2; i++) {
        const bell_play_options options = looping_at(100, 0, 0, i ? &profile : NULL);
        const uint32_t frame = sample(scene, &options);
        assert_near(stage_at(scene, frame, LEFT), sqrt(0.5), 1e-7);
        assert_near(stage_at(scene, frame, RIGHT), sqrt(0.5), 1e-7);
    }
}

static void a_bad_listener_is_refused_and_the_old_one_stays(void **state) {
    stage *scene = *state;
    bell_listener listener = bell_listener_defaults();
    listener.forward = (bell_vec3){1e-20f, 0, 0};
    assert_ok(bell_set_listener(scene->engine, &listener));
    listener.position.x = 50;
    listener.forward = zero;
    assert_result(bell_set_listener(scene->engine, &listener), BELL_ERROR_ARGUMENT);
    assert_contains(bell_last_error(scene->engine)->message, "forward is zero");
    listener.forward = listener.up;
    listener.up = zero;
    assert_result(bell_set_listener(scene->engine, &listener), BELL_ERROR_ARGUMENT);
    const bell_play_options options = looping_at(0, 0, 2, NULL);
    const uint32_t frame = sample(scene, &options);
    assert_near(stage_at(scene, frame, LEFT), 0, 1e-7);
    assert_near(stage_at(scene, frame, RIGHT), 0.5, 1e-7);
}

static void a_listener_that_looks_straight_up_or_down_keeps_its_right_hand_side(void **state) {
    stage *scene = *state;
    const bell_play_options options = looping_at(0, 0, 2, NULL);
    // The float nearest to a right angle lies just past it.
    const bell_vec3 forwards[] = {{1, 0, 0}, {0, -1, 0}, {cosf((float)(PI / 2)), -1, 0}, {0, 3, 0}};
    bell_listener listener = bell_listener_defaults();
    for (size_t i = 0; i < sizeof forwards / sizeof *forwards; i++) {
        listener.forward = forwards[i];
        assert_ok(bell_set_listener(scene->engine, &listener));
        const uint32_t frame = sample(scene, &options);
        assert_near(stage_at(scene, frame, LEFT), 0, 1e-7);
        assert_near(stage_at(scene, frame, RIGHT), 0.5, 1e-7);
    }
    // It now faces what was its right.
    listener.forward = listener.up = (bell_vec3){0, 0, 1};
    assert_ok(bell_set_listener(scene->engine, &listener));
    assert_near(stage_at(scene, sample(scene, &options), LEFT), 0.5 * sqrt(0.5), 1e-7);
}

static void positions_glide_between_updates_and_are_set_in_bulk(void **state) {
    stage *scene = *state;
    const bell_play_options options = looping_at(-1, 0, 0, NULL);
    const bell_voice voices[] = {{0}, stage_play(scene, stage_constant(scene, 1, 1000), &options)};
    stage_run(scene, TICK);
    size_t stale_count;
    assert_ok(
        bell_voices_set_positions(scene->engine, voices, (bell_vec3[]){zero, {2, 0, 0}}, 2, &stale_count));
    assert_int_equal(stale_count, 1);
    stage_render(scene, TICK);
    const uint32_t from = stage_run(scene, 2 * TICK);
    for (uint32_t i = 0; i < 2 * TICK; i++) {
        assert_near(stage_at(scene, from + i, LEFT), fmax(1 - (double)i / TICK, 0), 1e-6);
        assert_near(stage_at(scene, from + i, RIGHT), 0.5 * fmin((double)i / TICK, 1), 1e-6);
    }
}

static void a_far_voice_is_never_louder_than_its_distance_allows(void **state) {
    stage *scene = *state;
    bell_profile profile = bell_profile_defaults();
    profile.curve = BELL_CURVE_LINEAR;
    profile.max_distance = 21;
    const bell_play_options options = looping_at(0, 0, -30, &profile);
    const bell_voice voice = stage_play(scene, stage_constant(scene, 1, 1000), &options);
    for (int step = 0; step < 25; step++) {
        place_listener(scene, (bell_vec3){0, 0, (float)-step}, zero);
        const uint32_t from = stage_run(scene, TICK);
        const double allowed = fmax((step - 9) / 20.0, 0) * sqrt(0.5);
        assert_at_most(stage_peak(scene, LEFT, from, from + TICK), allowed + 1e-6);
        assert_near(stage_at(scene, from + TICK - 1, LEFT), allowed, 1e-6);
        assert_int_equal(stage_voice(scene, voice).is_virtual, step <= 9);
    }
    assert_at_most(stage_step(scene, LEFT, 0, scene->frame_count), 0.05 / SMOOTH_FRAMES);
}

static double pitch_heard(stage *scene, float source_speed, float listener_speed, float rate, float factor) {
    bell_profile profile = bell_profile_defaults();
    profile.doppler_factor = factor;
    const bell_play_options options = looping_at(0, 0, -10, &profile);
    const bell_voice voice = stage_play(scene, stage_sine(scene, 1000, 1, 480), &options);
    place_listener(scene, zero, (bell_vec3){0, 0, listener_speed});
    for (int tick = 0; tick < 12; tick++) {
        assert_ok(bell_voice_set_pose(scene->engine, voice, options.source.position, zero,
                                      (bell_vec3){7, 0, source_speed}));
        assert_ok(bell_voice_set_rate(scene->engine, voice, rate, BELL_SMOOTH));
        stage_run(scene, TICK);
    }
    assert_ok(bell_voice_stop(scene->engine, voice, 0));
    const uint32_t end = scene->frame_count;
    const double hz = stage_frequency(scene, LEFT, end - 10 * TICK, end);
    assert_near(stage_frequency(scene, LEFT, end - TICK, end), hz, 0.05);
    return hz;
}

static void doppler_follows_both_velocities_and_multiplies_the_rate(void **state) {
    stage *scene = *state;
    assert_near(pitch_heard(scene, 30, 0, 1, 0), 1000, 0.01);
    assert_near(pitch_heard(scene, 30, 0, 1, 1), 1000 * 343.0 / 313, 0.01);
    assert_near(pitch_heard(scene, 0, -30, 1, 1), 1000 * 373.0 / 343, 0.01);
    assert_near(pitch_heard(scene, 30, 30, 1, 1), 1000, 0.01);
    assert_near(pitch_heard(scene, 30, 0, 1.5f, 1), 1500 * 343.0 / 313, 0.01);
    assert_near(pitch_heard(scene, 500, 0, 1, 1), 4000, 0.01);
}

// The gain of a second-order Butterworth low-pass by the bilinear transform.
static double low_pass_gain(double hz, double cutoff_hz) {
    return 1 / sqrt(1 + pow(tan(PI * hz / RATE) / tan(PI * cutoff_hz / RATE), 4));
}

static void occlusion_eases_the_gain_and_a_low_pass_in_and_out(void **state) {
    stage *scene = *state;
    const bell_play_options options = looping_at(1, 0, 0, NULL);
    const bell_voice voice = stage_play(scene, stage_sine(scene, 1000, 1, 480), &options);
    stage_run(scene, TICK);
    for (int tick = 0; tick < 30; tick++) {
        assert_ok(bell_voice_set_occlusion(scene->engine, voice, 1, 0.32f));
        stage_run(scene, TICK);
    }
    const uint32_t middle = TICK + 10 * TICK, end = scene->frame_count;
    assert_near(stage_tone(scene, RIGHT, middle - 240, middle + 240, 1000), 0.625 * low_pass_gain(1000, 4000),
                0.005);
    assert_near(stage_tone(scene, RIGHT, end - 4800, end, 1000), 0.25 * low_pass_gain(1000, 800), 1e-4);
    assert_ok(bell_voice_set_occlusion(scene->engine, voice, 0, BELL_SMOOTH));
    stage_run(scene, 4 * TICK);
    assert_at_most(stage_step(scene, RIGHT, 0, scene->frame_count), 2 * PI * 1000 / RATE * 1.05);
    const uint32_t last = scene->frame_count - 5;
    assert_near(stage_at(scene, last, RIGHT), sin(2 * PI * 1000 * last / RATE), 1e-6);
}

static void an_occlusion_that_wavers_on_every_frame_still_arrives(void **state) {
    stage *scene = *state;
    const bell_play_options options = looping_at(1, 0, 0, NULL);
    const bell_voice voice = stage_play(scene, stage_constant(scene, 1, 100), &options);
    for (int tick = 0; tick < 80; tick++) {
        stage_game_frame(scene);
        assert_ok(bell_voice_set_occlusion(scene->engine, voice, tick % 2 ? 1 : 0.999f, 0.16f));
    }
    assert_near(stage_at(scene, scene->frame_count - 1, RIGHT), 0.25, 0.002);
}

static void the_planar_profile_fades_pans_and_muffles_as_the_pure_function_says(void **state) {
    stage *scene = *state;
    const bell_profile profile = bell_profile_planar(400);
    const bell_listener listener = bell_listener_defaults();
    const bell_play_options options = looping_at(-120, 160, 0, &profile);
    bell_spatial_mix mix = {.size = sizeof mix};
    assert_ok(bell_compute_spatial_mix(&listener, &options.source, &profile, &mix, NULL));
    assert_near(mix.gain, pow(0.5, 1.5), 1e-6);
    assert_near(mix.pan, -0.8 * 120 / 200, 1e-6);
    assert_near(mix.cutoff_hz, 18000 * sqrt(0.1), 0.01);

    stage_play(scene, stage_sine(scene, 6000, 1, 480), &options);
    stage_run(scene, 6000);
    const double level = mix.gain * low_pass_gain(6000, mix.cutoff_hz), angle = (mix.pan + 1) * PI / 4;
    assert_near(stage_tone(scene, LEFT, 1200, 6000, 6000), level * cos(angle), 1e-5);
    assert_near(stage_tone(scene, RIGHT, 1200, 6000, 6000), level * sin(angle), 1e-5);

    assert_ok(
        bell_compute_spatial_mix(&listener, &(bell_source){.position = {390, 0, 0}}, &profile, &mix, NULL));
    assert_near(mix.pan, 0.8, 1e-6);
    assert_ok(bell_compute_spatial_mix(&listener, &(bell_source){.position = {3, 9, 3}}, NULL, &mix, NULL));
    assert_near(mix.pan, 0.5, 1e-6);
}

static void out_of_range_a_loop_goes_virtual_and_a_one_shot_is_skipped(void **state) {
    stage *scene = *state;
    const bell_profile profile = bell_profile_planar(400);
    const bell_clip clip = stage_constant(scene, 1, RATE);
    bell_play_options options = looping_at(401, 0, 0, &profile);
    const bell_voice looped = stage_play(scene, clip, &options);
    assert_int_equal(bell_last_drop(scene->engine), BELL_DROP_NONE);
    options.loop = false;
    assert_int_equal(stage_play(scene, clip, &options).id, 0);
    assert_int_equal(bell_last_drop(scene->engine), BELL_DROP_OUT_OF_RANGE);
    stage_run(scene, 10 * TICK);
    assert_true(stage_voice(scene, looped).is_virtual);
    assert_near(stage_voice(scene, looped).position_seconds, 10.0 * TICK / RATE, 0);
    assert_near(stage_peak(scene, RIGHT, 0, scene->frame_count), 0, 0);
}

static void the_default_profile_changes_voices_that_are_playing(void **state) {
    stage *scene = *state;
    bell_profile profile = bell_profile_planar(5);
    assert_ok(bell_set_default_profile(scene->engine, &profile));
    const bell_play_options options = looping_at(10, 0, 0, NULL);
    stage_play(scene, stage_constant(scene, 1, 100), &options);
    stage_run(scene, TICK);
    assert_ok(bell_set_default_profile(scene->engine, NULL));
    stage_run(scene, TICK);
    assert_near(stage_at(scene, TICK - 1, RIGHT), 0, 0);
    assert_near(stage_at(scene, 2 * TICK - 1, RIGHT), 0.1, 1e-7);
}

static void every_layout_pans_at_constant_power(void **state) {
    (void)state;
    static const struct {
        uint32_t channel_count;
        float degrees[BELL_MAX_CHANNELS];
    } layouts[] = {{1, {0}},
                   {2, {-90, 90}},
                   {4, {-45, 45, -135, 135}},
                   {6, {-30, 30, 0, NAN, -110, 110}},
                   {8, {-30, 30, 0, NAN, -150, 150, -90, 90}}};
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++) {
        bell_engine_options engine_options = stage_defaults();
        engine_options.channel_count = layouts[i].channel_count;
        stage *scene = stage_open_with(engine_options);
        place_listener(scene, zero, zero);
        bell_play_options options = looping_at(0, 0, 0, NULL);
        options.panning = layouts[i].channel_count == 2 ? BELL_PANNING_EQUAL_POWER : BELL_PANNING_INHERIT;
        for (uint32_t channel = 0; channel < layouts[i].channel_count; channel++) {
            const float angle = layouts[i].degrees[channel] * (float)(PI / 180);
            options.source.position = isnan(angle) ? zero : (bell_vec3){sinf(angle), 0, -cosf(angle)};
            assert_near(stage_at(scene, sample(scene, &options), channel), isnan(angle) ? 0 : 1, 1e-5);
        }
        random_source random = {i};
        for (int trial = 0; trial < 100; trial++) {
            const float reach = trial % 10 ? 0.55f : 0.05f;
            options.source.position = (bell_vec3){bell_random_between(&random, -reach, reach),
                                                  bell_random_between(&random, -reach, reach),
                                                  bell_random_between(&random, -reach, reach)};
            assert_near(level_at(scene, sample(scene, &options)), 1, 1e-5);
        }
        stage_close(scene);
    }
}

static void clips_of_any_width_mix_down_to_stereo_by_the_speaker_rules(void **state) {
    stage *scene = *state;
    const float frame[BELL_MAX_CHANNELS] = {1, 2, 4, 8, 16, 32, 64, 128};
    const double half = sqrt(0.5);
    const double expected[][2] = {{1, 1},
                                  {1, 2},
                                  {1 + half * 4, 2 + half * 4},
                                  {2.5, 5},
                                  {1 + half * 12, 2 + half * 20},
                                  {1 + half * 20, 2 + half * 36},
                                  {1 + 8 + half * 36, 2 + 8 + half * 68},
                                  {1 + half * 84, 2 + half * 164}};
    for (uint32_t count = 1; count <= BELL_MAX_CHANNELS; count++) {
        bell_clip clip;
        assert_ok(bell_clip_load_pcm(scene->engine, frame, 1, count, RATE, NULL, &clip));
        stage_play(scene, clip, NULL);
        const uint32_t from = stage_run(scene, 128);
        assert_near(stage_at(scene, from, LEFT), expected[count - 1][0], 1e-5);
        assert_near(stage_at(scene, from, RIGHT), expected[count - 1][1], 1e-5);
    }
}

// What is left of a 250 Hz tone once its second difference has cancelled it: clicks and zipper noise.
static double roughness(const stage *scene, uint32_t from) {
    double worst = 0;
    for (uint32_t channel = 0; channel < 2; channel++)
        for (uint32_t i = from + 2; i < scene->frame_count; i++)
            worst = fmax(worst, fabs(stage_at(scene, i, channel) + stage_at(scene, i - 2, channel) -
                                     2 * cos(2 * PI * 250 / RATE) * stage_at(scene, i - 1, channel)));
    return worst;
}

static void hrtf_is_the_default_and_as_loud_as_equal_power(void **state) {
    (void)state;
    stage *scene = stage_open();
    place_listener(scene, zero, zero);
    const bell_play_options options = looping_at(1, 0, 0, NULL);
    stage_play(scene, stage_sine(scene, 500, 0.5f, 960), &options);
    stage_run(scene, 5760);
    const double left = stage_rms(scene, LEFT, 960, 5760), right = stage_rms(scene, RIGHT, 960, 5760);
    assert_between(20 * log10(right / left), 2, 12);
    assert_near(20 * log10(hypot(left, right) / (0.5 * sqrt(0.5))), 0, 2);
    stage_close(scene);
}

static void panning_switches_per_voice_and_engine_wide_without_a_click(void **state) {
    stage *scene = *state;
    bell_play_options options = looping_at(1, 0, 0, NULL);
    options.gain = 0.5f;
    const bell_voice voice = stage_play(scene, stage_sine(scene, 250, 1, 960), &options);
    stage_run(scene, 3 * TICK);
    for (int change = 0; change < 6; change++) {
        const bell_panning panning = change % 2 ? BELL_PANNING_EQUAL_POWER : BELL_PANNING_HRTF;
        assert_ok(change < 2 ? bell_set_panning(scene->engine, panning)
                             : bell_voice_set_panning(scene->engine, voice, panning));
        if (change >= 4)
            assert_ok(bell_voice_set_gain(scene->engine, voice, change == 4 ? 0.25f : 0.5f, 0.03f));
        stage_run(scene, 3 * TICK);
        const double far_ear = stage_peak(scene, LEFT, scene->frame_count - TICK, scene->frame_count);
        assert_between(far_ear, change % 2 ? 0 : 0.1, change % 2 ? 0 : 0.5);
    }
    // A fade's corner bends the tone by its slope: 0.5 over 512 frames.
    assert_at_most(roughness(scene, 100), 0.0015);
}

static void a_flight_through_the_head_makes_no_click(void **state) {
    stage *scene = *state;
    assert_ok(bell_set_panning(scene->engine, BELL_PANNING_HRTF));
    const bell_play_options options = looping_at(-3, 0, 0, NULL);
    const bell_voice voice = stage_play(scene, stage_sine(scene, 250, 0.5f, 960), &options);
    for (int tick = 0; tick <= 60; tick++) {
        assert_ok(
            bell_voice_set_position(scene->engine, voice, (bell_vec3){0.1f * (float)(tick - 30), 0, 0}));
        stage_update(scene);
        stage_render(scene, TICK);
    }
    assert_at_least(stage_rms(scene, LEFT, 29 * TICK, 32 * TICK), 0.2);
    assert_at_most(roughness(scene, 200), 0.0005);
}

static void the_far_ear_hears_the_end_of_a_short_sound(void **state) {
    stage *scene = *state;
    assert_ok(bell_set_panning(scene->engine, BELL_PANNING_HRTF));
    const bell_clip click = stage_constant(scene, 1, 1);
    bell_play_options options = looping_at(1, 0, 0, NULL);
    options.loop = false;
    stage_play(scene, click, &options);
    options.start_frame = 1024 + 127;
    stage_play(scene, click, &options);
    while (scene->frame_count < 2048)
        stage_run(scene, 128);
    assert_at_least(stage_peak(scene, LEFT, 20, 60), 0.01);
    for (uint32_t i = 0; i < 512; i++)
        assert_near(stage_at(scene, 1024 + 127 + i, LEFT), stage_at(scene, i, LEFT), 1e-7);
    assert_int_equal(scene->ended_count, 2);
}

static void routes_share_a_voice_among_buses_and_crossfade(void **state) {
    stage *scene = *state;
    assert_ok(bell_bus_set_volume(scene->engine, bell_ui_bus, 0.5f, 0));
    assert_ok(bell_bus_set_volume(scene->engine, bell_music_bus, 0.25f, 0));
    const bell_voice voice = stage_loop(scene, stage_constant(scene, 1, 1000));
    stage_run(scene, 128);
    bell_route routes[] = {{bell_ui_bus, 0.5}, {bell_music_bus, 0.25}};
    assert_ok(bell_voice_set_routes(scene->engine, voice, routes, 2, 1280.0f / RATE));
    routes[1].weight = 0.75;
    assert_result(bell_voice_set_routes(scene->engine, voice, routes, 2, 0), BELL_ERROR_ARGUMENT);
    assert_contains(bell_last_error(scene->engine)->message, "sum to 1.25");
    routes[1] = (bell_route){{12345}, 0};
    assert_result(bell_voice_set_routes(scene->engine, voice, routes, 2, 0), BELL_ERROR_STALE);
    stage_run(scene, 2048);
    for (uint32_t i = 0; i < 2048; i++)
        assert_near(stage_at(scene, 128 + i, LEFT), 1 - (1 - 0.5625) * fmin(i / 1280.0, 1), 1e-6);

    assert_ok(bell_voice_set_bus(scene->engine, voice, bell_ui_bus, BELL_SMOOTH));
    stage_run(scene, TICK);
    assert_near(stage_at(scene, scene->frame_count - 1, LEFT), 0.75 * 0.5 + 0.25 * 0.5 * 0.25, 1e-6);
    assert_ok(bell_voice_set_routes(scene->engine, voice, NULL, 0, BELL_SMOOTH));
    stage_run(scene, TICK);
    assert_near(stage_at(scene, scene->frame_count - 1, LEFT), 0.5, 0);
    assert_at_most(stage_step(scene, LEFT, 0, scene->frame_count), 0.4375 / 1280 * 1.01);
}

static void stopping_a_bus_fades_the_voices_on_it_and_under_it(void **state) {
    stage *scene = *state;
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    stage_play(scene, stage_constant(scene, 0.5f, 100), &options);
    assert_ok(bell_bus_create(scene->engine, "cave", bell_sfx_bus, &options.bus));
    stage_play(scene, stage_constant(scene, 0.25f, 100), &options);
    options.bus = bell_music_bus;
    stage_play(scene, stage_constant(scene, 0.125f, 100), &options);
    stage_run(scene, 128);
    assert_ok(bell_bus_stop_voices(scene->engine, bell_sfx_bus, 0.02f));
    stage_run(scene, 2048);
    for (uint32_t i = 0; i < 2048; i++)
        assert_near(stage_at(scene, 128 + i, LEFT), 0.125 + 0.75 * fmax(1 - i / 960.0, 0), 1e-6);
    assert_int_equal(scene->ended_count, 2);
}

#define world_test(name) cmocka_unit_test_setup_teardown(name, flat_world_setup, stage_teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(each_distance_curve_follows_its_formula),
        world_test(a_cone_fades_linearly_in_the_angle),
        world_test(with_no_listener_a_voice_is_centred_at_full_gain),
        world_test(a_bad_listener_is_refused_and_the_old_one_stays),
        world_test(a_listener_that_looks_straight_up_or_down_keeps_its_right_hand_side),
        world_test(positions_glide_between_updates_and_are_set_in_bulk),
        world_test(a_far_voice_is_never_louder_than_its_distance_allows),
        world_test(doppler_follows_both_velocities_and_multiplies_the_rate),
        world_test(occlusion_eases_the_gain_and_a_low_pass_in_and_out),
        world_test(an_occlusion_that_wavers_on_every_frame_still_arrives),
        world_test(the_planar_profile_fades_pans_and_muffles_as_the_pure_function_says),
        world_test(out_of_range_a_loop_goes_virtual_and_a_one_shot_is_skipped),
        world_test(the_default_profile_changes_voices_that_are_playing),
        cmocka_unit_test(every_layout_pans_at_constant_power),
        world_test(clips_of_any_width_mix_down_to_stereo_by_the_speaker_rules),
        cmocka_unit_test(hrtf_is_the_default_and_as_loud_as_equal_power),
        world_test(panning_switches_per_voice_and_engine_wide_without_a_click),
        world_test(a_flight_through_the_head_makes_no_click),
        world_test(the_far_ear_hears_the_end_of_a_short_sound),
        world_test(routes_share_a_voice_among_buses_and_crossfade),
        world_test(stopping_a_bus_fades_the_voices_on_it_and_under_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
