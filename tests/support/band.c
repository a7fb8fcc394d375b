// A stage for music.
#include "support/band.h"

static void note(bell_engine *engine, const bell_event *event, void *user) {
    (void)engine;
    band *group = user;
    if (event->kind == BELL_EVENT_BEAT) {
        assert_true(group->beat_count < sizeof group->beats / sizeof *group->beats);
        group->beats[group->beat_count++] = *event;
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
                                     BELL_EVENT_RANKED};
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
