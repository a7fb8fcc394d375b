// A small game seen from above: find the gems, in a meadow and a cave. All its audio code is in sound.c.
#ifndef GAME_H
#define GAME_H

#include <SDL.h>
#include <bellcote/bellcote.h>

enum {
    COLUMNS = 30,
    ROWS = 20,
    TILE_PIXELS = 32,
    GEM_COUNT = 6,
    CAR_COUNT = 2,
    SLIDER_STEPS = 10
};

/// How fast time goes in slow motion.
#define SLOW_RATE 0.5f

/// What the player asks for in one tick.
typedef struct controls {
    float east, south; ///< Each from -1 to 1.
    bool shoots, holds_minigun, holds_slow_motion;
} controls;

/// A tile is one unit. Columns run along X, and rows along Z.
typedef struct walker {
    bell_vec3 position;
    float stride; ///< How far it has come since its last step.
    bool has_stepped;
} walker;

typedef struct car {
    bell_vec3 position, velocity;
    float rpm;
} car;

/// Each flag that starts with `has_` is about the latest tick.
typedef struct level {
    double seconds;
    walker player, horse;
    bell_vec3 aim, target; ///< The way that the player last went, and where a bullet would land.
    car cars[CAR_COUNT];
    struct {
        bell_vec3 position;
        bool is_taken;
    } gems[GEM_COUNT];
    int score;
    float flash_seconds; ///< For which a shot is still seen.
    bool is_firing, is_slow;
    bool has_begun, has_scored, has_bumped, has_shot, has_moved_trigger, has_changed_speed;
} level;

/// The sliders come first.
typedef enum menu_row {
    ROW_MUSIC,
    ROW_EFFECTS,
    ROW_SPEECH,
    ROW_LANGUAGE,
    ROW_COUNT
} menu_row;

/// The pause menu, and the player's settings.
typedef struct menu {
    bool is_open, is_french;
    menu_row row;
    int sliders[ROW_LANGUAGE]; ///< From 0 to SLIDER_STEPS.
} menu;

/// What a key did to the menu.
typedef enum menu_change {
    MENU_UNCHANGED,
    MENU_TOGGLED,
    MENU_MOVED,
    MENU_ADJUSTED
} menu_change;

/// The level as it starts.
level level_start(void);

/// The tile at a point: '.' is grass, '=' wood, ':' stone, '-' road, '#' rock and '~' water.
char level_tile(bell_vec3 position);

/// Moves time on, by less than `seconds` in slow motion.
void level_tick(level *game, float seconds, controls input);

/// The menu as it starts: closed, in English, and with every slider up.
menu menu_start(void);

/// Esc opens and closes the menu, and the arrows work it.
menu_change menu_press(menu *settings, SDL_Keycode key);

/// Loads the bank and starts the music.
bell_result sound_start(bell_engine *engine, const char *bank_path, bell_bank *bank);

/// Plays what happened in the level's latest tick.
void sound_follow_level(bell_engine *engine, const level *game);

/// Plays what a key did to the menu, and applies it.
void sound_follow_menu(bell_engine *engine, const menu *settings, menu_change change);

/// Stops the speech, the player's own sounds and the slow motion of a level that is given up.
void sound_end_level(bell_engine *engine);

/// The subtitle to show now, or NULL.
const char *sound_subtitle(bell_engine *engine);

/// Prints the reason if a call failed. A game goes on without a sound.
void sound_check(bell_engine *engine, bell_result result);

/// Draws the level, its subtitle and the menu. The shade shows the cave's region, as the bank has it.
void picture_draw(SDL_Renderer *renderer, bell_engine *engine, const level *game, const menu *settings);

#endif
