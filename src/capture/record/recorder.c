// Starts and ends a capture, and tells the game how it is going.
#include "capture/record/recorder.h"

#include "base/maths.h"
#include "base/sized.h"
#include "host/host.h"
#include "host/os/system_files.h"
#include "options/tables.h"

void bell_capture_options_init(bell_capture_options *options, size_t size) {
    bell_options_fill(&bell_capture_table, options, size);
}

static bool has_failed(const capture_recorder *recorder) {
    return recorder->end > CAPTURE_STOPPED;
}

static bell_result fail_in_system(bell_error *error, const char *what, int error_number) {
    const system_reason reason = bell_system_reason(error_number);
    return BELL_FAIL(error, BELL_ERROR_IO, "Check the folder, and the space on its disk.", "%s: %s", what,
                     reason.text);
}

static const bell_error *failure_of(capture_recorder *recorder) {
    const capture_end end = recorder->end;
    if (end <= CAPTURE_STOPPED)
        return NULL;
    const bell_result code = end == CAPTURE_WRITE_FAILED ? BELL_ERROR_IO
                             : end == CAPTURE_NO_MEMORY  ? BELL_ERROR_MEMORY
                                                         : BELL_ERROR_LIMIT;
    if (recorder->error_number == CAPTURE_FILE_STALLED)
        bell_error_set(&recorder->error, code, NULL, "the disk has not answered for %g s",
                       CAPTURE_PATIENCE_SECONDS);
    else if (recorder->error_number)
        fail_in_system(&recorder->error, bell_capture_end_reason(end), recorder->error_number);
    else
        bell_error_set(&recorder->error, code, "What was written up to then can be replayed.", "%s",
                       bell_capture_end_reason(end));
    bell_error_add_subject(&recorder->error, "the capture ended early");
    return &recorder->error;
}

static void free_buffers(capture_recorder *recorder) {
    bell_opening_free(recorder);
    bell_free(&recorder->allocator, recorder->journal.ring);
    bell_free(&recorder->allocator, recorder->journal.marks);
    recorder->journal.ring = NULL;
    recorder->journal.marks = NULL;
}

static bool is_out_of_the_mixer(const bell_engine *engine, const capture_recorder *recorder) {
    return recorder->last_sequence && recorder->last_sequence <= engine->acknowledged;
}

// The newest recorder stays, without its buffers, to tell how it went.
static void collect(const bell_engine *engine, capture_recorder *newest) {
    if (is_out_of_the_mixer(engine, newest))
        free_buffers(newest);
    for (capture_recorder *recorder = newest; recorder->older; recorder = recorder->older) {
        if (is_out_of_the_mixer(engine, recorder->older)) {
            bell_capture_close(recorder->older);
            recorder->older = NULL;
            return;
        }
    }
}

// A handler may start another capture, so the event points to a copy of the error.
static void update(bell_engine *engine, const bell_event *event, void *user) {
    (void)event, (void)user;
    capture_recorder *recorder = engine->host->capture;
    if (!recorder)
        return;
    collect(engine, recorder);
    if (recorder->has_announced || !has_failed(recorder))
        return;
    recorder->has_announced = true;
    const bell_error error = engine->error = *failure_of(recorder);
    bell_events_fire(engine, &(bell_event){.kind = BELL_EVENT_CAPTURE_FAILED, .error = &error});
}

static void finish(capture_recorder *recorder) {
    if (recorder->last_sequence)
        return;
    bell_engine *engine = recorder->engine;
    engine->observer = NULL;
    bell_mixer_set_observer(engine->host->mix, NULL);
    recorder->last_sequence = engine->sequence;
    bell_monitor_enter(&recorder->monitor);
    bell_capture_end(recorder, CAPTURE_STOPPED);
    bell_monitor_signal(&recorder->monitor, WRITER_IS_NEEDED, false);
    bell_monitor_leave(&recorder->monitor);
    if (recorder->has_thread)
        bell_thread_join(recorder->thread);
    recorder->has_thread = false;
    const int error_number = recorder->file ? bell_capture_file_close(recorder->file) : 0;
    if (error_number && !has_failed(recorder)) {
        recorder->error_number = error_number;
        recorder->end = CAPTURE_WRITE_FAILED;
    }
    recorder->file = NULL;
    for (capture_note *note; (note = bell_capture_take_note(recorder));)
        bell_capture_free_note(recorder, note);
    // The mixer touches no buffer before the opening.
    if (!recorder->first_sequence)
        free_buffers(recorder);
}

void bell_capture_close(capture_recorder *recorder) {
    for (capture_recorder *older; recorder; recorder = older) {
        older = recorder->older;
        finish(recorder);
        free_buffers(recorder);
        bell_monitor_destroy(&recorder->monitor);
        const bell_allocator allocator = recorder->allocator;
        bell_free(&allocator, recorder->writer.record);
        bell_free(&allocator, recorder->writer.encoded);
        bell_free(&allocator, recorder);
    }
}

// All that the streams and rings hold reaches the journal with the first resource.
static uint64_t feed_bytes(const bell_engine *engine) {
    uint64_t byte_count = 0;
    for (uint32_t id = 1; id < engine->resources.records.count; id++) {
        const resource_record *resource = &engine->resources.records.items[id];
        if (bell_resource_is_lent(resource) && resource->kind == RESOURCE_WINDOWS)
            byte_count += WIRE_WINDOW_COUNT * bell_window_bytes(&((wire_windows *)resource->memory)->stream);
        else if (bell_resource_is_lent(resource) && resource->kind == RESOURCE_PUSHED)
            byte_count += resource->byte_count;
    }
    return byte_count;
}

