// `bellcote info`: prints what an audio file holds.
#include "io/command.h"

#include <bellcote/decoder.h>

#include <jansson.h>
#include <stdio.h>

enum {
    JSON
};

static const char *const mode_names[] = {
    [BELL_LOOP_FORWARD] = "forward", [BELL_LOOP_PINGPONG] = "pingpong", [BELL_LOOP_BACKWARD] = "backward"};

static double seconds_of(const bell_decoder_info *info) {
    return (double)info->frame_count / info->sample_rate;
}

static void print_json(const bell_decoder_info *info) {
    json_t *loops = json_array(), *markers = json_array();
    for (uint32_t i = 0; i < info->loop_count; i++) {
        const bell_loop *loop = &info->loops[i];
        json_array_append_new(loops, json_pack("{sIsIss}", "start", (json_int_t)loop->start_frame, "end",
                                               (json_int_t)loop->end_frame, "mode", mode_names[loop->mode]));
    }
    for (uint32_t i = 0; i < info->marker_count; i++) {
        json_t *length = info->marker_lengths[i] ? json_integer(info->marker_lengths[i]) : NULL;
        json_array_append_new(markers, json_pack("{sIssso*}", "frame", (json_int_t)info->markers[i].frame,
                                                 "label", info->markers[i].label, "length", length));
    }
    json_t *root = json_pack("{sssisisIsfsososs*}", "format", info->format, "rate", (int)info->sample_rate,
                             "channels", (int)info->channel_count, "frames", (json_int_t)info->frame_count,
                             "seconds", seconds_of(info), "loops", loops, "markers", markers, "warning",
                             info->warning[0] ? info->warning : NULL);
    json_dumpf(root, stdout, JSON_REAL_PRECISION(12));
    putchar('\n');
    json_decref(root);
}

// A label is quoted as JSON, so that control characters in it cannot reach the terminal.
static void print_marker(const bell_marker *marker, uint32_t length) {
    json_t *label = json_string(marker->label);
    printf("Marker:   %llu ", (unsigned long long)marker->frame);
    if (length)
        printf("to %llu ", (unsigned long long)marker->frame + length);
    json_dumpf(label, stdout, JSON_ENCODE_ANY);
    putchar('\n');
    json_decref(label);
}

static void print_text(const bell_decoder_info *info) {
    printf("Format:   %s\nRate:     %u Hz\nChannels: %u\nFrames:   %u (%.3f s)\n", info->format,
           info->sample_rate, info->channel_count, info->frame_count, seconds_of(info));
    for (uint32_t i = 0; i < info->loop_count; i++)
        printf("Loop:     %u to %u, %s\n", info->loops[i].start_frame, info->loops[i].end_frame,
               mode_names[info->loops[i].mode]);
    for (uint32_t i = 0; i < info->marker_count; i++)
        print_marker(&info->markers[i], info->marker_lengths[i]);
}

static exit_code run(const arguments *given) {
    const char *path = given->operands[0];
    bell_error error;
    bell_decoder *decoder;
    if (bell_decoder_open(path, NULL, &decoder, &error) != BELL_OK)
        return report_failure(&error);
    bell_decoder_info info = {.size = sizeof info};
    bell_decoder_get_info(decoder, &info, NULL);
    if (given->values[JSON])
        print_json(&info);
    else
        print_text(&info);
    report_warning(path, info.warning);
    bell_decoder_close(decoder);
    return EXIT_DONE;
}

const command info_command = {
    .name = "info",
    .summary = "Show an audio file's format, length, loops and markers",
    .operand = "FILE",
    .options = {[JSON] = {"--json", NULL, NULL, "Print one JSON object", false}},
    .run = run,
};
