// Splits a command line into words, which on Windows each program does for itself.
//
// The rules are those of Microsoft's C runtime, but for one. There `"my sounds\" -o pack` is a single word
// with a quote in it, and that is just what PowerShell 5 passes for a folder that Tab has completed. No path
// holds a quote, so here such a word ends.
#include "os/windows/internal.h"

#include <string.h>

#define BLANKS " \t"

static bool ends_word(char byte) {
    return !byte || strchr(BLANKS, byte);
}

// Writes the word over its own text, which is never shorter, and returns where the rest starts.
static char *take_word(char *next) {
    char *end = next;
    bool is_quoted = false, has_open_quote = false; // The second is of the quotes that stay in the word.
    while (*next && (is_quoted || !ends_word(*next))) {
        size_t backslash_count = strspn(next, "\\");
        char *quote = next + backslash_count;
        if (*quote != '"') {
            *end++ = *next++;
            continue;
        }
        next = quote + 1;
        bool stays = backslash_count % 2;
        if (stays && is_quoted && !has_open_quote && ends_word(*next)) {
            stays = false;
            backslash_count++;
        } else if (!stays && is_quoted && *next == '"') {
            stays = true;
            next++;
        }
        memset(end, '\\', backslash_count / 2);
        end += backslash_count / 2;
        if (stays) {
            *end++ = '"';
            has_open_quote = !has_open_quote;
        } else {
            is_quoted = !is_quoted;
        }
    }
    next += strspn(next, BLANKS);
    *end = '\0';
    return next;
}

int split_command_line(char *line, char **words) {
    int count = 0;
    for (line += strspn(line, BLANKS); *line; line = take_word(line))
        words[count++] = line;
    words[count] = NULL;
    return count;
}
