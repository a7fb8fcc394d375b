// Reads a capture's header and records, and finds where it is cut short or damaged.
#include "capture/replay/replay.h"

#include "base/maths.h"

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

static bell_result read_header(bell_replay *replay, const char **fault) {
    capture_header *header = &replay->header;
    const size_t byte_count = (size_t)bell_min64(replay->file->byte_count, sizeof *header);
    BELL_TRY(replay->file->read(replay->file, 0, header, byte_count, &replay->error));
    if (memcmp(header->magic, CAPTURE_MAGIC, (size_t)bell_min64(byte_count, sizeof header->magic)) != 0)
        return BELL_FAIL(&replay->error, BELL_ERROR_FORMAT, "Record one with bell_capture_start.",
                         "the file is not a capture");
    if (byte_count >= offsetof(capture_header, unused) && header->version != CAPTURE_VERSION)
        return BELL_FAIL(&replay->error, BELL_ERROR_UNSUPPORTED, "Replay it with a newer Bellcote.",
                         "the capture has version %u, but this library reads version %d", header->version,
                         CAPTURE_VERSION);
    replay->offset = byte_count;
    if (byte_count < sizeof *header) {
        // Nothing was recorded, so any format will do.
        *header = (capture_header){.version = CAPTURE_VERSION, .config = {48000, 2, 1, 0}};
        *fault = cut_short;
        return BELL_OK;
    }
    if (header->checksum != bell_header_checksum(header) || !is_valid_config(&header->config))
        return BELL_FAIL(&replay->error, BELL_ERROR_FORMAT, NULL, "the capture's header is damaged");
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
    capture_record head;
    *fault = cut_short;
    if (left < sizeof head)
        return BELL_OK;
    BELL_TRY(file->read(file, replay->offset, &head, sizeof head, &replay->error));
    if (head.byte_count > ((left - sizeof head) & ~(uint64_t)7))
        return BELL_OK;
    BELL_TRY(make_room(replay, head.byte_count));
    *replay->record = head;
    const size_t room = bell_record_bytes(head.byte_count);
    BELL_TRY(file->read(file, replay->offset + sizeof head, replay->record + 1, room - sizeof head,
                        &replay->error));
    *fault = head.checksum == bell_record_checksum(replay->record) ? NULL : damaged;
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

static void explain_end(bell_replay *replay) {
    replay_payload payload = {(const char *)(replay->record + 1), replay->record->byte_count};
    const capture_check *check = bell_payload_take(&payload, 1, sizeof *check);
    if (check && check->end != CAPTURE_STOPPED)
        snprintf(replay->warning, sizeof replay->warning, "the capture ended early: %s",
                 bell_capture_end_reason(check->end));
}

bell_result bell_replay_scan(bell_replay *replay) {
    const char *fault = NULL;
    BELL_TRY(read_header(replay, &fault));
    const uint64_t start = replay->end_offset = replay->offset;
    while (!fault) {
        BELL_TRY(read_next(replay, &fault));
        if (!fault && !extend(replay, replay->end_offset == start))
            fault = damaged;
        if (fault)
            break;
        replay->end_offset = replay->offset;
        if (replay->record->kind == RECORD_END)
            break;
    }
    if (fault)
        snprintf(replay->warning, sizeof replay->warning, "the capture %s after byte %llu, and ends there",
                 fault, (unsigned long long)replay->end_offset);
    else
        explain_end(replay);
    replay->offset = start;
    return BELL_OK;
}
