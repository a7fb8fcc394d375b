// The structure of a FLAC file, without decoding it: its metadata, and the parts of one that was joined.
#ifndef BELL_ASSET_CODECS_FLAC_FILE_H
#define BELL_ASSET_CODECS_FLAC_FILE_H

#include "asset/codecs/codec.h"

/// The signature and the stream info, with which every file starts.
#define BELL_FLAC_HEADER_BYTES 42

/// Bytes in memory, or in the file if `memory` is NULL.
typedef struct flac_input {
    byte_reader *reader;
    const uint8_t *memory;
    uint64_t offset, end;
} flac_input;

/// Blocks that are numbered in order. Where files were joined, the numbers start again.
typedef struct flac_part {
    uint64_t offset, last_offset; ///< Of its first block and its last.
    int64_t origin; ///< The number of its first frame, which is not 0 in a piece of a longer file.
    uint64_t first_frame, frame_count;
    uint32_t block_frames; ///< 0 if it varies.
} flac_part;

typedef struct flac_file {
    file_decoder *decoder;
    uint8_t header[BELL_FLAC_HEADER_BYTES];
    uint64_t claimed_frames;
    uint32_t block_frames;       ///< At the start of the file. 0 if it varies.
    bool lacks_flag;             ///< The blocks vary in size without saying so.
    uint64_t offset, end;        ///< Of the blocks.
    BELL_ARRAY(flac_part) parts; ///< The owner frees them.
} flac_file;

/// A byte_run over a flac_input.
size_t bell_flac_take(void *user, void *bytes, size_t byte_count);

/// Keeps the header and sets the format. `file` starts as zero.
bell_result bell_flac_read_header(flac_file *file, file_decoder *decoder, const uint8_t *header);

/// Reads the header, the metadata and the tags of the file at `offset`. `file` starts as zero.
bell_result bell_flac_read_metadata(flac_file *file, file_decoder *decoder, uint64_t offset);

/// Looks at a few places, and if all are as in one whole file, makes that the only part.
bell_result bell_flac_try_one_part(flac_file *file);

/// Finds the parts, of which there is at least one, by reading all of the file. Fails if the format changes.
bell_result bell_flac_find_parts(flac_file *file);

#endif
