// What reaches a sound device, and what happens when there is none.
#include "sound_server.h"

#include "support/test.h"

#include <bellcote/bellcote.h>

#define TICK_SECONDS 0.01

enum {
    TONE_FRAMES = SERVER_RATE / 2,
    MAX_TICKS = 2000
};

typedef struct game {
    bell_engine *engine;
    bell_clip tone;
    int change_count;
    bell_error device_error;
} game;

// 1000 Hz at 0.5 on the left, and 600 Hz at 0.25 on the right. Neither starts or ends at zero.
static double tone_at(size_t sample) {
    const size_t frame = sample / 2;
    const double turn = 2 * PI * (double)frame / SERVER_RATE;
    return sample % 2 ? 0.25 * cos(600 * turn) : 0.5 * cos(1000 * turn);
}

static void note_change(bell_engine *engine, const bell_event *event, void *user) {
    (void)engine;
    game *self = user;
    self->change_count++;
    if (event->error)
        self->device_error = *event->error;
}

static void open_game_with(game *self, bell_limiter limiter) {
    *self = (game){0};
    bell_engine_options options = bell_engine_defaults();
    options.limiter = limiter;
    // Long enough for a busy machine, and for a cut tail to be half of the tone.
    options.latency_seconds = 0.25f;
    assert_ok(bell_open(&options, &self->engine, NULL));
    assert_ok(bell_subscribe(self->engine, BELL_EVENT_DEVICE_CHANGED, note_change, self));
    float samples[2 * TONE_FRAMES];
    for (size_t i = 0; i < 2 * TONE_FRAMES; i++)
        samples[i] = (float)tone_at(i);
    assert_ok(bell_clip_load_pcm(self->engine, samples, TONE_FRAMES, 2, SERVER_RATE, NULL, &self->tone));
}

static void open_game(game *self) {
    open_game_with(self, BELL_LIMITER_AUTO);
}

static bell_voice play(game *self, float gain, bool loop) {
    bell_play_options options = bell_play_defaults();
    options.gain = gain;
    options.loop = loop;
    bell_voice voice;
    assert_ok(bell_play(self->engine, self->tone, &options, &voice));
    return voice;
}

static void tick(game *self) {
    assert_ok(bell_update(self->engine, TICK_SECONDS));
    nap();
}

// Returns the game time that it took.
static double play_out(game *self, bell_voice voice) {
    int tick_count = 0;
    for (; bell_voice_is_alive(self->engine, voice); tick_count++) {
        assert_at_most(tick_count, MAX_TICKS);
        tick(self);
    }
    return tick_count * TICK_SECONDS;
}

static bell_device_state device_state(game *self) {
    bell_status status = {.size = sizeof status};
    assert_ok(bell_get_status(self->engine, &status));
    return status.device_state;
}

static void await_state(game *self, bell_device_state state) {
    for (int ticks = 0; device_state(self) != state; ticks++) {
        assert_at_most(ticks, MAX_TICKS);
        tick(self);
    }
}

// The engine is closed the moment that the voice ends, while the device still holds the tail.
static recording record_tone(sound_server *server, float gain, bell_limiter limiter) {
    sound_server_start(server);
    sound_server_record(server);
    game played;
    open_game_with(&played, limiter);
    play_out(&played, play(&played, gain, false));
    assert_int_equal(device_state(&played), BELL_DEVICE_RUNNING);
    bell_close(played.engine);
    return sound_server_finish_recording(server);
}

static void a_tone_arrives_whole_at_its_frequency_and_level(void **state) {
    const recording heard = record_tone(*state, 1, BELL_LIMITER_AUTO);
    assert_int_equal(heard.frame_count, TONE_FRAMES);
    for (size_t i = 0; i < 2 * TONE_FRAMES; i++)
        assert_near(heard.samples[i], tone_at(i), 1e-4);
    free(heard.memory);
}

static void what_passes_full_scale_is_turned_down(void **state) {
    const recording heard = record_tone(*state, 3, BELL_LIMITER_AUTO);
    assert_int_equal(heard.frame_count, TONE_FRAMES);
    for (size_t i = 0; i < 2 * TONE_FRAMES; i++)
        assert_near(heard.samples[i], 2 * tone_at(i), 1e-4);
    free(heard.memory);
}

static void without_the_limiter_it_is_clipped(void **state) {
    const recording heard = record_tone(*state, 3, BELL_LIMITER_OFF);
    assert_int_equal(heard.frame_count, TONE_FRAMES);
    for (size_t i = 0; i < 2 * TONE_FRAMES; i++)
        assert_near(heard.samples[i], fmax(-1, fmin(1, 3 * tone_at(i))), 1e-4);
    free(heard.memory);
}

static void closing_fades_out_what_still_plays(void **state) {
    sound_server_start(*state);
    sound_server_record(*state);
    game played;
    open_game(&played);
    play(&played, 1, true);
    for (int ticks = 0; bell_get_frame(played.engine) < TONE_FRAMES; ticks++) {
        assert_at_most(ticks, MAX_TICKS);
        tick(&played);
    }
    bell_close(played.engine);

    const recording heard = sound_server_finish_recording(*state);
    assert_at_least(heard.frame_count, TONE_FRAMES);
    for (size_t i = 0; i < 2 * heard.frame_count; i++) {
        const size_t frames_left = heard.frame_count - i / 2;
        assert_near(heard.samples[i], tone_at(i) * fmin(1, frames_left / (0.01 * SERVER_RATE)), 2e-3);
    }
    free(heard.memory);
}

