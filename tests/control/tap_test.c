// Taps on buses and voices, against the samples that were rendered, formulas and libebur128.
#include "support/desk.h"
#include "support/loudness_range.h"

#include <ebur128.h>

enum {
    WINDOW = 2048,
    LONGEST_WINDOW = 32768
};

static bell_tap_options options_at(bell_tap_point point) {
    bell_tap_options options = bell_tap_defaults();
    options.point = point;
    return options;
}

static bell_tap tap_bus(stage *scene, bell_bus bus, bell_tap_options options) {
    bell_tap tap;
    assert_ok(bell_bus_add_tap(scene->engine, bus, &options, &tap));
    return tap;
}

static bell_tap tap_voice(stage *scene, bell_voice voice, bell_tap_options options) {
    bell_tap tap;
    assert_ok(bell_voice_add_tap(scene->engine, voice, &options, &tap));
    return tap;
}

static bell_levels levels_of(stage *scene, bell_tap tap) {
    bell_levels levels = {.size = sizeof levels};
    assert_ok(bell_tap_read_levels(scene->engine, tap, &levels));
    return levels;
}

static void assert_holds_the_output(stage *scene, bell_tap tap, uint32_t count, uint32_t first_frame) {
    static float waveform[LONGEST_WINDOW];
    assert_ok(bell_tap_read_waveform(scene->engine, tap, waveform, count));
    const int64_t start = (int64_t)bell_get_frame(scene->engine) - count;
    for (uint32_t i = 0; i < count; i++)
        assert_near(waveform[i], start + i < first_frame ? 0 : stage_at(scene, start + i, LEFT), 0);
}

static void the_window_is_exact_however_updates_and_blocks_fall(void **state) {
    (void)state;
    static const uint32_t windows[] = {32, 128, WINDOW, LONGEST_WINDOW};
    static const uint32_t gaps[] = {128, 0, 768, 40960, 256, 0, 0, 1920, 2176, 96000, 128};
    for (bell_output output = BELL_OUTPUT_CALLBACK; output <= BELL_OUTPUT_OFFLINE; output++) {
        bell_engine_options engine_options = stage_defaults();
        engine_options.output = output;
        stage *scene = stage_open_with(engine_options);
        stage_loop(scene, stage_noise(scene, 1, 50021));
        stage_run(scene, TICK);
        bell_tap taps[COUNT_OF(windows)];
        for (size_t i = 0; i < COUNT_OF(windows); i++) {
            bell_tap_options options = bell_tap_defaults();
            options.window_frames = windows[i];
            taps[i] = tap_bus(scene, bell_master_bus, options);
        }
        stage_update(scene);
        for (size_t gap = 0; gap < COUNT_OF(gaps); gap++) {
            for (int half = 0; half < 2; half++)
                stage_render(scene, gaps[gap] / 2);
            stage_update(scene);
            assert_int_equal(bell_get_frame(scene->engine), scene->frame_count);
            for (size_t i = 0; i < COUNT_OF(windows); i++)
                assert_holds_the_output(scene, taps[i], windows[i] - gap % 2 * 5, TICK);
        }
        stage_close(scene);
    }
}

static void a_tap_listens_before_or_after_the_effects(void **state) {
    stage *scene = *state;
    bell_engine *engine = scene->engine;
    const bell_effect_options half = desk_gain(NULL, 0.5f);
    const bell_voice voice = desk_hum(scene, bell_sfx_bus);
    assert_ok(bell_voice_add_effect(engine, voice, &half, NULL));
    assert_ok(bell_voice_set_gain(engine, voice, 0.75f, 0));
    assert_ok(bell_bus_set_trim(engine, bell_sfx_bus, 2, 0));
    assert_ok(bell_bus_add_effect(engine, bell_sfx_bus, &half, NULL));
    assert_ok(bell_bus_set_volume(engine, bell_sfx_bus, 0.25f, 0));
    const bell_tap taps[] = {tap_voice(scene, voice, options_at(BELL_TAP_BEFORE_EFFECTS)),
                             tap_voice(scene, voice, options_at(BELL_TAP_AFTER_EFFECTS)),
                             tap_bus(scene, bell_sfx_bus, options_at(BELL_TAP_BEFORE_EFFECTS)),
                             tap_bus(scene, bell_sfx_bus, options_at(BELL_TAP_AFTER_EFFECTS))};
    const double expected[] = {1, 0.375, 0.75, 0.09375};
    assert_near(desk_settle(scene), expected[3], 0);
    for (size_t i = 0; i < COUNT_OF(taps); i++)
        assert_near(levels_of(scene, taps[i]).rms, expected[i], 1e-6);
    assert_ok(bell_bus_set_muted(engine, bell_sfx_bus, true, 0));
    desk_settle(scene);
    assert_near(levels_of(scene, taps[2]).peak, 0.75, 0);
    assert_near(levels_of(scene, taps[3]).peak, 0, 0);
    assert_near(levels_of(scene, taps[3]).max_peak, expected[3], 0);
    assert_ok(bell_tap_reset(engine, taps[3]));
    desk_settle(scene);
    assert_near(levels_of(scene, taps[3]).max_peak, 0, 0);
}

