// Lines, translations and markers in banks and scenes, and banks of very many streams.
// Needs: JSON
#include "support/line_log.h"
#include "support/made_file.h"
#include "support/mocks/memory_files.h"
#include "support/mocks/mock_files.h"
#include "support/scene_rig.h"

enum {
    MANY = 20000
};

static bell_bank load(stage *scene, const char *folder, const char *name, const char *text) {
    bell_bank bank;
    assert_ok(bell_bank_load(scene->engine, write_json(folder, name, text).text, NULL, &bank));
    return bank;
}

static void write_languages(const char *folder) {
    folder_make(path_join(folder, "en").text);
    folder_make(path_join(folder, "fr").text);
    write_level(folder, "en/hi.wav", 0.5f, 4800);
    write_level(folder, "en/bye.wav", 0.125f, 4800);
    write_level(folder, "fr/hi.wav", 0.25f, 4800);
}

#define LINES                                                                                                \
    "'dialogue': {'fallback': 'en'}, 'lines': {'bye': {'file': '{language}/bye.wav', 'text': 'Bye'},"        \
    "'hi': {'file': '{language}/hi.wav', 'text': 'Hi', 'markers': [{'at': 0.05, 'label': 'i'}]}}"
#define FRENCH "'translations': {'fr': {'hi': {'text': 'Salut', 'markers': [{'at': 0, 'label': 's'}]}}}"

static void a_scene_says_lines_in_two_languages(void **state) {
    write_languages(*state);
    const test_path path = write_json(
        *state, "scene.json",
        "{'version': 1, 'seconds': 1, 'channels': 1," LINES "," FRENCH ","
        "'clips': {'end': {'file': 'en/bye.wav', 'markers': [{'at': 0.099, 'label': 'last'}]}}, 'timeline': ["
        "{'at': 0.01, 'say': 'hi'}, {'at': 0.02, 'say': 'hi'}, {'at': 0.02, 'say': 'bye', 'expiry': 0.05},"
        "{'at': 0.05, 'set_language': 'fr'}, {'at': 0.5, 'say': 'bye'}, {'at': 0.55, 'stop_dialogue': "
        "'dialogue'},"
        "{'at': 0.9, 'play': 'end'}]}");
    line_log log = {0};
    bell_scene_options options = bell_scene_defaults();
    options.on_engine = line_log_start;
    options.user = &log;
    bell_scene *scene;
    static float samples[RATE];
    assert_ok(bell_scene_open(path.text, &options, &scene, NULL));
    assert_ok(bell_scene_render(scene, samples, RATE, NULL));
    bell_scene_close(scene);
    assert_string_equal(log.text, "+hi:Hi @i xbye/expired -hi/finished +hi:Salut @s -hi/finished +bye:Bye "
                                  "-bye/stopped @last ");
    assert_true(samples[479] == 0 && samples[480] == 0.5f && log.frames[1] == 480 + 2400);
    assert_true(samples[log.frames[5]] == 0.25f && samples[24000] == 0.125f);
    assert_between(log.frames[5], 480 + 4800, 480 + 4800 + 640);
    stage *again = render_file(path.text, 77, BELL_ISA_BEST);
    assert_memory_equal(again->samples, samples, sizeof samples);
    stage_close(again);
}

static void a_scene_stops_every_queue(void **state) {
    write_languages(*state);
    stage *scene =
        render_fields(*state, LINES ", 'seconds': 0.2, 'timeline': [{'at': 0, 'say': 'hi'},"
                                    "{'at': 0, 'say': 'hi'}, {'at': 0, 'say': 'bye', 'queue': 'radio'},"
                                    "{'at': 0.02, 'stop_dialogue': '*'}]");
    assert_near(stage_at(scene, 480, LEFT), 0.5 + 0.125, 0);
    assert_near(stage_peak(scene, LEFT, 3840, RATE / 5), 0, 0);
    stage_close(scene);
}

static void a_language_has_a_bank_and_a_reload_keeps_the_players_choice(void **state) {
    write_languages(*state);
    stage *scene = stage_open();
    bell_engine *engine = scene->engine;
    line_log log = {0};
    line_log_start(engine, &log);
    const bell_bank french = load(scene, *state, "fr.json", "{'version': 1," FRENCH "}");
    const bell_bank lines = load(scene, *state, "lines.json", "{'version': 1," LINES "}");
    assert_result(bell_bank_load(engine, path_join(*state, "fr.json").text, NULL, NULL), BELL_ERROR_EXISTS);
    assert_ok(bell_set_language(engine, "fr"));
    for (int i = 0; i < 3; i++)
        assert_ok(bell_say(engine, "hi", NULL, NULL));
    stage_run(scene, TICK);
    write_json(*state, "fr.json", "{'version': 1, 'translations': {'fr': {'hi': {'text': 'Bonjour'}}}}");
    assert_ok(bell_bank_reload(engine, french));
    assert_ok(bell_bank_reload(engine, lines));
    stage_run(scene, 8 * TICK);
    assert_ok(bell_bank_unload(engine, french));
    stage_run(scene, 16 * TICK);
    assert_string_equal(log.text,
                        "+hi:Salut @s -hi/finished +hi:Bonjour @i -hi/finished +hi:Hi @i -hi/finished ");
    assert_near(stage_peak(scene, LEFT, 0, scene->frame_count), 0.25, 0);

    problem_list problems = {0};
    assert_ok(bell_lines_check(engine, list_problem, &problems));
    assert_contains(problems.text, "fr/bye.wav");
    assert_contains(problems.text, "the fallback stands in");
    file_write(path_join(*state, "en/bye.wav").text, "junk", 4);
    assert_true(bell_lines_check(engine, NULL, NULL) != BELL_OK);
    assert_contains(bell_last_error(engine)->message, "en/bye.wav");
    assert_ok(bell_bank_unload(engine, lines));
    assert_false(bell_line_exists(engine, "hi", NULL));
    stage_close(scene);
}

