// The plainest searches of text and bytes.
#include "host/wasm/search.h"

#include <string.h>

void *bell_search_bytes(const void *bytes, int byte, size_t byte_count) {
    for (const unsigned char *at = bytes; byte_count--; at++)
        if (*at == (unsigned char)byte)
            return (void *)at;
    return NULL;
}

char *bell_search_letter(const char *text, int letter) {
    for (; *text != (char)letter; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

char *bell_search_text(const char *text, const char *part) {
    for (const size_t length = strlen(part); strncmp(text, part, length) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

size_t bell_search_span(const char *text, const char *set, bool are_in_set) {
    size_t count = 0;
    while (text[count] && (bell_search_letter(set, text[count]) != NULL) == are_in_set)
        count++;
    return count;
}
