// Faults that voices have had in other engines, each with its right result.
#include "support/stage.h"

#include "host/host.h"
#include "render/state.h"

static void assert_same_frames(const stage *a, uint32_t from_a, const stage *b, uint32_t from_b,
                               uint32_t count) {
    assert_at_least(stage_peak(a, LEFT, from_a, from_a + count), 0.01);
    assert_memory_equal(a->samples + 2 * (size_t)from_a, b->samples + 2 * (size_t)from_b,
                        sizeof(float) * 2 * count);
}

static void a_play_after_a_faded_stop_equals_a_first_play(void **state) {
    stage *scene = *state;
    const bell_clip clip = stage_noise(scene, 1, 9000);
    bell_play_options options = bell_play_defaults();
    options.key = "sound";
    const bell_voice voice = stage_play(scene, clip, &options);
    stage_run(scene, 3072);
    assert_ok(bell_voice_stop(scene->engine, voice, 0.03f));
    stage_run(scene, 3072);
    stage_play(scene, clip, &options);
    assert_same_frames(scene, 0, scene, stage_run(scene, 3072), 3072);
}

static void a_reused_voice_starts_clean_and_the_old_handle_is_harmless(void **state) {
    stage *scene = *state;
    assert_ok(bell_set_voice_budget(scene->engine, 1));
    const bell_clip clip = stage_constant(scene, 0.5f, 2000);
    bell_play_options options = bell_play_defaults();
    options.gain = 0.1f;
    options.placement = BELL_PLACEMENT_PANNED;
    options.pan = -1;
    options.rate = 2;
    const bell_voice old = stage_play(scene, clip, &options);
    stage_run(scene, 2304);
    const bell_voice voice = stage_play(scene, clip, NULL);
    assert_int_equal((uint32_t)(old.id ^ voice.id) & 0xFFFFFF, 0);
    assert_result(bell_voice_set_gain(scene->engine, old, 0, 0), BELL_ERROR_STALE);
    assert_result(bell_voice_stop(scene->engine, old, 0), BELL_ERROR_STALE);
    assert_contains(bell_last_error(scene->engine)->message, "the voice is gone");
    const uint32_t from = stage_run(scene, 2000);
    for (uint32_t i = from; i < from + 2000; i++) {
        assert_near(stage_at(scene, i, LEFT), 0.5, 0);
        assert_near(stage_at(scene, i, RIGHT), 0.5, 0);
    }
}

static void a_released_clip_plays_out_and_is_freed_afterwards(void **state) {
    stage *scene = *state;
    enum {
        FRAMES = 100000
    };
    const bell_clip clip = stage_constant(scene, 0.125f, FRAMES);
    for (int i = 0; i < 3; i++)
        stage_play(scene, clip, NULL);
    stage_run(scene, 20 * TICK);
    assert_ok(bell_clip_release(scene->engine, clip));
    const size_t bytes_before = scene->memory.live_bytes;
    assert_int_equal(stage_status(scene).clip_bytes, sizeof(float) * FRAMES);
    assert_result(bell_clip_release(scene->engine, clip), BELL_ERROR_STALE);
    assert_result(bell_play(scene->engine, clip, NULL, NULL), BELL_ERROR_STALE);
    stage_run(scene, FRAMES - 21 * TICK);
    assert_at_least(scene->memory.live_bytes, bytes_before);
    stage_run(scene, 4 * TICK);
    assert_near(stage_at(scene, FRAMES - 1, LEFT), 0.375, 0);
    assert_int_equal(scene->ended_count, 3);
    assert_at_most(scene->memory.live_bytes, bytes_before - sizeof(float) * FRAMES);
}