static void levels_count_channels_that_cancel_and_a_tap_can_pick_one(void **state) {
    stage *scene = *state;
    static float samples[2 * 512];
    for (int i = 0; i < 512; i++) {
        samples[2 * i] = 0.5f;
        samples[2 * i + 1] = -0.25f;
    }
    bell_clip clip;
    assert_ok(bell_clip_load_pcm(scene->engine, samples, 512, 2, RATE, NULL, &clip));
    const bell_voice voice = stage_loop(scene, clip);
    bell_tap_options options = bell_tap_defaults();
    const bell_tap both = tap_bus(scene, bell_master_bus, options);
    options.channel = RIGHT;
    const bell_tap right = tap_bus(scene, bell_master_bus, options);
    options.channel = 2;
    const bell_tap absent = tap_voice(scene, voice, options);
    desk_settle(scene);
    float sample;
    assert_ok(bell_tap_read_waveform(scene->engine, both, &sample, 1));
    assert_near(sample, 0.125, 0);
    assert_near(levels_of(scene, both).rms, sqrt((0.25 + 0.0625) / 2), 1e-6);
    assert_near(levels_of(scene, both).peak, 0.5, 0);
    assert_ok(bell_tap_read_waveform(scene->engine, right, &sample, 1));
    assert_near(sample, -0.25, 0);
    assert_near(levels_of(scene, absent).peak, 0, 0);
}

static void a_sine_shows_in_its_bin_and_band_and_reads_allocate_nothing(void **state) {
    stage *scene = *state;
    bell_tap_options options = bell_tap_defaults();
    options.smoothing = options.attack_seconds = 0;
    options.band_count = 4;
    options.low_hz = 250;
    options.high_hz = 4000;
    options.floor_db = -60;
    const bell_tap tap = tap_bus(scene, bell_sfx_bus, options);
    const bell_voice voice = stage_loop(scene, stage_sine(scene, 1500, 0.1f, 4800));
    desk_settle(scene);
    const size_t allocation_count = scene->memory.allocation_count;
    float bins_db[WINDOW / 2], bands[4];
    assert_ok(bell_tap_read_spectrum(scene->engine, tap, bins_db, WINDOW / 2));
    assert_ok(bell_tap_read_bands(scene->engine, tap, bands, 4));
    assert_near(levels_of(scene, tap).rms, 0.1 / sqrt(2), 1e-6);
    assert_holds_the_output(scene, tap, WINDOW, 0);
    assert_int_equal(scene->memory.allocation_count, allocation_count);
    assert_near(bins_db[64], -33.56, 0.01);
    assert_at_most(bins_db[80], -120);
    assert_near(bands[2], 40.0 / 60, 1e-3);
    assert_near(bands[0] + bands[1] + bands[3], 0, 0);

    assert_ok(bell_voice_stop(scene->engine, voice, 0));
    stage_run(scene, 16 * TICK);
    assert_ok(bell_tap_read_bands(scene->engine, tap, bands, 4));
    assert_near(bands[2], 40.0 / 60 * exp(-16.0 * TICK / RATE / options.release_seconds), 1e-3);
}

