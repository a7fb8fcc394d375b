// All the slots of a mixer, and the fast path (slot_shortcut) that most of them take.
#include "render/slots.h"

#include "base/assert.h"
#include "render/group.h"

enum {
    PREFETCH_SLOTS = 4,
    LINE_FRAMES = 16
};

// WebAssembly has no prefetch. Plain loads do stall, but a batch of them waits for all its misses at once.
#ifdef __wasm__
#define PREFETCH(sample) (void)*(const volatile float *)(sample)
#define PREFETCH_BATCH 16
#else
#define PREFETCH(sample) __builtin_prefetch(sample)
#define PREFETCH_BATCH 1
#endif

static slot *slot_in(const slot_page *page, uint32_t place) {
    return (slot *)(page->memory + (size_t)place * WIRE_SLOT_BYTES);
}

static uint32_t lowest_bit(uint32_t bits) {
    return (uint32_t)__builtin_ctz(bits);
}

// Goes through the slots in use that are no groups, in order.
typedef struct slot_walk {
    const slot_page *page, *end;
    uint32_t bits;
} slot_walk;

static slot_walk walk_slots(const mixer *mix) {
    return (slot_walk){mix->pages, mix->pages + mix->page_count,
                       mix->pages[0].used_bits & ~mix->pages[0].group_bits};
}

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

void bell_slots_apply(mixer *mix, const wire_command *command) {
    if (command->operation == WIRE_ADD_PAGE) {
        BELL_ASSERT(mix->page_count < WIRE_MAX_SLOTS / WIRE_PAGE_SLOTS && mix->resources[command->target]);
        slot_page *page = &mix->pages[mix->page_count++];
        page->memory = mix->resources[command->target];
        panner_annex *annexes = (panner_annex *)slot_in(page, WIRE_PAGE_SLOTS);
        for (uint32_t place = 0; place < WIRE_PAGE_SLOTS; place++)
            slot_in(page, place)->pan.annex = &annexes[place];
        return;
    }
    if (command->operation == WIRE_USE_HRTF) {
        mix->head = mix->resources[command->target];
        return;
    }
    BELL_ASSERT(command->target < mix->page_count * WIRE_PAGE_SLOTS);
    slot_page *page = &mix->pages[command->target / WIRE_PAGE_SLOTS];
    const uint32_t place = command->target % WIRE_PAGE_SLOTS, bit = 1U << place;
    if (command->operation == WIRE_RELEASE) {
        page->used_bits &= ~bit;
        page->feed_bits &= ~bit;
        mix->group_count -= (page->group_bits & bit) != 0;
        page->group_bits &= ~bit;
        return;
    }
    BELL_ASSERT(!(page->used_bits & bit) == (command->operation == WIRE_START));
    if (command->operation == WIRE_START) {
        const uint32_t kind = ((const wire_start *)command)->source_kind;
        page->used_bits |= bit;
        page->feed_bits |= bell_source_is_fed(kind) ? bit : 0;
        page->group_bits |= kind == WIRE_SOURCE_GROUP ? bit : 0;
        mix->group_count += kind == WIRE_SOURCE_GROUP;
    }
    bell_slot_apply(mix, slot_in(page, place), command);
}

void bell_mixer_request_windows(mixer *mix) {
    for (const slot_page *page = mix->pages; page < mix->pages + mix->page_count; page++) {
        for (uint32_t bits = page->feed_bits; bits; bits &= bits - 1) {
            slot *voice = slot_in(page, lowest_bit(bits));
            bell_slot_update_speed(voice);
            bell_playhead_request(&voice->play, voice->motion.paused);
        }
    }
}

void bell_slots_show_feeds(const mixer *mix, mixer_observer *observer) {
    for (uint32_t index = 0; index < mix->page_count; index++)
        for (uint32_t bits = mix->pages[index].feed_bits; bits; bits &= bits - 1)
            observer->feed(observer, mix->frame, index * WIRE_PAGE_SLOTS + lowest_bit(bits),
                           &slot_in(&mix->pages[index], lowest_bit(bits))->play);
}

// Gives the same bits as bell_slot_mix.
static void mix_by_shortcut(mixer *mix, slot *voice) {
    slot_shortcut *shortcut = &voice->shortcut;
    const float *samples = shortcut->samples + (shortcut->position >> 32);
    const uint32_t fraction = (uint32_t)shortcut->position;
    shortcut->position += shortcut->how.step * BELL_BLOCK_FRAMES;
    shortcut->block_count--;
    if (shortcut->how.step != BELL_UNIT_STEP || fraction) {
        bell_resample(&mix->kernels, mix->sinc, &shortcut->how, mix->voice_samples, samples, fraction,
                      BELL_BLOCK_FRAMES);
        samples = mix->voice_samples;
    }

    panner *pan = &voice->pan;
    if (!shortcut->bus) {
        bell_routes_mix(mix, pan, samples, shortcut->gain, BELL_BLOCK_FRAMES);
        return;
    }
    if (pan->uses_binaural) {
        bell_binaural_advance(&mix->kernels, mix->head, &pan->binaural, samples, shortcut->gain, &mix->ears);
        bell_binaural_add(&mix->kernels, &mix->ears, 1, 1, bell_bus_binaural(shortcut->bus));
        return;
    }
    float gains[2], slopes[2];
    for (uint32_t side = 0; side < 2; side++)
        bell_panner_gain(pan, side, shortcut->gain, shortcut->gain, &gains[side], &slopes[side]);
    mix->kernels.mix.add_to_pair(shortcut->bus->input, samples, gains, slopes);
    shortcut->bus->is_fed = true;
    pan->glide_blocks -= pan->glide_blocks > 0;
}

