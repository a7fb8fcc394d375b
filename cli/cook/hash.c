// SHA-256 through libmd.
#include "cook/hash.h"

#include "cook/text.h"

#include <string.h>

#if BELL_WITH_SHA256

#include <sha2.h>

struct hasher {
    SHA2_CTX context;
};

bool hash_is_built(bell_error *error) {
    (void)error;
    return true;
}

hasher *hash_start(void) {
    hasher *running = or_exit(malloc(sizeof *running));
    SHA256Init(&running->context);
    return running;
}

void hash_add(hasher *running, const void *bytes, size_t byte_count) {
    SHA256Update(&running->context, bytes, byte_count);
}

hash_text hash_finish(hasher *running) {
    hash_text hash;
    SHA256End(&running->context, hash.text);
    free(running);
    return hash;
}

#else

bool hash_is_built(bell_error *error) {
    return fail_with(error, BELL_ERROR_UNSUPPORTED, "Install libmd and build with -DBELL_WITH_SHA256=ON.",
                     "this build has no SHA-256, so it cannot cook or verify a pack");
}

hasher *hash_start(void) {
    abort();
}

void hash_add(hasher *running, const void *bytes, size_t byte_count) {
    (void)running, (void)bytes, (void)byte_count;
    abort();
}

hash_text hash_finish(hasher *running) {
    (void)running;
    abort();
}

#endif

hash_text hash_bytes(const void *bytes, size_t byte_count) {
    hasher *running = hash_start();
    hash_add(running, bytes, byte_count);
    return hash_finish(running);
}

bool hash_file(const char *path, hash_text *hash, bell_error *error) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return fail_on_file(error, "read the file", path);
    hasher *running = hash_start();
    uint8_t bytes[65536];
    for (size_t count; (count = fread(bytes, 1, sizeof bytes, file)) > 0;)
        hash_add(running, bytes, count);
    const bool is_read = !ferror(file) || fail_on_file(error, "read the file", path);
    *hash = hash_finish(running);
    fclose(file);
    return is_read;
}

bool is_hash_with(const char *text, const char *ending) {
    const size_t digit_count = sizeof(hash_text) - 1;
    return strspn(text, "0123456789abcdef") == digit_count && strcmp(text + digit_count, ending) == 0;
}
