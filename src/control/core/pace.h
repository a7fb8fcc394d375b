// How game time and the audio clock keep pace with each other.
//
// In a hitch the game is stuck, as when it loads a level, and the mixer runs on. In a stall the output is
// stuck, and the game runs on.
#ifndef BELL_CONTROL_CORE_PACE_H
#define BELL_CONTROL_CORE_PACE_H

#include <bellcote/base.h>

/// All zero is the pace of a new engine.
typedef struct pace {
    uint64_t update_count;
    uint64_t mixed_frame; ///< The audio clock at the last update.
    double usual_seconds; ///< The length of the last frame that was no hitch.
    double hitch_seconds; ///< See bell_kit_get_hitch_seconds.
    uint32_t hitch_count; ///< How many have come in a row.
    /// Game time in frames, which wraps. A long frame counts as a short one, since a browser has no news of
    /// the mixer while the game is stuck.
    uint32_t game_frame;
    uint16_t game_block;   ///< The same in blocks.
    uint32_t still_frames; ///< How much of that the audio clock has stood still for, up to a stall.
    uint32_t lead_frames;  ///< As bell_get_lead_frames gave for this update.
    uint32_t stall_frames; ///< How much of that is a stall.
    bool has_moved;        ///< The audio clock has, in this update.
    bool is_stalled;
    bool is_watched;      ///< A sound has been sent since the opening or the unlock, so the output should be
                          ///< running.
    bool renders_offline; ///< The host's word that its output need not keep pace.
} pace;

/// Compares the clocks, once both have moved in an update. `lead_frames` is bell_get_lead_frames.
void bell_pace_measure(bell_engine *engine, uint32_t lead_frames);

#endif
