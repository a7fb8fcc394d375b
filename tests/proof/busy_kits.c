// The busy game's kits.
#include "proof/busy_game.h"

static void start_bank(busy_game *game) {
    bell_engine *engine = game->engine;
    DO(bell_bank_load(engine, "bank.json", NULL, &game->bank));
    DO(bell_cue_play(engine, "bell", NULL, NULL));
    busy_run(game, 1);
    DO(bell_bank_reload(engine, game->bank));
    DO(bell_cue_play(engine, "knock", NULL, NULL));
}

static void finish_bank(busy_game *game) {
    DO(bell_bank_unload(game->engine, game->bank));
}

static void start_pack(busy_game *game) {
    bell_pack pack;
    DO(bell_pack_open(game->engine, "pack", &pack));
    for (uint32_t i = 0; i < 2; i++) {
        bell_asset_info asset = {.size = sizeof asset};
        bell_clip clip;
        DO(bell_pack_get_asset(game->engine, pack, i, &asset));
        DO(bell_pack_load(game->engine, pack, asset.guid.text, NULL, &clip));
        busy_loop(game, busy_keep(game, clip), bell_music_bus);
    }
    DO(bell_pack_close(game->engine, pack));
}

static void start_console(busy_game *game) {
    busy_loop(game, game->noise, bell_ui_bus);
    DO(bell_apply_preset(game->engine, BELL_PRESET_LEAN_2D));
    DO(bell_set_default_rules(game->engine, NULL));
    DO(bell_console_run(game->engine, "audio_reverb ui 0.2 0.05", NULL, 0));
}

static void start_regions(busy_game *game) {
    bell_engine *engine = game->engine;
    const bell_snapshot_value value = {"sfx", NULL, BELL_SETTING_VOLUME, 0, 0.7};
    bell_region_options region = bell_region_defaults();
    region.bus = "ui";
    region.values = &value;
    region.value_count = 1;
    DO(bell_region_declare(engine, "cave", &region));

    bell_play_options play = bell_play_defaults();
    play.loop = true;
    play.gain = 0.1f;
    bell_entity_options ears = bell_entity_defaults(), bee = bell_entity_defaults();
    ears.listener = true;
    bee.clip = game->noise;
    bee.play = &play;
    bee.playing = true;
    DO(bell_entity_attach(engine, 1, &ears));
    DO(bell_entity_attach(engine, 2, &bee));
    const bell_voice follower = busy_loop(game, game->noise, bell_sfx_bus);
    DO(bell_voice_follow_entity(engine, follower, 2));
    for (int i = 0; i < 4; i++) {
        const float transform[16] = {1, [5] = 1, [10] = 1, [12] = 1.2f - 0.15f * (float)i, [15] = 1};
        DO(bell_entity_move(engine, 2, transform, NULL));
        busy_run(game, 1);
    }
}

static void finish_regions(busy_game *game) {
    DO(bell_entity_detach(game->engine, 1));
    DO(bell_entity_detach(game->engine, 2));
    DO(bell_region_remove(game->engine, "cave"));
}

static void start_footsteps(busy_game *game) {
    const bell_step_sound sound = {"grass", NULL, "rustle"};
    bell_footsteps_options options = bell_footsteps_defaults();
    options.sounds = &sound;
    options.sound_count = 1;
    options.fallback = "grass";
    DO(bell_cue_declare_file(game->engine, "rustle", "hit_2.aiff", NULL));
    DO(bell_footsteps_declare(game->engine, &options));
    DO(bell_footstep_play(game->engine, (bell_vec3){1, 0, 0}, NULL, NULL));
}

static void finish_footsteps(busy_game *game) {
    DO(bell_cue_remove(game->engine, "rustle"));
}

const busy_part busy_kit_parts[] = {
    {"bank", .start = start_bank, .finish = finish_bank},
    {"pack", .start = start_pack},
    {"console", .start = start_console},
    {"regions", .start = start_regions, .finish = finish_regions, .may_put_off = true},
    {"footsteps", .start = start_footsteps, .finish = finish_footsteps},
    {0},
};
