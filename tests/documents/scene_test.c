// What a scene's timeline does, held to the samples that come out.
// Needs: JSON
#include "support/scene_rig.h"

#include <stdio.h>

#define VERSION_1 TEST_DATA "/banks-version-1/"
#define TONE "'cues': {'tone': {'loop': true, 'recipe': {'layers': [{'freq': 1000, 'gain': 0.5}]}}}"

static double left_at(const stage *out, double seconds) {
    return stage_at(out, (uint32_t)lround(seconds * out->rate), LEFT);
}

static void the_length_is_the_seconds_times_the_rate_rounded(void **state) {
    stage *out = render_fields(*state, "'seconds': 0.33333, 'rate': 44100, 'channels': 6");
    assert_int_equal(out->frame_count, 14700);
    assert_int_equal(out->rate, 44100);
    assert_int_equal(out->channel_count, 6);
    stage_close(out);
}

static void a_play_and_a_stop_land_on_their_frames_in_an_unsorted_timeline(void **state) {
    stage *out = render_fields(*state, "'seconds': 0.5, 'timeline': [{'at': 0.30001, 'stop': 'k', 'fade': 0},"
                                       "{'at': 0.10002, 'play': 'stairs', 'key': 'k'}]");
    assert_near(stage_peak(out, LEFT, 0, 4801), 0, 0);
    for (uint32_t frame = 4801; frame < 14400; frame++)
        assert_near(stage_at(out, frame, RIGHT), STAIR(frame - 4801), 0);
    assert_near(stage_peak(out, LEFT, 14400, out->frame_count), 0, 0);
    stage_close(out);
}

static void actions_at_one_time_run_in_the_order_written(void **state) {
    stage *out = render_fields(
        *state, "'seconds': 0.4, 'timeline': ["
                "{'at': 0.2, 'stop': 'k', 'fade': 0}, {'at': 0.2, 'play': 'quarter', 'key': 'k'},"
                "{'at': 0, 'set': 'k', 'gain': 9}, {'at': 0, 'play': 'half', 'key': 'k'},"
                "{'at': 0.1, 'set': 'k', 'gain': 3}, {'at': 0.1, 'set': 'k', 'gain': 2}]");
    assert_near(left_at(out, 0.05), 0.5, 0);
    assert_near(stage_at(out, 9599, LEFT), 1, 0);
    assert_near(stage_at(out, 9600, LEFT), 0.25, 0);
    stage_close(out);
}

static void a_second_stop_in_one_block_does_not_put_off_the_first(void **state) {
    stage *out = render_fields(
        *state, "'seconds': 0.1, 'timeline': [{'at': 0, 'play': 'half', 'key': 'k'},"
                "{'at': 0.003, 'stop': 'k', 'fade': 0}, {'at': 0.005, 'stop': 'k', 'fade': 0}]");
    assert_near(stage_at(out, 143, LEFT), 0.5, 0);
    assert_near(stage_peak(out, LEFT, 144, out->frame_count), 0, 0);
    stage_close(out);
}

static void of_two_stops_in_one_block_the_one_that_ends_sooner_holds(void **state) {
    const char *const stops[] = {
        "{'at': 0.003, 'stop': 'k', 'fade': 0}, {'at': 0.005, 'stop': 'k', 'fade': 1}",
        "{'at': 0.003, 'stop': 'k', 'fade': 1}, {'at': 0.005, 'stop': 'k', 'fade': 0}"};
    const uint32_t ends[] = {144, 240};
    for (int i = 0; i < 2; i++) {
        char fields[256];
        snprintf(fields, sizeof fields,
                 "'seconds': 0.1, 'timeline': [{'at': 0, 'play': 'half', 'key': 'k'}, %s]", stops[i]);
        stage *out = render_fields(*state, fields);
        // A fade of 1 s takes a thousandth off in the 96 frames between the stops.
        assert_near(stage_at(out, ends[i] - 1, LEFT), 0.5, 0.001);
        assert_near(stage_peak(out, LEFT, ends[i], out->frame_count), 0, 0);
        stage_close(out);
    }
}

