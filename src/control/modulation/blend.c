// Passes each setting's claims on to it: the top override, and an overlay made from the weighted claims.
//
// Render moves an overlay in a straight line, so each is aimed at the moment when the first of the fades that
// act on it ends, and is aimed again then.
#include "base/maths.h"
#include "control/effects/effect.h"
#include "control/engine.h"
#include "effects/descriptor.h"

_Static_assert(BUS_VOLUME == (int)BELL_SETTING_VOLUME && BUS_TRIM == (int)BELL_SETTING_TRIM &&
                   BUS_WET == (int)BELL_SETTING_WET && BUS_DRY == (int)BELL_SETTING_DRY,
               "a setting of the strip is used as a bus_value");

enum {
    // A blend visits all of a setting's claims. Past this many, the jumps of one frame share one.
    CROWD_OF_CLAIMS = 64
};

// What a setting's names stand for just now. All is NULL if they name nothing.
typedef struct setting_target {
    bus_record *bus;
    bus_level *level;
    effect_record *effect;
    snapshot_record *snapshot;
} setting_target;

static setting_target locate(const bell_engine *engine, const setting_record *setting) {
    if (setting->kind == BELL_SETTING_WEIGHT) {
        const uint64_t id = bell_table_get(&engine->snapshots.names, BELL_NAME_KEY(setting->target));
        return (setting_target){.snapshot = bell_pool_get(&engine->snapshots.pool, id)};
    }
    bus_record *bus = bell_bus_named(&engine->buses, setting->bus);
    if (!bus)
        return (setting_target){0};
    if (setting->kind == BELL_SETTING_EFFECT)
        return (setting_target){.effect = bell_chain_find(bus->inserts.chain, setting->target)};
    if (setting->kind != BELL_SETTING_SEND)
        return (setting_target){.bus = bus, .level = &bus->values[setting->kind]};
    outlet_record *send = bell_bus_send_to(bus, bell_bus_named(&engine->buses, setting->target));
    return (setting_target){.bus = bus, .level = send ? &send->level : NULL};
}

static effect_overlay overlay_at(setting_record *setting, uint32_t frames_ahead) {
    double share = 1, offset = 0;
    for (const setting_claim *claim = bell_setting_weighted(setting); claim;) {
        const setting_claim *first = claim;
        double total = 0, sum = 0;
        for (; claim && claim->layer == first->layer && claim->priority == first->priority;
             claim = claim->next) {
            const double weight = bell_maxf(bell_ramp_at(claim->weight, frames_ahead), 0);
            total += weight;
            sum += weight * claim->value;
        }
        share = total < 1 ? share * (1 - total) : 0;
        offset = total < 1 ? offset * (1 - total) + sum : sum / total;
    }
    return (effect_overlay){(float)share, (float)offset};
}

// The frames until the first running fade ends, or 0 if none runs.
static uint32_t horizon(setting_record *setting) {
    uint32_t soonest = 0;
    for (const setting_claim *claim = bell_setting_weighted(setting); claim; claim = claim->next) {
        const uint32_t frames_left = claim->weight->frames_left;
        if (frames_left && (!soonest || frames_left < soonest))
            soonest = frames_left;
    }
    return soonest;
}

static bool is_heading_for(setting_target target, const setting_record *setting, effect_overlay overlay) {
    const effect_overlay now = target.effect ? bell_effect_overlay(target.effect, setting->parameter)
                                             : (effect_overlay){target.level->copy.lines[LINE_SHARE].target,
                                                                target.level->copy.lines[LINE_OFFSET].target};
    return now.share == overlay.share && now.offset == overlay.offset;
}

static bool has_been_heard(const effect_record *effect) {
    const chain_record *chain = effect->chain;
    for (uint32_t i = 0; i < chain->members.count; i++)
        if (chain->members.items[i].effect == effect && chain->members.items[i].is_sent)
            return true;
    return false;
}

// BELL_DECLICK as a number of frames.
static uint32_t effect_frames(const bell_engine *engine, const effect_record *effect, uint32_t frame_count) {
    if (frame_count != BELL_DECLICK)
        return frame_count;
    return has_been_heard(effect) ? engine->config.smooth_frames : 0;
}

