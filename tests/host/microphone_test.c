// Microphones on a mock sound system, heard through an offline engine.
#include "support/mocks/mock_devices.h"

#include "base/random.h"
#include "control/engine.h"
#include "host/native/microphone/live_clip.h"
#include "support/temp_folder.h"

enum {
    PIECE = RATE / 100
};

typedef struct studio {
    stage *scene;
    bell_engine *engine;
    mock_devices *mock;
    bell_microphone microphone;
    uint32_t spoken_frames, event_count;
    float piece[PIECE]; ///< The newest that was read.
} studio;

static int open_studio(void **state) {
    studio *self = *state = calloc(1, sizeof *self);
    self->scene = stage_open();
    self->engine = self->scene->engine;
    self->mock = mock_devices_open();
    mock_devices_attach(self->mock, self->engine);
    mock_plug(self->mock, BELL_DEVICE_INPUT, "webcam", RATE, 1, true);
    return 0;
}

static int close_studio(void **state) {
    studio *self = *state;
    stage_close(self->scene);
    assert_int_equal(self->mock->session_count, 0);
    mock_devices_close(self->mock);
    free(self);
    return 0;
}

#define studio_test(name) cmocka_unit_test_setup_teardown(name, open_studio, close_studio)

static bell_result open_raw(studio *self, const char *device) {
    bell_microphone_options options = bell_microphone_defaults();
    options.cancel_echo = options.suppress_noise = options.control_gain = false;
    options.device = device;
    return bell_microphone_open(self->engine, &options, &self->microphone);
}

static bell_microphone_info info_of(studio *self) {
    bell_microphone_info info = {.size = sizeof info};
    assert_ok(bell_microphone_get_info(self->engine, self->microphone, &info));
    return info;
}

static void pass(studio *self, const float *piece) {
    mock_speak(self->mock, piece, PIECE);
    await(info_of(self).unread_frames == PIECE, continue);
    uint32_t count;
    assert_ok(bell_microphone_read(self->engine, self->microphone, self->piece, PIECE, &count));
    assert_int_equal(count, PIECE);
    stage_update(self->scene);
    stage_render(self->scene, PIECE);
}

static float sine_at(uint32_t frame, double hz) {
    return (float)(0.5 * sin(2 * PI * hz * frame / RATE));
}

static void hum(studio *self, double hz, int piece_count) {
    for (int i = 0; i < piece_count; i++) {
        float piece[PIECE];
        for (int frame = 0; frame < PIECE; frame++)
            piece[frame] = sine_at(self->spoken_frames++, hz);
        pass(self, piece);
    }
}

static float level_of(studio *self) {
    bell_levels levels = {.size = sizeof levels};
    assert_ok(bell_tap_read_levels(self->engine, info_of(self).tap, &levels));
    return levels.rms;
}

static void it_is_read_and_tapped_without_reaching_the_speakers(void **state) {
    studio *self = *state;
    assert_ok(open_raw(self, NULL));
    hum(self, 750, 2);
    assert_ok(bell_bus_stop_voices(self->engine, bell_master_bus, 0));
    hum(self, 750, 18);
    for (uint32_t i = 0; i < PIECE; i++)
        assert_near(self->piece[i], sine_at(19 * PIECE + i, 750), 0);
    assert_near(level_of(self), 0.5 / sqrt(2), 1e-3);
    assert_near(stage_peak(self->scene, LEFT, 0, self->scene->frame_count), 0, 0);
}

