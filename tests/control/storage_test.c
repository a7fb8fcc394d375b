// Clips in 16 bits: which get them, what they lose, and that they mix as floats of the same values do.
#include "support/mocks/mock_files.h"

#include "base/memory.h"
#include "base/random.h"

#define FILES TEST_DATA "/audio-files/"

enum {
    WINDOW = 8192,
    SWELL_FRAMES = 6 * WINDOW + 77,
};

static bell_clip load(stage *scene, const char *path, bell_storage storage) {
    bell_clip clip;
    assert_ok(bell_clip_load(scene->engine, path, &CLIP_OPTIONS(.storage = storage), &clip));
    return clip;
}

static float *samples_of(stage *scene, bell_clip clip) {
    const bell_clip_info info = stage_clip(scene, clip);
    float *samples = calloc((size_t)info.frame_count * info.channel_count + 1, sizeof *samples);
    assert_ok(bell_clip_read(scene->engine, clip, 0, info.frame_count, samples));
    return samples;
}

// The most that a window's error comes to, as a share of that window's peak.
static double worst_error(stage *scene, bell_clip narrow, bell_clip wide) {
    const bell_clip_info info = stage_clip(scene, wide);
    const size_t count = (size_t)info.frame_count * info.channel_count, step = WINDOW * info.channel_count;
    float *kept = samples_of(scene, narrow), *exact = samples_of(scene, wide);
    double worst = 0;
    for (size_t first = 0; first < count; first += step) {
        double peak = 0, error = 0;
        for (size_t i = first; i < first + step && i < count; i++) {
            peak = fmax(peak, fabsf(exact[i]));
            error = fmax(error, fabs((double)kept[i] - exact[i]));
        }
        worst = error ? fmax(worst, error / peak) : worst;
    }
    free(kept);
    free(exact);
    return worst;
}

static void assert_halved(stage *scene, bell_clip narrow, bell_clip wide) {
    assert_int_equal(stage_clip(scene, narrow).storage, BELL_STORAGE_INT16);
    assert_int_equal(stage_clip(scene, wide).storage, BELL_STORAGE_FLOAT);
    // There is a byte for each window, and up to 63 of padding.
    const bell_clip_info info = stage_clip(scene, narrow);
    const uint64_t half = stage_clip(scene, wide).byte_count / 2, window_count = info.frame_count / WINDOW;
    assert_between(info.byte_count, half + window_count, half + window_count + 64);
}

static void a_source_of_16_bits_or_fewer_is_kept_exactly_in_half_the_room(void **state) {
    static const char *const paths[] = {FILES "wav/s16.wav",   FILES "wav/u8.wav",
                                        FILES "wav/mulaw.wav", FILES "wav/ima_adpcm_stereo.wav",
                                        FILES "aiff/s16.aiff", FILES "wav/layout_5_1.wav"};
    for (size_t i = 0; i < BELL_COUNT_OF(paths); i++) {
        const bell_clip narrow = load(*state, paths[i], BELL_STORAGE_AUTO),
                        wide = load(*state, paths[i], BELL_STORAGE_FLOAT);
        assert_halved(*state, narrow, wide);
        assert_true(worst_error(*state, narrow, wide) == 0);
    }
}

static void a_lossy_file_has_an_error_90_db_under_its_peak(void **state) {
    skip_without(VORBIS);
    skip_without(OPUS);
    skip_without(MP3);
    static const char *const paths[] = {TEST_DATA "/long-audio/vorbis.ogg",
                                        TEST_DATA "/long-audio/music.opus",
                                        TEST_DATA "/long-audio/stereo.mp3"};
    for (size_t i = 0; i < BELL_COUNT_OF(paths); i++) {
        const bell_clip narrow = load(*state, paths[i], BELL_STORAGE_AUTO),
                        wide = load(*state, paths[i], BELL_STORAGE_FLOAT);
        assert_halved(*state, narrow, wide);
        assert_between(20 * log10(worst_error(*state, narrow, wide)), -110, -90);
    }
}

static void deeper_sources_stay_floats_unless_asked(void **state) {
    static const char *const paths[] = {FILES "wav/s24.wav", FILES "wav/s32.wav", FILES "aiff/s24.aiff",
                                        FILES "wav/f32_over_full_scale.wav"};
    for (size_t i = 0; i < BELL_COUNT_OF(paths); i++) {
        const bell_clip narrow = load(*state, paths[i], BELL_STORAGE_INT16),
                        wide = load(*state, paths[i], BELL_STORAGE_AUTO);
        assert_halved(*state, narrow, wide);
        assert_at_most(20 * log10(worst_error(*state, narrow, wide)), -90);
    }
    assert_int_equal(stage_clip(*state, stage_noise(*state, 1, 100)).storage, BELL_STORAGE_FLOAT);
}

static bell_clip load_floats(stage *scene, const float *samples, uint32_t frame_count, uint32_t channel_count,
                             uint32_t rate, bell_storage storage) {
    bell_clip clip;
    assert_ok(bell_clip_load_pcm(scene->engine, samples, frame_count, channel_count, rate,
                                 &CLIP_OPTIONS(.storage = storage), &clip));
    return clip;
}

