// Samples come out at their level and for their speaker, however WAV and AIFF store them.
#include "support/made_file.h"
#include "support/stage.h"

enum {
    FRAMES = 9600,
    PACKET_FRAMES = 64,
};

typedef enum word_kind {
    HIGH_24,
    LOW_24,
    LOW_24_UNEXTENDED,
    WHOLE_32,
    FLOATS,
} word_kind;

// It opens with silence and fades in, so that its start says little about it.
static double tone(double level, size_t frame) {
    return frame < 1000 ? 0 : level * pow((double)frame / FRAMES, 12) * sin(0.05 * (double)frame);
}

static file_content words(word_kind kind, double level, double scale) {
    const file_content made = made_zeros(4 * FRAMES);
    for (size_t i = 0; i < FRAMES; i++) {
        const float as_float = (float)(tone(level, i) * scale);
        const uint32_t whole = (uint32_t)(int32_t)lrint(tone(level, i) * (kind == FLOATS ? 0 : scale));
        const uint32_t word = kind == HIGH_24             ? whole << 8
                              : kind == LOW_24_UNEXTENDED ? whole & 0xFFFFFF
                                                          : whole;
        memcpy(made.bytes + 4 * i, kind == FLOATS ? (const void *)&as_float : &word, 4);
    }
    return made;
}

static void check_tone(file_content format, file_content samples, double level, const char *warning) {
    decoded *file = decode_made(made_wav(format, samples, made_zeros(0)));
    assert_string_equal(file->facts->warning, warning);
    assert_int_equal(file->facts->frame_count, FRAMES);
    for (size_t i = 0; i < FRAMES; i++)
        assert_near(file->samples[i], tone(level, i), 0x1p-23);
    decoded_free(file);
}

static void words_of_four_bytes_come_out_at_their_level_whatever_they_hold(void **state) {
    (void)state;
    const char *overruled = "its header says integers, but it holds floats";
    const double levels[] = {0.99, 0.5, 0.01};
    for (int i = 0; i < 3; i++) {
        const double level = levels[i];
        for (word_kind kind = HIGH_24; kind <= FLOATS; kind++)
            check_tone(made_wav_format(1, 1, 4, kind == WHOLE_32 ? 32 : 24),
                       words(kind, level, kind == WHOLE_32 ? 0x1p31 : 0x1p23), level, "");
        check_tone(JOIN(made_wav_format(1, 1, 4, 32), LITTLE(2, 2), LITTLE(1, 2)),
                   words(FLOATS, level, 0x1p15), level, "");
        check_tone(made_wav_format(1, 1, 4, 32), words(FLOATS, level, 0x1p15), level, overruled);
        check_tone(made_wav_format(1, 1, 4, 32), words(FLOATS, level, 1), level, overruled);
        check_tone(made_wav_format(1, 1, 4, 24), words(FLOATS, level, 1), level, overruled);
    }
}

static void check_integers(file_content format, const int32_t *samples, size_t count) {
    decoded *file = decode_made(made_wav(format, made_bytes(samples, 4 * count), made_zeros(0)));
    assert_string_equal(file->facts->warning, "");
    for (size_t i = 0; i < count; i++)
        assert_near(file->samples[i], samples[i] * 0x1p-31, 0x1p-24);
    decoded_free(file);
}

// Near half scale, every sample of a square wave is also a likely float.
static void a_square_wave_of_integers_is_not_taken_for_floats(void **state) {
    (void)state;
    static const double decays[] = {0, 0.002, 0.08}, tremolos[] = {0, 0.01, 0.05},
                        noises[] = {0, 0.002, 0.01, 0.04};
    static const size_t periods[] = {2, 4, 7, 218};
    static int32_t samples[FRAMES];
    uint32_t seed = 1;
    for (size_t kind = 0; kind < 3 * 3 * 4 * 4 * 2; kind++) {
        const size_t period = periods[kind / 36 % 4], bits = kind < 144 ? 32 : 24;
        for (size_t i = 0; i < FRAMES; i++) {
            const double level =
                0.5 - decays[kind % 3] * (double)i / FRAMES + tremolos[kind / 3 % 3] * sin(0.003 * (double)i);
            seed = seed * 1664525 + 1013904223;
            const double sample =
                (i % period < period / 2 ? level : -level) + noises[kind / 9 % 4] * (seed * 0x1p-31 - 1);
            samples[i] = bits == 32 ? (int32_t)lrint(sample * 0x1p31) : (int32_t)lrint(sample * 0x1p23) * 256;
        }
        check_integers(made_wav_format(1, 1, 4, (uint32_t)bits), samples, FRAMES);
    }
}

