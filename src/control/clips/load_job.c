// One decode, from its start on any thread to its result on the game's.
#include "control/engine.h"

#include "base/assert.h"

static bell_result check_is_wanted(load_job *job) {
    return job->watch.is_cancelled
               ? BELL_FAIL(&job->error, BELL_ERROR_CANCELLED, NULL, "the load was cancelled")
               : BELL_OK;
}

static bell_result edit(load_job *job) {
    job->is_editing = job->mode.edit != NULL;
    bell_result result = check_is_wanted(job);
    if (result == BELL_OK)
        result = bell_content_edit(job->engine, &job->mode, &job->data, &job->error);
    job->is_editing = false;
    return result;
}

typedef struct decoding {
    load_job *job;
    file_decoder *decoder;
} decoding;

static bell_result read_frames(void *source, uint32_t first_frame, uint32_t count, float *const *channels,
                               bell_error *error) {
    const decoding *self = source;
    BELL_TRY(bell_decode_read(self->decoder, first_frame, count, channels, error));
    self->job->progress = (float)(first_frame + count) / (float)self->job->data.frame_count;
    return check_is_wanted(self->job);
}

// Reading adds to the file's warning, so its facts are copied afterwards.
static bell_result decode(load_job *job, file_decoder *decoder) {
    const audio_facts *facts = bell_decode_facts(decoder);
    job->data = (clip_data){.channel_count = facts->channel_count,
                            .frame_count = facts->frame_count,
                            .depth = facts->depth,
                            .sample_format = bell_storage_format(job->mode.storage, facts->depth)};
    if (!job->mode.is_stream)
        BELL_TRY(bell_content_read(job->engine, &job->mode, &job->data, read_frames,
                                   &(decoding){job, decoder}, &job->error));
    BELL_TRY(bell_clip_data_set_facts(&job->data, facts, &job->engine->allocator, &job->error));
    return edit(job);
}

static bell_result open_and_decode(load_job *job) {
    const source_use use = job->mode.is_stream ? SOURCE_FOR_STREAMING : SOURCE_FOR_LOADING;
    byte_source *source;
    BELL_TRY(job->origin->open(job->origin, use, &job->watch, &source, &job->error));
    file_decoder *decoder = NULL;
    const decode_setup setup = {&job->engine->allocator, job->engine->custom_formats, &job->watch};
    bell_result result = bell_decode_open(source, &setup, &decoder, &job->error);
    if (result == BELL_OK)
        result = decode(job, decoder);
    bell_decode_close(decoder);
    source->close(source);
    return result;
}

static bell_result work(load_job *job) {
    BELL_TRY(check_is_wanted(job));
    if (!job->origin->make)
        return open_and_decode(job);
    BELL_TRY(job->origin->make(job->origin, job));
    return edit(job);
}

void bell_job_run(load_job *job) {
    job->error.code = work(job);
    if (job->error.code != BELL_OK)
        bell_content_discard(job->engine, &job->data);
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
    } else if (content->origin->held_bytes && !content->mode.is_stream) {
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
    bell_content_discard(engine, &job->data);
    bell_content_drop(engine, job->origin->input);
    bell_origin_drop(engine, job->origin);
    if (!content || !content->error)
        bell_free(&engine->allocator, job);
}

bell_result bell_job_begin(bell_engine *engine, clip_content *content, bool in_background) {
    clip_store *store = &engine->clips;
    load_job *job = BELL_RESERVE(&engine->allocator, store->jobs, store->jobs.count + 1)
                        ? bell_allocate(&engine->allocator, sizeof *job)
                        : NULL;
    if (!job)
        return BELL_FAIL_MEMORY(&engine->error, "a load");
    *job = (load_job){.engine = engine, .origin = content->origin, .mode = content->mode, .content = content};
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
