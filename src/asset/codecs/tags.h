// Finds the tags in and after audio: Vorbis comments, APE and ID3. tag_values.h says what they mean.
#ifndef BELL_ASSET_CODECS_TAGS_H
#define BELL_ASSET_CODECS_TAGS_H

#include "asset/codecs/chunks.h"
#include "asset/codecs/codec.h"

/// Bytes that come in order. `take` returns how many it gave, and skips them if `bytes` is NULL.
typedef struct byte_run {
    size_t (*take)(void *user, void *bytes, size_t byte_count);
    void *user;
} byte_run;

/// Reads a list of Vorbis comments.
bell_result bell_comments_read(file_decoder *decoder, byte_run run);

/// Reads the text at `offset` as the value of a tag.
void bell_tags_read_text(file_decoder *decoder, const char *name, uint64_t offset, uint64_t byte_count);

/// Reads the tags at the end of the file, and returns where they begin, which is no earlier than `start`.
uint64_t bell_tags_read_trailing(file_decoder *decoder, uint64_t start);

/// Whether a WAV, AIFF, FLAC or Ogg file starts at `offset`.
bool bell_file_starts_at(byte_reader *reader, uint64_t offset);

/// Looks through samples whose size was never filled in, from `offset` up to `*end`, for the header of
/// something else. An ID3 tag lowers `*end`, and another file is refused.
bell_result bell_check_unsized(file_decoder *decoder, uint64_t offset, uint64_t *end);

/// Does that to the start of a chunk of such samples. The codec does it to the rest, as they are read.
bell_result bell_check_unsized_chunk(file_decoder *decoder, chunk *it);

/// Where the zeros at `offset` end, which is no later than `end`.
uint64_t bell_skip_zeros(byte_reader *reader, uint64_t offset, uint64_t end);

/// Accounts for what follows the audio, from `offset` up to `end`. Tags are read, and padding is passed over.
/// Another file is refused, and anything else is a warning.
bell_result bell_check_rest(file_decoder *decoder, uint64_t offset, uint64_t end);

#endif
