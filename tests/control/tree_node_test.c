// What each kind of node plays, and what a node's settings do.
// Needs: JSON
#include "support/tree_rig.h"

#define MINIGUN                                                                                              \
    "{'sequence': [{'clip': 'half', 'end': 0.1}, {'clip': 'short', 'loop': true}, {'clip': 'quarter', "      \
    "'end': 0.2}]}"

static void layers_add_up_each_from_its_delay(void **state) {
    tree_rig *rig = *state;
    const bell_voice voice = tree_play(
        rig, "{'layers': [{'clip': 'half'}, {'clip': 'quarter', 'delay': 0.05, 'gain': 0.5}], 'gain': 0.5}",
        NULL);
    stage_run(rig->scene, RATE + 2304);
    assert_int_equal(rig->scene->ended_count, 0);
    stage_run(rig->scene, TICK);
    assert_level(rig->scene, 0, 2400, 0.25);
    assert_level(rig->scene, 2400, RATE, 0.3125);
    assert_level(rig->scene, RATE, RATE + 2400, 0.0625);
    assert_level(rig->scene, RATE + 2400, RATE + 3000, 0);
    assert_int_equal(rig->scene->ended_count, 1);
    assert_true(rig->scene->last_ended.voice.id == voice.id &&
                rig->scene->last_ended.reason == BELL_END_FINISHED);
}

static void a_sequence_has_no_gap_and_a_delay_is_a_rest(void **state) {
    tree_rig *rig = *state;
    tree_play(rig,
              "{'sequence': [{'clip': 'short'}, {'clip': 'stairs', 'start': 0.1, 'end': 0.3}, {'clip': "
              "'short', 'count': 2}, {'file': 'half.wav', 'delay': 0.01}]}",
              NULL);
    stage_run(rig->scene, 2 * RATE);
    assert_stairs(rig->scene, 0, 0, 14400);
    assert_stairs(rig->scene, 14400, 0, 4800);
    assert_stairs(rig->scene, 19200, 0, 4800);
    assert_level(rig->scene, 24000, 24480, 0);
    assert_level(rig->scene, 24480, 24480 + RATE, 0.5);
    assert_level(rig->scene, 24480 + RATE, 2 * RATE, 0);
}

// The pieces are files of their own, so each is resampled with nothing beyond its ends.
static void pieces_of_one_recording_join_at_any_rate(void **state) {
    enum {
        PIECE = 3001,
        COUNT = 5
    };
    static float samples[COUNT * PIECE];
    for (int i = 0; i < COUNT * PIECE; i++)
        samples[i] = (float)(0.5 * sin(i * 0.21));
    const double rates[] = {1, 0.731, 1.9};
    for (size_t round = 0; round < 3; round++) {
        stage *pieces = stage_open(), *whole = stage_open();
        bell_node_options nodes[COUNT], root = bell_node_defaults(BELL_NODE_SEQUENCE);
        for (int i = 0; i < COUNT; i++) {
            nodes[i] = bell_node_defaults(BELL_NODE_CLIP);
            assert_ok(bell_clip_load_pcm(pieces->engine, samples + i * PIECE, PIECE, 1, 44100, NULL,
                                         &nodes[i].clip));
        }
        root.nodes = nodes;
        root.node_count = COUNT;
        bell_cue_options cue = bell_cue_defaults();
        cue.sound = &root;
        assert_ok(bell_cue_declare(pieces->engine, "x", &cue));
        bell_clip clip;
        assert_ok(bell_clip_load_pcm(whole->engine, samples, COUNT * PIECE, 1, 44100, NULL, &clip));
        bell_play_options play = bell_play_defaults();
        play.rate = (float)rates[round];
        play.start_frame = 1000;
        cue_play(pieces, "x", &play);
        stage_play(whole, clip, &play);
        const uint32_t length = (uint32_t)(COUNT * PIECE * 48000.0 / 44100 / rates[round]) + 999;
        stage_run(pieces, length);
        stage_run(whole, length);
        assert_at_least(stage_peak(whole, LEFT, 0, length), 0.4);
        assert_at_most(stages_difference(pieces, whole, 0), 1e-4);
        stage_close(pieces);
        stage_close(whole);
    }
    (void)state;
}

