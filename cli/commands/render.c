// `bellcote render`: renders a scene to a WAV of floats.
#include "analysis/meter.h"
#include "io/bank_file.h"
#include "io/event_log.h"
#include "io/inputs.h"
#include "io/output_file.h"
#include "io/wav_writer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_BLOCK_FRAMES 1048576

enum {
    OUTPUT,
    ISA,
    BLOCK,
    PICTURE,
    LEVELS,
    EVENTS
};

/// Asks the scene for frames in blocks of one size, whatever the writer asks for.
typedef struct rendering {
    bell_scene *scene;
    render_meter *meter; ///< May be NULL.
    float *block;
    uint32_t channel_count, block_frames, held_frames, used_frames;
    uint64_t left_frames;
} rendering;

static uint32_t smaller(uint32_t a, uint64_t b) {
    return a < b ? a : (uint32_t)b;
}

static bell_result fill(void *user, float *samples, uint32_t frame_count, bell_error *error) {
    rendering *job = user;
    for (uint32_t done = 0; done < frame_count;) {
        if (job->used_frames == job->held_frames) {
            job->used_frames = 0;
            job->held_frames = smaller(job->block_frames, job->left_frames);
            job->left_frames -= job->held_frames;
            if (bell_scene_render(job->scene, job->block, job->held_frames, error) != BELL_OK)
                return error->code;
        }
        const uint32_t count = smaller(frame_count - done, job->held_frames - job->used_frames);
        memcpy(samples + (size_t)done * job->channel_count,
               job->block + (size_t)job->used_frames * job->channel_count,
               sizeof(float) * count * job->channel_count);
        job->used_frames += count;
        done += count;
    }
    return job->meter ? meter_add(job->meter, samples, frame_count, error) : BELL_OK;
}

// Text gives way to a file that goes to standard output.
static FILE *text_stream(const arguments *given) {
    const char *picture_path = given->values[PICTURE];
    const bool is_taken =
        output_is_standard(given->values[OUTPUT]) || (picture_path && output_is_standard(picture_path));
    return is_taken ? stderr : stdout;
}

static bool write_outputs(const arguments *given, rendering *job, uint32_t rate, bell_error *error) {
    const char *path = given->values[OUTPUT], *picture_path = given->values[PICTURE];
    const wav_job wav = {
        "Rendering", rate, job->channel_count, wav_speaker_mask(job->channel_count), job->left_frames,
        fill,        job};
    if (picture_path && !picture_can_write(picture_path, error))
        return false;
    if ((picture_path || given->values[LEVELS]) &&
        !(job->meter = meter_open(rate, job->channel_count, wav.frame_count, error)))
        return false;
    if (!wav_write(path, &wav, error))
        return false;
    if (given->values[LEVELS])
        meter_print_levels(job->meter, text_stream(given));
    return !picture_path || picture_write(picture_path, meter_finish_chart(job->meter), error);
}

static exit_code render(const arguments *given, bell_isa isa, uint32_t block_frames) {
    problem_printer printer = {.limit = FEW_PROBLEMS};
    bell_scene *scene = open_scene(given->operands[0], isa, &printer);
    if (!scene)
        return EXIT_FAILED;
    inputs_add_scene(given->operands[0], bell_scene_get_engine(scene));
    bell_status status = {.size = sizeof status};
    bell_get_status(bell_scene_get_engine(scene), &status);
    rendering job = {.scene = scene,
                     .block = malloc(sizeof(float) * block_frames * status.channel_count),
                     .channel_count = status.channel_count,
                     .block_frames = block_frames,
                     .left_frames = bell_scene_get_frame_count(scene)};
    bell_error error = {BELL_ERROR_MEMORY, "no memory for a block", ""};
    const bool is_written = job.block &&
                            (!given->values[EVENTS] ||
                             event_log_start(bell_scene_get_engine(scene), text_stream(given), &error)) &&
                            write_outputs(given, &job, status.sample_rate, &error);
    meter_close(job.meter);
    free(job.block);
    bell_scene_close(scene);
    return is_written ? EXIT_DONE : report_problems(&printer, &error);
}

static exit_code run(const arguments *given) {
    const char *block = given->values[BLOCK] ? given->values[BLOCK] : "4096";
    bell_isa isa;
    if (!read_isa(given, ISA, &isa))
        return EXIT_USAGE;
    char *end;
    const long block_frames = strtol(block, &end, 10);
    if (*end || block_frames < 1 || block_frames > MAX_BLOCK_FRAMES)
        return report_usage(given->command, "--block is %s, but must be a whole number from 1 to %d", block,
                            MAX_BLOCK_FRAMES);
    if (given->values[PICTURE] && output_is_same(given->values[PICTURE], given->values[OUTPUT]))
        return report_usage(given->command, "--picture and --output name the same file");
    return render(given, isa, (uint32_t)block_frames);
}

const command render_command = {
    .name = "render",
    .summary = "Render a scene to a WAV of 32-bit floats",
    .operand = "SCENE",
    .options = {[OUTPUT] = {"--output", "-o", "OUT.wav", "Where to write; - for standard output", true},
                [ISA] = {"--isa", NULL, "NAME",
                         "Mix with scalar, sse2, avx2, avx512 or neon; the bits are the same", false},
                [BLOCK] = {"--block", NULL, "FRAMES",
                           "Ask the mixer for this many frames at a time; likewise", false},
                [PICTURE] = {"--picture", NULL, "OUT.png", "Also draw the waveform and the spectrogram",
                             false},
                [LEVELS] = {"--levels", NULL, NULL, "Print the peak and the loudness", false},
                [EVENTS] = {"--events", NULL, NULL, "Print each marker, line of dialogue, track and beat",
                            false}},
    .run = run,
};
