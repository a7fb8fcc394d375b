// SHA-256 in hexadecimal.
#ifndef BELL_CLI_COOK_HASH_H
#define BELL_CLI_COOK_HASH_H

#include "base/sha256.h"

#include <bellcote/base.h>

typedef struct hash_text {
    char text[65];
} hash_text;

hash_text hash_to_text(sha256_digest digest);

hash_text hash_bytes(const void *bytes, size_t byte_count);

bool hash_file(const char *path, hash_text *hash, bell_error *error);

/// Whether `text` is a hash followed by `ending`.
bool is_hash_with(const char *text, const char *ending);

#endif
