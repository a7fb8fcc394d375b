// Collects a file's metadata while it is parsed, checks it against the engine's limits, and words the
// warnings and errors.
#ifndef BELL_ASSET_CODECS_FACTS_H
#define BELL_ASSET_CODECS_FACTS_H

#include "asset/codecs/codec.h"

/// Fails past the limits, or if it differs from a format set before.
bell_result bell_facts_set_format(file_decoder *decoder, const char *format, uint32_t rate,
                                  uint32_t channel_count);

/// `claimed_frames` is what a header says, or 0. Fails if either is past the limit; notes a shortfall.
bell_result bell_facts_set_length(file_decoder *decoder, uint64_t frame_count, uint64_t claimed_frames);

static inline sample_depth bell_depth_of(uint32_t bits) {
    return bits > 16 ? DEPTH_DEEPER : DEPTH_16_BITS;
}

/// For a format whose files can be joined: notes the depth of a part. Only floats suit parts that differ.
void bell_facts_add_depth(file_decoder *decoder, sample_depth depth);

/// `end` is exclusive, and may lie past the end of the file.
bell_result bell_facts_add_loop(file_decoder *decoder, uint64_t start, uint64_t end, bell_loop_mode mode);

/// Adds a marker with no label.
bell_result bell_facts_add_marker(file_decoder *decoder, uint32_t frame);

/// Sets a label from text, which is taken as Latin-1 unless it is UTF-8. NULL is none.
void bell_facts_set_label(bell_marker *marker, const uint8_t *text, size_t count);

/// The same, from the text at `offset`.
void bell_facts_read_label(file_decoder *decoder, bell_marker *marker, uint64_t offset, uint64_t byte_count);

void bell_facts_warn(file_decoder *decoder, file_flaw flaw);

/// Adds the loop that the tags give, and clamps the loops and markers to the audio's length. Fails if the
/// file was truncated before its first frame.
bell_result bell_facts_finish(file_decoder *decoder);

#define BELL_HINT_COPY_AGAIN "Copy or download the file again."
#define BELL_HINT_CONVERT "Convert it to WAV, Ogg Vorbis, Opus, FLAC or MP3: ffmpeg -i FILE out.ogg"

#define BELL_FAIL_TRUNCATED(decoder, format)                                                                 \
    BELL_FAIL(&(decoder)->error, BELL_ERROR_FORMAT, BELL_HINT_COPY_AGAIN,                                    \
              "truncated header: the file ends inside its %s header", format)

#define BELL_FAIL_DAMAGED(decoder, format, reason)                                                           \
    BELL_FAIL(&(decoder)->error, BELL_ERROR_FORMAT, NULL, "damaged %s header: %s", format, reason)

#define BELL_FAIL_NO_AUDIO(decoder, reason)                                                                  \
    BELL_FAIL(&(decoder)->error, BELL_ERROR_FORMAT, NULL, "no audio data: %s", reason)

#define BELL_FAIL_JOINED(error)                                                                              \
    BELL_FAIL(error, BELL_ERROR_UNSUPPORTED, "Join the sounds in an editor, or: sox FIRST SECOND out.wav",   \
              "another audio file is joined to it byte for byte, and would be lost")

#define BELL_FAIL_NOT_BUILT(decoder, format, option)                                                         \
    BELL_FAIL(&(decoder)->error, BELL_ERROR_UNSUPPORTED,                                                     \
              "Install its library and build with -D" option "=ON, or convert the file to WAV.",             \
              "the file is %s, which this build cannot decode", format)

#endif
