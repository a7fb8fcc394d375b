// AIFF and AIFC files.
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t byte_count) {
    if (byte_count >= 4 && memcmp(bytes, "FORM", 4) == 0)
        fuzz_decode(bytes, byte_count);
    return 0;
}
