// A game's use of reverb: rooms that need no assets, faded in and out as the player passes through.
#include "support/stage.h"

static bell_effect add_room(stage *scene, const bell_effect_options *options) {
    bell_effect room;
    assert_ok(bell_bus_add_effect(scene->engine, bell_sfx_bus, options, &room));
    return room;
}

// Plays one click, and returns its frame.
static uint32_t clap(stage *scene, uint32_t frame_count) {
    stage_play(scene, stage_constant(scene, 1, 1), NULL);
    return stage_run(scene, frame_count);
}

static double level_db(const stage *scene, uint32_t from, uint32_t to) {
    return 20 * log10(stage_rms(scene, LEFT, from, to));
}

// From 0 for unrelated stretches to 1 for equal ones.
static double likeness(const stage *scene, uint32_t left_from, uint32_t other_from, uint32_t other_channel) {
    const uint32_t count = RATE / 5;
    double sum = 0;
    for (uint32_t i = 1; i < count; i++)
        sum += stage_at(scene, left_from + i, LEFT) * stage_at(scene, other_from + i, other_channel);
    return fabs(sum) / (count - 1) / stage_rms(scene, LEFT, left_from + 1, left_from + count) /
           stage_rms(scene, other_channel, other_from + 1, other_from + count);
}

static void a_shaped_tail_is_wide_follows_its_envelope_and_ends_at_its_length(void **state) {
    stage *scene = *state;
    bell_effect_options hall = bell_effect_defaults(BELL_EFFECT_SHAPED_REVERB);
    hall.length_seconds = 1;
    hall.exponent = 3;
    hall.wet = 0.4f;
    hall.dry = 1 - hall.wet;
    add_room(scene, &hall);
    clap(scene, RATE * 5 / 4);
    assert_near(stage_at(scene, 0, LEFT), 0.6, 0.01);
    const double quarter = level_db(scene, RATE / 4 - 1200, RATE / 4 + 1200);
    assert_near(level_db(scene, RATE / 2 - 1200, RATE / 2 + 1200) - quarter, 60 * log10(0.5 / 0.75), 0.5);
    assert_at_most(stage_peak(scene, LEFT, RATE, scene->frame_count), 1e-7);
    assert_at_most(likeness(scene, 0, 0, RIGHT), 0.05);
}

static void a_seed_picks_the_tails_noise_and_not_its_loudness(void **state) {
    stage *scene = *state;
    bell_effect_options hall = bell_effect_defaults(BELL_EFFECT_SHAPED_REVERB);
    hall.length_seconds = 0.25f;
    const bell_effect room = add_room(scene, &hall);
    const uint32_t first = clap(scene, 32 * TICK);
    assert_ok(bell_effect_set(scene->engine, room, BELL_PARAMETER_SEED, 7, 0));
    const uint32_t second = clap(scene, 32 * TICK);
    assert_ok(bell_effect_set(scene->engine, room, BELL_PARAMETER_SEED, hall.seed, 0));
    const uint32_t third = clap(scene, 32 * TICK);
    assert_at_most(likeness(scene, first, second, LEFT), 0.05);
    assert_near(likeness(scene, first, third, LEFT), 1, 1e-4);
    assert_near(level_db(scene, second + 1, third), level_db(scene, first + 1, second), 0.3);
}

static void a_recorded_response_can_stand_in_for_the_noise(void **state) {
    stage *scene = *state;
    bell_effect_options chapel = bell_effect_defaults(BELL_EFFECT_CONVOLUTION);
    chapel.response = stage_stairs(scene, 1000);
    chapel.normalize = false;
    add_room(scene, &chapel);
    clap(scene, 2 * TICK);
    for (uint32_t i = 0; i < 1000; i++)
        assert_near(stage_at(scene, i, LEFT), STAIR(i), 1e-8);
}

static void a_room_waits_for_its_pre_delay_and_falls_60_db_over_its_decay(void **state) {
    stage *scene = *state;
    bell_effect_options garage = bell_effect_defaults(BELL_EFFECT_REVERB);
    garage.decay_seconds = 1.2f;
    garage.pre_delay_seconds = 0.05f;
    garage.damping = 0;
    add_room(scene, &garage);
    clap(scene, RATE);
    const uint32_t start = RATE / 20, span = RATE / 10, half = RATE * 3 / 5;
    assert_near(stage_at(scene, 0, LEFT), 1, 1e-6);
    assert_at_most(stage_peak(scene, LEFT, 1, start), 1e-7);
    assert_at_least(stage_peak(scene, LEFT, start, start + 48), 1e-3);
    assert_near(level_db(scene, start + half, start + half + span) - level_db(scene, start, start + span),
                -30, 1);
}

