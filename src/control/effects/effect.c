// Effects' records: their values, and the replacement of their DSP states.
#include "control/effects/effect.h"

#include "base/maths.h"
#include "control/engine.h"
#include "effects/descriptor.h"

bell_result bell_effect_resolve(bell_engine *engine, bell_effect effect, effect_record **record) {
    BELL_REQUIRE_ENGINE(engine);
    *record = bell_pool_get(&engine->effects.pool, effect.id);
    return *record ? BELL_OK : bell_fail_stale(engine, "effect", effect.id);
}

static const effect_descriptor *type_of(const effect_record *effect) {
    return bell_effect_descriptor(effect->options->type);
}

static size_t place_of(const effect_record *effect, const effect_parameter *row) {
    return (size_t)(row - type_of(effect)->parameters);
}

static bool is_overridden(const effect_record *effect, const effect_parameter *row) {
    return effect->overridden_bits >> place_of(effect, row) & 1;
}

// What the overlay lies over.
static float base_value(const effect_record *effect, const effect_parameter *row) {
    return is_overridden(effect, row) ? effect->overrides[place_of(effect, row)]
                                      : (float)bell_option_get(&row->field, effect->options);
}

static float heard_value(const effect_record *effect, const effect_parameter *row) {
    const effect_overlay overlay = effect->overlays[place_of(effect, row)];
    const float value = base_value(effect, row);
    return bell_clampf(value * overlay.share + overlay.offset, (float)row->field.low, (float)row->field.high);
}

// If the value is set at once and then ramped in the same update, the ramp must start from the value that was
// set.
static void send(bell_engine *engine, effect_record *effect, const effect_parameter *row,
                 uint32_t frame_count) {
    const size_t place = place_of(effect, row);
    wire_change *change = &effect->changes[place];
    const float target = heard_value(effect, row);
    if (!frame_count || !(effect->changed_bits >> place & 1))
        *change = (wire_change){.from = target, .jumps = !frame_count};
    change->target = target;
    change->frame_count = frame_count;
    effect->changed_bits |= 1U << place;
    effect->chain->has_new_values = engine->effects.has_changes = true;
}

void bell_effect_change(bell_engine *engine, effect_record *effect, bell_parameter parameter, float value,
                        uint32_t frame_count) {
    const effect_parameter *row = bell_effect_parameter(effect->options->type, parameter);
    bell_option_set(&row->field, effect->options, value);
    if (!is_overridden(effect, row))
        send(engine, effect, row, frame_count);
}

static bool is_same_overlay(effect_overlay a, effect_overlay b) {
    return a.share == b.share && a.offset == b.offset;
}

effect_overlay bell_effect_overlay(const effect_record *effect, bell_parameter parameter) {
    const effect_parameter *row = bell_effect_parameter(effect->options->type, parameter);
    return row ? effect->overlays[place_of(effect, row)] : BELL_NO_OVERLAY;
}

void bell_effect_set_overlay(bell_engine *engine, effect_record *effect, bell_parameter parameter,
                             effect_overlay overlay, uint32_t frame_count) {
    const effect_parameter *row = bell_effect_parameter(effect->options->type, parameter);
    if (!row || !row->glides)
        return;
    effect->overlays[place_of(effect, row)] = overlay;
    send(engine, effect, row, frame_count);
}

void bell_effect_set_override(bell_engine *engine, effect_record *effect, bell_parameter parameter,
                              const float *override, uint32_t frame_count) {
    const effect_parameter *row = bell_effect_parameter(effect->options->type, parameter);
    if (!row || !row->glides)
        return;
    const size_t place = place_of(effect, row);
    const float before = base_value(effect, row);
    effect->overridden_bits = (effect->overridden_bits & ~(1U << place)) | (uint32_t)(override != NULL)
                                                                               << place;
    if (override)
        effect->overrides[place] = *override;
    if (base_value(effect, row) != before)
        send(engine, effect, row, frame_count);
}

// Render stops running a state as soon as it has rung out. This decides when its memory is freed, and whether
// it must be faded.
static uint32_t tail_frames(const bell_engine *engine, const effect_record *effect) {
    bell_effect_options heard = *effect->options;
    EACH_PARAMETER (row, type_of(effect))
        if (row->glides)
            bell_option_set(&row->field, &heard, heard_value(effect, row));
    return bell_effect_tail_frames(&(effect_design){.options = &heard,
                                                    .rate = engine->config.rate,
                                                    .channel_count = effect->chain->channel_count,
                                                    .response = effect->response});
}

// The current state is the last of an effect's members.
static uint32_t current_index(const effect_record *effect) {
    uint32_t index = effect->chain->members.count - 1;
    while (effect->chain->members.items[index].effect != effect)
        index--;
    return index;
}

