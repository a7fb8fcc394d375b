// Values that know their place in a file, and the problems that are found with them.
#include "documents/schema/field.h"

#include "base/text.h"

#include <bellcote/kit.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A long path or place loses its start, so that the reason fits.
#define MAX_PART_BYTES 160

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static const char *tail_of(const char *text) {
    const size_t length = strlen(text);
    if (length > MAX_PART_BYTES)
        for (text += length - MAX_PART_BYTES; continues_character(*text);)
            text++;
    return text;
}

// Appends whole characters, as many as fit.
static void append(char *text, size_t capacity, const char *more) {
    const size_t used = strlen(text), room = capacity - used - 1;
    size_t length = strlen(more);
    if (length > room)
        for (length = room; length && continues_character(more[length]);)
            length--;
    memcpy(text + used, more, length);
    text[used + length] = 0;
}

static void append_place(char *text, size_t capacity, const field *at) {
    if (!at->parent)
        return;
    append_place(text, capacity, at->parent);
    char index[16];
    snprintf(index, sizeof index, "[%u]", (unsigned)at->index);
    append(text, capacity, !at->name ? index : at->parent->parent ? "." : "");
    append(text, capacity, at->name ? tail_of(at->name) : "");
}

void bell_reading_record(reading *file, const bell_error *problem) {
    if (problem->code != BELL_OK && !file->problem_count++)
        file->first_problem = *problem;
    file->warning_count += problem->code == BELL_OK;
    if (file->on_problem)
        file->on_problem(problem, file->user);
}

// The usual hints for these codes speak to a programmer, or of a sound file.
static const char *usual_hint(bell_result code) {
    if (code == BELL_ERROR_ARGUMENT || code == BELL_ERROR_FORMAT || code == BELL_ERROR_LIMIT)
        return "Change it to fit: bank.schema.json has every field and range.";
    return NULL;
}

void bell_complain(const field *at, bell_result code, const char *hint, const char *format, ...) {
    bell_error problem;
    bell_kit_fail(&problem, code, hint ? hint : usual_hint(code), "%s", "");
    char reason[2 * sizeof problem.message];
    va_list values;
    va_start(values, format);
    bell_format_list(reason, sizeof reason, format, values);
    va_end(values);
    append(problem.message, sizeof problem.message, tail_of(at->file->path));
    append(problem.message, sizeof problem.message, at->parent ? ": " : "");
    append_place(problem.message, sizeof problem.message, at);
    append(problem.message, sizeof problem.message, ": ");
    append(problem.message, sizeof problem.message, reason);
    bell_reading_record(at->file, &problem);
}

void bell_complain_of(const field *at, const bell_error *error) {
    // The usual hint for a bad argument speaks to a programmer.
    bell_error usual;
    bell_kit_fail(&usual, BELL_ERROR_ARGUMENT, NULL, "any");
    bell_complain(at, error->code, strcmp(error->hint, usual.hint) == 0 ? NULL : error->hint, "%s",
                  error->message);
}

void *bell_field_allocate(const field *at, size_t count, size_t item_bytes) {
    void *memory = bell_arena_take(&at->file->memory, count, item_bytes);
    if (!memory)
        bell_complain(at, BELL_ERROR_MEMORY, NULL, "no memory to read it");
    return memory;
}

field *bell_field_keep(const field *at, arena *memory) {
    size_t count = 0;
    for (const field *above = at; above; above = above->parent)
        count++;
    field *chain = bell_arena_take(memory, count, sizeof *chain);
    for (field *copy = chain; copy && at; at = at->parent, copy++)
        *copy = (field){at->value, NULL, at->parent ? copy + 1 : NULL, at->name, at->index};
    return chain;
}

static bool is_slash(char byte) {
    return byte == '/' || byte == '\\';
}

static bool is_absolute(const char *path) {
    return is_slash(path[0]) || (path[1] == ':' && is_slash(path[2])) ||
           strncmp(path + strcspn(path, ":"), "://", 3) == 0;
}

// On Windows, "D:bank.json" is in the current folder of that drive.
static bool ends_folder(const char *path, size_t byte_count) {
#ifdef _WIN32
    if (byte_count == 2 && path[1] == ':')
        return true;
#endif
    return is_slash(path[byte_count - 1]);
}

const char *bell_field_path(const field *at) {
    const char *written = bell_value_get_string(at->value), *file = at->file->path;
    if (!written || !written[0])
        return NULL;
    size_t folder_bytes = is_absolute(written) ? 0 : strlen(file);
    while (folder_bytes && !ends_folder(file, folder_bytes))
        folder_bytes--;
    char *path = bell_field_allocate(at, folder_bytes + strlen(written) + 1, 1);
    if (!path)
        return NULL;
    append(path, folder_bytes + 1, file);
    for (char *next = path + folder_bytes; *written; written++)
        *next++ = is_slash(*written) ? '/' : *written;
    return path;
}

static bool starts_with(const char *text, const char *start) {
    return strlen(start) >= 3 && strncmp(text, start, strlen(start)) == 0;
}

void bell_suggest(suggestion *search, const char *known) {
    if (!known)
        return;
    // In half edits, so that a name that was cut short or added to comes between one slip and two.
    uint32_t distance = 2 * bell_name_distance(search->unknown, known);
    if (distance > 3 && (starts_with(known, search->unknown) || starts_with(search->unknown, known)))
        distance = 3;
    if (!search->nearest || distance < search->distance) {
        search->nearest = known;
        search->distance = distance;
    }
}

static const char *hint_for(const char *name) {
    while (*name && !continues_character(*name))
        name++;
    return *name ? "If they look the same, copy one over the other: an accent or a space can be encoded in "
                   "several ways."
                 : NULL;
}

void bell_complain_unknown(const field *at, const char *noun, const suggestion *search) {
    if (search->nearest)
        bell_complain(at, BELL_ERROR_NOT_FOUND, hint_for(search->unknown),
                      "unknown %s \"%s\"; the nearest is \"%s\"", noun, tail_of(search->unknown),
                      search->nearest);
    else
        bell_complain(at, BELL_ERROR_NOT_FOUND, NULL, "unknown %s \"%s\"", noun, tail_of(search->unknown));
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void bell_names_sort(name_list *list) {
    if (!list->count)
        return;
    qsort((void *)list->names, list->count, sizeof *list->names, compare_names);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < list->count; i++)
        if (strcmp(list->names[i], list->names[kept - 1]) != 0)
            list->names[kept++] = list->names[i];
    list->count = kept;
}

name_list bell_names_of(const field *object) {
    name_list list = {
        (const char **)bell_field_allocate(object, bell_value_get_count(object->value), sizeof(char *)), 0};
    if (list.names)
        EACH_FIELD (member, object)
            list.names[list.count++] = member.name;
    bell_names_sort(&list);
    return list;
}

int32_t bell_names_find(const name_list *list, const char *name) {
    if (!name || !list->count)
        return -1;
    const char **found = (const char **)bsearch((const void *)&name, (const void *)list->names, list->count,
                                                sizeof name, compare_names);
    return found ? (int32_t)(found - list->names) : -1;
}
