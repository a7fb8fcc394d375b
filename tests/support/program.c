// Runs a program with no shell in between, and captures what it prints.
#include "support/program.h"

#include "support/test.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

program program_start(const char *const *words) {
    program running = {.output = tmpfile(), .errors = tmpfile()};
    assert_true(running.output && running.errors);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, fileno(running.output), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(running.errors), STDERR_FILENO);
    const int failure = posix_spawnp(&running.id, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        fail_msg("cannot run %s: %s", words[0], strerror(failure));
    return running;
}

// Closes the file, and returns its length.
static size_t collect(FILE *file, char *text, size_t capacity) {
    rewind(file);
    text[fread(text, 1, capacity - 1, file)] = '\0';
    fseek(file, 0, SEEK_END);
    const size_t byte_count = (size_t)ftell(file);
    fclose(file);
    return byte_count;
}

program_result program_finish(program running) {
    int status;
    assert_int_equal(waitpid(running.id, &status, 0), running.id);
    program_result result = {.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)};
    result.output_bytes = collect(running.output, result.output, sizeof result.output);
    collect(running.errors, result.errors, sizeof result.errors);
    return result;
}