static void a_release_lets_the_loop_finish_and_the_tail_follow(void **state) {
    tree_rig *rig = *state;
    const uint32_t releases[] = {0, 1000, 4801, 9599, 20000, 130000};
    for (size_t i = 0; i < 2 * sizeof releases / sizeof *releases; i++) {
        stage *scene = tree_reopen(rig, 1, RATE);
        const bell_voice voice = tree_play(rig, MINIGUN, NULL);
        const uint32_t asked = releases[i / 2], at = i % 2 ? asked : asked / 128 * 128;
        if (i % 2 == 0)
            stage_run(scene, at);
        assert_ok(bell_voice_release_at(rig->engine, voice, i % 2 ? at : 0));
        const uint32_t tail = at < 9600 ? 9600 : (at / 4800 + 1) * 4800;
        stage_run(scene, tail + 12000 - scene->frame_count);
        assert_level(scene, 0, 4800, 0.5);
        for (uint32_t lap = 4800; lap < tail; lap += 4800)
            assert_stairs(scene, lap, 0, 4800);
        assert_level(scene, tail, tail + 9600, 0.25);
        assert_level(scene, tail + 9600, tail + 12000, 0);
        assert_false(bell_voice_is_alive(rig->engine, voice));
    }
}

static void a_released_loop_plays_on_past_its_loop_points(void **state) {
    tree_rig *rig = *state;
    const bell_voice voice = tree_play(
        rig, "{'clip': 'stairs', 'loop': true, 'loop_start': 0.1, 'loop_end': 0.2, 'end': 0.5}", NULL);
    assert_ok(bell_voice_release_at(rig->engine, voice, 15000));
    stage_run(rig->scene, RATE);
    assert_stairs(rig->scene, 0, 0, 9600);
    assert_stairs(rig->scene, 9600, 4800, 4800);
    assert_stairs(rig->scene, 14400, 4800, 19200);
    assert_level(rig->scene, 33600, RATE, 0);
}

static void a_plain_voice_is_released_too(void **state) {
    tree_rig *rig = *state;
    for (uint32_t budget = 0; budget < 2; budget++) {
        stage *scene = tree_reopen(rig, 1, RATE);
        assert_ok(bell_set_voice_budget(rig->engine, budget));
        const bell_voice voice = stage_loop(scene, stage_stairs(scene, 4800));
        assert_ok(bell_voice_release_at(rig->engine, voice, 10000));
        stage_run(scene, 13824);
        assert_true(bell_voice_is_alive(rig->engine, voice));
        stage_run(scene, 2 * TICK);
        assert_false(bell_voice_is_alive(rig->engine, voice));
        if (budget)
            assert_stairs(scene, 9600, 0, 4800);
        assert_level(scene, 14400, scene->frame_count, 0);
    }
}

static void a_loop_with_a_fade_out_fades_as_its_tail_begins(void **state) {
    tree_rig *rig = *state;
    const bell_voice voice = tree_play(
        rig, "{'sequence': [{'clip': 'half', 'loop': true, 'fade_out': 0.1}, {'clip': 'quarter'}]}", NULL);
    assert_ok(bell_voice_release_at(rig->engine, voice, 10000));
    stage_run(rig->scene, 20000);
    assert_level(rig->scene, 0, 10000, 0.5);
    assert_near(stage_at(rig->scene, 12400, 0), 0.25 + 0.25, 1e-3);
    assert_level(rig->scene, 14800, 20000, 0.25);
}

static void a_repeating_sequence_finishes_its_pass(void **state) {
    tree_rig *rig = *state;
    const bell_voice voice = tree_play(
        rig, "{'sequence': [{'clip': 'short'}, {'clip': 'half', 'end': 0.05}], 'loop': true}", NULL);
    stage_run(rig->scene, 3 * RATE + 1024);
    assert_ok(bell_voice_release(rig->engine, voice));
    stage_run(rig->scene, RATE);
    for (uint32_t pass = 0; pass <= 20; pass++) {
        assert_stairs(rig->scene, pass * 7200, 0, 4800);
        assert_level(rig->scene, pass * 7200 + 4800, pass * 7200 + 7200, 0.5);
    }
    assert_level(rig->scene, 21 * 7200, 4 * RATE, 0);
    assert_int_equal(rig->scene->ended_count, 1);
}

