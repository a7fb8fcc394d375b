// Public structs that start with their size.
#include "base/sized.h"

#include "base/error.h"

#include <string.h>

static uint32_t size_of(const void *sized) {
    uint32_t size;
    memcpy(&size, sized, sizeof size);
    return size;
}

// Copies the fields that both structs have, and leaves the size of `to` alone.
static void copy_fields(void *to, const void *from) {
    const uint32_t shared = size_of(to) < size_of(from) ? size_of(to) : size_of(from);
    memcpy((char *)to + sizeof shared, (const char *)from + sizeof shared, shared - sizeof shared);
}

static bool is_plausible(uint32_t size, uint32_t known_size) {
    return size > sizeof size && size <= known_size && size % sizeof size == 0;
}

bell_result bell_sized_read(void *options, const void *given, const char *type, bell_error *error) {
    if (!given)
        return BELL_OK;
    if (!is_plausible(size_of(given), size_of(options)))
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT,
                         "Start from the defaults function, and use a library as new as the headers.",
                         "%s has the size %u, but this library's has %u", type, size_of(given),
                         size_of(options));
    copy_fields(options, given);
    return BELL_OK;
}

bell_result bell_sized_write(void *out, const void *value, const char *type, bell_error *error) {
    BELL_TRY(bell_check_given(error, type, out));
    if (!is_plausible(size_of(out), size_of(value)))
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT,
                         "Set its size field to its sizeof, and use a library as new as the headers.",
                         "%s has the size %u, but this library's has %u", type, size_of(out), size_of(value));
    copy_fields(out, value);
    return BELL_OK;
}

void bell_sized_init(void *options, size_t size, const void *defaults) {
    const uint32_t stored = (uint32_t)size;
    if (stored == size_of(defaults)) {
        memcpy(options, defaults, size);
        return;
    }
    memset(options, 0, size);
    memcpy(options, &stored, sizeof stored);
    copy_fields(options, defaults);
}

const void *bell_sized_item(const void *array, size_t index) {
    return (const char *)array + index * size_of(array);
}
