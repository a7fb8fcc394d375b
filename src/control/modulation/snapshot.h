// Snapshots, and the store of all that lies over settings.
#ifndef BELL_CONTROL_MODULATION_SNAPSHOT_H
#define BELL_CONTROL_MODULATION_SNAPSHOT_H

#include "base/pool.h"
#include "base/table.h"
#include "control/modulation/setting.h"

typedef struct snapshot_record {
    bell_snapshot handle; ///< Null once it has been removed, while it blends out.
    const char *name;
    struct snapshot_record *next;
    claim_layer layer;
    int32_t priority;
    float game_weight; ///< What the game last set. `weight` heads there unless it is overridden.
    bool is_overridden;
    ramp weight;
    ramp running;     ///< The fade that goes on while the next is unsent.
    bool is_unsent;   ///< Its fade has yet to reach the settings, so time does not act on it.
    bool is_unheard;  ///< It was made with a weight, which has yet to reach the settings.
    bool has_arrived; ///< Its fade ended in this update.
    uint32_t claim_count;
    setting_claim claims[];
} snapshot_record;

/// All zero is an empty store.
typedef struct snapshot_store {
    handle_pool pool;
    handle_pool overrides; ///< Of setting_claim.
    id_table names;
    id_table settings; ///< From a key to the address of its record.
    snapshot_record *first;
    uint64_t ramp_frame, blend_number, last_serial;
    bool has_jumps; ///< Some setting `has_jumped`.
    bool is_busy;   ///< Some weight is moving, or some snapshot is to be freed.
} snapshot_store;

/// Sets a weight, already checked. A jump reaches the settings at once, unless they have very many claims. A
/// fade reaches them with the next update.
void bell_snapshot_move(bell_engine *engine, snapshot_record *snapshot, float weight, uint32_t frame_count);

/// Gives what a setting's names stand for its top override, or with none the game's value back. It does
/// nothing if that is how things are. `frame_count` may be BELL_DECLICK.
void bell_setting_follow_override(bell_engine *engine, setting_record *setting, uint32_t frame_count);

/// Withdraws a snapshot's claims, and frees it. It is on no list.
void bell_snapshot_free(bell_engine *engine, snapshot_record *snapshot);

/// Lets time pass, and gives buses and effects their overlays. Called on every update, before they advance.
void bell_snapshots_advance(bell_engine *engine);

void bell_overrides_destroy(bell_engine *engine);

void bell_snapshots_destroy(bell_engine *engine);

#endif
