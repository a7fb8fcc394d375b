// Starts a program by its whole command line, as a shell on Windows does.
#ifndef TEST_SUPPORT_WINDOWS_PROGRAM_LINE_H
#define TEST_SUPPORT_WINDOWS_PROGRAM_LINE_H

#include "support/program.h"

/// `line` is UTF-8. The program prints to the two streams, or to temporary files for those that are NULL.
program program_start_line(const char *line, FILE *output, FILE *errors);

#endif
