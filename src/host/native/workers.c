// The threads that run background loads and feed streams. Static functions run inside the monitor unless they
// enter it themselves.
#include "host/host.h"

#include "base/assert.h"
#include "host/native/stream_policy.h"
#include "host/os/back_off.h"
#include "host/os/files.h"

#include <math.h>

#define POLL_SECONDS 0.005
#define TIMEOUT_SECONDS 20.0
#define CLOSING_SECONDS 3.0
// Time for a voice to reach the furthest window that it has asked for.
#define SKIP_SECONDS 1.5
// For how long a read that its voice has run past goes on while it brings nothing.
#define LATE_FILE_SECONDS 0.25
#define LATE_SERVER_SECONDS 3.0

static void set_paused(void *user, const source_watch *watch, bool is_paused);

static const retry_limits live_stream = {.file_seconds = TIMEOUT_SECONDS,
                                         .server_seconds = TIMEOUT_SECONDS,
                                         .longest_wait_seconds = 120,
                                         .set_paused = set_paused};
// An offline render waits out the pauses, so that a failure which passes leaves no mark on its samples.
static const retry_limits offline_stream = {
    .file_seconds = 2, .server_seconds = 5, .longest_wait_seconds = 10};
static const retry_limits background_load = {
    .file_seconds = 0.25, .server_seconds = 5, .longest_wait_seconds = 120};
static const retry_limits hurried_load = {
    .server_seconds = 5, .longest_wait_seconds = 120, .is_hurried = true};

static void *work(void *user);

