// Changes a pack's folder so that it always holds a whole pack.
#include "cook/folder.h"

#include <bellcote/pack.h>

#include <string.h>

const pack_subfolder artifacts_subfolder = {"artifacts", ".audio"},
                     receipts_subfolder = {"receipts", ".json"};

static const pack_subfolder *const subfolders[] = {&artifacts_subfolder, &receipts_subfolder, NULL};

path_text hashed_file_path(const char *pack_path, const pack_subfolder *subfolder, const char *hash) {
    return path_within(pack_path, path_format("%s/%s%s", subfolder->folder, hash, subfolder->ending).text);
}

// Makes the folders above it too.
static bool make_folder(const char *path, bell_error *error) {
    for (const char *slash = path + os_root_bytes(path); (slash = strpbrk(slash, os_slashes)); slash++)
        os_make_folder(path_format("%.*s", (int)(slash - path), path).text);
    return os_make_folder(path) || fail_on_file(error, "make the folder", path);
}

bool folder_claim(pack_folder *folder, const char *path, bell_error *error) {
    *folder = (pack_folder){.path = path, .was_made = !os_exists(path)};
    bool is_held;
    if (!make_folder(path, error))
        return false;
    if (!os_lock_folder(path, &folder->lock, &is_held))
        return is_held ? fail_with(error, BELL_ERROR_IN_USE, "Wait for it to end.",
                                   "%s: another cook is writing this pack", path)
                       : fail_on_file(error, "lock the folder", path);
    for (const pack_subfolder *const *subfolder = subfolders; *subfolder; subfolder++) {
        if (!make_folder(path_within(path, (*subfolder)->folder).text, error)) {
            folder_release(folder);
            return false;
        }
    }
    return true;
}

void folder_release(const pack_folder *folder) {
    for (const pack_subfolder *const *subfolder = subfolders; *subfolder; subfolder++)
        os_remove_folder(path_within(folder->path, (*subfolder)->folder).text);
    os_unlock_folder(folder->path, folder->lock, folder->was_made);
}

bool folder_owns(const pack_folder *folder, const char *path) {
    const path_text file = path_resolve(path), parent = path_folder(file.text);
    if (!file.text[0])
        return false;
    for (const pack_subfolder *const *subfolder = subfolders; *subfolder; subfolder++) {
        const path_text own = path_resolve(path_within(folder->path, (*subfolder)->folder).text);
        if (os_is_same_path(parent.text, path_within(own.text, "").text))
            return true;
    }
    return os_is_same_path(file.text, path_resolve(path_within(folder->path, BELL_PACK_INDEX).text).text);
}

static void sweep_subfolder(const pack_folder *folder, const pack_subfolder *subfolder, const json_t *kept) {
    const path_text path = path_within(folder->path, subfolder->folder);
    path_list names = {0};
    path_list_add_names(&names, path.text);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (strncmp(name, OS_DRAFT_PREFIX, strlen(OS_DRAFT_PREFIX)) == 0 ||
            (is_hash_with(name, subfolder->ending) && !json_object_getn(kept, name, sizeof(hash_text) - 1)))
            os_remove(path_within(path.text, name).text);
    }
    path_list_free(&names);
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
        path_within(path_within(folder->path, artifacts_subfolder.folder).text, OS_DRAFT_PREFIX "next");
    return output_open(&staged->file, staged->path.text, error);
}

bool staged_write(staged_file *staged, const void *bytes, size_t byte_count, bell_error *error) {
    bell_sha256_add(&staged->running, bytes, byte_count);
    staged->byte_count += byte_count;
    return !staged->folder || output_write(&staged->file, bytes, byte_count, error);
}

// On Windows a running game may hold the file of that name, but then it has these bytes already.
static bool holds_already(const char *target, const hash_text *hash) {
    hash_text found;
    bell_error ignored;
    return hash_file(target, &found, &ignored) && strcmp(found.text, hash->text) == 0;
}

// The bytes reach the disk before their name does, or a power cut could leave a name with nothing behind it.
static bool put_in_place(staged_file *staged, bool is_whole, const char *target, const hash_text *hash,
                         bell_error *error) {
    if (!is_whole || !(os_flush(staged->file.stream) || fail_on_file(error, "write", target))) {
        output_discard(&staged->file);
        return false;
    }
    return output_commit(&staged->file, error) &&
           (os_replace(staged->path.text, target) || fail_on_file(error, "write", target) ||
            holds_already(target, hash));
}

bool staged_finish(staged_file *staged, bool is_whole, const pack_subfolder *subfolder, hash_text *hash,
                   bell_error *error) {
    *hash = hash_to_text(bell_sha256_finish(staged->running));
    if (!staged->folder)
        return is_whole;
    const char *pack_path = staged->folder->path;
    const path_text target = subfolder ? hashed_file_path(pack_path, subfolder, hash->text)
                                       : path_within(pack_path, BELL_PACK_INDEX);
    return put_in_place(staged, is_whole, target.text, hash, error);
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

bool folder_publish(const pack_folder *folder, json_t *index, const json_t *receipts, bell_error *error) {
    hash_text hash;
    if (!write_json(folder, receipts, &receipts_subfolder, &hash, error))
        return false;
    json_object_set_new(index, "receipts", json_text(hash.text));
    for (const pack_subfolder *const *subfolder = subfolders; *subfolder; subfolder++)
        os_flush_folder(path_within(folder->path, (*subfolder)->folder).text);
    if (!write_json(folder, index, NULL, &hash, error))
        return false;
    os_flush_folder(folder->path);
    return true;
}
