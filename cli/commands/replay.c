// `bellcote replay`: mixes a capture again, and lists what played when.
#include "io/command.h"
#include "io/output_file.h"
#include "io/wav_writer.h"

#include <bellcote/capture.h>

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    OUTPUT,
    ISA,
    JSON
};

typedef struct listed_play {
    uint64_t start_frame, end_frame, voice;
    bool is_unfinished;
    char *clip, *cue, *key, *bus;
} listed_play;

typedef struct play_list {
    listed_play *plays;
    size_t count, capacity;
    bool lacks_memory;
} play_list;

// A copy that is valid UTF-8, and has no control characters to reach the terminal.
static char *printable(const char *name) {
    json_t *checked = json_string(name);
    char *copy = strdup(name);
    for (unsigned char *at = (unsigned char *)copy; at && *at; at++) {
        if (at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0)
            at[0] = at[1] = '?';
        if (*at < ' ' || *at == 0x7F || (*at > 0x7F && !checked))
            *at = '?';
    }
    json_decref(checked);
    return copy;
}

static void list_play(const bell_replay_play *play, void *user) {
    play_list *list = user;
    if (list->count == list->capacity) {
        listed_play *plays = realloc(list->plays, sizeof *plays * (2 * list->capacity + 64));
        list->lacks_memory |= !plays;
        if (!plays)
            return;
        list->plays = plays;
        list->capacity = 2 * list->capacity + 64;
    }
    const listed_play made = {play->start_frame,    play->end_frame,       play->voice.id,
                              play->is_unfinished,  printable(play->clip), printable(play->cue),
                              printable(play->key), printable(play->bus)};
    list->lacks_memory |= !made.clip || !made.cue || !made.key || !made.bus;
    list->plays[list->count++] = made;
}

static void free_list(play_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->plays[i].clip);
        free(list->plays[i].cue);
        free(list->plays[i].key);
        free(list->plays[i].bus);
    }
    free(list->plays);
}

static int by_start(const void *first, const void *second) {
    const listed_play *a = first, *b = second;
    if (a->start_frame != b->start_frame)
        return a->start_frame < b->start_frame ? -1 : 1;
    return (a->voice > b->voice) - (a->voice < b->voice);
}

static const char *or_else(const char *name, const char *none) {
    return name[0] ? name : none;
}

static void print_json(const bell_replay_info *info, const play_list *list, FILE *out) {
    json_t *plays = json_array();
    for (size_t i = 0; i < list->count; i++) {
        const listed_play *play = &list->plays[i];
        json_array_append_new(plays, json_pack("{sfsfsIsIsbsIss?ss?ss?ss}", "start",
                                               (double)play->start_frame / info->sample_rate, "end",
                                               (double)play->end_frame / info->sample_rate, "start_frame",
                                               (json_int_t)play->start_frame, "end_frame",
                                               (json_int_t)play->end_frame, "unfinished", play->is_unfinished,
                                               "voice", (json_int_t)play->voice, "clip",
                                               or_else(play->clip, NULL), "cue", or_else(play->cue, NULL),
                                               "key", or_else(play->key, NULL), "bus", play->bus));
    }
    char *library = printable(info->library_version);
    json_t *root = json_pack(
        "{siss?sisisIsIsbsIsIsbsbss?so}", "version", (int)info->version, "library", library, "rate",
        (int)info->sample_rate, "channels", (int)info->channel_count, "first_frame",
        (json_int_t)info->first_frame, "frames", (json_int_t)info->frame_count, "matched",
        !info->has_differed, "matched_frames", (json_int_t)info->matched_frames, "bypassed_effects",
        (json_int_t)info->bypassed_effect_count, "silenced_microphone", (int)info->has_silenced_microphone,
        "lacks_tails", (int)info->lacks_tails, "warning", or_else(info->warning, NULL), "plays", plays);
    json_dumpf(root, out, JSON_REAL_PRECISION(12));
    fputc('\n', out);
    json_decref(root);
    free(library);
}

