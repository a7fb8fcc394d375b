// Time on the audio clock that starts to run when render applies the next packet.
#include "control/engine.h"

countdown bell_countdown_start(const bell_engine *engine, uint32_t frame_count) {
    return (countdown){engine->sequence, UINT64_MAX, frame_count};
}

bool bell_countdown_is_over(const bell_engine *engine, countdown *wait) {
    if (wait->due_frame == UINT64_MAX && engine->acknowledged >= wait->sequence)
        wait->due_frame = engine->frame + wait->frame_count;
    return engine->frame >= wait->due_frame;
}
