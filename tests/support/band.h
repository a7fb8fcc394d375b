// A stage for music: mock files to stream, and a log of the music's events.
#ifndef TEST_SUPPORT_BAND_H
#define TEST_SUPPORT_BAND_H

#include "support/mocks/mock_files.h"

/// The tempo of band_declare. Its beat is no whole number of blocks.
enum {
    BPM = 320,
    BEAT = RATE * 60 / BPM,
    BAR = 3 * BEAT
};

typedef struct band {
    mock_stage *mock;
    stage *scene;
    bell_engine *engine;
    bell_event beats[1024];
    uint32_t beat_count, ended_count, failed_count;
    char started[256]; ///< The names of the tracks that have begun, each with a space after it.
    uint64_t start_frames[64];
    uint32_t start_count;
    bell_error failure;
    uint32_t late_frames; ///< How much the mixer renders in each update, between the report and the packet.
} band;

/// Opens a band with the files "stairs" and "stairs2", of 8 bars, and "half" and "quarter", of those levels.
band *band_open(bell_output output, uint32_t rate);
void band_close(band *group);

/// cmocka's setups and teardown: offline, and with a callback and feeding threads.
int band_setup(void **state);
int band_live_setup(void **state);
int band_teardown(void **state);
#define band_test(name) cmocka_unit_test_setup_teardown(name, band_setup, band_teardown)
#define band_live_test(name) cmocka_unit_test_setup_teardown(name, band_live_setup, band_teardown)

/// Declares "song", which is "stairs" in three at BPM, and "layers", which adds "stairs2" as the stem "high".
void band_declare(band *group);

/// Plays on the default channel, and fails the test if that fails.
void band_play(band *group, const char *track, bell_sync sync, float crossfade_seconds);

/// Names a clip in memory that has so many frames of the staircase, from a step on.
void band_add_stairs(band *group, const char *name, uint32_t first_step, uint32_t frame_count);

/// Declares a track after some changes to `track`: BAND_TRACK(group, "name", track.source = "half").
#define BAND_TRACK(group, name, ...)                                                                         \
    do {                                                                                                     \
        bell_track_options track = bell_track_defaults();                                                    \
        __VA_ARGS__;                                                                                         \
        assert_ok(bell_track_declare((group)->engine, name, &track));                                        \
    } while (0)

/// Runs until the track that was asked for plays, and returns the frame on which it started.
uint32_t band_await_start(band *group);

/// Runs until at least `frame`, with feeders that keep up.
void band_run_to(band *group, uint32_t frame);

bell_music_info band_info(band *group);

/// Fails unless each frame from `from` up to `to` is `gain` times the staircase, which is at `step` at `from`
/// and goes round after 8 bars.
void band_expect_stairs(const band *group, uint32_t from, uint32_t to, uint32_t step, double gain);

#endif
