// Paths, files and folders on POSIX.
#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier): how a program asks for realpath

#include "os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

_Static_assert(PATH_MAX <= OS_PATH_BYTES, "realpath has room, and a path that was cut short does not open");

const char os_slashes[] = "/";

size_t os_root_bytes(const char *path) {
    return path[0] == '/';
}

bool os_resolve(const char *path, char resolved[OS_PATH_BYTES]) {
    return realpath(path, resolved);
}

bool os_is_same_path(const char *path, const char *other) {
    return strcmp(path, other) == 0;
}

void os_expand(const char *operand, os_path_visitor *visit, void *user) {
    visit(user, operand);
}

static os_facts facts_of(const struct stat *status) {
    return (os_facts){.kind = S_ISREG(status->st_mode)   ? OS_FILE
                              : S_ISDIR(status->st_mode) ? OS_FOLDER
                                                         : OS_DEVICE,
                      .identity = {status->st_dev, {status->st_ino}},
                      .byte_count = (uint64_t)status->st_size,
                      .write_time =
                          (uint64_t)status->st_mtim.tv_sec * 1000000000 + (uint64_t)status->st_mtim.tv_nsec};
}

os_facts os_examine(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0)
        return facts_of(&status);
    const int reason = errno;
    const bool is_link = lstat(path, &status) == 0;
    errno = reason;
    return (os_facts){.kind = is_link ? OS_BROKEN_LINK : reason == ENOENT ? OS_MISSING : OS_UNKNOWN};
}

os_facts os_examine_stream(FILE *stream) {
    struct stat status;
    return fstat(fileno(stream), &status) == 0 ? facts_of(&status) : (os_facts){0};
}

FILE *os_open_to_read(const char *path) {
    return fopen(path, "rb");
}

FILE *os_open_device(const char *path) {
    return fopen(path, "wb");
}

FILE *os_open_standard_output(void) {
    return fdopen(dup(STDOUT_FILENO), "wb");
}

FILE *os_open_scratch(void) {
    return tmpfile();
}

bool os_flush(FILE *stream) {
    return fflush(stream) == 0 && fsync(fileno(stream)) == 0;
}

bool os_replace(const char *path, const char *target) {
    return rename(path, target) == 0;
}

void os_remove(const char *path) {
    unlink(path);
}

bool os_make_folder(const char *path) {
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

void os_remove_folder(const char *path) {
    rmdir(path);
}

void os_flush_folder(const char *path) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
}

bool os_lock_folder(const char *path, os_lock *lock, bool *is_held) {
    *is_held = false;
    lock->descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock->descriptor < 0)
        return false;
    if (flock(lock->descriptor, LOCK_EX | LOCK_NB) == 0)
        return true;
    const int reason = errno;
    close(lock->descriptor);
    *is_held = reason == EWOULDBLOCK;
    errno = reason;
    return false;
}

void os_unlock_folder(const char *path, os_lock lock, bool removes) {
    if (removes)
        rmdir(path);
    close(lock.descriptor);
}
