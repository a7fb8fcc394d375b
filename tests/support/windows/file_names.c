// The part of file_names.h that calls Windows.
#include "support/file_names.h"

#include "support/test.h"
#include "support/windows/wide_path.h"

#include <windows.h>

enum {
    WITHOUT_PRIVILEGE = 2 // From Windows 10's headers.
};

// Wine says that it has made one, and has not.
void symbolic_link_make(const char *target, const char *path, bool is_folder) {
    if (!CreateSymbolicLinkW(native_path(path).text, widen(target).text,
                             WITHOUT_PRIVILEGE | (is_folder ? SYMBOLIC_LINK_FLAG_DIRECTORY : 0)) ||
        GetFileAttributesW(native_path(path).text) == INVALID_FILE_ATTRIBUTES)
        skip_on_windows("this one makes no symbolic links");
}

void hard_link_make(const char *target, const char *path) {
    assert_true(CreateHardLinkW(native_path(path).text, native_path(target).text, NULL));
}

void file_rename(const char *path, const char *new_path) {
    assert_true(MoveFileExW(native_path(path).text, native_path(new_path).text, MOVEFILE_REPLACE_EXISTING));
}

void file_resize(const char *path, uint64_t byte_count) {
    HANDLE file =
        CreateFileW(native_path(path).text, GENERIC_WRITE,
                    FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING, 0, NULL);
    assert_true(SetFilePointerEx(file, (LARGE_INTEGER){.QuadPart = (LONGLONG)byte_count}, NULL, FILE_BEGIN) &&
                SetEndOfFile(file));
    CloseHandle(file);
}

void folder_enter(const char *path) {
    assert_true(SetCurrentDirectoryW(widen(path).text));
}
