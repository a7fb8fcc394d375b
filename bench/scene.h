// Voices that circle the origin, played on a player with a game frame every 60th of a second.
#ifndef BENCH_SCENE_H
#define BENCH_SCENE_H

#include "player.h"

enum {
    CHECK_FRAMES = 96 * BLOCK_FRAMES,
    CHECK_SAMPLES = 2 * CHECK_FRAMES,
    SHOT_TICKS = 31 ///< How long a shot lasts. None is near its end when a lap or an opening is over.
};

typedef struct scene_voice {
    voice_setup setup;
    float turn_cosine, turn_sine; ///< Of the angle that it goes round in a tick.
    uint32_t shot_tick;           ///< If it is a shot, the tick of each second at which it starts.
} scene_voice;

typedef struct scene {
    player_setup setup;
    scene_voice *voices;
    uint32_t moving_count; ///< The first so many voices move.
    uint32_t shot_count;   ///< The last so many are shots: one-shots that play once a second.
    bool listener_walks;
    uint32_t lap_ticks; ///< A multiple of 4, so that a lap is a whole number of blocks.
} scene;

/// A scene under way on one player.
typedef struct performance {
    const scene *scene;
    player *player;
    bell_vec3 *positions;
    bell_vec3 listener;
    uint64_t frame, tick_count;
} performance;

/// A scene with noise clips, and room for its voices. All are real unless `setup` says otherwise.
scene make_scene(player_setup setup);

/// Frees a scene from make_scene.
void free_scene(scene *made);

/// Places a voice at `radius` from the origin and sets it turning.
void set_orbit(scene_voice *voice, float radius, float angle, float height, float radians_per_second);

/// The usual voices: looping, 2 to 20 m away, turning at up to 2 radians a second, at rates from 0.8 to 1.25.
void fill_with_orbits(scene *empty);

/// Opens a player and starts every voice but the shots.
performance begin_performance(const scene *played, player_opener *open);

/// Plays the game frame that comes before the next block, if one does.
void tick_if_due(performance *show);

/// Mixes the next block.
void mix_block(performance *show, float *samples);

/// Plays `lap_ticks` game frames, and returns the CPU time for each mixed voice and frame. For a runner.
double perform_lap(void *state);

/// Fails unless the player is mixing as many voices as it should, and closes it.
void end_performance(performance *show);

/// Writes the first CHECK_SAMPLES of a scene.
void render_opening(const scene *played, player_opener *open, float *samples);

/// Fails unless `mix` is the sum of the scene's openings with its voices in separate groups, which shows up a
/// voice that was left out.
void check_against_groups(const scene *played, player_opener *open, const float *mix);

/// check_against_groups for the scene's own mix.
void check_every_voice_is_mixed(const scene *played, player_opener *open);

/// Performs a scene on Bellcote, with some laps to settle before the one that goes through count_lap.
outcome count_performance(const scene *played, int settling_laps);

/// Races two performances, Bellcote's and the peer's.
outcome race_performances(const bench_settings *settings, performance *ours, performance *peers);

#endif
