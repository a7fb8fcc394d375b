// The window, the keys and the loop. Usage: game [BANK]
#include "game.h"

#include <math.h>
#include <stdio.h>

static float axis(SDL_Scancode less, SDL_Scancode more) {
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    return (float)(held[more] - held[less]);
}

static void toggle_mute(bell_engine *engine) {
    bell_bus_info master = {.size = sizeof master};
    sound_check(engine, bell_bus_get_info(engine, bell_master_bus, &master));
    sound_check(engine, bell_bus_set_muted(engine, bell_master_bus, !master.muted, BELL_SMOOTH));
}

// Returns false once the player quits.
static bool take_events(bell_engine *engine, bell_bank bank, level *game) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        const SDL_Keycode key =
            event.type == SDL_KEYDOWN && !event.key.repeat ? event.key.keysym.sym : SDLK_UNKNOWN;
        if (event.type == SDL_QUIT || key == SDLK_ESCAPE)
            return false;
        if (key == SDLK_r)
            sound_check(engine, bell_bank_reload(engine, bank));
        else if (key == SDLK_m)
            toggle_mute(engine);
        else if (key == SDLK_n)
            *game = level_start();
    }
    return true;
}

static void run(SDL_Renderer *renderer, bell_engine *engine, bell_bank bank) {
    level game = level_start();
    for (Uint64 before = SDL_GetTicks64(); take_events(engine, bank, &game); SDL_Delay(8)) {
        const Uint64 now = SDL_GetTicks64();
        const float seconds = fminf((float)(now - before) / 1000, 0.1f);
        before = now;
        level_tick(&game, seconds, axis(SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT),
                   axis(SDL_SCANCODE_UP, SDL_SCANCODE_DOWN));
        sound_tick(engine, &game, seconds);
        picture_draw(renderer, engine, &game);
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
        SDL_SetWindowTitle(
            window, "Find the gems. Arrows: walk, N: new game, M: mute, R: reload the bank, Esc: quit");
        SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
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
