// Tells from their names which files are takes of which cues.
#ifndef BELL_ASSET_TAKES_NAMES_H
#define BELL_ASSET_TAKES_NAMES_H

#include "asset/codecs/decode_setup.h"

/// Like bell_take_visitor, with the index of the cue.
typedef void take_handler(void *user, size_t cue, const char *path, const bell_error *near_miss);

typedef struct take_search {
    const char *const *cues; ///< Checked names.
    size_t cue_count;
    char *const *paths;
    size_t path_count;
    take_handler *handle;
    void *user;
    const custom_format *custom_formats; ///< Their extensions count too.
} take_search;

/// Calls the handler in the order of the paths. It can fail only before the first call, for want of memory.
bell_result bell_takes_match(const take_search *search, const bell_allocator *allocator, bell_error *error);

#endif
