// Checks names, and measures how alike two are spelled.
#include "base/names.h"

#include "base/maths.h"

#include <string.h>

enum {
    COMPARED_BYTES = 64
};

static int folded(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

// Names that are long, such as paths, mostly differ at their ends.
static const char *compared_part(const char *name) {
    const size_t length = strlen(name);
    return length > COMPARED_BYTES ? name + length - COMPARED_BYTES : name;
}

uint32_t bell_name_distance(const char *a, const char *b) {
    a = compared_part(a ? a : "");
    b = compared_part(b ? b : "");
    const uint32_t a_length = (uint32_t)strlen(a), b_length = (uint32_t)strlen(b);
    uint32_t rows[3][COMPARED_BYTES + 1] = {{0}};
    for (uint32_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (uint32_t i = 1; i <= a_length; i++) {
        uint32_t *row = rows[i % 3];
        const uint32_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (uint32_t j = 1; j <= b_length; j++) {
            const uint32_t replaced = above[j - 1] + (folded(a[i - 1]) != folded(b[j - 1]));
            row[j] = bell_min32(replaced, bell_min32(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && folded(a[i - 1]) == folded(b[j - 2]) &&
                folded(a[i - 2]) == folded(b[j - 1]))
                row[j] = bell_min32(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

bell_result bell_check_short_name(bell_error *error, const char *field, const char *name, size_t most_bytes) {
    BELL_TRY(bell_check_given(error, field, name));
    const size_t length = strlen(name);
    if (length == 0 || length > most_bytes)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "%s has %zu bytes, but must have from 1 to %zu",
                         field, length, most_bytes);
    return BELL_OK;
}

bell_result bell_check_name(bell_error *error, const char *field, const char *name) {
    return bell_check_short_name(error, field, name, MAX_NAME_BYTES);
}

void bell_error_set_unknown(bell_error *error, const char *hint, const char *noun, const char *name,
                            const char *nearest) {
    if (nearest)
        bell_error_set(error, BELL_ERROR_NOT_FOUND, hint, "there is no %s \"%.255s\"; the nearest is \"%s\"",
                       noun, name, nearest);
    else
        bell_error_set(error, BELL_ERROR_NOT_FOUND, hint, "there is no %s \"%.255s\"", noun, name);
}
