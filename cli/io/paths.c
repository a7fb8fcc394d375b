// Joins, splits, resolves and lists paths.
#include "io/paths.h"

#include "host/os/files.h"
#include "io/text.h"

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
    return path_format("%s%s%s", folder, bell_separator_after(folder, strlen(folder)), name);
}

const char *path_name(const char *path) {
    const char *first = path + os_root_bytes(path), *name = first + strlen(first);
    while (name > first && !strchr(os_slashes, name[-1]))
        name--;
    return name;
}

path_text path_folder(const char *path) {
    return path_format("%.*s", (int)(path_name(path) - path), path);
}

path_text path_resolve(const char *path) {
    path_text resolved;
    if (!os_resolve(path, resolved.text))
        resolved.text[0] = '\0';
    return resolved;
}

path_text path_between(const char *folder, const char *target) {
    const path_text from = path_within(path_resolve(folder).text, ""), to = path_resolve(target);
    size_t shared = 0;
    for (size_t i = 0; from.text[i] && from.text[i] == to.text[i]; i++)
        shared = from.text[i] == '/' ? i + 1 : shared;
    if (shared < os_root_bytes(to.text))
        return to;
    path_text way = path_format("%s", to.text + shared);
    for (const char *slash = from.text + shared; (slash = strchr(slash, '/')); slash++)
        way = path_format("../%s", way.text);
    return way;
}

// On Windows, ".." leaves a link to a folder, and not the folder itself.
path_text path_follow(const char *folder, const char *way) {
    const path_text path = path_within(os_root_bytes(way) ? "" : folder, way),
                    resolved = path_resolve(folder);
    return os_root_bytes(way) || os_exists(path.text) || !resolved.text[0] ? path
                                                                           : path_within(resolved.text, way);
}

void path_list_add(void *list, const char *path) {
    path_list *self = list;
    if (self->count == self->capacity) {
        self->capacity = 2 * self->capacity + 16;
        self->items = or_exit(realloc(self->items, self->capacity * sizeof *self->items));
    }
    self->items[self->count++] = or_exit(strdup(path));
}

static int by_bytes(const void *first, const void *second) {
    return strcmp(*(char *const *)first, *(char *const *)second);
}

void path_list_sort(path_list *list, size_t first) {
    if (list->count > first)
        qsort(list->items + first, list->count - first, sizeof *list->items, by_bytes);
}

static bool add_name(void *list, const char *name) {
    if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
        path_list_add(list, name);
    return true;
}

bool path_list_add_names(path_list *list, const char *folder) {
    const size_t first = list->count;
    if (!bell_system_list(folder, add_name, list))
        return false;
    path_list_sort(list, first);
    return true;
}

void path_list_free(path_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
}
