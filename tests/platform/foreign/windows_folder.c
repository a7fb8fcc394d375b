// temp_folder.h on Windows. It shares no code with the library, whose paths it is there to check.
#include "support/temp_folder.h"

#include "support/test.h"

#include <windows.h>

typedef struct wide_path {
    wchar_t text[sizeof(test_path) + 8];
} wide_path;

// With the prefix, a path from a drive may be of any length.
static wide_path widen(const char *path) {
    wide_path wide = {L"\\\\?\\"};
    wchar_t *next = wide.text + (path[0] && path[1] == ':' ? 4 : 0);
    assert_true(MultiByteToWideChar(CP_UTF8, 0, path, -1, next, sizeof(test_path)));
    while ((next = wcschr(next, L'/')))
        *next = L'\\';
    return wide;
}

static test_path narrow(const wchar_t *wide) {
    test_path path;
    assert_true(WideCharToMultiByte(CP_UTF8, 0, wide, -1, path.text, sizeof path.text, NULL, NULL));
    return path;
}

FILE *file_open(const char *path, const char *mode) {
    return _wfopen(widen(path).text, widen(mode).text);
}

void folder_make(const char *path) {
    assert_true(CreateDirectoryW(widen(path).text, NULL));
}

int temp_folder_setup(void **state) {
    wchar_t parent[MAX_PATH + 1], unique[MAX_PATH];
    if (!GetTempPathW(MAX_PATH + 1, parent) || !GetTempFileNameW(parent, L"bel", 0, unique) ||
        !DeleteFileW(unique) || !CreateDirectoryW(unique, NULL))
        return -1;
    *state = _strdup(narrow(unique).text);
    return 0;
}

static bool remove_all(const char *path) {
    if (DeleteFileW(widen(path).text))
        return true;
    WIN32_FIND_DATAW entry;
    HANDLE listing = FindFirstFileW(widen(path_join(path, "*").text).text, &entry);
    if (listing == INVALID_HANDLE_VALUE)
        return false;
    do
        if (wcscmp(entry.cFileName, L".") != 0 && wcscmp(entry.cFileName, L"..") != 0)
            remove_all(path_join(path, narrow(entry.cFileName).text).text);
    while (FindNextFileW(listing, &entry));
    FindClose(listing);
    return RemoveDirectoryW(widen(path).text);
}

int temp_folder_teardown(void **state) {
    const bool is_gone = remove_all(*state);
    free(*state);
    return is_gone ? 0 : -1;
}
