// Shared clip content, and the memory budget that it is charged to.
#include "control/engine.h"

#include "base/assert.h"

_Static_assert(offsetof(clip_content, identity) == offsetof(clip_content, mode) + sizeof(load_mode),
               "the key is unbroken");

load_mode bell_load_mode(const bell_clip_options *options) {
    const bool is_encoded = options->storage == BELL_STORAGE_ENCODED && !options->edit;
    return (load_mode){options->edit, options->edit ? options->user : NULL, options->stream && !is_encoded,
                       (uint16_t)options->storage, options->stream || is_encoded ? options->head_seconds : 0};
}

bell_result bell_budget_take(bell_engine *engine, uint64_t byte_count, const char *what, bell_error *error) {
    const uint64_t limit = engine->options.max_clip_bytes;
    uint64_t used = engine->clips.byte_count;
    do {
        if (byte_count > limit - used)
            return BELL_FAIL(
                error, BELL_ERROR_LIMIT,
                "Stream long files or hold them encoded, release other clips, or raise max_clip_bytes.",
                "%s would take %llu bytes, but max_clip_bytes is %llu and has %llu left", what,
                (unsigned long long)byte_count, (unsigned long long)limit,
                (unsigned long long)(limit - used));
    } while (!atomic_compare_exchange_weak(&engine->clips.byte_count, &used, used + byte_count));
    return BELL_OK;
}

void bell_budget_return(bell_engine *engine, uint64_t byte_count) {
    BELL_ASSERT(byte_count <= engine->clips.byte_count);
    engine->clips.byte_count -= byte_count;
}

void bell_origin_drop(bell_engine *engine, clip_origin *origin) {
    BELL_ASSERT(!origin || origin->reference_count);
    if (!origin || --origin->reference_count)
        return;
    if (origin->is_paid_for)
        bell_budget_return(engine, origin->held_bytes);
    if (origin->before_close)
        origin->before_close(origin);
    origin->close(origin);
}

bell_result bell_content_create(bell_engine *engine, wire_source_kind kind, clip_origin *origin,
                                load_mode mode, clip_content **made) {
    const uint32_t identity_bytes = origin ? origin->identity_bytes : 0;
    clip_content *content = *made =
        bell_allocate_record(&engine->allocator, sizeof *content + identity_bytes);
    if (!content)
        return BELL_FAIL_MEMORY(&engine->error, "a clip");
    *content = (clip_content){
        .reference_count = 1, .state = CLIP_LOADING, .kind = kind, .origin = origin, .mode = mode};
    if (origin) {
        origin->reference_count++;
        content->key_bytes = sizeof mode + identity_bytes;
        memcpy(content->identity, origin->identity, identity_bytes);
    }
    return BELL_OK;
}

bell_result bell_content_read(bell_engine *engine, const load_mode *mode, clip_data *data, frame_reader *read,
                              void *source, bell_error *error) {
    data->sample_format = mode->edit ? SAMPLES_FLOAT : bell_storage_format(mode->storage, data->depth);
    const uint64_t byte_count = bell_samples_bytes(bell_clip_data_view(data));
    BELL_TRY(bell_budget_take(engine, byte_count, "its samples", error));
    const bell_result result = bell_clip_data_fill(data, read, source, &engine->allocator, error);
    if (result != BELL_OK)
        bell_budget_return(engine, byte_count);
    return result;
}

bell_result bell_content_edit(bell_engine *engine, const load_mode *mode, clip_data *data,
                              bell_error *error) {
    const uint64_t before = bell_clip_data_bytes(data);
    bell_result result =
        mode->edit ? bell_clip_data_edit(data, mode->edit, mode->user, &engine->allocator, error) : BELL_OK;
    if (result == BELL_OK)
        result = bell_clip_data_store(data, mode->storage, &engine->allocator, error);
    bell_budget_return(engine, before - bell_clip_data_bytes(data));
    return result;
}

void bell_content_discard(bell_engine *engine, clip_data *data) {
    bell_budget_return(engine, bell_clip_data_bytes(data));
    bell_clip_data_free(data, &engine->allocator);
}

bell_result bell_content_fill(bell_engine *engine, clip_content *content, clip_data *data,
                              bell_error *error) {
    BELL_ASSERT(content->state == CLIP_LOADING && !content->resource);
    if (data->samples) {
        if (bell_resources_reserve(engine, 1) != BELL_OK) {
            bell_content_discard(engine, data);
            *error = engine->error;
            return error->code;
        }
        content->byte_count = bell_clip_data_bytes(data);
        content->resource =
            bell_resource_add(engine, RESOURCE_SAMPLES, data->samples, (size_t)content->byte_count, NULL);
    }
    content->data = *data;
    *data = (clip_data){0};
    content->state = CLIP_READY;
    return BELL_OK;
}

bool bell_content_matches(const clip_content *a, const clip_content *b) {
    return a->key_bytes == b->key_bytes && memcmp(&a->mode, CONTENT_KEY(b)) == 0;
}

clip_content *bell_content_find(const bell_engine *engine, const clip_content *like) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the table's ids are addresses
    return (clip_content *)(uintptr_t)bell_table_get(&engine->clips.contents, CONTENT_KEY(like));
}

void bell_content_list(bell_engine *engine, clip_content *content) {
    bell_table_put(&engine->clips.contents, CONTENT_KEY(content), (uintptr_t)content);
}

void bell_content_drop(bell_engine *engine, clip_content *content) {
    BELL_ASSERT(!content || content->reference_count);
    if (!content || --content->reference_count)
        return;
    if (bell_content_find(engine, content) == content)
        bell_table_remove(&engine->clips.contents, CONTENT_KEY(content));
    if (content->job)
        bell_job_abandon(content->job);
    bell_origin_drop(engine, content->origin);
    bell_origin_drop(engine, content->copy);
    engine->clips.default_head_count -= content->has_default_head;
    bell_budget_return(engine, content->byte_count);
    bell_resource_retire(engine, content->resource);
    content->data.samples = NULL;
    bell_clip_data_free(&content->data, &engine->allocator);
    bell_free(&engine->allocator, content->queue);
    bell_free(&engine->allocator, content->error);
    bell_free(&engine->allocator, content);
}
