// Regions, footsteps, entities and synthesized clips in JSON.
// Needs: JSON
#include "support/cue_rig.h"
#include "support/pack_project.h"
#include "support/scene_rig.h"

#define WORLD(gain, half_size, more)                                                                         \
    "{'version': 1, " RIG_CLIPS ", 'buses': {'cave': {'volume': 0.25}},"                                     \
    "'cues': {'tap': {'takes': ['quarter']}},"                                                               \
    "'regions': {'cave': {'bus': 'cave', 'position': [10, 0, 0], 'half_size': " half_size "}},"              \
    "'footsteps': {'surfaces': {'rock': {'step': 'tap'}}, 'fallback': 'rock', 'gain': " gain "},"            \
    "'entities': {'18446744073709551615': {'position': [8, 0, 0], 'source': "                                \
    "{'clip': 'half', 'loop': true, 'autoplay': true, 'gain': " gain "}}" more "}}"

static stage *open_mono(void) {
    bell_engine_options options = stage_defaults();
    options.channel_count = 1;
    stage *scene = stage_open_with(options);
    assert_ok(bell_set_listener(scene->engine, NULL));
    return scene;
}

static double settled(stage *scene) {
    stage_run(scene, 6 * TICK);
    return stage_at(scene, scene->frame_count - 1, 0);
}

static double own_step(stage *scene) {
    const double before = settled(scene);
    bell_step_options step = bell_step_defaults();
    step.local = true;
    bell_voice voice;
    assert_ok(bell_footsteps_play(scene->engine, (bell_vec3){0}, &step, &voice));
    const double level = settled(scene) - before;
    assert_ok(bell_voice_stop(scene->engine, voice, 0));
    return level;
}

static bell_entity_info entity_info(stage *scene, uint64_t entity) {
    bell_entity_info info = {.size = sizeof info};
    assert_ok(bell_entity_get_info(scene->engine, entity, &info));
    return info;
}

static void a_world_reloads_all_or_nothing(void **state) {
    stage *scene = open_mono();
    bell_bank bank;
    write_clips(*state);
    assert_ok(bell_bank_load(scene->engine, write_json(*state, "bank.json", WORLD("1", "[3, 1, 1]", "")).text,
                             NULL, &bank));
    assert_near(settled(scene), 0.5 * 0.25, 1e-6);
    assert_near(own_step(scene), 0.25, 1e-6);
    const bell_voice voice = entity_info(scene, UINT64_MAX).voice;

    // Only the commit finds that the last entity's loop lies past its take, when all else has been changed.
    write_json(*state, "bank.json",
               WORLD("0.5", "[1, 1, 1]",
                     ", '9': {'source': {'cue': 'tap', 'loop': true, 'loop_start': 5, 'autoplay': true}}"));
    assert_result(bell_bank_reload(scene->engine, bank), BELL_ERROR_ARGUMENT);
    assert_contains(bell_last_error(scene->engine)->message, "entities.9");
    assert_near(settled(scene), 0.5 * 0.25, 1e-6);
    assert_near(own_step(scene), 0.25, 1e-6);

    assert_ok(bell_entity_move(scene->engine, UINT64_MAX,
                               (const float[16]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 12, 0, 0, 1}, NULL));
    write_json(*state, "bank.json", WORLD("0.5", "[1, 1, 1]", ""));
    assert_ok(bell_bank_reload(scene->engine, bank));
    assert_near(settled(scene), 0.25, 1e-6);
    assert_near(own_step(scene), 0.125, 1e-6);
    assert_int_equal(entity_info(scene, UINT64_MAX).voice.id, voice.id);
    assert_near(entity_info(scene, UINT64_MAX).position.x, 12, 0);

    assert_ok(bell_bank_unload(scene->engine, bank));
    assert_near(settled(scene), 0, 0);
    assert_false(bell_region_exists(scene->engine, "cave"));
    assert_result(bell_footsteps_play(scene->engine, (bell_vec3){0}, NULL, NULL), BELL_ERROR_STATE);
    assert_int_equal(stage_status(scene).bus_count, 5);
    stage_close(scene);
}

