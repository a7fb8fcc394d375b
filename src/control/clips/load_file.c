// Reads a clip's file: all of its samples, or its head and perhaps its bytes.
#include "control/clips/load_file.h"

#include "asset/io/memory_origin.h"
#include "control/engine.h"

enum {
    COPY_STEP_BYTES = 256 * 1024,
};

typedef struct decoding {
    load_job *job;
    file_decoder *decoder;
} decoding;

static bell_result read_frames(void *source, uint32_t first_frame, uint32_t count, float *const *channels,
                               bell_error *error) {
    const decoding *self = source;
    BELL_TRY(bell_decode_read(self->decoder, first_frame, count, channels, error));
    self->job->progress = (float)(first_frame + count) / (float)self->job->data.frame_count;
    return bell_job_check_is_wanted(self->job);
}

static bell_result make_copy(load_job *job, byte_source *source) {
    BELL_TRY(bell_job_make_copy(job, NULL, source->byte_count));
    memory_origin *copy = (memory_origin *)job->copy;
    for (size_t done = 0, count; done < source->byte_count; done += count) {
        count = (size_t)bell_min64(source->byte_count - done, COPY_STEP_BYTES);
        BELL_TRY(source->read(source, done, copy->copy + done, count, &job->error));
        BELL_TRY(bell_job_check_is_wanted(job));
    }
    return BELL_OK;
}

// Reading adds to the file's warning, so its facts are copied afterwards.
static bell_result decode(load_job *job, byte_source *source, file_decoder *decoder) {
    const load_mode *mode = &job->mode;
    const audio_facts *facts = bell_decode_facts(decoder);
    clip_data *data = &job->data;
    const load_plan plan = bell_plan_load(mode, facts, source->byte_count);
    *data = plan.data;
    if (plan.has_samples)
        BELL_TRY(
            bell_content_read(job->engine, mode, data, read_frames, &(decoding){job, decoder}, &job->error));
    if (facts->depth != data->depth) {
        bell_content_discard(job->engine, data);
        return decode(job, source, decoder);
    }
    BELL_TRY(bell_clip_data_set_facts(data, facts, &job->engine->allocator, &job->error));
    if (!plan.is_encoded)
        return BELL_OK;
    BELL_TRY(make_copy(job, source));
    return job->engine->clips.host->finish_copy(job, decoder);
}

bell_result bell_job_with_file(load_job *job, const clip_origin *origin, file_task *task) {
    const source_use use = job->mode.is_stream ? SOURCE_FOR_STREAMING : SOURCE_FOR_LOADING;
    byte_source *source;
    BELL_TRY(origin->open(origin, use, &job->watch, &source, &job->error));
    file_decoder *decoder = NULL;
    const decode_setup setup = {.allocator = &job->engine->allocator,
                                .custom_formats = job->engine->custom_formats,
                                .watch = &job->watch};
    bell_result result = bell_decode_open(source, &setup, &decoder, &job->error);
    if (result == BELL_OK)
        result = task(job, source, decoder);
    bell_decode_close(decoder);
    source->close(source);
    return result;
}

bell_result bell_job_read_file(load_job *job) {
    BELL_TRY(bell_job_with_file(job, job->origin, decode));
    return bell_job_edit(job);
}
