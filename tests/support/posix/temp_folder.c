// The part of temp_folder.h that calls POSIX.
#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier): how a program asks for nftw

#include "support/temp_folder.h"

#include "support/test.h"

#include <dirent.h>
#include <ftw.h>
#include <unistd.h> // Where macOS has mkdtemp.

int temp_folder_setup(void **state) {
    const char *parent = getenv("TMPDIR");
    test_path path = path_join(parent ? parent : "/tmp", "bellcote-test-XXXXXX");
    *state = mkdtemp(path.text) ? strdup(path.text) : NULL;
    return *state ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

int temp_folder_teardown(void **state) {
    const int result = nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

bool folder_list(const char *folder, void (*visit)(const char *name, void *user), void *user) {
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            visit(entry->d_name, user);
    closedir(listing);
    return true;
}

void file_remove(const char *path) {
    assert_int_equal(remove(path), 0);
}

void folder_make(const char *path) {
    assert_int_equal(mkdir(path, 0777), 0);
}

FILE *file_open(const char *path, const char *mode) {
    return fopen(path, mode);
}