// Plays "x" for a moment, and gives its level in sixteenths.
static uint32_t hear_once(tree_rig *rig) {
    const bell_voice voice = cue_play(rig->scene, "x", NULL);
    const uint32_t first = stage_run(rig->scene, 128);
    bell_voice_stop(rig->engine, voice, 0);
    return (uint32_t)lround(stage_at(rig->scene, first, 0) * 16.0);
}

#define LEVEL(sixteenths, more) "{'clip': 'quarter', 'gain': " #sixteenths more "}"
#define FOUR LEVEL(1, "") "," LEVEL(2, "") "," LEVEL(3, "") "," LEVEL(4, "")

static void a_random_follows_its_weights_and_may_then_repeat(void **state) {
    tree_rig *rig = *state;
    tree_load(rig,
              "{'gain': 0.25, 'random': [" LEVEL(1, ", 'weight': 3") "," LEVEL(2, "") "," LEVEL(
                  3, ", 'weight': 0") "], 'chance': 0.8}",
              NULL);
    uint32_t counts[4] = {0}, repeat_count = 0;
    for (uint32_t i = 0, last = 0; i < 2000; i++) {
        const uint32_t level = hear_once(rig);
        counts[level]++;
        repeat_count += level == 1 && last == 1;
        last = level;
    }
    // Each is within four standard deviations.
    assert_near(counts[0], 400, 72);
    assert_near(counts[1], 1200, 88);
    assert_near(counts[2], 400, 72);
    assert_int_equal(counts[3], 0);
    assert_near(repeat_count, 720, 130);
}

static void a_random_avoids_its_latest_picks_and_a_shuffle_deals_them_all(void **state) {
    tree_rig *rig = *state;
    const char *const sounds[] = {"{'gain': 0.25, 'random': [" FOUR "]}",
                                  "{'gain': 0.25, 'random': [" FOUR "], 'avoid_repeats': 2}",
                                  "{'gain': 0.25, 'random': [" FOUR "], 'shuffle': true}"};
    for (int kind = 0; kind < 3; kind++) {
        tree_load(rig, sounds[kind], NULL);
        uint32_t picks[200], second_count = 0, round = 0;
        for (int i = 0; i < 200; i++) {
            picks[i] = hear_once(rig);
            assert_true(picks[i] >= 1 && picks[i] <= 4 && (!i || picks[i] != picks[i - 1]));
            second_count += i > 1 && picks[i] == picks[i - 2];
            round = (i % 4 ? round : 0) | 1U << picks[i];
            assert_true(kind != 2 || i % 4 != 3 || round == 30);
        }
        assert_true((second_count == 0) == (kind == 1));
    }
}

static void a_shuffle_deals_its_children_in_proportion_to_their_weights(void **state) {
    tree_rig *rig = *state;
    tree_load(rig,
              "{'gain': 0.25, 'shuffle': true, 'random': [" LEVEL(1, ", 'weight': 0.3") "," LEVEL(
                  2, ", 'weight': 0.1") "," LEVEL(3, ", 'weight': 0") "]}",
              NULL);
    uint32_t places[4] = {0}, counts[4] = {0};
    for (uint32_t i = 0; i < 1600; i++) {
        const uint32_t level = hear_once(rig);
        counts[level]++;
        places[i % 4] += level == 2;
        assert_true(i % 4 != 3 || (counts[2] == i / 4 + 1 && counts[1] == 3 * counts[2]));
    }
    // The light child is as likely at any place in a round, to within four standard deviations.
    for (int i = 0; i < 4; i++)
        assert_near(places[i], 100, 35);

    tree_load(rig,
              "{'gain': 0.25, 'shuffle': true, 'random': [" LEVEL(1, ", 'weight': 1.5") "," LEVEL(2, "") "]}",
              NULL);
    uint32_t heavy_count = 0;
    for (uint32_t i = 0; i < 500; i++)
        heavy_count += hear_once(rig) == 1;
    assert_int_equal(heavy_count, 300);
}

static void a_stepping_sequence_plays_one_child_for_each_play(void **state) {
    tree_rig *rig = *state;
    tree_load(rig, "{'gain': 0.25, 'sequence': [" FOUR "], 'step': true}", NULL);
    for (uint32_t i = 0; i < 10; i++)
        assert_int_equal(hear_once(rig), i % 4 + 1);
}

#define SURFACES "}, 'dials': {'d': {'states': ['grass', 'stone', 'snow']}}"

