// A bus's strip: trim, effects, wet and dry, mute, pre-fader sends, volume, and the parent and other sends.
#include "render/bus.h"

#include "base/inline.h"
#include "render/envelope.h"

#include <string.h>

_Static_assert(sizeof(mix_bus) <= WIRE_BUS_BYTES, "a bus must fit its resource");

static void advance(wire_level *level, level_line first, uint64_t frame_count, uint64_t tick_count) {
    for (level_line line = first; line < LINE_COUNT; line++)
        bell_ramp_advance(&level->lines[line], bell_line_is_clocked(level, line) ? tick_count : frame_count);
}

void bell_bus_advance(mix_bus *bus, uint64_t frame_count, uint64_t tick_count, uint64_t parent_tick_count) {
    bus->frame += frame_count;
    for (int value = 0; value < BUS_RATE; value++)
        advance(&bus->values[value], LINE_OWN, frame_count, tick_count);
    wire_level *rate = &bus->values[BUS_RATE];
    bell_ramp_advance(&rate->lines[LINE_OWN],
                      bell_line_is_clocked(rate, LINE_OWN) ? parent_tick_count : frame_count);
    bell_ramp_advance(&rate->lines[LINE_SHARE], bus->clock.is_stopped ? 0 : frame_count);
    for (uint32_t i = bus->outlet_count; i-- > 0;) {
        bus_outlet *outlet = &bus->outlets[i];
        advance(&outlet->level, outlet->is_waiting ? LINE_OWN : LINE_GATE, frame_count, tick_count);
        if (bell_level_is_shut(&outlet->level))
            *outlet = bus->outlets[--bus->outlet_count];
    }
}

// No bus lags while any clock is busy, so here each frame is a tick.
FLATTENED void bell_bus_catch_up(const mixer *mix, mix_bus *bus) {
    BELL_ASSERT(bus->life != BUS_NOT_ADDED);
    const uint64_t frame_count = mix->frame - bus->frame;
    if (frame_count)
        bell_bus_advance(bus, frame_count, frame_count, frame_count);
}

const bus_outlet *bell_bus_open_parent_outlet(const mix_bus *bus) {
    for (const bus_outlet *outlet = bus->outlets; outlet < bus->outlets + bus->outlet_count; outlet++)
        if (outlet->kind == OUTLET_PARENT && bell_level_is_open(&outlet->level))
            return outlet;
    return NULL;
}

uint64_t bell_bus_mark_path(mixer *mix, mix_bus *bus) {
    const uint64_t mark = ++mix->buses.last_mark;
    while (bus && bus->mark != mark) {
        const bus_outlet *outlet = bell_bus_open_parent_outlet(bus);
        bus->mark = mark;
        bus = outlet ? outlet->to : NULL;
    }
    return mark;
}

static size_t block_bytes(const mixer *mix) {
    return sizeof(float) * BELL_BLOCK_FRAMES * mix->config.channel_count;
}

static void add(const mixer *mix, float *out, const float *in, float gain) {
    for (uint32_t at = 0; at < mix->config.channel_count * BELL_BLOCK_FRAMES; at += BELL_BLOCK_FRAMES)
        mix->kernels.mix.add(out + at, in + at, gain, 0);
}

static bool stays_at(const wire_level *level, float gain) {
    return !bell_level_is_moving(level) && bell_level_at(level, 0) == gain;
}

static void apply_line(float *gains, const mix_bus *bus, const wire_level *level, level_line line) {
    if (bell_line_is_clocked(level, line))
        bell_gains_apply_clocked_ramp(gains, &bus->clock, &level->lines[line]);
    else
        bell_gains_apply_ramp(gains, BELL_BLOCK_FRAMES, &level->lines[line]);
}

static void fill_moving_gains(float *gains, const mix_bus *bus, const wire_level *level) {
    float offsets[BELL_BLOCK_FRAMES];
    bell_gains_fill(offsets, 1);
    bell_gains_apply_ramp(offsets, BELL_BLOCK_FRAMES, &level->lines[LINE_OFFSET]);
    bell_gains_fill(gains, 1);
    apply_line(gains, bus, level, LINE_OWN);
    bell_gains_apply_ramp(gains, BELL_BLOCK_FRAMES, &level->lines[LINE_SHARE]);
    for (int i = 0; i < BELL_BLOCK_FRAMES; i++)
        gains[i] += offsets[i];
    apply_line(gains, bus, level, LINE_GATE);
    bell_gains_apply_ramp(gains, BELL_BLOCK_FRAMES, &level->lines[LINE_USER]);
}

static void scale(mixer *mix, const mix_bus *bus, float *samples, const wire_level *level) {
    if (stays_at(level, 1))
        return;
    if (bell_level_is_moving(level))
        fill_moving_gains(mix->gains, bus, level);
    else
        bell_gains_fill(mix->gains, bell_level_at(level, 0));
    bell_gains_scale(mix, samples, mix->config.channel_count);
}

static void add_scaled(mixer *mix, const mix_bus *bus, float *out, const float *in, const wire_level *level) {
    if (bell_level_is_moving(level)) {
        scale(mix, bus, memcpy(mix->spare_samples, in, block_bytes(mix)), level);
        add(mix, out, mix->spare_samples, 1);
    } else {
        add(mix, out, in, bell_level_at(level, 0));
    }
}

