// Decides what a load shares, what it replaces and what it must decode.
#include "control/clips/load.h"

#include "control/clips/preload.h"
#include "control/engine.h"
#include "options/tables.h"

void bell_clip_options_init(bell_clip_options *options, size_t size) {
    bell_options_fill(&bell_clip_table, options, size);
}

static bell_result read_options(bell_engine *engine, const bell_clip_options *given,
                                bell_clip_options *options) {
    BELL_TRY(bell_options_read(&bell_clip_table, options, given, &engine->error));
    if (options->stream && options->edit)
        return BELL_FAIL(&engine->error, BELL_ERROR_ARGUMENT, "Edit the file, or load it into memory.",
                         "a stream cannot have an editor");
    if ((options->stream || options->storage == BELL_STORAGE_ENCODED) && !engine->clips.host)
        return BELL_FAIL(&engine->error, BELL_ERROR_UNSUPPORTED, "Load it into memory.",
                         "this host cannot stream");
    return BELL_OK;
}

bell_result bell_clip_begin_load(bell_engine *engine, const bell_clip_options *given,
                                 bell_clip_options *options, bell_clip *clip) {
    if (clip)
        clip->id = 0;
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_given(&engine->error, "clip", clip));
    return read_options(engine, given, options);
}

static bell_result fail_with(bell_engine *engine, const bell_error *error) {
    engine->error = *error;
    return error->code;
}

// Gets content ready to be listed. That from a preload has already loaded or failed.
static bell_result begin(bell_engine *engine, clip_content *content, bool in_background) {
    clip_origin *origin = content->origin;
    if (!bell_table_reserve(&engine->clips.contents, &engine->allocator, 1))
        return BELL_FAIL_MEMORY(&engine->error, "a clip");
    if (content->state != CLIP_LOADING)
        return content->error ? fail_with(engine, content->error) : BELL_OK;
    // A blocking load into memory drops its copy of the file before it returns, so that is not charged to the
    // budget.
    if (!origin->is_paid_for && (in_background || content->mode.is_stream || content->is_unopened)) {
        BELL_TRY(bell_budget_take(engine, origin->held_bytes, "a copy of the file", &engine->error));
        origin->is_paid_for = true;
    }
    if (content->is_unopened)
        return BELL_OK;
    BELL_TRY(bell_job_begin(engine, content, in_background));
    return content->error ? fail_with(engine, content->error) : BELL_OK;
}

// With no name, a load may join a clip of the same key, but never replaces another.
static clip_entry *nameless_entry(const bell_engine *engine, const clip_content *wanted,
                                  const clip_content *listed) {
    clip_entry *candidates[2] = {bell_clip_named(engine, wanted->origin->label),
                                 listed ? bell_pool_get(&engine->clips.pool, listed->nameless_handle.id)
                                        : NULL};
    for (size_t i = 0; i < 2; i++)
        if (candidates[i] && bell_content_matches(candidates[i]->record->content, wanted))
            return candidates[i];
    return NULL;
}

// Whether a load can share this content. A job that has failed but is not yet collected is collected first,
// so that the file is tried again.
static bool can_share(bell_engine *engine, clip_content *content, const clip_content *wanted) {
    if (!bell_content_matches(content, wanted) || (content->is_unopened && !wanted->is_unopened))
        return false;
    // A browser could not wait for a recipe that another job is rendering.
    if (content->job && wanted->origin->make)
        return false;
    if (content->job && content->job->is_done && content->job->error.code != BELL_OK)
        (void)bell_job_wait(engine, content);
    return content->state != CLIP_VOID;
}

