// The example game, played with no window and heard on an offline engine.
#include "game.h"
#include "support/stage.h"

#include <SDL_test_font.h>
#include <string.h>

#define FRAMES(seconds) ((uint32_t)((seconds)*RATE))

typedef struct session {
    stage *scene;
    level game;
    menu settings;
    controls input;
    bool holds_still; ///< The level is left as the test has put it.
} session;

static bell_bus bus_named(session *play, const char *name) {
    bell_bus bus;
    assert_ok(bell_bus_find(play->scene->engine, name, &bus));
    return bus;
}

// Starts the game, and mutes each of its buses that `heard` does not name.
static session start(const char *heard) {
    session play = {.scene = stage_open(), .game = level_start(), .settings = menu_start()};
    bell_bank bank;
    assert_ok(sound_start(play.scene->engine, GAME_BANK, &bank));
    const char *const buses[] = {"score", "ambience", "things", "traffic", "near", "voice", "ui"};
    for (size_t i = 0; i < SDL_arraysize(buses); i++)
        assert_ok(
            bell_bus_set_muted(play.scene->engine, bus_named(&play, buses[i]), !strstr(heard, buses[i]), 0));
    return play;
}

static void finish(session *play) {
    const bell_error *error = bell_last_error(play->scene->engine);
    assert_string_equal(error->code == BELL_OK ? "" : error->message, "");
    stage_close(play->scene);
}

// The loop of main.c. Returns the first frame that it rendered.
static uint32_t run(session *play, double seconds) {
    const uint32_t from = play->scene->frame_count;
    while (play->scene->frame_count < from + FRAMES(seconds)) {
        if (!play->settings.is_open) {
            if (!play->holds_still)
                level_tick(&play->game, (float)TICK / RATE, play->input);
            sound_follow_level(play->scene->engine, &play->game);
        }
        play->input.shoots = false;
        stage_game_frame(play->scene);
    }
    return from;
}

static void press(session *play, SDL_Keycode key, int count) {
    for (int i = 0; i < count; i++)
        sound_follow_menu(play->scene->engine, &play->settings, menu_press(&play->settings, key));
}

static double tone(const session *play, uint32_t channel, uint32_t from, double seconds, double hz) {
    return stage_tone(play->scene, channel, from, from + FRAMES(seconds), hz);
}

static double rms(const session *play, uint32_t from, double seconds) {
    return stage_rms(play->scene, LEFT, from, from + FRAMES(seconds));
}

// The strongest whole frequency of a range.
static double pitch(const session *play, uint32_t channel, uint32_t from, double seconds, int low, int high) {
    double best = 0, loudest = 0;
    for (int hz = low; hz <= high; hz++) {
        const double amplitude = tone(play, channel, from, seconds, hz);
        if (amplitude > loudest) {
            best = hz;
            loudest = amplitude;
        }
    }
    return best;
}

// Parks a car on each side of the player.
static void park(session *play, float left_rpm, float right_rpm) {
    play->holds_still = true;
    play->game.player.position = (bell_vec3){8, 0, 16};
    play->game.cars[0] = (car){.position = {1, 0, 16}, .rpm = left_rpm};
    play->game.cars[1] = (car){.position = {15, 0, 16}, .rpm = right_rpm};
}

// Four cylinders fire twice in each turn, so the pitch is the rpm over 30.
static void each_car_sounds_at_its_own_rpm(void **state) {
    (void)state;
    session play = start("traffic");
    const float rpms[][2] = {{1200, 3300}, {5700, 1500}, {2700, 6000}};
    for (size_t i = 0; i < SDL_arraysize(rpms); i++) {
        park(&play, rpms[i][0], rpms[i][1]);
        run(&play, 0.3);
        const uint32_t from = run(&play, 0.4);
        assert_near(pitch(&play, LEFT, from, 0.4, 30, 220), rpms[i][0] / 30, 1);
        assert_near(pitch(&play, RIGHT, from, 0.4, 30, 220), rpms[i][1] / 30, 1);
    }
    finish(&play);
}

static void the_cars_drive_past(void **state) {
    (void)state;
    session play = start("traffic");
    play.game.player.position = (bell_vec3){15, 0, 16};
    run(&play, 6);
    assert_at_most(rms(&play, 0, 0.2), 1e-4);
    // The first car is level with the player after 5.1 s, and the second after 2.1 s, the other way.
    const double times[] = {1.4, 2.6, 4.4, 5.6};
    const uint32_t sides[] = {RIGHT, LEFT, LEFT, RIGHT};
    for (size_t i = 0; i < SDL_arraysize(times); i++) {
        const uint32_t from = FRAMES(times[i]), to = from + FRAMES(0.2);
        const double near = stage_rms(play.scene, sides[i], from, to);
        assert_at_least(near, 0.01);
        assert_at_most(stage_rms(play.scene, 1 - sides[i], from, to), near / 1.5);
    }
    finish(&play);
}

