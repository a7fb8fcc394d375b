// SHA-256 in hexadecimal. All of the command's use of libmd is behind this file.
#ifndef BELL_CLI_COOK_HASH_H
#define BELL_CLI_COOK_HASH_H

#include <bellcote/base.h>

typedef struct hash_text {
    char text[65];
} hash_text;

typedef struct hasher hasher;

/// Fails in a build without SHA-256, where nothing else here may be called.
bool hash_is_built(bell_error *error);

hasher *hash_start(void);

void hash_add(hasher *running, const void *bytes, size_t byte_count);

/// Frees the hasher.
hash_text hash_finish(hasher *running);

hash_text hash_bytes(const void *bytes, size_t byte_count);

bool hash_file(const char *path, hash_text *hash, bell_error *error);

/// Whether `text` is a hash followed by `ending`.
bool is_hash_with(const char *text, const char *ending);

#endif