static void a_key_plays_again_on_the_very_frame_that_its_voice_ends(void **state) {
    stage *out = render_fields(*state, "'seconds': 0.2, 'timeline': [{'at': 0, 'play': 'short', 'key': 'k'},"
                                       "{'at': 0.1, 'play': 'short', 'key': 'k'}]");
    for (uint32_t frame = 0; frame < out->frame_count; frame++)
        assert_near(stage_at(out, frame, LEFT), STAIR(frame % 4800), 0);
    stage_close(out);
}

static void a_key_plays_again_just_after_a_detuned_voice_has_ended(void **state) {
    stage *out = render_fields(*state, "'seconds': 0.2, 'timeline': ["
                                       "{'at': 0, 'play': 'short', 'key': 'k', 'detune': 1200},"
                                       "{'at': 0.0501, 'play': 'short', 'key': 'k'}]");
    for (uint32_t frame = 0; frame < 4800; frame++)
        assert_near(stage_at(out, 2405 + frame, LEFT), STAIR(frame), 0);
    stage_close(out);
}

static void a_key_plays_again_in_the_block_of_its_last_play_only_if_that_has_ended(void **state) {
    // Each play is the clip's last 48 frames. The second finds the first playing, and the third finds it
    // over.
    stage *out = render_fields(*state, "'seconds': 0.1, 'timeline': ["
                                       "{'at': 0.003, 'play': 'short', 'key': 'k', 'offset': 0.099},"
                                       "{'at': 0.0039, 'play': 'short', 'key': 'k', 'offset': 0.099},"
                                       "{'at': 0.005, 'play': 'short', 'key': 'k', 'offset': 0.099}]");
    for (uint32_t frame = 0; frame < 144; frame++)
        assert_near(stage_at(out, 144 + frame, LEFT), frame % 96 < 48 ? STAIR(4752 + frame % 96) : 0, 0);
    stage_close(out);
}

static void actions_on_a_voice_that_has_ended_are_harmless(void **state) {
    stage *out = render_fields(
        *state,
        "'seconds': 0.3, 'timeline': ["
        "{'at': 0, 'play': 'short', 'key': 'k', 'effects': [{'type': 'gain', 'name': 'g'}]},"
        "{'at': 0.15, 'seek': 'k', 'to': 0}, {'at': 0.15, 'set': 'k', 'loop': true, 'position': [1, 0, 0]},"
        "{'at': 0.16, 'pause': 'k'}, {'at': 0.17, 'resume': 'k'}, {'at': 0.18, 'stop': 'k'},"
        "{'at': 0.19, 'set_effect': 'g', 'key': 'k', 'gain': 2}, {'at': 99, 'play': 'half'}]");
    assert_near(stage_peak(out, LEFT, 4800, out->frame_count), 0, 0);
    stage_close(out);
}

static void seek_pause_and_resume_take_effect_within_a_block(void **state) {
    stage *out =
        render_fields(*state, "'seconds': 0.5, 'timeline': ["
                              "{'at': 0, 'play': 'stairs', 'key': 'k', 'offset': 0.25},"
                              "{'at': 0.1, 'seek': 'k', 'to': 0.5}, {'at': 0.2, 'pause': 'k', 'fade': 0},"
                              "{'at': 0.3, 'resume': 'k'}]");
    assert_near(left_at(out, 0.05), STAIR(14400), 0);
    assert_near(left_at(out, 0.15), STAIR(26400), STAIR(BELL_BLOCK_FRAMES));
    assert_near(stage_peak(out, LEFT, 9600, 14400 - BELL_BLOCK_FRAMES), 0, 0);
    assert_near(left_at(out, 0.4), STAIR(33600), STAIR(2 * BELL_BLOCK_FRAMES));
    stage_close(out);
}

