// The workloads in which every voice is real, and loops.
#include "scene.h"

#include <math.h>

#define MIN_CORRELATION 0.85
#define MAX_MUFFLED_TREBLE 0.02

enum {
    /// The sides are compared after their fades in, and before their steps' rounding has drawn them apart.
    FIRST_COMPARED_FRAME = 512,
    COMPARED_FRAMES = 1024,
    MAX_LAG_FRAMES = 32
};

static scene make_loops(const bench_settings *settings, player_setup setup) {
    setup.isa = settings->isa;
    scene played = make_scene(setup);
    fill_with_orbits(&played);
    played.moving_count = setup.is_positioned ? setup.voice_count : 0;
    // A count has no noise to average away, and callgrind is slow.
    played.lap_ticks = settings->is_counting ? 4 : played.lap_ticks;
    return played;
}

// From -1 to 1, of one channel of two interleaved mixes.
static double correlation(const float *first, const float *second) {
    double product = 0, first_energy = 0, second_energy = 0;
    for (size_t i = 0; i < 2 * COMPARED_FRAMES; i += 2) {
        product += (double)first[i] * second[i];
        first_energy += (double)first[i] * first[i];
        second_energy += (double)second[i] * second[i];
    }
    return product / sqrt(first_energy * second_energy);
}

// The clips are noise, so two mixes are alike only if the same channels of the same clips were read at the
// same speeds. What keeps them from being equal is their laws of panning, and their filters.
static void check_the_mixes_are_alike(const float *ours, const float *peers) {
    for (int channel = 0; channel < 2; channel++) {
        const int first = 2 * FIRST_COMPARED_FRAME + channel;
        double best = 0;
        for (int lag = -MAX_LAG_FRAMES; lag <= MAX_LAG_FRAMES; lag++)
            best = fmax(best, correlation(ours + first, peers + first + 2 * lag));
        if (!(best > MIN_CORRELATION))
            fail("the two mixes have a correlation of only %.2f", best);
    }
}

// The energy of the change from frame to frame, over the whole energy. It is 2 for white noise.
static double treble_share(const float *mix) {
    double sum = 0;
    for (size_t i = 2; i < CHECK_SAMPLES; i++)
        sum += (double)(mix[i] - mix[i - 2]) * (mix[i] - mix[i - 2]);
    return sum / energy(mix, CHECK_SAMPLES);
}

static void check_the_work(const scene *played) {
    player_opener *const sides[] = {open_bellcote, open_openal};
    float mixes[2][CHECK_SAMPLES];
    for (int side = 0; side < 2; side++) {
        render_opening(played, sides[side], mixes[side]);
        check_against_groups(played, sides[side], mixes[side]);
        if ((treble_share(mixes[side]) < MAX_MUFFLED_TREBLE) != played->setup.has_lowpass)
            fail("%s's mix has a treble share of %.2f", name_of(sides[side]), treble_share(mixes[side]));
    }
    // Each side has a head of its own.
    if (!played->setup.is_binaural)
        check_the_mixes_are_alike(mixes[0], mixes[1]);
}

static outcome race_scene(const bench_settings *settings, const scene *played) {
    check_the_work(played);
    performance ours = begin_performance(played, open_bellcote);
    performance peers = begin_performance(played, open_openal);
    const outcome result = race_performances(settings, &ours, &peers);
    end_performance(&ours);
    end_performance(&peers);
    return result;
}

// Frees the scene.
static outcome run_scene(const bench_settings *settings, scene played) {
    const outcome result =
        settings->is_counting ? count_performance(&played, 1) : race_scene(settings, &played);
    free_scene(&played);
    return result;
}

static outcome run_mixing(const bench_settings *settings, player_setup setup) {
    return run_scene(settings, make_loops(settings, setup));
}

static player_setup stereo(uint32_t voice_count, uint32_t clip_rate) {
    return (player_setup){.clip_rate = clip_rate,
                          .voice_count = voice_count,
                          .is_stereo = true,
                          .resampler = BELL_RESAMPLER_SINC};
}

static player_setup moving(uint32_t voice_count, bell_resampler resampler) {
    return (player_setup){
        .clip_rate = 44100, .voice_count = voice_count, .is_positioned = true, .resampler = resampler};
}

static player_setup binaural(uint32_t voice_count, uint32_t bus_count) {
    player_setup setup = moving(voice_count, BELL_RESAMPLER_CUBIC);
    setup.is_binaural = true;
    setup.bus_count = bus_count;
    return setup;
}

outcome run_flat(const bench_settings *settings, uint32_t size) {
    return run_mixing(
        settings, (player_setup){.clip_rate = RATE, .voice_count = size, .resampler = BELL_RESAMPLER_CUBIC});
}

outcome run_cubic(const bench_settings *settings, uint32_t size) {
    return run_mixing(settings, moving(size, BELL_RESAMPLER_CUBIC));
}

outcome run_sinc(const bench_settings *settings, uint32_t size) {
    return run_mixing(settings, moving(size, BELL_RESAMPLER_SINC));
}

outcome run_stereo(const bench_settings *settings, uint32_t size) {
    return run_mixing(settings, stereo(size, RATE));
}

outcome run_stereo_44k(const bench_settings *settings, uint32_t size) {
    return run_mixing(settings, stereo(size, 44100));
}

outcome run_44k(const bench_settings *settings, uint32_t size) {
    const scene played = make_loops(settings, moving(size, BELL_RESAMPLER_SINC));
    for (uint32_t i = 0; i < size; i++)
        played.voices[i].setup.rate = 1;
    return run_scene(settings, played);
}

outcome run_lowpass(const bench_settings *settings, uint32_t size) {
    player_setup setup = moving(size, BELL_RESAMPLER_CUBIC);
    setup.has_lowpass = true;
    return run_mixing(settings, setup);
}

outcome run_binaural(const bench_settings *settings, uint32_t size) {
    return run_mixing(settings, binaural(size, 0));
}

outcome run_binaural_buses(const bench_settings *settings, uint32_t size) {
    return run_mixing(settings, binaural(256, size));
}
