// Checks a file by its checksums if it has them, and otherwise by decoding it.
#include "asset/decode/damage.h"

#include "asset/codecs/ogg_pages.h"

#include <string.h>

enum {
    STEP_FRAMES = 4096
};

// Whether the pages follow one another with no gap, in bytes or in numbers. A page that fails its checksum is
// not found. This takes a thirtieth of the time of a decode.
static bool has_whole_pages(file_decoder *decoder) {
    ogg_stream stream = {0};
    bell_ogg_stream_init(&stream, decoder);
    page_header last = {0};
    for (page_header page; bell_ogg_find_page(&stream, last.end, decoder->reader.end, &page); last = page)
        if (page.offset != last.end ||
            (!page.is_first && (page.serial != last.serial || page.sequence != last.sequence + 1)))
            return false;
    return last.is_last && decoder->reader.failure.code == BELL_OK;
}

static bell_result read_through(file_decoder *decoder, bell_error *error) {
    const audio_facts *facts = &decoder->facts;
    float *samples = bell_allocate(&decoder->allocator, sizeof(float) * STEP_FRAMES * facts->channel_count);
    if (!samples)
        return BELL_FAIL_MEMORY(error, "a decoder");
    float *channels[BELL_MAX_CHANNELS];
    for (size_t channel = 0; channel < facts->channel_count; channel++)
        channels[channel] = samples + channel * STEP_FRAMES;
    bell_result result = BELL_OK;
    for (uint32_t first = 0; result == BELL_OK && first < facts->frame_count; first += STEP_FRAMES)
        result = bell_decode_read(decoder, first, bell_min32(facts->frame_count - first, STEP_FRAMES),
                                  channels, error);
    bell_free(&decoder->allocator, samples);
    return result;
}

bool bell_decode_can_find_damage(const file_decoder *decoder) {
    static const char *const formats[] = {"vorbis", "opus", "flac", "mp3", "wav", "aiff"};
    for (size_t i = 0; i < BELL_COUNT_OF(formats); i++)
        if (strcmp(decoder->facts.format, formats[i]) == 0)
            return true;
    return false;
}

bell_result bell_decode_find_damage(file_decoder *decoder, bell_error *error) {
    const bool is_whole = bell_peek_is(&decoder->reader, 0, "OggS") && has_whole_pages(decoder);
    return is_whole ? BELL_OK : read_through(decoder, error);
}
