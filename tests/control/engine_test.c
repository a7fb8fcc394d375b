// Opening an engine, its options, and what it says of itself.
#include "support/overflow.h"
#include "support/stage.h"

static void assert_refused(bell_engine_options options, bell_result code, const char *cause) {
    bell_engine *engine = (bell_engine *)&options;
    bell_error error;
    assert_result(bell_open(&options, &engine, &error), code);
    assert_null(engine);
    assert_contains(error.message, cause);
    assert_true(error.hint[0]);
}

static void bad_options_are_refused_by_name(void **state) {
    (void)state;
    bell_engine_options options = stage_defaults();
    options.sample_rate = 100;
    assert_refused(options, BELL_ERROR_ARGUMENT, "rate is 100");
    options = stage_defaults();
    options.channel_count = 3;
    assert_refused(options, BELL_ERROR_ARGUMENT, "channel_count is 3");
    options = stage_defaults();
    options.isa = bell_isa_is_available(BELL_ISA_NEON) ? BELL_ISA_AVX2 : BELL_ISA_NEON;
    assert_refused(options, BELL_ERROR_UNSUPPORTED, bell_isa_name(options.isa));
    assert_refused((bell_engine_options){0}, BELL_ERROR_ARGUMENT, "bell_engine_options has the size 0");
}

static void a_null_engine_is_refused_harmlessly(void **state) {
    (void)state;
    bell_voice voice = {1};
    assert_result(bell_play(NULL, (bell_clip){1}, NULL, &voice), BELL_ERROR_ARGUMENT);
    assert_int_equal(voice.id, 0);
    assert_result(bell_voice_stop(NULL, voice, 0), BELL_ERROR_ARGUMENT);
    assert_result(bell_update(NULL, 0), BELL_ERROR_ARGUMENT);
    assert_false(bell_voice_is_alive(NULL, voice));
    assert_contains(bell_last_error(NULL)->message, "NULL");
    bell_close(NULL);
}

static void structs_from_older_headers_get_defaults_and_are_not_overrun(void **state) {
    stage *scene = *state;
    bell_play_options options;
    memset(&options, 0xFF, sizeof options);
    bell_play_options_init(&options, offsetof(bell_play_options, rate));
    assert_true(isnan(options.rate));
    options.gain = 0.5f;
    const bell_voice voice = stage_play(scene, stage_constant(scene, 1, 500), &options);
    bell_voice_info info = {.size = offsetof(bell_voice_info, detune_cents), .detune_cents = 7};
    assert_ok(bell_voice_get_info(scene->engine, voice, &info));
    assert_near(info.gain, 0.5, 0);
    assert_near(info.rate, 1, 0);
    assert_near(info.detune_cents, 7, 0);
}

static void a_pan_or_position_without_its_placement_is_a_mistake(void **state) {
    stage *scene = *state;
    const bell_clip clip = stage_constant(scene, 1, 500);
    bell_play_options options = bell_play_defaults();
    options.pan = 0.5f;
    assert_result(bell_play(scene->engine, clip, &options, NULL), BELL_ERROR_ARGUMENT);
    assert_contains(bell_last_error(scene->engine)->hint, "BELL_PLACEMENT_PANNED");
    options.pan = 0;
    options.source.position.x = 1;
    assert_result(bell_play(scene->engine, clip, &options, NULL), BELL_ERROR_ARGUMENT);
    assert_contains(bell_last_error(scene->engine)->hint, "BELL_PLACEMENT_WORLD");
}

static void clipping_is_counted_and_overflow_is_silenced(void **state) {
    stage *scene = *state;
    stage_play(scene, stage_constant(scene, 1.5f, 256), NULL);
    stage_run(scene, TICK);
    assert_near(stage_at(scene, 0, LEFT), 1.5, 0);
    assert_int_equal(stage_status(scene).clipped_block_count, 2);
    bell_play_options options = bell_play_defaults();
    options.bus = overflowing_bus(scene->engine, bell_sfx_bus);
    stage_play(scene, stage_constant(scene, BELL_MAX_SAMPLE, 128), &options);
    const uint32_t from = stage_run(scene, TICK);
    assert_near(stage_peak(scene, LEFT, from, from + TICK), 0, 0);
    assert_int_equal(stage_status(scene).fault_count, 1);
}