// How fast the late tail wiggles for its size, which rises with its share of high frequencies.
static double brightness(stage *scene) {
    const uint32_t from = clap(scene, RATE * 3 / 5) + RATE / 4, to = from + RATE / 10;
    return stage_step(scene, LEFT, from, to) / stage_peak(scene, LEFT, from, to);
}

static void damping_takes_the_highs_out_of_the_tail(void **state) {
    stage *scene = *state;
    bell_effect_options garage = bell_effect_defaults(BELL_EFFECT_REVERB);
    garage.decay_seconds = 0.5f;
    garage.damping = 0;
    const bell_effect room = add_room(scene, &garage);
    const double tiled = brightness(scene);
    assert_ok(bell_effect_set(scene->engine, room, BELL_PARAMETER_DAMPING, 1, 0));
    assert_at_most(brightness(scene), tiled / 2);
}

static void a_room_that_is_built_at_load_time_fades_in_and_out_frame_by_frame(void **state) {
    stage *scene = *state;
    bell_effect_options underpass = bell_effect_defaults(BELL_EFFECT_REVERB);
    underpass.decay_seconds = 0.5f;
    underpass.wet = 0;
    const bell_effect room = add_room(scene, &underpass);
    stage_loop(scene, stage_sine(scene, 125, 0.5f, RATE));
    stage_run(scene, 4 * TICK);
    for (int frame = 1; frame <= 60; frame++) {
        const size_t live_bytes = scene->memory.live_bytes;
        underpass.wet = 1 - fabsf((float)frame - 30) / 30;
        assert_ok(bell_effect_set_options(scene->engine, room, &underpass, BELL_SMOOTH));
        // A response that was built again would take hundreds of times this.
        assert_at_most(scene->memory.live_bytes, live_bytes + 512);
        stage_game_frame(scene);
    }
    stage_run(scene, 4 * TICK);

    // Take the direct sound away, and the room's is left.
    for (uint32_t i = 0; i < scene->frame_count; i++)
        scene->samples[2 * i] -= (float)(0.5 * sin(2 * PI * 125 * (i % RATE) / RATE));
    const double inside = stage_peak(scene, LEFT, 0, scene->frame_count);
    assert_at_least(inside, 0.01);
    assert_at_most(stage_step(scene, LEFT, 0, scene->frame_count), 2 * inside * 2 * PI * 125 / RATE);
    assert_near(stage_peak(scene, LEFT, 0, 4 * TICK), 0, 0);
    assert_near(stage_peak(scene, LEFT, 65 * TICK, scene->frame_count), 0, 0);
}

static void a_room_that_was_switched_off_comes_back_the_same_without_being_built_again(void **state) {
    stage *scene = *state;
    bell_effect_options underpass = bell_effect_defaults(BELL_EFFECT_REVERB);
    underpass.decay_seconds = 0.5f;
    const bell_effect room = add_room(scene, &underpass);
    const uint32_t length = 8 * TICK, first = clap(scene, length);
    assert_ok(bell_effect_set(scene->engine, room, BELL_PARAMETER_WET, 0, BELL_SMOOTH));
    stage_run(scene, 2 * TICK);

    const size_t allocation_count = scene->memory.allocation_count;
    assert_ok(bell_effect_set(scene->engine, room, BELL_PARAMETER_WET, underpass.wet, BELL_SMOOTH));
    assert_int_equal(scene->memory.allocation_count, allocation_count);
    const uint32_t back = stage_run(scene, 2 * TICK);
    // The first clap would still be ringing.
    assert_near(stage_peak(scene, LEFT, back, scene->frame_count), 0, 0);
    const uint32_t second = clap(scene, length);
    assert_at_least(stage_peak(scene, LEFT, second + 1, second + length), 1e-3);
    for (uint32_t i = 0; i < length; i++)
        assert_near(stage_at(scene, second + i, LEFT), stage_at(scene, first + i, LEFT), 1e-6);
}

static void every_sound_under_a_bus_shares_its_one_room(void **state) {
    stage *scene = *state;
    bell_effect_options closet = bell_effect_defaults(BELL_EFFECT_REVERB);
    closet.decay_seconds = 0.1f;
    add_room(scene, &closet);
    const uint32_t length = 16 * TICK, alone = clap(scene, length);
    bell_play_options options = bell_play_defaults();
    assert_ok(bell_bus_create(scene->engine, "steps", bell_sfx_bus, &options.bus));
    stage_play(scene, stage_constant(scene, 0.5f, 1), &options);
    const uint32_t together = clap(scene, length);
    assert_at_least(stage_peak(scene, LEFT, alone + 1, together), 1e-3);
    for (uint32_t i = 0; i < length; i++)
        assert_near(stage_at(scene, together + i, LEFT), 1.5 * stage_at(scene, alone + i, LEFT), 1e-6);
}

