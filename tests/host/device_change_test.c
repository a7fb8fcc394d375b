// Devices that vanish, change and freeze, on a mock sound system, and the engine's health.
#include "support/mocks/mock_devices.h"

#include "host/host.h"

#include <stdio.h>

typedef struct game {
    stage *scene;
    bell_engine *engine;
    mock_devices *mock;
    bell_clip tone;
    int event_count;
    char device[256]; ///< From the newest event, as is `error`.
    bell_error error;
} game;

static void note_change(bell_engine *engine, const bell_event *event, void *user) {
    (void)engine;
    game *self = user;
    self->event_count++;
    snprintf(self->device, sizeof self->device, "%s", event->name ? event->name : "");
    self->error = event->error ? *event->error : (bell_error){0};
}

static int open_game(void **state) {
    game *self = *state = calloc(1, sizeof *self);
    self->scene = stage_open_with(bell_engine_defaults());
    self->engine = self->scene->engine;
    self->mock = mock_devices_open();
    mock_devices_attach(self->mock, self->engine);
    mock_plug(self->mock, BELL_DEVICE_OUTPUT, "speakers", RATE, 2, true);
    self->tone = stage_sine(self->scene, 440, 0.5f, RATE);
    return bell_subscribe(self->engine, BELL_EVENT_DEVICE_CHANGED, note_change, self);
}

static int close_game(void **state) {
    game *self = *state;
    if (self->scene)
        stage_close(self->scene);
    mock_devices_close(self->mock);
    free(self);
    return 0;
}

#define game_test(name) cmocka_unit_test_setup_teardown(name, open_game, close_game)

static void run(game *self, int tick_count) {
    for (int i = 0; i < tick_count; i++) {
        mock_play(self->mock);
        assert_ok(bell_update(self->engine, 0.01));
    }
}

static void await_event(game *self, const char *device) {
    const int count = self->event_count;
    await(self->event_count > count, run(self, 1));
    assert_string_equal(self->device, device);
}

static bell_voice start_tone(game *self) {
    const bell_voice voice = stage_loop(self->scene, self->tone);
    await_event(self, "speakers");
    return voice;
}

static void assert_tone_is_heard(game *self) {
    run(self, 30);
    const stage *heard = &self->mock->heard;
    const uint32_t from = heard->frame_count - heard->rate / 4;
    assert_near(stage_frequency(heard, 0, from, heard->frame_count), 440, 0.1);
    assert_near(stage_tone(heard, 0, from, heard->frame_count, 440), 0.5, 0.01);
}

static bell_device_info device_in_use(game *self) {
    bell_device_info info = {.size = sizeof info};
    assert_ok(bell_get_device(self->engine, &info));
    return info;
}

static void the_first_sound_is_whole_however_long_the_device_takes(void **state) {
    game *self = *state;
    self->mock->is_frozen = true;
    stage_play(self->scene, self->tone, NULL);
    run(self, 50);
    assert_int_equal(stage_status(self->scene).device_state, BELL_DEVICE_OPENING);
    self->mock->is_frozen = false;
    await_event(self, "speakers");
    run(self, 10);
    for (uint32_t i = 0; i < RATE / 10; i++)
        assert_near(stage_at(&self->mock->heard, i, 0), 0.5 * sin(2 * PI * 440 * i / RATE), 1e-6);
}

static void sound_returns_when_another_device_appears_after_an_unplug(void **state) {
    game *self = *state;
    const bell_voice music = start_tone(self);
    mock_unplug(self->mock, "speakers");
    await_event(self, "");
    assert_string_equal(self->error.message, "the device was lost: no sound device is connected");
    const bell_status status = stage_status(self->scene);
    assert_int_equal(status.device_state, BELL_DEVICE_MISSING);
    assert_string_equal(status.last_error.message, self->error.message);
    assert_string_equal(device_in_use(self).id, "");

    const uint64_t frame = bell_get_frame(self->engine);
    run(self, 200);
    assert_near(bell_get_frame(self->engine) - frame, 2 * RATE, BELL_BLOCK_FRAMES);

    mock_plug(self->mock, BELL_DEVICE_OUTPUT, "headphones", RATE, 2, true);
    await_event(self, "headphones");
    assert_tone_is_heard(self);
    assert_at_most(stage_peak(&self->mock->heard, 0, 0, 48), 0.05);
    assert_true(bell_voice_is_alive(self->engine, music));
    assert_int_equal(self->event_count, 3);
}

