// The part of file_names.h that calls POSIX.
#include "support/file_names.h"

#include "support/test.h"

#include <unistd.h>

void symbolic_link_make(const char *target, const char *path, bool is_folder) {
    (void)is_folder;
    assert_int_equal(symlink(target, path), 0);
}

void hard_link_make(const char *target, const char *path) {
    assert_int_equal(link(target, path), 0);
}

void file_rename(const char *path, const char *new_path) {
    assert_int_equal(rename(path, new_path), 0);
}

void file_resize(const char *path, uint64_t byte_count) {
    assert_int_equal(truncate(path, (off_t)byte_count), 0);
}

void folder_enter(const char *path) {
    assert_int_equal(chdir(path), 0);
}
