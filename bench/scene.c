// Plays a scene on a player, and checks that all of it was mixed.
#include "scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_RESIDUAL_DB (-80.0)
#define WALK_RADIUS 50.0
#define WALK_SPEED 5.0

enum {
    GROUP_COUNT = 16
};

scene make_scene(player_setup setup) {
    setup.clips = make_noise((size_t)CLIP_COUNT * CLIP_SECONDS * setup.clip_rate * (setup.is_stereo ? 2 : 1));
    if (!setup.real_count)
        setup.real_count = setup.voice_count;
    return (scene){
        .setup = setup, .voices = allocate(setup.voice_count, sizeof(scene_voice)), .lap_ticks = 16};
}

void free_scene(scene *made) {
    free((void *)made->setup.clips);
    free(made->voices);
}

void set_orbit(scene_voice *voice, float radius, float angle, float height, float radians_per_second) {
    voice->setup.position = (bell_vec3){radius * sinf(angle), height, -radius * cosf(angle)};
    voice->turn_cosine = cosf(radians_per_second / TICKS_PER_SECOND);
    voice->turn_sine = sinf(radians_per_second / TICKS_PER_SECOND);
}

void fill_with_orbits(scene *empty) {
    // Two channels that no pan lowers would add up to more than full scale, and be limited.
    const float share = empty->setup.is_stereo ? 0.5f : 1;
    uint32_t seed = 12345;
    for (uint32_t i = 0; i < empty->setup.voice_count; i++) {
        voice_setup *voice = &empty->voices[i].setup;
        voice->clip = i % CLIP_COUNT;
        voice->bus = empty->setup.bus_count ? i % empty->setup.bus_count : 0;
        voice->offset_frames = (i * 83 + 1) % (CLIP_SECONDS * empty->setup.clip_rate);
        voice->loops = true;
        voice->gain = uniform(&seed, 0.01f, 0.02f) * share;
        voice->pan = uniform(&seed, -1, 1);
        voice->rate = uniform(&seed, 0.8f, 1.25f);
        const float radius = uniform(&seed, 2, 20), angle = uniform(&seed, 0, 6.2831853f);
        const float height = radius * uniform(&seed, -0.5f, 0.5f);
        set_orbit(&empty->voices[i], radius, angle, height, uniform(&seed, -2, 2));
    }
}

static uint32_t first_shot(const scene *played) {
    return played->setup.voice_count - played->shot_count;
}

performance begin_performance(const scene *played, player_opener *open) {
    const uint32_t count = played->setup.voice_count;
    performance show = {
        .scene = played, .player = open(&played->setup), .positions = allocate(count, sizeof(bell_vec3))};
    for (uint32_t i = 0; i < first_shot(played); i++) {
        show.positions[i] = played->voices[i].setup.position;
        show.player->start(show.player, i, &played->voices[i].setup);
    }
    return show;
}

static void tick(performance *show) {
    const scene *played = show->scene;
    player *out = show->player;
    out->begin_tick(out);
    for (uint32_t i = 0; i < played->moving_count; i++) {
        const float cosine = played->voices[i].turn_cosine, sine = played->voices[i].turn_sine;
        const bell_vec3 from = show->positions[i];
        show->positions[i] =
            (bell_vec3){from.x * cosine - from.z * sine, from.y, from.x * sine + from.z * cosine};
    }
    if (played->moving_count)
        out->move(out, show->positions, played->moving_count);
    for (uint32_t i = first_shot(played); i < played->setup.voice_count; i++)
        if (played->voices[i].shot_tick == show->tick_count % TICKS_PER_SECOND)
            out->start(out, i, &played->voices[i].setup);
    if (played->listener_walks) {
        const double angle = WALK_SPEED / WALK_RADIUS * (double)show->tick_count / TICKS_PER_SECOND;
        show->listener = (bell_vec3){WALK_RADIUS * sin(angle), 0, WALK_RADIUS * (cos(angle) - 1)};
        out->move_listener(out, show->listener);
    }
    out->end_tick(out);
    show->tick_count++;
}

void tick_if_due(performance *show) {
    if (show->frame >= show->tick_count * TICK_FRAMES)
        tick(show);
}

void mix_block(performance *show, float *samples) {
    show->player->render(show->player, samples);
    show->frame += BLOCK_FRAMES;
}

