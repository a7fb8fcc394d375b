// Keeps the best few of many entries, in linear time and without sorting them.
#ifndef BELL_CONTROL_RANKING_SHORTLIST_H
#define BELL_CONTROL_RANKING_SHORTLIST_H

#include "control/voices/voice.h"

/// Of two entries with equal merit, the one with the earlier serial is better.
typedef struct shortlist {
    rank_entry *entries;
    uint32_t count, wanted;
    uint32_t capacity; ///< More than `wanted`, or more than will be offered.
    uint64_t bar;      ///< An entry with less merit has no chance.
} shortlist;

/// A number that orders by priority, and then by a positive loudness.
static inline uint64_t bell_merit(int32_t priority, float loudness) {
    uint32_t bits;
    memcpy(&bits, &loudness, sizeof bits);
    return (uint64_t)((int64_t)priority - INT32_MIN) << 32 | bits;
}

static inline int32_t bell_merit_priority(uint64_t merit) {
    return (int32_t)((int64_t)(merit >> 32) + INT32_MIN);
}

static inline float bell_merit_loudness(uint64_t merit) {
    const uint32_t bits = (uint32_t)merit;
    float loudness;
    memcpy(&loudness, &bits, sizeof loudness);
    return loudness;
}

/// Drops all but the `wanted` best, which stay in no order, and raises the bar to the worst of them.
void bell_shortlist_prune(shortlist *list);

static inline void bell_shortlist_offer(shortlist *list, rank_entry entry) {
    if (entry.merit < list->bar)
        return;
    list->entries[list->count++] = entry;
    if (list->count == list->capacity)
        bell_shortlist_prune(list);
}

#endif