static void release_and_play_another(bell_engine *engine, const bell_event *event, void *user) {
    assert_ok(bell_unsubscribe(engine, BELL_EVENT_VOICE_ENDED, release_and_play_another, user));
    assert_false(bell_voice_is_alive(engine, event->voice));
    assert_ok(bell_clip_release(engine, event->clip));
    // Enough to make every store of voices grow under the update's feet.
    for (int i = 0; i < 600; i++)
        assert_ok(bell_play(engine, *(const bell_clip *)user, NULL, NULL));
    assert_result(bell_update(engine, 0), BELL_ERROR_STATE);
}

static void an_ended_handler_may_release_the_clip_and_play_another(void **state) {
    stage *scene = *state;
    bell_clip next = stage_constant(scene, 1.0f / 1024, 5000);
    assert_ok(bell_subscribe(scene->engine, BELL_EVENT_VOICE_ENDED, release_and_play_another, &next));
    stage_play(scene, stage_constant(scene, 0.5f, 100), NULL);
    stage_run(scene, 12 * TICK);
    assert_near(stage_at(scene, TICK, LEFT), 0.25, 0);
    assert_int_equal(scene->ended_count, 601);
}

static void close_engine(bell_engine *engine, const bell_event *event, void *user) {
    (void)event, (void)user;
    bell_close(engine);
}

static void a_handler_may_close_the_engine(void **state) {
    stage *scene = *state;
    assert_ok(bell_subscribe(scene->engine, BELL_EVENT_VOICE_ENDED, close_engine, NULL));
    const bell_clip clip = stage_constant(scene, 0.5f, 100);
    stage_play(scene, clip, NULL);
    stage_play(scene, clip, NULL);
    stage_update(scene);
    stage_render(scene, TICK);
    stage_update(scene);
    scene->engine = NULL;
    assert_int_equal(scene->ended_count, 2);
    assert_int_equal(scene->memory.live_bytes, 0);
}

static void absurd_rates_are_refused_and_extreme_ones_play(void **state) {
    stage *scene = *state;
    const bell_voice voice = stage_loop(scene, stage_sine(scene, 1000, 0.5f, 480));
    const float refused[] = {0, 1e-9f, 1e9f, -1};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        assert_result(bell_voice_set_rate(scene->engine, voice, refused[i], 0), BELL_ERROR_ARGUMENT);
    for (int sign = -1; sign <= 1; sign += 2) {
        assert_ok(bell_voice_set_rate(scene->engine, voice, sign < 0 ? 0.001f : 64, 0));
        assert_ok(bell_voice_set_detune(scene->engine, voice, (float)sign * 9600, 0));
        stage_run(scene, 1024);
    }
    assert_ok(bell_voice_set_rate(scene->engine, voice, 1, 0));
    assert_ok(bell_voice_set_detune(scene->engine, voice, 0, 0));
    const uint32_t from = stage_run(scene, 4800);
    assert_at_most(stage_peak(scene, LEFT, 0, scene->frame_count), 0.501);
    assert_near(stage_tone(scene, LEFT, from, from + 4800, 1000), 0.5, 1e-3);
}

