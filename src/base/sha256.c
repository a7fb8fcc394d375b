// SHA-256, as FIPS 180-4 defines it. A browser's own answers only later, and a checked source cannot wait.
#include "base/sha256.h"

#include <string.h>

static uint32_t rotate(uint32_t word, int bits) {
    return word >> bits | word << (32 - bits);
}

static void absorb(uint32_t state[8], const uint8_t block[64]) {
    static const uint32_t cube_roots[64] = {
        0x428A2F98, 0x71374491, 0xB5C0FBCF, 0xE9B5DBA5, 0x3956C25B, 0x59F111F1, 0x923F82A4, 0xAB1C5ED5,
        0xD807AA98, 0x12835B01, 0x243185BE, 0x550C7DC3, 0x72BE5D74, 0x80DEB1FE, 0x9BDC06A7, 0xC19BF174,
        0xE49B69C1, 0xEFBE4786, 0x0FC19DC6, 0x240CA1CC, 0x2DE92C6F, 0x4A7484AA, 0x5CB0A9DC, 0x76F988DA,
        0x983E5152, 0xA831C66D, 0xB00327C8, 0xBF597FC7, 0xC6E00BF3, 0xD5A79147, 0x06CA6351, 0x14292967,
        0x27B70A85, 0x2E1B2138, 0x4D2C6DFC, 0x53380D13, 0x650A7354, 0x766A0ABB, 0x81C2C92E, 0x92722C85,
        0xA2BFE8A1, 0xA81A664B, 0xC24B8B70, 0xC76C51A3, 0xD192E819, 0xD6990624, 0xF40E3585, 0x106AA070,
        0x19A4C116, 0x1E376C08, 0x2748774C, 0x34B0BCB5, 0x391C0CB3, 0x4ED8AA4A, 0x5B9CCA4F, 0x682E6FF3,
        0x748F82EE, 0x78A5636F, 0x84C87814, 0x8CC70208, 0x90BEFFFA, 0xA4506CEB, 0xBEF9A3F7, 0xC67178F2};
    uint32_t words[64];
    memcpy(words, block, 64);
    for (int i = 0; i < 16; i++)
        words[i] = __builtin_bswap32(words[i]);
    for (int i = 16; i < 64; i++) {
        const uint32_t far = words[i - 15], near = words[i - 2];
        words[i] = words[i - 16] + (rotate(far, 7) ^ rotate(far, 18) ^ far >> 3) + words[i - 7] +
                   (rotate(near, 17) ^ rotate(near, 19) ^ near >> 10);
    }
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3], e = state[4], f = state[5], g = state[6],
             h = state[7];
    for (int i = 0; i < 64; i++) {
        const uint32_t first = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) +
                               cube_roots[i] + words[i];
        const uint32_t second =
            (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        h = g, g = f, f = e, e = d + first, d = c, c = b, b = a, a = first + second;
    }
    const uint32_t sums[8] = {a, b, c, d, e, f, g, h};
    for (int i = 0; i < 8; i++)
        state[i] += sums[i];
}

bell_result bell_sha256(const void *bytes, size_t byte_count, sha256_digest *digest, bell_error *error) {
    (void)error;
    uint32_t state[8] = {0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A,
                         0x510E527F, 0x9B05688C, 0x1F83D9AB, 0x5BE0CD19};
    const size_t rest = byte_count % 64, whole = byte_count - rest, tail_bytes = rest < 56 ? 64 : 128;
    for (size_t at = 0; at < whole; at += 64)
        absorb(state, (const uint8_t *)bytes + at);
    uint8_t tail[128] = {0};
    const uint64_t bit_count = __builtin_bswap64((uint64_t)byte_count * 8);
    memcpy(tail, (const uint8_t *)bytes + whole, rest);
    tail[rest] = 0x80;
    memcpy(tail + tail_bytes - 8, &bit_count, 8);
    for (size_t at = 0; at < tail_bytes; at += 64)
        absorb(state, tail + at);
    for (int i = 0; i < 8; i++)
        state[i] = __builtin_bswap32(state[i]);
    memcpy(digest->bytes, state, sizeof state);
    return BELL_OK;
}