static void a_set_turns_a_loop_round_and_a_pause_holds_a_limit(void **state) {
    stage *out = render_fields(
        *state,
        "'seconds': 0.6, 'timeline': ["
        "{'at': 0, 'play': 'stairs', 'key': 'k', 'loop': true, 'loop_end': 0.1, 'loop_mode': 'pingpong'},"
        "{'at': 0.12, 'set': 'k', 'loop_mode': 'backward'}, {'at': 0.24, 'pause': 'k', 'fade': 0},"
        "{'at': 0.4, 'resume': 'k'}, {'at': 0.44, 'set': 'k', 'max_seconds': 0.4}]");
    assert_near(left_at(out, 0.11), STAIR(2 * 4799 - 5280), 0);
    assert_near(left_at(out, 0.21), STAIR(2 * 4799 - 5280), 0);
    assert_near(left_at(out, 0.47), STAIR(2 * 4799 - 5280), 0);
    assert_near(left_at(out, 0.55), STAIR(478) / 8, 1e-9);
    assert_near(stage_peak(out, LEFT, 26880, 28800), 0, 0);
    stage_close(out);
}

static void loop_points_hold_until_a_set_changes_them(void **state) {
    stage *out = render_fields(
        *state, "'seconds': 0.6, 'timeline': ["
                "{'at': 0, 'play': 'stairs', 'key': 'k', 'loop': true, 'loop_start': 0.05, 'loop_end': 0.1},"
                "{'at': 0.22, 'set': 'k', 'loop_end': 0.2}, {'at': 0.4, 'set': 'k', 'loop': false}]");
    assert_near(left_at(out, 0.11), STAIR(2880), 0);
    assert_near(left_at(out, 0.36), STAIR(2880), 0);
    assert_near(left_at(out, 0.55), STAIR(12000), 0);
    stage_close(out);
}

static void a_fade_is_the_time_that_a_play_set_or_stop_takes(void **state) {
    stage *out =
        render_fields(*state, "'seconds': 1, 'timeline': [{'at': 0, 'play': 'half', 'key': 'k', 'fade': 0.2},"
                              "{'at': 0.256, 'set': 'k', 'gain': 2, 'fade': 0.2},"
                              "{'at': 0.6, 'stop': 'k', 'fade': 0.2}]");
    assert_near(left_at(out, 0.05), 0.125, 1e-4);
    assert_near(left_at(out, 0.356), 0.75, 1e-4);
    assert_near(left_at(out, 0.75), 0.25, 1e-4);
    stage_close(out);
}

static void a_set_multiplies_with_the_cue_as_a_play_does(void **state) {
    stage *out = render_fields(
        *state,
        "'seconds': 0.9, 'cues': {'tone': {'gain': 0.5, 'rate': 2, 'loop': true,"
        "'recipe': {'layers': [{'freq': 500, 'gain': 0.8}]}}}, 'timeline': ["
        "{'at': 0, 'play': 'tone', 'key': 'k', 'gain': 0.5}, {'at': 0.3, 'set': 'k', 'gain': 1, 'rate': 1.5},"
        "{'at': 0.6, 'set': 'k', 'detune': -1200}]");
    assert_near(stage_tone(out, LEFT, 2000, 14000, 1000), 0.2, 1e-3);
    assert_near(stage_tone(out, LEFT, 16000, 28000, 1500), 0.4, 1e-3);
    assert_near(stage_tone(out, LEFT, 30000, 42000, 750), 0.4, 1e-3);
    stage_close(out);
}