static void assert_every_setter_refuses(bell_engine *engine, bell_voice voice, float bad) {
    const bell_vec3 zero = {0, 0, 0}, vector = {0, bad, 0};
    const bell_route route = {bell_ui_bus, bad}, good_route = {bell_ui_bus, 1};
    const bell_result results[] = {
        bell_voice_set_gain(engine, voice, bad, 0),
        bell_voice_set_gain(engine, voice, 0, bad),
        bell_voice_set_rate(engine, voice, bad, 0),
        bell_voice_set_rate(engine, voice, 2, bad),
        bell_voice_set_detune(engine, voice, bad, 0),
        bell_voice_set_detune(engine, voice, 100, bad),
        bell_voice_set_pan(engine, voice, bad, 0),
        bell_voice_set_pan(engine, voice, 1, bad),
        bell_voice_set_occlusion(engine, voice, bad, 0),
        bell_voice_set_occlusion(engine, voice, 1, bad),
        bell_voice_set_position(engine, voice, vector),
        bell_voices_set_positions(engine, (bell_voice[]){voice, voice}, (bell_vec3[]){zero, vector}, 2, NULL),
        bell_voice_set_pose(engine, voice, vector, zero, zero),
        bell_voice_set_pose(engine, voice, zero, vector, zero),
        bell_voice_set_pose(engine, voice, zero, zero, vector),
        bell_voice_set_paused(engine, voice, true, bad),
        bell_voice_seek(engine, voice, bad, 0),
        bell_voice_seek(engine, voice, 0, bad),
        bell_voice_set_loop(engine, voice, true, bad, 1),
        bell_voice_set_loop(engine, voice, true, 0, bad),
        bell_voice_set_bus(engine, voice, bell_ui_bus, bad),
        bell_voice_set_routes(engine, voice, &route, 1, 0),
        bell_voice_set_routes(engine, voice, &good_route, 1, bad),
        bell_voice_stop(engine, voice, bad),
        bell_bus_stop_voices(engine, bell_sfx_bus, bad),
        bell_bus_set_volume(engine, bell_sfx_bus, bad, 0),
        bell_bus_set_volume(engine, bell_sfx_bus, 0, bad),
        bell_bus_set_muted(engine, bell_sfx_bus, true, bad),
        bell_update(engine, bad),
    };
    for (size_t i = 0; i < sizeof results / sizeof *results; i++)
        if (results[i] != BELL_ERROR_ARGUMENT)
            fail_msg("call %zu took %g", i, bad);
}

// Spoils each four-byte field in turn from `first` to the end. A bad float is no good enum or flag either.
#define SPOIL_EACH(value, first, bad, call)                                                                  \
    for (size_t at = (size_t)((char *)&(value).first - (char *)&(value)); at < sizeof(value);                \
         at += sizeof(float)) {                                                                              \
        float kept;                                                                                          \
        memcpy(&kept, (char *)&(value) + at, sizeof kept);                                                   \
        memcpy((char *)&(value) + at, &(bad), sizeof kept);                                                  \
        assert_result(call, BELL_ERROR_ARGUMENT);                                                            \
        memcpy((char *)&(value) + at, &kept, sizeof kept);                                                   \
    }

static void assert_every_option_refuses(bell_engine *engine, bell_clip clip, bell_voice voice, float bad) {
    bell_listener listener = bell_listener_defaults();
    SPOIL_EACH(listener, position, bad, bell_set_listener(engine, &listener))
    bell_profile profile = bell_profile_defaults();
    SPOIL_EACH(profile, curve, bad, bell_voice_set_profile(engine, voice, &profile))
    SPOIL_EACH(profile, curve, bad, bell_set_default_profile(engine, &profile))
    bell_play_options options = bell_play_defaults();
    options.placement = BELL_PLACEMENT_WORLD;
    SPOIL_EACH(options.source, position, bad, bell_play(engine, clip, &options, NULL))
    float *const floats[] = {&options.gain,
                             &options.rate,
                             &options.detune_cents,
                             &options.pan,
                             &options.fade_in_seconds,
                             &options.crossfade_seconds,
                             &options.wait_seconds};
    double *const doubles[] = {&options.offset_seconds, &options.loop_start_seconds,
                               &options.loop_end_seconds};
    for (size_t i = 0; i < 7 + 3; i++) {
        options = bell_play_defaults();
        if (i < 7)
            *floats[i] = bad;
        else
            *doubles[i - 7] = bad;
        assert_result(bell_play(engine, clip, &options, NULL), BELL_ERROR_ARGUMENT);
    }
    assert_result(bell_clip_load_pcm(engine, &bad, 1, 1, RATE, NULL, &clip), BELL_ERROR_ARGUMENT);
}

