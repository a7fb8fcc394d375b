// The draft on POSIX: it has its target's permissions, and a signal that ends the program removes it.
#include "os/os.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// Static, because a signal handler has no other way to reach it.
static char draft_path[OS_PATH_BYTES + 32];
static volatile sig_atomic_t draft_exists;

void os_draft_remove(void) {
    if (draft_exists)
        unlink(draft_path);
    draft_exists = false;
}

static void end_on_signal(int number) {
    os_draft_remove();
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

static mode_t new_file_mode(void) {
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

FILE *os_draft_open(const char *folder, const char *target) {
    struct stat status;
    const bool has_target = stat(target, &status) == 0;
    if (has_target && access(target, W_OK) != 0)
        return NULL;
    snprintf(draft_path, sizeof draft_path, "%s" OS_DRAFT_PREFIX "XXXXXX", folder);
    catch_signals();
    // A signal must not come between making the file and noting it.
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    const int descriptor = mkstemp(draft_path);
    draft_exists = descriptor >= 0;
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (descriptor < 0)
        return NULL;
    fchmod(descriptor, has_target ? status.st_mode & 0777 : new_file_mode());
    FILE *stream = fdopen(descriptor, "wb");
    if (!stream) {
        close(descriptor);
        os_draft_remove();
    }
    return stream;
}

bool os_draft_commit(const char *target) {
    if (!os_replace(draft_path, target))
        return false;
    draft_exists = false;
    return true;
}