static void a_switch_goes_by_the_state_at_each_play(void **state) {
    tree_rig *rig = *state;
    tree_load(rig,
              "{'gain': 0.25, 'dial': 'd', 'switch': [" LEVEL(1, ", 'when': 'grass'") "," LEVEL(
                  2, ", 'when': 'stone'") "," LEVEL(4, "") "]}",
              SURFACES);
    assert_int_equal(hear_once(rig), 1);
    assert_ok(bell_dial_set_state(rig->engine, "d", "stone"));
    cue_play(rig->scene, "x", NULL);
    assert_ok(bell_dial_set_state(rig->engine, "d", "snow"));
    cue_play(rig->scene, "x", NULL);
    assert_ok(bell_voice_set_dial_state(rig->engine, cue_play(rig->scene, "x", NULL), "d", "grass"));
    assert_near(stage_settled(rig->scene, 0), (2 + 4 + 1) / 16.0, 1e-6);
    assert_result(bell_dial_set_state(rig->engine, "d", "stne"), BELL_ERROR_NOT_FOUND);
    assert_contains(bell_last_error(rig->engine)->message, "the nearest is \"stone\"");
}

static void a_switch_of_loops_crossfades_as_its_dial_moves(void **state) {
    tree_rig *rig = *state;
    const bell_voice voice = tree_play(rig,
                                       "{'dial': 'd', 'crossfade': 0.1, 'switch': [{'clip': 'half', 'loop': "
                                       "true, 'from': 0}, {'clip': 'quarter', 'loop': true, 'from': 10}]}",
                                       NULL);
    stage_run(rig->scene, 9600);
    assert_ok(bell_dial_set(rig->engine, "d", 10, 0));
    stage_run(rig->scene, 9600);
    assert_level(rig->scene, 0, 9600, 0.5);
    assert_near(stage_at(rig->scene, 12000, 0), 0.75 * sqrt(0.5), 1e-3);
    assert_level(rig->scene, 14400, 19200, 0.25);
    assert_ok(bell_dial_set(rig->engine, "d", -1, 0));
    stage_run(rig->scene, 9600);
    assert_level(rig->scene, 24000, 28800, 0);
    assert_true(bell_voice_is_alive(rig->engine, voice));
    assert_ok(bell_voice_release(rig->engine, voice));
    stage_run(rig->scene, TICK);
    assert_false(bell_voice_is_alive(rig->engine, voice));
}

// The frames at which the sound rises from silence.
static uint32_t find_onsets(const stage *scene, uint32_t *frames, uint32_t capacity) {
    uint32_t count = 0;
    for (uint32_t frame = 0, quiet = 200; frame < scene->frame_count && count < capacity; frame++) {
        const bool sounds =
            stage_at(scene, frame, LEFT) != 0 || stage_at(scene, frame, scene->channel_count - 1) != 0;
        if (sounds && quiet >= 200)
            frames[count++] = frame;
        quiet = sounds ? 0 : quiet + 1;
    }
    return count;
}

static void a_scatter_starts_its_child_at_random_times_until_it_is_released(void **state) {
    tree_rig *rig = *state;
    const bell_voice voice = tree_play(
        rig, "{'scatter': {'clip': 'half', 'end': 0.01}, 'interval': {'random': [0.05, 0.15]}}", NULL);
    stage_run(rig->scene, 10 * RATE);
    assert_ok(bell_voice_release(rig->engine, voice));
    stage_run(rig->scene, RATE);
    uint32_t onsets[200] = {0}, shortest = RATE, longest = 0;
    const uint32_t count = find_onsets(rig->scene, onsets, 200);
    assert_near(count, 100, 12);
    for (uint32_t i = 1; i < count; i++) {
        shortest = onsets[i] - onsets[i - 1] < shortest ? onsets[i] - onsets[i - 1] : shortest;
        longest = onsets[i] - onsets[i - 1] > longest ? onsets[i] - onsets[i - 1] : longest;
    }
    assert_between(shortest, 2400, 2800);
    assert_between(longest, 6800, 7200);
    assert_true(onsets[0] == 0 && onsets[count - 1] <= 10 * RATE && !bell_voice_is_alive(rig->engine, voice));
}

