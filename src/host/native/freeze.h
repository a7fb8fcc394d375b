// Takes a freeze of the whole process out of the time that the game reports.
//
// A long frame is a hitch if the mixer ran on through it. If the mixer stood still too, the machine was
// asleep or the game in the background, and what runs on game time must keep its place as the voices have.
// A long step that took no real time is the game's own skip or fast-forward, and counts whole.
#ifndef BELL_HOST_NATIVE_FREEZE_H
#define BELL_HOST_NATIVE_FREEZE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

/// All zero is a fresh one.
typedef struct freeze_watch {
    _Atomic uint32_t mixed_frames; ///< The audio thread adds to it, and it wraps.
    uint32_t counted_frames;       ///< That, at the last update.
    /// How far the mixer outran the game's last frame. A game that reads its clock before a hitch reports the
    /// hitch an update late.
    double unreported_seconds;
    time_t update_time; ///< By the calendar, since a monotonic clock may stand still in a sleep.
    bool was_frozen;    ///< Before the last update. A game may report that an update late too.
} freeze_watch;

/// How much of an update's `elapsed_seconds` the process was awake for. Call it in every update.
double bell_awake_seconds(freeze_watch *watch, double elapsed_seconds, uint32_t rate);

#endif
