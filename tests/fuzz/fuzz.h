// What the fuzz targets share. A target aborts when a promise of the headers is broken.
#ifndef TEST_FUZZ_FUZZ_H
#define TEST_FUZZ_FUZZ_H

#include "support/mocks/memory_files.h"

#include <bellcote/bellcote.h>

#include <stdlib.h>
#include <string.h>

/// libFuzzer's entry point.
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t byte_count);

/// A target may define it to change inputs in its own way. Returns the new length.
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t byte_count, size_t capacity, unsigned seed);

/// The body of that, for JSON.
size_t fuzz_mutate_json(uint8_t *bytes, size_t byte_count, size_t capacity, unsigned seed);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))

_Noreturn void fuzz_fail(const char *condition, const char *file, int line);

/// Whether a call succeeded. If not, its error must have that code and a message.
bool fuzz_succeeds(bell_result result, const bell_error *error);

/// Requires every sample to be finite.
void fuzz_check_samples(const float *samples, size_t count);

/// Opens a file, and holds its facts and some reads from its start, middle and end to decoder.h.
void fuzz_decode(const uint8_t *bytes, size_t byte_count);

/// Opens an offline engine with a small budget for clips. `shelf` may be NULL.
bell_engine *fuzz_open(file_shelf *shelf);

/// Updates, and renders a few blocks.
void fuzz_run(bell_engine *engine);

#endif
