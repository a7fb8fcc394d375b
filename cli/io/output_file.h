// An output that appears whole or not at all.
//
// It is written under a temporary name beside its place and then renamed, so a failure or Ctrl-C leaves any
// old file as it was. Devices, pipes and "-" (standard output) are written directly.
#ifndef BELL_CLI_IO_OUTPUT_FILE_H
#define BELL_CLI_IO_OUTPUT_FILE_H

#include "io/paths.h"

/// One may be open at a time.
typedef struct output_file {
    const char *path;
    FILE *stream;
    path_text target; ///< The path with its links followed, or empty if it is written directly.
} output_file;

/// Whether a path is one of the names of standard output, where nothing else may then be printed.
bool output_is_standard(const char *path);

/// Whether two paths lead to one place.
bool output_is_same(const char *path, const char *other);

/// Refuses a file that is among the inputs (see inputs.h).
bool output_open(output_file *file, const char *path, bell_error *error);

bool output_write(output_file *file, const void *bytes, size_t byte_count, bell_error *error);

/// Closes the file and puts it in its place. If that fails, it is discarded.
bool output_commit(output_file *file, bell_error *error);

/// Closes and removes an open file.
void output_discard(output_file *file);

#endif
