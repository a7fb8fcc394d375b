// The workloads in which every voice is real: flat, cubic, sinc and binaural.
#include "scene.h"

static outcome run_mixing(const bench_settings *settings, player_setup setup) {
    setup.isa = settings->isa;
    scene played = make_scene(setup);
    fill_with_orbits(&played);
    played.moving_count = setup.is_positioned ? setup.voice_count : 0;
    check_every_voice_is_mixed(&played, open_bellcote);
    check_every_voice_is_mixed(&played, open_openal);

    performance ours = begin_performance(&played, open_bellcote);
    performance peers = begin_performance(&played, open_openal);
    const outcome result = race_performances(settings, &ours, &peers);
    end_performance(&ours);
    end_performance(&peers);
    free_scene(&played);
    return result;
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

outcome run_binaural(const bench_settings *settings, uint32_t size) {
    return run_mixing(settings, binaural(size, 0));
}

outcome run_binaural_buses(const bench_settings *settings, uint32_t size) {
    return run_mixing(settings, binaural(256, size));
}
