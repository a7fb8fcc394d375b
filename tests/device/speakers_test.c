// Which speaker each channel comes from, and which channels a microphone hears, on each sound system.
#include "sound_server.h"

#include "host/native/device/systems/jack_ports.h"
#include "support/mocks/mock_devices.h"

#define HALF_POWER 0.70710678
#define FRONT "front-left,front-right"
#define FIVE_ONE FRONT ",front-center,lfe,rear-left,rear-right"
#define SEVEN_ONE FIVE_ONE ",side-left,side-right"

// Each channel in WAV order has a steady level of its own, so a speaker's level tells what reaches it.
#define LEVEL(channel) (0.25 / (1 << (channel)))
#define FOLDED(side) (LEVEL(side) + HALF_POWER * (LEVEL(2) + LEVEL(4 + (side))))

static const double as_they_are[] = {LEVEL(0), LEVEL(1), LEVEL(2), LEVEL(3),
                                     LEVEL(4), LEVEL(5), LEVEL(6), LEVEL(7)};

static stage *play_levels(uint32_t channel_count) {
    bell_engine_options options = bell_engine_defaults();
    options.channel_count = channel_count;
    options.latency_seconds = 0.1f;
    stage *game = stage_open_with(options);
    float samples[BELL_MAX_CHANNELS * TICK];
    for (uint32_t i = 0; i < channel_count * TICK; i++)
        samples[i] = (float)LEVEL(i % channel_count);
    bell_clip clip;
    assert_ok(bell_clip_load_pcm(game->engine, samples, TICK, channel_count, RATE, NULL, &clip));
    stage_loop(game, clip);
    await(stage_status(game).device_state == BELL_DEVICE_RUNNING && bell_get_frame(game->engine) > RATE / 10,
          assert_ok(bell_update(game->engine, 0.001)));
    return game;
}

static uint32_t count_of(const char *map) {
    uint32_t count = 1;
    for (; *map; map++)
        count += *map == ',';
    return count;
}

// Makes a default output with these speakers, and records them in that order.
static void plug_and_record(sound_server *server, const char *map) {
    char layout[256];
    snprintf(layout, sizeof layout, "channels=%u channel_map=%s", count_of(map), map);
    sound_server_ask("unload-module", "module-null-sink");
    sound_server_ask("load-module", "module-null-sink",
                     "sink_name=speakers rate=48000 format=float32le norewinds=1", layout);
    sound_server_record_map(server, "speakers.monitor", map);
}

static void assert_levels(sound_server *server, const double *expected) {
    const recording heard = sound_server_finish_recording(server);
    const stage speakers = {.channel_count = (uint32_t)server->channel_count,
                            .samples = (float *)heard.samples,
                            .frame_count = (uint32_t)heard.frame_count};
    for (uint32_t channel = 0; channel < speakers.channel_count; channel++)
        assert_near(stage_peak(&speakers, channel, 0, speakers.frame_count), expected[channel], 1e-6);
    free(heard.memory);
}

// With the process pointed at no server, the engine goes on to ALSA.
static void check(sound_server *server, const char *socket, uint32_t channel_count, const char *map,
                  const double *expected) {
    plug_and_record(server, map);
    sound_server_point_at(server, socket);
    stage_close(play_levels(channel_count));
    assert_levels(server, expected);
}

static void on_pulseaudio_each_channel_reaches_its_speaker_or_the_nearest(void **state) {
    sound_server_start(*state);
    check(*state, "socket", 6, FRONT ",rear-left,rear-right,front-center,lfe,side-left,side-right",
          (double[]){LEVEL(0), LEVEL(1), LEVEL(4), LEVEL(5), LEVEL(2), LEVEL(3), 0, 0});
    check(*state, "socket", 6, FRONT, (double[]){FOLDED(LEFT), FOLDED(RIGHT)});
    check(*state, "socket", 2, "aux0,aux1,aux2", (double[]){LEVEL(0), LEVEL(1), 0});
}

// `format` has a %s for ALSA's plug-in that plays on the server, which takes its channels in ALSA's own
// order.
static void set_alsa_default(sound_server *server, const char *format) {
    char plugin[1200], settings[1500];
    snprintf(plugin, sizeof plugin, "{ type pulse server \"unix:%s\" }",
             path_join(server->folder, "socket").text);
    snprintf(settings, sizeof settings, format, plugin);
    sound_server_set_alsa(server, settings);
}

