// WAV files: RIFF and RF64, their chunks, PCM and ADPCM.
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t byte_count) {
    if (byte_count >= 12 && memcmp(bytes + 8, "WAVE", 4) == 0)
        fuzz_decode(bytes, byte_count);
    return 0;
}
