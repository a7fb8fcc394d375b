// What the tests need beside the public functions, which they call from JavaScript: whatever takes a struct.
#include "wasm/scene.h"

#include <emscripten.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED EMSCRIPTEN_KEEPALIVE

enum {
    MAX_FRAMES = 1024
};

static char text[4096];

EM_JS(void, tell_of_event, (int kind, const char *name, const char *error),
      { Module.onEvent(kind, UTF8ToString(name), UTF8ToString(error)); })

EM_JS(void, copy_out, (const float *samples, size_t count),
      { Module.samples = HEAPF32.slice(samples / 4, samples / 4 + count); })

EM_JS(void, copy_in, (float *samples), { HEAPF32.set(Module.samples, samples / 4); })

static void on_event(bell_engine *engine, const bell_event *event, void *user) {
    (void)engine, (void)user;
    tell_of_event(event->kind, event->name, event->error ? event->error->message : NULL);
}

// The game's own file system has one file, whatever is asked for: "TONE" and then bytes that count upward.
enum {
    OWN_FILE_BYTES = 4 + 48000
};

static bell_result open_own(void *user, const char *path, void **file, uint64_t *byte_count) {
    (void)user, (void)path;
    *byte_count = OWN_FILE_BYTES;
    return (*file = calloc(1, sizeof(uint64_t))) ? BELL_OK : BELL_ERROR_MEMORY;
}

static int64_t read_own(void *user, void *file, void *bytes, size_t byte_count) {
    (void)user;
    uint64_t *position = file;
    for (size_t i = 0; i < byte_count; i++, ++*position)
        ((uint8_t *)bytes)[i] = *position < 4 ? (uint8_t) "TONE"[*position] : (uint8_t)(*position - 4);
    return (int64_t)byte_count;
}

static bool seek_own(void *user, void *file, uint64_t offset) {
    (void)user;
    *(uint64_t *)file = offset;
    return true;
}

static void close_own(void *user, void *file) {
    (void)user;
    free(file);
}

// The game's own format: each byte is a sample.
typedef struct tone {
    bell_custom_file *file;
    uint32_t frame;
} tone;

static bool probe_tone(const uint8_t *bytes, size_t byte_count, void *user) {
    (void)user;
    return byte_count >= 4 && memcmp(bytes, "TONE", 4) == 0;
}

static bell_result open_tone(bell_custom_file *file, bell_custom_facts *facts, void **state,
                             bell_error *error, void *user) {
    (void)error, (void)user;
    facts->sample_rate = 48000;
    facts->channel_count = 1;
    facts->frame_count = bell_custom_file_size(file) - 4;
    tone *self = *state = malloc(sizeof *self);
    if (self)
        *self = (tone){file, 0};
    return self ? BELL_OK : BELL_ERROR_MEMORY;
}

static bell_result read_tone(void *state, float *samples, uint32_t frame_count, uint32_t *frames_read,
                             bell_error *error) {
    (void)error;
    tone *self = state;
    uint8_t bytes[MAX_FRAMES];
    *frames_read = (uint32_t)bell_custom_file_read(self->file, 4 + self->frame, bytes,
                                                   frame_count < MAX_FRAMES ? frame_count : MAX_FRAMES);
    for (uint32_t i = 0; i < *frames_read; i++)
        samples[i] = (float)bytes[i] / 512;
    self->frame += *frames_read;
    return BELL_OK;
}

EXPORTED bell_engine *probe_open(bell_output output, bool has_own_files) {
    static const bell_file_system own_files = {open_own, read_own, seek_own, close_own, NULL};
    bell_engine_options options = bell_engine_defaults();
    options.output = output;
    options.channel_count = 1;
    options.file_system = has_own_files ? &own_files : NULL;
    bell_engine *engine;
    if (bell_open(&options, &engine, NULL) != BELL_OK)
        return NULL;
    const bell_event_kind kinds[] = {BELL_EVENT_VOICE_ENDED,   BELL_EVENT_CLIP_LOADED,
                                     BELL_EVENT_CLIP_FAILED,   BELL_EVENT_DEVICE_CHANGED,
                                     BELL_EVENT_UNLOCKED,      BELL_EVENT_MICROPHONE_CHANGED,
                                     BELL_EVENT_STREAM_FAILED, BELL_EVENT_BANK_LOADED};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        bell_subscribe(engine, kinds[i], on_event, NULL);
    bell_add_decoder(engine, &(bell_custom_decoder){.size = sizeof(bell_custom_decoder),
                                                    .format = "tone",
                                                    .probe = probe_tone,
                                                    .open = open_tone,
                                                    .read = read_tone,
                                                    .close = free});
    return engine;
}

