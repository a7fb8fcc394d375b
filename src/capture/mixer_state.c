// Lists the fields of buses, slots and resources for a capture, with the ranges that the mixer relies on.
#include "capture/mixer_state.h"

#include "base/maths.h"
#include "effects/effect.h"
#include "wire/effect.h"
#include "wire/feed.h"

static void archive_gain(archive *store, ramp *line) {
    bell_archive_ramp(store, line, -BELL_MODEST, BELL_MODEST);
}

static void archive_level(archive *store, wire_level *level) {
    for (int line = 0; line < LINE_COUNT; line++)
        archive_gain(store, &level->lines[line]);
}

static bool is_listed(const mix_bus *bus) {
    return bus && (bus->life == BUS_LIVE || bus->life == BUS_FADING);
}

static void archive_bus(mixer_archive *self, const mixer *mix, mix_bus *bus) {
    archive *store = &self->store;
    BELL_ARCHIVE_COUNT(store, bus->was_sounding, true);
    bell_archive_bytes(store, &bus->frame, sizeof bus->frame);
    for (int value = 0; value < BUS_VALUE_COUNT; value++)
        archive_level(store, &bus->values[value]);
    BELL_ARCHIVE_COUNT(store, bus->outlet_count, WIRE_MAX_OUTLETS);
    for (bus_outlet *outlet = bus->outlets; outlet < bus->outlets + bus->outlet_count; outlet++) {
        outlet->to = self->archive_bus(self, outlet->to);
        bell_archive_require(store, is_listed(outlet->to) && outlet->to != bus);
        archive_level(store, &outlet->level);
        BELL_ARCHIVE_COUNT(store, outlet->kind, OUTLET_PRE_FADER);
        BELL_ARCHIVE_COUNT(store, outlet->is_waiting, true);
    }
    binaural_bus *ears = bell_bus_binaural(bus);
    if (BELL_ARCHIVE_COUNT(store, ears->blocks_left, mix->head ? BELL_MAX_FILTER_TAPS : 0) &&
        bell_archive_has_sound(store))
        bell_archive_floats(store, ears->rows, sizeof ears->rows);
}

// Sorting again could give another order, and so other sums.
static void archive_schedule(mixer_archive *self, bus_schedule *schedule) {
    BELL_ARCHIVE_COUNT(&self->store, schedule->has_waiting, true);
    for (mix_bus *bus = schedule->newest; bus; bus = bus->next)
        bus->is_scheduled = false;
    for (mix_bus **link = &schedule->first_to_mix, *bus; (bus = *link = self->archive_bus(self, *link));
         link = &bus->next_to_mix) {
        if (!bell_archive_require(&self->store, is_listed(bus) && !bus->is_scheduled))
            return;
        bus->is_scheduled = true;
    }
}

static void archive_cursor(archive *store, const clip_reader *clip, cursor *at) {
    const bool is_ring = clip->kind == WIRE_SOURCE_PUSHED;
    bell_archive_bytes(store, &at->position, sizeof at->position);
    bell_archive_require(store, is_ring || at->position >> 32 <= BELL_MAX_CLIP_FRAMES);
    BELL_ARCHIVE_COUNT(store, at->loop.end, is_ring ? 0 : clip->frame_count);
    BELL_ARCHIVE_COUNT(store, at->loop.start, at->loop.end ? at->loop.end - 1 : UINT32_MAX);
    bell_archive_ramp(store, &at->level, 0, 1);
    BELL_ARCHIVE_COUNT(store, at->has_looped, true);
}

static void archive_playhead(archive *store, playhead *play) {
    BELL_ARCHIVE_COUNT(store, play->state, PLAYHEAD_CHASING);
    BELL_ARCHIVE_COUNT(store, play->fade_in_frames, BELL_BRIEF_FRAMES);
    archive_cursor(store, &play->clip, &play->head);
    BELL_ARCHIVE_COUNT(store, play->fading_count, PLAYHEAD_FADING_CURSORS);
    for (uint32_t i = 0; i < play->fading_count; i++)
        archive_cursor(store, &play->clip, &play->fading[i]);
}

static void archive_pose(archive *store, const hrtf *head, binaural_pose *pose) {
    bell_archive_floats(store, pose, sizeof *pose);
    const float longest = BELL_HRTF_MAX_DELAY_MICROSECONDS * head->frames_per_microsecond;
    if (store->is_loading)
        pose->delay_frames = bell_clampf(pose->delay_frames, -longest, longest);
}

