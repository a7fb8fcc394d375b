// Notes the work that a rehearsal asks for, starts it a little at a time, and keeps its results.
#include "control/clips/preload.h"

#include "base/maths.h"
#include "control/engine.h"

enum {
    STARTS_PER_ADVANCE = 384,
    // Jobs run in order, a few at a time, so the items further on than this have seldom begun.
    PROGRESS_REACH = 16,
};

bell_result bell_kit_open_preload(bell_engine *engine, bool rereads, bell_preload **made) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_given(&engine->error, "preload", (const void *)made));
    bell_preload *preload = *made = bell_allocate_record(&engine->allocator, sizeof *preload);
    if (!preload)
        return BELL_FAIL_MEMORY(&engine->error, "a load");
    preload->next = engine->clips.preloads;
    preload->memory.allocator = &engine->allocator;
    preload->rereads = rereads;
    engine->clips.preloads = preload;
    return BELL_OK;
}

void bell_kit_close_preload(bell_engine *engine, bell_preload *preload) {
    if (!engine || !preload)
        return;
    bell_preload **link = &engine->clips.preloads;
    while (*link != preload)
        link = &(*link)->next;
    *link = preload->next;
    if (engine->clips.preload == preload)
        engine->clips.preload = NULL;
    for (uint32_t i = 0; i < preload->items.count; i++)
        bell_content_drop(engine, preload->items.items[i].content);
    bell_free(&engine->allocator, preload->items.items);
    bell_table_free(&preload->numbers, &engine->allocator);
    bell_table_free(&preload->names, &engine->allocator);
    bell_arena_free(&preload->memory);
    bell_free(&engine->allocator, preload);
}

void bell_kit_use_preload(bell_engine *engine, bell_preload *preload, bool rehearses) {
    if (!engine)
        return;
    engine->clips.preload = preload;
    if (!preload)
        return;
    preload->pass++;
    preload->is_rehearsing = rehearses;
    preload->lacks_answers = preload->lacks_samples = false;
}

static preload_item *item_in(const bell_preload *preload, const id_table *table, const void *key,
                             size_t key_bytes) {
    const uint64_t number = bell_table_get(table, key, key_bytes);
    return number ? &preload->items.items[number - 1] : NULL;
}

preload_item *bell_preload_item(const bell_engine *engine, const void *key, size_t key_bytes) {
    const bell_preload *preload = engine->clips.preload;
    return preload ? item_in(preload, &preload->numbers, key, key_bytes) : NULL;
}

clip_content *bell_preload_find(const bell_engine *engine, const clip_content *like) {
    const preload_item *item = bell_preload_item(engine, CONTENT_KEY(like));
    return item && item->content->state != CLIP_LOADING ? item->content : NULL;
}

static preload_item *append(bell_engine *engine, clip_content *content) {
    bell_preload *preload = engine->clips.preload;
    if (!BELL_RESERVE(&engine->allocator, preload->items, preload->items.count + 1) ||
        !bell_table_reserve(&preload->numbers, &engine->allocator, 1)) {
        preload->lacks_memory = true;
        return NULL;
    }
    preload_item *item = &preload->items.items[preload->items.count++];
    *item = (preload_item){.content = bell_content_share(content)};
    return item;
}

static preload_item *note(bell_engine *engine, clip_content *wanted) {
    bell_preload *preload = engine->clips.preload;
    preload_item *item = bell_preload_item(engine, CONTENT_KEY(wanted));
    if (!item && (item = append(engine, wanted)))
        bell_table_put(&preload->numbers, CONTENT_KEY(wanted), preload->items.count);
    return item;
}

static bell_result fail_for_now(bell_engine *engine) {
    return BELL_FAIL(&engine->error, BELL_ERROR_CANCELLED, NULL, "it is on its way");
}

// A clip that loads on demand has no work to do, unless it has been opened and is to be read again.
static bool is_left_unopened(bell_engine *engine, const clip_content *wanted) {
    if (!wanted->is_unopened)
        return false;
    const clip_content *listed = engine->clips.preload->rereads ? bell_content_find(engine, wanted) : NULL;
    return !listed || listed->is_unopened;
}

// The bytes of a file in memory may not outlast the call.
bell_result bell_preload_note_clip(bell_engine *engine, clip_content *wanted,
                                   const bell_clip_options *options) {
    bell_preload *preload = engine->clips.preload;
    const bool has_work =
        !options->background && !wanted->origin->held_bytes && !is_left_unopened(engine, wanted);
    const preload_item *item = has_work ? note(engine, wanted) : NULL;
    if (item && options->name) {
        const size_t name_bytes = strlen(options->name);
        char *name = bell_arena_take(&preload->memory, name_bytes + 1, 1);
        if (name && bell_table_reserve(&preload->names, &engine->allocator, 1))
            bell_table_put(&preload->names, memcpy(name, options->name, name_bytes + 1), name_bytes,
                           (uint64_t)(item - preload->items.items) + 1);
        else
            preload->lacks_memory = true;
    }
    return fail_for_now(engine);
}

preload_item *bell_preload_note_work(bell_engine *engine, clip_origin *origin) {
    clip_content *wanted;
    preload_item *item = NULL;
    origin->reference_count = 1;
    if (bell_content_create(engine, WIRE_SOURCE_SAMPLES, origin, (load_mode){0}, &wanted) == BELL_OK)
        item = note(engine, wanted);
    engine->clips.preload->lacks_memory |= !item;
    bell_content_drop(engine, wanted);
    bell_origin_drop(engine, origin);
    return item;
}

