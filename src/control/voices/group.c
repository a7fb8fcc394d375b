// Makes the parts of groups, and keeps their slots in step with the root's.
#include "control/voices/group.h"

#include "base/assert.h"
#include "control/engine.h"
#include "control/voices/sends.h"
#include "dsp/space/binaural.h"

// A part has no extras but these.
typedef struct part_extras {
    voice_extras extras;
    voice_part part;
    voice_group group;
} part_extras;

bell_result bell_group_clip(bell_engine *engine, uint32_t channel_count, clip_record **clip) {
    voice_store *store = &engine->voices;
    BELL_ASSERT(channel_count <= BELL_MAX_CHANNELS);
    if (!store->group_clips) {
        store->group_clips = bell_allocate(&engine->allocator, (BELL_MAX_CHANNELS + 1) * sizeof **clip);
        if (!store->group_clips)
            return BELL_FAIL_MEMORY(&engine->error, "a voice");
        for (uint32_t count = 0; count <= BELL_MAX_CHANNELS; count++)
            store->group_clips[count] = (clip_record){.reference_count = 1,
                                                      .state = count ? CLIP_READY : CLIP_LOADING,
                                                      .source_kind = WIRE_SOURCE_GROUP,
                                                      .rate = engine->config.rate,
                                                      .channel_count = count,
                                                      .frame_count = MOTION_ENDLESS};
    }
    *clip = &store->group_clips[channel_count];
    return BELL_OK;
}

void bell_group_catch_up(const bell_engine *engine, voice_record *group) {
    bell_voice_catch_up(engine, group);
    bell_voice_group(group)->base_tick = bell_group_now(group) - WIRE_GROUP_FIRST_TICK;
}

bell_result bell_group_follow_inserts(bell_engine *engine, voice_record *voice) {
    voice_group *group = bell_voice_group(voice);
    const chain_record *chain = bell_voice_chain(voice);
    if (group->input_resource || !((chain && chain->is_connected) || bell_voice_is_tapped(voice)))
        return BELL_OK;
    BELL_TRY(bell_resource_add_zeroed(engine, RESOURCE_GROUP_INPUT,
                                      WIRE_GROUP_INPUT_BYTES + sizeof(binaural_bus), "a submix",
                                      &group->input_resource));
    if (voice->slot != VOICE_NO_SLOT)
        bell_voice_slot(engine, voice)->placement_jumps = true;
    bell_voice_touch(engine, voice,
                     CHANGED_INSERTS | CHANGED_PLACE | (bell_voice_sends(voice) ? CHANGED_SENDS : 0));
    return BELL_OK;
}

void bell_group_finish(bell_engine *engine, voice_record *voice) {
    voice_group *group = bell_voice_group(voice);
    const bool was_over = group->is_over;
    group->is_over = true;
    if (voice->slot == VOICE_NO_SLOT || !group->input_resource)
        bell_voice_end(engine, voice);
    else if (!was_over)
        bell_voice_touch(engine, voice, CHANGED_INSERTS);
}

bell_result bell_part_add(bell_engine *engine, const part_request *request, voice_record **holder) {
    BELL_TRY(bell_voices_reserve(engine));
    part_extras *room = bell_allocate_record(&engine->allocator, sizeof *room);
    if (!room)
        return BELL_FAIL_MEMORY(&engine->error, "a voice");
    voice_record *group = request->group, *root = group->is_part ? group->extras->part->root : group;
    voice_record *part = *holder = bell_voice_add(&engine->voices);
    group_root *whole = bell_voice_as_root(root);
    room->part = (voice_part){.root = root,
                              .group = group,
                              .group_serial = group->serial,
                              .previous = whole->last_part,
                              .holder = holder,
                              .place = request->place,
                              .is_audible = true,
                              .starts_cold = request->starts_cold,
                              .ends_cold = request->ends_cold};
    room->extras.part = &room->part;
    room->extras.group = request->clip->source_kind == WIRE_SOURCE_GROUP ? &room->group : NULL;
    *part = (voice_record){.motion = request->motion,
                           .motion_frame = bell_min64(bell_group_now(group), request->motion.start_frame),
                           .clip = request->clip,
                           .extras = &room->extras,
                           .index = part->index,
                           .generation = part->generation,
                           .serial = part->serial,
                           .slot = VOICE_NO_SLOT,
                           .life = VOICE_RUNNING,
                           .resampler = root->resampler,
                           .is_seamless = true,
                           .is_part = true};
    bell_part_follow_root(part);
    bell_voice_touch(engine, part, 0);
    part->clip->reference_count++;
    *(whole->last_part ? &whole->last_part->extras->part->next : &whole->first_part) = part;
    whole->last_part = part;
    whole->part_count++;
    whole->group_count += room->extras.group != NULL;
    whole->has_new_parts = true;
    return BELL_OK;
}

