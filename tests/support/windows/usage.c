// usage.h on Windows, which keeps the peak of the working set.
#include "support/usage.h"

#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

#include <psapi.h>

#define TICKS_PER_SECOND 10000000LL

static JOBOBJECT_EXTENDED_LIMIT_INFORMATION caps;

static PROCESS_MEMORY_COUNTERS memory_counters(void) {
    PROCESS_MEMORY_COUNTERS counters = {0};
    if (!K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters) || !counters.WorkingSetSize)
        abort();
    return counters;
}

double usage_mark(void) {
    return (double)memory_counters().WorkingSetSize;
}

double usage_bytes_since(double mark) {
    return (double)memory_counters().PeakWorkingSetSize - mark;
}

// Wine accepts a job's caps and does not enforce them.
static void check_caps(void) {
    FILETIME start, end, kernel, user;
    GetProcessTimes(GetCurrentProcess(), &start, &end, &kernel, &user);
    const long long ticks = (long long)user.dwHighDateTime << 32 | user.dwLowDateTime;
    const size_t byte_count = memory_counters().PeakWorkingSetSize;
    if (byte_count <= caps.ProcessMemoryLimit &&
        ticks <= caps.BasicLimitInformation.PerProcessUserTimeLimit.QuadPart)
        return;
    printf("The process went past its caps, with %zu bytes and %lld s.\n", byte_count,
           ticks / TICKS_PER_SECOND);
    fflush(stdout);
    _Exit(1);
}

bool usage_cap(size_t byte_count, unsigned seconds) {
    caps.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY | JOB_OBJECT_LIMIT_PROCESS_TIME;
    caps.BasicLimitInformation.PerProcessUserTimeLimit.QuadPart = seconds * TICKS_PER_SECOND;
    caps.ProcessMemoryLimit = byte_count;
    HANDLE job = CreateJobObjectW(NULL, NULL);
    return job && SetInformationJobObject(job, JobObjectExtendedLimitInformation, &caps, sizeof caps) &&
           AssignProcessToJobObject(job, GetCurrentProcess()) && atexit(check_caps) == 0;
}
