// The `bellcote` command: its usage, `info` and `convert`.
// Needs: JSON VORBIS OPUS FLAC MP3
#include "host/os/thread.h"
#include "support/file_names.h"
#include "support/made_file.h"
#include "support/named_pipe.h"
#include "support/program.h"
#include "support/test.h"

#include <jansson.h>

static const char *const sound = AUDIO_FILES "wav/loop_smpl.wav";
static const char *const lfs_pointer_file = AUDIO_FILES "errors/lfs_pointer.wav";
static const char *const truncated_file = AUDIO_FILES "damaged/truncated.ogg";
static const char *const web_page_file = AUDIO_FILES "errors/web_page.mp3";

static void check_exit(program_result result, int exit_code, const char *words) {
    assert_int_equal(result.exit_code, exit_code);
    assert_contains(exit_code == 0 ? result.output : result.errors, words);
    assert_string_equal(exit_code == 0 ? result.errors : result.output, "");
}

static void check_text(const char *path, const char *text) {
    const file_content content = file_read(path);
    assert_string_equal((const char *)content.bytes, text);
    free(content.bytes);
}

static void help_and_version_go_to_standard_output(void **state) {
    (void)state;
    check_exit(run_bellcote("--help"), 0, "convert");
    check_exit(run_bellcote("convert", "--help"), 0, "--output");
    check_exit(run_bellcote("--version"), 0, "bellcote " BELL_VERSION);
}

static void wrong_usage_exits_with_2(void **state) {
    (void)state;
    check_exit(run_program(BELLCOTE_PROGRAM), 2, "Usage");
    check_exit(run_bellcote("dance"), 2, "unknown command dance");
    check_exit(run_bellcote("info"), 2, "FILE is missing");
    check_exit(run_bellcote("info", sound, sound), 2, "unexpected argument");
    check_exit(run_bellcote("info", sound, "--jsno"), 2, "unknown option --jsno");
    check_exit(run_bellcote("info", sound, "--json=no"), 2, "takes no value");
    check_exit(run_bellcote("convert", sound), 2, "--output is missing");
    check_exit(run_bellcote("convert", sound, "-o"), 2, "needs a value");
}

static void info_gives_the_facts(void **state) {
    (void)state;
    check_exit(run_bellcote("info", sound), 0, "1000 to 3205, forward");
    check_exit(run_bellcote("info", "--json", "--", sound), 0,
               "{\"format\": \"wav\", \"rate\": 22050, \"channels\": 2, \"frames\": 5519, ");
    check_exit(run_bellcote("info", sound, "--json"), 0, "\"loops\": [{\"start\": 1000, \"end\": 3205, ");
    check_exit(run_bellcote("info", lfs_pointer_file, "--json"), 1, "git lfs pull");
}

static void json_is_valid_whatever_a_label_holds(void **state) {
    const file_content content = file_read(AUDIO_FILES "wav/cue_markers.wav");
    size_t label = content.byte_count - 5;
    while (memcmp(content.bytes + label, "click", 5) != 0)
        label--;
    memcpy(content.bytes + label, (uint8_t[]){'"', '\n', 0xE9, 0xC3, 0x9F}, 5);
    const test_path path = path_join(*state, "odd.wav");
    file_write(path.text, content.bytes, content.byte_count);
    const program_result result = run_bellcote("info", path.text, "--json");
    json_t *root = json_loads(result.output, 0, NULL);
    const json_t *marker = json_array_get(json_object_get(root, "markers"), 1);
    assert_non_null(marker);
    assert_string_equal(json_string_value(json_object_get(marker, "label")), "\"\néß");
    json_decref(root);
    free(content.bytes);
}

