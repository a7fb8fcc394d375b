// One reference case on its way through an engine.
//
// The first failure sticks, and every function here is harmless after it, so that the code for a kind of case
// reads as a plain list of steps.
#ifndef CONFORMANCE_TRIAL_H
#define CONFORMANCE_TRIAL_H

#include "io/text.h"

#include <bellcote/bellcote.h>

#include <jansson.h>

#define PI 3.14159265358979323846

/// Interleaved samples. Free `samples`.
typedef struct signal_buffer {
    float *samples;
    uint32_t frame_count, channel_count;
} signal_buffer;

typedef struct trial {
    const char *folder;
    const json_t *entry, *params;
    uint32_t rate;
    bell_engine *engine;
    signal_buffer output;
    uint32_t rendered_count;
    float *bins_db; ///< The last spectrum, for a case that reads one.
    uint32_t bin_count;
    double level;
    char failure[1024]; ///< Empty while all is well.
} trial;

/// Opens an engine of the case's shape. Close the trial even if that fails.
void trial_open(trial *run, const char *folder, const json_t *entry, uint32_t rate);

void trial_close(trial *run);

static inline bool trial_is_well(const trial *run) {
    return !run->failure[0];
}

/// Records a failure, unless there is one already.
BELL_PRINTF(2) void trial_fail(trial *run, const char *format, ...);

/// Records the engine's error if a call failed.
void trial_check(trial *run, bell_result result);

/// Zeroed memory, or NULL after a failure.
void *trial_allocate(trial *run, size_t count, size_t item_bytes);

/// A field that must be a number; else 0.
double trial_number(trial *run, const json_t *object, const char *key);

/// A value that must be a whole number of frames or channels; else 0. `what` names it in the failure.
uint32_t trial_count_of(trial *run, const json_t *value, const char *what);

/// A field that must be such a number.
uint32_t trial_count(trial *run, const json_t *object, const char *key);

/// A field that must be a string; else "".
const char *trial_text(trial *run, const json_t *object, const char *key);

/// Where a field's string stands in `names`, which ends with NULL; else 0.
int trial_choice(trial *run, const json_t *object, const char *key, const char *const *names);

/// The path of the file that a field names.
void trial_path(trial *run, const json_t *object, const char *key, char path[OS_PATH_BYTES]);

/// Decodes the file that a field names.
signal_buffer trial_read(trial *run, const json_t *object, const char *key);

/// Sends what has changed, renders up to `frame`, and reads the mixer's report.
void trial_run_to(trial *run, uint32_t frame);

/// Plays the case, to its last frame.
void trial_perform(trial *run);

/// Compares the result with the reference.
void trial_judge(trial *run);

/// The value of one of a case's `facts` in its output.
double trial_measure(trial *run, const json_t *fact);

#endif