static void mistakes_are_named(void **state) {
    static const char *const cases[][2] = {
        {"{'version': 1, 'dialogue': {'language': '../x'}}", "dialogue.language: the language is \"../x\""},
        {"{'version': 1, 'translations': {'a/b': {}}}", "only letters"},
        {"{'version': 1, 'translations': {'fr': {'a': {'priority': 1}}}}", "unknown field \"priority\""},
        {"{'version': 1, 'lines': {'a': {'file': 'a', 'sound': 'b'}}}", "both"},
        {"{'version': 1, 'lines': {'a': {'bus': 'vioce'}}}", "\"voice\""},
        {"{'version': 1, 'lines': {'a': {'markers': [{'at': -1, 'label': 'x'}]}}}", "markers[0].at"},
    };
    stage *scene = stage_open();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_true(
            bell_bank_load(scene->engine, write_json(*state, "a.json", cases[i][0]).text, NULL, NULL));
        assert_contains(bell_last_error(scene->engine)->message, cases[i][1]);
    }
    stage_close(scene);
}

static void a_banks_markers_join_the_files_and_reload(void **state) {
    const file_content cue = made_wav_chunk("cue ", JOIN(LITTLE(1, 4), LITTLE(1, 4), LITTLE(2400, 4),
                                                         TEXT("data"), made_zeros(8), LITTLE(2400, 4)));
    const file_content label =
        made_wav_chunk("LIST", JOIN(TEXT("adtl"), made_wav_chunk("labl", JOIN(LITTLE(1, 4), TEXT("own\0")))));
    const file_content wav = made_wav(made_wav_format(1, 1, 2, 16), made_zeros(9600), JOIN(cue, label));
    file_write(path_join(*state, "a.wav").text, wav.bytes, wav.byte_count);
    free(wav.bytes);
    stage *scene = stage_open();
    line_log log = {0};
    line_log_start(scene->engine, &log);
    const bell_bank bank = load(scene, *state, "a.json",
                                "{'version': 1, 'clips': {'a': {'file': 'a.wav', 'markers': ["
                                "{'at': 0.09, 'label': 'late'}, {'at': 0.01, 'label': 'early'}]}}}");
    bell_clip clip;
    assert_ok(bell_clip_find(scene->engine, "a", &clip));
    stage_loop(scene, clip);
    stage_run(scene, 6 * TICK);
    write_json(*state, "a.json", "{'version': 1, 'clips': {'a': {'file': 'a.wav'}}}");
    assert_ok(bell_bank_reload(scene->engine, bank));
    stage_run(scene, 6 * TICK);
    assert_string_equal(log.text, "@early @own @late @own ");
    stage_close(scene);
}

static size_t write_section(char *text, const char *name, const char *before, const char *after) {
    size_t length = (size_t)sprintf(text, ", \"%s\": {", name);
    for (int i = 0; i < MANY; i++)
        length += (size_t)sprintf(text + length, "%s\"%d\": {%s%d%s}", i ? "," : "", i, before, i, after);
    return length + (size_t)sprintf(text + length, "}");
}

static void load_many_lines(const char *folder, bool background) {
    char *text = malloc((size_t)MANY * 200);
    size_t length = (size_t)sprintf(text, "{\"version\": 1");
    length += write_section(text + length, "lines", "\"file\": \"", ".wav\"");
    length += write_section(text + length, "clips", "\"stream\": true, \"file\": \"", ".wav\"");
    length += write_section(text + length, "cues", "\"takes\": [\"", "\"]");
    text[length++] = '}';
    write_level(folder, "7.wav", 0.25f, RATE);
    const shelf_file files[] = {{"bank.json", text, length},
                                shelf_copy("7.wav", path_join(folder, "7.wav").text)};
    file_shelf shelf;
    shelf_init(&shelf, files, 2);
    shelf.folder = "bank.json"; // So the opens of all other files are counted.
    bell_engine_options options = stage_defaults();
    options.file_system = &shelf.file_system;
    stage *scene = stage_open_with(options);
    bell_bank_options rereading = bell_bank_defaults();
    rereading.reread_audio = true;
    rereading.background = background;
    bell_bank bank;
    assert_ok(bell_bank_load(scene->engine, "bank.json", &rereading, &bank));
    assert_ok(bell_bank_wait(scene->engine, bank));
    assert_ok(bell_bank_reload(scene->engine, bank));
    assert_ok(bell_bank_wait(scene->engine, bank));
    stage_update(scene);
    assert_int_equal(shelf.stray_count, 0);

    assert_ok(bell_say(scene->engine, "7", NULL, NULL));
    assert_ok(bell_cue_play(scene->engine, "7", NULL, NULL));
    stage_run(scene, TICK);
    assert_near(stage_at(scene, 0, LEFT), 0.5, 0);
    assert_between(shelf.stray_count, 1, 4);
    assert_true(bell_cue_play(scene->engine, "8", NULL, NULL) != BELL_OK);
    assert_contains(bell_last_error(scene->engine)->message, "8.wav");
    stage_close(scene);
    free(text);
    free((void *)files[1].bytes);
}

