// Starts and ends a capture, and tells the game how it is going.
#include "host/capture.h"

#include "base/sized.h"
#include "host/host.h"
#include "host/system_files.h"

static const bell_capture_options default_options = {.size = sizeof default_options,
                                                     .max_file_bytes = (uint64_t)4 << 30,
                                                     .max_backlog_bytes = 512 << 20,
                                                     .buffer_bytes = 16 << 20};

void bell_capture_options_init(bell_capture_options *options, size_t size) {
    bell_sized_init(options, size, &default_options);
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
    if (recorder->error_number)
        fail_in_system(&recorder->error, bell_capture_end_reason(end), recorder->error_number);
    else
        bell_error_set(&recorder->error, code, "What was written up to then can be replayed.", "%s",
                       bell_capture_end_reason(end));
    bell_error_add_subject(&recorder->error, "the capture ended early");
    return &recorder->error;
}

static void announce_failure(bell_engine *engine, const bell_event *event, void *user) {
    (void)event;
    capture_recorder *recorder = user;
    if (recorder->has_announced || !has_failed(recorder))
        return;
    recorder->has_announced = true;
    engine->error = *failure_of(recorder);
    bell_events_fire(engine, &(bell_event){.kind = BELL_EVENT_CAPTURE_FAILED, .error = &recorder->error});
}

static void finish(capture_recorder *recorder) {
    recorder->engine->witness = NULL;
    bell_monitor_enter(&recorder->monitor);
    bell_capture_end(recorder, CAPTURE_STOPPED);
    bell_monitor_signal(&recorder->monitor, WRITER_IS_NEEDED, false);
    bell_monitor_leave(&recorder->monitor);
    if (recorder->has_thread)
        bell_thread_join(recorder->thread);
    recorder->has_thread = false;
    if (recorder->file && !bell_system_finish(recorder->file) && !has_failed(recorder)) {
        recorder->error_number = bell_system_error();
        recorder->end = CAPTURE_WRITE_FAILED;
    }
    recorder->file = NULL;
    for (capture_note *note; (note = bell_capture_take_note(recorder));)
        bell_capture_free_note(recorder, note);
}

void bell_capture_close(capture_recorder *recorder) {
    if (!recorder)
        return;
    finish(recorder);
    bell_monitor_destroy(&recorder->monitor);
    const bell_allocator allocator = recorder->allocator;
    bell_free(&allocator, recorder->journal.ring);
    bell_free(&allocator, recorder->journal.marks);
    bell_free(&allocator, recorder->writer.record);
    bell_free(&allocator, recorder);
}

// The mixer's state is not stored, so a capture must see all that builds it up.
static bell_result check_moment(bell_engine *engine) {
    bool has_effect = false;
    for (uint32_t id = 1; id < engine->blocks.records.count; id++)
        has_effect |= engine->blocks.records.items[id].kind == BLOCK_EFFECT;
    if (engine->host->capture)
        return BELL_FAIL(&engine->error, BELL_ERROR_STATE, "Open a new engine for another.",
                         "an engine records one capture");
    if (has_effect || engine->sequence > 1 || engine->is_updating)
        return BELL_FAIL(&engine->error, BELL_ERROR_STATE, "Start it right after bell_open.",
                         "a capture must start before the first update and the first effect");
    return BELL_OK;
}

static bell_result check_options(const char *path, const bell_capture_options *options, bell_error *error) {
    if (!path == !options->write)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL,
                         "a capture needs either a path or a write function");
    BELL_TRY(bell_check_range(error, "max_file_bytes", (double)options->max_file_bytes, 4096, 0x1p64));
    return bell_check_range(error, "buffer_bytes", (double)options->buffer_bytes, 1 << 20, 1 << 30);
}

static bell_result launch(capture_recorder *recorder, const char *path) {
    bell_engine *engine = recorder->engine;
    // Zeroing them also brings their pages in, which the audio thread must not wait for.
    recorder->journal.ring =
        bell_allocate_zeroed(&engine->allocator, 1, (size_t)recorder->options.buffer_bytes);
    recorder->journal.marks =
        bell_allocate_zeroed(&engine->allocator, engine->config.block_capacity, sizeof(feed_mark));
    recorder->writer.record = bell_allocate(&engine->allocator, JOURNAL_RECORD_BYTES);
    if (!recorder->journal.ring || !recorder->journal.marks || !recorder->writer.record)
        return BELL_FAIL_MEMORY(&engine->error, "a capture's buffers");
    BELL_TRY(bell_subscribe(engine, BELL_EVENT_UPDATE, announce_failure, recorder));
    if (path && !(recorder->file = bell_system_create(path))) {
        fail_in_system(&engine->error, "cannot create the file", bell_system_error());
        bell_error_add_subject(&engine->error, path);
        return BELL_ERROR_IO;
    }
    recorder->has_thread = bell_thread_start(&recorder->thread, bell_capture_run_writer, recorder);
    return recorder->has_thread ? BELL_OK : BELL_FAIL_MEMORY(&engine->error, "a capture's thread");
}

bell_result bell_capture_start(bell_engine *engine, const char *path, const bell_capture_options *given) {
    BELL_REQUIRE_ENGINE(engine);
    bell_capture_options options = default_options;
    BELL_TRY(bell_sized_read(&options, given, "bell_capture_options", &engine->error));
    BELL_TRY(check_options(path, &options, &engine->error));
    BELL_TRY(check_moment(engine));
    capture_recorder *recorder = bell_allocate_zeroed(&engine->allocator, 1, sizeof *recorder);
    if (!recorder || !bell_monitor_init(&recorder->monitor)) {
        bell_free(&engine->allocator, recorder);
        return BELL_FAIL_MEMORY(&engine->error, "a capture");
    }
    recorder->witness = bell_capture_note_taker();
    recorder->journal.witness = bell_capture_journal_keeper();
    recorder->engine = engine;
    recorder->allocator = engine->allocator;
    recorder->options = options;
    recorder->config = engine->config;
    recorder->may_wait = engine->options.output == BELL_OUTPUT_OFFLINE;
    if (launch(recorder, path) != BELL_OK) {
        const bell_error error = engine->error;
        (void)bell_unsubscribe(engine, BELL_EVENT_UPDATE, announce_failure, recorder);
        bell_capture_close(recorder);
        engine->error = error;
        return error.code;
    }
    engine->host->capture = recorder;
    engine->witness = &recorder->witness;
    bell_mixer_set_witness(engine->host->mix, &recorder->journal.witness);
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
