// Dials: game parameters, such as "rpm" or "tension", that drive the sound through curves.
//
// The game sets a number. What that number does is declared apart from it, in C or in a bank.
#ifndef BELLCOTE_DIAL_H
#define BELLCOTE_DIAL_H

#include <bellcote/effect.h>

/// The most drives of one dial.
#define BELL_MAX_DRIVES 1024

/// The most points in one curve.
#define BELL_MAX_CURVE_POINTS 4096

/// What a curve's output moves. The numbers never change.
typedef enum bell_drive_kind {
    // These scale a voice's own gain or rate, also of voices that start later. Several on one voice multiply.
    BELL_DRIVE_CUE_GAIN = 0, ///< Of every voice of the cue `target`.
    BELL_DRIVE_CUE_RATE = 1,
    BELL_DRIVE_KEY_GAIN = 2, ///< Of every voice that comes to hold the key `target`, until it ends.
    BELL_DRIVE_KEY_RATE = 3,
    BELL_DRIVE_STEM = 4, ///< The gain of the stem `part`, in any track on the music channel `target`.
    // These take a setting over, and hold it against any other change.
    BELL_DRIVE_BUS_VOLUME = 5, ///< Of the bus `target`.
    BELL_DRIVE_EFFECT = 6,     ///< The `parameter`, one that ramps, of the effect `part` on the bus `target`.
    BELL_DRIVE_SNAPSHOT = 7,   ///< The weight of the snapshot `target`.
} bell_drive_kind;

typedef struct bell_curve_point {
    float input, output;
} bell_curve_point;

/// One thing that a dial moves. It holds on to the names: it rests while they name nothing, and acts on
/// whatever takes them next.
typedef struct bell_drive {
    const char *target;
    const char *part;
    /// In rising order of input. Two at one input make a step. Beyond the ends the curve is level.
    const bell_curve_point *points;
    uint32_t point_count;
    bell_drive_kind kind;
    bell_parameter parameter;
    /// Between points the output moves by equal ratios, as suits a frequency. It must stay above 0.
    bell_bool geometric;
} bell_drive;

/// Strings and arrays are copied.
typedef struct bell_dial_options {
    uint32_t size;
    uint32_t drive_count;
    const bell_drive *drives; ///< Each cue, bus, effect and snapshot that they name must exist.
    float value;              ///< To start with. Default 0.
    float ease_seconds;       ///< The usual time for a change. Default 0: by the next update.
} bell_dial_options;

typedef struct bell_dial_info {
    uint32_t size;
    uint32_t drive_count;
    float value;         ///< What it was last set to.
    float audible_value; ///< As of the last update: partway through any easing.
} bell_dial_info;

/// Fills `size` bytes of options with the defaults. Call it through bell_dial_defaults.
BELL_API void bell_dial_options_init(bell_dial_options *options, size_t size);

/// The default options.
static inline bell_dial_options bell_dial_defaults(void) {
    bell_dial_options options;
    bell_dial_options_init(&options, sizeof options);
    return options;
}

/// Declares a dial. One of the same name is replaced, and hands on its value if the game has set one.
BELL_API bell_result bell_dial_declare(bell_engine *engine, const char *name,
                                       const bell_dial_options *options);

/// Removes a dial. Voices go back to their own gain and rate, and settings stay where it left them.
BELL_API bell_result bell_dial_remove(bell_engine *engine, const char *name);

/// Eases a dial to any finite `value` over `seconds`, or with BELL_INHERIT over its own `ease_seconds`. It
/// allocates nothing, and is cheap enough for every frame. An unknown name fails with BELL_ERROR_NOT_FOUND
/// and names the nearest one.
BELL_API bell_result bell_dial_set(bell_engine *engine, const char *name, float value, float seconds);

/// Fills `info`, whose size the caller has set.
BELL_API bell_result bell_dial_get_info(bell_engine *engine, const char *name, bell_dial_info *info);

/// Writes up to `capacity` names, in byte order, and returns how many dials there are. A name lasts until its
/// dial is replaced or removed.
BELL_API size_t bell_list_dials(const bell_engine *engine, const char **names, size_t capacity);

#endif
