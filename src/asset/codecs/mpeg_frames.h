// Finds the frames of MPEG audio, and reads the header that encoders put in the first.
#ifndef BELL_ASSET_CODECS_MPEG_FRAMES_H
#define BELL_ASSET_CODECS_MPEG_FRAMES_H

#include "asset/io/byte_reader.h"

typedef struct mpeg_frame {
    uint64_t offset;
    uint32_t byte_count;
    uint32_t free_bytes; ///< In a free-format stream, the size of a frame without padding; otherwise 0.
    uint32_t layer, rate, channel_count;
    uint32_t sample_count; ///< For each channel.
    bool is_mpeg1;
} mpeg_frame;

/// What a Xing, Info or VBRI frame says about the frames after it. A field is 0 if it is not given.
typedef struct mpeg_summary {
    uint32_t frame_count;
    uint32_t byte_count;     ///< Including the summary's own frame.
    uint32_t delay, padding; ///< The samples that the encoder added at each end.
    bool is_gapless;         ///< The delay and padding are given.
    bool is_intact;          ///< Its checksum is right.
} mpeg_summary;

/// Finds the first frame of a stream that starts at or soon after `offset`.
bool bell_mpeg_first_frame(byte_reader *reader, uint64_t offset, uint64_t end, mpeg_frame *frame);

/// Finds the first whole frame from `offset` on, past any tags and damage, in the stream of `first`.
bool bell_mpeg_next_frame(byte_reader *reader, uint64_t offset, uint64_t end, const mpeg_frame *first,
                          mpeg_frame *frame);

/// The most bytes in a frame, with room for free format.
#define BELL_MAX_MPEG_FRAME_BYTES 3460

/// A layer 3 frame may keep data in the reservoir that earlier frames leave. If it reaches back past the
/// `reservoir_bytes` there are, this rewrites it to be silent. Returns what the reservoir holds after it.
uint32_t bell_mpeg_fit_reservoir(const mpeg_frame *frame, uint8_t *bytes, uint32_t reservoir_bytes);

/// Returns whether `frame` holds a summary in place of audio.
bool bell_mpeg_read_summary(byte_reader *reader, const mpeg_frame *frame, mpeg_summary *summary);

#endif
