// All the slots of a mixer.
#include "render/slots.h"

#include "base/assert.h"
#include "render/group.h"
#include "render/shortcut.h"
#include "render/slot_walk.h"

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
    bell_shortcut_mix_voices(mix);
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
