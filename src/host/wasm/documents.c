// JSON documents through the page's JSON.parse. A value's address is a number that only the page understands.
#include "host/common/json.h"

#include "host/wasm/export.h"

#include <bellcote/value.h>

BELL_IMPORT(document_parse)
bell_result bell_page_parse(const char *text, size_t byte_count, bell_document **document, bell_error *error);

bell_result bell_json_parse(const char *text, size_t byte_count, bell_document **document,
                            bell_error *error) {
    return bell_page_parse(text, byte_count, document, error);
}

// Defines a public function as a call of the page's function of that name.
#define FORWARD(type, name, parameters, ...)                                                                 \
    BELL_IMPORT(name) type bell_page_##name parameters;                                                      \
    type bell_##name parameters {                                                                            \
        return bell_page_##name(__VA_ARGS__);                                                                \
    }

BELL_IMPORT(document_close) void bell_page_document_close(bell_document *document);

void bell_document_close(bell_document *document) {
    bell_page_document_close(document);
}

// clang-format off
FORWARD(bell_value_type, value_get_type, (const bell_value *value), value)
FORWARD(bool, value_get_flag, (const bell_value *value), value)
FORWARD(double, value_get_number, (const bell_value *value), value)
FORWARD(const char *, value_get_string, (const bell_value *value), value)
FORWARD(uint32_t, value_get_count, (const bell_value *value), value)
FORWARD(const bell_value *, value_get_item, (const bell_value *array, uint32_t index), array, index)
FORWARD(const bell_value *, value_get_field, (const bell_value *object, const char *name), object, name)
FORWARD(const char *, value_next_name, (const bell_value *object, const char *previous), object, previous)
FORWARD(bool, value_equals, (const bell_value *a, const bell_value *b), a, b)
// clang-format on