static void the_two_clocks_count_game_time_and_mixed_frames(void **state) {
    stage *scene = *state;
    assert_ok(bell_update(scene->engine, 2.5));
    stage_render(scene, 130);
    assert_ok(bell_update(scene->engine, 0.25));
    assert_near(bell_get_time(scene->engine), 2.75, 0);
    assert_int_equal(bell_get_frame(scene->engine), 256);
}

static void pitch_and_fades_keep_their_seconds_at_any_rate(void **state) {
    (void)state;
    const uint32_t rates[] = {8000, 44100, 192000};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        bell_engine_options options = stage_defaults();
        options.sample_rate = rates[i];
        stage *scene = stage_open_with(options);
        const bell_voice voice = stage_loop(scene, stage_sine(scene, 400, 0.5f, 120));
        assert_ok(bell_voice_stop(scene->engine, voice, 0.2f));
        stage_run(scene, rates[i] / 4);
        assert_near(stage_frequency(scene, LEFT, 100, rates[i] / 8), 400, 0.01);
        assert_near(stage_tone(scene, LEFT, 0, rates[i] / 5, 400), 0.25, 1e-3);
        assert_near(stage_peak(scene, LEFT, rates[i] / 5, rates[i] / 4), 0, 0);
        stage_close(scene);
    }
}

// Plays a few voices, and repeats each call that fails for want of memory. Returns the last sample.
static float play_through_failures(counting_allocator *memory) {
    bell_engine_options options = stage_defaults();
    options.allocator = &memory->allocator;
    bell_engine *engine;
    bell_clip clip;
    float samples[2 * BELL_BLOCK_FRAMES] = {0.0078125f};
#define PERSIST(call)                                                                                        \
    do {                                                                                                     \
        const bell_result first = (call);                                                                    \
        assert_ok(first == BELL_ERROR_MEMORY ? (call) : first);                                              \
    } while (0)
    PERSIST(bell_open(&options, &engine, NULL));
    PERSIST(bell_clip_load_pcm(engine, samples, 1, 1, RATE, NULL, &clip));
    bell_play_options looped = bell_play_defaults();
    looped.loop = true;
    for (int i = 0; i < 100; i++) {
        PERSIST(bell_play(engine, clip, &looped, NULL));
        if (i % 40 == 19)
            PERSIST(bell_update(engine, 0));
    }
    assert_ok(bell_render(engine, samples, BELL_BLOCK_FRAMES));
    bell_close(engine);
    return samples[2 * BELL_BLOCK_FRAMES - 1];
}

static void any_one_allocation_may_fail_without_a_leak_or_a_lost_voice(void **state) {
    (void)state;
    counting_allocator memory;
    size_t number = 0;
    do {
        counting_allocator_init(&memory);
        memory.refuse_number = ++number;
        assert_near(play_through_failures(&memory), 100 * 0.0078125, 0);
        assert_int_equal(memory.live_bytes, 0);
    } while (number <= memory.allocation_count);
    assert_at_least(number, 20);
}

static void names_are_as_far_apart_as_their_edits(void **state) {
    (void)state;
    assert_int_equal(bell_name_distance("music", "MUSIC"), 0);
    assert_int_equal(bell_name_distance("muisc", "music"), 1);
    assert_int_equal(bell_name_distance("kitten", "sitting"), 3);
    assert_int_equal(bell_name_distance("", "abc"), 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_options_are_refused_by_name),
        cmocka_unit_test(a_null_engine_is_refused_harmlessly),
        stage_test(structs_from_older_headers_get_defaults_and_are_not_overrun),
        stage_test(a_pan_or_position_without_its_placement_is_a_mistake),
        stage_test(clipping_is_counted_and_overflow_is_silenced),
        stage_test(the_two_clocks_count_game_time_and_mixed_frames),
        cmocka_unit_test(pitch_and_fades_keep_their_seconds_at_any_rate),
        cmocka_unit_test(any_one_allocation_may_fail_without_a_leak_or_a_lost_voice),
        cmocka_unit_test(names_are_as_far_apart_as_their_edits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
