// Counts the allocations, locks and system calls of one thread. linux/ needs glibc and no sanitizers,
// and windows/ needs x86-64.
#ifndef TEST_PROOF_WATCH_H
#define TEST_PROOF_WATCH_H

typedef struct watch_counts {
    unsigned allocation_count; ///< Frees too, and also from inside any library.
    unsigned lock_count;       ///< Also ones that did not have to wait.
    unsigned system_call_count;
    int last_system_call; ///< Its number on Linux. On Windows, the names are printed.
} watch_counts;

/// Runs `work` on this thread, whose system calls may all fail from now on, and then ends the thread. It
/// aborts if the system will not let it watch.
_Noreturn void watch_run(void *(*work)(void *user), void *user, watch_counts *counts);

#endif
