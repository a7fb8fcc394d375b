// The decoder on long, joined and damaged files, on sources that fail, and with little memory.
// Needs: VORBIS OPUS FLAC MP3
#include "base/memory.h"
#include "base/random.h"
#include "support/decoded.h"
#include "support/mocks/counting_allocator.h"
#include "support/test.h"

static const struct {
    const char *path;
    uint32_t frame_count;
} long_files[] = {
    {LONG_AUDIO "vorbis.ogg", 30 * 44100}, {LONG_AUDIO "music.opus", 20 * 48000},
    {LONG_AUDIO "bare.flac", 10 * 22050},  {LONG_AUDIO "flac.oga", 8 * 22050},
    {LONG_AUDIO "vbr.mp3", 20 * 44100},    {LONG_AUDIO "thin.mp3", 20 * 24000},
    {LONG_AUDIO "speech.opus", 4 * 48000}, {LONG_AUDIO "mono.mp3", 8 * 22050},
};

// One of each container and codec.
static const char *const short_files[] = {
    AUDIO_FILES "wav/cue_markers.wav",
    AUDIO_FILES "wav/loop_smpl_two.wav",
    AUDIO_FILES "wav/ms_adpcm_stereo.wav",
    AUDIO_FILES "wav/ima_adpcm_stereo.wav",
    AUDIO_FILES "wav/rf64.wav",
    AUDIO_FILES "aiff/loop_inst.aiff",
    AUDIO_FILES "aiff/ima4.aifc",
    AUDIO_FILES "flac/loop_tags.flac",
    AUDIO_FILES "flac/in_ogg.oga",
    AUDIO_FILES "vorbis/chained.ogg",
    AUDIO_FILES "opus/layout_mono.opus",
    AUDIO_FILES "mp3/rate_22050_mono.mp3",
};

// Memory that counts what is read, and fails one read.
typedef struct flaky_source {
    byte_source source;
    const uint8_t *bytes;
    uint64_t bytes_read;
    uint32_t read_count, failing_read;
} flaky_source;

static bell_result read_flaky(byte_source *source, uint64_t offset, void *bytes, size_t byte_count,
                              bell_error *error) {
    flaky_source *self = (flaky_source *)source;
    assert_true(offset + byte_count <= source->byte_count);
    if (++self->read_count == self->failing_read) {
        memset(bytes, 0x55, byte_count);
        *error = (bell_error){BELL_ERROR_NETWORK, "the line is down", "Wait."};
        return error->code;
    }
    memcpy(bytes, self->bytes + offset, byte_count);
    self->bytes_read += byte_count;
    return BELL_OK;
}

static flaky_source flaky(file_content content, uint32_t failing_read) {
    return (flaky_source){{read_flaky, NULL, content.byte_count}, content.bytes, 0, 0, failing_read};
}

static file_content joined(const char *first_path, const char *second_path) {
    const file_content first = file_read(first_path), second = file_read(second_path);
    uint8_t *bytes = realloc(first.bytes, first.byte_count + second.byte_count);
    memcpy(bytes + first.byte_count, second.bytes, second.byte_count);
    free(second.bytes);
    return (file_content){bytes, first.byte_count + second.byte_count};
}

static void long_files_have_exact_lengths_and_seeks(void **state) {
    (void)state;
    for (size_t i = 0; i < BELL_COUNT_OF(long_files); i++) {
        decoded *file = decode_path(long_files[i].path);
        assert_int_equal(file->facts->frame_count, long_files[i].frame_count);
        check_seeks(file, 20);
        assert_string_equal(file->facts->warning, "");
        decoded_free(file);
    }
}

static void seeks_are_exact_where_granules_stray(void **state) {
    (void)state;
    decoded *file = decode_path(LONG_AUDIO "remuxed.ogg");
    check_seeks(file, 20);
    assert_string_equal(file->facts->warning, "");
    decoded_free(file);
}

