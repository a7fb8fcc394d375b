// Clips' handles, names and holds.
#include "base/assert.h"
#include "control/clips/markers.h"
#include "control/clips/push.h"
#include "control/engine.h"

bell_result bell_clip_resolve_entry(bell_engine *engine, bell_clip clip, clip_entry **entry) {
    BELL_REQUIRE_ENGINE(engine);
    *entry = bell_pool_get(&engine->clips.pool, clip.id);
    return *entry ? BELL_OK : bell_fail_stale(engine, "clip", clip.id);
}

bell_result bell_clip_resolve(bell_engine *engine, bell_clip clip, clip_record **record) {
    clip_entry *entry;
    BELL_TRY(bell_clip_resolve_entry(engine, clip, &entry));
    *record = entry->record;
    return BELL_OK;
}

clip_entry *bell_clip_named(const bell_engine *engine, const char *name) {
    const clip_store *store = &engine->clips;
    return name ? bell_pool_get(&store->pool, bell_table_get(&store->names, BELL_NAME_KEY(name))) : NULL;
}

bool bell_clip_exists(const bell_engine *engine, const char *name) {
    return engine && name && bell_clip_named(engine, name);
}

size_t bell_list_clips(const bell_engine *engine, bell_clip *clips, size_t capacity) {
    if (!engine)
        return 0;
    const handle_pool *pool = &engine->clips.pool;
    for (size_t index = 0, written = 0; clips && index < pool->entries.count && written < capacity; index++) {
        const clip_entry *entry = pool->entries.items[index].item;
        if (entry)
            clips[written++] = entry->record->handle;
    }
    return pool->live_count;
}

bell_result bell_clip_find(bell_engine *engine, const char *name, bell_clip *clip) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_given(&engine->error, "clip", clip));
    clip->id = 0;
    BELL_TRY(bell_check_given(&engine->error, "name", name));
    clip->id = bell_table_get(&engine->clips.names, BELL_NAME_KEY(name));
    if (clip->id)
        return BELL_OK;
    const char *nearest = bell_table_nearest(&engine->clips.names, &engine->allocator, name);
    if (!nearest)
        return BELL_FAIL(&engine->error, BELL_ERROR_NOT_FOUND, "Load it first.",
                         "there is no clip \"%s\", nor any other with a name", name);
    return BELL_FAIL(&engine->error, BELL_ERROR_NOT_FOUND, "Check the spelling, or load it first.",
                     "there is no clip \"%s\"; the nearest is \"%s\"", name, nearest);
}

void bell_clip_drop(bell_engine *engine, clip_record *clip) {
    BELL_ASSERT(clip->reference_count);
    if (--clip->reference_count)
        return;
    bell_content_drop(engine, clip->content);
    bell_added_markers_drop(engine, clip->added_markers);
    bell_free(&engine->allocator, clip->merged_markers);
    bell_free(&engine->allocator, clip);
}

// Drops an entry's reference to a record, which may be NULL. A load in progress is given up, even if voices
// are waiting for it.
static void abandon(bell_engine *engine, clip_record *clip) {
    if (!clip)
        return;
    if (clip->source_kind == WIRE_SOURCE_PUSHED)
        bell_push_mark_end(clip->content);
    if (clip->state == CLIP_LOADING) {
        clip->state = CLIP_VOID;
        bell_content_drop(engine, clip->content);
        clip->content = NULL;
    }
    bell_clip_drop(engine, clip);
}

void bell_clip_settle(bell_engine *engine, clip_entry *entry) {
    clip_record *clip = entry->record;
    clip_content *content = clip->content;
    if (clip->state != CLIP_LOADING || content->state == CLIP_LOADING)
        return;
    const clip_data *data = &content->data;
    engine->clips.generation++;
    clip->is_unopened = false;
    clip->state = content->state;
    clip->error = content->error;
    clip->source_kind = content->kind;
    clip->is_encoded = content->copy != NULL;
    clip->rate = data->rate;
    clip->channel_count = data->channel_count;
    clip->speaker_mask = data->speaker_mask;
    clip->frame_count = data->frame_count;
    clip->sample_format = data->sample_format;
    clip->resource = content->resource;
    if (data->loop_count)
        clip->loop = (loop_span){data->loops[0].start_frame, data->loops[0].end_frame, data->loops[0].mode};
    if (clip->state == CLIP_VOID && entry->fallback) {
        entry->record = entry->fallback;
        entry->fallback = clip;
        entry->failure = bell_content_share(content);
    }
    abandon(engine, entry->fallback);
    entry->fallback = NULL;
}

