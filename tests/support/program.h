// Runs a program with no shell in between, and captures what it prints.
#ifndef TEST_SUPPORT_PROGRAM_H
#define TEST_SUPPORT_PROGRAM_H

#include <stdio.h>
#include <sys/types.h>

typedef struct program {
    pid_t id;
    FILE *output, *errors;
} program;

typedef struct program_result {
    int exit_code;       ///< 128 plus the signal, if one ended it.
    size_t output_bytes; ///< All that it printed, of which `output` has the start.
    char output[16384], errors[16384];
} program_result;

/// `words` ends with NULL. The first is a path, or a name to look for on PATH.
program program_start(const char *const *words);

/// Waits for the program to end.
program_result program_finish(program running);

/// Runs a program, given as its words, to its end.
#define run_program(...) program_finish(program_start((const char *[]){__VA_ARGS__, NULL}))

#define BELLCOTE_PROGRAM (TEST_PROGRAMS "/bellcote")

/// Runs the `bellcote` of this build with some arguments.
#define run_bellcote(...) run_program(BELLCOTE_PROGRAM, __VA_ARGS__)

#endif
