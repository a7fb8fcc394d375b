// Heapsort, after one pass that finds a list which is in order already, as most are.
#include "host/wasm/sort.h"

static void swap(char *a, char *b, size_t byte_count) {
    for (size_t i = 0; i < byte_count; i++) {
        const char kept = a[i];
        a[i] = b[i];
        b[i] = kept;
    }
}

void bell_heapsort(void *items, size_t count, size_t item_bytes, int (*compare)(const void *, const void *)) {
    char *const bytes = items;
    size_t end = count * item_bytes, ordered = item_bytes;
    while (ordered < end && compare(bytes + ordered - item_bytes, bytes + ordered) <= 0)
        ordered += item_bytes;
    if (ordered >= end)
        return;
    // `root` falls to 0 as the heap is built, and then `end` falls as the largest is taken out.
    for (size_t root = count / 2 * item_bytes; end > item_bytes;) {
        if (root)
            root -= item_bytes;
        else
            swap(bytes, bytes + (end -= item_bytes), item_bytes);
        for (size_t parent = root, child; (child = 2 * parent + item_bytes) < end; parent = child) {
            if (child + item_bytes < end && compare(bytes + child, bytes + child + item_bytes) < 0)
                child += item_bytes;
            if (compare(bytes + parent, bytes + child) >= 0)
                break;
            swap(bytes + parent, bytes + child, item_bytes);
        }
    }
}
