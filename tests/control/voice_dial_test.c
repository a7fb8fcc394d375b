// Dials for each voice, the dials that move by themselves, and curves.
// Needs: JSON
#include "support/tree_rig.h"

#define BY(dial, points) "{'clip': 'half', 'loop': true, 'gain': {'dial': '" dial "', 'curve': " points "}}"

static bell_voice play_with(tree_rig *rig, const char *cue, const char *dial, double value) {
    bell_play_options play = bell_play_defaults();
    play.dials = &(bell_dial_value){dial, NULL, value};
    play.dial_count = 1;
    return cue_play(rig->scene, cue, &play);
}

static void two_cars_have_their_own_rpm(void **state) {
    tree_rig *rig = *state;
    bell_clip tone = stage_sine(rig->scene, 200, 0.25f, 2400);
    bell_node_options node = bell_node_defaults(BELL_NODE_CLIP);
    const bell_shaped_point points[] = {{800, 1, BELL_SHAPE_LINEAR}, {4000, 2, BELL_SHAPE_LINEAR}};
    node.clip = tone;
    node.loop = true;
    node.variations =
        &(bell_variation){.dial = "rpm", .points = points, .point_count = 2, .number = BELL_NODE_NUMBER_RATE};
    node.variation_count = 1;
    bell_cue_options cue = bell_cue_defaults();
    cue.sound = &node;
    assert_ok(bell_cue_declare(rig->engine, "car", &cue));
    assert_result(bell_cue_play(rig->engine, "car", NULL, NULL), BELL_ERROR_NOT_FOUND);
    assert_contains(bell_last_error(rig->engine)->message, "\"rpm\"");
    assert_ok(bell_dial_declare(rig->engine, "rpm", NULL));
    const bell_voice first = play_with(rig, "car", "rpm", 2400), second = cue_play(rig->scene, "car", NULL);
    stage_run(rig->scene, 24000);
    assert_near(stage_tone(rig->scene, 0, 0, 24000, 300), 0.25, 1e-3);
    assert_near(stage_tone(rig->scene, 0, 0, 24000, 200), 0.25, 1e-3);
    assert_ok(bell_dial_set(rig->engine, "rpm", 4000, 0));
    stage_run(rig->scene, 24000);
    assert_near(stage_tone(rig->scene, 0, 26000, 48000, 300), 0.25, 1e-3);
    assert_near(stage_tone(rig->scene, 0, 26000, 48000, 400), 0.25, 1e-3);
    assert_ok(bell_voice_clear_dial(rig->engine, first, "rpm"));
    assert_ok(bell_voice_set_dial(rig->engine, second, "rpm", 1600, 0));
    stage_run(rig->scene, 24000);
    assert_near(stage_tone(rig->scene, 0, 50000, 72000, 400), 0.25, 1e-3);
    assert_near(stage_tone(rig->scene, 0, 50000, 72000, 250), 0.25, 1e-3);
}

static void a_voices_value_eases_on_its_own_clock(void **state) {
    tree_rig *rig = *state;
    const bell_voice voice =
        tree_play(rig, BY("d", "[[0, 0], [1, 1]]"), "}, 'dials': {'d': {'value': 1, 'ease': 1}}");
    stage_run(rig->scene, TICK);
    assert_ok(bell_bus_set_rate(rig->engine, bell_sfx_bus, 0.5f, 0));
    assert_ok(bell_voice_set_dial(rig->engine, voice, "d", 0, BELL_INHERIT));
    stage_run(rig->scene, RATE);
    float value;
    assert_ok(bell_voice_get_dial(rig->engine, voice, "d", &value));
    assert_near(value, 0.5, 1e-4);
    assert_near(stage_at(rig->scene, RATE, 0), 0.25, 0.01);
}

static void drives_scale_a_plain_voice_by_its_own_value(void **state) {
    tree_rig *rig = *state;
    tree_load(rig, "{'clip': 'half'}",
              ", 'plain': {'takes': ['half']}}, 'dials': {'d': {'value': 1, 'drives': [{'cue_gain': 'plain', "
              "'curve': [[0, 0], [1, 1]]}]}}");
    play_with(rig, "plain", "d", 0.25);
    cue_play(rig->scene, "plain", NULL);
    stage_run(rig->scene, TICK);
    assert_level(rig->scene, 0, TICK, 0.625);
}

