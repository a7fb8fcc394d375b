// JSON documents, read-only. Banks, scenes and packs are read through these functions, which each platform
// backs with its own parser.
//
// Every function takes a NULL value as a missing one, so look-ups chain without checks between them. Values
// and strings last as long as their document.
//
// Threads: any thread may parse a document, and one at a time may use it.
#ifndef BELLCOTE_VALUE_H
#define BELLCOTE_VALUE_H

#include <bellcote/base.h>

/// The longest JSON text: 256 MiB.
#define BELL_MAX_DOCUMENT_BYTES 268435456U

/// A parsed JSON text.
typedef struct bell_document bell_document;

/// A part of a document.
typedef struct bell_value bell_value;

/// What a JSON value is.
typedef enum bell_value_type {
    BELL_VALUE_MISSING = 0, ///< The type of NULL.
    BELL_VALUE_NULL = 1,    ///< JSON's `null`.
    BELL_VALUE_FLAG = 2,
    BELL_VALUE_NUMBER = 3,
    BELL_VALUE_STRING = 4,
    BELL_VALUE_ARRAY = 5,
    BELL_VALUE_OBJECT = 6,
} bell_value_type;

/// Parses UTF-8 text, which may start with a byte order mark and is not needed afterwards. A syntax error, or
/// a name used twice in one object, fails with BELL_ERROR_FORMAT and gives its line and column. The parser
/// allocates for itself.
BELL_API bell_result bell_document_parse(const void *text, size_t byte_count, bell_document **document,
                                         bell_error *error);

/// Parses a file, and starts an error's message with its path. `allocator` and `file_system` may be NULL.
BELL_API bell_result bell_document_load(const char *path, const bell_allocator *allocator,
                                        const bell_file_system *file_system, bell_document **document,
                                        bell_error *error);

/// Frees a document and all its values. NULL is allowed.
BELL_API void bell_document_close(bell_document *document);

/// The outermost value.
BELL_API const bell_value *bell_document_get_root(const bell_document *document);

/// Which kind of value it is.
BELL_API bell_value_type bell_value_get_type(const bell_value *value);

/// Whether it is `true`.
BELL_API bool bell_value_get_flag(const bell_value *value);

/// The number, which is finite, or 0 if it is not one.
BELL_API double bell_value_get_number(const bell_value *value);

/// The string, in UTF-8 with no NUL inside, or NULL if it is not one.
BELL_API const char *bell_value_get_string(const bell_value *value);

/// How many items an array has, or fields an object. 0 for anything else.
BELL_API uint32_t bell_value_get_count(const bell_value *value);

/// An array's item, or NULL.
BELL_API const bell_value *bell_value_get_item(const bell_value *array, uint32_t index);

/// An object's field, or NULL. It takes constant time.
BELL_API const bell_value *bell_value_get_field(const bell_value *object, const char *name);

/// Walks an object's names: the first if `previous` is NULL, else the one after that, which must be the
/// pointer that this function gave. NULL at the end. Parsers differ in the order, so give it no meaning.
BELL_API const char *bell_value_next_name(const bell_value *object, const char *previous);

/// Whether two values have the same content, whatever the order of their fields. Two missing ones do.
BELL_API bool bell_value_equals(const bell_value *a, const bell_value *b);

#endif
