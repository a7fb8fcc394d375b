// Loop points, in each place and form that tools give them.
// Needs: VORBIS OPUS FLAC MP3
#include "support/made_file.h"
#include "support/test.h"

enum {
    FRAMES = 4800,
    STREAM_INFO_END = 42,
};

static file_content wav_with(file_content chunks) {
    return made_wav(made_wav_format(1, 1, 2, 16), made_zeros(2 * FRAMES), chunks);
}

static file_content aiff_with(file_content chunks) {
    return made_aiff("NONE", 1, FRAMES, made_zeros(2 * FRAMES), chunks);
}

static file_content mp3(void) {
    return file_read(AUDIO_FILES "mp3/rate_48000_mono.mp3");
}

static file_content flac(void) {
    return file_read(AUDIO_FILES "flac/s16_44100.flac");
}

static file_content flac_with(uint32_t kind, file_content block) {
    return JOIN(made_head(flac(), STREAM_INFO_END), BIG(kind, 1), BIG(block.byte_count, 3), block,
                made_tail(flac(), STREAM_INFO_END));
}

// `lines` has a comment on each line.
static file_content commented(const char *lines) {
    file_content comments = made_zeros(0);
    uint32_t count = 0;
    for (size_t length; *lines; lines += length + (lines[length] == '\n'), count++) {
        length = strcspn(lines, "\n");
        comments = JOIN(comments, LITTLE(length, 4), made_bytes(lines, length));
    }
    return flac_with(4, JOIN(LITTLE(0, 4), LITTLE(count, 4), comments));
}

// An `end` of 0 is the end of the file.
static void check_loop(file_content content, uint32_t start, uint32_t end, bell_loop_mode mode) {
    decoded *file = decode_made(content);
    assert_string_equal(file->facts->warning, "");
    assert_int_equal(file->facts->loop_count, 1);
    assert_int_equal(file->facts->loops[0].start_frame, start);
    assert_int_equal(file->facts->loops[0].end_frame, end ? end : file->facts->frame_count);
    assert_int_equal(file->facts->loops[0].mode, mode);
    decoded_free(file);
}

static void check_start(file_content content) {
    check_loop(content, 1000, 0, BELL_LOOP_FORWARD);
}

static void check_no_loop(file_content content, bool warns) {
    decoded *file = decode_made(content);
    assert_int_equal(file->facts->loop_count, 0);
    assert_int_equal(strstr(file->facts->warning, "loop") != NULL, warns);
    decoded_free(file);
}

static void each_name_and_value_gives_the_loop(void **state) {
    (void)state;
    static const char *const both[] = {"LOOP_START=441\nLOOP_END=882",
                                       "Loop Begin=441\nloop-length= 441 ",
                                       "LOOP=441-882",
                                       "COMMENT=LOOP:441-882",
                                       "QuodLibet::loopstart=441\nQuodLibet::loopend=882",
                                       "LOOPPOINTS=441,882",
                                       "LOOPSTART=0:00.01\nLOOPEND=0.02",
                                       "LOOPMS=10\nLOOPLEN=441",
                                       "COMMENT=LOOPPOINT=441 LOOPEND=882",
                                       "DESCRIPTION=Boss. Loop start: 441, loop end: 882"};
    for (size_t i = 0; i < sizeof both / sizeof *both; i++)
        check_loop(commented(both[i]), 441, 882, BELL_LOOP_FORWARD);
    check_start(commented("LOOP=1000"));
    check_start(commented("ID3v1 Comment=LOOPSTART=1000"));
    check_start(commented("LOOPSTART=1000\nLOOPEND=-1"));
    check_loop(commented("LOOPSTART=5\nLOOP_MODE=Ping-pong"), 5, 0, BELL_LOOP_PINGPONG);
}