static void every_problem_of_a_world_is_listed_with_its_place(void **state) {
    static const char *const expected[] = {
        "regions.a.bus: unknown bus \"sxf\"; the nearest is \"sfx\"",
        "regions.a.radius: is not for a box",
        "regions.b: \"forward\" and \"up\"",
        "regions.c: the transform flattens",
        "regions.d: a \"transform\" does not go with",
        "regions.e.listener.sfx.sends.ui: unknown send",
        "footsteps.surfaces.rock.hoof: unknown cue \"clop\"",
        "footsteps.surfaces.rock: the field \"step\" is missing",
        "footsteps.fallback: unknown surface \"rokc\"; the nearest is \"rock\"",
        "entities.bee: an entity's name must be its id",
        "entities.1.source: it needs exactly one of",
        "entities.2.source.file: ",
        "entities.3.source.guid: there is no pack",
    };
    const test_path path =
        write_json(*state, "bank.json",
                   "{'version': 1, 'buses': {'sfx': {}}, 'regions': {'a': {'bus': 'sxf', 'radius': 2}, 'b': "
                   "{'forward': [0, 0, 0]},"
                   "'c': {'transform': [0,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]},"
                   "'d': {'transform': [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1], 'position': [1, 2, 3]},"
                   "'e': {'listener': {'sfx': {'sends': {'ui': 1}}}}},"
                   "'footsteps': {'surfaces': {'rock': {'hoof': 'clop'}}, 'fallback': 'rokc'},"
                   "'entities': {'bee': {}, '1': {'source': {}}, '2': {'source': {'file': 'no.wav'}},"
                   "'3': {'source': {'guid': '" HIT_GUID "'}}}}");
    stage *scene = stage_open();
    problem_list problems = {0};
    bell_bank_options options = bell_bank_defaults();
    options.on_problem = list_problem;
    options.user = &problems;
    assert_int_not_equal(bell_bank_load(scene->engine, path.text, &options, NULL), BELL_OK);
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++)
        assert_contains(problems.text, expected[i]);
    assert_int_equal(problems.count, sizeof expected / sizeof *expected);
    stage_close(scene);
}

static void a_scene_steps_and_moves_its_regions(void **state) {
    // The region faces +X, so its long side lies along X.
    stage *scene = render_fields(
        *state,
        "'seconds': 1, 'channels': 1, 'buses': {'cave': {'volume': 0.25}},"
        "'profiles': {'flat': {'rolloff': 0}}, 'profile': 'flat',"
        "'cues': {'tap': {'takes': ['quarter']}, 'clop': {'takes': ['half']}},"
        "'footsteps': {'surfaces': {'rock': {'step': 'tap', 'hoof': 'clop'}}, 'gain': 1},"
        "'regions': {'cave': {'bus': 'cave', 'half_size': [1, 1, 9], 'forward': [1, 0, 0],"
        "'listener': {'master': {'trim': 2}}}},"
        "'timeline': [{'at': 0, 'step': 'rock', 'variant': 'hoof', 'position': [8, 0, 0]},"
        "{'at': 0.2, 'set_region': 'cave', 'position': [15, 0, 0]},"
        "{'at': 0.4, 'set_region': 'cave', 'enabled': false}, {'at': 0.6, 'step': 'rock', 'gain': 0.5}]");
    assert_near(stage_at(scene, 0, 0), 0.5 * 0.25 * 2, 1e-6);
    assert_near(stage_at(scene, RATE * 3 / 10, 0), 0.5 * 0.25, 1e-6);
    assert_near(stage_at(scene, RATE * 5 / 10, 0), 0.5, 1e-6);
    assert_near(stage_at(scene, RATE * 7 / 10, 0), 0.5 + 0.125, 1e-6);
    stage_close(scene);
}

static void a_clip_may_be_a_recipe(void **state) {
    stage *scene = open_mono();
    const test_path path = write_json(*state, "bank.json",
                                      "{'version': 1, 'clips': {'tone': {'recipe': {'layers': [{'freq': 500, "
                                      "'seconds': 0.5, 'decay': 'none'}]}}}}");
    bell_clip clip;
    assert_ok(bell_bank_load(scene->engine, path.text, NULL, NULL));
    assert_ok(bell_clip_find(scene->engine, "tone", &clip));
    stage_play(scene, clip, NULL);
    stage_run(scene, RATE);
    assert_near(stage_tone(scene, 0, 1000, RATE / 2 - 1000, 500), 0.2, 1e-3);
    assert_near(stage_peak(scene, 0, RATE / 2, RATE), 0, 0);
    stage_close(scene);
}

