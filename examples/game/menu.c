// The pause menu's keys.
#include "game.h"

menu menu_start(void) {
    return (menu){.sliders = {SLIDER_STEPS, SLIDER_STEPS, SLIDER_STEPS}};
}

menu_change menu_press(menu *settings, SDL_Keycode key) {
    const int down = (key == SDLK_DOWN) - (key == SDLK_UP), right = (key == SDLK_RIGHT) - (key == SDLK_LEFT);
    if (key == SDLK_ESCAPE) {
        settings->is_open = !settings->is_open;
        return MENU_TOGGLED;
    }
    if (!settings->is_open || (down == 0 && right == 0))
        return MENU_UNCHANGED;
    if (down != 0)
        settings->row = (menu_row)(((int)settings->row + down + ROW_COUNT) % ROW_COUNT);
    else if (settings->row == ROW_LANGUAGE)
        settings->is_french = !settings->is_french;
    else
        settings->sliders[settings->row] =
            SDL_clamp(settings->sliders[settings->row] + right, 0, SLIDER_STEPS);
    return down != 0 ? MENU_MOVED : MENU_ADJUSTED;
}
