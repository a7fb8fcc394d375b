// A real sound server that restarts, changes its devices and freezes, and its virtual microphone.
#include "sound_server.h"

#include "host/os/thread.h"
#include "support/mocks/mock_devices.h"

#include <unistd.h>

#define HEADSET "rate=16000 channels=1"

typedef struct game {
    stage *scene;
    bell_engine *engine;
    int event_count;
} game;

static void count_event(bell_engine *engine, const bell_event *event, void *user) {
    (void)engine, (void)event;
    ((game *)user)->event_count++;
}

static void open_game(game *self) {
    bell_engine_options options = bell_engine_defaults();
    options.latency_seconds = 0.1f;
    *self = (game){.scene = stage_open_with(options)};
    self->engine = self->scene->engine;
    assert_ok(bell_subscribe(self->engine, BELL_EVENT_DEVICE_CHANGED, count_event, self));
}

static void tick(game *self) {
    assert_ok(bell_update(self->engine, 0.001));
}

static void await_device(game *self, const char *id) {
    const int count = self->event_count;
    const double start = bell_monotonic_seconds();
    bell_device_info info = {.size = sizeof info};
    await(self->event_count > count && strcmp(info.id, id) == 0, {
        tick(self);
        assert_ok(bell_get_device(self->engine, &info));
    });
    print_message("\"%s\" after %.2f s\n", id, bell_monotonic_seconds() - start);
}

static bell_voice start_tone(game *self, sound_server *server) {
    sound_server_start(server);
    open_game(self);
    const bell_voice voice = stage_loop(self->scene, stage_sine(self->scene, 440, 0.5f, RATE));
    await_device(self, sound_server_id_of(server, "speakers"));
    return voice;
}

// The best of several short stretches, since a busy machine may leave a gap in some.
static double strongest_tone(const float *samples, uint32_t frame_count, uint32_t channel_count, double hz) {
    const stage heard = {.rate = RATE,
                         .channel_count = channel_count,
                         .samples = (float *)samples,
                         .frame_count = frame_count};
    double strongest = 0;
    for (uint32_t from = 0; from + RATE / 10 <= frame_count; from += RATE / 50)
        strongest = fmax(strongest, stage_tone(&heard, 0, from, from + RATE / 10, hz));
    return strongest;
}

// The sound may be on its way yet, and a busy machine may leave gaps.
static void assert_tone_is_on(sound_server *server, const char *source) {
    double level = 0;
    for (int i = 0; i < 10 && fabs(level - 0.5) > 0.01; i++) {
        sound_server_record_from(server, source);
        const recording heard = sound_server_finish_recording(server);
        level = strongest_tone(heard.samples, (uint32_t)heard.frame_count, 2, 440);
        free(heard.memory);
    }
    assert_near(level, 0.5, 0.01);
}

// Behind ALSA it is the server that moves the stream, and the engine sees no change.
static void assert_tone_moves_to(game *self, sound_server *server, const char *device) {
    char monitor[32];
    snprintf(monitor, sizeof monitor, "%s.monitor", device);
    if (!server->is_behind_alsa)
        await_device(self, device);
    assert_tone_is_on(server, monitor);
}

static void the_pitch_holds_on_a_hands_free_default_and_when_that_vanishes(void **state) {
    game played;
    start_tone(&played, *state);
    // Behind ALSA the mix down to mono would be the server's, at a level of its own.
    const char *headset = ((sound_server *)*state)->is_behind_alsa ? "rate=16000 channels=2" : HEADSET;
    sound_server_plug("headset", headset);
    sound_server_set_default("sink", "headset");
    assert_tone_moves_to(&played, *state, "headset");
    sound_server_unplug("headset");
    assert_tone_moves_to(&played, *state, "speakers");

    sound_server_unplug("speakers");
    await_device(&played, "");
    sound_server_plug("headset", headset);
    await_device(&played, sound_server_id_of(*state, "headset"));
    assert_tone_is_on(*state, "headset.monitor");
    stage_close(played.scene);
}

// ALSA has one device, and is itself what the engine falls back on.
static void skip_behind_alsa(const sound_server *server) {
    if (server->is_behind_alsa)
        skip();
}

