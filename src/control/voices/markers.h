// Fires an event as a voice passes each of its clip's markers.
//
// While the game subscribes to them, each voice that has markers has a follower. That keeps the course on
// which the last packet set the voice, and in each update walks from its own position to the voice's. The
// position alone says which markers have passed. The course says how often a loop went round, and when each
// marker sounded. The game's later changes to the voice disturb neither until they are sent.
#ifndef BELL_CONTROL_VOICES_MARKERS_H
#define BELL_CONTROL_VOICES_MARKERS_H

#include "control/voices/voice.h"
#include "wire/report.h"

typedef struct marker_follower {
    bell_voice voice;
    voice_motion course;    ///< As of `tick`. The markers before its position have fired.
    uint64_t tick, frame;   ///< The same moment, on its bus's clock and on the audio clock.
    double base_speed;      ///< As for bell_motion_step.
    uint64_t move_sequence; ///< The packet with its last seek or change of loop.
    uint64_t reported_position;
    uint16_t bus_index; ///< Whose clock the course is on.
    bool was_stopped;   ///< That clock was, at `tick`.
    bool has_report;    ///< There is a new `reported_position`.
    bool is_buffering;  ///< According to that report.
    bool was_real;      ///< When the last packet was written. Only a report then says where it is.
    bool is_under_way;  ///< It was moving when it was last seen, so it cannot have started late since.
} marker_follower;

/// All zero is an empty store.
typedef struct marker_store {
    BELL_ARRAY(marker_follower) followers;
    bool is_complete; ///< Every voice that needs a follower has one, or is touched.
} marker_store;

/// Notes the positions in a report. Call it before the slots receive that.
void bell_markers_receive(bell_engine *engine, const wire_report *report);

/// Fires the markers that have passed. Call it before the voices that have ended are freed.
void bell_markers_advance(bell_engine *engine);

/// Takes on new voices and changed courses, as they are about to be sent. Ranking forgets the changes of
/// virtual voices, so call it both before that and before the packet is written.
bell_result bell_markers_follow(bell_engine *engine);

void bell_markers_destroy(bell_engine *engine);

#endif
