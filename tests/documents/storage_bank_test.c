// "storage" in banks and scenes.
// Needs: JSON OPUS
#include "support/pack_project.h"
#include "support/scene_rig.h"

static void write_sounds(const char *folder) {
    for (char name[] = "a.opus"; name[0] <= 'k'; name[0]++)
        file_copy(TEST_DATA "/long-audio/speech.opus", path_join(folder, name).text);
}

// How the only clip whose name has `part` in it is held: 'e'ncoded, 'i'nt16 or 'f'loat, in capitals if it is
// a stream from a file.
static char storage_of(stage *scene, const char *part) {
    bell_clip clips[32];
    char found = 0;
    for (size_t i = bell_list_clips(scene->engine, clips, 32); i-- > 0;) {
        bell_clip_info info = {.size = sizeof info};
        assert_ok(bell_clip_get_info(scene->engine, clips[i], &info));
        if (!strstr(info.name, part))
            continue;
        assert_int_equal(found, 0);
        found = (info.kind == BELL_CLIP_STREAMED ? "?FIe" : "?fi?")[info.storage];
    }
    return found;
}

static void assert_storages(stage *scene, const char *expected) {
    char found[16] = {0};
    for (size_t i = 0; expected[i]; i++)
        found[i] = storage_of(scene, (char[]){(char)('a' + i), '.', 'o', 0});
    assert_string_equal(found, expected);
}

#define EVERY_SOUND(bank, each)                                                                              \
    "{'version': 1, " bank "'clips': {'a.o': {" each "'file': 'a.opus'}, "                                   \
    "'b.o': {" each "'file': 'b.opus', 'stream': true}, 'c.o': {'file': 'c.opus'}},"                         \
    "'buses': {'hall': {'effects': [{'type': 'convolution', 'response': 'c.o'}]}},"                          \
    "'cues': {'one': {" each "'file': 'd.opus'}, 'e': {},"                                                   \
    "'tree': {'sound': {" each "'layers': [{'file': 'f.opus'}, {'file': 'g.opus', 'stream': true},"          \
    "{'file': 'h.opus', 'storage': 'int16'}]}}}, 'takes': {" each "'files': ['e.opus']},"                    \
    "'tracks': {'theme': {" each "'file': 'i.opus'}},"                                                       \
    "'entities': {'1': {'source': {" each "'file': 'j.opus'}}},"                                             \
    "'lines': {'k.o': {" each "'file': 'k.opus'}}}"

static void the_nearest_storage_holds_for_every_kind_of_sound(void **state) {
    const struct {
        const char *text, *expected;
    } banks[] = {
        {EVERY_SOUND("", ""), "iIiiiiIiIiI"},
        {EVERY_SOUND("'storage': 'encoded', ", ""), "eIieeeIiIeI"},
        {EVERY_SOUND("'storage': 'float', ", ""), "fFffffFiFfF"},
        {EVERY_SOUND("'storage': 'float', ", "'storage': 'encoded', "), "eefeeeeieee"},
        {EVERY_SOUND("'storage': 'encoded', ", "'storage': 'auto', "), "iIiiiiIiIiI"},
    };
    write_sounds(*state);
    for (size_t i = 0; i < 2 * (sizeof banks / sizeof *banks); i++) {
        stage *scene = stage_open();
        bell_bank_options options = bell_bank_defaults();
        options.background = i % 2;
        bell_bank bank;
        assert_ok(bell_bank_load(scene->engine, write_json(*state, "b.json", banks[i / 2].text).text,
                                 &options, &bank));
        assert_ok(bell_bank_wait(scene->engine, bank));
        assert_ok(bell_say(scene->engine, "k.o", NULL, NULL));
        assert_ok(bell_music_play(scene->engine, NULL, "theme", NULL));
        stage_run(scene, TICK);
        assert_storages(scene, banks[i / 2].expected);
        stage_close(scene);
    }
}

#define TWO_SOUNDS(storage)                                                                                  \
    "{'version': 1, 'storage': '" storage "', 'clips': {'a.o': {'file': 'k.opus'}}, "                        \
    "'cues': {'one': {'file': 'b.opus'}}}"

