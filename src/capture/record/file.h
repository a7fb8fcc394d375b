// The operating system's file of a capture. A detachable thread writes it, so a disk that hangs can be left
// behind.
#ifndef BELL_CAPTURE_RECORD_FILE_H
#define BELL_CAPTURE_RECORD_FILE_H

#include "capture/format.h"

/// How long one write may take, once recording has ended.
#define CAPTURE_PATIENCE_SECONDS 3.0

/// What the calls below return for a disk that did not answer. Other failures have the system's numbers.
enum {
    CAPTURE_FILE_STALLED = -1
};

typedef struct capture_file capture_file;

/// Takes over a file from bell_system_create. Returns NULL, having closed it, if there is no thread to be
/// had.
capture_file *bell_capture_file_open(void *system_file);

/// Returns 0 once the bytes are written. It waits without limit only while `*end` is CAPTURE_RUNNING. After a
/// failure the file can only be closed.
int bell_capture_file_write(capture_file *file, const char *bytes, size_t byte_count,
                            const _Atomic capture_end *end);

/// Returns 0 if it closed in good order. Either way the file is not to be used again.
int bell_capture_file_close(capture_file *file);

#endif
