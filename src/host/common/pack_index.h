// A pack's index, read from its JSON. docs/reference/packs.md describes the format.
#ifndef BELL_HOST_COMMON_PACK_INDEX_H
#define BELL_HOST_COMMON_PACK_INDEX_H

#include "asset/pack/checked_source.h"
#include "base/table.h"

#include <bellcote/pack.h>
#include <bellcote/value.h>

typedef struct pack_asset {
    bell_guid guid;
    char path[88]; ///< Made from the artifact's hash alone, so it cannot lead out of the pack.
    char *name;
    artifact_layout layout;
} pack_asset;

/// It never changes once it is read, so any thread may look at it.
typedef struct pack_index {
    pack_asset *assets;
    uint32_t version, asset_count;
    id_table numbers; ///< From a GUID to its asset's place, counted from 1.
} pack_index;

/// Copies all that it needs from `root`. A failure leaves nothing to free.
bell_result bell_pack_index_read(const bell_value *root, const bell_allocator *allocator, pack_index *index,
                                 bell_error *error);

/// Finds an asset by any spelling of its GUID.
bell_result bell_pack_index_find(const pack_index *index, const char *guid, const pack_asset **asset,
                                 bell_error *error);

/// Frees the index's own memory, and leaves it empty.
void bell_pack_index_free(pack_index *index, const bell_allocator *allocator);

#endif
