// Tracks and dials in banks, and their actions in scenes.
// Needs: JSON
#include "support/scene_rig.h"

#define SONG                                                                                                 \
    "'tracks': {'song': {'bpm': 240, 'beats_per_bar': 2, 'stems': [{'name': 'low', 'file': 'stairs.wav'},"   \
    "{'name': 'high', 'clip': 'quarter', 'gain': 0}]}}"

static void a_scene_changes_tracks_on_the_bar(void **state) {
    stage *scene = render_fields(
        *state,
        "'seconds': 2," SONG ", 'timeline': [{'at': 0.01, 'play_music': 'song'},"
        "{'at': 0.1, 'set_stem': 'high', 'gain': 1}, {'at': 0.3, 'play_stinger': 'short', 'sync': 'beat'},"
        "{'at': 0.7, 'play_music': 'half', 'sync': 'bar', 'crossfade': 0, 'gain': 0.5},"
        "{'at': 1.2, 'pause_music': true}, {'at': 1.3, 'pause_music': false},"
        "{'at': 1.5001, 'stop_music': 'music', 'fade': 0}]");
    assert_near(stage_at(scene, 479, LEFT), 0, 0);
    assert_near(stage_at(scene, 480, LEFT), STAIR(0), 0);
    assert_near(stage_at(scene, 480 + 23999, LEFT), 0.25 + STAIR(23999), 0);
    assert_near(stage_at(scene, 480 + 24000, LEFT), 0.25 + STAIR(24000) + STAIR(0), 0);
    assert_near(stage_at(scene, 480 + 47999, LEFT), 0.25 + STAIR(47999), 0);
    assert_near(stage_at(scene, 480 + 48000, LEFT), 0.25, 0);
    assert_near(stage_at(scene, 60000, LEFT), 0, 0);
    assert_near(stage_at(scene, 72004, LEFT), 0.25, 0);
    assert_near(stage_at(scene, 72005, LEFT), 0, 0);
    stage_close(scene);
}

static void a_scenes_music_names_its_curves_as_a_play_does(void **state) {
    stage *scene = render_fields(
        *state, "'seconds': 1, 'timeline': [{'at': 0, 'play_music': 'half'},"
                "{'at': 0.1, 'play_music': 'quarter', 'crossfade': 0.2, 'crossfade_curve': 'linear'},"
                "{'at': 0.4, 'stop_music': 'music', 'fade': 0.2, 'fade_curve': 'linear'},"
                "{'at': 0.7, 'play_stinger': 'half', 'fade_in': 0.2, 'fade_curve': 'linear'}]");
    assert_near(stage_at(scene, RATE * 2 / 10, LEFT), (0.5 + 0.25) / 2, 1e-4);
    assert_near(stage_at(scene, RATE * 5 / 10, LEFT), 0.25 / 2, 1e-4);
    assert_near(stage_at(scene, RATE * 8 / 10, LEFT), 0.5 / 2, 1e-4);
    stage_close(scene);
}

static void a_scene_seeks_and_turns_a_dial(void **state) {
    stage *scene = render_fields(
        *state,
        "'seconds': 1, 'tracks': {'pad': {'stems': [{'name': 'a', 'clip': 'half'}]}},"
        "'dials': {'x': {'value': 1, 'ease': 0.4, 'drives': [{'stem': 'a', 'curve': [[0, 0], [1, 1]]}]}},"
        "'timeline': [{'at': 0, 'play_music': 'pad'}, {'at': 0.2, 'set_dial': 'x', 'value': 0},"
        "{'at': 0.7, 'play_music': 'stairs', 'channel': 'b'},"
        "{'at': 0.8, 'seek_music': 'b', 'to': 0.5, 'fade': 0}]");
    assert_near(stage_at(scene, 9000, LEFT), 0.5, 0);
    assert_near(stage_at(scene, 19200, LEFT), 0.25, 0.03);
    assert_near(stage_at(scene, 32000, LEFT), 0, 0);
    assert_near(stage_at(scene, 38400, LEFT), STAIR(24000), 0);
    stage_close(scene);
}

