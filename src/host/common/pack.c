// Packs by handle, and their assets by GUID.
#include <bellcote/pack.h>

#include "base/sized.h"
#include "control/clips/load.h"
#include "control/clips/load_file.h"
#include "control/engine.h"
#include "host/common/pack_store.h"

#include <bellcote/kit.h>

static void close_packs(bell_engine *engine, void *state) {
    handle_pool *packs = state;
    for (uint32_t i = 0; i < packs->entries.count; i++)
        if (packs->entries.items[i].item)
            bell_pack_store_release(packs->entries.items[i].item);
    bell_pool_free(packs, &engine->allocator);
}

static const bell_kit pack_kit = {
    .size = sizeof pack_kit, .state_bytes = sizeof(handle_pool), .close = close_packs};

static bell_result resolve(bell_engine *engine, bell_pack pack, pack_store **store) {
    BELL_REQUIRE_ENGINE(engine);
    const handle_pool *packs = bell_kit_find(engine, &pack_kit);
    *store = packs ? bell_pool_get(packs, pack.id) : NULL;
    return *store ? BELL_OK : bell_fail_stale(engine, "pack", pack.id);
}

bell_result bell_pack_open(bell_engine *engine, const char *folder, bell_pack *pack) {
    if (pack)
        *pack = (bell_pack){0};
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_given(&engine->error, "pack", pack));
    BELL_TRY(bell_check_given(&engine->error, "folder", folder));
    void *packs;
    BELL_TRY(bell_kit_attach(engine, &pack_kit, &packs));
    if (!bell_pool_reserve(packs, &engine->allocator, 1))
        return BELL_FAIL_MEMORY(&engine->error, "a pack");
    pack_store *store;
    BELL_TRY(bell_pack_store_open(engine, folder, &store));
    pack->id = bell_pool_add(packs, store);
    return BELL_OK;
}

bell_result bell_pack_close(bell_engine *engine, bell_pack pack) {
    pack_store *store;
    BELL_TRY(resolve(engine, pack, &store));
    bell_pool_remove(bell_kit_find(engine, &pack_kit), pack.id);
    bell_pack_store_release(store);
    return BELL_OK;
}

static bell_result find(bell_engine *engine, bell_pack pack, const char *guid, pack_store **store,
                        const pack_asset **asset) {
    BELL_TRY(resolve(engine, pack, store));
    return bell_pack_index_find(bell_pack_store_index(*store), guid, asset, &engine->error);
}

bool bell_kit_pack_streams(bell_engine *engine, bell_pack pack, const char *guid) {
    const handle_pool *packs = engine && guid ? bell_kit_find(engine, &pack_kit) : NULL;
    const pack_store *store = packs ? bell_pool_get(packs, pack.id) : NULL;
    const pack_asset *asset;
    return store && bell_pack_index_find(bell_pack_store_index(store), guid, &asset, NULL) == BELL_OK &&
           asset->layout.window_bytes > 0;
}

bell_result bell_pack_load(bell_engine *engine, bell_pack pack, const char *guid,
                           const bell_clip_options *given, bell_clip *clip) {
    if (clip)
        *clip = (bell_clip){0};
    pack_store *store;
    const pack_asset *asset;
    BELL_TRY(find(engine, pack, guid, &store, &asset));
    BELL_TRY(bell_check_given(&engine->error, "clip", clip));
    bell_clip_options options = bell_clip_defaults();
    BELL_TRY(bell_sized_read(&options, given, "bell_clip_options", &engine->error));
    options.stream = asset->layout.window_bytes > 0;
    options.name = options.name ? options.name : asset->guid.text;
    // The artifact is read whole to check its hash, before the decoder could find that it is too long. So
    // check its size here.
    if (asset->layout.first_bytes > engine->options.max_clip_bytes)
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, "Cook it as streamed, or raise the budget.",
                         "%s: its artifact has %u bytes, which is more than max_clip_bytes", asset->name,
                         asset->layout.first_bytes);
    clip_origin *origin;
    BELL_TRY(bell_pack_store_origin(store, asset, &origin, &engine->error));
    return bell_clip_load_origin(engine, origin, &options, clip);
}

bell_result bell_pack_check(bell_engine *engine, bell_pack pack, const char *guid) {
    pack_store *store;
    const pack_asset *asset;
    clip_origin *origin;
    BELL_TRY(find(engine, pack, guid, &store, &asset));
    BELL_TRY(bell_pack_store_origin(store, asset, &origin, &engine->error));
    bell_error error;
    const bell_result result = bell_artifact_check(origin, &error);
    if (result != BELL_OK) {
        bell_error_add_subject(&error, origin->label);
        engine->error = error;
    }
    origin->close(origin);
    return result;
}

bell_result bell_pack_get_info(bell_engine *engine, bell_pack pack, bell_pack_info *out) {
    pack_store *store;
    BELL_TRY(resolve(engine, pack, &store));
    const bell_pack_info info = {sizeof info, bell_pack_store_index(store)->asset_count};
    return bell_sized_write(out, &info, "bell_pack_info", &engine->error);
}

bell_result bell_pack_get_asset(bell_engine *engine, bell_pack pack, uint32_t index, bell_asset_info *out) {
    pack_store *store;
    BELL_TRY(resolve(engine, pack, &store));
    const pack_index *contents = bell_pack_store_index(store);
    BELL_TRY(bell_check_range(&engine->error, "index", index, 0, contents->asset_count - 1.0));
    const pack_asset *asset = &contents->assets[index];
    const bell_asset_info info = {.size = sizeof info,
                                  .is_streamed = asset->layout.window_bytes > 0,
                                  .byte_count = asset->layout.byte_count,
                                  .guid = asset->guid,
                                  .name = asset->name,
                                  .path = asset->path};
    return bell_sized_write(out, &info, "bell_asset_info", &engine->error);
}
