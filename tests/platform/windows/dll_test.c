// A game or an editor may load the DLL by itself, and free it again after bell_close.
#include "support/named_pipe.h"
#include "support/test.h"

#include <bellcote/bellcote.h>

#include <windows.h>

#define DLL L"bellcote.dll"

enum {
    SAMPLE_COUNT = 48000
};

static HMODULE library;

static void *find(const char *name) {
    void *function = (void *)GetProcAddress(library, name);
    assert_non_null(function);
    return function;
}

#define CALL(function, ...) ((__typeof__(function) *)find(#function))(__VA_ARGS__)
#define DO(function, ...) assert_int_equal(CALL(function, __VA_ARGS__), BELL_OK)

static bell_engine *load_and_open(void) {
    library = LoadLibraryW(DLL);
    assert_non_null(library);
    bell_engine_options options;
    CALL(bell_engine_options_init, &options, sizeof options);
    options.output = BELL_OUTPUT_OFFLINE;
    bell_engine *engine;
    DO(bell_open, &options, &engine, NULL);
    return engine;
}

// The last of its threads to end may be the one that lets it go.
static void await_unloading(void) {
    for (int nap_count = 0; GetModuleHandleW(DLL); nap_count++) {
        assert_at_most(nap_count, 3000);
        Sleep(10);
    }
}

// Loads a file on another thread, and plays it. Returns the level of its first half second.
static double level_of(bell_engine *engine, const char *path) {
    static float samples[SAMPLE_COUNT];
    bell_clip clip;
    DO(bell_clip_load, engine, path,
       &(bell_clip_options){.size = sizeof(bell_clip_options), .background = true}, &clip);
    DO(bell_clips_wait, engine, &clip, 1);
    bell_voice voice;
    DO(bell_play, engine, clip, NULL, &voice);
    DO(bell_update, engine, 0);
    DO(bell_render, engine, samples, SAMPLE_COUNT / 2);
    CALL(bell_voice_stop, engine, voice, 0);
    double energy = 0;
    for (size_t i = 0; i < SAMPLE_COUNT; i++)
        energy += samples[i] * samples[i];
    return sqrt(energy / SAMPLE_COUNT);
}

static void it_plays_every_codec_and_unloads_again_and_again(void **state) {
    static const char *const names[] = {"loop.wav", "loop.flac", "loop.ogg", "loop.opus", "loop_vbr.mp3"};
    double first_level = 0;
    for (size_t i = 0; i < ARRAYSIZE(names); i++) {
        bell_engine *engine = load_and_open();
        DO(bell_enable_http, engine, NULL);
        DO(bell_capture_start, engine, path_join(*state, "game.bellcap").text, NULL);
        const double level = level_of(engine, path_join(TEST_DATA "/audio-files/gapless", names[i]).text);
        first_level = i ? first_level : level;
        assert_at_least(level, 0.01);
        assert_near(level / first_level, 1, 0.05);
        CALL(bell_close, engine);
        assert_true(FreeLibrary(library));
        await_unloading();
    }
}

// The thread comes back from its write, and closes the file, when the game has no more use for the DLL.
static void a_thread_that_was_left_behind_keeps_it_loaded(void **state) {
    const named_pipe disk = pipe_open(*state);
    bell_engine *engine = load_and_open();
    DO(bell_capture_start, engine, disk.path.text, NULL);
    level_of(engine, TEST_DATA "/audio-files/gapless/loop.wav");
    assert_int_equal(CALL(bell_capture_stop, engine), BELL_ERROR_IO);
    CALL(bell_close, engine);
    assert_true(FreeLibrary(library));
    assert_non_null(GetModuleHandleW(DLL));
    while (!pipe_drain(&disk))
        Sleep(1);
    pipe_close(&disk);
    await_unloading();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_folder_test(it_plays_every_codec_and_unloads_again_and_again),
        temp_folder_test(a_thread_that_was_left_behind_keeps_it_loaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
