// A short game that uses every command, every kind of block and every type of effect.
#ifndef TEST_CAPTURE_SESSION_H
#define TEST_CAPTURE_SESSION_H

#include "support/stage.h"

enum {
    SESSION_RATE = 8000,
    SESSION_TICK_FRAMES = 256,
    SESSION_FRAMES = 24 * SESSION_TICK_FRAMES,
    /// The cue "jump" plays for 0.1 s from here.
    SESSION_JUMP_FRAME = 1000,
};

/// Plays it with a capture to `path`, and stops the capture. The stage has what it sounded like.
stage *session_record(const char *path);

#endif