static void a_shot_is_one_voice_with_a_crack_a_thump_a_tail_and_a_shell(void **state) {
    (void)state;
    session play = start("near");
    run(&play, 0.1);
    play.input.shoots = true;
    const uint32_t shot = run(&play, 0.1);
    assert_int_equal(bell_cue_list_voices(play.scene->engine, "shot", NULL, 0), 1);
    run(&play, 1.2);
    assert_at_least(stage_step(play.scene, LEFT, shot, shot + FRAMES(0.03)), 0.2);
    assert_at_least(tone(&play, LEFT, shot, 0.06, 105), 0.1);
    assert_at_least(rms(&play, shot + FRAMES(0.2), 0.2), 0.01);
    assert_at_most(stage_step(play.scene, LEFT, shot + FRAMES(0.2), shot + FRAMES(0.4)), 0.05);
    assert_at_least(tone(&play, LEFT, shot + FRAMES(0.4), 0.25, 5200), 0.003);
    assert_at_most(rms(&play, shot + FRAMES(1.1), 0.1), 1e-6);
    finish(&play);
}

// Counts the times that the treble comes back after 20 ms without any.
static int count_bursts(const session *play, uint32_t channel, uint32_t from, uint32_t to, double step) {
    int count = 0;
    for (uint32_t frame = from, quiet_until = from; frame + 48 <= to; frame += 48) {
        if (stage_step(play->scene, channel, frame, frame + 48) > step) {
            count += frame >= quiet_until;
            quiet_until = frame + FRAMES(0.02);
        }
    }
    return count;
}

static void the_minigun_spins_up_fires_while_held_and_spins_down(void **state) {
    (void)state;
    session play = start("near");
    for (int burst = 0; burst < 2; burst++) {
        play.input.holds_minigun = true;
        const uint32_t held = run(&play, 1.2);
        play.input.holds_minigun = false;
        const uint32_t let_go = run(&play, 0.5); // The second burst begins during this tail.
        assert_at_least(rms(&play, held, 0.2), 0.03);
        assert_int_equal(count_bursts(&play, LEFT, held, held + FRAMES(0.24), 0.15), 0);
        assert_int_equal(count_bursts(&play, LEFT, held, let_go, 0.15), 11); // One in each 90 ms.
        assert_int_equal(count_bursts(&play, LEFT, let_go + FRAMES(0.1), let_go + FRAMES(0.5), 0.15), 0);
        assert_at_least(rms(&play, let_go + FRAMES(0.2), 0.2), 0.01);
    }
    run(&play, 0.6);
    assert_at_most(rms(&play, run(&play, 0.1), 0.1), 1e-6);
    finish(&play);
}

static void birds_call_on_every_side_over_the_wind(void **state) {
    (void)state;
    session play = start("ambience");
    run(&play, 20);
    int left = 0, right = 0, calm = 0;
    for (uint32_t from = FRAMES(0.2); from < FRAMES(19.8); from += FRAMES(0.2)) {
        const double l = stage_step(play.scene, LEFT, from, from + FRAMES(0.2));
        const double r = stage_step(play.scene, RIGHT, from, from + FRAMES(0.2));
        left += l > 0.008 && l > 1.5 * r;
        right += r > 0.008 && r > 1.5 * l;
        calm += l < 0.004 && r < 0.004;
        assert_at_least(rms(&play, from, 0.2), 0.001);
    }
    assert_at_least(left, 4);
    assert_at_least(right, 4);
    assert_at_least(calm, 30);
    finish(&play);
}

static void choose_french(session *play) {
    press(play, SDLK_ESCAPE, 1);
    press(play, SDLK_DOWN, ROW_LANGUAGE);
    press(play, SDLK_RIGHT, 1);
    press(play, SDLK_ESCAPE, 1);
}

// The English speaker's pitch is about 120 Hz, and the French one has nothing so low.
static double bass_share(const session *play, uint32_t from) {
    double sum = 0;
    for (uint32_t i = 0; i < 20; i++)
        sum += tone(play, LEFT, from + i * FRAMES(0.05), 0.05, 120);
    return sum / 20 / rms(play, from, 1);
}

