// Tags. The input goes before and after a sound MP3 file, as ID3 and APE do, and into a FLAC file as its
// Vorbis comments.
#include "fuzz/fuzz.h"

enum {
    FLAC_COMMENTS = 4,
    STREAM_INFO_END = 42
};

// Decodes `file` with a lead and the input put in at `offset`.
static void decode_with(const shelf_file *file, size_t offset, const uint8_t *lead, size_t lead_bytes,
                        const uint8_t *bytes, size_t byte_count) {
    const size_t total = file->byte_count + lead_bytes + byte_count;
    uint8_t *joined = malloc(total);
    REQUIRE(joined);
    memcpy(joined, file->bytes, offset);
    memcpy(joined + offset, lead, lead_bytes);
    memcpy(joined + offset + lead_bytes, bytes, byte_count);
    memcpy(joined + offset + lead_bytes + byte_count, (const uint8_t *)file->bytes + offset,
           file->byte_count - offset);
    fuzz_decode(joined, total);
    free(joined);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t byte_count) {
    static shelf_file mp3, flac;
    if (!mp3.bytes) {
        mp3 = shelf_copy("", TEST_DATA "/audio-files/tiny/100_frames.mp3");
        flac = shelf_copy("", TEST_DATA "/audio-files/tiny/100_frames.flac");
    }
    const uint8_t block[] = {FLAC_COMMENTS, (uint8_t)(byte_count >> 16), (uint8_t)(byte_count >> 8),
                             (uint8_t)byte_count};
    decode_with(&mp3, 0, block, 0, bytes, byte_count);
    decode_with(&mp3, mp3.byte_count, block, 0, bytes, byte_count);
    decode_with(&flac, STREAM_INFO_END, block, sizeof block, bytes, byte_count);
    return 0;
}
