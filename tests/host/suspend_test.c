// A game that is suspended, or frozen for hours with no warning, goes on from where it was.
#include "support/mocks/mock_devices.h"
#include "support/mocks/mock_files.h"

#include "host/host.h"

#include <stdio.h>

#define STEP_SECONDS 0.01
#define HOURS (3 * 3600.0)

enum {
    STEP_FRAMES = RATE / 100,
    BREAK_FRAME = 30 * STEP_FRAMES,
    END_FRAME = 150 * STEP_FRAMES
};

typedef struct game {
    mock_stage *files;
    mock_devices *devices;
    bell_engine *engine;
    float heard[END_FRAME];
    uint32_t frame_count;
    char events[1024]; ///< The kind and the frame of each.
} game;

static void note_event(bell_engine *engine, const bell_event *event, void *user) {
    game *self = user;
    const size_t length = strlen(self->events);
    snprintf(self->events + length, sizeof self->events - length, "%d@%d ", (int)event->kind,
             (int)bell_get_frame(engine));
}

// No time passes meanwhile, so that every run is the same.
static void await_running(game *self) {
    await(stage_status(self->files->scene).device_state == BELL_DEVICE_RUNNING,
          assert_ok(bell_update(self->engine, 0)));
}

static game *open_game(void) {
    game *self = calloc(1, sizeof *self);
    self->files = mock_open(bell_engine_defaults());
    self->engine = self->files->engine;
    self->devices = mock_devices_open();
    mock_devices_attach(self->devices, self->engine);
    mock_plug(self->devices, BELL_DEVICE_OUTPUT, "speakers", RATE, 2, true);
    stage_loop(self->files->scene, stage_constant(self->files->scene, 0, RATE));
    await_running(self);
    return self;
}

static void close_game(game *self) {
    mock_close(self->files);
    mock_devices_close(self->devices);
    free(self);
}

// Returns for how many seconds the device has played.
static double play_step(game *self) {
    stage *device = &self->devices->heard;
    device->frame_count = 0;
    mock_play(self->devices);
    memcpy(self->heard + self->frame_count, device->samples, device->frame_count * sizeof(float));
    self->frame_count += device->frame_count;
    return (double)device->frame_count / RATE;
}

static bool has_all_it_needs(game *self) {
    for (uint32_t i = 0; i < self->engine->clips.jobs.count; i++)
        if (!self->engine->clips.jobs.items[i]->is_done)
            return false;
    return mock_feeders_are_idle(self->files);
}

// Returns the seconds, once the calendar has moved on by them.
static double sleep_for(bell_engine *engine, double seconds) {
    engine->host->freeze.update_time -= (time_t)seconds;
    return seconds;
}

static void step(game *self, double frozen_seconds) {
    AWAIT(has_all_it_needs(self));
    const double seconds = play_step(self);
    AWAIT(has_all_it_needs(self));
    assert_ok(bell_update(self->engine, seconds + sleep_for(self->engine, frozen_seconds)));
}

static void start_voices(game *self) {
    stage *scene = self->files->scene;
    bell_play_options options = bell_play_defaults();
    options.gain = 0.1f;
    stage_play(scene, stage_noise(scene, 1, RATE / 2), &options);
    stage_play(scene, mock_load(self->files, "stairs.wav", CLIP_OPTIONS(.stream = true)), &options);
    options.start_frame = RATE * 3 / 4;
    stage_play(scene, stage_noise(scene, 2, RATE / 4), &options);
    options.start_frame = 0;
    options.loop = true;
    const bell_voice fading = stage_play(scene, stage_sine(scene, 300, 1, RATE / 10), &options);
    step(self, 0);
    assert_ok(bell_voice_stop(self->engine, fading, 1));
}

static void start_dial(game *self) {
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.key = "wind";
    stage_play(self->files->scene, stage_constant(self->files->scene, 0.1f, RATE), &options);
    const bell_curve_point line[] = {{0, 0}, {1, 1}};
    bell_dial_options dial = bell_dial_defaults();
    dial.drives =
        &(bell_drive){.kind = BELL_DRIVE_KEY_GAIN, .target = "wind", .points = line, .point_count = 2};
    dial.drive_count = 1;
    assert_ok(bell_dial_declare(self->engine, "storm", &dial));
    assert_ok(bell_dial_set(self->engine, "storm", 1, 1));
}