static void a_paused_voice_reads_as_silence(void **state) {
    stage *scene = *state;
    const bell_voice voice = stage_loop(scene, stage_noise(scene, 2, 4800));
    const bell_tap tap = tap_voice(scene, voice, bell_tap_defaults());
    float bins_db[WINDOW / 2], waveform[WINDOW], bands[32];
    desk_settle(scene);
    assert_ok(bell_tap_read_bands(scene->engine, tap, bands, 32));
    assert_at_least(bands[31], 0.5);
    assert_ok(bell_voice_set_paused(scene->engine, voice, true, BELL_SMOOTH));
    for (int round = 0; round < 2; round++) {
        assert_ok(bell_tap_read_spectrum(scene->engine, tap, bins_db, WINDOW / 2));
        assert_ok(bell_tap_read_waveform(scene->engine, tap, waveform, WINDOW));
        assert_ok(bell_tap_read_bands(scene->engine, tap, bands, 32));
        for (int i = 0; i < WINDOW; i++)
            assert_true(bins_db[i / 2] == -INFINITY && waveform[i] == 0 && bands[i % 32] == 0);
        assert_near(levels_of(scene, tap).rms, 0, 0);
        desk_settle(scene);
    }
    assert_ok(bell_voice_set_paused(scene->engine, voice, false, BELL_SMOOTH));
    desk_settle(scene);
    assert_holds_the_output(scene, tap, WINDOW, 0);
    assert_at_least(levels_of(scene, tap).rms, 0.2);
}

static void a_tapped_voice_is_mixed_though_no_speaker_gets_it(void **state) {
    stage *scene = *state;
    const bell_voice voice = desk_hum(scene, bell_sfx_bus);
    assert_ok(bell_bus_set_muted(scene->engine, bell_master_bus, true, 0));
    desk_settle(scene);
    const bell_tap tap = tap_voice(scene, voice, bell_tap_defaults());
    assert_near(desk_settle(scene), 0, 0);
    assert_near(levels_of(scene, tap).peak, 1, 0);
    assert_ok(bell_tap_remove(scene->engine, tap));
    desk_settle(scene);
    assert_true(stage_voice(scene, voice).is_virtual);
}

static void assert_agrees(float ours, int (*read)(ebur128_state *, double *), ebur128_state *reference) {
    double theirs;
    assert_int_equal(read(reference, &theirs), EBUR128_SUCCESS);
    assert_near(ours, theirs, 0.1);
}

static void loudness_misses_nothing_between_updates_seconds_apart(void **state) {
    stage *scene = *state;
    bell_tap_options options = bell_tap_defaults();
    options.measure_loudness = true;
    options.window_frames = 32;
    const bell_voice voice = stage_loop(scene, stage_noise(scene, 3, RATE));
    const bell_tap taps[] = {tap_bus(scene, bell_master_bus, options), tap_voice(scene, voice, options)};
    const bell_tap plain = tap_voice(scene, voice, bell_tap_defaults());
    assert_ok(bell_voice_set_gain(scene->engine, voice, 0.05f, 5));
    stage_update(scene);
    stage_render(scene, 8 * RATE);
    stage_update(scene);
    ebur128_state *reference = ebur128_init(2, RATE, EBUR128_MODE_I | EBUR128_MODE_LRA);
    range_meter range = {.reference = reference};
    range_meter_add(&range, scene->samples, scene->frame_count);
    for (size_t i = 0; i < COUNT_OF(taps); i++) {
        const bell_levels levels = levels_of(scene, taps[i]);
        assert_agrees(levels.momentary_lufs, ebur128_loudness_momentary, reference);
        assert_agrees(levels.short_term_lufs, ebur128_loudness_shortterm, reference);
        assert_agrees(levels.integrated_lufs, ebur128_loudness_global, reference);
        assert_near(levels.range_lu, range_meter_read(&range), 0.1);
        assert_near(levels.max_peak, stage_peak(scene, LEFT, 0, scene->frame_count), 0);
    }
    assert_true(levels_of(scene, plain).integrated_lufs == -INFINITY);
    free(range.windows);
    ebur128_destroy(&reference);
}

static void a_tap_goes_with_its_owner_and_leaves_nothing_to_the_next(void **state) {
    (void)state;
    bell_engine_options options = stage_defaults();
    options.output = BELL_OUTPUT_CALLBACK;
    stage *scene = stage_open_with(options);
    const bell_bus room = desk_add(scene, "room", bell_sfx_bus);
    const bell_voice voice = desk_hum(scene, room);
    const bell_tap first = tap_bus(scene, room, bell_tap_defaults());
    const bell_tap on_bus = tap_bus(scene, room, bell_tap_defaults());
    const bell_tap on_voice = tap_voice(scene, voice, bell_tap_defaults());
    desk_settle(scene);
    stage_render(scene, TICK);
    assert_ok(bell_tap_remove(scene->engine, first));
    const bell_tap next = tap_bus(scene, bell_ui_bus, bell_tap_defaults());
    stage_update(scene);
    assert_near(levels_of(scene, next).peak, 0, 0);
    desk_settle(scene);
    assert_near(levels_of(scene, on_bus).rms, 1, 0);

    assert_ok(bell_voice_stop(scene->engine, voice, 0));
    desk_settle(scene);
    assert_result(bell_tap_reset(scene->engine, on_voice), BELL_ERROR_STALE);
    assert_ok(bell_bus_remove(scene->engine, room));
    assert_result(bell_tap_remove(scene->engine, on_bus), BELL_ERROR_STALE);
    desk_settle(scene);
    stage_close(scene);
}