static void joined_ogg_files_play_in_turn_even_with_one_serial(void **state) {
    (void)state;
    decoded *first = decode_path(LONG_AUDIO "remuxed.ogg"), *second = decode_path(LONG_AUDIO "vorbis.ogg");
    decoded *both = decode_content(joined(LONG_AUDIO "remuxed.ogg", LONG_AUDIO "vorbis.ogg"));
    const uint32_t seam = first->facts->frame_count;
    assert_int_equal(both->facts->frame_count, seam + second->facts->frame_count);
    assert_memory_equal(both->samples, first->samples, seam * sizeof(float));
    assert_memory_equal(both->samples + seam, second->samples, second->facts->frame_count * sizeof(float));
    check_read(both->decoder, seam - 500, both);
    check_seeks(both, 10);
    decoded_free(first);
    decoded_free(second);
    decoded_free(both);
}

static void joined_mp3_files_of_two_rates_are_refused(void **state) {
    (void)state;
    decoded *file =
        decode_content(joined(AUDIO_FILES "mp3/cbr.mp3", AUDIO_FILES "mp3/rate_32000_stereo.mp3"));
    assert_result(file->result, BELL_ERROR_UNSUPPORTED);
    assert_contains(file->error.message, "format changes");
    decoded_free(file);
}

static void a_long_file_cut_short_gives_its_start(void **state) {
    (void)state;
    for (size_t i = 0; i < BELL_COUNT_OF(long_files); i++) {
        decoded *whole = decode_path(long_files[i].path);
        file_content content = file_read(long_files[i].path);
        content.byte_count = content.byte_count * 7 / 10;
        decoded *cut = decode_content(content);
        assert_between((double)cut->facts->frame_count / whole->facts->frame_count, 0.45, 0.75);
        assert_memory_equal(cut->samples, whole->samples, cut->facts->frame_count * sizeof(float));
        assert_string_equal(cut->facts->warning, "the file is truncated, so its end is missing");
        decoded_free(whole);
        decoded_free(cut);
    }
}

static void damage_is_silenced_and_the_rest_keeps_its_place(void **state) {
    (void)state;
    static const char *const paths[] = {LONG_AUDIO "vorbis.ogg", LONG_AUDIO "bare.flac",
                                        LONG_AUDIO "flac.oga"};
    for (size_t i = 0; i < BELL_COUNT_OF(paths); i++) {
        decoded *whole = decode_path(paths[i]);
        const file_content content = file_read(paths[i]);
        memset(content.bytes + content.byte_count / 2, 0x5A, 100);
        decoded *damaged = decode_content(content);
        assert_int_equal(damaged->facts->frame_count, whole->facts->frame_count);
        assert_contains(damaged->facts->warning, "damaged");
        uint32_t silenced = 0;
        for (uint32_t frame = 0; frame < whole->facts->frame_count; frame++) {
            assert_true(damaged->samples[frame] == whole->samples[frame] || damaged->samples[frame] == 0);
            silenced += damaged->samples[frame] != whole->samples[frame];
        }
        assert_between(silenced, 1, 1.2 * whole->facts->rate);
        check_seeks(damaged, 20);
        decoded_free(whole);
        decoded_free(damaged);
    }
}

static void opening_reads_little_of_an_undamaged_file(void **state) {
    (void)state;
    const bell_allocator allocator = bell_allocator_or_default(NULL);
    static const char *const paths[] = {LONG_AUDIO "bare.flac", LONG_AUDIO "vbr.mp3",
                                        AUDIO_FILES "mp3/id3v2_big_cover.mp3"};
    for (size_t i = 0; i < BELL_COUNT_OF(paths); i++) {
        const file_content content = file_read(paths[i]);
        flaky_source source = flaky(content, 0);
        file_decoder *decoder;
        assert_ok(bell_decode_open(&source.source, &(decode_setup){.allocator = &allocator}, &decoder, NULL));
        assert_at_most(source.bytes_read, 0.6 * (double)content.byte_count);
        bell_decode_close(decoder);
        free(content.bytes);
    }
}