static void a_loop_tag_that_is_not_understood_is_a_warning_and_prose_is_not(void **state) {
    (void)state;
    static const char *const unknown[] = {
        "LOOPSTART=soon", "LOOPSTART=1,5", "LOOP=bar 3",        "LOOP_FROM=100",
        "MUSICLOOPAT=4",  "LOOPSTART=",    "COMMENT=LOOPDEFS=5"};
    for (size_t i = 0; i < sizeof unknown / sizeof *unknown; i++)
        check_no_loop(commented(unknown[i]), true);
    check_no_loop(
        commented(
            "TITLE=Loop=5\nALBUM=Loop start: 5 ways\nCOMMENT=A drum loop at bpm=120. Loop: it!\nLOOP=1"),
        false);
}

static file_content start_tag(uint32_t version) {
    return made_id3(version, 0, made_id3_frame(version, "TXXX", 0, TEXT("\0LOOPSTART\0001000")));
}

static file_content wide(const char *text, bool big_endian, bool has_mark) {
    file_content made = made_number(0xFEFF, has_mark ? 2 : 0, big_endian);
    do
        made = JOIN(made, made_number((uint8_t)*text, 2, big_endian));
    while (*text++);
    return made;
}

static file_content unsynchronised(file_content plain) {
    file_content made = made_zeros(2 * plain.byte_count);
    made.byte_count = 0;
    for (size_t i = 0; i < plain.byte_count; i++) {
        made.bytes[made.byte_count] = plain.bytes[i];
        made.byte_count += plain.bytes[i] == 0xFF ? 2 : 1;
    }
    free(plain.bytes);
    return made;
}

static file_content wide_start(void) {
    return JOIN(TEXT("\1"), wide("LOOPSTART", false, true), wide("1000", true, true));
}

static file_content picture(uint32_t version) {
    const file_content bytes = made_zeros(255);
    memset(bytes.bytes, 0xFF, bytes.byte_count);
    return made_id3_frame(version, "APIC", 0, bytes);
}

static void id3_is_read_in_every_version_and_encoding(void **state) {
    (void)state;
    for (uint32_t version = 2; version <= 4; version++) {
        const file_content bodies[] = {
            TEXT("\0loop_start\0001000\0"),
            wide_start(),
            TEXT("\3\xEF\xBB\xBFLOOPSTART\0001000\0001000"),
            JOIN(TEXT("\2"), wide("LOOPSTART", true, false), wide("1000", true, false)),
            TEXT("\0engLOOPSTART\0001000"),
            TEXT("\0engID3v1 Comment\0LOOPSTART=1000"),
            TEXT("\0engLoop info\0By me\0Loop start: 1000"),
            JOIN(TEXT("\1eng"), wide("", false, true), wide("LOOPSTART=1000", false, true))};
        for (size_t i = 0; i < sizeof bodies / sizeof *bodies; i++)
            check_start(JOIN(made_id3(version, 0,
                                      JOIN(picture(version),
                                           made_id3_frame(version, i < 4 ? "TXXX" : "COMM", 0, bodies[i]),
                                           made_zeros(20))),
                             mp3()));
    }
}

static void id3_is_read_whatever_its_flags(void **state) {
    (void)state;
    const file_content tags[] = {
        made_id3(3, 0x80, unsynchronised(JOIN(picture(3), made_id3_frame(3, "TXXX", 0, wide_start())))),
        made_id3(4, 0, made_id3_frame(4, "TXXX", 0x03, JOIN(BIG(35, 4), unsynchronised(wide_start())))),
        made_id3(
            3, 0x40,
            JOIN(BIG(6, 4), made_zeros(6), made_id3_frame(3, "TXXX", 0x20, JOIN(TEXT("G"), wide_start())))),
        made_id3(4, 0x40, JOIN(BIG(6, 4), TEXT("\1\0"), made_id3_frame(4, "TXXX", 0, wide_start()))),
        // The sizes of version 2.3 in a tag of 2.4, and a second tag.
        made_id3(4, 0,
                 JOIN(made_id3_frame(3, "APIC", 0, JOIN(picture(3), picture(3))),
                      made_id3_frame(3, "TXXX", 0, wide_start()))),
        JOIN(made_id3(3, 0, picture(3)), start_tag(4)),
    };
    for (size_t i = 0; i < sizeof tags / sizeof *tags; i++)
        check_start(JOIN(tags[i], mp3()));
    check_no_loop(JOIN(made_id3(3, 0, made_id3_frame(3, "TXXX", 0x80, TEXT("\0\0\0\x10x\x9C..."))), mp3()),
                  true);
}