static void a_scene_has_intros_markers_transitions_and_playlists(void **state) {
    stage *scene = render_fields(
        *state, "'seconds': 3, 'tracks': {"
                "'calm': {'intro': 'short.wav', 'clip': 'half', 'bpm': 240, 'markers': [{'label': 'out', "
                "'bar': 1, 'beat': 3}],"
                "'transitions': [{'to': '*', 'marker': 'out', 'bridge': 'short.wav', 'entry_marker': 'in', "
                "'crossfade': 0}]},"
                "'fight': {'stems': [{'name': 'a', 'intro_clip': 'quarter', 'file': 'stairs.wav'}],"
                "'markers': [{'label': 'in', 'at': 0.75}]},"
                "'radio': {'playlist': ['short', 'quarter', 'half'], 'gap': 0.125}},"
                "'timeline': [{'at': 0, 'play_music': 'calm'}, {'at': 0.2, 'play_music': 'fight'},"
                "{'at': 1, 'play_music': 'radio', 'crossfade': 0}, {'at': 1.5, 'skip_music': 'music', "
                "'crossfade': 0},"
                "{'at': 2, 'stop_music': 'music', 'bridge': 'short', 'fade': 0}]");
    const struct {
        uint32_t from, to;
        float level; ///< Negative for the staircase.
    } parts[] = {{0, 4800, -1},        {4800, 24000, 0.5f}, {24000, 28800, -1}, {28800, 40800, 0.25f},
                 {40800, 48000, -1},   {48000, 52800, -1},  {52800, 58800, 0},  {58800, 72000, 0.25f},
                 {72000, 96000, 0.5f}, {96000, 100800, -1}, {100800, 144000, 0}};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        for (uint32_t frame = parts[i].from; frame < parts[i].to; frame++)
            assert_near(stage_at(scene, frame, LEFT),
                        parts[i].level < 0 ? STAIR(frame - parts[i].from) : parts[i].level, 0);
    stage_close(scene);
}

