// A game's file system over the real one. It notes which threads call it, and can hold up or slow down its
// reads.
#include "support/mocks/watched_files.h"

#include "host/os/system_files.h"

#include <string.h>

static void note_call(watched_files *files) {
    ++*(pthread_equal(pthread_self(), files->game_thread) ? &files->game_call_count
                                                          : &files->other_call_count);
    if (files->call_seconds > 0)
        bell_thread_sleep(files->call_seconds);
}

static bell_result open_file(void *user, const char *path, void **file, uint64_t *byte_count) {
    watched_files *files = user;
    note_call(files);
    const char *name = files->held_name;
    if (name && strstr(path, name)) {
        files->waiting_count++;
        while (files->held_name == name)
            bell_thread_sleep(0.001);
        files->waiting_count--;
    }
    const bell_result result = bell_system_open(NULL, path, file, byte_count);
    files->open_count += result == BELL_OK;
    return result;
}

static int64_t read_file(void *user, void *file, void *bytes, size_t byte_count) {
    note_call(user);
    return bell_system_read(NULL, file, bytes, byte_count);
}

static bool seek_file(void *user, void *file, uint64_t offset) {
    note_call(user);
    return bell_system_seek(NULL, file, offset);
}

static void close_file(void *user, void *file) {
    note_call(user);
    ((watched_files *)user)->close_count++;
    bell_system_close(NULL, file);
}

void watched_files_init(watched_files *files) {
    *files = (watched_files){.file_system = {open_file, read_file, seek_file, close_file, files},
                             .game_thread = pthread_self()};
}
