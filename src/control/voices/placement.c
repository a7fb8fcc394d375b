// How a voice is heard: where it is placed, and how loud it arrives.
#include "control/voices/placement.h"

#include "base/inline.h"
#include "base/maths.h"
#include "control/engine.h"
#include "control/voices/group.h"
#include "control/voices/sends.h"

// Its source, at the more open end of any running ramp.
static bell_source least_occluded(const bell_engine *engine, const voice_record *voice) {
    bell_source source = bell_voice_source(&engine->voices, voice, 0);
    source.occlusion = bell_minf(source.occlusion, voice->occlusion.target);
    return source;
}

// A tree's nearest part may lie closer than its root, by its reach.
RARE static float tree_world_gain(const bell_engine *engine, const voice_record *voice) {
    const group_root *whole = bell_voice_as_root(voice);
    bell_source source = least_occluded(engine, voice);
    const bell_vec3 ear = engine->world.listener.given.position, at = source.position;
    const float distance = bell_spatial_distance(&engine->world.listener, at);
    const float share = distance > whole->reach ? whole->reach / distance : 1;
    source.position = (bell_vec3){at.x + (ear.x - at.x) * share, at.y + (ear.y - at.y) * share,
                                  at.z + (ear.z - at.z) * share};
    return bell_maxf(bell_spatial_gain(&engine->world.listener, &source, &voice->profile->value),
                     whole->least_world_gain);
}

float bell_voice_world_gain(const bell_engine *engine, const voice_record *voice) {
    if (voice->placement != BELL_PLACEMENT_WORLD || !engine->world.has_listener)
        return 1;
    if (bell_voice_as_root(voice))
        return tree_world_gain(engine, voice);
    const bell_source source = least_occluded(engine, voice);
    return bell_spatial_gain(&engine->world.listener, &source, &voice->profile->value);
}

static wire_spread spread_for(const bell_engine *engine, bell_panning panning) {
    if (panning == BELL_PANNING_PLANAR)
        return WIRE_PLANAR;
    const bool has_ears =
        engine->config.channel_count == 2 && engine->world.has_listener && !engine->world.next_hrtf_resource;
    return panning == BELL_PANNING_HRTF && has_ears ? WIRE_BINAURAL : WIRE_SPEAKERS;
}

// Where a part is that has a place of its own.
static void move_to_place(const bell_engine *engine, const voice_record *root, const part_place *place,
                          bell_source *source) {
    const bell_listener *listener = &engine->world.listener.given;
    if (place->anchor == ANCHOR_LISTENER || root->placement != BELL_PLACEMENT_WORLD)
        *source = (bell_source){listener->position, {0, 0, 0}, listener->velocity, source->occlusion};
    source->position.x += place->offset.x;
    source->position.y += place->offset.y;
    source->position.z += place->offset.z;
}

// The placement of `voice`, or with a `place` of its part.
static inline void place_by(const bell_engine *engine, const voice_record *voice, const part_place *place,
                            uint32_t glide_blocks, wire_placement *placement) {
    const voice_scale scale = bell_voice_scale(voice);
    if (voice->placement != BELL_PLACEMENT_WORLD && !place) {
        *placement =
            (wire_placement){.spread = voice->placement == BELL_PLACEMENT_PANNED ? WIRE_PANNED : WIRE_DIRECT,
                             .level = scale.gain,
                             .doppler_rate = scale.rate,
                             .glide_blocks = glide_blocks};
        return;
    }
    const world *space = &engine->world;
    const bell_profile *profile = &voice->profile->value;
    const bell_panning panning = voice->panning     ? voice->panning
                                 : profile->panning ? profile->panning
                                                    : space->panning;
    bell_source source = bell_voice_source(&engine->voices, voice, glide_blocks * BELL_BLOCK_FRAMES);
    if (place)
        move_to_place(engine, voice, place, &source);
    const bell_spatial_mix mix =
        bell_spatial_mix_of(space->has_listener ? &space->listener : NULL, &source, profile, panning);

    const float focus = mix.distance < profile->head_radius ? mix.distance / profile->head_radius : 1;
    const bell_vec3 direction = {mix.direction.x * focus, mix.direction.y * focus, mix.direction.z * focus};
    *placement =
        (wire_placement){.spread = spread_for(engine, panning),
                         .direction = panning == BELL_PANNING_PLANAR ? (bell_vec3){mix.pan, 0, 0} : direction,
                         .level = mix.gain * scale.gain,
                         .cutoff_hz = mix.cutoff_hz,
                         .doppler_rate = mix.doppler_rate * scale.rate,
                         .glide_blocks = glide_blocks};
}

// A part's Doppler shift comes with its root's clock.
RARE static void place_in_tree(const bell_engine *engine, const voice_record *voice, uint32_t glide_blocks,
                               wire_placement *placement) {
    const part_place *place = voice->is_part ? &voice->extras->part->place : NULL;
    place_by(engine, bell_voice_root(voice), place && place->anchor ? place : NULL, glide_blocks, placement);
    if (place)
        placement->doppler_rate = 1;
    if (bell_voice_sums_placed(voice))
        *placement =
            (wire_placement){.spread = WIRE_DIRECT, .level = 1, .doppler_rate = placement->doppler_rate};
}

