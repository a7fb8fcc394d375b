// Nothing is cut short silently: joined files, headers that understate, and iTunes' gapless tag.
// Needs: VORBIS OPUS FLAC MP3
#include "asset/io/byte_reader.h"
#include "support/made_file.h"
#include "support/test.h"

#define SHORT_FLAC AUDIO_FILES "flac/s16_44100.flac"
#define LONG_FLAC LONG_AUDIO "bare.flac"
#define LAME_MP3 AUDIO_FILES "mp3/cbr.mp3"
#define BARE_MP3 AUDIO_FILES "mp3/cbr_no_header.mp3"

// What FFmpeg's concat keeps of each file after the first.
static file_content flac_blocks(const char *path) {
    const file_content whole = file_read(path);
    size_t offset = 4;
    for (bool is_last = false; !is_last; offset += 4 + bell_big(whole.bytes + offset + 1, 3))
        is_last = whole.bytes[offset] & 0x80;
    return made_tail(whole, offset);
}

// Checks that the content plays the files of `paths`, which ends with NULL, in turn.
static void check_plays(file_content content, const char *const *paths, double tolerance) {
    decoded *whole = decode_made(content);
    uint32_t start = 0;
    for (; *paths; paths++) {
        decoded *part = decode_path(*paths);
        const uint32_t count = part->facts->frame_count;
        assert_at_least(whole->facts->frame_count, start + count);
        for (size_t c = 0; c < whole->facts->channel_count; c++)
            for (size_t i = 0; i < count; i++)
                assert_near(whole->samples[c * whole->facts->frame_count + start + i],
                            part->samples[c % part->facts->channel_count * count + i], tolerance);
        start += count;
        check_read(whole->decoder, start - 50, whole);
        decoded_free(part);
    }
    assert_int_equal(whole->facts->frame_count, start);
    check_seeks(whole, 8);
    assert_string_equal(whole->facts->warning, "");
    decoded_free(whole);
}

#define PATHS(...) ((const char *[]){__VA_ARGS__, NULL})

static void check_refused(file_content content, const char *words) {
    decoded *file = decode_content(content);
    assert_result(file->result, BELL_ERROR_UNSUPPORTED);
    assert_null(file->decoder);
    assert_contains(file->error.message, words);
    decoded_free(file);
}

static void check_length(file_content content, uint32_t frame_count, const char *warning) {
    decoded *file = decode_made(content);
    assert_int_equal(file->facts->frame_count, frame_count);
    assert_contains(file->facts->warning, warning);
    assert_int_equal(!file->facts->warning[0], !warning[0]);
    decoded_free(file);
}

static void joined_flac_files_play_in_turn(void **state) {
    (void)state;
    const char *const paths[] = {SHORT_FLAC, LONG_FLAC, AUDIO_FILES "tiny/100_frames.flac"};
    for (int i = 0; i < 3; i++) {
        check_plays(JOIN(file_read(paths[i]), file_read(paths[i])), PATHS(paths[i], paths[i]), 0);
        check_plays(JOIN(file_read(paths[i]), flac_blocks(paths[i]), flac_blocks(paths[i])),
                    PATHS(paths[i], paths[i], paths[i]), 0);
    }
}

static void a_flac_header_that_understates_its_length_or_its_blocks_loses_nothing(void **state) {
    (void)state;
    const size_t offsets[] = {8, 24};
    for (int i = 0; i < 2; i++) {
        const file_content content = file_read(LONG_FLAC);
        content.bytes[offsets[i]] = 1;
        check_plays(content, PATHS(LONG_FLAC), 0);
    }
}

static void a_flac_file_whose_format_changes_is_refused(void **state) {
    (void)state;
    const char *stereo = AUDIO_FILES "flac/layout_stereo.flac", *mono = AUDIO_FILES "flac/layout_mono.flac";
    check_refused(JOIN(file_read(stereo), file_read(mono)), "format changes");
    check_refused(JOIN(file_read(mono), flac_blocks(stereo), flac_blocks(mono)), "format changes");
    check_refused(JOIN(file_read(SHORT_FLAC), flac_blocks(AUDIO_FILES "flac/s24_96000.flac")),
                  "format changes");
    check_refused(JOIN(file_read(LONG_FLAC), flac_blocks(stereo), flac_blocks(LONG_FLAC)), "format changes");
}