static void an_entity_has_values_of_its_own(void **state) {
    tree_rig *rig = *state;
#define SOURCE(value)                                                                                        \
    "}, 'entities': {'1': {'source': {'cue': 'x', 'autoplay': true, 'spatial': false, 'dials': {'d': " value \
    "}}}}, 'dials': {'d': {}}"
    tree_load(rig, BY("d", "[[0, 0], [1, 1]]"), SOURCE("0.5"));
    assert_near(stage_settled(rig->scene, 0), 0.25, 1e-6);
    tree_load(rig, BY("d", "[[0, 0], [1, 1]]"), SOURCE("0.25"));
    assert_near(stage_settled(rig->scene, 0), 0.125, 1e-6);
    assert_int_equal(rig->scene->ended_count, 0);
}

static void each_shape_has_its_formula_and_a_crossfade_holds_its_power(void **state) {
    tree_rig *rig = *state;
    const double x = 0.3;
    const struct {
        const char *sound;
        double gain;
    } cases[] = {
        {BY("d", "[[0, 0.5], [1, 2]]"), 0.5 + 1.5 * x},
        {BY("d", "[[0, 0], [1, 1]], 'shape': 'equal_power'"), sin(x * PI / 2)},
        {BY("d", "[[0, 1, 'equal_power'], [1, 0]]"), cos(x * PI / 2)},
        {BY("d", "[[-1, 2, 'step'], [0, 0], [1, 1]], 'shape': 'smooth'"), 3 * x * x - 2 * x * x * x},
        {BY("d", "[[0, 0.125], [1, 1]], 'shape': 'geometric'"), 0.125 * pow(8, x)},
        {BY("d", "[[0, 0.25, 'step'], [1, 1]]"), 0.25},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tree_reopen(rig, 1, RATE);
        tree_load(rig, cases[i].sound, NULL);
        play_with(rig, "x", "d", x);
        stage_run(rig->scene, TICK);
        assert_level(rig->scene, 0, TICK, 0.5 * cases[i].gain);
    }
}

static void built_in_dials_give_distance_speed_and_direction(void **state) {
    tree_rig *rig = *state;
    const bell_voice voice = tree_play(rig, BY("distance", "[[0, 1], [10, 0.5]]"), NULL);
    assert_ok(bell_voice_set_pose(rig->engine, voice, (bell_vec3){-3, 0, -4}, (bell_vec3){0},
                                  (bell_vec3){0, 5, 12}));
    bell_profile level = bell_profile_defaults();
    level.reference_distance = 100;
    level.panning = BELL_PANNING_EQUAL_POWER;
    assert_ok(bell_voice_set_profile(rig->engine, voice, &level));
    const double heard = stage_settled(rig->scene, 0);
    const char *const names[] = {"distance", "speed", "direction", "age"};
    const double expected[] = {5, 13, -atan2(3, 4) * 180 / PI, (double)rig->scene->frame_count / RATE};
    for (int i = 0; i < 4; i++) {
        float value;
        assert_ok(bell_voice_get_dial(rig->engine, voice, names[i], &value));
        assert_near(value, expected[i], 1e-4);
    }
    assert_ok(bell_voice_set_dial(rig->engine, voice, "distance", 0, 0));
    assert_near(heard / stage_settled(rig->scene, 0), 0.75, 1e-4);
    assert_result(bell_dial_set(rig->engine, "distance", 1, 0), BELL_ERROR_STATE);
}

