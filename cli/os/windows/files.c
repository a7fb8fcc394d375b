// Files and folders on Windows.
#include "os/windows/internal.h"

#include "base/sha256.h"
#include "host/os/files.h"
#include "host/os/windows/native_path.h"

#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <wchar.h>

static HANDLE open_wide(const wide_path *path, DWORD access, DWORD sharing, DWORD disposition, DWORD flags) {
    HANDLE file = CreateFileW(path->text, access, sharing, NULL, disposition, flags, NULL);
    return file == INVALID_HANDLE_VALUE ? NULL : file;
}

HANDLE open_handle(const char *path, DWORD access, DWORD sharing, DWORD disposition, DWORD flags) {
    wide_path wide;
    return widen_path(path, &wide) ? open_wide(&wide, access, sharing, disposition, flags) : NULL;
}

void close_handle(HANDLE handle) {
    const DWORD reason = GetLastError();
    CloseHandle(handle);
    SetLastError(reason);
}

FILE *stream_from(HANDLE handle, const char *mode) {
    if (!handle)
        return NULL;
    const int descriptor = _open_osfhandle((intptr_t)handle, _O_BINARY);
    FILE *stream = descriptor < 0 ? NULL : _fdopen(descriptor, mode);
    if (stream)
        return stream;
    if (descriptor < 0)
        CloseHandle(handle);
    else
        _close(descriptor);
    SetLastError(ERROR_TOO_MANY_OPEN_FILES);
    return NULL;
}

HANDLE handle_of(FILE *stream) {
    return (HANDLE)_get_osfhandle(_fileno(stream)); // NOLINT(performance-no-int-to-ptr): as msvcrt keeps it
}

