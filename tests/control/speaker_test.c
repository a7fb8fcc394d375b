// Speaker layouts: each channel of a clip reaches its own speaker or the nearest, and reverbs fill them all.
#include "support/cue_rig.h"
#include "support/desk.h"

#define H 0.70710678

enum {
    CLIP_FRAMES = 4 * TICK,
    LFE_BIT = 3,
    SPEAKER_COUNT = 18
};

static const uint32_t output_counts[] = {1, 2, 4, 6, 8};

static stage *open_on(uint32_t channel_count) {
    bell_engine_options options = stage_defaults();
    options.channel_count = channel_count;
    return stage_open_with(options);
}

// A WAV file whose channel `sounding` is a constant 0.5, and whose others are silent.
static bell_clip load_wav(stage *scene, uint32_t mask, uint32_t sounding, bool stream) {
    const uint32_t count = (uint32_t)__builtin_popcount(mask), data_bytes = 2 * count * CLIP_FRAMES;
    const uint32_t header[] = {
        0x46464952, 60 + data_bytes,  0x45564157,           0x20746D66,    40,        0xFFFE | count << 16,
        RATE,       2 * count * RATE, 2 * count | 16 << 16, 22 | 16 << 16, mask,      1,
        0x00100000, 0xAA000080,       0x719B3800,           0x61746164,    data_bytes};
    uint8_t *file = memcpy(calloc(1, sizeof header + data_bytes), header, sizeof header);
    for (size_t frame = 0; frame < CLIP_FRAMES; frame++)
        file[sizeof header + 2 * (frame * count + sounding) + 1] = 0x40;
    bell_clip_options options = bell_clip_defaults();
    options.stream = stream;
    bell_clip clip;
    assert_ok(bell_clip_load_bytes(scene->engine, file, sizeof header + data_bytes, &options, &clip));
    free(file);
    return clip;
}

typedef enum play_kind {
    DIRECT,
    STREAMED,
    WITH_EFFECT,
    PANNED,
    IN_THE_WORLD,
    PLAY_KIND_COUNT
} play_kind;

// Gives the gain from one channel to each speaker.
static void measure(stage *scene, uint32_t mask, uint32_t channel, play_kind kind, double *gains) {
    bell_play_options options = bell_play_defaults();
    options.placement = kind == PANNED         ? BELL_PLACEMENT_PANNED
                        : kind == IN_THE_WORLD ? BELL_PLACEMENT_WORLD
                                               : 0;
    options.source.position.z = kind == IN_THE_WORLD ? -1 : 0;
    const bell_clip clip = load_wav(scene, mask, channel, kind == STREAMED);
    const bell_voice voice = stage_play(scene, clip, &options);
    const bell_effect_options wire = desk_gain(NULL, 1);
    if (kind == WITH_EFFECT)
        assert_ok(bell_voice_add_effect(scene->engine, voice, &wire, NULL));
    stage_run(scene, TICK);
    for (uint32_t output = 0; output < scene->channel_count; output++)
        gains[output] = 2 * stage_at(scene, scene->frame_count - 1, output);
    bell_clip_info info = {.size = sizeof info};
    assert_ok(bell_clip_get_info(scene->engine, clip, &info));
    assert_int_equal(info.speaker_mask, mask);
    assert_ok(bell_voice_stop(scene->engine, voice, 0));
    assert_ok(bell_clip_release(scene->engine, clip));
}

