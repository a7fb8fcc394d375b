// Tracker modules: the survey of their headers, and the limits around libopenmpt.
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t byte_count) {
    bell_decoder *decoder;
    bell_error error;
    if (!fuzz_succeeds(bell_decoder_open_bytes(bytes, byte_count, NULL, &decoder, &error), &error))
        return 0;
    bell_decoder_info info = {.size = sizeof info};
    REQUIRE(bell_decoder_get_info(decoder, &info, NULL) == BELL_OK);
    bell_decoder_close(decoder);
    // A seek plays all that comes before it, which would leave little time for other inputs.
    if (info.frame_count < 10 * info.sample_rate)
        fuzz_decode(bytes, byte_count);
    return 0;
}