clip_content *bell_preload_hold_named(bell_engine *engine, const char *name) {
    const bell_preload *preload = engine->clips.preload;
    const preload_item *item = item_in(preload, &preload->names, BELL_NAME_KEY(name));
    const clip_entry *entry = bell_clip_named(engine, name);
    clip_content *content = item    ? bell_content_find(engine, item->content)
                            : entry ? entry->record->content
                                    : NULL;
    if (item && (!content || content == item->content || content->state != CLIP_READY))
        return item->content;
    return content && content->state == CLIP_READY && append(engine, content) ? content : NULL;
}

static bell_result run_here(bell_engine *engine, clip_origin *wanted, clip_origin **made) {
    load_job job = {.engine = engine, .origin = wanted};
    wanted->reference_count = 1;
    const bell_result result = wanted->make(wanted, &job);
    if (result == BELL_OK) {
        *made = wanted;
        return BELL_OK;
    }
    engine->error = job.error;
    bell_origin_drop(engine, wanted);
    return result;
}

bell_result bell_preload_obtain(bell_engine *engine, clip_origin *wanted, clip_origin **made) {
    bell_preload *preload = engine->clips.preload;
    if (!preload)
        return run_here(engine, wanted, made);
    const preload_item *item = bell_preload_note_work(engine, wanted);
    if (!item)
        return BELL_FAIL_MEMORY(&engine->error, "a load");
    // It goes ahead of the clips, since its answer may bring more of them.
    clip_content *content = item->content;
    if (bell_content_is_unstarted(content))
        BELL_TRY(bell_job_begin(engine, content, preload->is_rehearsing));
    if (!preload->is_rehearsing)
        BELL_TRY(bell_job_wait(engine, content));
    if (content->job) {
        preload->lacks_answers = true;
        return fail_for_now(engine);
    }
    if (content->error) {
        engine->error = *content->error;
        return engine->error.code;
    }
    *made = content->origin;
    content->origin->reference_count++;
    return BELL_OK;
}

// Content is listed as it starts, so that no other load decodes it a second time. An effect's state is not,
// since it serves one bus.
static bell_result start(bell_engine *engine, bell_preload *preload, preload_item *item) {
    clip_content *content = item->content;
    if (!bell_content_is_unstarted(content))
        return BELL_OK;
    const bool is_shared = !item->claimed_pass && (!preload->rereads || content->origin->make);
    clip_content *listed = is_shared ? bell_content_find(engine, content) : NULL;
    if (listed && listed->state != CLIP_VOID && !listed->is_unopened) {
        bell_table_put(&preload->numbers, CONTENT_KEY(listed), (uint64_t)(item - preload->items.items) + 1);
        item->content = bell_content_share(listed);
        bell_content_drop(engine, content);
        return BELL_OK;
    }
    if (!bell_table_reserve(&engine->clips.contents, &engine->allocator, 1))
        return BELL_FAIL_MEMORY(&engine->error, "a load");
    BELL_TRY(bell_job_begin(engine, content, true));
    if (is_shared && !listed)
        bell_content_list(engine, content);
    return BELL_OK;
}

static bell_result await_answers(bell_engine *engine, bell_preload *preload, bool waits,
                                 bell_preload_state *state) {
    *state = BELL_PRELOAD_INCOMPLETE;
    for (uint32_t i = preload->done_count; i < preload->items.count; i++) {
        clip_content *content = preload->items.items[i].content;
        if (waits)
            BELL_TRY(bell_job_wait(engine, content));
        if (content->job)
            *state = BELL_PRELOAD_WORKING;
    }
    return BELL_OK;
}

static void measure(bell_preload *preload) {
    const uint32_t end = bell_min32(preload->done_count + PROGRESS_REACH, preload->started_count);
    float sum = (float)preload->done_count;
    for (uint32_t i = preload->done_count; i < end; i++) {
        const load_job *job = preload->items.items[i].content->job;
        sum += job ? job->progress : 1;
    }
    preload->progress = preload->items.count ? sum / (float)preload->items.count : 1;
}

bell_result bell_kit_advance_preload(bell_engine *engine, bell_preload *preload, bool waits,
                                     bell_preload_state *state) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_given(&engine->error, "preload", preload));
    BELL_TRY(bell_check_given(&engine->error, "state", state));
    if (preload->lacks_memory)
        return BELL_FAIL_MEMORY(&engine->error, "a load");
    if (preload->lacks_answers)
        return await_answers(engine, preload, waits, state);

    const uint32_t count = preload->items.count, first = preload->started_count;
    const uint32_t end = waits ? count : bell_min32(first + STARTS_PER_ADVANCE, count);
    for (; preload->started_count < end; preload->started_count++)
        BELL_TRY(start(engine, preload, &preload->items.items[preload->started_count]));
    for (; preload->done_count < end; preload->done_count++) {
        clip_content *content = preload->items.items[preload->done_count].content;
        if (waits)
            BELL_TRY(bell_job_wait(engine, content));
        if (content->job)
            break;
    }
    measure(preload);
    *state = first < end && !waits         ? BELL_PRELOAD_STARTING
             : preload->done_count < count ? BELL_PRELOAD_WORKING
             : preload->lacks_samples      ? BELL_PRELOAD_INCOMPLETE
                                           : BELL_PRELOAD_READY;
    return BELL_OK;
}

float bell_kit_get_preload_progress(const bell_preload *preload) {
    return preload ? preload->progress : 0;
}
