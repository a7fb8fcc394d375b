// Every file of data/audio-files does what its manifest says. Each is a test named after the file.
// Needs: JSON VORBIS OPUS FLAC MP3
#include "support/decoded.h"
#include "support/test.h"

#include <jansson.h>
#include <stdio.h>

static double number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static double item(const json_t *object, const char *key, size_t index) {
    return json_number_value(json_array_get(json_object_get(object, key), index));
}

static const char *text(const json_t *object, const char *key) {
    const char *value = json_string_value(json_object_get(object, key));
    return value ? value : "";
}

static void check_error(const json_t *entry, const decoded *file) {
    static const struct {
        const char *cause, *words;
        bell_result code;
    } causes[] = {
        {"empty", "is empty", BELL_ERROR_FORMAT},
        {"html", "HTML web page", BELL_ERROR_FORMAT},
        {"git_lfs_pointer", "Git LFS pointer", BELL_ERROR_FORMAT},
        {"truncated_header", "truncated header", BELL_ERROR_FORMAT},
        {"no_audio_data", "no audio data", BELL_ERROR_FORMAT},
        {"not_audio", "not audio", BELL_ERROR_FORMAT},
        {"format_changes", "format changes", BELL_ERROR_UNSUPPORTED},
        {"unsupported_mp4", "MP4", BELL_ERROR_UNSUPPORTED},
        {"unsupported_aac", "AAC", BELL_ERROR_UNSUPPORTED},
        {"unsupported_webm", "WebM", BELL_ERROR_UNSUPPORTED},
        {"unsupported_wma", "WMA", BELL_ERROR_UNSUPPORTED},
        {"unsupported_midi", "MIDI", BELL_ERROR_UNSUPPORTED},
    };
    for (size_t i = 0; i < sizeof causes / sizeof *causes; i++) {
        if (strcmp(causes[i].cause, text(entry, "cause")) != 0)
            continue;
        assert_result(file->result, causes[i].code);
        assert_contains(file->error.message, causes[i].words);
        assert_string_not_equal(file->error.hint, "");
        return;
    }
    fail_msg("unknown cause %s", text(entry, "cause"));
}

static void check_facts(const json_t *entry, const audio_facts *facts) {
    assert_string_equal(facts->format, text(entry, "format"));
    assert_int_equal(facts->rate, number(entry, "rate"));
    assert_int_equal(facts->channel_count, number(entry, "channels"));
    if (json_object_get(entry, "frames"))
        assert_int_equal(facts->frame_count, number(entry, "frames"));
    else
        assert_between(facts->frame_count, item(entry, "frames_range", 0), item(entry, "frames_range", 1));
    const char *damage = text(entry, "damage");
    if (damage[0])
        assert_contains(facts->warning, strcmp(damage, "non_finite") == 0 ? "non-finite" : damage);
    else
        assert_string_equal(facts->warning, "");
}

static void check_speakers(const json_t *speakers, const audio_facts *facts) {
    static const char *const names[] = {"FL", "FR", "FC", "LFE", "BL", "BR", "", "", "BC", "SL", "SR"};
    size_t channel = 0;
    for (size_t bit = 0; facts->channel_count > 1 && bit < sizeof names / sizeof *names; bit++)
        if (facts->speaker_mask >> bit & 1)
            assert_string_equal(names[bit], json_string_value(json_array_get(speakers, channel++)));
}

static void check_loops_and_markers(const json_t *entry, const audio_facts *facts) {
    static const char *const modes[] = {"forward", "pingpong", "backward"};
    const json_t *loops = json_object_get(entry, "loops"), *cues = json_object_get(entry, "cues");
    assert_int_equal(facts->loop_count, json_array_size(loops));
    for (uint32_t i = 0; i < facts->loop_count; i++) {
        assert_int_equal(facts->loops[i].start_frame, number(json_array_get(loops, i), "start"));
        assert_int_equal(facts->loops[i].end_frame, number(json_array_get(loops, i), "end"));
        assert_string_equal(modes[facts->loops[i].mode], text(json_array_get(loops, i), "mode"));
    }
    if (cues)
        assert_int_equal(facts->marker_count, json_array_size(cues));
    for (size_t i = 0; i < json_array_size(cues); i++) {
        assert_int_equal(facts->markers[i].frame, number(json_array_get(cues, i), "frame"));
        assert_string_equal(facts->markers[i].label, text(json_array_get(cues, i), "label"));
    }
}

