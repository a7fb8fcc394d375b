// Notices hitches and stalls.
#include "control/engine.h"

#include <bellcote/kit.h>

#include <math.h>

// A frame that is this much longer than the one before it is a hitch.
#define HITCH_SECONDS 0.1
// What a healthy output may be late by, beyond its buffers.
#define JITTER_SECONDS 0.2f

void bell_pace_measure(bell_engine *engine, uint32_t lead_frames) {
    pace *self = &engine->pace;
    const uint64_t mixed_frames = engine->frame - self->mixed_frame;
    const double excess =
        fmin(engine->elapsed_seconds, (double)mixed_frames / engine->config.rate) - self->elapsed_seconds;
    self->hitch_seconds = excess > HITCH_SECONDS ? excess : 0;
    self->elapsed_seconds = engine->elapsed_seconds;
    self->mixed_frame = engine->frame;
    self->has_moved = mixed_frames != 0;
    self->update_count++;

    const uint32_t frame_count = bell_frames_of(engine, (float)fmin(engine->elapsed_seconds, HITCH_SECONDS));
    const bool is_offline = self->renders_offline || engine->options.output == BELL_OUTPUT_OFFLINE;
    self->stall_frames = lead_frames + bell_frames_of(engine, JITTER_SECONDS);
    self->game_frame += frame_count;
    self->game_block = (uint16_t)(self->game_frame / BELL_BLOCK_FRAMES);
    if (self->has_moved || is_offline || engine->is_locked || !self->is_watched)
        self->still_frames = 0;
    else if (!self->is_stalled)
        self->still_frames += frame_count;
    self->is_stalled = self->still_frames && (self->is_stalled || self->still_frames > self->stall_frames);
}

double bell_kit_get_hitch_seconds(const bell_engine *engine) {
    return engine ? engine->pace.hitch_seconds : 0;
}