static void perform_block(performance *show, float *samples) {
    tick_if_due(show);
    mix_block(show, samples);
}

double perform_lap(void *state) {
    performance *show = state;
    const uint32_t frame_count = show->scene->lap_ticks * TICK_FRAMES;
    float samples[2 * BLOCK_FRAMES];
    const double start = cpu_ns();
    for (uint32_t done = 0; done < frame_count; done += BLOCK_FRAMES)
        perform_block(show, samples);
    const double cost = cpu_ns() - start;
    if (!(energy(samples, 2 * BLOCK_FRAMES) > 0))
        fail("%s fell silent", show->player->name);
    return cost / frame_count / show->scene->setup.real_count;
}

static uint32_t count_resting_shots(const performance *show) {
    const scene *played = show->scene;
    uint32_t count = 0;
    for (uint32_t i = first_shot(played); i < played->setup.voice_count; i++) {
        const uint32_t first_tick = played->voices[i].shot_tick;
        count += show->tick_count <= first_tick ||
                 (show->tick_count - 1 - first_tick) % TICKS_PER_SECOND >= SHOT_TICKS;
    }
    return count;
}

void end_performance(performance *show) {
    const uint32_t count = show->player->count_mixed(show->player);
    const uint32_t expected = show->scene->setup.real_count - count_resting_shots(show);
    if (count != expected)
        fail("%s mixed %u voices of %u", show->player->name, count, expected);
    show->player->close(show->player);
    free(show->positions);
}

void render_opening(const scene *played, player_opener *open, float *samples) {
    performance show = begin_performance(played, open);
    for (size_t done = 0; done < CHECK_FRAMES; done += BLOCK_FRAMES)
        perform_block(&show, samples + 2 * done);
    if (!(energy(samples, CHECK_SAMPLES) > 0))
        fail("%s made no sound", show.player->name);
    end_performance(&show);
}

// Every GROUP_COUNTth voice from `first` on. The caller frees its voices.
static scene group_of(const scene *played, uint32_t first) {
    scene group = *played;
    group.voices = allocate(played->setup.voice_count, sizeof *group.voices);
    group.setup.voice_count = group.moving_count = group.shot_count = 0;
    for (uint32_t i = first; i < played->setup.voice_count; i += GROUP_COUNT) {
        group.voices[group.setup.voice_count++] = played->voices[i];
        group.moving_count += i < played->moving_count;
        group.shot_count += i >= first_shot(played);
    }
    group.setup.real_count = group.setup.voice_count;
    return group;
}

void check_against_groups(const scene *played, player_opener *open, const float *mix) {
    float rest[CHECK_SAMPLES], part[CHECK_SAMPLES];
    memcpy(rest, mix, sizeof rest);
    for (uint32_t first = 0; first < GROUP_COUNT && first < played->setup.voice_count; first++) {
        const scene group = group_of(played, first);
        render_opening(&group, open, part);
        free(group.voices);
        for (size_t i = 0; i < CHECK_SAMPLES; i++)
            rest[i] -= part[i];
    }
    const double residual_db = 10 * log10(energy(rest, CHECK_SAMPLES) / energy(mix, CHECK_SAMPLES));
    if (!(residual_db < MAX_RESIDUAL_DB))
        fail("%s's mix differs from the sum of its groups of voices by %.0f dB", name_of(open), residual_db);
}

void check_every_voice_is_mixed(const scene *played, player_opener *open) {
    float mix[CHECK_SAMPLES];
    render_opening(played, open, mix);
    check_against_groups(played, open, mix);
}

outcome count_performance(const scene *played, int settling_laps) {
    performance show = begin_performance(played, open_bellcote);
    for (int lap = 0; lap < settling_laps; lap++)
        perform_lap(&show);
    count_lap((runner){.lap = perform_lap, .state = &show});
    end_performance(&show);
    return (outcome){0};
}

outcome race_performances(const bench_settings *settings, performance *ours, performance *peers) {
    runner runners[] = {{.lap = perform_lap, .state = ours}, {.lap = perform_lap, .state = peers}};
    race(settings, runners, 2);
    outcome result = {.unit = "voice and frame", .ns = runners[0].best, .peer_ns = runners[1].best};
    memcpy(result.peer, peers->player->name, sizeof result.peer);
    return result;
}
