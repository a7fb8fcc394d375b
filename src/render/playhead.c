// A voice's play position, with its seeks and underruns.
#include "render/playhead.h"

#include "base/maths.h"
#include "render/envelope.h"
#include "render/feed.h"
#include "wire/feed.h"

#include <string.h>

void bell_playhead_start(playhead *play, uint64_t position, loop_span loop, bool keeps_time) {
    if (play->clip.kind == WIRE_SOURCE_PUSHED) {
        const wire_pushed *ring = play->clip.resource;
        position = (uint64_t)atomic_load_explicit(&ring->played, memory_order_relaxed) << 32;
        play->clip.is_open = true;
    }
    play->current = (cursor){.position = position, .loop = loop};
    play->state = keeps_time ? PLAYHEAD_CHASING : PLAYHEAD_HELD;
    play->fade_in_frames = play->underrun_count = play->fading_count = 0;
}

static cursor *claim_fading_cursor(playhead *play) {
    if (play->fading_count < PLAYHEAD_FADING_CURSORS)
        return &play->fading[play->fading_count++];
    cursor *quietest = &play->fading[0];
    for (cursor *other = quietest + 1; other < play->fading + PLAYHEAD_FADING_CURSORS; other++)
        if (bell_ramp_at(&other->level, 0) < bell_ramp_at(&quietest->level, 0))
            quietest = other;
    return quietest;
}

void bell_playhead_seek(playhead *play, uint64_t position, uint32_t fade_frames) {
    const bool is_heard = bell_ramp_at(&play->current.level, 0) > 0;
    if (!fade_frames) {
        play->fading_count = 0;
    } else if (is_heard) {
        cursor *old = claim_fading_cursor(play);
        *old = play->current;
        if (play->state != PLAYHEAD_STARVING)
            bell_ramp_to(&old->level, 0, fade_frames);
    }
    if (play->clip.kind == WIRE_SOURCE_WINDOWS)
        bell_feed_retry(&play->clip);
    play->current = (cursor){.position = position, .loop = play->current.loop};
    play->state = PLAYHEAD_HELD;
    play->fade_in_frames = fade_frames;
}

void bell_playhead_set_loop(playhead *play, loop_span loop, uint32_t fade_frames) {
    const uint64_t entry = bell_loop_enter(play->current.loop, loop, play->current.position);
    if (entry != play->current.position)
        bell_playhead_seek(play, entry, fade_frames);
    play->current.has_looped &= bell_loop_equals(loop, play->current.loop);
    play->current.loop = loop;
}

// Skips a microphone's backlog: when its voice starts or resumes, and after a stall on either side.
static void skip_stale_sound(playhead *play) {
    const wire_pushed *ring = play->clip.resource;
    const uint32_t lead = play->clip.start_frames;
    const uint32_t queued = play->clip.frame_count - (uint32_t)(play->current.position >> 32);
    if (!ring->is_microphone || queued <= (play->state == PLAYHEAD_HELD ? lead : 3 * lead))
        return;
    bell_playhead_seek(play, (uint64_t)(play->clip.frame_count - lead) << 32, 0);
    play->fade_in_frames = BELL_BLOCK_FRAMES;
}

void bell_playhead_request(playhead *play, bool is_paused) {
    if (play->clip.kind == WIRE_SOURCE_PUSHED) {
        bell_feed_receive(&play->clip);
        skip_stale_sound(play);
        return;
    }
    const bool needs_nothing = is_paused && play->state != PLAYHEAD_MOVING;
    bell_feed_request(&play->clip, needs_nothing ? NULL : &play->current, play->fading, play->fading_count,
                      &play->how);
}

// A block, and the fade that would follow if the feed ran dry.
static uint32_t needed_frames(const playhead *play, uint32_t smooth_frames) {
    // At the highest speeds a shorter fade keeps what is needed within what a stream reads ahead.
    return BELL_BLOCK_FRAMES + (play->how.step > 8 * BELL_UNIT_STEP ? BELL_BLOCK_FRAMES : smooth_frames);
}

