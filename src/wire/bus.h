// Commands for buses.
#ifndef BELL_WIRE_BUS_H
#define BELL_WIRE_BUS_H

#include "wire/packet.h"

/// A bus is a zeroed block: this many bytes, then a binaural_bus.
enum {
    WIRE_BUS_BYTES = 66 * 64,
    WIRE_MAX_BUSES = 1024
};

/// The target is the bus's block.
typedef enum wire_bus_operation {
    WIRE_BUS_ADD, ///< wire_bus_add
    WIRE_BUS_SET, ///< wire_bus_set
} wire_bus_operation;

typedef enum bus_value {
    BUS_VOLUME,
    BUS_UNMUTED,
    BUS_VALUE_COUNT,
} bus_value;

typedef struct wire_bus_add {
    wire_command command;
    uint32_t parent_block, unused;
} wire_bus_add;

typedef struct wire_bus_set {
    wire_command command;
    wire_change change;
    bus_value value;
    uint32_t unused;
} wire_bus_set;

#endif
