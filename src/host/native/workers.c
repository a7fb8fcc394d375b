// The threads that run background loads and feed streams. Static functions run inside the monitor unless they
// enter it themselves.
#include "host/host.h"

#include "base/assert.h"

#define POLL_SECONDS 0.005
#define TIMEOUT_SECONDS 10.0
#define CLOSING_SECONDS 3.0

enum {
    WORK_HAS_COME,
    TASK_HAS_ENDED
};

static void *work(void *user);

static bool has_streams(const worker_pool *pool) {
    return !pool->feeds_inline && pool->readers.count;
}

static bool has_job_to_start(const worker_pool *pool) {
    return pool->first_job && pool->load_count < WORKERS_MAX_LOADS;
}

// Wakes or starts a thread to look for work. Returns false if there is no thread at all.
static bool wake_worker(worker_pool *pool) {
    if (pool->idle_count) {
        bell_monitor_signal(&pool->monitor, WORK_HAS_COME, false);
    } else if (pool->thread_count < WORKERS_MAX_THREADS &&
               bell_thread_start(&pool->threads[pool->thread_count], work, pool)) {
        pool->thread_count++;
        pool->idle_count++;
    }
    return pool->thread_count;
}

static void begin_task(worker_pool *pool) {
    BELL_ASSERT(pool->busy_count < WORKERS_MAX_READS);
    pool->busy_count++;
    if (has_streams(pool) || has_job_to_start(pool))
        wake_worker(pool);
    bell_monitor_leave(&pool->monitor);
}

static void end_task(worker_pool *pool) {
    bell_monitor_enter(&pool->monitor);
    BELL_ASSERT(pool->busy_count);
    pool->busy_count--;
    bell_monitor_signal(&pool->monitor, TASK_HAS_ENDED, true);
}

static void run_job(worker_pool *pool, load_job *job) {
    BELL_ASSERT(!job->is_done);
    pool->load_count++;
    begin_task(pool);
    bell_job_run(job);
    end_task(pool);
    BELL_ASSERT(pool->load_count);
    pool->load_count--;
}

// Returns whether the job was in the queue.
static bool unqueue(worker_pool *pool, const load_job *job) {
    load_job *before = NULL, **link = &pool->first_job;
    for (; *link && *link != job; link = &before->next)
        before = *link;
    if (!*link)
        return false;
    *link = job->next;
    if (pool->last_job == job)
        pool->last_job = before;
    return true;
}

static bool try_job(worker_pool *pool) {
    if (!has_job_to_start(pool) || pool->busy_count == WORKERS_MAX_READS)
        return false;
    load_job *job = pool->first_job;
    unqueue(pool, job);
    run_job(pool, job);
    return true;
}

// The step that a reader is taking, or for NULL a free one. NULL if there is none.
static reader_step *step_of(worker_pool *pool, const window_reader *reader) {
    for (reader_step *step = pool->steps; step < pool->steps + WORKERS_MAX_READS; step++)
        if (step->reader == reader)
            return step;
    return NULL;
}

// Opens, fills one window, or closes. Opening is a step of its own so that no seek cancels it.
static void take_step(worker_pool *pool, window_reader *reader, window_request request) {
    reader_step *step = step_of(pool, NULL);
    const bool fills = reader->decoder && request.ticket;
    *step = (reader_step){reader, fills ? request : (window_request){0}, reader->watch.read_count,
                          bell_monotonic_seconds()};
    reader->watch.is_cancelled = false;
    begin_task(pool);
    bell_error error;
    bell_result result = BELL_OK;
    if (request.ticket)
        result = fills ? bell_reader_fill(reader, request, &error) : bell_reader_open(reader, &error);
    // After a failure the file is closed, so that a seek which retries the stream opens it afresh.
    const bool has_failed = result != BELL_OK && !reader->watch.is_cancelled;
    if (has_failed || !request.ticket)
        bell_reader_close(reader);
    end_task(pool);
    if (has_failed && (!fills || bell_reader_wants(reader, request)))
        bell_reader_fail(reader, &error);
    step->reader = NULL;
}

