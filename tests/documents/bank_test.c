// Loading banks into a game's engine, and reloading them while it plays.
// Needs: JSON
#include "support/scene_rig.h"

#include <stdio.h>

#define BANK(fields) "{'version': 1, " fields "}"

typedef struct game {
    const char *folder;
    stage *scene;
    bell_engine *engine;
    bell_bank bank;
    problem_list problems;
} game;

static bell_result load(game *self, const char *name, const char *text, bell_bank *bank) {
    const test_path path = write_json(self->folder, name, text);
    bell_bank_options options = bell_bank_defaults();
    options.on_problem = list_problem;
    options.user = &self->problems;
    return bell_bank_load(self->engine, path.text, &options, bank);
}

static void start(game *self, const char *folder, const char *text) {
    *self = (game){.folder = folder, .scene = stage_open()};
    self->engine = self->scene->engine;
    write_clips(folder);
    if (load(self, "bank.json", text, &self->bank) != BELL_OK)
        fail_msg("%s", self->problems.text);
}

static bell_result edit(game *self, const char *text) {
    write_json(self->folder, "bank.json", text);
    return bell_bank_reload(self->engine, self->bank);
}

// The level once any fades are over.
static double settle(game *self) {
    stage_run(self->scene, 4 * TICK);
    return stage_at(self->scene, self->scene->frame_count - 1, LEFT);
}

static double hear_cue(game *self, const char *name) {
    bell_voice voice;
    const double before = settle(self);
    assert_ok(bell_cue_play(self->engine, name, NULL, &voice));
    const double level = settle(self) - before;
    assert_ok(bell_voice_stop(self->engine, voice, 0));
    return level;
}

#define FIRST                                                                                                \
    BANK("'clips': {'a': {'file': 'half.wav'}}, 'buses': {'cave': {'volume': 0.5}},"                         \
         "'snapshots': {'dim': {'buses': {'cave': {'volume': 0.25}}}},"                                      \
         "'cues': {'hum': {'file': 'stairs.wav'}, 'hit': {'takes': ['a'], 'bus': 'cave'}}")
#define SECOND_WITH(buses)                                                                                   \
    BANK("'clips': {'a': {'file': 'quarter.wav'}, 'b': {'file': 'short.wav'}},"                              \
         "'buses': {'cave': {'volume': 3}, 'hall': {}" buses "}, 'rules': {'max_gain': 2},"                  \
         "'snapshots': {'dim': {'buses': {'cave': {'volume': 1}}}, 'new': {}},"                              \
         "'cues': {'hum': {'file': 'stairs.wav'}, 'hit': {'takes': ['a'], 'bus': 'cave', 'gain': 4},"        \
         "'beep': {'recipe': {'layers': [{'seconds': 0.01}]}}}")

static void a_reload_changes_what_was_edited_and_the_rest_plays_on(void **state) {
    game self;
    start(&self, *state, FIRST);
    assert_ok(bell_cue_loop(self.engine, "hum", NULL, NULL));
    settle(&self);
    assert_ok(edit(&self, SECOND_WITH("")));
    settle(&self);
    for (uint32_t frame = 0; frame < self.scene->frame_count; frame++)
        assert_near(stage_at(self.scene, frame, LEFT), STAIR(frame), 0);
    assert_ok(bell_cue_stop(self.engine, "hum", 0));
    assert_near(hear_cue(&self, "hit"), 0.25 * 2 * 3, 1e-6);
    stage_close(self.scene);
}

static void check_is_first(game *self) {
    assert_near(hear_cue(self, "hit"), 0.25, 1e-6);
    assert_false(bell_cue_exists(self->engine, "beep"));
    assert_false(bell_clip_exists(self->engine, "b"));
    assert_int_equal(bell_list_snapshots(self->engine, NULL, 0), 1);
    assert_int_equal(stage_status(self->scene).bus_count, 6);
}

static void a_broken_edit_keeps_the_old_sound_and_says_why(void **state) {
    // The last is found only by the engine, after the clips have been replaced.
    const char *const edits[][2] = {
        {"{'version': 1,\n'clips': {", "bank.json: line 2, column "},
        {SECOND_WITH(", 'x': {'volume': -1}"), "bank.json: buses.x.volume: is -1"},
        {BANK("'clips': {'b': {'file': 'short.wav'}, 'a': {'file': 'gone.wav'}}"),
         "bank.json: clips.a.file: "},
        {BANK("'cues': {'hit': {'bus': 'cave'}}"), "cues.hit.bus: unknown bus \"cave\""},
        {SECOND_WITH(", 'master': {'sends': [{'to': 'ui'}]}"), "bank.json: buses: "}};
    game self;
    start(&self, *state, FIRST);
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        assert_int_not_equal(edit(&self, edits[i][0]), BELL_OK);
        assert_contains(bell_last_error(self.engine)->message, edits[i][1]);
        check_is_first(&self);
    }
    assert_ok(edit(&self, SECOND_WITH("")));
    stage_close(self.scene);
}

