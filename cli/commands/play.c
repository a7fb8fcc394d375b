// `bellcote play`: plays an audio file, a scene or a cue on a sound device.
#include "commands/play.h"

#include "host/os/thread.h"
#include "io/progress.h"
#include "os/os.h"

#include <bellcote/bellcote.h>

#include <stdio.h>
#include <string.h>

enum {
    CUE,
    WATCH,
    DEVICE
};

// A device that is lost midway may come back, so playing goes on. It is a failure only if it is still gone.
static struct {
    bool has_run;
    bell_error error;
} outage;

static void note_device(bell_engine *engine, const bell_event *event, void *user) {
    (void)engine, (void)user;
    outage.error = event->error ? *event->error : (bell_error){0};
    outage.has_run |= !event->error;
    if (outage.has_run)
        report_warning("playing on in silence", outage.error.message);
}

static void note_if_found(const bell_device_info *device, void *user) {
    const char **sought = user;
    if (*sought && strcmp(*sought, device->id) == 0)
        *sought = NULL;
}

// Checks the id here, since the engine would silently fall back to the default device.
static bool choose_device(bell_engine *engine, const char *id) {
    const char *sought = id;
    if (bell_list_devices(engine, BELL_DEVICE_OUTPUT, note_if_found, &sought) != BELL_OK)
        return false;
    if (sought)
        bell_kit_fail(bell_kit_error(engine), BELL_ERROR_NOT_FOUND, "`bellcote devices` lists the ids.",
                      "no output has the id \"%s\"", id);
    return !sought && bell_set_device(engine, id) == BELL_OK;
}

bell_engine *open_player(const char *device, uint32_t rate, uint32_t channel_count) {
    bell_engine_options options = bell_engine_defaults();
    options.sample_rate = rate;
    options.channel_count = channel_count;
    options.max_clip_bytes = options.max_effect_bytes = (uint64_t)2
                                                        << 30; // A game may have raised its budgets.
    bell_engine *engine = open_engine(options);
    if (!engine || (bell_subscribe(engine, BELL_EVENT_DEVICE_CHANGED, note_device, NULL) == BELL_OK &&
                    (!device || choose_device(engine, device))))
        return engine;
    report_failure(bell_last_error(engine));
    bell_close(engine);
    return NULL;
}

bool play_on(bell_engine *engine, bell_error *error) {
    bell_thread_sleep(PLAY_STEP_SECONDS);
    if (bell_update(engine, PLAY_STEP_SECONDS) == BELL_OK && (outage.has_run || outage.error.code == BELL_OK))
        return !os_is_interrupted();
    *error = *bell_last_error(engine);
    return false;
}

static void follow_stream(bell_engine *engine, bell_voice voice, const bell_clip_info *clip,
                          bell_error *error) {
    progress line = progress_start("Playing");
    bell_stream_info stream = {.size = sizeof stream};
    while (play_on(engine, error) && bell_voice_get_stream_info(engine, voice, &stream) == BELL_OK &&
           stream.state != BELL_STREAM_ENDED && stream.state != BELL_STREAM_FAILED)
        progress_update(&line, (uint64_t)(stream.position_seconds * clip->sample_rate), clip->frame_count);
    progress_end(&line);
    if (stream.state == BELL_STREAM_FAILED)
        *error = stream.error;
}

// The smallest of the engine's layouts that has a speaker for each channel of a file.
static uint32_t channels_for(const bell_clip_info *clip) {
    return clip->channel_count <= 2 ? 2 : clip->channel_count <= 6 ? 6 : 8;
}

// It takes an engine to learn what a file holds, so a surround file starts again with a wider one.
static exit_code play_file(const char *path, const char *device, uint32_t channel_count) {
    bell_engine *engine = open_player(device, 48000, channel_count);
    if (!engine)
        return EXIT_FAILED;
    bell_clip_options options = bell_clip_defaults();
    options.stream = true;
    bell_clip clip;
    bell_clip_info info = {.size = sizeof info};
    bell_voice voice;
    bell_error error = {0};
    const bool is_loaded = bell_clip_load(engine, path, &options, &clip) == BELL_OK &&
                           bell_clip_get_info(engine, clip, &info) == BELL_OK;
    if (is_loaded && channels_for(&info) > channel_count) {
        bell_close(engine);
        return play_file(path, device, channels_for(&info));
    }
    if (is_loaded && bell_play(engine, clip, NULL, &voice) == BELL_OK) {
        report_warning(path, info.warning);
        follow_stream(engine, voice, &info, &error);
    } else {
        error = *bell_last_error(engine);
    }
    bell_close(engine);
    return error.code == BELL_OK ? EXIT_DONE : report_failure(&error);
}

// No audio format starts with a brace. Opening a pipe would wait for a writer, so that is left to the engine.
static bool starts_as_json(const char *path) {
    FILE *file = os_examine(path).kind == OS_FILE ? os_open_to_read(path) : NULL;
    if (!file)
        return false;
    int byte;
    do
        byte = getc(file);
    while (byte > 0 && strchr(" \t\r\n\xEF\xBB\xBF", byte));
    fclose(file);
    return byte == '{';
}

static exit_code play(const arguments *given) {
    const char *path = given->operands[0], *cue = given->values[CUE], *device = given->values[DEVICE];
    if (given->values[WATCH] && !cue)
        return report_usage(given->command, "--watch needs --cue");
    if (!cue && !starts_as_json(path))
        return play_file(path, device, 2);
    if (!is_scene_file(path))
        return play_cue(path, cue, given->values[WATCH], device);
    return cue ? report_usage(given->command, "--cue is for a bank, but %s is a scene", path)
               : play_scene(path, device);
}

// Ctrl-C lets the engine fade out and close, and only then ends the program as the shell expects.
static exit_code run(const arguments *given) {
    os_defer_interruption();
    const exit_code code = play(given);
    os_end_if_interrupted();
    return code == EXIT_DONE && outage.error.code != BELL_OK ? report_failure(&outage.error) : code;
}

const command play_command = {
    .name = "play",
    .summary = "Play an audio file, a scene or a bank's cue",
    .operand = "FILE|SCENE|BANK",
    .options = {[CUE] = {"--cue", NULL, "NAME", "The cue or clip of a bank to play", false},
                [WATCH] = {"--watch", NULL, NULL, "Play it again whenever the bank is saved, until Ctrl-C",
                           false},
                [DEVICE] = {"--device", NULL, "ID", "The output to play on, from `bellcote devices`", false}},
    .run = run,
};
