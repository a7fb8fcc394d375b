// Snapshots: sets of mix values, such as "underwater", that blend in by weight over the game's own.
//
// A setting is a number in the mix: a bus's volume, trim, wet or dry gain, the gain of a send, or a parameter
// of an effect on a bus. What is heard is the result of these layers, lowest first:
//
// 1. The game's value, from a call, a bank or a preset. The calls that read a setting give this one.
// 2. Dials. While one drives the setting, its curve's output stands in for the game's value.
// 3. Regions. Their values blend in by their weights at the listener.
// 4. Snapshots. Their values blend in by their weights, in rising order of priority.
//
// No layer changes another's value. The game can set its own at any time, and when a layer goes, the rest
// sound exactly as they would have without it. A snapshot's weight is itself a setting, with the first two
// layers. A voice's gain and rate have factors instead, which all multiply: see bell_kit_scale_voice.
//
// A blend is `beneath * (1 - sum of weights) + sum of weight * value`, over the snapshots of one priority
// that name the setting. If their weights sum to more than 1, they share the setting in proportion. The
// regions blend in the same way, all as one priority.
//
// Blending is linear in the value's own unit, frequency included. It has two limits:
//
// - When fades of different lengths act on one setting, the setting holds still from the end of the shorter
//   fade until the next update.
// - An effect's parameter has only one ramp. If the game's value and a weight are both fading, both take the
//   time of whichever was set last. A bus's gains and sends have a ramp for each.
//
// Threads: call these on the game's thread.
#ifndef BELLCOTE_SNAPSHOT_H
#define BELLCOTE_SNAPSHOT_H

#include <bellcote/bus.h>

/// The most values in one snapshot.
#define BELL_MAX_SNAPSHOT_VALUES 65536

/// A set of values and its weight.
typedef struct bell_snapshot {
    uint64_t id;
} bell_snapshot;

/// Something that layers can lie over. The numbers never change.
typedef enum bell_setting {
    BELL_SETTING_VOLUME = 0, ///< A bus's fader.
    BELL_SETTING_TRIM = 1,   ///< As in bell_bus_set_trim.
    BELL_SETTING_WET = 2,    ///< As in bell_bus_set_wet.
    BELL_SETTING_DRY = 3,    ///< As in bell_bus_set_dry.
    BELL_SETTING_SEND = 4,   ///< The gain of a send that the bus has.
    BELL_SETTING_EFFECT = 5, ///< A parameter, of the kind that ramps, of a named effect in the bus's chain.
    BELL_SETTING_WEIGHT = 6, ///< Of the snapshot `target`. Only for bell_kit_add_override.
} bell_setting;

/// A setting, by name, and a value for it. If the bus, send or effect is removed later, the value does
/// nothing until another has that name.
typedef struct bell_snapshot_value {
    const char *bus;    ///< The name of the bus.
    const char *target; ///< The name of the bus that the send goes to, or of the effect. Otherwise ignored.
    bell_setting setting;
    bell_parameter parameter; ///< For BELL_SETTING_EFFECT.
    double value;             ///< A gain from 0 to BELL_MAX_GAIN, or a number in the parameter's range.
} bell_snapshot_value;

/// A snapshot. Strings and arrays are copied.
typedef struct bell_snapshot_options {
    uint32_t size;
    int32_t priority;                  ///< A higher one blends in over a lower one.
    const char *name;                  ///< Unique in the engine, or NULL for none.
    const bell_snapshot_value *values; ///< Each for a different setting, which must exist.
    uint32_t value_count;
    float weight; ///< The weight to start with.
} bell_snapshot_options;

/// A snapshot's state.
typedef struct bell_snapshot_info {
    uint32_t size;
    int32_t priority;
    uint32_t value_count;
    float weight;         ///< What the game last set it to.
    float audible_weight; ///< As of the last update: partway through any fade, or a dial's.
} bell_snapshot_info;

/// Fills `size` bytes of options with the defaults. Call it through bell_snapshot_defaults.
BELL_API void bell_snapshot_options_init(bell_snapshot_options *options, size_t size);

/// The default options.
static inline bell_snapshot_options bell_snapshot_defaults(void) {
    bell_snapshot_options options;
    bell_snapshot_options_init(&options, sizeof options);
    return options;
}

/// Makes a snapshot. `snapshot` may be NULL.
///
/// A setting that does not exist fails with BELL_ERROR_NOT_FOUND. A name that is taken, or two values for one
/// setting, fail with BELL_ERROR_EXISTS. A parameter that does not ramp, or a delay's time beyond its
/// `max_time_seconds`, fails with BELL_ERROR_ARGUMENT.
BELL_API bell_result bell_snapshot_create(bell_engine *engine, const bell_snapshot_options *options,
                                          bell_snapshot *snapshot);

/// Looks a snapshot up. An unknown name fails with BELL_ERROR_NOT_FOUND and names the nearest one.
BELL_API bell_result bell_snapshot_find(bell_engine *engine, const char *name, bell_snapshot *snapshot);

/// Moves the weight, from 0 to 1, over `seconds`. It allocates nothing, and is cheap enough for every frame.
///
/// A fade that will reach the same weight sooner goes on. While a dial drives the weight, this one is kept
/// for when the dial goes.
BELL_API bell_result bell_snapshot_set_weight(bell_engine *engine, bell_snapshot snapshot, float weight,
                                              float seconds);

/// Fills `info`, whose size the caller has set.
BELL_API bell_result bell_snapshot_get_info(bell_engine *engine, bell_snapshot snapshot,
                                            bell_snapshot_info *info);

/// A snapshot's name, which lasts as long as it does, or NULL if it has none or the handle is stale.
BELL_API const char *bell_snapshot_get_name(const bell_engine *engine, bell_snapshot snapshot);

/// Writes up to `capacity` snapshots, and returns how many there are. Regions' values are not among them.
BELL_API size_t bell_list_snapshots(const bell_engine *engine, bell_snapshot *snapshots, size_t capacity);

/// Blends a snapshot out over `seconds`. Its handle is stale, and its name free, at once.
BELL_API bell_result bell_snapshot_remove(bell_engine *engine, bell_snapshot snapshot, float seconds);

#endif
