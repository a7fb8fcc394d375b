// Draws the game in rectangles and letters.
#include "game.h"

#include <SDL_test_font.h>

static const SDL_Color white = {250, 250, 250, 255}, gold = {255, 220, 70, 255}, shadow = {0, 0, 0, 190};

static void fill(SDL_Renderer *renderer, bell_vec3 centre, float width, float height, SDL_Color colour) {
    const SDL_FRect area = {(centre.x - width / 2) * TILE_PIXELS, (centre.z - height / 2) * TILE_PIXELS,
                            width * TILE_PIXELS, height * TILE_PIXELS};
    SDL_SetRenderDrawColor(renderer, colour.r, colour.g, colour.b, colour.a);
    SDL_RenderFillRectF(renderer, &area);
}

// Writes a line, centred on a point, in letters of half a tile.
static void print(SDL_Renderer *renderer, bell_vec3 centre, const char *text, SDL_Color colour) {
    const float scale = TILE_PIXELS / 2.0f / FONT_CHARACTER_SIZE, width = (float)SDL_utf8strlen(text) / 2;
    SDL_SetRenderDrawColor(renderer, colour.r, colour.g, colour.b, colour.a);
    SDL_RenderSetScale(renderer, scale, scale);
    SDLTest_DrawString(renderer, (int)((centre.x - width / 2) * TILE_PIXELS / scale),
                       (int)((centre.z - 0.25f) * TILE_PIXELS / scale), text);
    SDL_RenderSetScale(renderer, 1, 1);
}

static void draw_banner(SDL_Renderer *renderer, float row, const char *text) {
    const bell_vec3 centre = {COLUMNS / 2.0f, 0, row};
    fill(renderer, centre, (float)SDL_utf8strlen(text) / 2 + 0.6f, 1, shadow);
    print(renderer, centre, text, white);
}

static SDL_Color colour_of(char tile) {
    switch (tile) {
    case '=':
        return (SDL_Color){170, 120, 70, 255};
    case ':':
        return (SDL_Color){160, 158, 170, 255};
    case '-':
        return (SDL_Color){96, 96, 104, 255};
    case '#':
        return (SDL_Color){70, 64, 72, 255};
    case '~':
        return (SDL_Color){70, 130, 200, 255};
    default:
        return (SDL_Color){104, 160, 84, 255};
    }
}

static void draw_level(SDL_Renderer *renderer, bell_engine *engine, const level *game) {
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            const bell_vec3 centre = {(float)column + 0.5f, 0, (float)row + 0.5f};
            float shade = 0;
            bell_region_get_weight(engine, "cave", centre, &shade);
            fill(renderer, centre, 1, 1, colour_of(level_tile(centre)));
            fill(renderer, centre, 1, 1, (SDL_Color){10, 0, 40, (Uint8)(110 * shade)});
        }
    }
    // Gems that are taken line up in the corner.
    for (int i = 0, taken = 0; i < GEM_COUNT; i++) {
        const bell_vec3 at =
            game->gems[i].is_taken ? (bell_vec3){0.5f * (float)++taken, 0, 0.4f} : game->gems[i].position;
        fill(renderer, at, 0.4f, 0.4f, gold);
    }
    fill(renderer, game->horse.position, 1.2f, 0.6f, (SDL_Color){96, 56, 30, 255});
    for (int i = 0; i < CAR_COUNT; i++)
        fill(renderer, game->cars[i].position, 1.6f, 0.7f, (SDL_Color){i ? 60 : 220, 70, i ? 220 : 60, 255});
    const bell_vec3 player = game->player.position;
    if (game->flash_seconds > 0 || (game->is_firing && SDL_fmod(game->seconds, 0.1) < 0.05)) {
        SDL_SetRenderDrawColor(renderer, gold.r, gold.g, gold.b, gold.a);
        SDL_RenderDrawLineF(renderer, player.x * TILE_PIXELS, player.z * TILE_PIXELS,
                            game->target.x * TILE_PIXELS, game->target.z * TILE_PIXELS);
    }
    fill(renderer, player, 0.6f, 0.6f, white);
    if (game->is_slow)
        fill(renderer, (bell_vec3){COLUMNS / 2.0f, 0, ROWS / 2.0f}, COLUMNS, ROWS,
             (SDL_Color){40, 60, 200, 60});
}

static void draw_menu(SDL_Renderer *renderer, const menu *settings) {
    static const char *const labels[ROW_COUNT] = {"Music", "Effects", "Speech", "Language"};
    fill(renderer, (bell_vec3){15, 0, 8.5f}, 24, 12, shadow);
    print(renderer, (bell_vec3){15, 0, 4}, "Paused", white);
    for (int row = 0; row < ROW_COUNT; row++) {
        const SDL_Color colour = row == (int)settings->row ? gold : white;
        const float z = 6 + 1.5f * (float)row;
        print(renderer, (bell_vec3){11, 0, z}, labels[row], colour);
        if (row == ROW_LANGUAGE) {
            print(renderer, (bell_vec3){18, 0, z}, settings->is_french ? "Français" : "English", colour);
        } else {
            const float knob = 15 + 6 * (float)settings->sliders[row] / SLIDER_STEPS;
            fill(renderer, (bell_vec3){18, 0, z}, 6, 0.1f, colour);
            fill(renderer, (bell_vec3){knob, 0, z}, 0.3f, 0.7f, colour);
        }
    }
    print(renderer, (bell_vec3){15, 0, 12.5f}, "Arrows: change  Esc: resume  Q: quit", white);
    print(renderer, (bell_vec3){15, 0, 13.5f}, "N: new game  R: reload the bank", white);
}

void picture_draw(SDL_Renderer *renderer, bell_engine *engine, const level *game, const menu *settings) {
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255);
    SDL_RenderClear(renderer);
    draw_level(renderer, engine, game);
    const char *subtitle = sound_subtitle(engine);
    if (subtitle)
        draw_banner(renderer, 15.5f, subtitle);
    if (settings->is_open)
        draw_menu(renderer, settings);
    else if (bell_is_locked(engine))
        draw_banner(renderer, ROWS / 2.0f, "Click or press a key to start");
    else
        draw_banner(renderer, ROWS - 0.5f, "Arrows: walk  Space: shoot  X: minigun  S: slow  Esc: menu");
    SDL_RenderPresent(renderer);
}