static void check_checksum(const char *expected, const decoded *file) {
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < file->facts->frame_count; i++)
        for (size_t c = 0; c < file->facts->channel_count; c++) {
            uint32_t bits;
            memcpy(&bits, &file->samples[c * file->facts->frame_count + i], sizeof bits);
            sum ^= bits;
            for (int bit = 0; bit < 32; bit++)
                sum = sum >> 1 ^ (sum & 1 ? 0xEDB88320 : 0);
        }
    assert_int_equal(~sum, strtoul(expected, NULL, 16));
}

// The peak level of one frequency, under a Hann window.
static double tone_level(const float *samples, size_t count, double cycles_per_frame) {
    double real = 0, imaginary = 0;
    for (size_t i = 0; i < count; i++) {
        const double windowed = samples[i] * (1 - cos(2 * PI * (double)i / (double)count));
        real += windowed * cos(2 * PI * cycles_per_frame * (double)i);
        imaginary += windowed * sin(2 * PI * cycles_per_frame * (double)i);
    }
    return 2 * hypot(real, imaginary) / (double)count;
}

static void check_tones(const json_t *entry, const decoded *file) {
    const size_t start = (size_t)item(entry, "tone_window", 0), end = (size_t)item(entry, "tone_window", 1);
    assert_at_most(end, file->facts->frame_count);
    for (size_t c = 0; c < file->facts->channel_count; c++) {
        const double level = tone_level(file->samples + c * file->facts->frame_count + start, end - start,
                                        item(entry, "tone_hz", c) / file->facts->rate);
        assert_near(20 * log10(level / item(entry, "tone_level", c)), 0, number(entry, "level_tolerance_db"));
    }
}

static void check_click(const json_t *entry, const decoded *file) {
    uint32_t peak = 0;
    for (uint32_t i = 0; i < file->facts->frame_count; i++)
        peak = fabsf(file->samples[i]) > fabsf(file->samples[peak]) ? i : peak;
    const double tolerance = number(entry, "marker_tolerance");
    assert_between(peak - number(entry, "marker_frame"), item(entry, "marker_late_by", 0) - tolerance,
                   item(entry, "marker_late_by", 1) + tolerance);
}

// Silence or a shift at the seam would take from the tone in a window that spans it.
static void check_seam(const json_t *entry, const decoded *file) {
    float joined[2048];
    const size_t count = sizeof joined / sizeof *joined, frame_count = file->facts->frame_count;
    for (size_t i = 0; i < count; i++)
        joined[i] = file->samples[(frame_count - count / 2 + i) % frame_count];
    const double level = tone_level(joined, count, item(entry, "tone_hz", 0) / file->facts->rate);
    assert_near(20 * log10(level / item(entry, "tone_level", 0)), 0, number(entry, "level_tolerance_db"));
}

static void check_sound(const json_t *entry, const decoded *file) {
    for (size_t i = 0; i < (size_t)file->facts->frame_count * file->facts->channel_count; i++)
        assert_true(isfinite(file->samples[i]));
    if (json_object_get(entry, "crc32"))
        check_checksum(text(entry, "crc32"), file);
    if (json_object_get(entry, "tone_hz"))
        check_tones(entry, file);
    if (json_object_get(entry, "marker_frame"))
        check_click(entry, file);
    if (json_object_get(entry, "seamless"))
        check_seam(entry, file);
}

static void does_what_the_manifest_says(void **state) {
    const json_t *entry = *state;
    decoded *file = decode_content(file_read(path_join(AUDIO_FILES, text(entry, "file")).text));
    if (strcmp(text(entry, "expect"), "error") == 0) {
        check_error(entry, file);
    } else {
        assert_string_equal(file->error.message, "");
        check_facts(entry, file->facts);
        check_speakers(json_object_get(entry, "speakers"), file->facts);
        check_loops_and_markers(entry, file->facts);
        check_sound(entry, file);
        check_seeks(file, 4);
    }
    decoded_free(file);
}

int main(void) {
    struct CMUnitTest tests[203];
    json_t *manifest = json_load_file(AUDIO_FILES "manifest.json", 0, NULL);
    const json_t *files = json_object_get(manifest, "files");
    assert_int_equal(json_array_size(files), sizeof tests / sizeof *tests);
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        json_t *entry = json_array_get(files, i);
        tests[i] = (struct CMUnitTest){text(entry, "file"), does_what_the_manifest_says, NULL, NULL, entry};
    }
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    json_decref(manifest);
    return failures;
}