// Opens and reads with one read of the source failing. Returns false if there were not that many.
static bool survives_failed_read(const decoded *straight, uint32_t failing_read) {
    static float samples[8192];
    const bell_allocator allocator = bell_allocator_or_default(NULL);
    const uint32_t frame = straight->facts->frame_count / 2;
    flaky_source source = flaky(straight->content, failing_read);
    file_decoder *decoder = NULL;
    bell_error error;
    bell_result result =
        bell_decode_open(&source.source, &(decode_setup){.allocator = &allocator}, &decoder, &error);
    if (result == BELL_OK)
        result =
            bell_decode_read(decoder, frame, BELL_COUNT_OF(samples), (float *[]){samples, samples}, &error);
    const bool has_failed = source.read_count >= failing_read;
    assert_result(result, has_failed ? BELL_ERROR_NETWORK : BELL_OK);
    if (has_failed)
        assert_string_equal(error.message, "the line is down");
    if (has_failed && decoder) {
        check_read(decoder, frame, straight);
        assert_string_equal(bell_decode_facts(decoder)->warning, "");
    }
    bell_decode_close(decoder);
    return has_failed;
}

static void a_failed_source_is_reported_as_itself_and_can_be_tried_again(void **state) {
    (void)state;
    for (size_t i = 0; i <= BELL_COUNT_OF(long_files); i++) {
        decoded *straight = decode_path(i ? long_files[i - 1].path : AUDIO_FILES "wav/rate_192000.wav");
        uint32_t failing_read = 1;
        while (survives_failed_read(straight, failing_read))
            failing_read++;
        assert_at_least(failing_read, 2);
        decoded_free(straight);
    }
}

// Decodes a file whole, and checks that all memory comes back.
static bell_result decode_counting(const char *path, counting_allocator *counter, uint64_t budget_bytes) {
    const file_content content = file_read(path);
    memory_source memory = bell_memory_source(content.bytes, content.byte_count);
    file_decoder *decoder = NULL;
    float *samples = NULL;
    bell_result result =
        bell_decode_open(&memory.source, &(decode_setup){.allocator = &counter->allocator}, &decoder, NULL);
    if (result == BELL_OK)
        result = decode_whole(decoder, budget_bytes, &counter->allocator, &samples, NULL);
    bell_free(&counter->allocator, samples);
    bell_decode_close(decoder);
    free(content.bytes);
    assert_int_equal(counter->live_bytes, 0);
    return result;
}

static void each_refused_allocation_is_a_clean_failure(void **state) {
    (void)state;
    for (size_t i = 0; i < BELL_COUNT_OF(short_files); i++) {
        counting_allocator counter;
        for (size_t number = 1; number == 1 || counter.allocation_count >= number - 1; number++) {
            counting_allocator_init(&counter);
            counter.refuse_number = number;
            const bell_result result = decode_counting(short_files[i], &counter, UINT64_MAX);
            assert_result(result, counter.allocation_count >= number ? BELL_ERROR_MEMORY : BELL_OK);
        }
    }
}

static void neither_length_nor_cover_art_takes_memory(void **state) {
    (void)state;
    static const char *const paths[] = {LONG_AUDIO "vorbis.ogg",
                                        LONG_AUDIO "music.opus",
                                        AUDIO_FILES "vorbis/cover_art.ogg",
                                        AUDIO_FILES "opus/cover_art.opus",
                                        AUDIO_FILES "flac/picture.flac",
                                        AUDIO_FILES "mp3/id3v2_big_cover.mp3"};
    for (size_t i = 0; i < BELL_COUNT_OF(paths); i++) {
        counting_allocator counter;
        counting_allocator_init(&counter);
        assert_result(decode_counting(paths[i], &counter, 0), BELL_ERROR_LIMIT);
        assert_at_most(counter.peak_bytes, 160000);
    }
}

static decoded *decode_patched(const char *path, size_t offset, const char *bytes, size_t byte_count) {
    const file_content content = file_read(path);
    memcpy(content.bytes + offset, bytes, byte_count);
    return decode_content(content);
}

