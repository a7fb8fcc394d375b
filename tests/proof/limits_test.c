// Past each limit of docs/reference/limits.md, the refusal names the limit. The whole program runs under a
// cap on memory and on processor time, so a call that set to work before it looked would be stopped. A count
// that is far too large comes with an array that is not, so one that read before it looked would crash.
#include "proof/busy_game.h"
#include "support/usage.h"

#include "control/engine.h"
#include "kits/entities/entity.h"

#include <stdio.h>

enum {
    CAP_BYTES = 512 << 20,
    CAP_SECONDS = 20,
    FAR_TOO_MANY = 2000000000
};

#define REFUSES(call, words) check_refused(call, bell_last_error(engine), words, __LINE__)

// Makes a call, which may use the count `i`, until it fails.
#define FILLS_UP(call, most, words)                                                                          \
    do {                                                                                                     \
        uint32_t i = 0;                                                                                      \
        while (i < (most) && (call) == BELL_OK)                                                              \
            i++;                                                                                             \
        assert_int_equal(i, most);                                                                           \
        REFUSES(call, words);                                                                                \
    } while (0)

static busy_game game;
static bell_engine *engine;

static void check_refused(bell_result result, const bell_error *error, const char *words, int line) {
    if (result != BELL_ERROR_LIMIT && result != BELL_ERROR_ARGUMENT) {
        print_error("%s: %s\n", bell_result_name(result), error->message);
        _fail(__FILE__, line);
    }
    check_contains(error->message, words, __FILE__, line);
}

static const char *name_of(uint32_t number) {
    static char name[16];
    snprintf(name, sizeof name, "n%u", number);
    return name;
}

static const char *text_of(size_t length) {
    static char text[2048];
    memset(text, 'x', length);
    text[length] = 0;
    return text;
}

static int open_engine(void **state) {
    (void)state;
    game = (busy_game){0};
    busy_open(&game, BELL_OUTPUT_OFFLINE, NULL);
    engine = game.engine;
    return 0;
}

static int hear_and_close(void **state) {
    (void)state;
    busy_loop(&game, game.noise, bell_master_bus);
    busy_run(&game, 2);
    assert_at_least(game.peak, 0.01);
    busy_close(&game);
    return 0;
}

#define OPEN_REFUSES(field, value, words)                                                                    \
    do {                                                                                                     \
        bell_engine_options options = bell_engine_defaults();                                                \
        bell_error error;                                                                                    \
        options.output = BELL_OUTPUT_OFFLINE;                                                                \
        options.field = value;                                                                               \
        check_refused(bell_open(&options, &(bell_engine *){0}, &error), &error, words, __LINE__);            \
    } while (0)

static void engines(void **state) {
    (void)state;
    OPEN_REFUSES(sample_rate, 192001, "192000");
    OPEN_REFUSES(channel_count, 9, "8");
    OPEN_REFUSES(max_clips, UINT32_MAX, "1048576");
    OPEN_REFUSES(latency_seconds, 2, "latency_seconds");
}

static void clips(void **state) {
    (void)state;
    const float *samples = game.noise_samples;
    bell_clip clip;
    REFUSES(bell_clip_load_pcm(engine, samples, 1, 9, 48000, NULL, &clip), "8");
    REFUSES(bell_clip_load_pcm(engine, samples, 1, 1, 768001, NULL, &clip), "768000");
    REFUSES(bell_clip_load_pcm(engine, samples, UINT32_MAX, 1, 48000, NULL, &clip),
            "frame_count is 4294967295, but must be from 0 to 2147483647");
    REFUSES(bell_clip_load_pcm(engine, samples, FAR_TOO_MANY, 8, 48000, NULL, &clip), "max_clip_bytes");
    bell_clip_options options = bell_clip_defaults();
    options.name = text_of(256);
    REFUSES(bell_clip_load(engine, "marked.wav", &options, &clip), "255");
    bell_push_options push = bell_push_defaults();
    push.capacity_seconds = 601;
    REFUSES(bell_push_create(engine, &push, &clip), "600");
    push = (bell_push_options){sizeof push, 768000, 8, .capacity_seconds = 600};
    REFUSES(bell_push_create(engine, &push, &clip), "max_clip_bytes");
    assert_ok(bell_push_create(engine, NULL, &clip));
    REFUSES(bell_push_write(engine, clip, samples, FAR_TOO_MANY), "room");
    FILLS_UP(bell_clip_load_pcm(engine, &(float){(float)i}, 1, 1, 48000, NULL, &clip), 131072 - 2,
             "max_clips");
}