static void start_music_and_dialogue(game *self) {
    bell_music_options music = bell_music_defaults();
    music.fade_in_seconds = 1;
    assert_ok(bell_music_play(self->engine, NULL, "stairs.wav", &music));
    bell_line_options line = bell_line_defaults();
    line.file = "line.wav";
    assert_ok(bell_line_declare(self->engine, "hello", &line));
    bell_say_options say = bell_say_defaults();
    say.expiry_seconds = 2;
    for (int i = 0; i < 2; i++)
        assert_ok(bell_say(self->engine, "hello", &say, NULL));
}

// Every kind of sound is under way at the break, or waits for a time after it.
static game *play_scene(void (*take_break)(game *self)) {
    game *self = open_game();
    const bell_event_kind kinds[] = {BELL_EVENT_VOICE_ENDED,   BELL_EVENT_STREAM_FAILED,
                                     BELL_EVENT_MUSIC_STARTED, BELL_EVENT_LINE_STARTED,
                                     BELL_EVENT_LINE_ENDED,    BELL_EVENT_LINE_DROPPED};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        assert_ok(bell_subscribe(self->engine, kinds[i], note_event, self));
    mock_add(self->files, "stairs.wav", 10 * RATE, 0);
    mock_add(self->files, "line.wav", RATE * 4 / 10, 0.125f);
    start_voices(self);
    start_dial(self);
    start_music_and_dialogue(self);
    while (self->frame_count < END_FRAME) {
        if (take_break && self->frame_count == BREAK_FRAME) {
            take_break(self);
            take_break = NULL;
        }
        step(self, 0);
    }
    return self;
}

// It must sound as the scene does with no break, but for so many frames of fading out and in.
static void assert_nothing_is_lost(void (*take_break)(game *self), uint32_t fade_frames) {
    game *plain = play_scene(NULL), *broken = play_scene(take_break);
    assert_int_equal(plain->files->event_counts[BELL_EVENT_VOICE_ENDED], 5);
    assert_string_equal(broken->events, plain->events);
    for (uint32_t i = 0; i < END_FRAME; i++) {
        if (i - BREAK_FRAME < fade_frames)
            assert_at_most(fabsf(broken->heard[i]), fabsf(plain->heard[i]) + 1e-6);
        else
            assert_near(broken->heard[i], plain->heard[i], 1e-6);
    }
    assert_near(bell_get_time(broken->engine), bell_get_time(plain->engine), 1e-9);
    close_game(plain);
    close_game(broken);
}

static void freeze(game *self) {
    step(self, HOURS);
}

static void after_a_freeze_every_sound_goes_on_from_its_place(void **state) {
    (void)state;
    assert_nothing_is_lost(freeze, 0);
}

// As on a phone, the game hears of its return before its first update. What it plays meanwhile is dropped.
static void suspend_and_freeze(game *self) {
    assert_ok(bell_set_suspended(self->engine, true));
    AWAIT(bell_supervisor_gate(self->engine->host->device.supervisor)->must_drain);
    await(!mock_is_in_use(self->devices, "speakers"), step(self, 0));
    assert_ok(bell_play(self->engine, stage_constant(self->files->scene, 1, RATE), NULL, NULL));
    assert_ok(bell_set_suspended(self->engine, false));
    assert_ok(bell_update(self->engine, sleep_for(self->engine, HOURS)));
    await_running(self);
}

static void after_a_suspension_every_sound_goes_on_from_its_place(void **state) {
    (void)state;
    assert_nothing_is_lost(suspend_and_freeze, 2 * STEP_FRAMES);
}

