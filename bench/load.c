// The time to load a game's sounds into memory, and the memory that they then take, against SDL_mixer.
//
// The cost is the CPU time of all threads. Bellcote loads several files at a time and the peer one, so the
// elapsed time is given too. The files are in the system's cache.
#include "loader.h"

#include <math.h>
#include <string.h>

/// Decoders differ in how much of an MP3's padding they keep.
#define MAX_LENGTH_ERROR_SECONDS 0.1
/// The peer resamples some files, and clips what passes full scale.
#define MAX_LEVEL_ERROR_DB 1.0

typedef struct load_side {
    loader *loader;
    double least_elapsed_ns, byte_count;
} load_side;

static double load_lap(void *state) {
    load_side *side = state;
    const double start = cpu_ns(), wall_start = wall_ns();
    side->loader->load(side->loader);
    const double cost = cpu_ns() - start;
    side->least_elapsed_ns = fmin(side->least_elapsed_ns, wall_ns() - wall_start);
    side->byte_count = side->loader->count_bytes(side->loader);
    side->loader->unload(side->loader);
    return cost / side->loader->files->count;
}

static void check_both_hold_the_same(loader *ours, loader *peers) {
    ours->load(ours);
    peers->load(peers);
    double our_energy = 0, peer_energy = 0;
    for (uint32_t i = 0; i < ours->files->count; i++) {
        const loaded_sound our = ours->describe(ours, i), peer = peers->describe(peers, i);
        if (!(fabs(our.seconds - peer.seconds) < MAX_LENGTH_ERROR_SECONDS))
            fail("%s lasts %.2f s in Bellcote and %.2f s in %s", ours->files->paths[i], our.seconds,
                 peer.seconds, peers->name);
        our_energy += our.power * our.seconds;
        peer_energy += peer.power * peer.seconds;
    }
    const double error_db = 10 * log10(our_energy / peer_energy);
    if (!(fabs(error_db) < MAX_LEVEL_ERROR_DB))
        fail("the sounds are %.1f dB louder in Bellcote than in %s", error_db, peers->name);
    ours->unload(ours);
    peers->unload(peers);
}

outcome run_load(const bench_settings *settings, uint32_t size) {
    sound_files files = find_sound_files(settings, size);
    load_side ours = {open_bellcote_loader(&files), INFINITY, 0},
              peers = {open_sdl_loader(&files), INFINITY, 0};
    if (peers.loader)
        check_both_hold_the_same(ours.loader, peers.loader);
    runner runners[] = {{.lap = load_lap, .state = &ours}, {.lap = load_lap, .state = &peers}};
    race(settings, runners, peers.loader ? 2 : 1);

    outcome result = {.unit = "file",
                      .ns = runners[0].best,
                      .figures = {{"file_count", files.count},
                                  {"elapsed_ms", ours.least_elapsed_ns / 1e6},
                                  {"memory_bytes", ours.byte_count}}};
    if (peers.loader) {
        result.peer_ns = runners[1].best;
        result.figures[3] = (figure){"peer_elapsed_ms", peers.least_elapsed_ns / 1e6};
        result.figures[4] = (figure){"peer_memory_bytes", peers.byte_count};
        memcpy(result.peer, peers.loader->name, sizeof result.peer);
        peers.loader->close(peers.loader);
    }
    ours.loader->close(ours.loader);
    free_sound_files(&files);
    return result;
}
