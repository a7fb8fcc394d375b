// The interface between the decoder and the code for each file format.
//
// A format's open function fills in the audio_facts and attaches a codec. The codec decodes spans of frames,
// each marked with its position in the file. The decoder trims the spans to what was asked for and fills gaps
// with silence, so a codec's seek need only land somewhere early enough.
#ifndef BELL_ASSET_CODECS_CODEC_H
#define BELL_ASSET_CODECS_CODEC_H

#include "asset/codecs/audio_facts.h"
#include "asset/codecs/decode_setup.h"
#include "asset/codecs/tag_values.h"
#include "asset/io/byte_reader.h"
#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

/// Decoded frames in the codec's own memory, valid until it is next called.
typedef struct decoded_span {
    int64_t first_frame; ///< Negative within an encoder's delay.
    uint32_t frame_count;
    uint32_t stride; ///< Floats from one frame to the next.
    const float *channels[BELL_MAX_CHANNELS];
} decoded_span;

typedef struct codec_methods {
    /// Seeks so that the spans to come cover `frame` and all after it, with the same samples as a decode from
    /// the start.
    bell_result (*seek)(void *codec, uint32_t frame);
    /// Fills an empty span with the next frames, or leaves it empty at the end.
    bell_result (*next)(void *codec, decoded_span *span);
    /// Frees what the codec holds, even if it is half made.
    void (*close)(void *codec);
    bool searches; ///< A seek reads from many places.
} codec_methods;

/// Kinds of damage. The warning names each kind once, however often it occurs.
typedef enum file_flaw {
    FLAW_TRUNCATED,
    FLAW_DAMAGED,
    FLAW_LEFT_OVER,
    FLAW_BAD_SAMPLES,
    FLAW_UNSURE_LEVEL,
    FLAW_FLOATS_AS_PCM,
    FLAW_UNKNOWN_SPEAKERS,
    FLAW_BAD_LOOP,
    FLAW_UNKNOWN_LOOP,
    FLAW_UNREAD_TAG,
    FLAW_TOO_MANY_MARKS,
} file_flaw;

/// The most loops, and the most markers, that are kept.
#define BELL_MAX_MARKS 65536

typedef struct file_marker {
    bell_marker marker;
    uint32_t length; ///< Of the region that it starts, or 0.
} file_marker;

typedef struct file_decoder {
    audio_facts facts;
    bell_allocator allocator;
    const custom_format *custom_formats;
    const source_watch *watch;
    table_shelf *shelf;
    byte_reader reader;
    bell_error error; ///< Where formats and codecs record their failures.
    BELL_ARRAY(bell_loop) loops;
    BELL_ARRAY(file_marker) markers;
    bell_marker *listed_markers; ///< Those of the facts, and after them their lengths.
    /// What the tags say, and what the markers' labels do. Each gives the loop only if nothing before it
    /// does.
    tag_values tags, marker_tags;
    uint32_t source_rate;                 ///< What an Opus file was encoded from, or 0.
    uint32_t speakers[BELL_MAX_CHANNELS]; ///< For each of the file's channels, its bit of the mask or 0.
    uint8_t sources[BELL_MAX_CHANNELS];   ///< For each channel that is delivered, which of the file's it is.
    uint32_t flaws;                       ///< A bit for each file_flaw.
    const codec_methods *methods;
    void *codec;
    decoded_span span;
    int64_t gap_start; ///< The file has no audio from here up to `span`. INT64_MAX forces a seek.
    bool avoids_searches;
    bool has_depth; ///< Some part of the file has given its depth.
} file_decoder;

/// Gives the decoder a codec with `state_bytes` of zeroed state, or returns NULL for want of memory.
void *bell_codec_attach(file_decoder *decoder, const codec_methods *methods, size_t state_bytes);

/// For work that reads nothing from the source. Once it is true, the call has failed as a cancelled read
/// does.
bool bell_codec_is_cancelled(file_decoder *decoder);

/// Cuts a span down to the frames from `first_frame` up to `end_frame`.
static inline void bell_span_trim(decoded_span *span, uint32_t channel_count, int64_t first_frame,
                                  int64_t end_frame) {
    const int64_t start = span->first_frame, end = start + span->frame_count;
    const int64_t kept_start = start > first_frame ? start : first_frame;
    const int64_t kept_end = end < end_frame ? end : end_frame;
    span->first_frame = kept_start;
    span->frame_count = kept_end > kept_start ? (uint32_t)(kept_end - kept_start) : 0;
    for (uint32_t c = 0; span->frame_count && c < channel_count; c++)
        span->channels[c] += (kept_start - start) * span->stride;
}

/// Opens whichever format the content shows, or fails saying what the file is instead.
bell_result bell_open_by_content(file_decoder *decoder);

/// Each opens a file that starts at `offset`.
bell_result bell_wav_open(file_decoder *decoder, uint64_t offset);
bell_result bell_aiff_open(file_decoder *decoder, uint64_t offset);
bell_result bell_flac_open(file_decoder *decoder, uint64_t offset);
bell_result bell_ogg_open(file_decoder *decoder, uint64_t offset);

/// Opens the MPEG audio frames between two offsets.
bell_result bell_mp3_open(file_decoder *decoder, uint64_t offset, uint64_t end);

#endif
