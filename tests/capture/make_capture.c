// Records the session into a folder, whole and from mid-game, under the name of the format's version.
#include "session.h"

#include "capture/format.h"

#include <stdio.h>

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("Usage: make_capture FOLDER\n", stderr);
        return 2;
    }
    char path[4096];
    snprintf(path, sizeof path, "%s/version-%d.bellcap", argv[1], CAPTURE_VERSION);
    stage_close(session_record(path, 0));
    snprintf(path, sizeof path, "%s/version-%d-mid-game.bellcap", argv[1], CAPTURE_VERSION);
    stage_close(session_record(path, SESSION_MID_TICK));
    return 0;
}
