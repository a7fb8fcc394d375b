// Finds the sources in files and folders, with their settings.
#ifndef BELL_CLI_COOK_SOURCES_H
#define BELL_CLI_COOK_SOURCES_H

#include "cook/settings.h"

#include <jansson.h>

typedef struct source_file {
    char *path;
    const char *name; ///< The end of the path, from within the folder that was given.
    import_settings settings;
    bell_error problem; ///< Its code is BELL_OK unless it cannot be listed or its settings cannot be used.
} source_file;

/// All zero is an empty list.
typedef struct source_list {
    source_file *items;
    size_t count, capacity;
    json_t *visited;   ///< The set of folders, and of names in them, so that nothing is listed twice.
    json_t *guid_uses; ///< From a GUID to the place of the first source that has it.
} source_list;

/// Adds a file, or the sources in a folder and those below it, in order of name. It warns of files that
/// seem to have been meant as sources.
void sources_add(source_list *list, const char *path);

void sources_free(source_list *list);

#endif
