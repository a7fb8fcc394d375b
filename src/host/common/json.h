// JSON documents from any byte source.
#ifndef BELL_HOST_COMMON_JSON_H
#define BELL_HOST_COMMON_JSON_H

#include "asset/io/byte_source.h"

#include <bellcote/value.h>

/// Reads all of `source` and parses it, as bell_document_parse does.
bell_result bell_document_read(byte_source *source, const bell_allocator *allocator, bell_document **document,
                               bell_error *error);

/// The platform's parser, for text that is not empty and has no byte order mark.
bell_result bell_json_parse(const char *text, size_t byte_count, bell_document **document, bell_error *error);

#endif