static void headers_past_the_limits_are_refused(void **state) {
    (void)state;
    static const struct {
        const char *path, *bytes, *words;
        size_t offset;
    } cases[] = {
        {AUDIO_FILES "wav/s16.wav", "\x09", "9 channels", 22},
        {AUDIO_FILES "wav/s16.wav", "\x01\xB8\x0B", "768001 Hz", 24},
        {AUDIO_FILES "wav/s16.wav", "\xE7\x03", "999 Hz", 24},
        {AUDIO_FILES "wav/rf64.wav", "\x7F", "length", 34},
        {AUDIO_FILES "flac/s16_44100.flac", "\xF0", "length", 22},
        {AUDIO_FILES "mp3/cbr.mp3", "\x7F", "length", 44},
    };
    for (size_t i = 0; i < BELL_COUNT_OF(cases); i++) {
        decoded *file =
            decode_patched(cases[i].path, cases[i].offset, cases[i].bytes, strlen(cases[i].bytes));
        assert_result(file->result, BELL_ERROR_LIMIT);
        assert_null(file->decoder);
        assert_contains(file->error.message, cases[i].words);
        decoded_free(file);
    }
}

static void an_overstated_length_is_not_believed(void **state) {
    (void)state;
    decoded *flac = decode_patched(AUDIO_FILES "flac/s16_44100.flac", 22, "\x10", 1);
    decoded *mp3 = decode_patched(AUDIO_FILES "mp3/cbr.mp3", 45, "\x01", 1);
    assert_int_equal(flac->facts->frame_count, 11032);
    assert_between(mp3->facts->frame_count, 44107, 44107 + 1152);
    assert_contains(flac->facts->warning, "truncated");
    assert_contains(mp3->facts->warning, "truncated");
    decoded_free(flac);
    decoded_free(mp3);
}

static void id3_text_gives_a_loop_by_time_or_frame(void **state) {
    (void)state;
    decoded *file = decode_path(LONG_AUDIO "vbr.mp3");
    assert_int_equal(file->facts->loop_count, 1);
    assert_int_equal(file->facts->loops[0].start_frame, 66150);
    assert_int_equal(file->facts->loops[0].end_frame, 88200);
    decoded_free(file);
}

static void mutated_files_fail_or_give_finite_samples(void **state) {
    (void)state;
    random_source random = {1};
    for (size_t i = 0; i < 60 * BELL_COUNT_OF(short_files); i++) {
        file_content content = file_read(short_files[i % BELL_COUNT_OF(short_files)]);
        const uint32_t byte_count = (uint32_t)content.byte_count;
        for (uint32_t changes = 1 + bell_random_below(&random, 4); changes > 0; changes--) {
            // Most of what is parsed lies near the two ends.
            const uint32_t depth = bell_random_below(&random, changes == 3 ? byte_count : 160);
            content.bytes[changes == 2 ? byte_count - 1 - depth : depth] = (uint8_t)bell_random_bits(&random);
        }
        if (bell_random_below(&random, 4) == 0)
            content.byte_count = bell_random_below(&random, byte_count) >> bell_random_below(&random, 8);
        decoded *file = decode_content(content);
        if (file->result != BELL_OK)
            assert_string_not_equal(file->error.message, "");
        for (size_t j = 0; file->samples && j < (size_t)file->facts->frame_count * file->facts->channel_count;
             j++)
            if (!isfinite(file->samples[j]))
                fail_msg("mutation %zu gave a sample that is not finite", i);
        decoded_free(file);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_files_have_exact_lengths_and_seeks),
        cmocka_unit_test(seeks_are_exact_where_granules_stray),
        cmocka_unit_test(joined_ogg_files_play_in_turn_even_with_one_serial),
        cmocka_unit_test(joined_mp3_files_of_two_rates_are_refused),
        cmocka_unit_test(a_long_file_cut_short_gives_its_start),
        cmocka_unit_test(damage_is_silenced_and_the_rest_keeps_its_place),
        cmocka_unit_test(opening_reads_little_of_an_undamaged_file),
        cmocka_unit_test(a_failed_source_is_reported_as_itself_and_can_be_tried_again),
        cmocka_unit_test(each_refused_allocation_is_a_clean_failure),
        cmocka_unit_test(neither_length_nor_cover_art_takes_memory),
        cmocka_unit_test(headers_past_the_limits_are_refused),
        cmocka_unit_test(an_overstated_length_is_not_believed),
        cmocka_unit_test(id3_text_gives_a_loop_by_time_or_frame),
        cmocka_unit_test(mutated_files_fail_or_give_finite_samples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
