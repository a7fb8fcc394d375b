// The operating system's files and folders, by UTF-8 paths. posix/ and windows/ each define all of it.
#ifndef BELL_HOST_OS_SYSTEM_FILES_H
#define BELL_HOST_OS_SYSTEM_FILES_H

#include <bellcote/base.h>

/// Why the last call below failed on this thread, as the system numbers it. Ask before anything else is done.
int bell_system_error(void);

typedef struct system_reason {
    bell_result code; ///< BELL_ERROR_NOT_FOUND or BELL_ERROR_IO.
    char text[128];
} system_reason;

/// What a number from bell_system_error means.
system_reason bell_system_reason(int error_number);

// These four make a bell_file_system, and ignore `user`. Only a regular file opens, and others may go on
// writing, renaming and removing it.
bell_result bell_system_open(void *user, const char *path, void **file, uint64_t *byte_count);
int64_t bell_system_read(void *user, void *file, void *bytes, size_t byte_count);
bool bell_system_seek(void *user, void *file, uint64_t offset);
void bell_system_close(void *user, void *file);

/// Opens a file for writing, new or emptied. Returns NULL on failure.
void *bell_system_create(const char *path);

/// Returns false unless it wrote every byte.
bool bell_system_write(void *file, const void *bytes, size_t byte_count);

/// Closes a file from bell_system_create. Returns false if what was written may be lost.
bool bell_system_finish(void *file);

/// Is given a name in a folder, and returns whether it wants more.
typedef bool system_name_visitor(void *user, const char *name);

/// Visits what is in a folder, "." and ".." too, in any order. Returns false if the system fails.
bool bell_system_list(const char *folder, system_name_visitor *visit, void *user);

#endif