static void peaks_at_every_level_survive(void **state) {
    static const float peaks[] = {1,    32767.0f / 32768, 32767.6f / 32768, 1.0001f, 3.9999f, BELL_MAX_SAMPLE,
                                  1e-9f};
    for (size_t i = 0; i < 2 * BELL_COUNT_OF(peaks); i++) {
        const float peak = i % 2 ? -peaks[i / 2] : peaks[i / 2];
        const float samples[] = {0, peak / 3, peak, -peak / 7};
        const bell_clip narrow = load_floats(*state, samples, 4, 1, RATE, BELL_STORAGE_INT16);
        const bell_clip wide = load_floats(*state, samples, 4, 1, RATE, BELL_STORAGE_FLOAT);
        assert_at_most(20 * log10(worst_error(*state, narrow, wide)), -90);
    }
}

// Noise whose level differs from window to window, so that they have several scales.
static bell_clip load_swell(stage *scene, uint32_t channel_count, uint32_t rate) {
    static const float levels[] = {0.3f, 0.3f, 0.01f, 1.7f, 0.2f, 0.2f, 0.05f};
    random_source random = {channel_count};
    float *samples = malloc(sizeof *samples * SWELL_FRAMES * channel_count);
    for (size_t i = 0; i < (size_t)SWELL_FRAMES * channel_count; i++)
        samples[i] = bell_random_between(&random, -1, 1) * levels[i / channel_count / WINDOW];
    const bell_clip clip = load_floats(scene, samples, SWELL_FRAMES, channel_count, rate, BELL_STORAGE_INT16);
    free(samples);
    return clip;
}

static bell_clip widened(stage *scene, bell_clip clip) {
    const bell_clip_info info = stage_clip(scene, clip);
    float *samples = samples_of(scene, clip);
    clip = load_floats(scene, samples, info.frame_count, info.channel_count, info.sample_rate,
                       BELL_STORAGE_AUTO);
    free(samples);
    return clip;
}

static void play_at_random(stage *scene, uint64_t seed, bool is_wide) {
    static const float rates[] = {1, 1, 1, 0.3f, 0.93f, 1.1f, 1.9f, 7};
    random_source random = {seed};
    bell_clip clips[3] = {load_swell(scene, 1, RATE), load_swell(scene, 2, RATE),
                          load_swell(scene, 1, 44100)};
    for (size_t i = 0; is_wide && i < BELL_COUNT_OF(clips); i++)
        clips[i] = widened(scene, clips[i]);
    bell_voice voices[12];
    for (size_t i = 0; i < BELL_COUNT_OF(voices); i++) {
        bell_play_options options = bell_play_defaults();
        options.loop = bell_random_below(&random, 3) > 0;
        options.loop_mode = bell_random_below(&random, 4) ? BELL_LOOP_FORWARD : BELL_LOOP_PINGPONG;
        options.gain = bell_random_between(&random, 0.01f, 0.05f);
        options.rate = rates[bell_random_below(&random, BELL_COUNT_OF(rates))];
        options.resampler = bell_random_below(&random, 2) ? BELL_RESAMPLER_CUBIC : BELL_RESAMPLER_SINC;
        options.placement = (bell_placement)bell_random_below(&random, 3);
        if (options.placement == BELL_PLACEMENT_WORLD) {
            options.source.position = (bell_vec3){bell_random_between(&random, -2, 2), 0, -1};
            options.source.occlusion = bell_random_below(&random, 3) ? 0 : 0.5f;
        }
        voices[i] = stage_play(scene, clips[bell_random_below(&random, BELL_COUNT_OF(clips))], &options);
    }
    for (size_t i = 0; i < 90; i++) {
        const bell_voice voice = voices[bell_random_below(&random, BELL_COUNT_OF(voices))];
        const float value = bell_random_between(&random, 0, 1);
        if (i % 9 == 0)
            (void)bell_voice_seek(scene->engine, voice, value, BELL_SMOOTH);
        else
            (void)bell_voice_set_position(scene->engine, voice, (bell_vec3){value, 0, -1});
        stage_run(scene, TICK);
    }
}

static void sixteen_bits_mix_as_floats_of_the_same_values_do(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        stage *narrow = stage_open(), *wide = stage_open();
        play_at_random(narrow, seed, false);
        play_at_random(wide, seed, true);
        assert_at_least(stage_rms(wide, LEFT, 0, wide->frame_count), 0.001);
        assert_memory_equal(narrow->samples, wide->samples, sizeof(float) * 2 * wide->frame_count);
        stage_close(narrow);
        stage_close(wide);
    }
}

static void a_response_in_16_bits_is_the_same_filter(void **state) {
    (void)state;
    stage *scenes[2] = {stage_open(), stage_open()};
    for (size_t i = 0; i < 2; i++) {
        bell_effect_options options = bell_effect_defaults(BELL_EFFECT_CONVOLUTION);
        options.response = load_swell(scenes[i], 2, RATE);
        if (i)
            options.response = widened(scenes[i], options.response);
        assert_ok(bell_bus_add_effect(scenes[i]->engine, bell_sfx_bus, &options, NULL));
        stage_play(scenes[i], stage_noise(scenes[i], 1, 500), NULL);
        stage_run(scenes[i], RATE);
    }
    assert_at_least(stage_rms(scenes[0], LEFT, RATE / 2, RATE), 1e-4);
    assert_memory_equal(scenes[0]->samples, scenes[1]->samples, sizeof(float) * 2 * RATE);
    stage_close(scenes[0]);
    stage_close(scenes[1]);
}

