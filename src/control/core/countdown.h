// Time on the audio clock that starts to run when render applies the next packet, such as a fade after which
// a resource can be retired. A slow packet therefore cannot cut the fade short.
#ifndef BELL_CONTROL_CORE_COUNTDOWN_H
#define BELL_CONTROL_CORE_COUNTDOWN_H

#include <bellcote/base.h>

typedef struct countdown {
    uint64_t sequence, due_frame;
    uint32_t frame_count;
} countdown;

countdown bell_countdown_start(const bell_engine *engine, uint32_t frame_count);

/// Ask on every update.
bool bell_countdown_is_over(const bell_engine *engine, countdown *wait);

#endif