static void the_listener_starts_at_the_origin_and_can_move_and_turn(void **state) {
    stage *out = render_fields(
        *state, "'seconds': 0.8, 'timeline': ["
                "{'at': 0, 'play': 'half', 'key': 'k', 'position': [2, 0, 0], 'panning': 'equal_power'},"
                "{'at': 0.1, 'set_listener': {'position': [-2, 0, 0]}, 'fade': 0.2},"
                "{'at': 0.4, 'set_listener': {'forward': [0, 0, 1]}, 'fade': 0.1}, {'at': 0.6, 'set': 'k', "
                "'pan': 0}]");
    assert_near(stage_at(out, 2400, RIGHT), 0.5 / 2, 1e-6);
    assert_near(stage_at(out, 2400, LEFT), 0, 1e-6);
    assert_near(stage_at(out, 9600, RIGHT), 0.5 / 3, 1e-3);
    assert_near(stage_at(out, 16800, RIGHT), 0.5 / 4, 1e-6);
    assert_at_most(stage_step(out, RIGHT, 1, 16800), 1e-4);
    assert_near(left_at(out, 0.58), 0.5 / 4, 1e-6);
    assert_near(left_at(out, 0.7), 0.5 * sqrt(0.5), 1e-6);
    stage_close(out);
}

static void a_move_over_time_has_the_doppler_shift_of_its_speed(void **state) {
    stage *out = render_fields(*state, "'seconds': 1.5, 'panning': 'equal_power', 'profile': 'car', " TONE ","
                                       "'profiles': {'car': {'doppler': 1, 'rolloff': 0}}, 'timeline': ["
                                       "{'at': 0, 'play': 'tone', 'key': 'k', 'position': [0, 0, -100]},"
                                       "{'at': 0, 'set': 'k', 'position': [0, 0, -80], 'fade': 0.5},"
                                       "{'at': 1, 'set': 'k', 'velocity': [0, 0, -20]}]");
    assert_near(stage_frequency(out, LEFT, 2400, 21600), 1000 * 343.0 / (343 - 40), 0.5);
    assert_near(stage_frequency(out, LEFT, 26400, 45600), 1000, 0.5);
    assert_near(stage_frequency(out, LEFT, 50400, 69600), 1000 * 343.0 / (343 + 20), 0.5);
    stage_close(out);
}

static void the_timeline_reaches_buses_sends_routes_and_snapshots(void **state) {
    stage *out = render_fields(
        *state,
        "'seconds': 1, 'buses': {'ui': {'volume': 2}, 'a': {'volume': 0.5}, 'b': {'volume': 0.25,"
        "'effects': [{'type': 'gain', 'name': 'g'}]}},"
        "'snapshots': {'s': {'buses': {'b': {'effects': {'g': {'gain': 4}}}}}}, 'timeline': ["
        "{'at': 0, 'play': 'half', 'key': 'k', 'bus': 'a'}, {'at': 0.1, 'set_bus': 'a', 'volume': 2},"
        "{'at': 0.2, 'set_bus': 'a', 'muted': true},"
        "{'at': 0.3, 'set_bus': 'a', 'muted': false, 'sends': [{'to': 'b', 'pre_fader': true}]},"
        "{'at': 0.4, 'set': 'k', 'bus': 'sfx', 'routes': [{'bus': 'b', 'weight': 0.5}]},"
        "{'at': 0.5, 'set_effect': 'g', 'bus': 'b', 'gain': 2}, {'at': 0.6, 'snapshot': 's', 'weight': 0.5},"
        "{'at': 0.7, 'set_bus': 'b', 'parent': 'ui'}, {'at': 0.8, 'stop_bus': 'sfx'}]");
    const double levels[] = {0.25, 1, 0, 1.125, 0.3125, 0.375, 0.4375, 0.625};
    for (int i = 0; i < 8; i++)
        assert_near(left_at(out, 0.09 + 0.1 * i), levels[i], 1e-6);
    assert_near(left_at(out, 0.9), 0, 0);
    stage_close(out);
}

static void a_voices_effects_can_be_tuned_replaced_and_removed(void **state) {
    stage *out = render_fields(
        *state,
        "'seconds': 0.4, 'timeline': ["
        "{'at': 0, 'play': 'half', 'key': 'k', 'effects': [{'type': 'gain', 'name': 'g', 'gain': 0.5}]},"
        "{'at': 0.1, 'set_effect': 'g', 'key': 'k', 'gain': 2},"
        "{'at': 0.2, 'set': 'k', 'effects': [{'type': 'shaper', 'curve': [0, 0, 0.4]}, {'type': 'gain', "
        "'name': 'g'}]},"
        "{'at': 0.3, 'set': 'k', 'effects': []}]");
    const double levels[] = {0.25, 1, 0.2, 0.5};
    for (int i = 0; i < 4; i++)
        assert_near(left_at(out, 0.09 + 0.1 * i), levels[i], 1e-6);
    stage_close(out);
}

