// Decodes a clip's file a window at a time, to the same result as bell_job_run.
#include "host/emscripten/sliced_load.h"

#include "control/engine.h"

static bool is_decoded_whole(const load_job *job) {
    return !job->origin->make && !job->mode.is_stream &&
           (job->mode.storage != BELL_STORAGE_ENCODED || job->mode.edit);
}

static bell_result make_room(sliced_load *load) {
    load_job *job = load->job;
    const audio_facts *facts = bell_decode_facts(load->decoder);
    job->data = bell_plan_load(&job->mode, facts, load->source->byte_count).data;
    const sample_view view = bell_clip_data_view(&job->data);
    const uint64_t byte_count = bell_samples_bytes(view);
    load->next_frame = 0;
    BELL_TRY(bell_budget_take(job->engine, byte_count, "its samples", &job->error));
    job->data.samples =
        byte_count <= SIZE_MAX ? bell_allocate(&job->engine->allocator, (size_t)byte_count) : NULL;
    if (!job->data.samples) {
        bell_budget_return(job->engine, byte_count);
        return BELL_FAIL_MEMORY(&job->error, "a clip's samples");
    }
    memset(job->data.samples, 0, bell_samples_header_bytes(view));
    return BELL_OK;
}

static bell_result open_file(sliced_load *load) {
    load_job *job = load->job;
    const bell_allocator *allocator = &job->engine->allocator;
    byte_source *source;
    BELL_TRY(job->origin->open(job->origin, SOURCE_FOR_LOADING, &job->watch, &source, &job->error));
    load->source = source;
    const decode_setup setup = {allocator, job->engine->custom_formats, .watch = &job->watch};
    BELL_TRY(bell_decode_open(source, &setup, &load->decoder, &job->error));
    const uint32_t channel_count = bell_decode_facts(load->decoder)->channel_count;
    load->window = bell_allocate(allocator, sizeof(float) * WIRE_WINDOW_FRAMES * channel_count);
    return load->window ? make_room(load) : BELL_FAIL_MEMORY(&job->error, "a clip's samples");
}

static bell_result decode_window(sliced_load *load) {
    load_job *job = load->job;
    const uint32_t count = bell_min32(job->data.frame_count - load->next_frame, WIRE_WINDOW_FRAMES);
    float *channels[BELL_MAX_CHANNELS];
    for (size_t channel = 0; channel < job->data.channel_count; channel++)
        channels[channel] = load->window + channel * WIRE_WINDOW_FRAMES;
    BELL_TRY(bell_decode_read(load->decoder, load->next_frame, count, channels, &job->error));
    bell_samples_write_window(bell_clip_data_view(&job->data), load->next_frame, count, load->window,
                              WIRE_WINDOW_FRAMES);
    load->next_frame += count;
    job->progress = (float)load->next_frame / (float)job->data.frame_count;
    return BELL_OK;
}

static bell_result take_step(sliced_load *load, bool *is_done) {
    load_job *job = load->job;
    BELL_TRY(bell_job_check_is_wanted(job));
    if (!load->decoder)
        return open_file(load);
    if (load->next_frame < job->data.frame_count)
        return decode_window(load);
    const audio_facts *facts = bell_decode_facts(load->decoder);
    if (facts->depth != job->data.depth) {
        bell_content_discard(job->engine, &job->data);
        return make_room(load);
    }
    *is_done = true;
    BELL_TRY(bell_clip_data_set_facts(&job->data, facts, &job->engine->allocator, &job->error));
    return bell_content_edit(job->engine, &job->mode, &job->data, &job->error);
}

void bell_sliced_load_step(sliced_load *load) {
    load_job *job = load->job;
    if (is_decoded_whole(job)) {
        bool is_done = false;
        job->error.code = take_step(load, &is_done);
        if (job->error.code == BELL_OK && !is_done)
            return;
        if (job->error.code != BELL_OK)
            bell_job_discard(job);
        bell_decode_close(load->decoder);
        if (load->source)
            load->source->close(load->source);
        bell_free(&job->engine->allocator, load->window);
        job->is_done = true;
    } else {
        bell_job_run(job);
    }
    *load = (sliced_load){0};
}
