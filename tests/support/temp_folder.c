// The part of temp_folder.h that is the same on every system.
#include "support/temp_folder.h"

#include "support/test.h"

test_path path_join(const char *folder, const char *name) {
    test_path path;
    assert_true(snprintf(path.text, sizeof path.text, "%s/%s", folder, name) < (int)sizeof path.text);
    return path;
}

static void count_entry(const char *name, void *count) {
    (void)name;
    ++*(int *)count;
}

int folder_entry_count(const char *folder) {
    int count = 0;
    return folder_list(folder, count_entry, &count) ? count : -1;
}

file_content file_read(const char *path) {
    FILE *file = file_open(path, "rb");
    if (!file)
        fail_msg("%s is missing", path);
    assert_int_equal(fseek(file, 0, SEEK_END), 0);
    const size_t byte_count = (size_t)ftell(file);
    const file_content content = {calloc(1, byte_count + 1), byte_count};
    rewind(file);
    assert_int_equal(fread(content.bytes, 1, byte_count, file), byte_count);
    fclose(file);
    return content;
}

void file_write(const char *path, const void *bytes, size_t byte_count) {
    FILE *file = file_open(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, byte_count, file), byte_count);
    assert_int_equal(fclose(file), 0);
}
