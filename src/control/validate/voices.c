// Checks the store of voices: its free list, its tallies, its keys and the voices that wait.
#include "control/validate/validation.h"
#include "control/voices/group.h"
#include "control/voices/sends.h"

#include <math.h>

typedef struct voice_counts {
    uint32_t tallies[TALLY_COUNT];
    uint32_t free_count, key_count, part_count, listed_part_count;
} voice_counts;

static voice_tally expected_tally(const bell_engine *engine, const voice_record *voice) {
    if (voice->life == VOICE_OVER || voice->is_part)
        return TALLY_NONE;
    if (voice->life == VOICE_WAITING)
        return TALLY_WAITING;
    if (voice->motion.paused)
        return TALLY_PAUSED;
    if (voice->life == VOICE_FRESH)
        return TALLY_UNRANKED;
    const slot_record *slot = bell_voice_slot(engine, voice);
    return slot && !slot->is_withdrawn ? TALLY_REAL : TALLY_VIRTUAL;
}

static violation count_bus_user(validation *run, uint32_t index) {
    const bus_graph *graph = &run->engine->buses;
    REQUIRE(index < graph->pool.entries.count && bell_bus_at(graph, index), "a voice's buses exist");
    run->bus_user_counts[index]++;
    return NULL;
}

static violation check_scale(const voice_record *voice) {
    double gain = 1, rate = 1;
    for (uint32_t i = 0; i < voice->extras->factors.count; i++) {
        gain *= voice->extras->factors.items[i].scale.gain;
        rate *= voice->extras->factors.items[i].scale.rate;
    }
    const voice_scale scale = bell_voice_scale(voice);
    REQUIRE(scale.gain == (float)fmin(gain, BELL_MAX_GAIN) &&
                scale.rate == (float)fmin(fmax(rate, MIN_RATE), MAX_RATE),
            "a voice's scale is the product of its factors");
    return NULL;
}

static violation check_sends(validation *run, const voice_record *voice, const voice_sends *sends) {
    REQUIRE(sends->count <= BELL_MAX_VOICE_SENDS && sends->count + sends->fading_count <= WIRE_MAX_SENDS,
            "a voice's sends fit their list");
    for (uint32_t i = 0; i < sends->count + sends->fading_count; i++)
        REQUIRE(sends->items[i].gain.frames_left == sends->frames_left, "a voice's sends glide together");
    for (uint32_t i = 0; i < sends->count; i++) {
        const bus_record *to = bell_pool_get(&run->engine->buses.pool, sends->items[i].to.id);
        REQUIRE(to && (voice->life == VOICE_OVER ||
                       to->routed_from_bits[voice->bus_index / 64] >> voice->bus_index % 64 & 1),
                "the bus of a voice's send knows where the sound comes from");
        CHECK(count_bus_user(run, bell_handle_index(to->handle.id)));
    }
    return NULL;
}

static violation check_extras(validation *run, const voice_record *voice, voice_counts *counts) {
    const voice_extras *extras = voice->extras;
    REQUIRE(extras->route_count <= BELL_MAX_ROUTES, "a voice has at most BELL_MAX_ROUTES routes");
    for (uint32_t i = 0; i < extras->route_count; i++)
        CHECK(count_bus_user(run, extras->routes[i].bus_index));
    if (extras->sends)
        CHECK(check_sends(run, voice, extras->sends));
    if (extras->holds_key && voice->life != VOICE_OVER) {
        REQUIRE(extras->key && bell_table_get(&run->engine->voices.keys, BELL_NAME_KEY(extras->key)) ==
                                   bell_voice_handle(voice).id,
                "a key leads to the voice that holds it");
        counts->key_count++;
    }
    CHECK(check_scale(voice));
    REQUIRE(!(extras->inserts.chain || extras->inserts.taps) || extras->inserts.owner == voice,
            "inserts know their owner");
    CHECK(bell_validate_chain_of(run, &extras->inserts, 0));
    return bell_validate_taps_of(run, &extras->inserts);
}

static violation check_motion(const bell_engine *engine, const voice_record *voice) {
    const voice_motion *motion = &voice->motion;
    const clip_record *clip = voice->clip;
    REQUIRE(clip->state == CLIP_READY, "a voice starts only once its clip is ready");
    REQUIRE(voice->is_part || voice->motion_frame <= bell_voice_now(engine, voice),
            "a voice's motion is not ahead of the engine");
    REQUIRE(!motion->loop.end ||
                (motion->loop.start < motion->loop.end && motion->loop.end <= clip->frame_count),
            "a voice's loop lies within its clip");
    REQUIRE(motion->loop.mode < BELL_LOOP_AUTO && (motion->loop.end || !bell_loop_turns(motion->loop)),
            "only a loop turns round");
    REQUIRE(motion->paused == (motion->clock_frames != CLOCK_RUNS) || voice->changes & CHANGED_PAUSE,
            "a voice's clock follows its pause");
    REQUIRE(clip->source_kind != WIRE_SOURCE_PUSHED || clip->newest_voice.id == bell_voice_handle(voice).id,
            "a pushed clip has one voice");
    return NULL;
}

