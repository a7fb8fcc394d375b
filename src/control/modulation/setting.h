// Settings, and the layers that lie over the game's value of each. <bellcote/snapshot.h> states their order.
//
// Every layer is a claim in one of its setting's two lists. The top override stands in for the game's value,
// and the weighted claims above it come to a share of that value and an offset.
#ifndef BELL_CONTROL_MODULATION_SETTING_H
#define BELL_CONTROL_MODULATION_SETTING_H

#include "base/ramp.h"

#include <bellcote/snapshot.h>

/// Lowest first.
typedef enum claim_layer {
    LAYER_OVERRIDE, ///< Dials, and other kits' overrides.
    LAYER_UNDERLAY, ///< Regions, and other kits' underlays.
    LAYER_SNAPSHOT,
} claim_layer;

/// One value for one setting.
typedef struct setting_claim {
    struct setting_record *setting;
    struct setting_claim *next, **link; ///< `link` points to it, or is NULL while it is in no list.
    uint64_t serial;                    ///< Counts overrides and snapshots, to order those that tie.
    const ramp *weight;                 ///< Its snapshot's, or NULL for an override.
    const char *owner;                  ///< Orders overrides.
    claim_layer layer;
    int32_t priority; ///< Orders snapshots.
    float value;
} setting_claim;

/// Claims come and go in constant time, because a list is sorted only when its order is needed.
typedef struct claim_list {
    setting_claim *first;
    bool is_unsorted;
} claim_list;

/// A setting that something claims. It is looked up by name whenever it is blended.
typedef struct setting_record {
    claim_list
        overrides;       ///< Those that have been set, highest first. The first is right even while unsorted.
    claim_list weighted; ///< Lowest first. Read it through bell_setting_weighted.
    uint32_t claim_count; ///< With the overrides that have yet to be set.
    bool has_jumped;      ///< A weight has jumped, and the next update is to blend it.
    uint64_t newest_serial;
    bell_setting kind;
    bell_parameter parameter;
    const char *bus, *target; ///< In `key`.
    bell_effect effect;       ///< The one that last had the name.
    uint64_t blend_number;    ///< The store's, when it was last blended.
    size_t key_bytes;
    char key[];
} setting_record;

/// Checks that the names in `value` stand for a setting that can glide. Its number is not read.
bell_result bell_setting_check_names(bell_engine *engine, const bell_snapshot_value *value);

/// Checks the names, and that a snapshot could blend the setting to the number.
bell_result bell_setting_check_value(bell_engine *engine, const bell_snapshot_value *value);

/// The setting with these checked names, or NULL if nothing claims it.
setting_record *bell_setting_find(const bell_engine *engine, const bell_snapshot_value *names);

/// The value of a setting's top override, or NULL if the game's value counts. `setting` may be NULL.
const float *bell_setting_override(const setting_record *setting);

/// The lowest of a setting's weighted claims, from which the rest follow in order, or NULL.
const setting_claim *bell_setting_weighted(setting_record *setting);

/// Puts a claim on the setting with these checked names. A second claim of one snapshot fails.
bell_result bell_claim_attach(bell_engine *engine, setting_claim *claim, const bell_snapshot_value *names);

/// Makes an attached claim count, unless it does already. An override does not until it is first set.
void bell_claim_enter(setting_claim *claim);

/// Makes a claim cease to count, if it did.
void bell_claim_withdraw(setting_claim *claim);

/// Takes a claim off its setting, and frees the setting if that was its last.
void bell_claim_detach(bell_engine *engine, setting_claim *claim);

#endif