static void a_reload_is_all_or_nothing_whichever_allocation_is_refused(void **state) {
    game self;
    start(&self, *state, FIRST);
    bell_voice hum;
    assert_ok(bell_cue_loop(self.engine, "hum", NULL, &hum));
    assert_ok(bell_voice_set_gain(self.engine, hum, 0, 0));
    size_t number = 1;
    for (;; number++) {
        self.scene->memory.refuse_number = self.scene->memory.allocation_count + number;
        const bell_result result = edit(&self, SECOND_WITH(""));
        self.scene->memory.refuse_number = 0;
        assert_true(bell_voice_is_alive(self.engine, hum));
        if (result == BELL_OK)
            break;
        assert_result(result, BELL_ERROR_MEMORY);
        check_is_first(&self);
    }
    assert_at_least(number, 20);
    assert_near(hear_cue(&self, "hit"), 1.5, 1e-6);
    stage_close(self.scene);
}

static void a_changed_snapshot_keeps_its_weight_and_its_handle(void **state) {
    game self;
    start(&self, *state, FIRST);
    bell_snapshot dim;
    assert_ok(bell_snapshot_find(self.engine, "dim", &dim));
    assert_ok(bell_snapshot_set_weight(self.engine, dim, 0.5f, 0));
    assert_near(hear_cue(&self, "hit"), 0.5 * 0.375, 1e-6);
    assert_ok(edit(&self, SECOND_WITH("")));
    assert_near(hear_cue(&self, "hit"), 0.25 * 2 * 2, 1e-6);
    assert_true(bell_kit_find_snapshot(self.engine, "dim").id == dim.id);
    assert_ok(bell_snapshot_set_weight(self.engine, dim, 0, 0));
    stage_close(self.scene);
}

static void what_was_removed_goes_and_a_bus_waits_for_its_voices(void **state) {
    game self;
    start(&self, *state,
          BANK("'clips': {'a': {'file': 'half.wav'}}, 'snapshots': {'s': {}},"
               "'buses': {'cave': {}, 'nook': {'parent': 'cave'}, 'master': {'volume': 0.5}},"
               "'cues': {'hum': {'file': 'quarter.wav'}, 'hit': {'takes': ['a'], 'bus': 'nook'}}"));
    bell_voice hit;
    assert_ok(bell_cue_loop(self.engine, "hum", NULL, NULL));
    assert_ok(bell_cue_play(self.engine, "hit", NULL, &hit));
    assert_near(settle(&self), 0.375, 1e-6);
    assert_ok(edit(&self, "{'version': 1}"));
    assert_near(settle(&self), 0.5, 1e-6);
    assert_int_equal(bell_list_cues(self.engine, NULL, 0) + bell_list_snapshots(self.engine, NULL, 0), 0);
    assert_int_equal(stage_status(self.scene).bus_count, 7);
    assert_ok(bell_voice_stop(self.engine, hit, 0));
    settle(&self);
    assert_int_equal(stage_status(self.scene).bus_count, 5);
    assert_int_equal(stage_status(self.scene).clip_bytes, 0);
    stage_close(self.scene);
}

static void a_bank_can_be_loaded_again_while_its_old_bus_still_sounds(void **state) {
    game self;
    start(&self, *state, FIRST);
    bell_voice hit;
    assert_ok(bell_cue_play(self.engine, "hit", NULL, &hit));
    settle(&self);
    assert_ok(bell_bank_unload(self.engine, self.bank));
    assert_result(bell_bank_reload(self.engine, self.bank), BELL_ERROR_STALE);
    assert_ok(load(&self, "bank.json", FIRST, &self.bank));
    assert_ok(bell_voice_stop(self.engine, hit, 0));
    check_is_first(&self);
    stage_close(self.scene);
}

