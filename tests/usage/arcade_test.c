// A 2D game in pixels, with a sparse mix: written sounds, recorded takes and footsteps.
#include "support/cue_rig.h"
#include "support/mocks/mock_files.h"
#include "support/scene_rig.h"

#include <stdio.h>

// The preset's trim and volume of sfx, and its weight for what others do.
#define EFFECTS_LEVEL (0.5 * 0.8)
#define REMOTE_WEIGHT 0.45

static void start_world(stage *game) {
    const bell_listener hero = bell_listener_defaults();
    assert_ok(bell_apply_preset(game->engine, BELL_PRESET_LEAN_2D));
    assert_ok(bell_set_listener(game->engine, &hero));
    stage_run(game, TICK);
}

static void declare_level(stage *game, const char *name, float level) {
    cue_declare_constant(game, name, bell_cue_defaults(), level, RATE);
}

static void declare_tone(stage *game, const char *name, float hz) {
    const bell_clip tone = stage_sine(game, hz, 0.5f, RATE);
    bell_cue_options cue = bell_cue_defaults();
    cue.takes = &tone;
    cue.take_count = 1;
    cue.pitch_jitter = 0;
    assert_ok(bell_cue_declare(game->engine, name, &cue));
}

static bell_play_options own(void) {
    bell_play_options options = bell_play_defaults();
    options.local = true;
    return options;
}

typedef struct heard {
    double left, right, power; ///< Each side's RMS, and both together.
} heard;

// Measures what is playing, stops it, and waits out the cooldown.
static heard listen(stage *game) {
    const uint32_t from = stage_run(game, 4800) + 2400, to = from + 2400;
    const double left = stage_rms(game, LEFT, from, to), right = stage_rms(game, RIGHT, from, to);
    assert_ok(bell_bus_stop_voices(game->engine, bell_master_bus, 0));
    stage_run(game, TICK);
    return (heard){left, right, hypot(left, right)};
}

static heard hear(stage *game, const char *name, bell_play_options options) {
    assert_ok(bell_cue_play(game->engine, name, &options, NULL));
    return listen(game);
}

static void a_recipe_renders_with_no_engine_and_never_clips(void **state) {
    (void)state;
    bell_layer layers[2] = {bell_layer_defaults(), bell_layer_defaults()};
    layers[0].wave = BELL_WAVE_SQUARE;
    layers[0].start_hz = 220;
    layers[0].end_hz = 880;
    layers[0].duty = 0.125f;
    layers[0].gain = 3;
    layers[0].lowpass_start_hz = 5000;
    layers[0].lowpass_end_hz = 900;
    layers[1].wave = BELL_WAVE_NOISE;
    layers[1].delay_seconds = 0.3f;
    layers[1].highpass_start_hz = 500;
    bell_recipe zap = bell_recipe_of(layers, 2);
    zap.sample_rate = 22050;

    static float samples[22050];
    uint32_t frame_count;
    assert_ok(bell_recipe_measure(&zap, BELL_RECIPE_ONE_SHOT, &frame_count, NULL));
    assert_ok(bell_recipe_render(&zap, BELL_RECIPE_ONE_SHOT, samples, frame_count, NULL));
    assert_near(frame_count, 0.4 * 22050, 1);
    float peaks[5] = {0};
    for (uint32_t i = 0; i < frame_count; i++)
        peaks[i / 2205] = fmaxf(peaks[i / 2205], fabsf(samples[i]));
    assert_near(peaks[0], BELL_RECIPE_PEAK, 1e-6);
    assert_at_most(peaks[2], 1e-4);
    assert_between(peaks[3], 0.01, 0.2);
}

