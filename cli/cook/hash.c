// SHA-256 in hexadecimal.
#include "cook/hash.h"

#include "io/text.h"

#include <string.h>

hash_text hash_to_text(sha256_digest digest) {
    hash_text hash;
    for (size_t i = 0; i < sizeof digest.bytes; i++)
        snprintf(hash.text + 2 * i, 3, "%02x", digest.bytes[i]);
    return hash;
}

hash_text hash_bytes(const void *bytes, size_t byte_count) {
    return hash_to_text(bell_sha256(bytes, byte_count));
}

bool hash_file(const char *path, hash_text *hash, bell_error *error) {
    FILE *file = os_open_to_read(path);
    if (!file)
        return fail_on_file(error, "read the file", path);
    sha256_context running = bell_sha256_start();
    uint8_t bytes[65536];
    for (size_t count; (count = fread(bytes, 1, sizeof bytes, file)) > 0;)
        bell_sha256_add(&running, bytes, count);
    const bool is_read = !ferror(file) || fail_on_file(error, "read the file", path);
    *hash = hash_to_text(bell_sha256_finish(running));
    fclose(file);
    return is_read;
}

bool is_hash_with(const char *text, const char *ending) {
    const size_t digit_count = sizeof(hash_text) - 1;
    return strspn(text, "0123456789abcdef") == digit_count && strcmp(text + digit_count, ending) == 0;
}
