// Stands in for each codec that a decoder's module is linked without, and names the module that has it.
#include "asset/codecs/facts.h"
#include "asset/codecs/module.h"
#include "asset/codecs/ogg_mapping.h"
#include "host/wasm/decoder/exports.h"

#define UNLESS_LINKED __attribute__((weak))

// Only a chain of different codecs sends a file back to a module that it has left.
static bell_result pass_to(file_decoder *decoder, const char *module) {
    if (!bell_page_prefer(module))
        bell_page_prefer("ogg");
    return BELL_FAIL(&decoder->error, BELL_ERROR_UNSUPPORTED, BELL_HINT_CONVERT, "no decoder takes the file");
}

UNLESS_LINKED bell_result bell_wav_open(file_decoder *decoder, uint64_t offset) {
    (void)offset;
    return pass_to(decoder, "pcm");
}

UNLESS_LINKED bell_result bell_aiff_open(file_decoder *decoder, uint64_t offset) {
    (void)offset;
    return pass_to(decoder, "pcm");
}

UNLESS_LINKED bell_result bell_flac_open(file_decoder *decoder, uint64_t offset) {
    (void)offset;
    return pass_to(decoder, "flac");
}

UNLESS_LINKED bell_result bell_ogg_open(file_decoder *decoder, uint64_t offset) {
    (void)offset;
    return pass_to(decoder, "vorbis");
}

UNLESS_LINKED bell_result bell_mp3_open(file_decoder *decoder, uint64_t offset, uint64_t end) {
    (void)offset, (void)end;
    return pass_to(decoder, "mp3");
}

// Only the library can tell some modules from other files.
UNLESS_LINKED bool bell_module_probe(byte_reader *reader) {
    (void)reader;
    return bell_page_prefer("module");
}

UNLESS_LINKED bell_result bell_module_open(file_decoder *decoder) {
    return pass_to(decoder, "module");
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ABSENT_MAPPING(codec)                                                                                \
    static bell_result pass_to_##codec(void *state, ogg_stream *stream, bool wants_tags,                     \
                                       uint32_t *lead_frames) {                                              \
        (void)state, (void)wants_tags, (void)lead_frames;                                                    \
        return pass_to(stream->decoder, #codec);                                                             \
    }                                                                                                        \
    UNLESS_LINKED const ogg_mapping bell_##codec##_mapping = {.open = pass_to_##codec};
// NOLINTEND(bugprone-macro-parentheses)

ABSENT_MAPPING(vorbis)
ABSENT_MAPPING(opus)
ABSENT_MAPPING(flac)