static void a_layer_sweeps_in_octaves_under_its_attack_and_decay(void **state) {
    stage *game = *state;
    bell_layer rise = bell_layer_defaults();
    rise.start_hz = 1000;
    rise.end_hz = 4000;
    rise.seconds = 1;
    rise.attack_seconds = 0.2f;
    rise.decay_power = 3;
    rise.gain = 0.8f;
    assert_ok(bell_cue_declare_layer(game->engine, "rise", &rise));
    assert_ok(bell_cue_play(game->engine, "rise", NULL, NULL));

    stage_run(game, RATE);
    assert_near(stage_frequency(game, LEFT, RATE / 2 - 240, RATE / 2 + 240), 2000, 3);
    assert_near(stage_peak(game, LEFT, RATE / 10 - 24, RATE / 10 + 24), 0.4, 0.005);
    assert_near(stage_peak(game, LEFT, RATE * 6 / 10 - 24, RATE * 6 / 10 + 24), 0.8 / 8, 0.002);
}

static void noise_with_a_pitch_holds_each_value(void **state) {
    (void)state;
    bell_layer crunch = bell_layer_defaults();
    crunch.wave = BELL_WAVE_NOISE;
    crunch.start_hz = 1000;
    crunch.attack_seconds = 0;
    crunch.decay = BELL_DECAY_NONE;
    const bell_recipe recipe = bell_recipe_of(&crunch, 1);

    static float samples[RATE / 5];
    assert_ok(bell_recipe_render(&recipe, BELL_RECIPE_ONE_SHOT, samples, RATE / 5, NULL));
    int change_count = 0;
    for (uint32_t i = 1; i < RATE / 10; i++)
        change_count += samples[i] != samples[i - 1];
    assert_near(change_count, 100, 1);
}

static void the_players_own_sounds_have_full_weight_up_to_a_cap(void **state) {
    stage *game = *state;
    start_world(game);
    declare_level(game, "land", 1);
    bell_play_options options = own();
    assert_near(hear(game, "land", options).left, EFFECTS_LEVEL, 1e-4);
    options.gain = 0.25f;
    assert_near(hear(game, "land", options).left, 0.25 * EFFECTS_LEVEL, 1e-4);
    options.gain = 5;
    assert_near(hear(game, "land", options).left, EFFECTS_LEVEL, 1e-4);
    assert_near(hear(game, "land", bell_play_defaults()).left, REMOTE_WEIGHT * EFFECTS_LEVEL, 1e-4);
}

static void a_sound_in_the_world_fades_and_pans_and_past_hearing_is_not_played(void **state) {
    stage *game = *state;
    start_world(game);
    declare_level(game, "hit", 1);
    for (int x = -440; x < 480; x += 120) {
        const heard hit = hear(game, "hit", play_at((float)x));
        assert_near(hit.power, REMOTE_WEIGHT * EFFECTS_LEVEL * pow(1 - abs(x) / 480.0, 1.5), 1e-4);
        assert_near(atan2(hit.right, hit.left) * 4 / PI - 1, fmax(-0.7, fmin(0.7, x / 320.0)), 1e-3);
    }
    bell_play_options below = play_at(0);
    below.source.position.y = 240;
    assert_near(hear(game, "hit", below).left, REMOTE_WEIGHT * EFFECTS_LEVEL * pow(0.5, 2), 1e-4);
    below.source.position.y = 481;
    assert_int_equal(cue_drop(game, "hit", &below), BELL_DROP_OUT_OF_RANGE);
}

static void a_range_shrinks_hearing_but_neither_widens_it_nor_moves_the_muffle(void **state) {
    stage *game = *state;
    start_world(game);
    // At 120 of 480 the cutoff has fallen a quarter of the way from 18 kHz to 1.8 kHz, in octaves.
    declare_tone(game, "hiss", 18000 * powf(0.1f, 0.25f));
    const double beside = hear(game, "hiss", play_at(0)).power;
    bell_play_options options = play_at(120);
    const double wide = hear(game, "hiss", options).power;
    assert_near(wide / beside / pow(0.75, 1.5), sqrt(0.5), 0.01);

    options.range = 240;
    assert_near(hear(game, "hiss", options).power / wide, pow(0.5 / 0.75, 1.5), 1e-3);
    options.source.position.x = 250;
    assert_int_equal(cue_drop(game, "hiss", &options), BELL_DROP_OUT_OF_RANGE);
    options.range = 2000;
    options.source.position.x = 500;
    assert_int_equal(cue_drop(game, "hiss", &options), BELL_DROP_OUT_OF_RANGE);
}