// Files of any length, which start with `head` and go on with zeros.
typedef struct huge_file {
    const void *head;
    size_t head_bytes;
    uint64_t byte_count, offset;
} huge_file;

static bell_result open_huge(void *user, const char *path, void **token, uint64_t *byte_count) {
    (void)path;
    huge_file *file = *token = user;
    *byte_count = file->byte_count;
    file->offset = 0;
    return BELL_OK;
}

static int64_t read_huge(void *user, void *token, void *bytes, size_t byte_count) {
    (void)token;
    huge_file *file = user;
    for (size_t i = 0; i < byte_count; i++, file->offset++)
        ((char *)bytes)[i] = file->offset < file->head_bytes ? ((const char *)file->head)[file->offset] : 0;
    return (int64_t)byte_count;
}

static bool seek_huge(void *user, void *token, uint64_t offset) {
    (void)token;
    ((huge_file *)user)->offset = offset;
    return true;
}

static void close_huge(void *user, void *token) {
    (void)user, (void)token;
}

static void files(void **state) {
    (void)state;
    // 8-bit mono, with the sizes of a file that was written to a pipe.
    char wav[] = "RIFF\xFF\xFF\xFF\xFFWAVEfmt "
                 "\x10\0\0\0\1\0\1\0\x40\x1F\0\0\x40\x1F\0\0\1\0\x08\0data\xFF\xFF\xFF\xFF";
    huge_file file = {wav, sizeof wav - 1, .byte_count = 1ULL << 40};
    bell_engine_options options = bell_engine_defaults();
    options.output = BELL_OUTPUT_OFFLINE;
    options.file_system = &(bell_file_system){open_huge, read_huge, seek_huge, close_huge, &file};
    assert_ok(bell_open(&options, &engine, NULL));
    bell_clip clip;
    REFUSES(bell_clip_load(engine, "a.wav", NULL, &clip), "2147483647");
    REFUSES(bell_bank_load(engine, "a.json", NULL, NULL), "268435456");
    REFUSES(bell_pack_open(engine, "pack", &(bell_pack){0}), "268435456");
    REFUSES(bell_load_hrtf(engine, "a.sofa"), "1 GiB");
    file.byte_count = FAR_TOO_MANY;
    REFUSES(bell_clip_load(engine, "a.wav", NULL, &clip), "max_clip_bytes");
    wav[26] = 0x7F;
    REFUSES(bell_clip_load(engine, "a.wav", NULL, &clip), "768000");
    wav[22] = 9;
    REFUSES(bell_clip_load(engine, "a.wav", NULL, &clip), "8");
    bell_close(engine);
}

static void voices(void **state) {
    (void)state;
    const bell_voice voice = busy_loop(&game, game.noise, bell_sfx_bus);
    const bell_route route = {bell_ui_bus, 0.1};
    bell_play_options options = bell_play_defaults();
    options.key = text_of(256);
    REFUSES(bell_play(engine, game.noise, &options, NULL), "255");
    REFUSES(bell_voice_set_gain(engine, voice, 1001, 0), "1000");
    REFUSES(bell_voice_set_gain(engine, voice, 1, 3601), "3600");
    REFUSES(bell_voice_set_rate(engine, voice, 65, 0), "64");
    REFUSES(bell_voice_set_detune(engine, voice, 9601, 0), "9600");
    REFUSES(bell_voice_set_position(engine, voice, (bell_vec3){2e12f, 0, 0}), "position");
    REFUSES(bell_voice_set_routes(engine, voice, &route, FAR_TOO_MANY, 0), "4");
    REFUSES(bell_set_voice_budget(engine, UINT32_MAX), "16384");
    assert_ok(bell_set_locked(engine, true));
    options.key = NULL;
    options.loop = true;
    FILLS_UP(bell_play(engine, game.noise, &options, NULL), 65536, "max_waiting_voices");
    assert_ok(bell_bus_stop_voices(engine, bell_master_bus, 0));
    assert_ok(bell_set_locked(engine, false));
}

