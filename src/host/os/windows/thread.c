// Windows' threads.
#include "host/os/thread.h"

#include <math.h>
#include <process.h>
#include <stdlib.h>
#include <windows.h>

_Static_assert(sizeof(SRWLOCK) == sizeof(thread_lock) &&
                   sizeof(CONDITION_VARIABLE) == sizeof(thread_condition),
               "thread.h stands in for these types");

typedef struct thread_task {
    void *(*run)(void *user);
    void *user;
} thread_task;

static unsigned __stdcall run_task(void *given) {
    const thread_task task = *(thread_task *)given;
    free(given);
    task.run(task.user);
    return 0;
}

// Rounded up, since a wait of 0 would make a polling thread spin, and kept short of INFINITE.
static DWORD milliseconds_of(double seconds) {
    return seconds > 0 ? (DWORD)fmin(ceil(seconds * 1000), INFINITE - 1) : 0;
}

bool bell_thread_start(thread_handle *thread, void *(*run)(void *user), void *user) {
    thread_task *task = malloc(sizeof *task);
    if (!task)
        return false;
    *task = (thread_task){run, user};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it returns a handle as a number
    *thread = (HANDLE)_beginthreadex(NULL, 0, run_task, task, 0, NULL);
    if (!*thread)
        free(task);
    return *thread != NULL;
}

void bell_thread_join(thread_handle thread) {
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

void bell_thread_detach(thread_handle thread) {
    CloseHandle(thread);
}

bool bell_thread_is_current(thread_handle thread) {
    return GetThreadId(thread) == GetCurrentThreadId();
}

void bell_thread_wake_gently(void) {
    SetThreadPriorityBoost(GetCurrentThread(), TRUE); // TRUE turns it off.
}

uint64_t bell_process_id(void) {
    return GetCurrentProcessId();
}

void bell_thread_sleep(double seconds) {
    Sleep(milliseconds_of(seconds));
}

double bell_monotonic_seconds(void) {
    LARGE_INTEGER ticks, ticks_per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&ticks_per_second);
    return (double)ticks.QuadPart / (double)ticks_per_second.QuadPart;
}

bool bell_monitor_init(thread_monitor *monitor) {
    InitializeSRWLock((SRWLOCK *)&monitor->lock);
    InitializeConditionVariable((CONDITION_VARIABLE *)&monitor->conditions[0]);
    InitializeConditionVariable((CONDITION_VARIABLE *)&monitor->conditions[1]);
    return true;
}

// These locks and conditions own nothing.
void bell_monitor_destroy(thread_monitor *monitor) {
    (void)monitor;
}

void bell_monitor_enter(thread_monitor *monitor) {
    AcquireSRWLockExclusive((SRWLOCK *)&monitor->lock);
}

void bell_monitor_leave(thread_monitor *monitor) {
    ReleaseSRWLockExclusive((SRWLOCK *)&monitor->lock);
}

void bell_monitor_wait(thread_monitor *monitor, int condition, double seconds) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)&monitor->conditions[condition],
                              (SRWLOCK *)&monitor->lock, seconds > 0 ? milliseconds_of(seconds) : INFINITE,
                              0);
}

void bell_monitor_signal(thread_monitor *monitor, int condition, bool wakes_all) {
    if (wakes_all)
        WakeAllConditionVariable((CONDITION_VARIABLE *)&monitor->conditions[condition]);
    else
        WakeConditionVariable((CONDITION_VARIABLE *)&monitor->conditions[condition]);
}
