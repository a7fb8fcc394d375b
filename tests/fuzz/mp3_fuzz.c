// MP3 framing, which is tried on whatever has no other format's signature.
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t byte_count) {
    fuzz_decode(bytes, byte_count);
    return 0;
}
