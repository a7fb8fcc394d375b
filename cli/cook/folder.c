// Changes a pack's folder so that it always holds a whole pack.
#include "cook/folder.h"

#include <bellcote/pack.h>

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// output_file's temporary names start the same way, so one rule sweeps both.
#define STAGING_PREFIX ".bellcote-"

const pack_subfolder artifacts_subfolder = {"artifacts", ".audio"},
                     receipts_subfolder = {"receipts", ".json"};

static const pack_subfolder *const subfolders[] = {&artifacts_subfolder, &receipts_subfolder, NULL};

path_text hashed_file_path(const char *pack_path, const pack_subfolder *subfolder, const char *hash) {
    return path_within(pack_path, path_format("%s/%s%s", subfolder->folder, hash, subfolder->ending).text);
}

// Makes the folders above it too.
static bool make_folder(const char *path, bell_error *error) {
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));)
        mkdir(path_format("%.*s", (int)(slash - path), path).text, 0777);
    return mkdir(path, 0777) == 0 || errno == EEXIST || fail_on_file(error, "make the folder", path);
}

static bool lock_and_make_subfolders(const pack_folder *folder, bell_error *error) {
    if (flock(folder->descriptor, LOCK_EX | LOCK_NB) != 0)
        return errno == EWOULDBLOCK ? fail_with(error, BELL_ERROR_IN_USE, "Wait for it to end.",
                                                "%s: another cook is writing this pack", folder->path)
                                    : fail_on_file(error, "lock the folder", folder->path);
    for (const pack_subfolder *const *subfolder = subfolders; *subfolder; subfolder++)
        if (!make_folder(path_within(folder->path, (*subfolder)->folder).text, error))
            return false;
    return true;
}

bool folder_claim(pack_folder *folder, const char *path, bell_error *error) {
    *folder = (pack_folder){.path = path, .was_made = access(path, F_OK) != 0};
    if (!make_folder(path, error))
        return false;
    folder->descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->descriptor < 0)
        return fail_on_file(error, "open the folder", path);
    if (lock_and_make_subfolders(folder, error))
        return true;
    close(folder->descriptor);
    return false;
}

void folder_release(const pack_folder *folder) {
    for (const pack_subfolder *const *subfolder = subfolders; *subfolder; subfolder++)
        rmdir(path_within(folder->path, (*subfolder)->folder).text);
    if (folder->was_made)
        rmdir(folder->path);
    close(folder->descriptor);
}

bool folder_owns(const pack_folder *folder, const char *path) {
    const path_text file = path_resolve(path);
    const char *slash = strrchr(file.text, '/');
    if (!slash)
        return false;
    const path_text parent = path_format("%.*s", (int)(slash - file.text), file.text);
    for (const pack_subfolder *const *subfolder = subfolders; *subfolder; subfolder++)
        if (strcmp(parent.text, path_resolve(path_within(folder->path, (*subfolder)->folder).text).text) == 0)
            return true;
    return strcmp(file.text, path_resolve(path_within(folder->path, BELL_PACK_INDEX).text).text) == 0;
}

static void sweep_subfolder(const pack_folder *folder, const pack_subfolder *subfolder, const json_t *kept) {
    DIR *listing = opendir(path_within(folder->path, subfolder->folder).text);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *name = entry->d_name;
        if (strncmp(name, STAGING_PREFIX, strlen(STAGING_PREFIX)) == 0 ||
            (is_hash_with(name, subfolder->ending) && !json_object_getn(kept, name, sizeof(hash_text) - 1)))
            unlinkat(dirfd(listing), name, 0);
    }
    closedir(listing);
}

void folder_sweep(const pack_folder *folder, const json_t *index) {
    json_t *kept = json_object();
    const json_t *assets = json_object_get(index, "assets");
    for (size_t i = 0; i < json_array_size(assets); i++)
        json_object_set(kept, json_field(json_array_get(assets, i), "sha256"), json_true());
    json_object_set(kept, json_field(index, "receipts"), json_true());
    for (const pack_subfolder *const *subfolder = subfolders; *subfolder; subfolder++)
        sweep_subfolder(folder, *subfolder, kept);
    json_decref(kept);
}

bool staged_open(staged_file *staged, const pack_folder *folder, bell_error *error) {
    *staged = (staged_file){.folder = folder, .running = bell_sha256_start()};
    if (!folder)
        return true;
    staged->path =
        path_within(path_within(folder->path, artifacts_subfolder.folder).text, STAGING_PREFIX "next");
    return output_open(&staged->file, staged->path.text, error);
}

bool staged_write(staged_file *staged, const void *bytes, size_t byte_count, bell_error *error) {
    bell_sha256_add(&staged->running, bytes, byte_count);
    staged->byte_count += byte_count;
    return !staged->folder || output_write(&staged->file, bytes, byte_count, error);
}

// The bytes reach the disk before their name does, or a power cut could leave a name with nothing behind it.
static bool put_in_place(staged_file *staged, bool is_whole, const char *target, bell_error *error) {
    FILE *stream = staged->file.stream;
    if (!is_whole ||
        !((fflush(stream) == 0 && fsync(fileno(stream)) == 0) || fail_on_file(error, "write", target))) {
        output_discard(&staged->file);
        return false;
    }
    return output_commit(&staged->file, error) &&
           (rename(staged->path.text, target) == 0 || fail_on_file(error, "write", target));
}

bool staged_finish(staged_file *staged, bool is_whole, const pack_subfolder *subfolder, hash_text *hash,
                   bell_error *error) {
    *hash = hash_to_text(bell_sha256_finish(staged->running));
    if (!staged->folder)
        return is_whole;
    const char *pack_path = staged->folder->path;
    const path_text target = subfolder ? hashed_file_path(pack_path, subfolder, hash->text)
                                       : path_within(pack_path, BELL_PACK_INDEX);
    return put_in_place(staged, is_whole, target.text, error);
}

static bool write_json(const pack_folder *folder, const json_t *root, const pack_subfolder *subfolder,
                       hash_text *hash, bell_error *error) {
    staged_file staged;
    if (!staged_open(&staged, folder, error))
        return false;
    char *text = or_exit(json_dumps(root, JSON_INDENT(1)));
    const bool is_whole =
        staged_write(&staged, text, strlen(text), error) && staged_write(&staged, "\n", 1, error);
    free(text);
    return staged_finish(&staged, is_whole, subfolder, hash, error);
}

// Not every file system can flush a folder, and the pack is no worse for trying.
static void flush_names(const char *folder) {
    const int descriptor = open(folder, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
}

bool folder_publish(const pack_folder *folder, json_t *index, const json_t *receipts, bell_error *error) {
    hash_text hash;
    if (!write_json(folder, receipts, &receipts_subfolder, &hash, error))
        return false;
    json_object_set_new(index, "receipts", json_text(hash.text));
    for (const pack_subfolder *const *subfolder = subfolders; *subfolder; subfolder++)
        flush_names(path_within(folder->path, (*subfolder)->folder).text);
    if (!write_json(folder, index, NULL, &hash, error))
        return false;
    flush_names(folder->path);
    return true;
}