static void lines_are_spoken_and_subtitled_in_the_chosen_language(void **state) {
    (void)state;
    session play = start("voice");
    const uint32_t english = run(&play, 1);
    assert_contains(sound_subtitle(play.scene->engine), "Six gems");
    run(&play, 3.5);
    assert_null(sound_subtitle(play.scene->engine));
    choose_french(&play);
    run(&play, 0.5);
    play.game.player.position = play.game.gems[0].position;
    const uint32_t french = run(&play, 1);
    assert_contains(sound_subtitle(play.scene->engine), "Une de plus");
    assert_at_least(rms(&play, english, 1), 0.03);
    assert_at_least(rms(&play, french, 1), 0.03);
    assert_at_least(bass_share(&play, english), 0.2);
    assert_at_most(bass_share(&play, french), 0.02);
    finish(&play);
}

static void speech_ducks_the_music_by_9_db(void **state) {
    (void)state;
    session spoken = start("score voice"), unspoken = start("score");
    run(&spoken, 1.5);
    run(&unspoken, 1.5);
    // With the speech taken off the sum, the music is left.
    session speech = start("voice");
    run(&speech, 1.5);
    for (uint32_t i = 0; i < 2 * spoken.scene->frame_count; i++)
        spoken.scene->samples[i] -= speech.scene->samples[i];
    assert_near(rms(&spoken, FRAMES(0.5), 1) / rms(&unspoken, FRAMES(0.5), 1), 0.3548, 0.001);
    finish(&spoken);
    finish(&unspoken);
    finish(&speech);
}

static void the_menu_has_its_clicks_and_music_and_nothing_of_the_level(void **state) {
    (void)state;
    session busy = start("score ambience things traffic near voice ui"), bare = start("ui");
    session *const both[] = {&busy, &bare};
    uint32_t opened = 0, moved = 0;
    for (size_t i = 0; i < 2; i++) {
        both[i]->input.holds_minigun = true;
        run(both[i], 1);
        press(both[i], SDLK_ESCAPE, 1);
        opened = run(both[i], 0.5);
        press(both[i], SDLK_DOWN, 1);
        moved = run(both[i], 0.5);
    }
    assert_at_least(rms(&busy, FRAMES(0.5), 0.5), 0.05);
    assert_at_least(tone(&busy, LEFT, opened, 0.5, 293.7), 0.03);
    assert_at_least(tone(&busy, LEFT, moved, 0.04, 1500), 0.03);
    assert_at_most(tone(&busy, LEFT, moved - FRAMES(0.1), 0.04, 1500), 1e-4);
    for (uint32_t frame = opened + FRAMES(0.3); frame < busy.scene->frame_count; frame++)
        assert_near(stage_at(busy.scene, frame, LEFT), stage_at(bare.scene, frame, LEFT), 1e-6);
    finish(&busy);
    finish(&bare);
}

static void after_the_menu_the_level_goes_on_as_if_it_had_not_opened(void **state) {
    (void)state;
    const char *heard = "score things near voice";
    session paused = start(heard), straight = start(heard);
    paused.input.holds_minigun = straight.input.holds_minigun = true;
    run(&paused, 0.5);
    press(&paused, SDLK_ESCAPE, 1);
    const uint32_t gap_start = run(&paused, 1.5);
    assert_contains(sound_subtitle(paused.scene->engine), "Six gems");
    press(&paused, SDLK_ESCAPE, 1);
    const uint32_t gap = run(&paused, 1.5) - gap_start;
    run(&straight, 2);
    assert_at_least(rms(&straight, FRAMES(1), 1), 0.05);
    for (uint32_t frame = FRAMES(1); frame < FRAMES(2); frame++) // The menu's music has faded by then.
        assert_near(stage_at(paused.scene, frame + gap, LEFT), stage_at(straight.scene, frame, LEFT), 1e-4);
    finish(&paused);
    finish(&straight);
}

