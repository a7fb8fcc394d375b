// What system_files.c shares with other code that names files to Windows.
#ifndef BELL_HOST_OS_WINDOWS_NATIVE_PATH_H
#define BELL_HOST_OS_WINDOWS_NATIVE_PATH_H

#include <windows.h>

/// Errors of our own, in the range that Windows leaves to programs.
enum {
    IS_FOLDER = APPLICATION_ERROR_MASK,
    IS_DEVICE,
};

/// A UTF-8 path as absolute UTF-16, in the form that may be longer than MAX_PATH. NULL on failure.
wchar_t *bell_native_path(const char *path);

/// Leaves the last error as it was.
void bell_native_path_free(wchar_t *text);

#endif
