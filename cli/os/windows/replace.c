// Replaces and removes files on Windows, which refuses where POSIX would not: if a file is read-only, or
// open.
#include "os/windows/internal.h"

#include <wchar.h>

// A virus scanner or the indexer holds each new file for a moment.
enum {
    TRY_COUNT = 20,
    PAUSE_MILLISECONDS = 50,
};

// From Windows 10's headers.
enum {
    RENAME_INFO_EX = 22,
    REPLACE_IF_EXISTS = 1,
    POSIX_SEMANTICS = 2,
};

// Since Windows 10, NTFS can replace a file that is open, as a game's stream is. Its reader keeps the old
// one.
static bool rename_as_posix(const char *path, const wide_path *target) {
    struct {
        DWORD flags;
        HANDLE root;
        DWORD name_bytes;
        wide_path name;
    } request = {REPLACE_IF_EXISTS | POSIX_SEMANTICS, NULL, (DWORD)(wcslen(target->text) * sizeof(wchar_t)),
                 *target};
    HANDLE file = open_handle(path, DELETE, SHARE_ALL, OPEN_EXISTING, 0);
    if (!file)
        return false;
    const bool is_done =
        SetFileInformationByHandle(file, (FILE_INFO_BY_HANDLE_CLASS)RENAME_INFO_EX, &request, sizeof request);
    CloseHandle(file);
    return is_done;
}

// For a target that is open, Windows says that access is denied. Its permissions would also stop this.
static bool is_only_in_use(const char *target) {
    HANDLE file = open_handle(target, DELETE, 0, OPEN_EXISTING, 0);
    if (file)
        CloseHandle(file);
    return file || GetLastError() == ERROR_SHARING_VIOLATION;
}

// Returns the attributes that it had.
static DWORD make_writable(const wide_path *path) {
    const DWORD attributes = GetFileAttributesW(path->text);
    if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_READONLY)
        SetFileAttributesW(path->text, attributes & ~FILE_ATTRIBUTE_READONLY);
    return attributes;
}

bool os_replace(const char *path, const char *target) {
    wide_path from, to;
    if (!widen_path(path, &from) || !widen_path(target, &to))
        return false;
    const DWORD attributes = make_writable(&to);
    DWORD reason = ERROR_SHARING_VIOLATION;
    for (int i = 0; i < TRY_COUNT && reason == ERROR_SHARING_VIOLATION; i++) {
        if (i > 0)
            Sleep(PAUSE_MILLISECONDS);
        if (MoveFileExW(from.text, to.text, MOVEFILE_REPLACE_EXISTING))
            return true;
        reason = GetLastError();
        if (reason == ERROR_ACCESS_DENIED && rename_as_posix(path, &to))
            return true;
        if (reason == ERROR_ACCESS_DENIED && is_only_in_use(target))
            reason = ERROR_SHARING_VIOLATION;
    }
    if (attributes != INVALID_FILE_ATTRIBUTES)
        SetFileAttributesW(to.text, attributes);
    SetLastError(reason);
    return false;
}

void os_remove(const char *path) {
    wide_path wide;
    if (widen_path(path, &wide)) {
        make_writable(&wide);
        DeleteFileW(wide.text);
    }
}