bool bell_playhead_is_primed(const playhead *play, uint32_t smooth_frames) {
    return !bell_source_is_fed(play->clip.kind) ||
           bell_feed_is_primed(&play->clip, &play->current, &play->how,
                               needed_frames(play, smooth_frames) + BELL_BLOCK_FRAMES);
}

// Starts a playhead that is held, and fades out one whose feed would run dry within the time of a fade.
static void follow_feed(playhead *play, uint32_t smooth_frames, bool is_paused) {
    const bool is_fed = bell_source_is_fed(play->clip.kind);
    const uint32_t needed = needed_frames(play, smooth_frames);
    if (play->state == PLAYHEAD_STARVING && !play->current.level.frames_left)
        play->state = PLAYHEAD_HELD;
    if (play->state == PLAYHEAD_HELD && play->keeps_time)
        play->state = PLAYHEAD_CHASING;

    if (play->state == PLAYHEAD_MOVING) {
        const uint32_t ready =
            is_fed ? bell_feed_ready_frames(&play->clip, &play->current, &play->how, needed) : needed;
        if (ready < needed) {
            bell_ramp_to(&play->current.level, 0, ready);
            play->state = PLAYHEAD_STARVING;
            play->fade_in_frames = smooth_frames;
            play->underrun_count++;
        }
    } else if (play->state != PLAYHEAD_STARVING && !is_paused) {
        if (bell_playhead_is_primed(play, smooth_frames))
            bell_playhead_start_moving(play);
        else if (play->state == PLAYHEAD_CHASING)
            play->fade_in_frames = smooth_frames;
    }
}

// Reads a cursor at its level. One that fades to nothing stops on the frame where it gets there.
static void read_cursor(mixer *mix, playhead *play, cursor *at, float *samples, uint32_t first,
                        uint32_t count) {
    if (at->level.target == 0)
        count = bell_min32(count, at->level.frames_left);
    if (count < BELL_BLOCK_FRAMES)
        memset(samples, 0, sizeof(float) * BELL_BLOCK_FRAMES * play->clip.channel_count);
    bell_clip_reader_read(mix, &play->clip, at, &play->how, samples + first, count);
    if (!at->level.frames_left)
        return;
    bell_gains_fill(mix->gains, 1);
    bell_gains_apply_ramp(mix->gains + first, BELL_BLOCK_FRAMES - first, &at->level);
    bell_gains_scale(mix, samples, play->clip.channel_count);
    bell_ramp_advance(&at->level, count);
}

bool bell_playhead_read(mixer *mix, playhead *play, float *samples, uint32_t first, uint32_t count,
                        bool is_paused) {
    follow_feed(play, mix->config.smooth_frames, is_paused);
    if (!count) {
        play->fading_count = 0;
        return false;
    }
    if (play->state == PLAYHEAD_CHASING)
        bell_clip_reader_skip(&play->clip, &play->current, count * play->how.step);

    bool has_sound =
        play->state <= PLAYHEAD_STARVING && !bell_clip_reader_is_over(&play->clip, &play->current);
    const bool runs_dry = play->state == PLAYHEAD_STARVING && play->current.level.frames_left < count;
    const uint32_t missed = runs_dry && play->keeps_time ? count - play->current.level.frames_left : 0;
    if (has_sound)
        read_cursor(mix, play, &play->current, samples, first, count);
    if (missed)
        bell_clip_reader_skip(&play->clip, &play->current, missed * play->how.step);
    if (play->clip.kind == WIRE_SOURCE_PUSHED)
        bell_feed_acknowledge(&play->clip, &play->current);
    for (uint32_t i = play->fading_count; i-- > 0; has_sound = true) {
        read_cursor(mix, play, &play->fading[i], has_sound ? mix->spare_samples : samples, first, count);
        for (uint32_t at = 0; has_sound && at < play->clip.channel_count * BELL_BLOCK_FRAMES;
             at += BELL_BLOCK_FRAMES)
            mix->kernels.mix.add(samples + at, mix->spare_samples + at, 1, 0);
        if (!play->fading[i].level.frames_left)
            play->fading[i] = play->fading[--play->fading_count];
    }
    return has_sound;
}
