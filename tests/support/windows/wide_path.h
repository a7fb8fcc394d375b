// The tests' own way to give Windows a path.
#ifndef TEST_SUPPORT_WINDOWS_WIDE_PATH_H
#define TEST_SUPPORT_WINDOWS_WIDE_PATH_H

#include "support/temp_folder.h"

typedef struct wide_path {
    wchar_t text[sizeof(test_path) + 8];
} wide_path;

wide_path widen(const char *text);

/// With a prefix, by which a path from a drive may be of any length.
wide_path native_path(const char *path);

#endif
