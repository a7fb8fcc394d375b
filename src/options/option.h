// Tables that describe the members of an options struct. An option's name, type, range and default stand
// once, in its row, and its default, its check, its JSON field and its line in the reference come from there.
//
//     #define AT(member) OPTION_AT(bell_play_options, member)
//     {AT(gain), "gain", WITHIN(GAIN_RANGE), .initial = 1},
#ifndef BELL_OPTIONS_OPTION_H
#define BELL_OPTIONS_OPTION_H

#include "base/error.h"

#include <bellcote/base.h>

#include <string.h>

/// How a member is stored. OPTION_AT finds it.
typedef enum option_type {
    OPTION_FLOAT,
    OPTION_DOUBLE,
    OPTION_SIGNED,   ///< int32_t
    OPTION_UNSIGNED, ///< Of 4 or 8 bytes. Flags and enums are stored so.
    OPTION_VECTOR,   ///< bell_vec3
    OPTION_TEXT,     ///< const char *
    OPTION_FLOATS,   ///< const float *. It is an array if it has a uint32_t count at `count_offset`.
    OPTION_DOUBLES,  ///< const double *, likewise.
    OPTION_CLIP,     ///< bell_clip
    OPTION_BUS,      ///< bell_bus
    OPTION_OPAQUE,   ///< Anything else, such as a callback. It is only ever copied.
} option_type;

/// What a member means, where its type does not say.
typedef enum option_form {
    OPTION_PLAIN,
    OPTION_FLAG,     ///< A bell_bool.
    OPTION_BUS_NAME, ///< Text that names a bus.
    OPTION_PATH,     ///< Text that names a file or a folder.
    OPTION_SWEEP,    ///< The start of a sweep, whose end is the next member. JSON has one field for both.
    OPTION_COUNT,    ///< The length of a list. The code that checks the list's items checks this too.
    OPTION_RESERVED, ///< It must be zero.
} option_form;

/// One member of an options struct.
typedef struct option {
    const char *member; ///< Its name in C.
    uint16_t offset, byte_count;
    option_type type;
    const char *name; ///< Its name in JSON. NULL if a file cannot hold it.
    option_form form;
    uint16_t count_offset;
    /// The range of a number, of a vector's parts, of an array's count, or of the bytes in text that has one.
    double low, high;
    double initial;             ///< A number's default.
    const void *initial_value;  ///< Any other member's default. NULL for all zero.
    const char *const *choices; ///< An enum's names in order, and then NULL.
} option;

// clang-format off
/// Starts a row with a member of `holder`. Its name in JSON comes next.
#define OPTION_AT(holder, field)                                                                             \
    .member = #field, .offset = offsetof(holder, field), .byte_count = sizeof(__typeof__(((holder *)0)->field)), \
    .type = _Generic(((holder *)0)->field,                                                                   \
        float: OPTION_FLOAT, double: OPTION_DOUBLE, int32_t: OPTION_SIGNED,                                  \
        unsigned: OPTION_UNSIGNED, unsigned long: OPTION_UNSIGNED, unsigned long long: OPTION_UNSIGNED,      \
        bell_vec3: OPTION_VECTOR, const char *: OPTION_TEXT,                                                 \
        const float *: OPTION_FLOATS, const double *: OPTION_DOUBLES,                                        \
        bell_clip: OPTION_CLIP, bell_bus: OPTION_BUS, default: OPTION_OPAQUE)
// clang-format on

/// In a row: the range.
#define FROM(lowest, highest) .low = (lowest), .high = (highest)

/// In a row: one of the ranges in ranges.h.
#define WITHIN(range) FROM(range)

/// In a row: an enum's names, as an array that ends with NULL. They give its range.
#define CHOICES(array) .choices = (array), .high = (double)sizeof(array) / sizeof(const char *) - 2

/// In a row: an enum's names.
#define AMONG(...) CHOICES(((const char *const[]){__VA_ARGS__, NULL}))

static inline bool bell_option_is_number(const option *row) {
    return row->type <= OPTION_UNSIGNED;
}

static inline bool bell_option_is_array(const option *row) {
    return row->count_offset != 0;
}

/// The items that an array's member points to.
typedef struct option_array {
    const void *items;
    uint32_t count;
    size_t item_bytes;
} option_array;

/// The value of a member that is a number.
double bell_option_get(const option *row, const void *options);

/// Stores a member that is a number, unchecked.
void bell_option_set(const option *row, void *options, double value);

option_array bell_option_get_array(const option *row, const void *options);

/// Points an array's member at `items`.
void bell_option_set_array(const option *row, void *options, const void *items, uint32_t count);

/// Gives a member its default.
void bell_option_reset(const option *row, void *options);

/// Copies a member, and an array's count. Text and items are shared, not copied.
void bell_option_copy(const option *row, void *to, const void *from);

/// Whether two structs agree on a member. Arrays are compared by their items, and text by its address.
bool bell_option_is_same(const option *row, const void *a, const void *b);

/// Fails, calling it `label`, unless a number may be `value`. Its default is allowed, even out of its range.
bell_result bell_option_check_number(const option *row, const char *label, double value, bell_error *error);

/// Fails, calling it `label`, unless a member is as its row allows.
bell_result bell_option_check(const option *row, const char *label, const void *options, bell_error *error);

#endif
