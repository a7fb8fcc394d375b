// freezer.h on Windows, where one thread can suspend all the others.
#include "device/freezer.h"

#include <stdlib.h>
#include <windows.h>

#include <tlhelp32.h>

enum {
    MAX_THREADS = 256
};

void freezer_start(void) {}

static size_t open_other_threads(HANDLE threads[MAX_THREADS]) {
    size_t count = 0;
    HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    THREADENTRY32 it = {.dwSize = sizeof it};
    for (BOOL has_one = Thread32First(all, &it); has_one && count < MAX_THREADS;
         has_one = Thread32Next(all, &it))
        if (it.th32OwnerProcessID == GetCurrentProcessId() && it.th32ThreadID != GetCurrentThreadId())
            count += (threads[count] = OpenThread(THREAD_SUSPEND_RESUME, FALSE, it.th32ThreadID)) != NULL;
    CloseHandle(all);
    return count;
}

// It allocates nothing meanwhile, since a suspended thread may hold the heap's lock.
void freeze_process(void) {
    HANDLE threads[MAX_THREADS];
    const size_t count = open_other_threads(threads);
    if (!count)
        abort();
    for (size_t i = 0; i < count; i++)
        SuspendThread(threads[i]);
    Sleep((DWORD)(FROZEN_SECONDS * 1000));
    for (size_t i = 0; i < count; i++) {
        ResumeThread(threads[i]);
        CloseHandle(threads[i]);
    }
}