static void channels_go_by_their_speakers_and_not_their_places(void **state) {
    (void)state;
    static const struct {
        uint32_t mask, channel, output_count;
        double gains[BELL_MAX_CHANNELS];
    } cases[] = {
        {0x7, 2, 2, {H, H}}, // 3.0's centre
        {0x7, 2, 4, {H, H, 0, 0}},
        {0xB, 2, 6, {0, 0, 0, 1, 0, 0}}, // 2.1's LFE
        {0xB, 0, 1, {0.5}},
        {0x107, 3, 2, {0.5, 0.5}},         // 4.0's back centre
        {0x603, 2, 2, {0.5, 0}},           // Quad with sides
        {0x37, 3, 6, {0, 0, 0, 0, 1, 0}},  // 5.0's back left
        {0x60F, 4, 6, {0, 0, 0, 0, 1, 0}}, // 5.1 with sides
        {0x60F, 5, 8, {0, 0, 0, 0, 0, 0, 0, 1}},
        {0x3F, 5, 8, {0, 0, 0, 0, 0, 1, 0, 0}},
        {0x70F, 4, 8, {0, 0, 0, 0, H, H, 0, 0}}, // 6.1's back centre
        {0x70F, 5, 2, {H, 0}},
        {0x63F, 2, 2, {H, H}}, // 7.1
        {0x63F, 7, 6, {0, 0, 0, 0, 0, 1}},
        {0x63F, 6, 1, {0.5}},
        {0x30, 1, 8, {0, 0, 0, 0, 0, 1, 0, 0}}, // A back pair alone
        {0x1, 0, 2, {1, 1}},                    // Mono that is labelled left
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        stage *scene = open_on(cases[i].output_count);
        for (play_kind kind = DIRECT; kind <= WITH_EFFECT; kind++) {
            double gains[BELL_MAX_CHANNELS];
            measure(scene, cases[i].mask, cases[i].channel, kind, gains);
            for (uint32_t output = 0; output < scene->channel_count; output++)
                assert_near(gains[output], cases[i].gains[output], 1e-6);
        }
        stage_close(scene);
    }
}

static void only_the_lfe_is_ever_lost(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(output_counts); i++) {
        stage *scene = open_on(output_counts[i]);
        for (uint32_t bit = 2; bit < SPEAKER_COUNT; bit++) {
            for (play_kind kind = DIRECT; bit != LFE_BIT && kind < PLAY_KIND_COUNT; kind++) {
                double gains[BELL_MAX_CHANNELS], power = 0;
                measure(scene, 0x3 | 1U << bit, 2, kind, gains);
                for (uint32_t output = 0; output < scene->channel_count; output++)
                    power += gains[output] * gains[output];
                // The head passes a constant at about a half.
                assert_between(power, kind == IN_THE_WORLD ? 0.05 : 0.249, 2);
            }
        }
        stage_close(scene);
    }
}

// Gives the power that a reverb of noise at (x, 0, z) has in each speaker.
static void reverberate(uint32_t channel_count, bell_effect_options reverb, float x, float z,
                        double *powers) {
    stage *scene = open_on(channel_count);
    assert_ok(bell_set_panning(scene->engine, BELL_PANNING_EQUAL_POWER));
    reverb.wet = 1;
    reverb.dry = 0;
    reverb.decay_seconds = reverb.length_seconds = 0.3f;
    reverb.response = stage_noise(scene, 7, RATE / 5);
    assert_ok(bell_bus_add_effect(scene->engine, bell_sfx_bus, &reverb, NULL));
    bell_play_options options = play_at(x);
    options.source.position.z = z;
    stage_play(scene, stage_noise(scene, 1, RATE), &options);
    stage_run(scene, RATE / 2);
    for (uint32_t output = 0; output < channel_count; output++)
        powers[output] = pow(stage_rms(scene, output, RATE / 4, RATE / 2), 2);
    stage_close(scene);
}

static void a_reverb_fills_every_speaker_but_the_lfe_at_a_steady_level(void **state) {
    (void)state;
    for (bell_effect_type type = BELL_EFFECT_CONVOLUTION; type <= BELL_EFFECT_SHAPED_REVERB; type++) {
        double powers[BELL_MAX_CHANNELS];
        reverberate(2, bell_effect_defaults(type), 0, -1, powers);
        const double ahead_in_stereo = powers[LEFT] + powers[RIGHT];
        for (uint32_t count = type == BELL_EFFECT_CONVOLUTION ? 4 : 2; count <= BELL_MAX_CHANNELS;
             count += 2) {
            for (int side = 0; side < 2; side++) {
                reverberate(count, bell_effect_defaults(type), (float)side, (float)side - 1, powers);
                const uint32_t speaker_count = count - (count >= 6);
                double sum = 0;
                for (uint32_t output = 0; output < count; output++)
                    sum += powers[output];
                assert_near(10 * log10(sum / ahead_in_stereo), 0, side && count > 2 ? 4 : 1.5);
                for (uint32_t output = 0; output < count; output++) {
                    if (count >= 6 && output == LFE_BIT)
                        assert_near(powers[output], 0, 0);
                    else
                        assert_near(10 * log10(powers[output] * speaker_count / sum), 0, 5);
                }
            }
        }
    }
}

