// Snapshots, and the settings that they lay claim to.
#ifndef BELL_CONTROL_MODULATION_SNAPSHOT_H
#define BELL_CONTROL_MODULATION_SNAPSHOT_H

#include "base/pool.h"
#include "base/ramp.h"
#include "base/table.h"

#include <bellcote/snapshot.h>

/// One snapshot's value for one setting.
typedef struct snapshot_claim {
    struct snapshot_record *snapshot;
    struct setting_record *setting;
    struct snapshot_claim *next; ///< On the same setting, by rising priority.
    float value;
} snapshot_claim;

/// A setting that some snapshot names. It is looked up by name whenever it is blended.
typedef struct setting_record {
    snapshot_claim *first_claim;
    bell_setting kind;
    bell_parameter parameter;
    const char *bus, *target; ///< In `key`.
    bell_effect effect;       ///< The one that last had the name.
    uint64_t blend_number;    ///< The store's, when it was last blended.
    size_t key_bytes;
    char key[];
} setting_record;

typedef struct snapshot_record {
    bell_snapshot handle; ///< Null once it has been removed, while it blends out.
    const char *name;
    struct snapshot_record *next;
    int32_t priority;
    ramp weight;
    ramp running;     ///< The fade that goes on while the next is unsent.
    bool is_unsent;   ///< Its fade has yet to reach the settings, so time does not act on it.
    bool is_unheard;  ///< It was made with a weight, which has yet to reach the settings.
    bool has_arrived; ///< Its fade ended in this update.
    uint32_t claim_count;
    snapshot_claim claims[];
} snapshot_record;

/// All zero is an empty store.
typedef struct snapshot_store {
    handle_pool pool;
    id_table names;
    id_table settings; ///< From a key to the address of its record.
    snapshot_record *first;
    uint64_t ramp_frame, blend_number;
    bool is_busy; ///< Some weight is moving, or some snapshot is to be freed.
} snapshot_store;

/// Sets a weight, already checked. A jump reaches the settings at once, and a fade with the next update.
void bell_snapshot_move(bell_engine *engine, snapshot_record *snapshot, float weight, uint32_t frame_count);

/// Withdraws a snapshot's claims, and frees it. It is on no list.
void bell_snapshot_free(bell_engine *engine, snapshot_record *snapshot);

/// Lets time pass, and gives buses and effects their overlays. Called on every update, before they advance.
void bell_snapshots_advance(bell_engine *engine);

void bell_snapshots_destroy(bell_engine *engine);

#endif