EXPORTED const char *probe_event_name(bell_event_kind kind) {
    return kind == BELL_EVENT_VOICE_ENDED          ? "ended"
           : kind == BELL_EVENT_CLIP_LOADED        ? "loaded"
           : kind == BELL_EVENT_CLIP_FAILED        ? "failed"
           : kind == BELL_EVENT_DEVICE_CHANGED     ? "device"
           : kind == BELL_EVENT_UNLOCKED           ? "unlocked"
           : kind == BELL_EVENT_MICROPHONE_CHANGED ? "microphone"
           : kind == BELL_EVENT_STREAM_FAILED      ? "stream_failed"
                                                   : "bank";
}

EXPORTED const char *probe_error(bell_engine *engine) {
    const bell_error *error = bell_last_error(engine);
    snprintf(text, sizeof text, "%s: %s", bell_result_name(error->code), error->message);
    return text;
}

/// As JSON.
EXPORTED const char *probe_status(bell_engine *engine) {
    static const char *const states[] = {"closed", "running", "missing", "opening", "suspended"};
    bell_status status = {.size = sizeof status};
    bell_stream_totals streams = {.size = sizeof streams};
    bell_get_status(engine, &status);
    bell_get_stream_totals(engine, &streams);
    snprintf(text, sizeof text,
             "{\"device\": \"%s\", \"isLocked\": %d, \"frame\": %" PRIu64
             ", \"leadFrames\": %u, \"latency\": %g, "
             "\"playingCount\": %u, \"memoryBytes\": %" PRIu64 ", \"underrunCount\": %u}",
             states[status.device_state], bell_is_locked(engine), bell_get_frame(engine),
             bell_get_lead_frames(engine), bell_get_latency(engine), status.playing_count,
             status.memory_bytes, (unsigned)streams.underrun_count);
    return text;
}

/// Handles are 0 after a failure, here and below.
EXPORTED uint64_t probe_load(bell_engine *engine, const char *path, bool streams, bool in_background) {
    bell_clip_options options = bell_clip_defaults();
    options.stream = streams;
    options.background = in_background;
    bell_clip clip;
    bell_clip_load(engine, path, &options, &clip);
    return clip.id;
}

EXPORTED uint64_t probe_load_first_asset(bell_engine *engine, const char *folder) {
    bell_pack pack;
    bell_asset_info asset = {.size = sizeof asset};
    bell_clip clip = {0};
    if (bell_pack_open(engine, folder, &pack) == BELL_OK &&
        bell_pack_get_asset(engine, pack, 0, &asset) == BELL_OK)
        bell_pack_load(engine, pack, asset.guid.text, NULL, &clip);
    return clip.id;
}

EXPORTED bell_result probe_load_bank(bell_engine *engine, const char *path) {
    bell_bank_options options = bell_bank_defaults();
    options.background = true;
    return bell_bank_load(engine, path, &options, &(bell_bank){0});
}

EXPORTED float probe_progress(bell_engine *engine, bell_clip clip) {
    bell_clip_info info = {.size = sizeof info};
    bell_clip_get_info(engine, clip, &info);
    return info.progress;
}

/// Leaves a clip's interleaved samples in Module.samples.
EXPORTED bell_result probe_read(bell_engine *engine, bell_clip clip) {
    bell_clip_info info = {.size = sizeof info};
    bell_clip_get_info(engine, clip, &info);
    const size_t count = (size_t)info.frame_count * info.channel_count;
    float *samples = malloc(sizeof *samples * count + 1);
    const bell_result result = bell_clip_read(engine, clip, 0, (uint32_t)info.frame_count, samples);
    copy_out(samples, count);
    free(samples);
    return result;
}

EXPORTED uint64_t probe_play(bell_engine *engine, bell_clip clip, bool loops) {
    bell_play_options options = bell_play_defaults();
    options.loop = loops;
    options.bus = bell_master_bus;
    bell_voice voice;
    bell_play(engine, clip, &options, &voice);
    return voice.id;
}

/// Leaves them in Module.samples.
EXPORTED bell_result probe_render(bell_engine *engine, uint32_t frame_count) {
    float *samples = malloc(sizeof *samples * frame_count);
    const bell_result result = bell_render(engine, samples, frame_count);
    copy_out(samples, frame_count);
    free(samples);
    return result;
}

