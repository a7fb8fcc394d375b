// What control and render must agree on before the first packet.
#ifndef BELL_WIRE_CONFIG_H
#define BELL_WIRE_CONFIG_H

#include <stdint.h>

enum {
    /// The ids that a mixer has room for at first. Control gives it a larger table when more are in use.
    WIRE_FIRST_RESOURCES = 1024
};

typedef struct wire_config {
    uint32_t rate, channel_count;
    uint32_t resource_capacity; ///< Resource ids are below this.
    uint32_t smooth_frames;     ///< BELL_SMOOTH at this rate.
    uint32_t limits_output;
} wire_config;

#endif
