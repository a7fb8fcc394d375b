// A capture that is being mixed again. The mixer trusts what it is given, so nothing reaches it unchecked.
//
// The file's resource ids never reach it either. Each resource gets an id of the replay's own, and keeps it
// and its memory for as long as the mixer can reach it, whenever the file unbinds it.
#ifndef BELL_CAPTURE_REPLAY_REPLAY_H
#define BELL_CAPTURE_REPLAY_REPLAY_H

#include "asset/io/byte_source.h"
#include "base/error.h"
#include "base/memory.h"
#include "capture/format.h"
#include "capture/mixer_state.h"
#include "capture/version_1/migration.h"

#include <bellcote/capture.h>

/// Fails the calling function, which has a `replay`, unless something holds of the file.
#define REPLAY_REQUIRE(condition, fault)                                                                     \
    do {                                                                                                     \
        if (!(condition))                                                                                    \
            return BELL_FAIL(&replay->error, BELL_ERROR_FORMAT, "No engine wrote this record.", "%s",        \
                             fault);                                                                         \
    } while (0)

/// It lies just before the memory that the mixer sees.
typedef struct replay_resource {
    _Alignas(BELL_ALIGNMENT) resource_kind kind;
    uint32_t id;
    uint64_t byte_count;
    uint32_t channel_count; ///< Of a feed.
    uint32_t head_file_id;  ///< Of a stream. It is looked up at each start, since it may be bound after this.
    bell_effect_type effect_type;
    uint32_t held_count; ///< The ids that a chain's last arrangement named.
    uint32_t *held_ids;
    bool is_bound, is_reached;
    bool is_in_use;   ///< A page that has been added.
    bool is_stand_in; ///< For a microphone, or for one of the game's own effects.
} replay_resource;

/// A play that has a label, or that has started.
typedef struct replay_play replay_play;

struct bell_replay {
    bell_allocator allocator;
    bell_replay_options options;
    bell_replay_info info;
    bell_error error; ///< Once it has a code, the replay is over.
    char *path;
    char warning[160];

    byte_source *file;
    capture_header header;
    wire_config config;
    migration version_1;
    uint64_t offset, end_offset; ///< Of the next record, and past the last good one.
    capture_record *record;      ///< The one that was read last, and its payload.
    size_t record_capacity;
    bool is_record_waiting; ///< Its frame has yet to come.

    mixer *mix;
    uint64_t hash, rendered_frames;
    uint32_t *own_ids; ///< By the file's id.
    BELL_ARRAY(replay_resource *) resources;
    BELL_ARRAY(uint32_t) spare_ids;
    uint64_t resource_bytes;
    bool has_had_parts;
    replay_play *labels[WIRE_MAX_SLOTS], *plays[WIRE_MAX_SLOTS];
};

static inline void *bell_replay_memory(replay_resource *resource) {
    return resource + 1;
}

/// Reads the header, and finds how far the records are whole and how many frames they cover.
bell_result bell_replay_scan(bell_replay *replay);

/// Reads the next of the records that the scan found.
bell_result bell_replay_read_record(bell_replay *replay);

/// Makes `store` a loader of the record that was read last, as the present version has it.
bell_result bell_replay_open_record(bell_replay *replay, archive *store);

/// Fails if the archive has. A record's handler may go on past that, since what it loads stays in range.
bell_result bell_replay_check_archive(bell_replay *replay, const archive *store);

/// Makes the resource of a RECORD_RESOURCE.
bell_result bell_replay_bind(bell_replay *replay, archive *store);

/// Makes a zeroed resource for an id of the file that is free.
bell_result bell_replay_add_resource(bell_replay *replay, const capture_resource *given, uint64_t byte_count,
                                     replay_resource **made);

/// Builds an effect's resource from its design.
bell_result bell_replay_build_effect(bell_replay *replay, const capture_resource *given, archive *store);

/// The resource that the file has bound to an id, if it is of that kind, or NULL.
replay_resource *bell_replay_find(const bell_replay *replay, uint32_t file_id, resource_kind kind);

/// Frees an id of the file.
bell_result bell_replay_unbind(bell_replay *replay, uint32_t file_id);

/// Frees the unbound resources that the mixer cannot reach.
void bell_replay_collect(bell_replay *replay);

/// Checks and applies a RECORD_PACKET.
bell_result bell_replay_apply(bell_replay *replay, archive *store);

/// Checks and loads a RECORD_STATE.
bell_result bell_replay_load_state(bell_replay *replay, archive *store);

/// Checks a WIRE_SLOTS command whose members are in range, and gives it the replay's own resource ids.
bell_result bell_replay_admit_slot_command(bell_replay *replay, wire_command *command);

/// Checks, once a whole packet has been applied, that each part still has its group.
bell_result bell_replay_check_parts(bell_replay *replay);

/// Turns the file's id of a resource of that kind into the replay's own. Returns false if there is none.
static inline bool bell_replay_translate(const bell_replay *replay, uint32_t *id, resource_kind kind) {
    const replay_resource *resource = bell_replay_find(replay, *id, kind);
    *id = resource ? resource->id : 0;
    return resource;
}

/// These take in a RECORD_MAILBOX, a RECORD_WINDOW and a RECORD_PUSHED.
bell_result bell_replay_set_mailbox(bell_replay *replay, archive *store);
bell_result bell_replay_fill_window(bell_replay *replay, archive *store);
bell_result bell_replay_push(bell_replay *replay, archive *store);

/// Keeps a RECORD_LABEL for its slot's next start.
bell_result bell_replay_label(bell_replay *replay, archive *store);

/// Begins the play that a slot has a label for.
bell_result bell_replay_begin_play(bell_replay *replay, uint32_t slot_number, uint64_t start_frame);

/// Notes the plays that ended in the last block.
void bell_replay_watch_plays(bell_replay *replay);

/// Gives a slot's play, if it has one, to the handler.
void bell_replay_end_play(bell_replay *replay, uint32_t slot_number, bool is_at_end);

#endif
