// A playing tree is one voice to the game.
// Needs: JSON
#include "support/line_log.h"
#include "support/mocks/mock_files.h"
#include "support/tree_rig.h"

#define MINIGUN                                                                                              \
    "{'sequence': [{'clip': 'half', 'end': 0.1}, {'clip': 'short', 'loop': true}, {'clip': 'quarter', "      \
    "'end': 0.2}]}"

// Each step is done to a tree of two layers, and to a plain voice of their sum.
static void steer(stage *scene, bell_voice voice, int step, bool gets_effect) {
    bell_engine *engine = scene->engine;
    const bell_effect_options filter = bell_effect_defaults(BELL_EFFECT_LOWPASS);
    switch (step) {
    case 0:
        assert_ok(bell_voice_set_gain(engine, voice, 0.5f, 0.05f));
        break;
    case 1:
        assert_ok(bell_voice_set_pan(engine, voice, -0.5f, 0.05f));
        break;
    case 2:
        assert_ok(bell_voice_set_pan(engine, voice, 0.75f, 0));
        break;
    case 3:
        assert_ok(bell_voice_set_rate(engine, voice, 1.5f, 0.05f));
        break;
    case 4:
        assert_ok(bell_voice_set_pose(engine, voice, (bell_vec3){3, 0, -2}, (bell_vec3){0},
                                      (bell_vec3){-20, 0, 0}));
        break;
    case 5:
        assert_ok(bell_voice_set_occlusion(engine, voice, 0.7f, 0.05f));
        break;
    case 6:
        assert_ok(bell_voice_set_bus(engine, voice, bell_ui_bus, 0.05f));
        assert_ok(bell_bus_set_volume(engine, bell_ui_bus, 0.5f, 0));
        break;
    case 7:
        assert_ok(bell_voice_set_routes(engine, voice, &(bell_route){bell_music_bus, 0.5}, 1, 0.05f));
        break;
    case 8:
        if (gets_effect)
            assert_ok(bell_voice_add_effect(engine, voice, &filter, NULL));
        break;
    case 9:
        assert_ok(bell_voice_set_sends(engine, voice, &(bell_send){"voice", 0.5f, true}, 1, 0.05f));
        break;
    case 10:
        assert_ok(bell_voice_set_scale(engine, voice, 2, 0.5f));
        break;
    case 11:
        assert_ok(bell_bus_set_rate(engine, bell_master_bus, 0.7f, 0.05f));
        break;
    default:
        assert_ok(bell_voice_stop(engine, voice, 0.05f));
    }
}

static void steer_both(bool gets_effect) {
    stage *scenes[2] = {stage_open(), stage_open()};
    bell_node_options layers[2], root = bell_node_defaults(BELL_NODE_LAYERS);
    for (int i = 0; i < 2; i++) {
        layers[i] = bell_node_defaults(BELL_NODE_CLIP);
        layers[i].clip = stage_sine(scenes[0], 200, 0.5f, 2400);
        layers[i].loop = true;
        layers[i].gain = i ? 0.75 : 0.25;
    }
    root.nodes = layers;
    root.node_count = 2;
    bell_cue_options cue = bell_cue_defaults();
    cue.sound = &root;
    assert_ok(bell_cue_declare(scenes[0]->engine, "x", &cue));
    const bell_voice voices[] = {cue_play(scenes[0], "x", NULL),
                                 stage_loop(scenes[1], stage_sine(scenes[1], 200, 0.5f, 2400))};
    for (int step = -1; step <= 12; step++) {
        uint32_t first = 0;
        for (int i = 0; i < 2; i++) {
            if (step >= 0)
                steer(scenes[i], voices[i], step, gets_effect);
            first = stage_run(scenes[i], 8 * TICK);
        }
        assert_at_least(stage_peak(scenes[1], LEFT, first, first + TICK), 0.002);
        const double difference = stages_difference(scenes[0], scenes[1], first);
        if (!(difference < 1e-4))
            fail_msg("after step %d they differ by %g", step, difference);
    }
    for (int i = 0; i < 2; i++) {
        assert_true(scenes[i]->ended_count == 1 && scenes[i]->last_ended.reason == BELL_END_STOPPED);
        stage_close(scenes[i]);
    }
}

// With an effect the tree is a submix, and without one its parts go straight to the buses.
static void a_tree_is_steered_as_a_plain_voice_is(void **state) {
    (void)state;
    steer_both(false);
    steer_both(true);
}