static void noise_of_16_bits_is_found_in_cool_edits_floats(void **state) {
    (void)state;
    static float samples[FRAMES];
    uint32_t seed = 1;
    for (size_t i = 0; i < FRAMES; i++)
        samples[i] = 256.0f * (int16_t)((seed = seed * 1664525 + 1013904223) >> 16);
    decoded *file = decode_made(
        made_wav(made_wav_format(1, 1, 4, 24), made_bytes(samples, sizeof samples), made_zeros(0)));
    for (size_t i = 0; i < FRAMES; i++)
        assert_near(file->samples[i], samples[i] * 0x1p-23, 0);
    decoded_free(file);
}

static void words_that_fit_either_end_are_low_only_under_arecords_header(void **state) {
    (void)state;
    decoded *file = decode_made(made_wav(made_wav_format(1, 1, 4, 24), LITTLE(0x00400100, 4), made_zeros(0)));
    assert_contains(file->facts->warning, "either end");
    assert_near(file->samples[0], 0x400100 * 0x1p-23, 0);
    decoded_free(file);
    const int32_t quiet[] = {0x400100, -0x400100};
    check_integers(JOIN(made_wav_format(1, 1, 4, 24), made_zeros(2)), quiet, 2);
    check_integers(JOIN(made_wav_format(0xFFFE, 1, 4, 24), LITTLE(22, 2), LITTLE(24, 2), LITTLE(4, 4),
                        LITTLE(1, 2), made_zeros(14)),
                   quiet, 2);
}

static void a_sample_past_the_limit_is_damage_wherever_it_comes_from(void **state) {
    bell_engine *engine = ((stage *)*state)->engine;
    const float samples[] = {-BELL_MAX_SAMPLE, 32768, 1e37f, nextafterf(-BELL_MAX_SAMPLE, -INFINITY), 0.25f};
    decoded *file = decode_made(
        made_wav(made_wav_format(3, 1, 4, 32), made_bytes(samples, sizeof samples), made_zeros(0)));
    assert_memory_equal(file->samples, ((float[]){samples[0], samples[1], 0, 0, samples[4]}), sizeof samples);
    assert_contains(file->facts->warning, "damaged samples");
    decoded_free(file);

    bell_clip clip;
    assert_ok(bell_clip_load_pcm(engine, samples, 2, 1, 48000, NULL, &clip));
    assert_result(bell_clip_load_pcm(engine, samples, 3, 1, 48000, NULL, &clip), BELL_ERROR_ARGUMENT);
    assert_contains(bell_last_error(engine)->message, "frame 2 is over the limit");
    assert_ok(bell_push_create(engine, NULL, &clip));
    assert_result(bell_push_write(engine, clip, samples + 2, 1), BELL_ERROR_ARGUMENT);
}

// With the smallest step, a code of 1 adds 1 and a code of 9 takes 1 away. So the sound is a triangle of
// single steps, of which a packet's header keeps only the top 9 bits.
static int triangle(size_t frame, size_t channel) {
    const int phase = (int)(frame % 600);
    return (phase < 300 ? phase : 600 - phase) * (channel ? -1 : 1);
}

static void ima4_keeps_its_low_bits_between_packets_and_after_a_seek(void **state) {
    (void)state;
    const size_t packet_count = 2500, frame_count = packet_count * PACKET_FRAMES;
    const file_content packets = made_zeros(2 * 34 * packet_count);
    for (size_t i = 0; i < 2 * frame_count; i++) {
        const size_t frame = i / 2, channel = i % 2, place = frame % PACKET_FRAMES;
        uint8_t *packet = packets.bytes + 34 * (frame / PACKET_FRAMES * 2 + channel);
        if (place == 0) {
            packet[0] = (uint8_t)((uint16_t)triangle(frame, channel) >> 8);
            packet[1] = (uint8_t)triangle(frame, channel) & 0x80;
        }
        packet[2 + place / 2] |= (triangle(frame + 1, channel) > triangle(frame, channel) ? 1 : 9)
                                 << place % 2 * 4;
    }
    // libsndfile divides its count of packets by the channels.
    decoded *file = decode_made(made_aiff("ima4", 2, (uint32_t)packet_count / 2, packets, made_zeros(0)));
    assert_int_equal(file->facts->frame_count, frame_count);
    for (size_t i = 0; i < 2 * frame_count; i++)
        assert_near(file->samples[i] * 32768, triangle(i % frame_count + 1, i / frame_count), 0);
    check_seeks(file, 20);
    decoded_free(file);
}

