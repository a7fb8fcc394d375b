// Finds the sources in files and folders.
#include "cook/sources.h"

#include "io/command.h"
#include "io/text.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

static const char *const foreign_extensions[] = {".m4a", ".aac", ".wma", ".caf", ".webm", ".mid", NULL};

static bool has_extension(const char *name, const char *const *extensions) {
    const char *dot = strrchr(name, '.');
    for (; dot && *extensions; extensions++)
        if (strcasecmp(dot, *extensions) == 0)
            return true;
    return false;
}

// `name` is empty for the folder itself.
static bool is_first_visit(source_list *list, const char *folder, const char *name) {
    const os_facts found = os_examine(folder);
    const path_text key = path_format("%" PRIx64 " %" PRIx64 " %" PRIx64 "/%s", found.identity.volume,
                                      found.identity.number[0], found.identity.number[1], name);
    if (found.kind == OS_FOLDER && json_object_get(list->visited, key.text))
        return false;
    json_object_set_nocheck(list->visited, key.text, json_true());
    return true;
}

static source_file *append(source_list *list, const char *path, size_t name_start) {
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 16;
        list->items = or_exit(realloc(list->items, list->capacity * sizeof *list->items));
    }
    char *copy = or_exit(strdup(path));
    list->items[list->count] =
        (source_file){.path = copy, .name = name_start < strlen(copy) ? copy + name_start : copy};
    return &list->items[list->count++];
}

static void claim_guid(source_list *list, source_file *source) {
    const char *guid = source->settings.guid.text;
    const json_t *earlier = json_object_get(list->guid_uses, guid);
    if (earlier)
        fail_with(&source->problem, BELL_ERROR_EXISTS,
                  "Remove \"guid\" from the settings of the copy, and the next cook gives it a new one.",
                  "%s: its GUID %s is also that of %s", source->path, guid,
                  list->items[json_integer_value(earlier)].path);
    else if (guid[0])
        json_object_set_new(list->guid_uses, guid, json_integer(source - list->items));
}

// A link to a file is a source of its own, with its own settings, so only its folder is resolved.
static void add_file(source_list *list, const char *path, size_t name_start) {
    if (!is_first_visit(list, path_format("%s.", path_folder(path).text).text, path_name(path)))
        return;
    source_file *source = append(list, path, name_start);
    const os_kind kind = os_examine(path).kind;
    bell_error error;
    if (kind < OS_FILE)
        fail_on_file(&source->problem, "open the file", path);
    else if (kind != OS_FILE)
        fail_with(&source->problem, BELL_ERROR_IO, "Name a file or a folder.", "%s: it is a pipe or a device",
                  path);
    else if (settings_read(path, &source->settings, &error))
        claim_guid(list, source);
    else
        source->problem = error;
}

static bool is_source(const char *path) {
    if (ends_with(path, SETTINGS_ENDING)) {
        const int length = (int)(strlen(path) - strlen(SETTINGS_ENDING));
        if (!os_exists(path_format("%.*s", length, path).text))
            report_warning(path, "its source is gone; if it has moved, move this file too, to keep its GUID");
        return false;
    }
    if (bell_is_audio_name(path) || os_exists(path_format("%s" SETTINGS_ENDING, path).text))
        return true;
    if (has_extension(path, foreign_extensions))
        report_warning(path, "left out: convert it to WAV, Ogg Vorbis, Opus, FLAC or MP3");
    return false;
}

static bool is_folder(const char *path) {
    return os_examine(path).kind == OS_FOLDER;
}

static void add_folder(source_list *list, const char *folder, size_t name_start) {
    if (!is_first_visit(list, folder, ""))
        return;
    path_list names = {0};
    if (!path_list_add_names(&names, folder))
        fail_on_file(&append(list, folder, name_start)->problem, "list the folder", folder);
    for (size_t i = 0; i < names.count; i++) {
        if (names.items[i][0] == '.')
            continue;
        const path_text path = path_within(folder, names.items[i]);
        if (is_folder(path.text))
            add_folder(list, path.text, name_start);
        else if (is_source(path.text))
            add_file(list, path.text, name_start);
    }
    path_list_free(&names);
}

void sources_add(source_list *list, const char *path) {
    if (!list->visited) {
        list->visited = json_object();
        list->guid_uses = json_object();
    }
    if (is_folder(path))
        add_folder(list, path, strlen(path_within(path, "").text));
    else if (!ends_with(path, SETTINGS_ENDING)) // A shell's * brings them along.
        add_file(list, path, (size_t)(path_name(path) - path));
}

void sources_free(source_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].path);
    free(list->items);
    json_decref(list->visited);
    json_decref(list->guid_uses);
}
