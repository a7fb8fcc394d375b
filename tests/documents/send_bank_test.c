// Voices' sends and ducks in banks and scenes.
// Needs: JSON
#include "support/scene_rig.h"

#include <stdio.h>

#define HALL "'buses': {'hall': {}}, 'panning': 'equal_power', "

static void a_scenes_sends_lie_over_the_cues(void **state) {
    write_clips(*state);
    stage *scene = render_fields(
        *state,
        HALL "'seconds': 0.6, 'cues': {'hum': {'takes': ['half'], 'sends': [{'to': 'ui', 'gain': 0.1}]}},"
             "'timeline': [{'at': 0, 'play': 'hum', 'key': 'k', 'position': [-10, 0, 0],"
             "              'sends': [{'to': 'hall', 'gain': 0.5, 'pre_fader': true}]},"
             "  {'at': 0.2, 'set': 'k', 'sends': [{'to': 'hall', 'pre_fader': false}], 'fade': 0.1},"
             "  {'at': 0.4, 'set': 'k', 'sends': []}]");
    assert_near(stage_at(scene, 0, LEFT), 0.5 * (0.1 + 0.01 + 0.5), 1e-6);
    assert_near(stage_at(scene, RATE / 4, LEFT), 0.5 * (0.1 + 0.01 + 0.3), 0.005);
    assert_near(stage_at(scene, RATE * 35 / 100, LEFT), 0.5 * (0.1 + 0.01 + 0.1), 1e-6);
    assert_near(stage_at(scene, RATE / 2, LEFT), 0.5 * (0.1 + 0.01), 1e-6);
    stage_close(scene);
}

static void a_set_leaves_the_sends_that_it_does_not_name(void **state) {
    write_clips(*state);
    stage *scene = render_fields(
        *state, HALL "'seconds': 0.8, 'timeline': ["
                     "  {'at': 0, 'play': 'half', 'key': 'k', 'sends': [{'to': 'hall', 'gain': 0.25}]},"
                     "  {'at': 0.2, 'set': 'k', 'sends': [{'to': 'ui', 'gain': 0.125}]},"
                     "  {'at': 0.4, 'set': 'k', 'sends': [{'to': 'hall', 'gain': 0.5}]},"
                     "  {'at': 0.6, 'set': 'k', 'sends': [{'to': 'ui', 'gain': 0}]}]");
    const double gains[] = {1.25, 1.375, 1.625, 1.5};
    for (uint32_t i = 0; i < 4; i++)
        assert_near(stage_at(scene, RATE / 10 + i * RATE / 5, LEFT), 0.5 * gains[i], 1e-6);
    stage_close(scene);
}

static test_path write_bank(const char *folder, double send, double depth) {
    char text[1024];
    snprintf(
        text, sizeof text,
        "{'version': 1, " RIG_CLIPS
        ", 'buses': {'hall': {}, 'aside': {'volume': 0}, 'voice': {'parent': 'aside'},"
        " 'music': {'effects': [{'type': 'duck', 'side_chain': 'voice', 'depth': %g}]}},"
        " 'cues': {'hum': {'takes': ['quarter'], 'sends': [{'to': 'hall', 'gain': %g}]},"
        "          'line': {'takes': ['half'], 'bus': 'voice', 'gain': 0.01, 'loop': true}},"
        " 'entities': {'1': {'source': {'clip': 'half', 'loop': true, 'spatial': false, 'autoplay': true,"
        "                               'bus': 'music', 'sends': [{'to': 'hall', 'gain': %g}]}}}}",
        depth, send, send);
    return write_json(folder, "bank.json", text);
}

static float level_of(stage *scene) {
    stage_run(scene, RATE / 2);
    return stage_at(scene, scene->frame_count - 1, LEFT);
}

static void a_reload_changes_sends_and_the_depth_of_a_duck(void **state) {
    stage *scene = stage_open();
    bell_bank bank;
    write_clips(*state);
    assert_ok(bell_bank_load(scene->engine, write_bank(*state, 0.5, 6).text, NULL, &bank));
    assert_near(level_of(scene), 0.5 * 1.5, 1e-6);
    assert_ok(bell_cue_play(scene->engine, "line", NULL, NULL));
    assert_near(level_of(scene), 0.5 * 1.5 * pow(10, -6 / 20.0), 1e-6);
    write_bank(*state, 0.25, 20);
    assert_ok(bell_bank_reload(scene->engine, bank));
    assert_ok(bell_cue_play(scene->engine, "hum", NULL, NULL));
    assert_near(level_of(scene), (0.5 * 0.1 + 0.25) * 1.25, 1e-6);

    assert_ok(bell_bank_unload(scene->engine, bank));
    stage_run(scene, RATE);
    assert_int_equal(bell_kit_find_bus(scene->engine, "hall").id, 0);
    stage_close(scene);
}

static void mistakes_are_named(void **state) {
    stage *scene = stage_open();
    problem_list problems = {0};
    bell_bank_options options = bell_bank_defaults();
    options.on_problem = list_problem;
    options.user = &problems;
    const test_path path = write_json(
        *state, "bank.json",
        "{'version': 1, 'cues': {'a': {'sends': [{'to': 'musc'}, {'to': 'ui'}, {'to': 'ui'}]}},"
        " 'buses': {'ui': {'effects': [{'type': 'duck'}]},"
        "           'guns': {'parent': 'sfx', 'effects': [{'type': 'duck', 'side_chain': 'sfx'}]}}}");
    assert_int_not_equal(bell_bank_load(scene->engine, path.text, &options, &(bell_bank){0}), BELL_OK);
    assert_contains(problems.text, "\"musc\"");
    assert_contains(problems.text, "send 1 also goes to \"ui\"");
    assert_contains(problems.text, "a duck needs a \"side_chain\"");
    assert_contains(problems.text, "\"guns\" is heard in \"sfx\", so it would duck under itself");
    stage_close(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_folder_test(a_scenes_sends_lie_over_the_cues),
        temp_folder_test(a_set_leaves_the_sends_that_it_does_not_name),
        temp_folder_test(a_reload_changes_sends_and_the_depth_of_a_duck),
        temp_folder_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
