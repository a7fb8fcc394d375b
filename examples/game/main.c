// The window, the keys and the loop. Usage: game [BANK]
#include "game.h"

#include <math.h>
#include <stdio.h>

// Returns false once the player quits.
static bool take_keys(bell_engine *engine, bell_bank bank, level *game, menu *settings, controls *input) {
    *input = (controls){0};
    for (SDL_Event event; SDL_PollEvent(&event);) {
        const bool is_press = event.type == SDL_KEYDOWN && !event.key.repeat;
        const SDL_Keycode key = is_press ? event.key.keysym.sym : SDLK_UNKNOWN;
        if (event.type == SDL_QUIT || (key == SDLK_q && settings->is_open))
            return false;
        if (key == SDLK_r) {
            sound_check(engine, bell_bank_reload(engine, bank));
        } else if (key == SDLK_n) {
            sound_end_level(engine);
            *game = level_start();
        }
        input->shoots |= key == SDLK_SPACE;
        sound_follow_menu(engine, settings, menu_press(settings, key));
    }
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    input->east = (float)(held[SDL_SCANCODE_RIGHT] - held[SDL_SCANCODE_LEFT]);
    input->south = (float)(held[SDL_SCANCODE_DOWN] - held[SDL_SCANCODE_UP]);
    input->holds_minigun = held[SDL_GetScancodeFromKey(SDLK_x)];
    input->holds_slow_motion = held[SDL_GetScancodeFromKey(SDLK_s)];
    return true;
}

static void run(SDL_Renderer *renderer, bell_engine *engine, bell_bank bank) {
    level game = level_start();
    menu settings = menu_start();
    controls input;
    for (Uint64 before = SDL_GetTicks64(); take_keys(engine, bank, &game, &settings, &input); SDL_Delay(8)) {
        const Uint64 now = SDL_GetTicks64();
        const float seconds = fminf((float)(now - before) / 1000, 0.1f);
        before = now;
        if (!settings.is_open) {
            level_tick(&game, seconds, input);
            sound_follow_level(engine, &game);
        }
        sound_check(engine, bell_update(engine, seconds)); // In real time, also when paused or slowed.
        picture_draw(renderer, engine, &game, &settings);
    }
}

static bool run_in_window(bell_engine *engine, bell_bank bank) {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    const bool is_open =
        SDL_Init(SDL_INIT_VIDEO) == 0 &&
        SDL_CreateWindowAndRenderer(COLUMNS * TILE_PIXELS, ROWS * TILE_PIXELS, 0, &window, &renderer) == 0;
    if (is_open) {
        SDL_SetWindowTitle(window, "Find the gems");
        run(renderer, engine, bank);
        SDL_DestroyRenderer(renderer);
        SDL_DestroyWindow(window);
    } else {
        fprintf(stderr, "no window: %s\n", SDL_GetError());
    }
    SDL_Quit();
    return is_open;
}

int main(int argument_count, char **arguments) {
    bell_engine *engine;
    bell_error error;
    if (bell_open(NULL, &engine, &error) != BELL_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    bell_bank bank;
    const bell_result result = sound_start(engine, argument_count > 1 ? arguments[1] : GAME_BANK, &bank);
    sound_check(engine, result);
    const bool has_run = result == BELL_OK && run_in_window(engine, bank);
    bell_close(engine);
    return has_run ? 0 : 1;
}