static void it_counts_once_in_every_list_budget_and_rule(void **state) {
    tree_rig *rig = *state;
    tree_load(
        rig,
        "{'layers': [{'clip': 'quarter'}, {'clip': 'quarter'}, {'clip': 'quarter'}]}, 'max_instances': 2",
        NULL);
    assert_ok(bell_set_voice_budget(rig->engine, 1));
    bell_play_options play = bell_play_defaults();
    const bell_voice loud = cue_play(rig->scene, "x", &play);
    play.gain = 0.5f;
    const bell_voice quiet = cue_play(rig->scene, "x", &play);
    assert_int_equal(cue_drop(rig->scene, "x", NULL), BELL_DROP_INSTANCE_LIMIT);
    assert_near(stage_settled(rig->scene, 0), 0.75, 1e-6);
    const bell_status status = stage_status(rig->scene);
    assert_true(status.playing_count == 2 && status.real_count == 1 && status.virtual_count == 1);
    bell_voice listed[8];
    assert_int_equal(bell_list_voices(rig->engine, listed, 8), 2);
    assert_int_equal(bell_list_real_voices(rig->engine, listed, 8), 1);
    assert_int_equal(listed[0].id, loud.id);
    bell_explanation why = {.size = sizeof why};
    assert_ok(bell_voice_explain(rig->engine, quiet, &why));
    assert_int_equal(why.reason, BELL_SILENCE_VIRTUAL);
    stage_run(rig->scene, RATE / 128 * 128 - rig->scene->frame_count - 128);
    assert_int_equal(rig->scene->ended_count, 0);
    stage_run(rig->scene, 256);
    assert_int_equal(rig->scene->ended_count, 2);
}

static void a_pause_holds_the_whole_tree(void **state) {
    tree_rig *rig = *state;
    const bell_voice voice =
        tree_play(rig, "{'sequence': [{'clip': 'short'}, {'clip': 'stairs', 'start': 0.1}]}", NULL);
    stage_run(rig->scene, 3072);
    assert_ok(bell_voice_set_paused(rig->engine, voice, true, 0));
    stage_run(rig->scene, 3 * RATE);
    assert_level(rig->scene, 3072, 3072 + 3 * RATE, 0);
    assert_near(stage_voice(rig->scene, voice).position_seconds, 3072.0 / RATE, 1e-9);
    assert_ok(bell_voice_set_paused(rig->engine, voice, false, 0));
    const uint32_t first = stage_run(rig->scene, 9600);
    assert_stairs(rig->scene, first + SMOOTH_FRAMES, 3072 + SMOOTH_FRAMES, 9000);
}

static void it_starts_on_its_frame_at_its_offset_and_seeks(void **state) {
    tree_rig *rig = *state;
    tree_load(rig, "{'sequence': [{'clip': 'short'}, {'clip': 'stairs', 'start': 0.1}]}", NULL);
    bell_play_options play = bell_play_defaults();
    play.start_frame = 2 * RATE + 77;
    const bell_voice voice = cue_play(rig->scene, "x", &play);
    stage_run(rig->scene, TICK);
    assert_ok(bell_voice_start_at(rig->engine, voice, 10077));
    stage_run(rig->scene, 25 * TICK);
    assert_level(rig->scene, 0, 10077, 0);
    assert_stairs(rig->scene, 10077, 0, 9000);
    assert_ok(bell_voice_seek(rig->engine, voice, 0.5, BELL_SMOOTH));
    uint32_t first = stage_run(rig->scene, 4 * TICK);
    assert_stairs(rig->scene, first + SMOOTH_FRAMES, 24000 + SMOOTH_FRAMES, 2000);
    assert_near(stage_voice(rig->scene, voice).position_seconds, 0.5 + 4.0 * TICK / RATE, 1e-9);
    assert_ok(bell_voice_stop(rig->engine, voice, 0));
    play = bell_play_defaults();
    play.offset_seconds = 0.05;
    cue_play(rig->scene, "x", &play);
    first = stage_run(rig->scene, 9600);
    assert_stairs(rig->scene, first + SMOOTH_FRAMES, 2400 + SMOOTH_FRAMES, 9000);
}