static void a_device_that_is_lost_in_a_freeze_costs_no_sound(void **state) {
    (void)state;
    game *self = open_game();
    stage_play(self->files->scene, stage_stairs(self->files->scene, RATE / 2), NULL);
    while (self->frame_count < BREAK_FRAME)
        step(self, 0);
    const float last = self->heard[BREAK_FRAME - 1];
    mock_unplug(self->devices, "speakers");
    assert_ok(bell_update(self->engine, sleep_for(self->engine, HOURS)));
    mock_plug(self->devices, BELL_DEVICE_OUTPUT, "speakers", RATE, 2, true);
    await(self->frame_count == BREAK_FRAME + 2 * STEP_FRAMES, step(self, 0));
    assert_near(self->heard[self->frame_count - 1], last + STAIR(2 * STEP_FRAMES - 1), 0);
    close_game(self);
}

static void a_one_shot_that_waits_for_its_clip_is_not_made_late_by_a_freeze(void **state) {
    (void)state;
    game *self = open_game();
    mock_file *file = mock_add(self->files, "hit.wav", RATE, 0.25f);
    file->is_stalled = true;
    stage_play(self->files->scene, mock_load(self->files, "hit.wav", CLIP_OPTIONS(.background = true)), NULL);
    assert_ok(bell_update(self->engine, play_step(self)));
    assert_ok(bell_update(self->engine, play_step(self) + sleep_for(self->engine, HOURS)));
    file->is_stalled = false;
    step(self, 0);
    step(self, 0);
    assert_near(self->heard[self->frame_count - 1], 0.25, 0);
    close_game(self);
}

// A game reads its clock either just before the update, or before the work that hitches.
static void a_hitch_that_the_mixer_plays_through_counts_whole(void **state) {
    (void)state;
    game *self = open_game();
    for (int is_told_late = 0; is_told_late < 2; is_told_late++) {
        const double before = bell_get_time(self->engine);
        for (int i = 0; i < 300; i++)
            mock_play(self->devices);
        assert_ok(bell_update(self->engine, is_told_late ? STEP_SECONDS : 3));
        mock_play(self->devices);
        assert_ok(bell_update(self->engine, is_told_late ? 3 : STEP_SECONDS));
        assert_near(bell_get_time(self->engine) - before, 3 + STEP_SECONDS, 1e-9);
    }
    close_game(self);
}

static void a_skip_of_game_time_counts_whole_and_a_freeze_that_is_told_late_does_not(void **state) {
    (void)state;
    game *self = open_game();
    step(self, 0);
    const double before = bell_get_time(self->engine);
    mock_play(self->devices);
    assert_ok(bell_update(self->engine, 10));
    assert_near(bell_get_time(self->engine) - before, 10, 1e-9);

    sleep_for(self->engine, HOURS);
    step(self, 0);
    assert_ok(bell_update(self->engine, play_step(self) + HOURS));
    assert_near(bell_get_time(self->engine) - before, 10 + 2 * STEP_SECONDS, 1e-9);
    close_game(self);
}

static void a_games_own_callback_shows_a_freeze_too_and_offline_there_is_none(void **state) {
    (void)state;
    for (int is_offline = 0; is_offline < 2; is_offline++) {
        bell_engine_options options = stage_defaults();
        options.output = is_offline ? BELL_OUTPUT_OFFLINE : BELL_OUTPUT_CALLBACK;
        stage *scene = stage_open_with(options);
        assert_ok(bell_update(scene->engine, 0));
        stage_render(scene, STEP_FRAMES);
        assert_ok(bell_update(scene->engine, sleep_for(scene->engine, HOURS)));
        assert_near(bell_get_time(scene->engine), is_offline ? HOURS : STEP_SECONDS, 1e-9);
        assert_result(bell_update(scene->engine, INFINITY), BELL_ERROR_ARGUMENT);
        stage_close(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_a_freeze_every_sound_goes_on_from_its_place),
        cmocka_unit_test(after_a_suspension_every_sound_goes_on_from_its_place),
        cmocka_unit_test(a_device_that_is_lost_in_a_freeze_costs_no_sound),
        cmocka_unit_test(a_one_shot_that_waits_for_its_clip_is_not_made_late_by_a_freeze),
        cmocka_unit_test(a_hitch_that_the_mixer_plays_through_counts_whole),
        cmocka_unit_test(a_skip_of_game_time_counts_whole_and_a_freeze_that_is_told_late_does_not),
        cmocka_unit_test(a_games_own_callback_shows_a_freeze_too_and_offline_there_is_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