static void banks_share_names_but_may_not_define_them_twice(void **state) {
    game self;
    start(&self, *state, FIRST);
    bell_bank level;
    assert_ok(bell_bus_create(self.engine, "games", bell_sfx_bus, NULL));
    assert_ok(load(&self, "level.json",
                   BANK("'buses': {'pit': {'parent': 'cave', 'sends': [{'to': 'games'}]}},"
                        "'cues': {'fall': {'takes': ['a'], 'bus': 'pit'}}"),
                   &level));
    assert_near(hear_cue(&self, "fall"), 0.75, 1e-6);
    assert_result(load(&self, "twin.json", FIRST, NULL), BELL_ERROR_EXISTS);
    assert_int_equal(self.problems.count, 5);
    assert_contains(self.problems.text, "bank.json already has a cue of this name");
    assert_result(load(&self, "twin.json", BANK("'buses': {'games': {}}"), NULL), BELL_ERROR_EXISTS);
    assert_ok(bell_bank_unload(self.engine, level));
    assert_false(bell_cue_exists(self.engine, "fall"));
    assert_near(hear_cue(&self, "hit"), 0.25, 1e-6);
    stage_close(self.scene);
}

static void a_file_from_windows_reads_like_a_clean_one(void **state) {
    const test_path inner = path_join(*state, "T\xC3\xB6ne");
    folder_make(inner.text);
    write_level(inner.text, "\xE7\x88\x86.wav", 0.125f, RATE);
    char text[2048];
    snprintf(text, sizeof text,
             "\xEF\xBB\xBF{\r\n\t'version': 1.0,\r\n\t'cues': {'\xC3\x9F': {'file': "
             "'.\\\\T\\u00f6ne\\\\\xE7\x88\x86.wav'},"
             "\r\n\t'whole': {'file': '%s/half.wav'}}\r\n}\r\n",
             (const char *)*state);
    game self;
    start(&self, *state, text);
    assert_near(hear_cue(&self, "\xC3\x9F"), 0.125, 0);
    assert_near(hear_cue(&self, "whole"), 0.5, 0);
    stage_close(self.scene);
}

static void takes_are_found_by_name_and_a_near_miss_is_a_warning(void **state) {
    write_level(*state, "Hit_1.wav", 0.125f, RATE);
    write_level(*state, "hit_2.WAV", 0.25f, RATE);
    write_level(*state, "hit-3.wav", 0.5f, RATE);
    game self;
    start(&self, *state, BANK("'takes': {'folder': '.'}, 'cues': {'hit': {}}"));
    assert_near(hear_cue(&self, "hit") + hear_cue(&self, "hit"), 0.375, 0);
    assert_contains(self.problems.text, "warning: ");
    assert_contains(self.problems.text, "hit-3.wav");
    assert_ok(edit(&self, BANK("'takes': {'files': ['Hit_1.wav'], 'clean': true}, 'cues': {'hit': {}}")));
    assert_near(hear_cue(&self, "hit"), 0.16, 1e-3);
    stage_close(self.scene);
}

static void a_reload_takes_in_a_changed_audio_file_if_asked_to(void **state) {
    game self;
    start(&self, *state, "{'version': 1}");
    const test_path path = write_json(*state, "other.json", FIRST);
    bell_bank_options options = bell_bank_defaults();
    options.reread_audio = true;
    assert_ok(bell_bank_load(self.engine, path.text, &options, &self.bank));
    write_level(*state, "half.wav", 0.75f, RATE);
    assert_ok(bell_bank_reload(self.engine, self.bank));
    assert_near(hear_cue(&self, "hit"), 0.375, 0);
    stage_close(self.scene);
}

#define ROOM(file)                                                                                           \
    BANK(                                                                                                    \
        "'clips': {'room': {'file': '" file "'}}, 'cues': {'hit': {'file': 'half.wav', 'bus': 'hall'}},"     \
        "'buses': {'hall': {'effects': [{'type': 'convolution', 'response': 'room', 'normalize': false}]}}")

static void a_convolution_follows_its_response_to_another_file(void **state) {
    write_level(*state, "one.wav", 1, 1);
    write_level(*state, "tenth.wav", 0.1f, 1);
    game self;
    start(&self, *state, ROOM("one.wav"));
    assert_near(hear_cue(&self, "hit"), 0.5, 1e-5);
    assert_ok(edit(&self, ROOM("tenth.wav")));
    assert_near(hear_cue(&self, "hit"), 0.05, 1e-5);
    stage_close(self.scene);
}