static bool has_streams(const worker_pool *pool) {
    return !pool->feeds_inline && pool->readers.count;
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

// A load counts as making none, because its job may be freed before its turn is given back.
static uint64_t progress_of(const read_turn *turn) {
    return turn->reader ? turn->reader->watch.read_count + turn->reader->watch.byte_count : 0;
}

static read_turn *begin_task(worker_pool *pool, read_turn wanted) {
    wanted.progress = progress_of(&wanted);
    wanted.byte_count = wanted.reader ? wanted.reader->watch.byte_count : 0;
    wanted.progress_time = wanted.arrival_time = bell_stopwatch_read(&pool->clock);
    read_turn *turn = bell_turns_take(&pool->turns, wanted);
    if (has_streams(pool) || bell_turns_next_job(&pool->turns))
        wake_worker(pool);
    bell_monitor_leave(&pool->monitor);
    return turn;
}

static void end_task(worker_pool *pool, read_turn *turn) {
    bell_monitor_enter(&pool->monitor);
    bell_turns_give_back(&pool->turns, turn);
    bell_monitor_signal(&pool->monitor, TASK_HAS_ENDED, true);
}

// A read that is cancelled makes no more tries, so it needs no room to end in.
static void set_paused(void *user, const source_watch *watch, bool is_paused) {
    worker_pool *pool = user;
    bell_monitor_enter(&pool->monitor);
    read_turn *turn = bell_turns_find(&pool->turns, watch);
    if (is_paused) {
        bell_turns_set_paused(&pool->turns, turn, true);
        bell_monitor_signal(&pool->monitor, TASK_HAS_ENDED, true);
    } else if (turn->is_paused) {
        while (!watch->is_cancelled && !bell_turns_has_room(&pool->turns, turn->server, false))
            bell_monitor_wait(&pool->monitor, TASK_HAS_ENDED, POLL_SECONDS);
        bell_turns_set_paused(&pool->turns, turn, watch->is_cancelled);
    }
    bell_monitor_leave(&pool->monitor);
}

static void run_job(worker_pool *pool, load_job *job) {
    BELL_ASSERT(!job->is_done);
    read_turn *turn = begin_task(pool, (read_turn){.server = bell_turns_of(job->origin)});
    (void)bell_sleep_until_due(&job->watch);
    bell_job_run(job);
    end_task(pool, turn);
}

static bool try_job(worker_pool *pool) {
    load_job *job = bell_turns_next_job(&pool->turns);
    if (!job)
        return false;
    bell_turns_unqueue(&pool->turns, job);
    run_job(pool, job);
    return true;
}

// Opens, fills one window, or closes. Opening is a step of its own so that no seek cancels it.
static void take_step(worker_pool *pool, window_reader *reader, window_request request) {
    source_watch *watch = &reader->watch;
    const bool fills = reader->decoder && request.ticket;
    watch->is_cancelled = false;
    watch->retry.due_time = 0;
    read_turn *turn = begin_task(pool, (read_turn){.server = bell_turns_of(reader->origin),
                                                   .reader = reader,
                                                   .request = fills ? request : (window_request){0}});
    bell_error error;
    bell_result result = BELL_OK;
    if (request.ticket)
        result = fills ? bell_reader_fill(reader, request, &error) : bell_reader_open(reader, &error);
    const bool gives_up = result != BELL_OK && !watch->is_cancelled;
    if (gives_up || (fills && result == BELL_OK))
        watch->retry = (retry_state){0};
    // The file is closed, so that a seek which revives the stream opens it afresh.
    if (gives_up || !request.ticket)
        bell_reader_close(reader);
    end_task(pool, turn);
    const bool is_missed = fills && !bell_reader_wants(reader, request);
    if (gives_up && (!is_missed || bell_reader_is_overtaken(reader, request)))
        bell_reader_fail(reader, &error);
    if (is_missed && reader->origin->server && bell_reader_skip_ahead(reader, request))
        reader->skip_end_time = bell_monotonic_seconds() + SKIP_SECONDS;
}

// The window that a reader should fill now, if any. A pause outlasts the cancel of the read that began it.
static window_request due_request(window_reader *reader) {
    if (reader->first_ticket && bell_monotonic_seconds() > reader->skip_end_time)
        reader->first_ticket = 0;
    const double due_time = reader->watch.retry.due_time;
    return due_time > 0 && bell_monotonic_seconds() < due_time ? (window_request){0}
                                                               : bell_reader_next(reader);
}

// The streams take turns, a step each. Returns whether anything was done.
static bool try_reader(worker_pool *pool) {
    for (uint32_t tried = 0; tried < pool->readers.count; tried++) {
        const uint32_t index = pool->next_reader++ % pool->readers.count;
        window_reader *reader = pool->readers.items[index];
        const bool is_dropped = reader->is_dropped;
        if ((!is_dropped && !reader->first_ticket && !bell_reader_next(reader).ticket) ||
            bell_turns_has_reader(&pool->turns, reader))
            continue;
        if (is_dropped && !reader->source) {
            pool->readers.items[index] = pool->readers.items[--pool->readers.count];
            reader->is_closed = true;
            return true;
        }
        const window_request request = is_dropped ? (window_request){0} : due_request(reader);
        if ((is_dropped || request.ticket) &&
            bell_turns_has_room(&pool->turns, bell_turns_of(reader->origin), false)) {
            take_step(pool, reader, request);
            return true;
        }
    }
    return false;
}

static void fail_hung(const worker_pool *pool, window_reader *reader) {
    bell_error error;
    bell_error_set(&error, BELL_ERROR_IO, "Seek to try again.", "a read brought nothing for %g seconds",
                   pool->timeout_seconds);
    bell_reader_fail(reader, &error);
    reader->watch.is_cancelled = true;
}

// A voice that keeps time runs past a slow read. A cancel would lose the decoder's place, and the search for
// the next would be just as late, so the read goes on for as long as it brings anything.
static bool is_of_use(read_turn *turn, double now) {
    const window_reader *reader = turn->reader;
    if (reader->watch.byte_count != turn->byte_count) {
        turn->byte_count = reader->watch.byte_count;
        turn->arrival_time = now;
    }
    if (!turn->request.ticket || bell_reader_wants(reader, turn->request))
        return true;
    return bell_reader_is_overtaken(reader, turn->request) &&
           now - turn->arrival_time <
               (bell_turns_are_remote(turn->server) ? LATE_SERVER_SECONDS : LATE_FILE_SECONDS);
}

// Cancels a stream's read that is of no more use, and fails one of a file that hangs. Returns whether the
// turn is held by a read of a file that hangs.
static bool supervise_turn(const worker_pool *pool, read_turn *turn, double now) {
    window_reader *reader = turn->reader;
    if (reader && (reader->is_dropped || !is_of_use(turn, now)))
        reader->watch.is_cancelled = true;
    // A seek that revives a stream gives its read the whole time again.
    const bool has_failed = reader && reader->cache->has_failed;
    if (progress_of(turn) != turn->progress || has_failed || turn->is_paused) {
        turn->progress = progress_of(turn);
        turn->progress_time = now;
    }
    const bool is_local = !bell_turns_are_remote(turn->server);
    const bool is_overdue = is_local && now - turn->progress_time > pool->timeout_seconds;
    if (is_overdue && reader)
        fail_hung(pool, reader);
    return is_overdue || (has_failed && is_local && !turn->is_paused);
}

static void supervise(worker_pool *pool) {
    const double now = bell_stopwatch_read(&pool->clock);
    uint32_t hung_counts[TURNS_LOCAL_COUNT] = {0};
    for (read_turn *turn = pool->turns.items; turn < pool->turns.items + TURNS_COUNT; turn++)
        if (turn->is_taken && supervise_turn(pool, turn, now))
            hung_counts[turn->server]++;
    // The streams that wait behind reads which hang would otherwise wait for good.
    for (uint64_t server = 0; server < TURNS_LOCAL_COUNT; server++)
        for (uint32_t i = 0; hung_counts[server] == TURNS_MAX_READS && i < pool->readers.count; i++)
            if (bell_turns_of(pool->readers.items[i]->origin) == server &&
                bell_reader_next(pool->readers.items[i]).ticket)
                fail_hung(pool, pool->readers.items[i]);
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

static bool try_trash(worker_pool *pool) {
    trash_block *block = pool->trash;
    if (!block)
        return false;
    pool->trash = block->next;
    bell_monitor_leave(&pool->monitor);
    bell_free(pool->allocator, block);
    bell_monitor_enter(&pool->monitor);
    return true;
}

static void *work(void *user) {
    worker_pool *pool = user;
    bell_thread_wake_gently();
    bell_monitor_enter(&pool->monitor);
    pool->idle_count--;
    while (!pool->is_stopping)
        if (!(has_streams(pool) && try_reader(pool)) && !try_trash(pool) && !try_job(pool))
            wait_for_work(pool);
    bell_monitor_leave(&pool->monitor);
    return NULL;
}

static bell_result fail_threadless(bell_engine *engine) {
    return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, "Raise the process's limit on threads.",
                     "the system would not start a thread to read with");
}

// During an update it only notes the wish. Threads that began at once would compete with the rest of the
// update for locks, the system's among them, and to lose one costs the game's thread its core.
static bool call_worker(bell_engine *engine, worker_pool *pool) {
    if (!engine->is_updating || !pool->thread_count)
        return wake_worker(pool);
    pool->owes_wake = true;
    return true;
}

static bell_result start_job(bell_engine *engine, load_job *job) {
    worker_pool *pool = &engine->host->workers;
    bell_host_claim(engine->host);
    bell_monitor_enter(&pool->monitor);
    job->watch.limits = &pool->load_limits;
    bell_result result = BELL_OK;
    const bool may_begin = bell_turns_has_room(&pool->turns, bell_turns_of(job->origin), true);
    if ((may_begin || !pool->thread_count) && !call_worker(engine, pool))
        result = fail_threadless(engine);
    else if (!bell_turns_enqueue(&pool->turns, &engine->allocator, job))
        result = BELL_FAIL_MEMORY(&engine->error, "a load");
    bell_monitor_leave(&pool->monitor);
    return result;
}

static bool take_trash(bell_engine *engine, trash_block *first, trash_block *last) {
    worker_pool *pool = &engine->host->workers;
    bell_monitor_enter(&pool->monitor);
    const bool takes = (pool->thread_count || !pool->has_games_allocator) && call_worker(engine, pool);
    if (takes) {
        bell_host_claim(engine->host);
        last->next = pool->trash;
        pool->trash = first;
    }
    bell_monitor_leave(&pool->monitor);
    return takes;
}

// For the game's thread, on which the tasks that it waits for may be waiting themselves.
static void await_task(worker_pool *pool, double seconds) {
    if (!bell_relay_serve(pool, pool->relay.update_seconds))
        bell_monitor_wait(&pool->monitor, TASK_HAS_ENDED, seconds);
}

// Opens a stream on the game's thread, unless its server would keep a live game waiting.
static void run_or_defer(worker_pool *pool, load_job *job) {
    const bool has_room = bell_turns_has_room(&pool->turns, bell_turns_of(job->origin), false);
    job->watch.limits = &hurried_load;
    if (has_room)
        run_job(pool, job);
    job->is_deferred = !has_room || job->watch.retry.due_time > 0;
    job->is_done = !job->is_deferred;
}

static void finish_job(bell_engine *engine, load_job *job, bool is_started) {
    worker_pool *pool = &engine->host->workers;
    bell_monitor_enter(&pool->monitor);
    const bool may_defer =
        engine->clips.may_defer && !is_started && !pool->feeds_inline && job->origin->server;
    if (may_defer) {
        run_or_defer(pool, job);
    } else if (!is_started || bell_turns_unqueue(&pool->turns, job)) {
        while (!bell_turns_has_room(&pool->turns, bell_turns_of(job->origin), false))
            await_task(pool, 0);
        run_job(pool, job);
    }
    if (bell_turns_next_job(&pool->turns))
        wake_worker(pool);
    while (!may_defer && !job->is_done)
        await_task(pool, 0);
    bell_monitor_leave(&pool->monitor);
}

static bell_result add_reader(bell_engine *engine, window_reader *reader) {
    worker_pool *pool = &engine->host->workers;
    reader->watch.limits = &pool->stream_limits;
    reader->watch.is_for_voice = true;
    reader->shelf = &pool->shelf;
    bell_reader_ask_for_start(reader);
    bell_result result = BELL_OK;
    bell_host_claim(engine->host);
    bell_monitor_enter(&pool->monitor);
    if (!BELL_RESERVE(&engine->allocator, pool->readers, pool->readers.count + 1))
        result = BELL_FAIL_MEMORY(&engine->error, "a stream");
    else if (!pool->feeds_inline && !call_worker(engine, pool))
        result = fail_threadless(engine);
    else
        pool->readers.items[pool->readers.count++] = reader;
    bell_monitor_leave(&pool->monitor);
    return result;
}

static void lock_shelf(void *monitor, bool is_locked) {
    (is_locked ? bell_monitor_enter : bell_monitor_leave)(monitor);
}

bool bell_workers_open(bell_engine *engine, const bell_engine_options *options) {
    static const clip_host threads = {start_job,
                                      finish_job,
                                      add_reader,
                                      bell_check_copy,
                                      bell_stream_grant_head,
                                      bell_stream_frames_ahead,
                                      .head_seconds = 1.0f / 3};
    worker_pool *pool = &engine->host->workers;
    pool->allocator = &engine->allocator;
    pool->has_games_allocator = options->allocator != NULL;
    pool->feeds_inline = options->output == BELL_OUTPUT_OFFLINE;
    pool->stream_limits = pool->feeds_inline ? offline_stream : live_stream;
    pool->stream_limits.user = pool;
    pool->load_limits = background_load;
    pool->shelf = (table_shelf){lock_shelf, &pool->monitor, NULL};
    pool->clock = bell_stopwatch_start();
    pool->timeout_seconds = TIMEOUT_SECONDS;
    pool->closing_seconds = CLOSING_SECONDS;
    engine->host->files = bell_file_system_or_default(options->file_system);
    if (options->file_system && options->single_threaded_files) {
        engine->host->files = bell_relay_open(pool, options->file_system, options->file_seconds);
        // A read that brings nothing is then only waiting for the game.
        pool->timeout_seconds = pool->closing_seconds = INFINITY;
    }
    engine->clips.host = &threads;
    engine->resources.trash.hand_over = take_trash;
    return pool->is_open = bell_monitor_init(&pool->monitor);
}

void bell_workers_end_update(worker_pool *pool) {
    if (!pool->owes_wake && !pool->relay.files.open)
        return;
    bell_monitor_enter(&pool->monitor);
    bell_relay_serve(pool, pool->relay.update_seconds);
    if (pool->owes_wake)
        wake_worker(pool);
    pool->owes_wake = false;
    bell_monitor_leave(&pool->monitor);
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
    stopwatch waited = bell_stopwatch_start();
    while (pool->turns.taken_count) {
        if (is_in_an_editor(engine))
            waited = bell_stopwatch_start();
        else if (bell_stopwatch_read(&waited) >= pool->closing_seconds)
            return;
        await_task(pool, POLL_SECONDS);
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
    const bool leaves = may_leave && pool->turns.taken_count;
    bell_monitor_leave(&pool->monitor);

    for (uint32_t i = 0; i < pool->thread_count; i++)
        (leaves ? bell_thread_detach : bell_thread_join)(pool->threads[i]);
    if (leaves)
        return false;
    pool->thread_count = 0;
    bell_trash_free(&engine->allocator, pool->trash, SIZE_MAX);
    bell_monitor_enter(&pool->monitor);
    bell_relay_serve(pool, INFINITY);
    bell_monitor_leave(&pool->monitor);
    for (uint32_t i = 0; i < pool->turns.queues.count; i++)
        for (load_job *job = pool->turns.queues.items[i].first; job; job = job->next)
            bell_job_run(job);
    bell_free(&engine->allocator, pool->turns.queues.items);
    for (uint32_t i = 0; i < pool->readers.count; i++)
        bell_reader_close(pool->readers.items[i]);
    bell_free(&engine->allocator, pool->readers.items);
    bell_monitor_destroy(&pool->monitor);
    return true;
}