static void a_key_keeps_it_until_it_is_released(void **state) {
    tree_rig *rig = *state;
    tree_load(rig, MINIGUN, NULL);
    bell_play_options play = bell_play_defaults();
    play.key = "gun";
    const bell_voice voice = cue_play(rig->scene, "x", &play);
    stage_run(rig->scene, 9600);
    assert_true(cue_play(rig->scene, "x", &play).id == voice.id && stage_voice(rig->scene, voice).loop);
    assert_ok(bell_voice_release(rig->engine, voice));
    stage_run(rig->scene, 6400);
    assert_int_not_equal(cue_play(rig->scene, "x", &play).id, voice.id);
    const uint32_t first = stage_run(rig->scene, 3072);
    assert_level(rig->scene, first, first + 3072, 0.75);
    stage_run(rig->scene, 9600);
    assert_true(rig->scene->last_ended.voice.id == voice.id &&
                rig->scene->last_ended.reason == BELL_END_FINISHED);
}

static void a_seek_of_hours_sounds_at_once_and_in_step(void **state) {
    tree_rig *rig = *state;
    const char *const sounds[] = {"{'sequence': [{'clip': 'stairs', 'end': 0.25}], 'loop': true}",
                                  "{'scatter': {'clip': 'stairs', 'end': 0.25}, 'interval': 0.25}"};
    for (int i = 0; i < 2; i++) {
        stage *scene = tree_reopen(rig, 1, RATE);
        tree_load(rig, sounds[i], NULL);
        bell_play_options play = bell_play_defaults();
        play.offset_seconds = 36000.1;
        cue_play(scene, "x", &play);
        stage_run(scene, 19200);
        assert_stairs(scene, SMOOTH_FRAMES, 4800 + SMOOTH_FRAMES, 7200 - SMOOTH_FRAMES);
        assert_stairs(scene, 7200, 0, 12000);
    }
}

static void a_tree_at_rest_says_why(void **state) {
    tree_rig *rig = *state;
    tree_play(rig,
              "{'dial': 'ground', 'switch': [{'when': 'wood', 'clip': 'half', 'loop': true, 'delay': 0.5}]}",
              "}, 'dials': {'ground': {'states': ['grass', 'wood']}}");
    stage_run(rig->scene, 9600);
    assert_contains(cue_explain(rig->scene, "x").text,
                    "no child for the state \"grass\" of the dial \"ground\"");
    assert_ok(bell_dial_set_state(rig->engine, "ground", "wood"));
    stage_run(rig->scene, 9600);
    assert_contains(cue_explain(rig->scene, "x").text, "in a delay");
    stage_run(rig->scene, 19200);
    assert_int_equal(cue_explain(rig->scene, "x").reason, BELL_SILENCE_NONE);
}

// The clips are at RATE, so on these engines a range ends on a frame of output, or between two.
static void ranges_that_are_resampled_join_with_no_click(void **state) {
    tree_rig *rig = *state;
    const uint32_t rates[] = {44100, 32000, 96000};
    for (int i = 0; i < 3 * 19; i++) {
        stage *scene = tree_reopen(rig, 1, rates[i % 3]);
        char sound[128];
        const int step = 1 + i / 3;
        snprintf(sound, sizeof sound,
                 "{'sequence': [{'clip': 'half', 'end': %g}, {'clip': 'half', 'start': %g}]}", 0.0125 * step,
                 0.0125 * step);
        tree_play(rig, sound, NULL);
        stage_run(scene, 25600);
        for (uint32_t frame = 200; frame < 25600; frame++)
            assert_near(stage_at(scene, frame, 0), 0.5, 1e-3);
    }
}

static void a_silent_tree_is_virtual_and_says_why(void **state) {
    tree_rig *rig = *state;
    const bell_voice voice = tree_play(
        rig,
        "{'layers': [{'clip': 'stairs', 'loop': true, 'gain': {'dial': 'd', 'curve': [[0, 0], [1, 1]]}}]}",
        NULL);
    stage_run(rig->scene, 9600);
    assert_true(stage_voice(rig->scene, voice).is_virtual);
    assert_contains(cue_explain(rig->scene, "x").text, "the loudest sound in its tree has a gain of 0");
    assert_ok(bell_dial_set(rig->engine, "d", 1, 0));
    stage_run(rig->scene, 3072);
    assert_stairs(rig->scene, 11000, 11000, 1500);
    assert_int_equal(cue_explain(rig->scene, "x").reason, BELL_SILENCE_NONE);
}

