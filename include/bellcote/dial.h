// Dials: game parameters, such as "rpm" or "tension", that drive the sound through curves.
//
// The game sets a number. What that number does is declared apart from it, in C or in a bank, as a list of
// drives. Each drive passes the number through a curve to one target, of one of two sorts:
//
// - The gain or rate of voices. The output multiplies the voice's own value, the game's bell_voice_set_scale,
//   and the outputs of other drives. A voice that starts later is scaled from its first frame.
// - A setting: anything that a snapshot can set, or a snapshot's weight. The output stands in for the game's
//   value, which is kept, and regions and snapshots blend over it. <bellcote/snapshot.h> gives the order. Of
//   two dials on one setting the later name in byte order counts, and of one dial's drives the later.
//
// A dial eases in a straight line in game time, and the sound glides between updates. An ease that is set
// in a long frame, such as one that loads a level, begins when that frame ends.
//
// Threads: call these on the game's thread.
#ifndef BELLCOTE_DIAL_H
#define BELLCOTE_DIAL_H

#include <bellcote/effect.h>

/// The most drives of one dial.
#define BELL_MAX_DRIVES 1024

/// The most points in one curve.
#define BELL_MAX_CURVE_POINTS 4096

/// What a curve's output moves. The numbers never change.
typedef enum bell_drive_kind {
    BELL_DRIVE_CUE_GAIN = 0,   ///< Scales the gain of every voice of the cue `target`.
    BELL_DRIVE_CUE_RATE = 1,   ///< Likewise its rate.
    BELL_DRIVE_KEY_GAIN = 2,   ///< Scales the gain of each voice that gets the key `target`, until it ends.
    BELL_DRIVE_KEY_RATE = 3,   ///< Likewise its rate.
    BELL_DRIVE_STEM = 4,       ///< Scales the stem `part`, in any track on the music channel `target`.
    BELL_DRIVE_BUS_VOLUME = 5, ///< The volume of the bus `target`.
    BELL_DRIVE_EFFECT = 6,     ///< The `parameter`, one that ramps, of the effect `part` on the bus `target`.
    BELL_DRIVE_SNAPSHOT = 7,   ///< The weight of the snapshot `target`.
    BELL_DRIVE_BUS_TRIM = 8,   ///< The trim of the bus `target`.
    BELL_DRIVE_BUS_WET = 9,    ///< The wet gain of the bus `target`.
    BELL_DRIVE_BUS_DRY = 10,   ///< The dry gain of the bus `target`.
    BELL_DRIVE_SEND = 11,      ///< The gain of the send from the bus `target` to the bus `part`.
} bell_drive_kind;

/// The output at one value of the dial. A gain is from 0 to BELL_MAX_GAIN, a rate from 0.001 to 64, a weight
/// from 0 to 1, and an effect's parameter within its range.
typedef struct bell_curve_point {
    float input, output;
} bell_curve_point;

/// One thing that a dial moves, by name. If the target is removed later, the drive does nothing until another
/// has that name.
typedef struct bell_drive {
    const char *target; ///< See bell_drive_kind.
    const char *part;   ///< The stem, effect or bus sent to. Otherwise ignored.
    /// In rising order of input. Two at one input make a step. Beyond the ends the curve is level.
    const bell_curve_point *points;
    uint32_t point_count;
    bell_drive_kind kind;
    bell_parameter parameter; ///< For BELL_DRIVE_EFFECT.
    /// Between points the output moves by equal ratios, as suits a frequency. It must stay above 0.
    bell_bool geometric;
} bell_drive;

/// A dial and its drives. Strings and arrays are copied.
typedef struct bell_dial_options {
    uint32_t size;
    uint32_t drive_count;
    const bell_drive *drives; ///< Each cue, bus, send, effect and snapshot that they name must exist.
    float value;              ///< Its value until the game sets one.
    float ease_seconds;       ///< The usual time for a change. 0 is by the next update.
} bell_dial_options;

/// A dial's state.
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

/// Declares a dial. It acts from the next update.
///
/// A dial of the same name is replaced, and hands on its value if the game has set one. What only the old
/// dial drove goes back as in bell_dial_remove. A drive that takes a delay's time beyond its
/// `max_time_seconds` raises that limit, as bell_effect_set would.
BELL_API bell_result bell_dial_declare(bell_engine *engine, const char *name,
                                       const bell_dial_options *options);

/// Removes a dial. At the next update its factors leave the voices, and each setting that it drove glides to
/// the next dial's output or to the value that the game last set. A fade of the game's is not resumed
/// partway.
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