static void a_scatter_keeps_to_its_count_and_its_most_sounds(void **state) {
    tree_rig *rig = *state;
    tree_play(rig,
              "{'scatter': {'clip': 'quarter', 'end': 0.35}, 'interval': 0.1, 'count': 6, 'max_sounds': 2}",
              NULL);
    stage_run(rig->scene, RATE);
    assert_level(rig->scene, 4800, 16800, 0.5);
    assert_level(rig->scene, 16800, 19200, 0.25);
    assert_level(rig->scene, 24000, 36000, 0.5);
    assert_level(rig->scene, 40800, RATE, 0);
    assert_int_equal(rig->scene->ended_count, 1);
}

// With equal-power panning, the power of both sides is the square of the gain from distance.
static void a_scatter_places_its_sounds_round_the_listener_or_the_voice(void **state) {
    tree_rig *rig = *state;
    for (int is_placed = 0; is_placed < 2; is_placed++) {
        stage *scene = tree_reopen(rig, 2, RATE);
        assert_ok(bell_set_panning(rig->engine, BELL_PANNING_EQUAL_POWER));
        tree_load(rig, "{'scatter': {'clip': 'half', 'end': 0.01}, 'interval': 0.05, 'distance': 4}", NULL);
        bell_play_options play = is_placed ? play_at(20) : bell_play_defaults();
        cue_play(scene, "x", &play);
        stage_run(scene, 3 * RATE);
        double nearest = INFINITY, furthest = 0, leftmost = 1;
        for (uint32_t frame = 100; frame < 3 * RATE; frame += 2400) {
            const double left = stage_at(scene, frame, LEFT), right = stage_at(scene, frame, RIGHT);
            nearest = fmin(nearest, 0.5 / hypot(left, right));
            furthest = fmax(furthest, 0.5 / hypot(left, right));
            leftmost = fmin(leftmost, (right - left) / hypot(left, right));
        }
        assert_between(nearest, is_placed ? 15.99 : 3.99, is_placed ? 16.5 : 4.01);
        assert_between(furthest, is_placed ? 23.5 : 3.99, is_placed ? 24.01 : 4.01);
        assert_between(leftmost, is_placed ? 0.7 : -1.01, is_placed ? 1 : -0.9);
    }
}

static void a_node_plays_another_cue_with_its_gain_rate_and_loop(void **state) {
    tree_rig *rig = *state;
    tree_play(rig, "{'sequence': [{'cue': 'plain'}, {'cue': 'tree', 'gain': 0.5}, {'cue': 'drone'}]}",
              ", 'plain': {'takes': ['short']}, 'tree': {'gain': 0.5, 'rate': 2, 'sound': {'clip': 'half', "
              "'delay': 0.1}}, 'drone': {'file': 'short.wav', 'loop': true}}");
    stage_run(rig->scene, RATE);
    assert_stairs(rig->scene, 0, 0, 4800);
    assert_level(rig->scene, 4800, 7200, 0);
    assert_near(stage_at(rig->scene, 20000, 0), 0.125, 1e-4);
    assert_stairs(rig->scene, 31200 + 100, 100, 4700);
    assert_stairs(rig->scene, 36000, 0, 4800);
}

static void a_recipe_in_a_tree_is_the_recipe_of_a_cue(void **state) {
    tree_rig *rig = *state;
#define BEEP "'recipe': {'layers': [{'wave': 'saw', 'seconds': 0.1}]}"
    tree_play(rig, "{" BEEP "}", ", 'plain': {" BEEP "}}");
    stage_run(rig->scene, 9600);
    cue_play(rig->scene, "plain", NULL);
    stage_run(rig->scene, 9600);
    assert_at_least(stage_peak(rig->scene, 0, 0, 9600), 0.05);
    assert_memory_equal(rig->scene->samples, rig->scene->samples + 9600, 9600 * sizeof(float));
}

static void a_released_drone_fades_at_once(void **state) {
    tree_rig *rig = *state;
    const char *const names[] = {"x", "plain", "nested"};
    tree_load(rig, "{" BEEP ", 'loop': true}",
              ", 'plain': {" BEEP ", 'loop': true}, 'nested': {'sound': {'cue': 'plain'}}}");
    for (int i = 0; i < 3; i++) {
        const bell_voice voice = cue_play(rig->scene, names[i], NULL);
        const uint32_t at = stage_run(rig->scene, 9600) + 9600;
        assert_ok(bell_voice_release(rig->engine, voice));
        stage_run(rig->scene, 4 * TICK);
        const double level = stage_rms(rig->scene, 0, at - 2400, at);
        assert_near(stage_rms(rig->scene, 0, at, at + 2400) / level, sqrt(1.0 / 3), 0.03);
        assert_true(!bell_voice_is_alive(rig->engine, voice) &&
                    rig->scene->last_ended.reason == BELL_END_FINISHED);
    }
}