static bool is_beneath(const voice_record *part, const voice_record *group) {
    while (part->is_part && part != group)
        part = part->extras->part->group;
    return part == group;
}

static void keep_failure(bell_engine *engine, group_root *whole, const voice_record *part) {
    const bell_error *error = bell_voice_end_error(engine, part);
    if (error && !whole->failure)
        whole->failure = bell_allocate_record(&engine->allocator, sizeof *error);
    if (!error || !whole->failure)
        return;
    *whole->failure = *error;
    whole->has_untold_failure |= !bell_stream_failure(part);
}

void bell_group_note_end(bell_engine *engine, voice_record *voice) {
    group_root *whole = bell_voice_as_root(bell_voice_root(voice));
    for (voice_record *part = bell_voice_group(voice) ? whole->last_part : NULL, *previous;
         part && part != voice; part = previous) {
        previous = part->extras->part->previous;
        if (is_beneath(part, voice))
            bell_voice_end(engine, part);
    }
    if (!voice->is_part)
        return;
    const voice_part *link = voice->extras->part;
    *(link->previous ? &link->previous->extras->part->next : &whole->first_part) = link->next;
    *(link->next ? &link->next->extras->part->previous : &whole->last_part) = link->previous;
    *link->holder = NULL;
    whole->part_count--;
    whole->group_count -= bell_voice_group(voice) != NULL;
    whole->has_lost_part = true;
    keep_failure(engine, whole, voice);
}

static void pass_changes_on(bell_engine *engine, const voice_record *root, voice_record *part) {
    const slot_record *root_slot = bell_voice_slot(engine, root);
    slot_record *slot = bell_voice_slot(engine, part);
    part->changes |= root->changes & (CHANGED_PLACE | CHANGED_ROUTES | CHANGED_RESAMPLER);
    slot->route_frames = root_slot->route_frames;
    slot->placement_jumps |= root_slot->placement_jumps;
}

// A group that lacks a slot leaves its parts without.
static bell_result settle_part(bell_engine *engine, const voice_record *root, voice_record *part) {
    const voice_part *link = part->extras->part;
    part->resampler = root->resampler;
    if (part->slot != VOICE_NO_SLOT) {
        bell_voice_slot(engine, part)->is_withdrawn = !link->is_audible;
        pass_changes_on(engine, root, part);
        return BELL_OK;
    }
    bell_voice_catch_up(engine, part);
    if (!link->is_audible || link->group->slot == VOICE_NO_SLOT || bell_voice_has_run_out(part))
        return BELL_OK;
    return bell_slot_assign(engine, part);
}

bell_result bell_groups_settle(bell_engine *engine) {
    for (uint32_t number = 0; engine->slots.group_count && number < engine->slots.records.count; number++) {
        const slot_record *slot = &engine->slots.records.items[number];
        const voice_record *root = slot->voice;
        group_root *whole = root && slot->is_group && !slot->is_part ? bell_voice_as_root(root) : NULL;
        if (!whole || !(whole->has_new_parts || slot->is_starting || root->changes))
            continue;
        for (voice_record *part = whole->first_part, *next; part; part = next) {
            next = part->extras->part->next;
            BELL_TRY(settle_part(engine, root, part));
        }
        whole->has_new_parts = false;
    }
    return BELL_OK;
}
