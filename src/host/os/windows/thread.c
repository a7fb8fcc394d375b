// Windows' threads.
#include "host/os/thread.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <windows.h>

_Static_assert(sizeof(SRWLOCK) == sizeof(thread_lock) &&
                   sizeof(CONDITION_VARIABLE) == sizeof(thread_condition),
               "thread.h stands in for these types");

enum {
    EXIT_MILLISECONDS = 100,
    EXACT_TIMER = 2, // CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, which older headers lack.
    TIMER_TICKS_PER_SECOND = 10000000,
};

/// What a thread_handle points to. The thread and its starter each hold a share.
typedef struct thread_task {
    void *(*run)(void *user);
    void *user;
    /// The module that has this code. The thread keeps it loaded, should a game unload it without closing.
    HMODULE module;
    HANDLE thread, has_run;
    atomic_int share_count;
} thread_task;

static void destroy(thread_task *task) {
    if (task->thread)
        CloseHandle(task->thread);
    if (task->has_run)
        CloseHandle(task->has_run);
    free(task);
}

static void let_go(thread_task *task) {
    if (--task->share_count == 0)
        destroy(task);
}

static DWORD WINAPI run_task(void *given) {
    thread_task *task = given;
    HMODULE module = task->module;
    task->run(task->user);
    SetEvent(task->has_run);
    let_go(task);
    FreeLibraryAndExitThread(module, 0);
}

// Rounded up, since a wait of 0 would make a polling thread spin, and kept short of INFINITE.
static DWORD milliseconds_of(double seconds) {
    return seconds > 0 ? (DWORD)fmin(ceil(seconds * 1000), INFINITE - 1) : 0;
}

bool bell_thread_start(thread_handle *thread, void *(*run)(void *user), void *user) {
    static const wchar_t in_this_module = 0;
    thread_task *task = *thread = malloc(sizeof *task);
    if (!task)
        return false;
    *task = (thread_task){run, user, .has_run = CreateEventW(NULL, TRUE, FALSE, NULL), .share_count = 2};
    if (task->has_run &&
        GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, &in_this_module, &task->module)) {
        task->thread = CreateThread(NULL, THREAD_STACK_BYTES, run_task, task,
                                    CREATE_SUSPENDED | STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
        if (task->thread) {
            ResumeThread(task->thread);
            return true;
        }
        FreeLibrary(task->module);
    }
    destroy(task);
    return false;
}

// No thread can exit while the caller is in a DllMain, as the destructor of a DLL's global is.
void bell_thread_join(thread_handle thread) {
    thread_task *task = thread;
    WaitForSingleObject(task->has_run, INFINITE);
    WaitForSingleObject(task->thread, EXIT_MILLISECONDS);
    let_go(task);
}

void bell_thread_detach(thread_handle thread) {
    let_go(thread);
}

bool bell_thread_is_current(thread_handle thread) {
    return GetThreadId(((thread_task *)thread)->thread) == GetCurrentThreadId();
}

void bell_thread_wake_gently(void) {
    SetThreadPriorityBoost(GetCurrentThread(), TRUE); // TRUE turns it off.
}

uint64_t bell_process_id(void) {
    return GetCurrentProcessId();
}

bool bell_process_is_exiting(void) {
    const FARPROC ask = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "RtlDllShutdownInProgress");
    return ask && ((BOOLEAN(NTAPI *)(void))(void (*)(void))ask)();
}

// Sleep ends only on a tick of 15.6 ms, which is longer than a piece of the microphone's sound. Windows has
// had exact timers since 2018.
void bell_thread_sleep(double seconds) {
    const LARGE_INTEGER due = {.QuadPart = -(LONGLONG)ceil(seconds * TIMER_TICKS_PER_SECOND)};
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, EXACT_TIMER, TIMER_ALL_ACCESS);
    if (timer && SetWaitableTimer(timer, &due, 0, NULL, NULL, FALSE))
        WaitForSingleObject(timer, INFINITE);
    else
        Sleep(milliseconds_of(seconds));
    if (timer)
        CloseHandle(timer);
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
