// What all 3D voices share: the listener, the attenuation profiles and the HRTF. Voices with equal profiles
// share one copy.
#ifndef BELL_CONTROL_SPACE_WORLD_H
#define BELL_CONTROL_SPACE_WORLD_H

#include "base/pool.h"
#include "base/table.h"
#include "control/core/countdown.h"
#include "control/space/spatial_mix.h"
#include "dsp/space/hrtf.h"
#include "wire/slot.h"

typedef struct shared_profile {
    bell_profile value;
    curve_bounds bounds;
    uint32_t reference_count;
    uint64_t id;
} shared_profile;

typedef struct world {
    listener_frame listener;
    bool has_listener;
    bool is_listener_given; ///< The game has set or removed it.
    bool has_changed;       ///< Every 3D voice needs a new placement.
    /// The default profile's curve_bounds have changed, so every voice must be ranked again.
    bool has_new_bounds;
    bell_panning panning;
    shared_profile default_profile;
    handle_pool profiles;
    id_table profile_ids; ///< By value.

    // While the HRTF changes, voices use equal-power panning, since the filter weights of one HRTF mean
    // nothing to another.
    uint32_t hrtf_resource, next_hrtf_resource;
    bool head_is_sent;
    countdown head_wait;
} world;

bell_result bell_world_init(bell_engine *engine);

/// Until the game says where the listener is, a 3D game has it at the origin. A 2D game has none, since its
/// origin is the corner of a map.
void bell_world_set_2d(bell_engine *engine, bool is_2d);

/// Checks a profile and takes a reference to its shared copy. NULL gives the default one.
bell_result bell_profile_acquire(bell_engine *engine, const bell_profile *given, shared_profile **shared);

/// Gives up a reference.
void bell_profile_drop(bell_engine *engine, shared_profile *profile);

/// Changes to another HRTF: without a click if the old one `is_in_use`, and otherwise at once.
bell_result bell_world_set_head(bell_engine *engine, const hrtf_model *model, bool is_in_use);

/// Completes a change of HRTF when its wait is over. Called on every update.
void bell_world_advance(bell_engine *engine);

/// An upper bound on the bytes that bell_world_write appends.
size_t bell_world_packet_bytes(const bell_engine *engine);

/// Appends what changed.
void bell_world_write(bell_engine *engine, wire_packet *packet);

void bell_world_destroy(bell_engine *engine);

#endif