EXPORTED uint64_t probe_open_pushed(bell_engine *engine) {
    bell_push_options options = bell_push_defaults();
    options.sample_rate = 48000;
    options.capacity_seconds = 2;
    bell_clip clip;
    bell_push_create(engine, &options, &clip);
    return clip.id;
}

/// Takes them from Module.samples.
EXPORTED bell_result probe_push(bell_engine *engine, bell_clip clip, uint32_t frame_count) {
    float *samples = malloc(sizeof *samples * frame_count);
    copy_in(samples);
    const bell_result result = bell_push_write(engine, clip, samples, frame_count);
    free(samples);
    return result;
}

EXPORTED uint64_t probe_add_tap(bell_engine *engine) {
    bell_tap tap;
    bell_bus_add_tap(engine, bell_master_bus, NULL, &tap);
    return tap.id;
}

EXPORTED float probe_peak(bell_engine *engine, bell_tap tap) {
    bell_levels levels = {.size = sizeof levels};
    bell_tap_read_levels(engine, tap, &levels);
    return levels.peak;
}

static bool halve(const bell_custom_block *block) {
    for (size_t i = 0; i < (size_t)block->channel_count * BELL_BLOCK_FRAMES; i++)
        block->samples[i] /= 2;
    return false;
}

EXPORTED bell_result probe_add_own_effect(bell_engine *engine) {
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_CUSTOM);
    options.process = halve;
    return bell_bus_add_effect(engine, bell_master_bus, &options, NULL);
}

EXPORTED uint64_t probe_open_microphone(bell_engine *engine) {
    bell_microphone_options options = bell_microphone_defaults();
    options.cancel_echo = options.suppress_noise = options.control_gain = false;
    bell_microphone microphone;
    bell_microphone_open(engine, &options, &microphone);
    return microphone.id;
}

EXPORTED uint64_t probe_microphone_clip(bell_engine *engine, bell_microphone microphone) {
    bell_microphone_info info = {.size = sizeof info};
    bell_microphone_get_info(engine, microphone, &info);
    return info.clip.id;
}

/// Leaves them in Module.samples.
EXPORTED void probe_read_microphone(bell_engine *engine, bell_microphone microphone) {
    static float samples[48000];
    uint32_t count;
    bell_microphone_read(engine, microphone, samples, sizeof samples / sizeof *samples, &count);
    copy_out(samples, count);
}

static void note_device(const bell_device_info *device, void *user) {
    (void)user;
    snprintf(text + strlen(text), sizeof text - strlen(text), "%s\n", device->id);
}

/// Their ids, one to a line.
EXPORTED const char *probe_list_outputs(bell_engine *engine) {
    *text = 0;
    bell_list_devices(engine, BELL_DEVICE_OUTPUT, note_device, NULL);
    return text;
}

/// How many of a capture's frames are not known to be mixed again bit for bit, or -1.
EXPORTED int probe_replay(const char *path) {
    static float samples[BELL_MAX_CHANNELS * BELL_BLOCK_FRAMES];
    bell_replay *replay;
    bell_replay_info info = {.size = sizeof info};
    if (bell_replay_open(path, NULL, &replay, NULL) != BELL_OK)
        return -1;
    bell_replay_get_info(replay, &info, NULL);
    for (uint64_t done = 0; done < info.frame_count; done += BELL_BLOCK_FRAMES)
        bell_replay_render(replay, samples, BELL_BLOCK_FRAMES, NULL);
    bell_replay_get_info(replay, &info, NULL);
    bell_replay_close(replay);
    return info.frame_count ? (int)(info.frame_count - info.matched_frames) : -1;
}

/// FNV-1a, as in wasm/golden_test.c.
EXPORTED const char *probe_hash_scene(bell_output output) {
    static float samples[2 * MAX_FRAMES];
    scene *played = scene_open(output, BELL_ISA_BEST);
    uint64_t hash = 0xCBF29CE484222325U;
    for (int frame_count; (frame_count = scene_tick(played)) > 0;) {
        bell_render(scene_engine(played), samples, (uint32_t)frame_count);
        for (size_t i = 0; i < sizeof(float) * 2 * (size_t)frame_count; i++)
            hash = (hash ^ ((const uint8_t *)samples)[i]) * 0x100000001B3U;
    }
    scene_close(played);
    snprintf(text, sizeof text, "%016" PRIx64, hash);
    return text;
}
