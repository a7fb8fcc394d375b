// Paths, and lists of them.
#ifndef BELL_CLI_IO_PATHS_H
#define BELL_CLI_IO_PATHS_H

#include "os/os.h"

#include <bellcote/base.h>

/// A path held by value. One that is cut to fit is still too long to open, so it cannot name another file.
typedef struct path_text {
    char text[OS_PATH_BYTES + 1];
} path_text;

BELL_PRINTF(1) path_text path_format(const char *format, ...);

/// `name` within `folder`, which may be empty or end in a slash.
path_text path_within(const char *folder, const char *name);

/// The last name in a path.
const char *path_name(const char *path);

/// All that comes before that.
path_text path_folder(const char *path);

/// The absolute path with no links in it, or "" if it leads nowhere.
path_text path_resolve(const char *path);

/// The way from a folder to a file or folder, with "/" between its names. Both exist. To another drive it is
/// the absolute path.
path_text path_between(const char *folder, const char *target);

/// Where such a way leads.
path_text path_follow(const char *folder, const char *way);

/// All zero is an empty list.
typedef struct path_list {
    char **items;
    size_t count, capacity;
} path_list;

/// Adds a copy. It is an os_path_visitor.
void path_list_add(void *list, const char *path);

/// Sorts the items from `first` on by their bytes, which gives one order on every machine.
void path_list_sort(path_list *list, size_t first);

/// Adds the sorted names of what is in a folder, without "." and "..".
bool path_list_add_names(path_list *list, const char *folder);

void path_list_free(path_list *list);

#endif
