// A short game that uses every command, every kind of resource and every type of effect.
#ifndef TEST_CAPTURE_SESSION_H
#define TEST_CAPTURE_SESSION_H

#include "support/stage.h"

enum {
    SESSION_RATE = 8000,
    SESSION_TICK_FRAMES = 256,
    SESSION_FRAMES = 24 * SESSION_TICK_FRAMES,
    /// Where the second stored capture starts, in the middle of ramps, fades and tails.
    SESSION_MID_TICK = 7,
    /// The cue "jump" plays for 0.1 s from here.
    SESSION_JUMP_FRAME = 1000,
};

/// Plays it with a capture to `path` from a tick on, and stops the capture. The stage has all that it sounded
/// like.
stage *session_record(const char *path, uint32_t first_tick);

#endif
