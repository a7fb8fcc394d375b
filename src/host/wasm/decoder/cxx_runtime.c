// What libopenmpt needs of a system and of C++'s runtime.
#include "host/wasm/export.h"

#include <stdint.h>
#include <string.h>
#include <time.h>

BELL_IMPORT(seconds) double bell_page_seconds(void);

// NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
void *__cxa_allocate_exception(size_t byte_count);
void __cxa_throw(void *exception, void *type, void (*destroy)(void *));
int getentropy(void *bytes, size_t byte_count);

// Nothing can be caught, so the call ends here, and JavaScript gives the instance up.
void *__cxa_allocate_exception(size_t byte_count) {
    (void)byte_count;
    __builtin_trap();
}

void __cxa_throw(void *exception, void *type, void (*destroy)(void *)) {
    (void)exception, (void)type, (void)destroy;
    __builtin_trap();
}

// The codec takes all that is random out of a song.
int getentropy(void *bytes, size_t byte_count) {
    memset(bytes, 0, byte_count);
    return 0;
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    (void)clock;
    const double seconds = bell_page_seconds();
    time->tv_sec = (time_t)seconds;
    time->tv_nsec = (long)((seconds - (double)time->tv_sec) * 1e9);
    return 0;
}
// NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
