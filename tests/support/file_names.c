// The part of file_names.h that is the same on every system.
#include "support/file_names.h"

#include "support/test.h"

void file_copy(const char *from, const char *to) {
    const file_content content = file_read(from);
    file_write(to, content.bytes, content.byte_count);
    free(content.bytes);
}

static void copy_entry(const char *name, void *user) {
    const char **folders = user;
    const test_path from = path_join(folders[0], name), to = path_join(folders[1], name);
    (folder_entry_count(from.text) < 0 ? file_copy : folder_copy)(from.text, to.text);
}

void folder_copy(const char *from, const char *to) {
    folder_make(to);
    assert_true(folder_list(from, copy_entry, (const char *[]){from, to}));
}
