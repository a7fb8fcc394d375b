// Opens an HDF5 file, and reads its bytes with every check.
#include "asset/hrtf/hdf5_cursor.h"

#include "asset/io/byte_reader.h"
#include "base/error.h"

#include <string.h>

enum {
    // Deflate expands by no more than this, so it is also the work that one byte of a file can call for.
    WORK_PER_BYTE = 1032,
    WORK_PER_JUMP = 1024,
};

#define HINT_COPY_AGAIN "Copy or download the file again."

bool bell_hdf5_fail(hdf5_file *file) {
    if (file->result == BELL_OK)
        file->result = BELL_FAIL(file->error, BELL_ERROR_FORMAT, HINT_COPY_AGAIN, "it is damaged");
    return false;
}

bool bell_hdf5_refuse(hdf5_file *file, const char *feature) {
    if (file->result == BELL_OK)
        file->result = BELL_FAIL(file->error, BELL_ERROR_UNSUPPORTED,
                                 "Save it again with netCDF's defaults: nccopy -d1 FILE out.sofa",
                                 "it is damaged, or uses a rare part of HDF5: %s", feature);
    return false;
}

bool bell_hdf5_spend(hdf5_file *file, uint64_t byte_count) {
    if (byte_count > file->work_left)
        return bell_hdf5_fail(file);
    file->work_left -= byte_count;
    return file->result == BELL_OK;
}

hdf5_cursor bell_hdf5_take(hdf5_cursor *from, uint64_t byte_count) {
    if (!bell_hdf5_has(from, byte_count)) {
        bell_hdf5_fail(from->file);
        byte_count = 0;
    }
    from->at += byte_count;
    return (hdf5_cursor){from->file, from->at - byte_count, from->at};
}

hdf5_cursor bell_hdf5_at(hdf5_file *file, uint64_t address, const char *signature) {
    hdf5_cursor cursor = {file, 0, file->byte_count};
    bell_hdf5_spend(file, WORK_PER_JUMP);
    bell_hdf5_take(&cursor, address);
    const hdf5_cursor found = bell_hdf5_take(&cursor, strlen(signature));
    if (memcmp(file->bytes + found.at, signature, (size_t)(found.end - found.at)) != 0)
        bell_hdf5_fail(file);
    return cursor;
}

uint64_t bell_hdf5_number(hdf5_cursor *from, uint32_t byte_count) {
    const hdf5_cursor number = bell_hdf5_take(from, byte_count > 8 ? UINT64_MAX : byte_count);
    return bell_number(from->file->bytes + number.at, (uint32_t)(number.end - number.at), false);
}

uint64_t bell_hdf5_address(hdf5_cursor *from) {
    const uint64_t address = bell_hdf5_number(from, from->file->address_bytes);
    return address == UINT64_MAX >> (64 - 8 * from->file->address_bytes) ? 0 : address;
}

static uint32_t rotate(uint32_t word, uint32_t bits) {
    return word << bits | word >> (32 - bits);
}

// The checksum is Bob Jenkins' lookup3. It adds 12 bytes at a time to three words, and stirs them.
void bell_hdf5_verify(hdf5_cursor block, uint64_t checksum_at) {
    static const uint8_t stirs[] = {4, 6, 8, 16, 19, 4}, last_stirs[] = {14, 11, 25, 16, 4, 14, 24};
    if (!bell_hdf5_spend(block.file, block.end - block.at))
        return;
    const uint32_t seed = 0xDEADBEEF + (uint32_t)(block.end - block.at);
    uint32_t words[] = {seed, seed, seed};
    for (uint64_t at = block.at; at < block.end; at++) {
        const uint32_t place = (uint32_t)((at - block.at) % 12);
        for (uint32_t i = 0; at > block.at && place == 0 && i < sizeof stirs; i++) {
            uint32_t *own = &words[i % 3], *before = &words[(i + 2) % 3];
            *own = (*own - *before) ^ rotate(*before, stirs[i]);
            *before += words[(i + 1) % 3];
        }
        words[place / 4] += at - checksum_at < 4 ? 0 : (uint32_t)block.file->bytes[at] << place % 4 * 8;
    }
    for (uint32_t i = 0; i < sizeof last_stirs; i++) {
        const uint32_t before = words[(i + 1) % 3];
        words[(i + 2) % 3] = (words[(i + 2) % 3] ^ before) - rotate(before, last_stirs[i]);
    }
    hdf5_cursor stored = bell_hdf5_at(block.file, checksum_at, "");
    if (bell_hdf5_number(&stored, 4) != words[2])
        bell_hdf5_fail(block.file);
}

static bool is_size_of_number(uint32_t byte_count) {
    return byte_count == 2 || byte_count == 4 || byte_count == 8;
}

bell_result bell_hdf5_open(hdf5_file *file, const void *bytes, size_t byte_count, bell_error *error) {
    static const char signature[] = "\x89HDF\r\n\x1a\n";
    *file = (hdf5_file){.bytes = bytes,
                        .byte_count = byte_count,
                        .work_left = (uint64_t)byte_count * WORK_PER_BYTE,
                        .error = error};
    if (byte_count < 64 || memcmp(bytes, signature, sizeof signature - 1) != 0)
        return file->result = BELL_FAIL(error, BELL_ERROR_FORMAT, "Check that the path names a head.",
                                        "it is not a SOFA file");
    const uint32_t version = file->bytes[8];
    file->address_bytes = file->bytes[version < 2 ? 13 : 9];
    file->length_bytes = file->bytes[version < 2 ? 14 : 10];
    if (version > 3 || !is_size_of_number(file->address_bytes) || !is_size_of_number(file->length_bytes)) {
        bell_hdf5_refuse(file, "an unknown kind of superblock");
        return file->result;
    }
    // In each version the end of the file is the third address. The root is the sixth, or later the fourth.
    hdf5_cursor addresses =
        bell_hdf5_at(file, (version < 2 ? 24 + 4 * version : 12) + 2 * file->address_bytes, "");
    const unsigned long long length = bell_hdf5_address(&addresses);
    if (length > byte_count)
        return file->result = BELL_FAIL(error, BELL_ERROR_FORMAT, HINT_COPY_AGAIN,
                                        "it is cut short: it has %zu of its %llu bytes", byte_count, length);
    bell_hdf5_take(&addresses, version < 2 ? 2 * file->address_bytes : 0);
    file->root = bell_hdf5_address(&addresses);
    return file->result;
}
