// Hands out the mixer's slots, and reads their reports.
#include "control/engine.h"

#include "base/assert.h"
#include "base/inline.h"
#include "base/maths.h"
#include "control/voices/group.h"

RARE static bell_result add_page(bell_engine *engine) {
    slot_store *store = &engine->slots;
    if (!BELL_RESERVE(&engine->allocator, store->records, store->records.count + WIRE_PAGE_SLOTS) ||
        !BELL_RESERVE(&engine->allocator, store->page_resources, store->page_resources.count + 1))
        return BELL_FAIL_MEMORY(&engine->error, "more real voices");
    // Counting the page first lets it use one of the resource ids that are set aside for pages.
    engine->resources.slot_page_count++;
    const bell_result result =
        bell_resource_add_zeroed(engine, RESOURCE_SLOT_PAGE, WIRE_PAGE_BYTES, "more real voices",
                                 &store->page_resources.items[store->page_resources.count]);
    if (result == BELL_OK) {
        store->page_resources.count++;
        store->records.count += WIRE_PAGE_SLOTS;
    }
    engine->resources.slot_page_count = store->page_resources.count;
    return result;
}

bell_result bell_slot_assign(bell_engine *engine, voice_record *voice) {
    BELL_ASSERT(voice->slot == VOICE_NO_SLOT && voice->life >= VOICE_FRESH);
    slot_store *store = &engine->slots;
    if (store->used_count == WIRE_MAX_SLOTS)
        return BELL_OK;
    if (store->used_count == store->records.count)
        BELL_TRY(add_page(engine));
    while (store->records.items[store->first_free].voice)
        store->first_free++;

    if (voice->motion_frame < bell_voice_now(engine, voice))
        bell_voice_catch_up(engine, voice);
    slot_record *slot = &store->records.items[store->first_free];
    *slot = (slot_record){.start_sequence = BELL_NEVER,
                          .source_resource = voice->clip->resource,
                          .report_flags = WIRE_SLOT_BUFFERING,
                          .is_starting = true,
                          .is_first_start = voice->life == VOICE_FRESH,
                          .is_chosen = true,
                          .is_part = voice->is_part,
                          .is_group = voice->clip->source_kind == WIRE_SOURCE_GROUP,
                          .needs_release = slot->needs_release};
    if (bell_clip_is_fed(voice->clip) && bell_stream_attach(engine, voice, slot) != BELL_OK) {
        bell_voice_fail(engine, voice);
        return BELL_OK;
    }
    slot->voice = voice;
    store->used_count++;
    store->part_count += slot->is_part;
    store->group_count += slot->is_group;
    voice->slot = (uint16_t)store->first_free++;
    voice->life = VOICE_RUNNING;
    bell_voice_page(&engine->voices, voice->index)->gain[voice->index % VOICE_PAGE_SIZE] = 0;
    bell_voice_recount(engine, voice);
    return BELL_OK;
}

static void release(bell_engine *engine, voice_record *voice) {
    slot_store *store = &engine->slots;
    slot_record *slot = &store->records.items[voice->slot];
    BELL_ASSERT(slot->voice == voice && store->used_count);
    if (bell_clip_is_fed(voice->clip))
        bell_stream_detach(engine, voice, slot);
    slot->voice = NULL;
    slot->needs_release = true;
    store->used_count--;
    store->part_count -= slot->is_part;
    store->group_count -= slot->is_group;
    store->first_free = bell_min32(store->first_free, voice->slot);
    voice->slot = VOICE_NO_SLOT;
}

// A report gives a part's position at a fraction of a tick, which is made up to the next. If there has been
// none, the position is still as of the part's start.
RARE static void release_part(bell_engine *engine, voice_record *part) {
    const uint32_t fraction = (uint32_t)part->extras->part->group->motion.position;
    if (engine->acknowledged >= engine->slots.records.items[part->slot].start_sequence) {
        bell_voice_catch_up(engine, part);
        voice_motion *motion = &part->motion;
        if (fraction && motion->start_frame <= part->motion_frame) {
            const uint64_t step = bell_motion_step(motion, bell_voice_base_speed(engine, part), 0);
            motion->position = bell_loop_advance(motion->loop, motion->position,
                                                 (uint64_t)((double)step * (1 - fraction * 0x1p-32)));
            part->motion_frame++;
        }
    }
    release(engine, part);
    bell_voice_touch(engine, part, 0);
}

void bell_slot_release(bell_engine *engine, voice_record *voice) {
    const group_root *whole = bell_voice_as_root(voice);
    for (voice_record *part = whole ? whole->last_part : NULL; part; part = part->extras->part->previous)
        if (part->slot != VOICE_NO_SLOT)
            release_part(engine, part);
    (voice->is_part ? release_part : release)(engine, voice);
}