static void a_rate_that_moves_leaves_no_gap_in_a_sequence(void **state) {
    tree_rig *rig = *state;
    const char *const sounds[] = {"{'sequence': [{'clip': 'half', 'rate': {'dial': 'd', 'curve': [[0, 1], "
                                  "[1, 2]]}}, {'clip': 'half'}]}",
                                  "{'sequence': [{'layers': [{'clip': 'half'}], 'rate': {'dial': 'd', "
                                  "'curve': [[0, 1], [1, 2]]}}, {'clip': 'half'}]}",
                                  "{'sequence': [{'clip': 'half', 'end': 0.3, 'loop': true, 'rate': {'dial': "
                                  "'d', 'curve': [[0, 1], [1, 2]]}}, {'clip': 'half'}]}"};
    for (int i = 0; i < 3; i++) {
        stage *scene = tree_reopen(rig, 1, RATE);
        const bell_voice voice = tree_play(rig, sounds[i], NULL);
        for (int tick = 0; tick < 75; tick++) {
            assert_ok(bell_dial_set(rig->engine, "d", 0.5f + 0.5f * sinf((float)tick / 3), 0));
            if (tick == 30)
                assert_ok(bell_voice_release(rig->engine, voice));
            stage_game_frame(scene);
        }
        // Two pieces at different rates do not ring into each other evenly. A lost or a doubled frame is 0.5.
        assert_at_most(stage_step(scene, 0, 100, scene->frame_count), 0.2);
        assert_near(stage_rms(scene, 0, 100, scene->frame_count), 0.5, 1e-4);
    }
}

static void markers_in_its_clips_come_under_its_handle(void **state) {
    tree_rig *rig = *state;
    for (uint32_t budget = 0; budget < 2; budget++) {
        stage *scene = tree_reopen(rig, 1, RATE);
        line_log log = {0};
        line_log_start(rig->engine, &log);
        assert_ok(bell_set_voice_budget(rig->engine, budget));
        tree_load(rig,
                  "{'sequence': [{'clip': 'half', 'end': 0.1}, {'clip': 'short', 'count': 2, 'fade_in': "
                  "0.01}], 'rate': 2}",
                  NULL);
        bell_clip clip;
        assert_ok(bell_clip_find(rig->engine, "short", &clip));
        assert_ok(bell_clip_set_markers(rig->engine, clip,
                                        &(bell_timed_marker){.seconds = 0.05, .label = "mid"}, 1));
        cue_play(scene, "x", NULL);
        stage_run(scene, 9600);
        assert_string_equal(log.text, "@mid @mid ");
        assert_near(log.frames[0], 3600, 1);
        assert_near(log.frames[1], 6000, 1);
    }
}

static void streams_in_a_tree_join_and_a_broken_one_fails_the_voice(void **state) {
    tree_rig *rig = *state;
    const bell_voice voice = tree_play(rig,
                                       "{'sequence': [{'file': 'short.wav', 'stream': true}, {'file': "
                                       "'stairs.wav', 'stream': true, 'start': 0.1}]}",
                                       NULL);
    stage_run(rig->scene, RATE + TICK);
    assert_stairs(rig->scene, 0, 0, RATE);
    assert_true(rig->scene->last_ended.voice.id == voice.id &&
                rig->scene->last_ended.reason == BELL_END_FINISHED);
    file_write(path_join(rig->folder, "stairs.wav").text, "RIFF", 4);
    cue_play(rig->scene, "x", NULL);
    const uint32_t first = stage_run(rig->scene, RATE + TICK);
    assert_stairs(rig->scene, first + 2 * TICK,
                  2 * TICK - (uint32_t)lround(STAIR(2 * TICK) * (1 << 20) -
                                              stage_at(rig->scene, first + 2 * TICK, 0) * (1 << 20)),
                  2000);
    assert_true(rig->scene->ended_count == 2 && rig->scene->last_ended.reason == BELL_END_FAILED);
}

