// All of the game's audio code. It says what happens, and game.json says how that sounds. The cave, the
// waterfall, the wind and the birds are only there.
#include "game.h"

#include <stdio.h>

// The gems' entities are their indices.
#define PLAYER_ENTITY 100
#define FIRST_CAR_ENTITY 200

// These stop and slow with the level. The menu's clicks are on "ui", and its music is beside "score".
static const char *const level_buses[] = {"sfx", "voice", "score"};

void sound_check(bell_engine *engine, bell_result result) {
    if (result != BELL_OK)
        fprintf(stderr, "%s\n", bell_last_error(engine)->message);
}

static const char *surface_at(bell_vec3 position, void *user) {
    (void)user;
    const char tile = level_tile(position);
    return tile == '=' ? "wood" : tile == '.' ? "grass" : "stone";
}

static bell_bus bus_named(bell_engine *engine, const char *name) {
    bell_bus bus = {0};
    sound_check(engine, bell_bus_find(engine, name, &bus));
    return bus;
}

bell_result sound_start(bell_engine *engine, const char *bank_path, bell_bank *bank) {
    bell_result result = bell_bank_load(engine, bank_path, NULL, bank);
    if (result == BELL_OK)
        result = bell_footsteps_set_finder(engine, surface_at, NULL);
    return result == BELL_OK ? bell_music_play(engine, NULL, "theme", NULL) : result;
}

static void declare(bell_engine *engine, uint64_t entity, bell_vec3 at, bell_entity_options options) {
    const float transform[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, at.x, at.y, at.z, 1};
    options.transform = transform;
    sound_check(engine, bell_entity_declare(engine, entity, &options));
}

// Both cars play one cue, and each has its own value for the dial.
static void declare_car(bell_engine *engine, uint64_t entity, const car *driven) {
    const bell_dial_value rpm = {.dial = "rpm", .value = driven->rpm};
    bell_play_options play = bell_play_defaults();
    play.dials = &rpm;
    play.dial_count = 1;
    bell_entity_options motor = bell_entity_defaults();
    motor.cue = "car";
    motor.play = &play;
    motor.velocity = &driven->velocity;
    motor.playing = true;
    declare(engine, entity, driven->position, motor);
}

// A gem that is taken is no longer declared, so the sweep stops its hum.
static void declare_entities(bell_engine *engine, const level *game) {
    bell_entity_options ears = bell_entity_defaults(), hum = bell_entity_defaults();
    ears.listener = true;
    hum.cue = "gem";
    hum.playing = true;
    declare(engine, PLAYER_ENTITY, game->player.position, ears);
    for (uint64_t i = 0; i < GEM_COUNT; i++)
        if (!game->gems[i].is_taken)
            declare(engine, i, game->gems[i].position, hum);
    for (uint64_t i = 0; i < CAR_COUNT; i++)
        declare_car(engine, FIRST_CAR_ENTITY + i, &game->cars[i]);
    sound_check(engine, bell_entities_sweep(engine));
}

static void tread(bell_engine *engine, const walker *who, const char *variant, bool is_player) {
    bell_step_options step = bell_step_defaults();
    step.variant = variant;
    step.local = is_player;
    if (who->has_stepped)
        sound_check(engine, bell_footsteps_play(engine, who->position, &step, NULL));
}

// The minigun loops until its release, which finishes the shot and spins it down.
static void fire_guns(bell_engine *engine, const level *game) {
    if (game->has_shot) {
        sound_check(engine, bell_cue_play(engine, "shot", NULL, NULL));
        sound_check(engine, bell_cue_play_at(engine, "ricochet", game->target, NULL));
        sound_check(engine, bell_say(engine, "careful", NULL, NULL));
    }
    bell_play_options held = bell_play_defaults();
    held.key = "minigun";
    if (game->has_moved_trigger && game->is_firing) {
        sound_check(engine, bell_cue_play(engine, "minigun", &held, NULL));
    } else if (game->has_moved_trigger) {
        bell_voice minigun;
        if (bell_voice_find(engine, held.key, &minigun) == BELL_OK)
            sound_check(engine, bell_voice_release(engine, minigun));
    }
}

static void celebrate(bell_engine *engine, bool has_won) {
    sound_check(engine, bell_cue_play(engine, "coin", NULL, NULL));
    sound_check(engine, bell_say(engine, has_won ? "won" : "found", NULL, NULL));
    bell_music_options on_the_beat = bell_music_defaults();
    on_the_beat.sync = BELL_SYNC_BEAT;
    if (has_won)
        sound_check(engine, bell_music_play_stinger(engine, NULL, "fanfare", &on_the_beat));
}

static void set_speed(bell_engine *engine, float rate) {
    for (size_t i = 0; i < SDL_arraysize(level_buses); i++)
        sound_check(engine, bell_bus_set_rate(engine, bus_named(engine, level_buses[i]), rate, 0.2f));
}

void sound_follow_level(bell_engine *engine, const level *game) {
    declare_entities(engine, game);
    tread(engine, &game->player, NULL, true);
    tread(engine, &game->horse, "hoof", false);
    fire_guns(engine, game);
    if (game->has_begun)
        sound_check(engine, bell_say(engine, "welcome", NULL, NULL));
    if (game->has_bumped)
        sound_check(engine, bell_cue_play(engine, "bump", NULL, NULL));
    if (game->has_scored)
        celebrate(engine, game->score == GEM_COUNT);
    if (game->has_changed_speed)
        set_speed(engine, game->is_slow ? SLOW_RATE : 1);
    sound_check(engine, bell_dial_set(engine, "progress", (float)game->score / GEM_COUNT, BELL_INHERIT));
}

void sound_end_level(bell_engine *engine) {
    sound_check(engine, bell_dialogue_stop(engine, NULL));
    sound_check(engine, bell_bus_stop_voices(engine, bus_named(engine, "near"), 0.1f));
    set_speed(engine, 1);
}

static void set_paused(bell_engine *engine, bool paused) {
    for (size_t i = 0; i < SDL_arraysize(level_buses); i++)
        sound_check(engine,
                    bell_bus_set_paused(engine, bus_named(engine, level_buses[i]), paused, BELL_SMOOTH));
    sound_check(engine, paused ? bell_music_play(engine, "menu", "lull", NULL)
                               : bell_music_stop(engine, "menu", 0.3f));
}

// Squared, so that the steps sound more even.
static float volume_of(const menu *settings, menu_row row) {
    const float share = (float)settings->sliders[row] / SLIDER_STEPS;
    return share * share;
}

void sound_follow_menu(bell_engine *engine, const menu *settings, menu_change change) {
    if (change == MENU_UNCHANGED)
        return;
    sound_check(engine, bell_cue_play(engine, change == MENU_ADJUSTED ? "tick" : "click", NULL, NULL));
    if (change == MENU_TOGGLED)
        set_paused(engine, settings->is_open);
    sound_check(engine, bell_set_music_volume(engine, volume_of(settings, ROW_MUSIC)));
    sound_check(engine, bell_set_sfx_volume(engine, volume_of(settings, ROW_EFFECTS)));
    sound_check(engine, bell_bus_set_user_volume(engine, bell_voice_bus, volume_of(settings, ROW_SPEECH),
                                                 BELL_SMOOTH));
    sound_check(engine, bell_set_language(engine, settings->is_french ? "fr" : "en"));
}

const char *sound_subtitle(bell_engine *engine) {
    bell_queue_info queue = {.size = sizeof queue};
    sound_check(engine, bell_dialogue_get_info(engine, NULL, &queue));
    return queue.text;
}
