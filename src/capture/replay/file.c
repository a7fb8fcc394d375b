// Reads a capture's header and records, and finds where it is cut short or damaged.
#include "capture/replay/replay.h"

#include "base/maths.h"
#include "capture/layout.h"

#include <stdio.h>

// Above what any engine has, and over eight months at the highest rate.
#define MAX_RESOURCE_CAPACITY (1U << 21)
#define MAX_FIRST_FRAME ((uint64_t)1 << 42)

static const char cut_short[] = "is cut short", damaged[] = "is damaged";

static bool is_valid_config(const wire_config *config) {
    const uint32_t channels = config->channel_count;
    return config->rate >= 8000 && config->rate <= 192000 && channels && channels <= BELL_MAX_CHANNELS &&
           (channels == 1 || channels % 2 == 0) && config->resource_capacity &&
           config->resource_capacity <= MAX_RESOURCE_CAPACITY && config->smooth_frames <= config->rate / 50;
}

static bell_result fail_in_header(bell_replay *replay) {
    return BELL_FAIL(&replay->error, BELL_ERROR_FORMAT, NULL, "the capture's header is damaged");
}

static bell_result read_header(bell_replay *replay, const char **fault) {
    capture_header *header = &replay->header;
    const size_t byte_count = (size_t)bell_min64(replay->file->byte_count, sizeof *header);
    BELL_TRY(replay->file->read(replay->file, 0, header, byte_count, &replay->error));
    if (memcmp(header->magic, CAPTURE_MAGIC, (size_t)bell_min64(byte_count, sizeof header->magic)) != 0)
        return BELL_FAIL(&replay->error, BELL_ERROR_FORMAT, "Record one with bell_capture_start.",
                         "the file is not a capture");
    if (byte_count >= offsetof(capture_header, unused) &&
        (header->version < 1 || header->version > CAPTURE_VERSION))
        return BELL_FAIL(&replay->error, BELL_ERROR_UNSUPPORTED, "Replay it with a newer Bellcote.",
                         "the capture has version %u, but this library reads 1 to %d", header->version,
                         CAPTURE_VERSION);
    replay->offset = byte_count;
    if (byte_count < sizeof *header) {
        *header = (capture_header){.version = CAPTURE_VERSION};
        *fault = cut_short;
        return BELL_OK;
    }
    if (header->checksum != bell_header_checksum(header))
        return fail_in_header(replay);
    header->library_version[sizeof header->library_version - 1] = 0;
    return BELL_OK;
}

static bell_result make_room(bell_replay *replay, uint64_t byte_count) {
    if (byte_count > bell_min64(replay->options.max_bytes, SIZE_MAX / 2))
        return BELL_FAIL(&replay->error, BELL_ERROR_LIMIT, "Raise max_bytes.",
                         "a record of %llu bytes is over the budget", (unsigned long long)byte_count);
    if (bell_record_bytes(byte_count) <= replay->record_capacity)
        return BELL_OK;
    bell_free(&replay->allocator, replay->record);
    replay->record = bell_allocate(&replay->allocator, bell_record_bytes(byte_count));
    replay->record_capacity = replay->record ? bell_record_bytes(byte_count) : 0;
    return replay->record ? BELL_OK : BELL_FAIL_MEMORY(&replay->error, "a record");
}

// Sets `*fault`, and stays where it is, unless there is a whole record.
static bell_result read_next(bell_replay *replay, const char **fault) {
    byte_source *file = replay->file;
    const uint64_t left = file->byte_count - replay->offset;
    capture_record header;
    *fault = cut_short;
    if (left < sizeof header)
        return BELL_OK;
    BELL_TRY(file->read(file, replay->offset, &header, sizeof header, &replay->error));
    if (header.byte_count > ((left - sizeof header) & ~(uint64_t)7))
        return BELL_OK;
    BELL_TRY(make_room(replay, header.byte_count));
    *replay->record = header;
    const size_t room = bell_record_bytes(header.byte_count);
    BELL_TRY(file->read(file, replay->offset + sizeof header, replay->record + 1, room - sizeof header,
                        &replay->error));
    *fault = header.checksum == bell_record_checksum(replay->record) ? NULL : damaged;
    replay->offset += *fault ? 0 : room;
    return BELL_OK;
}

