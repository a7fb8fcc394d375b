// Measures how alike names are spelled.
#include "base/spelling.h"

#include <string.h>

enum {
    COMPARED_BYTES = 64
};

static unsigned folded(char letter) {
    return (unsigned char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

// Names that are long, such as paths, mostly differ at their ends.
static const char *compared_part(const char *name) {
    const size_t length = strlen(name);
    return length > COMPARED_BYTES ? name + length - COMPARED_BYTES : name;
}

// The usual table of distances has a row for each letter of `a`, and a column for each of `b`. Neighbouring
// cells differ by at most 1, so a whole column is two words of bits: where it rises, and where it falls. This
// is Myers' method, with Hyyro's term for swaps.
uint32_t bell_name_distance(const char *a, const char *b) {
    a = compared_part(a ? a : "");
    b = compared_part(b ? b : "");
    while (*a && *a == *b)
        a++, b++;
    if (!*a)
        return (uint32_t)strlen(b);
    uint64_t rows_of[256] = {0}, last_row = 0;
    uint32_t distance = 0;
    for (; a[distance]; distance++) {
        last_row = (uint64_t)1 << distance;
        rows_of[folded(a[distance])] |= last_row;
    }

    uint64_t rises = UINT64_MAX, falls = 0, as_diagonal = 0, last_matches = 0;
    for (; *b; b++) {
        const uint64_t matches = rows_of[folded(*b)];
        const uint64_t swaps = (~as_diagonal & matches) << 1 & last_matches;
        as_diagonal = (((matches & rises) + rises) ^ rises) | matches | falls | swaps;
        const uint64_t over_left = falls | ~(as_diagonal | rises), under_left = as_diagonal & rises;
        distance += (over_left & last_row) != 0;
        distance -= (under_left & last_row) != 0;
        rises = under_left << 1 | ~(as_diagonal | over_left << 1 | 1);
        falls = (over_left << 1 | 1) & as_diagonal;
        last_matches = matches;
    }
    return distance;
}

static uint64_t bit_for(unsigned letters) {
    const uint32_t mixed = letters * 0x9E3779B1U;
    return (uint64_t)1 << ((mixed ^ mixed >> 15) * 0x85EBCA6BU >> 26);
}

uint64_t bell_name_sketch(const char *name) {
    uint64_t sketch = 0;
    unsigned previous = 0;
    do {
        const unsigned letter = folded(*name);
        sketch ^= bit_for(letter) ^ bit_for(1U << 16 | previous << 8 | letter);
        previous = letter;
    } while (*name++);
    return sketch;
}

void bell_spelling_offer(spelling_search *search, const char *known, uint64_t sketch) {
    if (!bell_spelling_wants(search, sketch))
        return;
    const uint32_t gap = bell_sketch_gap(search->sketch, sketch);
    search->count += search->count < SHORTLIST_NAMES;
    uint32_t place = search->count - 1;
    for (; place && search->gaps[place - 1] > gap; place--) {
        search->gaps[place] = search->gaps[place - 1];
        search->shortlist[place] = search->shortlist[place - 1];
    }
    search->gaps[place] = (uint8_t)gap;
    search->shortlist[place] = known;
}

const char *bell_spelling_nearest(const spelling_search *search) {
    const char *nearest = NULL;
    uint32_t least = UINT32_MAX;
    for (uint32_t i = 0; i < search->count && least; i++) {
        const uint32_t distance = bell_name_distance(search->name, search->shortlist[i]);
        if (distance < least) {
            least = distance;
            nearest = search->shortlist[i];
        }
    }
    return nearest;
}
