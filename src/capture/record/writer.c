// The thread that merges a capture's journal and notes into its file.
#include "capture/record/recorder.h"

// The audio thread cannot wake it. A crash loses about this much, and the time since the last check.
#define POLL_SECONDS 0.01

static bool store(capture_recorder *recorder, const char *bytes, size_t byte_count) {
    if (recorder->options.write)
        return recorder->options.write(bytes, byte_count, recorder->options.user);
    recorder->error_number = bell_capture_file_write(recorder->file, bytes, byte_count, &recorder->end);
    return !recorder->error_number;
}

static void emit(capture_recorder *recorder, const void *bytes, size_t byte_count) {
    if (!byte_count || recorder->writer.has_failed)
        return;
    recorder->writer.has_failed = !store(recorder, bytes, byte_count);
    if (recorder->writer.has_failed)
        recorder->end = CAPTURE_WRITE_FAILED;
    else
        recorder->stored_bytes += byte_count;
}

static void flush(capture_recorder *recorder) {
    emit(recorder, recorder->writer.output, recorder->writer.held_bytes);
    recorder->writer.held_bytes = 0;
}

static void append(capture_recorder *recorder, const void *bytes, size_t byte_count) {
    capture_writer *writer = &recorder->writer;
    writer->total_bytes += byte_count;
    if (writer->held_bytes + byte_count > sizeof writer->output)
        flush(recorder);
    if (byte_count > sizeof writer->output) {
        emit(recorder, bytes, byte_count);
        return;
    }
    memcpy(writer->output + writer->held_bytes, bytes, byte_count);
    writer->held_bytes += byte_count;
}

// Returns whether more can follow. Room is always left for the last record.
static bool write_record(capture_recorder *recorder, capture_record *record) {
    const size_t room = bell_record_bytes(record->byte_count);
    const size_t spare = record->kind == RECORD_END ? 0 : bell_record_bytes(sizeof(capture_check));
    if (recorder->writer.total_bytes + room + spare > recorder->options.max_file_bytes) {
        if (!recorder->writer.has_failed)
            recorder->end = CAPTURE_TOO_LONG;
        return false;
    }
    memset((char *)(record + 1) + record->byte_count, 0, room - sizeof *record - (size_t)record->byte_count);
    record->frame = recorder->writer.frame;
    record->checksum = bell_record_checksum(record);
    append(recorder, record, room);
    return !recorder->writer.has_failed;
}

static bool write_opening(capture_recorder *recorder) {
    const bool is_written =
        write_record(recorder, recorder->opening.packet) && write_record(recorder, recorder->opening.state);
    bell_opening_free(recorder);
    return is_written;
}

static bool write_notes(capture_recorder *recorder) {
    for (capture_note *note; (note = bell_capture_take_note(recorder));) {
        const bool is_opening = note->record.kind == RECORD_STATE;
        const bool is_last = is_opening || note->record.kind == RECORD_PACKET;
        const bool is_written = is_opening ? write_opening(recorder) : write_record(recorder, &note->record);
        bell_capture_free_note(recorder, note);
        if (is_last || !is_written)
            return is_written;
    }
    return false;
}

static bool follow(capture_recorder *recorder, capture_record *record) {
    recorder->writer.frame = record->frame;
    if (record->kind == RECORD_PACKET)
        return write_notes(recorder);
    if (record->kind != RECORD_CHECK)
        return write_record(recorder, record);
    recorder->writer.hash = ((const capture_check *)(record + 1))->hash;
    return record->frame % CAPTURE_CHECK_FRAMES || write_record(recorder, record);
}

// Returns whether more can follow.
static bool drain(capture_recorder *recorder) {
    capture_record *record = recorder->writer.record;
    while (bell_journal_peek(recorder, record)) {
        if (!follow(recorder, record))
            return false;
        recorder->journal.read_bytes += sizeof *record + record->byte_count;
    }
    flush(recorder);
    return !recorder->writer.has_failed;
}

static void rest(capture_recorder *recorder) {
    bell_monitor_enter(&recorder->monitor);
    bell_monitor_signal(&recorder->monitor, WRITER_HAS_CAUGHT_UP, false);
    if (recorder->end == CAPTURE_RUNNING)
        bell_monitor_wait(&recorder->monitor, WRITER_IS_NEEDED, POLL_SECONDS);
    bell_monitor_leave(&recorder->monitor);
}

bool bell_capture_await_writer(capture_recorder *recorder) {
    if (!recorder->may_wait || recorder->end != CAPTURE_RUNNING ||
        recorder->journal.read_bytes == recorder->journal.written_bytes)
        return false;
    bell_monitor_enter(&recorder->monitor);
    bell_monitor_signal(&recorder->monitor, WRITER_IS_NEEDED, false);
    bell_monitor_wait(&recorder->monitor, WRITER_HAS_CAUGHT_UP, POLL_SECONDS);
    bell_monitor_leave(&recorder->monitor);
    return true;
}

void *bell_capture_run_writer(void *user) {
    capture_recorder *recorder = user;
    capture_header header = {CAPTURE_MAGIC, CAPTURE_VERSION, 0, recorder->config, BELL_VERSION, 0};
    header.checksum = bell_header_checksum(&header);
    append(recorder, &header, sizeof header);
    for (bool is_last = false; drain(recorder) && !is_last;) {
        rest(recorder);
        is_last = recorder->end != CAPTURE_RUNNING;
    }
    capture_record *record = recorder->writer.record;
    *record = (capture_record){.kind = RECORD_END, .byte_count = sizeof(capture_check)};
    *(capture_check *)(record + 1) = (capture_check){.hash = recorder->writer.hash, .end = recorder->end};
    write_record(recorder, record);
    flush(recorder);
    for (capture_note *note; (note = bell_capture_take_note(recorder));)
        bell_capture_free_note(recorder, note);
    return NULL;
}
