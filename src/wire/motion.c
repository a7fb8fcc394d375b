// A voice's timeline.
#include "wire/motion.h"

#include "base/maths.h"

#define UNIT 0x1p32
#define MAX_SPEED 64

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

void bell_motion_set_paused(voice_motion *motion, bool paused) {
    motion->paused = paused;
    if (!paused)
        return;
    motion->start_is_fixed = false;
    if (motion->stop_timing == STOP_FIXED)
        motion->stop_timing = STOP_HELD;
}

// What has begun is restated from the present, since the new clock may be too young to show when it did.
void bell_motion_change_clock(voice_motion *motion, uint64_t from, uint64_t to) {
    if (from == to)
        return;
    if (motion->stop_frame < from) {
        const uint64_t end = bell_max64(bell_motion_stop_end(motion), from);
        motion->stop_level = bell_motion_stop_level(motion, from);
        motion->stop_fade_frames = (uint32_t)(end - from);
        motion->stop_frame = from;
    }
    if (motion->stop_frame != BELL_NEVER)
        motion->stop_frame += to - from;
    if (motion->start_frame >= from)
        motion->start_frame += to - from;
    else if (motion->start_frame)
        motion->start_frame = to - bell_min64(from - motion->start_frame, to);
}

// How many of the frames from `from` to `to` lie past the voice's start.
static uint64_t started_frames(const voice_motion *motion, uint64_t from, uint64_t to) {
    from = bell_max64(from, motion->start_frame);
    return to < from ? 0 : to - from;
}

// The frame, up to `to`, until which the voice's clock runs.
static uint64_t clock_end(const voice_motion *motion, uint64_t from, uint64_t to) {
    return motion->clock_frames == CLOCK_RUNS ? to : bell_min64(to, from + motion->clock_frames);
}

uint64_t bell_motion_run_clock(voice_motion *motion, uint64_t from, uint64_t to) {
    if (motion->clock_frames == CLOCK_RUNS)
        return to - from;
    const uint64_t end = clock_end(motion, from, to), held = to - end;
    const uint64_t start_delay = motion->start_is_fixed ? started_frames(motion, end, to) : held;
    motion->clock_frames -= (uint32_t)(end - from);
    motion->start_frame += start_delay;
    if (motion->stop_frame != BELL_NEVER && motion->stop_timing != STOP_FIXED)
        motion->stop_frame += motion->stop_timing == STOP_LIMIT ? start_delay : held;
    return end - from;
}

void bell_motion_wait(voice_motion *motion, uint64_t from, uint64_t to) {
    if (motion->stop_timing == STOP_LIMIT && motion->stop_frame != BELL_NEVER)
        motion->stop_frame += started_frames(motion, from, to);
}

uint64_t bell_motion_advance_ramps(voice_motion *motion, uint64_t from, uint64_t to) {
    const uint64_t end = clock_end(motion, from, to);
    for (int i = 0; i < MOTION_VALUE_COUNT; i++)
        bell_ramp_advance(&motion->values[i], end - from);
    bell_ramp_advance(&motion->fade_in, started_frames(motion, from, bell_min64(end, motion->stop_frame)));
    return bell_motion_run_clock(motion, from, to);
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

uint64_t bell_motion_advance(voice_motion *motion, uint64_t from, uint64_t to, double base_speed,
                             uint32_t frame_count) {
    const uint64_t first = from, last = clock_end(motion, from, to);
    while (from < last) {
        const uint64_t end = stride_end(motion, from, last), frames = started_frames(motion, from, end);
        const uint64_t distance = frames * bell_motion_step(motion, base_speed, (uint32_t)(frames / 2));
        motion->position = bell_loop_advance(motion->loop, motion->position, distance);
        if (!motion->loop.end && frame_count != MOTION_ENDLESS)
            motion->position = bell_min64(motion->position, (uint64_t)frame_count << 32);
        bell_motion_advance_ramps(motion, from, end);
        from = end;
    }
    if (from < to)
        bell_motion_run_clock(motion, from, to);
    return from - first;
}
