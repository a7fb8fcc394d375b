// Paths, errors and JSON strings.
#ifndef BELL_CLI_IO_TEXT_H
#define BELL_CLI_IO_TEXT_H

#include <bellcote/base.h>

#include <jansson.h>
#include <limits.h>

/// A path held by value. One that is cut to fit is still too long to open, so it cannot name another file.
typedef struct path_text {
    char text[PATH_MAX + 1];
} path_text;

__attribute__((format(printf, 1, 2))) path_text path_format(const char *format, ...);

/// `name` within `folder`, which may be empty or end in a slash.
path_text path_within(const char *folder, const char *name);

/// The way from a folder to a file or folder. Both exist.
path_text path_between(const char *folder, const char *target);

/// The absolute path with no links in it, or "" if it leads nowhere.
path_text path_resolve(const char *path);

bool ends_with(const char *text, const char *ending);

/// Fills `error`, and returns false.
__attribute__((format(printf, 4, 5))) bool fail_with(bell_error *error, bell_result code, const char *hint,
                                                     const char *format, ...);

/// Fills `error` with what errno says of trying to `action` the file, and returns false.
bool fail_on_file(bell_error *error, const char *action, const char *path);

/// A JSON string. If the text is not UTF-8, as a file's name may not be, only its ASCII is kept.
json_t *json_text(const char *text);

/// A string field, or "".
const char *json_field(const json_t *object, const char *name);

/// Passes memory through, or ends the program if there is none.
void *or_exit(void *memory);

/// Makes jansson end the program too, so that a pack is never written with a part left out.
void json_exit_without_memory(void);

#endif