// One frame, in which each channel holds its number, from 1.
static file_content numbered(size_t channel_count, bool big_endian) {
    file_content made = made_zeros(0);
    for (size_t c = 0; c < channel_count; c++)
        made = JOIN(made, made_number(c + 1, 2, big_endian));
    return made;
}

static void check_speakers(file_content content, uint32_t mask, const char *order) {
    decoded *file = decode_made(content);
    assert_int_equal(file->facts->speaker_mask, mask);
    assert_string_equal(file->facts->warning, "");
    for (size_t c = 0; order[c]; c++)
        assert_near(file->samples[c] * 32768, order[c] - '0', 0);
    decoded_free(file);
}

static void a_wav_mask_is_made_to_fit_its_channels(void **state) {
    (void)state;
    static const struct {
        const char *order;
        uint32_t stated, mask;
    } cases[] = {
        {"123456", 0, 0x3F},    {"123456", 0x60F, 0x60F}, {"123456", 0x3, 0x3F},   {"1234", 0x3F, 0xF},
        {"1234", 0x107, 0x107}, {"12", 0x30, 0x30},       {"12", UINT32_MAX, 0x3}, {"1", 0x3, 0x4},
        {"123456", 0x33, 0xF3}, {"21", 0x20000, 0x20001}, {"1234567", 0, 0x70F},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const uint32_t count = (uint32_t)strlen(cases[i].order);
        const file_content format = JOIN(made_wav_format(0xFFFE, count, 2, 16), LITTLE(22, 2), LITTLE(16, 2),
                                         LITTLE(cases[i].stated, 4), LITTLE(1, 2), made_zeros(14));
        check_speakers(made_wav(format, numbered(count, false), made_zeros(0)), cases[i].mask,
                       cases[i].order);
    }
}

static file_content aiff_in(uint32_t channel_count, file_content layout) {
    return made_aiff("NONE", channel_count, 1, numbered(channel_count, true),
                     made_aiff_chunk("CHAN", layout));
}

static void an_aiff_layout_puts_the_channels_in_the_masks_order(void **state) {
    (void)state;
    static const struct {
        const char *order;
        uint32_t layout, mask;
    } cases[] = {
        {"231", 114, 0x7},       {"123456", 121, 0x3F},    {"132645", 123, 0x3F}, {"231645", 124, 0x3F},
        {"1234756", 125, 0x70F}, {"12347856", 128, 0x63F}, {"123", 133, 0xB},     {"1256734", 140, 0x637},
        {"13254", 154, 0x10F},   {"13267845", 160, 0x63F}, {"12345", 147, 0x37},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const uint32_t count = (uint32_t)strlen(cases[i].order);
        check_speakers(aiff_in(count, JOIN(BIG(cases[i].layout, 2), BIG(count, 2), made_zeros(8))),
                       cases[i].mask, cases[i].order);
    }
    check_speakers(aiff_in(3, JOIN(BIG(0x10000, 4), BIG(0x103, 4), BIG(0, 4))), 0x103, "123");
    check_speakers(
        aiff_in(2, JOIN(made_zeros(8), BIG(2, 4), BIG(2, 4), made_zeros(16), BIG(1, 4), made_zeros(16))), 0x3,
        "21");
    decoded *ambisonic = decode_made(aiff_in(4, JOIN(BIG(107, 2), BIG(4, 2), made_zeros(8))));
    assert_contains(ambisonic->facts->warning, "no known speaker layout");
    decoded_free(ambisonic);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_of_four_bytes_come_out_at_their_level_whatever_they_hold),
        cmocka_unit_test(a_square_wave_of_integers_is_not_taken_for_floats),
        cmocka_unit_test(noise_of_16_bits_is_found_in_cool_edits_floats),
        cmocka_unit_test(words_that_fit_either_end_are_low_only_under_arecords_header),
        stage_test(a_sample_past_the_limit_is_damage_wherever_it_comes_from),
        cmocka_unit_test(ima4_keeps_its_low_bits_between_packets_and_after_a_seek),
        cmocka_unit_test(a_wav_mask_is_made_to_fit_its_channels),
        cmocka_unit_test(an_aiff_layout_puts_the_channels_in_the_masks_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
