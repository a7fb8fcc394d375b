// Lets loading threads read through a file system that only the game's thread may call.
#include "host/native/workers.h"

#include "base/maths.h"

#include <string.h>

enum {
    BUFFER_BYTES = HTTP_STREAM_READ_AHEAD,
    LEAST_READ_BYTES = 1024,
    FIRST_READ_BYTES = 4096,
    MOST_READ_BYTES = 32 * 1024,
};

typedef enum file_request {
    REQUEST_OPEN, ///< It turns into a fill.
    REQUEST_FILL,
    REQUEST_CLOSE, ///< Nobody waits for it, and the file is then freed.
} file_request;

/// While it has a request, it belongs to the game's thread.
typedef struct relayed_file {
    struct relayed_file *next;
    file_request request;
    bool is_queued; ///< Guarded by the monitor.
    bool is_open;
    bell_result result; ///< Of the last request. After a failure the buffer keeps what had been read.
    const char *path;   ///< While it opens.
    void *file;
    uint64_t byte_count;
    uint64_t position, file_position; ///< The reader's, and that of the game's file.
    uint64_t offset;                  ///< Of the buffer.
    size_t held_bytes;
    char bytes[BUFFER_BYTES];
} relayed_file;

static void close_now(const bell_file_system *files, relayed_file *self) {
    files->close(files->user, self->file);
    self->is_open = false;
}

// Returns whether the fill goes on.
static bool fill(const bell_file_system *files, relayed_file *self, size_t read_bytes) {
    const uint64_t next = self->offset + self->held_bytes;
    const size_t left = (size_t)bell_min64(BUFFER_BYTES - self->held_bytes, self->byte_count - next);
    if (!left) {
        if (self->held_bytes == self->byte_count)
            close_now(files, self);
        return false;
    }
    if (self->file_position != next) {
        const bool has_moved = files->seek(files->user, self->file, next);
        self->file_position = has_moved ? next : UINT64_MAX;
        self->result = has_moved ? BELL_OK : BELL_ERROR_IO;
        return has_moved;
    }
    const size_t wanted = (size_t)bell_min64(left, read_bytes);
    const int64_t count = files->read(files->user, self->file, self->bytes + self->held_bytes, wanted);
    if (count < 0 || (uint64_t)count > wanted) {
        self->file_position = UINT64_MAX;
        self->result = BELL_ERROR_IO;
        return false;
    }
    self->held_bytes += (size_t)count;
    self->file_position += (uint64_t)count;
    return count > 0;
}

// Makes one call of the game's. Returns whether the request needs more.
static bool take_step(const bell_file_system *files, relayed_file *self, size_t read_bytes) {
    if (self->request == REQUEST_FILL)
        return fill(files, self, read_bytes);
    if (self->request == REQUEST_CLOSE) {
        close_now(files, self);
        return false;
    }
    self->result = files->open(files->user, self->path, &self->file, &self->byte_count);
    self->is_open = self->result == BELL_OK;
    if (self->is_open)
        self->request = REQUEST_FILL;
    return self->is_open;
}

static void enqueue(file_relay *relay, relayed_file *file) {
    file->next = NULL;
    *(relay->first ? &relay->last->next : &relay->first) = file;
    relay->last = file;
}

// Reads aim at a quarter of an update's time, so that the last one overshoots it by little.
static void fit_reads(file_relay *relay, size_t byte_count, double seconds) {
    if (seconds > relay->update_seconds / 4 && byte_count > LEAST_READ_BYTES)
        relay->read_bytes = (size_t)bell_max64(byte_count / 2, LEAST_READ_BYTES);
    else if (seconds < relay->update_seconds / 8 && byte_count == relay->read_bytes)
        relay->read_bytes = (size_t)bell_min64(2 * byte_count, MOST_READ_BYTES);
}

