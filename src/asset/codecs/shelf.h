// A shelf holds the tables that open decoders have in common, such as the codebooks of Vorbis, which are most
// of a decoder's memory and of the time that it takes to open. Files from one encoder often have the same.
#ifndef BELL_ASSET_CODECS_SHELF_H
#define BELL_ASSET_CODECS_SHELF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// The first member of a table. Nobody writes a table while it is on a shelf.
typedef struct shelf_item {
    const void *key; ///< The bytes that it was made from.
    size_t key_bytes;
    uint32_t user_count; ///< 0 unless it is on a shelf.
    struct shelf_item *next;
} shelf_item;

/// Any thread may use it. It is empty once its decoders are closed.
typedef struct table_shelf {
    void (*set_locked)(void *user, bool is_locked);
    void *user;
    shelf_item *first;
} table_shelf;

/// Takes a use of the table that has this key, or gives NULL. Here and below, a NULL shelf holds nothing.
shelf_item *bell_shelf_borrow(table_shelf *shelf, const void *key, size_t key_bytes);

/// Offers a table that its maker goes on using.
void bell_shelf_put(table_shelf *shelf, shelf_item *item);

/// Gives up a use. Returns whether that was the last, in which case the caller frees the table.
bool bell_shelf_give_back(table_shelf *shelf, shelf_item *item);

#endif