static void an_effect_keeps_its_state_when_a_set_removes_the_one_before_it(void **state) {
    stage *out = render_fields(
        *state, "'seconds': 0.7, 'timeline': [{'at': 0, 'play': 'short', 'key': 'k', 'effects': ["
                "{'type': 'gain', 'name': 'g'}, {'type': 'delay', 'name': 'd', 'feedback': 0}]},"
                "{'at': 0.15, 'set': 'k', 'effects': [{'type': 'delay', 'name': 'd', 'feedback': 0}]}]");
    assert_near(left_at(out, 0.3), 0.5 * STAIR(2400), 1e-9);
    // A delay that was made anew would repeat the old one's echo.
    assert_near(stage_peak(out, LEFT, RATE * 2 / 5, out->frame_count), 0, 0);
    stage_close(out);
}

static void the_voice_budget_goes_by_priority(void **state) {
    stage *out = render_fields(
        *state, "'seconds': 0.6, 'voice_budget': 1, 'timeline': ["
                "{'at': 0, 'play': 'half', 'key': 'k'}, {'at': 0, 'play': 'quarter', 'priority': 1},"
                "{'at': 0.2, 'set': 'k', 'priority': 2}, {'at': 0.4, 'set_voice_budget': 2}]");
    assert_near(left_at(out, 0.15), 0.25, 0);
    assert_near(left_at(out, 0.35), 0.5, 0);
    assert_near(left_at(out, 0.55), 0.75, 0);
    stage_close(out);
}

// The files name nearly every field, and must open for ever.
static void a_scene_of_version_1_has_the_same_bits_for_any_block_and_instruction_set(void **state) {
    (void)state;
    const uint32_t blocks[] = {1, 480, 4096, 128, 77, 30000};
    stage *expected = render_file(VERSION_1 "scene.json", 128, BELL_ISA_SCALAR);
    assert_at_least(stage_rms(expected, LEFT, 0, expected->frame_count), 0.01);
    for (uint32_t i = 0; i < 6; i++) {
        stage *out =
            render_file(VERSION_1 "scene.json", blocks[i], bell_isa_is_available(i) ? i : BELL_ISA_BEST);
        assert_memory_equal(out->samples, expected->samples, sizeof(float) * 2 * out->frame_count);
        stage_close(out);
    }
    stage_close(expected);
}

static size_t peak_bytes_for(const char *folder, double seconds) {
    char text[512];
    snprintf(text, sizeof text,
             "'seconds': %g, 'rate': 8000, 'timeline': [{'at': 0, 'play': 'short', 'key': 'k', 'loop': true},"
             "{'at': 0, 'set': 'k', 'position': [9, 0, 0], 'fade': 99, 'panning': 'equal_power'}]",
             seconds);
    stage *out = render_fields(folder, text);
    const size_t byte_count = out->memory.peak_bytes;
    stage_close(out);
    return byte_count;
}

static void a_longer_scene_takes_no_more_memory(void **state) {
    assert_int_equal(peak_bytes_for(*state, 20), peak_bytes_for(*state, 2));
}