const bell_error *bell_clip_error(const clip_entry *entry) {
    return entry->failure ? entry->failure->error : entry->record->error;
}

// Allocates a record, and makes room for one more entry in the `awaited` list.
static bell_result reserve_record(bell_engine *engine, clip_record **record) {
    clip_store *store = &engine->clips;
    *record = BELL_RESERVE(&engine->allocator, store->awaited, store->awaited.count + 1)
                  ? bell_allocate_record(&engine->allocator, sizeof **record)
                  : NULL;
    return *record ? BELL_OK : BELL_FAIL_MEMORY(&engine->error, "a clip");
}

void bell_clip_await(bell_engine *engine, clip_entry *entry) {
    BELL_ASSERT(engine->clips.awaited.count < engine->clips.awaited.capacity);
    entry->record->is_unopened = false;
    if (entry->record->content->state == CLIP_LOADING && !entry->is_awaited) {
        entry->is_awaited = true;
        engine->clips.awaited.items[engine->clips.awaited.count++] = entry->record->handle;
    }
}

static void install(bell_engine *engine, clip_entry *entry, bell_clip handle, clip_record *record,
                    clip_content *content) {
    *record = (clip_record){
        .handle = handle,
        .reference_count = 1,
        .state = CLIP_LOADING,
        .source_kind = content->kind,
        .content = bell_content_share(content),
        .is_unopened = true,
        .added_markers = bell_added_markers_share(entry->record ? entry->record->added_markers : NULL)};
    if (entry->record && entry->record->state == CLIP_READY)
        entry->fallback = entry->record;
    else
        abandon(engine, entry->record);
    entry->record = record;
    if (content->is_unopened) {
        // There is no load to fall back from.
        abandon(engine, entry->fallback);
        entry->fallback = NULL;
    } else {
        bell_clip_await(engine, entry);
    }
}

bell_result bell_clip_replace(bell_engine *engine, clip_entry *entry, clip_content *content) {
    if (entry->record->content != content || (entry->record->is_unopened && !content->is_unopened)) {
        clip_record *record;
        BELL_TRY(reserve_record(engine, &record));
        install(engine, entry, entry->record->handle, record, content);
        engine->clips.generation++;
    }
    bell_content_drop(engine, entry->failure);
    entry->failure = NULL;
    bell_clip_settle(engine, entry);
    return BELL_OK;
}

bell_result bell_clip_check_room(bell_engine *engine, const clip_entry *entry) {
    if (entry && entry->hold_count == UINT32_MAX)
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, "Release it once for each load.",
                         "the clip has %u holds", entry->hold_count);
    if (!entry && engine->clips.pool.live_count >= engine->options.max_clips)
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, "Release other clips, or raise max_clips.",
                         "max_clips is %u, and there are that many", engine->options.max_clips);
    return BELL_OK;
}

static bell_result add_entry(bell_engine *engine, const char *name, clip_content *content,
                             clip_entry **added) {
    clip_store *store = &engine->clips;
    clip_record *record;
    BELL_TRY(reserve_record(engine, &record));
    const size_t name_bytes = strlen(name);
    clip_entry *entry = bell_allocate_record(&engine->allocator, sizeof *entry + name_bytes + 1);
    if (!entry || !bell_pool_reserve(&store->pool, &engine->allocator, 1) ||
        !bell_table_reserve(&store->names, &engine->allocator, name_bytes > 0)) {
        bell_free(&engine->allocator, entry);
        bell_free(&engine->allocator, record);
        return BELL_FAIL_MEMORY(&engine->error, "a clip");
    }
    memcpy(entry->name, name, name_bytes + 1);
    const bell_clip handle = {bell_pool_add(&store->pool, entry)};
    entry->owns_name = name_bytes && !bell_clip_named(engine, name);
    if (entry->owns_name)
        bell_table_put(&store->names, entry->name, name_bytes, handle.id);
    install(engine, entry, handle, record, content);
    bell_clip_settle(engine, entry);
    *added = entry;
    return BELL_OK;
}

