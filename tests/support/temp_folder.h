// A folder of a test's own, and whole files in and out.
#ifndef TEST_SUPPORT_TEMP_FOLDER_H
#define TEST_SUPPORT_TEMP_FOLDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/// A path held by value.
typedef struct test_path {
    char text[1024];
} test_path;

/// The bytes of a file, followed by a zero so that they can be read as text. Free `bytes`.
typedef struct file_content {
    uint8_t *bytes;
    size_t byte_count;
} file_content;

test_path path_join(const char *folder, const char *name);

/// cmocka fixtures: the first makes an empty folder and sets the state to its path, and the second removes
/// it. The path has forward slashes on every system, so it can stand in JSON.
int temp_folder_setup(void **state);
int temp_folder_teardown(void **state);

/// A test whose `*state` is the path of an empty folder.
#define temp_folder_test(test) cmocka_unit_test_setup_teardown(test, temp_folder_setup, temp_folder_teardown)

/// Visits the names of what is directly in a folder. Returns false if it cannot be read.
bool folder_list(const char *folder, void (*visit)(const char *name, void *user), void *user);

/// How many files and folders are directly in a folder, hidden ones too, or -1 if it cannot be read.
int folder_entry_count(const char *folder);

/// fopen, with a UTF-8 path on every system.
FILE *file_open(const char *path, const char *mode);

/// These fail the test if they cannot.
void folder_make(const char *path);
file_content file_read(const char *path);
void file_write(const char *path, const void *bytes, size_t byte_count);
void file_remove(const char *path);

#endif