static void its_voice_starts_from_the_present_and_follows_its_bus(void **state) {
    studio *self = *state;
    assert_ok(open_raw(self, NULL));
    hum(self, 300, 150);
    hum(self, 1000, 7);
    bell_play_options options = bell_play_defaults();
    options.bus = bell_voice_bus;
    assert_ok(bell_bus_set_volume(self->engine, bell_voice_bus, 0.5f, 0));
    stage_play(self->scene, info_of(self).clip, &options);
    const uint32_t from = self->scene->frame_count + PIECE;
    hum(self, 1000, 11);
    assert_near(stage_tone(self->scene, LEFT, from, from + 10 * PIECE, 1000), 0.25, 1e-3);
    assert_at_most(stage_tone(self->scene, LEFT, from, from + 10 * PIECE, 300), 1e-4);
    assert_result(bell_push_write(self->engine, info_of(self).clip, self->piece, 1), BELL_ERROR_STATE);
}

static void mute_keeps_the_device_and_stop_releases_it(void **state) {
    studio *self = *state;
    assert_ok(open_raw(self, NULL));
    const bell_microphone_info info = info_of(self);
    const bell_voice voice = stage_play(self->scene, info.clip, NULL);
    hum(self, 750, 10);
    assert_ok(bell_microphone_set_muted(self->engine, self->microphone, true));
    hum(self, 750, 15);
    for (uint32_t i = 0; i < PIECE; i++)
        assert_near(self->piece[i], 0, 0);
    assert_near(level_of(self), 0, 0);
    assert_true(info_of(self).muted && mock_is_in_use(self->mock, "webcam"));
    assert_ok(bell_microphone_set_muted(self->engine, self->microphone, false));
    hum(self, 750, 15);
    assert_near(level_of(self), 0.5 / sqrt(2), 1e-3);
    assert_at_most(stage_step(self->scene, LEFT, 7 * PIECE, self->scene->frame_count), 0.052);

    assert_ok(bell_microphone_close(self->engine, self->microphone));
    assert_false(mock_is_in_use(self->mock, "webcam"));
    assert_result(bell_microphone_set_muted(self->engine, self->microphone, true), BELL_ERROR_STALE);
    assert_result(bell_tap_reset(self->engine, info.tap), BELL_ERROR_STALE);
    stage_run(self->scene, RATE / 5);
    assert_false(bell_voice_is_alive(self->engine, voice));
    assert_int_equal(stage_status(self->scene).playing_count, 0);
    assert_int_equal(stage_status(self->scene).clip_bytes, 0);
}

static void it_outlives_the_release_of_its_clip(void **state) {
    studio *self = *state;
    assert_ok(open_raw(self, NULL));
    assert_ok(bell_clip_release(self->engine, info_of(self).clip));
    hum(self, 750, 20);
    assert_near(level_of(self), 0.5 / sqrt(2), 1e-3);
}

static void reads_that_come_too_late_get_the_last_second(void **state) {
    studio *self = *state;
    assert_ok(open_raw(self, NULL));
    static float samples[2 * RATE];
    for (uint32_t quarter = 1; quarter <= 5; quarter++) {
        for (uint32_t i = 0; i < RATE / 4; i++)
            samples[i] = (float)quarter / 8;
        mock_speak(self->mock, samples, RATE / 4);
        await(quarter == 5 || info_of(self).unread_frames == quarter * RATE / 4, continue);
    }
    uint32_t count;
    await(info_of(self).missed_frames == RATE / 4,
          assert_ok(bell_microphone_read(self->engine, self->microphone, samples, 0, &count)));
    assert_ok(bell_microphone_read(self->engine, self->microphone, samples, 2 * RATE, &count));
    assert_int_equal(count, RATE);
    assert_near(samples[0], 2.0 / 8, 0);
    assert_near(samples[RATE - 1], 5.0 / 8, 0);
}

static void having_none_or_not_that_one_is_a_clear_error(void **state) {
    studio *self = *state;
    assert_result(open_raw(self, "headset"), BELL_ERROR_NOT_FOUND);
    assert_string_equal(bell_last_error(self->engine)->message, "no microphone has the id \"headset\"");
    mock_unplug(self->mock, "webcam");
    assert_result(open_raw(self, NULL), BELL_ERROR_DEVICE);
    assert_string_equal(bell_last_error(self->engine)->message, "no microphone is connected");
    assert_int_equal(self->microphone.id, 0);
    assert_int_equal(stage_status(self->scene).clip_count, 0);
}

