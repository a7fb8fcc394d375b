// One decode, from its start on any thread to its result on the game's.
#include "control/engine.h"

#include "asset/io/memory_origin.h"
#include "base/assert.h"
#include "control/clips/load_file.h"

bell_result bell_job_check_is_wanted(load_job *job) {
    return job->watch.is_cancelled
               ? BELL_FAIL(&job->error, BELL_ERROR_CANCELLED, NULL, "the load was cancelled")
               : BELL_OK;
}

bell_result bell_job_make_copy(load_job *job, const void *bytes, uint64_t byte_count) {
    bell_engine *engine = job->engine;
    BELL_TRY(bell_budget_take(engine, byte_count, "a copy of the file", &job->error));
    memory_origin *copy =
        bell_memory_origin_create(&engine->allocator, bytes, byte_count, job->origin->label);
    if (!copy) {
        bell_budget_return(engine, byte_count);
        return BELL_FAIL_MEMORY(&job->error, "a copy of the file");
    }
    job->copy = &copy->origin;
    job->copy->reference_count = 1;
    job->copy->is_paid_for = true;
    return BELL_OK;
}

bell_result bell_job_edit(load_job *job) {
    job->is_editing = job->mode.edit != NULL;
    bell_result result = bell_job_check_is_wanted(job);
    if (result == BELL_OK)
        result = bell_content_edit(job->engine, &job->mode, &job->data, &job->error);
    job->is_editing = false;
    return result;
}

static bell_result work(load_job *job) {
    BELL_TRY(bell_job_check_is_wanted(job));
    if (!job->origin->make)
        return bell_job_read_file(job);
    BELL_TRY(job->origin->make(job->origin, job));
    return bell_job_edit(job);
}

void bell_job_discard(load_job *job) {
    bell_content_discard(job->engine, &job->data);
    bell_origin_drop(job->engine, job->copy);
    job->copy = NULL;
}

void bell_job_run(load_job *job) {
    job->error.code = work(job);
    if (job->error.code != BELL_OK)
        bell_job_discard(job);
    job->is_done = true;
}

// Gives the content, if it still wants it, the result of a job that is done. The job is left to be freed.
static void deliver(bell_engine *engine, load_job *job) {
    clip_content *content = job->content;
    if (!content)
        return;
    job->content = NULL;
    content->job = NULL;
    if (job->error.code != BELL_OK ||
        bell_content_fill(engine, content, &job->data, &job->error) != BELL_OK) {
        if (job->origin->label)
            bell_error_add_subject(&job->error, job->origin->label);
        content->state = CLIP_VOID;
        content->error = &job->error;
        return;
    }
    if (job->copy) {
        content->kind = WIRE_SOURCE_WINDOWS;
        content->copy = job->copy;
        job->copy = NULL;
    }
    if (content->origin->held_bytes && !content->mode.is_stream) {
        bell_origin_drop(engine, content->origin);
        content->origin = NULL;
    }
}

static void retire(bell_engine *engine, load_job *job) {
    const clip_content *content = job->content;
    deliver(engine, job);
    if (job->data.samples) {
        const uint64_t byte_count = bell_clip_data_bytes(&job->data);
        bell_budget_return(engine, byte_count);
        bell_trash_put(engine, job->data.samples, (size_t)byte_count);
        job->data.samples = NULL;
    }
    bell_job_discard(job);
    bell_content_drop(engine, job->origin->input);
    bell_origin_drop(engine, job->origin);
    if (!content || !content->error)
        bell_free(&engine->allocator, job);
}

static float choose_head(bell_engine *engine, clip_content *content) {
    const clip_host *host = engine->clips.host;
    if (content->mode.head_seconds >= 0)
        return content->mode.head_seconds;
    return !content->mode.is_stream || (host->grants_head && host->grants_head(engine, content))
               ? host->head_seconds
               : 0;
}

bell_result bell_job_begin(bell_engine *engine, clip_content *content, bool in_background) {
    clip_store *store = &engine->clips;
    load_job *job = BELL_RESERVE(&engine->allocator, store->jobs, store->jobs.count + 1)
                        ? bell_allocate(&engine->allocator, sizeof *job)
                        : NULL;
    if (!job)
        return BELL_FAIL_MEMORY(&engine->error, "a load");
    *job = (load_job){.engine = engine, .origin = content->origin, .mode = content->mode, .content = content};
    job->mode.head_seconds = choose_head(engine, content);
    if (!store->host || (job->origin->make && !in_background))
        bell_job_run(job);
    else if (!in_background)
        store->host->finish_job(engine, job, false);
    in_background |= job->is_deferred;
    if (store->host && in_background && store->host->start_job(engine, job) != BELL_OK) {
        bell_free(&engine->allocator, job);
        return engine->error.code;
    }
    content->origin->reference_count++;
    if (content->origin->input)
        bell_content_share(content->origin->input);
    content->job = job;
    content->is_unopened = false;
    if (in_background)
        store->jobs.items[job->index = store->jobs.count++] = job;
    else
        retire(engine, job);
    return BELL_OK;
}

static void collect(bell_engine *engine, load_job *job) {
    clip_store *store = &engine->clips;
    BELL_ASSERT(job->is_done && store->jobs.items[job->index] == job);
    load_job *last = store->jobs.items[--store->jobs.count];
    store->jobs.items[last->index = job->index] = last;
    retire(engine, job);
}

bell_result bell_job_wait(bell_engine *engine, clip_content *content) {
    load_job *job = content->job;
    if (!job)
        return BELL_OK;
    if (!job->is_done)
        engine->clips.host->finish_job(engine, job, true);
    if (!job->is_done)
        return BELL_FAIL(&engine->error, BELL_ERROR_CANCELLED, NULL, "it is on its way");
    collect(engine, job);
    return BELL_OK;
}

void bell_job_abandon(load_job *job) {
    job->content = NULL;
    job->watch.is_cancelled = true;
}

void bell_jobs_collect(bell_engine *engine) {
    for (uint32_t i = engine->clips.jobs.count; i-- > 0;)
        if (engine->clips.jobs.items[i]->is_done)
            collect(engine, engine->clips.jobs.items[i]);
}
