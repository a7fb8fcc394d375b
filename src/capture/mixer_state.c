// Lists the values of buses, slots and resources for a capture, with the ranges that the mixer relies on.
#include "capture/mixer_state.h"

#include "base/maths.h"
#include "capture/layout.h"
#include "effects/effect.h"
#include "wire/effect.h"
#include "wire/feed.h"

// clang-format off
static CAPTURE_NAMER(playhead_state_name, playhead_state,
    NAMED(PLAYHEAD_MOVING, "moving")
    NAMED(PLAYHEAD_STARVING, "starving")
    NAMED(PLAYHEAD_HELD, "held")
    NAMED(PLAYHEAD_CHASING, "chasing"))
    // clang-format on

    static void archive_gain(archive *store, const char *name, ramp *line) {
    bell_archive_ramp(store, name, line, -BELL_MODEST, BELL_MODEST);
}

static void archive_level(archive *store, const char *name, wire_level *level) {
    bell_archive_enter(store, name);
    for (level_line line = 0; line < LINE_COUNT; line++)
        archive_gain(store, bell_level_line_name(line), &level->lines[line]);
    BELL_ARCHIVE_COUNT(store, "clocked_bits", level->clocked_bits, (1U << LINE_COUNT) - 1);
    bell_archive_leave(store);
}

static bool is_listed(const mix_bus *bus) {
    return bus && (bus->life == BUS_LIVE || bus->life == BUS_FADING);
}

static void archive_outlet(mixer_archive *self, const mix_bus *bus, bus_outlet *outlet) {
    archive *store = self->store;
    bell_archive_enter(store, "outlet");
    outlet->to = self->archive_bus(self, "to", outlet->to);
    bell_archive_require(store, is_listed(outlet->to) && outlet->to != bus);
    if (store->is_loading)
        outlet->level = bell_level_still(0, 1);
    archive_level(store, "level", &outlet->level);
    outlet->kind = bell_archive_choice(store, "kind", outlet->kind, bell_outlet_kind_name);
    BELL_ARCHIVE_COUNT(store, "is_waiting", outlet->is_waiting, true);
    bell_archive_leave(store);
}

static void archive_clock(archive *store, mix_clock *clock) {
    bell_archive_enter(store, "clock");
    BELL_ARCHIVE_COUNT(store, "lag", clock->lag, UINT64_MAX);
    bell_archive_require(store,
                         BELL_ARCHIVE_COUNT(store, "step", clock->step, BELL_MAX_STEP) >= CLOCK_LEAST_STEP);
    BELL_ARCHIVE_COUNT(store, "fraction", clock->fraction, UINT32_MAX);
    BELL_ARCHIVE_COUNT(store, "is_stopped", clock->is_stopped, true);
    bell_archive_leave(store);
}

static void archive_ears(archive *store, binaural_bus *ears, bool has_head) {
    if (BELL_ARCHIVE_COUNT(store, "binaural_blocks", ears->blocks_left,
                           has_head ? BELL_MAX_FILTER_TAPS : 0) &&
        bell_archive_has_sound(store))
        bell_archive_floats(store, "binaural_rows", ears->rows, sizeof ears->rows);
}

static void archive_bus(mixer_archive *self, const mixer *mix, mix_bus *bus) {
    archive *store = self->store;
    bell_archive_enter(store, "bus");
    BELL_ARCHIVE_COUNT(store, "was_sounding", bus->was_sounding, true);
    BELL_ARCHIVE_COUNT(store, "frame", bus->frame, UINT64_MAX);
    archive_clock(store, &bus->clock);
    BELL_ARCHIVE_COUNT(store, "overrun_blocks", bus->overrun_blocks, BELL_BRIEF_FRAMES);
    BELL_ARCHIVE_COUNT(store, "drops_tails", bus->drops_tails, true);
    for (bus_value value = 0; value < BUS_VALUE_COUNT; value++)
        archive_level(store, bell_bus_value_name(value), &bus->values[value]);
    BELL_ARCHIVE_COUNT(store, "outlet_count", bus->outlet_count, WIRE_MAX_OUTLETS);
    for (uint32_t i = 0; i < bus->outlet_count; i++)
        archive_outlet(self, bus, &bus->outlets[i]);
    archive_ears(store, bell_bus_binaural(bus), mix->head);
    bell_archive_leave(store);
}

