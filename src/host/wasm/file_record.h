// What crosses between the engine's module and a decoder's, which have separate memories.
#ifndef BELL_HOST_WASM_FILE_RECORD_H
#define BELL_HOST_WASM_FILE_RECORD_H

#include "asset/decode/load_plan.h"

/// What the engine asks of a file. It has no padding, since JavaScript compares it as bytes.
typedef struct load_order {
    load_mode mode; ///< Its `edit` says only whether there is one.
    /// If the samples would take more than this, the record gives their size and they are not decoded.
    uint32_t max_bytes;
    uint32_t is_cleaned; ///< The edit is bell_take_clean, which the decoder does too.
} load_order;

/// A file's facts and the shape of its samples. Its loops, and then its markers' lengths, follow its markers.
typedef struct file_record {
    audio_facts facts; ///< Its pointers mean nothing until bell_record_facts.
    char format[8];
    sample_format sample_format;
    uint32_t head_frame_count;
    bool has_samples;
    uint64_t encoded_bytes; ///< The size of the file if it is kept encoded, or else 0.
    bell_marker markers[];
} file_record;

static inline size_t bell_record_bytes(const audio_facts *facts) {
    return sizeof(file_record) + facts->loop_count * sizeof(bell_loop) +
           facts->marker_count * (sizeof(bell_marker) + sizeof(uint32_t));
}

/// Points the facts at the record's own arrays, wherever it now is.
static inline audio_facts *bell_record_facts(file_record *record) {
    audio_facts *facts = &record->facts;
    facts->format = record->format;
    facts->markers = record->markers;
    facts->loops = (const bell_loop *)(facts->markers + facts->marker_count);
    facts->marker_lengths = (const uint32_t *)(facts->loops + facts->loop_count);
    return facts;
}

#endif