static void a_refused_allocation_is_reported_and_leaks_nothing(void **state) {
    write_clips(*state);
    const test_path path = write_json(
        *state, "scene.json",
        "{'version': 1, 'seconds': 1, 'rate': 8000, 'clips': {'a': {'file': 'short.wav'}}, 'timeline': "
        "[{'at': 0,"
        "'play': 'a', 'key': 'k', 'effects': [{'type': 'shaper', 'name': 's', 'curve': [0, 1]}]}]}");
    for (size_t number = 1;; number++) {
        counting_allocator memory;
        counting_allocator_init(&memory);
        memory.refuse_number = number;
        bell_scene_options options = bell_scene_defaults();
        options.allocator = &memory.allocator;
        bell_scene *scene;
        float samples[2 * 300];
        bell_result result = bell_scene_open(path.text, &options, &scene, NULL);
        if (result == BELL_OK)
            result = bell_scene_render(scene, samples, 300, NULL);
        bell_scene_close(scene);
        assert_int_equal(memory.live_bytes, 0);
        if (result != BELL_OK)
            assert_result(result, BELL_ERROR_MEMORY);
        else if (memory.allocation_count < number)
            break;
    }
}

#define HELD_FIELDS                                                                                          \
    "'key': 'k', 'gain': 0.5, 'rate': 1.1, 'resampler': 'cubic', 'restart': false, 'fade_curve': "           \
    "'equal_power',"                                                                                         \
    "'crossfade': 2, 'crossfade_curve': 'linear', 'local': false, 'minor': true, 'range': 9, "               \
    "'max_seconds': 5}"
#define HELD_PLAY                                                                                            \
    "'seconds': 0.2, 'rules': {'remote_gain': 0.45}, 'cues': {'c': {'takes': ['stairs'], 'take_gain': 0.5,"  \
    "'gain_jitter': 0.5, 'pitch_jitter': 0.5}}, 'timeline': [{'at': 0, 'play': 'c', " HELD_FIELDS

static void a_set_that_repeats_the_fields_of_its_play_changes_nothing(void **state) {
    stage *plain = render_fields(*state, HELD_PLAY "]"),
          *out = render_fields(*state, HELD_PLAY ", {'at': 0.1, 'set': 'k', " HELD_FIELDS "]");
    assert_true(left_at(plain, 0.15) > 0);
    for (uint32_t frame = 0; frame < out->frame_count; frame++)
        assert_near(stage_at(out, frame, LEFT), stage_at(plain, frame, LEFT), 1e-7);
    stage_close(plain);
    stage_close(out);
}

#define HISS(resampler)                                                                                      \
    "'seconds': 0.2, 'cues': {'hiss': {'loop': true, 'recipe': {'layers': [{'wave': 'noise'}]}}},"           \
    "'timeline': [{'at': 0, 'play': 'hiss', 'key': 'k', 'rate': 0.7, 'resampler': '" resampler "'}"

static void a_set_changes_the_resampler(void **state) {
    stage *sinc = render_fields(*state, HISS("sinc") "]"), *cubic = render_fields(*state, HISS("cubic") "]"),
          *out = render_fields(*state, HISS("sinc") ", {'at': 0.128, 'set': 'k', 'resampler': 'cubic'}]");
    assert_true(left_at(sinc, 0.15) != left_at(cubic, 0.15));
    for (uint32_t frame = 0; frame < out->frame_count; frame++)
        assert_near(stage_at(out, frame, LEFT), stage_at(frame < 6144 ? sinc : cubic, frame, LEFT), 0);
    stage_close(sinc);
    stage_close(cubic);
    stage_close(out);
}

static void a_set_restarts_a_voice_and_limits_its_time(void **state) {
    stage *out =
        render_fields(*state, "'seconds': 0.7, 'timeline': [{'at': 0.1, 'play': 'stairs', 'key': 'k'},"
                              "{'at': 0.256, 'set': 'k', 'restart': true, 'max_seconds': 0.5,"
                              "'fade_curve': 'equal_power'}, {'at': 0.3, 'set': 'k', 'gain': 1}]");
    assert_near(left_at(out, 0.356), STAIR(4800), 0);
    assert_near(left_at(out, 0.56) / STAIR(14592), sqrt(0.5), 1e-3);
    assert_near(stage_peak(out, LEFT, 28801, out->frame_count), 0, 0);
    stage_close(out);
}

