// Keeps the best few of many entries, by quickselect.
#include "control/ranking/shortlist.h"

#include "base/assert.h"
#include "base/maths.h"
#include "base/random.h"

static bool is_better(rank_entry a, rank_entry b) {
    return a.score != b.score ? a.score > b.score : (int32_t)(a.serial - b.serial) < 0;
}

// Moves the `wanted` best to the front.
static void select_best(rank_entry *entries, uint32_t count, uint32_t wanted) {
    random_source random = {count};
    for (uint32_t low = 0, high = count; low < wanted && wanted < high;) {
        const uint32_t choice = low + bell_random_below(&random, high - low);
        const rank_entry pivot = entries[choice];
        entries[choice] = entries[high - 1];
        uint32_t split = low;
        for (uint32_t i = low; i < high - 1; i++) {
            const rank_entry entry = entries[i];
            entries[i] = entries[split];
            entries[split] = entry;
            split += is_better(entry, pivot);
        }
        entries[high - 1] = entries[split];
        entries[split] = pivot;
        if (split < wanted)
            low = split + 1;
        else
            high = split;
    }
}

void bell_shortlist_prune(shortlist *list) {
    BELL_ASSERT(list->count <= list->capacity);
    if (list->count < list->wanted)
        return;
    select_best(list->entries, list->count, list->wanted);
    list->count = list->wanted;
    list->min_score = bell_rank_score(INT32_MAX, INFINITY);
    for (uint32_t i = 0; i < list->count; i++)
        list->min_score = bell_min64(list->min_score, list->entries[i].score);
}