static void convert_keeps_samples_speakers_loops_and_markers(void **state) {
    static const char *const paths[] = {
        AUDIO_FILES "flac/layout_5_1side.flac",    AUDIO_FILES "tiny/zero_frames.ogg",
        AUDIO_FILES "wav/f32_over_full_scale.wav", AUDIO_FILES "wav/loop_smpl_two.wav",
        AUDIO_FILES "wav/cue_markers.wav",         AUDIO_FILES "aiff/loop_inst.aiff",
        AUDIO_FILES "opus/loop_tags.opus",         NULL};
    const test_path path = path_join(*state, "out.wav"), source = path_join(*state, "in");
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        // The last is a rear pair, with a loop that plays backward.
        decoded *before =
            paths[i]
                ? decode_path(paths[i])
                : decode_made(made_wav(
                      JOIN(made_wav_format(0xFFFE, 2, 2, 16), LITTLE(22, 4), LITTLE(0x30, 4), LITTLE(1, 2),
                           made_zeros(14)),
                      made_zeros(400),
                      made_wav_chunk("smpl", JOIN(made_zeros(28), LITTLE(1, 8), LITTLE(0, 4), LITTLE(2, 4),
                                                  LITTLE(5, 4), LITTLE(50, 4), made_zeros(8)))));
        file_write(source.text, before->content.bytes, before->content.byte_count);
        check_exit(run_bellcote("convert", source.text, "-o", path.text), 0, "");
        decoded *after = decode_path(path.text);
        assert_string_equal(after->facts->format, "wav");
        assert_int_equal(after->facts->rate, before->facts->rate);
        assert_int_equal(after->facts->speaker_mask, before->facts->speaker_mask);
        assert_int_equal(after->facts->frame_count, before->facts->frame_count);
        assert_memory_equal(after->samples, before->samples,
                            sizeof(float) * after->facts->frame_count * after->facts->channel_count);
        assert_int_equal(after->facts->loop_count, before->facts->loop_count);
        assert_memory_equal(after->facts->loops, before->facts->loops,
                            sizeof(bell_loop) * after->facts->loop_count);
        assert_int_equal(after->facts->marker_count, before->facts->marker_count);
        assert_memory_equal(after->facts->markers, before->facts->markers,
                            sizeof(bell_marker) * after->facts->marker_count);
        assert_int_equal(folder_entry_count(*state), 2);
        decoded_free(before);
        decoded_free(after);
    }
}

static file_content cue_at(uint32_t id, uint32_t frame) {
    return JOIN(LITTLE(id, 4), LITTLE(frame, 4), TEXT("data"), made_zeros(8), LITTLE(frame, 4));
}

static file_content region_of(uint32_t id, uint32_t length, file_content text) {
    return made_wav_chunk("ltxt", JOIN(LITTLE(id, 4), LITTLE(length, 4), TEXT("rgn "), made_zeros(8), text));
}

static void convert_keeps_the_lengths_of_regions(void **state) {
    const file_content cues = JOIN(LITTLE(3, 4), cue_at(1, 900), cue_at(2, 100), cue_at(3, 300));
    const file_content list =
        JOIN(TEXT("adtl"), region_of(1, 500, TEXT("outro")), region_of(2, 50, TEXT("")));
    const file_content made = made_wav(made_wav_format(1, 1, 2, 16), made_zeros(2000),
                                       JOIN(made_wav_chunk("cue ", cues), made_wav_chunk("LIST", list)));
    const test_path path = path_join(*state, "out.wav"), source = path_join(*state, "in.wav");
    file_write(source.text, made.bytes, made.byte_count);
    free(made.bytes);
    check_exit(run_bellcote("convert", source.text, "-o", path.text), 0, "");
    check_exit(run_bellcote("info", path.text, "--json"), 0,
               "[{\"frame\": 100, \"label\": \"\", \"length\": 50}, {\"frame\": 300, \"label\": \"\"}, "
               "{\"frame\": 900, \"label\": \"outro\", \"length\": 100}]");
}

static void convert_warns_of_a_truncated_file(void **state) {
    (void)state;
    const program_result result = run_bellcote("convert", truncated_file, "-o", "-");
    assert_int_equal(result.exit_code, 0);
    assert_contains(result.errors, "truncated.ogg: the file is truncated");
}

// Windows would change a line feed in a stream of text.
static void convert_writes_the_same_bytes_to_a_file_to_standard_output_and_to_a_pipe(void **state) {
    const test_path path = path_join(*state, "out.wav"), printed = path_join(*state, "printed.wav");
    check_exit(run_bellcote("convert", sound, "-o", path.text), 0, "");
    const file_content expected = file_read(path.text);
    assert_int_equal(expected.byte_count, 58 + 68 + 5519 * 8);
    assert_non_null(memchr(expected.bytes, '\n', expected.byte_count));

    const program_result result = program_finish(
        program_start_into(file_open(printed.text, "w+b"),
                           (const char *[]){BELLCOTE_PROGRAM, "convert", sound, "--output=-", NULL}));
    check_exit(result, 0, "RIFF");
    assert_int_equal(result.output_bytes, expected.byte_count);
    const file_content got = file_read(printed.text);
    assert_memory_equal(got.bytes, expected.bytes, expected.byte_count);

    const named_pipe pipe = pipe_open(*state); // It has room for the whole file.
    check_exit(run_bellcote("convert", sound, "-o", pipe.path.text), 0, "");
    memset(got.bytes, 0, got.byte_count);
    assert_int_equal(pipe_read(&pipe, got.bytes, got.byte_count + 1), expected.byte_count);
    assert_memory_equal(got.bytes, expected.bytes, expected.byte_count);
    pipe_close(&pipe);
    free(got.bytes);
    free(expected.bytes);
}