static void a_device_is_chosen_suspended_and_resumed(void **state) {
    skip_behind_alsa(*state);
    game played;
    start_tone(&played, *state);
    sound_server_plug("headset", HEADSET);
    assert_ok(bell_set_device(played.engine, "headset"));
    await_device(&played, "headset");
    assert_ok(bell_set_suspended(played.engine, true));
    await(sound_server_stream_count() == 0, tick(&played));
    assert_ok(bell_set_suspended(played.engine, false));
    await_device(&played, "headset");
    assert_tone_is_on(*state, "headset.monitor");
    tick(&played);
    assert_between(bell_get_latency(played.engine), 0.001, 1);
    stage_close(played.scene);
}

static bool is_a_client(void) {
    char property[64];
    snprintf(property, sizeof property, "application.process.id = \"%d\"", (int)getpid());
    return strstr(sound_server_ask("list", "clients").output, property);
}

static void a_frozen_server_holds_up_neither_updates_nor_closing(void **state) {
    game played;
    start_tone(&played, *state);
    sound_server_freeze(*state, true);
    await_device(&played, "");
    assert_contains(bell_last_error(played.engine)->message, "has not answered");
    sound_server_freeze(*state, false);
    await_device(&played, sound_server_id_of(*state, "speakers"));
    assert_true(is_a_client());

    sound_server_freeze(*state, true);
    const double start = bell_monotonic_seconds();
    stage_close(played.scene);
    print_message("closed after %.2f s\n", bell_monotonic_seconds() - start);
    sound_server_freeze(*state, false);
    await(!is_a_client(), continue);
}

static void the_command_lists_devices_and_plays_on_a_chosen_one(void **state) {
    sound_server *server = *state;
    skip_behind_alsa(server);
    sound_server_start(server);
    sound_server_plug("headset", HEADSET " sink_properties=device.description=Buds");
    const program_result listing = run_bellcote("devices");
    assert_contains(listing.output, "  headset  \"Buds\", 16000 Hz, 1 channel\nInputs: none\n");
    assert_contains(listing.output, "48000 Hz, 2 channels, default\n");
    assert_contains(run_bellcote("devices", "--json").output, "\"default\": false}], \"inputs\": []}");
    assert_int_equal(run_bellcote("devices", "all").exit_code, 2);

    const test_path path = path_join(server->folder, "beep.json");
    const char *scene =
        "{\"version\": 1, \"seconds\": 0.5, \"timeline\": [{\"at\": 0, \"play\": \"beep\"}],"
        "\"cues\": {\"beep\": {\"recipe\": {\"layers\": [{\"freq\": 440, \"seconds\": 0.5}]}}}}";
    file_write(path.text, scene, strlen(scene));
    const program_result mistyped = run_bellcote("play", path.text, "--device", "headst");
    assert_int_equal(mistyped.exit_code, 1);
    assert_contains(mistyped.errors, "no output has the id \"headst\"");
    sound_server_record_from(server, "headset.monitor");
    assert_string_equal(run_bellcote("play", path.text, "--device", "headset").errors, "");
    const recording heard = sound_server_finish_recording(server);
    assert_at_least(strongest_tone(heard.samples, (uint32_t)heard.frame_count, 2, 440), 0.05);
    free(heard.memory);
}

static bell_result open_microphone(game *self, bool cancel_echo, bell_microphone *microphone) {
    bell_microphone_options options = bell_microphone_defaults();
    options.cancel_echo = cancel_echo;
    options.suppress_noise = options.control_gain = false;
    return bell_microphone_open(self->engine, &options, microphone);
}

// It hears the speakers.
static void plug_microphone(void) {
    sound_server_plug_microphone("mic", "speakers");
    sound_server_set_default("source", "mic");
}

static const float *read_half_second(game *self, bell_microphone microphone) {
    static float samples[RATE / 2];
    uint32_t total = 0, count;
    await(total == RATE / 2, {
        tick(self);
        assert_ok(bell_microphone_read(self->engine, microphone, samples + total, RATE / 2 - total, &count));
        total += count;
    });
    return samples;
}

