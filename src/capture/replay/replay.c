// Opens a capture, and takes its records and the mixer's blocks in turn.
#include "capture/replay/replay.h"

#include "base/maths.h"
#include "base/sized.h"
#include "host/os/files.h"
#include "options/tables.h"

#include <stdio.h>

void bell_replay_options_init(bell_replay_options *options, size_t size) {
    bell_options_fill(&bell_replay_table, options, size);
}

static bell_result check_options(const bell_replay_options *options, bell_error *error) {
    if (!bell_isa_is_available(options->isa))
        return BELL_FAIL(error, BELL_ERROR_UNSUPPORTED, "Choose another; all give the same sound.",
                         "this processor or build has no %s", bell_isa_name(options->isa));
    const bell_allocator *allocator = options->allocator;
    const bell_file_system *files = options->file_system;
    if ((allocator && (!allocator->allocate || !allocator->release)) ||
        (files && (!files->open || !files->read || !files->seek || !files->close)))
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL,
                         "the allocator or the file system lacks a function");
    return BELL_OK;
}

static bell_result set_up(bell_replay *replay, const char *path) {
    const bell_file_system files = bell_file_system_or_default(replay->options.file_system);
    BELL_TRY(bell_file_source_open(&files, &replay->allocator, path, &replay->file, &replay->error));
    BELL_TRY(bell_replay_scan(replay));
    wire_config config = replay->config;
    replay->path = bell_copy_string(&replay->allocator, path);
    replay->own_ids = bell_allocate_zeroed(&replay->allocator, config.resource_capacity, sizeof(uint32_t));
    config.resource_capacity *= 2; // Some resources outlive their ids in the file.
    const uint32_t room = config.resource_capacity + WIRE_FIRST_RESOURCES;
    char *memory = replay->path && replay->own_ids
                       ? bell_allocate_zeroed(&replay->allocator, 1,
                                              bell_align(bell_mixer_bytes()) + room * sizeof(void *))
                       : NULL;
    if (!memory)
        return BELL_FAIL_MEMORY(&replay->error, "the mixer");
    replay->mix = bell_mixer_init(memory, &config, replay->options.isa);
    bell_mixer_move_table(replay->mix, (void **)(memory + bell_align(bell_mixer_bytes())), room);
    replay->mix->frame = replay->info.first_frame;
    replay->info.size = sizeof replay->info;
    replay->info.version = replay->header.version;
    replay->info.sample_rate = config.rate;
    replay->info.channel_count = config.channel_count;
    replay->info.library_version = replay->header.library_version;
    replay->info.warning = replay->warning;
    return BELL_OK;
}

static bell_result pass_on(const bell_replay *replay, const char *path, bell_error *error) {
    if (error) {
        *error = replay->error;
        bell_error_add_subject(error, path);
    }
    return replay->error.code;
}

bell_result bell_replay_open(const char *path, const bell_replay_options *given, bell_replay **made,
                             bell_error *error) {
    BELL_TRY(bell_check_given(error, "replay", made));
    *made = NULL;
    BELL_TRY(bell_check_given(error, "path", path));
    bell_replay_options options;
    BELL_TRY(bell_options_read(&bell_replay_table, &options, given, error));
    BELL_TRY(check_options(&options, error));
    const bell_allocator allocator = bell_allocator_or_default(options.allocator);
    bell_replay *replay = bell_allocate_zeroed(&allocator, 1, sizeof *replay);
    if (!replay)
        return BELL_FAIL_MEMORY(error, "a replay");
    replay->allocator = allocator;
    replay->version_1.allocator = &replay->allocator;
    replay->options = options;
    const bell_result result = set_up(replay, path);
    if (result != BELL_OK) {
        pass_on(replay, path, error);
        bell_replay_close(replay);
        return result;
    }
    *made = replay;
    return BELL_OK;
}

bell_result bell_replay_get_info(const bell_replay *replay, bell_replay_info *info, bell_error *error) {
    BELL_TRY(bell_check_given(error, "replay", replay));
    return bell_sized_write(info, &replay->info, "bell_replay_info", error);
}

static bell_result compare(bell_replay *replay, record_kind kind, archive *store) {
    capture_check check = {0};
    bell_archive_check(store, kind, &check);
    replay->info.has_differed |= check.hash != replay->hash;
    if (!replay->info.has_differed)
        replay->info.matched_frames = replay->mix->frame - replay->info.first_frame;
    return BELL_OK;
}

