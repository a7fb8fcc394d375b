// The layout of a capture: a header, and then records in the order in which the mixer met them.
//
// Users keep these files, so nothing here may change without a new version. See docs/capture.md.
#ifndef BELL_CAPTURE_FORMAT_H
#define BELL_CAPTURE_FORMAT_H

#include "wire/config.h"
#include "wire/feed.h"
#include "wire/packet.h"

#include <string.h>

#define CAPTURE_MAGIC "BELLCAP\n"

enum {
    CAPTURE_VERSION = 1,
    /// No record comes later than this after the one before, so a file's size bounds its length.
    CAPTURE_CHECK_FRAMES = 16 * BELL_BLOCK_FRAMES,
    /// The most frames in one record of a feed.
    CAPTURE_RUN_FRAMES = WIRE_WINDOW_FRAMES,
    /// The parameters below this one are stored as numbers.
    CAPTURE_EFFECT_NUMBERS = 32,
    /// A label has the names of a clip, a cue, a key and a bus.
    CAPTURE_LABEL_NAMES = 4,
    CAPTURE_MAX_NAME_BYTES = 255,
};

typedef struct capture_header {
    char magic[8];
    uint32_t version, unused;
    wire_config config;
    char library_version[24];
    uint64_t checksum; ///< Of all that comes before.
} capture_header;

/// Each with the struct that its payload starts with.
typedef enum record_kind {
    RECORD_RESOURCE = 1, ///< capture_resource. It takes the place of the WIRE_BIND in the next packet.
    RECORD_LABEL = 2,    ///< capture_label, for a WIRE_START in the next packet.
    RECORD_PACKET = 3,   ///< wire_packet
    RECORD_MAILBOX = 4,  ///< capture_mailbox
    RECORD_WINDOW = 5,   ///< capture_run
    RECORD_PUSHED = 6,   ///< capture_run
    RECORD_CHECK = 7,    ///< capture_check
    RECORD_END = 8,      ///< capture_check
    RECORD_STATE = 9,    ///< As host/mixer_state.c lists it, and then each resource's id, kind and state.
} record_kind;

/// Its payload follows, padded with zeros to a multiple of eight bytes.
typedef struct capture_record {
    uint32_t kind, unused;
    uint64_t frame; ///< It takes effect before the block that starts here.
    uint64_t byte_count;
    uint64_t checksum; ///< Of the fields above and the padded payload.
} capture_record;

/// Samples and an HRTF follow it as they are, and an effect as a capture_effect. Others have no content.
typedef struct capture_resource {
    uint32_t id, kind;
    uint32_t channel_count;              ///< Of windows and of a ring.
    uint32_t capacity_frames;            ///< Of a ring.
    uint32_t is_microphone, is_silenced; ///< The runs of a silenced ring have no samples.
} capture_resource;

/// What an effect is built from. Its sizes and offsets are not stored, so a replay need not trust them.
/// The numerator, the denominator, the curve and the response follow.
typedef struct capture_effect {
    uint32_t type, channel_count, is_spread_mono, normalize;
    uint32_t numerator_count, denominator_count, curve_count;
    uint32_t response_channel_count, response_frames, response_rate;
    float numbers[CAPTURE_EFFECT_NUMBERS]; ///< By bell_parameter.
} capture_effect;

/// The names follow, each ending with a zero.
typedef struct capture_label {
    uint64_t voice;
    uint32_t slot, unused;
} capture_label;

/// How render has left a stream's cache for the coming block.
typedef struct capture_mailbox {
    uint32_t resource, arrived_bits;
    uint64_t last_serial;
    uint64_t tickets[WIRE_WINDOW_COUNT];
} capture_mailbox;

/// Frames that render sees for the first time. They follow, one channel after another.
typedef struct capture_run {
    uint32_t resource, frame_count;
    uint32_t place; ///< Of a window in its cache. For a ring, the number of the first frame.
    uint32_t start_frames, is_final, unused; ///< Of a ring.
} capture_run;

/// Why recording ended.
typedef enum capture_end {
    CAPTURE_RUNNING = 0,
    CAPTURE_STOPPED = 1,
    CAPTURE_BUFFER_FULL = 2,
    CAPTURE_BACKLOG_FULL = 3,
    CAPTURE_NO_MEMORY = 4,
    CAPTURE_TOO_LONG = 5,
    CAPTURE_WRITE_FAILED = 6,
} capture_end;

typedef struct capture_check {
    uint64_t hash; ///< Of every planar block from the first packet up to the record's frame.
    uint32_t end, unused;
} capture_check;

/// Carries a hash on over whole eight-byte words. A change to any one word changes the result.
static inline uint64_t bell_capture_hash(uint64_t hash, const void *bytes, size_t byte_count) {
    for (size_t at = 0; at < byte_count; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, (const char *)bytes + at, sizeof word);
        hash = (hash ^ word) * 0x9E3779B97F4A7C15U + 1;
        hash ^= hash >> 29;
    }
    return hash;
}

/// The room that a record takes with a payload of `byte_count` bytes.
static inline size_t bell_record_bytes(uint64_t byte_count) {
    return sizeof(capture_record) + bell_command_bytes((size_t)byte_count);
}

static inline uint64_t bell_record_checksum(const capture_record *record) {
    return bell_capture_hash(bell_capture_hash(0, record, offsetof(capture_record, checksum)), record + 1,
                             bell_command_bytes((size_t)record->byte_count));
}

static inline uint64_t bell_header_checksum(const capture_header *header) {
    return bell_capture_hash(0, header, offsetof(capture_header, checksum));
}

/// Says why recording ended early, for any number.
static inline const char *bell_capture_end_reason(uint32_t end) {
    switch (end) {
    case CAPTURE_BUFFER_FULL:
        return "writing fell behind by more than buffer_bytes";
    case CAPTURE_BACKLOG_FULL:
        return "more than max_backlog_bytes waited to be written";
    case CAPTURE_NO_MEMORY:
        return "there was no memory";
    case CAPTURE_TOO_LONG:
        return "the file reached max_file_bytes";
    default:
        return "writing failed";
    }
}

#endif
