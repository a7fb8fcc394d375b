// The process on POSIX, where the shell and the terminal leave little to do.
#include "os/os.h"

#include <signal.h>
#include <sys/random.h>
#include <unistd.h>

static volatile sig_atomic_t is_interrupted;

void os_start(int *word_count, char ***words) {
    (void)word_count, (void)words;
}

bool os_has_terminal(void) {
    return isatty(STDERR_FILENO);
}

static void note_interruption(int signal_number) {
    (void)signal_number;
    is_interrupted = true;
}

void os_defer_interruption(void) {
    sigaction(SIGINT, &(struct sigaction){.sa_handler = note_interruption, .sa_flags = (int)SA_RESETHAND},
              NULL);
}

bool os_is_interrupted(void) {
    return is_interrupted;
}

void os_end_if_interrupted(void) {
    if (is_interrupted)
        raise(SIGINT);
}

bool os_get_random(void *bytes, size_t byte_count) {
    return getentropy(bytes, byte_count) == 0;
}