// What it heard before may still be unread, and a busy machine may leave gaps.
static void assert_microphone_hears_tone(game *self, bell_microphone microphone) {
    static float stale[RATE];
    uint32_t count;
    assert_ok(bell_microphone_read(self->engine, microphone, stale, RATE, &count));
    for (int i = 0; fabs(strongest_tone(read_half_second(self, microphone), RATE / 2, 1, 440) - 0.5) > 0.01;
         i++)
        assert_at_most(i, 10);
}

static void the_virtual_microphone_is_read_and_tapped_but_a_monitor_is_no_microphone(void **state) {
    game played;
    start_tone(&played, *state);
    bell_microphone microphone;
    if (!((sound_server *)*state)->is_behind_alsa) {
        assert_result(open_microphone(&played, false, &microphone), BELL_ERROR_DEVICE);
        assert_string_equal(bell_last_error(played.engine)->message, "no microphone is connected");
    }

    plug_microphone();
    assert_ok(open_microphone(&played, false, &microphone));
    assert_microphone_hears_tone(&played, microphone);
    bell_microphone_info info = {.size = sizeof info};
    assert_ok(bell_microphone_get_info(played.engine, microphone, &info));
    bell_levels levels = {.size = sizeof levels};
    await(fabs(levels.rms - 0.5 / sqrt(2)) < 0.01, {
        tick(&played);
        assert_ok(bell_tap_read_levels(played.engine, info.tap, &levels));
    });
    const int count = sound_server_count("source-outputs");
    assert_ok(bell_microphone_close(played.engine, microphone));
    await(sound_server_count("source-outputs") == count - 1, continue);
    stage_close(played.scene);
}

static void await_microphone(game *self, bell_microphone microphone, bell_device_state state) {
    bell_microphone_info info = {.size = sizeof info};
    await(info.state == state, {
        tick(self);
        assert_ok(bell_microphone_get_info(self->engine, microphone, &info));
    });
}

static void sound_and_the_microphone_return_after_the_server_is_killed_and_restarted(void **state) {
    game played;
    const bell_voice voice = start_tone(&played, *state);
    plug_microphone();
    bell_microphone microphone;
    assert_ok(open_microphone(&played, false, &microphone));
    assert_microphone_hears_tone(&played, microphone);
    sound_server_kill(*state);
    await_device(&played, "");
    await_microphone(&played, microphone, BELL_DEVICE_MISSING);

    sound_server_start(*state);
    plug_microphone();
    await_device(&played, sound_server_id_of(*state, "speakers"));
    await_microphone(&played, microphone, BELL_DEVICE_RUNNING);
    assert_tone_is_on(*state, "speakers.monitor");
    assert_microphone_hears_tone(&played, microphone);
    assert_true(bell_voice_is_alive(played.engine, voice));
    stage_close(played.scene);
}

// The chosen one hears only silence, and the server moves its stream to the default, which hears the tone.
static void a_microphone_that_was_chosen_hears_no_other_when_it_is_unplugged(void **state) {
    skip_behind_alsa(*state);
    game played;
    start_tone(&played, *state);
    plug_microphone();
    sound_server_plug("quiet", "");
    sound_server_plug_microphone("chosen", "quiet");
    bell_microphone_options options = bell_microphone_defaults();
    options.cancel_echo = options.suppress_noise = options.control_gain = false;
    options.device = "chosen";
    bell_microphone microphone;
    assert_ok(bell_microphone_open(played.engine, &options, &microphone));
    read_half_second(&played, microphone);
    sound_server_unplug("chosen");
    await_microphone(&played, microphone, BELL_DEVICE_MISSING);
    static float samples[RATE];
    uint32_t count;
    assert_ok(bell_microphone_read(played.engine, microphone, samples, RATE, &count));
    for (uint32_t i = 0; i < count; i++)
        assert_near(samples[i], 0, 0);
    stage_close(played.scene);
}

