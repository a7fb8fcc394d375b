// Draws the game in rectangles.
#include "game.h"

static void fill(SDL_Renderer *renderer, bell_vec3 centre, float width, float height, SDL_Color colour) {
    const SDL_FRect area = {(centre.x - width / 2) * TILE_PIXELS, (centre.z - height / 2) * TILE_PIXELS,
                            width * TILE_PIXELS, height * TILE_PIXELS};
    SDL_SetRenderDrawColor(renderer, colour.r, colour.g, colour.b, colour.a);
    SDL_RenderFillRectF(renderer, &area);
}

static SDL_Color colour_of(char tile) {
    switch (tile) {
    case '=':
        return (SDL_Color){170, 120, 70, 255};
    case ':':
        return (SDL_Color){160, 158, 170, 255};
    case '#':
        return (SDL_Color){70, 64, 72, 255};
    case '~':
        return (SDL_Color){70, 130, 200, 255};
    default:
        return (SDL_Color){104, 160, 84, 255};
    }
}

void picture_draw(SDL_Renderer *renderer, bell_engine *engine, const level *game) {
    SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255);
    SDL_RenderClear(renderer);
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
        fill(renderer, at, 0.4f, 0.4f, (SDL_Color){255, 220, 70, 255});
    }
    fill(renderer, game->horse.position, 1.2f, 0.6f, (SDL_Color){96, 56, 30, 255});
    fill(renderer, game->player.position, 0.6f, 0.6f, (SDL_Color){250, 250, 250, 255});
    SDL_RenderPresent(renderer);
}