static void a_bank_of_many_lines_opens_only_what_is_played(void **state) {
    load_many_lines(*state, false);
    load_many_lines(*state, true);
}

static bell_clip_state state_of(stage *scene, const char *name) {
    bell_clip clip;
    assert_ok(bell_clip_find(scene->engine, name, &clip));
    return stage_clip(scene, clip).state;
}

static void a_background_bank_reads_only_what_is_wanted_or_was_opened(void **state) {
    write_languages(*state);
    stage *scene = stage_open();
    bell_engine *engine = scene->engine;
    bell_bank_options options = bell_bank_defaults();
    options.background = options.reread_audio = true;
    const test_path lazy =
        write_json(*state, "a.json",
                   "{'version': 1, 'clips': {'hi': {'file': 'en/hi.wav', 'on_demand': true},"
                   "'bye': {'file': 'en/bye.wav', 'on_demand': true}, 'lost': {'file': 'lost.wav', "
                   "'on_demand': true}}}");
    const test_path eager =
        write_json(*state, "b.json", "{'version': 1, 'clips': {'now': {'file': 'en/bye.wav'}}}");
    bell_bank banks[2];
    for (int i = 0; i < 2; i++) {
        assert_ok(bell_bank_load(engine, i ? eager.text : lazy.text, &options, &banks[i]));
        assert_ok(bell_bank_wait(engine, banks[i]));
    }
    assert_true(state_of(scene, "hi") == BELL_CLIP_UNOPENED && state_of(scene, "now") == BELL_CLIP_READY);
    bell_clip clip;
    assert_ok(bell_clip_find(engine, "hi", &clip));
    assert_ok(bell_clip_open(engine, clip));
    write_level(*state, "en/hi.wav", 0.5f, 960);
    assert_ok(bell_bank_reload(engine, banks[0]));
    assert_ok(bell_bank_wait(engine, banks[0]));
    assert_int_equal(stage_clip(scene, clip).frame_count, 960);
    assert_int_equal(state_of(scene, "lost"), BELL_CLIP_UNOPENED);
    stage_close(scene);
}

static void a_scene_sounds_the_same_on_demand(void **state) {
    stage *scenes[2];
    for (int on_demand = 0; on_demand < 2; on_demand++) {
        char text[1024];
        const char *flag = on_demand ? "true" : "false";
        snprintf(text, sizeof text,
                 "{'version': 1, 'seconds': 1, 'clips': {'a': {'file': 'stairs.wav', 'stream': true, "
                 "'on_demand': %s},"
                 "'b': {'file': 'half.wav', 'stream': true, 'on_demand': %s},"
                 "'m': {'file': 'quarter.wav', 'stream': true, 'on_demand': %s}}, 'cues': {'c': {'takes': "
                 "['a', 'b']}},"
                 "'timeline': [{'at': 0.011, 'play': 'c'}, {'at': 0.2, 'play': 'c'}, {'at': 0.3, "
                 "'play_music': 'm'},"
                 "{'at': 0.4, 'play': 'a', 'loop': true, 'loop_end': 0.1}]}",
                 flag, flag, flag);
        write_clips(*state);
        scenes[on_demand] = render_file(write_json(*state, "a.json", text).text, 512, BELL_ISA_BEST);
    }
    assert_at_least(stage_peak(scenes[1], LEFT, 0, RATE), 0.75);
    assert_memory_equal(scenes[0]->samples, scenes[1]->samples, sizeof(float) * 2 * RATE);
    stage_close(scenes[0]);
    stage_close(scenes[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_folder_test(a_scene_says_lines_in_two_languages),
        temp_folder_test(a_scene_stops_every_queue),
        temp_folder_test(a_language_has_a_bank_and_a_reload_keeps_the_players_choice),
        temp_folder_test(mistakes_are_named),
        temp_folder_test(a_banks_markers_join_the_files_and_reload),
        temp_folder_test(a_bank_of_many_lines_opens_only_what_is_played),
        temp_folder_test(a_background_bank_reads_only_what_is_wanted_or_was_opened),
        temp_folder_test(a_scene_sounds_the_same_on_demand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
