// Gives cues their takes from files, in a folder or on a list.
#include "host/host.h"

#include "base/sized.h"
#include "host/common/take_files.h"
#include "options/tables.h"

#include <bellcote/take.h>

// The takes that have been loaded for one cue, which is kept alive in case a handler removes it.
typedef struct gathering {
    cue_record *cue;
    BELL_ARRAY(bell_clip) takes;
} gathering;

typedef struct take_loader {
    bell_engine *engine;
    bell_clip_options clip_options;
    gathering *gatherings;
} take_loader;

typedef struct take_finder {
    const char *const *cues;
    bell_take_visitor *visit;
    void *user;
} take_finder;

void bell_take_options_init(bell_take_options *options, size_t size) {
    bell_options_fill(&bell_take_table, options, size);
}

static void tell_visitor(void *user, size_t cue, const char *path, const bell_error *near_miss) {
    const take_finder *finder = user;
    finder->visit(finder->cues[cue], path, near_miss, finder->user);
}

bell_result bell_takes_find(bell_engine *engine, const bell_take_options *given, const char *const *cues,
                            size_t cue_count, bell_take_visitor *visit, void *user) {
    BELL_REQUIRE_ENGINE(engine);
    bell_take_options options;
    BELL_TRY(bell_options_read(&bell_take_table, &options, given, &engine->error));
    BELL_TRY(bell_check_range(&engine->error, "cue_count", (double)cue_count, 0, BELL_INDEX_LIMIT));
    if (!visit)
        return BELL_FAIL(&engine->error, BELL_ERROR_ARGUMENT, NULL, "visit is NULL");
    for (size_t i = 0; i < cue_count; i++)
        BELL_TRY(bell_check_name(&engine->error, "the cue's name", cues ? cues[i] : NULL));
    take_finder finder = {cues, visit, user};
    return bell_takes_search(
        engine, &options,
        (take_search){.cues = cues, .cue_count = cue_count, .handle = tell_visitor, .user = &finder});
}

static void announce_skip(bell_engine *engine, const cue_record *cue, const bell_error *cause) {
    const bell_error error = *cause;
    bell_events_fire(engine,
                     &(bell_event){.kind = BELL_EVENT_TAKE_SKIPPED, .name = cue->name, .error = &error});
}

static bell_result gather(const take_loader *loader, gathering *found, const char *path) {
    bell_engine *engine = loader->engine;
    if (found->takes.count == BELL_MAX_TAKES)
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, NULL, "%.300s: a cue has at most %d takes", path,
                         BELL_MAX_TAKES);
    if (!BELL_RESERVE(&engine->allocator, found->takes, found->takes.count + 1))
        return BELL_FAIL_MEMORY(&engine->error, "takes");
    BELL_TRY(bell_clip_load(engine, path, &loader->clip_options, &found->takes.items[found->takes.count]));
    found->takes.count++;
    return BELL_OK;
}

static void load_take(void *user, size_t cue, const char *path, const bell_error *near_miss) {
    const take_loader *loader = user;
    gathering *found = &loader->gatherings[cue];
    if (found->cue->tree)
        return;
    if (near_miss || gather(loader, found, path) != BELL_OK)
        announce_skip(loader->engine, found->cue, near_miss ? near_miss : &loader->engine->error);
}

static void hand_over(bell_engine *engine, gathering *found) {
    if (found->takes.count && bell_cue_get(engine, found->cue->name) == found->cue &&
        bell_cue_set_takes(engine, found->cue, found->takes.items, found->takes.count) != BELL_OK)
        announce_skip(engine, found->cue, &engine->error);
    for (uint32_t i = 0; i < found->takes.count; i++)
        (void)bell_clip_release(engine, found->takes.items[i]);
    bell_free(&engine->allocator, found->takes.items);
    bell_cue_drop(engine, found->cue);
}

static bell_result load_for_all(take_loader *loader, const bell_take_options *options, const char **names,
                                size_t count) {
    bell_engine *engine = loader->engine;
    bell_list_cues(engine, names, count);
    for (size_t i = 0; i < count; i++) {
        loader->gatherings[i].cue = bell_cue_get(engine, names[i]);
        loader->gatherings[i].cue->reference_count++;
    }
    const bell_result result = bell_takes_search(
        engine, options,
        (take_search){.cues = names, .cue_count = count, .handle = load_take, .user = loader});
    for (size_t i = 0; i < count; i++)
        hand_over(engine, &loader->gatherings[i]);
    return result;
}

bell_result bell_takes_load(bell_engine *engine, const bell_take_options *given) {
    BELL_REQUIRE_ENGINE(engine);
    bell_take_options options;
    BELL_TRY(bell_options_read(&bell_take_table, &options, given, &engine->error));
    const size_t count = bell_list_cues(engine, NULL, 0);
    const char **names = bell_allocate_zeroed(&engine->allocator, count + 1, sizeof *names);
    take_loader loader = {engine, bell_clip_defaults(),
                          bell_allocate_zeroed(&engine->allocator, count + 1, sizeof(gathering))};
    loader.clip_options.background = options.background;
    loader.clip_options.storage = options.storage;
    loader.clip_options.edit = options.clean ? bell_take_clean : NULL;
    const bell_result result = names && loader.gatherings ? load_for_all(&loader, &options, names, count)
                                                          : BELL_FAIL_MEMORY(&engine->error, "takes");
    bell_free(&engine->allocator, loader.gatherings);
    bell_free(&engine->allocator, names);
    return result;
}

bell_result bell_cue_declare_file(bell_engine *engine, const char *name, const char *path,
                                  const bell_cue_options *given) {
    BELL_REQUIRE_ENGINE(engine);
    bell_cue_options options = bell_cue_defaults();
    bell_clip clip;
    BELL_TRY(bell_check_name(&engine->error, "the cue's name", name));
    BELL_TRY(bell_sized_read(&options, given, "bell_cue_options", &engine->error));
    BELL_TRY(bell_cue_blame(engine, name, bell_clip_load(engine, path, NULL, &clip)));
    options.takes = &clip;
    options.take_count = 1;
    const bell_result result = bell_cue_declare(engine, name, &options);
    (void)bell_clip_release(engine, clip);
    return result;
}