// So many would not fit under the cap, so the counts are set as if they were there.
static void crowds(void **state) {
    (void)state;
    voice_store *store = &engine->voices;
    assert_int_equal(store->used_count + store->free_count, 0);
    store->used_count = BELL_MAX_VOICES;
    REFUSES(bell_play(engine, game.noise, NULL, NULL), "16777216");
    store->used_count = 0;
    entity_kit *kit;
    assert_ok(bell_entity_attach(engine, 1, NULL));
    assert_ok(bell_entity_kit(engine, &kit));
    kit->entities.count = BELL_MAX_ENTITIES;
    REFUSES(bell_entity_attach(engine, 2, NULL), "16777216");
    kit->entities.count = 1;
}

static bool discard(const void *bytes, size_t byte_count, void *user) {
    (void)user, (void)bytes, (void)byte_count;
    return true;
}

static bell_result capture_with(uint64_t file_bytes, uint64_t backlog_bytes, uint64_t buffer_bytes) {
    const bell_capture_options options = {sizeof options, .max_file_bytes = file_bytes,
                                          .max_backlog_bytes = backlog_bytes, .buffer_bytes = buffer_bytes,
                                          .write = discard};
    const bell_result result = bell_capture_start(engine, NULL, &options);
    busy_run(&game, 2);
    return result == BELL_OK ? bell_capture_stop(engine) : result;
}

static void captures(void **state) {
    (void)state;
    REFUSES(capture_with(UINT64_MAX, UINT64_MAX, UINT64_MAX), "to 1073741824");
    REFUSES(capture_with(4096, UINT64_MAX, 1 << 20), "max_file_bytes");
    REFUSES(capture_with(UINT64_MAX, 4096, 1 << 20), "max_backlog_bytes");
    assert_ok(capture_with(UINT64_MAX, UINT64_MAX, 1 << 20));
    bell_replay_options options = bell_replay_defaults();
    options.max_bytes = 4096;
    bell_error error;
    check_refused(
        bell_replay_open(TEST_DATA "/capture/version-1.bellcap", &options, &(bell_replay *){0}, &error),
        &error, "budget", __LINE__);
}

static bell_bus bus_of(uint32_t number) {
    bell_bus bus;
    assert_ok(bell_bus_find(engine, name_of(number), &bus));
    return bus;
}

static void buses(void **state) {
    (void)state;
    bell_bus_options bus = bell_bus_defaults();
    bus.name = "room";
    REFUSES(bell_buses_replace(engine, &bus, FAR_TOO_MANY), "1024");
    bus.sends = &(bell_send){"ui", 1, false};
    bus.send_count = FAR_TOO_MANY;
    REFUSES(bell_buses_merge(engine, &bus, 1), "64");
    const bell_effect_options gain = bell_effect_defaults(BELL_EFFECT_GAIN);
    bus.send_count = 0;
    bus.effects = &gain;
    bus.effect_count = FAR_TOO_MANY;
    REFUSES(bell_buses_merge(engine, &bus, 1), "64");
    REFUSES(bell_bus_create(engine, text_of(256), bell_sfx_bus, NULL), "255");
    FILLS_UP(bell_bus_create(engine, name_of(i), bell_sfx_bus, NULL), BELL_MAX_BUSES - 5, "1024");
    FILLS_UP(bell_bus_set_send(engine, bell_ui_bus, bus_of(i), 1, false, 0), BELL_MAX_SENDS, "64");
    FILLS_UP(bell_bus_add_effect(engine, bell_ui_bus, &gain, NULL), BELL_MAX_EFFECTS, "64");
    const bell_snapshot_options snapshot = {sizeof snapshot, .values = &(bell_snapshot_value){0},
                                            .value_count = FAR_TOO_MANY};
    REFUSES(bell_snapshot_create(engine, &snapshot, NULL), "65536");
}

