// A clock: time as one bus or group keeps it. It runs with the audio clock, or at a rate, or stands still.
//
// It is held as how far it lags, so one that runs with the audio clock needs no work. Its rate changes only
// between blocks.
#ifndef BELL_RENDER_CLOCK_H
#define BELL_RENDER_CLOCK_H

#include "base/maths.h"
#include "dsp/resampler.h"

typedef struct mix_clock {
    uint64_t lag;      ///< Behind the audio clock, at the start of the block. It wraps, for one that leads.
    uint64_t step;     ///< Its frames for each frame of output while it runs, with 32 bits of fraction.
    uint32_t fraction; ///< Of a frame, at the start of the block.
    bool is_stopped;
    bool has_changed; ///< Since the last block, in a way that its slots must heed.
} mix_clock;

/// A rate is held above this step, so that a block always takes the clock forward.
#define CLOCK_LEAST_STEP (BELL_UNIT_STEP / 4096)

#define CLOCK_PLAIN ((mix_clock){.step = BELL_UNIT_STEP})

static inline double bell_clock_rate(const mix_clock *clock) {
    return (double)(int64_t)clock->step * 0x1p-32;
}

/// How many of its frames pass in the first `frame_count` of the block.
static inline uint32_t bell_clock_ticks(const mix_clock *clock, uint32_t frame_count) {
    return (uint32_t)((clock->fraction + frame_count * clock->step) >> 32);
}

/// The frames of output, up to a block, after which `tick_count` of its frames have passed.
static inline uint32_t bell_clock_frames(const mix_clock *clock, uint64_t tick_count) {
    if (clock->step == BELL_UNIT_STEP || !tick_count)
        return (uint32_t)bell_min64(tick_count, BELL_BLOCK_FRAMES);
    if (tick_count > bell_clock_ticks(clock, BELL_BLOCK_FRAMES))
        return BELL_BLOCK_FRAMES;
    return (uint32_t)(((tick_count << 32) - clock->fraction + clock->step - 1) / clock->step);
}

/// The audio clock's frame at which it shows `tick`, if it keeps its rate. `frame` is the block's first.
static inline uint64_t bell_clock_audio_frame(const mix_clock *clock, uint64_t frame, uint64_t tick) {
    if (clock->step == BELL_UNIT_STEP)
        return tick + clock->lag;
    const double ticks_ahead = (double)(int64_t)(tick - (frame - clock->lag));
    return frame + (uint64_t)(int64_t)fmax(fmin(ticks_ahead / bell_clock_rate(clock), 0x1p62), -0x1p62);
}

/// Sets how it goes through the coming block.
static inline void bell_clock_set(mix_clock *clock, uint64_t step, bool is_stopped) {
    step = bell_min64(bell_max64(step, CLOCK_LEAST_STEP), BELL_MAX_STEP);
    clock->has_changed = step != clock->step || is_stopped != clock->is_stopped;
    clock->step = step;
    clock->is_stopped = is_stopped;
}

static inline void bell_clock_end_block(mix_clock *clock) {
    clock->lag += BELL_BLOCK_FRAMES;
    if (clock->is_stopped)
        return;
    clock->lag -= bell_clock_ticks(clock, BELL_BLOCK_FRAMES);
    clock->fraction += (uint32_t)(BELL_BLOCK_FRAMES * clock->step);
}

#endif
