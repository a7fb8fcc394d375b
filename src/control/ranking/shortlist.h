// Keeps the best few of many entries, in linear time and without sorting them.
#ifndef BELL_CONTROL_RANKING_SHORTLIST_H
#define BELL_CONTROL_RANKING_SHORTLIST_H

#include "control/voices/voice.h"

/// Of two entries with equal scores, the one that was played first (the lower serial) is better.
typedef struct shortlist {
    rank_entry *entries;
    uint32_t count, wanted;
    uint32_t capacity;  ///< More than `wanted`, or more than will be offered.
    uint64_t min_score; ///< An entry with a lower score has no chance.
} shortlist;

/// Packs a priority and a positive loudness into one number that sorts by priority first.
static inline uint64_t bell_rank_score(int32_t priority, float loudness) {
    uint32_t bits;
    memcpy(&bits, &loudness, sizeof bits);
    return (uint64_t)((int64_t)priority - INT32_MIN) << 32 | bits;
}

static inline int32_t bell_rank_score_priority(uint64_t score) {
    return (int32_t)((int64_t)(score >> 32) + INT32_MIN);
}

static inline float bell_rank_score_loudness(uint64_t score) {
    const uint32_t bits = (uint32_t)score;
    float loudness;
    memcpy(&loudness, &bits, sizeof loudness);
    return loudness;
}

/// Drops all but the `wanted` best, which stay in no order, and raises `min_score` to the worst of them.
void bell_shortlist_prune(shortlist *list);

static inline void bell_shortlist_offer(shortlist *list, rank_entry entry) {
    if (entry.score < list->min_score)
        return;
    list->entries[list->count++] = entry;
    if (list->count == list->capacity)
        bell_shortlist_prune(list);
}

#endif