static void nan_and_infinity_are_refused_and_change_nothing(void **state) {
    stage *scene = *state, *untouched = stage_open();
    const bell_clip clip = stage_noise(scene, 1, 3000);
    const bell_voice voice = stage_loop(scene, clip);
    stage_loop(untouched, stage_noise(untouched, 1, 3000));
    const float values[] = {NAN, INFINITY, -INFINITY};
    for (int i = 0; i < 3; i++) {
        assert_every_setter_refuses(scene->engine, voice, values[i]);
        assert_every_option_refuses(scene->engine, clip, voice, values[i]);
        stage_run(scene, TICK);
    }
    stage_run(untouched, 3 * TICK);
    assert_same_frames(scene, 0, untouched, 0, 3 * TICK);
    stage_close(untouched);
}

static void empty_clips_and_loops_leave_other_voices_alone(void **state) {
    stage *scene = *state;
    static const char empty_wav[] =
        "RIFF\x24\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x80\xBB\0\0\0\x77\1\0\2\0\x10\0data\0\0\0";
    bell_clip empty;
    assert_ok(bell_clip_load_bytes(scene->engine, empty_wav, 44, NULL, &empty));
    const bell_clip tone = stage_sine(scene, 1000, 0.5f, 480);
    stage_loop(scene, tone);
    const bell_voice nothing = stage_loop(scene, empty);
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.rate = 1.37f;
    stage_play(scene, stage_constant(scene, 0.25f, 1), &options);
    options.loop_start_seconds = options.loop_end_seconds = 0.005;
    assert_result(bell_play(scene->engine, tone, &options, NULL), BELL_ERROR_ARGUMENT);
    assert_contains(bell_last_error(scene->engine)->message, "is empty");
    stage_run(scene, 4800);
    assert_false(bell_voice_is_alive(scene->engine, nothing));
    assert_int_equal(scene->ended_count, 1);
    for (uint32_t i = 128; i < 4800; i++)
        assert_near(stage_at(scene, i, LEFT), 0.25 + 0.5 * sin(2 * PI * 1000 * i / RATE), 1e-5);
}

static void play_a_timed_phrase(stage *scene) {
    stage_run(scene, 128);
    const uint64_t now = bell_get_frame(scene->engine);
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.rate = 1.01f;
    options.fade_in_seconds = 0.05f;
    options.start_frame = now + 1001;
    const bell_voice voice = stage_play(scene, stage_sine(scene, 500, 0.5f, 960), &options);
    assert_ok(bell_voice_stop_at(scene->engine, voice, now + 7003, 0.02f));
    assert_ok(bell_bus_set_volume(scene->engine, bell_sfx_bus, 0.3f, 0.1f));
    stage_run(scene, 9216);
    assert_int_equal(scene->ended_count, 1);
}

static void a_clock_past_2_to_the_32_gives_the_same_samples(void **state) {
    stage *early = *state, *late = stage_open();
    // Rendering there would take minutes, even in silence. The phrase crosses the boundary.
    late->engine->host->mix->frame = ((uint64_t)1 << 32) - 4096;
    play_a_timed_phrase(early);
    play_a_timed_phrase(late);
    assert_true(bell_get_frame(late->engine) > (uint64_t)1 << 32);
    assert_same_frames(early, 0, late, 0, 9216);
    stage_close(late);
}

static void scheduled_starts_land_on_their_frames_at_any_callback_size(void **state) {
    (void)state;
    const uint32_t sizes[] = {1, 128, 480, 4096};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        stage *scene = stage_open();
        const bell_clip impulse = stage_constant(scene, 1, 1);
        bell_play_options options = bell_play_defaults();
        for (options.start_frame = 0; options.start_frame < 20000; options.start_frame += 1001)
            stage_play(scene, impulse, &options);
        while (scene->frame_count < 20000) {
            stage_update(scene);
            stage_render(scene, sizes[i]);
        }
        for (uint32_t frame = 0; frame < 20000; frame++)
            assert_near(stage_at(scene, frame, LEFT), frame % 1001 == 0, 0);
        stage_close(scene);
    }
}

