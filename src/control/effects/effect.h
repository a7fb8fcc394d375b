// Effects' records, and edits to them in two steps: prepare, which may fail, and commit, which cannot.
#ifndef BELL_CONTROL_EFFECTS_EFFECT_H
#define BELL_CONTROL_EFFECTS_EFFECT_H

#include "control/effects/chain.h"
#include "effects/effect.h"

/// What snapshots do to a parameter: render gets its explicit value times `share`, plus `offset`.
typedef struct effect_overlay {
    float share, offset;
} effect_overlay;

/// The overlay that changes nothing.
#define BELL_NO_OVERLAY ((effect_overlay){1, 0})

typedef struct effect_record {
    bell_effect handle; ///< Null once it has been removed, while its tail rings out.
    chain_record *chain;
    bell_effect_options
        *options; ///< The explicit settings, with their strings and arrays, in one allocation.
    uint32_t group, member_count;
    /// A description of its bus made it, so the next may take it away. Otherwise it is the game's.
    bool is_described;
    bool is_duck;               ///< bell_bus_duck made it.
    uint32_t response_resource; ///< Of the samples that a convolution was built from.
    effect_response response;   ///< Their shape, without the samples.
    // These go by the rows of the type's table of parameters.
    uint32_t changed_bits; ///< Which of `changes` are to be sent.
    wire_change changes[MAX_EFFECT_PARAMETERS];
    effect_overlay overlays[MAX_EFFECT_PARAMETERS];
    uint32_t overridden_bits; ///< Which of `overrides` stand in for the game's values.
    float overrides[MAX_EFFECT_PARAMETERS];
} effect_record;

/// A prepared change to one effect, or a new one.
typedef struct effect_edit {
    effect_record *effect;
    bell_effect_options *options; ///< NULL to leave the effect as it is, but for any `side_chain`.
    chain_record *side_chain;
    uint32_t resource; ///< Of a new state, or 0 if ramps will do.
    size_t byte_count; ///< What that has taken from the budget.
    user_lease *lease; ///< For that state. It is new if it has no members.
    uint32_t response_resource;
    effect_response response;
    bool widens;            ///< It would make a mono signal stereo.
    bool is_first_listener; ///< It gave `side_chain` its output resource.
} effect_edit;

/// A prepared replacement of a whole chain.
typedef struct chain_edit chain_edit;

/// Who replaces a chain.
typedef enum chain_author {
    CHAIN_BY_GAME,
    CHAIN_BY_DESCRIPTION, ///< The effects that the game added stay, and are paired only by name.
} chain_author;

/// The record of a handle. A NULL engine is refused.
bell_result bell_effect_resolve(bell_engine *engine, bell_effect effect, effect_record **record);

/// Checks `given` and builds all that it needs, for `effect`, or for a new effect at the end of `chain` if
/// that is NULL. Commit or abandon it before the call returns.
bell_result bell_effect_prepare(bell_engine *engine, chain_record *chain, effect_record *effect,
                                const bell_effect_options *given, const bus_finder *finder,
                                effect_edit *edit);

/// The part of that which finds the bus that an effect listens to.
bell_result bell_effect_prepare_side_chain(bell_engine *engine, const bus_finder *finder, const char *bus,
                                           effect_edit *edit);

/// Applies an edit, with ramps and fades of `frame_count`. The chain must have room for a member.
void bell_effect_commit(bell_engine *engine, const effect_edit *edit, uint32_t frame_count);

void bell_effect_abandon(bell_engine *engine, const effect_edit *edit);

/// Fails, and says that `what` does not fit, unless `max_effect_bytes` has room.
bell_result bell_effects_check_budget(bell_engine *engine, const char *what, uint64_t byte_count);

/// Gives a state, which may be 0, back to the allocator and its bytes to the budget.
void bell_effect_free_state(bell_engine *engine, uint32_t resource, size_t byte_count);

/// The member that is not leaving, of an effect that has not been removed.
chain_member *bell_effect_current(const effect_record *effect);

/// Gives a member that has never been heard a new state, for its chain's present channels.
bell_result bell_effect_rebuild(bell_engine *engine, chain_member *member);

/// Sets the explicit value, already checked, of a parameter that ramps.
void bell_effect_change(bell_engine *engine, effect_record *effect, bell_parameter parameter, float value,
                        uint32_t frame_count);

/// Sets the overlay of a parameter that ramps. One that the effect's type lacks is ignored.
void bell_effect_set_overlay(bell_engine *engine, effect_record *effect, bell_parameter parameter,
                             effect_overlay overlay, uint32_t frame_count);

/// What lies over a parameter. BELL_NO_OVERLAY for one that the effect's type lacks.
effect_overlay bell_effect_overlay(const effect_record *effect, bell_parameter parameter);

/// Has a parameter that ramps follow `*override` in place of the game's value, or with NULL the game's value
/// again. One that the effect's type lacks is ignored.
void bell_effect_set_override(bell_engine *engine, effect_record *effect, bell_parameter parameter,
                              const float *override, uint32_t frame_count);

/// Takes an effect out of its chain, and makes its handle stale.
void bell_effect_dismiss(bell_engine *engine, effect_record *effect, uint32_t frame_count);

/// Makes an effect's handle stale, and leaves it running.
void bell_effect_forget_handle(bell_engine *engine, effect_record *effect);

/// Frees a record that no member needs.
void bell_effect_free(bell_engine *engine, effect_record *effect);

/// Prepares to make `chain`, which may be NULL if `count` is 0, the effects in the game's array. An effect
/// stays, with its handle and state, if one of `options` has its name; those without names are paired by
/// type, in order. The chain may be of a bus that is not yet in the graph: if that is then dropped, abandon
/// every edit first, and then free its chain.
bell_result bell_chain_prepare(bell_engine *engine, chain_record *chain, chain_author author,
                               const bell_effect_options *options, size_t count, const bus_finder *finder,
                               chain_edit **edit);

/// Applies an edit, with ramps and fades of `frame_count`, and frees it. NULL is allowed.
void bell_chain_commit(bell_engine *engine, chain_edit *edit, uint32_t frame_count);

/// Frees an edit without applying it. NULL is allowed.
void bell_chain_abandon(bell_engine *engine, chain_edit *edit);

// The bodies of the public calls of these names on a bus and on a voice. `chain` may be NULL unless there is
// an effect to put in it.

bell_result bell_chain_add_effect(bell_engine *engine, chain_record *chain,
                                  const bell_effect_options *options, bell_effect *handle);

bell_result bell_chain_set_effects(bell_engine *engine, chain_record *chain,
                                   const bell_effect_options *effects, size_t count, float seconds);

bell_result bell_chain_list_effects(bell_engine *engine, const chain_record *chain, bell_effect *effects,
                                    size_t capacity, size_t *count);

#endif