static violation check_group(validation *run, const voice_record *voice) {
    if (bell_voice_group(voice)->input_resource)
        CHECK(bell_validate_owned(run, bell_voice_group(voice)->input_resource, RESOURCE_GROUP_INPUT));
    const group_root *whole = bell_voice_as_root(voice);
    if (!whole)
        return NULL;
    uint32_t count = 0, group_count = 0;
    const voice_record *previous = NULL;
    for (const voice_record *part = whole->first_part; part;
         previous = part, part = part->extras->part->next) {
        REQUIRE(part->is_part && part->life == VOICE_RUNNING, "a root lists only parts that have not ended");
        const voice_part *link = part->extras->part;
        REQUIRE(link->root == voice && link->previous == previous && *link->holder == part,
                "a part's links lead back to it");
        REQUIRE(link->group->life > VOICE_OVER && bell_voice_root(link->group) == voice,
                "a part's group outlives it");
        REQUIRE(part->slot == VOICE_NO_SLOT || link->group->slot != VOICE_NO_SLOT,
                "a part has a slot only while its group has");
        REQUIRE(part->bus_index == voice->bus_index, "a part is on its root's bus");
        count++;
        group_count += bell_voice_group(part) != NULL;
    }
    REQUIRE(previous == whole->last_part && count == whole->part_count && group_count == whole->group_count,
            "a root counts its parts");
    return NULL;
}

static violation check_voice(validation *run, const voice_record *voice, voice_counts *counts) {
    const bell_engine *engine = run->engine;
    REQUIRE(voice->slot == VOICE_NO_SLOT || (voice->slot < engine->slots.records.count &&
                                             engine->slots.records.items[voice->slot].voice == voice),
            "a voice's slot points back to it");
    REQUIRE(voice->tally == expected_tally(engine, voice),
            "a voice is in the tally that its state calls for");
    counts->tallies[voice->tally]++;
    REQUIRE(voice->clip && (voice->profile || voice->is_part), "a voice has a clip and a profile");
    REQUIRE((voice->clip->source_kind == WIRE_SOURCE_GROUP) == (bell_voice_group(voice) != NULL),
            "only a group has a group's clip");
    if (bell_voice_group(voice))
        CHECK(check_group(run, voice));
    else
        CHECK(bell_count_reference(run, &run->clip_records, &voice->clip));
    if (voice->profile != &engine->world.default_profile)
        CHECK(bell_count_reference(run, &run->profiles, &voice->profile));
    if (!voice->is_part)
        CHECK(count_bus_user(run, voice->bus_index));
    counts->part_count += voice->is_part && voice->life > VOICE_OVER;
    counts->listed_part_count += bell_voice_as_root(voice) ? bell_voice_as_root(voice)->part_count : 0;
    if (voice->extras)
        CHECK(check_extras(run, voice, counts));
    return voice->life >= VOICE_FRESH ? check_motion(engine, voice) : NULL;
}

// Had the list a loop, it would pass its last record before the end.
static violation check_free_list(const voice_store *store) {
    uint32_t last = store->first_free;
    for (uint32_t i = 0, index = last; i < store->free_count; i++) {
        REQUIRE(index < store->used_count && bell_voice_at(store, index)->life == VOICE_FREE,
                "the voices' free list has only free records");
        index = bell_voice_at(store, last = index)->next_free;
    }
    for (uint32_t i = 1, index = store->first_free; i < store->free_count; i++) {
        REQUIRE(index != last, "the voices' free list has each free record once");
        index = bell_voice_at(store, index)->next_free;
    }
    return NULL;
}

// The lists may still name voices that have ended.
static violation check_lists(const voice_store *store) {
    uint32_t waiting_count = 0;
    for (uint32_t i = 0; i < store->waiting.count; i++) {
        const voice_record *voice = bell_voice_get(store, store->waiting.items[i].voice);
        REQUIRE(!voice || voice->life == VOICE_WAITING, "no voice that has started is listed as waiting");
        waiting_count += voice != NULL;
    }
    REQUIRE(waiting_count == store->tallies[TALLY_WAITING], "each waiting voice is listed once");
    for (uint32_t i = 0; i < store->overtaken.count; i++) {
        const voice_record *voice = bell_voice_get(store, store->overtaken.items[i].voice);
        REQUIRE(!voice || (uintptr_t)store->overtaken.items[i].line - (uintptr_t)voice < sizeof *voice,
                "an overtaken ramp is its voice's own");
    }
    return NULL;
}

violation bell_validate_voices(validation *run) {
    const voice_store *store = &run->engine->voices;
    REQUIRE(store->used_count <= store->pages.count * VOICE_PAGE_SIZE, "the voices fit their pages");
    voice_counts counts = {0};
    for (uint32_t index = 0; index < store->used_count; index++) {
        const voice_record *voice = bell_voice_at(store, index);
        REQUIRE(voice->index == index && voice->generation, "a voice's record knows its handle");
        if (voice->life == VOICE_FREE)
            counts.free_count++;
        else
            CHECK(check_voice(run, voice, &counts));
    }
    // Nothing reads TALLY_NONE, which only keeps the others from needing a branch.
    for (int tally = TALLY_NONE + 1; tally < TALLY_COUNT; tally++)
        REQUIRE(counts.tallies[tally] == store->tallies[tally], "the tallies count the voices");
    REQUIRE(counts.tallies[TALLY_WAITING] <= run->engine->options.max_waiting_voices,
            "at most max_waiting_voices wait");
    REQUIRE(counts.free_count == store->free_count, "the store counts its free voices");
    REQUIRE(counts.part_count == counts.listed_part_count, "each part is in its root's list");
    REQUIRE(counts.key_count == store->keys.count, "each key has a voice");
    CHECK(bell_validate_table(&store->keys));
    CHECK(check_free_list(store));
    return check_lists(store);
}
