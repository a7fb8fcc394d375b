// The ordered chains of effects on buses and voices, and what is sent to render about them.
//
// A chain is a list of members, each one DSP state that render runs. An effect usually has one member. When a
// change needs a new state, the old member stays in the chain until its tail has rung out, or for
// BELL_MAX_TAIL_SECONDS.
#ifndef BELL_CONTROL_EFFECTS_CHAIN_H
#define BELL_CONTROL_EFFECTS_CHAIN_H

#include "base/pool.h"
#include "control/core/countdown.h"
#include "control/core/inserts.h"
#include "control/effects/lease.h"
#include "wire/effect.h"

struct effect_record;

/// One state in render. An effect has one that is current, and any that it replaced while they ring out.
typedef struct chain_member {
    struct effect_record *effect;
    wire_member wire;
    bell_effect_type type;
    size_t byte_count; ///< Its part of `max_effect_bytes`.
    user_lease *lease; ///< NULL unless it is a custom effect's.
    bool is_sent;
    countdown leaving; ///< Once it has been removed: the time until its tail has surely ended.
} chain_member;

/// The chain on one bus or voice.
typedef struct chain_record {
    const inserts *holder;
    uint32_t bus_resource; ///< Of the bus that runs it, or 0 on a voice.
    BELL_ARRAY(chain_member) members;
    uint32_t resource;
    uint32_t output_resource;     ///< Where a bus leaves its output for side chains, once one has asked.
    uint32_t input_channel_count; ///< 0 while its voice's clip is loading.
    uint32_t channel_count;       ///< That the effects process.
    uint32_t
        /// How many of those are passed on to the panner. It is more than the input has once an effect widens
        /// it.
        heard_channel_count;
    bool is_connected; ///< It is a voice's and has had an effect, so the slot runs it.
    uint32_t index;    ///< In the store.
    bool spreads_mono; ///< Its voice is mono, and is processed as a pair so that an effect can widen it.
    bool is_rearranged, has_new_values, has_tail_ratio;
    float tail_ratio; ///< What its tails are yet to be scaled by.
} chain_record;

/// Looks up the bus that a side chain names, and gives its chain, which is made if need be.
typedef struct bus_finder {
    bell_result (*find)(bell_engine *engine, void *user, const char *name, chain_record **chain);
    void *user;
    bool (*has)(void *user, const char *name); ///< Whether there is such a bus. Only a description's has it.
} bus_finder;

/// All zero but for `buses` is an empty store.
typedef struct effect_store {
    handle_pool pool;
    BELL_ARRAY(chain_record *) chains;
    bus_finder buses;    ///< Among the engine's buses as they stand.
    uint64_t byte_count; ///< Of all the chains and members, and of the edits that are prepared.
    lease_queue ended_leases;
    uint32_t last_group, leaving_count;
    bool has_changes;
    bool has_new_side_chains; ///< The side chains may have changed. The buses clear it.
} effect_store;

/// What a chain itself takes of `max_effect_bytes`. Buses are few, but any number of voices can have one.
static inline uint64_t bell_chain_own_bytes(uint32_t bus_resource) {
    return bus_resource ? 0 : WIRE_CHAIN_BYTES;
}

/// Gives a set of inserts a chain if it has none. An empty one changes nothing.
bell_result bell_chain_need(bell_engine *engine, inserts *holder, uint32_t bus_resource,
                            uint32_t input_channel_count);

/// Fits the effects that a waiting voice was given to the channels that its clip turns out to have. `chain`
/// may be NULL. After a failure the voice must end.
bell_result bell_chain_fit_input(bell_engine *engine, chain_record *chain, uint32_t input_channel_count);

/// Makes sure that `count` more members can be inserted.
bell_result bell_chain_reserve(bell_engine *engine, chain_record *chain, uint32_t count);

/// Inserts a member for which room was reserved.
void bell_chain_insert(bell_engine *engine, chain_record *chain, uint32_t index, chain_member member);

/// Fades a member's input out, and lets it ring for `tail_frames` more or the most that a tail may. It stays
/// in the array until the next update.
void bell_chain_dismiss(bell_engine *engine, chain_record *chain, chain_member *member, uint32_t fade_frames,
                        uint32_t tail_frames);

/// Has a member that is leaving fade away at once, with its tail.
void bell_chain_cut_short(bell_engine *engine, chain_record *chain, chain_member *member,
                          uint32_t fade_frames);

/// Marks the chain's members to be sent again.
void bell_chain_touch(bell_engine *engine, chain_record *chain);

/// Has render told that the chain's voice was paused or resumed, even if it has no slot. `chain` may be NULL.
void bell_chain_follow_pause(bell_engine *engine, chain_record *chain);

/// Scales the tails in a chain along with its input, which falls in a block or rises smoothly. `chain` may be
/// NULL.
void bell_chain_scale_tails(bell_engine *engine, chain_record *chain, float ratio);

/// Tells the chain's owner and the buses that its effects, or their names or side chains, have changed.
void bell_chain_announce(bell_engine *engine, const chain_record *chain);

/// Lists the effects in order, and returns how many. `chain` may be NULL.
uint32_t bell_chain_list(const chain_record *chain, struct effect_record *effects[BELL_MAX_EFFECTS]);

/// The effect of that name, or NULL. `chain` may be NULL.
struct effect_record *bell_chain_find(const chain_record *chain, const char *name);

/// Moves an effect to `index` in the order of bell_chain_list.
void bell_chain_move(bell_engine *engine, struct effect_record *effect, uint32_t index);

/// Whether an effect in `chain` has the bus of `source` as its side chain. Either may be NULL. A side chain
/// is heard one block late, so it puts no demands on the order of buses and cannot make a cycle. If its bus
/// is freed all the same, it hears silence.
bool bell_chain_listens_to(const chain_record *chain, const chain_record *source);

/// Frees a chain and its effects, along with its owner: the next packet must end render's use of it.
/// NULL is allowed.
void bell_chain_free(bell_engine *engine, chain_record *chain);

/// Removes the members whose tails have ended. Called on every update.
void bell_chains_advance(bell_engine *engine);

/// An upper bound on the bytes that bell_chains_write appends.
size_t bell_chains_packet_bytes(const bell_engine *engine);

/// Appends what changed.
void bell_chains_write(bell_engine *engine, wire_packet *packet);

/// Releases what the game gave every custom effect, for an engine that cannot be freed. Render must have
/// stopped.
void bell_chains_abandon(bell_engine *engine);

/// Frees the store, after the voices and buses have freed their chains.
void bell_chains_destroy(bell_engine *engine);

#endif
