// What the kits share on top of <bellcote/kit.h>: checks, memory and a table of things by name.
#ifndef BELL_KITS_COMMON_KIT_H
#define BELL_KITS_COMMON_KIT_H

#include <bellcote/event.h>
#include <bellcote/kit.h>

/// Room for the longest name and its terminator.
#define KIT_NAME_BYTES 256

// NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers
#define KIT_COUNT_OF(array) (sizeof(array) / sizeof *(array))

/// Returns from the calling function if `call` fails.
#define KIT_TRY(call)                                                                                        \
    do {                                                                                                     \
        const bell_result tried = (call);                                                                    \
        if (tried != BELL_OK)                                                                                \
            return tried;                                                                                    \
    } while (0)

/// Records the engine's last error and yields `code`, which callers' analysis can then see.
#define KIT_FAIL(engine, code, hint, ...)                                                                    \
    (bell_kit_fail(bell_kit_error(engine), code, hint, __VA_ARGS__), (bell_result)(code))

/// Records that the allocator refused the memory for `purpose`.
#define KIT_FAIL_MEMORY(engine, purpose)                                                                     \
    KIT_FAIL(engine, BELL_ERROR_MEMORY, NULL, "no memory for %s", purpose)

/// Fails, naming `argument`, if `pointer` is NULL.
static inline bell_result bell_kit_check_given(bell_engine *engine, const char *argument,
                                               const void *pointer) {
    return pointer ? BELL_OK : KIT_FAIL(engine, BELL_ERROR_ARGUMENT, NULL, "%s is NULL", argument);
}

/// Fails, naming `what`, unless `low <= value <= high`. NaN is in no range.
bell_result bell_kit_check_range(bell_engine *engine, const char *what, double value, double low,
                                 double high);

/// Checks that a name is there, not empty and at most 255 bytes long.
bell_result bell_kit_check_name(bell_engine *engine, const char *what, const char *name);

/// The same with a lower limit.
bell_result bell_kit_check_short_name(bell_engine *engine, const char *what, const char *name,
                                      size_t most_bytes);

/// Subscribes to BELL_EVENT_UPDATE and BELL_EVENT_RANKED, both or neither.
bell_result bell_kit_follow_updates(bell_engine *engine, bell_event_handler *on_update,
                                    bell_event_handler *on_ranked, void *state);

/// Passes `result` on. If it is a failure, puts `noun "name": ` before the last error's message.
bell_result bell_kit_blame(bell_engine *engine, const char *noun, const char *name, bell_result result);

/// Passes `result` on. If it is a success, the last error is `before` again, whatever look-ups have missed.
bell_result bell_kit_keep_error(bell_engine *engine, const bell_error *before, bell_result result);

/// Zeroed memory from the engine's allocator for `count` items, which may be 0, or NULL.
void *bell_kit_allocate(const bell_engine *engine, size_t count, size_t item_bytes);

/// Frees such memory. NULL is allowed.
void bell_kit_free(const bell_engine *engine, void *memory);

/// `base` to a power from 0 to 1, by square roots, which unlike pow give the same bits everywhere.
double bell_kit_fractional_power(double base, double exponent);

/// Copies a string to `*room`, and moves that past it.
const char *bell_kit_pack_text(char **room, const char *text);

typedef struct name_map_entry {
    const char *name;
    void *item;
} name_map_entry;

/// Things in the order of their names, which it borrows. All zero is an empty one. Free `entries` at the end.
typedef struct name_map {
    name_map_entry *entries;
    uint32_t count, capacity;
} name_map;

/// Makes sure that the next `count` additions cannot fail.
bell_result bell_name_map_reserve(bell_engine *engine, name_map *list, size_t count);

/// Gives a name this item, for which room was reserved, or with NULL removes it. Returns the item that it
/// had.
void *bell_name_map_put(name_map *list, const char *name, void *item);

/// A name's item, or NULL.
void *bell_name_map_get(const name_map *list, const char *name);

/// Writes up to `capacity` names in order, and returns how many there are.
size_t bell_name_map_list(const name_map *list, const char **names, size_t capacity);

/// Fails with BELL_ERROR_NOT_FOUND, saying that no `noun` has that name and which is nearest.
bell_result bell_name_map_fail(bell_engine *engine, const name_map *list, const char *noun, const char *name);

#endif
