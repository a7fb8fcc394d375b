// Goes through a mixer's slots.
#ifndef BELL_RENDER_SLOT_WALK_H
#define BELL_RENDER_SLOT_WALK_H

#include "render/slot.h"

static inline slot *slot_in(const slot_page *page, uint32_t place) {
    return (slot *)(page->memory + (size_t)place * WIRE_SLOT_BYTES);
}

static inline uint32_t lowest_bit(uint32_t bits) {
    return (uint32_t)__builtin_ctz(bits);
}

/// A place among the slots in use that are no groups, in order.
typedef struct slot_walk {
    const slot_page *page, *end;
    uint32_t bits;
} slot_walk;

static inline slot_walk walk_slots(const mixer *mix) {
    return (slot_walk){mix->pages, mix->pages + mix->page_count,
                       mix->pages[0].used_bits & ~mix->pages[0].group_bits};
}

/// NULL after the last.
static inline slot *next_slot(slot_walk *walk) {
    while (!walk->bits) {
        if (walk->page + 1 >= walk->end)
            return NULL;
        walk->page++;
        walk->bits = walk->page->used_bits & ~walk->page->group_bits;
    }
    slot *voice = slot_in(walk->page, lowest_bit(walk->bits));
    walk->bits &= walk->bits - 1;
    return voice;
}

#endif
