// A game's whole mix: moving HRTF voices on buses that send to reverbs, one-shots, streamed music and a
// limiter.
//
// The peer has no buses: each of its voices sends straight to a reverb. The worst block is the most, over the
// blocks of a performance, of the least time that the mixer took for that block in several performances.
#include "scene.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum {
    CLIP_RATE = 44100,
    BUS_COUNT = 8,
    SHOTS_PER_SECOND = 20,
    MUSIC_FRAMES = 10 * CLIP_RATE,
    LAP_BLOCKS = RATE / BLOCK_FRAMES,
    /// A reverb costs less until its whole response has sound under it.
    FILLING_LAPS = 3,
    /// Every voice passes the end of its loop in these.
    TIMED_BLOCKS = 3 * LAP_BLOCKS,
    LEAST_PERFORMANCES = 3
};

static scene make_game(const bench_settings *settings, uint32_t loop_count, const char *music_path) {
    scene game = make_scene((player_setup){.music_path = music_path,
                                           .clip_rate = CLIP_RATE,
                                           .voice_count = loop_count + STREAM_COUNT + SHOTS_PER_SECOND,
                                           .bus_count = BUS_COUNT,
                                           .is_positioned = true,
                                           .is_binaural = true,
                                           .has_effects = true,
                                           .resampler = BELL_RESAMPLER_SINC,
                                           .isa = settings->isa});
    fill_with_orbits(&game);
    game.moving_count = loop_count;
    game.shot_count = SHOTS_PER_SECOND;
    game.lap_ticks = TICKS_PER_SECOND;
    scene_voice *streams = game.voices + loop_count, *shots = streams + STREAM_COUNT;
    for (uint32_t i = 0; i < STREAM_COUNT; i++)
        streams[i].setup.is_stream = true;
    for (uint32_t i = 0; i < SHOTS_PER_SECOND; i++) {
        voice_setup *shot = &shots[i].setup;
        shot->loops = false;
        shot->offset_frames =
            CLIP_SECONDS * CLIP_RATE - (uint32_t)(shot->rate * SHOT_TICKS * CLIP_RATE / TICKS_PER_SECOND);
        shots[i].shot_tick = i * TICKS_PER_SECOND / SHOTS_PER_SECOND;
    }
    return game;
}

// Plays a few blocks of a voice alone and stops it. A reverb must still be sounding long after.
static void check_the_bus_rings(const scene *game, player_opener *open, uint32_t index) {
    player *out = open(&game->setup);
    float samples[2 * BLOCK_FRAMES];
    out->start(out, 0, &game->voices[index].setup);
    double loudest = 0;
    for (uint32_t block = 0; block < CHECK_FRAMES / BLOCK_FRAMES; block++) {
        if (block == 8)
            out->stop_all(out);
        out->end_tick(out);
        out->render(out, samples);
        loudest = fmax(loudest, energy(samples, 2 * BLOCK_FRAMES));
    }
    if (!(energy(samples, 2 * BLOCK_FRAMES) > 1e-8 * loudest))
        fail("%s has no reverb on bus %u", out->name, game->voices[index].setup.bus);
    out->close(out);
}

// At full gain, the voices add up to several times full scale.
static void check_the_output_is_limited(const bench_settings *settings, const scene *game,
                                        player_opener *open) {
    scene loud = make_game(settings, game->moving_count, game->setup.music_path);
    for (uint32_t i = 0; i < loud.setup.voice_count; i++)
        loud.voices[i].setup.gain = 1;
    float mix[CHECK_SAMPLES], peak = 0;
    render_opening(&loud, open, mix);
    for (size_t i = 0; i < CHECK_SAMPLES; i++)
        peak = fmaxf(peak, fabsf(mix[i]));
    if (peak < 0.5f || peak > 1.01f)
        fail("%s's limiter gave a peak of %g", name_of(open), peak);
    free_scene(&loud);
}

static void check_everything_is_mixed(const bench_settings *settings, const scene *game,
                                      player_opener *open) {
    check_every_voice_is_mixed(game, open);
    for (uint32_t i = 0; i < BUS_COUNT; i++)
        check_the_bus_rings(game, open, i);
    check_the_output_is_limited(settings, game, open);
}

static performance begin_with_full_reverbs(const scene *game) {
    performance show = begin_performance(game, open_bellcote);
    for (int lap = 0; lap < FILLING_LAPS; lap++)
        perform_lap(&show);
    return show;
}

// Lowers each of `least_ns` to the time of its block in one more performance, and returns the highest.
static double time_each_block(const scene *game, double least_ns[TIMED_BLOCKS]) {
    performance show = begin_with_full_reverbs(game);
    float samples[2 * BLOCK_FRAMES];
    double worst = 0;
    for (int block = 0; block < TIMED_BLOCKS; block++) {
        tick_if_due(&show);
        const double start = wall_ns();
        mix_block(&show, samples);
        least_ns[block] = fmin(least_ns[block], wall_ns() - start);
        worst = fmax(worst, least_ns[block]);
    }
    end_performance(&show);
    return worst;
}

static double worst_block_ns(const bench_settings *settings, const scene *game) {
    double least_ns[TIMED_BLOCKS], worst = 0;
    for (int block = 0; block < TIMED_BLOCKS; block++)
        least_ns[block] = INFINITY;
    const double end = wall_ns() + settings->seconds * 1e9;
    for (int count = 0; count < LEAST_PERFORMANCES || wall_ns() < end; count++)
        worst = time_each_block(game, least_ns);
    return worst;
}

// As they are held, in an engine that has no stream open yet.
static uint64_t bytes_of_clips(const scene *game) {
    player *idle = open_bellcote(&game->setup);
    const uint64_t byte_count = status_of(bellcote_engine(idle)).clip_bytes;
    idle->close(idle);
    return byte_count;
}

static double core_percent(double block_ns) {
    return 100 * block_ns * LAP_BLOCKS / 1e9;
}

static outcome race_game(const bench_settings *settings, const scene *game) {
    check_everything_is_mixed(settings, game, open_bellcote);
    check_everything_is_mixed(settings, game, open_openal);
    const double worst_ns = worst_block_ns(settings, game);

    performance ours = begin_with_full_reverbs(game), peers = begin_performance(game, open_openal);
    outcome result = race_performances(settings, &ours, &peers);
    const double clip_bytes = (double)bytes_of_clips(game);
    result.unit = "block";
    result.ns *= game->setup.real_count * BLOCK_FRAMES;
    result.peer_ns *= game->setup.real_count * BLOCK_FRAMES;
    const figure figures[] = {
        {"core_percent", core_percent(result.ns)},
        {"peer_core_percent", core_percent(result.peer_ns)},
        {"worst_block_ns", worst_ns},
        {"memory_bytes", (double)bellcote_bytes(ours.player)},
        {"memory_bytes_without_clips", (double)bellcote_bytes(ours.player) - clip_bytes}};
    memcpy(result.figures, figures, sizeof figures);
    end_performance(&ours);
    end_performance(&peers);
    return result;
}

outcome run_game(const bench_settings *settings, uint32_t size) {
    char music_path[] = "/tmp/bellcote-bench-XXXXXX";
    write_noise(music_path, CLIP_RATE, MUSIC_FRAMES);
    scene game = make_game(settings, size, music_path);
    const outcome result =
        settings->is_counting ? count_performance(&game, FILLING_LAPS) : race_game(settings, &game);
    free_scene(&game);
    unlink(music_path);
    return result;
}
