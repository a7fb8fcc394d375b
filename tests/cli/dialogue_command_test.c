// `bellcote check` on files that a game opens late, and `bellcote render --events`.
// Needs: JSON
#include "support/program.h"
#include "support/scene_rig.h"

static void check_opens_what_loading_leaves_alone(void **state) {
    write_level(*state, "en.wav", 0.5f, 4800);
    const file_content whole = file_read(path_join(*state, "en.wav").text);
    file_write(path_join(*state, "cut.wav").text, whole.bytes, whole.byte_count / 2);
    free(whole.bytes);
    test_path bank = write_json(
        *state, "a.json",
        "{'version': 1, 'dialogue': {'fallback': 'en'}, 'lines': {'a': {'file': '{language}.wav'}},"
        "'clips': {'c': {'file': 'cut.wav', 'stream': true, 'on_demand': true}}}");
    program_result result = run_bellcote("check", bank.text, "--language", "fr");
    assert_int_equal(result.exit_code, 0);
    assert_contains(result.errors, "fr.wav");
    assert_contains(result.errors, "warning: c: ");

    const char *const bad[] = {
        "{'version': 1, 'lines': {'a': {'file': 'lost.wav'}}}",
        "{'version': 1, 'clips': {'a': {'file': 'lost.wav', 'on_demand': true}}}",
        "{'version': 1, 'seconds': 1, 'translations': {'fr': {'a': {'file': 'lost.wav'}}}}"};
    for (size_t i = 0; i < 3; i++) {
        bank = write_json(*state, "a.json", bad[i]);
        result = run_bellcote("check", bank.text);
        assert_int_equal(result.exit_code, 1);
        assert_contains(result.errors, "lost.wav");
    }
}

static void render_prints_events_and_warns_of_a_lost_line(void **state) {
    write_level(*state, "a.wav", 0.5f, 4800);
    const test_path wav = path_join(*state, "out.wav");
    const test_path scene = write_json(*state, "a.json",
                                       "{'version': 1, 'seconds': 2, 'lines': {'a': {'file': 'a.wav', "
                                       "'markers': [{'at': 0.05, 'label': 'm'}]},"
                                       "'b': {'file': 'lost.wav', 'text': 'x\\ny'}}, 'timeline': [{'at': "
                                       "0.1, 'say': 'a'}, {'at': 0.5, 'say': 'b'}]}");
    const program_result result = run_bellcote("render", scene.text, "-o", wav.text, "--events");
    assert_int_equal(result.exit_code, 0);
    assert_contains(result.output, "0.10000 line_started \"a\"\n0.15000 marker \"m\"\n");
    assert_contains(result.output, "0.50000 line_started \"b\" text \"x\\u000ay\"\n");
    assert_contains(result.output, "line_ended \"b\" failed\n");
    assert_contains(result.errors, "lost.wav");
}

static void render_prints_each_track_of_a_playlist(void **state) {
    write_level(*state, "a.wav", 0.5f, 4800);
    const test_path wav = path_join(*state, "out.wav");
    const test_path scene = write_json(*state, "a.json",
                                       "{'version': 1, 'seconds': 1, 'tracks': {'a': {'file': 'a.wav'},"
                                       "'list': {'playlist': ['a.wav', 'a'], 'loop': false}},"
                                       "'timeline': [{'at': 0, 'play_music': 'list'}]}");
    const program_result result = run_bellcote("render", scene.text, "-o", wav.text, "--events");
    assert_contains(result.output,
                    "a.wav\" channel \"music\"\n0.10000 music_started \"a\" channel \"music\"\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_folder_test(check_opens_what_loading_leaves_alone),
        temp_folder_test(render_prints_events_and_warns_of_a_lost_line),
        temp_folder_test(render_prints_each_track_of_a_playlist),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
