// Runs a program with no shell in between, and captures what it prints. posix/ and windows/ each define all
// of it.
#ifndef TEST_SUPPORT_PROGRAM_H
#define TEST_SUPPORT_PROGRAM_H

#include <stdio.h>
#include <sys/types.h>

typedef struct program {
    pid_t id;
    FILE *output, *errors;
    void *process, *thread; ///< Windows' handles.
} program;

/// The exit codes of a program that Ctrl-C ended, and of one that was killed.
enum {
    PROGRAM_INTERRUPTED = 128 + 2,
    PROGRAM_KILLED = 128 + 9,
};

typedef struct program_result {
    int exit_code;       ///< 128 plus the signal, if one ended it.
    size_t output_bytes; ///< All that it printed, of which `output` has the start.
    char output[16384], errors[16384];
} program_result;

/// `words` are UTF-8, and end with NULL. The first is a path, or a name to look for on PATH, with no ".exe".
program program_start(const char *const *words);

/// The same, with its standard output at the end of a file that is open for both reading and writing.
/// program_finish closes that.
program program_start_into(FILE *output, const char *const *words);

/// program_start, as if the disk had room for no file of more than `byte_count`. Windows has no such limit,
/// so there it ends the test as skipped.
program program_start_with_room(size_t byte_count, const char *const *words);

/// Does what Ctrl-C would.
void program_interrupt(program running);

/// Sends SIGTERM, or tells it that its console is closing. Returns the exit code that this should lead to.
int program_terminate(program running);

/// Stops the program where it is, until it is killed.
void program_freeze(program running);

/// Ends the program with no chance to clean up.
void program_kill(program running);

/// How much it has printed to standard error so far.
size_t program_error_bytes(program running);

/// Waits for the program to end.
program_result program_finish(program running);

/// Runs a program, given as its words, to its end.
#define run_program(...) program_finish(program_start((const char *[]){__VA_ARGS__, NULL}))

#define BELLCOTE_PROGRAM (TEST_PROGRAMS "/bellcote")

/// Runs the `bellcote` of this build with some arguments.
#define run_bellcote(...) run_program(BELLCOTE_PROGRAM, __VA_ARGS__)

#endif
