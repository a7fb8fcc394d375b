// Runs background loads and feeds streams on the game's thread.
#include "host/host.h"

#include "host/emscripten/fetch.h"
#include "host/native/stream_policy.h"
#include "host/os/files.h"

// What each update may spend on the streams, beyond a window or two for each, and then on the loads.
#define STREAM_SECONDS 0.002
#define LOAD_SECONDS 0.004

// For how long the game's thread may stall before a voice starves.
#define STREAM_AHEAD_SECONDS 3.0f
#define ENCODED_AHEAD_SECONDS 1.5f

// For what may not stop the page. A read that fails has one more try, and a download is not waited for.
static const retry_limits one_retry = {0};

// Opens the file if need be. Returns whether it has filled a window.
static bool fill_window(window_reader *reader) {
    const window_request request = bell_reader_next(reader);
    if (!request.ticket)
        return false;
    bell_error error;
    reader->watch.retry = (retry_state){0};
    if ((reader->decoder || bell_reader_open(reader, &error) == BELL_OK) &&
        bell_reader_fill(reader, request, &error) == BELL_OK)
        return true;
    bell_reader_close(reader); // A seek that revives the stream opens it afresh.
    if (!bell_fetch_is_awaited(&reader->watch))
        bell_reader_fail(reader, &error);
    return false;
}

// Fills a window of each stream. Returns whether it has filled any.
static bool feed_round(worker_pool *pool) {
    bool has_fed = false;
    for (uint32_t i = pool->readers.count; i-- > 0;) {
        window_reader *reader = pool->readers.items[i];
        if (reader->is_dropped) {
            bell_reader_close(reader);
            reader->is_closed = true;
            pool->readers.items[i] = pool->readers.items[--pool->readers.count];
        } else {
            has_fed |= fill_window(reader);
        }
    }
    return has_fed;
}

void bell_workers_feed(worker_pool *pool) {
    while (feed_round(pool))
        continue;
}

// The packet goes first, so that no decoding delays it.
static void serve_streams(worker_pool *pool) {
    bell_courier_send(&pool->courier);
    const double deadline = bell_monotonic_seconds() + STREAM_SECONDS;
    for (uint32_t round = 0;
         (round < OPENING_WINDOW_COUNT || bell_monotonic_seconds() < deadline) && feed_round(pool); round++)
        bell_courier_send(&pool->courier);
}

static void enqueue(worker_pool *pool, load_job *job) {
    job->next = NULL;
    *(pool->first_job ? &pool->last_job->next : &pool->first_job) = job;
    pool->last_job = job;
}

static void unqueue(worker_pool *pool, const load_job *job) {
    load_job *before = NULL, **link = &pool->first_job;
    for (; *link != job; link = &before->next)
        before = *link;
    *link = job->next;
    if (pool->last_job == job)
        pool->last_job = before;
}

// A job whose download is under way goes to the back of the queue, and has its next try in a later update.
static void serve_loads(worker_pool *pool) {
    const double deadline = bell_monotonic_seconds() + LOAD_SECONDS;
    const load_job *first_waiting = NULL;
    while ((pool->load.job || pool->first_job != first_waiting) && bell_monotonic_seconds() < deadline) {
        if (!pool->load.job) {
            pool->load.job = pool->first_job;
            unqueue(pool, pool->first_job);
        }
        load_job *job = pool->load.job;
        job->watch.retry = (retry_state){0};
        bell_sliced_load_step(&pool->load);
        if (!job->is_done || !bell_fetch_is_awaited(&job->watch))
            continue;
        job->is_done = false;
        enqueue(pool, job);
        first_waiting = first_waiting ? first_waiting : job;
    }
}

void bell_workers_end_update(worker_pool *pool) {
    pool->is_busy = true;
    serve_streams(pool);
    serve_loads(pool);
    pool->is_busy = false;
}

void bell_workers_serve_between_updates(worker_pool *pool) {
    const bell_engine *engine = pool->courier.engine;
    if (pool->is_busy || engine->is_updating || engine->options.single_threaded_files) {
        bell_courier_send(&pool->courier);
        return;
    }
    pool->is_busy = true;
    serve_streams(pool);
    pool->is_busy = false;
}

static bell_result start_job(bell_engine *engine, load_job *job) {
    job->watch.limits = &one_retry;
    enqueue(&engine->host->workers, job);
    return BELL_OK;
}

static void finish_job(bell_engine *engine, load_job *job, bool is_started) {
    worker_pool *pool = &engine->host->workers;
    const bool is_live = engine->options.output != BELL_OUTPUT_OFFLINE;
    job->is_deferred = engine->clips.may_defer && !is_started && is_live && job->origin->server;
    if (job->is_deferred)
        return;
    job->watch.limits = NULL;
    const bool was_busy = pool->is_busy;
    pool->is_busy = true;
    if (pool->load.job == job) {
        while (pool->load.job)
            bell_sliced_load_step(&pool->load);
    } else {
        if (is_started)
            unqueue(pool, job);
        bell_job_run(job);
    }
    pool->is_busy = was_busy;
}

static bell_result add_reader(bell_engine *engine, window_reader *reader) {
    worker_pool *pool = &engine->host->workers;
    if (!BELL_RESERVE(&engine->allocator, pool->readers, pool->readers.count + 1))
        return BELL_FAIL_MEMORY(&engine->error, "a stream");
    reader->watch.limits = engine->options.output == BELL_OUTPUT_OFFLINE ? NULL : &one_retry;
    reader->shelf = &pool->shelf;
    bell_reader_ask_for_start(reader);
    pool->readers.items[pool->readers.count++] = reader;
    return BELL_OK;
}

static uint32_t frames_ahead(const bell_engine *engine, const clip_content *content) {
    return bell_frames_of(engine, content->copy ? ENCODED_AHEAD_SECONDS : STREAM_AHEAD_SECONDS);
}

static void leave_unlocked(void *user, bool is_locked) {
    (void)user, (void)is_locked;
}

bool bell_workers_open(bell_engine *engine, const bell_engine_options *options) {
    static const clip_host slices = {start_job,
                                     finish_job,
                                     add_reader,
                                     bell_check_copy,
                                     bell_stream_grant_head,
                                     frames_ahead,
                                     .head_seconds = 1.0f / 3};
    engine->host->workers = (worker_pool){.courier.engine = engine, .shelf.set_locked = leave_unlocked};
    engine->host->files = bell_file_system_or_default(options->file_system);
    engine->clips.host = &slices;
    return true;
}

bool bell_workers_close(bell_engine *engine, bool may_leave) {
    (void)may_leave;
    worker_pool *pool = &engine->host->workers;
    for (uint32_t i = 0; i < engine->clips.jobs.count; i++) {
        load_job *job = engine->clips.jobs.items[i];
        job->watch.is_cancelled = true;
        if (!job->is_done)
            finish_job(engine, job, true);
    }
    for (uint32_t i = 0; i < pool->readers.count; i++)
        bell_reader_close(pool->readers.items[i]);
    bell_free(&engine->allocator, pool->readers.items);
    bell_free(&engine->allocator, pool->courier.feeds.items);
    return true;
}
