// Files and folders on POSIX.
#include "host/os/system_files.h"

#include "host/os/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// A token is the descriptor plus one, so that none is NULL.
static void *token_of(int descriptor) {
    return (void *)((intptr_t)descriptor + 1); // NOLINT(performance-no-int-to-ptr): only a token
}

static int descriptor_of(void *file) {
    return (int)((intptr_t)file - 1);
}

static bell_result code_of(int error_number) {
    return error_number == ENOENT || error_number == ENOTDIR ? BELL_ERROR_NOT_FOUND : BELL_ERROR_IO;
}

static void give_up(int descriptor, int error_number) {
    close(descriptor);
    errno = error_number;
}

int bell_system_error(void) {
    return errno;
}

system_reason bell_system_reason(int error_number) {
    if (error_number == ESPIPE)
        return (system_reason){BELL_ERROR_IO, "it is a pipe or a device, not a regular file"};
    system_reason reason = {.code = code_of(error_number)};
    strerror_r(error_number, reason.text, sizeof reason.text);
    return reason;
}

bell_result bell_system_open(void *user, const char *path, void **file, uint64_t *byte_count) {
    (void)user;
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return code_of(errno);
    struct stat status;
    const int error_number = fstat(descriptor, &status) != 0 ? errno
                             : S_ISDIR(status.st_mode)       ? EISDIR
                             : !S_ISREG(status.st_mode)      ? ESPIPE
                                                             : 0;
    if (error_number) {
        give_up(descriptor, error_number);
        return BELL_ERROR_IO;
    }
    *file = token_of(descriptor);
    *byte_count = (uint64_t)status.st_size;
    return BELL_OK;
}

int64_t bell_system_read(void *user, void *file, void *bytes, size_t byte_count) {
    (void)user;
    ssize_t count;
    do
        count = read(descriptor_of(file), bytes, byte_count);
    while (count < 0 && errno == EINTR);
    return count;
}

bool bell_system_seek(void *user, void *file, uint64_t offset) {
    (void)user;
    return lseek(descriptor_of(file), (off_t)offset, SEEK_SET) >= 0;
}

void bell_system_close(void *user, void *file) {
    (void)user;
    close(descriptor_of(file));
}

void *bell_system_create(const char *path) {
    // Without O_NONBLOCK, opening a named pipe would wait for a reader. Writes should wait.
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NONBLOCK, 0666);
    if (descriptor < 0)
        return NULL;
    if (fcntl(descriptor, F_SETFL, 0) == 0)
        return token_of(descriptor);
    give_up(descriptor, errno);
    return NULL;
}

bool bell_system_write(void *file, const void *bytes, size_t byte_count) {
    for (size_t done = 0; done < byte_count;) {
        const ssize_t count = write(descriptor_of(file), (const char *)bytes + done, byte_count - done);
        if (count == 0)
            errno = EIO;
        if (count > 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool bell_system_finish(void *file) {
    return close(descriptor_of(file)) == 0;
}

bool bell_system_list(const char *folder, system_name_visitor *visit, void *user) {
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    const struct dirent *entry;
    do {
        errno = 0;
        entry = readdir(listing);
    } while (entry && visit(user, entry->d_name));
    const int error_number = entry ? 0 : errno;
    closedir(listing);
    errno = error_number;
    return error_number == 0;
}

const char *bell_separator_after(const char *folder, size_t byte_count) {
    return byte_count && folder[byte_count - 1] != '/' ? "/" : "";
}