static bell_result load(bell_engine *engine, clip_content *wanted, const bell_clip_options *options,
                        bell_clip *clip) {
    if (bell_is_rehearsing(&engine->clips))
        return bell_preload_note_clip(engine, wanted, options);
    clip_content *listed = bell_content_find(engine, wanted);
    clip_entry *entry = options->name          ? bell_clip_named(engine, options->name)
                        : wanted->origin->make ? NULL
                                               : nameless_entry(engine, wanted, listed);
    BELL_TRY(bell_clip_check_room(engine, entry));
    clip_content *own = entry ? entry->record->content : NULL;
    clip_content *content = own && can_share(engine, own, wanted)         ? own
                            : listed && can_share(engine, listed, wanted) ? listed
                                                                          : wanted;
    clip_content *preloaded =
        content->state == CLIP_READY || options->background ? NULL : bell_preload_find(engine, wanted);
    const bool is_new = preloaded || content == wanted;
    const char *name = options->name ? options->name : wanted->origin->label;
    if (is_new) {
        content = preloaded ? preloaded : wanted;
        content->nameless_handle = listed ? listed->nameless_handle : (bell_clip){0};
        BELL_TRY(begin(engine, content, options->background));
    } else if (!options->background && !options->on_demand &&
               !(engine->clips.may_defer && content->job && content->job->is_deferred)) {
        BELL_TRY(bell_job_wait(engine, content));
        if (content->error)
            return fail_with(engine, content->error);
    }
    BELL_TRY(bell_clip_publish(engine, entry, name, content, clip));
    if (is_new)
        bell_content_list(engine, content);
    if (!options->name)
        content->nameless_handle = *clip;
    return BELL_OK;
}

// An encoded clip becomes a stream only once its load has shown that to be worth it.
static bell_result create_content(bell_engine *engine, clip_origin *origin, load_mode mode,
                                  clip_content **made) {
    return bell_content_create(engine, mode.is_stream ? WIRE_SOURCE_WINDOWS : WIRE_SOURCE_SAMPLES, origin,
                               mode, made);
}

static bell_result load_with(bell_engine *engine, clip_origin *origin, const bell_clip_options *given,
                             bell_clip *clip) {
    bell_clip_options options;
    BELL_TRY(bell_clip_begin_load(engine, given, &options, clip));
    clip_content *wanted;
    BELL_TRY(create_content(engine, origin, bell_load_mode(&options), &wanted));
    wanted->is_unopened = options.on_demand;
    const bell_result result = load(engine, wanted, &options, clip);
    bell_content_drop(engine, wanted);
    return result;
}

bell_result bell_clip_load_origin(bell_engine *engine, clip_origin *origin, const bell_clip_options *options,
                                  bell_clip *clip) {
    origin->reference_count = 1;
    origin->is_paid_for = false;
    const bell_result result = load_with(engine, origin, options, clip);
    bell_origin_drop(engine, origin);
    return result;
}

// A call that fails changes nothing, so the next demand tries again.
static bell_result open_content(bell_engine *engine, clip_content *content, bool blocks) {
    BELL_TRY(bell_job_begin(engine, content, !blocks));
    if (!content->error)
        return BELL_OK;
    const bell_result result = fail_with(engine, content->error);
    bell_free(&engine->allocator, content->error);
    content->error = NULL;
    content->state = CLIP_LOADING;
    content->is_unopened = true;
    return result;
}

static bell_result open_entry(bell_engine *engine, clip_entry *entry, bool blocks) {
    clip_store *store = &engine->clips;
    clip_content *content = entry->record->content;
    if (!entry->record->is_unopened)
        return BELL_OK;
    if (!BELL_RESERVE(&engine->allocator, store->awaited, store->awaited.count + 1))
        return BELL_FAIL_MEMORY(&engine->error, "a clip");
    // Another clip that shares the content may have opened it.
    if (content->is_unopened)
        BELL_TRY(open_content(engine, content, blocks));
    bell_clip_await(engine, entry);
    bell_clip_settle(engine, entry);
    return BELL_OK;
}

bell_result bell_clip_open(bell_engine *engine, bell_clip clip) {
    clip_entry *entry;
    BELL_TRY(bell_clip_resolve_entry(engine, clip, &entry));
    BELL_TRY(open_entry(engine, entry, engine->clips.opens_at_once));
    return entry->record->error ? fail_with(engine, entry->record->error) : BELL_OK;
}

