// Values that know their place in a file, and the problems that are found with them.
#ifndef BELL_DOCUMENTS_SCHEMA_FIELD_H
#define BELL_DOCUMENTS_SCHEMA_FIELD_H

#include "base/arena.h"
#include "base/error.h"

#include <bellcote/bank.h>
#include <bellcote/value.h>

struct field;

/// One file that is being read.
typedef struct reading {
    const char *path;
    arena memory;
    bell_problem_handler *on_problem; ///< May be NULL.
    void *user;
    uint32_t problem_count, warning_count;
    uint32_t checked_count; ///< Of values, as a measure of the work.
    /// Optional: whether a member of a map whose rule `is_checked_ahead` needs no more checking.
    bool (*has_passed)(const struct field *member);
    bell_error first_problem;
} reading;

/// A value, which may be missing. It points to its parent, so it must not outlive that.
typedef struct field {
    const bell_value *value;
    reading *file;
    const struct field *parent; ///< NULL for the root.
    const char *name;           ///< NULL for an item.
    uint32_t index;             ///< An item's, or a field's place in EACH_FIELD.
} field;

/// An object's field.
static inline field bell_field(const field *object, const char *name) {
    return (field){bell_value_get_field(object->value, name), object->file, object, name, 0};
}

/// An array's item.
static inline field bell_item(const field *array, uint32_t index) {
    return (field){bell_value_get_item(array->value, index), array->file, array, NULL, index};
}

/// Whether an object has a field.
static inline bool bell_has(const field *object, const char *name) {
    return bell_value_get_field(object->value, name);
}

/// The string in an object's field, or NULL.
static inline const char *bell_string_in(const bell_value *object, const char *name) {
    return bell_value_get_string(bell_value_get_field(object, name));
}

/// The number in an object's field, or `otherwise`.
static inline double bell_number_in(const bell_value *object, const char *name, double otherwise) {
    const bell_value *value = bell_value_get_field(object, name);
    return bell_value_get_type(value) == BELL_VALUE_NUMBER ? bell_value_get_number(value) : otherwise;
}

/// Loops over the items of `array`, a pointer to a field, as the field `it`. Anything else has none.
// NOLINTBEGIN(bugprone-macro-parentheses): `it` is declared
#define EACH_ITEM(it, array)                                                                                 \
    for (field it = bell_item(array, 0); it.value; it = bell_item(array, it.index + 1))

/// Loops over the fields of `object` in the same way, in no set order.
#define EACH_FIELD(it, object)                                                                               \
    for (field it = bell_field_after(object, NULL, 0); it.value;                                             \
         it = bell_field_after(object, it.name, it.index + 1))
// NOLINTEND(bugprone-macro-parentheses)

/// The step of EACH_FIELD.
static inline field bell_field_after(const field *object, const char *previous, uint32_t index) {
    const char *name = bell_value_next_name(object->value, previous);
    return (field){name ? bell_value_get_field(object->value, name) : NULL, object->file, object, name,
                   index};
}

/// A copy of a field and of those above it, which outlives them. Give it a `file` before use. NULL if there
/// is no memory.
field *bell_field_keep(const field *at, arena *memory);

/// Records a problem as "path: place: reason". A NULL `hint` is the usual one. BELL_OK is a warning.
BELL_PRINTF(4)
void bell_complain(const field *at, bell_result code, const char *hint, const char *format, ...);

/// Records an error that came from elsewhere as a problem at this place.
void bell_complain_of(const field *at, const bell_error *error);

/// Records a problem that already says where it is.
void bell_reading_record(reading *file, const bell_error *problem);

/// Zeroed memory that lasts as long as the file's reading. Without any, it records a problem and gives NULL.
void *bell_field_allocate(const field *at, size_t count, size_t item_bytes);

/// The string as a path from the working folder, in memory like bell_field_allocate's. NULL if it is no
/// string, or an empty one.
const char *bell_field_path(const field *at);

/// The search for the known name that is spelled most like an unknown one. Start it with only `unknown` set.
typedef struct suggestion {
    const char *unknown, *nearest;
    uint32_t distance;
} suggestion;

/// Offers a known name. NULL is passed over.
void bell_suggest(suggestion *search, const char *known);

enum {
    MAX_SUGGESTIONS = 300
};

/// Whether a search is worth its time. Past some hundreds of problems nobody reads on, and with no handler
/// only the first is told. Each search walks every name.
static inline bool bell_wants_suggestion(const field *at) {
    return at->file->on_problem ? at->file->problem_count < MAX_SUGGESTIONS : !at->file->problem_count;
}

/// Records that there is no `noun` of that name, and which is nearest.
void bell_complain_unknown(const field *at, const char *noun, const suggestion *search);

/// Names in sorted order, each once, so that a name's place can stand for it.
typedef struct name_list {
    const char **names;
    uint32_t count;
} name_list;

/// Sorts a list that was filled in any order, and drops repeats.
void bell_names_sort(name_list *list);

/// An object's names, in memory like bell_field_allocate's. Without any, the list is empty.
name_list bell_names_of(const field *object);

/// A name's place, or -1, also for NULL.
int32_t bell_names_find(const name_list *list, const char *name);

#endif
