// What the command needs of the operating system, beyond the engine's src/host/os/. posix/ and windows/ each
// define all of it.
//
// Text and paths are UTF-8. After a failure, here or in a stream, bell_system_error gives the reason.
#ifndef BELL_CLI_OS_OS_H
#define BELL_CLI_OS_OS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// The process

/// Call it first. Afterwards main's words are UTF-8, the standard streams pass bytes unchanged, and a
/// terminal shows those as UTF-8.
void os_start(int *word_count, char ***words);

/// Whether standard error is a terminal.
bool os_has_terminal(void);

/// From now on the first Ctrl-C is only noted.
void os_defer_interruption(void);

bool os_is_interrupted(void);

/// Ends the program as Ctrl-C would have, if that was noted.
void os_end_if_interrupted(void);

/// Fills at most 256 bytes with the system's randomness.
bool os_get_random(void *bytes, size_t byte_count);

// Paths

/// A path has fewer bytes than this, or it is refused.
#define OS_PATH_BYTES 4096

/// Each byte that parts the names in a path.
extern const char os_slashes[];

/// The length of the root that a path starts with, such as "/", "C:\" or "\\server\share\", or 0.
size_t os_root_bytes(const char *path);

/// The absolute path of something that exists, with no links in it, and with "/" between its names.
bool os_resolve(const char *path, char resolved[OS_PATH_BYTES]);

/// Whether the system takes two resolved paths for one.
bool os_is_same_path(const char *path, const char *other);

typedef void os_path_visitor(void *user, const char *path);

/// Does for an operand what the system's shells leave undone: visits each file that its wildcards match, in
/// any order and spelled as on the disk. If none does, it visits the operand itself.
void os_expand(const char *operand, os_path_visitor *visit, void *user);

// Files

typedef enum os_kind {
    OS_UNKNOWN, ///< The system would not say.
    OS_MISSING,
    OS_BROKEN_LINK,
    OS_FILE, ///< The kinds from here on exist.
    OS_FOLDER,
    OS_DEVICE, ///< Or a pipe.
} os_kind;

/// The same for every name of a file or a folder.
typedef struct os_identity {
    uint64_t volume, number[2];
} os_identity;

/// What a path leads to. If that is nothing, all but `kind` is zero.
typedef struct os_facts {
    os_kind kind;
    os_identity identity;
    uint64_t byte_count;
    uint64_t write_time; ///< In the system's own units.
} os_facts;

os_facts os_examine(const char *path);
os_facts os_examine_stream(FILE *stream);

static inline bool os_exists(const char *path) {
    return os_examine(path).kind >= OS_FILE;
}

// These four give NULL on failure.
FILE *os_open_to_read(const char *path);
FILE *os_open_device(const char *path); ///< To write to.
FILE *os_open_standard_output(void);    ///< As a stream of its own, which may be closed.
FILE *os_open_scratch(void);            ///< An empty file that is gone however the program ends.

/// Waits until what was written to a file is on the disk.
bool os_flush(FILE *stream);

/// Renames a file in one step, over any that has the name.
bool os_replace(const char *path, const char *target);

void os_remove(const char *path);

/// How the name of each file that the command does not mean to keep starts.
#define OS_DRAFT_PREFIX ".bellcote-"

/// Opens a new file, the draft, to take the place of `target`, whose path starts with `folder`. Ctrl-C
/// removes it. A target that exists must be writable. There is one draft at a time.
FILE *os_draft_open(const char *folder, const char *target);

/// Renames the draft, whose stream is closed.
bool os_draft_commit(const char *target);

/// Removes the draft, if there is one.
void os_draft_remove(void);

// Folders

/// It is no failure if the name is taken.
bool os_make_folder(const char *path);

/// Only if it is empty.
void os_remove_folder(const char *path);

/// Tries to get the names in a folder on to the disk.
void os_flush_folder(const char *path);

/// The system drops a lock however the program ends.
typedef union os_lock {
    int descriptor;
    void *handle;
} os_lock;

/// Does not wait. `is_held` tells whether it failed because another program has the lock.
bool os_lock_folder(const char *path, os_lock *lock, bool *is_held);

/// With `removes`, it also removes the folder if that is empty.
void os_unlock_folder(const char *path, os_lock lock, bool removes);

#endif
