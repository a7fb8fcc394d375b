// The listener and the HRTF, and where they put a voice.
#include "control/engine.h"

#include "base/maths.h"
#include "base/sized.h"
#include "control/ranking/rank.h"

// Long enough for the slowest glide, and then for the HRTF's filters to ring out.
#define HEAD_CHANGE_SECONDS 0.125f

static bell_result add_head(bell_engine *engine, const hrtf_model *model, uint32_t *block) {
    BELL_TRY(bell_blocks_reserve(engine, 1));
    hrtf *head = bell_allocate_zeroed(&engine->allocator, 1, sizeof *head);
    if (!head)
        return BELL_FAIL_MEMORY(&engine->error, "an HRTF");
    bell_hrtf_init(head, model, engine->config.rate);
    *block = bell_block_add(engine, BLOCK_HRTF, head, sizeof *head, NULL);
    return BELL_OK;
}

bell_result bell_world_init(bell_engine *engine) {
    engine->world.panning = BELL_PANNING_HRTF;
    BELL_TRY(bell_set_default_profile(engine, NULL));
    return add_head(engine, BELL_HRTF_BUILT_IN, &engine->world.head_block);
}

bell_result bell_set_listener(bell_engine *engine, const bell_listener *listener) {
    BELL_REQUIRE_ENGINE(engine);
    world *space = &engine->world;
    const bell_listener before = space->listener.given;
    BELL_TRY(bell_listener_read(&space->listener, listener, &engine->error));
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): telling 0 from -0 only costs a placement
    const bool has_moved = memcmp(&before, &space->listener.given, sizeof before) != 0;
    space->has_changed |= has_moved || space->has_listener != (listener != NULL);
    space->has_listener = listener != NULL;
    return BELL_OK;
}

bell_result bell_get_listener(bell_engine *engine, bell_listener *listener) {
    BELL_REQUIRE_ENGINE(engine);
    if (!engine->world.has_listener)
        return BELL_FAIL(&engine->error, BELL_ERROR_NOT_FOUND, "Call bell_set_listener.",
                         "there is no listener");
    return bell_sized_write(listener, &engine->world.listener.given, "bell_listener", &engine->error);
}

bell_result bell_set_default_profile(bell_engine *engine, const bell_profile *given) {
    BELL_REQUIRE_ENGINE(engine);
    bell_profile value;
    BELL_TRY(bell_profile_read(&value, given, &engine->error));
    shared_profile *profile = &engine->world.default_profile;
    const curve_bounds before = profile->bounds;
    *profile = (shared_profile){.value = value, .bounds = bell_acoustic_bounds(&value)};
    engine->world.has_changed = true;
    if (before.carry != profile->bounds.carry || before.range != profile->bounds.range)
        bell_voices_touch_all(engine);
    return BELL_OK;
}

bell_result bell_set_panning(bell_engine *engine, bell_panning panning) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_range(&engine->error, "panning", panning, BELL_PANNING_HRTF, BELL_PANNING_PLANAR));
    engine->world.has_changed |= panning != engine->world.panning;
    engine->world.panning = panning;
    return BELL_OK;
}

bell_panning bell_get_panning(const bell_engine *engine) {
    return engine ? engine->world.panning : BELL_PANNING_INHERIT;
}

static void finish_head_change(bell_engine *engine) {
    world *space = &engine->world;
    bell_block_retire(engine, space->head_block);
    space->head_block = space->next_head_block;
    space->next_head_block = 0;
    space->head_is_sent = false;
    space->has_changed = true;
}

bell_result bell_world_set_head(bell_engine *engine, const hrtf_model *model) {
    world *space = &engine->world;
    uint32_t block;
    BELL_TRY(add_head(engine, model, &block));
    bell_block_retire(engine, space->next_head_block);
    space->next_head_block = block;
    space->head_wait = bell_countdown_start(engine, bell_frames_of(engine, HEAD_CHANGE_SECONDS));
    space->has_changed = true;
    if (!engine->slots.used_count)
        finish_head_change(engine);
    return BELL_OK;
}

void bell_world_advance(bell_engine *engine) {
    if (engine->world.next_head_block && bell_countdown_is_over(engine, &engine->world.head_wait))
        finish_head_change(engine);
}

float bell_world_gain(const bell_engine *engine, const voice_record *voice) {
    if (voice->placement != BELL_PLACEMENT_WORLD || !engine->world.has_listener)
        return 1;
    bell_source source = bell_voice_source(&engine->voices, voice, 0);
    source.occlusion = bell_minf(source.occlusion, voice->occlusion.target);
    return bell_acoustic_gain(&engine->world.listener, &source, &voice->profile->value);
}

static wire_spread spread_for(const bell_engine *engine, bell_panning panning) {
    if (panning == BELL_PANNING_PLANAR)
        return WIRE_PLANAR;
    const bool has_ears =
        engine->config.channel_count == 2 && engine->world.has_listener && !engine->world.next_head_block;
    return panning == BELL_PANNING_HRTF && has_ears ? WIRE_BINAURAL : WIRE_SPEAKERS;
}

void bell_world_place(const bell_engine *engine, const voice_record *voice, uint32_t glide_blocks,
                      wire_placement *placement) {
    const voice_scale scale = bell_voice_scale(voice);
    if (voice->placement != BELL_PLACEMENT_WORLD) {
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
    const bell_source source = bell_voice_source(&engine->voices, voice, glide_blocks * BELL_BLOCK_FRAMES);
    const bell_spatial_mix mix =
        bell_acoustic_mix(space->has_listener ? &space->listener : NULL, &source, profile, panning);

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

size_t bell_world_packet_bytes(const bell_engine *engine) {
    return engine->world.head_is_sent ? 0 : sizeof(wire_command);
}

void bell_world_write(bell_engine *engine, wire_packet *packet) {
    if (!engine->world.head_is_sent)
        bell_packet_append(packet, WIRE_SLOTS, WIRE_USE_HRTF, engine->world.head_block, sizeof(wire_command));
    engine->world.head_is_sent = true;
}

void bell_world_destroy(bell_engine *engine) {
    bell_pool_free(&engine->world.profiles, &engine->allocator);
    bell_table_free(&engine->world.profile_ids, &engine->allocator);
}