chain_member *bell_effect_current(const effect_record *effect) {
    return &effect->chain->members.items[current_index(effect)];
}

static void dismiss_current(bell_engine *engine, effect_record *effect, uint32_t frame_count) {
    bell_chain_dismiss(engine, effect->chain, bell_effect_current(effect), frame_count,
                       tail_frames(engine, effect));
}

// Only the latest state to be replaced rings out, so that many changes in a row do not pile up.
static void make_way(bell_engine *engine, effect_record *effect, uint32_t frame_count) {
    chain_member *current = bell_effect_current(effect);
    for (uint32_t age = 1; current->is_sent && age < effect->member_count; age++)
        bell_chain_cut_short(engine, effect->chain, current - age, frame_count);
    dismiss_current(engine, effect, frame_count);
}

static void take_options(bell_engine *engine, const effect_edit *edit, uint32_t frame_count) {
    effect_record *effect = edit->effect;
    bell_effect_options *before = effect->options;
    const bool has_same_type = before && before->type == edit->options->type;
    effect->options = edit->options;
    if (!has_same_type)
        effect->changed_bits = effect->overridden_bits = 0;
    EACH_PARAMETER (row, type_of(effect)) {
        effect_overlay *overlay = &effect->overlays[place_of(effect, row)];
        if (!has_same_type)
            *overlay = BELL_NO_OVERLAY;
        else if (row->glides && !is_overridden(effect, row) &&
                 !bell_option_is_same(&row->field, before, effect->options))
            send(engine, effect, row, frame_count);
        // A new state is built with the explicit values.
        if (edit->resource && (is_overridden(effect, row) || !is_same_overlay(*overlay, BELL_NO_OVERLAY)))
            send(engine, effect, row, 0);
    }
    bell_free(&engine->allocator, before);
}

static void connect_side_chain(bell_engine *engine, const effect_edit *edit) {
    chain_record *chain = edit->effect->chain;
    wire_member *member = &bell_effect_current(edit->effect)->wire;
    const uint32_t resource = edit->side_chain ? edit->side_chain->output_resource : 0;
    if (member->side_chain_resource == resource && member->has_side_chain == (resource != 0))
        return;
    member->side_chain_resource = resource;
    member->has_side_chain = resource != 0;
    bell_chain_touch(engine, chain);
    if (edit->side_chain)
        bell_chain_touch(engine, edit->side_chain);
}

// Once a voice has been widened it stays so, since a tail may still be ringing on both sides.
static void connect_voice(bell_engine *engine, chain_record *chain, bool widens) {
    const uint32_t channel_count = widens ? chain->channel_count : chain->input_channel_count;
    if (chain->bus_resource || (chain->is_connected && chain->heard_channel_count >= channel_count))
        return;
    chain->is_connected = true;
    chain->heard_channel_count = channel_count;
    bell_inserts_notify(engine, chain->holder, INSERTS_CONNECTION);
}

void bell_effect_commit(bell_engine *engine, const effect_edit *edit, uint32_t frame_count) {
    effect_record *effect = edit->effect;
    chain_record *chain = effect->chain;
    if (!edit->options) {
        if (edit->side_chain)
            connect_side_chain(engine, edit);
        return;
    }
    if (edit->resource) {
        if (effect->member_count)
            make_way(engine, effect, frame_count);
        effect->response_resource = edit->response_resource;
        effect->response = edit->response;
        const chain_member member = {
            .effect = effect,
            .wire = {.resource = edit->resource, .group = effect->group, .fade_frames = frame_count},
            .type = edit->options->type,
            .byte_count = edit->byte_count,
            .lease = edit->lease};
        if (edit->lease)
            edit->lease->release = edit->options->release;
        bell_chain_insert(engine, chain,
                          effect->member_count ? current_index(effect) + 1 : chain->members.count, member);
    }
    take_options(engine, edit, frame_count);
    connect_side_chain(engine, edit);
    bell_chain_announce(engine, chain);
    connect_voice(engine, chain, edit->widens);
}

void bell_effect_forget_handle(bell_engine *engine, effect_record *effect) {
    if (effect->handle.id)
        bell_pool_remove(&engine->effects.pool, effect->handle.id);
    effect->handle.id = 0;
}

void bell_effect_dismiss(bell_engine *engine, effect_record *effect, uint32_t frame_count) {
    dismiss_current(engine, effect, frame_count);
    bell_effect_forget_handle(engine, effect);
}

void bell_effect_free(bell_engine *engine, effect_record *effect) {
    bell_effect_forget_handle(engine, effect);
    bell_free(&engine->allocator, effect->options);
    bell_free(&engine->allocator, effect);
}