static void listen(mixer *mix, const mix_bus *bus, bool is_after_effects, const float *samples) {
    if (bus->taps)
        bell_taps_listen(mix, bus->taps, is_after_effects, samples,
                         bell_usual_layout(mix->config.channel_count), 1);
}

static void show_output(mixer *mix, mix_bus *bus) {
    if (bus->is_bypassed)
        add(mix, bus->bypassing, bus->input, 1);
    const float *samples = bus->is_bypassed ? bus->bypassing : bus->input;
    listen(mix, bus, true, samples);
    if (bus->chain)
        bell_chain_publish(mix, bus->chain, samples);
}

// Returns whether there is sound, or a tail still to come.
static bool run_effects(mixer *mix, mix_bus *bus) {
    const bool has_dry = bus->is_fed && !stays_at(&bus->values[BUS_DRY], 0);
    if (has_dry)
        memcpy(mix->voice_samples, bus->input, block_bytes(mix));
    const bool has_wet = bus->chain && bell_chain_process(mix, bus->chain, bus->input, !bus->is_fed);
    scale(mix, bus, bus->input, &bus->values[BUS_WET]);
    if (has_dry)
        add_scaled(mix, bus, bus->input, mix->voice_samples, &bus->values[BUS_DRY]);
    return bus->is_fed || has_wet;
}

// A send that leaves a bus which is being paused fades with it.
static const float *through_pauses(mixer *mix, const mix_bus *bus, const bus_outlet *outlet) {
    if (!mix->buses.is_pausing || outlet->kind == OUTLET_PARENT)
        return bus->input;
    const float first = bell_bus_pause_gain(mix, bus, outlet->to, 0),
                next = bell_bus_pause_gain(mix, bus, outlet->to, BELL_BLOCK_FRAMES);
    memset(mix->voice_samples, 0, block_bytes(mix));
    for (uint32_t at = 0; at < mix->config.channel_count * BELL_BLOCK_FRAMES; at += BELL_BLOCK_FRAMES)
        mix->kernels.mix.add(mix->voice_samples + at, bus->input + at, first,
                             (next - first) / BELL_BLOCK_FRAMES);
    return mix->voice_samples;
}

static void feed_outlets(mixer *mix, const mix_bus *bus, bool is_pre_fader) {
    for (const bus_outlet *outlet = bus->outlets; outlet < bus->outlets + bus->outlet_count; outlet++) {
        if ((outlet->kind == OUTLET_PRE_FADER) != is_pre_fader || outlet->is_waiting ||
            stays_at(&outlet->level, 0) || !bell_bus_takes_sound(outlet->to))
            continue;
        add_scaled(mix, bus, outlet->to->input, through_pauses(mix, bus, outlet), &outlet->level);
        outlet->to->is_fed = true;
    }
}

static void run_strip(mixer *mix, mix_bus *bus, float *output) {
    scale(mix, bus, bus->input, &bus->values[BUS_TRIM]);
    listen(mix, bus, false, bus->input);
    bus->was_sounding = run_effects(mix, bus) || bus->is_bypassed;
    if (!bus->was_sounding || stays_at(&bus->values[BUS_UNMUTED], 0))
        return;
    scale(mix, bus, bus->input, &bus->values[BUS_UNMUTED]);
    if (mix->buses.is_pausing)
        scale(mix, bus, bus->input, &bus->values[BUS_UNPAUSED]);
    feed_outlets(mix, bus, true);
    if (stays_at(&bus->values[BUS_VOLUME], 0))
        return;
    scale(mix, bus, bus->input, &bus->values[BUS_VOLUME]);
    show_output(mix, bus);
    feed_outlets(mix, bus, false);
    if (!bus->next)
        add(mix, output, bus->input, 1);
}

static bool has_sound(const mix_bus *bus) {
    return bus->is_fed || bus->is_bypassed || bus->was_sounding;
}

static void run_bus(mixer *mix, mix_bus *bus, float *output) {
    if (bus->clock.is_stopped)
        return;
    if (mix->buses.has_had_ducks && bus->chain)
        bell_chain_listen(mix, bus->chain);
    if (bell_binaural_is_sounding(bell_bus_binaural(bus)))
        bus->is_fed |= bell_binaural_finish(&mix->kernels, mix->head, bell_bus_binaural(bus), bus->input);
    if (!has_sound(bus))
        return;
    bell_bus_catch_up(mix, bus);
    run_strip(mix, bus, output);
    memset(bus->input, 0, block_bytes(mix));
    if (bus->is_bypassed)
        memset(bus->bypassing, 0, block_bytes(mix));
    bus->is_fed = bus->is_bypassed = false;
}

void bell_buses_mix(mixer *mix, float *output) {
    if (mix->buses.has_waiting)
        bell_buses_sort(mix);
    memset(output, 0, block_bytes(mix));
    const bool may_duck = mix->buses.has_had_ducks;
    for (mix_bus *bus = mix->buses.first_to_mix; bus; bus = bus->next_to_mix)
        if (has_sound(bus) || bell_binaural_is_sounding(bell_bus_binaural(bus)) || (may_duck && bus->chain))
            run_bus(mix, bus, output);
}
