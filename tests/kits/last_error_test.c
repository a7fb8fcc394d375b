// The kits look things up as they work. A call of theirs that succeeds leaves bell_last_error alone.
// Needs: JSON
#include "support/scene_rig.h"

#define assert_quiet(call)                                                                                   \
    do {                                                                                                     \
        assert_ok(call);                                                                                     \
        assert_string_equal(bell_last_error(engine)->message, "");                                           \
    } while (0)

// Every section, with a number that differs from one edition to the next.
#define BANK(level)                                                                                          \
    "{'version': 1, " RIG_CLIPS ", 'profiles': {'far': {'rolloff': " level "}},"                             \
    "'buses': {'cave': {'trim': " level ", 'effects': [{'type': 'lowpass', 'name': 'walls'}]}},"             \
    "'snapshots': {'deep': {'buses': {'cave': {'effects': {'walls': {'q': " level "}}}}}},"                  \
    "'regions': {'den': {'bus': 'cave', 'blend': " level ", 'listener': {'cave': {'wet': 0.5}}}},"           \
    "'tracks': {'song': {'bpm': 600, 'gain': " level ", 'stems': [{'name': 'a', 'file': 'stairs.wav'}]}},"   \
    "'rules': {'max_gain': " level "}, 'takes': {'folder': '.'},"                                            \
    "'cues': {'short': {'gain': " level ", 'profile': 'far'}},"                                              \
    "'footsteps': {'gain': " level ", 'fallback': 'mud', 'surfaces': {'mud': {'step': 'short'}}},"           \
    "'dials': {'x': {'drives': [{'key_gain': 'k', 'curve': [[0, " level "]]},"                               \
    "{'snapshot': 'deep', 'curve': [[0, 1]]}]}},"                                                            \
    "'entities': {'7': {'source': {'cue': 'short', 'autoplay': true, 'gain': " level "}}}}"

static bell_result run(stage *scene) {
    stage_run(scene, RATE / 4);
    return BELL_OK;
}

static void a_preset_is_applied_quietly(void **state) {
    bell_engine *engine = ((stage *)*state)->engine;
    assert_quiet(bell_apply_preset(engine, BELL_PRESET_LEAN_2D));
}

static void a_bank_is_loaded_reloaded_and_unloaded_quietly(void **state) {
    stage *scene = stage_open();
    bell_engine *engine = scene->engine;
    bell_bank bank;
    write_clips(*state);
    bell_bank_options options = bell_bank_defaults();
    options.reread_audio = true;
    assert_quiet(bell_bank_load(engine, write_json(*state, "b.json", BANK("1")).text, &options, &bank));
    assert_quiet(run(scene));
    assert_quiet(bell_bank_reload(engine, bank));
    write_json(*state, "b.json", BANK("0.5"));
    assert_quiet(bell_bank_reload(engine, bank));
    assert_quiet(run(scene));
    assert_quiet(bell_bank_unload(engine, bank));
    assert_quiet(run(scene));
    stage_close(scene);
}

static void what_a_bank_defines_is_used_quietly(void **state) {
    stage *scene = stage_open();
    bell_engine *engine = scene->engine;
    write_clips(*state);
    assert_quiet(bell_bank_load(engine, write_json(*state, "b.json", BANK("1")).text, NULL, NULL));
    assert_quiet(bell_footsteps_play(engine, (bell_vec3){0, 0, 0}, NULL, NULL));
    assert_quiet(bell_dial_set(engine, "x", 1, 0));
    assert_quiet(bell_music_play(engine, NULL, "song", NULL));
    assert_quiet(bell_music_play_stinger(engine, NULL, path_join(*state, "short.wav").text, NULL));
    assert_quiet(run(scene));
    assert_quiet(bell_music_set_stem(engine, NULL, "a", 0.5f, 0));
    assert_quiet(bell_music_seek(engine, NULL, 0.5, 0));
    assert_quiet(bell_music_set_paused(engine, true));
    assert_quiet(run(scene));
    assert_quiet(bell_music_set_paused(engine, false));
    assert_quiet(run(scene));

    // Music whose voices the game has stopped.
    assert_quiet(bell_bus_stop_voices(engine, bell_master_bus, 0));
    assert_quiet(run(scene));
    assert_quiet(bell_music_get_info(engine, NULL, &(bell_music_info){.size = sizeof(bell_music_info)}));
    assert_quiet(bell_music_stop_all(engine, 0));

    assert_quiet(bell_entity_play(engine, 7, NULL));
    assert_quiet(run(scene));
    assert_quiet(bell_entity_stop(engine, 7));
    assert_quiet(bell_entity_detach(engine, 7));
    assert_quiet(bell_region_remove(engine, "den"));
    assert_quiet(bell_dial_remove(engine, "x"));
    assert_quiet(bell_console_run(engine, "audio_reverb cave 0.5 0.1", NULL, 0));
    assert_quiet(bell_console_run(engine, "audio_why short", NULL, 0));
    stage_close(scene);
}

static void an_entity_is_loaded_quietly(void **state) {
    bell_engine *engine = ((stage *)*state)->engine;
    const char json[] = "{\"source\": {\"clip\": \"hum\", \"bus\": \"ui\", \"autoplay\": true}}";
    bell_clip_options named = bell_clip_defaults();
    named.name = "hum";
    assert_ok(bell_clip_load_pcm(engine, &(float){1}, 1, 1, RATE, &named, &(bell_clip){0}));
    bell_document *saved;
    assert_ok(bell_document_parse(json, strlen(json), &saved, NULL));
    assert_quiet(bell_entity_load(engine, 1, bell_document_get_root(saved), NULL));
    bell_document_close(saved);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_preset_is_applied_quietly),
        temp_folder_test(a_bank_is_loaded_reloaded_and_unloaded_quietly),
        temp_folder_test(what_a_bank_defines_is_used_quietly),
        stage_test(an_entity_is_loaded_quietly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
