// Reads an HRTF from a SOFA file (AES69).
#ifndef BELL_ASSET_HRTF_SOFA_H
#define BELL_ASSET_HRTF_SOFA_H

#include "asset/hrtf/hdf5.h"
#include "dsp/space/hrtf.h"

typedef enum sofa_variable {
    SOFA_RESPONSES,
    SOFA_RATE,
    SOFA_DELAY,
    SOFA_SOURCE,
    SOFA_LISTENER,
    SOFA_VIEW,
    SOFA_UP,
    SOFA_VARIABLE_COUNT,
} sofa_variable;

/// What a fit needs of a file, not yet checked.
typedef struct sofa_set {
    hdf5_text data_type;
    hdf5_array arrays[SOFA_VARIABLE_COUNT];
    hdf5_text coordinates[SOFA_VARIABLE_COUNT]; ///< Each variable's `Type`.
} sofa_set;

/// Fits `model` to a file of impulse responses for two ears. A failure leaves `model` as it was, and the
/// caller adds the file's name to the error. It takes a few tenths of a second, on any thread.
bell_result bell_sofa_read(const bell_allocator *allocator, const void *bytes, size_t byte_count,
                           hrtf_model *model, bell_error *error);

/// The steps of bell_sofa_read, in a build that reads SOFA. Free the set also after a failure.
bell_result bell_sofa_parse(const bell_allocator *allocator, const void *bytes, size_t byte_count,
                            sofa_set *set, bell_error *error);
bell_result bell_sofa_fit(const bell_allocator *allocator, const sofa_set *set, hrtf_model *model,
                          bell_error *error);
void bell_sofa_free(const bell_allocator *allocator, sofa_set *set);

#endif