static file_content mp3_with(uint32_t version, const char *id, uint32_t flags, file_content body) {
    return JOIN(made_id3(version, 0, made_id3_frame(version, id, flags, body)), mp3());
}

static void a_second_value_is_a_ranges_end_or_a_warning(void **state) {
    (void)state;
    check_loop(mp3_with(4, "TXXX", 0, TEXT("\3LOOP\0001000\0003000")), 1000, 3000, BELL_LOOP_FORWARD);
    decoded *file = decode_made(mp3_with(4, "TXXX", 0, TEXT("\3LOOPSTART\0001000\0003000")));
    assert_int_equal(file->facts->loops[0].start_frame, 1000);
    assert_contains(file->facts->warning, "not understood");
    decoded_free(file);
}

// The text's length, and a zlib stream that has it in one stored block.
static file_content deflated(file_content text) {
    uint32_t sum = 1, sum_of_sums = 0;
    for (size_t i = 0; i < text.byte_count; i++) {
        sum = (sum + text.bytes[i]) % 65521;
        sum_of_sums = (sum_of_sums + sum) % 65521;
    }
    return JOIN(BIG(text.byte_count, 4), TEXT("\x78\1\1"), LITTLE(text.byte_count, 2),
                LITTLE(~text.byte_count, 2), text, BIG(sum_of_sums, 2), BIG(sum, 2));
}

static void compressed_id3_is_read_or_warned_of_where_it_could_matter(void **state) {
    (void)state;
    for (uint32_t version = 3; version <= 4; version++) {
        const uint32_t flags = version == 3 ? 0x80 : 0x09, encrypted = version == 3 ? 0x40 : 0x04;
        const file_content files[] = {
            mp3_with(version, "TXXX", flags, deflated(wide_start())),
            mp3_with(version, "COMM", flags,
                     deflated(JOIN(TEXT("\0eng"), made_zeros(900), TEXT("LOOPSTART=1000"))))};
        for (int i = 0; i < 2; i++) {
            if (BELL_WITH_SOFA)
                check_start(files[i]);
            else
                check_no_loop(files[i], true);
        }
        check_no_loop(mp3_with(version, "TXXX", flags, deflated(TEXT("\0replaygain_track_gain\0-3 dB"))),
                      !BELL_WITH_SOFA);
        check_no_loop(mp3_with(version, "COMM", encrypted, TEXT("secret")), true);
        check_start(JOIN(start_tag(3), mp3_with(version, "TXXX", encrypted, TEXT("secret"))));
    }
}

static file_content long_text(size_t lead) {
    const file_content prose = made_zeros(lead);
    memset(prose.bytes, '.', lead);
    return JOIN(prose, TEXT("LOOPSTART=1000 Thanks for listening."));
}

static void a_pair_is_found_anywhere_in_a_long_comment(void **state) {
    (void)state;
    for (size_t lead = 0; lead < 1200; lead++)
        check_start(
            wav_with(made_wav_chunk("LIST", JOIN(TEXT("INFO"), made_wav_chunk("ICMT", long_text(lead))))));
    const size_t lead = 70000, count = lead + 36;
    check_start(mp3_with(3, "COMM", 0, JOIN(TEXT("\0eng\0"), long_text(lead))));
    check_start(flac_with(
        4, JOIN(LITTLE(0, 4), LITTLE(1, 4), LITTLE(8 + count, 4), TEXT("COMMENT="), long_text(lead))));
    check_start(JOIN(mp3(), LITTLE(count, 8), TEXT("Comment\0"), long_text(lead), TEXT("APETAGEX"),
                     LITTLE(2000, 4), LITTLE(48 + count, 4), LITTLE(1, 4), made_zeros(12)));
}

static file_content ape_tag(void) {
    return JOIN(LITTLE(4, 4), made_zeros(4), TEXT("LoopStart\0001000APETAGEX"), LITTLE(2000, 4),
                LITTLE(54, 4), LITTLE(1, 4), made_zeros(12));
}

