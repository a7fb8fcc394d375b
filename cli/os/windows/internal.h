// What the files of this folder share.
#ifndef BELL_CLI_OS_WINDOWS_INTERNAL_H
#define BELL_CLI_OS_WINDOWS_INTERNAL_H

#include "os/os.h"

#include <windows.h>

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/// A path as Windows takes it literally, at any length. It has room for the current folder too.
typedef struct wide_path {
    wchar_t text[2 * OS_PATH_BYTES];
} wide_path;

bool widen_path(const char *path, wide_path *wide);

/// CreateFileW, but it gives NULL on failure.
HANDLE open_handle(const char *path, DWORD access, DWORD sharing, DWORD disposition, DWORD flags);

/// Closes a handle, and leaves the last error as it was.
void close_handle(HANDLE handle);

/// Makes a binary stream that owns a handle. NULL gives NULL.
FILE *stream_from(HANDLE handle, const char *mode);

HANDLE handle_of(FILE *stream);

/// Makes a file with a new name in `folder`, which is empty or ends in a slash, and gives its path.
HANDLE create_unique(const char *folder, DWORD flags, char path[OS_PATH_BYTES]);

/// Splits a command line in place. `words` has room for one in every two bytes, and for the NULL at its end.
int split_command_line(char *line, char **words);

/// Makes a console show what is printed to it as UTF-8. Returns whether standard error is one.
bool console_start(void);

/// Waits until all that was printed is shown.
void console_finish(void);

#endif
