// SHA-256 in portable C, because no library serves every platform. A browser's own is asynchronous, and a
// read of a pack cannot wait for it.
#include "base/sha256.h"

#include <string.h>

// Unrolled, the rounds keep their words in registers. A build for size, such as the browser's, keeps the
// loop.
#ifdef __OPTIMIZE_SIZE__
#define UNROLLED
#else
#define UNROLLED _Pragma("GCC unroll 64")
#endif

static uint32_t rotate(uint32_t word, int bits) {
    return word >> bits | word << (32 - bits);
}

static uint32_t read_big_endian(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static void compress(uint32_t state[8], const uint8_t *block) {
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
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3], e = state[4], f = state[5], g = state[6],
             h = state[7];
    UNROLLED
    for (int i = 0; i < 64; i++) {
        if (i < 16) {
            words[i] = read_big_endian(block + 4 * i);
        } else {
            const uint32_t older = words[i - 15], newer = words[i - 2];
            words[i] = words[i - 16] + (rotate(older, 7) ^ rotate(older, 18) ^ older >> 3) + words[i - 7] +
                       (rotate(newer, 17) ^ rotate(newer, 19) ^ newer >> 10);
        }
        const uint32_t choice = g ^ (e & (f ^ g)), majority = b ^ ((a ^ b) & (b ^ c));
        const uint32_t first =
            h + cube_roots[i] + words[i] + choice + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25));
        const uint32_t second = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + majority;
        h = g, g = f, f = e, e = d + first, d = c, c = b, b = a, a = first + second;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}

sha256_context bell_sha256_start(void) {
    return (sha256_context){.state = {0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A, 0x510E527F, 0x9B05688C,
                                      0x1F83D9AB, 0x5BE0CD19}};
}

void bell_sha256_add(sha256_context *context, const void *bytes, size_t byte_count) {
    for (const uint8_t *next = bytes; byte_count > 0;) {
        const size_t held = context->byte_count % SHA256_BLOCK_BYTES, room = SHA256_BLOCK_BYTES - held;
        const size_t count = byte_count < room ? byte_count : room;
        if (count < SHA256_BLOCK_BYTES)
            memcpy(context->pending + held, next, count);
        if (count == room)
            compress(context->state, held ? context->pending : next);
        context->byte_count += count;
        next += count;
        byte_count -= count;
    }
}

// The message is padded with a 1 bit, then zeros, and then its length in bits, which ends a block.
sha256_digest bell_sha256_finish(sha256_context context) {
    const uint64_t bit_count = context.byte_count * 8;
    const size_t length_at = SHA256_BLOCK_BYTES - (context.byte_count + 8) % SHA256_BLOCK_BYTES;
    uint8_t padding[SHA256_BLOCK_BYTES + 8] = {0x80};
    for (int i = 0; i < 8; i++)
        padding[length_at + i] = (uint8_t)(bit_count >> (56 - 8 * i));
    bell_sha256_add(&context, padding, length_at + 8);
    sha256_digest digest;
    for (int i = 0; i < 32; i++)
        digest.bytes[i] = (uint8_t)(context.state[i / 4] >> (24 - 8 * (i % 4)));
    return digest;
}

sha256_digest bell_sha256(const void *bytes, size_t byte_count) {
    sha256_context context = bell_sha256_start();
    bell_sha256_add(&context, bytes, byte_count);
    return bell_sha256_finish(context);
}