static void joined_mp3_files_play_in_turn_with_no_gap(void **state) {
    (void)state;
    const char *tagged = AUDIO_FILES "mp3/ape_and_id3v1.mp3", *with_id3 = AUDIO_FILES "mp3/from_ffmpeg.mp3";
    check_plays(JOIN(file_read(LAME_MP3), file_read(tagged), file_read(with_id3)),
                PATHS(LAME_MP3, tagged, with_id3), 1e-5);
    check_plays(JOIN(file_read(BARE_MP3), file_read(LAME_MP3)), PATHS(BARE_MP3, LAME_MP3), 1e-5);
}

static void an_mp3_file_that_turns_stereo_keeps_both_channels(void **state) {
    (void)state;
    const char *mono = LONG_AUDIO "mono.mp3", *stereo = LONG_AUDIO "stereo.mp3";
    check_plays(JOIN(file_read(mono), file_read(stereo)), PATHS(mono, stereo), 1e-5);
}

static void ogg_files_of_one_serial_play_in_turn_whichever_is_longer(void **state) {
    (void)state;
    const char *brief = LONG_AUDIO "speech.opus", *longer = LONG_AUDIO "music.opus";
    check_plays(JOIN(file_read(brief), file_read(longer)), PATHS(brief, longer), 0);
    check_plays(JOIN(file_read(LONG_AUDIO "flac.oga"), file_read(LONG_AUDIO "flac.oga")),
                PATHS(LONG_AUDIO "flac.oga", LONG_AUDIO "flac.oga"), 0);
}

static void other_joined_files_are_refused(void **state) {
    (void)state;
    const char *const paths[] = {AUDIO_FILES "wav/s16.wav", AUDIO_FILES "aiff/s16.aiff", LAME_MP3,
                                 AUDIO_FILES "vorbis/rate_44100.ogg"};
    for (int i = 0; i < 4; i++)
        check_refused(JOIN(file_read(paths[i]), file_read(paths[i == 1])), "joined");
    check_refused(JOIN(file_read(paths[0]), file_read(SHORT_FLAC)), "joined");
    check_refused(JOIN(file_read(LONG_FLAC), file_read(paths[0])), "joined");
    check_refused(JOIN(file_read(paths[0]), file_read(paths[3])), "joined");
}

static file_content steady(size_t frame_count) {
    const file_content samples = made_zeros(2 * frame_count);
    memset(samples.bytes, 0x11, samples.byte_count);
    return samples;
}

static file_content piped(bool is_aiff, file_content samples) {
    if (is_aiff)
        return JOIN(made_head(made_aiff("NONE", 1, 0, made_zeros(0), made_zeros(0)), 48), made_zeros(12),
                    samples);
    return JOIN(made_head(made_wav(made_wav_format(1, 1, 2, 16), made_zeros(0), made_zeros(0)), 40),
                LITTLE(UINT32_MAX, 4), samples);
}

static void a_file_joined_to_one_from_a_pipe_is_not_played_as_samples(void **state) {
    (void)state;
    for (int is_aiff = 0; is_aiff < 2; is_aiff++) {
        check_length(piped(is_aiff, JOIN(TEXT("RIFFFORMfLaCOggSID3\3"), steady(90))), 100, "");
        const file_content seconds[] = {piped(false, steady(9)), piped(true, steady(9)),
                                        file_read(SHORT_FLAC),
                                        file_read(AUDIO_FILES "vorbis/rate_44100.ogg")};
        for (size_t i = 0; i < 4; i++)
            check_refused(JOIN(piped(is_aiff, steady(2045 + i)), made_zeros(i % 2), seconds[i]), "joined");
        const file_content tag = made_id3(3, 0, made_id3_frame(3, "TIT2", 0, TEXT("\0Theme")));
        check_length(JOIN(piped(is_aiff, steady(100)), made_bytes(tag.bytes, tag.byte_count)), 100, "");
        check_length(JOIN(piped(is_aiff, steady(100)), tag, file_read(LAME_MP3)), 100, "left out");

        decoded *late = decode_content(JOIN(piped(is_aiff, steady(600063)), piped(is_aiff, steady(9))));
        assert_result(late->result, BELL_ERROR_UNSUPPORTED);
        assert_contains(late->error.message, "joined");
        decoded_free(late);
    }
}

