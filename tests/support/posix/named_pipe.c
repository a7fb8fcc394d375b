// named_pipe.h on POSIX.
#include "support/named_pipe.h"

#include "support/test.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

named_pipe pipe_open(const char *folder) {
    named_pipe made = {.path = path_join(folder, "pipe")};
    assert_int_equal(mkfifo(made.path.text, 0600), 0);
    made.reader = open(made.path.text, O_RDONLY | O_NONBLOCK);
    assert_true(made.reader >= 0);
    return made;
}

bool pipe_drain(const named_pipe *pipe) {
    char bytes[4096];
    return read((int)pipe->reader, bytes, sizeof bytes) == 0;
}

size_t pipe_read(const named_pipe *pipe, void *bytes, size_t capacity) {
    const ssize_t count = read((int)pipe->reader, bytes, capacity);
    return count > 0 ? (size_t)count : 0;
}

void pipe_close(const named_pipe *pipe) {
    close((int)pipe->reader);
}
