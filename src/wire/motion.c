// A voice's timeline.
#include "wire/motion.h"

#include "base/maths.h"

#define UNIT 0x1p32
#define MAX_SPEED 64

// A stride of this many frames at the highest speed still fits in a position.
enum {
    LONGEST_STRIDE = 1 << 24
};

uint64_t bell_motion_step(const voice_motion *motion, double base_speed, uint32_t frames_ahead) {
    const float cents = bell_ramp_at(&motion->values[MOTION_DETUNE], frames_ahead);
    double speed = base_speed * bell_ramp_at(&motion->values[MOTION_RATE], frames_ahead);
    if (cents != 0)
        speed *= bell_exp2(cents / 1200.0);
    if (!(speed < MAX_SPEED))
        return (uint64_t)(MAX_SPEED * UNIT);
    return speed * UNIT > 1 ? (uint64_t)(int64_t)(speed * UNIT) : 1;
}

float bell_fade_level(bell_fade_curve curve, float progress) {
    if (curve == BELL_FADE_LINEAR || progress >= 1)
        return progress;
    // sin(progress * pi / 2) by its series, to within 10^-7. It runs on every frame of a crossfade.
    const float x = progress * (float)(BELL_PI / 2), square = x * x;
    const float high_terms = 1.0f / 5040 - square * (1.0f / 362880 - square * (1.0f / 39916800));
    return x * (1 - square * (1.0f / 6 - square * (1.0f / 120 - square * high_terms)));
}

float bell_motion_stop_level(const voice_motion *motion, uint64_t frame) {
    if (frame < motion->stop_frame)
        return 1;
    const uint64_t end = bell_motion_stop_end(motion);
    if (frame >= end)
        return 0;
    const float progress = (float)(uint32_t)(end - frame) / (float)motion->stop_fade_frames;
    return motion->stop_level * bell_fade_level(motion->stop_curve, progress);
}

void bell_motion_stop(voice_motion *motion, uint64_t now, uint64_t frame, uint32_t fade_frames,
                      bell_fade_curve curve) {
    frame = bell_max64(frame, now);
    if (motion->stop_frame <= now) {
        if (frame + fade_frames >= bell_motion_stop_end(motion))
            return;
        fade_frames += (uint32_t)(frame - now);
        frame = now;
    }
    motion->stop_level = bell_motion_stop_level(motion, now);
    motion->stop_frame = frame;
    motion->stop_fade_frames = fade_frames;
    motion->stop_curve = (uint8_t)curve;
}

// How many of the frames from `from` to `to` the voice plays.
static uint64_t sounding_frames(const voice_motion *motion, uint64_t from, uint64_t to) {
    from = bell_max64(from, motion->start_frame);
    return motion->paused || to < from ? 0 : to - from;
}

void bell_motion_advance_ramps(voice_motion *motion, uint64_t from, uint64_t to) {
    for (int i = 0; i < MOTION_VALUE_COUNT; i++)
        bell_ramp_advance(&motion->values[i], to - from);
    bell_ramp_advance(&motion->fade_in, sounding_frames(motion, from, bell_min64(to, motion->stop_frame)));
}

// Where a stride ends, over which the speed counts as constant: at the voice's start, or after a short piece
// of a ramp.
static uint64_t stride_end(const voice_motion *motion, uint64_t from, uint64_t to) {
    if (from < motion->start_frame)
        return bell_min64(to, motion->start_frame);
    uint32_t length = LONGEST_STRIDE;
    if (motion->values[MOTION_RATE].frames_left)
        length = bell_min32(length, motion->values[MOTION_RATE].frames_left);
    if (motion->values[MOTION_DETUNE].frames_left)
        length = bell_min32(length, bell_min32(motion->values[MOTION_DETUNE].frames_left, 1024));
    return bell_min64(to, from + length);
}

void bell_motion_advance(voice_motion *motion, uint64_t from, uint64_t to, double base_speed,
                         uint32_t frame_count) {
    while (from < to) {
        const uint64_t end = stride_end(motion, from, to), frames = sounding_frames(motion, from, end);
        const uint64_t moved =
            motion->position + frames * bell_motion_step(motion, base_speed, (uint32_t)(frames / 2));
        motion->position = bell_min64(bell_loop_wrap(motion->loop, moved), (uint64_t)frame_count << 32);
        bell_motion_advance_ramps(motion, from, end);
        from = end;
    }
}