#define EFFECT_REFUSES(type, field, value, words)                                                            \
    do {                                                                                                     \
        bell_effect_options options = busy_effect(&game, type);                                              \
        options.field = value;                                                                               \
        REFUSES(bell_bus_add_effect(engine, bell_sfx_bus, &options, NULL), words);                           \
    } while (0)

static void effects(void **state) {
    (void)state;
    EFFECT_REFUSES(BELL_EFFECT_DELAY, max_time_seconds, 1e9f, "180");
    EFFECT_REFUSES(BELL_EFFECT_REVERB, decay_seconds, 1e9f, "10");
    EFFECT_REFUSES(BELL_EFFECT_SHAPED_REVERB, length_seconds, 1e9f, "30");
    EFFECT_REFUSES(BELL_EFFECT_LIMITER, lookahead_seconds, 1e9f, "0.1");
    EFFECT_REFUSES(BELL_EFFECT_SHAPER, curve_count, FAR_TOO_MANY, "1048576");
    EFFECT_REFUSES(BELL_EFFECT_IIR, numerator_count, FAR_TOO_MANY, "32");
    EFFECT_REFUSES(BELL_EFFECT_CUSTOM, state_bytes, SIZE_MAX, "268435456");
    static const float silence[100000];
    bell_clip slow;
    assert_ok(bell_clip_load_pcm(engine, silence, COUNT_OF(silence), 1, 1000, NULL, &slow));
    EFFECT_REFUSES(BELL_EFFECT_CONVOLUTION, response, slow, "87.4 s");
}

static bell_result add_voice_with_effect(void) {
    const bell_effect_options gain = bell_effect_defaults(BELL_EFFECT_GAIN);
    return bell_voice_add_effect(engine, busy_loop(&game, game.noise, bell_sfx_bus), &gain, NULL);
}

// The limit is lowered to that of an engine with 4096 clips, or the budget for effects would be met first.
static void resources(void **state) {
    (void)state;
    engine->config.resource_capacity -= engine->options.max_clips - 4096;
    for (uint32_t i = 0; i < 4096 + 31743 && add_voice_with_effect() == BELL_OK; i++)
        continue;
    REFUSES(add_voice_with_effect(), "35839");
    // Updates must go on, since only they can free a resource.
    busy_run(&game, 1);
    assert_ok(bell_bus_stop_voices(engine, bell_master_bus, 0));
    busy_run(&game, 4);
    assert_ok(add_voice_with_effect());
}

static void taps(void **state) {
    (void)state;
    bell_tap tap;
    bell_tap_options options = bell_tap_defaults();
    options.window_frames = 1U << 31;
    REFUSES(bell_bus_add_tap(engine, bell_sfx_bus, &options, &tap), "32768");
    options.window_frames = 32;
    options.band_count = FAR_TOO_MANY;
    REFUSES(bell_bus_add_tap(engine, bell_sfx_bus, &options, &tap), "1024");
    FILLS_UP(bell_bus_add_tap(engine, bell_sfx_bus, NULL, &tap), BELL_MAX_TAPS, "1024");
}

// A mock device takes one stream, so each is unplugged in turn. Its microphone stays open.
static bell_result open_another_microphone(uint32_t number) {
    bell_microphone_options options = bell_microphone_defaults();
    options.cancel_echo = options.suppress_noise = options.control_gain = false;
    options.device = name_of(number);
    mock_plug(game.devices, BELL_DEVICE_INPUT, options.device, RATE, 1, false);
    const bell_result result = bell_microphone_open(engine, &options, &(bell_microphone){0});
    mock_unplug(game.devices, options.device);
    return result;
}

static void microphones(void **state) {
    (void)state;
    FILLS_UP(open_another_microphone(i), BELL_MAX_MICROPHONES, "16");
}

