// Trees in banks and scenes: what is refused, and the verbs.
// Needs: JSON
#include "support/mocks/mock_files.h"
#include "support/tree_rig.h"

#define GOOD "{'clip': 'half', 'loop': true}"

static void expect_refusal(tree_rig *rig, const char *sound, const char *more, bell_result code,
                           const char *words) {
    assert_result(tree_try(rig, sound, more), code);
    assert_contains(bell_last_error(rig->engine)->message, words);
    const uint32_t first = stage_run(rig->scene, 2 * TICK);
    assert_level(rig->scene, first, first + 2 * TICK, 0.5);
}

static void a_bad_tree_is_refused_by_its_place_and_the_old_bank_stays(void **state) {
    tree_rig *rig = *state;
    tree_play(rig, GOOD, NULL);
    const struct {
        const char *sound, *more;
        bell_result code;
        const char *words;
    } cases[] = {
        {"{'cue': 'x'}", NULL, BELL_ERROR_ARGUMENT, "a cycle: \"x\" plays \"x\""},
        {"{'cue': 'y'}", ", 'y': {'sound': {'layers': [{'cue': 'x'}]}}}", BELL_ERROR_ARGUMENT, "a cycle"},
        {"{'cue': 'z'}", NULL, BELL_ERROR_NOT_FOUND, "cues.x.sound.cue: unknown cue \"z\""},
        {"{'scatter': " GOOD ", 'interval': 0.001}", NULL, BELL_ERROR_LIMIT,
         "too dense: it could start 1000 sounds a second, and the limit is 200"},
        {"{'scatter': " GOOD ", 'interval': 0}", NULL, BELL_ERROR_LIMIT, "too dense"},
        {"{'scatter': {'scatter': {'clip': 'half'}, 'interval': 0.05}}", NULL, BELL_ERROR_LIMIT, "too dense"},
        {"{'scatter': {'layers': [" GOOD "," GOOD "]}, 'max_sounds': 300}", NULL, BELL_ERROR_LIMIT,
         "600 sounds at once, and the limit is 512"},
        {"{'layers': [{'scatter': " GOOD "}, {'scatter': " GOOD ", 'interval': 0.001}]}", NULL,
         BELL_ERROR_LIMIT, "sound.layers[1]: a scatter is too dense"},
        {"{'scatter': " GOOD ", 'interval': 0.005, 'rate': 64}", NULL, BELL_ERROR_LIMIT,
         "12800 sounds a second"},
        {"{'layers': [{'scatter': " GOOD ", 'interval': 0.02, 'detune': {'random': [0, 1200]}}],"
         " 'rate': {'dial': 'd', 'curve': [[0, 1], [1, 3]]}}",
         NULL, BELL_ERROR_LIMIT, "300 sounds a second"},
        {"{'scatter': " GOOD ", 'interval': 0.01}, 'rate': 2, 'pitch_jitter': 0.5", NULL, BELL_ERROR_LIMIT,
         "300 sounds a second"},
        {"{'cue': 'y', 'rate': 4}", ", 'y': {'sound': {'scatter': " GOOD ", 'interval': 0.01}}}",
         BELL_ERROR_LIMIT, "400 sounds a second"},
        {"{'layers': [{'sequence': [{'clip': 'half', 'end': 0.0005}], 'loop': true}]}", NULL,
         BELL_ERROR_LIMIT,
         "sound.layers[0]: it repeats too fast: it could make 2000 passes a second, and the limit is 1000"},
        {"{'clip': 'half', 'end': 0.01, 'rate': 20, 'count': 5000}", NULL, BELL_ERROR_LIMIT, "2000 passes"},
        {"{'sequence': [{'clip': 'half', 'end': 0.0005}]}, 'loop': true", NULL, BELL_ERROR_LIMIT,
         "2000 passes"},
        {"{'layers': [{'random': [" GOOD "," GOOD "]}, " GOOD ", {'scatter': {'random': [" GOOD
         ", {'clip': 'half', 'start': 250}]}}]}",
         NULL, BELL_ERROR_ARGUMENT,
         "cue \"x\": sound.layers[2].scatter.random[1]: start is 250 s, but the clip lasts 1 s"},
        {"{'file': 'half.wav', 'start': {'random': [0, 250]}}", NULL, BELL_ERROR_ARGUMENT,
         "start can be 250 s"},
        {"{'clip': 'half', 'loop': true, 'loop_start': 1}", NULL, BELL_ERROR_ARGUMENT,
         "loop_start is 1 s, but"},
        {"{'dial': 'd', 'switch': [{'clip': 'half', 'from': 0}, {'clip': 'half', 'from': -0.0}]}", NULL,
         BELL_ERROR_EXISTS, "sound.switch[1]: two children of the switch on \"d\" are from 0"},
        {"{'layers': [{'random': [{'clip': 'half', 'weight': 0}]}, " GOOD "]}", NULL, BELL_ERROR_ARGUMENT,
         "sound.layers[0]: every child of the random has a weight of 0"},
        {"{'clip': 'half', 'volume': 1}", NULL, BELL_ERROR_NOT_FOUND, "the nearest is \"gain\""},
        {"{'clip': 'half', 'pitch': 1}", NULL, BELL_ERROR_NOT_FOUND, "the nearest is \"rate\""},
        {"{'clip': 'half', 'sends': [{'to': 'ui', 'gain': {'random': [1, 0]}}]}", NULL, BELL_ERROR_ARGUMENT,
         "sound: sends[0].gain: a random range"},
        {"{}", NULL, BELL_ERROR_FORMAT, "cues.x.sound: it does not say what to play"},
        {"{'clip': 'half', 'cue': 'x'}", NULL, BELL_ERROR_FORMAT, "more than one thing"},
        {"{'layers': []}", NULL, BELL_ERROR_LIMIT, "at least 1"},
        {"{'layers': [" GOOD ", {'clip': 'hlf'}]}", NULL, BELL_ERROR_NOT_FOUND,
         "sound.layers[1].clip: unknown clip \"hlf\"; the nearest is \"half\""},
        {"{'layers': [{'clip': 'half', 'weight': 2}]}", NULL, BELL_ERROR_ARGUMENT,
         "sound.layers[0]: weight is for a child of a random"},
        {"{'layers': [" GOOD "], 'start': 1}", NULL, BELL_ERROR_ARGUMENT, "start is for a clip"},
        {"{'clip': 'half', 'start': 0.5, 'end': 0.2}", NULL, BELL_ERROR_ARGUMENT, "not before the end"},
        {"{'clip': 'half', 'gain': {'random': [2, 1]}}", NULL, BELL_ERROR_ARGUMENT, "from 2 down to 1"},
        {"{'clip': 'half', 'rate': {'dial': 'd', 'curve': [[0, 0]]}}", NULL, BELL_ERROR_ARGUMENT,
         "rate is 0"},
        {"{'clip': 'half', 'gain': {'dial': 'd', 'curve': [[1, 0], [0, 1]]}}", NULL, BELL_ERROR_ARGUMENT,
         "sound: gain: the input 0 comes after 1"},
        {"{'clip': 'half', 'gain': {'dial': 'd', 'curve': [[0, 0, 'smoth']]}}", NULL, BELL_ERROR_ARGUMENT,
         "the nearest is \"smooth\""},
        {"{'clip': 'half', 'gain': {'dial': 'e', 'curve': [[0, 0]]}}", NULL, BELL_ERROR_NOT_FOUND,
         "unknown dial \"e\""},
        {"{'clip': 'half', 'gain': {'dial': 'd'}}", NULL, BELL_ERROR_FORMAT, "a \"dial\" and a \"curve\""},
        {"{'clip': 'half', 'effects': [{'type': 'reverb', 'decay': {'dial': 'd', 'curve': [[0, 1]]}}]}", NULL,
         BELL_ERROR_ARGUMENT, "does not ramp"},
        {"{'switch': [" GOOD "]}", NULL, BELL_ERROR_FORMAT, "needs the \"dial\""},
        {"{'switch': [" GOOD "," GOOD "], 'dial': 'd'}", NULL, BELL_ERROR_EXISTS, "for any value"},
        {"{'switch': [{'clip': 'half', 'when': 'gras'}], 'dial': 'd'}",
         "}, 'dials': {'d': {'states': ['grass']}}", BELL_ERROR_NOT_FOUND, "the nearest is \"grass\""},
        {"{'file': 'missing.wav'}", NULL, BELL_ERROR_NOT_FOUND, "cues.x.sound.file"},
        {GOOD ", 'file': 'half.wav'", NULL, BELL_ERROR_FORMAT, "it has a \"sound\", and also"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_refusal(rig, cases[i].sound, cases[i].more, cases[i].code, cases[i].words);
    assert_result(tree_try(rig, "{'clip': 'half', 'bus': 'ui'}", NULL), BELL_ERROR_NOT_FOUND);
    assert_null(strstr(bell_last_error(rig->engine)->message, "nearest"));
}

static void what_lies_just_within_the_limits_is_taken(void **state) {
    const char *const sounds[] = {
        "{'clip': 'half', 'start': {'random': [0, 1]}}",
        "{'scatter': " GOOD ", 'interval': 0.01, 'rate': 2}",
        "{'scatter': " GOOD ", 'interval': 0.2, 'count': 10, 'rate': 64}",
        "{'clip': 'half', 'end': 0.0005, 'loop': true}",
        "{'sequence': [{'clip': 'half', 'end': 0.0005}, {'clip': 'half', 'end': 0.0005}], 'loop': true}",
        "{'sequence': [{'clip': 'half', 'end': 0.0005, 'delay': 0.1}], 'loop': true}",
        "{'random': [{'clip': 'half', 'weight': {'dial': 'd', 'curve': [[0, 0], [1, 1]]}}]}",
    };
    for (size_t i = 0; i < sizeof sounds / sizeof *sounds; i++)
        tree_load(*state, sounds[i], NULL);
}

static void the_shortest_pass_repeats_with_no_gap(void **state) {
    tree_rig *rig = *state;
    tree_play(rig, "{'sequence': [{'clip': 'half', 'end': 0.001}], 'loop': true}", NULL);
    const uint32_t first = stage_run(rig->scene, 2 * RATE);
    assert_level(rig->scene, first + TICK, first + 2 * RATE, 0.5);
}

static void keep_failure(bell_engine *engine, const bell_event *event, void *error) {
    (void)engine;
    if (event->reason == BELL_END_FAILED)
        *(bell_error *)error = *event->error;
}

static void a_start_past_a_clip_that_loads_later_fails_the_voice(void **state) {
    tree_rig *rig = *state;
    bell_error error = {0};
    assert_ok(bell_subscribe(rig->engine, BELL_EVENT_VOICE_ENDED, keep_failure, &error));
    write_level(rig->folder, "late.wav", 0.5f, RATE);
    bell_clip_options options = bell_clip_defaults();
    options.on_demand = true;
    bell_node_options node = bell_node_defaults(BELL_NODE_CLIP);
    node.start_seconds = 250;
    assert_ok(bell_clip_load(rig->engine, path_join(rig->folder, "late.wav").text, &options, &node.clip));
    bell_cue_options cue = bell_cue_defaults();
    cue.sound = &node;
    assert_ok(bell_cue_declare(rig->engine, "late", &cue));
    cue_play(rig->scene, "late", NULL);
    AWAIT((stage_run(rig->scene, TICK), error.code != BELL_OK));
    assert_contains(error.message, "start is 250 s, but the clip lasts 1 s");
    assert_result(bell_cue_play(rig->engine, "late", NULL, NULL), BELL_ERROR_ARGUMENT);
    assert_ok(bell_unsubscribe(rig->engine, BELL_EVENT_VOICE_ENDED, keep_failure, &error));
}

static void a_draft_takes_its_clips_as_it_is_declared(void **state) {
    tree_rig *rig = *state;
    bell_node_options node = bell_node_defaults(BELL_NODE_CLIP);
    node.clip.id = 2;
    bell_tree_draft *early, *draft;
    assert_ok(bell_kit_draft_tree(rig->engine, &node, &early));
    assert_ok(bell_kit_draft_tree(rig->engine, &node, &draft));
    tree_load(rig, GOOD, NULL);
    bell_clip clips[2];
    assert_ok(bell_clip_find(rig->engine, "half", &clips[0]));
    assert_ok(bell_clip_find(rig->engine, "quarter", &clips[1]));
    const bell_cue_options options = bell_cue_defaults();
    const bell_cue_declaration declaration = {"drafted", &options};
    assert_result(bell_kit_declare_drafts(rig->engine, &declaration, &early, 1, clips, 1),
                  BELL_ERROR_ARGUMENT);
    bell_kit_free_draft(rig->engine, early);
    assert_false(bell_cue_exists(rig->engine, "drafted"));
    assert_ok(bell_kit_declare_drafts(rig->engine, &declaration, &draft, 1, clips, 2));
    assert_null(draft);
    cue_play(rig->scene, "drafted", NULL);
    assert_near(stage_settled(rig->scene, 0), 0.25, 0);
}

static void nest(char *text, int depth, const char *leaf) {
    text[0] = 0;
    for (int i = 1; i < depth; i++)
        text += sprintf(text, "{'layers': [");
    text += sprintf(text, "%s", leaf);
    for (int i = 1; i < depth; i++)
        text += sprintf(text, "]}");
}

static void the_depth_has_a_limit_also_through_other_cues(void **state) {
    tree_rig *rig = *state;
    static char text[16384];
    nest(text, BELL_MAX_TREE_DEPTH, GOOD);
    tree_play(rig, text, NULL);
    nest(text, BELL_MAX_TREE_DEPTH + 1, GOOD);
    expect_refusal(rig, text, NULL, BELL_ERROR_LIMIT, "cues.x: the tree is too deep: the limit is 32");
    nest(text, 1000, GOOD);
    expect_refusal(rig, text, NULL, BELL_ERROR_LIMIT, "too deep");
    nest(text, BELL_MAX_TREE_DEPTH, "{'cue': 'y'}");
    expect_refusal(rig, text, ", 'y': {'sound': " GOOD "}}", BELL_ERROR_LIMIT, "too deep");
    bell_node_options node = bell_node_defaults(BELL_NODE_LAYERS);
    node.nodes = &node;
    node.node_count = 1;
    bell_cue_options cue = bell_cue_defaults();
    cue.sound = &node;
    assert_result(bell_cue_check(&cue, NULL), BELL_ERROR_LIMIT);
}

// Each cue plays the next three times, which makes millions of ways down to the last.
static void cues_that_multiply_are_refused_at_once(void **state) {
    tree_rig *rig = *state;
    tree_play(rig, GOOD, NULL);
    char more[4096], *end = more;
    for (int i = 0; i < 15; i++)
        end +=
            sprintf(end, ", 'c%d': {'sound': {'layers': [{'cue': 'c%d'}, {'cue': 'c%d'}, {'cue': 'c%d'}]}}",
                    i, i + 1, i + 1, i + 1);
    sprintf(end, ", 'c15': {'takes': ['half']}}");
    expect_refusal(rig, "{'cue': 'c0'}", more, BELL_ERROR_LIMIT, "sounds at once");
}

static void a_scene_gives_voices_their_dials_and_releases_them(void **state) {
    write_clips(*state);
    const test_path path =
        write_json(*state, "scene.json",
                   "{'version': 1, 'seconds': 2, 'channels': 1," RIG_CLIPS
                   ", 'dials': {'d': {'value': 1}, 'ground': {'states': ['mud', 'ice']}}, 'cues': {"
                   "'gun': {'sound': {'sequence': [{'clip': 'half', 'end': 0.1, 'loop': true, 'gain': "
                   "{'dial': 'd', 'curve': [[0, 0], [1, 1]]}}, {'clip': 'short'}]}},"
                   "'step': {'sound': {'dial': 'ground', 'switch': [{'clip': 'half', 'end': 0.1, 'when': "
                   "'mud'}, {'clip': 'quarter', 'end': 0.1, 'when': 'ice'}]}}},"
                   "'timeline': [{'at': 0.01, 'play': 'gun', 'key': 'k', 'dials': {'d': 0.5}}, {'at': 0.3, "
                   "'set': 'k', 'dials': {'d': 0.25}}, {'at': 0.55, 'release': 'k'},"
                   "{'at': 1, 'play': 'step', 'dials': {'ground': 'ice'}}, {'at': 1.2, 'play': 'step'}, "
                   "{'at': 1.4, 'set_dial': 'ground', 'value': 'ice'}, {'at': 1.4, 'play': 'step'}]}");
    stage *scene = render_file(path.text, 1024, BELL_ISA_BEST),
          *again = render_file(path.text, 77, BELL_ISA_SCALAR);
    assert_level(scene, 480, 14300, 0.25);
    assert_level(scene, 15000, 29280, 0.125);
    assert_stairs(scene, 29280, 0, 4800);
    assert_level(scene, 48000, 52800, 0.25);
    assert_level(scene, 57600, 62400, 0.5);
    assert_level(scene, 67200, 72000, 0.25);
    assert_true(stages_difference(scene, again, 0) == 0);
    stage_close(scene);
    stage_close(again);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        tree_test(a_bad_tree_is_refused_by_its_place_and_the_old_bank_stays),
        tree_test(what_lies_just_within_the_limits_is_taken),
        tree_test(the_shortest_pass_repeats_with_no_gap),
        tree_test(a_start_past_a_clip_that_loads_later_fails_the_voice),
        tree_test(a_draft_takes_its_clips_as_it_is_declared),
        tree_test(the_depth_has_a_limit_also_through_other_cues),
        tree_test(cues_that_multiply_are_refused_at_once),
        temp_folder_test(a_scene_gives_voices_their_dials_and_releases_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