static void between_scenes_there_is_no_listener_and_positions_do_nothing(void **state) {
    stage *game = *state;
    start_world(game);
    declare_tone(game, "hit", 4000);
    const heard beside = hear(game, "hit", play_at(0));

    assert_ok(bell_set_listener(game->engine, NULL));
    const heard far = hear(game, "hit", play_at(5000));
    assert_near(far.left, beside.left, 0.01 * beside.left);
    assert_near(far.right, far.left, 1e-6);
}

static void a_sound_is_cut_to_the_length_of_a_cast_with_a_fade(void **state) {
    stage *game = *state;
    declare_level(game, "charge", 1);
    bell_play_options options = own();
    options.max_seconds = 0.3f;
    assert_ok(bell_cue_play(game->engine, "charge", &options, NULL));

    stage_run(game, RATE / 2);
    assert_near(stage_at(game, RATE * 22 / 100 - 1, LEFT), 1, 1e-3);
    assert_near(stage_at(game, RATE * 26 / 100, LEFT), 0.5, 0.01);
    assert_near(stage_peak(game, LEFT, RATE * 3 / 10 + 1, RATE / 2), 0, 0);
}

static void ten_sounds_fill_the_mix_and_minor_ones_yield_at_six(void **state) {
    stage *game = *state;
    start_world(game);
    bell_play_options minor = own();
    minor.minor = true;
    for (int playing_count = 0; playing_count <= 10; playing_count++) {
        char name[16];
        snprintf(name, sizeof name, "blow %d", playing_count);
        declare_level(game, name, 0.1f);
        if (playing_count >= 6)
            assert_int_equal(cue_drop(game, name, &minor), BELL_DROP_BUSY_MIX);
        assert_int_equal(cue_drop(game, name, playing_count < 6 ? &minor : NULL),
                         playing_count < 10 ? BELL_DROP_NONE : BELL_DROP_BUSY_MIX);
    }
}

static void one_name_sounds_once_in_sixty_milliseconds_but_the_heros_is_never_lost(void **state) {
    stage *game = *state;
    start_world(game);
    declare_level(game, "hit", 0.1f);
    declare_level(game, "own hit", 0.1f);
    const bell_play_options monster = play_at(400), hero = own();

    assert_int_equal(cue_drop(game, "hit", &monster), BELL_DROP_NONE);
    assert_ok(bell_update(game->engine, 0.055));
    assert_int_equal(cue_drop(game, "hit", &monster), BELL_DROP_COOLDOWN);
    assert_int_equal(cue_drop(game, "hit", &hero), BELL_DROP_NONE);
    assert_ok(bell_update(game->engine, 0.055));
    assert_int_equal(cue_drop(game, "hit", &hero), BELL_DROP_COOLDOWN);
    assert_int_equal(cue_drop(game, "own hit", &hero), BELL_DROP_NONE);
    assert_ok(bell_update(game->engine, 0.01));
    assert_int_equal(cue_drop(game, "hit", &hero), BELL_DROP_NONE);
}

static void each_play_has_a_pitch_of_its_own(void **state) {
    stage *game = *state;
    start_world(game);
    declare_level(game, "hit", 0.1f);
    float lowest = 1, highest = 1;
    for (int play = 0; play < 40; play++) {
        const float rate = stage_voice(game, cue_play(game, "hit", NULL)).rate;
        lowest = fminf(lowest, rate);
        highest = fmaxf(highest, rate);
        listen(game);
    }
    assert_between(lowest, 0.95, 0.97);
    assert_between(highest, 1.03, 1.05);
}

