// Loops, and the path that a voice takes through one.
//
// A position only ever grows. To go backward, a voice plays the clip's mirror image, which lies before the
// clip: frame n of the clip is frame -1 - n of the image. So a position says which way it is going, whatever
// becomes of its loop. A pushed clip has no loops, and all 32 bits of its positions count frames.
#ifndef BELL_WIRE_LOOP_H
#define BELL_WIRE_LOOP_H

#include "base/assert.h"

#include <bellcote/decoder.h>

/// An `end` of 0 is no loop. It is packed, since every voice and every cursor has one.
typedef struct __attribute__((packed)) loop_span {
    uint32_t start, end;
    uint8_t mode; ///< A bell_loop_mode other than BELL_LOOP_AUTO. It is BELL_LOOP_FORWARD for no loop.
} loop_span;

/// The part of a path that repeats. Paths are measured from the clip's start, and count on through a turn.
typedef struct loop_lap {
    int64_t start, end;
} loop_lap;

static inline bool bell_loop_equals(loop_span a, loop_span b) {
    return a.start == b.start && a.end == b.end && a.mode == b.mode;
}

static inline bool bell_loop_turns(loop_span loop) {
    return loop.mode != BELL_LOOP_FORWARD;
}

static inline bool bell_loop_goes_backward(loop_span loop, uint64_t position) {
    return bell_loop_turns(loop) && position >> 63;
}

/// The same place in the clip, going forward.
static inline uint64_t bell_loop_face_forward(loop_span loop, uint64_t position) {
    if (!bell_loop_goes_backward(loop, position))
        return position;
    const uint64_t mirrored = 0 - position, one_frame = (uint64_t)1 << 32;
    return mirrored > one_frame ? mirrored - one_frame : 0;
}

loop_lap bell_loop_lap(loop_span loop);

/// How many whole frames along the path of a loop that turns a position lies.
int64_t bell_loop_path_frame(loop_span loop, uint64_t position);

/// The position of a frame of a loop's path, however many laps along it lies.
uint64_t bell_loop_position(loop_span loop, int64_t path_frame);

/// `position` moved on by `distance`, through the loop if there is one. Both have 32 bits of fraction.
static inline uint64_t bell_loop_advance(loop_span loop, uint64_t position, uint64_t distance) {
    BELL_ASSERT(loop.end ? loop.start < loop.end : !bell_loop_turns(loop));
    if (bell_loop_turns(loop)) {
        const uint64_t moved = (uint32_t)position + distance;
        return bell_loop_position(loop, bell_loop_path_frame(loop, position) + (int64_t)(moved >> 32)) |
               (uint32_t)moved;
    }
    const uint64_t start = (uint64_t)loop.start << 32, end = (uint64_t)loop.end << 32;
    position += distance;
    return loop.end && position >= end ? start + (position - start) % (end - start) : position;
}

/// Where a voice goes on from when `loop` takes the place of `old`. It goes on backward only within a loop
/// that turns, and one that is past the new end is brought back into the loop.
uint64_t bell_loop_enter(loop_span old, loop_span loop, uint64_t position);

#endif
