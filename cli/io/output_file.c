// An output that appears whole or not at all.
#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier): how a program asks for realpath

#include "io/output_file.h"

#include "io/inputs.h"
#include "io/text.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Static, because a signal handler has no other way to reach it.
static char temporary_path[PATH_MAX + 32];
static volatile sig_atomic_t temporary_exists;

static void remove_temporary(void) {
    if (temporary_exists)
        unlink(temporary_path);
    temporary_exists = false;
}

static void end_on_signal(int number) {
    remove_temporary();
    signal(number, SIG_DFL);
    raise(number);
}

static void catch_signals(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction action;
        sigaction(numbers[i], NULL, &action);
        if (action.sa_handler == SIG_DFL)
            sigaction(numbers[i], &(struct sigaction){.sa_handler = end_on_signal}, NULL);
    }
    // Past a limit on file size, a write then fails as on a full disk.
    signal(SIGXFSZ, SIG_IGN);
}

static bool fail(const output_file *file, bell_error *error) {
    *error = (bell_error){BELL_ERROR_IO, "", "Check that the folder exists, is writable and has room."};
    snprintf(error->message, sizeof error->message, "%.600s: cannot write the file: %s", file->path,
             strerror(errno));
    return false;
}

static mode_t new_file_mode(void) {
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static FILE *open_temporary(const char *target, mode_t mode) {
    const char *slash = strrchr(target, '/');
    snprintf(temporary_path, sizeof temporary_path, "%.*s.bellcote-XXXXXX",
             slash ? (int)(slash + 1 - target) : 0, target);
    catch_signals();
    // A signal must not come between making the file and noting it.
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    const int descriptor = mkstemp(temporary_path);
    temporary_exists = descriptor >= 0;
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (descriptor < 0)
        return NULL;
    fchmod(descriptor, mode);
    FILE *stream = fdopen(descriptor, "wb");
    if (!stream) {
        close(descriptor);
        remove_temporary();
    }
    return stream;
}

// Standard output may lead to a regular file, which its owner has open and would lose to a rename.
bool output_is_standard(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0 || strcmp(path, "/dev/fd/1") == 0;
}

// One spelling for a file that need not exist yet. If its folder is missing too, that is the one given.
static void resolve(const char *path, char resolved[PATH_MAX]) {
    if (realpath(path, resolved))
        return;
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    if (realpath(folder, resolved))
        snprintf(resolved + strlen(resolved), PATH_MAX - strlen(resolved), "/%s", name);
    else
        snprintf(resolved, PATH_MAX, "%s", path);
}

bool output_is_same(const char *path, const char *other) {
    if (output_is_standard(path) || output_is_standard(other))
        return output_is_standard(path) && output_is_standard(other);
    char first[PATH_MAX], second[PATH_MAX];
    resolve(path, first);
    resolve(other, second);
    return strcmp(first, second) == 0;
}

bool output_open(output_file *file, const char *path, bell_error *error) {
    *file = (output_file){.path = path};
    struct stat status;
    if ((output_is_standard(path) ? fstat(STDOUT_FILENO, &status) : stat(path, &status)) == 0 &&
        inputs_include(&status))
        return fail_with(error, BELL_ERROR_ARGUMENT, "Give the output another name.",
                         "%.600s: the output is also an input, and would replace it", path);
    if (output_is_standard(path)) {
        file->stream = fdopen(dup(STDOUT_FILENO), "wb");
    } else if (lstat(path, &status) != 0) {
        snprintf(file->target, sizeof file->target, "%s", path);
        file->stream = errno == ENOENT ? open_temporary(path, new_file_mode()) : NULL;
    } else if (stat(path, &status) != 0) {
        *error = (bell_error){BELL_ERROR_IO, "", "Remove the link, or name the file itself."};
        snprintf(error->message, sizeof error->message, "%.600s: cannot follow the link: %s", path,
                 strerror(errno));
        return false;
    } else if (!S_ISREG(status.st_mode)) {
        file->stream = fopen(path, "wb");
    } else if (access(path, W_OK) == 0 && realpath(path, file->target)) {
        file->stream = open_temporary(file->target, status.st_mode & 0777);
    }
    return file->stream || fail(file, error);
}

bool output_write(output_file *file, const void *bytes, size_t byte_count, bell_error *error) {
    return fwrite(bytes, 1, byte_count, file->stream) == byte_count || fail(file, error);
}

bool output_commit(output_file *file, bell_error *error) {
    if (fclose(file->stream) == 0 && (!file->target[0] || rename(temporary_path, file->target) == 0)) {
        temporary_exists = false;
        return true;
    }
    fail(file, error);
    remove_temporary();
    return false;
}

void output_discard(output_file *file) {
    fclose(file->stream);
    remove_temporary();
}
