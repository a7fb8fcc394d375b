// named_pipe.h on Windows.
#include "support/named_pipe.h"

#include "support/test.h"

#include <windows.h>

enum {
    BUFFER_BYTES = 1 << 16
};

static HANDLE reader_of(const named_pipe *pipe) {
    return (HANDLE)pipe->reader; // NOLINT(performance-no-int-to-ptr): it was a handle
}

named_pipe pipe_open(const char *folder) {
    named_pipe made;
    snprintf(made.path.text, sizeof made.path.text, "\\\\.\\pipe\\%s", strrchr(folder, '/') + 1);
    made.reader = (intptr_t)CreateNamedPipeA(made.path.text, PIPE_ACCESS_DUPLEX, PIPE_NOWAIT, 1, BUFFER_BYTES,
                                             BUFFER_BYTES, 0, NULL);
    assert_int_not_equal(made.reader, -1);
    return made;
}

bool pipe_drain(const named_pipe *pipe) {
    char bytes[BUFFER_BYTES];
    DWORD count;
    return !ReadFile(reader_of(pipe), bytes, sizeof bytes, &count, NULL) &&
           GetLastError() == ERROR_BROKEN_PIPE;
}

size_t pipe_read(const named_pipe *pipe, void *bytes, size_t capacity) {
    DWORD count;
    return ReadFile(reader_of(pipe), bytes, (DWORD)capacity, &count, NULL) ? count : 0;
}

void pipe_close(const named_pipe *pipe) {
    CloseHandle(reader_of(pipe));
}
