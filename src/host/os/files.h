// Files as byte sources, through the game's file system or the operating system's.
#ifndef BELL_HOST_OS_FILES_H
#define BELL_HOST_OS_FILES_H

#include "asset/io/origin.h"
#include "host/os/system_files.h"

/// A copy of `chosen`, or the operating system's files if that is NULL.
bell_file_system bell_file_system_or_default(const bell_file_system *chosen);

/// Opens `path`. Both structs are copied. As with the decoder, the caller adds the path to a message.
bell_result bell_file_source_open(const bell_file_system *files, const bell_allocator *allocator,
                                  const char *path, byte_source **source, bell_error *error);

/// Has such a source add to `byte_count` as each piece of a read arrives.
void bell_file_source_count_in(byte_source *source, _Atomic uint64_t *byte_count);

/// Opens `path` to be cancelled and counted through `watch`, and tried again within its limits. Nothing is
/// copied, so all must outlive the source.
bell_result bell_watched_file_open(const bell_file_system *files, const bell_allocator *allocator,
                                   const char *path, source_watch *watch, byte_source **source,
                                   bell_error *error);

/// Visits the names in a folder, which only the operating system's file system can list.
bell_result bell_folder_list(const bell_file_system *files, const char *folder, system_name_visitor *visit,
                             void *user, bell_error *error);

/// What goes between a folder, or a URL, of `byte_count` bytes and a name in it. Each system defines it.
const char *bell_separator_after(const char *folder, size_t byte_count);

#endif
