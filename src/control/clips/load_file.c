// Reads a clip's file: all of its samples, or its head and perhaps its bytes.
#include "control/clips/load_file.h"

#include "asset/io/memory_origin.h"
#include "control/engine.h"

enum {
    FEWEST_HEAD_WINDOWS = 2, // A voice starts only with more than a window ahead of it.
    COPY_STEP_BYTES = 256 * 1024,
};

bell_result bell_job_check_is_wanted(load_job *job) {
    return job->watch.is_cancelled
               ? BELL_FAIL(&job->error, BELL_ERROR_CANCELLED, NULL, "the load was cancelled")
               : BELL_OK;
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
    return bell_job_check_is_wanted(self->job);
}

static uint32_t head_frames_of(const audio_facts *facts, float seconds) {
    const uint32_t count =
        ((uint32_t)(seconds * (float)facts->rate) + WIRE_WINDOW_FRAMES - 1) / WIRE_WINDOW_FRAMES;
    return bell_min32(bell_max32(count, FEWEST_HEAD_WINDOWS) * WIRE_WINDOW_FRAMES, facts->frame_count);
}

static bool is_smaller_encoded(const clip_data *data, uint32_t head_frame_count, uint64_t file_bytes) {
    return file_bytes < (uint64_t)(data->frame_count - head_frame_count) * data->channel_count *
                            bell_format_bytes(data->sample_format);
}

static bell_result make_copy(load_job *job, byte_source *source) {
    bell_engine *engine = job->engine;
    BELL_TRY(bell_budget_take(engine, source->byte_count, "a copy of the file", &job->error));
    memory_origin *copy =
        bell_memory_origin_create(&engine->allocator, NULL, source->byte_count, job->origin->label);
    if (!copy) {
        bell_budget_return(engine, source->byte_count);
        return BELL_FAIL_MEMORY(&job->error, "a copy of the file");
    }
    job->copy = &copy->origin;
    job->copy->reference_count = 1;
    job->copy->is_paid_for = true;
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
    *data = (clip_data){.channel_count = facts->channel_count,
                        .frame_count = facts->frame_count,
                        .depth = facts->depth,
                        .sample_format = bell_storage_format(mode->storage, facts->depth)};
    const uint32_t head_frame_count = head_frames_of(facts, mode->head_seconds);
    const bool is_encoded = mode->storage == BELL_STORAGE_ENCODED && !mode->edit &&
                            is_smaller_encoded(data, head_frame_count, source->byte_count);
    if (is_encoded || (mode->is_stream && mode->head_seconds > 0))
        data->head_frame_count = head_frame_count;
    if (!mode->is_stream || data->head_frame_count)
        BELL_TRY(
            bell_content_read(job->engine, mode, data, read_frames, &(decoding){job, decoder}, &job->error));
    // Part of a FLAC file has proved deeper than the places that opening looked at.
    if (BELL_WITH_FLAC && facts->depth != data->depth) {
        bell_content_discard(job->engine, data);
        return decode(job, source, decoder);
    }
    BELL_TRY(bell_clip_data_set_facts(data, facts, &job->engine->allocator, &job->error));
    if (!is_encoded)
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
    return bell_job_with_file(job, job->origin, decode);
}
