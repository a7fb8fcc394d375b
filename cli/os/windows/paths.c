// Paths on Windows: their roots, their true spelling, and the wildcards that its shells do not expand.
#include "os/windows/internal.h"

#include "host/os/system_files.h"
#include "host/os/windows/native_path.h"

#include <ctype.h>
#include <string.h>
#include <wchar.h>

const char os_slashes[] = "/\\";

static bool is_slash(char byte) {
    return byte == '/' || byte == '\\';
}

size_t os_root_bytes(const char *path) {
    if (isalpha((unsigned char)path[0]) && path[1] == ':')
        return 2 + is_slash(path[2]);
    if (!is_slash(path[0]) || !is_slash(path[1]))
        return is_slash(path[0]);
    const char *end = path + 2;
    for (int name_count = 0; name_count < 2;
         name_count++) { // The server and the share, or "?" and the drive.
        end += strcspn(end, os_slashes);
        end += is_slash(*end);
    }
    return (size_t)(end - path);
}

bool widen_path(const char *path, wide_path *wide) {
    wchar_t *native = bell_native_path(path);
    if (!native)
        return false;
    const bool fits = strlen(path) < OS_PATH_BYTES && wcslen(native) < ARRAYSIZE(wide->text);
    if (fits)
        wmemcpy(wide->text, native, wcslen(native) + 1);
    else
        SetLastError(ERROR_FILENAME_EXCED_RANGE);
    bell_native_path_free(native);
    return fits;
}

// Takes off what bell_native_path puts on.
static bool narrow_path(wchar_t *wide, char path[OS_PATH_BYTES]) {
    if (wcsncmp(wide, L"\\\\?\\UNC\\", 8) == 0) {
        wide += 6;
        wide[0] = L'\\';
    } else if (wcsncmp(wide, L"\\\\?\\", 4) == 0 && wide[4] && wide[5] == L':') {
        wide += 4;
    }
    for (wchar_t *slash = wide; (slash = wcschr(slash, L'\\'));)
        *slash = L'/';
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, OS_PATH_BYTES, NULL, NULL);
}

// Some drives, such as those in memory, cannot give a file's final path. The one that opened it then serves.
bool os_resolve(const char *path, char resolved[OS_PATH_BYTES]) {
    HANDLE file = open_handle(path, 0, SHARE_ALL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (!file)
        return false;
    wide_path wide;
    const DWORD count = GetFinalPathNameByHandleW(file, wide.text, ARRAYSIZE(wide.text), 0);
    CloseHandle(file);
    return ((count && count < ARRAYSIZE(wide.text)) || widen_path(path, &wide)) &&
           narrow_path(wide.text, resolved);
}

static bool is_same_text(const wchar_t *text, const wchar_t *other, int count) {
    return CompareStringOrdinal(text, count, other, count, TRUE) == CSTR_EQUAL;
}

bool os_is_same_path(const char *path, const char *other) {
    wide_path first, second;
    return widen_path(path, &first) && widen_path(other, &second) &&
           is_same_text(first.text, second.text, -1);
}

// Windows' own matching would also try each file's short name, so that "*.aif" took "a.aiff".
static bool matches(const wchar_t *pattern, const wchar_t *name) {
    const wchar_t *after_star = NULL, *star_end = NULL;
    while (*name) {
        if (*pattern == L'*') {
            after_star = ++pattern;
            star_end = name;
        } else if (*pattern == L'?' || (*pattern && is_same_text(pattern, name, 1))) {
            name += *pattern++ == L'?' && IS_SURROGATE_PAIR(name[0], name[1]) ? 2 : 1;
        } else if (after_star) {
            pattern = after_star;
            name = ++star_end;
        } else {
            return false;
        }
    }
    return !pattern[wcsspn(pattern, L"*")];
}

typedef struct expansion {
    os_path_visitor *visit;
    void *user;
    bool has_matched;
} expansion;

/// A name with wildcards, and what comes before and after it.
typedef struct name_search {
    expansion *whole;
    char folder[OS_PATH_BYTES];
    wchar_t pattern[MAX_PATH];
    const char *rest;
} name_search;

static void expand_from(expansion *whole, const char *path, size_t start);

// As in a POSIX shell, only a dot matches the dot that starts a name.
static bool try_name(void *user, const char *name) {
    const name_search *search = user;
    wchar_t wide[MAX_PATH];
    char path[OS_PATH_BYTES];
    if ((name[0] != '.' || (search->pattern[0] == L'.' && name[strspn(name, ".")])) &&
        MultiByteToWideChar(CP_UTF8, 0, name, -1, wide, MAX_PATH) && matches(search->pattern, wide) &&
        snprintf(path, sizeof path, "%s%s%s", search->folder, name, search->rest) < (int)sizeof path)
        expand_from(search->whole, path, strlen(search->folder) + strlen(name));
    return true;
}

static const char *start_of_name(const char *first, const char *within) {
    while (within > first && !is_slash(within[-1]))
        within--;
    return within;
}

// The name of a source goes into a pack, and into that of its settings, so its letter case matters elsewhere.
static void visit_as_spelled(expansion *whole, const char *path) {
    const char *name = start_of_name(path + os_root_bytes(path), path + strlen(path));
    const int folder_bytes = (int)(name - path);
    char spelled[OS_PATH_BYTES + 3 * MAX_PATH];
    wide_path wide;
    WIN32_FIND_DATAW entry;
    HANDLE found = os_examine(path).kind == OS_FILE && widen_path(path, &wide)
                       ? FindFirstFileW(wide.text, &entry)
                       : INVALID_HANDLE_VALUE;
    if (found != INVALID_HANDLE_VALUE) {
        FindClose(found);
        memcpy(spelled, path, folder_bytes);
        if (WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, spelled + folder_bytes, 3 * MAX_PATH, NULL,
                                NULL))
            path = spelled;
    }
    whole->has_matched = true;
    whole->visit(whole->user, path);
}

// What comes before `start` has no wildcards.
static void expand_from(expansion *whole, const char *path, size_t start) {
    const char *wildcard = strpbrk(path + start, "*?");
    if (!wildcard) {
        if (os_exists(path))
            visit_as_spelled(whole, path);
        return;
    }
    const char *name = start_of_name(path + start, wildcard);
    name_search search = {.whole = whole, .rest = wildcard + strcspn(wildcard, os_slashes)};
    snprintf(search.folder, sizeof search.folder, "%.*s", (int)(name - path), path);
    if (MultiByteToWideChar(CP_UTF8, 0, name, (int)(search.rest - name), search.pattern, MAX_PATH - 1))
        bell_system_list(search.folder[0] ? search.folder : ".", try_name, &search);
}

void os_expand(const char *operand, os_path_visitor *visit, void *user) {
    expansion whole = {visit, user, false};
    if (!strstr(operand, "://"))
        expand_from(&whole, operand, os_root_bytes(operand));
    if (!whole.has_matched)
        visit(user, operand);
}
