// The kits look things up as they work. A call of theirs that succeeds leaves bell_last_error alone.
// Needs: JSON
#include "support/scene_rig.h"

#define assert_quiet(call)                                                                                   \
    do {                                                                                                     \
        assert_ok(call);                                                                                     \
        assert_string_equal(bell_last_error(engine)->message, "");                                           \
    } while (0)

// Every section, with a number that differs from one revision to the next.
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

static void a_bank_whose_things_the_game_has_removed_is_unloaded_quietly(void **state) {
    stage *scene = stage_open();
    bell_engine *engine = scene->engine;
    bell_bank bank;
    write_clips(*state);
    assert_quiet(bell_bank_load(engine, write_json(*state, "b.json", BANK("1")).text, NULL, &bank));
    assert_quiet(bell_dial_remove(engine, "x"));
    assert_quiet(bell_track_remove(engine, "song"));
    assert_quiet(bell_entity_detach(engine, 7));
    assert_quiet(bell_region_remove(engine, "den"));
    assert_quiet(bell_snapshot_remove(engine, bell_kit_find_snapshot(engine, "deep"), 0));

    // The bus goes once its voice has.
    bell_play_options options = bell_play_defaults();
    options.bus = bell_kit_find_bus(engine, "cave");
    const bell_voice voice = stage_play(scene, stage_constant(scene, 1, RATE), &options);
    assert_quiet(bell_bank_unload(engine, bank));
    assert_quiet(run(scene));
    assert_false(bell_kit_can_remove_bus(engine, options.bus));
    assert_quiet(bell_voice_stop(engine, voice, 0));
    assert_quiet(run(scene));
    assert_int_equal(bell_kit_find_bus(engine, "cave").id, 0);
    stage_close(scene);
}

static void dials_and_regions_wait_quietly_for_what_they_name(void **state) {
    stage *scene = *state;
    bell_engine *engine = scene->engine;
    bell_bus bus;
    assert_ok(bell_bus_create(engine, "cave", bell_master_bus, &bus));
    bell_region_options den = bell_region_defaults();
    den.bus = "cave";
    assert_ok(bell_region_declare(engine, "den", &den));
    const bell_drive drive = {"cave", NULL, &(bell_curve_point){0, 1}, 1, .kind = BELL_DRIVE_BUS_VOLUME};
    assert_ok(bell_dial_declare(engine, "x",
                                &(bell_dial_options){.size = sizeof(bell_dial_options), 1, &drive, 0, 0}));
    assert_ok(bell_bus_remove(engine, bus));
    assert_ok(
        bell_voice_set_position(engine, stage_loop(scene, stage_constant(scene, 1, 100)), (bell_vec3){0}));
    assert_quiet(run(scene));
}

static void the_quiet_look_ups_find_what_the_others_do(void **state) {
    stage *scene = *state;
    bell_engine *engine = scene->engine;
    assert_ok(bell_apply_preset(engine, BELL_PRESET_LEAN_2D));
    const bell_voice voice = stage_loop(scene, stage_constant(scene, 1, 100));
    assert_ok(bell_voice_set_key(engine, voice, "hum"));
    bell_effect cut;
    assert_ok(bell_bus_find_effect(engine, bell_sfx_bus, "preset_cut", &cut));
    assert_int_equal(bell_kit_find_bus(engine, "ui").id, bell_ui_bus.id);
    assert_int_equal(bell_kit_find_effect(engine, bell_sfx_bus, "preset_cut").id, cut.id);
    assert_int_equal(bell_kit_find_voice(engine, "hum").id, voice.id);
    for (int round = 0; round < 3; round++) {
        const bell_engine *asked = round == 2 ? NULL : engine;
        const char *name = round == 1 ? NULL : "nothing";
        assert_int_equal(bell_kit_find_bus(asked, name).id, 0);
        assert_int_equal(bell_kit_find_effect(asked, bell_sfx_bus, name).id, 0);
        assert_int_equal(bell_kit_find_snapshot(asked, name).id, 0);
        assert_int_equal(bell_kit_find_voice(asked, name).id, 0);
        assert_false(bell_kit_has_listener(asked));
        assert_false(bell_kit_can_remove_bus(asked, bell_sfx_bus));
    }
    assert_quiet(BELL_OK);
}

static void fail_a_call(bell_engine *engine, const bell_event *event, void *user) {
    (void)event, (void)user;
    assert_result(bell_dial_set(engine, "missing", 1, 0), BELL_ERROR_NOT_FOUND);
}

static void a_failure_in_the_handler_of_a_beat_stays(void **state) {
    stage *scene = stage_open();
    bell_engine *engine = scene->engine;
    write_clips(*state);
    assert_ok(bell_bank_load(engine, write_json(*state, "b.json", BANK("1")).text, NULL, NULL));
    assert_ok(bell_subscribe(engine, BELL_EVENT_BEAT, fail_a_call, NULL));
    assert_ok(bell_music_play(engine, NULL, "song", NULL));
    run(scene);
    assert_contains(bell_last_error(engine)->message, "there is no dial \"missing\"");
    stage_close(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_preset_is_applied_quietly),
        temp_folder_test(a_bank_is_loaded_reloaded_and_unloaded_quietly),
        temp_folder_test(what_a_bank_defines_is_used_quietly),
        stage_test(an_entity_is_loaded_quietly),
        temp_folder_test(a_bank_whose_things_the_game_has_removed_is_unloaded_quietly),
        stage_test(dials_and_regions_wait_quietly_for_what_they_name),
        stage_test(the_quiet_look_ups_find_what_the_others_do),
        temp_folder_test(a_failure_in_the_handler_of_a_beat_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
