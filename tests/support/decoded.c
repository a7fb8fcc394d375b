// A file in memory, decoded whole, with its decoder still open.
#include "support/decoded.h"

#include "asset/decode/clip_data.h"
#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/random.h"
#include "support/test.h"

enum {
    READ_FRAMES = 1000,
    BUDGET_BYTES = 64 << 20,
};

static bell_result read_frames(void *decoder, uint32_t first_frame, uint32_t count, float *const *channels,
                               bell_error *error) {
    return bell_decode_read(decoder, first_frame, count, channels, error);
}

bell_result decode_whole(file_decoder *decoder, uint64_t budget_bytes, const bell_allocator *allocator,
                         float **samples, bell_error *error) {
    const audio_facts *facts = bell_decode_facts(decoder);
    clip_data data = {.channel_count = facts->channel_count, .frame_count = facts->frame_count};
    if (bell_samples_bytes(bell_clip_data_view(&data)) > budget_bytes)
        return BELL_FAIL(error, BELL_ERROR_LIMIT, NULL, "its samples are over the test's budget");
    const bell_result result = bell_clip_data_fill(&data, read_frames, decoder, allocator, error);
    *samples = data.samples;
    return result;
}

decoded *decode_content(file_content content) {
    const bell_allocator allocator = bell_allocator_or_default(NULL);
    decoded *file = malloc(sizeof *file);
    *file = (decoded){.content = content, .memory = bell_memory_source(content.bytes, content.byte_count)};
    file->result = bell_decode_open(&file->memory.source, &(decode_setup){.allocator = &allocator},
                                    &file->decoder, &file->error);
    if (file->result == BELL_OK) {
        file->facts = bell_decode_facts(file->decoder);
        file->result = decode_whole(file->decoder, BUDGET_BYTES, &allocator, &file->samples, &file->error);
    }
    return file;
}

decoded *decode_path(const char *path) {
    decoded *file = decode_content(file_read(path));
    if (file->result != BELL_OK)
        fail_msg("%s: %s", path, file->error.message);
    return file;
}

void decoded_free(decoded *file) {
    const bell_allocator allocator = bell_allocator_or_default(NULL);
    bell_decode_close(file->decoder);
    bell_free(&allocator, file->samples);
    free(file->content.bytes);
    free(file);
}

void check_read(file_decoder *decoder, uint32_t first_frame, const decoded *straight) {
    const audio_facts *facts = straight->facts;
    const uint32_t count = bell_min32(READ_FRAMES, facts->frame_count - first_frame);
    float samples[BELL_MAX_CHANNELS][READ_FRAMES], *channels[BELL_MAX_CHANNELS];
    for (int c = 0; c < BELL_MAX_CHANNELS; c++)
        channels[c] = samples[c];
    assert_ok(bell_decode_read(decoder, first_frame, count, channels, NULL));
    for (size_t c = 0; c < facts->channel_count; c++)
        for (uint32_t i = 0; i < count; i++)
            if (samples[c][i] != straight->samples[c * facts->frame_count + first_frame + i])
                fail_msg("%s: frame %u differs in a read from %u", facts->format, first_frame + i,
                         first_frame);
}

void check_seeks(const decoded *file, int count) {
    const uint32_t frame_count = file->facts->frame_count;
    random_source random = {frame_count};
    check_read(file->decoder, 0, file);
    check_read(file->decoder, frame_count - (frame_count > 0), file);
    for (int i = 0; i < count; i++)
        check_read(file->decoder, bell_random_below(&random, frame_count), file);
}
