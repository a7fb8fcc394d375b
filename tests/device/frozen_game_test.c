// A game that is frozen or suspended while it plays on a real sound server.
#include "freezer.h"
#include "sound_server.h"

#include "host/os/thread.h"
#include "support/mocks/mock_devices.h"

#define LATENCY_SECONDS 0.2f

enum {
    STAIR_FRAMES = 3 * RATE / 2
};

typedef struct game {
    stage *scene;
    sound_server *server;
    double time;
    bell_microphone microphone; ///< It hears the speakers.
    float highest_heard;
    int missing_count;
} game;

static void count_missing(bell_engine *engine, const bell_event *event, void *user) {
    (void)engine;
    ((game *)user)->missing_count += event->error != NULL;
}

static void tick(game *self) {
    const double now = bell_monotonic_seconds();
    assert_ok(bell_update(self->scene->engine, now - self->time));
    self->time = now;
    float samples[RATE / 10];
    uint32_t count;
    assert_ok(bell_microphone_read(self->scene->engine, self->microphone, samples, RATE / 10, &count));
    for (uint32_t i = 0; i < count; i++)
        self->highest_heard = fmaxf(self->highest_heard, samples[i]);
}

// Each sample tells its place. Returns how many of the places were never heard, and fails if one came twice.
static uint32_t count_lost_frames(const recording *heard) {
    uint32_t count = 0;
    double last = 0;
    for (size_t i = 0; i < heard->frame_count; i++) {
        const double sample = heard->samples[2 * i];
        const bool is_in_a_run = i > 0 && sample - heard->samples[2 * i - 2] == STAIR(0);
        if (is_in_a_run) {
            assert_true(sample > last);
            last = sample;
            count++;
        }
    }
    assert_near(last, STAIR(STAIR_FRAMES - 1), 0);
    return STAIR_FRAMES - count;
}

static void open_game(game *self, sound_server *server) {
    bell_engine_options options = bell_engine_defaults();
    options.latency_seconds = LATENCY_SECONDS;
    *self = (game){.scene = stage_open_with(options), .server = server, .time = bell_monotonic_seconds()};
    bell_engine *engine = self->scene->engine;
    assert_ok(bell_subscribe(engine, BELL_EVENT_DEVICE_CHANGED, count_missing, self));
    assert_ok(bell_subscribe(engine, BELL_EVENT_MICROPHONE_CHANGED, count_missing, self));
    bell_microphone_options raw = bell_microphone_defaults();
    raw.cancel_echo = raw.suppress_noise = raw.control_gain = false;
    assert_ok(bell_microphone_open(engine, &raw, &self->microphone));
}

static void play_stairs(sound_server *server, void (*take_break)(game *self), double most_lost_seconds) {
    sound_server_start(server);
    sound_server_plug_microphone("mic", "speakers");
    sound_server_set_default("source", "mic");
    sound_server_record(server);
    game played;
    open_game(&played, server);
    bell_engine *engine = played.scene->engine;
    stage_play(played.scene, stage_stairs(played.scene, STAIR_FRAMES), NULL);
    await(bell_get_frame(engine) > STAIR_FRAMES / 3, tick(&played));
    const double time = bell_get_time(engine);
    take_break(&played);
    tick(&played);
    assert_at_most(bell_get_time(engine) - time, FROZEN_SECONDS - 0.5);
    await(played.scene->ended_count == 1, tick(&played));
    assert_int_equal(played.scene->last_ended.reason, BELL_END_FINISHED);
    await(played.highest_heard > STAIR(STAIR_FRAMES - 0.25 * RATE), tick(&played));
    assert_int_equal(played.missing_count, 0);
    stage_close(played.scene);

    const recording heard = sound_server_finish_recording(server);
    const uint32_t lost_count = count_lost_frames(&heard);
    print_message("%u frames were lost or faded\n", lost_count);
    assert_at_most(lost_count, most_lost_seconds * RATE);
    free(heard.memory);
}

static void freeze_game(game *self) {
    (void)self;
    freeze_process();
}

// A server may drop what it held at the break.
static void a_game_that_is_frozen_goes_on_from_its_place(void **state) {
    play_stairs(*state, freeze_game, LATENCY_SECONDS);
}

static void freeze_game_and_server(game *self) {
    sound_server_freeze(self->server, true);
    freeze_process();
    sound_server_freeze(self->server, false);
}

// PipeWire's null sink then races through the periods that it missed, and its recorder drops some too.
static void so_does_one_that_is_frozen_with_its_server(void **state) {
    play_stairs(*state, freeze_game_and_server, 2 * LATENCY_SECONDS);
}

static void suspend(game *self) {
    assert_ok(bell_set_suspended(self->scene->engine, true));
    await(sound_server_stream_count() == 0, tick(self));
    assert_ok(bell_set_suspended(self->scene->engine, false));
}

static void so_does_one_that_is_suspended(void **state) {
    play_stairs(*state, suspend, LATENCY_SECONDS);
}

int main(void) {
    freezer_start();
    const struct CMUnitTest tests[] = {
        sound_server_test(a_game_that_is_frozen_goes_on_from_its_place),
        sound_server_test(so_does_one_that_is_frozen_with_its_server),
        sound_server_test(so_does_one_that_is_suspended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
