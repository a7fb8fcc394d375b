// Loads and reloads of banks: at once, or in the background, a step in each update.
#ifndef BELL_DOCUMENTS_BANK_LOADS_H
#define BELL_DOCUMENTS_BANK_LOADS_H

#include "documents/bank/revision.h"

/// What to load, and as which bank.
typedef struct bank_request {
    uint64_t id; ///< It replaces any revision of this bank that is in force.
    const char *path;
    bell_bank_options options;
} bank_request;

/// What a load in the background does next.
typedef enum load_step {
    STEP_READ,     ///< Waits for the JSON.
    STEP_SLICE,    ///< Checks some more of its long sections.
    STEP_CHECK,    ///< Checks the rest. It looks for problems that make the rest pointless.
    STEP_REHEARSE, ///< Learns what is slow.
    STEP_PRELOAD,  ///< Starts that work, and waits for it.
    STEP_FOLLOW,   ///< Waits for the earlier loads, which may define the names that it lacks.
    STEP_PERFORM,  ///< Does what a blocking load does.
    STEP_NONE,     ///< It has ended.
} load_step;

/// A load in the background. It stays until its event has fired, and after a failure until the bank's next
/// load.
typedef struct bank_load {
    struct bank_load *next;
    bank_request request;
    load_step step;
    bell_preload *preload;
    bell_document *document;
    struct groundwork *work; ///< May be NULL.
    uint32_t checked_count;  ///< The values that its last step has checked.
    bool has_restarted;      ///< Names came or went while it checked its slices, so it began those again.
    float progress;
    bool lacks_names; ///< It failed its check while an earlier load was under way.
    bool owes_event, is_event_due;
    bell_error error;
} bank_load;

/// Loads a bank before it returns. Fails in the engine's last error.
bell_result bell_bank_load_now(bank_store *store, const bank_request *request);

/// Begins a load in the background, in place of any other of the same bank.
bell_result bell_bank_load_begin(bank_store *store, const bank_request *request);

/// The load of a bank, or NULL.
bank_load *bell_bank_load_find(const bank_store *store, uint64_t id);

/// Takes a load's steps until it has ended, and fails with its error. In a browser it takes only an update's
/// share. If the load then goes on, it fails with BELL_ERROR_CANCELLED while that waits for a job or another
/// load, and otherwise with BELL_ERROR_STATE.
bell_result bell_bank_load_finish(bank_store *store, bank_load *load);

/// Cancels a load, which may be NULL, and frees it.
void bell_bank_load_remove(bank_store *store, bank_load *load);

/// Takes one update's steps, and fires the events of the loads that have ended.
void bell_bank_loads_advance(bank_store *store);

#endif
