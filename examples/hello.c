// Plays a sound file to its end: hello FILE
#include <bellcote/bellcote.h>
#include <stdio.h>
#include <time.h>

int main(int argc, char **argv) {
    bell_engine *engine;
    bell_error error;
    bell_clip clip;
    bell_voice voice;
    bool failed = bell_open(NULL, &engine, &error) ||
                  bell_clip_load(engine, argc > 1 ? argv[1] : "build/demo.wav", NULL, &clip) ||
                  bell_play(engine, clip, NULL, &voice);
    while (!failed && bell_voice_is_alive(engine, voice)) {
        failed = bell_update(engine, 0.01);
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL); // A game would draw its frame here.
    }
    if (failed)
        fprintf(stderr, "%s\n", engine ? bell_last_error(engine)->message : error.message);
    bell_close(engine);
    return failed;
}