static void count_event(bell_engine *engine, const bell_event *event, void *user) {
    (void)engine;
    studio *self = user;
    self->event_count++;
    assert_int_equal(event->clip.id, info_of(self).clip.id);
    assert_int_equal(event->error != NULL, info_of(self).state == BELL_DEVICE_MISSING);
}

static void a_chosen_one_is_awaited_and_no_other_listens_meanwhile(void **state) {
    studio *self = *state;
    mock_plug(self->mock, BELL_DEVICE_INPUT, "headset", 16000, 1, false);
    assert_ok(bell_subscribe(self->engine, BELL_EVENT_MICROPHONE_CHANGED, count_event, self));
    assert_ok(open_raw(self, "headset"));
    mock_unplug(self->mock, "headset");
    await(self->event_count == 1, stage_update(self->scene));
    assert_int_equal(info_of(self).state, BELL_DEVICE_MISSING);
    assert_false(mock_is_in_use(self->mock, "webcam"));

    mock_plug(self->mock, BELL_DEVICE_INPUT, "headset", 16000, 1, false);
    await(self->event_count == 2, stage_update(self->scene));
    bell_device_info device = {.size = sizeof device};
    assert_ok(bell_microphone_get_device(self->engine, self->microphone, &device));
    assert_string_equal(device.id, "headset");
    hum(self, 750, 20);
    assert_near(level_of(self), 0.5 / sqrt(2), 1e-3);
}

// How much of a steady hiss is left after a second, in dB.
static double hiss_db(studio *self) {
    random_source random = {7};
    double given = 0, left = 0;
    for (int i = 0; i < 110; i++) {
        float piece[PIECE];
        for (int frame = 0; frame < PIECE; frame++)
            piece[frame] = bell_random_between(&random, -0.02f, 0.02f);
        pass(self, piece);
        for (int frame = 0; i >= 100 && frame < PIECE; frame++) {
            given += piece[frame] * piece[frame];
            left += self->piece[frame] * self->piece[frame];
        }
    }
    return 10 * log10(left / given);
}

static void the_stages_start_on_and_switch_one_by_one(void **state) {
    skip_without(SPEEX);
    studio *self = *state;
    assert_ok(bell_microphone_open(self->engine, NULL, &self->microphone));
    bell_microphone_info info = info_of(self);
    assert_true(info.cancel_echo && info.suppress_noise && info.control_gain);
    assert_ok(bell_microphone_set_processing(self->engine, self->microphone, false, true, false));
    info = info_of(self);
    assert_true(!info.cancel_echo && info.suppress_noise && !info.control_gain);
    assert_at_most(hiss_db(self), -6);
    assert_ok(bell_microphone_set_processing(self->engine, self->microphone, false, false, false));
    assert_near(hiss_db(self), 0, 0);
}

static void any_one_allocation_may_fail_without_a_leak(void **state) {
    studio *self = *state;
    counting_allocator *memory = &self->scene->memory;
    bell_result result = BELL_ERROR_MEMORY;
    for (size_t refused = 1; result == BELL_ERROR_MEMORY; refused++) {
        assert_false(mock_is_in_use(self->mock, "webcam"));
        memory->refuse_number = memory->allocation_count + refused;
        result = open_raw(self, NULL);
        memory->refuse_number = 0;
        stage_run(self->scene, TICK);
    }
    assert_ok(result);
    assert_int_equal(stage_status(self->scene).playing_count, 1);
}

