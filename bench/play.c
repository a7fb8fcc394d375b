// The cost of starting a positioned one-shot, when a batch of them starts in one game frame.
//
// Counted on the game's thread: filling in the options, bell_play and bell_update; or setting a pooled
// source's buffer, gain and position, alSourcePlay, and suspending and processing the context. Counted on the
// audio thread, for both: how much longer the voices' first block takes than their second, which is the work
// of taking them on. Ending the voices is not counted.
#include "scene.h"

#include <math.h>
#include <string.h>

typedef struct batches {
    const scene *played;
    player *player;
    double calls_ns, first_block_ns, second_block_ns; ///< The least of each so far.
    float first_block[2 * BLOCK_FRAMES];              ///< What every batch must begin with.
} batches;

static void clear(player *out) {
    float samples[2 * BLOCK_FRAMES];
    out->stop_all(out);
    for (int tick = 0; tick < 3; tick++) {
        out->begin_tick(out);
        out->end_tick(out);
        out->render(out, samples);
    }
    if (out->count_mixed(out))
        fail("%s did not stop its voices", out->name);
}

static void check_batch(const batches *side, const float *first_block) {
    float difference[2 * BLOCK_FRAMES];
    for (size_t i = 0; i < 2 * BLOCK_FRAMES; i++)
        difference[i] = first_block[i] - side->first_block[i];
    if (side->player->count_mixed(side->player) != side->played->setup.voice_count ||
        !(energy(difference, 2 * BLOCK_FRAMES) < 1e-8 * energy(first_block, 2 * BLOCK_FRAMES)))
        fail("%s did not sound every voice of a batch", side->player->name);
}

static void start_batch(const batches *side) {
    player *out = side->player;
    out->begin_tick(out);
    for (uint32_t i = 0; i < side->played->setup.voice_count; i++)
        out->start(out, i, &side->played->voices[i].setup);
    out->end_tick(out);
}

static double play_batch(void *state) {
    batches *side = state;
    player *out = side->player;
    float samples[2][2 * BLOCK_FRAMES];

    const double start = wall_ns();
    start_batch(side);
    const double called = wall_ns();
    out->render(out, samples[0]);
    const double first_mixed = wall_ns();
    out->render(out, samples[1]);
    const double second_mixed = wall_ns();

    check_batch(side, samples[0]);
    clear(out);
    side->calls_ns = fmin(side->calls_ns, called - start);
    side->first_block_ns = fmin(side->first_block_ns, first_mixed - called);
    side->second_block_ns = fmin(side->second_block_ns, second_mixed - first_mixed);
    return side->calls_ns / side->played->setup.voice_count;
}

static batches open_batches(const scene *played, player_opener *open) {
    float mix[CHECK_SAMPLES];
    render_opening(played, open, mix);
    batches side = {played, open(&played->setup), INFINITY, INFINITY, INFINITY, {0}};
    memcpy(side.first_block, mix, sizeof side.first_block);
    return side;
}

static double mixer_ns(const batches *side) {
    return fmax(0, side->first_block_ns - side->second_block_ns) / side->played->setup.voice_count;
}

static outcome race_batches(const bench_settings *settings, const scene *played) {
    check_every_voice_is_mixed(played, open_bellcote);
    check_every_voice_is_mixed(played, open_openal);
    batches ours = open_batches(played, open_bellcote), peers = open_batches(played, open_openal);
    runner runners[] = {{.lap = play_batch, .state = &ours}, {.lap = play_batch, .state = &peers}};
    race(settings, runners, 2);

    outcome result = {
        .unit = "play",
        .ns = runners[0].best + mixer_ns(&ours),
        .peer_ns = runners[1].best + mixer_ns(&peers),
        .figures = {{"game_thread_ns", runners[0].best}, {"peer_game_thread_ns", runners[1].best}}};
    memcpy(result.peer, peers.player->name, sizeof result.peer);
    ours.player->close(ours.player);
    peers.player->close(peers.player);
    return result;
}

// What is counted. It has the mixing of the first block too.
static double sound_batch(void *state) {
    batches *side = state;
    start_batch(side);
    side->player->render(side->player, side->first_block);
    return 0;
}

static outcome count_batch(const scene *played) {
    batches ours = open_batches(played, open_bellcote);
    play_batch(&ours);
    count_lap((runner){.lap = sound_batch, .state = &ours});
    ours.player->close(ours.player);
    return (outcome){0};
}

outcome run_play(const bench_settings *settings, uint32_t size) {
    scene played = make_scene((player_setup){.clip_rate = RATE,
                                             .voice_count = size,
                                             .is_positioned = true,
                                             .resampler = BELL_RESAMPLER_CUBIC,
                                             .isa = settings->isa});
    fill_with_orbits(&played);
    for (uint32_t i = 0; i < size; i++) {
        voice_setup *voice = &played.voices[i].setup;
        *voice =
            (voice_setup){.clip = voice->clip, .gain = voice->gain, .rate = 1, .position = voice->position};
    }
    const outcome result = settings->is_counting ? count_batch(&played) : race_batches(settings, &played);
    free_scene(&played);
    return result;
}
