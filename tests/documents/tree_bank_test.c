// Trees in banks and scenes: what is refused, and the verbs.
// Needs: JSON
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
         "the input 0 comes after 1"},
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
        tree_test(the_depth_has_a_limit_also_through_other_cues),
        tree_test(cues_that_multiply_are_refused_at_once),
        temp_folder_test(a_scene_gives_voices_their_dials_and_releases_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
