// program.h on POSIX.
#include "support/program.h"

#include "support/test.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

program program_start_into(FILE *output, const char *const *words) {
    program running = {.output = output, .errors = tmpfile()};
    assert_true(running.output && running.errors);
    fseek(output, 0, SEEK_END);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, fileno(running.output), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(running.errors), STDERR_FILENO);
    // A shell's background job ignores SIGINT, and so would its children.
    posix_spawnattr_t attributes;
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    const int failure =
        posix_spawnp(&running.id, words[0], &actions, &attributes, (char *const *)words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        fail_msg("cannot run %s: %s", words[0], strerror(failure));
    return running;
}

program program_start(const char *const *words) {
    return program_start_into(tmpfile(), words);
}

program program_start_with_room(size_t byte_count, const char *const *words) {
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){byte_count, usual.rlim_max});
    const program running = program_start(words);
    setrlimit(RLIMIT_FSIZE, &usual);
    return running;
}

int program_terminate(program running) {
    assert_int_equal(kill(running.id, SIGTERM), 0);
    return 128 + SIGTERM;
}

void program_interrupt(program running) {
    assert_int_equal(kill(running.id, SIGINT), 0);
}

void program_freeze(program running) {
    assert_int_equal(kill(running.id, SIGSTOP), 0);
}

void program_kill(program running) {
    assert_int_equal(kill(running.id, SIGKILL), 0);
}

size_t program_error_bytes(program running) {
    struct stat status;
    assert_int_equal(fstat(fileno(running.errors), &status), 0);
    return (size_t)status.st_size;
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
