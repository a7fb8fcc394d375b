// The commands of version 1.
#include "capture/version_1/reader.h"

#define CHANGE "target frames from jumps"
#define CURVE "=linear,equal_power"
#define RESAMPLER "=sinc,cubic"
#define PLACEMENT "spread=direct,panned,planar,speakers,binaural x y z level cutoff doppler glide"

static void count_slot(old_reader *in, uint32_t target) {
    (void)target;
    in->context->slot_count++;
}

static void count_bus(old_reader *in, uint32_t target) {
    (void)target;
    in->context->bus_count++;
}

// There is room for five, however many are in use.
static void read_routes(old_reader *in, uint32_t target) {
    (void)target;
    const uint32_t count = bell_old_peek(in, 0);
    in->has_failed |= count > 5;
    bell_old_take(in, 4);
    for (uint32_t i = 0; i < 5; i++)
        bell_old_read(in, i < count ? "route{ bus weight }" : "-:8");
}

static void read_bus_set(old_reader *in, uint32_t target) {
    (void)target;
    const bool is_outlet = bell_old_read(in, "to");
    bell_old_read(in, is_outlet ? "outlet=parent,post_fader,pre_fader" : "value=volume,trim,wet,dry,unmuted");
    bell_old_read(in, "line:2=gate,own,share,offset has_quiet_value:2 quiet_value");
}

static void read_members(old_reader *in, uint32_t target) {
    const uint32_t count = bell_old_peek(in, 0);
    old_resource *chain = bell_old_resource(in, target);
    if (chain)
        chain->length = count;
    bell_old_take(in, 4);
    for (uint32_t i = 0; i < count && !in->has_failed; i++)
        bell_old_read(
            in, "member{ effect group side_chain fade_frames life_frames has_side_chain:2 has_moved:2 }");
}

static void read_parameter(old_reader *in, uint32_t target) {
    (void)target;
    bell_old_effect_parameter(in);
}

typedef struct old_command {
    uint8_t family, operation;
    const char *name, *layout;
    void (*read_rest)(old_reader *in, uint32_t target);
} old_command;

static const old_command commands[] = {
    {0, 0, "bind", "byte_count:8", NULL},
    {0, 1, "unbind", "", NULL},
    {1, 0, "add_page", "", NULL},
    {1, 1, "use_hrtf", "", NULL},
    {1, 2, "start",
     "position:8 start_frame:8 stop_frame:8 loop_start loop_end gain:12 rate:12 detune:12 pan:12 fade_in:12 "
     "stop_fade_frames stop_level fade_in_curve:1" CURVE " stop_curve:1" CURVE " paused:1 keeps_time:1 "
     "motion_frame:8 " PLACEMENT " source frame_count clip_rate bus fade_frames "
     "source_kind:1=samples,windows,pushed channel_count:1 resampler:1" RESAMPLER " -:1",
     count_slot},
    {1, 3, "release", "", NULL},
    {1, 4, "set", CHANGE " value=gain,rate,detune,pan -:4", NULL},
    {1, 5, "place", PLACEMENT, NULL},
    {1, 6, "route", "fade_frames", read_routes},
    {1, 7, "loop", "start end", NULL},
    {1, 8, "seek", "frame fade_frames", NULL},
    {1, 9, "pause", "is_on fade_frames", NULL},
    {1, 10, "withdraw", "is_on fade_frames", NULL},
    {1, 11, "stop", "frame:8 fade_frames curve" CURVE, NULL},
    {1, 12, "insert", "chain channel_count taps -:4", NULL},
    {1, 13, "resample", "resampler" RESAMPLER " -:4", NULL},
    {2, 0, "bus_state", "life=,live,fading,gone taps", count_bus},
    {2, 1, "bus_set", CHANGE, read_bus_set},
    {2, 2, "bus_sort", "", NULL},
    {3, 0, "arrange", "bus output channel_count:2 spreads_mono:2", read_members},
    {3, 1, "effect_set", CHANGE " effect", read_parameter},
    {4, 0, "tap_place", "tap -:4", NULL},
    {4, 1, "tap_seen", "frame:8", NULL},
};

// Each starts with a byte for its family, one for its operation, two for its length in eights, and a target.
static void read_command(old_reader *in) {
    const uint32_t header = bell_old_peek(in, 0);
    const size_t bytes_before = in->byte_count;
    const old_command *command = commands, *end = commands + sizeof commands / sizeof *commands;
    while (command < end && (uint32_t)(command->family | command->operation << 8) != (header & 0xFFFF))
        command++;
    in->has_failed |= command == end;
    if (in->has_failed)
        return;
    bell_archive_enter(&in->out, command->name);
    const uint32_t target = (uint32_t)bell_old_read(in, "-:4 id");
    bell_old_read(in, command->layout);
    if (command->read_rest)
        command->read_rest(in, target);
    bell_archive_leave(&in->out);
    in->has_failed |= bytes_before - in->byte_count != (size_t)(header >> 16) * 8;
}

// It starts with its sequence number and its length.
void bell_old_packet(old_reader *in) {
    in->context->bus_count = in->context->slot_count = 0;
    in->has_failed |= bell_old_peek(in, 8) != in->byte_count;
    bell_old_take(in, 16);
    while (in->byte_count && !in->has_failed)
        read_command(in);
}
