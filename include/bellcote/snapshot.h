// Snapshots: sets of mix values, such as "underwater", that blend in by weight over the explicit settings.
//
// A setting is `explicit * (1 - sum of weights) + sum of weight * value`, over the snapshots that name it. If
// their weights sum to more than 1, they share it in proportion. Snapshots of a higher priority blend in the
// same way over the result. The explicit settings are never touched, so at weight 0 they are back exactly.
#ifndef BELLCOTE_SNAPSHOT_H
#define BELLCOTE_SNAPSHOT_H

#include <bellcote/bus.h>

/// The most values in one snapshot.
#define BELL_MAX_SNAPSHOT_VALUES 65536

/// A set of values and its weight.
typedef struct bell_snapshot {
    uint64_t id;
} bell_snapshot;

/// Something on a bus that a snapshot can set. The numbers never change.
typedef enum bell_setting {
    BELL_SETTING_VOLUME = 0,
    BELL_SETTING_TRIM = 1,
    BELL_SETTING_WET = 2,
    BELL_SETTING_DRY = 3,
    BELL_SETTING_SEND = 4,   ///< The gain of a send that the bus has.
    BELL_SETTING_EFFECT = 5, ///< A parameter, of the kind that ramps, of a named effect in the bus's chain.
} bell_setting;

/// One value of a snapshot. It holds on to the names: it rests while they name nothing, and acts on whatever
/// takes them next.
typedef struct bell_snapshot_value {
    const char *bus;
    const char *target; ///< The name of the bus that the send goes to, or of the effect. Otherwise ignored.
    bell_setting setting;
    bell_parameter parameter; ///< For BELL_SETTING_EFFECT.
    double value;
} bell_snapshot_value;

/// Strings and arrays are copied.
typedef struct bell_snapshot_options {
    uint32_t size;
    int32_t priority;                  ///< Default 0.
    const char *name;                  ///< Unique, and up to 255 bytes. Default NULL: it has none.
    const bell_snapshot_value *values; ///< Each for a different setting, which must exist.
    uint32_t value_count;
    float weight; ///< To start with, from 0 to 1. Default 0.
} bell_snapshot_options;

typedef struct bell_snapshot_info {
    uint32_t size;
    int32_t priority;
    uint32_t value_count;
    float weight;         ///< What it was last set to.
    float audible_weight; ///< As of the last update: partway through any fade.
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
BELL_API bell_result bell_snapshot_create(bell_engine *engine, const bell_snapshot_options *options,
                                          bell_snapshot *snapshot);

/// Looks a snapshot up. An unknown name fails with BELL_ERROR_NOT_FOUND and names the nearest one.
BELL_API bell_result bell_snapshot_find(bell_engine *engine, const char *name, bell_snapshot *snapshot);

/// Moves the weight, from 0 to 1, over `seconds`; a fade that will get there sooner goes on. It allocates
/// nothing, and is cheap enough for every frame.
BELL_API bell_result bell_snapshot_set_weight(bell_engine *engine, bell_snapshot snapshot, float weight,
                                              float seconds);

/// Fills `info`, whose size the caller has set.
BELL_API bell_result bell_snapshot_get_info(bell_engine *engine, bell_snapshot snapshot,
                                            bell_snapshot_info *info);

/// A snapshot's name, which lasts as long as it does, or NULL if it has none or the handle is stale.
BELL_API const char *bell_snapshot_get_name(const bell_engine *engine, bell_snapshot snapshot);

/// Writes up to `capacity` snapshots, and returns how many there are.
BELL_API size_t bell_list_snapshots(const bell_engine *engine, bell_snapshot *snapshots, size_t capacity);

/// Blends a snapshot out over `seconds`. Its handle is stale, and its name free, at once.
BELL_API bell_result bell_snapshot_remove(bell_engine *engine, bell_snapshot snapshot, float seconds);

#endif
