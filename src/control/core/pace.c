// Notices hitches and stalls.
#include "control/engine.h"

#include <bellcote/kit.h>

#include <math.h>

// A frame that is this much longer than the usual one is a hitch.
#define HITCH_SECONDS 0.1
// After this many in a row, their length is the usual one.
#define MAX_HITCH_RUN 8
// No game is played in longer frames, however many come in a row. It is loading.
#define LONGEST_USUAL_SECONDS 0.25
// What a healthy output may be late by, beyond its buffers.
#define JITTER_SECONDS 0.2f

// A live mixer runs on even if there is no news of it yet, as in a browser. A program that renders offline
// may take steps of any length: only what it has mixed can be a hitch, and its first step sets its pace.
static void measure_hitch(pace *self, double frame_seconds, double mixed_seconds, bool is_offline) {
    const double excess =
        (is_offline ? fmin(frame_seconds, mixed_seconds) : frame_seconds) - self->usual_seconds;
    self->hitch_seconds = excess > HITCH_SECONDS ? excess : 0;
    if (frame_seconds == 0)
        return;
    self->hitch_count = self->hitch_seconds > 0 ? self->hitch_count + 1 : 0;
    const bool is_first_step = is_offline && self->usual_seconds == 0;
    if (self->hitch_count && self->hitch_count < MAX_HITCH_RUN && !is_first_step)
        return;
    self->usual_seconds = is_offline ? frame_seconds : fmin(frame_seconds, LONGEST_USUAL_SECONDS);
}

void bell_pace_measure(bell_engine *engine, uint32_t lead_frames) {
    pace *self = &engine->pace;
    const uint64_t mixed_frames = engine->frame - self->mixed_frame;
    const bool is_offline = self->renders_offline || engine->options.output == BELL_OUTPUT_OFFLINE;
    measure_hitch(self, engine->elapsed_seconds, (double)mixed_frames / engine->config.rate, is_offline);
    self->mixed_frame = engine->frame;
    self->has_moved = mixed_frames != 0;
    self->update_count++;

    const uint32_t frame_count = bell_frames_of(engine, (float)fmin(engine->elapsed_seconds, HITCH_SECONDS));
    self->lead_frames = lead_frames;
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
