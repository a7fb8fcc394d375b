// Converting the mix to a device's speakers and rate, and a microphone's sound from them.
#include "host/native/device/converter.h"
#include "support/stage.h"

enum {
    FRAMES = 24000,
    FL = DEVICE_FRONT_LEFT,
    FR = DEVICE_FRONT_RIGHT,
    FC = DEVICE_CENTRE,
    LFE = DEVICE_LFE,
    BL = DEVICE_BACK_LEFT,
    BR = DEVICE_BACK_RIGHT,
    SL = DEVICE_SIDE_LEFT,
    SR = DEVICE_SIDE_RIGHT,
    BC = DEVICE_BACK_CENTRE,
    AUX = DEVICE_OTHER_SPEAKER
};

typedef struct rig {
    device_gate gate;
    device_converter *converter;
    double (*signal)(uint32_t frame, uint32_t channel);
    uint32_t client_frames;
    stage heard;
} rig;

static void pull(void *user, float *samples, uint32_t frame_count) {
    rig *self = user;
    for (uint32_t frame = 0; frame < frame_count; frame++, self->client_frames++)
        for (uint32_t channel = 0; channel < self->gate.client.channel_count; channel++)
            *samples++ = (float)self->signal(self->client_frames, channel);
}

static void push(void *user, const float *samples, uint32_t frame_count) {
    stage *heard = &((rig *)user)->heard;
    memcpy(heard->samples + heard->frame_count, samples, frame_count * sizeof *samples);
    heard->frame_count += frame_count;
}

static rig *open_rig(bell_device_kind kind, uint32_t channel_count, device_format format,
                     double (*signal)(uint32_t frame, uint32_t channel)) {
    rig *self = calloc(1, sizeof *self);
    self->gate.client = (device_client){kind, RATE, channel_count, pull, push, .user = self};
    self->signal = signal;
    self->heard.rate = format.rate;
    self->heard.channel_count = kind == BELL_DEVICE_INPUT ? 1 : format.channel_count;
    self->heard.samples = calloc(8 * FRAMES, sizeof(float));
    bell_gate_reset(&self->gate, 0.025f, false);
    assert_ok(bell_converter_open(&self->gate, &format, &self->converter, NULL));
    return self;
}

static void close_rig(rig *self) {
    bell_converter_close(self->converter);
    free(self->heard.samples);
    free(self);
}

static void play(rig *self, uint32_t frame_count) {
    stage *heard = &self->heard;
    bell_converter_play(self->converter, heard->samples + heard->frame_count * heard->channel_count,
                        frame_count);
    heard->frame_count += frame_count;
}

// No two sums of these are alike.
static double level_of(uint32_t frame, uint32_t channel) {
    (void)frame;
    return 0.25 / (1 << channel);
}

static double tone(uint32_t frame, uint32_t channel) {
    return sin(2 * PI * (1000 + 500 * channel) * frame / RATE) / 2;
}

static double full_tone(uint32_t frame, uint32_t channel) {
    (void)channel;
    return sin(2 * PI * 100 * frame / RATE);
}

static double full_square(uint32_t frame, uint32_t channel) {
    (void)channel;
    return frame / 50 % 2 ? -1 : 1;
}

static void each_channel_reaches_its_speaker_or_the_nearest(void **state) {
    (void)state;
    double in[8];
    for (uint32_t i = 0; i < 8; i++)
        in[i] = level_of(0, i);
    const double half = sqrt(0.5), left = in[0] + half * (in[2] + in[4]),
                 right = in[1] + half * (in[2] + in[5]);
    const struct {
        uint32_t engine_count, device_count;
        int speakers[8];
        double expected[8];
    } cases[] = {
        {1, 1, {FC}, {in[0]}},
        {1, 2, {FL, FR}, {in[0], in[0]}},
        {1, 6, {FL, FR, BL, BR, FC, LFE}, {0, 0, 0, 0, in[0], 0}},
        {2, 1, {FL}, {(in[0] + in[1]) / 2}},
        {2, 2, {FR, FL}, {in[1], in[0]}},
        {2, 4, {AUX, AUX, AUX, AUX}, {in[0], in[1], 0, 0}},
        {2, 2, {BL, BR}, {in[0], in[1]}},
        {4, 2, {FL, FR}, {in[0] + half * in[2], in[1] + half * in[3]}},
        {4, 6, {FL, FR, FC, LFE, SL, SR}, {in[0], in[1], 0, 0, in[2], in[3]}},
        {6, 1, {FC}, {(left + right) / 2}},
        {6, 3, {FL, FR, LFE}, {left, right, in[3]}},
        {6, 4, {FL, FR, BL, BR}, {in[0] + half * in[2], in[1] + half * in[2], in[4], in[5]}},
        {6, 4, {FL, FR, FC, BC}, {in[0], in[1], in[2], half * (in[4] + in[5])}},
        {6, 8, {FL, FR, BL, BR, FC, LFE, SL, SR}, {in[0], in[1], in[4], in[5], in[2], in[3], 0, 0}},
        {8, 2, {FL, FR}, {left + half * in[6], right + half * in[7]}},
        {8, 6, {FL, FR, FC, LFE, BL, BR}, {in[0], in[1], in[2], in[3], in[4] + in[6], in[5] + in[7]}},
        {8, 8, {FL, FR, BL, BR, FC, LFE, SL, SR}, {in[0], in[1], in[4], in[5], in[2], in[3], in[6], in[7]}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        device_format format = {.rate = RATE, .channel_count = cases[i].device_count};
        for (uint32_t channel = 0; channel < format.channel_count; channel++)
            format.speakers[channel] = (device_speaker)cases[i].speakers[channel];
        rig *self = open_rig(BELL_DEVICE_OUTPUT, cases[i].engine_count, format, level_of);
        play(self, 1);
        for (uint32_t channel = 0; channel < format.channel_count; channel++)
            assert_near(stage_at(&self->heard, 0, channel), cases[i].expected[channel], 1e-7);
        close_rig(self);
    }
}

static void a_device_in_the_engines_format_gets_its_bits_up_to_full_scale(void **state) {
    (void)state;
    rig *self = open_rig(BELL_DEVICE_OUTPUT, 2, bell_wav_format(RATE, 2), full_tone);
    play(self, FRAMES);
    for (uint32_t frame = 0; frame < FRAMES; frame++)
        assert_near(stage_at(&self->heard, frame, RIGHT), (float)full_tone(frame, RIGHT), 0);
    close_rig(self);
}

static const uint32_t rates[] = {8000, 16000, 44100, 96000, 192000};

// The first frames ring, from the step at the tone's start.
static void a_tone_keeps_its_pitch_and_phase_at_any_rate_and_buffer_size(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        rig *self = open_rig(BELL_DEVICE_OUTPUT, 2, bell_wav_format(rates[i], 2), tone);
        for (uint32_t count = 1; self->heard.frame_count < FRAMES; count = count * 7 % 3001)
            play(self, count);
        for (uint32_t frame = 100; frame < FRAMES; frame++)
            for (uint32_t channel = 0; channel < 2; channel++)
                assert_near(stage_at(&self->heard, frame, channel),
                            sin(2 * PI * (1000 + 500 * channel) * frame / rates[i]) / 2, 3e-3);
        // It mixes no further ahead than its filter reads.
        assert_near(self->client_frames, (double)self->heard.frame_count * RATE / rates[i], 64);
        close_rig(self);
    }
}

