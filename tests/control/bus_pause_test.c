// What a bus's clock does to its fades, to the rules of cues, and to changes that are made in a pause.
// Needs: JSON
#include "support/cue_rig.h"
#include "support/scene_rig.h"

#include <math.h>
#include <stdio.h>

enum {
    /// A resume waits for as long as the pause's fade took, and then fades in.
    RESUMED = 1024
};

#define GRAPH                                                                                                \
    "'buses': {'guns': {'parent': 'sfx'}, 'hall': {'parent': 'sfx'}}, 'dials': {'d': {}}, 'cues': "          \
    "{'dialled': "                                                                                           \
    "{'sound': {'clip': 'half', 'loop': true, 'gain': {'dial': 'd', 'curve': [[0, 1], [1, 0]]}}}}"
#define HUM "{'at': 0, 'play': 'half', 'loop': true, 'key': 'k', 'bus': 'guns'}"
#define CLIMB "{'at': 0, 'play': 'stairs', 'bus': 'guns'}"

static stage *render_timeline(const char *folder, const char *actions) {
    char text[2048];
    snprintf(text, sizeof text, "'seconds': 2, " GRAPH ", 'timeline': [%s]", actions);
    return render_fields(folder, text);
}

// The actions run after the pause and before the resume, if they share a time with either.
static stage *render_paused(const char *folder, const char *actions, double from, double to) {
    char text[1024];
    snprintf(
        text, sizeof text,
        "{'at': %g, 'set_bus': 'sfx', 'paused': true}, %s, {'at': %g, 'set_bus': 'sfx', 'paused': false}",
        from, actions, to);
    return render_timeline(folder, text);
}

static void assert_put_off(const char *folder, const char *actions, double from, double to, uint32_t lost) {
    stage *plain = render_timeline(folder, actions), *paused = render_paused(folder, actions, from, to);
    const uint32_t first = (uint32_t)(from * RATE) + RESUMED + BELL_BLOCK_FRAMES;
    assert_true(stage_peak(plain, LEFT, first, RATE) > 0.01);
    for (uint32_t frame = first; frame < 2 * RATE - lost; frame++)
        assert_near(stage_at(paused, frame + lost, LEFT), stage_at(plain, frame, LEFT), 1e-6);
    stage_close(plain);
    stage_close(paused);
}

static void a_scene_pauses_and_slows_a_bus(void **state) {
    const char *folder = *state;
    write_clips(folder);
    stage *scene = render_fields(folder, "'seconds': 3, 'timeline': [{'at': 0, 'play': 'stairs'},"
                                         "{'at': 0.2, 'set_bus': 'sfx', 'paused': true},"
                                         "{'at': 1.2, 'set_bus': 'sfx', 'paused': false},"
                                         "{'at': 1.4, 'set_bus': 'sfx', 'rate': 0.5, 'fade': 0}]");
    assert_true(stage_peak(scene, LEFT, 11000, 57600) == 0);
    assert_true(stage_at(scene, 60000, LEFT) == STAIR(12000));
    assert_near(stage_at(scene, 67200 + 20000, LEFT), STAIR(19200 + 10000), 1e-6);
    stage_close(scene);
}

static void fades_and_moves_freeze(void **state) {
    const char *const cases[] = {
        HUM ", {'at': 0.1, 'set_bus': 'sfx', 'volume': 0.1, 'fade': 1}",
        HUM ", {'at': 0.1, 'set_bus': 'guns', 'volume': 0.1, 'trim': 2, 'wet': 0.5, 'dry': 0.25, 'fade': 1}",
        HUM ", {'at': 0.1, 'set_bus': 'guns', 'sends': [{'to': 'hall'}], 'fade': 1}",
        CLIMB ", {'at': 0.1, 'set_bus': 'guns', 'rate': 0.5, 'fade': 1}",
        "{'at': 0, 'play': 'half', 'loop': true, 'key': 'k', 'position': [-3, 0, -1]},"
        "{'at': 0.1, 'set': 'k', 'position': [3, 0, -1], 'velocity': [0, 0, 0], 'fade': 1},"
        "{'at': 0, 'set_panning': 'equal_power'}",
    };
    write_clips(*state);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_put_off(*state, cases[i], 0.32, 0.72, 19200);
}

