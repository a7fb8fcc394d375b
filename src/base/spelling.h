// Finds the name that is spelled most like another, among any number of names.
//
// Counting the edits between two names is too slow to do for each of thousands. So every name has a sketch,
// which compares in a few instructions. The names with the closest sketches make a shortlist, and edits are
// counted only for those.
#ifndef BELL_BASE_SPELLING_H
#define BELL_BASE_SPELLING_H

#include <bellcote/base.h>

enum {
    /// Among no more names than this, a search is exact however far the nearest is.
    SHORTLIST_NAMES = 64,
    /// The most that one edit adds to the gap between two sketches.
    GAP_PER_EDIT = 6,
};

/// With `name` and its `sketch` set and the rest zero, nothing has been offered yet.
typedef struct spelling_search {
    const char *name;
    uint64_t sketch;
    uint32_t count;
    uint8_t gaps[SHORTLIST_NAMES]; ///< In rising order.
    const char *shortlist[SHORTLIST_NAMES];
} spelling_search;

/// Each letter of a name, and each pair of neighbours, flips one bit. ASCII letter case does not count.
uint64_t bell_name_sketch(const char *name);

/// How many bits differ. The compilers' built-in would be a call, on the baseline x86-64.
static inline uint32_t bell_sketch_gap(uint64_t a, uint64_t b) {
    uint64_t sums = a ^ b;
    sums -= sums >> 1 & 0x5555555555555555U;
    sums = (sums & 0x3333333333333333U) + (sums >> 2 & 0x3333333333333333U);
    return (uint32_t)(((sums + (sums >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56);
}

/// Whether a name with this sketch would make the shortlist.
static inline bool bell_spelling_wants(const spelling_search *search, uint64_t sketch) {
    return search->count < SHORTLIST_NAMES ||
           bell_sketch_gap(search->sketch, sketch) < search->gaps[SHORTLIST_NAMES - 1];
}

/// Offers a name, which must outlast the search.
void bell_spelling_offer(spelling_search *search, const char *known, uint64_t sketch);

/// The name on the shortlist that is the fewest edits away, or NULL if none was offered.
const char *bell_spelling_nearest(const spelling_search *search);

#endif
