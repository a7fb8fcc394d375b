// Plays a sound file to its end: hello FILE
#include <bellcote/bellcote.h>
#include <stdio.h>

#ifdef _WIN32
#include <windows.h>

#include <shellapi.h>
#define wait_a_frame() Sleep(10)
// Bellcote's paths are UTF-8, and on Windows main's arguments are not.
static const char *get_path(char **argv) {
    static char path[4096];
    int count;
    wchar_t **words = CommandLineToArgvW(GetCommandLineW(), &count);
    return WideCharToMultiByte(CP_UTF8, 0, words[1], -1, path, sizeof path, NULL, NULL) ? path : argv[1];
}
#else
#include <time.h>
#define wait_a_frame() nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL)
#define get_path(argv) (argv)[1]
#endif

int main(int argc, char **argv) {
    bell_engine *engine;
    bell_clip clip;
    bell_voice voice = {0};
    bell_open(NULL, &engine, NULL);
    if (bell_clip_load(engine, argc > 1 ? get_path(argv) : "build/demo.wav", NULL, &clip) == BELL_OK)
        bell_play(engine, clip, NULL, &voice);
    while (bell_voice_is_alive(engine, voice) && bell_update(engine, 0.01) == BELL_OK)
        wait_a_frame();                           // A game would draw its frame here.
    if (bell_last_error(engine)->code != BELL_OK) // From any call above, or from the device.
        fprintf(stderr, "%s\n", bell_last_error(engine)->message);
    bell_close(engine);
    return voice.id == 0;
}