static void a_scene_loses_just_the_frames_of_its_pause(void **state) {
    write_clips(*state);
    assert_put_off(*state, CLIMB, 0.25, 0.75, 24000);
    assert_put_off(*state, CLIMB, 0.5, 1, 24000);
    assert_put_off(*state, CLIMB, 0.2, 0.3, 4800);
    assert_put_off(*state, CLIMB, 0.125, 0.7, 27600);
}

static void with_effects_it_loses_whole_blocks_and_the_echo_is_unharmed(void **state) {
    write_clips(*state);
    assert_put_off(*state, "{'at': 0, 'play': 'stairs', 'effects': [{'type': 'delay'}]}", 0.5, 1, 24064);
}

static void a_fade_scales_with_the_rate_and_a_slider_does_not(void **state) {
    stage *scene = *state;
    stage_loop(scene, stage_constant(scene, 0.5f, 100));
    assert_ok(bell_bus_set_rate(scene->engine, bell_master_bus, 0.25f, 0));
    stage_run(scene, TICK);
    assert_ok(bell_bus_set_volume(scene->engine, bell_sfx_bus, 0, 0.25f));
    assert_ok(bell_bus_set_user_volume(scene->engine, bell_sfx_bus, 0.5f, 0.25f));
    stage_run(scene, 50 * TICK);
    for (uint32_t frame = 0; frame < 50 * TICK; frame++)
        assert_near(stage_at(scene, TICK + frame, LEFT),
                    0.5 * fmax(1 - (double)frame / RATE, 0) * fmax(1 - 2.0 * frame / RATE, 0.5), 1e-4);
}

static void the_getter_and_the_ranking_follow_a_frozen_fade(void **state) {
    stage *scene = *state;
    stage_loop(scene, stage_constant(scene, 0.5f, 100));
    stage_run(scene, TICK);
    assert_ok(bell_bus_set_volume(scene->engine, bell_sfx_bus, 0, 1));
    assert_ok(bell_bus_set_paused(scene->engine, bell_sfx_bus, true, 0));
    stage_run(scene, 200 * TICK);
    assert_ok(bell_bus_set_paused(scene->engine, bell_sfx_bus, false, 0));
    stage_run(scene, 20 * TICK);
    bell_bus_info info = {.size = sizeof info};
    assert_ok(bell_bus_get_info(scene->engine, bell_sfx_bus, &info));
    assert_near(info.audible_volume, 1 - 20.0 * TICK / RATE, 1e-5);
    assert_near(stage_at(scene, scene->frame_count - 1, LEFT), 0.5 * info.audible_volume, 1e-4);
}

static void sound_that_came_to_a_silent_paused_bus_fades_in(void **state) {
    const char *const changes[] = {"'bus': 'guns'", "'bus': 'guns', 'fade': 0", "'sends': [{'to': 'hall'}]",
                                   "'routes': [{'bus': 'hall', 'weight': 1}]", NULL};
    write_clips(*state);
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        char text[256];
        snprintf(text, sizeof text,
                 "{'at': 0, 'play': 'half', 'loop': true, 'key': 'k', 'bus': 'ui'}, {'at': 0.7, %s, %s}",
                 changes[i] ? "'set': 'k'" : "'set_bus': 'ui'",
                 changes[i] ? changes[i] : "'sends': [{'to': 'hall'}]");
        stage *scene = render_paused(*state, text, 0.5, 1);
        assert_near(stage_at(scene, RATE + RESUMED, LEFT) - stage_at(scene, RATE - 1, LEFT), 0.5, 1e-6);
        assert_true(stage_step(scene, LEFT, RATE - 1, 2 * RATE) < 1.01 * 0.5 / SMOOTH_FRAMES);
        stage_close(scene);
    }
}

