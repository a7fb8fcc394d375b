// The timeline of an MP3 file, without decoding it: where its frames are, and which of their samples count.
//
// "Frame" here means an MPEG frame, and "sample" what the decoder calls a frame.
#ifndef BELL_ASSET_CODECS_MPEG_TIMELINE_H
#define BELL_ASSET_CODECS_MPEG_TIMELINE_H

#include "asset/codecs/codec.h"
#include "asset/codecs/mpeg_frames.h"

#define BELL_MPEG_INDEX_ENTRIES 2048

/// What one of the joined files plays, once its encoder's delay and padding are left out. Most have one part.
typedef struct mpeg_part {
    uint64_t first_decoded; ///< Its first sample, among all that the frames decode to.
    uint64_t first_sample, sample_count;
} mpeg_part;

typedef struct mpeg_timeline {
    file_decoder *decoder;
    mpeg_frame first;
    uint64_t end;
    uint64_t next_number, next_offset;
    BELL_ARRAY(mpeg_part) parts; ///< The owner frees them.
    /// Where every `index_stride`th frame is, as far as the file has been walked.
    uint64_t index[BELL_MPEG_INDEX_ENTRIES];
    uint32_t index_count, index_stride;
} mpeg_timeline;

/// Finds the frames between two offsets, and sets the format and the length. `self` starts as zero.
bell_result bell_mpeg_open(mpeg_timeline *self, file_decoder *decoder, uint64_t offset, uint64_t end);

/// Moves to the frame of a number.
void bell_mpeg_go_to(mpeg_timeline *self, uint64_t number);

/// Gives the next frame and moves past it, or returns false at the end.
bool bell_mpeg_step(mpeg_timeline *self, mpeg_frame *frame);

/// The part that plays a sample.
const mpeg_part *bell_mpeg_part_at(const mpeg_timeline *self, uint64_t sample);

#endif