static bool has_state_in_slot(const voice_record *voice) {
    const group_root *whole = bell_voice_as_root(voice);
    for (const voice_record *part = whole ? whole->first_part : NULL; part; part = part->extras->part->next)
        if (bell_clip_is_fed(part->clip) || bell_voice_chain(part))
            return true;
    return bell_clip_is_fed(voice->clip) || bell_voice_chain(voice);
}

// A paused voice costs the mixer little, so it keeps its slot if it has buffers or tails there to lose, or is
// in a fade or between buses, which only a slot can go on with.
RARE static bool can_give_up_slot(const bell_engine *engine, const slot_record *slot, uint32_t flags) {
    const voice_record *voice = slot->voice;
    if (slot->is_withdrawn)
        return slot->sent_withdrawn;
    if (!voice->motion.paused || has_state_in_slot(voice) || flags & WIRE_SLOT_REROUTING)
        return false;
    voice_record present = *voice;
    bell_voice_catch_up(engine, &present);
    return !bell_motion_is_fading_in(&present.motion) &&
           present.motion.stop_frame > bell_voice_now(engine, voice);
}

// A stream that has failed would wait for ever, so its time limit runs on.
static void receive_stop(bell_engine *engine, const slot_record *slot, uint64_t stop_frame) {
    voice_record *voice = slot->voice;
    if (engine->acknowledged < slot->stop_sequence || voice->changes & CHANGED_STOP)
        return;
    bell_voice_catch_up(engine, voice);
    voice->motion.stop_frame = stop_frame;
    if (voice->motion.stop_timing == STOP_LIMIT && slot->feed &&
        bell_stream_state_of(engine, voice) == BELL_STREAM_FAILED) {
        voice->motion.stop_timing = STOP_HELD;
        bell_voice_touch(engine, voice, CHANGED_STOP);
    }
}

static void receive_slot(bell_engine *engine, slot_record *slot, const wire_slot_report *report) {
    voice_record *voice = slot->voice;
    if (report->flags & WIRE_SLOT_STOPS && (report->stop_frame != voice->motion.stop_frame || slot->feed))
        receive_stop(engine, slot, report->stop_frame);
    // Until render has applied a seek, ignore its report that the clip has ended: the seek will restart it.
    const bool is_outdated = engine->acknowledged < slot->move_sequence ||
                             voice->changes & (CHANGED_POSITION | CHANGED_LOOP | CHANGED_PAUSE);
    slot->underrun_count = report->underrun_count;
    if (report->flags & WIRE_SLOT_ENDED &&
        (!is_outdated || bell_motion_stop_end(&voice->motion) <= bell_voice_now(engine, voice))) {
        bell_voice_end(engine, voice);
    } else if (!is_outdated) {
        voice->motion.position = report->position;
        slot->report_flags = (uint8_t)report->flags;
        if (report->flags & WIRE_SLOT_SILENCED && can_give_up_slot(engine, slot, report->flags)) {
            bell_voice_catch_up(engine, voice);
            if (voice->motion.paused)
                voice->motion.clock_frames = 0;
            bell_slot_release(engine, voice);
            bell_voice_touch(engine, voice, 0);
        }
    }
}

static slot_record *reported_slot(const bell_engine *engine, const wire_report *report, uint32_t number) {
    slot_record *slot = &engine->slots.records.items[number];
    return slot->voice && report->sequence >= slot->start_sequence ? slot : NULL;
}

// The positions of groups are their parts' clocks, so they come first. A root may take its parts' slots with
// its own, so the rest of its news comes last.
FLATTENED void bell_slots_receive(bell_engine *engine, const wire_report *report) {
    const bool has_groups = engine->slots.group_count;
    slot_record *slot;
    for (uint32_t number = 0; has_groups && number < report->slot_count; number++)
        if ((slot = reported_slot(engine, report, number)) && slot->is_group)
            slot->voice->motion.position = bell_report_slots(report)[number].position;
    for (uint32_t number = 0; number < report->slot_count; number++)
        if ((slot = reported_slot(engine, report, number)) && (slot->is_part || !slot->is_group))
            receive_slot(engine, slot, &bell_report_slots(report)[number]);
    for (uint32_t number = 0; has_groups && number < report->slot_count; number++)
        if ((slot = reported_slot(engine, report, number)) && slot->is_group && !slot->is_part)
            receive_slot(engine, slot, &bell_report_slots(report)[number]);
}

size_t bell_list_real_voices(const bell_engine *engine, bell_voice *voices, size_t capacity) {
    if (!engine)
        return 0;
    size_t count = 0;
    for (uint32_t number = 0; voices && number < engine->slots.records.count && count < capacity; number++)
        if (engine->slots.records.items[number].voice && !engine->slots.records.items[number].is_part)
            voices[count++] = bell_voice_handle(engine->slots.records.items[number].voice);
    return engine->slots.used_count - engine->slots.part_count;
}

void bell_slots_destroy(bell_engine *engine) {
    bell_free(&engine->allocator, engine->slots.records.items);
    bell_free(&engine->allocator, engine->slots.page_resources.items);
}