static void on_alsa_each_channel_reaches_its_speaker(void **state) {
    sound_server_start(*state);
    set_alsa_default(*state, "pcm.default %s");
    check(*state, "none", 6, FIVE_ONE, as_they_are);
    check(*state, "none", 8, SEVEN_ONE, as_they_are);
}

static void on_alsa_a_stereo_card_loses_only_the_lfe(void **state) {
    sound_server_start(*state);
    set_alsa_default(*state, "pcm.default { type plug slave { pcm %s channels 2 } }");
    check(*state, "none", 6, FRONT, (double[]){FOLDED(LEFT), FOLDED(RIGHT)});
}

// This card takes WAV order, as USB ones do, and says so.
static void on_alsa_a_cards_own_order_is_followed(void **state) {
    sound_server_start(*state);
    set_alsa_default(*state,
                     "pcm.default { type plug slave { channels 6 pcm { type route "
                     "slave { pcm { type plug slave.pcm %s } channels 6 } chmap [\"FL,FR,FC,LFE,RL,RR\"] "
                     "ttable { 0.0 1 1.1 1 2.4 1 3.5 1 4.2 1 5.3 1 } } } }");
    check(*state, "none", 6, FIVE_ONE, as_they_are);
}

static void the_command_plays_a_surround_file_on_every_speaker(void **state) {
    sound_server *server = *state;
    // A tenth of a second of 16-bit PCM in six channels at 48 kHz.
    struct {
        char header[44];
        int16_t samples[6 * RATE / 10];
    } file = {
        .header =
            "RIFF\x24\xE1\0\0WAVEfmt \x10\0\0\0\1\0\6\0\x80\xBB\0\0\0\xCA\x08\0\x0C\0\x10\0data\0\xE1\0"};
    for (int i = 0; i < 6 * RATE / 10; i++)
        file.samples[i] = (int16_t)(32768 * LEVEL(i % 6));
    const test_path path = path_join(server->folder, "surround.wav");
    file_write(path.text, &file, sizeof file);
    sound_server_start(server);
    plug_and_record(server, FIVE_ONE);
    assert_int_equal(run_bellcote("play", path.text).exit_code, 0);
    assert_levels(server, as_they_are);
}

static bell_microphone open_microphone(stage *game) {
    bell_microphone_options options = bell_microphone_defaults();
    options.cancel_echo = options.suppress_noise = options.control_gain = false;
    bell_microphone microphone;
    assert_ok(bell_microphone_open(game->engine, &options, &microphone));
    return microphone;
}

static void count_change(bell_engine *engine, const bell_event *event, void *count) {
    (void)engine, (void)event;
    ++*(int *)count;
}

// It waits for a second of that level, which is longer than a stream that fails would last.
static void assert_microphone_hears(stage *game, bell_microphone microphone, double level) {
    int change_count = 0, frame_count = 0;
    assert_ok(bell_subscribe(game->engine, BELL_EVENT_MICROPHONE_CHANGED, count_change, &change_count));
    await(frame_count >= RATE, {
        float samples[RATE / 10];
        uint32_t count;
        assert_ok(bell_update(game->engine, 0.001));
        assert_ok(bell_microphone_read(game->engine, microphone, samples, RATE / 10, &count));
        for (uint32_t i = 0; i < count; i++)
            frame_count += fabs(samples[i] - level) < 1e-5;
    });
    assert_int_equal(change_count, 0);
    assert_ok(bell_unsubscribe(game->engine, BELL_EVENT_MICROPHONE_CHANGED, count_change, &change_count));
}

static void a_microphone_hears_all_its_channels_on_pulseaudio_and_alsa(void **state) {
    sound_server_start(*state);
    sound_server_ask("load-module", "module-remap-source", "source_name=mic master=speakers.monitor");
    sound_server_ask("set-default-source", "mic");
    set_alsa_default(*state, "pcm.default { type plug slave { pcm %s channels 2 } }");
    const char *sockets[] = {"socket", "none"};
    for (int i = 0; i < 2; i++) {
        sound_server_point_at(*state, sockets[i]);
        stage *game = play_levels(2);
        assert_microphone_hears(game, open_microphone(game), (LEVEL(0) + LEVEL(1)) / 2);
        stage_close(game);
    }
}