bell_result bell_clip_reload(bell_engine *engine, bell_clip clip, bool background) {
    clip_entry *entry;
    BELL_TRY(bell_clip_resolve_entry(engine, clip, &entry));
    const clip_content *old = entry->failure ? entry->failure : entry->record->content;
    if (!old->origin || old->origin->make)
        return BELL_FAIL(&engine->error, BELL_ERROR_STATE, "Load the new content under the clip's name.",
                         "the clip has no file to read again");
    clip_content *content = bell_preload_find(engine, old);
    if (content && engine->clips.preload->rereads)
        bell_content_share(content);
    else
        BELL_TRY(create_content(engine, old->origin, old->mode, &content));
    content->nameless_handle = old->nameless_handle;
    bell_result result = begin(engine, content, background);
    if (result == BELL_OK)
        result = bell_clip_replace(engine, entry, content);
    if (result == BELL_OK)
        bell_content_list(engine, content);
    bell_content_drop(engine, content);
    return result;
}

bell_result bell_clips_wait(bell_engine *engine, const bell_clip *clips, size_t count) {
    BELL_REQUIRE_ENGINE(engine);
    if (count)
        BELL_TRY(bell_check_given(&engine->error, "clips", clips));
    clip_entry *entry;
    for (size_t i = 0; i < count; i++)
        BELL_TRY(bell_clip_resolve_entry(engine, clips[i], &entry));
    const bell_error *first_error = NULL;
    for (size_t i = 0; i < count; i++) {
        entry = bell_pool_get(&engine->clips.pool, clips[i].id);
        BELL_TRY(open_entry(engine, entry, true));
        BELL_TRY(bell_job_wait(engine, entry->record->content));
        bell_clip_settle(engine, entry);
        first_error = first_error ? first_error : bell_clip_error(entry);
    }
    return first_error ? fail_with(engine, first_error) : BELL_OK;
}

// A blocking load has no event.
static void cancel_events(bell_engine *engine, uint32_t kept_count) {
    clip_store *store = &engine->clips;
    while (store->awaited.count > kept_count) {
        clip_entry *entry = bell_pool_get(&store->pool, store->awaited.items[store->awaited.count - 1].id);
        if (entry && entry->record->state == CLIP_LOADING)
            return;
        if (entry)
            entry->is_awaited = false;
        store->awaited.count--;
    }
}

bell_result bell_clips_load_with(bell_engine *engine, path_loader *load_path, const char *const *paths,
                                 size_t count, const bell_clip_options *given, bell_clip *clips) {
    for (size_t i = 0; clips && i < count; i++)
        clips[i].id = 0;
    BELL_REQUIRE_ENGINE(engine);
    bell_clip_options options;
    BELL_TRY(read_options(engine, given, &options));
    if (options.name)
        return BELL_FAIL(&engine->error, BELL_ERROR_ARGUMENT, "Load named clips one by one.",
                         "a batch cannot have a name");
    if (!count)
        return BELL_OK;
    BELL_TRY(bell_check_given(&engine->error, "paths", paths));
    BELL_TRY(bell_check_given(&engine->error, "clips", clips));

    const bool blocks = !options.background && !options.on_demand;
    const uint32_t awaited_count = engine->clips.awaited.count;
    options.background = true;
    bell_result result = BELL_OK;
    for (size_t i = 0; i < count && result == BELL_OK; i++)
        result = load_path(engine, paths[i], &options, &clips[i]);
    if (result == BELL_OK && blocks)
        result = bell_clips_wait(engine, clips, count);
    for (size_t i = 0; result != BELL_OK && i < count && clips[i].id; i++) {
        (void)bell_clip_release(engine, clips[i]);
        clips[i].id = 0;
    }
    if (blocks)
        cancel_events(engine, awaited_count);
    return result;
}