// The server is there for the game once the link to it is made.
static void open_game_on_alsa(game *self, sound_server *server) {
    if (!server->is_behind_alsa)
        skip();
    sound_server_start(server);
    plug_microphone();
    sound_server_point_at(server, "link");
    open_game(self);
    stage_loop(self->scene, stage_sine(self->scene, 440, 0.5f, RATE));
    await_device(self, "default");
}

static void link_server(const sound_server *server) {
    assert_int_equal(symlink("socket", path_join(server->folder, "link").text), 0);
}

static void the_output_and_a_microphone_leave_alsa_when_a_server_comes(void **state) {
    game played;
    open_game_on_alsa(&played, *state);
    bell_microphone microphone;
    assert_ok(open_microphone(&played, false, &microphone));
    link_server(*state);
    await_device(&played, "speakers");
    await(strstr(sound_server_ask("list", "source-outputs").output, "\"Microphone\""), tick(&played));
    assert_microphone_hears_tone(&played, microphone);
    assert_tone_is_on(*state, "speakers.monitor");
    stage_close(played.scene);
}

static void a_chosen_device_is_kept_when_a_server_comes(void **state) {
    game played;
    open_game_on_alsa(&played, *state);
    assert_ok(bell_set_device(played.engine, "default"));
    await_device(&played, "default");
    link_server(*state);
    const uint64_t end_frame = bell_get_frame(played.engine) + 2 * RATE;
    await(bell_get_frame(played.engine) > end_frame, tick(&played));
    bell_device_info info = {.size = sizeof info};
    assert_ok(bell_get_device(played.engine, &info));
    assert_string_equal(info.id, "default");
    stage_close(played.scene);
}

static double power_db(const float *samples) {
    const stage heard = {.channel_count = 1, .samples = (float *)samples, .frame_count = RATE / 2};
    return 20 * log10(stage_rms(&heard, 0, 0, RATE / 2));
}

// Both hear the same, and the raw one shows that the quiet is no gap in the sound. The canceller needs some
// seconds with no gap at all, which a busy machine may not give to every system at once.
static void the_games_own_sound_is_taken_out_of_the_microphone(void **state) {
    const sound_server *server = *state;
    if (server->is_pipewire || server->is_behind_alsa)
        skip();
    sound_server_start(*state);
    plug_microphone();
    game played;
    open_game(&played);
    stage_loop(played.scene, stage_noise(played.scene, 3, 5 * RATE));
    await_device(&played, "speakers");
    bell_microphone raw, cleaned;
    const bell_result result = open_microphone(&played, true, &cleaned);
    if (result == BELL_ERROR_UNSUPPORTED) {
        stage_close(played.scene);
        skip();
    }
    assert_ok(result);
    assert_ok(open_microphone(&played, false, &raw));
    double removed_db = 0;
    for (int i = 1; removed_db < 25; i++) {
        assert_at_most(i, 60);
        const double left_db = power_db(read_half_second(&played, cleaned));
        const double heard_db = power_db(read_half_second(&played, raw));
        removed_db = heard_db > -12 && isfinite(left_db) ? heard_db - left_db : 0;
        print_message("%.1f dB removed after %.1f s\n", removed_db, i / 2.0);
    }
    stage_close(played.scene);
}

// An argument is a pattern for the tests to run.
int main(int argc, char **argv) {
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        sound_server_test(the_pitch_holds_on_a_hands_free_default_and_when_that_vanishes),
        sound_server_test(a_device_is_chosen_suspended_and_resumed),
        sound_server_test(a_frozen_server_holds_up_neither_updates_nor_closing),
        sound_server_test(the_command_lists_devices_and_plays_on_a_chosen_one),
        sound_server_test(the_virtual_microphone_is_read_and_tapped_but_a_monitor_is_no_microphone),
        sound_server_test(sound_and_the_microphone_return_after_the_server_is_killed_and_restarted),
        sound_server_test(a_microphone_that_was_chosen_hears_no_other_when_it_is_unplugged),
        sound_server_test(the_output_and_a_microphone_leave_alsa_when_a_server_comes),
        sound_server_test(a_chosen_device_is_kept_when_a_server_comes),
        sound_server_test(the_games_own_sound_is_taken_out_of_the_microphone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
