// An offline engine to play things on, and measures of what comes out. It fails the test if memory leaks.
#ifndef TEST_SUPPORT_STAGE_H
#define TEST_SUPPORT_STAGE_H

#include "support/mocks/counting_allocator.h"
#include "support/test.h"

#include <bellcote/bellcote.h>

enum {
    RATE = 48000,
    SMOOTH_FRAMES = 480,
    LEFT = 0,
    RIGHT = 1
};

/// The frames between updates in stage_run: about a game frame, and a whole number of blocks.
enum {
    TICK = 768
};

typedef struct stage {
    bell_engine *engine;
    counting_allocator memory;
    uint32_t rate, channel_count;
    float *samples; ///< All that has been rendered, interleaved.
    uint32_t frame_count, capacity;
    double unreported_seconds;
    uint32_t ended_count;
    bell_event last_ended; ///< Its pointers are cleared.
} stage;

/// Options for an offline engine, to change before stage_open_with.
bell_engine_options stage_defaults(void);

/// Opens an engine on the stage's counting allocator.
stage *stage_open_with(bell_engine_options options);
stage *stage_open(void);
void stage_close(stage *scene);

/// cmocka's setup and teardown, for tests whose `*state` is a stage with the default options.
int stage_setup(void **state);
int stage_teardown(void **state);
#define stage_test(name) cmocka_unit_test_setup_teardown(name, stage_setup, stage_teardown)

/// Renders without updating, as when the game has stalled.
void stage_render(stage *scene, uint32_t frame_count);

/// Updates with the time that was rendered since the last update.
void stage_update(stage *scene);

/// Updates, then renders a TICK. As in a game, the calls that follow find the engine's clock a frame old.
void stage_game_frame(stage *scene);

/// Updates, then renders and updates in turn, a TICK at a time. Returns the first frame that it rendered.
uint32_t stage_run(stage *scene, uint32_t frame_count);

/// Runs until smooth changes and glides are over, and returns the last sample.
float stage_settled(stage *scene, uint32_t channel);

/// Mono clips at RATE: a constant, a sine that starts at phase 0, seeded noise within 0.5 of 0, and a
/// staircase whose frame i is (i + 1) / 2^20, so that a sample tells its position.
bell_clip stage_constant(stage *scene, float value, uint32_t frame_count);
bell_clip stage_sine(stage *scene, double hz, float amplitude, uint32_t frame_count);
bell_clip stage_noise(stage *scene, uint64_t seed, uint32_t frame_count);
bell_clip stage_stairs(stage *scene, uint32_t frame_count);
#define STAIR(frame) ((double)((frame) + 1) / (1 << 20))

/// Plays, and fails the test if that fails.
bell_voice stage_play(stage *scene, bell_clip clip, const bell_play_options *options);
bell_voice stage_loop(stage *scene, bell_clip clip);

bell_voice_info stage_voice(stage *scene, bell_voice voice);
bell_status stage_status(stage *scene);

/// A rendered sample.
float stage_at(const stage *scene, uint32_t frame, uint32_t channel);

// Measures over the frames from `from` up to `to`. NaN in gives NaN out.
double stage_peak(const stage *scene, uint32_t channel, uint32_t from, uint32_t to);
double stage_rms(const stage *scene, uint32_t channel, uint32_t from, uint32_t to);
/// The largest difference between neighbouring samples.
double stage_step(const stage *scene, uint32_t channel, uint32_t from, uint32_t to);
/// The amplitude of the component at `hz`, under a Hann window.
double stage_tone(const stage *scene, uint32_t channel, uint32_t from, uint32_t to, double hz);
/// The frequency of a lone tone, from its rising zero crossings.
double stage_frequency(const stage *scene, uint32_t channel, uint32_t from, uint32_t to);

#endif
