// A file in memory, decoded whole, with its decoder still open.
#ifndef TEST_SUPPORT_DECODED_H
#define TEST_SUPPORT_DECODED_H

#include "asset/decode/decoder.h"
#include "asset/io/memory_source.h"
#include "support/temp_folder.h"

#define AUDIO_FILES TEST_DATA "/audio-files/"
#define LONG_AUDIO TEST_DATA "/long-audio/"

typedef struct decoded {
    file_content content;
    memory_source memory;
    bell_result result; ///< If it is not BELL_OK, only `error` follows.
    bell_error error;
    file_decoder *decoder;
    const audio_facts *facts;
    float *samples; ///< One channel after another.
} decoded;

/// Takes over the content.
decoded *decode_content(file_content content);

/// Fails the test unless the file decodes.
decoded *decode_path(const char *path);

void decoded_free(decoded *file);

/// Fails the test unless `decoder` gives the bits of `straight` for up to 1000 frames from `first_frame`.
void check_read(file_decoder *decoder, uint32_t first_frame, const decoded *straight);

/// Checks reads at both ends and at `count` random places.
void check_seeks(const decoded *file, int count);

/// Decodes into one allocation, a channel after another, unless that would be over the budget.
bell_result decode_whole(file_decoder *decoder, uint64_t budget_bytes, const bell_allocator *allocator,
                         float **samples, bell_error *error);

#endif