static void cues(void **state) {
    (void)state;
    bell_layer layer = bell_layer_defaults();
    const bell_recipe recipe = bell_recipe_of(&layer, FAR_TOO_MANY);
    bell_cue_options options = bell_cue_defaults();
    REFUSES(bell_cue_declare(engine, text_of(256), &options), "255");
    options.recipe = &recipe;
    REFUSES(bell_cue_declare(engine, "cue", &options), "32");
    options.recipe = NULL;
    options.takes = &game.noise;
    options.take_count = FAR_TOO_MANY;
    REFUSES(bell_cue_declare(engine, "cue", &options), "1024");
    layer.seconds = 1e9f;
    REFUSES(bell_cue_declare_layer(engine, "cue", &layer), "60");
}

static void kits(void **state) {
    (void)state;
    REFUSES(bell_console_run(engine, text_of(1024), NULL, 0), "1023");
    bell_footsteps_options steps = bell_footsteps_defaults();
    steps.sounds = &(bell_step_sound){0};
    steps.sound_count = FAR_TOO_MANY;
    REFUSES(bell_footsteps_declare(engine, &steps), "65536");
    REFUSES(bell_regions_declare(engine, &(bell_region_declaration){0}, FAR_TOO_MANY), "65536");
    bell_track_options track = bell_track_defaults();
    track.stems = &(bell_stem){"bass", "marked.wav", 1};
    track.stem_count = FAR_TOO_MANY;
    REFUSES(bell_track_declare(engine, "theme", &track), "64");
    track.stem_count = 1;
    track.transitions = &(bell_transition){0};
    track.transition_count = FAR_TOO_MANY;
    REFUSES(bell_track_declare(engine, "theme", &track), "1024");
    track = bell_track_defaults();
    track.playlist = &(const char *){"marked.wav"};
    track.playlist_count = FAR_TOO_MANY;
    REFUSES(bell_track_declare(engine, "radio", &track), "1024");
    REFUSES(bell_music_play(engine, text_of(128), "marked.wav", NULL), "127");
    const bell_drive drive = {"sfx", NULL, &(bell_curve_point){0}, FAR_TOO_MANY,
                              .kind = BELL_DRIVE_BUS_VOLUME};
    bell_dial_options dial = {.size = sizeof dial, FAR_TOO_MANY, .drives = &drive};
    REFUSES(bell_dial_declare(engine, "dial", &dial), "1024");
    dial.drive_count = 1;
    REFUSES(bell_dial_declare(engine, "dial", &dial), "4096");
}

static void scenes(void **state) {
    (void)state;
    static const char text[] = "{\"version\": 1, \"seconds\": 1e15}";
    file_shelf shelf;
    shelf_init(&shelf, &(shelf_file){"a.json", text, sizeof text - 1}, 1);
    bell_scene_options options = bell_scene_defaults();
    options.file_system = &shelf.file_system;
    bell_error error;
    check_refused(bell_scene_open("a.json", &options, &(bell_scene *){0}, &error), &error, "604800",
                  __LINE__);

    static char nest[1 << 20];
    memset(nest, '[', sizeof nest);
    assert_result(bell_document_parse(nest, sizeof nest, &(bell_document *){0}, &error), BELL_ERROR_FORMAT);
    assert_contains(error.message, "depth");
}

#define LIMITS_OF(test)                                                                                      \
    { "the_limits_of_" #test "_hold", test, open_engine, hear_and_close, NULL }

int main(void) {
    if (!usage_cap(CAP_BYTES, CAP_SECONDS)) {
        perror("cannot set the caps");
        return 1;
    }
    const struct CMUnitTest tests[] = {
        LIMITS_OF(engines), LIMITS_OF(clips),    LIMITS_OF(files),     LIMITS_OF(voices),
        LIMITS_OF(buses),   LIMITS_OF(effects),  LIMITS_OF(taps),      LIMITS_OF(cues),
        LIMITS_OF(kits),    LIMITS_OF(scenes),   LIMITS_OF(resources), LIMITS_OF(microphones),
        LIMITS_OF(crowds),  LIMITS_OF(captures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