static void a_voice_that_moves_to_a_bus_as_it_pauses_fades_out(void **state) {
    const double times[][2] = {{0.1, 0.3}, {0.3, 0.3}, {0.35, 0.3}, {0.35, 0.01}, {0.3, 0.01}};
    write_clips(*state);
    for (size_t i = 0; i < 2 * sizeof times / sizeof *times; i++) {
        char text[256];
        snprintf(text, sizeof text,
                 "{'at': 0, 'play': '%s', 'loop': true, 'key': 'k', 'bus': 'ui'},"
                 "{'at': 0.3, 'set': 'k', 'bus': 'guns', 'fade': %g}",
                 i % 2 ? "dialled" : "half", times[i / 2][1]);
        stage *scene = render_paused(*state, text, times[i / 2][0], 1);
        assert_at_most(stage_step(scene, LEFT, 1, 2 * RATE), 2 * 0.5 / SMOOTH_FRAMES);
        assert_true(stage_peak(scene, LEFT, 20000, RATE) == 0);
        assert_near(stage_at(scene, RATE + RESUMED + SMOOTH_FRAMES, LEFT), 0.5, 1e-6);
        stage_close(scene);
    }
}

static void a_crossfade_between_buses_is_a_straight_line_at_any_rate(void **state) {
    write_clips(*state);
    for (int octave = -2; octave <= 1; octave++) {
        char text[512];
        const double rate = pow(2, octave);
        snprintf(text, sizeof text,
                 "{'at': 0, 'set_bus': 'sfx', 'rate': %g}, {'at': 0, 'set_bus': 'hall', 'volume': 0}," HUM
                 ", {'at': 0.5, 'set': 'k', 'bus': 'hall', 'fade': 0.2}",
                 rate);
        stage *scene = render_timeline(*state, text);
        assert_near(stage_step(scene, LEFT, 24000, 24000 + (uint32_t)(8000 / rate)), 0.5 * rate / 9600, 1e-6);
        stage_close(scene);
    }
}

static void a_resume_in_the_midst_of_a_long_pause_fade_does_not_click(void **state) {
    write_clips(*state);
    stage *scene = render_paused(*state,
                                 "{'at': 0, 'play': 'half', 'loop': true, 'bus': 'ui'}, {'at': 0.271, "
                                 "'set_bus': 'ui', 'parent': 'sfx'},"
                                 "{'at': 0.272, 'set_bus': 'ui', 'paused': true, 'fade': 0.3}, {'at': 0.472, "
                                 "'set_bus': 'ui', 'paused': false}",
                                 0.136, 0.472);
    assert_true(stage_step(scene, LEFT, 1, RATE) < 2 * 0.5 / SMOOTH_FRAMES);
    assert_near(stage_at(scene, RATE, LEFT), 0.5, 1e-6);
    stage_close(scene);
}

static void what_is_silenced_in_a_pause_stays_silent(void **state) {
    const char *const changes[] = {"'stop': 'k'",
                                   "'stop': 'k', 'fade': 1",
                                   "'pause': 'k'",
                                   "'set': 'k', 'gain': 0",
                                   "'set': 'k', 'dials': {'d': 1}",
                                   "'set': 'k', 'pan': 1",
                                   "'set_bus': 'sfx', 'volume': 0",
                                   "'stop_bus': 'master', 'fade': 1"};
    const double times[] = {0.505, 0.7001};
    write_clips(*state);
    for (size_t i = 0; i < 2 * sizeof changes / sizeof *changes; i++) {
        char text[256];
        snprintf(text, sizeof text, "{'at': 0, 'play': 'dialled', 'key': 'k', 'pan': 0}, {'at': %g, %s}",
                 times[i % 2], changes[i / 2]);
        stage *scene = render_paused(*state, text, 0.5, 1);
        assert_true(stage_peak(scene, LEFT, 0, RATE) > 0.3);
        assert_near(stage_peak(scene, LEFT, RATE, 2 * RATE), 0, 1e-7);
        stage_close(scene);
    }
}

static void a_second_stop_ends_a_frozen_fade(void **state) {
    write_clips(*state);
    stage *scene = render_paused(
        *state, HUM ", {'at': 0.4, 'stop': 'k', 'fade': 0.3}, {'at': 0.9, 'stop': 'k'}", 0.5, 1);
    assert_true(stage_peak(scene, LEFT, RATE, 2 * RATE) == 0);
    stage_close(scene);
}