// Sorting again could give another order, and so other sums.
static void archive_schedule(mixer_archive *self, bus_schedule *schedule) {
    BELL_ARCHIVE_COUNT(self->store, "has_waiting", schedule->has_waiting, true);
    BELL_ARCHIVE_COUNT(self->store, "has_busy_clocks", schedule->has_busy_clocks, true);
    for (mix_bus *bus = schedule->newest; bus; bus = bus->next)
        bus->is_scheduled = false;
    bell_archive_enter(self->store, "bus_order");
    for (mix_bus **link = &schedule->first_to_mix, *bus; (bus = *link = self->archive_bus(self, NULL, *link));
         link = &bus->next_to_mix) {
        if (!bell_archive_require(self->store, is_listed(bus) && !bus->is_scheduled))
            break;
        bus->is_scheduled = true;
    }
    bell_archive_leave(self->store);
}

static void archive_cursor(archive *store, const char *name, const clip_reader *clip, cursor *at) {
    const bool is_ring = clip->kind == WIRE_SOURCE_PUSHED || clip->kind == WIRE_SOURCE_GROUP;
    bell_archive_enter(store, name);
    BELL_ARCHIVE_COUNT(store, "position", at->position, UINT64_MAX);
    const bool is_forward = is_ring || at->position >> 32 <= BELL_MAX_CLIP_FRAMES;
    BELL_ARCHIVE_COUNT(store, "loop_end", at->loop.end, is_ring ? 0 : clip->frame_count);
    BELL_ARCHIVE_COUNT(store, "loop_start", at->loop.start, at->loop.end ? at->loop.end - 1 : UINT32_MAX);
    at->loop.mode = bell_archive_choice(store, "loop_mode", at->loop.mode, bell_loop_mode_name);
    bell_archive_require(store, bell_loop_turns(at->loop) ? at->loop.end != 0 : is_forward);
    bell_archive_ramp(store, "level", &at->level, 0, 1);
    const int64_t most_overhang = (int64_t)1 << 48;
    at->overhang = (int64_t)bell_archive_count(store, "overhang", (uint64_t)at->overhang, UINT64_MAX);
    bell_archive_require(store, at->overhang > -most_overhang && at->overhang < most_overhang);
    BELL_ARCHIVE_COUNT(store, "has_looped", at->has_looped, true);
    bell_archive_leave(store);
}

static void archive_playhead(archive *store, playhead *play) {
    play->state = bell_archive_choice(store, "playhead", play->state, playhead_state_name);
    BELL_ARCHIVE_COUNT(store, "fade_in_frames", play->fade_in_frames, BELL_BRIEF_FRAMES);
    archive_cursor(store, "main", &play->clip, &play->current);
    BELL_ARCHIVE_COUNT(store, "fading_count", play->fading_count, PLAYHEAD_FADING_CURSORS);
    for (uint32_t i = 0; i < play->fading_count; i++)
        archive_cursor(store, "fading", &play->clip, &play->fading[i]);
}

static void archive_pose(archive *store, const char *name, const hrtf *head, binaural_pose *pose) {
    bell_archive_enter(store, name);
    bell_archive_floats(store, "weights", pose->weights, sizeof pose->weights);
    bell_archive_floats(store, "delay_frames", &pose->delay_frames, sizeof pose->delay_frames);
    const float longest = BELL_HRTF_MAX_DELAY_MICROSECONDS * head->frames_per_microsecond;
    if (store->is_loading)
        pose->delay_frames = bell_clampf(pose->delay_frames, -longest, longest);
    bell_archive_leave(store);
}

static void archive_binaural(archive *store, const hrtf *head, binaural_voice *voice) {
    bell_archive_enter(store, "binaural");
    archive_pose(store, "now", head, &voice->now);
    archive_pose(store, "target", head, &voice->target);
    BELL_ARCHIVE_COUNT(store, "blocks_left", voice->blocks_left, BELL_BRIEF_FRAMES);
    if (bell_archive_has_sound(store))
        bell_archive_floats(store, "history", voice->history, sizeof(float) * head->history_frames);
    bell_archive_leave(store);
}