static file_content id3_with_footer(void) {
    const file_content tag = start_tag(4);
    tag.bytes[5] = 0x10;
    return JOIN(tag, TEXT("3DI"), made_bytes(tag.bytes + 3, 7));
}

static file_content sound(int kind) {
    return kind == 0   ? mp3()
           : kind == 1 ? flac()
           : kind == 2 ? wav_with(made_zeros(0))
           : kind == 3 ? aiff_with(made_zeros(0))
                       : file_read(AUDIO_FILES "vorbis/rate_44100.ogg");
}

static void tags_are_found_before_and_after_any_format(void **state) {
    (void)state;
    for (int kind = 0; kind < 5; kind++) {
        check_start(JOIN(start_tag(3), sound(kind)));
        check_start(JOIN(sound(kind), id3_with_footer()));
        check_start(JOIN(sound(kind), ape_tag(), TEXT("TAG"), made_zeros(125)));
    }
    check_start(JOIN(sound(2), start_tag(3)));
}

static file_content sampler_chunk(uint32_t type) {
    return made_wav_chunk("smpl", JOIN(made_zeros(28), LITTLE(1, 8), LITTLE(0, 4), LITTLE(type, 4),
                                       LITTLE(100, 4), LITTLE(199, 4), made_zeros(8)));
}

static void tags_are_found_in_chunks_and_give_way_to_a_samplers_loop(void **state) {
    (void)state;
    check_start(wav_with(made_wav_chunk("id3 ", start_tag(3))));
    check_start(wav_with(made_wav_chunk("ID3 ", start_tag(4))));
    check_start(wav_with(
        made_wav_chunk("LIST", JOIN(TEXT("INFO"), made_wav_chunk("ICMT", TEXT("LOOPSTART=1000\0"))))));
    check_start(aiff_with(made_aiff_chunk("ID3 ", start_tag(2))));
    check_start(aiff_with(made_aiff_chunk("ANNO", TEXT("LOOPSTART=1000"))));
    check_start(aiff_with(made_aiff_chunk(
        "COMT", JOIN(BIG(2, 2), BIG(1, 8), TEXT("a\0"), BIG(14, 8), TEXT("LOOPSTART=1000")))));
    check_start(wav_with(made_wav_chunk("bext", JOIN(TEXT("LOOPSTART=1000"), made_zeros(588)))));
    check_loop(wav_with(JOIN(made_wav_chunk("id3 ", start_tag(3)), sampler_chunk(0))), 100, 200,
               BELL_LOOP_FORWARD);
}

static file_content aiff_markers(void) {
    return made_aiff_chunk("MARK", JOIN(BIG(2, 2), BIG(1, 2), BIG(100, 4), TEXT("\10beg loop\0"), BIG(2, 2),
                                        BIG(200, 4), TEXT("\10end loop\0")));
}

static file_content aiff_instrument(uint32_t mode, uint32_t start_id) {
    return made_aiff_chunk("INST",
                           JOIN(made_zeros(8), BIG(mode, 2), BIG(start_id, 2), BIG(2, 2), made_zeros(6)));
}

static void a_samplers_loop_keeps_its_mode_also_inside_flac(void **state) {
    (void)state;
    for (bell_loop_mode mode = BELL_LOOP_FORWARD; mode <= BELL_LOOP_BACKWARD; mode++) {
        check_loop(wav_with(sampler_chunk(mode)), 100, 200, mode);
        check_loop(flac_with(2, JOIN(TEXT("riff"), sampler_chunk(mode))), 100, 200, mode);
    }
    check_loop(aiff_with(JOIN(aiff_markers(), aiff_instrument(2, 1))), 100, 200, BELL_LOOP_PINGPONG);
    check_no_loop(aiff_with(JOIN(aiff_markers(), aiff_instrument(0, 1))), false);
    check_no_loop(aiff_with(JOIN(aiff_markers(), aiff_instrument(1, 7))), true);
    check_loop(wav_with(made_wav_chunk("wsmp", JOIN(LITTLE(20, 4), made_zeros(12), LITTLE(1, 4),
                                                    LITTLE(16, 8), LITTLE(100, 4), LITTLE(50, 4)))),
               100, 150, BELL_LOOP_FORWARD);
}