static void a_bank_of_version_1_loads_clips_from_a_pack(void **state) {
    (void)state;
    stage *scene = stage_open();
    assert_ok(bell_bank_load(scene->engine, TEST_DATA "/banks-version-1/bank.json", NULL, NULL));
    bell_clip clip;
    bell_clip_info info = {.size = sizeof info};
    assert_ok(bell_clip_find(scene->engine, "packed theme", &clip));
    assert_ok(bell_clip_get_info(scene->engine, clip, &info));
    assert_int_equal(info.kind, BELL_CLIP_STREAMED);
    stage_close(scene);
}

static void meddle(bell_engine *engine, const bell_event *event, void *user) {
    (void)event;
    game *self = user;
    assert_result(bell_bank_unload(engine, self->bank), BELL_ERROR_STATE);
    assert_result(bell_bank_reload(engine, self->bank), BELL_ERROR_STATE);
    assert_result(load(self, "other.json", BANK("'cues': {}"), NULL), BELL_ERROR_STATE);
    assert_ok(bell_cue_loop(engine, "hum", NULL, NULL));
}

static void a_handler_may_play_during_a_reload_but_not_change_the_banks(void **state) {
    game self;
    start(&self, *state, FIRST);
    assert_ok(bell_cue_loop(self.engine, "hum", NULL, NULL));
    assert_ok(bell_subscribe(self.engine, BELL_EVENT_CUE_STOPPED, meddle, &self));
    assert_ok(edit(&self, BANK("'cues': {'hum': {'file': 'half.wav'}}")));
    assert_near(settle(&self), 0.5, 0);
    assert_ok(bell_unsubscribe(self.engine, BELL_EVENT_CUE_STOPPED, meddle, &self));
    assert_ok(bell_bank_unload(self.engine, self.bank));
    stage_close(self.scene);
}

#define OTHER_HUM(fields) BANK(RIG_CLIPS ", 'cues': {'hum': {'file': 'quarter.wav'}}, " fields)

static void a_broken_edit_does_not_stop_the_loop_of_a_cue_that_it_changes(void **state) {
    const char *const edits[] = {OTHER_HUM("'tracks': {'t': {'file': 'short.wav', 'loop_start': 9}}"),
                                 OTHER_HUM("'regions': {'r': {'listener': {'sfx': {'sends': {'ui': 1}}}}}"),
                                 OTHER_HUM("'entities': {'1': {'source': {'clip': 'short', 'autoplay': true, "
                                           "'loop': true, 'loop_start': 9}}}"),
                                 OTHER_HUM("'entities': {'1': {'source': {'file': 'half.wav', 'autoplay': "
                                           "true, 'loop': true, 'loop_end': 0}}}"),
                                 OTHER_HUM("'dials': {'d': {'drives': [{'effect': 'e', 'bus': 'ui', "
                                           "'parameter': 'wet', 'curve': [[0, 0]]}]}}")};
    game self;
    start(&self, *state, BANK("'cues': {'hum': {'file': 'half.wav'}}"));
    assert_ok(bell_cue_loop(self.engine, "hum", NULL, NULL));
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        assert_int_not_equal(edit(&self, edits[i]), BELL_OK);
        assert_near(settle(&self), 0.5, 0);
    }
    stage_close(self.scene);
}

#define CAMP(file, entities)                                                                                 \
    BANK("'cues': {'hum': {'file': '" file "'}}, 'footsteps': {'surfaces': {'mud': {'step': 'hum'}}},"       \
         "'dials': {'" file "': {}}, 'entities': {" entities "}")
#define SOURCE(id, fields)                                                                                   \
    "'" id "': {'source': {'loop': true, 'autoplay': true, 'spatial': false, " fields "}}"

static void count_event(bell_engine *engine, const bell_event *event, void *count) {
    (void)engine, (void)event;
    ++*(int *)count;
}