static void a_first_device_is_picked_up_even_while_the_game_does_not_update(void **state) {
    game *self = *state;
    mock_unplug(self->mock, "speakers");
    stage_loop(self->scene, self->tone);
    await_event(self, "");
    mock_plug(self->mock, BELL_DEVICE_OUTPUT, "late", RATE, 2, false);
    await(self->mock->heard.frame_count >= RATE / 4, mock_play(self->mock));
    assert_near(stage_tone(&self->mock->heard, 0, SMOOTH_FRAMES, RATE / 4, 440), 0.5, 0.01);
}

// A fade of 0.5 s is at half after 0.25 s, and a start that lies 0.75 s ahead comes then.
static void assert_times_hold(game *self, bell_voice voice) {
    const stage *heard = &self->mock->heard;
    bell_play_options later = bell_play_defaults();
    later.start_frame = bell_get_frame(self->engine) + RATE * 3 / 4;
    stage_play(self->scene, stage_constant(self->scene, 0.25f, RATE / 10), &later);
    assert_ok(bell_voice_set_gain(self->engine, voice, 0, 0.5f));
    assert_ok(bell_update(self->engine, 0));
    run(self, 100);
    const uint32_t start = heard->frame_count - heard->rate, ms = heard->rate / 1000;
    assert_near(stage_peak(heard, 0, start + 249 * ms, start + 252 * ms), 0.25, 0.01);
    assert_near(stage_peak(heard, 0, start + 504 * ms, start + 749 * ms), 0, 1e-4);
    assert_near(stage_at(heard, start + 760 * ms, 0), 0.25, 0.01);
    assert_ok(bell_voice_set_gain(self->engine, voice, 1, 0));
}

static void pitch_and_times_hold_through_a_change_to_hands_free_and_back(void **state) {
    game *self = *state;
    const bell_voice voice = start_tone(self);
    const uint32_t formats[][2] = {{16000, 1}, {RATE, 2}};
    for (int i = 0; i < 2; i++) {
        mock_plug(self->mock, BELL_DEVICE_OUTPUT, "speakers", formats[i][0], formats[i][1], true);
        await_event(self, "speakers");
        assert_int_equal(device_in_use(self).sample_rate, formats[i][0]);
        assert_int_equal(device_in_use(self).channel_count, formats[i][1]);
        assert_tone_is_heard(self);
        assert_times_hold(self, voice);
    }
}

// One filter is tuned above all that the hands-free device can play. The other has a gain of its Q at the
// tone.
static void filters_stay_stable_through_a_change_to_hands_free_and_back(void **state) {
    game *self = *state;
    const float settings[][2] = {{12000, 10}, {440, 1.5f}};
    for (int i = 0; i < 2; i++) {
        bell_effect_options filter = bell_effect_defaults(BELL_EFFECT_LOWPASS);
        filter.frequency_hz = settings[i][0];
        filter.q = settings[i][1];
        assert_ok(bell_bus_add_effect(self->engine, bell_sfx_bus, &filter, NULL));
    }
    const double ratio = tan(PI * 440 / RATE) / tan(PI * 12000 / RATE);
    const double level = 0.5 * 1.5 / hypot(1 - ratio * ratio, ratio / 10);
    start_tone(self);
    run(self, 10);
    for (int i = 0; i < 2; i++) {
        mock_plug(self->mock, BELL_DEVICE_OUTPUT, "speakers", i ? RATE : 16000, i ? 2 : 1, true);
        await_event(self, "speakers");
        run(self, 30);
        const stage *heard = &self->mock->heard;
        assert_near(stage_tone(heard, 0, heard->frame_count - heard->rate / 4, heard->frame_count, 440),
                    level, 1e-4);
        assert_at_most(stage_peak(heard, 0, 0, heard->frame_count), level + 1e-4);
    }
    assert_int_equal(stage_status(self->scene).fault_count, 0);
}