// The server has two ports each way, and its own rate. The microphone is patched to the game's right channel.
static void on_jack_surround_is_mixed_down_and_a_microphone_hears_every_port(void **state) {
    sound_server_start_jack(*state, "2");
    stage *game = play_levels(6);
    const bell_microphone microphone = open_microphone(game);
    const program_result patches = run_program("jack_lsp", "-c", "Bellcote");
    assert_contains(patches.output, "out_0\n   system:playback_1\n");
    assert_contains(patches.output, "out_1\n   system:playback_2\n");
    assert_contains(patches.output, "in_0\n   system:capture_1\n   system:capture_2\n");
    assert_int_equal(
        run_program("jack_connect", "Bellcote:Game_0_out_1", "Bellcote:Microphone_0_in_0").exit_code, 0);
    assert_microphone_hears(game, microphone, FOLDED(RIGHT));
    assert_at_least(bell_get_latency(game->engine), 2048 / 44100.0 - 1e-4);
    stage_close(game);
}

static void on_jack_numbered_ports_are_in_alsas_order(void **state) {
    sound_server_start_jack(*state, "6");
    stage *game = play_levels(6);
    const program_result patches = run_program("jack_lsp", "-c", "Bellcote");
    const int ports[] = {1, 2, 5, 6, 3, 4};
    for (int channel = 0; channel < 6; channel++) {
        char patch[64];
        snprintf(patch, sizeof patch, "out_%d\n   system:playback_%d\n", channel, ports[channel]);
        assert_contains(patches.output, patch);
    }
    const bell_microphone microphone = open_microphone(game);
    assert_int_equal(
        run_program("jack_connect", "Bellcote:Game_0_out_2", "Bellcote:Microphone_0_in_0").exit_code, 0);
    assert_microphone_hears(game, microphone, LEVEL(2));
    stage_close(game);
}

// `expected` has the index of the port for each of the engine's own.
static void assert_patches(const char *const *names, uint32_t count, uint32_t channel_count,
                           const char *expected) {
    const jack_patches patches =
        bell_jack_patches(names, bell_jack_first_device(names, count), RATE, channel_count);
    assert_int_equal(patches.format.channel_count, strlen(expected));
    for (uint32_t i = 0; expected[i]; i++)
        assert_string_equal(patches.targets[i], names[expected[i] - '0']);
}

static void on_jack_named_ports_get_their_speakers_and_other_devices_get_none(void **state) {
    (void)state;
    const char *const named[] = {"tv:playback_FC", "tv:playback_FL",  "tv:playback_FR",   "tv:playback_SL",
                                 "tv:playback_SR", "tv:playback_LFE", "tv 2:playback_RL", "tv 2:playback_RR"};
    assert_patches(named, 8, 8, "120534");
    assert_patches(named, 8, 6, "120534");
    assert_patches(named, 8, 2, "12");
    assert_patches(named, 8, 1, "0");
    const char *const numbered[] = {"a:1", "a:2", "a:3", "a:4", "a:5", "a:6", "a:7", "a:8", "a:9"};
    assert_patches(numbered, 9, 8, "01452367");
    assert_patches(numbered, 5, 6, "0123");
    assert_patches(numbered, 9, 1, "01");
    assert_patches(numbered, 1, 6, "0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sound_server_test(on_pulseaudio_each_channel_reaches_its_speaker_or_the_nearest),
        sound_server_test(on_alsa_each_channel_reaches_its_speaker),
        sound_server_test(on_alsa_a_stereo_card_loses_only_the_lfe),
        sound_server_test(on_alsa_a_cards_own_order_is_followed),
        sound_server_test(the_command_plays_a_surround_file_on_every_speaker),
        sound_server_test(a_microphone_hears_all_its_channels_on_pulseaudio_and_alsa),
        sound_server_test(on_jack_surround_is_mixed_down_and_a_microphone_hears_every_port),
        sound_server_test(on_jack_numbered_ports_are_in_alsas_order),
        cmocka_unit_test(on_jack_named_ports_get_their_speakers_and_other_devices_get_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
