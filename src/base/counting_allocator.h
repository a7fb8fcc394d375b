// An allocator that keeps count of the memory that is out, on top of another.
#ifndef BELL_BASE_COUNTING_ALLOCATOR_H
#define BELL_BASE_COUNTING_ALLOCATOR_H

#include <bellcote/base.h>

/// Opens a ledger with a first, zeroed allocation, and returns that or NULL. The ledger frees itself with the
/// last memory that it has lent.
void *bell_counting_allocator_open(const bell_allocator *source, size_t byte_count, bell_allocator *counting);

/// All that the ledger holds of its source's memory now, with its own records.
size_t bell_counting_allocator_bytes(const bell_allocator *counting);

#endif