static void a_reload_changes_a_playlist_and_a_bad_one_changes_nothing(void **state) {
    stage *scene = stage_open();
    bell_bank bank;
    write_clips(*state);
#define RADIO(fields)                                                                                        \
    "{'version': 1, " RIG_CLIPS ", 'tracks': {'t': {'clip': 'half'}, 'radio': {" fields "}}}"
    assert_ok(bell_bank_load(scene->engine,
                             write_json(*state, "b.json", RADIO("'playlist': ['short', 'half']")).text, NULL,
                             &bank));
    assert_ok(bell_music_play(scene->engine, NULL, "radio", NULL));
    stage_run(scene, TICK);
    write_json(*state, "b.json", RADIO("'playlist': ['short', 'quarter.wav']"));
    assert_ok(bell_bank_reload(scene->engine, bank));
    const char *const cases[][2] = {
        {RADIO("'playlist': ['shrot']"), "playlist[0]"},
        {RADIO("'playlist': ['t', 'gone.ogg']"), "playlist[1]"},
        {RADIO("'playlist': ['radio']"), "a part of another playlist"},
        {RADIO("'playlist': ['t'], 'gap': 1, 'crossfade': 1"), "either a gap or a crossfade"},
        {RADIO("'playlist': ['t'], 'transitions': [{'from': 't', 'marker': 'm'}]"), "track \"t\""},
        {RADIO("'playlist': ['t'], 'transitions': [{'sync': 'bar'}]"), "either a \"to\" or"},
        {RADIO("'playlist': ['t'], 'transitions': [{'to': '*', 'bridge': 'x'}]"), "transitions[0].bridge"},
        {RADIO("'clip': 'half', 'markers': [{'label': 'm'}]"), "markers[0]: it needs"},
        {RADIO("'clip': 'half', 'markers': [{'label': 'm', 'bar': 2}]"), "there is no tempo"},
        {RADIO("'clip': 'half', 'exit_marker': 'm'"), "marker"},
        {RADIO("'clip': 'half', 'intro': 'gone.wav'"), "gone.wav"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_json(*state, "b.json", cases[i][0]);
        assert_int_not_equal(bell_bank_reload(scene->engine, bank), BELL_OK);
        assert_contains(bell_last_error(scene->engine)->message, cases[i][1]);
    }
    stage_run(scene, RATE / 4);
    assert_near(stage_at(scene, 4799, LEFT), STAIR(4799), 0);
    assert_near(stage_at(scene, 4800, LEFT), 0.25, 0);
    stage_close(scene);
}

#define BANK(track, top)                                                                                     \
    "{'version': 1, " RIG_CLIPS ", 'tracks': {'t': " track "},"                                              \
    "'dials': {'x': {'drives': [{'key_gain': 'music', 'curve': [[0, 0], [1, " top "]]}]}}}"

static float settle(stage *scene) {
    stage_run(scene, 3 * TICK);
    return stage_at(scene, scene->frame_count - 1, LEFT);
}

static void a_reload_keeps_the_music_and_the_value_and_is_all_or_nothing(void **state) {
    stage *scene = stage_open();
    bell_engine *engine = scene->engine;
    bell_bank bank;
    write_clips(*state);
    assert_ok(bell_bank_load(engine, write_json(*state, "b.json", BANK("{'file': 'half.wav'}", "1")).text,
                             NULL, &bank));
    assert_ok(bell_music_play(engine, NULL, "t", NULL));
    assert_ok(bell_dial_set(engine, "x", 0.5f, BELL_INHERIT));
    assert_near(settle(scene), 0.25, 0);

    write_json(*state, "b.json", BANK("{'clip': 'quarter'}", "3"));
    assert_ok(bell_bank_reload(engine, bank));
    assert_near(settle(scene), 0.75, 0);

    write_json(*state, "b.json",
               BANK("{'stems': [{'name': 'a', 'clip': 'half'}, {'name': 'b', 'clip': 'short'}]}", "1"));
    assert_result(bell_bank_reload(engine, bank), BELL_ERROR_FORMAT);
    assert_contains(bell_last_error(engine)->message, "the stem \"b\" has 4800 frames");
    bell_music_options again = bell_music_defaults();
    again.restart = true;
    again.crossfade_seconds = 0;
    assert_ok(bell_music_play(engine, NULL, "t", &again));
    assert_near(settle(scene), 0.375, 0);

    assert_true(bell_track_exists(engine, "t"));
    assert_ok(bell_bank_unload(engine, bank));
    assert_near(settle(scene), 0.25, 0);
    assert_int_equal(bell_list_dials(engine, NULL, 0), 0);
    assert_false(bell_track_exists(engine, "t"));
    assert_result(bell_track_remove(engine, "t"), BELL_ERROR_NOT_FOUND);
    stage_close(scene);
}

static void every_problem_is_listed_with_its_place(void **state) {
    stage *scene = stage_open();
    problem_list problems = {0};
    bell_bank_options options = bell_bank_defaults();
    options.on_problem = list_problem;
    options.user = &problems;
    write_clips(*state);
    const test_path path =
        write_json(*state, "b.json",
                   "{'version': 1, 'cues': {'engine': {'file': 'half.wav'}},"
                   "'buses': {'music': {'effects': [{'type': 'lowpass', 'name': 'dull'}, {'type': 'gain', "
                   "'name': 'g'}]}},"
                   "'tracks': {'a': {}, 'b': {'file': 'gone.wav', 'bpm': 0}, 'c': {'stems': [{'name': "
                   "'drums', 'file': 'half.wav'},"
                   "{'name': 'drums'}]}}, 'dials': {'x': {'drives': [{'curve': [[0, 0]]}, {'cue_rate': "
                   "'egnine', 'curve': [[0, 1]]},"
                   "{'key_gain': 'k', 'curve': [[1, 0], [0, 0]]}, {'stem': 'drms', 'curve': [[0, 0]]},"
                   "{'effect': 'dull', 'bus': 'music', 'parameter': 'frequncy', 'curve': [[0, 100]]},"
                   "{'effect': 'dul', 'bus': 'music', 'parameter': 'frequency', 'curve': [[0, 100]]},"
                   "{'effect': 'g', 'bus': 'music', 'parameter': 'frequency', 'curve': [[0, 100]]},"
                   "{'key_gain': 'k', 'curve': [[1]]}]}}}");
    assert_int_not_equal(bell_bank_load(scene->engine, path.text, &options, NULL), BELL_OK);
    const char *const expected[] = {"tracks.a: it needs one of",
                                    "gone.wav",
                                    "tracks.b.bpm",
                                    "an earlier stem",
                                    "stems[1]: it needs either",
                                    "drives[0]: it must name",
                                    "\"engine\"",
                                    "drives[2]: the input 0",
                                    "\"drums\"",
                                    "\"frequency\"",
                                    "\"dull\"",
                                    "a gain effect has no frequency",
                                    "drives[7].curve[0]"};
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++)
        assert_contains(problems.text, expected[i]);
    assert_int_equal(problems.count, sizeof expected / sizeof *expected);
    stage_close(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_folder_test(a_scene_changes_tracks_on_the_bar),
        temp_folder_test(a_scenes_music_names_its_curves_as_a_play_does),
        temp_folder_test(a_scene_seeks_and_turns_a_dial),
        temp_folder_test(a_reload_keeps_the_music_and_the_value_and_is_all_or_nothing),
        temp_folder_test(a_scene_has_intros_markers_transitions_and_playlists),
        temp_folder_test(a_reload_changes_a_playlist_and_a_bad_one_changes_nothing),
        temp_folder_test(every_problem_is_listed_with_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
