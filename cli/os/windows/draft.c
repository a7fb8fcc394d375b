// The draft on Windows, which is removed on Ctrl-C and when the console closes.
#include "os/windows/internal.h"

// Windows tells of both on another thread.
static SRWLOCK lock = SRWLOCK_INIT;
static char draft_path[OS_PATH_BYTES];
static bool draft_exists, is_watching;

// It keeps the lock, so that no draft is made or renamed in the moment before the program ends.
static BOOL WINAPI remove_and_end(DWORD event) {
    (void)event;
    AcquireSRWLockExclusive(&lock);
    if (draft_exists)
        os_remove(draft_path);
    ExitProcess(STATUS_CONTROL_C_EXIT);
}

static bool is_read_only(const char *path) {
    wide_path wide;
    const DWORD attributes =
        widen_path(path, &wide) ? GetFileAttributesW(wide.text) : INVALID_FILE_ATTRIBUTES;
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_READONLY;
}

FILE *os_draft_open(const char *folder, const char *target) {
    if (is_read_only(target)) {
        SetLastError(ERROR_FILE_READ_ONLY);
        return NULL;
    }
    is_watching = is_watching || SetConsoleCtrlHandler(remove_and_end, TRUE);
    AcquireSRWLockExclusive(&lock);
    HANDLE file = create_unique(folder, FILE_ATTRIBUTE_NORMAL, draft_path);
    draft_exists = file;
    ReleaseSRWLockExclusive(&lock);
    FILE *stream = stream_from(file, "wb");
    if (file && !stream)
        os_draft_remove();
    return stream;
}

bool os_draft_commit(const char *target) {
    AcquireSRWLockExclusive(&lock);
    const bool is_done = os_replace(draft_path, target);
    draft_exists = !is_done;
    ReleaseSRWLockExclusive(&lock);
    return is_done;
}

void os_draft_remove(void) {
    AcquireSRWLockExclusive(&lock);
    if (draft_exists)
        os_remove(draft_path);
    draft_exists = false;
    ReleaseSRWLockExclusive(&lock);
}