// The streams take turns, a step each. Returns whether anything was done.
static bool try_reader(worker_pool *pool) {
    for (uint32_t tried = 0; tried < pool->readers.count; tried++) {
        const uint32_t index = pool->next_reader++ % pool->readers.count;
        window_reader *reader = pool->readers.items[index];
        const bool is_dropped = reader->is_dropped;
        const window_request request = is_dropped ? (window_request){0} : bell_reader_next(reader);
        if ((!is_dropped && !request.ticket) || step_of(pool, reader))
            continue;
        if (is_dropped && !reader->source) {
            pool->readers.items[index] = pool->readers.items[--pool->readers.count];
            reader->is_closed = true;
            return true;
        }
        if (pool->busy_count < WORKERS_MAX_READS) {
            take_step(pool, reader, request);
            return true;
        }
    }
    return false;
}

// Cancels the reads that are no longer wanted, and fails those that have taken too long.
static void supervise(worker_pool *pool) {
    const double now = bell_monotonic_seconds();
    for (reader_step *step = pool->steps; step < pool->steps + WORKERS_MAX_READS; step++) {
        window_reader *reader = step->reader;
        if (!reader)
            continue;
        if (reader->is_dropped || (step->request.ticket && !bell_reader_wants(reader, step->request)))
            reader->watch.is_cancelled = true;
        if (reader->watch.read_count != step->read_count || reader->cache->has_failed) {
            step->read_count = reader->watch.read_count;
            step->progress_time = now;
        } else if (now - step->progress_time > pool->timeout_seconds && !reader->origin->has_time_limit) {
            bell_error error;
            bell_error_set(&error, BELL_ERROR_IO, "Seek to try again.", "a read took more than %g seconds",
                           pool->timeout_seconds);
            bell_reader_fail(reader, &error);
            reader->watch.is_cancelled = true;
        }
    }
}

static void wait_for_work(worker_pool *pool) {
    const bool polls = has_streams(pool) && !pool->has_poller;
    pool->has_poller |= polls;
    pool->idle_count++;
    bell_monitor_wait(&pool->monitor, WORK_HAS_COME, polls ? POLL_SECONDS : 0);
    BELL_ASSERT(pool->idle_count);
    pool->idle_count--;
    if (polls) {
        pool->has_poller = false;
        supervise(pool);
    }
}

static void *work(void *user) {
    worker_pool *pool = user;
    bell_monitor_enter(&pool->monitor);
    pool->idle_count--;
    while (!pool->is_stopping)
        if (!(has_streams(pool) && try_reader(pool)) && !try_job(pool))
            wait_for_work(pool);
    bell_monitor_leave(&pool->monitor);
    return NULL;
}

static void wait_for_a_turn(worker_pool *pool) {
    while (pool->busy_count == WORKERS_MAX_READS)
        bell_monitor_wait(&pool->monitor, TASK_HAS_ENDED, 0);
}

static bell_result fail_threadless(bell_engine *engine) {
    return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, "Raise the process's limit on threads.",
                     "the system would not start a thread to read with");
}

static bell_result start_job(bell_engine *engine, load_job *job) {
    worker_pool *pool = &engine->host->workers;
    bell_host_claim(engine->host);
    bell_monitor_enter(&pool->monitor);
    const bool has_thread = pool->load_count >= WORKERS_MAX_LOADS || wake_worker(pool);
    if (has_thread) {
        *(pool->last_job ? &pool->last_job->next : &pool->first_job) = job;
        pool->last_job = job;
    }
    bell_monitor_leave(&pool->monitor);
    return has_thread ? BELL_OK : fail_threadless(engine);
}

