// Checks clips from their handles down to their files: each count of references, and the budget.
#include "control/validate/validation.h"

#include "control/clips/preload.h"

static violation check_entry(validation *run, const void *object, uint64_t id) {
    const clip_entry *entry = object;
    REQUIRE(entry->hold_count && !entry->is_announced, "a clip with a handle is held");
    REQUIRE(entry->record->handle.id == id && entry->record->content, "a clip's handle leads to its content");
    REQUIRE(!entry->owns_name || bell_clip_named(run->engine, entry->name) == entry,
            "a clip's name leads to it");
    const bool is_loading = bell_clip_outlook(entry->record) == CLIP_LOADING;
    REQUIRE(!entry->record->is_unopened ||
                (entry->record->state == CLIP_LOADING && entry->record->reference_count == 1),
            "a clip is opened before it has a voice");
    REQUIRE(!is_loading || entry->is_awaited, "a clip that is loading is owed an event");
    REQUIRE(!entry->fallback || (is_loading && entry->fallback->state == CLIP_READY),
            "a clip keeps its old samples only while new ones load");
    run->named_clip_count += entry->owns_name;
    run->awaited_clip_count += entry->is_awaited;
    CHECK(bell_count_reference(run, &run->clip_records, &entry->record));
    CHECK(bell_count_reference(run, &run->clip_records, &entry->fallback));
    return bell_count_reference(run, &run->contents, &entry->failure);
}

static violation check_record(validation *run, const void *object, uint64_t reference_count) {
    const clip_record *record = object;
    const clip_content *content = record->content;
    REQUIRE(record->reference_count == reference_count, "a clip counts its voices");
    REQUIRE(record->state != CLIP_READY ||
                (content && content->state == CLIP_READY && record->resource == content->resource &&
                 record->frame_count == content->data.frame_count &&
                 record->sample_format == content->data.sample_format),
            "a clip that is ready agrees with its content");
    return bell_count_reference(run, &run->contents, &record->content);
}

static violation check_content(validation *run, const void *object, uint64_t reference_count) {
    const clip_content *content = object;
    const bool is_microphone = content->queue && content->queue->ring->is_microphone;
    REQUIRE(content->reference_count == reference_count ||
                (is_microphone && content->reference_count == reference_count + 1),
            "content counts the clips that share it");
    REQUIRE(content->job ? content->state == CLIP_LOADING && content->job->content == content
                         : content->is_unopened == (content->state == CLIP_LOADING),
            "content has a job just while it loads");
    REQUIRE(!content->error == (content->state != CLIP_VOID), "content has an error just when it has failed");
    const clip_data *data = &content->data;
    const bool is_streamed = content->kind == WIRE_SOURCE_WINDOWS;
    REQUIRE(is_streamed ? !data->head_frame_count == !content->resource : !data->head_frame_count,
            "a stream has samples in memory just if it has a head");
    REQUIRE(data->head_frame_count == data->frame_count || (data->head_frame_count < data->frame_count &&
                                                            data->head_frame_count % WIRE_WINDOW_FRAMES == 0),
            "a head is whole windows, or all of its clip");
    REQUIRE(!content->copy || (is_streamed && data->head_frame_count && content->copy->is_paid_for),
            "an encoded clip is a stream with a head, whose file is in the budget");
    run->default_head_count += content->has_default_head;
    run->clip_bytes += content->byte_count;
    CHECK(bell_count_reference(run, &run->origins, &content->copy));
    if (content->resource)
        CHECK(
            bell_validate_owned(run, content->resource, content->queue ? RESOURCE_PUSHED : RESOURCE_SAMPLES));
    return bell_count_reference(run, &run->origins, &content->origin);
}

static violation check_origin(validation *run, const void *object, uint64_t reference_count) {
    const clip_origin *origin = object;
    REQUIRE(origin->reference_count == reference_count, "a file counts its contents, jobs and streams");
    run->clip_bytes += origin->is_paid_for ? origin->held_bytes : 0;
    return NULL;
}

// The list may still name clips that have been released.
static violation check_awaited(const validation *run) {
    const clip_store *store = &run->engine->clips;
    uint32_t count = 0;
    for (uint32_t i = 0; i < store->awaited.count; i++) {
        const clip_entry *entry = bell_pool_get(&store->pool, store->awaited.items[i].id);
        REQUIRE(!entry || entry->is_awaited, "each clip that is owed an event is listed once");
        count += entry != NULL;
    }
    REQUIRE(count == run->awaited_clip_count, "each clip that is owed an event is listed once");
    return NULL;
}

