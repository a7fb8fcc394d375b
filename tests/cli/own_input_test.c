// No command writes over a file that it reads, by any name.
// Needs: JSON
#include "support/decoded.h"
#include "support/file_names.h"
#include "support/program.h"
#include "support/scene_rig.h"

static test_path copy_in(const char *folder, const char *name, const char *from) {
    const test_path path = path_join(folder, name);
    file_copy(from, path.text);
    return path;
}

// Runs the words, which end with NULL, and checks that they are refused and leave `kept` as it was. With
// `appends`, their standard output is added to it.
static void check_refused(const char *kept, bool appends, const char *const *words) {
    const file_content before = file_read(kept);
    const program_result result =
        program_finish(appends ? program_start_into(file_open(kept, "a+b"), words) : program_start(words));
    assert_int_equal(result.exit_code, 1);
    assert_contains(result.errors, " input");
    const file_content after = file_read(kept);
    assert_int_equal(after.byte_count, before.byte_count);
    assert_memory_equal(after.bytes, before.bytes, before.byte_count);
    free(before.bytes);
    free(after.bytes);
}

#define REFUSES(kept, ...) check_refused(kept, false, (const char *[]){BELLCOTE_PROGRAM, __VA_ARGS__, NULL})

static void check_both_ways(const char *input, const char *other) {
    REFUSES(input, "convert", input, "-o", other);
    REFUSES(input, "convert", other, "-o", input);
}

static void convert_knows_its_input_by_any_name(void **state) {
    const test_path input = copy_in(*state, "in.wav", AUDIO_FILES "wav/s16.wav");
    folder_make(path_join(*state, "below").text);
    hard_link_make(input.text, path_join(*state, "hard").text);
    const char *const names[] = {"in.wav", "below/.././in.wav", "hard"};
    for (int i = 0; i < 3; i++)
        check_both_ways(input.text, path_join(*state, names[i]).text);
    check_refused(input.text, true,
                  (const char *[]){BELLCOTE_PROGRAM, "convert", input.text, "-o", "-", NULL});
}

static void convert_knows_its_input_through_a_link(void **state) {
    const test_path input = copy_in(*state, "in.wav", AUDIO_FILES "wav/s16.wav"),
                    link = path_join(*state, "soft");
    symbolic_link_make("in.wav", link.text, false);
    check_both_ways(input.text, link.text);
}

static void replay_and_hrtf_keep_their_inputs(void **state) {
    const test_path capture = copy_in(*state, "game", TEST_DATA "/capture/version-1.bellcap");
    REFUSES(capture.text, "replay", capture.text, "-o", capture.text);
    skip_without(SOFA);
    const test_path head = copy_in(*state, "head", TEST_DATA "/sofa/netcdf_plain.sofa");
    REFUSES(head.text, "hrtf", head.text, "-o", head.text);
}

static void render_keeps_all_that_its_scene_and_banks_name(void **state) {
    folder_make(path_join(*state, "sounds").text);
    const char *const names[] = {"sounds/hum.wav", "sounds/unplayed.wav", "sounds/hit_2.wav",
                                 "sounds/bank.json", "scene.json"};
    for (int i = 0; i < 3; i++)
        copy_in(*state, names[i], AUDIO_FILES "wav/s16.wav");
    write_json(*state, names[3],
               "{'version': 1, 'tracks': {'theme': {'file': 'unplayed.wav'}}, 'cues': {'hit': {}}, 'takes': "
               "{'folder': '.'}}");
    const test_path scene = write_json(*state, names[4],
                                       "{'version': 1, 'seconds': 0.01, 'banks': ['sounds/bank.json'], "
                                       "'clips': {'hum': {'file': 'sounds\\\\hum.wav'}}}");
    const test_path output = path_join(*state, "sounds/out.wav");
    for (int i = 0; i < 5; i++) {
        const test_path input = path_join(*state, names[i]);
        REFUSES(input.text, "render", scene.text, "-o", input.text);
        assert_int_equal(run_bellcote("render", scene.text, "-o", output.text).exit_code, 0);
    }
    REFUSES(scene.text, "render", scene.text, "-o", output.text, "--picture", scene.text);
}

static void cook_takes_no_source_from_among_the_files_that_it_sweeps(void **state) {
    folder_make(path_join(*state, "artifacts").text);
    const test_path source = copy_in(*state, "artifacts/.bellcote-take", AUDIO_FILES "wav/s16.wav");
    REFUSES(source.text, "cook", source.text, "-o", *state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_folder_test(convert_knows_its_input_by_any_name),
        temp_folder_test(convert_knows_its_input_through_a_link),
        temp_folder_test(replay_and_hrtf_keep_their_inputs),
        temp_folder_test(render_keeps_all_that_its_scene_and_banks_name),
        temp_folder_test(cook_takes_no_source_from_among_the_files_that_it_sweeps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
