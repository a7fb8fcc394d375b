// A game's file system of files in memory, which counts its calls and can be told to fail one.
#ifndef BELL_TESTS_SUPPORT_MOCKS_MEMORY_FILES_H
#define BELL_TESTS_SUPPORT_MOCKS_MEMORY_FILES_H

#include <bellcote/base.h>

#include <stdatomic.h>

typedef struct shelf_file {
    const char *path;
    const void *bytes;
    size_t byte_count;
} shelf_file;

/// Any thread may read it.
typedef struct file_shelf {
    bell_file_system file_system; ///< What to hand to the library.
    const shelf_file *files;
    size_t file_count;
    const char *folder; ///< Unless NULL, `stray_count` counts the opens of paths outside it.
    atomic_size_t stray_count;
    atomic_size_t open_count;    ///< Files that are open now.
    atomic_size_t call_count;    ///< Opens, reads and seeks.
    atomic_size_t refuse_number; ///< The call with this number, counted from 1, fails. 0 for none.
    atomic_size_t repeat_count;  ///< So many calls after that one fail too.
} file_shelf;

/// `files` must outlast the shelf.
void shelf_init(file_shelf *shelf, const shelf_file *files, size_t file_count);

/// The file at `source` on disk, to go by `path`. It aborts if it cannot be read. Free `bytes`.
shelf_file shelf_copy(const char *path, const char *source);

#endif