static void scale(bell_clip_draft *draft, void *factor) {
    for (uint32_t i = 0; i < draft->frame_count; i++)
        draft->channels[0][i] *= *(const float *)factor;
}

static void an_editor_loses_nothing_of_a_16_bit_source(void **state) {
    stage *scene = *state;
    static const struct {
        float factor;
        bell_storage asked, held;
    } cases[] = {{-1, BELL_STORAGE_AUTO, BELL_STORAGE_INT16},
                 {0.7f, BELL_STORAGE_AUTO, BELL_STORAGE_FLOAT},
                 {0.7f, BELL_STORAGE_INT16, BELL_STORAGE_INT16}};
    for (size_t i = 0; i < BELL_COUNT_OF(cases); i++) {
        bell_clip clips[2];
        for (size_t k = 0; k < 2; k++)
            assert_ok(bell_clip_load(scene->engine, FILES "wav/s16.wav",
                                     &CLIP_OPTIONS(.edit = scale, .user = (void *)&cases[i].factor,
                                                   .storage = k ? BELL_STORAGE_FLOAT : cases[i].asked),
                                     &clips[k]));
        assert_int_equal(stage_clip(scene, clips[0]).storage, cases[i].held);
        assert_at_most(worst_error(scene, clips[0], clips[1]), cases[i].asked ? pow(10, -90 / 20.0) : 0);
    }
}

static const int16_t given[] = {0, 1, -1, 32767, -32768, 12345, 77, -20000};

static void pcm_may_be_given_in_16_bits(void **state) {
    stage *scene = *state;
    bell_clip clip;
    assert_ok(bell_clip_load_pcm_int16(scene->engine, given, 4, 2, RATE, NULL, &clip));
    assert_int_equal(stage_clip(scene, clip).storage, BELL_STORAGE_INT16);
    float samples[8];
    assert_ok(bell_clip_read(scene->engine, clip, 0, 4, samples));
    for (size_t i = 0; i < 8; i++)
        assert_true(samples[i] == (float)given[i] / 32768);
    assert_result(bell_clip_load_pcm_int16(scene->engine, NULL, 4, 2, RATE, NULL, &clip),
                  BELL_ERROR_ARGUMENT);
    assert_result(
        bell_clip_load_pcm_int16(scene->engine, given, 4, 2, RATE, &CLIP_OPTIONS(.storage = 9), &clip),
        BELL_ERROR_ARGUMENT);
    assert_contains(bell_last_error(scene->engine)->message, "storage");
}

static void a_queue_may_be_written_in_16_bits(void **state) {
    stage *scene = *state;
    bell_push_options options = bell_push_defaults();
    options.channel_count = 2;
    options.sample_rate = RATE;
    bell_clip clip;
    assert_ok(bell_push_create(scene->engine, &options, &clip));
    for (size_t i = 0; i < 1000; i++)
        assert_ok(bell_push_write_int16(scene->engine, clip, given, 4));
    assert_ok(bell_push_end(scene->engine, clip));
    bell_play_options play = bell_play_defaults();
    play.gain = 0.5f;
    stage_play(scene, clip, &play);
    stage_run(scene, 4000);
    for (uint32_t i = 2000; i < 6000; i++)
        assert_true(scene->samples[i] == (float)given[i % 8] / 65536);
}

static void the_budget_is_charged_for_16_bits(void **state) {
    (void)state;
    static const int16_t silence[10000];
    bell_engine_options options = stage_defaults();
    options.max_clip_bytes = sizeof silence + 64;
    stage *scene = stage_open_with(options);
    bell_clip clip;
    assert_result(bell_clip_load_pcm_int16(scene->engine, silence, 10000, 1, RATE,
                                           &CLIP_OPTIONS(.storage = BELL_STORAGE_FLOAT), &clip),
                  BELL_ERROR_LIMIT);
    assert_ok(bell_clip_load_pcm_int16(scene->engine, silence, 10000, 1, RATE, NULL, &clip));
    stage_close(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_source_of_16_bits_or_fewer_is_kept_exactly_in_half_the_room),
        stage_test(a_lossy_file_has_an_error_90_db_under_its_peak),
        stage_test(deeper_sources_stay_floats_unless_asked),
        stage_test(peaks_at_every_level_survive),
        cmocka_unit_test(sixteen_bits_mix_as_floats_of_the_same_values_do),
        cmocka_unit_test(a_response_in_16_bits_is_the_same_filter),
        stage_test(an_editor_loses_nothing_of_a_16_bit_source),
        stage_test(pcm_may_be_given_in_16_bits),
        stage_test(a_queue_may_be_written_in_16_bits),
        cmocka_unit_test(the_budget_is_charged_for_16_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