static double dot(const double *a, const double *b, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static void a_resampled_sweep_is_flat_and_free_of_aliases(void **state) {
    stage *scene = *state;
    enum {
        CLIP_RATE = 44100
    };
    static float sweep[CLIP_RATE];
    for (int i = 0; i < CLIP_RATE; i++)
        sweep[i] = (float)(0.5 * sin(PI * 16000 * pow((double)i / CLIP_RATE, 2)));
    bell_clip clip;
    assert_ok(bell_clip_load_pcm(scene->engine, sweep, CLIP_RATE, 1, CLIP_RATE, NULL, &clip));
    stage_play(scene, clip, NULL);
    stage_run(scene, RATE);
    // In each short piece the sweep is fitted by its level and that level's slope. The rest is everything
    // else.
    enum {
        PIECE = 96
    };
    for (uint32_t from = 10 * PIECE; from + PIECE < RATE - PIECE; from += PIECE) {
        double flat[PIECE], tilted[PIECE], heard[PIECE], rest = 0;
        for (uint32_t i = 0; i < PIECE; i++) {
            flat[i] = 0.5 * sin(PI * 16000 * pow((double)(from + i) / RATE, 2));
            tilted[i] = flat[i] * (i - PIECE / 2.0);
            heard[i] = stage_at(scene, from + i, LEFT);
        }
        const double ff = dot(flat, flat, PIECE), ft = dot(flat, tilted, PIECE),
                     tt = dot(tilted, tilted, PIECE);
        const double fh = dot(flat, heard, PIECE), th = dot(tilted, heard, PIECE);
        const double level = (fh * tt - th * ft) / (ff * tt - ft * ft), slope = (th - level * ft) / tt;
        for (uint32_t i = 0; i < PIECE; i++)
            rest += pow(heard[i] - level * flat[i] - slope * tilted[i], 2);
        if (from < RATE * 15 / 16)
            assert_near(20 * log10(level), 0, 0.1);
        assert_at_most(10 * log10(rest / ff), -75);
    }
}

static void rendering_allocates_nothing(void **state) {
    stage *scene = *state;
    const bell_listener listener = bell_listener_defaults();
    assert_ok(bell_set_listener(scene->engine, &listener));
    const bell_clip clip = stage_noise(scene, 1, 2000);
    bell_play_options options = bell_play_defaults();
    options.placement = BELL_PLACEMENT_WORLD;
    for (int i = 0; i < 100; i++) {
        options.source = (bell_source){.position = {(float)i, 1, 2}, .occlusion = (float)(i % 2)};
        options.start_frame = 37 * (uint64_t)i;
        stage_play(scene, clip, &options);
    }
    stage_update(scene);
    const size_t calls = scene->memory.allocation_count + scene->memory.release_count;
    stage_render(scene, 8000);
    assert_at_least(stage_rms(scene, LEFT, 0, 4000), 0.01);
    assert_int_equal(scene->memory.allocation_count + scene->memory.release_count, calls);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_play_after_a_faded_stop_equals_a_first_play),
        stage_test(a_reused_voice_starts_clean_and_the_old_handle_is_harmless),
        stage_test(a_released_clip_plays_out_and_is_freed_afterwards),
        stage_test(an_ended_handler_may_release_the_clip_and_play_another),
        stage_test(a_handler_may_close_the_engine),
        stage_test(absurd_rates_are_refused_and_extreme_ones_play),
        stage_test(nan_and_infinity_are_refused_and_change_nothing),
        stage_test(empty_clips_and_loops_leave_other_voices_alone),
        stage_test(a_clock_past_2_to_the_32_gives_the_same_samples),
        cmocka_unit_test(scheduled_starts_land_on_their_frames_at_any_callback_size),
        stage_test(a_resampled_sweep_is_flat_and_free_of_aliases),
        stage_test(rendering_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