static uint64_t join(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

// ReFS needs all 128 bits, and older file systems give only 64.
static os_identity identity_of(HANDLE file, const BY_HANDLE_FILE_INFORMATION *facts) {
    os_identity identity = {facts->dwVolumeSerialNumber, {join(facts->nFileIndexHigh, facts->nFileIndexLow)}};
    FILE_ID_INFO longer;
    if (GetFileInformationByHandleEx(file, FileIdInfo, &longer, sizeof longer))
        memcpy(identity.number, &longer.FileId, sizeof identity.number);
    return identity;
}

static os_facts facts_of(HANDLE file) {
    BY_HANDLE_FILE_INFORMATION facts;
    if (GetFileType(file) != FILE_TYPE_DISK)
        return (os_facts){.kind = OS_DEVICE};
    if (!GetFileInformationByHandle(file, &facts))
        return (os_facts){0};
    return (os_facts){facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? OS_FOLDER : OS_FILE,
                      identity_of(file, &facts), join(facts.nFileSizeHigh, facts.nFileSizeLow),
                      join(facts.ftLastWriteTime.dwHighDateTime, facts.ftLastWriteTime.dwLowDateTime)};
}

// Some network drives number every file 0, and there only its path tells one from another.
static void number_by_path(const char *path, os_identity *identity) {
    char resolved[OS_PATH_BYTES];
    if (os_resolve(path, resolved))
        memcpy(identity->number, bell_sha256(resolved, strlen(resolved)).bytes, sizeof identity->number);
}

// Such as NUL, or \\.\pipe\name. Opening a pipe, only to look, would use up its reader.
static bool names_device(const wide_path *path) {
    return wcsncmp(path->text, L"\\\\.\\", 4) == 0 && !wcschr(path->text, L':');
}

static os_kind kind_of_failure(const wide_path *path) {
    const DWORD reason = GetLastError(), attributes = GetFileAttributesW(path->text);
    SetLastError(reason);
    if (reason != ERROR_FILE_NOT_FOUND && reason != ERROR_PATH_NOT_FOUND)
        return OS_UNKNOWN;
    return attributes == INVALID_FILE_ATTRIBUTES ? OS_MISSING : OS_BROKEN_LINK;
}

os_facts os_examine(const char *path) {
    wide_path wide;
    if (!widen_path(path, &wide))
        return (os_facts){0};
    if (names_device(&wide))
        return (os_facts){.kind = OS_DEVICE};
    HANDLE file = open_wide(&wide, 0, SHARE_ALL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (!file)
        return (os_facts){.kind = kind_of_failure(&wide)};
    os_facts facts = facts_of(file);
    close_handle(file);
    if ((facts.kind == OS_FILE || facts.kind == OS_FOLDER) && !facts.identity.number[0] &&
        !facts.identity.number[1])
        number_by_path(path, &facts.identity);
    return facts;
}

os_facts os_examine_stream(FILE *stream) {
    return facts_of(handle_of(stream));
}

FILE *os_open_to_read(const char *path) {
    return stream_from(open_handle(path, GENERIC_READ, SHARE_ALL, OPEN_EXISTING, 0), "rb");
}

// Of a folder, Windows would only say that access is denied.
FILE *os_open_device(const char *path) {
    if (os_examine(path).kind != OS_FOLDER)
        return stream_from(open_handle(path, GENERIC_WRITE, SHARE_ALL, OPEN_EXISTING, 0), "wb");
    SetLastError(IS_FOLDER);
    return NULL;
}

FILE *os_open_standard_output(void) {
    HANDLE self = GetCurrentProcess(), copy = NULL;
    DuplicateHandle(self, handle_of(stdout), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
    return stream_from(copy, "wb");
}

HANDLE create_unique(const char *folder, DWORD flags, char path[OS_PATH_BYTES]) {
    unsigned long long number;
    if (!os_get_random(&number, sizeof number))
        return NULL;
    if (snprintf(path, OS_PATH_BYTES, "%s" OS_DRAFT_PREFIX "%016llx", folder, number) < OS_PATH_BYTES)
        return open_handle(path, GENERIC_READ | GENERIC_WRITE, SHARE_ALL, CREATE_NEW, flags);
    SetLastError(ERROR_FILENAME_EXCED_RANGE);
    return NULL;
}

// tmpfile would write to the root of the drive, which few users may.
FILE *os_open_scratch(void) {
    wchar_t wide[MAX_PATH + 1];
    char folder[3 * sizeof wide], path[OS_PATH_BYTES];
    if (!GetTempPathW(ARRAYSIZE(wide), wide) ||
        !WideCharToMultiByte(CP_UTF8, 0, wide, -1, folder, sizeof folder, NULL, NULL))
        return NULL;
    return stream_from(create_unique(folder, FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, path),
                       "w+b");
}

bool os_flush(FILE *stream) {
    return fflush(stream) == 0 && FlushFileBuffers(handle_of(stream));
}

bool os_make_folder(const char *path) {
    wide_path wide;
    if (!widen_path(path, &wide))
        return false;
    if (CreateDirectoryW(wide.text, NULL))
        return true;
    const DWORD reason = GetLastError(); // For the root of a drive, it is that access is denied.
    const bool is_taken = GetFileAttributesW(wide.text) != INVALID_FILE_ATTRIBUTES;
    SetLastError(reason);
    return is_taken;
}

// RemoveDirectoryW would also remove a junction, whatever its target holds.
void os_remove_folder(const char *path) {
    wide_path wide;
    if (widen_path(path, &wide) && !(GetFileAttributesW(wide.text) & FILE_ATTRIBUTE_REPARSE_POINT))
        RemoveDirectoryW(wide.text);
}

void os_flush_folder(const char *path) {
    HANDLE folder = open_handle(path, GENERIC_WRITE, SHARE_ALL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (folder) {
        FlushFileBuffers(folder);
        CloseHandle(folder);
    }
}

// A folder cannot be locked, so the lock is a file in it that is shared with nobody, and goes with its
// handle.
bool os_lock_folder(const char *path, os_lock *lock, bool *is_held) {
    char lock_path[OS_PATH_BYTES + 1];
    snprintf(lock_path, sizeof lock_path, "%s%s" OS_DRAFT_PREFIX "lock", path,
             bell_separator_after(path, strlen(path)));
    lock->handle = open_handle(lock_path, GENERIC_WRITE, 0, OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE);
    *is_held = !lock->handle && GetLastError() == ERROR_SHARING_VIOLATION;
    return lock->handle;
}

void os_unlock_folder(const char *path, os_lock lock, bool removes) {
    CloseHandle(lock.handle);
    if (removes)
        os_remove_folder(path);
}
