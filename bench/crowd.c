// The crowd: a field of looping voices, of which the loudest 256 are mixed, while the listener walks through
// it and 1000 of them move. The peer has no virtual voices: it is given 256 alone, and only its listener
// moves.
#include "scene.h"

#include <math.h>
#include <stdlib.h>

#define FIELD_RADIUS 500.0f
#define MAX_SPEED 5.0f
// A voice that is already heard ranks as if it were this much louder, with a little allowed for rounding.
#define HEARD_BONUS (1.25 * 1.001)

enum {
    REAL_COUNT = 256,
    MOVING_COUNT = 1000
};

// The gains keep even the farthest voice above silence, so that all compete.
static void scatter(scene *field) {
    fill_with_orbits(field);
    uint32_t seed = 54321;
    for (uint32_t i = 0; i < field->setup.voice_count; i++) {
        scene_voice *voice = &field->voices[i];
        voice->setup.gain = uniform(&seed, 0.1f, 0.2f);
        const float radius = FIELD_RADIUS * sqrtf(uniform(&seed, 1e-5f, 1));
        const float angle = uniform(&seed, 0, 6.2831853f), height = uniform(&seed, -2, 2);
        set_orbit(voice, radius, angle, height, uniform(&seed, -MAX_SPEED, MAX_SPEED) / radius);
    }
}

static double loudness(float gain, bell_vec3 position, bell_vec3 listener) {
    const double x = position.x - listener.x, y = position.y - listener.y, z = position.z - listener.z;
    return gain / fmax(1, sqrt(x * x + y * y + z * z));
}

static double opening_loudness(const scene_voice *voice) {
    return loudness(voice->setup.gain, voice->setup.position, (bell_vec3){0, 0, 0});
}

static int loudest_first(const void *a, const void *b) {
    const double first = opening_loudness(a), second = opening_loudness(b);
    return (first < second) - (first > second);
}

// The voices that should be real at the start, standing still. The caller frees them.
static scene loudest_of(const scene *field) {
    scene loudest = *field;
    loudest.voices = allocate(field->setup.voice_count, sizeof *loudest.voices);
    for (uint32_t i = 0; i < field->setup.voice_count; i++)
        loudest.voices[i] = field->voices[i];
    qsort(loudest.voices, field->setup.voice_count, sizeof *loudest.voices, loudest_first);
    loudest.setup.voice_count = REAL_COUNT;
    return loudest;
}

static void check_the_loudest_are_mixed(const scene *field, const scene *loudest) {
    float mix[CHECK_SAMPLES];
    render_opening(field, open_bellcote, mix);
    check_against_groups(loudest, open_bellcote, mix);
    check_every_voice_is_mixed(loudest, open_openal);
}

static void check_the_loudest_are_real(const performance *show) {
    bell_engine *engine = bellcote_engine(show->player);
    double quietest_real = INFINITY, loudest_virtual = 0;
    for (uint32_t i = 0; i < show->scene->setup.voice_count; i++) {
        bell_voice_info info = {.size = sizeof info};
        require(engine, bell_voice_get_info(engine, bellcote_voice(show->player, i), &info));
        const double level = loudness(show->scene->voices[i].setup.gain, show->positions[i], show->listener);
        if (info.is_virtual)
            loudest_virtual = fmax(loudest_virtual, level);
        else
            quietest_real = fmin(quietest_real, level);
    }
    if (loudest_virtual > quietest_real * HEARD_BONUS)
        fail("a voice at %g is virtual while one at %g is real", loudest_virtual, quietest_real);
}

static size_t bytes_to_play(const scene *played) {
    performance show = begin_performance(played, open_bellcote);
    perform_lap(&show);
    const size_t byte_count = bellcote_bytes(show.player);
    end_performance(&show);
    return byte_count;
}

// The lap is long, so that work which comes only now and then cannot fall outside the best one.
static scene walk_through(scene still, uint32_t moving_count) {
    still.lap_ticks = TICKS_PER_SECOND;
    still.listener_walks = true;
    still.moving_count = moving_count;
    return still;
}

static outcome race_crowd(const bench_settings *settings, const scene *field) {
    const scene loudest = loudest_of(field);
    check_the_loudest_are_mixed(field, &loudest);

    const scene walk = walk_through(*field, MOVING_COUNT), peer_walk = walk_through(loudest, 0);
    performance ours = begin_performance(&walk, open_bellcote);
    performance peers = begin_performance(&peer_walk, open_openal);
    outcome result = race_performances(settings, &ours, &peers);
    check_the_loudest_are_real(&ours);
    const double virtual_bytes = (double)bellcote_bytes(ours.player) - (double)bytes_to_play(&peer_walk);
    result.unit = "real voice and frame";
    result.figures[0] =
        (figure){"bytes_per_virtual_voice", virtual_bytes / (field->setup.voice_count - REAL_COUNT)};
    end_performance(&ours);
    end_performance(&peers);
    free(loudest.voices);
    return result;
}

static outcome count_crowd(const scene *field) {
    const scene walk = walk_through(*field, MOVING_COUNT);
    return count_performance(&walk, 1);
}

outcome run_crowd(const bench_settings *settings, uint32_t size) {
    scene field = make_scene((player_setup){.clip_rate = 44100,
                                            .voice_count = size,
                                            .real_count = REAL_COUNT,
                                            .is_positioned = true,
                                            .resampler = BELL_RESAMPLER_CUBIC,
                                            .isa = settings->isa});
    scatter(&field);
    const outcome result = settings->is_counting ? count_crowd(&field) : race_crowd(settings, &field);
    free_scene(&field);
    return result;
}
