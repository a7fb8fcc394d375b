// The state that a capture of version 1 opens with: buses, their order, slots, and then each resource.
#include "capture/version_1/reader.h"

#define LEVEL "{ gate:12 own:12 share:12 offset:12 }"
#define CURSOR "{ position:8 loop_end loop_start level:12 has_looped }"
#define POSE "{ weights:80 delay_frames }"

static void repeat(old_reader *in, uint64_t count, const char *layout) {
    for (; count && !in->has_failed; count--)
        bell_old_read(in, layout);
}

static void read_bus(old_reader *in) {
    bell_old_read(in, "bus{ was_sounding frame:8 volume" LEVEL " trim" LEVEL " wet" LEVEL " dry" LEVEL
                      " unmuted" LEVEL);
    repeat(in, bell_old_read(in, "outlet_count"),
           "outlet{ to level" LEVEL " kind=parent,post_fader,pre_fader is_waiting }");
    if (bell_old_read(in, "binaural_blocks") && bell_old_read(in, "has_sound"))
        bell_old_read(in, "binaural_rows:30720");
    bell_old_read(in, "}");
}

// The buses' ids end with a zero.
static void read_schedule(old_reader *in) {
    bell_old_read(in, "has_waiting");
    size_t byte_count = 0;
    while (bell_old_peek(in, byte_count))
        byte_count += 4;
    bell_old_copy(in, "bus_order", byte_count + 4);
}

static void read_panner(old_reader *in) {
    repeat(in, bell_old_read(in, "route_count"), "route{ bus weight:12 }");
    const uint64_t input_count = bell_old_read(in, "glide_blocks input_count");
    if (bell_old_read(in, "is_widened uses_matrix"))
        bell_old_copy(in, "gains", 8 * input_count * in->context->channel_count);
    if (!bell_old_read(in, "uses_binaural"))
        return;
    const uint64_t history_frames = ((uint64_t)(in->context->rate / 1000 + 8) / 16 + 1) * 16;
    if (bell_old_read(in, "binaural{ now" POSE " target" POSE " blocks_left has_sound"))
        bell_old_copy(in, "history", 4 * history_frames);
    bell_old_read(in, "}");
}

// It is active unless its depth, a ramp, rests at a zero of either sign.
static void read_low_pass(old_reader *in) {
    const bool is_active = bell_old_peek(in, 0) << 1 || bell_old_peek(in, 8);
    bell_old_read(in, "low_pass{ depth:12");
    if (is_active && bell_old_read(in, "octaves:12 tuned_octaves tuning has_sound"))
        bell_old_read(in, "states:64");
    bell_old_read(in, "}");
}

static void read_slot(old_reader *in) {
    bell_old_read(in, "slot{ stop_frame:8 unpaused:12 present:12 chain_input:12 doppler:12 is_ringing "
                      "tail_blocks playhead=moving,starving,held,chasing fade_in_frames main" CURSOR);
    repeat(in, bell_old_read(in, "fading_count"), "fading" CURSOR);
    read_panner(in);
    read_low_pass(in);
    bell_old_read(in, "}");
}

static void read_resource(old_reader *in) {
    const old_resource *resource = bell_old_resource(in, (uint32_t)bell_old_read(in, "resource{ id"));
    const uint64_t kind = bell_old_read(in, OLD_KIND);
    if (!resource)
        return;
    if (kind == OLD_EFFECT) {
        bell_old_effect_state(in, resource);
    } else if (kind == OLD_CHAIN) {
        bell_old_read(in, "frame:8 is_quiet");
        repeat(in, resource->length, "member{ rank is_new is_moving is_leaving is_engaged is_revealed }");
    } else if (kind == OLD_PUSHED) {
        bell_old_read(in, "played");
    } else if (kind == OLD_BUS_OUTPUT && bell_old_read(in, "end_frames:16 has_sound")) {
        bell_old_read(in, "samples:8192");
    }
    bell_old_read(in, "}");
}

void bell_old_state(old_reader *in) {
    for (uint32_t i = 0; i < in->context->bus_count; i++)
        read_bus(in);
    read_schedule(in);
    for (uint32_t i = 0; i < in->context->slot_count; i++)
        read_slot(in);
    while (in->byte_count && !in->has_failed)
        read_resource(in);
}