static void convert_writes_through_a_link(void **state) {
    const test_path target = path_join(*state, "target"), link = path_join(*state, "link");
    symbolic_link_make("target", link.text, false);
    check_exit(run_bellcote("convert", sound, "-o", link.text), 1, "cannot follow the link");
    file_write(target.text, "old", 3);
    check_exit(run_bellcote("convert", sound, "-o", link.text), 0, "");
    decoded_free(decode_path(target.text));
}

static void a_failed_convert_leaves_the_old_file_alone(void **state) {
    const test_path path = path_join(*state, "out.wav"), lost = path_join(*state, "missing/out.wav");
    file_write(path.text, "old", 3);
    check_exit(run_bellcote("convert", web_page_file, "-o", path.text), 1, "web page");
    check_exit(run_bellcote("convert", sound, "-o", lost.text), 1, "No such file");
    check_exit(run_bellcote("convert", sound, "-o", *state), 1, "Is a directory");
    check_text(path.text, "old");
    assert_int_equal(folder_entry_count(*state), 1);
}

static void a_full_disk_leaves_the_old_file_alone(void **state) {
    const test_path path = path_join(*state, "out.wav");
    file_write(path.text, "old", 3);
    const program running = program_start_with_room(
        10000, (const char *[]){BELLCOTE_PROGRAM, "convert", sound, "-o", path.text, NULL});
    check_exit(program_finish(running), 1, "too large");
    check_text(path.text, "old");
    assert_int_equal(folder_entry_count(*state), 1);
}

// A header with no size, and then silence.
static test_path write_long_sound(const char *folder, uint64_t byte_count) {
    const test_path path = path_join(folder, "long.wav");
    file_copy(AUDIO_FILES "wav/pipe_zero_sizes.wav", path.text);
    file_resize(path.text, byte_count);
    return path;
}

static void an_interrupted_convert_leaves_the_old_file_alone(void **state) {
    const test_path input = write_long_sound(*state, 1 << 30), output = path_join(*state, "out.wav");
    file_write(output.text, "old", 3);
    for (int terminates = 0; terminates < 2; terminates++) {
        const program running =
            program_start((const char *[]){BELLCOTE_PROGRAM, "convert", input.text, "-o", output.text, NULL});
        for (int tries = 0; tries < 30000 && folder_entry_count(*state) < 3; tries++)
            bell_thread_sleep(0.001);
        if (!terminates)
            program_interrupt(running);
        const int exit_code = terminates ? program_terminate(running) : PROGRAM_INTERRUPTED;
        assert_int_equal(program_finish(running).exit_code, exit_code);
        check_text(output.text, "old");
        assert_int_equal(folder_entry_count(*state), 2);
    }
}

// The header's 44 bytes are followed by frames of 4.
static void a_file_of_3_gib_is_measured_and_is_known_as_an_input(void **state) {
    const test_path path = write_long_sound(*state, 44 + (3ULL << 30));
    assert_contains(run_bellcote("info", path.text).output, "Frames:   805306368 ");
    check_exit(run_bellcote("convert", path.text, "-o", path.text), 1, "also an input");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_and_version_go_to_standard_output),
        cmocka_unit_test(wrong_usage_exits_with_2),
        cmocka_unit_test(info_gives_the_facts),
        temp_folder_test(json_is_valid_whatever_a_label_holds),
        temp_folder_test(convert_keeps_samples_speakers_loops_and_markers),
        temp_folder_test(convert_keeps_the_lengths_of_regions),
        cmocka_unit_test(convert_warns_of_a_truncated_file),
        temp_folder_test(convert_writes_the_same_bytes_to_a_file_to_standard_output_and_to_a_pipe),
        temp_folder_test(convert_writes_through_a_link),
        temp_folder_test(a_failed_convert_leaves_the_old_file_alone),
        temp_folder_test(a_full_disk_leaves_the_old_file_alone),
        temp_folder_test(an_interrupted_convert_leaves_the_old_file_alone),
        temp_folder_test(a_file_of_3_gib_is_measured_and_is_known_as_an_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