static void finish_job(bell_engine *engine, load_job *job, bool is_started) {
    worker_pool *pool = &engine->host->workers;
    bell_monitor_enter(&pool->monitor);
    if (!is_started || unqueue(pool, job)) {
        wait_for_a_turn(pool);
        run_job(pool, job);
        if (has_job_to_start(pool))
            wake_worker(pool);
    }
    while (!job->is_done)
        bell_monitor_wait(&pool->monitor, TASK_HAS_ENDED, 0);
    bell_monitor_leave(&pool->monitor);
}

static bell_result add_reader(bell_engine *engine, window_reader *reader) {
    worker_pool *pool = &engine->host->workers;
    bell_result result = BELL_OK;
    bell_host_claim(engine->host);
    bell_monitor_enter(&pool->monitor);
    if (!BELL_RESERVE(&engine->allocator, pool->readers, pool->readers.count + 1))
        result = BELL_FAIL_MEMORY(&engine->error, "a stream");
    else if (!pool->feeds_inline && !wake_worker(pool))
        result = fail_threadless(engine);
    else
        pool->readers.items[pool->readers.count++] = reader;
    bell_monitor_leave(&pool->monitor);
    return result;
}

bool bell_workers_open(bell_engine *engine, bool feeds_inline) {
    static const clip_host threads = {start_job, finish_job, add_reader};
    worker_pool *pool = &engine->host->workers;
    pool->feeds_inline = feeds_inline;
    pool->timeout_seconds = TIMEOUT_SECONDS;
    pool->closing_seconds = CLOSING_SECONDS;
    engine->clips.host = &threads;
    return pool->is_open = bell_monitor_init(&pool->monitor);
}

void bell_workers_feed(worker_pool *pool) {
    bell_monitor_enter(&pool->monitor);
    while (try_reader(pool))
        continue;
    bell_monitor_leave(&pool->monitor);
}

static bool is_in_an_editor(const bell_engine *engine) {
    for (uint32_t i = 0; i < engine->clips.jobs.count; i++)
        if (engine->clips.jobs.items[i]->is_editing)
            return true;
    return false;
}

// Time spent in the game's editor does not count toward the time-out.
static void await_cancelled_tasks(const bell_engine *engine, worker_pool *pool) {
    double deadline = bell_monotonic_seconds() + pool->closing_seconds;
    while (pool->busy_count) {
        const double now = bell_monotonic_seconds();
        if (is_in_an_editor(engine))
            deadline = now + pool->closing_seconds;
        else if (now >= deadline)
            return;
        bell_monitor_wait(&pool->monitor, TASK_HAS_ENDED, POLL_SECONDS);
    }
}

bool bell_workers_close(bell_engine *engine, bool may_leave) {
    worker_pool *pool = &engine->host->workers;
    if (!pool->is_open)
        return true;
    bell_monitor_enter(&pool->monitor);
    pool->is_stopping = true;
    for (uint32_t i = 0; i < engine->clips.jobs.count; i++)
        engine->clips.jobs.items[i]->watch.is_cancelled = true;
    for (uint32_t i = 0; i < pool->readers.count; i++)
        pool->readers.items[i]->watch.is_cancelled = true;
    bell_monitor_signal(&pool->monitor, WORK_HAS_COME, true);
    await_cancelled_tasks(engine, pool);
    const bool leaves = may_leave && pool->busy_count;
    bell_monitor_leave(&pool->monitor);

    for (uint32_t i = 0; i < pool->thread_count; i++)
        (leaves ? bell_thread_detach : bell_thread_join)(pool->threads[i]);
    if (leaves)
        return false;
    for (load_job *job = pool->first_job; job; job = job->next)
        bell_job_run(job);
    for (uint32_t i = 0; i < pool->readers.count; i++)
        bell_reader_close(pool->readers.items[i]);
    bell_free(&engine->allocator, pool->readers.items);
    bell_monitor_destroy(&pool->monitor);
    return true;
}