// Each voice reads a few lines from a different place, which no hardware prefetcher can foresee.
static inline void prefetch_samples(const slot *voice) {
    if (!voice || !voice->shortcut.block_count)
        return;
    const slot_shortcut *shortcut = &voice->shortcut;
    const float *first = shortcut->samples + (shortcut->position >> 32);
    const uint32_t frame_count =
        (uint32_t)(shortcut->how.step * BELL_BLOCK_FRAMES >> 32) + shortcut->how.reach;
    for (uint32_t frame = 0; frame < frame_count; frame += LINE_FRAMES)
        PREFETCH(first + frame);
    PREFETCH(first + frame_count - 1);
}

// A shortcut goes straight to a bus only while that takes its voices unscaled.
static void heed_entries(mixer *mix) {
    slot_walk walk = walk_slots(mix);
    for (slot *voice; (voice = next_slot(&walk));)
        if (voice->shortcut.block_count && voice->shortcut.bus &&
            !bell_bus_has_plain_entry(voice->shortcut.bus))
            voice->shortcut.bus = NULL;
    mix->has_new_entries = false;
}

static void heed_clocks(mixer *mix) {
    slot_walk walk = walk_slots(mix);
    for (slot *voice; (voice = next_slot(&walk));) {
        if (voice->clock->has_changed) {
            bell_slot_leave_shortcut(voice);
            voice->speed_has_changed = true;
        }
    }
    mix->has_new_clocks = false;
}

// It comes after the streams' windows are latched, which a root may be waiting for.
static void begin_groups(mixer *mix) {
    const slot_page *end = mix->pages + mix->page_count;
    for (const slot_page *page = mix->pages; page < end; page++)
        for (uint32_t bits = page->feed_bits; bits; bits &= bits - 1)
            bell_group_await_stream(mix, slot_in(page, lowest_bit(bits)));
    for (const slot_page *page = mix->pages; page < end; page++)
        for (uint32_t bits = page->group_bits; bits; bits &= bits - 1)
            bell_group_begin_block(mix, slot_in(page, lowest_bit(bits)));
    if (mix->has_new_clocks)
        heed_clocks(mix);
}

void bell_slots_begin_block(mixer *mix) {
    if (mix->has_new_entries)
        heed_entries(mix);
    if (mix->has_new_clocks)
        heed_clocks(mix);
}

void bell_slots_mix(mixer *mix) {
    if (mix->group_count)
        begin_groups(mix);
    slot_walk walk = walk_slots(mix), ahead = walk;
    for (int i = 0; i < PREFETCH_SLOTS; i++)
        prefetch_samples(next_slot(&ahead));
    uint32_t count = 0;
    for (slot *voice; (voice = next_slot(&walk)); count++) {
        for (int i = 0; count % PREFETCH_BATCH == 0 && i < PREFETCH_BATCH; i++)
            prefetch_samples(next_slot(&ahead));
        if (voice->shortcut.block_count || bell_slot_begin_by_shortcut(mix, voice))
            mix_by_shortcut(mix, voice);
        else
            bell_slot_mix(mix, voice);
    }
    bell_groups_end_block(mix);
}

void bell_slots_forget_bus(mixer *mix, const mix_bus *bus) {
    for (const slot_page *page = mix->pages; page < mix->pages + mix->page_count; page++) {
        for (uint32_t bits = page->used_bits; bits; bits &= bits - 1) {
            slot *voice = slot_in(page, lowest_bit(bits));
            bell_slot_leave_shortcut(voice);
            bell_routes_forget_bus(&voice->pan, bus);
            if (voice->bus == bus)
                bell_slot_set_bus(mix, voice, NULL);
        }
    }
}

void bell_slots_report(const mixer *mix, wire_slot_report *reports) {
    for (const slot_page *page = mix->pages; page < mix->pages + mix->page_count;
         page++, reports += WIRE_PAGE_SLOTS) {
        for (uint32_t bits = page->used_bits; bits; bits &= bits - 1) {
            const slot *voice = slot_in(page, lowest_bit(bits));
            const slot_shortcut *shortcut = &voice->shortcut;
            const uint32_t flags = bell_slot_flags(mix, voice);
            reports[lowest_bit(bits)] = (wire_slot_report){
                .position = shortcut->is_taken ? shortcut->position : voice->play.current.position,
                .flags = flags,
                .underrun_count = shortcut->is_taken ? 0 : voice->play.underrun_count,
                .stop_frame = flags & WIRE_SLOT_STOPS ? voice->motion.stop_frame : BELL_NEVER};
        }
    }
}
