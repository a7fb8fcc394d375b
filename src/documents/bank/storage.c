// The "storage" of a bank, and of the objects in it that load sound.
#include "documents/bank/revision.h"

typedef struct response_name {
    const char *name;
    struct response_name *next;
} response_name;

bell_storage bell_storage_at(const field *at, bool resists) {
    for (; at; at = at->parent) {
        const char *name = bell_string_in(at->value, "storage");
        for (bell_storage storage = 0; name && bell_storage_names[storage]; storage++)
            if (strcmp(name, bell_storage_names[storage]) == 0)
                return storage == BELL_STORAGE_ENCODED && resists && !at->parent ? BELL_STORAGE_AUTO
                                                                                 : storage;
    }
    return BELL_STORAGE_AUTO;
}

bool bell_has_new_storage(const field *section, const field *old) {
    return bell_storage_at(section, false) != bell_storage_at(old, false);
}

// Effects stand in buses, in trees and in a scene's timeline, at any depth.
static void find_responses(const field *at) {
    revision *bank = bell_revision_of(at);
    const char *name = bell_string_in(at->value, "response");
    response_name *found = name ? bell_field_allocate(at, 1, sizeof *found) : NULL;
    if (found) {
        *found = (response_name){name, bank->responses};
        bank->responses = found;
    }
    EACH_FIELD (member, at)
        find_responses(&member);
    EACH_ITEM (item, at)
        find_responses(&item);
}

void bell_revision_find_responses(revision *bank) {
    static const char *const sections[] = {"buses", "cues", "timeline"};
    bank->responses = NULL;
    if (bell_storage_at(&bank->root, false) != BELL_STORAGE_ENCODED)
        return;
    for (size_t i = 0; i < BELL_COUNT_OF(sections); i++) {
        const field section = bell_field(&bank->root, sections[i]);
        find_responses(&section);
    }
}

bool bell_revision_has_response(const revision *bank, const char *name) {
    const response_name *response = bank->responses;
    while (response && strcmp(response->name, name) != 0)
        response = response->next;
    return response;
}