static violation check_listed_contents(const validation *run) {
    const id_table *table = &run->engine->clips.contents;
    for (uint32_t i = 0; i < table->capacity; i++) {
        const char *key = table->entries[i].key;
        REQUIRE(!key || bell_references_to(&run->contents, key - offsetof(clip_content, mode)),
                "content is listed only while a clip has it");
    }
    return bell_validate_table(table);
}

// Content that is yet to start has no job, and only its item refers to it.
static violation check_preload(validation *run, const bell_preload *preload) {
    REQUIRE(preload->done_count <= preload->started_count && preload->started_count <= preload->items.count,
            "a preload starts its work before that is done");
    for (uint32_t i = 0; i < preload->items.count; i++) {
        const preload_item *item = &preload->items.items[i];
        REQUIRE(i >= preload->done_count || item->content->state != CLIP_LOADING,
                "a preload counts only what is done");
        if (bell_content_is_unstarted(item->content)) {
            REQUIRE(i >= preload->started_count && item->content->reference_count == 1,
                    "content that is yet to start is its preload's alone");
            CHECK(bell_count_reference(run, &run->origins, &item->content->origin));
        } else {
            CHECK(bell_count_reference(run, &run->contents, &item->content));
        }
    }
    CHECK(bell_validate_table(&preload->names));
    return bell_validate_table(&preload->numbers);
}

// A job that is still running may hold any part of the budget.
static violation check_jobs(validation *run, bool *are_all_done) {
    const clip_store *store = &run->engine->clips;
    for (uint32_t i = 0; i < store->jobs.count; i++) {
        const load_job *job = store->jobs.items[i];
        REQUIRE(job->index == i, "a job knows its place in the store");
        REQUIRE(!job->content || bell_references_to(&run->contents, job->content),
                "a job loads only content that a clip has");
        CHECK(bell_count_reference(run, &run->origins, &job->origin));
        if (!job->is_done)
            *are_all_done = false;
        else
            run->clip_bytes += bell_clip_data_bytes(&job->data) + (job->copy ? job->copy->held_bytes : 0);
    }
    return NULL;
}

// An open microphone lies above control, out of sight. It has one reference to its content, which is the only
// one if the game has released the clip.
static violation count_microphones(validation *run) {
    const resource_store *store = &run->engine->resources;
    for (uint32_t id = 1; id < store->records.count; id++) {
        const resource_record *record = &store->records.items[id];
        if (run->is_accounted_for[id] || record->kind != RESOURCE_PUSHED || !record->memory ||
            !((const wire_pushed *)record->memory)->is_microphone)
            continue;
        CHECK(bell_validate_owned(run, id, RESOURCE_PUSHED));
        run->clip_bytes += record->byte_count;
    }
    return NULL;
}

violation bell_validate_clips(validation *run) {
    const bell_engine *engine = run->engine;
    const clip_store *store = &engine->clips;
    CHECK(bell_validate_table(&store->names));
    CHECK(bell_validate_pool(run, &store->pool, check_entry));
    REQUIRE(store->pool.live_count <= engine->options.max_clips, "there are at most max_clips clips");
    REQUIRE(store->names.count == run->named_clip_count, "each clip's name has a clip");
    CHECK(check_awaited(run));
    CHECK(bell_validate_counted(run, &run->clip_records, check_record));
    for (const bell_preload *preload = store->preloads; preload; preload = preload->next)
        CHECK(check_preload(run, preload));
    for (uint32_t i = 0; i < store->jobs.count; i++)
        CHECK(bell_count_reference(run, &run->contents, &store->jobs.items[i]->origin->input));
    CHECK(bell_validate_counted(run, &run->contents, check_content));
    CHECK(check_listed_contents(run));
    REQUIRE(store->default_head_count == run->default_head_count,
            "the streams with a default head are counted");
    CHECK(count_microphones(run));
    bool are_all_done = true;
    CHECK(check_jobs(run, &are_all_done));
    CHECK(bell_validate_counted(run, &run->origins, check_origin));
    const uint64_t taken = store->byte_count;
    REQUIRE(are_all_done ? taken == run->clip_bytes : taken >= run->clip_bytes,
            "the budget counts the bytes of samples, files and buffers");
    REQUIRE(taken <= engine->options.max_clip_bytes, "clips take at most max_clip_bytes");
    return NULL;
}
