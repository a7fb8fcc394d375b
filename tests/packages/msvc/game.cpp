// A game as Visual Studio would compile it: plays the file that SOUND names, until an event says that it has
// ended. Structs, floats and a callback all cross to the DLL. It has no C library, since Microsoft's is not
// to be had here.
#include <bellcote/bellcote.h>

extern "C" {
uint32_t GetEnvironmentVariableA(const char *name, char *value, uint32_t capacity);
void Sleep(uint32_t milliseconds);
void ExitProcess(uint32_t code);
void start();
int _fltused; // NOLINT(bugprone-reserved-identifier): the compiler asks the C library for it
}

static void note_end(bell_engine *, const bell_event *event, void *user) {
    *static_cast<bell_voice *>(user) = event->voice;
}

static bool play(bell_engine *engine, const char *path) {
    // The level is right only if the second gain arrives.
    bell_play_options options = bell_play_defaults();
    options.gain = 0.25f;
    bell_clip clip;
    bell_voice voice, ended = {0};
    if (bell_subscribe(engine, BELL_EVENT_VOICE_ENDED, note_end, &ended) ||
        bell_clip_load(engine, path, nullptr, &clip) || bell_play(engine, clip, &options, &voice) ||
        bell_voice_set_gain(engine, voice, 1, 0))
        return false;
    while (!ended.id && bell_update(engine, 0.01) == BELL_OK)
        Sleep(10);
    return ended.id == voice.id;
}

void start() {
    char path[512];
    bell_engine *engine = nullptr;
    const bool has_played = GetEnvironmentVariableA("SOUND", path, sizeof path) &&
                            bell_open(nullptr, &engine, nullptr) == BELL_OK && play(engine, path);
    bell_close(engine);
    ExitProcess(!has_played);
}
