// Ogg framing and FLAC metadata. Each page is given its right checksum, or no change would get past it.
#include "fuzz/fuzz.h"

enum {
    HEADER_BYTES = 27,
    CHECKSUM_AT = 22
};

static void sign(uint8_t *page, size_t byte_count) {
    static uint32_t table[256];
    for (uint32_t byte = 1; !table[255]; byte++) {
        table[byte] = byte << 24;
        for (int bit = 0; bit < 8; bit++)
            table[byte] = table[byte] << 1 ^ (table[byte] >> 31) * 0x04C11DB7U;
    }
    uint32_t sum = 0;
    memset(page + CHECKSUM_AT, 0, 4);
    for (size_t i = 0; i < byte_count; i++)
        sum = sum << 8 ^ table[sum >> 24 ^ page[i]];
    for (int i = 0; i < 4; i++)
        page[CHECKSUM_AT + i] = (uint8_t)(sum >> 8 * i);
}

// The length of the page at `bytes`, or 0 if no whole one starts there.
static size_t page_bytes(const uint8_t *bytes, size_t room) {
    if (room < HEADER_BYTES || bytes[0] != 'O' || memcmp(bytes, "OggS", 4) != 0)
        return 0;
    const size_t table_end = HEADER_BYTES + bytes[HEADER_BYTES - 1];
    size_t length = table_end;
    for (size_t i = HEADER_BYTES; i < table_end && i < room; i++)
        length += bytes[i];
    return length <= room ? length : 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t byte_count) {
    uint8_t *file = byte_count ? malloc(byte_count) : NULL;
    if (!file)
        return 0;
    memcpy(file, bytes, byte_count);
    for (size_t offset = 0, length; offset < byte_count; offset += length ? length : 1) {
        length = page_bytes(file + offset, byte_count - offset);
        if (length)
            sign(file + offset, length);
    }
    fuzz_decode(file, byte_count);
    free(file);
    return 0;
}
