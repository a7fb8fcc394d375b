// Copies the sound at a point of a voice or bus into reports.
#ifndef BELL_RENDER_TAP_H
#define BELL_RENDER_TAP_H

#include "dsp/space/speakers.h"
#include "render/mixer.h"
#include "wire/tap.h"

/// Every tap in the mixer. It starts all zero.
typedef struct tap_list {
    uint64_t seen_frame; ///< Control has all that came before.
    uint32_t count;      ///< Numbers from here on have no tap.
    wire_tap *by_number[BELL_MAX_TAPS];
} tap_list;

/// Applies a WIRE_TAPS command.
void bell_taps_apply(mixer *mix, const wire_command *command);

/// Gives a block of planar channels, times `gain`, to the taps before or after the effects.
void bell_taps_listen(mixer *mix, tap_set *taps, bool is_after_effects, const float *samples,
                      speaker_layout layout, float gain);

/// Gives silence to every tap that was not written in this block.
void bell_taps_finish_block(mixer *mix);

/// Writes the taps' section of a report, and returns its length in bytes.
uint32_t bell_taps_report(mixer *mix, void *section);

#endif
