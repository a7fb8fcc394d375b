// Buses: each sums what feeds it, runs its strip and passes the result on through its outlets.
#ifndef BELL_RENDER_BUS_H
#define BELL_RENDER_BUS_H

#include "dsp/space/binaural.h"
#include "render/chain.h"
#include "render/clock.h"
#include "wire/bus.h"
#include "wire/report.h"
#include "wire/tap.h"

typedef struct bus_outlet {
    struct mix_bus *to;
    wire_level level;
    outlet_kind kind;
    bool is_waiting; ///< The schedule has no place for it yet, so it carries nothing and its gate is held.
} bus_outlet;

typedef struct mix_bus {
    /// Planar, and all zero at the start of a block. Whoever adds to it sets `is_fed`.
    _Alignas(64) float input[BELL_MAX_CHANNELS * BELL_BLOCK_FRAMES];
    /// Likewise: what routed voices would have added to its output, for its taps and side chains to hear.
    float bypassing[BELL_MAX_CHANNELS * BELL_BLOCK_FRAMES];
    bool is_fed;
    bool is_bypassed;  ///< In this block, a routed voice has gone round it.
    bool was_sounding; ///< In the last block that it ran. Sound that comes to it in a pause sets this too.
    bool drops_tails;  ///< As soon as its clock has stopped.
    bool is_scheduled; ///< While sorting.
    bus_life life;
    struct mix_bus *next_to_mix; ///< An idle bus is passed over by this cache line.
    uint32_t feeder_count;       ///< While sorting: the outlets into it whose buses are not yet scheduled.
    uint32_t outlet_count;
    uint32_t resource, index; ///< For reports.
    uint32_t overrun_blocks;  ///< For which its clock ran on after its pause.
    mix_clock clock;
    struct mix_bus *next;
    struct mix_bus *previous_to_mix; ///< Scratch for setting the clocks.
    effect_chain *chain;
    tap_set *taps;
    uint64_t frame; ///< Up to which its ramps have run.
    uint64_t mark;  ///< Scratch for the search for a junction.
    wire_level values[BUS_VALUE_COUNT];
    bus_outlet outlets[WIRE_MAX_OUTLETS];
} mix_bus;

/// It starts all zero.
typedef struct bus_schedule {
    /// Every bus is on this list, which ends with the master. Those that are fading out after their removal
    /// come on top of WIRE_MAX_BUSES.
    mix_bus *newest;
    mix_bus *first_to_mix; ///< And on this one, before all that it feeds.
    bool has_waiting;      ///< Some outlet waits, so each block must sort again.
    bool has_busy_clocks;  ///< Some clock does not simply run with the audio clock.
    bool has_had_clocks;   ///< That has been so, and some may lag.
    bool has_had_ducks;    ///< Some chain may have to listen while its bus is silent.
    bool is_pausing;       ///< Some bus is fading into or out of a pause.
    uint64_t last_mark;
} bus_schedule;

/// Where HRTF voices add themselves.
static inline binaural_bus *bell_bus_binaural(mix_bus *bus) {
    return (binaural_bus *)((char *)bus + WIRE_BUS_BYTES);
}

/// The gain of the voices whose own bus this is.
static inline const ramp *bell_bus_entry(const mix_bus *bus) {
    return &bus->values[BUS_ENTRY].lines[LINE_OWN];
}

static inline bool bell_bus_has_plain_entry(const mix_bus *bus) {
    return bell_bus_entry(bus)->target == 1 && !bell_bus_entry(bus)->frames_left;
}

/// Applies a WIRE_BUSES command.
void bell_buses_apply(mixer *mix, const wire_command *command);

/// Runs a bus's ramps up to the mixer's frame, and drops the outlets that have shut. An idle bus lags behind.
void bell_bus_catch_up(const mixer *mix, mix_bus *bus);

/// Runs the ramps of a bus on by some frames, in which its own clock and its parent's count these ticks.
void bell_bus_advance(mix_bus *bus, uint64_t frame_count, uint64_t tick_count, uint64_t parent_tick_count);

/// Whether a bus takes the sound that is offered to it. One that is paused does not, but must then fade in.
static inline bool bell_bus_takes_sound(mix_bus *bus) {
    if (!bus->clock.is_stopped)
        return true;
    bus->was_sounding = true;
    return false;
}

/// The outlet to its parent, or NULL for the master and for a bus that has been removed.
const bus_outlet *bell_bus_open_parent_outlet(const mix_bus *bus);

/// Marks a bus and those above it, and returns the mark.
uint64_t bell_bus_mark_path(mixer *mix, mix_bus *bus);

/// Sets how each bus's clock goes through the coming block, and `has_busy_clocks`.
void bell_bus_clocks_begin_block(mixer *mix);

/// Moves the clocks and the ramps past the block, and holds the effects of the buses that are stopped.
void bell_bus_clocks_end_block(mixer *mix);

/// The gain of a send, from the pauses of the buses that are above `bus` and not above `to`.
float bell_bus_pause_gain(mixer *mix, const mix_bus *bus, mix_bus *to, uint32_t frames_ahead);

/// Writes a report of each bus's clock, if any has been used, and returns how many.
uint32_t bell_bus_clocks_report(const mixer *mix, wire_clock_report *reports);

/// Orders the buses so that each comes before all that it feeds.
void bell_buses_sort(mixer *mix);

/// Runs every bus, once the voices have fed them, and writes the master's planar block to `output`.
void bell_buses_mix(mixer *mix, float *output);

#endif
