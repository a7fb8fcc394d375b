// What a mixer holds from one block to the next that no command can set, as it goes into and out of a
// capture.
//
// It is loaded over a mixer that commands have given the same buses, chains and voices.
#ifndef BELL_CAPTURE_MIXER_STATE_H
#define BELL_CAPTURE_MIXER_STATE_H

#include "dsp/archive.h"
#include "render/slot.h"

typedef struct mixer_archive mixer_archive;
struct mixer_archive {
    archive *store;
    /// Saves or loads a bus as its resource's id, and returns it. Id 0 is NULL.
    mix_bus *(*archive_bus)(mixer_archive *self, const char *name, mix_bus *bus);
};

/// The slot of that number if it is playing, or NULL.
static inline slot *bell_mixer_slot(const mixer *mix, uint32_t number) {
    const uint32_t index = number / WIRE_PAGE_SLOTS, place = number % WIRE_PAGE_SLOTS;
    if (index >= mix->page_count || !(mix->pages[index].used_bits >> place & 1))
        return NULL;
    return bell_slot_at(mix, number);
}

/// The number of a slot, whether or not it is playing.
static inline uint32_t bell_mixer_slot_number(const mixer *mix, const slot *voice) {
    for (uint32_t index = 0;; index++) {
        const uintptr_t place = ((uintptr_t)voice - (uintptr_t)mix->pages[index].memory) / WIRE_SLOT_BYTES;
        if (place < WIRE_PAGE_SLOTS)
            return index * WIRE_PAGE_SLOTS + (uint32_t)place;
    }
}

/// The buses and the slots.
void bell_mixer_archive(mixer_archive *self, mixer *mix);

/// One resource of any other kind. Some kinds have nothing.
void bell_resource_archive(archive *store, resource_kind kind, void *memory);

#endif