static void the_highs_of_all_effects_are_softened(void **state) {
    stage *game = *state;
    start_world(game);
    // The shelf has half its depth at its corner, and the low-pass adds 3 dB at its own.
    const double expected_db[][2] = {{200, 0}, {3500, -3.5}, {11000, -10}};
    for (size_t i = 0; i < 3; i++) {
        declare_tone(game, "tone", (float)expected_db[i][0]);
        const double gain = hear(game, "tone", own()).left / (0.5 * sqrt(0.5) * EFFECTS_LEVEL);
        assert_near(20 * log10(gain), expected_db[i][1], 0.1);
    }
}

static void before_the_first_gesture_a_sound_is_dropped_and_not_kept_for_later(void **state) {
    stage *game = *state;
    declare_level(game, "hit", 1);
    assert_ok(bell_set_locked(game->engine, true));
    assert_int_equal(cue_drop(game, "hit", NULL), BELL_DROP_LOCKED);
    assert_ok(bell_set_locked(game->engine, false));
    assert_near(stage_settle(game), 0, 0);
}

static void files_become_takes_by_name_and_are_levelled_so_that_one_knob_mixes_them(void **state) {
    stage *game = stage_open();
    cue_log log;
    cue_log_start(&log, game);
    write_level(*state, "hit.wav", 0.9f, RATE);
    write_level(*state, "hit_2.wav", -0.02f, RATE);
    write_level(*state, "hit3.wav", 0.5f, RATE);
    bell_cue_options hit = bell_cue_defaults();
    hit.take_gain = 0.5f;
    assert_ok(bell_cue_declare(game->engine, "hit", &hit));

    bell_take_options takes = bell_take_defaults();
    takes.folder = *state;
    takes.clean = true;
    takes.background = false;
    assert_ok(bell_takes_load(game->engine, &takes));
    assert_contains(log.entries[0].error, "hit3.wav");

    float last = 0;
    for (int play = 0; play < 6; play++) {
        const bell_voice voice = cue_play(game, "hit", NULL);
        const float level = stage_settle(game);
        assert_near(fabsf(level), 0.16 * 0.5, 1e-3);
        assert_at_most(level * last, 0);
        assert_ok(bell_voice_stop(game->engine, voice, 0));
        last = level;
    }
    stage_close(game);
}

static void the_recipe_stands_in_until_a_take_is_decoded_and_without_one_the_play_is_missed(void **state) {
    mock_stage *disk = *state;
    stage *game = disk->scene;
    mock_file *hit = mock_add(disk, "sfx/hit.wav", RATE, 0.5f),
              *roar = mock_add(disk, "sfx/roar.wav", RATE, 0.25f);
    hit->is_stalled = roar->is_stalled = true;
    const bell_layer thud = bell_bleep(BELL_WAVE_SINE, 1000, 1000, 0.1f, 0.2f);
    assert_ok(bell_cue_declare_layer(game->engine, "hit", &thud));
    assert_ok(bell_cue_declare(game->engine, "roar", NULL));
    bell_take_options takes = bell_take_defaults();
    takes.files = (const char *[]){"sfx/hit.wav", "sfx/roar.wav"};
    takes.file_count = 2;
    assert_ok(bell_takes_load(game->engine, &takes));

    bell_play_options now_or_never = bell_play_defaults();
    now_or_never.wait_seconds = 0;
    assert_ok(bell_cue_play(game->engine, "hit", NULL, NULL));
    assert_ok(bell_cue_play(game->engine, "roar", &now_or_never, NULL));
    stage_run(game, RATE / 5);
    assert_near(stage_frequency(game, LEFT, 0, RATE / 10), 1000, 1);

    hit->is_stalled = roar->is_stalled = false;
    AWAIT((stage_update(game), disk->event_counts[BELL_EVENT_CLIP_LOADED] == 2));
    assert_ok(bell_cue_play(game->engine, "hit", NULL, NULL));
    assert_near(stage_settle(game), 0.5, 0);
}

static const char *ground_at(bell_vec3 position, void *map) {
    return ((const char **)map)[(int)position.x / 16 % 3];
}

