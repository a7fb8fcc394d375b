// `bellcote convert`: decodes a file to a WAV of floats, with its loops and markers.
#include "io/command.h"
#include "io/wav_writer.h"

#include <bellcote/decoder.h>

enum {
    OUTPUT
};

static bell_result fill(void *decoder, float *samples, uint32_t frame_count, bell_error *error) {
    uint32_t frames_read;
    return bell_decoder_read(decoder, samples, frame_count, &frames_read, error);
}

static exit_code run(const arguments *given) {
    const char *path = given->operands[0];
    bell_error error;
    bell_decoder *decoder;
    if (bell_decoder_open(path, NULL, &decoder, &error) != BELL_OK)
        return report_failure(&error);
    bell_decoder_info info = {.size = sizeof info};
    bell_decoder_get_info(decoder, &info, NULL);
    const wav_job job = {
        "Converting", info.sample_rate, info.channel_count, info.speaker_mask, info.frame_count,
        fill,         decoder};
    const bool is_written = wav_write_marked(given->values[OUTPUT], &job, info, &error);
    report_warning(path, info.warning);
    bell_decoder_close(decoder);
    return is_written ? EXIT_DONE : report_failure(&error);
}

const command convert_command = {
    .name = "convert",
    .summary = "Decode an audio file to a WAV of 32-bit floats at its own rate",
    .operand = "FILE",
    .options = {[OUTPUT] = {"--output", "-o", "OUT.wav", "Where to write; - for standard output", true}},
    .run = run,
};
