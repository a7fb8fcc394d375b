// Hands a packet's commands to the mixer's parts, and runs them for each block.
#include "render/state.h"

#include "base/assert.h"
#include "base/maths.h"
#include "base/memory.h"
#include "render/chain.h"
#include "render/slots.h"

#include <math.h>
#include <string.h>

size_t bell_mixer_bytes(void) {
    return sizeof(mixer) + bell_sinc_bank_bytes();
}

mixer *bell_mixer_init(void *memory, const wire_config *config, bell_isa isa) {
    BELL_ASSERT(config->channel_count && config->channel_count <= BELL_MAX_CHANNELS);
    mixer *mix = memset(memory, 0, sizeof(mixer));
    mix->config = *config;
    mix->resources = mix->first_resources;
    mix->resource_room = WIRE_FIRST_RESOURCES;
    mix->plain_clock = CLOCK_PLAIN;
    mix->limiter = bell_output_limiter_for(config->rate);
    bell_kernels_init(&mix->kernels, isa);
    mix->sinc = bell_sinc_bank_init((char *)memory + sizeof(mixer));
    return mix;
}

void bell_mixer_move_table(mixer *mix, void **table, uint32_t room) {
    BELL_ASSERT(room >= mix->resource_room);
    mix->resources =
        (void **)memcpy((void *)table, (const void *)mix->resources, sizeof *table * mix->resource_room);
    mix->resource_room = room;
}

void bell_mixer_set_observer(mixer *mix, mixer_observer *observer) {
    mix->observer = observer;
}

void bell_mixer_apply(mixer *mix, const wire_packet *packet, void *const *memories) {
    for (const wire_command *command = NULL; (command = bell_packet_next(packet, command));) {
        switch ((wire_family)command->family) {
        case WIRE_RESOURCES:
            BELL_ASSERT(command->target && command->target < mix->resource_room);
            BELL_ASSERT(!mix->resources[command->target] == (command->operation == WIRE_BIND));
            mix->resources[command->target] = command->operation == WIRE_BIND ? *memories++ : NULL;
            break;
        case WIRE_SLOTS:
            bell_slots_apply(mix, command);
            break;
        case WIRE_BUSES:
            bell_buses_apply(mix, command);
            break;
        case WIRE_EFFECTS:
            bell_chains_apply(mix, command);
            break;
        case WIRE_TAPS:
            bell_taps_apply(mix, command);
            break;
        }
    }
    mix->sequence = packet->sequence;
    mixer_observer *observer = mix->observer;
    if (observer)
        observer->packet(observer, mix, packet);
}

// Finite samples and gains can still sum to infinity, and that must not reach a speaker.
static void guard_output(mixer *mix) {
    float peak = 0;
    for (uint32_t channel = 0; channel < mix->config.channel_count; channel++)
        peak = bell_maxf(peak, mix->kernels.mix.peak(mix->output + channel * BELL_BLOCK_FRAMES));
    if (isinf(peak)) {
        memset(mix->output, 0, sizeof mix->output);
        mix->fault_count++;
        return;
    }
    mix->clipped_block_count += peak > 1;
    if (mix->config.limits_output)
        bell_output_limit(&mix->limiter, mix->output, mix->config.channel_count, peak);
}

static void mix_block(mixer *mix) {
    mixer_observer *observer = mix->observer;
    if (mix->buses.has_busy_clocks)
        bell_bus_clocks_begin_block(mix);
    bell_slots_begin_block(mix);
    bell_mixer_request_windows(mix);
    if (observer)
        bell_slots_show_feeds(mix, observer);
    bell_slots_mix(mix);
    bell_buses_mix(mix, mix->output);
    if (mix->buses.has_busy_clocks)
        bell_bus_clocks_end_block(mix);
    bell_taps_finish_block(mix);
    guard_output(mix);
    mix->frame += BELL_BLOCK_FRAMES;
    mix->frames_in_hand = BELL_BLOCK_FRAMES;
    if (observer)
        observer->block(observer, mix->frame, mix->output);
}

static inline void interleave(float *restrict to, const float *from, size_t channel_count,
                              size_t frame_count) {
    for (size_t i = 0; i < frame_count; i++)
        for (size_t channel = 0; channel < channel_count; channel++)
            to[i * channel_count + channel] = from[channel * BELL_BLOCK_FRAMES + i];
}

void bell_mixer_render(mixer *mix, float *samples, uint32_t frame_count) {
    const size_t channel_count = mix->config.channel_count;
    while (frame_count) {
        if (!mix->frames_in_hand)
            mix_block(mix);
        const uint32_t count = bell_min32(frame_count, mix->frames_in_hand);
        const float *from = mix->output + BELL_BLOCK_FRAMES - mix->frames_in_hand;
        // Stereo is the commonest, and a copy of the loop that knows its count is done in vectors.
        if (channel_count == 2)
            interleave(samples, from, 2, count);
        else
            interleave(samples, from, channel_count, count);
        samples += count * channel_count;
        frame_count -= count;
        mix->frames_in_hand -= count;
    }
}

const float *bell_mixer_render_block(mixer *mix) {
    mix_block(mix);
    mix->frames_in_hand = 0;
    return mix->output;
}

uint32_t bell_mixer_frames_in_hand(const mixer *mix) {
    return mix->frames_in_hand;
}

void bell_mixer_report(mixer *mix, wire_report *report) {
    *report = (wire_report){.sequence = mix->sequence,
                            .frame = mix->frame,
                            .clipped_block_count = mix->clipped_block_count,
                            .fault_count = mix->fault_count,
                            .slot_count = mix->page_count * WIRE_PAGE_SLOTS};
    wire_slot_report *slots = (wire_slot_report *)(report + 1);
    bell_slots_report(mix, slots);
    wire_clock_report *clocks = (wire_clock_report *)(slots + report->slot_count);
    report->clock_count = bell_bus_clocks_report(mix, clocks);
    report->tap_bytes = bell_taps_report(mix, clocks + report->clock_count);
}
