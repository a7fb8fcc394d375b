// Small helpers for every kit.
#include "kits/common/kit.h"

#include <bellcote/engine.h>

#include <string.h>

bell_result bell_kit_follow_updates(bell_engine *engine, bell_event_handler *on_update,
                                    bell_event_handler *on_ranked, void *state) {
    BELL_TRY(bell_subscribe(engine, BELL_EVENT_UPDATE, on_update, state));
    const bell_result result = bell_subscribe(engine, BELL_EVENT_RANKED, on_ranked, state);
    if (result != BELL_OK)
        bell_unsubscribe(engine, BELL_EVENT_UPDATE, on_update, state);
    return result;
}

bell_result bell_kit_blame(bell_engine *engine, const char *noun, const char *name, bell_result result) {
    const bell_error *error = bell_last_error(engine);
    if (result != BELL_OK)
        bell_kit_fail(bell_kit_error(engine), result, error->hint, "%s \"%s\": %s", noun, name,
                      error->message);
    return result;
}

bell_result bell_kit_copy_failure(const bell_engine *engine, bell_result result, bell_error *error) {
    if (result != BELL_OK)
        *error = *bell_last_error(engine);
    return result;
}

const char *bell_kit_pack_text(char **room, const char *text) {
    const size_t byte_count = strlen(text) + 1;
    const char *copy = memcpy(*room, text, byte_count);
    *room += byte_count;
    return copy;
}
