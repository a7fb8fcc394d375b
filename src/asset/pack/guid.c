// The spellings of a GUID.
#include <bellcote/pack.h>

#include "base/error.h"

#include <string.h>

bell_result bell_guid_parse(const char *text, bell_guid *guid, bell_error *error) {
    static const char pattern[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    BELL_TRY(bell_check_given(error, "guid", guid));
    BELL_TRY(bell_check_given(error, "the GUID", text));
    const bool has_braces = text[0] == '{', has_dashes = strchr(text, '-');
    const char *next = text + has_braces;
    bell_guid parsed = {{0}};
    size_t length = 0;
    for (; pattern[length]; length++) {
        if (pattern[length] == '-' && !has_dashes)
            parsed.text[length] = '-';
        else if (*next && strchr(pattern[length] == '-' ? "-" : "0123456789abcdefABCDEF", *next))
            parsed.text[length] = (char)(*next++ | 0x20); // Digits and the dash have this bit already.
        else
            break;
    }
    if (pattern[length] || strcmp(next, has_braces ? "}" : "") != 0)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT,
                         "A GUID has 32 hexadecimal digits, as in 3f2b8c1e-7a54-4d09-b6e3-0c9d1a5f7e42.",
                         "\"%s\" is not a GUID", text);
    *guid = parsed;
    return BELL_OK;
}
