// The part of temp_folder.h that calls Windows. It shares no code with the library, whose paths it is there
// to check.
#include "support/temp_folder.h"

#include "support/test.h"
#include "support/windows/wide_path.h"

#include <windows.h>

wide_path widen(const char *text) {
    wide_path wide;
    assert_true(MultiByteToWideChar(CP_UTF8, 0, text, -1, wide.text, ARRAYSIZE(wide.text)));
    return wide;
}

wide_path native_path(const char *path) {
    if (!path[0] || path[1] != ':')
        return widen(path);
    wide_path full = {L"\\\\?\\"};
    assert_true(GetFullPathNameW(widen(path).text, ARRAYSIZE(full.text) - 4, full.text + 4, NULL));
    return full;
}

static test_path narrow(const wchar_t *wide) {
    test_path path;
    assert_true(WideCharToMultiByte(CP_UTF8, 0, wide, -1, path.text, sizeof path.text, NULL, NULL));
    return path;
}

FILE *file_open(const char *path, const char *mode) {
    return _wfopen(native_path(path).text, widen(mode).text);
}

void file_remove(const char *path) {
    assert_true(DeleteFileW(native_path(path).text));
}

void folder_make(const char *path) {
    assert_true(CreateDirectoryW(native_path(path).text, NULL));
}

bool folder_list(const char *folder, void (*visit)(const char *name, void *user), void *user) {
    WIN32_FIND_DATAW entry;
    HANDLE listing = FindFirstFileW(native_path(path_join(folder, "*").text).text, &entry);
    if (listing == INVALID_HANDLE_VALUE)
        return false;
    do
        if (wcscmp(entry.cFileName, L".") != 0 && wcscmp(entry.cFileName, L"..") != 0)
            visit(narrow(entry.cFileName).text, user);
    while (FindNextFileW(listing, &entry));
    FindClose(listing);
    return true;
}

int temp_folder_setup(void **state) {
    wchar_t parent[MAX_PATH + 1];
    if (!GetTempPathW(ARRAYSIZE(parent), parent))
        return -1;
    for (wchar_t *slash; (slash = wcschr(parent, L'\\'));)
        *slash = L'/';
    for (unsigned number = 0;; number++) {
        char path[sizeof(test_path) + 64];
        snprintf(path, sizeof path, "%sbellcote-test-%lu-%u", narrow(parent).text, GetCurrentProcessId(),
                 number);
        if (CreateDirectoryW(native_path(path).text, NULL))
            return (*state = _strdup(path)) ? 0 : -1;
        if (GetLastError() != ERROR_ALREADY_EXISTS)
            return -1;
    }
}

static bool remove_all(const char *path);

static void remove_entry(const char *name, void *folder) {
    remove_all(path_join(folder, name).text);
}

static bool remove_all(const char *path) {
    const wide_path native = native_path(path);
    return DeleteFileW(native.text) || RemoveDirectoryW(native.text) ||
           (folder_list(path, remove_entry, (void *)path) && RemoveDirectoryW(native.text));
}

int temp_folder_teardown(void **state) {
    const bool is_gone = remove_all(*state);
    free(*state);
    return is_gone ? 0 : -1;
}
