// A game's use of the speakers and the microphone, on a mock sound system: opening, the lock, and letting go.
#include "support/mocks/mock_devices.h"

enum {
    PIECE = RATE / 100
};

typedef struct computer {
    stage *scene;
    bell_engine *engine;
    mock_devices *devices;
} computer;

static int open_computer(void **state, bell_engine_options options) {
    computer *self = *state = calloc(1, sizeof *self);
    self->scene = stage_open_with(options);
    self->engine = self->scene->engine;
    self->devices = mock_devices_open();
    mock_devices_attach(self->devices, self->engine);
    mock_plug(self->devices, BELL_DEVICE_OUTPUT, "speakers", RATE, 2, true);
    mock_plug(self->devices, BELL_DEVICE_INPUT, "headset", RATE, 1, true);
    return 0;
}

static int open_live(void **state) {
    return open_computer(state, bell_engine_defaults());
}

static int open_offline(void **state) {
    return open_computer(state, stage_defaults());
}

static int close_computer(void **state) {
    computer *self = *state;
    if (self->scene)
        stage_close(self->scene);
    mock_devices_close(self->devices);
    free(self);
    return 0;
}

#define live_test(name) cmocka_unit_test_setup_teardown(name, open_live, close_computer)
#define offline_test(name) cmocka_unit_test_setup_teardown(name, open_offline, close_computer)

static void the_speakers_open_with_the_first_sound_and_close_with_the_engine(void **state) {
    computer *self = *state;
    const bell_listener camera = bell_listener_defaults();
    const bell_clip hum = stage_constant(self->scene, 0.5f, RATE);
    assert_ok(bell_set_listener(self->engine, &camera));
    assert_ok(bell_bus_set_volume(self->engine, bell_master_bus, 0.5f, 0));
    assert_ok(bell_update(self->engine, 0.01));
    assert_int_equal(stage_status(self->scene).device_state, BELL_DEVICE_CLOSED);
    assert_int_equal(self->devices->session_count, 0);

    stage_loop(self->scene, hum);
    await(stage_status(self->scene).device_state == BELL_DEVICE_RUNNING, bell_update(self->engine, 0.01));
    mock_play(self->devices);
    mock_play(self->devices);
    assert_near(stage_at(&self->devices->heard, 2 * PIECE - 1, 0), 0.25, 0);

    stage_close(self->scene);
    self->scene = NULL;
    await(!mock_is_in_use(self->devices, "speakers"), continue);
}

static void a_shot_before_the_unlock_costs_nothing_and_is_never_heard(void **state) {
    stage *scene = *state;
    const bell_clip shot = stage_constant(scene, 0.5f, RATE);
    assert_ok(bell_set_locked(scene->engine, true));
    assert_true(bell_is_locked(scene->engine));
    const size_t allocation_count = scene->memory.allocation_count;
    assert_int_equal(stage_play(scene, shot, NULL).id, 0);
    assert_int_equal(bell_last_drop(scene->engine), BELL_DROP_LOCKED);
    assert_int_equal(scene->memory.allocation_count, allocation_count);

    assert_ok(bell_set_locked(scene->engine, false));
    assert_near(stage_settled(scene, LEFT), 0, 0);
    stage_play(scene, shot, NULL);
    assert_near(stage_settled(scene, LEFT), 0.5, 0);
}

static bell_microphone_info microphone_info(computer *self, bell_microphone microphone) {
    bell_microphone_info info = {.size = sizeof info};
    assert_ok(bell_microphone_get_info(self->engine, microphone, &info));
    return info;
}

static bell_microphone open_for_a_tuner(computer *self) {
    bell_microphone_options options = bell_microphone_defaults();
    assert_true(options.cancel_echo && options.suppress_noise && options.control_gain);
    options.cancel_echo = options.suppress_noise = options.control_gain = false;
    bell_microphone microphone;
    assert_ok(bell_microphone_open(self->engine, &options, &microphone));
    return microphone;
}