static void a_reload_that_fails_after_its_cues_leaves_every_loop_running(void **state) {
    game self;
    start(&self, *state, CAMP("half.wav", SOURCE("1", "'cue': 'hum'") "," SOURCE("2", "'cue': 'hum'")));
    int stop_count = 0;
    assert_ok(bell_subscribe(self.engine, BELL_EVENT_CUE_STOPPED, count_event, &stop_count));
    assert_ok(bell_cue_loop(self.engine, "hum", NULL, NULL));
    const uint64_t clip_bytes = stage_status(self.scene).clip_bytes;

    // Only a play finds that the new entity's loop lies past the end of its take.
    assert_result(edit(&self, CAMP("quarter.wav", SOURCE("1", "'file': 'short.wav'") "," SOURCE(
                                                      "3", "'cue': 'hum', 'loop_start': 9"))),
                  BELL_ERROR_ARGUMENT);
    bell_result result = BELL_ERROR_MEMORY;
    for (size_t number = 1; result != BELL_OK; number++) {
        assert_result(result, BELL_ERROR_MEMORY);
        assert_near(settle(&self), 3 * 0.5, 0);
        assert_int_equal(stop_count, 0);
        assert_int_equal(stage_status(self.scene).clip_bytes, clip_bytes);
        assert_true(number > 1 || self.scene->ended_count == 0);
        self.scene->memory.refuse_number = self.scene->memory.allocation_count + number;
        result =
            edit(&self, CAMP("quarter.wav", SOURCE("1", "'cue': 'hum'") "," SOURCE("3", "'cue': 'hum'")));
        self.scene->memory.refuse_number = 0;
    }
    assert_int_equal(stop_count, 1);
    assert_near(settle(&self), 0.5 + 0.25, 0);
    stage_close(self.scene);
}

static void a_cue_that_is_left_with_no_sound_is_a_warning(void **state) {
    game self;
    start(&self, *state, BANK("'takes': {'files': ['half.wav']}, 'cues': {'half': {}, 'zoom': {}}"));
    assert_int_equal(self.problems.count, 1);
    assert_contains(self.problems.text, "cues.zoom: it is silent");
    stage_close(self.scene);
}

static stage *play_in_2d(bool from_bank) {
    stage *scene = stage_open();
    bell_layer hiss = bell_layer_defaults();
    hiss.wave = BELL_WAVE_NOISE;
    const bell_listener listener = bell_listener_defaults();
    assert_ok(from_bank ? bell_bank_load(scene->engine, TEST_DATA "/../../examples/lean_2d.json", NULL, NULL)
                        : bell_apply_preset(scene->engine, BELL_PRESET_LEAN_2D));
    assert_ok(bell_set_listener(scene->engine, &listener));
    assert_ok(bell_cue_declare_layer(scene->engine, "hiss", &hiss));
    for (int tick = 0; tick < 20; tick++) {
        stage_run(scene, 2 * TICK);
        assert_ok(bell_cue_play_at(scene->engine, "hiss", (bell_vec3){30.0f * (float)tick, 0, 0}, NULL));
    }
    return scene;
}

static void the_presets_bank_sounds_like_the_preset(void **state) {
    (void)state;
    stage *preset = play_in_2d(false), *bank = play_in_2d(true);
    assert_true(stage_peak(preset, RIGHT, 0, preset->frame_count) > 0.005);
    for (uint32_t frame = 0; frame < preset->frame_count; frame++)
        assert_near(stage_at(bank, frame, RIGHT), stage_at(preset, frame, RIGHT), 1e-6);
    stage_close(preset);
    stage_close(bank);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_folder_test(a_reload_changes_what_was_edited_and_the_rest_plays_on),
        temp_folder_test(a_broken_edit_keeps_the_old_sound_and_says_why),
        temp_folder_test(a_reload_is_all_or_nothing_whichever_allocation_is_refused),
        temp_folder_test(a_changed_snapshot_keeps_its_weight_and_its_handle),
        temp_folder_test(what_was_removed_goes_and_a_bus_waits_for_its_voices),
        temp_folder_test(a_bank_can_be_loaded_again_while_its_old_bus_still_sounds),
        temp_folder_test(banks_share_names_but_may_not_define_them_twice),
        temp_folder_test(a_file_from_windows_reads_like_a_clean_one),
        temp_folder_test(takes_are_found_by_name_and_a_near_miss_is_a_warning),
        temp_folder_test(a_reload_takes_in_a_changed_audio_file_if_asked_to),
        temp_folder_test(a_convolution_follows_its_response_to_another_file),
        cmocka_unit_test(a_bank_of_version_1_loads_clips_from_a_pack),
        temp_folder_test(a_handler_may_play_during_a_reload_but_not_change_the_banks),
        temp_folder_test(a_broken_edit_does_not_stop_the_loop_of_a_cue_that_it_changes),
        temp_folder_test(a_reload_that_fails_after_its_cues_leaves_every_loop_running),
        temp_folder_test(a_cue_that_is_left_with_no_sound_is_a_warning),
        temp_folder_test(the_presets_bank_sounds_like_the_preset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