static void a_full_mix_stays_within_full_scale_and_clean_when_it_is_mixed_down(void **state) {
    (void)state;
    rig *self = open_rig(BELL_DEVICE_OUTPUT, 8, bell_wav_format(RATE, 2), full_tone);
    play(self, FRAMES);
    assert_at_most(stage_peak(&self->heard, LEFT, 0, FRAMES), 1);
    for (uint32_t frame = RATE / 100; frame < FRAMES; frame++)
        assert_near(stage_at(&self->heard, frame, LEFT), full_tone(frame, LEFT), 1e-6);

    self->signal = level_of;
    play(self, FRAMES);
    assert_near(stage_at(&self->heard, 2 * FRAMES - 1, LEFT),
                level_of(0, 0) + sqrt(0.5) * (level_of(0, 2) + level_of(0, 4) + level_of(0, 6)), 1e-7);
    close_rig(self);
}

// Clipping would leave runs of frames at full scale.
static void resampling_takes_no_peak_past_full_scale(void **state) {
    (void)state;
    rig *self = open_rig(BELL_DEVICE_OUTPUT, 2, bell_wav_format(44100, 2), full_square);
    play(self, FRAMES);
    assert_between(stage_peak(&self->heard, LEFT, 0, FRAMES), 0.99, 1);
    uint32_t full_count = 0;
    for (uint32_t frame = 0; frame < FRAMES; frame++)
        full_count += fabsf(stage_at(&self->heard, frame, LEFT)) > 0.99999f;
    assert_at_most(full_count, FRAMES / 100.0);
    close_rig(self);
}

static void a_stream_ends_only_when_silence_has_filled_its_buffer(void **state) {
    (void)state;
    rig *self = open_rig(BELL_DEVICE_OUTPUT, 2, bell_wav_format(44100, 2), level_of);
    play(self, 1000);
    self->gate.must_drain = true;
    while (!self->gate.has_ended && self->heard.frame_count < FRAMES)
        play(self, 100);
    const uint32_t end = self->heard.frame_count;
    assert_at_most(end, 1000 + 0.07 * 44100);
    assert_near(stage_peak(&self->heard, LEFT, end - (uint32_t)(0.025 * 44100), end), 0, 0);
    assert_at_most(stage_step(&self->heard, LEFT, 100, end), 0.001);
    close_rig(self);
}

static void a_microphone_is_heard_on_its_last_channel_at_any_rate(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        rig *self =
            open_rig(BELL_DEVICE_INPUT, 1, (device_format){.rate = rates[i], .channel_count = 4}, NULL);
        static float samples[FRAMES][4];
        for (uint32_t frame = 0; frame < FRAMES; frame++)
            samples[frame][3] = (float)sin(2 * PI * 1000 * frame / rates[i]);
        samples[0][0] = NAN;
        bell_converter_hear(self->converter, samples[0], 77);
        bell_converter_hear(self->converter, samples[77], FRAMES - 77);
        assert_near(self->heard.frame_count, (double)FRAMES * RATE / rates[i], 100);
        for (uint32_t frame = 200; frame < self->heard.frame_count; frame++)
            assert_near(stage_at(&self->heard, frame, 0), sin(2 * PI * 1000 * frame / RATE) / 4, 2e-3);
        close_rig(self);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_channel_reaches_its_speaker_or_the_nearest),
        cmocka_unit_test(a_device_in_the_engines_format_gets_its_bits_up_to_full_scale),
        cmocka_unit_test(a_tone_keeps_its_pitch_and_phase_at_any_rate_and_buffer_size),
        cmocka_unit_test(a_full_mix_stays_within_full_scale_and_clean_when_it_is_mixed_down),
        cmocka_unit_test(resampling_takes_no_peak_past_full_scale),
        cmocka_unit_test(a_stream_ends_only_when_silence_has_filled_its_buffer),
        cmocka_unit_test(a_microphone_is_heard_on_its_last_channel_at_any_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
