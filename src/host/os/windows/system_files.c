// Files and folders on Windows. Every path goes in as UTF-16, whatever the code page is.
#include "host/os/system_files.h"

#include "host/os/files.h"
#include "host/os/windows/native_path.h"

#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

enum {
    MAX_CALL_BYTES = 1 << 30, // A call counts bytes in 32 bits.
    PREFIX_ROOM = 8,
    PATTERN_ROOM = 2,
};

// Without these, an open stream would stop an editor from saving over its file.
#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

static wchar_t *allocate_text(size_t count) {
    wchar_t *text = HeapAlloc(GetProcessHeap(), 0, count * sizeof *text);
    if (!text)
        SetLastError(ERROR_NOT_ENOUGH_MEMORY);
    return text;
}

void bell_native_path_free(wchar_t *text) {
    const DWORD error_number = GetLastError();
    HeapFree(GetProcessHeap(), 0, text);
    SetLastError(error_number);
}

static wchar_t *widen(const char *text) {
    const int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
    wchar_t *wide = count ? allocate_text((size_t)count) : NULL;
    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

// Moves the absolute path at `path + PREFIX_ROOM` to the front, in the form that may be longer than MAX_PATH.
static void lift_length_limit(wchar_t *path) {
    const wchar_t *rest = path + PREFIX_ROOM, *prefix = L"\\\\?\\";
    if (wcsncmp(rest, L"\\\\?\\", 4) == 0 || wcsncmp(rest, L"\\\\.\\", 4) == 0) {
        prefix = L"";
    } else if (wcsncmp(rest, L"\\\\", 2) == 0) {
        prefix = L"\\\\?\\UNC";
        rest++;
    }
    wmemcpy(path, prefix, wcslen(prefix));
    wmemmove(path + wcslen(prefix), rest, wcslen(rest) + 1);
}

// Windows takes that form literally, so slashes, ".." and the current folder are resolved first. The result
// has PATTERN_ROOM to spare, and is NULL on failure.
wchar_t *bell_native_path(const char *path) {
    wchar_t *given = widen(path);
    if (!given)
        return NULL;
    wchar_t *full = NULL;
    // The first turn measures. Another thread may change the current folder, so it can take more than two.
    for (DWORD capacity = 1; (full = allocate_text(PREFIX_ROOM + capacity + PATTERN_ROOM));) {
        const DWORD count = GetFullPathNameW(given, capacity, full + PREFIX_ROOM, NULL);
        if (count && count < capacity) {
            lift_length_limit(full);
            break;
        }
        bell_native_path_free(full);
        full = NULL;
        if (!count)
            break;
        capacity = count + 1;
    }
    bell_native_path_free(given);
    return full;
}

static HANDLE open_path(const char *path, DWORD access, DWORD disposition, DWORD flags) {
    wchar_t *native = bell_native_path(path);
    if (!native)
        return NULL;
    HANDLE file = CreateFileW(native, access, SHARE_ALL, NULL, disposition, flags, NULL);
    bell_native_path_free(native);
    return file == INVALID_HANDLE_VALUE ? NULL : file;
}

// A name that no file can have, such as one with a "?" or one that is not UTF-8, names no file.
static bell_result code_of(DWORD error_number) {
    switch (error_number) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_DIRECTORY:
    case ERROR_NO_UNICODE_TRANSLATION:
        return BELL_ERROR_NOT_FOUND;
    default:
        return BELL_ERROR_IO;
    }
}

// The commonest read as they do on other systems.
static const char *own_words(DWORD error_number) {
    switch (error_number) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
        return "No such file or directory";
    case ERROR_SHARING_VIOLATION:
        return "another program has it open, and does not share it";
    case IS_FOLDER:
        return "Is a directory";
    case IS_DEVICE:
        return "it is a pipe or a device, not a regular file";
    case ERROR_FILE_READ_ONLY:
        return "it is read-only";
    case ERROR_NO_UNICODE_TRANSLATION:
        return "its path is not UTF-8";
    default:
        return NULL;
    }
}

// Gives the system's sentence without its full stop. Returns false if there is none, or it does not fit.
static bool ask_for_words(DWORD error_number, char *text, int capacity) {
    wchar_t wide[256];
    DWORD count = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                     FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                 NULL, error_number, 0, wide, ARRAYSIZE(wide), NULL);
    while (count && wcschr(L". \r\n", wide[count - 1]))
        count--;
    wide[count] = L'\0';
    return count && WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, capacity, NULL, NULL);
}