static void a_room_changes_size_without_a_click(void **state) {
    stage *scene = *state;
    bell_effect_options cave = bell_effect_defaults(BELL_EFFECT_REVERB);
    cave.decay_seconds = 0.3f;
    cave.wet = 1;
    cave.dry = 0;
    const bell_effect room = add_room(scene, &cave);
    stage_loop(scene, stage_sine(scene, 100, 0.5f, RATE));
    stage_run(scene, RATE / 2 + 120);
    const double before = stage_tone(scene, LEFT, RATE * 2 / 5, RATE / 2, 100);
    assert_ok(bell_effect_set(scene->engine, room, BELL_PARAMETER_DECAY, 0.6f, 0.1f));
    const uint32_t from = stage_run(scene, RATE), to = scene->frame_count;
    assert_at_least(fabs(stage_tone(scene, LEFT, to - RATE / 10, to, 100) / before - 1), 0.05);
    assert_at_most(stage_step(scene, LEFT, from - 1, to),
                   1.5 * stage_peak(scene, LEFT, from, to) * 2 * PI * 100 / RATE);
}

static void settings_that_start_from_the_defaults_forget_the_earlier_ones(void **state) {
    stage *scene = *state;
    bell_effect_options cave = bell_effect_defaults(BELL_EFFECT_REVERB);
    cave.name = "room";
    cave.decay_seconds = 0.2f;
    cave.dry = 0.5f;
    add_room(scene, &cave);

    bell_effect room;
    assert_ok(bell_bus_find_effect(scene->engine, bell_sfx_bus, "room", &room));
    const bell_effect_options plain = bell_effect_defaults(BELL_EFFECT_REVERB);
    assert_ok(bell_effect_set_options(scene->engine, room, &plain, BELL_SMOOTH));
    bell_effect_options now = {.size = sizeof now};
    assert_ok(bell_effect_get_options(scene->engine, room, &now));
    const float settings[] = {now.wet, now.dry, now.decay_seconds, now.pre_delay_seconds, now.damping};
    assert_memory_equal(settings, ((float[]){0.3f, 1, 1.5f, 0.02f, 0.5f}), sizeof settings);
}

static void a_setting_out_of_range_is_refused_by_name(void **state) {
    stage *scene = *state;
    const bell_effect_options plain = bell_effect_defaults(BELL_EFFECT_REVERB);
    const bell_effect room = add_room(scene, &plain);
    const struct {
        bell_parameter parameter;
        float value;
    } wrong[] = {{BELL_PARAMETER_WET, -0.1f},
                 {BELL_PARAMETER_DRY, -0.1f},
                 {BELL_PARAMETER_DECAY, 10.5f},
                 {BELL_PARAMETER_PRE_DELAY, 1.5f},
                 {BELL_PARAMETER_DAMPING, 1.5f}};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        assert_result(bell_effect_set(scene->engine, room, wrong[i].parameter, wrong[i].value, 0),
                      BELL_ERROR_ARGUMENT);
        assert_contains(bell_last_error(scene->engine)->message,
                        bell_parameter_describe(wrong[i].parameter)->name);
    }
}

static void the_console_adds_shows_and_removes_a_buss_reverb(void **state) {
    stage *scene = *state;
    char answer[BELL_CONSOLE_ANSWER_BYTES];
    assert_ok(bell_console_run(scene->engine, "audio_reverb sfx 0.5 0.2 0.01 0.25", NULL, 0));
    assert_ok(bell_console_run(scene->engine, "audio_reverb sfx", answer, sizeof answer));
    assert_string_equal(answer, "sfx: wet 0.5, dry 1, decay 0.2, preDelay 0.01, damping 0.25");
    clap(scene, 32 * TICK);
    assert_at_least(stage_peak(scene, LEFT, 1, scene->frame_count), 1e-3);

    assert_ok(bell_console_run(scene->engine, "audio_reverb sfx off", NULL, 0));
    const uint32_t from = clap(scene, RATE / 4);
    assert_near(stage_peak(scene, LEFT, from + 1, scene->frame_count), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_shaped_tail_is_wide_follows_its_envelope_and_ends_at_its_length),
        stage_test(a_seed_picks_the_tails_noise_and_not_its_loudness),
        stage_test(a_recorded_response_can_stand_in_for_the_noise),
        stage_test(a_room_waits_for_its_pre_delay_and_falls_60_db_over_its_decay),
        stage_test(damping_takes_the_highs_out_of_the_tail),
        stage_test(a_room_that_is_built_at_load_time_fades_in_and_out_frame_by_frame),
        stage_test(a_room_that_was_switched_off_comes_back_the_same_without_being_built_again),
        stage_test(every_sound_under_a_bus_shares_its_one_room),
        stage_test(a_room_changes_size_without_a_click),
        stage_test(settings_that_start_from_the_defaults_forget_the_earlier_ones),
        stage_test(a_setting_out_of_range_is_refused_by_name),
        stage_test(the_console_adds_shows_and_removes_a_buss_reverb),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