static void stopping_the_voices_of_a_paused_bus_drops_its_tails(void **state) {
    (void)state;
    for (int order = 0; order < 4; order++) {
        stage *scene = stage_open();
        const bell_effect_options reverb = bell_effect_defaults(BELL_EFFECT_REVERB);
        assert_ok(bell_bus_add_effect(scene->engine, bell_sfx_bus, &reverb, NULL));
        stage_loop(scene, stage_noise(scene, 1, 5000));
        stage_run(scene, 10 * TICK);
        const bool is_paused = order < 3;
        assert_ok(bell_bus_set_paused(scene->engine, bell_master_bus, is_paused, BELL_SMOOTH));
        stage_run(scene, order ? 3 * TICK : 0);
        assert_ok(bell_bus_stop_voices(scene->engine, bell_master_bus, BELL_SMOOTH));
        stage_run(scene, order == 1 ? 0 : 3 * TICK);
        assert_ok(bell_bus_set_paused(scene->engine, bell_master_bus, false, BELL_SMOOTH));
        const uint32_t resumed = stage_run(scene, 10 * TICK);
        assert_int_equal(stage_peak(scene, LEFT, resumed, scene->frame_count) == 0, is_paused);
        stage_close(scene);
    }
}

static void a_stop_avoids_a_click_in_the_same_time_at_any_rate(void **state) {
    (void)state;
    const float rates[] = {0.25f, 16};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        stage *scene = stage_open();
        assert_ok(bell_bus_set_rate(scene->engine, bell_sfx_bus, rates[i], 0));
        const bell_voice voice = stage_loop(scene, stage_constant(scene, 0.5f, 1000));
        stage_run(scene, TICK);
        assert_ok(bell_voice_stop(scene->engine, voice, BELL_SMOOTH));
        stage_run(scene, 2 * TICK);
        for (uint32_t frame = 0; frame < 2 * TICK; frame++)
            assert_near(stage_at(scene, TICK + frame, LEFT), 0.5 * fmax(1 - (double)frame / SMOOTH_FRAMES, 0),
                        0.5 / 120);
        stage_close(scene);
    }
}

static void paused_voices_do_not_count_against_a_running_bus(void **state) {
    (void)state;
    for (int rule = 0; rule < 3; rule++) {
        stage *scene = stage_open();
        bell_cue_options cue = bell_cue_defaults();
        *(rule ? &cue.max_instances : &cue.mix_limit) = 1;
        cue.overflow = rule == 2 ? BELL_OVERFLOW_STEAL : BELL_OVERFLOW_INHERIT;
        cue_declare_constant(scene, "c", cue, 0.25f, RATE);
        const bell_voice frozen = cue_play(scene, "c", NULL);
        stage_run(scene, TICK);
        assert_ok(bell_bus_set_paused(scene->engine, bell_sfx_bus, true, BELL_SMOOTH));
        bell_play_options menu = bell_play_defaults();
        menu.bus = bell_ui_bus;
        assert_true(cue_play(scene, "c", &menu).id);
        if (rule == 2)
            assert_true(cue_play(scene, "c", &menu).id);
        else
            assert_int_equal(cue_drop(scene, "c", &menu),
                             rule ? BELL_DROP_INSTANCE_LIMIT : BELL_DROP_BUSY_MIX);
        assert_near(stage_settled(scene, LEFT), 0.25, 1e-7);
        assert_int_equal(stage_voice(scene, frozen).state, BELL_VOICE_PAUSED);
        stage_close(scene);
    }
}

static void a_cooldown_keeps_its_buss_time(void **state) {
    stage *scene = *state;
    bell_cue_options cue = bell_cue_defaults();
    cue.cooldown_seconds = 10.5f * TICK / RATE;
    cue_declare_constant(scene, "c", cue, 0.25f, 100);
    cue_play(scene, "c", NULL);
    stage_run(scene, 4 * TICK);
    assert_ok(bell_bus_set_paused(scene->engine, bell_sfx_bus, true, 0));
    stage_run(scene, 30 * TICK);
    assert_ok(bell_bus_set_paused(scene->engine, bell_sfx_bus, false, 0));
    assert_ok(bell_bus_set_rate(scene->engine, bell_sfx_bus, 0.5f, 0));
    stage_run(scene, 12 * TICK);
    assert_int_equal(cue_drop(scene, "c", NULL), BELL_DROP_COOLDOWN);
    stage_run(scene, 2 * TICK);
    assert_true(cue_play(scene, "c", NULL).id);

    assert_ok(bell_bus_set_paused(scene->engine, bell_sfx_bus, true, 0));
    stage_run(scene, 11 * TICK);
    bell_play_options menu = bell_play_defaults();
    menu.bus = bell_ui_bus;
    assert_true(cue_play(scene, "c", &menu).id);
}

