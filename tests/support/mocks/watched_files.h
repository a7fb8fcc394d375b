// A game's file system over the real one. It notes which threads call it, and can hold up or slow down its
// reads.
#ifndef BELL_TESTS_SUPPORT_MOCKS_WATCHED_FILES_H
#define BELL_TESTS_SUPPORT_MOCKS_WATCHED_FILES_H

#include "host/os/thread.h"

#include <bellcote/base.h>

#include <pthread.h>
#include <stdatomic.h>

typedef struct watched_files {
    bell_file_system file_system; ///< What to hand to the library.
    pthread_t game_thread;        ///< The one that made it.
    atomic_uint game_call_count, other_call_count;
    atomic_uint open_count, close_count;
    const char *_Atomic held_name; ///< Unless NULL, an open of a path that has this in it waits.
    atomic_uint waiting_count;     ///< Opens that are waiting now.
    double call_seconds;           ///< Each call takes at least this long.
} watched_files;

void watched_files_init(watched_files *files);

#endif