FLATTENED void bell_voice_place(const bell_engine *engine, const voice_record *voice, uint32_t glide_blocks,
                                wire_placement *placement) {
    if (voice->is_part || bell_voice_group(voice))
        place_in_tree(engine, voice, glide_blocks, placement);
    else
        place_by(engine, voice, NULL, glide_blocks, placement);
}

void bell_voice_place_pre_fader(const bell_engine *engine, const voice_record *voice, uint32_t glide_blocks,
                                wire_placement *placement) {
    bell_voice_place(engine, voice, glide_blocks, placement);
    voice = bell_voice_root(voice);
    const bell_source source = bell_voice_source(&engine->voices, voice, glide_blocks * BELL_BLOCK_FRAMES);
    placement->spread = placement->spread == WIRE_BINAURAL ? WIRE_SPEAKERS : placement->spread;
    placement->level =
        bell_voice_scale(voice).gain *
        (engine->world.has_listener ? bell_occlusion_gain(&source, &voice->profile->value) : 1);
}

float bell_voice_pre_fader_gain(const bell_engine *engine, const voice_record *voice) {
    if (voice->placement != BELL_PLACEMENT_WORLD || !engine->world.has_listener)
        return 1;
    const bell_source source = {.occlusion =
                                    bell_minf(bell_ramp_at(&voice->occlusion, 0), voice->occlusion.target)};
    return bell_occlusion_gain(&source, &voice->profile->value);
}

float bell_voice_own_gain(const bell_engine *engine, const voice_record *voice) {
    const ramp *gain = &voice->motion.values[MOTION_GAIN];
    const group_root *whole = bell_voice_as_root(voice);
    const float scale = bell_voice_scale(voice).gain * (whole ? whole->loudness : 1);
    if (!gain->frames_left)
        return gain->target * scale;
    const bool has_begun = voice->life == VOICE_RUNNING && !(voice->changes & CHANGED_VALUE << MOTION_GAIN);
    const uint64_t elapsed = has_begun ? bell_voice_now(engine, voice) - voice->motion_frame : 0;
    return bell_maxf(gain->target, bell_ramp_at(gain, (uint32_t)bell_min64(elapsed, UINT32_MAX))) * scale;
}

static float routed_audibility(const bus_graph *graph, const voice_record *voice, uint32_t route) {
    return bell_route_audibility(bell_bus_at(graph, voice->bus_index),
                                 bell_bus_at(graph, voice->extras->routes[route].bus_index));
}

static uint32_t frames_since_reroute(const bell_engine *engine, const slot_record *slot) {
    return slot->voice->motion.paused ? 0
                                      : (uint32_t)bell_voice_now(engine, slot->voice) - slot->reroute_frame;
}

float bell_voice_audibility(const bell_engine *engine, const voice_record *voice) {
    const float own = engine->buses.audibility[voice->bus_index];
    float audibility = own;
    for (uint32_t i = 0; voice->extras && i < voice->extras->route_count; i++)
        audibility += voice->extras->routes[i].weight * (routed_audibility(&engine->buses, voice, i) - own);
    const slot_record *slot = bell_voice_slot(engine, voice);
    if (!slot || !slot->left_audibility.frames_left)
        return audibility;
    return bell_maxf(audibility, bell_ramp_at(&slot->left_audibility, frames_since_reroute(engine, slot)));
}

void bell_voice_catch_up_reroute(const bell_engine *engine, const voice_record *voice) {
    slot_record *slot = bell_voice_slot(engine, voice);
    if (!slot)
        return;
    bell_ramp_advance(&slot->left_audibility, frames_since_reroute(engine, slot));
    slot->reroute_frame = (uint32_t)bell_voice_now(engine, voice);
}

// Render may yet put off a stop that it has not acknowledged.
static bool is_stop_known(const bell_engine *engine, const voice_record *voice) {
    const slot_record *slot = bell_voice_slot(engine, voice);
    return !(voice->changes & CHANGED_STOP) && (!slot || engine->acknowledged >= slot->stop_sequence);
}

FLATTENED float bell_voice_loudness(const bell_engine *engine, const voice_record *voice) {
    float gain = bell_voice_own_gain(engine, voice);
    const uint64_t now = voice->motion.stop_frame == BELL_NEVER ? 0 : bell_voice_now(engine, voice);
    if (voice->motion.stop_frame < now && is_stop_known(engine, voice))
        gain *= bell_motion_stop_level(&voice->motion, now);
    const float arriving = gain * bell_voice_world_gain(engine, voice);
    float heard = arriving * bell_voice_audibility(engine, voice);
    if (bell_voice_sends(voice)) {
        const send_levels sent = bell_sends_audibility(engine, voice);
        heard = bell_maxf(bell_maxf(heard, arriving * sent.post_fader),
                          gain * bell_voice_pre_fader_gain(engine, voice) * sent.pre_fader);
    }
    return bell_voice_is_tapped(voice) ? bell_maxf(heard, bell_maxf(gain, 2 * SILENT)) : heard;
}
