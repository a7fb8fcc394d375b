// Checks on numbers and text.
#include "support/test.h"

void check_between(double value, double low, double high, const char *text, const char *file, int line) {
    if (value >= low && value <= high)
        return;
    print_error("%s is %.10g, not from %.10g to %.10g\n", text, value, low, high);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (strstr(text, part))
        return;
    print_error("\"%s\" does not contain \"%s\"\n", text, part);
    _fail(file, line);
}
