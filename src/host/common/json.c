// JSON documents through jansson. A document and a value are both a json_t under another name.
#include "host/common/json.h"

#include "base/error.h"
#include "base/memory.h"
#include "host/os/files.h"

#include <string.h>

static bell_result check_length(uint64_t byte_count, bell_error *error) {
    if (byte_count <= BELL_MAX_DOCUMENT_BYTES)
        return BELL_OK;
    return BELL_FAIL(error, BELL_ERROR_LIMIT, "Check that it is the right file, or split it.",
                     "the text has %llu bytes, but JSON may have at most %u", (unsigned long long)byte_count,
                     BELL_MAX_DOCUMENT_BYTES);
}

bell_result bell_document_read(byte_source *source, const bell_allocator *allocator, bell_document **document,
                               bell_error *error) {
    BELL_TRY(check_length(source->byte_count, error));
    const size_t byte_count = (size_t)source->byte_count;
    void *text = bell_allocate(allocator, byte_count + 1);
    if (!text)
        return BELL_FAIL_MEMORY(error, "the file's text");
    bell_result result = source->read(source, 0, text, byte_count, error);
    if (result == BELL_OK)
        result = bell_document_parse(text, byte_count, document, error);
    bell_free(allocator, text);
    return result;
}

bell_result bell_document_load(const char *path, const bell_allocator *allocator,
                               const bell_file_system *file_system, bell_document **document,
                               bell_error *error) {
    BELL_TRY(bell_check_given(error, "document", (const void *)document));
    *document = NULL;
    BELL_TRY(bell_check_given(error, "path", path));
    const bell_allocator memory = bell_allocator_or_default(allocator);
    const bell_file_system files = bell_file_system_or_default(file_system);
    byte_source *source;
    bell_result result = bell_file_source_open(&files, &memory, path, &source, error);
    if (result == BELL_OK) {
        result = bell_document_read(source, &memory, document, error);
        source->close(source);
    }
    if (result != BELL_OK)
        bell_error_add_subject(error, path);
    return result;
}

const bell_value *bell_document_get_root(const bell_document *document) {
    return (const bell_value *)document;
}

#if BELL_WITH_JSON

#include <jansson.h>
#include <locale.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

// Jansson's iterators take no const, although they change nothing.
static json_t *json_of(const void *value) {
    return (json_t *)value;
}

static const char *hint_for(enum json_error_code code) {
    switch (code) {
    case json_error_invalid_utf8:
        return "Save the file as UTF-8.";
    case json_error_duplicate_key:
        return "Remove or rename one of the two.";
    case json_error_null_character:
        return "Remove the \\u0000 from that string.";
    case json_error_premature_end_of_input:
        return "Check that the file was saved whole, and that every bracket and quote is closed.";
    default:
        return "JSON has no comments, no NaN and no comma before a closing bracket, and writes \\ as \\\\.";
    }
}

// Jansson allows for a decimal comma, but aborts where the locale's decimal mark has two bytes, as the Arabic
// one has in UTF-8. So this thread takes the "C" locale meanwhile. Windows has no way to do that for one
// thread.
static json_t *load(const char *text, size_t byte_count, json_error_t *fault) {
    const size_t flags = JSON_REJECT_DUPLICATES | JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL;
#ifdef _WIN32
    return json_loadb(text, byte_count, flags, fault);
#else
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return NULL;
    const locale_t before = uselocale(plain);
    json_t *root = json_loadb(text, byte_count, flags, fault);
    uselocale(before);
    freelocale(plain);
    return root;
#endif
}

bell_result bell_json_parse(const char *text, size_t byte_count, bell_document **document,
                            bell_error *error) {
    json_error_t fault = {0};
    *document = (bell_document *)load(text, byte_count, &fault);
    if (*document)
        return BELL_OK;
    if (!fault.text[0] || json_error_code(&fault) == json_error_out_of_memory)
        return BELL_FAIL_MEMORY(error, "a JSON document");
    return BELL_FAIL(error, BELL_ERROR_FORMAT, hint_for(json_error_code(&fault)), "line %d, column %d: %s",
                     fault.line, fault.column > 0 ? fault.column : 1, fault.text);
}