static void fades_and_a_duration_shape_all_that_is_beneath(void **state) {
    tree_rig *rig = *state;
    tree_play(rig,
              "{'layers': [{'clip': 'half', 'loop': true}, {'clip': 'quarter', 'delay': 0.05}], 'delay': "
              "0.01, 'fade_in': 0.1, 'fade_out': 0.2, 'duration': 2}",
              NULL);
    stage_run(rig->scene, 3 * RATE);
    assert_level(rig->scene, 0, 480, 0);
    assert_near(stage_at(rig->scene, 480 + 1200, 0), 0.5 / 4, 2e-4);
    assert_near(stage_at(rig->scene, 480 + 3600, 0), 0.75 * 3 / 4, 2e-4);
    assert_level(rig->scene, 480 + 4800, 480 + 2400 + RATE, 0.75);
    assert_near(stage_at(rig->scene, 480 + 2 * RATE - 4800, 0), 0.25, 2e-4);
    assert_level(rig->scene, 480 + 2 * RATE, 3 * RATE, 0);
    assert_int_equal(rig->scene->ended_count, 1);
}

static void a_rate_scales_the_times_beneath_it(void **state) {
    tree_rig *rig = *state;
    const char *const rates[] = {"2", "{'dial': 'd', 'curve': [[0, 2]]}"};
    for (int i = 0; i < 2; i++) {
        char sound[256];
        stage *scene = tree_reopen(rig, 1, RATE);
        snprintf(
            sound, sizeof sound,
            "{'sequence': [{'layers': [{'clip': 'stairs', 'delay': 0.2}], 'rate': %s}, {'clip': 'half'}]}",
            rates[i]);
        tree_play(rig, sound, NULL);
        stage_run(scene, RATE);
        assert_level(scene, 0, 4800, 0);
        assert_near(stage_at(scene, 14800, 0), STAIR(20000), 1e-6);
        assert_level(scene, 28900, RATE, 0.5);
        assert_near(stage_at(scene, 28700, 0), STAIR(47800), 1e-5);
    }
}

static void a_random_range_is_drawn_for_each_play(void **state) {
    tree_rig *rig = *state;
    tree_load(rig, "{'clip': 'quarter', 'gain': {'random': [1, 3]}}", NULL);
    uint32_t counts[13] = {0};
    for (int i = 0; i < 400; i++) {
        const uint32_t level = hear_once(rig);
        assert_in_range(level, 4, 12);
        counts[level]++;
    }
    for (int level = 5; level < 12; level++)
        assert_near(counts[level], 50, 27);
}

static void filters_have_the_response_of_a_butterworth(void **state) {
    tree_rig *rig = *state;
    bell_node_options node = bell_node_defaults(BELL_NODE_CLIP);
    node.clip = stage_sine(rig->scene, 1000, 0.5f, RATE);
    node.lowpass_hz = 1000;
    node.highpass_hz = 500;
    bell_cue_options cue = bell_cue_defaults();
    cue.sound = &node;
    assert_ok(bell_cue_declare(rig->engine, "x", &cue));
    cue_play(rig->scene, "x", NULL);
    stage_run(rig->scene, 24000);
    assert_near(stage_tone(rig->scene, 0, 4800, 24000, 1000), 0.5 * sqrt(0.5) / sqrt(1 + 1.0 / 16), 1e-3);
}

static void effects_process_the_sum_and_ring_out_while_the_sequence_moves_on(void **state) {
    tree_rig *rig = *state;
    tree_play(rig,
              "{'sequence': [{'layers': [{'clip': 'half', 'end': 0.01}, {'clip': 'quarter', 'end': 0.01}], "
              "'effects': [{'type': 'delay', 'time': 0.5, 'feedback': 0, 'wet': 0.5, 'dry': 1}]}, {'clip': "
              "'quarter', 'end': 0.1}]}",
              NULL);
    stage_run(rig->scene, 24576);
    assert_int_equal(rig->scene->ended_count, 0);
    stage_run(rig->scene, 2 * RATE);
    assert_level(rig->scene, 0, 480, 0.75);
    assert_level(rig->scene, 480, 5280, 0.25);
    assert_level(rig->scene, 5280, 23990, 0);
    assert_level(rig->scene, 24010, 24470, 0.375);
    assert_int_equal(rig->scene->ended_count, 1);
}

