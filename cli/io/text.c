// Errors and JSON.
#include "io/text.h"

#include "host/os/system_files.h"
#include "io/command.h"

#include <stdlib.h>
#include <string.h>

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

path_text last_reason(void) {
    return path_format("%s", bell_system_reason(bell_system_error()).text);
}

bool fail_on_file(bell_error *error, const char *action, const char *path) {
    return fail_with(error, BELL_ERROR_IO, "Check the path, its permissions and the disk.",
                     "%.600s: cannot %s: %s", path, action, last_reason().text);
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

json_t *json_read_file(const char *path, json_error_t *error) {
    FILE *file = os_open_to_read(path);
    if (!file) {
        if (error)
            snprintf(error->text, sizeof error->text, "%.127s", last_reason().text);
        return NULL;
    }
    json_t *root = json_loadf(file, 0, error);
    fclose(file);
    return root;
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