static bell_result load_entity(stage *scene, const char *folder, uint64_t entity, const char *text,
                               bell_entity_load_options options) {
    const test_path path = write_json(folder, "level.json", text);
    bell_document *document;
    assert_ok(bell_document_load(path.text, NULL, NULL, &document, NULL));
    options.path = path.text;
    const bell_result result =
        bell_entity_load(scene->engine, entity, bell_document_get_root(document), &options);
    bell_document_close(document);
    return result;
}

static void components_load_with_a_clip_that_arrives_later(void **state) {
    stage *scene = open_mono();
    bell_entity_load_options options = bell_entity_load_defaults();
    write_clips(*state);
    assert_ok(load_entity(scene, *state, 1, "{'listener': true, 'position': [1, 0, 0]}", options));
    options.transform = (const float[16]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 9, 0, 0, 1};
    assert_ok(load_entity(
        scene, *state, 2,
        "{'source': {'file': 'half.wav', 'autoplay': true, 'own_profile': {'reference_distance': 2}}}",
        options));
    const bell_entity_info info = entity_info(scene, 2);
    assert_true(info.is_waiting);
    assert_ok(bell_clips_wait(scene->engine, &info.clip, 1));
    assert_near(settled(scene), 0.5 * 2 / 8, 1e-6);

    assert_result(load_entity(scene, *state, 2, "{'source': {'file': 'half.wav', 'gian': 2}}", options),
                  BELL_ERROR_NOT_FOUND);
    assert_contains(bell_last_error(scene->engine)->message, "level.json: source: unknown field \"gian\"");
    assert_result(bell_entity_load(scene->engine, 2, NULL, NULL), BELL_ERROR_FORMAT);
    assert_near(settled(scene), 0.5 * 2 / 8, 1e-6);
    assert_ok(bell_entity_detach(scene->engine, 2));
    settled(scene);
    assert_int_equal(stage_status(scene).clip_count, 0);
    stage_close(scene);
}

static void components_load_with_a_clip_by_guid(void **state) {
    const project *it = *state;
    project_cook(it, 0);
    stage *scene = stage_open();
    bell_entity_load_options options = bell_entity_load_defaults();
    options.background = false;
    assert_ok(bell_pack_open(scene->engine, it->pack.text, &options.pack));
    assert_ok(load_entity(scene, it->root, 1,
                          "{'source': {'guid': '" HIT_GUID "', 'autoplay': true, 'spatial': false}}",
                          options));
    check_heard(scene, stage_run(scene, 4 * TICK), it->hit.text, 0, HIT_FRAMES);
    assert_result(load_entity(scene, it->root, 2, "{'source': {'guid': '" OTHER_GUID "'}}", options),
                  BELL_ERROR_NOT_FOUND);
    assert_ok(bell_pack_close(scene->engine, options.pack));
    stage_close(scene);
}

static void a_listener_may_look_along_its_up(void **state) {
    static const char *const banks[] = {
        "{'version': 1, 'entities': {'1': {'listener': true, 'forward': [0, -1, 0]}}}",
        "{'version': 1, 'entities': {'1': {'listener': true, 'forward': [0, 3, 0]}}}"};
    for (size_t i = 0; i < 2; i++) {
        stage *scene = stage_open();
        assert_ok(bell_set_panning(scene->engine, BELL_PANNING_EQUAL_POWER));
        assert_ok(bell_bank_load(scene->engine, write_json(*state, "bank.json", banks[i]).text, NULL, NULL));
        const bell_play_options right = play_at(1);
        stage_play(scene, stage_constant(scene, 0.5f, RATE), &right);
        assert_near(stage_settled(scene, RIGHT), 0.5, 1e-6);
        assert_near(stage_settled(scene, LEFT), 0, 1e-6);
        stage_close(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_folder_test(a_world_reloads_all_or_nothing),
        temp_folder_test(every_problem_of_a_world_is_listed_with_its_place),
        temp_folder_test(a_scene_steps_and_moves_its_regions),
        temp_folder_test(a_clip_may_be_a_recipe),
        temp_folder_test(components_load_with_a_clip_that_arrives_later),
        project_test(components_load_with_a_clip_by_guid),
        temp_folder_test(a_listener_may_look_along_its_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
