// Shares tables among the decoders that are open.
#include "asset/codecs/shelf.h"

#include <string.h>

shelf_item *bell_shelf_borrow(table_shelf *shelf, const void *key, size_t key_bytes) {
    if (!shelf)
        return NULL;
    shelf->set_locked(shelf->user, true);
    shelf_item *item = shelf->first;
    while (item && (item->key_bytes != key_bytes || memcmp(item->key, key, key_bytes) != 0))
        item = item->next;
    if (item)
        item->user_count++;
    shelf->set_locked(shelf->user, false);
    return item;
}

void bell_shelf_put(table_shelf *shelf, shelf_item *item) {
    if (!shelf)
        return;
    shelf->set_locked(shelf->user, true);
    item->user_count = 1;
    item->next = shelf->first;
    shelf->first = item;
    shelf->set_locked(shelf->user, false);
}

bool bell_shelf_give_back(table_shelf *shelf, shelf_item *item) {
    if (!shelf)
        return true;
    shelf->set_locked(shelf->user, true);
    if (item->user_count && !--item->user_count) {
        shelf_item **link = &shelf->first;
        while (*link != item)
            link = &(*link)->next;
        *link = item->next;
    }
    const bool was_last = !item->user_count;
    shelf->set_locked(shelf->user, false);
    return was_last;
}