static file_content wav_with_region(file_content label) {
    const file_content cue =
        JOIN(LITTLE(1, 4), LITTLE(9, 4), LITTLE(100, 4), TEXT("data"), made_zeros(8), LITTLE(100, 4));
    const file_content length =
        made_wav_chunk("ltxt", JOIN(LITTLE(9, 4), LITTLE(50, 4), TEXT("rgn "), made_zeros(8)));
    return wav_with(JOIN(made_wav_chunk("cue ", cue),
                         made_wav_chunk("LIST", JOIN(TEXT("adtl"), length,
                                                     made_wav_chunk("labl", JOIN(LITTLE(9, 4), label))))));
}

static void markers_are_a_loop_only_if_they_are_named_so(void **state) {
    (void)state;
    check_loop(flac_with(2, JOIN(TEXT("aiff"), aiff_markers())), 100, 200, BELL_LOOP_FORWARD);
    check_loop(wav_with_region(TEXT("Loop 01\0")), 100, 150, BELL_LOOP_FORWARD);
    check_no_loop(wav_with_region(TEXT("Verse\0")), false);
}

static void opus_takes_tags_at_its_sources_rate_if_they_end_where_it_did(void **state) {
    (void)state;
    const char *path = AUDIO_FILES "opus/input_rate_16000.opus";
    decoded *plain = decode_path(path);
    for (uint32_t shortfall = 0; shortfall <= 10; shortfall += 10) {
        const uint32_t end = plain->facts->frame_count / 3 - shortfall;
        char comment[64] = "\0eng";
        const int length = 5 + snprintf(comment + 5, sizeof comment - 5, "LOOP=100-%u", end);
        const file_content tag =
            made_id3(3, 0, made_id3_frame(3, "COMM", 0, made_bytes(comment, (size_t)length)));
        check_loop(JOIN(tag, file_read(path)), shortfall ? 100 : 300, shortfall ? end : 0, BELL_LOOP_FORWARD);
    }
    decoded_free(plain);
}

static void the_cooks_own_tags_come_first_and_are_safe_when_mangled(void **state) {
    (void)state;
    check_loop(commented("LOOPSTART=5\nBELLCOTE_LOOP=1000 2000 2"), 1000, 2000, BELL_LOOP_BACKWARD);
    check_no_loop(commented("BELLCOTE_LOOP=\nBELLCOTE_LOOP=9 x"), true);
    decoded *file = decode_made(commented("BELLCOTE_MARKER=7 4000000000 caf\xE9\nBELLCOTE_MARKER=4000000000\n"
                                          "BELLCOTE_SPEAKERS=255\nBELLCOTE_LATER=1 2 3"));
    assert_int_equal(file->facts->marker_count, 1);
    assert_string_equal(file->facts->markers[0].label, "caf\xC3\xA9");
    assert_int_equal(file->facts->marker_lengths[0], file->facts->frame_count - 7);
    assert_string_equal(file->facts->warning, "");
    decoded_free(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_name_and_value_gives_the_loop),
        cmocka_unit_test(a_loop_tag_that_is_not_understood_is_a_warning_and_prose_is_not),
        cmocka_unit_test(id3_is_read_in_every_version_and_encoding),
        cmocka_unit_test(id3_is_read_whatever_its_flags),
        cmocka_unit_test(a_second_value_is_a_ranges_end_or_a_warning),
        cmocka_unit_test(compressed_id3_is_read_or_warned_of_where_it_could_matter),
        cmocka_unit_test(a_pair_is_found_anywhere_in_a_long_comment),
        cmocka_unit_test(tags_are_found_before_and_after_any_format),
        cmocka_unit_test(tags_are_found_in_chunks_and_give_way_to_a_samplers_loop),
        cmocka_unit_test(a_samplers_loop_keeps_its_mode_also_inside_flac),
        cmocka_unit_test(markers_are_a_loop_only_if_they_are_named_so),
        cmocka_unit_test(opus_takes_tags_at_its_sources_rate_if_they_end_where_it_did),
        cmocka_unit_test(the_cooks_own_tags_come_first_and_are_safe_when_mangled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