static void archive_route(mixer_archive *self, panner_route *route) {
    archive *store = self->store;
    route->bus = self->archive_bus(self, "bus", route->bus);
    bell_archive_require(store, is_listed(route->bus));
    mix_bus *own_bus = self->archive_bus(self, "own_bus", route->own_bus);
    route->own_bus = own_bus ? own_bus : route->bus;
    bell_archive_require(store, is_listed(route->own_bus));
    archive_gain(store, "weight", &route->weight);
    if (store->is_loading)
        route->gain = ROUTE_IS_SILENT;
    bell_archive_floats(store, "gain", &route->gain, sizeof route->gain);
}

static void archive_routes(mixer_archive *self, panner *pan) {
    BELL_ARCHIVE_COUNT(self->store, "route_count", pan->route_count, PANNER_ROUTES);
    for (panner_route *route = pan->routes; route < pan->routes + pan->route_count; route++) {
        bell_archive_enter(self->store, "route");
        archive_route(self, route);
        bell_archive_leave(self->store);
    }
}

static void archive_send_panner(archive *store, const mixer *mix, send_panner *pan) {
    wire_placement *placement = &pan->placement;
    bell_archive_enter(store, "pre_fader");
    placement->spread = bell_archive_choice(store, "spread", placement->spread, bell_spread_name);
    bell_archive_number(store, "x", &placement->direction.x, -2, 2);
    bell_archive_number(store, "y", &placement->direction.y, -2, 2);
    bell_archive_number(store, "z", &placement->direction.z, -2, 2);
    bell_archive_floats(store, "level", &placement->level, sizeof placement->level);
    BELL_ARCHIVE_COUNT(store, "glide_blocks", placement->glide_blocks, BELL_BRIEF_FRAMES);
    if (BELL_ARCHIVE_COUNT(store, "input_count", pan->input_count, BELL_MAX_CHANNELS))
        bell_archive_floats(store, "gains", pan->gains,
                            sizeof *pan->gains * pan->input_count * mix->config.channel_count);
    bell_archive_leave(store);
}

static void archive_sends(mixer_archive *self, const mixer *mix, panner *pan) {
    archive *store = self->store;
    if (!BELL_ARCHIVE_COUNT(store, "send_count", pan->send_count, WIRE_MAX_SENDS))
        return;
    for (panner_send *send = pan->annex->sends; send < pan->annex->sends + pan->send_count; send++) {
        bell_archive_enter(store, "send");
        archive_route(self, &send->route);
        BELL_ARCHIVE_COUNT(store, "is_pre_fader", send->is_pre_fader, true);
        bell_archive_leave(store);
    }
    archive_send_panner(store, mix, &pan->annex->pre_fader);
}

static void archive_panner(archive *store, const mixer *mix, panner *pan) {
    BELL_ARCHIVE_COUNT(store, "glide_blocks", pan->glide_blocks, BELL_BRIEF_FRAMES);
    bell_archive_require(store,
                         BELL_ARCHIVE_COUNT(store, "input_count", pan->input_count, BELL_MAX_CHANNELS));
    BELL_ARCHIVE_COUNT(store, "is_widened", pan->is_widened, pan->input_count == 2);
    if (BELL_ARCHIVE_COUNT(store, "uses_matrix", pan->uses_matrix, true))
        bell_archive_floats(store, "gains", pan->gains,
                            sizeof *pan->gains * pan->input_count * mix->config.channel_count);
    if (BELL_ARCHIVE_COUNT(store, "uses_binaural", pan->uses_binaural, mix->head != NULL) && mix->head)
        archive_binaural(store, mix->head, &pan->binaural);
}

static void archive_low_pass(archive *store, muffle *filter) {
    const float lowest_octave = -200;
    bell_archive_enter(store, "low_pass");
    bell_archive_ramp(store, "depth", &filter->depth, 0, 1);
    if (bell_muffle_is_active(filter)) {
        bell_archive_ramp(store, "octaves", &filter->octaves, lowest_octave, 0);
        bell_archive_number(store, "tuned_octaves", &filter->tuned_octaves, lowest_octave, 0);
        bell_archive_number(store, "tuning", &filter->tuning, 0, BELL_MODEST);
        if (bell_archive_has_sound(store))
            bell_archive_floats(store, "states", filter->states, sizeof filter->states);
    }
    bell_archive_leave(store);
}