static bell_result check_options(const char *path, const bell_capture_options *options, bell_error *error) {
    if (!path == !options->write)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL,
                         "a capture needs either a path or a write function");
    return BELL_OK;
}

static bell_result launch(capture_recorder *recorder, const char *path) {
    bell_engine *engine = recorder->engine;
    recorder->journal.ring_bytes = bell_min64(recorder->options.buffer_bytes + feed_bytes(engine), SIZE_MAX);
    // Zeroing them also brings their pages in, which the audio thread must not wait for.
    recorder->journal.ring =
        bell_allocate_zeroed(&engine->allocator, 1, (size_t)recorder->journal.ring_bytes);
    recorder->journal.marks =
        bell_allocate_zeroed(&engine->allocator, engine->config.resource_capacity, sizeof(feed_mark));
    recorder->writer.record = bell_allocate(&engine->allocator, JOURNAL_RECORD_BYTES);
    recorder->writer.encoded = bell_allocate(&engine->allocator, ENCODED_RECORD_BYTES);
    if (!recorder->journal.ring || !recorder->journal.marks || !recorder->writer.record ||
        !recorder->writer.encoded)
        return BELL_FAIL_MEMORY(&engine->error, "a capture's buffers");
    if (!engine->host->capture)
        BELL_TRY(bell_subscribe(engine, BELL_EVENT_UPDATE, update, NULL));
    void *system_file = path ? bell_system_create(path) : NULL;
    if (path && !system_file) {
        fail_in_system(&engine->error, "cannot create the file", bell_system_error());
        bell_error_add_subject(&engine->error, path);
        return BELL_ERROR_IO;
    }
    recorder->file = path ? bell_capture_file_open(system_file) : NULL;
    recorder->has_thread =
        (!path || recorder->file) && bell_thread_start(&recorder->thread, bell_capture_run_writer, recorder);
    return recorder->has_thread ? BELL_OK : BELL_FAIL_MEMORY(&engine->error, "a capture's thread");
}

bell_result bell_capture_start(bell_engine *engine, const char *path, const bell_capture_options *given) {
    BELL_REQUIRE_ENGINE(engine);
    bell_capture_options options;
    BELL_TRY(bell_options_read(&bell_capture_table, &options, given, &engine->error));
    BELL_TRY(check_options(path, &options, &engine->error));
    if (BELL_ON_EMSCRIPTEN)
        return BELL_FAIL(&engine->error, BELL_ERROR_UNSUPPORTED, "Record in the game's native build.",
                         "a capture needs a thread that shares the mixer's memory, and a browser has none");
    capture_recorder *before = engine->host->capture;
    if (before && before->end == CAPTURE_RUNNING)
        return BELL_FAIL(&engine->error, BELL_ERROR_STATE, "Call bell_capture_stop first.",
                         "a capture is being recorded");
    // It may be writing to the same place.
    if (before)
        finish(before);
    capture_recorder *recorder = bell_allocate_zeroed(&engine->allocator, 1, sizeof *recorder);
    if (!recorder || !bell_monitor_init(&recorder->monitor)) {
        bell_free(&engine->allocator, recorder);
        return BELL_FAIL_MEMORY(&engine->error, "a capture");
    }
    recorder->observer = bell_capture_note_taker();
    recorder->journal.observer = bell_capture_journal_observer();
    recorder->engine = engine;
    recorder->allocator = engine->allocator;
    recorder->options = options;
    recorder->config = engine->config;
    recorder->may_wait = engine->options.output == BELL_OUTPUT_OFFLINE;
    if (launch(recorder, path) != BELL_OK) {
        const bell_error error = engine->error;
        if (!before)
            (void)bell_unsubscribe(engine, BELL_EVENT_UPDATE, update, NULL);
        bell_capture_close(recorder);
        engine->error = error;
        return error.code;
    }
    recorder->older = before;
    bell_host_claim(engine->host);
    engine->host->capture = recorder;
    engine->host->close_capture = bell_capture_close;
    engine->observer = &recorder->observer;
    bell_mixer_set_observer(engine->host->mix, &recorder->journal.observer);
    return BELL_OK;
}

bell_result bell_capture_stop(bell_engine *engine) {
    BELL_REQUIRE_ENGINE(engine);
    capture_recorder *recorder = engine->host->capture;
    if (!recorder)
        return BELL_FAIL(&engine->error, BELL_ERROR_STATE, NULL, "no capture has been started");
    finish(recorder);
    if (!has_failed(recorder))
        return BELL_OK;
    engine->error = *failure_of(recorder);
    return engine->error.code;
}

bell_result bell_capture_get_info(bell_engine *engine, bell_capture_info *out) {
    BELL_REQUIRE_ENGINE(engine);
    capture_recorder *recorder = engine->host->capture;
    bell_capture_info info = {.size = sizeof info};
    if (recorder) {
        info.is_recording = recorder->end == CAPTURE_RUNNING;
        info.byte_count = recorder->stored_bytes;
        info.error = failure_of(recorder);
    }
    return bell_sized_write(out, &info, "bell_capture_info", &engine->error);
}
