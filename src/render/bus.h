// Buses: each sums what feeds it and passes that on, children before parents.
#ifndef BELL_RENDER_BUS_H
#define BELL_RENDER_BUS_H

#include "dsp/binaural.h"
#include "render/chain.h"
#include "wire/bus.h"

typedef struct mix_bus {
    /// Planar, and all zero at the start of a block. Whoever adds to it sets `is_fed`.
    _Alignas(64) float input[BELL_MAX_CHANNELS * BELL_BLOCK_FRAMES];
    bool is_fed;
    bool was_sounding; ///< In the last block.
    effect_chain *chain;
    ramp values[BUS_VALUE_COUNT];
    struct mix_bus *parent;
} mix_bus;

/// Every bus, parents first. It starts all zero.
typedef struct bus_schedule {
    mix_bus *order[WIRE_MAX_BUSES];
    uint32_t count;
} bus_schedule;

/// Where HRTF voices add themselves.
static inline binaural_bus *bell_bus_binaural(mix_bus *bus) {
    return (binaural_bus *)((char *)bus + WIRE_BUS_BYTES);
}

/// Applies a WIRE_BUSES command.
void bell_buses_apply(mixer *mix, const wire_command *command);

/// Has a bus run `chain`, which it may be running already.
void bell_bus_attach_chain(mixer *mix, mix_bus *bus, effect_chain *chain);

/// Runs every bus, once the voices have fed them, and writes the master's planar block to `output`.
void bell_buses_mix(mixer *mix, float *output);

#endif
