// What the parts of the validator share.
//
// The parts run from the top of control down. Each counts the references that its objects hold, so a later
// one can compare its own objects' counts with the truth.
#ifndef BELL_CONTROL_VALIDATE_VALIDATION_H
#define BELL_CONTROL_VALIDATE_VALIDATION_H

#include "control/engine.h"

/// An invariant that does not hold, or NULL.
typedef const char *violation;

/// Returns `invariant` from the calling function unless `condition` holds.
#define REQUIRE(condition, invariant)                                                                        \
    do {                                                                                                     \
        if (!(condition))                                                                                    \
            return invariant;                                                                                \
    } while (0)

/// Returns from the calling function if `call` finds a violation.
#define CHECK(call)                                                                                          \
    do {                                                                                                     \
        const violation found = (call);                                                                      \
        if (found)                                                                                           \
            return found;                                                                                    \
    } while (0)

/// From an object's address to the number of pointers to it that have been seen.
typedef id_table reference_counts;

typedef struct validation {
    const bell_engine *engine;
    bell_allocator scratch;
    reference_counts cues, clip_records, contents, origins, profiles;
    uint32_t bus_user_counts[WIRE_MAX_BUSES];
    uint32_t cue_instance_count, named_clip_count, awaited_clip_count, default_head_count;
    uint32_t chain_count, effect_count, leaving_count, tap_count, claim_count;
    size_t tap_report_bytes;
    uint64_t effect_bytes;
    uint64_t clip_bytes;    ///< What the owners that have been seen took from the budget.
    bool *is_accounted_for; ///< By the id of a resource: an owner or a list has it.
} validation;

/// Checks one object. `number` is its handle's id in a pool, or its count in reference_counts.
typedef violation object_check(validation *run, const void *object, uint64_t number);

// containers.c

/// Checks a pool's own records, and then each item.
violation bell_validate_pool(validation *run, const handle_pool *pool, object_check *check);

/// Checks that each of a table's keys can be found. Their owners check the ids.
violation bell_validate_table(const id_table *table);

/// Counts the pointer that lies at `field`, unless it is NULL. The field must outlast the run.
violation bell_count_reference(validation *run, reference_counts *counts, const void *field);

/// The count of an object, which is 0 if nothing points to it.
uint64_t bell_references_to(const reference_counts *counts, const void *object);

/// Checks each object that has been counted.
violation bell_validate_counted(validation *run, const reference_counts *counts, object_check *check);

// core.c

/// Notes that an object owns a resource.
violation bell_validate_owned(validation *run, uint32_t id, resource_kind kind);

violation bell_validate_countdown(const validation *run, const countdown *wait);

// The inserts of one bus or voice.

violation bell_validate_chain_of(validation *run, const inserts *holder, uint32_t bus_resource);
violation bell_validate_taps_of(validation *run, const inserts *holder);

// The parts, in the order in which they run.

violation bell_validate_core(validation *run);
violation bell_validate_voices(validation *run);
violation bell_validate_slots(validation *run);
violation bell_validate_streams(validation *run);
violation bell_validate_trees(validation *run);
violation bell_validate_cues(validation *run);
violation bell_validate_buses(validation *run);
violation bell_validate_taps(validation *run);
violation bell_validate_effects(validation *run);
violation bell_validate_modulation(validation *run);
violation bell_validate_markers(validation *run);
violation bell_validate_space(validation *run);
violation bell_validate_ranking(validation *run);
violation bell_validate_clips(validation *run);
violation bell_validate_no_leaks(validation *run);

#endif
