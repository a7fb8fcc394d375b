// Tags in and around audio: Vorbis comments, ID3 and APE. Only loop points and speakers are taken from them.
#ifndef BELL_ASSET_CODECS_TAGS_H
#define BELL_ASSET_CODECS_TAGS_H

#include "asset/codecs/codec.h"

/// Bytes that come in order. `take` returns how many it gave, and skips them if `bytes` is NULL.
typedef struct byte_run {
    size_t (*take)(void *user, void *bytes, size_t byte_count);
    void *user;
} byte_run;

/// Reads a list of Vorbis comments, once the format is set. Long ones, such as cover art, are skipped.
bell_result bell_comments_read(file_decoder *decoder, byte_run run);

/// Where the content starts after any ID3v2 tags at `offset` and their padding. Past the end if one is cut.
uint64_t bell_id3_skip(byte_reader *reader, uint64_t offset);

/// Reads loop points from the user text frames of an ID3v2 tag at the start of the file, if there is one.
bell_result bell_id3_read_loop(file_decoder *decoder);

/// Where the ID3v1 and APE tags at the end of the file begin, which is no earlier than `start`.
uint64_t bell_trailing_tags_start(byte_reader *reader, uint64_t start);

#endif