static void the_device_is_open_from_the_first_sound_until_closing(void **state) {
    sound_server_start(*state);
    game played;
    open_game(&played);
    for (int i = 0; i < 5; i++)
        tick(&played);
    assert_int_equal(device_state(&played), BELL_DEVICE_CLOSED);
    assert_int_equal(sound_server_stream_count(), 0);

    play(&played, 1, true);
    await_state(&played, BELL_DEVICE_RUNNING);
    assert_int_equal(played.change_count, 1);
    assert_int_equal(sound_server_stream_count(), 1);

    bell_close(played.engine);
    assert_int_equal(sound_server_stream_count(), 0);
}

static void without_a_device_the_engine_says_so_and_voices_end_on_time(void **state) {
    (void)state;
    game played;
    open_game(&played);
    assert_between(play_out(&played, play(&played, 1, false)), 0.5, 0.5 + 2.5 * TICK_SECONDS);
    assert_int_equal(device_state(&played), BELL_DEVICE_MISSING);
    assert_int_equal(played.change_count, 1);
    assert_result(played.device_error.code, BELL_ERROR_DEVICE);
    assert_contains(played.device_error.message, "no sound");
    bell_explanation explanation = {.size = sizeof explanation};
    assert_ok(bell_voice_explain(played.engine, play(&played, 1, true), &explanation));
    assert_int_equal(explanation.reason, BELL_SILENCE_NO_DEVICE);
    bell_close(played.engine);
}

static void a_lost_device_is_reported_and_time_goes_on(void **state) {
    sound_server_start(*state);
    game played;
    open_game(&played);
    play(&played, 1, true);
    await_state(&played, BELL_DEVICE_RUNNING);

    sound_server_stop(*state);
    await_state(&played, BELL_DEVICE_MISSING);
    // PipeWire's plug-in for ALSA gives no sign that its server has gone.
    const sound_server *server = *state;
    assert_contains(played.device_error.message,
                    server->is_pipewire && server->is_behind_alsa ? "has not answered" : "lost");
    assert_between(play_out(&played, play(&played, 1, false)), 0.5, 0.5 + 2.5 * TICK_SECONDS);
    assert_int_equal(played.change_count, 2);
    bell_close(played.engine);
}

// Half a second of stereo 16-bit PCM at 48 kHz.
static void write_tone(const char *path) {
    struct {
        char header[44];
        int16_t samples[2 * TONE_FRAMES];
    } file = {.header =
                  "RIFF\x24\x77\1\0WAVEfmt \x10\0\0\0\1\0\2\0\x80\xBB\0\0\0\xEE\2\0\4\0\x10\0data\0\x77\1"};
    for (size_t i = 0; i < 2 * TONE_FRAMES; i++)
        file.samples[i] = (int16_t)lround(32768 * tone_at(i));
    file_write(path, &file, sizeof file);
}

// scripts/check_packages.sh names the copies that it builds.
static const char *hello(void) {
    const char *path = getenv("HELLO_PROGRAM");
    return path ? path : TEST_PROGRAMS "/hello";
}

// Its short buffer may run dry on a busy machine, which adds gaps but leaves the energy as it is.
static void hello_plays_a_file(void **state) {
    sound_server *server = *state;
    const test_path path = path_join(server->folder, "tone.wav");
    write_tone(path.text);
    sound_server_start(server);
    sound_server_record(server);
    assert_int_equal(run_program(hello(), path.text).exit_code, 0);

    const recording heard = sound_server_finish_recording(server);
    double energy = 0;
    for (size_t i = 0; i < 2 * heard.frame_count; i++)
        energy += heard.samples[i] * heard.samples[i];
    assert_near(energy / TONE_FRAMES, (0.5 * 0.5 + 0.25 * 0.25) / 2, 1e-3);
    free(heard.memory);
}

static void hello_names_a_missing_file(void **state) {
    const program_result result =
        run_program(hello(), path_join(((sound_server *)*state)->folder, "gone.wav").text);
    assert_int_equal(result.exit_code, 1);
    assert_contains(result.errors, "gone.wav");
}

// An argument is a pattern for the tests to run.
int main(int argc, char **argv) {
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        sound_server_test(a_tone_arrives_whole_at_its_frequency_and_level),
        sound_server_test(what_passes_full_scale_is_turned_down),
        sound_server_test(without_the_limiter_it_is_clipped),
        sound_server_test(closing_fades_out_what_still_plays),
        sound_server_test(the_device_is_open_from_the_first_sound_until_closing),
        sound_server_test(without_a_device_the_engine_says_so_and_voices_end_on_time),
        sound_server_test(a_lost_device_is_reported_and_time_goes_on),
        sound_server_test(hello_plays_a_file),
        sound_server_test(hello_names_a_missing_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