static void print_text(const bell_replay_info *info, const play_list *list, FILE *out) {
    fprintf(out, "%9s %9s  %-10s %-16s %-12s %s\n", "Start", "End", "Bus", "Cue", "Key", "Clip");
    for (size_t i = 0; i < list->count; i++) {
        const listed_play *play = &list->plays[i];
        fprintf(out, "%9.3f %9.3f%c %-10s %-16s %-12s %s\n", (double)play->start_frame / info->sample_rate,
                (double)play->end_frame / info->sample_rate, play->is_unfinished ? '+' : ' ', play->bus,
                or_else(play->cue, "-"), or_else(play->key, "-"), or_else(play->clip, "-"));
    }
    fprintf(out, "Replayed %.3f s. ", (double)info->frame_count / info->sample_rate);
    if (info->matched_frames == info->frame_count)
        fputs("The output is bit for bit what the game mixed.\n", out);
    else
        fprintf(out, "The first %.3f s are bit for bit what the game mixed, and the rest %s.\n",
                (double)info->matched_frames / info->sample_rate,
                info->has_differed ? "is not" : "has no hash");
}

static void warn(const char *path, const bell_replay_info *info) {
    report_warning(path, info->warning);
    if (info->bypassed_effect_count)
        report_warning(path, "the game's own effects cannot be replayed, and were bypassed");
    if (info->has_silenced_microphone)
        report_warning(path, "the microphone was left out of the capture, and is silent");
    if (info->lacks_tails)
        report_warning(path, "what some effects held at the start was left out of the capture");
    if (info->has_differed)
        report_warning(path, "the output differs from what the game mixed");
}

static bell_result fill(void *user, float *samples, uint32_t frame_count, bell_error *error) {
    return bell_replay_render(user, samples, frame_count, error);
}

static exit_code write_outputs(const arguments *given, bell_replay *replay, play_list *list) {
    bell_replay_info info = {.size = sizeof info};
    bell_replay_get_info(replay, &info, NULL);
    const wav_job wav = {"Replaying",
                         info.sample_rate,
                         info.channel_count,
                         wav_speaker_mask(info.channel_count),
                         info.frame_count,
                         fill,
                         replay};
    bell_error error = {BELL_ERROR_MEMORY, "no memory for the list of plays", ""};
    if (!wav_write(given->values[OUTPUT], &wav, &error) || list->lacks_memory)
        return report_failure(&error);
    bell_replay_get_info(replay, &info, NULL);
    if (list->count)
        qsort(list->plays, list->count, sizeof *list->plays, by_start);
    FILE *out = output_is_standard(given->values[OUTPUT]) ? stderr : stdout;
    (given->values[JSON] ? print_json : print_text)(&info, list, out);
    warn(given->operands[0], &info);
    return EXIT_DONE;
}

static exit_code run(const arguments *given) {
    play_list list = {0};
    bell_replay_options options = bell_replay_defaults();
    options.on_play = list_play;
    options.user = &list;
    if (!read_isa(given, ISA, &options.isa))
        return EXIT_USAGE;
    bell_replay *replay;
    bell_error error;
    if (bell_replay_open(given->operands[0], &options, &replay, &error) != BELL_OK)
        return report_failure(&error);
    const exit_code code = write_outputs(given, replay, &list);
    bell_replay_close(replay);
    free_list(&list);
    return code;
}

const command replay_command = {
    .name = "replay",
    .summary = "Mix a game's capture again, and list what played when",
    .operand = "CAPTURE",
    .options = {[OUTPUT] = {"--output", "-o", "OUT.wav", "Where to write; - for standard output", true},
                [ISA] = {"--isa", NULL, "NAME",
                         "Mix with scalar, sse2, avx2, avx512 or neon; the bits are the same", false},
                [JSON] = {"--json", NULL, NULL, "Print one JSON object", false}},
    .run = run,
};
