// ID3v2 tags, in versions 2.2, 2.3 and 2.4.
#ifndef BELL_ASSET_CODECS_ID3_H
#define BELL_ASSET_CODECS_ID3_H

#include "asset/codecs/tag_values.h"
#include "asset/io/byte_reader.h"

/// Takes in the user text and the comments of any tags at `offset`, unless `tags` is NULL. Returns where the
/// content starts after the tags and their padding, which is past the end if one is cut.
uint64_t bell_id3_read(byte_reader *reader, uint64_t offset, tag_values *tags);

/// The size of the tag whose footer ends at `end`, or 0 if there is none.
uint64_t bell_id3_size_before(byte_reader *reader, uint64_t end);

#endif
