// Reads a clip along the path that a voice takes through it.
#include "render/clip_reader.h"

#include "base/assert.h"
#include "base/maths.h"
#include "render/feed.h"

#include <string.h>

static path_run run_up_to(int64_t frame, int64_t end, uint32_t limit, bool is_silence) {
    return (path_run){(uint32_t)frame, (uint32_t)bell_min64((uint64_t)(end - frame), limit), is_silence,
                      false};
}

static path_run run_through_turns(const cursor *at, int32_t offset, uint32_t limit) {
    const loop_lap lap = bell_loop_lap(at->loop);
    const int64_t length = lap.end - lap.start, turn = (int64_t)at->loop.end - 1;
    int64_t frame = bell_loop_path_frame(at->loop, at->position) + offset;
    if (frame >= lap.end || (frame < lap.start && at->has_looped))
        frame = lap.start + ((frame - lap.start) % length + length) % length;
    if (frame <= turn)
        return run_up_to(frame, frame < 0 ? 0 : at->loop.end, limit, frame < 0);
    return (path_run){(uint32_t)(2 * turn - frame), (uint32_t)bell_min64((uint64_t)(lap.end - frame), limit),
                      .is_backward = true};
}

path_run bell_clip_reader_run(const clip_reader *clip, const cursor *at, int32_t offset, uint32_t limit) {
    int64_t frame = (int64_t)(at->position >> 32) + offset;
    if (clip->kind == WIRE_SOURCE_PUSHED) {
        const int32_t queued = (int32_t)(clip->frame_count - (uint32_t)frame);
        return run_up_to(frame, frame + (queued > 0 ? (uint32_t)queued : limit), limit, queued <= 0);
    }
    if (bell_loop_turns(at->loop))
        return run_through_turns(at, offset, limit);
    int64_t end = clip->frame_count;
    if (bell_cursor_is_looping(at)) {
        const int64_t start = at->loop.start, length = at->loop.end - start;
        end = at->loop.end;
        if (frame >= end || (frame < start && at->has_looped))
            frame = start + ((frame - start) % length + length) % length;
    }
    if (frame < 0)
        return run_up_to(frame, 0, limit, true);
    return run_up_to(frame, frame < end ? end : frame + limit, limit, frame >= end);
}

// The distance to `margin` past the end, all with 32 bits of fraction; UINT64_MAX if there is no end.
static uint64_t distance_past_end(const clip_reader *clip, const cursor *at, int64_t margin) {
    if (clip->is_open || bell_cursor_is_looping(at))
        return UINT64_MAX;
    const int64_t distance = (int64_t)(((uint64_t)clip->frame_count << 32) - at->position + (uint64_t)margin);
    return distance > 0 ? (uint64_t)distance : 0;
}

static uint64_t distance_left(const clip_reader *clip, const cursor *at) {
    return distance_past_end(clip, at, ((int64_t)clip->ring_frames << 32) - at->overhang);
}

bool bell_clip_reader_is_over(const clip_reader *clip, const cursor *at) {
    return distance_left(clip, at) == 0;
}

void bell_clip_reader_skip(const clip_reader *clip, cursor *at, uint64_t distance) {
    if (at->overhang) {
        at->overhang += (int64_t)distance;
        if (at->overhang < 0)
            return;
        distance = (uint64_t)at->overhang;
        at->overhang = 0;
    }
    if (bell_loop_turns(at->loop)) {
        const uint64_t frame_count = ((uint32_t)at->position + distance) >> 32;
        at->has_looped |= bell_loop_path_frame(at->loop, at->position) + (int64_t)frame_count >=
                          bell_loop_lap(at->loop).end;
        at->position = bell_loop_advance(at->loop, at->position, distance);
        return;
    }
    const bool was_looping = bell_cursor_is_looping(at);
    const uint64_t within = bell_min64(distance, distance_past_end(clip, at, 0));
    at->position += within;
    at->overhang = (int64_t)bell_min64(distance - within, (uint64_t)clip->ring_frames << 32);
    if (was_looping && !bell_cursor_is_looping(at)) {
        at->position = bell_loop_advance(at->loop, at->position, 0);
        at->has_looped = true;
    }
}

// It shortens the run to what is together in memory, and has one scale.
static frame_place locate(const clip_reader *clip, path_run *run) {
    if (run->is_silence)
        return (frame_place){0};
    if (clip->kind != WIRE_SOURCE_SAMPLES)
        return bell_feed_locate(clip, run);
    if (clip->format == SAMPLES_INT16)
        run->frame_count = bell_run_frames_in_window(run);
    return (frame_place){bell_clip_reader_view(clip), run->frame};
}

static void reverse(float *samples, uint32_t count) {
    for (float *low = samples, *high = samples + count - 1; low < high; low++, high--) {
        const float sample = *low;
        *low = *high;
        *high = sample;
    }
}

// `count` frames of the path from `offset` on: in place if they are floats that lie together, or else in
// `spare`.
static const float *gather(const mixer *mix, const clip_reader *clip, const cursor *at, uint32_t channel,
                           int32_t offset, uint32_t count, float *spare) {
    BELL_ASSERT(count <= MIXER_SPAN_FRAMES);
    for (uint32_t done = 0; done < count;) {
        path_run run = bell_clip_reader_run(clip, at, offset + (int32_t)done, count - done);
        const frame_place place = locate(clip, &run);
        float *to = spare + done;
        done += run.frame_count;
        if (!place.view.memory) {
            memset(to, 0, sizeof(float) * run.frame_count);
            continue;
        }
        const uint32_t lowest = run.is_backward ? place.frame + 1 - run.frame_count : place.frame;
        const void *from = bell_samples_at(place.view, channel, lowest);
        if (place.view.format == SAMPLES_INT16)
            mix->kernels.mix.widen(to, from, run.frame_count, bell_samples_scale(place.view, lowest));
        else if (run.frame_count == count && !run.is_backward)
            return from;
        else
            memcpy(to, from, sizeof(float) * run.frame_count);
        if (run.is_backward)
            reverse(to, run.frame_count);
    }
    return spare;
}

void bell_clip_reader_read(mixer *mix, const clip_reader *clip, cursor *at, const resampling *how, float *out,
                           uint32_t count) {
    const uint64_t left = distance_left(clip, at);
    const uint32_t sounding =
        left >= count * how->step ? count : (uint32_t)((left + how->step - 1) / how->step);
    const int64_t place = (int64_t)(uint32_t)at->position + at->overhang;
    const uint32_t fraction = (uint32_t)place;
    const int32_t offset = (int32_t)((place - fraction) / (int64_t)BELL_UNIT_STEP);
    for (uint32_t channel = 0; channel < clip->channel_count; channel++, out += BELL_BLOCK_FRAMES) {
        if (sounding < count)
            memset(out + sounding, 0, sizeof(float) * (count - sounding));
        if (!sounding)
            continue;
        if (how->step == BELL_UNIT_STEP && !fraction) {
            const float *samples = gather(mix, clip, at, channel, offset, sounding, out);
            if (samples != out)
                memcpy(out, samples, sizeof(float) * sounding);
            continue;
        }
        const uint32_t spanned = (uint32_t)((fraction + (sounding - 1) * how->step) >> 32) + 1;
        const float *span =
            gather(mix, clip, at, channel, offset - (int32_t)how->reach, spanned + 2 * how->reach, mix->span);
        bell_resample(&mix->kernels, mix->sinc, how, out, span + how->reach, fraction, sounding);
    }
    bell_clip_reader_skip(clip, at, count * how->step);
}
