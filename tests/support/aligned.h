// Aligned memory of an exact length, so that a sanitizer sees one byte past its end.
#ifndef TEST_SUPPORT_ALIGNED_H
#define TEST_SUPPORT_ALIGNED_H

#include <stdlib.h>

#ifdef _WIN32
#include <malloc.h>
#define aligned_take(alignment, byte_count) _aligned_malloc(byte_count, alignment)
#define aligned_give_back _aligned_free
#else
// Where it is inlined, GCC 12 may take the result for a pointer to the local variable.
__attribute__((noinline, unused)) static void *aligned_take(size_t alignment, size_t byte_count) {
    void *memory;
    return posix_memalign(&memory, alignment, byte_count) == 0 ? memory : NULL;
}
#define aligned_give_back free
#endif

#endif
