// Counts the allocations, locks and system calls of one thread. For Linux and glibc, without sanitizers.
#ifndef TEST_PROOF_WATCH_H
#define TEST_PROOF_WATCH_H

typedef struct watch_counts {
    unsigned allocation_count; ///< Frees too, and also from inside any library.
    unsigned lock_count;       ///< Also ones that did not have to wait.
    unsigned system_call_count;
    int last_system_call; ///< Its number.
} watch_counts;

/// Runs `work` on this thread, whose system calls all fail from now on, and then ends the thread. It aborts
/// if the kernel will not filter them.
_Noreturn void watch_run(void *(*work)(void *user), void *user, watch_counts *counts);

#endif
