// Checks which voice has which of the mixer's slots.
#include "control/validate/validation.h"

static violation check_slot(const bell_engine *engine, uint32_t number) {
    const slot_record *slot = &engine->slots.records.items[number];
    const voice_record *voice = slot->voice;
    REQUIRE(voice->life == VOICE_RUNNING && voice->slot == number,
            "a slot's voice runs, and points back to it");
    REQUIRE(slot->is_starting ? slot->start_sequence == BELL_NEVER : slot->start_sequence < engine->sequence,
            "a slot takes reports only once its start has been sent");
    if (bell_clip_is_fed(voice->clip))
        REQUIRE(slot->feed && slot->feed->voice == voice, "a slot that needs a feed has its own");
    const bool is_streamed = voice->clip->source_kind == WIRE_SOURCE_WINDOWS;
    REQUIRE(slot->source_resource == (is_streamed ? slot->feed->resource : voice->clip->resource),
            "a slot reads its voice's samples");
    return NULL;
}

violation bell_validate_slots(validation *run) {
    const slot_store *store = &run->engine->slots;
    REQUIRE(store->records.count == store->page_resources.count * WIRE_PAGE_SLOTS &&
                store->page_resources.count == run->engine->resources.slot_page_count &&
                store->sent_page_count <= store->page_resources.count,
            "the slots fill their pages");
    for (uint32_t page = 0; page < store->page_resources.count; page++)
        CHECK(bell_validate_owned(run, store->page_resources.items[page], RESOURCE_SLOT_PAGE));
    uint32_t used_count = 0, part_count = 0, group_count = 0;
    for (uint32_t number = 0; number < store->records.count; number++) {
        if (!store->records.items[number].voice) {
            REQUIRE(number >= store->first_free, "no slot below the first free one is free");
            continue;
        }
        CHECK(check_slot(run->engine, number));
        used_count++;
        part_count += store->records.items[number].voice->is_part;
        group_count += bell_voice_group(store->records.items[number].voice) != NULL;
    }
    REQUIRE(used_count == store->used_count && part_count == store->part_count &&
                group_count == store->group_count,
            "the store counts the slots in use");
    return NULL;
}
