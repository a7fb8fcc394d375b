// Reads the bytes of version 1 in order, and saves each value under the name that it has in version 2.
#ifndef BELL_CAPTURE_VERSION_1_READER_H
#define BELL_CAPTURE_VERSION_1_READER_H

#include "capture/version_1/migration.h"

typedef struct old_reader {
    migration *context;
    const char *bytes;
    size_t byte_count;
    bool has_failed; ///< From then on, nothing more is read.
    archive out;
} old_reader;

/// The numbers of the kinds of resource that have content or state.
enum {
    OLD_SAMPLES = 1,
    OLD_PUSHED = 3,
    OLD_EFFECT = 4,
    OLD_HRTF = 5,
    OLD_CHAIN = 10,
    OLD_BUS_OUTPUT = 11,
};

#define OLD_KIND "kind=,samples,windows,pushed,effect,hrtf,tap,tap_set,slot_page,bus,chain,bus_output"

/// What decides the length of an effect's or a chain's state.
typedef struct old_resource {
    uint16_t type, channel_count;
    uint32_t latency_frames;
    uint32_t length; ///< An IIR filter's order, a response's frames, or a chain's members.
} old_resource;

/// Gives the next bytes, or NULL if there are too few.
const void *bell_old_take(old_reader *in, uint64_t byte_count);

/// The four bytes at `offset` from here, or 0 past the end.
uint32_t bell_old_peek(const old_reader *in, size_t offset);

/// Copies the next bytes as one value.
void bell_old_copy(old_reader *in, const char *name, uint64_t byte_count);

/// Copies the values that a layout lists, and returns the last as a number. Spaces part its words:
///
///     name        four bytes            name=a,b,c   a number from 0, saved as the name in that place
///     name:12     twelve bytes          name{ ... }  a group
///     -:4         bytes to skip
uint64_t bell_old_read(old_reader *in, const char *layout);

/// NULL, and the reader fails, for an id that is out of range.
old_resource *bell_old_resource(old_reader *in, uint32_t id);

/// Each reads one part of a record.
void bell_old_packet(old_reader *in);
void bell_old_state(old_reader *in);
void bell_old_effect_design(old_reader *in, old_resource *effect);
void bell_old_effect_parameter(old_reader *in);
void bell_old_effect_state(old_reader *in, const old_resource *effect);

#endif
