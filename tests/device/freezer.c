// Stops a child with SIGSTOP, and lets it go on with SIGCONT.
#include "freezer.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

void freezer_start(void) {
    const pid_t child = fork();
    if (child == 0)
        return;
    int status;
    while (child > 0 && waitpid(child, &status, WUNTRACED) == child) {
        if (!WIFSTOPPED(status))
            _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
        const time_t whole = (time_t)FROZEN_SECONDS;
        nanosleep(&(struct timespec){whole, (long)((FROZEN_SECONDS - (double)whole) * 1e9)}, NULL);
        kill(child, SIGCONT);
    }
    _exit(EXIT_FAILURE);
}

void freeze_process(void) {
    raise(SIGSTOP);
}
