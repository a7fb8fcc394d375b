// What a decoder is given beside its file.
#ifndef BELL_ASSET_CODECS_DECODE_SETUP_H
#define BELL_ASSET_CODECS_DECODE_SETUP_H

#include "asset/codecs/shelf.h"
#include "asset/io/origin.h"

typedef struct custom_format custom_format;

typedef struct decode_setup {
    const bell_allocator *allocator; ///< Copied.
    /// The first of the game's own formats, or NULL. They must outlive the decoder and its `format`.
    const custom_format *custom_formats;
    /// The source's, or NULL. Its cancel also stops work that reads nothing, such as a seek in a module.
    const source_watch *watch;
    table_shelf *shelf; ///< May be NULL. It must outlive the decoder.
} decode_setup;

#endif
