// Counts what one thread does. The program's own malloc stands before glibc's, the linker wraps the locks,
// and a seccomp filter turns the thread's system calls into signals.
#include "proof/watch.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>

static _Thread_local watch_counts *watched;

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-*): glibc's and ld's names
void *__libc_malloc(size_t byte_count);
void *__libc_calloc(size_t count, size_t item_bytes);
void *__libc_realloc(void *memory, size_t byte_count);
void *__libc_memalign(size_t alignment, size_t byte_count);
void __libc_free(void *memory);

#define COUNTED(counter, call) (watched ? (void)watched->counter++ : (void)0, call)

void *malloc(size_t byte_count) {
    return COUNTED(allocation_count, __libc_malloc(byte_count));
}

void *calloc(size_t count, size_t item_bytes) {
    return COUNTED(allocation_count, __libc_calloc(count, item_bytes));
}

void *realloc(void *memory, size_t byte_count) {
    return COUNTED(allocation_count, __libc_realloc(memory, byte_count));
}

void *aligned_alloc(size_t alignment, size_t byte_count) {
    return COUNTED(allocation_count, __libc_memalign(alignment, byte_count));
}

int posix_memalign(void **memory, size_t alignment, size_t byte_count) {
    *memory = aligned_alloc(alignment, byte_count);
    return *memory ? 0 : ENOMEM;
}

void free(void *memory) {
    COUNTED(allocation_count, __libc_free(memory));
}

// CMakeLists.txt reads these lines for the names to wrap.
#define WRAP(name, type)                                                                                     \
    int __real_##name(type *lock), __wrap_##name(type *lock);                                                \
    int __wrap_##name(type *lock) {                                                                          \
        return COUNTED(lock_count, __real_##name(lock));                                                     \
    }
WRAP(pthread_mutex_lock, pthread_mutex_t)
WRAP(pthread_mutex_trylock, pthread_mutex_t)
WRAP(pthread_rwlock_rdlock, pthread_rwlock_t)
WRAP(pthread_rwlock_wrlock, pthread_rwlock_t)
WRAP(pthread_spin_lock, pthread_spinlock_t)
WRAP(pthread_cond_signal, pthread_cond_t)
WRAP(pthread_cond_broadcast, pthread_cond_t)
WRAP(sem_wait, sem_t)
WRAP(sem_post, sem_t)
WRAP(mtx_lock, mtx_t)
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-*)

static void count_system_call(int signal, siginfo_t *info, void *context) {
    (void)signal, (void)context;
    watched->system_call_count++;
    watched->last_system_call = info->si_syscall;
}

void watch_run(void *(*work)(void *user), void *user, watch_counts *counts) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_rt_sigreturn, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    const struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    const struct sigaction action = {.sa_sigaction = count_system_call, .sa_flags = SA_SIGINFO};
    if (sigaction(SIGSYS, &action, NULL) != 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0) {
        perror("cannot filter the thread's system calls");
        abort();
    }
    watched = counts;
    work(user);
    // The usual way out of a thread makes system calls of its own.
    for (;;)
        syscall(SYS_exit, 0);
}
