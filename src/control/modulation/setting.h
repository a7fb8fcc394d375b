// Settings, and the layers that lie over the game's value of each. <bellcote/snapshot.h> states their order.
//
// Every layer is a claim in its setting's list. The top override stands in for the game's value, and the
// weighted claims above it come to a share of that value and an offset.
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
    struct setting_claim *next; ///< The one above it.
    const ramp *weight;         ///< Its snapshot's, or NULL for an override.
    const char *owner;          ///< Orders overrides.
    claim_layer layer;
    int32_t priority; ///< Orders snapshots.
    float value;
    bool has_value; ///< An override has none until it is first set.
} setting_claim;

/// A setting that something claims. It is looked up by name whenever it is blended.
typedef struct setting_record {
    setting_claim *first_claim;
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

/// Puts a claim in its place on the setting with these checked names. A second claim of one snapshot fails.
bell_result bell_claim_attach(bell_engine *engine, setting_claim *claim, const bell_snapshot_value *names);

/// Takes a claim off its setting, and frees the setting if that was its last.
void bell_claim_detach(bell_engine *engine, const setting_claim *claim);

#endif