static void a_reload_glides_to_new_numbers_and_crossfades_to_a_new_shape(void **state) {
    tree_rig *rig = *state;
    tree_load(rig, "{'layers': [{'clip': 'stairs', 'loop': true, 'gain': 0.5}, {'cue': 'y'}]}",
              ", 'y': {'sound': {'clip': 'half', 'loop': true}}}");
    const bell_voice voice = cue_loop(rig->scene, "x", NULL);
    stage_run(rig->scene, 4 * TICK);
    tree_load(rig, "{'layers': [{'clip': 'stairs', 'loop': true, 'gain': 2}, {'cue': 'y'}]}, 'gain': 0.5",
              ", 'y': {'sound': {'clip': 'half', 'loop': true, 'gain': 0}}}");
    stage_run(rig->scene, 8 * TICK);
    assert_stairs(rig->scene, 6 * TICK, 6 * TICK, 6 * TICK);
    assert_at_most(stage_step(rig->scene, 0, 1, 12 * TICK), 0.002);
    tree_load(rig, "{'layers': [{'clip': 'quarter', 'loop': true}]}, 'gain': 0.5", NULL);
    stage_run(rig->scene, 12 * TICK);
    assert_at_most(stage_step(rig->scene, 0, 1, 24 * TICK), 0.002);
    assert_level(rig->scene, 20 * TICK, 24 * TICK, 0.125);
    assert_true(cue_info(rig->scene, "x").loop.id == voice.id && rig->scene->ended_count == 0);
}

static void a_one_shot_finishes_as_it_was_when_its_bank_goes(void **state) {
    tree_rig *rig = *state;
    tree_play(rig, "{'sequence': [{'clip': 'half', 'count': 2}, {'clip': 'stairs'}]}", NULL);
    stage_run(rig->scene, TICK);
    assert_ok(bell_bank_unload(rig->engine, rig->bank));
    stage_run(rig->scene, 3 * RATE + TICK);
    assert_stairs(rig->scene, 2 * RATE, 0, RATE);
    assert_int_equal(stage_status(rig->scene).clip_count, 0);
}

static void it_waits_for_its_clips_to_load(void **state) {
    (void)state;
    mock_stage *mock = mock_open(stage_defaults());
    stage *scene = mock->scene;
    const mock_file file = {.frame_count = 2000, .channel_count = 1};
    size_t byte_count;
    void *bytes = mock_bytes(&file, &byte_count);
    bell_node_options layers[] = {bell_node_defaults(BELL_NODE_CLIP), bell_node_defaults(BELL_NODE_CLIP)},
                      root = bell_node_defaults(BELL_NODE_LAYERS);
    layers[0].clip = stage_constant(scene, 0.5f, RATE);
    assert_ok(bell_clip_load_bytes(scene->engine, bytes, byte_count, &CLIP_OPTIONS(.background = true),
                                   &layers[1].clip));
    free(bytes);
    root.nodes = layers;
    root.node_count = 2;
    bell_cue_options cue = bell_cue_defaults();
    cue.sound = &root;
    assert_ok(bell_cue_declare(scene->engine, "x", &cue));
    const bell_voice voice = cue_play(scene, "x", NULL);
    assert_int_equal(stage_voice(scene, voice).state, BELL_VOICE_WAITING);
    assert_ok(bell_clips_wait(scene->engine, &layers[1].clip, 1));
    stage_run(scene, 4 * TICK);
    assert_true(stage_at(scene, 1999, LEFT) != 0.5f);
    assert_level(scene, 2000, 4 * TICK, 0.5);
    mock_close(mock);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tree_is_steered_as_a_plain_voice_is),
        tree_test(it_counts_once_in_every_list_budget_and_rule),
        tree_test(a_pause_holds_the_whole_tree),
        tree_test(it_starts_on_its_frame_at_its_offset_and_seeks),
        tree_test(a_key_keeps_it_until_it_is_released),
        tree_test(a_seek_of_hours_sounds_at_once_and_in_step),
        tree_test(a_tree_at_rest_says_why),
        tree_test(ranges_that_are_resampled_join_with_no_click),
        tree_test(a_silent_tree_is_virtual_and_says_why),
        tree_test(a_rate_that_moves_leaves_no_gap_in_a_sequence),
        tree_test(markers_in_its_clips_come_under_its_handle),
        tree_test(streams_in_a_tree_join_and_a_broken_one_fails_the_voice),
        tree_test(a_reload_glides_to_new_numbers_and_crossfades_to_a_new_shape),
        tree_test(a_one_shot_finishes_as_it_was_when_its_bank_goes),
        cmocka_unit_test(it_waits_for_its_clips_to_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