bell_result bell_clip_publish(bell_engine *engine, clip_entry *entry, const char *name, clip_content *content,
                              bell_clip *clip) {
    BELL_TRY(bell_clip_check_room(engine, entry));
    BELL_TRY(entry ? bell_clip_replace(engine, entry, content)
                   : add_entry(engine, name ? name : "", content, &entry));
    entry->hold_count++;
    *clip = entry->record->handle;
    return BELL_OK;
}

bell_result bell_clip_hold(bell_engine *engine, bell_clip clip) {
    clip_entry *entry;
    BELL_TRY(bell_clip_resolve_entry(engine, clip, &entry));
    BELL_TRY(bell_clip_check_room(engine, entry));
    entry->hold_count++;
    return BELL_OK;
}

static void remove_entry(bell_engine *engine, clip_entry *entry) {
    bell_pool_remove(&engine->clips.pool, entry->record->handle.id);
    engine->clips.generation++;
    if (entry->owns_name)
        bell_table_remove(&engine->clips.names, BELL_NAME_KEY(entry->name));
    abandon(engine, entry->record);
    abandon(engine, entry->fallback);
    bell_content_drop(engine, entry->failure);
    if (!entry->is_announced)
        bell_free(&engine->allocator, entry);
}

bell_result bell_clip_release(bell_engine *engine, bell_clip clip) {
    clip_entry *entry;
    BELL_TRY(bell_clip_resolve_entry(engine, clip, &entry));
    BELL_ASSERT(entry->hold_count);
    if (!--entry->hold_count)
        remove_entry(engine, entry);
    return BELL_OK;
}

static void announce(bell_engine *engine, clip_entry *entry) {
    // A handler may release or reload the clip, so the error is copied: later handlers must still be able to
    // read it.
    const bell_error *failure = bell_clip_error(entry);
    const bell_error error = failure ? *failure : (bell_error){0};
    entry->is_awaited = false;
    entry->is_announced = true;
    bell_events_fire(engine, &(bell_event){.kind = failure ? BELL_EVENT_CLIP_FAILED : BELL_EVENT_CLIP_LOADED,
                                           .clip = entry->record->handle,
                                           .name = entry->name,
                                           .error = failure ? &error : NULL});
    entry->is_announced = false;
    if (!entry->hold_count)
        bell_free(&engine->allocator, entry);
}

void bell_clips_advance(bell_engine *engine) {
    clip_store *store = &engine->clips;
    bell_jobs_collect(engine);
    // What a handler loads is announced in a later update, so a retry that fails at once cannot spin.
    const uint32_t due_count = store->awaited.count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < store->awaited.count; i++) {
        clip_entry *entry = bell_pool_get(&store->pool, store->awaited.items[i].id);
        if (!entry)
            continue;
        bell_clip_settle(engine, entry);
        if (entry->record->is_unopened)
            entry->is_awaited = false;
        else if (i >= due_count || entry->record->state == CLIP_LOADING)
            store->awaited.items[kept++] = store->awaited.items[i];
        else
            announce(engine, entry);
    }
    store->awaited.count = kept;
}

void bell_clips_destroy(bell_engine *engine) {
    clip_store *store = &engine->clips;
    for (uint32_t index = 0; index < store->pool.entries.count; index++)
        if (store->pool.entries.items[index].item)
            remove_entry(engine, store->pool.entries.items[index].item);
    bell_jobs_collect(engine);
    bell_pool_free(&store->pool, &engine->allocator);
    bell_table_free(&store->names, &engine->allocator);
    bell_table_free(&store->contents, &engine->allocator);
    bell_free(&engine->allocator, store->awaited.items);
    bell_free(&engine->allocator, store->jobs.items);
}
