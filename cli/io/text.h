// Errors and JSON.
#ifndef BELL_CLI_IO_TEXT_H
#define BELL_CLI_IO_TEXT_H

#include "io/paths.h"

#include <jansson.h>

bool ends_with(const char *text, const char *ending);

/// Fills `error`, and returns false.
BELL_PRINTF(4) bool fail_with(bell_error *error, bell_result code, const char *hint, const char *format, ...);

/// What the system says of its last failure.
path_text last_reason(void);

/// Fills `error` with what the system says of trying to `action` the file, and returns false.
bool fail_on_file(bell_error *error, const char *action, const char *path);

/// A JSON string. If the text is not UTF-8, as a file's name may not be, only its ASCII is kept.
json_t *json_text(const char *text);

/// The JSON in a file. Otherwise NULL, and `error`, which may be NULL, has the reason.
json_t *json_read_file(const char *path, json_error_t *error);

/// A string field, or "".
const char *json_field(const json_t *object, const char *name);

/// Passes memory through, or ends the program if there is none.
void *or_exit(void *memory);

/// Makes jansson end the program too, so that a pack is never written with a part left out.
void json_exit_without_memory(void);

#endif
