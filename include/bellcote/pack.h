// Packs: folders of cooked audio, whose assets are loaded by GUID and checked against their hashes.
//
// `bellcote cook` turns each source file into one artifact, the file that ships, and writes an index of them.
// Compressed sources stay compressed, and others can be encoded to Opus or FLAC on the way.
// Since the game names an asset by its GUID, sources can be renamed and moved. Every byte is checked against
// a SHA-256 before it plays. That catches damage, but the index is not signed, so it does not stop someone
// who can rewrite the index. Packs need Jansson. docs/reference/packs.md describes cooking and the format.
//
// Threads: call these on the game's thread, unless a function says otherwise.
#ifndef BELLCOTE_PACK_H
#define BELLCOTE_PACK_H

#include <bellcote/clip.h>

/// The newest pack format that this version reads, and the one that it cooks.
#define BELL_PACK_VERSION 2

/// The file that makes a folder a pack.
#define BELL_PACK_INDEX "bellcote-pack.json"

/// An open pack.
typedef struct bell_pack {
    uint64_t id;
} bell_pack;

/// A GUID in its one standard spelling: 8-4-4-4-12 hexadecimal digits in lower case.
typedef struct bell_guid {
    char text[40];
} bell_guid;

/// What a pack holds.
typedef struct bell_pack_info {
    uint32_t size;
    uint32_t asset_count;
} bell_pack_info;

/// One asset of a pack.
typedef struct bell_asset_info {
    uint32_t size;
    bell_bool is_streamed;
    uint64_t byte_count; ///< Of its artifact.
    bell_guid guid;
    const char *name; ///< Its source's, for people to read. It lasts until the pack is closed.
    const char *path; ///< Its artifact's, within the pack. It lasts as long.
} bell_asset_info;

/// Reads 32 hexadecimal digits in any letter case, with or without the four dashes, and with or without
/// braces. Any thread may call it.
BELL_API bell_result bell_guid_parse(const char *text, bell_guid *guid, bell_error *error);

/// Reads the index of the pack in a folder, through the engine's file system, or at a folder's URL once
/// bell_enable_http has been called. It blocks while it reads. A newer format fails with
/// BELL_ERROR_UNSUPPORTED.
///
/// A URL's query, such as a token, goes with every request. An open pack takes about 250 bytes for each
/// asset, and a five-hundredth of the size of its streams at most. If it is cooked meanwhile, open it again
/// to load what changed.
BELL_API bell_result bell_pack_open(bell_engine *engine, const char *folder, bell_pack *pack);

/// Gives up the handle. Clips from the pack go on loading and streaming.
BELL_API bell_result bell_pack_close(bell_engine *engine, bell_pack pack);

/// Loads an asset as bell_clip_load does a file. The pack decides whether it is streamed, whatever the
/// options say, unless they ask for BELL_STORAGE_ENCODED. Unless they give a name, the clip goes by its GUID
/// in the standard spelling, so the same GUID from a later pack replaces it. Bytes that do not match their
/// hash fail with BELL_ERROR_INTEGRITY: those of a buffered asset as it loads, and those of a stream when a
/// voice comes to them.
///
/// A stream gives the samples that its artifact would as a plain file, and takes 64 KiB more than that would.
/// It fails a few seconds before a corrupt window, and a seek tries again. One that lies where the decoder
/// looks for the file's length fails the load. While a buffered asset loads it also takes the size of its
/// artifact, which may not be more than `max_clip_bytes`.
BELL_API bell_result bell_pack_load(bell_engine *engine, bell_pack pack, const char *guid,
                                    const bell_clip_options *options, bell_clip *clip);

/// Reads all of an asset's artifact and checks it against its hashes, without loading it. It blocks.
BELL_API bell_result bell_pack_check(bell_engine *engine, bell_pack pack, const char *guid);

/// Fills `info`, whose size the caller has set.
BELL_API bell_result bell_pack_get_info(bell_engine *engine, bell_pack pack, bell_pack_info *info);

/// Fills `info`, whose size the caller has set, for an `index` below the pack's asset count.
BELL_API bell_result bell_pack_get_asset(bell_engine *engine, bell_pack pack, uint32_t index,
                                         bell_asset_info *info);

#endif
