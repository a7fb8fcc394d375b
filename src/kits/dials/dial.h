// The dials' drives. The engine has their values.
#ifndef BELL_KITS_DIALS_DIAL_H
#define BELL_KITS_DIALS_DIAL_H

#include "base/curve.h"
#include "kits/common/name_map.h"

#include <bellcote/bellcote.h>

typedef struct dial_drive {
    bell_drive given;       ///< With copies of what it points to. A stem has become the gain of its key.
    bell_override override; ///< Null if it scales voices.
} dial_drive;

/// In one allocation with its drives, curves and names.
typedef struct driving_dial {
    const char *name;
    struct driving_dial *next_retired;
    bool has_outputs; ///< An update has seen it.
    bool is_retired;
    uint32_t drive_count;
    dial_drive drives[];
} driving_dial;

/// A drive's hold on a voice. It outlasts the voice's hold on its key, so a fading voice does not jump.
typedef struct dial_binding {
    bell_voice voice;
    const driving_dial *dial; ///< It may be retired, until the next update sets the voice back.
    uint32_t drive_index;
} dial_binding;

typedef struct dial_state {
    name_map dials;
    /// Replaced or removed since the last update. Their overrides stay until their successors' are set.
    driving_dial *retired;
    double time_seconds;               ///< Of the last update.
    BELL_ARRAY(dial_binding) bindings; ///< Between updates: each once, and in order of voice.
    BELL_ARRAY(bell_voice) voices;     ///< Room to list a cue's.
} dial_state;

static inline curve_view bell_drive_curve(const bell_drive *drive) {
    return (curve_view){.points = drive->points,
                        .count = drive->point_count,
                        .shape = drive->geometric ? BELL_SHAPE_GEOMETRIC : BELL_SHAPE_LINEAR};
}

/// Whether a drive scales voices. The others override a setting.
static inline bool bell_drive_scales_voices(const bell_drive *drive) {
    return drive->kind <= BELL_DRIVE_STEM;
}

/// Removes a dial's overrides over `seconds`, and frees it.
void bell_dial_free(bell_engine *engine, driving_dial *dial, float seconds);

/// Frees the retired dials in that way.
void bell_dials_free_retired(bell_engine *engine, dial_state *dials, float seconds);

/// Whether a dial has this name. It leaves the last error alone.
bool bell_dial_exists(const bell_engine *engine, const char *name);

/// Checks all of a drive but that its target exists.
bell_result bell_drive_check(bell_engine *engine, const bell_drive *drive);

/// The handler of BELL_EVENT_UPDATE, and of BELL_EVENT_RANKED for voices that later handlers have started.
void bell_dials_update(bell_engine *engine, const bell_event *event, void *state);

#endif
