// What a failed assert does.
#include "base/assert.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef BELL_ASSERTS
void bell_assert_fail(const char *invariant, const char *file, int line) {
#if defined BELL_NPM_MODULE || defined BELL_WORKLET_MODULE
    (void)invariant, (void)file, (void)line; // The module imports nothing to print with.
    __builtin_trap();
#else
    fprintf(stderr, "%s:%d: Bellcote's invariant does not hold: %s\n", file, line, invariant);
    abort();
#endif
}
#endif