static void declare_footsteps(stage *game) {
    static const char *map[] = {"turf", "cobble", "lava"};
    start_world(game);
    declare_level(game, "swish", 0.25f);
    declare_level(game, "tap", 0.5f);
    declare_level(game, "clop", 1);
    bell_footsteps_options steps = bell_footsteps_defaults();
    steps.sounds =
        (bell_step_sound[]){{"turf", NULL, "swish"}, {"cobble", NULL, "tap"}, {"cobble", "hoof", "clop"}};
    steps.sound_count = 3;
    steps.fallback = "turf";
    assert_ok(bell_footsteps_declare(game->engine, &steps));
    assert_ok(bell_footsteps_set_finder(game->engine, ground_at, (void *)map));
}

static void a_step_sounds_like_the_ground_and_falls_back_by_variant_and_by_surface(void **state) {
    stage *game = *state;
    declare_footsteps(game);
    const struct {
        const char *variant;
        float x, level;
    } walk[] = {{NULL, 8, 0.25f}, {NULL, 24, 0.5f}, {"hoof", 24, 1}, {"hoof", 8, 0.25f}, {NULL, 40, 0.25f}};
    for (size_t i = 0; i < 5; i++) {
        bell_step_options step = bell_step_defaults();
        step.local = true;
        step.variant = walk[i].variant;
        assert_ok(bell_footsteps_play(game->engine, (bell_vec3){walk[i].x, 0, 0}, &step, NULL));
        assert_near(listen(game).left, walk[i].level * 0.5 * EFFECTS_LEVEL, 1e-4);
    }
}

static void the_steps_of_others_carry_a_short_way_and_are_the_first_to_yield(void **state) {
    stage *game = *state;
    declare_footsteps(game);
    assert_ok(bell_footsteps_play(game->engine, (bell_vec3){100, 0, 0}, NULL, NULL));
    assert_near(listen(game).power, 0.25 * 0.5 * REMOTE_WEIGHT * EFFECTS_LEVEL * pow(0.5, 1.5), 1e-5);
    assert_ok(bell_footsteps_play(game->engine, (bell_vec3){201, 0, 0}, NULL, NULL));
    assert_int_equal(bell_last_drop(game->engine), BELL_DROP_OUT_OF_RANGE);

    for (int blow = 0; blow < 6; blow++) {
        assert_ok(bell_cue_play(game->engine, "clop", NULL, NULL));
        assert_ok(bell_update(game->engine, 0.1));
    }
    assert_ok(bell_footsteps_play(game->engine, (bell_vec3){0}, NULL, NULL));
    assert_int_equal(bell_last_drop(game->engine), BELL_DROP_BUSY_MIX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recipe_renders_with_no_engine_and_never_clips),
        stage_test(a_layer_sweeps_in_octaves_under_its_attack_and_decay),
        cmocka_unit_test(noise_with_a_pitch_holds_each_value),
        stage_test(the_players_own_sounds_have_full_weight_up_to_a_cap),
        stage_test(a_sound_in_the_world_fades_and_pans_and_past_hearing_is_not_played),
        stage_test(a_range_shrinks_hearing_but_neither_widens_it_nor_moves_the_muffle),
        stage_test(between_scenes_there_is_no_listener_and_positions_do_nothing),
        stage_test(a_sound_is_cut_to_the_length_of_a_cast_with_a_fade),
        stage_test(ten_sounds_fill_the_mix_and_minor_ones_yield_at_six),
        stage_test(one_name_sounds_once_in_sixty_milliseconds_but_the_heros_is_never_lost),
        stage_test(each_play_has_a_pitch_of_its_own),
        stage_test(the_highs_of_all_effects_are_softened),
        stage_test(before_the_first_gesture_a_sound_is_dropped_and_not_kept_for_later),
        temp_folder_test(files_become_takes_by_name_and_are_levelled_so_that_one_knob_mixes_them),
        mock_test(the_recipe_stands_in_until_a_take_is_decoded_and_without_one_the_play_is_missed),
        stage_test(a_step_sounds_like_the_ground_and_falls_back_by_variant_and_by_surface),
        stage_test(the_steps_of_others_carry_a_short_way_and_are_the_first_to_yield),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
