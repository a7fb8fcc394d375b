// The thread that merges a capture's journal and notes into its file.
#include "capture/record/recorder.h"

#include "base/assert.h"
#include "capture/layout.h"

// The audio thread cannot wake it. A crash loses about this much, and the time since the last check.
#define POLL_SECONDS 0.01

enum {
    /// Always left free for the last record.
    END_RECORD_BYTES = 96
};

static bool write_out(capture_recorder *recorder, const char *bytes, size_t byte_count) {
    if (recorder->options.write)
        return recorder->options.write(bytes, byte_count, recorder->options.user);
    recorder->error_number = bell_capture_file_write(recorder->file, bytes, byte_count, &recorder->end);
    return !recorder->error_number;
}

static void emit(capture_recorder *recorder, const void *bytes, size_t byte_count) {
    if (!byte_count || recorder->writer.has_failed)
        return;
    recorder->writer.has_failed = !write_out(recorder, bytes, byte_count);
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

// This and the other functions that write return whether more can follow.
static bool write_record(capture_recorder *recorder, capture_record *record) {
    const size_t room = bell_record_bytes(record->byte_count);
    const size_t spare = record->kind == RECORD_END ? 0 : END_RECORD_BYTES;
    if (recorder->writer.total_bytes + room + spare > recorder->options.max_file_bytes) {
        if (!recorder->writer.has_failed)
            recorder->end = CAPTURE_TOO_LONG;
        return false;
    }
    memset((char *)(record + 1) + record->byte_count, 0, room - sizeof *record - (size_t)record->byte_count);
    record->kind = 0;
    record->frame = recorder->writer.frame;
    record->checksum = bell_record_checksum(record);
    append(recorder, record, room);
    return !recorder->writer.has_failed;
}

static archive begin_record(capture_recorder *recorder, record_kind kind) {
    capture_record *record = recorder->writer.encoded;
    *record = (capture_record){.kind = kind};
    archive store = bell_archive_saver(record + 1, ENCODED_RECORD_BYTES - sizeof *record);
    bell_archive_record(&store, kind);
    return store;
}

static bool end_record(capture_recorder *recorder, const archive *store) {
    BELL_ASSERT(store->byte_count <= store->capacity);
    recorder->writer.encoded->byte_count = store->byte_count;
    return write_record(recorder, recorder->writer.encoded);
}

static bool write_packet(capture_recorder *recorder, const capture_record *record) {
    const wire_packet *packet = (const wire_packet *)(record + 1);
    archive store = begin_record(recorder, RECORD_PACKET);
    for (const wire_command *command = NULL; (command = bell_packet_next(packet, command));) {
        if (store.byte_count > store.capacity / 2) {
            if (!end_record(recorder, &store))
                return false;
            store = begin_record(recorder, RECORD_PACKET);
        }
        bell_command_save(&store, command);
    }
    return end_record(recorder, &store);
}

static bool write_feed(capture_recorder *recorder, capture_record *record) {
    archive store = begin_record(recorder, record->kind);
    if (record->kind == RECORD_MAILBOX) {
        bell_archive_mailbox(&store, (capture_mailbox *)(record + 1));
    } else {
        capture_run *run = (capture_run *)(record + 1);
        bell_archive_run(&store, run);
        bell_archive_clip(&store, run + 1, &(size_t){(size_t)record->byte_count - sizeof *run});
    }
    return end_record(recorder, &store);
}

static bool write_check(capture_recorder *recorder, record_kind kind) {
    archive store = begin_record(recorder, kind);
    bell_archive_check(&store, kind, &(capture_check){recorder->writer.hash, recorder->end});
    BELL_ASSERT(bell_record_bytes(store.byte_count) <= END_RECORD_BYTES);
    return end_record(recorder, &store);
}

static void write_header(capture_recorder *recorder) {
    capture_header header = {.version = CAPTURE_VERSION, .library_version = BELL_VERSION};
    memcpy(header.magic, CAPTURE_MAGIC, sizeof header.magic);
    header.checksum = bell_header_checksum(&header);
    append(recorder, &header, sizeof header);
    archive store = begin_record(recorder, RECORD_CONFIG);
    bell_archive_struct(&store, bell_config_layout(), &recorder->config);
    end_record(recorder, &store);
}

static bool write_opening(capture_recorder *recorder) {
    const bool is_written =
        write_packet(recorder, recorder->opening.packet) && write_record(recorder, recorder->opening.state);
    bell_opening_free(recorder);
    return is_written;
}

static bool write_notes(capture_recorder *recorder) {
    for (capture_note *note; (note = bell_capture_take_note(recorder));) {
        const record_kind kind = note->record.kind;
        const bool is_written = kind == RECORD_STATE    ? write_opening(recorder)
                                : kind == RECORD_PACKET ? write_packet(recorder, &note->record)
                                                        : write_record(recorder, &note->record);
        bell_capture_free_note(recorder, note);
        if (kind == RECORD_STATE || kind == RECORD_PACKET || !is_written)
            return is_written;
    }
    return false;
}

static bool follow(capture_recorder *recorder, capture_record *record) {
    recorder->writer.frame = record->frame;
    if (record->kind == RECORD_PACKET)
        return write_notes(recorder);
    if (record->kind != RECORD_CHECK)
        return write_feed(recorder, record);
    recorder->writer.hash = ((const capture_check *)(record + 1))->hash;
    return record->frame % CAPTURE_CHECK_FRAMES || write_check(recorder, RECORD_CHECK);
}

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
    write_header(recorder);
    for (bool is_last = false; drain(recorder) && !is_last;) {
        rest(recorder);
        is_last = recorder->end != CAPTURE_RUNNING;
    }
    write_check(recorder, RECORD_END);
    flush(recorder);
    for (capture_note *note; (note = bell_capture_take_note(recorder));)
        bell_capture_free_note(recorder, note);
    return NULL;
}
