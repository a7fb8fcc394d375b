// Stands in for the threads that load and stream natively.
#include "host/wasm/loads.h"

#include "host/wasm/host.h"

// In some browsers a Worker's reads wait for the page's thread, so the worklet itself must outlast a stall.
// An offline engine waits for its reads.
#define LIVE_AHEAD_SECONDS 4
#define OFFLINE_AHEAD_SECONDS 1

void bell_page_try_job(load_job *job) {
    bell_job_run(job);
    job->is_done = false;
}

bool bell_page_job_is_wanted(const load_job *job) {
    return job->content;
}

void bell_page_job_samples(const load_job *job, byte_span *samples) {
    *samples = (byte_span){job->data.samples, (size_t)bell_clip_data_bytes(&job->data)};
}

void bell_page_finish_job(load_job *job) {
    job->is_done = true;
    bell_jobs_collect(job->engine);
}

static bell_result start_job(bell_engine *engine, load_job *job) {
    (void)engine;
    bell_page_start_job(job);
    return BELL_OK;
}

static void finish_job(bell_engine *engine, load_job *job, bool is_started) {
    (void)engine;
    if (is_started) {
        if (!bell_page_take_back_job(job))
            return;
        bell_job_discard(job);
    }
    bell_job_run(job);
}

static bell_result add_reader(bell_engine *engine, window_reader *reader) {
    engine_host *host = engine->host;
    if (!BELL_RESERVE(&engine->allocator, host->readers, host->readers.count + 1))
        return BELL_FAIL_MEMORY(&engine->error, "a stream");
    host->readers.items[host->readers.count++] = reader;
    bell_page_start_reader(reader, reader->cache, reader->origin, reader->cache->stream.format, reader->rate,
                           reader->cache->stream.channel_count, reader->frame_count);
    return BELL_OK;
}

static uint32_t frames_ahead(const bell_engine *engine, const clip_content *content) {
    (void)content;
    return bell_frames_of(engine, engine->host->mix ? OFFLINE_AHEAD_SECONDS : LIVE_AHEAD_SECONDS);
}

const clip_host *bell_page_clip_host(void) {
    static const clip_host host = {.start_job = start_job,
                                   .finish_job = finish_job,
                                   .add_reader = add_reader,
                                   .frames_ahead = frames_ahead,
                                   .head_seconds = 2.0f / 3};
    return &host;
}

void bell_page_update_reader(window_reader *reader, double byte_count, double read_count,
                             const bell_error *error) {
    reader->watch.byte_count = (uint64_t)byte_count;
    reader->watch.read_count = (uint64_t)read_count;
    if (error)
        bell_reader_fail(reader, error);
    else
        reader->cache->has_failed = false;
}

void bell_page_close_readers(bell_engine *engine, bool closes_all) {
    engine_host *host = engine->host;
    for (uint32_t i = host->readers.count; i-- > 0;) {
        window_reader *reader = host->readers.items[i];
        if (!reader->is_dropped && !closes_all)
            continue;
        host->readers.items[i] = host->readers.items[--host->readers.count];
        bell_page_forget_reader(reader);
        reader->is_closed = true;
    }
}

static bell_result fill(window_reader *reader, window_request request, bell_error *error) {
    void *memory = bell_window_allocate(reader->cache, request.place, reader->allocator);
    if (!memory)
        return BELL_FAIL_MEMORY(error, "a stream's buffer");
    BELL_TRY(bell_page_fill_window(reader, bell_ticket_window_number(request.ticket), memory, error));
    reader->cache->windows[request.place].held = request.ticket;
    return BELL_OK;
}

void bell_page_feed_readers(bell_engine *engine) {
    for (uint32_t i = 0; i < engine->host->readers.count; i++) {
        window_reader *reader = engine->host->readers.items[i];
        bell_error error;
        for (window_request request; (request = bell_reader_next(reader)).ticket;)
            if (fill(reader, request, &error) != BELL_OK)
                bell_reader_fail(reader, &error);
    }
}

bool bell_page_clip_is_loading(bell_engine *engine, bell_clip clip) {
    const clip_entry *entry = bell_pool_get(&engine->clips.pool, clip.id);
    return entry && entry->record->content->job;
}