// The voice starts after the ring has wrapped, and skips ahead after a pause.
static void record_a_voice(studio *self, const char *path, bool include_microphone) {
    bell_capture_options options = bell_capture_defaults();
    options.include_microphone = include_microphone;
    assert_ok(bell_capture_start(self->engine, path, &options));
    assert_ok(open_raw(self, NULL));
    hum(self, 301, 150);
    const bell_voice voice = stage_play(self->scene, info_of(self).clip, NULL);
    hum(self, 707, 10);
    assert_ok(bell_voice_set_paused(self->engine, voice, true, BELL_SMOOTH));
    hum(self, 503, 30);
    assert_ok(bell_voice_set_paused(self->engine, voice, false, BELL_SMOOTH));
    hum(self, 911, 10);
    assert_ok(bell_capture_stop(self->engine));
    assert_near(stage_peak(self->scene, LEFT, 195 * PIECE, 200 * PIECE), 0.5, 0.01);
}

static void assert_replay(studio *self, bool include_microphone) {
    void *folder;
    assert_int_equal(temp_folder_setup(&folder), 0);
    const test_path path = path_join(folder, "talk.bellcap");
    record_a_voice(self, path.text, include_microphone);
    bell_replay *replay;
    assert_ok(bell_replay_open(path.text, NULL, &replay, NULL));
    for (uint32_t frame = 0; frame < 199 * PIECE; frame++) {
        float samples[2];
        assert_ok(bell_replay_render(replay, samples, 1, NULL));
        assert_near(samples[LEFT], include_microphone ? stage_at(self->scene, frame, LEFT) : 0, 0);
    }
    bell_replay_close(replay);
    assert_int_equal(temp_folder_teardown(&folder), 0);
}

static void a_capture_leaves_it_out(void **state) {
    assert_replay(*state, false);
}

static void a_capture_that_asks_for_it_replays_the_same_bits(void **state) {
    assert_replay(*state, true);
}

// Uncorrected, a minute at 1000 ppm would add 60 ms to the queue, or empty it.
static void clock_drift_builds_up_neither_latency_nor_gaps(void **state) {
    (void)state;
    for (int ppm = -1000; ppm <= 1000; ppm += 2000) {
        stage *scene = stage_open();
        live_clip live = {0};
        assert_ok(bell_live_open(scene->engine, &live));
        bell_live_set_latency(&live, 0.025f);
        stage_play(scene, live.handle, NULL);
        uint32_t spoken = 0;
        while (scene->frame_count < 60 * RATE) {
            while (spoken < scene->frame_count * (1 + ppm * 1e-6)) {
                float piece[PIECE];
                for (int i = 0; i < PIECE; i++)
                    piece[i] = sine_at(spoken++, 440);
                bell_live_write(&live, piece, PIECE);
            }
            stage_update(scene);
            stage_render(scene, 256);
        }
        const wire_pushed *ring = live.content->queue->ring;
        assert_between((double)(ring->written - ring->played) / RATE, 0.015, 0.085);
        assert_int_equal(live.content->underrun_count, 0);
        assert_at_most(stage_step(scene, LEFT, RATE, 60 * RATE), 0.5 * 2 * PI * 440 / RATE * 1.01);
        assert_near(stage_frequency(scene, LEFT, 50 * RATE, 60 * RATE), 440 * (1 + ppm * 1e-6), 0.1);
        bell_live_close(scene->engine, &live);
        stage_close(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(it_is_read_and_tapped_without_reaching_the_speakers),
        studio_test(its_voice_starts_from_the_present_and_follows_its_bus),
        studio_test(mute_keeps_the_device_and_stop_releases_it),
        studio_test(it_outlives_the_release_of_its_clip),
        studio_test(reads_that_come_too_late_get_the_last_second),
        studio_test(having_none_or_not_that_one_is_a_clear_error),
        studio_test(a_chosen_one_is_awaited_and_no_other_listens_meanwhile),
        studio_test(the_stages_start_on_and_switch_one_by_one),
        studio_test(any_one_allocation_may_fail_without_a_leak),
        studio_test(a_capture_leaves_it_out),
        studio_test(a_capture_that_asks_for_it_replays_the_same_bits),
        cmocka_unit_test(clock_drift_builds_up_neither_latency_nor_gaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
