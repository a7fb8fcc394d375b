// A timer on the audio clock that starts only when render has applied the next packet. It waits for a fade to
// end before a resource is retired, for example, so a packet that is delayed cannot cut the fade short.
#ifndef BELL_CONTROL_CORE_COUNTDOWN_H
#define BELL_CONTROL_CORE_COUNTDOWN_H

#include <bellcote/base.h>

typedef struct countdown {
    uint64_t sequence, due_frame;
    uint32_t frame_count;
} countdown;

countdown bell_countdown_start(const bell_engine *engine, uint32_t frame_count);

/// Call it on every update: the timer starts on the first call after render has acknowledged the packet.
bool bell_countdown_is_over(const bell_engine *engine, countdown *wait);

#endif