// The time is reckoned, so that a busy machine does not count: a whole wait for each look that came before
// the new stream, all the time that the old one may take to drain, and then the frames until the tone is
// whole.
static void assert_sound_is_back_within_two_seconds(game *self, const char *device) {
    await_event(self, device);
    run(self, 30);
    const stage *heard = &self->mock->heard;
    uint32_t quiet_frames = 0;
    while (quiet_frames < heard->frame_count && fabsf(stage_at(heard, quiet_frames, 0)) < 0.49f)
        quiet_frames++;
    assert_true(quiet_frames < heard->frame_count);
    const device_gate slowest = {.buffer_seconds = 2 * bell_engine_defaults().latency_seconds};
    assert_at_most(self->mock->looks_before_start * BELL_DEVICE_POLL_SECONDS +
                       bell_gate_drain_seconds(&slowest) + (double)quiet_frames / heard->rate,
                   2);
}

static void sound_is_back_within_two_seconds_of_each_kind_of_change(void **state) {
    game *self = *state;
    start_tone(self);
    mock_plug(self->mock, BELL_DEVICE_OUTPUT, "headset", RATE, 2, true);
    assert_sound_is_back_within_two_seconds(self, "headset");
    mock_plug(self->mock, BELL_DEVICE_OUTPUT, "headset", 16000, 1, true);
    assert_sound_is_back_within_two_seconds(self, "headset");
    mock_unplug(self->mock, "headset");
    assert_sound_is_back_within_two_seconds(self, "speakers");
    // As when the server restarts.
    mock_unplug(self->mock, "speakers");
    await_event(self, "");
    mock_plug(self->mock, BELL_DEVICE_OUTPUT, "speakers", RATE, 2, true);
    assert_sound_is_back_within_two_seconds(self, "speakers");
}

static void the_default_is_followed_and_stands_in_for_an_absent_choice(void **state) {
    game *self = *state;
    start_tone(self);
    mock_plug(self->mock, BELL_DEVICE_OUTPUT, "television", RATE, 6, true);
    await_event(self, "television");
    assert_false(mock_is_in_use(self->mock, "speakers"));

    assert_ok(bell_set_device(self->engine, "speakers"));
    await_event(self, "speakers");
    assert_false(device_in_use(self).is_default);
    mock_unplug(self->mock, "speakers");
    await_event(self, "television");
    mock_plug(self->mock, BELL_DEVICE_OUTPUT, "speakers", RATE, 2, false);
    await_event(self, "speakers");
    assert_ok(bell_set_device(self->engine, NULL));
    await_event(self, "television");
    assert_tone_is_heard(self);
}

static void the_latency_that_is_read_is_the_one_that_the_device_measures(void **state) {
    game *self = *state;
    assert_near(bell_get_latency(self->engine), 0, 0);
    start_tone(self);
    await(bell_get_latency(self->engine) == 0.05f, run(self, 1));
    assert_ok(bell_set_latency(self->engine, 0.04f));
    await(bell_get_latency(self->engine) == 0.08f, run(self, 1));
    assert_int_equal(self->mock->start_count, 2);
    assert_tone_is_heard(self);
}

