// All of the game's audio code. It says what happens, and game.json says how that sounds. The cave and the
// waterfall are only there.
#include "game.h"

#include <stdio.h>

// The gems' entities are their indices.
#define PLAYER_ENTITY 100

void sound_check(bell_engine *engine, bell_result result) {
    if (result != BELL_OK)
        fprintf(stderr, "%s\n", bell_last_error(engine)->message);
}

static const char *surface_at(bell_vec3 position, void *user) {
    (void)user;
    const char tile = level_tile(position);
    return tile == '=' ? "wood" : tile == ':' ? "stone" : "grass";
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
    sound_check(engine, bell_entities_sweep(engine));
}

static void tread(bell_engine *engine, const walker *who, const char *variant, bool is_player) {
    bell_step_options step = bell_step_defaults();
    step.variant = variant;
    step.local = is_player;
    if (who->has_stepped)
        sound_check(engine, bell_footsteps_play(engine, who->position, &step, NULL));
}

void sound_tick(bell_engine *engine, const level *game, float seconds) {
    declare_entities(engine, game);
    tread(engine, &game->player, NULL, true);
    tread(engine, &game->horse, "hoof", false);
    if (game->has_bumped)
        sound_check(engine, bell_cue_play(engine, "bump", NULL, NULL));
    if (game->has_dripped)
        sound_check(engine, bell_cue_play_at(engine, "drip", (bell_vec3){25, 0, 4}, NULL));
    if (game->has_scored)
        sound_check(engine, bell_cue_play(engine, "coin", NULL, NULL));
    if (game->has_scored && game->score == GEM_COUNT) {
        bell_music_options on_the_beat = bell_music_defaults();
        on_the_beat.sync = BELL_SYNC_BEAT;
        sound_check(engine, bell_music_play_stinger(engine, NULL, "fanfare", &on_the_beat));
    }
    sound_check(engine, bell_dial_set(engine, "progress", (float)game->score / GEM_COUNT, BELL_INHERIT));
    sound_check(engine, bell_update(engine, seconds));
}