static void music_stays_on_the_bus_of_its_track(void **state) {
    const struct {
        const char *action;
        float level;
    } cases[] = {{"'play_stinger': 'quarter'", 0},
                 {"'play_stinger': 'quarter', 'bus': 'music'", 0.25f},
                 {"'play_stinger': 'jingle'", 0.25f},
                 {"'play_music': 'theme', 'restart': true", 0},
                 {"'play_music': 'list'", 0},
                 {"'play_music': 'jingles', 'crossfade': 0", 0.25f},
                 {"'play_music': 'quarter', 'bridge': 'short'", 0},
                 {"'play_music': 'quarter', 'crossfade': 0", 0.25f}};
    write_clips(*state);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[1024];
        snprintf(text, sizeof text,
                 "'seconds': 1, 'buses': {'score': {'parent': 'music'}}, 'tracks': {"
                 "'theme': {'clip': 'half', 'bus': 'score'}, 'jingle': {'clip': 'quarter', 'bus': 'ui'},"
                 "'jingles': {'playlist': ['jingle']}, 'list': {'playlist': ['short', 'half']}}, 'timeline': "
                 "[{'at': 0, 'play_music': 'theme'},"
                 "{'at': 0.1, %s}, {'at': 0.5, 'set_bus': 'score', 'paused': true}]",
                 cases[i].action);
        stage *scene = render_fields(*state, text);
        assert_true(stage_at(scene, 20000, LEFT) > 0.2);
        assert_near(stage_peak(scene, LEFT, 25000, RATE), cases[i].level, 1e-6);
        stage_close(scene);
    }
}

static void a_set_of_a_sends_gain_keeps_its_kind(void **state) {
    write_clips(*state);
    const char *const kinds[] = {"", ", 'pre_fader': true", ", 'pre_fader': false"};
    double levels[3];
    for (int i = 0; i < 3; i++) {
        char text[512];
        snprintf(text, sizeof text,
                 "{'at': 0, 'play': 'half', 'key': 'k', 'position': [0, 0, -20], 'panning': 'equal_power',"
                 "'sends': [{'to': 'hall', 'pre_fader': true}]},"
                 "{'at': 0.2, 'set': 'k', 'sends': [{'to': 'hall', 'gain': 0.5%s}]}",
                 kinds[i]);
        stage *scene = render_timeline(*state, text);
        levels[i] = stage_at(scene, RATE / 2, LEFT);
        stage_close(scene);
    }
    assert_true(levels[0] == levels[1] && levels[2] < levels[1] - 0.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_folder_test(a_scene_pauses_and_slows_a_bus),
        temp_folder_test(fades_and_moves_freeze),
        temp_folder_test(a_scene_loses_just_the_frames_of_its_pause),
        temp_folder_test(with_effects_it_loses_whole_blocks_and_the_echo_is_unharmed),
        stage_test(a_fade_scales_with_the_rate_and_a_slider_does_not),
        stage_test(the_getter_and_the_ranking_follow_a_frozen_fade),
        temp_folder_test(sound_that_came_to_a_silent_paused_bus_fades_in),
        temp_folder_test(a_voice_that_moves_to_a_bus_as_it_pauses_fades_out),
        temp_folder_test(a_crossfade_between_buses_is_a_straight_line_at_any_rate),
        temp_folder_test(a_resume_in_the_midst_of_a_long_pause_fade_does_not_click),
        temp_folder_test(what_is_silenced_in_a_pause_stays_silent),
        temp_folder_test(a_second_stop_ends_a_frozen_fade),
        cmocka_unit_test(stopping_the_voices_of_a_paused_bus_drops_its_tails),
        cmocka_unit_test(a_stop_avoids_a_click_in_the_same_time_at_any_rate),
        cmocka_unit_test(paused_voices_do_not_count_against_a_running_bus),
        stage_test(a_cooldown_keeps_its_buss_time),
        temp_folder_test(music_stays_on_the_bus_of_its_track),
        temp_folder_test(a_set_of_a_sends_gain_keeps_its_kind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