static void slow_motion_takes_the_level_down_an_octave_and_leaves_the_menu(void **state) {
    (void)state;
    session play = start("score ui");
    play.input.holds_slow_motion = true;
    run(&play, 0.5);
    const uint32_t slow = run(&play, 0.5);
    assert_near(play.game.seconds, 0.5, 0.02);
    press(&play, SDLK_ESCAPE, 1);
    const uint32_t opened = run(&play, 0.5);
    press(&play, SDLK_ESCAPE, 1);
    play.input.holds_slow_motion = false;
    run(&play, 0.4);
    const uint32_t normal = run(&play, 0.5);
    // The lowest note of the theme's first chord, and the first of the menu's tune.
    assert_near(pitch(&play, LEFT, slow, 0.5, 90, 120), 110, 0.5);
    assert_at_least(tone(&play, LEFT, slow, 0.5, 110), 0.01);
    assert_near(pitch(&play, LEFT, opened, 0.5, 140, 300), 293.7, 0.5);
    assert_at_least(tone(&play, LEFT, normal, 0.5, 220), 0.01);
    assert_at_most(tone(&play, LEFT, normal, 0.5, 110), 1e-4);
    finish(&play);
}

// The level of one bus, with one slider halfway down, or with ROW_LANGUAGE none.
static double level_with_slider(const char *heard, menu_row row) {
    session play = start(heard);
    press(&play, SDLK_ESCAPE, 1);
    press(&play, SDLK_DOWN, (int)row);
    press(&play, SDLK_LEFT, row == ROW_LANGUAGE ? 0 : SLIDER_STEPS / 2);
    press(&play, SDLK_ESCAPE, 1);
    run(&play, 1);
    const double result = rms(&play, FRAMES(0.5), 0.5);
    finish(&play);
    return result;
}

static void each_slider_turns_down_its_own_sounds_alone(void **state) {
    (void)state;
    const char *const buses[] = {[ROW_MUSIC] = "score", [ROW_EFFECTS] = "ambience", [ROW_SPEECH] = "voice"};
    for (menu_row own = ROW_MUSIC; own < ROW_LANGUAGE; own++) {
        const double full = level_with_slider(buses[own], ROW_LANGUAGE);
        assert_at_least(full, 0.001);
        for (menu_row row = ROW_MUSIC; row < ROW_LANGUAGE; row++)
            assert_near(level_with_slider(buses[own], row) / full, row == own ? 0.25 : 1, 0.001);
    }
}

// Counts the pixels of letters and sliders in some rows of tiles.
static int count_white(const session *play, int first_row, int row_count) {
    SDL_Surface *screen = SDL_CreateRGBSurfaceWithFormat(0, COLUMNS * TILE_PIXELS, ROWS * TILE_PIXELS, 32,
                                                         SDL_PIXELFORMAT_RGB888);
    SDL_Renderer *renderer = SDL_CreateSoftwareRenderer(screen);
    assert_non_null(renderer);
    picture_draw(renderer, play->scene->engine, &play->game, &play->settings);
    const uint32_t *pixels = screen->pixels;
    int count = 0;
    for (int i = first_row * TILE_PIXELS * screen->w; i < (first_row + row_count) * TILE_PIXELS * screen->w;
         i++)
        count += (pixels[i] & 0xffffff) == 0xfafafa;
    SDLTest_CleanupTextDrawing();
    SDL_DestroyRenderer(renderer);
    SDL_FreeSurface(screen);
    return count;
}

static void the_subtitle_and_the_menu_are_drawn(void **state) {
    (void)state;
    session play = start("");
    assert_int_equal(count_white(&play, 15, 1), 0);
    choose_french(&play);
    run(&play, 1.6);
    assert_at_least(count_white(&play, 15, 1), 2000);
    assert_int_equal(count_white(&play, 7, 4), 0);
    press(&play, SDLK_ESCAPE, 1);
    assert_at_least(count_white(&play, 7, 4), 2000);
    finish(&play);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_car_sounds_at_its_own_rpm),
        cmocka_unit_test(the_cars_drive_past),
        cmocka_unit_test(a_shot_is_one_voice_with_a_crack_a_thump_a_tail_and_a_shell),
        cmocka_unit_test(the_minigun_spins_up_fires_while_held_and_spins_down),
        cmocka_unit_test(birds_call_on_every_side_over_the_wind),
        cmocka_unit_test(lines_are_spoken_and_subtitled_in_the_chosen_language),
        cmocka_unit_test(speech_ducks_the_music_by_9_db),
        cmocka_unit_test(the_menu_has_its_clicks_and_music_and_nothing_of_the_level),
        cmocka_unit_test(after_the_menu_the_level_goes_on_as_if_it_had_not_opened),
        cmocka_unit_test(slow_motion_takes_the_level_down_an_octave_and_leaves_the_menu),
        cmocka_unit_test(each_slider_turns_down_its_own_sounds_alone),
        cmocka_unit_test(the_subtitle_and_the_menu_are_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