int bell_system_error(void) {
    return (int)GetLastError();
}

system_reason bell_system_reason(int error_number) {
    system_reason reason = {.code = code_of(error_number)};
    if (own_words(error_number))
        snprintf(reason.text, sizeof reason.text, "%s", own_words(error_number));
    else if (!ask_for_words(error_number, reason.text, sizeof reason.text))
        snprintf(reason.text, sizeof reason.text, "Windows error %d", error_number);
    return reason;
}

// Returns why an open file cannot be read, or 0.
static DWORD measure(HANDLE file, uint64_t *byte_count) {
    BY_HANDLE_FILE_INFORMATION facts;
    if (GetFileType(file) != FILE_TYPE_DISK)
        return IS_DEVICE;
    if (!GetFileInformationByHandle(file, &facts))
        return GetLastError();
    *byte_count = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow;
    return facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? IS_FOLDER : 0;
}

bell_result bell_system_open(void *user, const char *path, void **file, uint64_t *byte_count) {
    (void)user;
    // The flag lets a folder open, which would otherwise fail as "access denied".
    HANDLE opened = open_path(path, GENERIC_READ, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (!opened)
        return code_of(GetLastError());
    const DWORD error_number = measure(opened, byte_count);
    if (error_number) {
        CloseHandle(opened);
        SetLastError(error_number);
        return BELL_ERROR_IO;
    }
    *file = opened;
    return BELL_OK;
}

static DWORD one_call_of(size_t byte_count) {
    return byte_count < MAX_CALL_BYTES ? (DWORD)byte_count : MAX_CALL_BYTES;
}

int64_t bell_system_read(void *user, void *file, void *bytes, size_t byte_count) {
    (void)user;
    DWORD count;
    return ReadFile(file, bytes, one_call_of(byte_count), &count, NULL) ? (int64_t)count : -1;
}

bool bell_system_seek(void *user, void *file, uint64_t offset) {
    (void)user;
    return SetFilePointerEx(file, (LARGE_INTEGER){.QuadPart = (LONGLONG)offset}, NULL, FILE_BEGIN);
}

void bell_system_close(void *user, void *file) {
    (void)user;
    CloseHandle(file);
}

void *bell_system_create(const char *path) {
    return open_path(path, GENERIC_WRITE, CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL);
}

bool bell_system_write(void *file, const void *bytes, size_t byte_count) {
    DWORD count;
    for (size_t done = 0; done < byte_count; done += count) {
        if (!WriteFile(file, (const char *)bytes + done, one_call_of(byte_count - done), &count, NULL))
            return false;
        if (count == 0) {
            SetLastError(ERROR_WRITE_FAULT);
            return false;
        }
    }
    return true;
}

bool bell_system_finish(void *file) {
    return CloseHandle(file);
}

bool bell_system_list(const char *folder, system_name_visitor *visit, void *user) {
    wchar_t *pattern = bell_native_path(folder);
    if (!pattern)
        return false;
    wchar_t *end = pattern + wcslen(pattern);
    wmemcpy(end - (end[-1] == L'\\'), L"\\*", PATTERN_ROOM + 1);
    WIN32_FIND_DATAW entry;
    HANDLE listing = FindFirstFileW(pattern, &entry);
    bell_native_path_free(pattern);
    // Only the root of an empty drive has nothing that matches: other folders hold "." and "..".
    if (listing == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_FILE_NOT_FOUND;
    bool wants_more;
    do {
        char name[3 * MAX_PATH] = "";
        WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, name, sizeof name, NULL, NULL);
        wants_more = visit(user, name);
    } while (wants_more && FindNextFileW(listing, &entry));
    const DWORD error_number = wants_more ? GetLastError() : ERROR_NO_MORE_FILES;
    FindClose(listing);
    SetLastError(error_number);
    return error_number == ERROR_NO_MORE_FILES;
}

const char *bell_separator_after(const char *folder, size_t byte_count) {
    // "C:" is the current folder of that drive, and "C:/" would be its root.
    if (byte_count == 2 && folder[1] == ':')
        return "./";
    return byte_count && !strchr("/\\", folder[byte_count - 1]) ? "/" : "";
}
