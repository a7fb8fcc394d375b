// What is said about a bad bank or scene, before anything is rendered.
// Needs: JSON
#include "support/scene_rig.h"

#include <stdio.h>

static problem_list problems_of(const char *folder, const char *text) {
    const test_path path = write_json(folder, "bad.json", text);
    problem_list problems = {0};
    bell_scene_options options = bell_scene_defaults();
    options.on_problem = list_problem;
    options.user = &problems;
    bell_scene *scene;
    bell_error error;
    assert_int_not_equal(bell_scene_open(path.text, &options, &scene, &error), BELL_OK);
    assert_null(scene);
    assert_contains(error.message, "bad.json: ");
    assert_memory_equal(problems.text, error.message, strlen(error.message));
    return problems;
}

#define ACTION(fields) "'timeline': [{'at': 0, 'play': 'half', 'key': 'fan'}, {" fields "}]"
#define EFFECT(fields) "'buses': {'b': {'effects': [{" fields "}]}}"

static const char *const mistakes[][2] = {
    {"'timelin': []", "bad.json: unknown field \"timelin\"; the nearest is \"timeline\""},
    {"'rate': 44100.5", "rate: is 44100.5, but must be a whole number from 8000 to 192000"},
    {"'channels': 3", "channels: is 3, but must be 1, 2, 4, 6 or 8"},
    {"'timeline': {}", "timeline: is an object, but must be an array"},
    {"'listener': {'forward': [0, 0, 0]}", "listener: "},
    {"'hrtf': 'head.sofa'", "hrtf: "},
    {"'pack': 'nowhere'", "pack: "},
    {ACTION("'at': 1, 'play': 'half', 'gian': 1"),
     "timeline[1]: unknown field \"gian\"; the nearest is \"gain\""},
    {ACTION("'at': 1, 'ply': 'half', 'gain': 1"),
     "timeline[1]: unknown field \"ply\"; the nearest is \"play\""},
    {ACTION("'at': 1, 'play': 'hlaf'"),
     "timeline[1].play: unknown cue or clip \"hlaf\"; the nearest is \"half\""},
    {ACTION("'at': 1, 'stop': 'fun'"), "timeline[1].stop: unknown key \"fun\"; the nearest is \"fan\""},
    {ACTION("'at': 1, 'stop': 'fan', 'resampler': 'cubic'"), "\"resampler\", which is for \"play\""},
    {ACTION("'at': 1, 'set': 'fan', 'key': 'fun'"), "it sets \"fan\", but its \"key\" is \"fun\""},
    {ACTION("'at': -1, 'stop': 'fan'"), "timeline[1].at: is -1, but must be from 0"},
    {ACTION("'stop': 'fan'"), "timeline[1]: the field \"at\" is missing"},
    {ACTION("'at': 1"), "timeline[1]: it does not say what to do"},
    {ACTION("'at': 1, 'stop': 'fan', 'pause': 'fan'"), "both \"stop\" and \"pause\""},
    {ACTION("'at': 1, 'seek': 'fan', 'to': -2"), "timeline[1].to: is -2"},
    {ACTION("'at': 1, 'set': 'fan', 'gain': '1'"), "timeline[1].gain: is a string, but must be a number"},
    {ACTION("'at': 1, 'set': 'fan', 'gain': 1e300"), "is 1e+300, but must be from 0 to 1000"},
    {ACTION("'at': 1, 'set': 'fan', 'loop': 1"), "is a number, but must be true or false"},
    {ACTION("'at': 1, 'set': 'fan', 'position': [1, 2]"), "position: has 2 items, but must be [x, y, z]"},
    {ACTION("'at': 1, 'set': 'fan', 'position': [1, null, 2]"), "position[1]: is null"},
    {ACTION("'at': 1, 'set': 'fan', 'position': [1, 1, 2], 'pan': 1"), "both \"pan\" and \"position\""},
    {ACTION("'at': 1, 'set': 'fan', 'panning': 'equalpower'"), "the nearest is \"equal_power\""},
    {ACTION("'at': 1, 'set': 'fan', 'bus': 'musik'"), "unknown bus \"musik\"; the nearest is \"music\""},
    {ACTION("'at': 1, 'set': 'fan', 'routes': [{'bus': 'ui', 'weight': 0.6}, {'bus': 'sfx', 'weight': 0.6}]"),
     "sum to 1.2"},
    {ACTION("'at': 1, 'set': 'fan', 'loop_start': 0.5, 'loop_end': 0.2"), "the loop is empty"},
    {ACTION("'at': 1, 'play': 'half', 'loop': true, 'loop_start': 2"), "is 2 s, but the clip lasts 1 s"},
    {ACTION("'at': 1, 'play': 'half', 'minor': true"), "minor: is for cues"},
    {ACTION("'at': 1, 'set_effect': 'e', 'key': 'fan'"), "unknown effect \"e\""},
    {ACTION("'at': 1, 'set_effect': 'e', 'bus': 'sfx'"), "unknown effect \"e\""},
    {ACTION("'at': 1, 'set_listener': {'forward': [0, 0, 0]}"), "timeline[1].set_listener: "},
    {ACTION("'at': 1, 'snapshot': 'wet'"), "unknown snapshot \"wet\""},
    {EFFECT("'type': 'revreb'"),
     "buses.b.effects[0].type: unknown effect type \"revreb\"; the nearest is \"reverb\""},
    {EFFECT("'type': 'lowpass', 'freq': 9"), "unknown field \"freq\"; the nearest is \"frequency\""},
    {EFFECT("'type': 'iir', 'numerator': [1], 'denominator': [1, -2]"), "unstable"},
    {EFFECT("'type': 'convolution'"), "the field \"response\" is missing"},
    {EFFECT("'type': 'gain', 'name': 'a'}, {'type': 'pan', 'name': 'a'"), "effects[1]: an earlier effect"},
    {"'buses': {'a': {'parent': 'b'}, 'b': {'sends': [{'to': 'a'}]}}", "buses.b.sends[0]: it makes a cycle"},
    {"'buses': {'master': {'sends': [{'to': 'ui'}]}}", "buses: "},
    {"'buses': {'master': {'parent': 'ui'}}", "the master has no parent"},
    {"'buses': {'': {}}", "the name is empty"},
    {EFFECT("'type': 'reverb', 'name': 'r'") ", 'snapshots': {'s': {'buses': {'b': {'effects': {'r': "
                                             "{'decay': 1}}}}}}",
     "snapshots.s.buses.b.effects.r.decay: a snapshot cannot blend it"},
    {"'profiles': {'p': {'curve': 'linear', 'max_distance': 0.5}}", "profiles.p: max_distance is 0.5"},
    {"'cues': {'c': {'recipe': {'layers': [{'wave': 'sqare'}]}}}",
     "cues.c.recipe.layers[0].wave: unknown choice"},
    {"'cues': {'c': {'recipe': {'layers': [{'wave': 'tri'}]}}}", "the nearest is \"triangle\""},
    {"'cues': {'c': {'recipe': {'layers': [{'seconds': 50, 'delay': 50}]}}}",
     "cues.c.recipe.layers[0]: delay"},
    {"'cues': {'c': {'file': 'gone.wav'}}", "gone.wav: cannot open"},
    {"'cues': {'c': {'takes': ['stars']}}",
     "cues.c.takes[0]: unknown clip \"stars\"; the nearest is \"stairs\""},
};