static void bad_options_buffers_and_too_many_taps_are_refused(void **state) {
    stage *scene = *state;
    bell_engine *engine = scene->engine;
    bell_tap tap;
#define assert_refuses_option(field, value)                                                                  \
    do {                                                                                                     \
        bell_tap_options spoiled = bell_tap_defaults();                                                      \
        spoiled.field = value;                                                                               \
        assert_desk_refuses(scene, bell_bus_add_tap(engine, bell_sfx_bus, &spoiled, &tap),                   \
                            BELL_ERROR_ARGUMENT, #field);                                                    \
    } while (0)
    assert_refuses_option(window_frames, 16);
    assert_refuses_option(window_frames, 1000);
    assert_refuses_option(window_frames, 65536);
    assert_refuses_option(channel, 2);
    assert_refuses_option(point, 2);
    assert_refuses_option(smoothing, NAN);
    assert_refuses_option(band_count, 0);
    assert_refuses_option(high_hz, 20);
    assert_refuses_option(ceiling_db, -70);
    assert_refuses_option(release_seconds, -1);

    bell_tap_options small = bell_tap_defaults();
    small.window_frames = 32;
    for (int i = 0; i < BELL_MAX_TAPS; i++)
        tap = tap_bus(scene, bell_sfx_bus, small);
    assert_desk_refuses(scene, bell_bus_add_tap(engine, bell_ui_bus, NULL, &tap), BELL_ERROR_LIMIT, "1024");
    float buffer[33];
    assert_desk_refuses(scene, bell_tap_read_waveform(engine, tap, buffer, 33), BELL_ERROR_ARGUMENT, "33");
    assert_desk_refuses(scene, bell_tap_read_spectrum(engine, tap, buffer, 32), BELL_ERROR_ARGUMENT,
                        "gives 16");
    assert_desk_refuses(scene, bell_tap_read_bands(engine, tap, NULL, 32), BELL_ERROR_ARGUMENT, "NULL");
    desk_hum(scene, bell_sfx_bus);
    stage_run(scene, 128);
    assert_near(levels_of(scene, tap).rms, 1, 0);
}

static void a_tap_without_memory_leaves_no_trace(void **state) {
    stage *scene = *state;
    const bell_voice voice = desk_hum(scene, bell_sfx_bus);
    bell_tap tap;
    for (size_t number = 1;; number++) {
        scene->memory.refuse_number = scene->memory.allocation_count + number;
        const bell_result result = bell_voice_add_tap(scene->engine, voice, NULL, &tap);
        scene->memory.refuse_number = 0;
        if (result == BELL_OK)
            break;
        assert_result(result, BELL_ERROR_MEMORY);
        assert_near(desk_settle(scene), 1, 0);
    }
    desk_settle(scene);
    scene->memory.refuse_number = scene->memory.allocation_count + 2;
    assert_result(bell_tap_reset(scene->engine, tap), BELL_ERROR_MEMORY);
    assert_near(levels_of(scene, tap).rms, 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_window_is_exact_however_updates_and_blocks_fall),
        stage_test(a_tap_listens_before_or_after_the_effects),
        stage_test(levels_count_channels_that_cancel_and_a_tap_can_pick_one),
        stage_test(a_sine_shows_in_its_bin_and_band_and_reads_allocate_nothing),
        stage_test(a_paused_voice_reads_as_silence),
        stage_test(a_tapped_voice_is_mixed_though_no_speaker_gets_it),
        stage_test(loudness_misses_nothing_between_updates_seconds_apart),
        cmocka_unit_test(a_tap_goes_with_its_owner_and_leaves_nothing_to_the_next),
        stage_test(bad_options_buffers_and_too_many_taps_are_refused),
        stage_test(a_tap_without_memory_leaves_no_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
