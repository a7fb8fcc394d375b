// The paths of loops that turn round.
#include "wire/loop.h"

// The frame of the path on which a loop first turns. The path is symmetric about it.
static int64_t turn_of(loop_span loop) {
    return (int64_t)loop.end - 1;
}

loop_lap bell_loop_lap(loop_span loop) {
    const int64_t turn = turn_of(loop), length = loop.end - loop.start;
    if (loop.mode == BELL_LOOP_BACKWARD)
        return (loop_lap){turn, turn + length};
    if (loop.mode == BELL_LOOP_PINGPONG && length > 1)
        return (loop_lap){loop.start, turn + length - 1};
    return (loop_lap){loop.start, loop.end};
}

int64_t bell_loop_path_frame(loop_span loop, uint64_t position) {
    const int64_t frame = (int32_t)(uint32_t)(position >> 32);
    return frame < 0 ? 2 * turn_of(loop) - (-1 - frame) : frame;
}

uint64_t bell_loop_position(loop_span loop, int64_t path_frame) {
    const loop_lap lap = bell_loop_lap(loop);
    if (path_frame >= lap.end)
        path_frame = lap.start + (path_frame - lap.start) % (lap.end - lap.start);
    const int64_t frame = path_frame < loop.end ? path_frame : -1 - (2 * turn_of(loop) - path_frame);
    return (uint64_t)frame << 32;
}

uint64_t bell_loop_enter(loop_span old, loop_span loop, uint64_t position) {
    // A seek that comes with the change is made for the new loop.
    const uint64_t forward = bell_loop_face_forward(bell_loop_turns(loop) ? loop : old, position);
    const bool keeps_direction =
        bell_loop_turns(loop) && forward >> 32 >= loop.start && forward >> 32 < loop.end;
    return bell_loop_advance(loop, keeps_direction ? position : forward, 0);
}