static void age_and_an_lfo_begin_with_the_voice(void **state) {
    tree_rig *rig = *state;
    tree_load(
        rig, BY("age", "[[0, 0], [1, 1]]"),
        ", 'y': {'sound': " BY(
            "wobble", "[[-1, 0], [1, 1]]") "}}, 'dials': {'wobble': {'source': 'lfo', 'frequency': 2}}");
    for (int is_lfo = 0; is_lfo < 2; is_lfo++) {
        stage_run(rig->scene, 7 * TICK);
        const bell_voice voice = cue_play(rig->scene, is_lfo ? "y" : "x", NULL);
        const uint32_t first = stage_run(rig->scene, 60 * TICK);
        for (uint32_t frame = 0; frame < 60 * TICK; frame += 50) {
            const double seconds = (double)frame / RATE;
            assert_near(stage_at(rig->scene, first + frame, 0),
                        is_lfo ? 0.25 + 0.25 * sin(4 * PI * seconds) : seconds / 2,
                        frame < 2 * TICK ? 0.02 : 0.002);
        }
        assert_ok(bell_voice_stop(rig->engine, voice, 0));
    }
}

static void an_envelope_holds_a_loop_through_its_release(void **state) {
    tree_rig *rig = *state;
    const bell_voice voice = tree_play(
        rig,
        "{'clip': 'half', 'end': 0.01, 'loop': true, 'gain': {'dial': 'adsr', 'curve': [[0, 0], [1, 1]]}}",
        "}, 'dials': {'adsr': {'source': 'envelope', 'attack': 0.2, 'decay': 0.2, 'sustain': 0.5, 'release': "
        "0.5}}");
    assert_ok(bell_voice_release_at(rig->engine, voice, RATE));
    stage_run(rig->scene, 2 * RATE);
    const double points[][2] = {{0.1, 0.5}, {0.3, 0.75}, {0.7, 0.5}, {1.25, 0.25}, {1.45, 0.05}, {1.55, 0}};
    for (size_t i = 0; i < sizeof points / sizeof *points; i++)
        assert_near(stage_at(rig->scene, (uint32_t)(points[i][0] * RATE), 0), points[i][1] / 2, 1e-3);
    assert_false(bell_voice_is_alive(rig->engine, voice));
}

static void a_short_attack_rises_from_the_first_frame_to_its_peak(void **state) {
    tree_rig *rig = *state;
    const uint32_t starts[] = {0, 1, 77, 300, 1000, 4814, 9600};
    for (size_t i = 0; i < 2 * sizeof starts / sizeof *starts; i++) {
        stage *scene = tree_reopen(rig, 1, RATE);
#define SWELL "'gain': {'dial': 'adsr', 'curve': [[0, 0], [1, 1]]}"
        tree_load(
            rig,
            i % 2 ? "{'clip': 'half', " SWELL "}"
                  : "{'layers': [{'clip': 'half'}], 'fade_out': 0.1, " SWELL "}",
            "}, 'dials': {'adsr': {'source': 'envelope', 'attack': 0.005, 'decay': 0.05, 'sustain': 0.5}}");
        bell_play_options play = bell_play_defaults();
        const uint32_t start = starts[i / 2];
        play.start_frame = start;
        cue_play(scene, "x", &play);
        stage_run(scene, 19200);
        for (uint32_t frame = 0; frame <= 240; frame += 20)
            assert_near(stage_at(scene, start + frame, 0), 0.5 * frame / 240, 0.01);
        assert_near(stage_at(scene, start + 4800, 0), 0.25, 1e-6);
    }
}

static void a_dial_moves_a_filter_a_send_and_an_effect(void **state) {
    tree_rig *rig = *state;
#define CURVE(low, high) "{'dial': 'd', 'curve': [[0, " #low "], [1, " #high "]]}"
    const bell_voice voice = tree_play(
        rig,
        "{'clip': 'half', 'loop': true, 'lowpass': " CURVE(
            100, 5000) ", 'sends': [{'to': 'ui', 'gain': " CURVE(0, 0.5) "}], 'effects': [{'type': 'gain', "
                                                                         "'gain': " CURVE(1, 0.5) "}]}",
        NULL);
    stage_run(rig->scene, 9600);
    assert_at_most(stage_at(rig->scene, 20, 0), 0.02);
    assert_near(stage_at(rig->scene, 9599, 0), 0.5, 1e-3);
    assert_ok(bell_voice_set_dial(rig->engine, voice, "d", 1, 0));
    assert_near(stage_settled(rig->scene, 0), 0.25 * 1.5, 1e-3);
}

