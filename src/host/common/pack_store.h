// An open pack: its index, and the folder or URL that its files come from.
#ifndef BELL_HOST_COMMON_PACK_STORE_H
#define BELL_HOST_COMMON_PACK_STORE_H

#include "asset/io/origin.h"
#include "host/common/pack_index.h"

typedef struct pack_store pack_store;

/// Reads the index. The caller holds the store.
bell_result bell_pack_store_open(bell_engine *engine, const char *folder, pack_store **opened);

/// Gives up the caller's hold. The store lasts until its origins have closed too.
void bell_pack_store_release(pack_store *store);

/// Valid as long as the store.
const pack_index *bell_pack_store_index(const pack_store *store);

/// Makes an origin whose sources are an asset's artifact, checked.
bell_result bell_pack_store_origin(pack_store *store, const pack_asset *asset, clip_origin **origin,
                                   bell_error *error);

#endif
