// Counts memory by writing each allocation's size just before it.
#include "base/counting_allocator.h"

#include "base/memory.h"

#include <stdatomic.h>

typedef struct ledger {
    bell_allocator source;
    atomic_size_t lent_bytes;
} ledger;

typedef struct counted_allocation {
    size_t lead_bytes, total_bytes;
} counted_allocation;

static void *allocate(void *user, size_t byte_count, size_t alignment) {
    ledger *book = user;
    const size_t lead_bytes = alignment > sizeof(counted_allocation) ? alignment : sizeof(counted_allocation);
    if (byte_count > SIZE_MAX - lead_bytes)
        return NULL;
    char *start = book->source.allocate(book->source.user, lead_bytes + byte_count, lead_bytes);
    if (!start)
        return NULL;
    ((counted_allocation *)(start + lead_bytes))[-1] =
        (counted_allocation){lead_bytes, lead_bytes + byte_count};
    atomic_fetch_add_explicit(&book->lent_bytes, lead_bytes + byte_count, memory_order_relaxed);
    return start + lead_bytes;
}

static void release(void *user, void *memory) {
    ledger *book = user;
    const bell_allocator source = book->source;
    const counted_allocation entry = ((counted_allocation *)memory)[-1];
    bell_free(&source, (char *)memory - entry.lead_bytes);
    // Only the last one out acquires, so that counting orders no threads and hides no race from a sanitizer.
    const size_t before =
        atomic_fetch_sub_explicit(&book->lent_bytes, entry.total_bytes, memory_order_release);
    if (before == entry.total_bytes && atomic_load_explicit(&book->lent_bytes, memory_order_acquire) == 0)
        bell_free(&source, book);
}

void *bell_counting_allocator_open(const bell_allocator *source, size_t byte_count,
                                   bell_allocator *counting) {
    ledger *book = bell_allocate_zeroed(source, 1, sizeof *book);
    if (!book)
        return NULL;
    book->source = *source;
    *counting = (bell_allocator){allocate, release, book};
    void *first = bell_allocate_zeroed(counting, 1, byte_count);
    if (!first)
        bell_free(source, book);
    return first;
}

size_t bell_counting_allocator_bytes(const bell_allocator *counting) {
    ledger *book = counting->user;
    return sizeof *book + book->lent_bytes;
}