static void without_spread_a_channel_reverberates_alone_and_a_centred_sound_is_the_same(void **state) {
    (void)state;
    bell_effect_options narrow = bell_effect_defaults(BELL_EFFECT_REVERB);
    narrow.spread = 0;
    double powers[2], spread_powers[2];
    reverberate(2, narrow, 1, 0, powers);
    assert_true(powers[LEFT] == 0 && powers[RIGHT] > 0);
    reverberate(2, narrow, 0, -1, powers);
    reverberate(2, bell_effect_defaults(BELL_EFFECT_REVERB), 0, -1, spread_powers);
    assert_near(spread_powers[LEFT] / powers[LEFT], 1, 1e-6);
}

static void a_short_response_is_a_filter_and_a_surround_one_loses_no_channel(void **state) {
    (void)state;
    for (uint32_t count = 2; count <= 6; count += 4) {
        stage *scene = open_on(count);
        bell_effect_options filter = bell_effect_defaults(BELL_EFFECT_CONVOLUTION);
        filter.normalize = false;
        const float quad[] = {0.5f, 0.5f, 0.25f, 0.125f};
        assert_ok(bell_clip_load_pcm(scene->engine, quad, 1, 4, RATE, NULL, &filter.response));
        assert_ok(bell_bus_add_effect(scene->engine, bell_sfx_bus, &filter, NULL));
        desk_hum(scene, bell_sfx_bus);
        assert_near(stage_settled(scene, LEFT), count == 2 ? (0.5 + 0.25) / 2 : 0, 1e-6);
        assert_near(stage_settled(scene, count / 4 + 1),
                    count == 2 ? (0.5 + 0.125) / 2 : H * (0.375 + 0.3125), 1e-6);
        stage_close(scene);
    }
}

static void a_surround_response_goes_by_speaker(void **state) {
    (void)state;
    stage *scene = open_on(6);
    bell_effect_options filter = bell_effect_defaults(BELL_EFFECT_CONVOLUTION);
    filter.normalize = false;
    const float quad[] = {0.5f, 0.5f, 0.25f, 0.125f}, backs[] = {0, 0, 0, 0, 1, 1};
    bell_clip clip;
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    assert_ok(bell_clip_load_pcm(scene->engine, quad, 1, 4, RATE, NULL, &filter.response));
    assert_ok(bell_clip_load_pcm(scene->engine, backs, 1, 6, RATE, NULL, &clip));
    assert_ok(bell_bus_add_effect(scene->engine, bell_sfx_bus, &filter, NULL));
    stage_play(scene, clip, &options);
    assert_near(stage_settled(scene, 4), 0.25, 1e-6);
    assert_near(stage_settled(scene, 5), 0.125, 1e-6);
    stage_close(scene);
}

static void the_pan_effect_moves_every_speaker(void **state) {
    (void)state;
    stage *scene = open_on(8);
    bell_effect_options pan = bell_effect_defaults(BELL_EFFECT_PAN);
    pan.pan = -0.5f;
    const float levels[] = {1, 2, 4, 8, 16, 32, 64, 128};
    const double expected[] = {1 + 6 * H, 2 * H, 4 * H, 8, 16 + 32 * H, 32 * H, 64 + 128 * H, 128 * H};
    bell_clip clip;
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    assert_ok(bell_clip_load_pcm(scene->engine, levels, 1, 8, RATE, NULL, &clip));
    assert_ok(bell_bus_add_effect(scene->engine, bell_sfx_bus, &pan, NULL));
    stage_play(scene, clip, &options);
    for (uint32_t output = 0; output < 8; output++)
        assert_near(stage_settled(scene, output) / expected[output], 1, 1e-6);
    stage_close(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(channels_go_by_their_speakers_and_not_their_places),
        cmocka_unit_test(only_the_lfe_is_ever_lost),
        cmocka_unit_test(a_reverb_fills_every_speaker_but_the_lfe_at_a_steady_level),
        cmocka_unit_test(without_spread_a_channel_reverberates_alone_and_a_centred_sound_is_the_same),
        cmocka_unit_test(a_short_response_is_a_filter_and_a_surround_one_loses_no_channel),
        cmocka_unit_test(a_surround_response_goes_by_speaker),
        cmocka_unit_test(the_pan_effect_moves_every_speaker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
