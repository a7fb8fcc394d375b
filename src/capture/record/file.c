// Writes a capture's file on a detachable thread, from a buffer of the detachable thread's own.
#include "capture/record/file.h"

#include "base/maths.h"
#include "host/os/detachable_thread.h"
#include "host/os/stopwatch.h"
#include "host/os/system_files.h"

// Between two looks at whether recording has ended.
#define POLL_SECONDS 0.1

enum {
    PIECE_BYTES = 1 << 16
};

struct capture_file {
    detachable_thread task;
    void *system_file;
    // The monitor's. `piece` is the detachable thread's while `piece_bytes` is not 0.
    size_t piece_bytes;
    bool must_close;
    int error_number;
    char piece[];
};

static void serve(void *state) {
    capture_file *file = state;
    thread_monitor *monitor = &file->task.monitor;
    for (bool is_last = false; !is_last;) {
        bell_monitor_enter(monitor);
        while (!file->piece_bytes && !file->must_close)
            bell_monitor_wait(monitor, DETACHABLE_RUNNER, 0);
        const size_t byte_count = file->piece_bytes;
        bell_monitor_leave(monitor);
        is_last = !byte_count;
        const bool is_done = is_last ? bell_system_finish(file->system_file)
                                     : bell_system_write(file->system_file, file->piece, byte_count);
        const int error_number = is_done ? 0 : bell_system_error();
        bell_monitor_enter(monitor);
        file->error_number = error_number;
        file->piece_bytes = 0;
        bell_monitor_signal(monitor, DETACHABLE_OWNER, false);
        bell_monitor_leave(monitor);
    }
}

capture_file *bell_capture_file_open(void *system_file) {
    const capture_file fresh = {.system_file = system_file};
    capture_file *file = bell_detachable_start(&fresh, sizeof fresh, PIECE_BYTES, serve);
    if (!file)
        (void)bell_system_finish(system_file);
    return file;
}

static int write_piece(capture_file *file, const char *bytes, size_t byte_count,
                       const _Atomic capture_end *end) {
    thread_monitor *monitor = &file->task.monitor;
    stopwatch waited = bell_stopwatch_start();
    bell_monitor_enter(monitor);
    memcpy(file->piece, bytes, byte_count);
    file->piece_bytes = byte_count;
    bell_monitor_signal(monitor, DETACHABLE_RUNNER, false);
    while (file->piece_bytes &&
           (bell_stopwatch_read(&waited) < CAPTURE_PATIENCE_SECONDS || *end == CAPTURE_RUNNING))
        bell_monitor_wait(monitor, DETACHABLE_OWNER, POLL_SECONDS);
    const int error_number = file->piece_bytes ? CAPTURE_FILE_STALLED : file->error_number;
    bell_monitor_leave(monitor);
    return error_number;
}

int bell_capture_file_write(capture_file *file, const char *bytes, size_t byte_count,
                            const _Atomic capture_end *end) {
    int error_number = 0;
    for (size_t done = 0; done < byte_count && !error_number; done += PIECE_BYTES)
        error_number =
            write_piece(file, bytes + done, (size_t)bell_min64(byte_count - done, PIECE_BYTES), end);
    return error_number;
}

int bell_capture_file_close(capture_file *file) {
    bell_monitor_enter(&file->task.monitor);
    const bool is_stalled = file->piece_bytes;
    file->must_close = true;
    bell_monitor_signal(&file->task.monitor, DETACHABLE_RUNNER, false);
    bell_monitor_leave(&file->task.monitor);
    const bool is_closed = !is_stalled && bell_detachable_wait(&file->task, CAPTURE_PATIENCE_SECONDS);
    const int error_number = is_closed ? file->error_number : CAPTURE_FILE_STALLED;
    bell_detachable_release(&file->task);
    return error_number;
}
