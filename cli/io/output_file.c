// An output that appears whole or not at all.
#include "io/output_file.h"

#include "io/inputs.h"
#include "io/text.h"

#include <string.h>

static bool fail(const output_file *file, bell_error *error) {
    return fail_with(
        error, BELL_ERROR_IO,
        "Check that the folder exists, is writable and has room, and that no program holds the file.",
        "%.600s: cannot write the file: %s", file->path, last_reason().text);
}

// Standard output may lead to a regular file, which its owner has open and would lose to a rename.
bool output_is_standard(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0 || strcmp(path, "/dev/fd/1") == 0;
}

// One spelling for a file that need not exist yet. If its folder is missing too, that is the one given.
static path_text resolve(const char *path) {
    const path_text whole = path_resolve(path);
    if (whole.text[0])
        return whole;
    const path_text folder = path_resolve(path_format("%s.", path_folder(path).text).text);
    return path_within(folder.text, folder.text[0] ? path_name(path) : path);
}

bool output_is_same(const char *path, const char *other) {
    if (output_is_standard(path) || output_is_standard(other))
        return output_is_standard(path) && output_is_standard(other);
    return os_is_same_path(resolve(path).text, resolve(other).text);
}

bool output_open(output_file *file, const char *path, bell_error *error) {
    *file = (output_file){.path = path};
    const os_facts found = output_is_standard(path) ? os_examine_stream(stdout) : os_examine(path);
    if (inputs_include(found))
        return fail_with(error, BELL_ERROR_ARGUMENT, "Give the output another name.",
                         "%.600s: the output is also an input, and would replace it", path);
    if (found.kind == OS_BROKEN_LINK)
        return fail_with(error, BELL_ERROR_IO, "Remove the link, or name the file itself.",
                         "%.600s: cannot follow the link: %s", path, last_reason().text);
    if (output_is_standard(path))
        file->stream = os_open_standard_output();
    else if (found.kind == OS_FOLDER || found.kind == OS_DEVICE)
        file->stream = os_open_device(path);
    else if (found.kind != OS_UNKNOWN)
        file->target = found.kind == OS_FILE ? path_resolve(path) : path_format("%s", path);
    if (file->target.text[0])
        file->stream = os_draft_open(path_folder(file->target.text).text, file->target.text);
    return file->stream || fail(file, error);
}

bool output_write(output_file *file, const void *bytes, size_t byte_count, bell_error *error) {
    return fwrite(bytes, 1, byte_count, file->stream) == byte_count || fail(file, error);
}

bool output_commit(output_file *file, bell_error *error) {
    if (fclose(file->stream) == 0 && (!file->target.text[0] || os_draft_commit(file->target.text)))
        return true;
    fail(file, error);
    os_draft_remove();
    return false;
}

void output_discard(output_file *file) {
    fclose(file->stream);
    os_draft_remove();
}
