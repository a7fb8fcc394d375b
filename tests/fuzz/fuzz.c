// What the fuzz targets share.
#include "fuzz/fuzz.h"

#include <math.h>
#include <stdio.h>

enum {
    READ_FRAMES = 1500,
    RUN_FRAMES = 2 * BELL_BLOCK_FRAMES
};

void fuzz_fail(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: it does not hold that %s\n", file, line, condition);
    abort();
}

bool fuzz_succeeds(bell_result result, const bell_error *error) {
    REQUIRE(result == BELL_OK || (error->code == result && error->message[0]));
    return result == BELL_OK;
}

void fuzz_check_samples(const float *samples, size_t count) {
    for (size_t i = 0; i < count; i++)
        REQUIRE(isfinite(samples[i]));
}

static void check_facts(const bell_decoder_info *info) {
    REQUIRE(info->sample_rate >= BELL_MIN_CLIP_RATE && info->sample_rate <= BELL_MAX_CLIP_RATE);
    REQUIRE(info->channel_count >= 1 && info->channel_count <= BELL_MAX_CHANNELS);
    REQUIRE((uint32_t)__builtin_popcount(info->speaker_mask) == info->channel_count);
    REQUIRE(info->frame_count <= BELL_MAX_CLIP_FRAMES);
    for (uint32_t i = 0; i < info->loop_count; i++)
        REQUIRE(info->loops[i].start_frame < info->loops[i].end_frame &&
                info->loops[i].end_frame <= info->frame_count);
    for (uint32_t i = 0; i < info->marker_count; i++) {
        REQUIRE(i == 0 || info->markers[i - 1].frame <= info->markers[i].frame);
        REQUIRE(memchr(info->markers[i].label, 0, sizeof info->markers[i].label));
    }
}

static void read_from(bell_decoder *decoder, const bell_decoder_info *info, uint32_t frame) {
    float samples[READ_FRAMES * BELL_MAX_CHANNELS];
    const uint32_t left = info->frame_count - frame;
    uint32_t count;
    bell_error error;
    if (!fuzz_succeeds(bell_decoder_seek(decoder, frame, &error), &error) ||
        !fuzz_succeeds(bell_decoder_read(decoder, samples, READ_FRAMES, &count, &error), &error))
        return;
    REQUIRE(count == (left < READ_FRAMES ? left : READ_FRAMES));
    fuzz_check_samples(samples, count * info->channel_count);
}

void fuzz_decode(const uint8_t *bytes, size_t byte_count) {
    bell_decoder *decoder;
    bell_error error;
    if (!fuzz_succeeds(bell_decoder_open_bytes(bytes, byte_count, NULL, &decoder, &error), &error))
        return;
    bell_decoder_info info = {.size = sizeof info};
    REQUIRE(bell_decoder_get_info(decoder, &info, NULL) == BELL_OK);
    check_facts(&info);
    read_from(decoder, &info, info.frame_count / 2);
    read_from(decoder, &info, 0);
    read_from(decoder, &info, info.frame_count - (info.frame_count > 0));
    bell_decoder_close(decoder);
}

bell_engine *fuzz_open(file_shelf *shelf) {
    bell_engine_options options = bell_engine_defaults();
    options.output = BELL_OUTPUT_OFFLINE;
    options.sample_rate = 8000;
    options.max_clip_bytes = 16 << 20;
    options.file_system = shelf ? &shelf->file_system : NULL;
    bell_engine *engine;
    REQUIRE(bell_open(&options, &engine, NULL) == BELL_OK);
    return engine;
}

void fuzz_run(bell_engine *engine) {
    float samples[2 * RUN_FRAMES];
    REQUIRE(bell_update(engine, 0.01) == BELL_OK);
    REQUIRE(bell_render(engine, samples, RUN_FRAMES) == BELL_OK);
    fuzz_check_samples(samples, 2 * RUN_FRAMES);
}