static void each_mistake_gets_one_message_with_its_place_and_cause(void **state) {
    write_clips(*state);
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        char text[1024];
        snprintf(text, sizeof text, "{'version': 1, 'seconds': 2, " RIG_CLIPS ", %s}", mistakes[i][0]);
        const problem_list problems = problems_of(*state, text);
        assert_contains(problems.text, mistakes[i][1]);
        if (problems.count != 1)
            fail_msg("%s", problems.text);
    }
}

static void a_missing_or_newer_version_is_refused(void **state) {
    problem_list problems = problems_of(*state, "{'seconds': 1}");
    assert_contains(problems.text, "the field \"version\" is missing");
    problems = problems_of(*state, "{'version': 2, 'what_comes_next': 1}");
    assert_contains(problems.text, "version: is 2, but the newest");
    assert_int_equal(problems.count, 1);
    problems = problems_of(*state, "[]");
    assert_contains(problems.text, "must be a JSON object");
}

static void every_problem_is_listed_and_not_only_the_first(void **state) {
    const problem_list problems = problems_of(
        *state,
        "{'version': 1, 'seconds': true, 'clips': {'a': {'file': 'a.wav'}, 'b': {'file': 'b.wav'}, 'c': 7},"
        "'buses': {'x': {'parent': 'x', 'volum': 1}}, 'timeline': [3, {'at': 0, 'stop': 'k'}]}");
    const char *const places[] = {
        "seconds: ",        "clips.a.file: ", "clips.b.file: ", "clips.c: ",
        "buses.x.parent: ", "buses.x: ",      "timeline[0]: ",  "timeline[1].stop: "};
    for (int i = 0; i < 8; i++)
        assert_contains(problems.text, places[i]);
    assert_int_equal(problems.count, 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_folder_test(each_mistake_gets_one_message_with_its_place_and_cause),
        temp_folder_test(a_missing_or_newer_version_is_refused),
        temp_folder_test(every_problem_is_listed_and_not_only_the_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
