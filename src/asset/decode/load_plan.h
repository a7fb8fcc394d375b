// What a load decodes of a file now, and what it leaves for later.
#ifndef BELL_ASSET_DECODE_LOAD_PLAN_H
#define BELL_ASSET_DECODE_LOAD_PLAN_H

#include "asset/decode/clip_data.h"

/// How a file is loaded: the options that make a difference to its content. It has no padding, since it is
/// compared as bytes.
typedef struct load_mode {
    bell_clip_editor *edit;
    void *user;
    uint16_t is_stream; ///< Never with BELL_STORAGE_ENCODED, which reads all of its file as it loads.
    uint16_t storage;
    float head_seconds;
} load_mode;

typedef struct load_plan {
    clip_data data;   ///< The shape of the samples, which are yet to be read.
    bool has_samples; ///< False for a stream without a head.
    bool is_encoded;  ///< The file is kept, because that is smaller than its samples.
} load_plan;

/// Plan again if reading changes the depth in the facts: part of a FLAC file can prove deeper than the places
/// that opening looked at.
load_plan bell_plan_load(const load_mode *mode, const audio_facts *facts, uint64_t file_bytes);

#endif
