// SHA-256, as FIPS 180-4 defines it.
#ifndef BELL_BASE_SHA256_H
#define BELL_BASE_SHA256_H

#include <stddef.h>
#include <stdint.h>

enum {
    SHA256_BLOCK_BYTES = 64
};

typedef struct sha256_digest {
    uint8_t bytes[32];
} sha256_digest;

/// A hash of a message that arrives in pieces. It owns no memory.
typedef struct sha256_context {
    uint32_t state[8];
    uint64_t byte_count;
    uint8_t pending[SHA256_BLOCK_BYTES]; ///< The bytes after the last whole block.
} sha256_context;

sha256_context bell_sha256_start(void);

void bell_sha256_add(sha256_context *context, const void *bytes, size_t byte_count);

/// The hash of all that has been added.
sha256_digest bell_sha256_finish(sha256_context context);

/// The hash of a message that is in one piece.
sha256_digest bell_sha256(const void *bytes, size_t byte_count);

#endif
