// An allocator that wraps another and counts the bytes in use, for bell_status.
#ifndef BELL_BASE_COUNTING_ALLOCATOR_H
#define BELL_BASE_COUNTING_ALLOCATOR_H

#include <bellcote/base.h>

/// Sets up `counting` on top of `inner`, and returns a first, zeroed allocation from it, or NULL. The counter
/// frees itself when its last allocation is freed.
void *bell_counting_allocator_open(const bell_allocator *inner, size_t byte_count, bell_allocator *counting);

/// The bytes now taken from the inner allocator, including the counter's own records.
size_t bell_counting_allocator_bytes(const bell_allocator *counting);

#endif
