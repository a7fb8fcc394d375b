// Reads an HRTF from a SOFA file (AES69), through libmysofa.
#ifndef BELL_ASSET_HRTF_SOFA_H
#define BELL_ASSET_HRTF_SOFA_H

#include "dsp/space/hrtf.h"

/// Fits `model` to a file of impulse responses for two ears. A failure leaves `model` as it was, and the
/// caller adds the file's name to the error. It takes a few tenths of a second, on any thread.
///
/// `system_path` is where the operating system has the same bytes, or NULL. libmysofa 1.3 survives damage in
/// a file that it opens itself, but can crash on the same damage in memory.
bell_result bell_sofa_read(const bell_allocator *allocator, const void *bytes, size_t byte_count,
                           const char *system_path, hrtf_model *model, bell_error *error);

#endif
