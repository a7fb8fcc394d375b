// Every command takes paths in any script and of any length, and a pack has the same names on every system.
// Needs: JSON
#include "support/decoded.h"
#include "support/pack_project.h"
#include "support/scene_rig.h"

#include <jansson.h>

#define ODD "音 é 🔔 звук"

// Of more than 260 characters.
static test_path make_deep_folder(const char *root) {
    test_path path = path_join(root, ODD);
    folder_make(path.text);
    for (int i = 0; i < 5; i++) {
        path = path_join(path.text, "a folder with a name of more than fifty-two characters");
        folder_make(path.text);
    }
    return path;
}

static void check_done(program_result result, const char *words) {
    if (result.exit_code != 0)
        fail_msg("it exited with %d: %s", result.exit_code, result.errors);
    assert_contains(result.output, words);
}

static void check_level(const char *path, float level) {
    decoded *sound = decode_path(path);
    assert_int_equal(sound->facts->frame_count, 4800);
    assert_near(sound->samples[2400], level, 1e-6);
    decoded_free(sound);
}

static void sounds_and_scenes_are_read_and_written(void **state) {
    const test_path deep = make_deep_folder(*state), sound = path_join(deep.text, ODD ".wav"),
                    output = path_join(deep.text, "出力.wav"), picture = path_join(deep.text, "絵.png");
    write_level(deep.text, ODD ".wav", 0.25f, 4800);
    check_done(run_bellcote("info", sound.text), "Frames:   4800 ");
    check_done(run_bellcote("convert", sound.text, "-o", output.text), "");
    check_level(output.text, 0.25f);

    const test_path scene =
        write_json(deep.text, ODD ".json",
                   "{'version': 1, 'seconds': 0.1, 'clips': {'a': {'file': '" ODD ".wav'}},"
                   "'timeline': [{'at': 0, 'play': 'a', 'gain': 2}]}");
    check_done(run_bellcote("check", scene.text), ODD ".json: no problems\n");
    check_done(run_bellcote("render", scene.text, "-o", output.text, "--picture", picture.text), "");
    check_level(output.text, 0.5f);
    assert_int_equal(folder_entry_count(deep.text), 4);
    assert_contains(run_bellcote("render", scene.text, "-o", sound.text).errors,
                    ODD ".wav: the output is also an input");
}

static void captures_and_heads_are_too(void **state) {
    const test_path deep = make_deep_folder(*state), input = path_join(deep.text, ODD),
                    output = path_join(deep.text, "出力");
    file_copy(TEST_DATA "/capture/version-1.bellcap", input.text);
    check_done(run_bellcote("replay", input.text, "-o", output.text), "Replayed");
    decoded_free(decode_path(output.text));
    skip_without(SOFA);
    file_copy(TEST_DATA "/sofa/netcdf_plain.sofa", input.text);
    check_done(run_bellcote("hrtf", input.text, "-o", output.text), "");
    const test_path scene = write_json(deep.text, "a.json", "{'version': 1, 'seconds': 1, 'hrtf': '出力'}");
    check_done(run_bellcote("check", scene.text), "no problems");
}

static json_t *read_json(const char *folder, const char *name) {
    const file_content content = file_read(path_join(folder, name).text);
    assert_null(strpbrk((const char *)content.bytes, "\r\\"));
    json_t *root = json_loads((const char *)content.bytes, 0, NULL);
    free(content.bytes);
    return root;
}

// In the order of their UTF-8, which is not that of their UTF-16, nor one that ignores letter case.
static void a_pack_has_the_same_names_on_every_system(void **state) {
    static const char *const names[] = {"B.wav", "_.wav", "a.wav", "é/b.wav", "ｚ.wav", "🔔.wav"};
    const test_path deep = make_deep_folder(*state), audio = path_join(deep.text, "音"),
                    pack = path_join(deep.text, "new/パック");
    folder_make(audio.text);
    folder_make(path_join(audio.text, "é").text);
    for (int i = 0; i < 6; i++)
        noise_file_write(path_join(audio.text, names[i]).text, 100, i);
    check_done(run_bellcote("cook", audio.text, "-o", pack.text, "--encoding", "pcm"), "6 cooked");
    check_done(run_bellcote("cook", audio.text, "-o", pack.text, "--encoding", "pcm"), "6 unchanged");
    assert_null(strstr(run_bellcote("verify", pack.text).output, "unknown"));
    assert_int_equal(folder_entry_count(pack.text), 3);

    json_t *index = read_json(pack.text, BELL_PACK_INDEX), *assets = json_object_get(index, "assets");
    for (int i = 0; i < 6; i++)
        assert_string_equal(json_string_value(json_object_get(json_array_get(assets, i), "name")), names[i]);
    char name[128];
    snprintf(name, sizeof name, "receipts/%s.json", json_string_value(json_object_get(index, "receipts")));
    json_t *receipts = read_json(pack.text, name);
    assert_string_equal(json_string_value(json_array_get(json_object_get(receipts, "sources"), 0)),
                        "../../音");
    json_decref(receipts);
    json_decref(index);
    json_decref(read_json(audio.text, "🔔.wav.cook.json"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_folder_test(sounds_and_scenes_are_read_and_written),
        temp_folder_test(captures_and_heads_are_too),
        temp_folder_test(a_pack_has_the_same_names_on_every_system),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