static void archive_slot_group(archive *store, const mixer *mix, slot_group *group) {
    bell_archive_enter(store, "group");
    archive_clock(store, &group->clock);
    BELL_ARCHIVE_COUNT(store, "first_tick", group->first_tick, UINT64_MAX);
    if (group->input)
        archive_ears(store, &group->input->ears, mix->head);
    bell_archive_leave(store);
}

// The shortcut and the resampling are left out: the next block works them out again, to the same bits.
static void archive_slot(mixer_archive *self, mixer *mix, slot *voice) {
    archive *store = self->store;
    bell_slot_leave_shortcut(voice);
    bell_archive_enter(store, "slot");
    voice->bus = self->archive_bus(self, "own_bus", voice->bus);
    bell_archive_require(store, !voice->bus || is_listed(voice->bus));
    bell_archive_require(store, !voice->bus || !voice->parent);
    if (!voice->parent)
        voice->clock = voice->bus ? &voice->bus->clock : &mix->plain_clock;
    else
        bell_archive_number(store, "swept_pan", &voice->swept_pan, -2, 2);
    if (bell_slot_is_group(voice))
        archive_slot_group(store, mix, &voice->group);
    voice->loop_end_tick =
        ~bell_archive_count(store, "loop_end_complement", ~voice->loop_end_tick, UINT64_MAX);
    BELL_ARCHIVE_COUNT(store, "anchor_tick", voice->anchor_tick, UINT64_MAX);
    BELL_ARCHIVE_COUNT(store, "smoothing_bits", voice->smoothing_bits, UINT8_MAX);
    // A start moves a stop that is under way.
    BELL_ARCHIVE_COUNT(store, "stop_frame", voice->motion.stop_frame, UINT64_MAX);
    bell_archive_ramp(store, "unpaused", &voice->unpaused, 0, 1);
    bell_archive_ramp(store, "present", &voice->present, 0, 1);
    bell_archive_ramp(store, "chain_input", &voice->chain_input, 0, 1);
    archive_gain(store, "doppler", &voice->doppler_rate);
    BELL_ARCHIVE_COUNT(store, "is_ringing", voice->is_ringing, true);
    BELL_ARCHIVE_COUNT(store, "tail_blocks", voice->tail_blocks, BELL_BINAURAL_HISTORY_FRAMES);
    BELL_ARCHIVE_COUNT(store, "drain_blocks", voice->drain_blocks, UINT8_MAX);
    archive_playhead(store, &voice->play);
    archive_routes(self, &voice->pan);
    archive_sends(self, mix, &voice->pan);
    archive_panner(store, mix, &voice->pan);
    archive_low_pass(store, &voice->low_pass);
    bell_archive_leave(store);
}

void bell_mixer_archive(mixer_archive *self, mixer *mix) {
    bell_archive_number(self->store, "limiter_gain", &mix->limiter.gain, 0, 1);
    BELL_ARCHIVE_COUNT(self->store, "limiter_held_frames", mix->limiter.held_frames, BELL_BRIEF_FRAMES);
    for (mix_bus *bus = mix->buses.newest; bus; bus = bus->next)
        archive_bus(self, mix, bus);
    archive_schedule(self, &mix->buses);
    for (uint32_t number = 0; number < mix->page_count * WIRE_PAGE_SLOTS; number++)
        if (bell_mixer_slot(mix, number))
            archive_slot(self, mix, bell_mixer_slot(mix, number));
}

static void archive_bus_output(archive *store, wire_bus_output *output) {
    bell_archive_bytes(store, "end_frames", output->end_frames, sizeof output->end_frames);
    if (bell_archive_has_sound(store))
        bell_archive_floats(store, "samples", output->samples, sizeof output->samples);
}

static void archive_ring(archive *store, wire_pushed *ring) {
    const uint64_t played = bell_archive_count(store, "played", ring->played, UINT32_MAX);
    ring->played = (uint32_t)played;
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
