// Tells render what has changed in the chains.
#include "control/effects/effect.h"
#include "control/engine.h"
#include "effects/descriptor.h"

static size_t arrange_bytes(const chain_record *chain) {
    return sizeof(wire_arrange) + chain->members.count * sizeof(wire_member);
}

// A replaced state keeps its own settings, but its tail still follows wet, dry and bypass. Every type's rows
// start with those three, in the order of their numbers.
static uint32_t changes_for(const chain_member *member) {
    const effect_record *effect = member->effect;
    const uint32_t mix_bits =
        1U << BELL_PARAMETER_WET | 1U << BELL_PARAMETER_DRY | 1U << BELL_PARAMETER_BYPASS;
    if (!member->wire.life_frames)
        return effect->changed_bits;
    return effect->changed_bits &
           (member->type == effect->options->type ? mix_bits : 1U << BELL_PARAMETER_BYPASS);
}

size_t bell_chains_packet_bytes(const bell_engine *engine) {
    size_t byte_count = 0;
    for (uint32_t index = 0; engine->effects.has_changes && index < engine->effects.chains.count; index++) {
        const chain_record *chain = engine->effects.chains.items[index];
        byte_count += chain->is_rearranged ? bell_command_bytes(arrange_bytes(chain)) : 0;
        byte_count += chain->has_tail_ratio ? sizeof(wire_scale_tails) : 0;
        for (uint32_t i = 0; chain->has_new_values && i < chain->members.count; i++)
            byte_count += __builtin_popcount(changes_for(&chain->members.items[i])) * sizeof(wire_effect_set);
    }
    return byte_count;
}

static void write_members(chain_record *chain, wire_packet *packet) {
    wire_arrange *arrange =
        bell_packet_append(packet, WIRE_EFFECTS, WIRE_ARRANGE, chain->resource, arrange_bytes(chain));
    *arrange = (wire_arrange){.command = arrange->command,
                              .bus_resource = chain->bus_resource,
                              .output_resource = chain->output_resource,
                              .channel_count = (uint16_t)chain->channel_count,
                              .spreads_mono = chain->spreads_mono,
                              .is_held = chain->holder->is_paused && *chain->holder->is_paused,
                              .member_count = chain->members.count};
    for (uint32_t index = 0; index < chain->members.count; index++) {
        chain_member *member = &chain->members.items[index];
        arrange->members[index] = member->wire;
        member->wire.has_moved = false;
        member->is_sent = true;
    }
}

static void write_values(const chain_record *chain, wire_packet *packet) {
    for (uint32_t index = 0; index < chain->members.count; index++) {
        const chain_member *member = &chain->members.items[index];
        for (uint32_t bits = changes_for(member); bits; bits &= bits - 1) {
            const int row = __builtin_ctz(bits);
            const bell_parameter parameter = bell_effect_descriptor(member->type)->parameters[row].id;
            wire_effect_set *set =
                bell_packet_append(packet, WIRE_EFFECTS, WIRE_EFFECT_SET, chain->resource, sizeof *set);
            *set = (wire_effect_set){set->command, member->effect->changes[row], member->wire.resource,
                                     parameter};
        }
    }
    for (uint32_t index = 0; index < chain->members.count; index++)
        chain->members.items[index].effect->changed_bits = 0;
}

static void write_tail_ratio(const bell_engine *engine, const chain_record *chain, wire_packet *packet) {
    wire_scale_tails *scale =
        bell_packet_append(packet, WIRE_EFFECTS, WIRE_SCALE_TAILS, chain->resource, sizeof *scale);
    *scale = (wire_scale_tails){scale->command, chain->tail_ratio,
                                chain->tail_ratio < 1 ? BELL_BLOCK_FRAMES : engine->config.smooth_frames};
}

void bell_chains_write(bell_engine *engine, wire_packet *packet) {
    for (uint32_t index = 0; engine->effects.has_changes && index < engine->effects.chains.count; index++) {
        chain_record *chain = engine->effects.chains.items[index];
        if (chain->is_rearranged)
            write_members(chain, packet);
        if (chain->has_new_values)
            write_values(chain, packet);
        if (chain->has_tail_ratio)
            write_tail_ratio(engine, chain, packet);
        chain->is_rearranged = chain->has_new_values = chain->has_tail_ratio = false;
    }
    engine->effects.has_changes = false;
}
