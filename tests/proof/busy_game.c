// Opens and drives the busy game.
#include "proof/busy_game.h"

#include "base/random.h"

#define AUDIO TEST_DATA "/audio-files/"
#define PACKED(path) shelf_copy("pack/" path, TEST_DATA "/pack-version-1/" path)

static void stock(busy_game *game) {
    static shelf_file files[COUNT_OF(game->files) - 1];
    if (!files[0].bytes) {
        const shelf_file copies[COUNT_OF(files)] = {
            shelf_copy("hit_1.wav", AUDIO "wav/loop_smpl.wav"),
            shelf_copy("hit_2.aiff", AUDIO "aiff/ima4.aifc"),
            shelf_copy("marked.wav", AUDIO "wav/cue_markers.wav"),
            shelf_copy("short.ogg", AUDIO "vorbis/rate_8000.ogg"),
            shelf_copy("short.opus", AUDIO "tiny/100_frames.opus"),
            shelf_copy("short.flac", AUDIO "flac/s8_22050.flac"),
            shelf_copy("short.mp3", AUDIO "tiny/100_frames.mp3"),
            shelf_copy("long.flac", TEST_DATA "/long-audio/bare.flac"),
            shelf_copy("long.ogg", TEST_DATA "/long-audio/vorbis.ogg"),
            shelf_copy("bank.json", TEST_DATA "/../proof/busy_bank.json"),
            shelf_copy("trees.json", TEST_DATA "/../proof/busy_trees.json"),
            PACKED(BELL_PACK_INDEX),
            PACKED("artifacts/d6c31916f2a2de97c760500ed98a08408878903e59f9a1bf00e832a5ec93e4ad.audio"),
            PACKED("artifacts/009752e019a7afa14832ed660e80d83077bcf0cd32b00deaa6a5e583d1e84fc4.audio"),
        };
        memcpy(files, copies, sizeof files);
    }
    game->files[0].path = "capture";
    memcpy(game->files + 1, files, sizeof files);
    shelf_init(&game->shelf, game->files, COUNT_OF(game->files));
}

static void render_and_hash(busy_game *game) {
    float samples[2 * BUSY_TICK_FRAMES];
    assert_ok(bell_render(game->engine, samples, BUSY_TICK_FRAMES));
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        uint32_t bits;
        memcpy(&bits, &samples[i], sizeof bits);
        game->sound_hash = (game->sound_hash ^ bits) * 0x100000001B3;
        game->peak = fmaxf(game->peak, fabsf(samples[i]));
        if (!isfinite(samples[i]))
            fail_msg("a sample is %g", samples[i]);
    }
}

static void count_failure(bell_engine *engine, const bell_event *event, void *user) {
    (void)engine;
    busy_game *game = user;
    game->failure_event_count += event->error || event->reason == BELL_END_FAILED;
}

bool busy_must_repeat(busy_game *game, bell_result result, const char *call, const char *file, int line) {
    if (result == BELL_OK)
        return false;
    if (!game->forgives || !game->forgives(game, result)) {
        print_error("%s failed with %s: %s\n", call, bell_result_name(result),
                    bell_last_error(game->engine)->message);
        _fail(file, line);
    }
    return true;
}

void busy_open(busy_game *game, bell_output output, const bell_allocator *allocator) {
    static const bell_event_kind failures[] = {
        BELL_EVENT_VOICE_ENDED,  BELL_EVENT_CLIP_FAILED,    BELL_EVENT_STREAM_FAILED, BELL_EVENT_TAKE_SKIPPED,
        BELL_EVENT_MUSIC_FAILED, BELL_EVENT_CAPTURE_FAILED, BELL_EVENT_LINE_STARTED};
    game->mix = game->mix ? game->mix : render_and_hash;
    stock(game);
    random_source random = {1};
    for (size_t i = 0; i < BUSY_NOISE_FRAMES; i++)
        game->noise_samples[i] = (float)(bell_random_bits(&random) % 2001) / 2000 - 0.5f;

    bell_engine_options options = bell_engine_defaults();
    options.output = game->output = output;
    options.allocator = allocator;
    options.file_system = &game->shelf.file_system;
    DO(bell_open(&options, &game->engine, NULL));
    game->devices = mock_devices_open();
    mock_devices_attach(game->devices, game->engine);
    mock_plug(game->devices, BELL_DEVICE_INPUT, "headset", RATE, 1, true);
    for (size_t i = 0; i < COUNT_OF(failures); i++)
        DO(bell_subscribe(game->engine, failures[i], count_failure, game));
    DO(bell_clip_load_pcm(game->engine, game->noise_samples, BUSY_NOISE_FRAMES, 1, 44100, NULL,
                          &game->noise));
}

void busy_close(busy_game *game) {
    bell_close(game->engine);
    mock_devices_close(game->devices);
    free((void *)game->files[0].bytes);
    assert_int_equal(game->shelf.open_count, 0);
}

void busy_run(busy_game *game, uint32_t tick_count) {
    for (uint32_t i = 0; i < tick_count; i++) {
        uint32_t try_count = 0; // Time passes even in an update that fails.
        DO(bell_update(game->engine, try_count++ ? 0 : BUSY_TICK_FRAMES / 48000.0));
        game->mix(game);
    }
}

const busy_part *busy_part_at(size_t index) {
    // The first capture sees each feature's commands, and the second opens on the state of them all.
    static const busy_part *const lists[] = {busy_capture_parts, busy_mixing_parts,  busy_sound_parts,
                                             busy_kit_parts,     busy_capture_parts, NULL};
    for (size_t i = 0; lists[i]; i++)
        for (const busy_part *part = lists[i]; part->name; part++)
            if (index-- == 0)
                return part;
    return NULL;
}

void busy_play(busy_game *game, size_t first, size_t count) {
    size_t end = first;
    for (; end - first < count && busy_part_at(end); end++)
        busy_part_at(end)->start(game);
    busy_run(game, 2);
    DO(bell_bus_stop_voices(game->engine, bell_master_bus, BELL_SMOOTH));
    busy_run(game, 6);
    while (end-- > first)
        if (busy_part_at(end)->finish)
            busy_part_at(end)->finish(game);
    for (; game->clip_count; game->clip_count--)
        DO(bell_clip_release(game->engine, game->clips[game->clip_count - 1]));
    DO(bell_buses_replace(game->engine, NULL, 0));
    busy_run(game, 4);
}

bell_clip busy_keep(busy_game *game, bell_clip clip) {
    assert_true(game->clip_count < COUNT_OF(game->clips));
    return game->clips[game->clip_count++] = clip;
}

bell_voice busy_loop(busy_game *game, bell_clip clip, bell_bus bus) {
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.gain = 0.1f;
    options.bus = bus;
    bell_voice voice;
    DO(bell_play(game->engine, clip, &options, &voice));
    return voice;
}
