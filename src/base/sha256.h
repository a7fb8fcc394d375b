// SHA-256. All of libmd is behind this file.
#ifndef BELL_ASSET_PACK_SHA256_H
#define BELL_ASSET_PACK_SHA256_H

#include <bellcote/base.h>

typedef struct sha256_digest {
    uint8_t bytes[32];
} sha256_digest;

/// Fails only in a build without it.
bell_result bell_sha256(const void *bytes, size_t byte_count, sha256_digest *digest, bell_error *error);

#endif