bool bell_relay_serve(worker_pool *pool, double seconds) {
    file_relay *relay = &pool->relay;
    if (!relay->first)
        return false;
    const double end_time = bell_monotonic_seconds() + seconds;
    bool has_answered = false;
    for (bool has_time = true; has_time && relay->first;) {
        relayed_file *file = relay->first;
        relay->first = file->next;
        const size_t read_bytes = relay->read_bytes, held_bytes = file->held_bytes;
        bell_monitor_leave(&pool->monitor);
        const double start_time = bell_monotonic_seconds();
        const bool goes_on = take_step(&relay->files, file, read_bytes);
        const double now = bell_monotonic_seconds();
        bell_monitor_enter(&pool->monitor);
        fit_reads(relay, file->held_bytes - held_bytes, now - start_time);
        has_time = now + (now - start_time) < end_time;
        if (goes_on) {
            enqueue(relay, file);
        } else if (file->request == REQUEST_CLOSE) {
            bell_free(pool->allocator, file);
        } else {
            file->is_queued = false;
            has_answered = true;
        }
    }
    if (has_answered)
        bell_monitor_signal(&pool->monitor, TASK_HAS_ENDED, true);
    return true;
}

static bool is_on_loading_thread(const worker_pool *pool) {
    for (uint32_t i = 0; i < pool->thread_count; i++)
        if (bell_thread_is_current(pool->threads[i]))
            return true;
    return false;
}

// Returns once a request has been served, or a close has been queued.
static void ask(worker_pool *pool, relayed_file *self, file_request request) {
    self->request = request;
    bell_monitor_enter(&pool->monitor);
    const bool queues = is_on_loading_thread(pool);
    if (queues) {
        self->is_queued = true;
        enqueue(&pool->relay, self);
        // The game's thread may be waiting for this thread.
        bell_monitor_signal(&pool->monitor, TASK_HAS_ENDED, true);
        while (request != REQUEST_CLOSE && self->is_queued)
            bell_monitor_wait(&pool->monitor, TASK_HAS_ENDED, 0);
    }
    bell_monitor_leave(&pool->monitor);
    if (queues)
        return;
    while (take_step(&pool->relay.files, self, BUFFER_BYTES))
        continue;
    if (request == REQUEST_CLOSE)
        bell_free(pool->allocator, self);
}

static bell_result open_file(void *user, const char *path, void **file, uint64_t *byte_count) {
    worker_pool *pool = user;
    relayed_file *self = bell_allocate(pool->allocator, sizeof *self);
    if (!self)
        return BELL_ERROR_IO;
    memset(self, 0, offsetof(relayed_file, bytes));
    self->path = path;
    ask(pool, self, REQUEST_OPEN);
    if (self->request == REQUEST_OPEN) {
        const bell_result result = self->result;
        bell_free(pool->allocator, self);
        return result;
    }
    *file = self;
    *byte_count = self->byte_count;
    return BELL_OK;
}

static size_t bytes_in_hand(const relayed_file *self) {
    const uint64_t end = self->offset + self->held_bytes;
    return self->position >= self->offset && self->position < end ? (size_t)(end - self->position) : 0;
}

static int64_t read_file(void *user, void *file, void *bytes, size_t byte_count) {
    relayed_file *self = file;
    if (self->position >= self->byte_count)
        return 0;
    if (!bytes_in_hand(self) && self->result == BELL_OK) {
        self->offset = self->position;
        self->held_bytes = 0;
        ask(user, self, REQUEST_FILL);
    }
    const size_t count = (size_t)bell_min64(byte_count, bytes_in_hand(self));
    if (!count)
        return self->result == BELL_OK ? 0 : -1;
    memcpy(bytes, self->bytes + (self->position - self->offset), count);
    self->position += count;
    return (int64_t)count;
}

static bool seek_file(void *user, void *file, uint64_t offset) {
    (void)user;
    ((relayed_file *)file)->position = offset;
    return true;
}

static void close_file(void *user, void *file) {
    if (((relayed_file *)file)->is_open)
        ask(user, file, REQUEST_CLOSE);
    else
        bell_free(((worker_pool *)user)->allocator, file);
}

bell_file_system bell_relay_open(worker_pool *pool, const bell_file_system *files, double update_seconds) {
    pool->relay =
        (file_relay){.files = *files, .update_seconds = update_seconds, .read_bytes = FIRST_READ_BYTES};
    return (bell_file_system){open_file, read_file, seek_file, close_file, pool};
}