static void a_local_voice_stays_out_of_the_world_until_a_set_says_otherwise(void **state) {
    stage *out = render_fields(
        *state,
        "'seconds': 0.4, 'panning': 'equal_power', 'cues': {'c': {'takes': ['half'], 'remote_gain': 0.5}},"
        "'timeline': [{'at': 0, 'play': 'c', 'key': 'k', 'local': true, 'position': [-1, 0, 0]},"
        "{'at': 0.1, 'set': 'k', 'position': [-4, 0, 0]}, {'at': 0.2, 'set': 'k', 'local': false},"
        "{'at': 0.3, 'set': 'k', 'local': true}]");
    assert_near(left_at(out, 0.19), 0.5, 0);
    assert_near(left_at(out, 0.29), 0.5 * 0.5 / 4, 1e-6);
    assert_near(left_at(out, 0.39), 0.5, 1e-6);
    stage_close(out);
}

static void a_bus_that_a_play_names_wins_over_the_cues_even_if_it_is_sfx(void **state) {
    stage *out = render_fields(*state, "'seconds': 0.1, 'buses': {'ui': {'volume': 0.25}},"
                                       "'cues': {'c': {'takes': ['half'], 'bus': 'ui'}}, 'timeline': ["
                                       "{'at': 0, 'play': 'c'}, {'at': 0.05, 'play': 'c', 'bus': 'sfx'}]");
    assert_near(left_at(out, 0.04), 0.125, 0);
    assert_near(left_at(out, 0.09), 0.625, 0);
    stage_close(out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_folder_test(the_length_is_the_seconds_times_the_rate_rounded),
        temp_folder_test(a_play_and_a_stop_land_on_their_frames_in_an_unsorted_timeline),
        temp_folder_test(actions_at_one_time_run_in_the_order_written),
        temp_folder_test(a_second_stop_in_one_block_does_not_put_off_the_first),
        temp_folder_test(of_two_stops_in_one_block_the_one_that_ends_sooner_holds),
        temp_folder_test(a_key_plays_again_on_the_very_frame_that_its_voice_ends),
        temp_folder_test(a_key_plays_again_just_after_a_detuned_voice_has_ended),
        temp_folder_test(a_key_plays_again_in_the_block_of_its_last_play_only_if_that_has_ended),
        temp_folder_test(actions_on_a_voice_that_has_ended_are_harmless),
        temp_folder_test(seek_pause_and_resume_take_effect_within_a_block),
        temp_folder_test(a_set_turns_a_loop_round_and_a_pause_holds_a_limit),
        temp_folder_test(loop_points_hold_until_a_set_changes_them),
        temp_folder_test(a_fade_is_the_time_that_a_play_set_or_stop_takes),
        temp_folder_test(a_set_multiplies_with_the_cue_as_a_play_does),
        temp_folder_test(the_listener_starts_at_the_origin_and_can_move_and_turn),
        temp_folder_test(a_move_over_time_has_the_doppler_shift_of_its_speed),
        temp_folder_test(the_timeline_reaches_buses_sends_routes_and_snapshots),
        temp_folder_test(a_voices_effects_can_be_tuned_replaced_and_removed),
        temp_folder_test(an_effect_keeps_its_state_when_a_set_removes_the_one_before_it),
        temp_folder_test(the_voice_budget_goes_by_priority),
        cmocka_unit_test(a_scene_of_version_1_has_the_same_bits_for_any_block_and_instruction_set),
        temp_folder_test(a_longer_scene_takes_no_more_memory),
        temp_folder_test(a_refused_allocation_is_reported_and_leaks_nothing),
        temp_folder_test(a_set_that_repeats_the_fields_of_its_play_changes_nothing),
        temp_folder_test(a_set_changes_the_resampler),
        temp_folder_test(a_set_restarts_a_voice_and_limits_its_time),
        temp_folder_test(a_local_voice_stays_out_of_the_world_until_a_set_says_otherwise),
        temp_folder_test(a_bus_that_a_play_names_wins_over_the_cues_even_if_it_is_sfx),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
