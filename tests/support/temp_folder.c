// A folder of a test's own, and whole files in and out.
#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier): how a program asks for nftw

#include "support/temp_folder.h"

#include "support/test.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>

test_path path_join(const char *folder, const char *name) {
    test_path path;
    assert_true(snprintf(path.text, sizeof path.text, "%s/%s", folder, name) < (int)sizeof path.text);
    return path;
}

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

int folder_entry_count(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing)
        return -1;
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(listing));)
        count += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    closedir(listing);
    return count;
}

file_content file_read(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        fail_msg("%s is missing", path);
    const file_content content = {calloc(1, (size_t)status.st_size + 1), (size_t)status.st_size};
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fread(content.bytes, 1, content.byte_count, file), content.byte_count);
    fclose(file);
    return content;
}

void file_write(const char *path, const void *bytes, size_t byte_count) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, byte_count, file), byte_count);
    assert_int_equal(fclose(file), 0);
}