static void a_dial_moves_what_has_been_planned_but_not_begun(void **state) {
    tree_rig *rig = *state;
    tree_play(rig, "{'scatter': {'clip': 'half', 'end': 0.01}, 'interval': " CURVE(1, 0.25) "}", NULL);
    stage_run(rig->scene, 9600);
    assert_ok(bell_dial_set(rig->engine, "d", 1, 0));
    stage_run(rig->scene, 19200);
    assert_ok(bell_dial_set(rig->engine, "d", 0, 0));
    stage_run(rig->scene, RATE);
    for (uint32_t start = 0; start < 72000; start += 12000)
        assert_level(rig->scene, start, start + 480, start <= 24000 ? 0.5 : 0);
    assert_level(rig->scene, 72000, 72480, 0.5);

    tree_reopen(rig, 1, RATE);
    tree_play(rig,
              "{'layers': [{'clip': 'quarter', 'end': 0.1}, {'clip': 'half', 'end': 0.1, 'chance': " CURVE(
                  0, 1) "}], 'loop': true}",
              NULL);
    for (int i = 0; i < 3; i++) {
        assert_ok(bell_dial_set(rig->engine, "d", (float)(i % 2), 0));
        stage_run(rig->scene, 12800);
    }
    assert_level(rig->scene, 0, 14400, 0.25);
    assert_level(rig->scene, 14400, 28800, 0.75);
    assert_level(rig->scene, 28800, 38400, 0.25);
}

static void a_scattered_sound_has_its_own_distance(void **state) {
    tree_rig *rig = *state;
    tree_play(rig,
              "{'scatter': {'clip': 'half', 'delay': {'dial': 'distance', 'curve': [[0, 0], [10, 0.1]]}}, "
              "'distance': 5, 'count': 1}",
              NULL);
    stage_run(rig->scene, 4800);
    assert_level(rig->scene, 0, 2400, 0);
    assert_at_least(stage_at(rig->scene, 2400, 0), 0.05);
}

static void a_state_keeps_its_name_when_the_list_changes(void **state) {
    tree_rig *rig = *state;
#define GROUND                                                                                               \
    "{'dial': 'd', 'switch': [{'clip': 'half', 'loop': true, 'when': 'stone'}, {'clip': 'quarter', 'loop': " \
    "true}]}"
    const bell_voice own = tree_play(rig, GROUND, "}, 'dials': {'d': {'states': ['grass', 'stone']}}");
    cue_play(rig->scene, "x", NULL);
    assert_ok(bell_voice_set_dial_state(rig->engine, own, "d", "stone"));
    assert_ok(bell_dial_set_state(rig->engine, "d", "stone"));
    assert_near(stage_settled(rig->scene, 0), 1, 1e-6);
    tree_load(rig, GROUND, "}, 'dials': {'d': {'states': ['mud', 'sand', 'grass', 'stone']}}");
    const uint32_t first = stage_run(rig->scene, 9600);
    assert_level(rig->scene, first, first + 9600, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        tree_test(two_cars_have_their_own_rpm),
        tree_test(a_voices_value_eases_on_its_own_clock),
        tree_test(drives_scale_a_plain_voice_by_its_own_value),
        tree_test(an_entity_has_values_of_its_own),
        tree_test(each_shape_has_its_formula_and_a_crossfade_holds_its_power),
        tree_test(built_in_dials_give_distance_speed_and_direction),
        tree_test(age_and_an_lfo_begin_with_the_voice),
        tree_test(an_envelope_holds_a_loop_through_its_release),
        tree_test(a_short_attack_rises_from_the_first_frame_to_its_peak),
        tree_test(a_dial_moves_a_filter_a_send_and_an_effect),
        tree_test(a_dial_moves_what_has_been_planned_but_not_begun),
        tree_test(a_scattered_sound_has_its_own_distance),
        tree_test(a_state_keeps_its_name_when_the_list_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
