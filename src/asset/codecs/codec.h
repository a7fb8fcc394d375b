// The interface between the decoder and the code for each file format.
//
// A format's open function fills in the audio_facts and attaches a codec. The codec decodes spans of frames,
// each marked with its position in the file. The decoder trims the spans to what was asked for and fills gaps
// with silence, so a codec's seek need only land somewhere early enough.
#ifndef BELL_ASSET_CODECS_CODEC_H
#define BELL_ASSET_CODECS_CODEC_H

#include "asset/codecs/audio_facts.h"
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
} codec_methods;

/// Kinds of damage. The warning names each kind once, however often it occurs.
typedef enum file_flaw {
    FLAW_TRUNCATED,
    FLAW_DAMAGED,
    FLAW_NON_FINITE,
    FLAW_BAD_LOOP,
    FLAW_TOO_MANY_MARKS,
} file_flaw;

/// The most loops, and the most markers, that are kept.
#define BELL_MAX_MARKS 65536

typedef struct file_decoder {
    audio_facts facts;
    bell_allocator allocator;
    byte_reader reader;
    bell_error error; ///< Where formats and codecs record their failures.
    BELL_ARRAY(bell_loop) loops;
    BELL_ARRAY(bell_marker) markers;
    uint32_t flaws; ///< A bit for each file_flaw.
    const codec_methods *methods;
    void *codec;
    decoded_span span;
    int64_t gap_start; ///< The file has no audio from here up to `span`. INT64_MAX forces a seek.
} file_decoder;

/// Gives the decoder a codec with `state_bytes` of zeroed state, or returns NULL for want of memory.
void *bell_codec_attach(file_decoder *decoder, const codec_methods *methods, size_t state_bytes);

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
