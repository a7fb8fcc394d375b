// Files as byte sources, through the game's file system or the operating system's.
#ifndef BELL_HOST_FILES_H
#define BELL_HOST_FILES_H

#include "asset/byte_source.h"

/// A copy of `chosen`, or the operating system's files if that is NULL.
bell_file_system bell_file_system_or_default(const bell_file_system *chosen);

/// Opens `path`. Both structs are copied. As with the decoder, the caller adds the path to a message.
bell_result bell_file_source_open(const bell_file_system *files, const bell_allocator *allocator,
                                  const char *path, byte_source **source, bell_error *error);

#endif