static void lay(bell_engine *engine, setting_record *setting, setting_target target, effect_overlay overlay,
                uint32_t frame_count) {
    if (target.level) {
        bell_bus_move(engine, target.bus, target.level, LINE_SHARE, overlay.share, frame_count);
        bell_bus_move(engine, target.bus, target.level, LINE_OFFSET, overlay.offset, frame_count);
    } else {
        bell_effect_set_overlay(engine, target.effect, setting->parameter, overlay,
                                effect_frames(engine, target.effect, frame_count));
        setting->effect = target.effect->handle;
    }
}

// Why a setting is blended.
typedef enum blend_cause {
    BLEND_JUMP,    // A weight jumped.
    BLEND_FADE,    // A weight began to fade.
    BLEND_ARRIVAL, // A fade ended.
    BLEND_TARGET,  // The names may stand for something new.
} blend_cause;

static void blend(bell_engine *engine, setting_record *setting, blend_cause cause) {
    const setting_target target = locate(engine, setting);
    if (!target.level && !target.effect)
        return;
    const uint32_t frames_ahead = horizon(setting);
    const effect_overlay goal = overlay_at(setting, frames_ahead);
    if (cause >= BLEND_ARRIVAL && is_heading_for(target, setting, goal))
        return;
    if (cause == BLEND_JUMP || cause == BLEND_TARGET)
        lay(engine, setting, target, overlay_at(setting, 0), cause == BLEND_JUMP ? 0 : BELL_DECLICK);
    if (frames_ahead || cause == BLEND_ARRIVAL)
        lay(engine, setting, target, goal,
            cause == BLEND_FADE ? frames_ahead : bell_max32(frames_ahead, engine->config.smooth_frames));
}

// A setting is blended once for each blend number, however many snapshots share it.
static void blend_claims(bell_engine *engine, const snapshot_record *snapshot, blend_cause cause) {
    for (uint32_t i = 0; i < snapshot->claim_count; i++) {
        setting_record *setting = snapshot->claims[i].setting;
        if (cause == BLEND_JUMP && setting->claim_count > CROWD_OF_CLAIMS)
            setting->has_jumped = engine->snapshots.has_jumps = true;
        else if (setting->blend_number != engine->snapshots.blend_number)
            blend(engine, setting, cause);
        setting->blend_number = engine->snapshots.blend_number;
    }
}

void bell_snapshot_move(bell_engine *engine, snapshot_record *snapshot, float weight, uint32_t frame_count) {
    // Otherwise a weight that is set on every frame would never quite arrive.
    if (snapshot->weight.target == weight && snapshot->weight.frames_left <= frame_count)
        return;
    if (!snapshot->is_unsent)
        snapshot->running = snapshot->weight;
    bell_change_ramp(&snapshot->weight, weight, frame_count);
    snapshot->is_unsent = frame_count != 0;
    engine->snapshots.is_busy = true;
    if (!frame_count) {
        snapshot->is_unheard = false;
        engine->snapshots.blend_number++;
        blend_claims(engine, snapshot, BLEND_JUMP);
    }
}

// An effect that has been renamed is rid of the setting's layers.
static void release_renamed(bell_engine *engine, setting_record *setting) {
    effect_record *old = bell_pool_get(&engine->effects.pool, setting->effect.id);
    if (!old || old == locate(engine, setting).effect)
        return;
    bell_effect_set_overlay(engine, old, setting->parameter, BELL_NO_OVERLAY, engine->config.smooth_frames);
    bell_effect_set_override(engine, old, setting->parameter, NULL, engine->config.smooth_frames);
    setting->effect.id = 0;
}

// A value past a limit that the effect was built with, such as a delay's max_time, raises it, as
// bell_effect_set does.
static void override_effect(bell_engine *engine, effect_record *effect, bell_parameter parameter,
                            const float *override, uint32_t frame_count) {
    frame_count = effect_frames(engine, effect, frame_count);
    bell_effect_set_override(engine, effect, parameter, override, frame_count);
    const effect_parameter *row = bell_effect_parameter(effect->options->type, parameter);
    if (!override || !row || !row->limit || *override <= bell_effect_number(effect->options, row->limit))
        return;
    bell_effect_set(engine, effect->handle, row->limit, *override,
                    (float)((double)frame_count / engine->config.rate));
}

