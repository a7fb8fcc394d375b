// Dials: game parameters, such as "rpm" or "tension", that drive the sound through curves.
//
// The game sets a number, or names a state such as "grass". The curves and switches of a cue's tree can read
// it: see <bellcote/tree.h>. A dial may also have a list of drives. Each drive passes the number through a
// curve to one target, of one of two sorts:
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
// # A voice's own values
//
// Any voice may have a value of its own for a dial, from its play's `dials` or bell_voice_set_dial. That
// stands in for the dial's in the voice's tree, and in the drives that scale the voice. It eases on the
// voice's clock.
//
// # Sources
//
// A dial with a `source` moves by itself, and the game cannot set it, except for one voice. The dials
// "distance", "age", "speed" and "direction" need no declaring, and a dial of the same name takes the place
// of one. Only a dial of the game's or an LFO can drive a setting.
//
// A source is read once in each update, for the time of the next, and the sound glides there in a straight
// line. So an LFO needs some six updates to a cycle, and a value holds while the game stalls. In a tree, an
// envelope's attack takes its own time, however short that is.
//
// Threads: call these on the game's thread.
#ifndef BELLCOTE_DIAL_H
#define BELLCOTE_DIAL_H

#include <bellcote/effect.h>
#include <bellcote/recipe.h>
#include <bellcote/voice.h>

/// The most drives of one dial.
#define BELL_MAX_DRIVES 1024

/// The most points in one curve.
#define BELL_MAX_CURVE_POINTS 4096

/// The most states of one dial.
#define BELL_MAX_STATES 65536

/// What moves a dial. The numbers never change.
typedef enum bell_dial_source {
    BELL_DIAL_GAME = 0,
    BELL_DIAL_DISTANCE = 1, ///< From the listener to the voice, or 0 if that is not in the world.
    BELL_DIAL_AGE = 2,      ///< Seconds since the voice started, on its bus's clock.
    BELL_DIAL_SPEED = 3,    ///< The length of the voice's velocity.
    /// Degrees from the listener's forward to the voice: 90 on the right, -90 on the left, 180 behind.
    BELL_DIAL_DIRECTION = 4,
    /// A wave from -1 to 1, which begins with each voice. For a setting it begins with the engine.
    BELL_DIAL_LFO = 5,
    /// From 0 to 1 and on to its sustain, from the voice's start, and to 0 from its release. In a tree, a
    /// loop whose gain follows it plays until then.
    BELL_DIAL_ENVELOPE = 6,
} bell_dial_source;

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
    /// Names for the values 0, 1, 2 and so on. A value between two has the state of the nearer.
    const char *const *states;
    const char *state; ///< Its state until the game sets one, in place of `value`.
    uint32_t state_count;
    bell_dial_source source; ///< What moves it.
    bell_wave wave;          ///< Of an LFO. Noise glides to a random value once in each cycle.
    float frequency_hz;      ///< Of an LFO.
    float attack_seconds;    ///< Of an envelope: from 0 to 1.
    float decay_seconds;     ///< Of an envelope: from there to `sustain`.
    float sustain;           ///< Of an envelope: the level that it holds.
    float release_seconds;   ///< Of an envelope: from wherever it is to 0.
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
/// A dial of the same name is replaced, and hands on its value or state if the game has set one. What only
/// the old dial drove goes back as in bell_dial_remove. A drive that takes a delay's time beyond its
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

/// Sets a dial to one of its states, at once. An unknown state fails with BELL_ERROR_NOT_FOUND and names the
/// nearest one.
BELL_API bell_result bell_dial_set_state(bell_engine *engine, const char *name, const char *state);

/// bell_dial_set for one voice. Between a play and the next update, BELL_INHERIT applies the value from the
/// first sample.
BELL_API bell_result bell_voice_set_dial(bell_engine *engine, bell_voice voice, const char *name, float value,
                                         float seconds);

/// bell_dial_set_state for one voice.
BELL_API bell_result bell_voice_set_dial_state(bell_engine *engine, bell_voice voice, const char *name,
                                               const char *state);

/// Takes a voice's own value away, if it has one, so that it follows the dial again.
BELL_API bell_result bell_voice_clear_dial(bell_engine *engine, bell_voice voice, const char *name);

/// A dial's value for a voice, as of the last update: its own, or else the dial's.
BELL_API bell_result bell_voice_get_dial(bell_engine *engine, bell_voice voice, const char *name,
                                         float *value);

/// Fills `info`, whose size the caller has set.
BELL_API bell_result bell_dial_get_info(bell_engine *engine, const char *name, bell_dial_info *info);

/// Writes up to `capacity` names, in byte order, and returns how many dials there are. A name lasts until its
/// dial is replaced or removed.
BELL_API size_t bell_list_dials(const bell_engine *engine, const char **names, size_t capacity);

#endif
