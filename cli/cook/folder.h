// Changes a pack's folder so that, whenever the work stops, it holds the old pack or the new one, whole.
//
// Every file but the index is named by its hash, so nothing that the old index needs is overwritten with
// other bytes. Renaming the new index into place is the one step that changes the pack.
#ifndef BELL_CLI_COOK_FOLDER_H
#define BELL_CLI_COOK_FOLDER_H

#include "cook/hash.h"
#include "io/output_file.h"
#include "io/text.h"

/// A subfolder for one kind of file, each named by its hash.
typedef struct pack_subfolder {
    const char *folder, *ending;
} pack_subfolder;

extern const pack_subfolder artifacts_subfolder, receipts_subfolder;

typedef struct pack_folder {
    const char *path;
    os_lock lock;
    bool was_made;
} pack_folder;

/// A file on its way into the pack. One may be open at a time.
typedef struct staged_file {
    const pack_folder *folder;
    path_text path;
    output_file file;
    sha256_context running;
    uint64_t byte_count;
} staged_file;

path_text hashed_file_path(const char *pack_path, const pack_subfolder *subfolder, const char *hash);

/// Makes the folder if need be, and fails if another cook has it.
bool folder_claim(pack_folder *folder, const char *path, bell_error *error);

/// Removes the cook's files that `index` does not name. NULL names none. Other files are left alone.
void folder_sweep(const pack_folder *folder, const json_t *index);

/// Unlocks the folder, and removes what folder_claim made if nothing came of it.
void folder_release(const pack_folder *folder);

/// Whether a path leads to the index, or to a file among the artifacts or the receipts.
bool folder_owns(const pack_folder *folder, const char *path);

/// With no `folder`, the bytes are only hashed.
bool staged_open(staged_file *staged, const pack_folder *folder, bell_error *error);

bool staged_write(staged_file *staged, const void *bytes, size_t byte_count, bell_error *error);

/// Closes the file. If `is_whole`, it goes into `subfolder` under its hash, or becomes the index if that is
/// NULL. Otherwise it is deleted, and this fails with `error` as it was.
bool staged_finish(staged_file *staged, bool is_whole, const pack_subfolder *subfolder, hash_text *hash,
                   bell_error *error);

/// Writes the receipts, names them in `index`, and makes that the pack's index.
bool folder_publish(const pack_folder *folder, json_t *index, const json_t *receipts, bell_error *error);

#endif