static void override_weight(bell_engine *engine, snapshot_record *snapshot, const float *override,
                            uint32_t frame_count) {
    const float weight = override ? *override : snapshot->game_weight;
    snapshot->is_overridden = override != NULL;
    if (weight != snapshot->weight.target)
        bell_snapshot_move(engine, snapshot, weight,
                           frame_count == BELL_DECLICK ? engine->config.smooth_frames : frame_count);
}

void bell_setting_follow_override(bell_engine *engine, setting_record *setting, uint32_t frame_count) {
    release_renamed(engine, setting);
    const setting_target target = locate(engine, setting);
    const float *override = bell_setting_override(setting);
    if (target.level) {
        bell_bus_set_override(engine, target.bus, target.level, override, frame_count);
    } else if (target.effect) {
        override_effect(engine, target.effect, setting->parameter, override, frame_count);
        setting->effect = target.effect->handle;
    } else if (target.snapshot) {
        override_weight(engine, target.snapshot, override, frame_count);
    }
}

// The setting in a place of the store's table, or NULL.
static setting_record *setting_at(const snapshot_store *store, uint32_t place) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the table's ids are addresses
    return (setting_record *)(uintptr_t)store->settings.entries[place].id;
}

static void follow_jumps(bell_engine *engine) {
    snapshot_store *store = &engine->snapshots;
    for (uint32_t place = 0; place < store->settings.capacity; place++) {
        setting_record *setting = setting_at(store, place);
        if (setting && setting->has_jumped) {
            blend(engine, setting, BLEND_JUMP);
            setting->has_jumped = false;
        }
    }
    store->has_jumps = false;
}

// Two effects may have swapped names, so all are released before any is claimed.
static void follow_targets(bell_engine *engine) {
    snapshot_store *store = &engine->snapshots;
    for (uint32_t place = 0; place < store->settings.capacity; place++)
        if (setting_at(store, place))
            release_renamed(engine, setting_at(store, place));
    for (uint32_t i = 0; i < store->overrides.entries.count; i++) {
        const setting_claim *claim = store->overrides.entries.items[i].item;
        if (claim)
            bell_setting_follow_override(engine, claim->setting, BELL_DECLICK);
    }
    store->blend_number++;
    for (const snapshot_record *snapshot = store->first; snapshot; snapshot = snapshot->next)
        blend_claims(engine, snapshot, BLEND_TARGET);
    engine->buses.has_new_targets = false;
}

static void advance_weights(snapshot_store *store, uint64_t frame_count) {
    store->is_busy = false;
    for (snapshot_record *snapshot = store->first; snapshot; snapshot = snapshot->next) {
        const bool was_moving = snapshot->weight.frames_left;
        if (snapshot->is_unsent)
            bell_change_wait(&snapshot->weight, &snapshot->running, frame_count);
        else
            bell_ramp_advance(&snapshot->weight, frame_count);
        snapshot->has_arrived = was_moving && !snapshot->weight.frames_left;
        store->is_busy |= snapshot->weight.frames_left != 0;
    }
}

static void follow_weights(bell_engine *engine) {
    snapshot_store *store = &engine->snapshots;
    store->blend_number++;
    for (snapshot_record *snapshot = store->first; snapshot; snapshot = snapshot->next) {
        if (snapshot->is_unsent)
            blend_claims(engine, snapshot, BLEND_FADE);
        snapshot->is_unsent = snapshot->is_unheard = false;
    }
    for (snapshot_record **link = &store->first, *snapshot; (snapshot = *link);) {
        if (snapshot->has_arrived)
            blend_claims(engine, snapshot, BLEND_ARRIVAL);
        if (snapshot->handle.id || snapshot->weight.frames_left) {
            link = &snapshot->next;
        } else {
            *link = snapshot->next;
            bell_snapshot_free(engine, snapshot);
        }
    }
}

void bell_snapshots_advance(bell_engine *engine) {
    snapshot_store *store = &engine->snapshots;
    const bool was_busy = store->is_busy;
    if (store->has_jumps)
        follow_jumps(engine);
    if (was_busy)
        advance_weights(store, engine->frame - store->ramp_frame);
    store->ramp_frame = engine->frame;
    if (engine->buses.has_new_targets)
        follow_targets(engine);
    if (was_busy)
        follow_weights(engine);
}