static void sound_past_the_stated_end_is_read_or_warned_of(void **state) {
    (void)state;
    check_length(made_wav(made_wav_format(1, 1, 2, 16), steady(100), steady(900)), 100, "left out");
    check_length(made_wav(made_wav_format(1, 1, 2, 16), steady(100), made_wav_chunk("data", steady(9))), 100,
                 "left out");
    check_length(made_wav(made_wav_format(1, 1, 2, 16), steady(100), made_zeros(900)), 100, "");
    check_length(made_aiff("NONE", 1, 100, steady(1000), made_zeros(0)), 1000, "");
    check_length(made_aiff("NONE", 1, 100, JOIN(steady(100), made_zeros(900)), made_zeros(0)), 100, "");
    check_length(JOIN(file_read(SHORT_FLAC), steady(500)), 11032, "left out");
    check_length(JOIN(file_read(LAME_MP3), steady(500)), 44107, "left out");
}

static file_content gapless_tag(uint32_t version, uint32_t delay, uint32_t padding, uint32_t length) {
    char text[64];
    const int count =
        snprintf(text, sizeof text, " 00000000 %08X %08X %016X 00000000", delay, padding, length);
    return made_id3(
        version, 0,
        made_id3_frame(version, "COMM", 0, JOIN(TEXT("\0engiTunSMPB\0"), made_bytes(text, (size_t)count))));
}

// The two files hold the same frames, with and without a LAME header.
static void itunes_tag_trims_as_a_lame_header_does(void **state) {
    (void)state;
    decoded *bare = decode_path(BARE_MP3);
    const uint32_t all = bare->facts->frame_count, length = 44107, padding = all - length - 576;
    for (uint32_t version = 2; version <= 4; version++)
        check_plays(JOIN(gapless_tag(version, 576, padding, length), file_read(BARE_MP3)), PATHS(LAME_MP3),
                    0);
    check_plays(JOIN(gapless_tag(3, 576, padding, 0), file_read(BARE_MP3),
                     gapless_tag(3, 576, padding, length), file_read(BARE_MP3)),
                PATHS(LAME_MP3, LAME_MP3), 1e-5);
    // A tag gives way to the header, and cuts off no sound if it was copied from another file.
    check_length(JOIN(gapless_tag(3, 528, padding, length + 48), file_read(LAME_MP3)), length, "");
    check_length(JOIN(gapless_tag(3, 2112, 46 * 1024 - 2112 - length, length), file_read(BARE_MP3)), all, "");
    check_length(JOIN(gapless_tag(3, 576, 576, 1152), file_read(BARE_MP3)), all - 576 - 529, "");
    check_length(JOIN(gapless_tag(3, 576, padding, length + all), file_read(BARE_MP3)), all - 576 - 529,
                 "truncated");
    decoded_free(bare);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(joined_flac_files_play_in_turn),
        cmocka_unit_test(a_flac_header_that_understates_its_length_or_its_blocks_loses_nothing),
        cmocka_unit_test(a_flac_file_whose_format_changes_is_refused),
        cmocka_unit_test(joined_mp3_files_play_in_turn_with_no_gap),
        cmocka_unit_test(an_mp3_file_that_turns_stereo_keeps_both_channels),
        cmocka_unit_test(ogg_files_of_one_serial_play_in_turn_whichever_is_longer),
        cmocka_unit_test(other_joined_files_are_refused),
        cmocka_unit_test(a_file_joined_to_one_from_a_pipe_is_not_played_as_samples),
        cmocka_unit_test(sound_past_the_stated_end_is_read_or_warned_of),
        cmocka_unit_test(itunes_tag_trims_as_a_lame_header_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
