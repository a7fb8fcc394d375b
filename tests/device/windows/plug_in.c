// A game's DLL that plays through bellcote.dll, for careless_game.c to load.
#include <bellcote/bellcote.h>

#include <stdatomic.h>
#include <windows.h>

#define EXPORTED __declspec(dllexport)

EXPORTED bool play(void);
EXPORTED bool stop(void);
EXPORTED bool close_on_unloading(void);
EXPORTED bool hold_the_mixer(void);
BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *reserved);

static bell_engine *engine;
static bell_voice voice;
static bool closes_on_unloading;
static atomic_bool is_held;

static bool is_running(void) {
    bell_status status = {.size = sizeof status};
    return bell_get_status(engine, &status) == BELL_OK && status.device_state == BELL_DEVICE_RUNNING;
}

static bool mixer_is_held(void) {
    return is_held;
}

static bool update_until(bool (*condition)(void)) {
    for (int i = 0; i < 3000 && !condition(); i++, Sleep(10))
        bell_update(engine, 0.01);
    return condition();
}

bool play(void) {
    static const float level[480] = {0.1f};
    bell_play_options looping = bell_play_defaults();
    looping.loop = true;
    bell_clip clip;
    bell_microphone microphone;
    return !bell_open(NULL, &engine, NULL) &&
           !bell_clip_load_pcm(engine, level, 480, 1, 48000, NULL, &clip) &&
           !bell_play(engine, clip, &looping, &voice) && !bell_microphone_open(engine, NULL, &microphone) &&
           update_until(is_running);
}

bool stop(void) {
    bell_close(engine);
    DWORD written;
    return WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), "closed", 6, &written, NULL);
}

// As the destructor of a global does.
bool close_on_unloading(void) {
    return closes_on_unloading = true;
}

static bool never_return(const bell_custom_block *block) {
    (void)block;
    is_held = true;
    Sleep(INFINITE);
    return false;
}

// Windows ends a process's other threads wherever they are. This makes sure that one is inside the mixer.
bool hold_the_mixer(void) {
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_CUSTOM);
    options.process = never_return;
    bell_effect effect;
    return !bell_voice_add_effect(engine, voice, &options, &effect) && update_until(mixer_is_held);
}

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *reserved) {
    (void)module, (void)reserved;
    if (reason == DLL_PROCESS_DETACH && closes_on_unloading)
        stop();
    return TRUE;
}
