// A packet: what control sends to render, as plain bytes. It is a header and then commands.
#ifndef BELL_WIRE_PACKET_H
#define BELL_WIRE_PACKET_H

#include "base/assert.h"
#include "base/ramp.h"

#include <bellcote/base.h>

typedef struct wire_packet {
    uint64_t sequence;   ///< Counts from 1.
    uint64_t byte_count; ///< With this header.
} wire_packet;

/// Which part of the mixer a command is for. Each family numbers its own operations.
typedef enum wire_family {
    WIRE_RESOURCES,
    WIRE_SLOTS,
    WIRE_BUSES,
    WIRE_EFFECTS,
    WIRE_TAPS,
} wire_family;

/// The start of every command.
typedef struct wire_command {
    uint8_t family, operation;
    uint16_t word_count; ///< The command's length in eight-byte words.
    uint32_t target;     ///< A slot number or a resource id.
} wire_command;

/// Bulk data and state reach render as resources: memory that control prepares, that holds no pointers when
/// it is sent, and that commands name by an id. Id 0 is no resource.
typedef enum wire_resource_operation {
    WIRE_BIND,   ///< wire_bind. The host supplies the memory.
    WIRE_UNBIND, ///< Render no longer uses the resource once it has applied this packet.
} wire_resource_operation;

/// What a resource holds.
typedef enum resource_kind {
    RESOURCE_SAMPLES = 1,
    RESOURCE_WINDOWS,
    RESOURCE_PUSHED,
    RESOURCE_EFFECT,
    RESOURCE_HRTF,
    RESOURCE_TAP,
    // The rest start all zero.
    RESOURCE_TAP_SET,
    RESOURCE_SLOT_PAGE,
    RESOURCE_BUS,
    RESOURCE_CHAIN,
    RESOURCE_BUS_OUTPUT,
    RESOURCE_GROUP_INPUT,
} resource_kind;

typedef struct wire_bind {
    wire_command command;
    uint64_t byte_count;
} wire_bind;

/// A new target for a ramp. It starts from render's own value, unless the game asked for a jump first.
typedef struct wire_change {
    float target;
    uint32_t frame_count;
    float from;
    uint32_t jumps;
} wire_change;

/// Sets a ramp that control keeps as a copy of render's. It holds the length even if it seems to be at
/// the target already, since render's may not be.
static inline void bell_change_ramp(ramp *line, float target, uint32_t frame_count) {
    bell_ramp_to(line, target, frame_count);
    line->frames_left = frame_count;
}

/// Lets `frame_count` frames pass for a `line` whose change has yet to be sent. Render is still `running` the
/// ramp before it, so the change will start from wherever that one has got to.
static inline void bell_change_wait(ramp *line, ramp *running, uint64_t frame_count) {
    if (!running->frames_left)
        return;
    const ramp change = *line;
    bell_ramp_advance(running, frame_count);
    *line = *running;
    bell_change_ramp(line, change.target, change.frames_left);
}

static inline wire_change bell_change_from_ramp(const ramp *line, bool jumps) {
    return (wire_change){line->target, line->frames_left, bell_ramp_at(line, 0), jumps};
}

static inline void bell_change_apply(const wire_change *change, ramp *line) {
    if (change->jumps)
        *line = bell_ramp_still(change->from);
    bell_ramp_to(line, change->target, change->frame_count);
}

/// The room that a command of `byte_count` bytes takes.
static inline size_t bell_command_bytes(size_t byte_count) {
    return (byte_count + 7) & ~(size_t)7;
}

/// Appends a command to a packet that has room for it, and returns it for the caller to fill in.
static inline void *bell_packet_append(wire_packet *packet, wire_family family, int operation,
                                       uint32_t target, size_t byte_count) {
    wire_command *command = (wire_command *)((char *)packet + packet->byte_count);
    const size_t room = bell_command_bytes(byte_count);
    BELL_ASSERT(byte_count >= sizeof *command && room / 8 <= UINT16_MAX);
    *command = (wire_command){(uint8_t)family, (uint8_t)operation, (uint16_t)(room / 8), target};
    packet->byte_count += room;
    return command;
}

/// The command after `previous`, the first if that is NULL, or NULL at the end.
static inline const wire_command *bell_packet_next(const wire_packet *packet, const wire_command *previous) {
    const char *next =
        previous ? (const char *)previous + previous->word_count * 8 : (const char *)(packet + 1);
    const char *end = (const char *)packet + packet->byte_count;
    BELL_ASSERT(next <= end && (!previous || previous->word_count));
    return next < end ? (const wire_command *)next : NULL;
}

#endif
