// SHA-256 through libmd.
#include "asset/pack/sha256.h"

#include "base/error.h"

#if BELL_WITH_SHA256

#include <sha2.h>

bell_result bell_sha256(const void *bytes, size_t byte_count, sha256_digest *digest, bell_error *error) {
    (void)error;
    SHA2_CTX context;
    SHA256Init(&context);
    SHA256Update(&context, bytes, byte_count);
    SHA256Final(digest->bytes, &context);
    return BELL_OK;
}

#else

bell_result bell_sha256(const void *bytes, size_t byte_count, sha256_digest *digest, bell_error *error) {
    (void)bytes, (void)byte_count, (void)digest;
    return BELL_FAIL(error, BELL_ERROR_UNSUPPORTED, "Install libmd and build with -DBELL_WITH_SHA256=ON.",
                     "this build has no SHA-256, so it cannot check a pack");
}

#endif
