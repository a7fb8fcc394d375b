// Asks JavaScript for a file's samples, and charges them to the budget.
#include "host/wasm/files.h"

#include "asset/io/memory_origin.h"
#include "asset/pack/checked_source.h"
#include "control/clips/load_file.h"
#include "control/engine.h"
#include "host/wasm/render_exports.h"

#include <bellcote/take.h>

static page_file describe_origin(const clip_origin *origin) {
    page_file file = {.identity = {origin->identity, origin->identity_bytes}, .path = origin->path};
    if (!origin->path)
        file.bytes = (byte_span){((const memory_origin *)origin)->bytes, (size_t)origin->held_bytes};
    if (origin->layout) {
        file.layout = (byte_span){origin->layout, sizeof *origin->layout};
        file.digests = (byte_span){origin->layout->digests,
                                   sizeof(sha256_digest) * bell_artifact_part_count(origin->layout)};
    }
    return file;
}

// A clip's format is a string literal.
static const char *literal_of(const char *format) {
    const char *literal = "wav\0aiff\0vorbis\0opus\0flac\0mp3\0module\0mp4\0webm\0aac\0";
    while (*literal && strcmp(literal, format) != 0)
        literal += strlen(literal) + 1;
    return literal;
}

static bell_result take_samples(load_job *job, bool at_once) {
    const uint64_t byte_count = bell_samples_bytes(bell_clip_data_view(&job->data));
    BELL_TRY(bell_budget_take(job->engine, byte_count, "its samples", &job->error));
    if (byte_count <= INT32_MAX)
        job->data.samples = bell_allocate(&job->engine->allocator, (size_t)byte_count);
    if (!job->data.samples) {
        bell_budget_return(job->engine, byte_count);
        return BELL_FAIL_MEMORY(&job->error, "a clip's samples");
    }
    bell_page_take_samples(job->data.samples, at_once);
    return BELL_OK;
}

static void keep_stream(clip_origin *origin) {
    origin->before_close = bell_page_forget_stream;
    bell_page_keep_stream(origin);
}

// JavaScript holds the bytes, so the copy is only their cost.
static bell_result keep_copy(load_job *job, uint64_t byte_count) {
    BELL_TRY(bell_job_make_copy(job, "", byte_count));
    keep_stream(job->copy);
    return BELL_OK;
}

static bell_result take_record(load_job *job, file_record *record, bool is_edited_here) {
    audio_facts *facts = bell_record_facts(record);
    facts->format = literal_of(facts->format);
    job->data =
        (clip_data){.sample_format = record->sample_format, .head_frame_count = record->head_frame_count};
    BELL_TRY(bell_clip_data_set_facts(&job->data, facts, &job->engine->allocator, &job->error));
    if (record->encoded_bytes)
        BELL_TRY(keep_copy(job, record->encoded_bytes));
    if (record->has_samples)
        BELL_TRY(take_samples(job, is_edited_here));
    if (job->mode.is_stream)
        keep_stream(job->origin);
    return is_edited_here ? bell_job_edit(job) : BELL_OK;
}

static bell_result explain(const clip_origin *origin, bell_result result, bell_error *error) {
    if (result != BELL_OK && origin->layout)
        bell_explain_missing_artifact(error);
    return result;
}

bell_result bell_job_read_file(load_job *job) {
    const page_file file = describe_origin(job->origin);
    const load_order order = {job->mode, (uint32_t)bell_min64(job->engine->options.max_clip_bytes, INT32_MAX),
                              job->mode.edit == bell_take_clean};
    file_record *record;
    BELL_TRY(
        explain(job->origin,
                bell_page_load_file(&file, &order, sizeof order, job->mode.is_stream, &record, &job->error),
                &job->error));
    const bell_result result = take_record(job, record, job->mode.edit && !order.is_cleaned);
    bell_worklet_free(record);
    return result;
}

bell_result bell_artifact_check(const clip_origin *origin, bell_error *error) {
    const page_file file = describe_origin(origin);
    return explain(origin, bell_page_check_file(&file, error), error);
}

void bell_page_describe(file_record *record, bell_decoder_info *info) {
    *info = bell_facts_describe(bell_record_facts(record), 0);
}
