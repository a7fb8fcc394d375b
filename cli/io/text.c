// Paths, errors and JSON strings.
#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier): how a program asks for realpath

#include "io/text.h"

#include "io/command.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

path_text path_format(const char *format, ...) {
    path_text path;
    va_list values;
    va_start(values, format);
    vsnprintf(path.text, sizeof path.text, format, values);
    va_end(values);
    return path;
}

path_text path_within(const char *folder, const char *name) {
    return path_format("%s%s%s", folder, !folder[0] || ends_with(folder, "/") ? "" : "/", name);
}

path_text path_resolve(const char *path) {
    path_text resolved;
    if (!realpath(path, resolved.text))
        resolved.text[0] = '\0';
    return resolved;
}

path_text path_between(const char *folder, const char *target) {
    const path_text from = path_within(path_resolve(folder).text, ""), to = path_resolve(target);
    size_t shared = 0;
    for (size_t i = 0; from.text[i] && from.text[i] == to.text[i]; i++)
        shared = from.text[i] == '/' ? i + 1 : shared;
    path_text way = path_format("%s", to.text + shared);
    for (const char *slash = from.text + shared; (slash = strchr(slash, '/')); slash++)
        way = path_format("../%s", way.text);
    return way;
}

bool ends_with(const char *text, const char *ending) {
    const size_t length = strlen(text), ending_length = strlen(ending);
    return length >= ending_length && strcmp(text + length - ending_length, ending) == 0;
}

bool fail_with(bell_error *error, bell_result code, const char *hint, const char *format, ...) {
    va_list values;
    va_start(values, format);
    error->code = code;
    vsnprintf(error->message, sizeof error->message, format, values);
    snprintf(error->hint, sizeof error->hint, "%s", hint);
    va_end(values);
    return false;
}

bool fail_on_file(bell_error *error, const char *action, const char *path) {
    return fail_with(error, BELL_ERROR_IO, "Check the path, its permissions and the disk.",
                     "%.600s: cannot %s: %s", path, action, strerror(errno));
}

json_t *json_text(const char *text) {
    json_t *string = json_string(text);
    if (string)
        return string;
    path_text plain = path_format("%s", text);
    for (char *next = plain.text; *next; next++)
        if (*next & 0x80)
            *next = '?';
    return json_string(plain.text);
}

const char *json_field(const json_t *object, const char *name) {
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "";
}

void *or_exit(void *memory) {
    if (!memory)
        exit(report_failure(&(bell_error){BELL_ERROR_MEMORY, "out of memory", ""}));
    return memory;
}

static void *allocate_or_exit(size_t byte_count) {
    return or_exit(malloc(byte_count));
}

void json_exit_without_memory(void) {
    json_set_alloc_funcs(allocate_or_exit, free);
}