bell_result bell_replay_read_record(bell_replay *replay) {
    const char *fault;
    BELL_TRY(read_next(replay, &fault));
    return fault ? BELL_FAIL(&replay->error, BELL_ERROR_IO, "Open it again once nothing is writing to it.",
                             "the file has changed since it was opened")
                 : BELL_OK;
}

bell_result bell_replay_open_record(bell_replay *replay, archive *store) {
    capture_record *record = replay->record;
    if (replay->header.version == 1)
        return bell_migrate_record(&replay->version_1, record->kind, record + 1, (size_t)record->byte_count,
                                   store, &replay->error);
    *store = bell_archive_loader(record + 1, (size_t)record->byte_count);
    return BELL_OK;
}

bell_result bell_replay_check_archive(bell_replay *replay, const archive *store) {
    if (store->fault == ARCHIVE_UNKNOWN)
        return BELL_FAIL(&replay->error, BELL_ERROR_UNSUPPORTED, "Replay it with a newer Bellcote.",
                         "this library does not know \"%s\"", store->fault_path);
    if (store->fault)
        return BELL_FAIL(&replay->error, BELL_ERROR_FORMAT, "No engine wrote this record.",
                         "\"%s\" is out of range, or has the wrong length", store->fault_path);
    return BELL_OK;
}

static bell_result read_config(bell_replay *replay, const char **fault) {
    archive store;
    if (replay->header.version == 1) {
        BELL_TRY(bell_migrate_config(&replay->version_1, replay->header.old_config, &store, &replay->error));
    } else {
        BELL_TRY(read_next(replay, fault));
        if (*fault)
            return *fault == damaged ? fail_in_header(replay) : BELL_OK;
        BELL_TRY(bell_replay_open_record(replay, &store));
    }
    if (bell_archive_record(&store, RECORD_UNNAMED) != RECORD_CONFIG)
        return fail_in_header(replay);
    bell_archive_struct(&store, bell_config_layout(), &replay->config);
    bell_archive_leave(&store);
    BELL_TRY(bell_replay_check_archive(replay, &store));
    return is_valid_config(&replay->config) ? BELL_OK : fail_in_header(replay);
}

// Takes the record that has just been read into the length, unless its frame is out of step.
static bool extend(bell_replay *replay, bool is_first) {
    bell_replay_info *info = &replay->info;
    const uint64_t frame = replay->record->frame, previous = info->first_frame + info->frame_count;
    if (frame % BELL_BLOCK_FRAMES ||
        (is_first ? frame > MAX_FIRST_FRAME : frame - previous > CAPTURE_CHECK_FRAMES))
        return false;
    if (is_first)
        info->first_frame = frame;
    info->frame_count = frame - info->first_frame;
    return true;
}

// Finds whether the record that has just been read is the last, and if so warns of an early end.
static bell_result check_for_end(bell_replay *replay, bool *has_ended) {
    if (replay->header.version == 1 && replay->record->kind != VERSION_1_END)
        return BELL_OK;
    archive store;
    BELL_TRY(bell_replay_open_record(replay, &store));
    *has_ended = bell_archive_record(&store, RECORD_UNNAMED) == RECORD_END;
    capture_check check = {.end = CAPTURE_STOPPED};
    if (*has_ended)
        bell_archive_check(&store, RECORD_END, &check);
    if (check.end != CAPTURE_STOPPED)
        snprintf(replay->warning, sizeof replay->warning, "the capture ended early: %s",
                 bell_capture_end_reason(check.end));
    return BELL_OK;
}

bell_result bell_replay_scan(bell_replay *replay) {
    const char *fault = NULL;
    // If the file ends before its own, nothing was recorded and any will do.
    replay->config = (wire_config){.rate = 48000, .channel_count = 2, .resource_capacity = 1};
    BELL_TRY(read_header(replay, &fault));
    if (!fault)
        BELL_TRY(read_config(replay, &fault));
    const uint64_t start = replay->end_offset = replay->offset;
    for (bool has_ended = false; !fault && !has_ended;) {
        BELL_TRY(read_next(replay, &fault));
        if (!fault && !extend(replay, replay->end_offset == start))
            fault = damaged;
        if (fault)
            break;
        replay->end_offset = replay->offset;
        BELL_TRY(check_for_end(replay, &has_ended));
    }
    if (fault)
        snprintf(replay->warning, sizeof replay->warning, "the capture %s after byte %llu, and ends there",
                 fault, (unsigned long long)replay->end_offset);
    replay->offset = start;
    return BELL_OK;
}
