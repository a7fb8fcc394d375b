// The values of dials. Trees read them here, and the kit in kits/dials/ has their drives.
//
// A record is made for any name that something refers to, declared or not, so that a dial can come and go
// beneath the trees and voices that use it.
#ifndef BELL_CONTROL_DIALS_DIAL_H
#define BELL_CONTROL_DIALS_DIAL_H

#include "base/table.h"

#include <bellcote/dial.h>

/// A straight line in game time.
typedef struct dial_motion {
    double audible_value, seconds_left;
    float value;
    bool has_been_set;
    bool is_new; ///< It was set since the last update.
} dial_motion;

typedef struct dial_record {
    uint32_t reference_count;
    bool is_declared;
    bool is_built_in;          ///< Its name works with no declaration.
    bell_dial_options options; ///< Its `states` are the record's own, and it has no `drives`.
    id_table states;           ///< From a state's name to its value plus 1.
    dial_motion motion;
    char name[];
} dial_record;

/// One voice's own value, which eases as a function of its age.
typedef struct voice_dial {
    dial_record *dial;
    float from, to;
    double start_seconds, seconds;
} voice_dial;

/// What a dial is read for: a voice, a play that has yet to make one, or with all zero a setting.
typedef struct dial_subject {
    bool is_voice, is_placed, is_released;
    const voice_dial *own;
    const bell_dial_value *given; ///< Of a play.
    uint32_t own_count, given_count;
    bell_vec3 position, velocity;
    double age_seconds, release_seconds;
    double ahead_seconds; ///< What time moves is read this far ahead, for a glide to arrive on time.
    uint64_t seed;
} dial_subject;

/// All zero is an empty store.
typedef struct dial_store {
    id_table records;  ///< From a name to the address of its record.
    id_table declared; ///< The same, of those that are declared.
    double time;       ///< The game time up to which they have eased.
    uint64_t update_count;
    uint64_t generation; ///< Counts declarations and removals.
    bool has_moving;     ///< This update has read one that time moves.
    /// Called when a dial's states are about to be numbered anew, as in `states`.
    void (*on_new_states)(bell_engine *engine, const dial_record *dial, const id_table *states);
} dial_store;

/// The record of an id in one of the store's tables, or NULL for 0.
static inline dial_record *bell_dial_record_at(uint64_t address) {
    return (dial_record *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr): the ids are addresses
}

static inline bool bell_dial_exists_now(const dial_record *dial) {
    return dial->is_declared || dial->is_built_in;
}

/// Gives a name's record, with a reference, and makes it if there is none.
bell_result bell_dial_refer(bell_engine *engine, const char *name, dial_record **dial);

/// Gives up a reference. NULL is allowed.
void bell_dial_drop(bell_engine *engine, dial_record *dial);

/// The record of a dial that is declared or built in, with no reference. A NULL engine is refused.
bell_result bell_dial_resolve(bell_engine *engine, const char *name, dial_record **dial);

/// Fails with BELL_ERROR_NOT_FOUND, and names the nearest dial.
bell_result bell_dial_fail_unknown(bell_engine *engine, const char *name);

/// The value of one of a dial's states.
bell_result bell_dial_find_state(bell_engine *engine, dial_record *dial, const char *state, float *value);

/// The state that a value stands for, or NULL.
const char *bell_dial_state_at(const dial_record *dial, double value);

/// The value that the state of `value` has in another numbering, or `value` if it has none there.
float bell_dial_renumber(const dial_record *dial, float value, const id_table *states);

/// Eases the dials, unless that has been done in this update.
void bell_dials_advance(bell_engine *engine);

/// Call it after the cues are destroyed.
void bell_dials_destroy(bell_engine *engine);

// source.c

/// What a play gives for a dial, or NULL.
const bell_dial_value *bell_dial_given(const dial_record *dial, const dial_subject *subject);

double bell_dial_read(bell_engine *engine, const dial_record *dial, const dial_subject *subject);

#endif
