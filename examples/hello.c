// Plays a sound file to its end: hello FILE
#include <bellcote/bellcote.h>
#include <stdio.h>
#include <time.h>

int main(int argc, char **argv) {
    bell_engine *engine;
    bell_clip clip;
    bell_voice voice = {0};
    bell_open(NULL, &engine, NULL);
    if (bell_clip_load(engine, argc > 1 ? argv[1] : "build/demo.wav", NULL, &clip) == BELL_OK)
        bell_play(engine, clip, NULL, &voice);
    while (bell_voice_is_alive(engine, voice) && bell_update(engine, 0.01) == BELL_OK)
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL); // A game would draw its frame here.
    if (bell_last_error(engine)->code != BELL_OK)                 // From any call above, or from the device.
        fprintf(stderr, "%s\n", bell_last_error(engine)->message);
    bell_close(engine);
    return voice.id == 0;
}
