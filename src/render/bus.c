// Buses: each sums what feeds it and passes that on.
#include "render/bus.h"

#include "render/envelope.h"

#include <string.h>

_Static_assert(sizeof(mix_bus) <= WIRE_BUS_BYTES, "a bus must fit its block");

void bell_buses_apply(mixer *mix, const wire_command *command) {
    mix_bus *bus = mix->blocks[command->target];
    if (command->operation == WIRE_BUS_ADD) {
        bus->parent = mix->blocks[((const wire_bus_add *)command)->parent_block];
        bus->values[BUS_VOLUME] = bus->values[BUS_UNMUTED] = bell_ramp_still(1);
        mix->buses.order[mix->buses.count++] = bus;
    } else {
        const wire_bus_set *set = (const wire_bus_set *)command;
        bell_change_apply(&set->change, &bus->values[set->value]);
    }
}

void bell_bus_attach_chain(mixer *mix, mix_bus *bus, effect_chain *chain) {
    if (!bus->chain && !bus->was_sounding)
        bell_chain_reset(mix, chain);
    bus->chain = chain;
}

static void pass_on(mixer *mix, mix_bus *bus, float *out) {
    bell_gains_fill(mix->gains, 1);
    for (int i = 0; i < BUS_VALUE_COUNT; i++)
        bell_gains_apply_ramp(mix->gains, BELL_BLOCK_FRAMES, &bus->values[i]);
    bell_gains_scale(mix, bus->input, mix->config.channel_count);
    if (bus->chain)
        bell_chain_publish(mix, bus->chain, bus->input);
    for (uint32_t at = 0; at < mix->config.channel_count * BELL_BLOCK_FRAMES; at += BELL_BLOCK_FRAMES)
        mix->kernels.mix.add(out + at, bus->input + at, 1, 0);
}

void bell_buses_mix(mixer *mix, float *output) {
    const size_t block_bytes = sizeof(float) * BELL_BLOCK_FRAMES * mix->config.channel_count;
    memset(output, 0, block_bytes);
    for (uint32_t i = mix->buses.count; i-- > 0;) {
        mix_bus *bus = mix->buses.order[i];
        if (bell_binaural_is_sounding(bell_bus_binaural(bus)))
            bus->is_fed |= bell_binaural_finish(&mix->kernels, mix->head, bell_bus_binaural(bus), bus->input);
        if (bus->chain && (bus->is_fed || bus->was_sounding))
            bus->is_fed = bell_chain_process(mix, bus->chain, bus->input, !bus->is_fed);
        bus->was_sounding = bus->is_fed;
        if (bus->is_fed) {
            pass_on(mix, bus, bus->parent ? bus->parent->input : output);
            if (bus->parent)
                bus->parent->is_fed = true;
            memset(bus->input, 0, block_bytes);
            bus->is_fed = false;
        }
        for (int value = 0; value < BUS_VALUE_COUNT; value++)
            bell_ramp_advance(&bus->values[value], BELL_BLOCK_FRAMES);
    }
}
