// The window, the keys and the loop. Usage: game [BANK]
#include "game.h"

#include <math.h>
#include <stdio.h>

#ifdef __EMSCRIPTEN__
#include <emscripten.h>
#endif

typedef struct program {
    bell_engine *engine;
    bell_bank bank;
    SDL_Window *window;
    SDL_Renderer *renderer;
    level game;
    menu settings;
    Uint64 ticks; ///< At the last frame.
} program;

// Returns false once the player quits.
static bool take_keys(program *self, controls *input) {
    *input = (controls){0};
    for (SDL_Event event; SDL_PollEvent(&event);) {
        const bool is_press = event.type == SDL_KEYDOWN && !event.key.repeat;
        const SDL_Keycode key = is_press ? event.key.keysym.sym : SDLK_UNKNOWN;
        if (event.type == SDL_QUIT || (key == SDLK_q && self->settings.is_open))
            return false;
        if (key == SDLK_r) {
            sound_check(self->engine, bell_bank_reload(self->engine, self->bank));
        } else if (key == SDLK_n) {
            sound_end_level(self->engine);
            self->game = level_start();
        }
        input->shoots |= key == SDLK_SPACE;
        sound_follow_menu(self->engine, &self->settings, menu_press(&self->settings, key));
    }
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    input->east = (float)(held[SDL_SCANCODE_RIGHT] - held[SDL_SCANCODE_LEFT]);
    input->south = (float)(held[SDL_SCANCODE_DOWN] - held[SDL_SCANCODE_UP]);
    input->holds_minigun = held[SDL_GetScancodeFromKey(SDLK_x)];
    input->holds_slow_motion = held[SDL_GetScancodeFromKey(SDLK_s)];
    return true;
}

// Returns false once the player quits.
static bool play_frame(program *self) {
    controls input;
    if (!take_keys(self, &input))
        return false;
    const Uint64 now = SDL_GetTicks64();
    const float seconds = fminf((float)(now - self->ticks) / 1000, 0.1f);
    self->ticks = now;
    // A browser is silent until the first click or key, so the level waits for that.
    if (!self->settings.is_open && !bell_is_locked(self->engine)) {
        level_tick(&self->game, seconds, input);
        sound_follow_level(self->engine, &self->game);
    }
    // In real time, also when paused or slowed.
    sound_check(self->engine, bell_update(self->engine, seconds));
    picture_draw(self->renderer, self->engine, &self->game, &self->settings);
    return true;
}

static bool start(program *self, const char *bank_path) {
    bell_error error;
    if (bell_open(NULL, &self->engine, &error) != BELL_OK) {
        fprintf(stderr, "%s\n", error.message);
        return false;
    }
    const bell_result result = sound_start(self->engine, bank_path, &self->bank);
    sound_check(self->engine, result);
    if (result != BELL_OK)
        return false;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(COLUMNS * TILE_PIXELS, ROWS * TILE_PIXELS, 0, &self->window,
                                    &self->renderer) != 0) {
        fprintf(stderr, "no window: %s\n", SDL_GetError());
        return false;
    }
    SDL_SetWindowTitle(self->window, "Find the gems");
    self->game = level_start();
    self->settings = menu_start();
    self->ticks = SDL_GetTicks64();
    return true;
}

static void finish(program *self) {
    if (self->renderer)
        SDL_DestroyRenderer(self->renderer);
    if (self->window)
        SDL_DestroyWindow(self->window);
    SDL_Quit();
    bell_close(self->engine);
}

// A browser owns the loop, and calls the game for each frame.
#ifdef __EMSCRIPTEN__
static void on_frame(void *self) {
    if (play_frame(self))
        return;
    emscripten_cancel_main_loop();
    finish(self);
}

static void run(program *self) {
    emscripten_set_main_loop_arg(on_frame, self, 0, true);
}
#else
static void run(program *self) {
    while (play_frame(self))
        SDL_Delay(8);
}
#endif

int main(int argument_count, char **arguments) {
    static program self;
    const bool has_started = start(&self, argument_count > 1 ? arguments[1] : GAME_BANK);
    if (has_started)
        run(&self);
    finish(&self);
    return has_started ? 0 : 1;
}
