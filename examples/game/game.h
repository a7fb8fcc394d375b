// A small game seen from above: find the gems, in a meadow and a cave. All its audio code is in sound.c.
#ifndef GAME_H
#define GAME_H

#include <SDL.h>
#include <bellcote/bellcote.h>

enum {
    COLUMNS = 30,
    ROWS = 17,
    TILE_PIXELS = 32,
    GEM_COUNT = 6
};

/// A tile is one unit. Columns run along X, and rows along Z.
typedef struct walker {
    bell_vec3 position;
    float stride; ///< How far it has come since its last step.
    bool has_stepped;
} walker;

/// Each flag that starts with `has_` is about the latest tick.
typedef struct level {
    double seconds;
    walker player, horse;
    struct {
        bell_vec3 position;
        bool is_taken;
    } gems[GEM_COUNT];
    int score;
    bool has_scored, has_bumped, has_dripped;
} level;

/// The level as it starts.
level level_start(void);

/// The tile at a point: '.' is grass, '=' wood, ':' stone, '#' rock and '~' water.
char level_tile(bell_vec3 position);

/// Moves time on, with the player heading `east` and `south`, each from -1 to 1.
void level_tick(level *game, float seconds, float east, float south);

/// Loads the bank and starts the music.
bell_result sound_start(bell_engine *engine, const char *bank_path, bell_bank *bank);

/// Plays what happened in the latest tick, and updates the engine.
void sound_tick(bell_engine *engine, const level *game, float seconds);

/// Prints the reason if a call failed. A game goes on without a sound.
void sound_check(bell_engine *engine, bell_result result);

/// Draws the level. The shade shows the cave's region, as the bank has it.
void picture_draw(SDL_Renderer *renderer, bell_engine *engine, const level *game);

#endif
