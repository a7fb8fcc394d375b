// An allocator that counts what is out and can be told to refuse. Any thread may use it.
#ifndef BELL_TESTS_SUPPORT_MOCKS_COUNTING_ALLOCATOR_H
#define BELL_TESTS_SUPPORT_MOCKS_COUNTING_ALLOCATOR_H

#include <bellcote/base.h>

#include <stdatomic.h>

typedef struct counting_allocator {
    bell_allocator allocator; ///< What to hand to the library.
    atomic_size_t live_bytes, peak_bytes, allocation_count, release_count;
    atomic_size_t refuse_number; ///< The allocation with this number, counted from 1, fails. 0 for none.
} counting_allocator;

void counting_allocator_init(counting_allocator *counter);

#endif
