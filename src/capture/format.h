// The layout of a capture: a header, and then records in the order in which the mixer met them.
//
// A record's payload is an archive of named values, so a new kind of record or a new value needs no new
// version. Only the header and a record's frame are fixed. See docs/reference/capture.md.
#ifndef BELL_CAPTURE_FORMAT_H
#define BELL_CAPTURE_FORMAT_H

#include "dsp/space/hrtf.h"
#include "effects/effect.h"
#include "wire/feed.h"
#include "wire/packet.h"

#include <string.h>

#define CAPTURE_MAGIC "BELLCAP\n"

enum {
    CAPTURE_VERSION = 2,
    /// No record comes later than this after the one before, so a file's size bounds its length.
    CAPTURE_CHECK_FRAMES = 16 * BELL_BLOCK_FRAMES,
    /// The most frames in one record of a feed.
    CAPTURE_RUN_FRAMES = WIRE_WINDOW_FRAMES,
    /// A label has the names of a clip, a cue, a key and a bus.
    CAPTURE_LABEL_NAMES = 4,
    CAPTURE_MAX_NAME_BYTES = 255,
};

typedef struct capture_header {
    char magic[8];
    uint32_t version, unused;
    uint32_t old_config[4]; ///< Zero, but in version 1.
    char library_version[24];
    uint64_t checksum; ///< Of all that comes before.
} capture_header;

/// Each with what its payload holds.
typedef enum record_kind {
    RECORD_UNNAMED,
    RECORD_CONFIG,   ///< wire_config. It is the first, and counts as part of the header.
    RECORD_RESOURCE, ///< capture_resource and any content, in place of a WIRE_BIND in the next packet.
    RECORD_LABEL,    ///< capture_label, for a WIRE_START in the next packet.
    RECORD_PACKET,   ///< Commands. A long packet takes several records.
    RECORD_STATE,    ///< What mixer_state.c lists.
    RECORD_MAILBOX,  ///< capture_mailbox
    RECORD_WINDOW,   ///< capture_run and its samples
    RECORD_PUSHED,   ///< capture_run and its samples
    RECORD_CHECK,    ///< capture_check
    RECORD_END,      ///< capture_check
} record_kind;

/// Its payload follows, padded with zeros to a multiple of eight bytes.
typedef struct capture_record {
    uint32_t kind; ///< A record_kind while it waits to be written. Zero in a file, but for version 1.
    uint32_t unused;
    uint64_t frame; ///< It takes effect before the block that starts here.
    uint64_t byte_count;
    uint64_t checksum; ///< Of the fields above and the padded payload.
} capture_record;

/// A clip's samples, an HRTF or an effect's design follows it. Other kinds have no content.
typedef struct capture_resource {
    uint32_t id;
    resource_kind kind;
    uint32_t channel_count; ///< Of windows, a ring and an effect.
    sample_format format;   ///< Of windows. It and the next three are as in wire_stream.
    uint32_t ahead_frames, head_resource, head_frame_count;
    uint32_t capacity_frames; ///< Of a ring.
    bool is_microphone;
    bool is_left_out; ///< A ring whose runs have no samples, or the game's own effect, which has no design.
} capture_resource;

typedef struct capture_label {
    uint64_t voice;
    uint32_t slot;
    const char *names[CAPTURE_LABEL_NAMES];
} capture_label;

/// How render has left a stream's cache for the coming block.
typedef struct capture_mailbox {
    uint32_t resource, arrived_bits;
    uint64_t last_serial;
    uint64_t tickets[WIRE_WINDOW_COUNT];
} capture_mailbox;

/// Frames that render sees for the first time. Their samples are one channel after another.
typedef struct capture_run {
    uint32_t resource, frame_count;
    uint32_t place;                  ///< Of a window in its cache. For a ring, the number of the first frame.
    uint32_t start_frames, is_final; ///< Of a ring.
} capture_run;

/// Why recording ended.
typedef enum capture_end {
    CAPTURE_RUNNING,
    CAPTURE_STOPPED,
    CAPTURE_BUFFER_FULL,
    CAPTURE_BACKLOG_FULL,
    CAPTURE_NO_MEMORY,
    CAPTURE_TOO_LONG,
    CAPTURE_WRITE_FAILED,
} capture_end;

typedef struct capture_check {
    uint64_t hash;   ///< Of every planar block from the first packet up to the record's frame.
    capture_end end; ///< Of a RECORD_END.
} capture_check;

/// Saves or loads the kind that a payload starts with, and returns it. Give RECORD_UNNAMED to load.
record_kind bell_archive_record(archive *store, record_kind kind);

/// These save or load the rest of a payload. A struct to load into starts all zero.
void bell_archive_resource(archive *store, capture_resource *resource);
void bell_archive_label(archive *store, capture_label *label);
void bell_archive_mailbox(archive *store, capture_mailbox *mailbox);
void bell_archive_run(archive *store, capture_run *run);
void bell_archive_check(archive *store, record_kind kind, capture_check *check);
const void *bell_archive_clip(archive *store, const void *memory, size_t *byte_count);

/// Only the measurements. The lengths, which the mixer indexes by, follow from the rate.
void bell_archive_hrtf(archive *store, hrtf *head);

/// An effect's type and parameters, which a replay has still to check. `options` stands in for the design's.
void bell_archive_design(archive *store, effect_design *design, bell_effect_options *options);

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

/// Says why recording ended early.
static inline const char *bell_capture_end_reason(capture_end end) {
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
