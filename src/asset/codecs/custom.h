// The formats that a game has added, each with its own decoder.
#ifndef BELL_ASSET_CODECS_CUSTOM_H
#define BELL_ASSET_CODECS_CUSTOM_H

#include "asset/codecs/codec.h"

#include <bellcote/custom_decoder.h>

/// A page cannot add any, and its download has no code for them.
#ifdef BELL_NPM_MODULE
#define BELL_HAS_CUSTOM_FORMATS false
#else
#define BELL_HAS_CUSTOM_FORMATS true
#endif

/// One of a list. It never changes once it is made, so any thread may read it.
struct custom_format {
    custom_format *next;
    bell_custom_decoder decoder; ///< Its text is in `text`, and `extensions` is not NULL.
    /// Opens a file that starts at `offset`. It is a pointer so that a game with no decoder links none of it.
    bell_result (*open)(file_decoder *decoder, const custom_format *format, uint64_t offset);
    char text[];
};

/// Checks a decoder, and puts a copy at the head of the list.
bell_result bell_custom_formats_add(custom_format **first, const bell_custom_decoder *given,
                                    const bell_allocator *allocator, bell_error *error);

static inline void bell_custom_formats_free(custom_format *first, const bell_allocator *allocator) {
    for (custom_format *next; BELL_HAS_CUSTOM_FORMATS && first; first = next) {
        next = first->next;
        bell_free(allocator, first);
    }
}

#endif