void bell_document_close(bell_document *document) {
    json_decref(json_of(document));
}

bell_value_type bell_value_get_type(const bell_value *value) {
    static const bell_value_type types[] = {
        [JSON_OBJECT] = BELL_VALUE_OBJECT, [JSON_ARRAY] = BELL_VALUE_ARRAY,
        [JSON_STRING] = BELL_VALUE_STRING, [JSON_INTEGER] = BELL_VALUE_NUMBER,
        [JSON_REAL] = BELL_VALUE_NUMBER,   [JSON_TRUE] = BELL_VALUE_FLAG,
        [JSON_FALSE] = BELL_VALUE_FLAG,    [JSON_NULL] = BELL_VALUE_NULL,
    };
    return value ? types[json_typeof(json_of(value))] : BELL_VALUE_MISSING;
}

bool bell_value_get_flag(const bell_value *value) {
    return json_is_true(json_of(value));
}

double bell_value_get_number(const bell_value *value) {
    return json_number_value(json_of(value));
}

const char *bell_value_get_string(const bell_value *value) {
    return json_string_value(json_of(value));
}

uint32_t bell_value_get_count(const bell_value *value) {
    return (uint32_t)(json_array_size(json_of(value)) + json_object_size(json_of(value)));
}

const bell_value *bell_value_get_item(const bell_value *array, uint32_t index) {
    return (const bell_value *)json_array_get(json_of(array), index);
}

const bell_value *bell_value_get_field(const bell_value *object, const char *name) {
    return (const bell_value *)json_object_get(json_of(object), name);
}

const char *bell_value_next_name(const bell_value *object, const char *previous) {
    return json_object_iter_key(
        previous ? json_object_iter_next(json_of(object), json_object_key_to_iter(previous))
                 : json_object_iter(json_of(object)));
}

bool bell_value_equals(const bell_value *a, const bell_value *b) {
    return a == b || json_equal(json_of(a), json_of(b));
}

#elif !defined BELL_NPM_MODULE // There the page parses: see host/wasm/documents.c.

// No document can exist, so every value is a missing one.
// NOLINTBEGIN(misc-unused-parameters)
#pragma GCC diagnostic ignored "-Wunused-parameter"

bell_result bell_json_parse(const char *text, size_t byte_count, bell_document **document,
                            bell_error *error) {
    return BELL_FAIL(error, BELL_ERROR_UNSUPPORTED, "Build with jansson and BELL_WITH_JSON.",
                     "this build cannot read JSON");
}

void bell_document_close(bell_document *document) {}

bell_value_type bell_value_get_type(const bell_value *value) {
    return BELL_VALUE_MISSING;
}

bool bell_value_get_flag(const bell_value *value) {
    return false;
}

double bell_value_get_number(const bell_value *value) {
    return 0;
}

const char *bell_value_get_string(const bell_value *value) {
    return NULL;
}

uint32_t bell_value_get_count(const bell_value *value) {
    return 0;
}

const bell_value *bell_value_get_item(const bell_value *array, uint32_t index) {
    return NULL;
}

const bell_value *bell_value_get_field(const bell_value *object, const char *name) {
    return NULL;
}

const char *bell_value_next_name(const bell_value *object, const char *previous) {
    return NULL;
}

bool bell_value_equals(const bell_value *a, const bell_value *b) {
    return a == b;
}

// NOLINTEND(misc-unused-parameters)
#endif

bell_result bell_document_parse(const void *text, size_t byte_count, bell_document **document,
                                bell_error *error) {
    BELL_TRY(bell_check_given(error, "document", (const void *)document));
    *document = NULL;
    BELL_TRY(check_length(byte_count, error));
    if (byte_count == 0)
        return BELL_FAIL(error, BELL_ERROR_FORMAT, "Check that the file was saved whole.", "it is empty");
    BELL_TRY(bell_check_given(error, "text", text));
    const size_t mark_bytes = byte_count >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    return bell_json_parse((const char *)text + mark_bytes, byte_count - mark_bytes, document, error);
}