static bell_result handle(bell_replay *replay, archive *store) {
    const record_kind kind = bell_archive_record(store, RECORD_UNNAMED);
    switch (kind) {
    case RECORD_RESOURCE:
        return bell_replay_bind(replay, store);
    case RECORD_LABEL:
        return bell_replay_label(replay, store);
    case RECORD_PACKET:
        return bell_replay_apply(replay, store);
    case RECORD_STATE:
        return bell_replay_load_state(replay, store);
    case RECORD_MAILBOX:
        return bell_replay_set_mailbox(replay, store);
    case RECORD_WINDOW:
        return bell_replay_fill_window(replay, store);
    case RECORD_PUSHED:
        return bell_replay_push(replay, store);
    case RECORD_CHECK:
    case RECORD_END:
        return compare(replay, kind, store);
    case RECORD_UNNAMED:
    case RECORD_CONFIG:
        break;
    }
    return BELL_FAIL(&replay->error, BELL_ERROR_FORMAT, NULL, "it is out of place");
}

// A value that failed to load is the cause of whatever the handler then found wrong.
static bell_result take_record(bell_replay *replay) {
    archive store;
    BELL_TRY(bell_replay_open_record(replay, &store));
    const bell_result result = handle(replay, &store);
    if (result == BELL_OK)
        bell_archive_leave(&store);
    BELL_TRY(bell_replay_check_archive(replay, &store));
    return result;
}

static bell_result take_due_records(bell_replay *replay) {
    while (replay->is_record_waiting || replay->offset < replay->end_offset) {
        if (!replay->is_record_waiting)
            BELL_TRY(bell_replay_read_record(replay));
        replay->is_record_waiting = replay->record->frame > replay->mix->frame;
        if (replay->is_record_waiting)
            break;
        if (take_record(replay) != BELL_OK) {
            char place[48];
            snprintf(place, sizeof place, "the record at byte %llu",
                     (unsigned long long)(replay->offset - bell_record_bytes(replay->record->byte_count)));
            bell_error_add_subject(&replay->error, place);
            return replay->error.code;
        }
    }
    return BELL_OK;
}

static bell_result render(bell_replay *replay, float *samples, uint32_t frame_count) {
    mixer *mix = replay->mix;
    while (frame_count) {
        const uint32_t in_hand = bell_mixer_frames_in_hand(mix);
        const uint32_t count = bell_min32(frame_count, in_hand ? in_hand : BELL_BLOCK_FRAMES);
        if (!in_hand)
            BELL_TRY(take_due_records(replay));
        bell_mixer_render(mix, samples, count);
        if (!in_hand) {
            replay->hash = bell_capture_hash(replay->hash, mix->output,
                                             sizeof(float) * BELL_BLOCK_FRAMES * mix->config.channel_count);
            bell_replay_watch_plays(replay);
        }
        samples += (size_t)count * mix->config.channel_count;
        frame_count -= count;
        replay->rendered_frames += count;
    }
    if (replay->rendered_frames < replay->info.frame_count)
        return BELL_OK;
    BELL_TRY(take_due_records(replay));
    for (uint32_t number = 0; number < mix->page_count * WIRE_PAGE_SLOTS; number++)
        bell_replay_end_play(replay, number, true);
    return BELL_OK;
}

bell_result bell_replay_render(bell_replay *replay, float *samples, uint32_t frame_count, bell_error *error) {
    BELL_TRY(bell_check_given(error, "replay", replay));
    if (frame_count)
        BELL_TRY(bell_check_given(error, "samples", samples));
    BELL_TRY(bell_check_range(error, "frame_count", frame_count, 0,
                              (double)(replay->info.frame_count - replay->rendered_frames)));
    if (replay->error.code == BELL_OK && render(replay, samples, frame_count) == BELL_OK)
        return BELL_OK;
    return pass_on(replay, replay->path, error);
}

void bell_replay_close(bell_replay *replay) {
    if (!replay)
        return;
    const bell_allocator allocator = replay->allocator;
    if (replay->file)
        replay->file->close(replay->file);
    bell_migration_free(&replay->version_1);
    for (uint32_t i = 0; i < replay->resources.count; i++)
        bell_free(&allocator, replay->resources.items[i]);
    for (uint32_t number = 0; number < WIRE_MAX_SLOTS; number++) {
        bell_free(&allocator, replay->labels[number]);
        bell_free(&allocator, replay->plays[number]);
    }
    void *const parts[] = {replay->resources.items,
                           replay->spare_ids.items,
                           replay->own_ids,
                           replay->mix,
                           replay->record,
                           replay->path,
                           replay};
    for (size_t i = 0; i < BELL_COUNT_OF(parts); i++)
        bell_free(&allocator, parts[i]);
}
