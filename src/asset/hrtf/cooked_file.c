// Writes and checks the header of a cooked HRTF file.
#include "asset/hrtf/cooked_file.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

#define VERSION 1
#define HINT "Cook it again with `bellcote hrtf`."

_Static_assert(sizeof(hrtf_file) == 46620, "another layout needs another version");

static uint32_t checksum_of(const hrtf_model *model) {
    uint32_t hash = 0x811C9DC5;
    for (size_t i = 0; i < sizeof *model; i++)
        hash = (hash ^ ((const uint8_t *)model)[i]) * 0x01000193;
    return hash;
}

void bell_hrtf_file_seal(hrtf_file *file) {
    memcpy(file->magic, BELL_HRTF_FILE_MAGIC, sizeof file->magic);
    file->version = VERSION;
    file->checksum = checksum_of(&file->model);
    file->reserved = 0;
}

bell_result bell_hrtf_file_check(const hrtf_file *file, uint64_t byte_count, bell_error *error) {
    if (byte_count >= offsetof(hrtf_file, checksum) && file->version > VERSION)
        return BELL_FAIL(error, BELL_ERROR_UNSUPPORTED, HINT, "it is a cooked head of the later version %u",
                         file->version);
    bool is_whole = byte_count == sizeof *file && file->version == VERSION && file->reserved == 0 &&
                    file->checksum == checksum_of(&file->model);
    // The mixer uses the delays as array indices, so they must be in range.
    for (uint32_t node = 0; is_whole && node < BELL_HRTF_NODES; node++)
        is_whole = abs(file->model.nodes[node].delay_microseconds) <= BELL_HRTF_MAX_DELAY_MICROSECONDS;
    return is_whole ? BELL_OK : BELL_FAIL(error, BELL_ERROR_FORMAT, HINT, "it is damaged or cut short");
}
