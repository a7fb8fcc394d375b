// A pipe that has a path. Until the test reads it, it is a disk that hangs.
#ifndef TEST_SUPPORT_NAMED_PIPE_H
#define TEST_SUPPORT_NAMED_PIPE_H

#include "support/temp_folder.h"

#include <stdbool.h>

typedef struct named_pipe {
    test_path path;
    intptr_t reader;
} named_pipe;

/// It is in the folder, on a system whose pipes can be.
named_pipe pipe_open(const char *folder);

/// Throws some of what was written away, without waiting. Returns whether the writer has closed its end.
bool pipe_drain(const named_pipe *pipe);

/// Reads what was written, without waiting, and returns how many bytes that is.
size_t pipe_read(const named_pipe *pipe, void *bytes, size_t capacity);

void pipe_close(const named_pipe *pipe);

#endif
