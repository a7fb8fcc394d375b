// A stage for music.
#include "support/band.h"

#include <stdio.h>
#include <string.h>

static void note(bell_engine *engine, const bell_event *event, void *user) {
    band *group = user;
    if (event->kind == BELL_EVENT_BEAT) {
        assert_true(group->beat_count < sizeof group->beats / sizeof *group->beats);
        group->beats[group->beat_count++] = *event;
    }
    if (event->kind == BELL_EVENT_MUSIC_STARTED && group->start_count < 64) {
        const size_t length = strlen(group->started);
        snprintf(group->started + length, sizeof group->started - length, "%s ",
                 bell_music_get_playing(engine, event->name));
        group->start_frames[group->start_count++] = event->frame;
    }
    group->ended_count += event->kind == BELL_EVENT_MUSIC_ENDED;
    group->failed_count += event->kind == BELL_EVENT_MUSIC_FAILED;
    if (event->error)
        group->failure = *event->error;
    if (event->kind == BELL_EVENT_RANKED && group->late_frames)
        stage_render(group->scene, group->late_frames);
}

band *band_open(bell_output output, uint32_t rate) {
    bell_engine_options options = stage_defaults();
    options.output = output;
    options.sample_rate = rate;
    band *group = calloc(1, sizeof *group);
    assert_non_null(group);
    group->mock = mock_open(options);
    group->scene = group->mock->scene;
    group->engine = group->mock->engine;
    mock_add(group->mock, "stairs", 8 * BAR, 0);
    mock_add(group->mock, "stairs2", 8 * BAR, 0);
    mock_add(group->mock, "half", RATE, 0.5f);
    mock_add(group->mock, "quarter", RATE / 4, 0.25f);
    const bell_event_kind kinds[] = {BELL_EVENT_BEAT, BELL_EVENT_MUSIC_ENDED, BELL_EVENT_MUSIC_FAILED,
                                     BELL_EVENT_RANKED, BELL_EVENT_MUSIC_STARTED};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        assert_ok(bell_subscribe(group->engine, kinds[i], note, group));
    return group;
}

void band_close(band *group) {
    mock_close(group->mock);
    free(group);
}

int band_setup(void **state) {
    *state = band_open(BELL_OUTPUT_OFFLINE, RATE);
    return 0;
}

int band_live_setup(void **state) {
    *state = band_open(BELL_OUTPUT_CALLBACK, RATE);
    return 0;
}

int band_teardown(void **state) {
    band_close(*state);
    return 0;
}

void band_declare(band *group) {
    bell_track_options track = bell_track_defaults();
    track.beats_per_minute = BPM;
    track.beats_per_bar = 3;
    track.source = "stairs";
    assert_ok(bell_track_declare(group->engine, "song", &track));
    track.source = NULL;
    track.stems = (bell_stem[]){{"low", "stairs", 1}, {"high", "stairs2", 1}};
    track.stem_count = 2;
    assert_ok(bell_track_declare(group->engine, "layers", &track));
}

void band_play(band *group, const char *track, bell_sync sync, float crossfade_seconds) {
    bell_music_options options = bell_music_defaults();
    options.sync = sync;
    options.crossfade_seconds = crossfade_seconds;
    assert_ok(bell_music_play(group->engine, NULL, track, &options));
}

void band_add_stairs(band *group, const char *name, uint32_t first_step, uint32_t frame_count) {
    float *samples = calloc(frame_count, sizeof *samples);
    assert_non_null(samples);
    for (uint32_t i = 0; i < frame_count; i++)
        samples[i] = STAIR(first_step + i);
    assert_ok(bell_clip_load_pcm(group->engine, samples, frame_count, 1, RATE, &CLIP_OPTIONS(.name = name),
                                 &(bell_clip){0}));
    free(samples);
}

uint32_t band_await_start(band *group) {
    do
        band_run_to(group, group->scene->frame_count + TICK);
    while (band_info(group).state == BELL_MUSIC_WAITING);
    assert_int_equal(band_info(group).state, BELL_MUSIC_PLAYING);
    return (uint32_t)band_info(group).start_frame;
}

void band_run_to(band *group, uint32_t frame) {
    stage_update(group->scene);
    while (group->scene->frame_count < frame) {
        stage_render(group->scene, TICK);
        if (bell_get_lead_frames(group->engine))
            AWAIT(mock_feeders_are_idle(group->mock));
        stage_update(group->scene);
    }
}

bell_music_info band_info(band *group) {
    bell_music_info info = {.size = sizeof info};
    assert_ok(bell_music_get_info(group->engine, NULL, &info));
    return info;
}

void band_expect_stairs(const band *group, uint32_t from, uint32_t to, uint32_t step, double gain) {
    assert_true(from < to);
    for (uint32_t frame = from; frame < to; frame++, step++)
        assert_near(stage_at(group->scene, frame, LEFT), gain * STAIR(step % (8 * BAR)), 1e-7);
}