static void sends_add_up_from_the_voice_down_to_the_leaf(void **state) {
    tree_rig *rig = *state;
    const char *const effects[] = {"", ", 'effects': [{'type': 'gain', 'gain': 1}]"};
    for (int i = 0; i < 2; i++) {
        char sound[512];
        stage *scene = tree_reopen(rig, 1, RATE);
        snprintf(sound, sizeof sound,
                 "{'layers': [{'clip': 'half', 'sends': [{'to': 'ui', 'gain': 0.5}]}, {'clip': 'quarter'}], "
                 "'gain': 0.5, 'sends': [{'to': 'ui', 'gain': 0.25}]%s}",
                 effects[i]);
        const bell_voice voice = tree_play(rig, sound, NULL);
        assert_ok(bell_voice_set_gain(rig->engine, voice, 0.5f, 0));
        assert_near(stage_settled(scene, 0), 0.25 * (0.75 * 1.25 + 0.25), 1e-6);
        assert_ok(bell_voice_set_sends(rig->engine, voice, &(bell_send){"music", 1, false}, 1, BELL_SMOOTH));
        assert_near(stage_settled(scene, 0), 0.25 * (0.75 * 2.25 + 0.25), 1e-6);
    }
}

static void a_plays_loop_makes_clips_loop_and_sequences_repeat(void **state) {
    tree_rig *rig = *state;
    tree_load(rig,
              "{'layers': [{'sequence': [{'clip': 'half', 'end': 0.1}, {'clip': 'quarter', 'end': 0.1}]}, "
              "{'clip': 'quarter', 'end': 0.03}]}",
              NULL);
    cue_loop(rig->scene, "x", NULL);
    stage_run(rig->scene, 3 * RATE);
    assert_level(rig->scene, 2 * RATE, 2 * RATE + 4800, 0.75);
    assert_level(rig->scene, 2 * RATE + 4800, 2 * RATE + 9600, 0.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        tree_test(layers_add_up_each_from_its_delay),
        tree_test(a_sequence_has_no_gap_and_a_delay_is_a_rest),
        cmocka_unit_test(pieces_of_one_recording_join_at_any_rate),
        tree_test(a_release_lets_the_loop_finish_and_the_tail_follow),
        tree_test(a_released_loop_plays_on_past_its_loop_points),
        tree_test(a_plain_voice_is_released_too),
        tree_test(a_loop_with_a_fade_out_fades_as_its_tail_begins),
        tree_test(a_repeating_sequence_finishes_its_pass),
        tree_test(a_random_follows_its_weights_and_may_then_repeat),
        tree_test(a_random_avoids_its_latest_picks_and_a_shuffle_deals_them_all),
        tree_test(a_shuffle_deals_its_children_in_proportion_to_their_weights),
        tree_test(a_stepping_sequence_plays_one_child_for_each_play),
        tree_test(a_switch_goes_by_the_state_at_each_play),
        tree_test(a_switch_of_loops_crossfades_as_its_dial_moves),
        tree_test(a_scatter_starts_its_child_at_random_times_until_it_is_released),
        tree_test(a_scatter_keeps_to_its_count_and_its_most_sounds),
        tree_test(a_scatter_places_its_sounds_round_the_listener_or_the_voice),
        tree_test(a_node_plays_another_cue_with_its_gain_rate_and_loop),
        tree_test(a_recipe_in_a_tree_is_the_recipe_of_a_cue),
        tree_test(a_released_drone_fades_at_once),
        tree_test(fades_and_a_duration_shape_all_that_is_beneath),
        tree_test(a_rate_scales_the_times_beneath_it),
        tree_test(a_random_range_is_drawn_for_each_play),
        tree_test(filters_have_the_response_of_a_butterworth),
        tree_test(effects_process_the_sum_and_ring_out_while_the_sequence_moves_on),
        tree_test(sends_add_up_from_the_voice_down_to_the_leaf),
        tree_test(a_plays_loop_makes_clips_loop_and_sequences_repeat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
