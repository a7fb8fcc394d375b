// Public structs that start with their size, so that programs built against older headers keep working.
#ifndef BELL_BASE_SIZED_H
#define BELL_BASE_SIZED_H

#include <bellcote/base.h>

/// Copies the caller's `given`, which may be NULL, over `options`, which holds the defaults. Fails, naming
/// `type`, if `given` was not filled by its defaults function.
bell_result bell_sized_read(void *options, const void *given, const char *type, bell_error *error);

/// Copies as much of `value` as fits in the caller's `out`, whose `size` the caller has set.
bell_result bell_sized_write(void *out, const void *value, const char *type, bell_error *error);

/// The body of a defaults function: copies as much of `defaults` as fits in `size` bytes.
void bell_sized_init(void *options, size_t size, const void *defaults);

/// An item of the caller's array of such structs, whose size is therefore the stride.
const void *bell_sized_item(const void *array, size_t index);

#endif