static void archive_binaural(archive *store, const hrtf *head, binaural_voice *voice) {
    archive_pose(store, head, &voice->now);
    archive_pose(store, head, &voice->target);
    BELL_ARCHIVE_COUNT(store, voice->blocks_left, BELL_BRIEF_FRAMES);
    if (bell_archive_has_sound(store))
        bell_archive_floats(store, voice->history, sizeof(float) * head->history_frames);
}

static void archive_routes(mixer_archive *self, panner *pan) {
    BELL_ARCHIVE_COUNT(&self->store, pan->route_count, PANNER_ROUTES);
    for (panner_route *route = pan->routes; route < pan->routes + pan->route_count; route++) {
        route->bus = self->archive_bus(self, route->bus);
        bell_archive_require(&self->store, is_listed(route->bus));
        for (const panner_route *other = pan->routes; other < route; other++)
            bell_archive_require(&self->store, other->bus != route->bus);
        archive_gain(&self->store, &route->weight);
    }
}

static void archive_panner(archive *store, const mixer *mix, panner *pan) {
    BELL_ARCHIVE_COUNT(store, pan->glide_blocks, BELL_BRIEF_FRAMES);
    bell_archive_require(store, BELL_ARCHIVE_COUNT(store, pan->input_count, BELL_MAX_CHANNELS));
    BELL_ARCHIVE_COUNT(store, pan->is_widened, pan->input_count == 2);
    if (BELL_ARCHIVE_COUNT(store, pan->uses_matrix, true))
        bell_archive_floats(store, pan->gains,
                            sizeof *pan->gains * pan->input_count * mix->config.channel_count);
    if (BELL_ARCHIVE_COUNT(store, pan->uses_binaural, mix->head != NULL) && mix->head)
        archive_binaural(store, mix->head, &pan->binaural);
}

static void archive_muffle(archive *store, muffle *filter) {
    const float lowest_octave = -200;
    bell_archive_ramp(store, &filter->depth, 0, 1);
    if (!bell_muffle_is_active(filter))
        return;
    bell_archive_ramp(store, &filter->octaves, lowest_octave, 0);
    bell_archive_number(store, &filter->tuned_octaves, lowest_octave, 0);
    bell_archive_number(store, &filter->tuning, 0, BELL_MODEST);
    if (bell_archive_has_sound(store))
        bell_archive_floats(store, filter->states, sizeof filter->states);
}

// The shortcut and the resampling are left out: the next block works them out again, to the same bits.
static void archive_slot(mixer_archive *self, const mixer *mix, slot *voice) {
    archive *store = &self->store;
    bell_slot_leave_shortcut(voice);
    // A start moves a stop that is under way.
    bell_archive_bytes(store, &voice->motion.stop_frame, sizeof voice->motion.stop_frame);
    bell_archive_ramp(store, &voice->unpaused, 0, 1);
    bell_archive_ramp(store, &voice->present, 0, 1);
    bell_archive_ramp(store, &voice->chain_input, 0, 1);
    archive_gain(store, &voice->doppler_rate);
    BELL_ARCHIVE_COUNT(store, voice->is_ringing, true);
    BELL_ARCHIVE_COUNT(store, voice->tail_blocks, BELL_BINAURAL_HISTORY_FRAMES);
    archive_playhead(store, &voice->play);
    archive_routes(self, &voice->pan);
    archive_panner(store, mix, &voice->pan);
    archive_muffle(store, &voice->low_pass);
}

void bell_mixer_archive(mixer_archive *self, mixer *mix) {
    for (mix_bus *bus = mix->buses.newest; bus; bus = bus->next)
        archive_bus(self, mix, bus);
    archive_schedule(self, &mix->buses);
    for (uint32_t number = 0; number < mix->page_count * WIRE_PAGE_SLOTS; number++)
        if (bell_mixer_slot(mix, number))
            archive_slot(self, mix, bell_mixer_slot(mix, number));
}

static void archive_bus_output(archive *store, wire_bus_output *output) {
    bell_archive_bytes(store, output->end_frames, sizeof output->end_frames);
    if (bell_archive_has_sound(store))
        bell_archive_floats(store, output->samples, sizeof output->samples);
}

static void archive_ring(archive *store, wire_pushed *ring) {
    BELL_ARCHIVE_COUNT(store, ring->played, UINT32_MAX);
}

void bell_resource_archive(archive *store, resource_kind kind, void *memory) {
    if (kind == RESOURCE_EFFECT)
        bell_effect_archive(store, memory);
    else if (kind == RESOURCE_CHAIN)
        bell_chain_archive(store, memory);
    else if (kind == RESOURCE_BUS_OUTPUT)
        archive_bus_output(store, memory);
    else if (kind == RESOURCE_PUSHED)
        archive_ring(store, memory);
}
