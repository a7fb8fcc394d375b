// A byte source for a pack's artifact (one cooked audio file). It checks each part against its SHA-256 before
// it returns any of it, so a stream never plays corrupt data.
#ifndef BELL_ASSET_PACK_CHECKED_SOURCE_H
#define BELL_ASSET_PACK_CHECKED_SOURCE_H

#include "asset/io/byte_source.h"
#include "base/sha256.h"

/// How an artifact is divided for hashing: a first part, then windows, of which the last may be short. They
/// are ranges of bytes, and owe nothing to the audio's format. A buffered artifact is one part.
typedef struct artifact_layout {
    uint32_t byte_count, first_bytes;
    uint32_t window_bytes;  ///< 0 if it is buffered.
    sha256_digest *digests; ///< One for each part.
} artifact_layout;

uint32_t bell_artifact_part_count(const artifact_layout *layout);

/// The size of a checked source's buffer.
uint32_t bell_artifact_buffer_bytes(const artifact_layout *layout);

/// Makes `*source` check each part as it is read. `layout` must outlast it. On failure it is closed.
bell_result bell_source_add_checks(byte_source **source, const artifact_layout *layout,
                                   const bell_allocator *allocator, bell_error *error);

/// If the error is that an artifact was not found, gives it a hint that speaks of packs. It may be NULL.
void bell_explain_missing_artifact(bell_error *error);

/// Reads every part of a source that checks `layout`.
bell_result bell_source_check_all(byte_source *source, const artifact_layout *layout, bell_error *error);

#endif