static void the_lead_follows_the_latency_that_is_asked_and_then_the_devices_own(void **state) {
    game *self = *state;
    assert_int_equal(bell_get_lead_frames(self->engine), RATE * 80 / 1000);
    assert_ok(bell_set_latency(self->engine, 0.25f));
    assert_int_equal(bell_get_lead_frames(self->engine), RATE * 530 / 1000);
    start_tone(self);
    await(bell_get_latency(self->engine) == 0.5f, run(self, 1));
    assert_int_equal(bell_get_lead_frames(self->engine), RATE * 1030 / 1000);
    assert_ok(bell_set_latency(self->engine, 0.01f));
    assert_int_equal(bell_get_lead_frames(self->engine), RATE * 50 / 1000);
}

static void suspending_fades_releases_the_device_and_keeps_every_place(void **state) {
    game *self = *state;
    const bell_voice voice = start_tone(self);
    run(self, 10);
    assert_ok(bell_set_suspended(self->engine, true));
    assert_int_equal(stage_status(self->scene).device_state, BELL_DEVICE_SUSPENDED);
    await_event(self, "");
    await(!mock_is_in_use(self->mock, "speakers"), run(self, 1));
    const stage *heard = &self->mock->heard;
    assert_at_most(stage_peak(heard, 0, heard->frame_count - 48, heard->frame_count), 0.05);

    run(self, 1);
    const double position = stage_voice(self->scene, voice).position_seconds;
    bell_voice dropped;
    assert_ok(bell_play(self->engine, self->tone, NULL, &dropped));
    assert_int_equal(dropped.id, 0);
    run(self, 77);
    assert_near(stage_voice(self->scene, voice).position_seconds, position, 0);

    assert_ok(bell_set_suspended(self->engine, false));
    assert_false(bell_is_locked(self->engine));
    await_event(self, "speakers");
    assert_tone_is_heard(self);
}

static void resuming_leaves_the_games_own_lock(void **state) {
    game *self = *state;
    assert_ok(bell_set_locked(self->engine, true));
    assert_ok(bell_set_suspended(self->engine, true));
    assert_ok(bell_set_suspended(self->engine, false));
    assert_true(bell_is_locked(self->engine));
}

static void a_stream_that_stops_without_a_word_is_reported_and_replaced(void **state) {
    game *self = *state;
    start_tone(self);
    run(self, 50);
    await(self->event_count > 1, assert_ok(bell_update(self->engine, 0.001)));
    assert_contains(self->error.message, "has not answered");
    await(self->mock->start_count == 2, assert_ok(bell_update(self->engine, 0.001)));
    await_event(self, "speakers");
    assert_tone_is_heard(self);
}

// The stream that is left behind is still pulled, which the sanitizers would catch if it reached the engine.
static void closing_leaves_a_frozen_sound_system_behind(void **state) {
    game *self = *state;
    start_tone(self);
    self->mock->is_frozen = true;
    stage_close(self->scene);
    self->scene = NULL;
    assert_int_equal(self->mock->session_count, 1);
    self->mock->heard.frame_count = 0;
    mock_play(self->mock);
    assert_int_equal(self->mock->heard.frame_count, SMOOTH_FRAMES);
    assert_near(stage_peak(&self->mock->heard, 0, 0, SMOOTH_FRAMES), 0, 0);
}

static void append_name(const bell_device_info *device, void *names) {
    snprintf((char *)names + strlen(names), 32, "%.20s%s;", device->name, device->is_default ? "*" : "");
}

static void devices_are_listed_by_kind_unless_the_system_is_frozen(void **state) {
    game *self = *state;
    mock_plug(self->mock, BELL_DEVICE_INPUT, "webcam", RATE, 1, true);
    mock_plug(self->mock, BELL_DEVICE_OUTPUT, "headset", RATE, 1, false);
    char names[128] = "";
    assert_ok(bell_list_devices(self->engine, BELL_DEVICE_OUTPUT, append_name, names));
    assert_ok(bell_list_devices(self->engine, BELL_DEVICE_INPUT, append_name, names));
    assert_string_equal(names, "The speakers*;The headset;The webcam*;");

    self->mock->is_frozen = true;
    assert_result(bell_list_devices(self->engine, BELL_DEVICE_INPUT, append_name, names), BELL_ERROR_DEVICE);
    assert_contains(bell_last_error(self->engine)->message, "has not answered");
}