// The player holds a note for 0.2 s while the game runs. Returns the level on the microphone's own tap.
static float sing(computer *self, bell_microphone microphone) {
    for (int i = 0; i < 20; i++) {
        float piece[PIECE];
        for (int frame = 0; frame < PIECE; frame++)
            piece[frame] = (float)(0.5 * sin(2 * PI * 1500 * frame / RATE));
        mock_speak(self->devices, piece, PIECE);
        await(microphone_info(self, microphone).unread_frames == PIECE, continue);
        uint32_t count;
        assert_ok(bell_microphone_read(self->engine, microphone, piece, PIECE, &count));
        stage_run(self->scene, PIECE);
    }
    bell_levels levels = {.size = sizeof levels};
    assert_ok(bell_tap_read_levels(self->engine, microphone_info(self, microphone).tap, &levels));
    return levels.rms;
}

static double note_on_the_speakers(const computer *self) {
    const uint32_t now = self->scene->frame_count;
    return stage_tone(self->scene, LEFT, now - 4 * PIECE, now, 1500);
}

static void a_microphone_is_always_metered_and_heard_only_while_it_is_played(void **state) {
    computer *self = *state;
    const bell_microphone microphone = open_for_a_tuner(self);
    assert_near(sing(self, microphone), 0.5 * sqrt(0.5), 1e-3);
    assert_near(note_on_the_speakers(self), 0, 0);

    bell_play_options options = bell_play_defaults();
    options.bus = bell_voice_bus;
    const bell_voice monitor = stage_play(self->scene, microphone_info(self, microphone).clip, &options);
    sing(self, microphone);
    assert_near(note_on_the_speakers(self), 0.5, 1e-3);

    assert_ok(bell_voice_stop(self->engine, monitor, BELL_SMOOTH));
    assert_near(sing(self, microphone), 0.5 * sqrt(0.5), 1e-3);
    assert_near(note_on_the_speakers(self), 0, 0);
}

static void a_tuner_gives_the_microphones_tap_a_window_of_its_own_and_finds_the_note(void **state) {
    computer *self = *state;
    const bell_microphone microphone = open_for_a_tuner(self);
    const bell_tap tap = microphone_info(self, microphone).tap;
    bell_tap_options options = {.size = sizeof options};
    assert_ok(bell_tap_get_options(self->engine, tap, &options));
    options.window_frames = 512;
    options.smoothing = 0;
    assert_ok(bell_tap_set_options(self->engine, tap, &options));
    sing(self, microphone);
    float bins[256];
    assert_ok(bell_tap_read_spectrum(self->engine, tap, bins, 256));
    // A sine shows as half its amplitude, times the Blackman window's mean.
    assert_near(bins[1500 * 512 / RATE], 20 * log10(0.5 / 2 * 0.42), 0.01);
}

static void muting_keeps_the_microphone_open_and_closing_lets_it_go(void **state) {
    computer *self = *state;
    const bell_microphone microphone = open_for_a_tuner(self);
    assert_ok(bell_microphone_set_muted(self->engine, microphone, true));
    assert_near(sing(self, microphone), 0, 0);
    assert_true(mock_is_in_use(self->devices, "headset"));
    assert_ok(bell_microphone_set_muted(self->engine, microphone, false));
    assert_near(sing(self, microphone), 0.5 * sqrt(0.5), 1e-3);

    assert_ok(bell_microphone_close(self->engine, microphone));
    await(!mock_is_in_use(self->devices, "headset"), continue);
    assert_result(bell_microphone_set_muted(self->engine, microphone, false), BELL_ERROR_STALE);
}

static void a_game_with_no_microphone_is_told_so(void **state) {
    computer *self = *state;
    mock_unplug(self->devices, "headset");
    bell_microphone_options options = bell_microphone_defaults();
    options.cancel_echo = options.suppress_noise = options.control_gain = false;
    bell_microphone microphone;
    assert_result(bell_microphone_open(self->engine, &options, &microphone), BELL_ERROR_DEVICE);
    assert_int_equal(microphone.id, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        live_test(the_speakers_open_with_the_first_sound_and_close_with_the_engine),
        stage_test(a_shot_before_the_unlock_costs_nothing_and_is_never_heard),
        offline_test(a_microphone_is_always_metered_and_heard_only_while_it_is_played),
        offline_test(a_tuner_gives_the_microphones_tap_a_window_of_its_own_and_finds_the_note),
        offline_test(muting_keeps_the_microphone_open_and_closing_lets_it_go),
        offline_test(a_game_with_no_microphone_is_told_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
