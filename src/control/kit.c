// Holds the state of kits, and lends them the engine's memory and its way with errors and options.
#include "control/engine.h"

#include "base/sized.h"
#include "base/text.h"

#include <stdarg.h>

void *bell_kit_find(const bell_engine *engine, const bell_kit *kit) {
    for (attached_kit *entry = engine ? engine->kits : NULL; entry; entry = entry->older)
        if (entry->kit == kit)
            return entry->state;
    return NULL;
}

bell_result bell_kit_attach(bell_engine *engine, const bell_kit *kit, void **state) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_given(&engine->error, "state", state));
    *state = bell_kit_find(engine, kit);
    if (*state)
        return BELL_OK;
    BELL_TRY(bell_check_given(&engine->error, "kit", kit));
    BELL_TRY(bell_check_range(&engine->error, "the kit's size", kit->size, sizeof *kit, sizeof *kit));
    BELL_TRY(bell_check_range(&engine->error, "state_bytes", kit->state_bytes, 0, INT32_MAX));
    attached_kit *entry = bell_allocate_zeroed(&engine->allocator, 1, sizeof *entry + kit->state_bytes);
    if (!entry)
        return BELL_FAIL_MEMORY(&engine->error, "a kit");
    const bell_result result = kit->open ? kit->open(engine, entry->state) : BELL_OK;
    if (result != BELL_OK) {
        bell_free(&engine->allocator, entry);
        return result;
    }
    entry->kit = kit;
    entry->older = engine->kits;
    engine->kits = entry;
    *state = entry->state;
    return BELL_OK;
}

void bell_kits_destroy(bell_engine *engine) {
    while (engine->kits) {
        attached_kit *entry = engine->kits;
        engine->kits = entry->older;
        if (entry->kit->close)
            entry->kit->close(engine, entry->state);
        bell_free(&engine->allocator, entry);
    }
}

const bell_allocator *bell_get_allocator(const bell_engine *engine) {
    return engine ? &engine->allocator : NULL;
}

bell_error *bell_kit_error(bell_engine *engine) {
    return engine ? &engine->error : NULL;
}

void bell_kit_fail(bell_error *error, bell_result code, const char *hint, const char *format, ...) {
    char message[sizeof error->message + 1];
    va_list arguments;
    va_start(arguments, format);
    bell_format_list(message, sizeof message, format, arguments);
    va_end(arguments);
    bell_error_set(error, code, hint, "%s", message);
}

bell_result bell_kit_fire(bell_engine *engine, const bell_event *given) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_given(&engine->error, "event", given));
    bell_event event = {.size = sizeof event};
    BELL_TRY(bell_sized_read(&event, given, "bell_event", &engine->error));
    bell_events_fire(engine, &event);
    return BELL_OK;
}

void bell_kit_init_options(void *options, size_t size, const void *defaults) {
    bell_sized_init(options, size, defaults);
}

bell_result bell_kit_read_options(void *options, const void *given, const char *type, bell_error *error) {
    return bell_sized_read(options, given, type, error);
}

bell_result bell_kit_write_info(void *out, const void *info, const char *type, bell_error *error) {
    return bell_sized_write(out, info, type, error);
}