static void bad_settings_are_refused(void **state) {
    game *self = *state;
    char id[257] = "";
    assert_result(bell_set_device(self->engine, memset(id, 'a', 256)), BELL_ERROR_ARGUMENT);
    assert_result(bell_set_latency(self->engine, NAN), BELL_ERROR_ARGUMENT);
    assert_result(bell_set_latency(self->engine, 1.5f), BELL_ERROR_ARGUMENT);
    assert_result(bell_list_devices(self->engine, BELL_DEVICE_INPUT, NULL, NULL), BELL_ERROR_ARGUMENT);
    assert_result(bell_set_suspended(NULL, true), BELL_ERROR_ARGUMENT);
    stage *offline = stage_open();
    assert_result(bell_set_suspended(offline->engine, true), BELL_ERROR_STATE);
    stage_close(offline);
}

static void health_has_the_load_and_every_byte_that_the_allocator_gave(void **state) {
    game *self = *state;
    assert_result(stage_status(self->scene).last_error.code, BELL_OK);
    assert_near(stage_status(self->scene).audio_load, 0, 0);
    start_tone(self);
    run(self, 30);
    const bell_status status = stage_status(self->scene);
    assert_true(status.audio_load > 0 && status.worst_block_seconds > 0);
    assert_int_equal(status.memory_bytes, self->scene->memory.live_bytes);
    assert_ok(bell_clip_release(self->engine, stage_constant(self->scene, 1, RATE)));
    run(self, 3);
    assert_int_equal(stage_status(self->scene).memory_bytes, self->scene->memory.live_bytes);

    bell_thread_sleep(0.1);
    run(self, 1);
    assert_at_least(stage_status(self->scene).underrun_count, status.underrun_count + 1);
}

// Deliveries of 5 ms into a buffer of 25 ms.
static int count_underruns(double period, double jitter, int delivery_count) {
    buffer_model buffer = {0};
    int count = 0;
    for (int i = 0; i < delivery_count; i++)
        count += bell_buffer_refill(&buffer, 1 + i * period + (i % 2 ? jitter : 0), 0.005, 0.025);
    return count;
}

static void overload_counts_as_underruns_but_jitter_and_drift_do_not(void **state) {
    (void)state;
    assert_int_equal(count_underruns(0.005, 0.004, 1000000), 0);
    assert_int_equal(count_underruns(0.005 * 1.001, 0, 1000000), 0);
    // Each delivery loses a millisecond, and 20 are to spare.
    assert_between(count_underruns(0.006, 0, 2100), 95, 105);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        game_test(the_first_sound_is_whole_however_long_the_device_takes),
        game_test(sound_returns_when_another_device_appears_after_an_unplug),
        game_test(a_first_device_is_picked_up_even_while_the_game_does_not_update),
        game_test(pitch_and_times_hold_through_a_change_to_hands_free_and_back),
        game_test(filters_stay_stable_through_a_change_to_hands_free_and_back),
        game_test(sound_is_back_within_two_seconds_of_each_kind_of_change),
        game_test(the_default_is_followed_and_stands_in_for_an_absent_choice),
        game_test(the_latency_that_is_read_is_the_one_that_the_device_measures),
        game_test(the_lead_follows_the_latency_that_is_asked_and_then_the_devices_own),
        game_test(suspending_fades_releases_the_device_and_keeps_every_place),
        game_test(resuming_leaves_the_games_own_lock),
        game_test(a_stream_that_stops_without_a_word_is_reported_and_replaced),
        game_test(closing_leaves_a_frozen_sound_system_behind),
        game_test(devices_are_listed_by_kind_unless_the_system_is_frozen),
        game_test(bad_settings_are_refused),
        game_test(health_has_the_load_and_every_byte_that_the_allocator_gave),
        cmocka_unit_test(overload_counts_as_underruns_but_jitter_and_drift_do_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
