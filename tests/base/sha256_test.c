// SHA-256, against NIST's examples for FIPS 180-4 and against the system's own.
#include "base/random.h"
#include "base/sha256.h"
#include "support/program.h"
#include "support/temp_folder.h"
#include "support/test.h"

#ifdef _WIN32
#include <windows.h>

#include <wincrypt.h>
#endif

static void assert_digest(sha256_digest digest, const char *expected) {
    char text[2 * sizeof digest.bytes + 1];
    for (size_t i = 0; i < sizeof digest.bytes; i++)
        snprintf(text + 2 * i, 3, "%02x", digest.bytes[i]);
    assert_string_equal(text, expected);
}

static void the_standards_examples_give_its_hashes(void **state) {
    (void)state;
    assert_digest(bell_sha256(NULL, 0), "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
    assert_digest(bell_sha256("abc", 3), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    assert_digest(bell_sha256("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq", 56),
                  "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1");
    sha256_context million = bell_sha256_start();
    for (int i = 0; i < 100000; i++)
        bell_sha256_add(&million, "aaaaaaaaaa", 10);
    assert_digest(bell_sha256_finish(million),
                  "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
}

#ifdef _WIN32
static void check_as_system(const char *folder, const uint8_t *message, size_t byte_count,
                            sha256_digest digest) {
    (void)folder;
    HCRYPTPROV provider;
    HCRYPTHASH hash;
    sha256_digest reference;
    DWORD size = sizeof reference.bytes;
    assert_true(CryptAcquireContextW(&provider, NULL, NULL, PROV_RSA_AES, CRYPT_VERIFYCONTEXT));
    assert_true(CryptCreateHash(provider, CALG_SHA_256, 0, 0, &hash));
    assert_true(CryptHashData(hash, message, (DWORD)byte_count, 0));
    assert_true(CryptGetHashParam(hash, HP_HASHVAL, reference.bytes, &size, 0));
    CryptDestroyHash(hash);
    CryptReleaseContext(provider, 0);
    assert_memory_equal(digest.bytes, reference.bytes, sizeof reference.bytes);
}
#else
static void check_as_system(const char *folder, const uint8_t *message, size_t byte_count,
                            sha256_digest digest) {
    const test_path path = path_join(folder, "message");
    file_write(path.text, message, byte_count);
    program_result reference = run_program("sha256sum", path.text);
    assert_int_equal(reference.exit_code, 0);
    reference.output[2 * sizeof(sha256_digest)] = '\0';
    assert_digest(digest, reference.output);
}
#endif

enum {
    SHORT_COUNT = 200, // Every length up to here, which is each place of the padding three times.
    LONG_COUNT = 20,
    LONGEST = 300000
};

// Some pieces are empty, some end within a block, and some span several.
static sha256_digest hash_in_pieces(const uint8_t *bytes, size_t byte_count, random_source *random) {
    sha256_context context = bell_sha256_start();
    for (size_t done = 0, count; done < byte_count; done += count) {
        count = bell_random_below(random, 3 * SHA256_BLOCK_BYTES) % (byte_count - done + 1);
        bell_sha256_add(&context, bytes + done, count);
    }
    return bell_sha256_finish(context);
}

static void messages_of_many_lengths_hash_as_the_system_does_whole_or_in_pieces(void **state) {
    random_source random = {1};
    static uint8_t bytes[LONGEST + SHORT_COUNT + LONG_COUNT];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)bell_random_bits(&random);
    for (size_t i = 0; i < SHORT_COUNT + LONG_COUNT; i++) {
        const size_t byte_count = i < SHORT_COUNT ? i : bell_random_below(&random, LONGEST);
        const uint8_t *message = bytes + i; // At every alignment.
        const sha256_digest whole = bell_sha256(message, byte_count),
                            pieced = hash_in_pieces(message, byte_count, &random);
        check_as_system(*state, message, byte_count, whole);
        assert_memory_equal(pieced.bytes, whole.bytes, sizeof whole.bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_standards_examples_give_its_hashes),
        temp_folder_test(messages_of_many_lengths_hash_as_the_system_does_whole_or_in_pieces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