static void a_reload_follows_the_banks_storage(void **state) {
    write_sounds(*state);
    stage *scene = stage_open();
    bell_bank bank;
    assert_ok(
        bell_bank_load(scene->engine, write_json(*state, "b.json", TWO_SOUNDS("float")).text, NULL, &bank));
    write_json(*state, "b.json", TWO_SOUNDS("encoded"));
    assert_ok(bell_bank_reload(scene->engine, bank));
    assert_storages(scene, "ee");
    write_json(*state, "b.json", TWO_SOUNDS("encode"));
    assert_int_not_equal(bell_bank_reload(scene->engine, bank), BELL_OK);
    assert_contains(bell_last_error(scene->engine)->message, "\"encoded\"");
    assert_storages(scene, "ee");
    stage_close(scene);
}

static void a_scene_sounds_the_same_encoded(void **state) {
    write_sounds(*state);
    stage *scenes[2];
    for (int is_encoded = 0; is_encoded < 2; is_encoded++) {
        char text[600];
        snprintf(
            text, sizeof text,
            "{'version': 1, 'seconds': 1.5, 'storage': '%s', 'clips': {'a': {'file': 'a.opus'}}, 'cues': "
            "{'b': {'sound': {'sequence': [{'clip': 'a', 'rate': 5}, {'file': 'b.opus'}]}}}, 'timeline': "
            "[{'at': 0.01, 'play': 'b'}, {'at': 0.2, 'play': 'a', 'offset': 2}]}",
            is_encoded ? "encoded" : "auto");
        scenes[is_encoded] = render_file(write_json(*state, "s.json", text).text, 512, BELL_ISA_BEST);
    }
    assert_at_least(stage_peak(scenes[0], LEFT, RATE, scenes[0]->frame_count), 0.01);
    assert_memory_equal(scenes[0]->samples, scenes[1]->samples, 2 * sizeof(float) * scenes[0]->frame_count);
    stage_close(scenes[0]);
    stage_close(scenes[1]);
}

static void a_packs_stream_is_encoded_only_if_its_clip_says_so(void **state) {
    const project *assets = *state;
    remove(assets->theme.text);
    remove(path_join(assets->audio.text, "theme.wav.cook.json").text);
    const test_path source = path_join(assets->audio.text, "theme.opus");
    file_copy(TEST_DATA "/long-audio/music.opus", source.text);
    settings_file_write(source.text, "{\"guid\": \"" THEME_GUID "\", \"playback\": \"streamed\"}");
    project_cook(assets, 0);
    stage *scene = stage_open();
    const test_path path = write_json(assets->root, "b.json",
                                      "{'version': 1, 'pack': 'pack', 'storage': 'encoded', 'clips': {"
                                      "'a.o': {'guid': '" THEME_GUID "'},"
                                      "'b.o': {'guid': '" THEME_GUID "', 'storage': 'encoded'}}}");
    assert_ok(bell_bank_load(scene->engine, path.text, NULL, NULL));
    assert_storages(scene, "Ie");
    uint32_t starts[2];
    for (int i = 0; i < 2; i++) {
        bell_clip clip;
        assert_ok(bell_clip_find(scene->engine, i ? "b.o" : "a.o", &clip));
        const bell_voice voice = stage_play(scene, clip, NULL);
        starts[i] = stage_run(scene, 64 * TICK);
        assert_ok(bell_voice_stop(scene->engine, voice, 0));
        stage_run(scene, TICK);
    }
    assert_at_least(stage_peak(scene, LEFT, 60 * TICK, 64 * TICK), 0.01);
    assert_memory_equal(scene->samples + 2 * starts[0], scene->samples + 2 * starts[1],
                        2 * sizeof(float) * 64 * TICK);
    stage_close(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_folder_test(the_nearest_storage_holds_for_every_kind_of_sound),
        temp_folder_test(a_reload_follows_the_banks_storage),
        temp_folder_test(a_scene_sounds_the_same_encoded),
        project_test(a_packs_stream_is_encoded_only_if_its_clip_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
