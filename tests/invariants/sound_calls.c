// The random game's calls on clips, voices, space and cues.
#include "invariants/game.h"

static void cut_in_half(bell_clip_draft *draft, void *user) {
    (void)user;
    draft->frame_count /= 2;
}

static bell_clip_options any_load(random_game *game) {
    bell_clip_options options = bell_clip_defaults();
    SOMETIMES(3, options.background, true);
    SOMETIMES(3, options.stream, true);
    SOMETIMES(2, options.storage, any_choice(game, BELL_STORAGE_ENCODED + 1));
    SOMETIMES(2, options.head_seconds, any_number(game, 0, 1));
    SOMETIMES(3, options.name, any_name(game));
    SOMETIMES(10, options.edit, cut_in_half);
    return options;
}

static bell_push_options any_push(random_game *game) {
    bell_push_options options = bell_push_defaults();
    options.sample_rate = one_in(game, 2) ? game->rate : 11025;
    options.channel_count = 1 + below(game, 2);
    options.capacity_seconds = any_number(game, 0.1f, 0.3f);
    options.start_seconds = any_number(game, 0, 0.04f);
    SOMETIMES(3, options.name, any_name(game));
    return options;
}

bell_result call_clips(random_game *game, call *it) {
    static const uint32_t frame_counts[] = {0, 1, 127, 500, 900}, channel_counts[] = {1, 1, 1, 2, 2, 6, 8, 9};
    const uint32_t frame_count = ONE_OF(game, frame_counts), channel_count = ONE_OF(game, channel_counts);
    const uint32_t rate = one_in(game, 2) ? game->rate : 4000;
    const bell_clip_options load = any_load(game);
    const bell_push_options push = any_push(game);
    const shelf_file *file = any_file(game);
    const char *const paths[] = {file->path, any_file(game)->path};
    bell_clip batch[BELL_COUNT_OF(paths)];
    for (;;) {
        OFFER(8, bell_clip_load, file->path, &load, &it->new_clip);
        OFFER(4, bell_clip_load_bytes, file->bytes, file->byte_count, &load, &it->new_clip);
        OFFER(6, bell_clip_load_pcm, game->noise, frame_count, channel_count, rate, &load, &it->new_clip);
        OFFER(1, bell_clips_load, paths, BELL_COUNT_OF(paths), &load, batch);
        OFFER(1, bell_clips_wait, &it->clip, 1);
        OFFER(3, bell_clip_reload, it->clip, it->flag);
        OFFER(1, bell_clip_hold, it->clip);
        OFFER(7, bell_clip_release, it->clip);
        OFFER(2, bell_push_create, &push, &it->new_clip);
        OFFER(6, bell_push_write, it->clip, game->noise, frame_count);
        OFFER(1, bell_push_end, it->clip);
    }
}

// More voices than a page holds, most of them too far away to be heard.
static bell_result play_crowd(bell_engine *engine, random_game *game, const call *it) {
    bell_play_options options = bell_play_defaults();
    options.placement = BELL_PLACEMENT_WORLD;
    options.loop = it->flag;
    options.resampler = BELL_RESAMPLER_CUBIC;
    for (int i = 0; i < 150; i++) {
        options.source.position.x = bell_random_between(&game->random, 20, 400);
        const bell_result result = bell_play(engine, it->clip, &options, NULL);
        if (result != BELL_OK)
            return i ? BELL_OK : result;
    }
    return BELL_OK;
}

bell_result call_plays(random_game *game, call *it) {
    play_arguments room;
    for (;;) {
        OFFER(60, bell_play, it->clip, any_play(game, &room, false), &it->new_voice);
        OFFER(1, play_crowd, game, it);
        OFFER(2, bell_bus_stop_voices, it->bus, it->seconds);
        OFFER(4, bell_set_voice_budget, one_in(game, 20) ? UINT32_MAX : below(game, 9));
        OFFER(3, bell_set_locked, one_in(game, 3));
    }
}

bell_result call_voices(random_game *game, call *it) {
    const bell_voice voice = it->voice;
    const bell_route routes[MAX_ITEMS] = {
        {it->bus, it->fraction / 2}, {it->other_bus, 0.25}, {bell_ui_bus, 0.25}, {bell_voice_bus, 0}};
    const bell_send sends[MAX_ITEMS] = {{any_bus_name(game), it->gain, it->flag},
                                        {"ui", it->fraction, !it->flag},
                                        {any_bus_name(game), 0, true},
                                        {"voice", 2, false}};
    bell_voice listed[2];
    for (;;) {
        OFFER(3, bell_voice_stop, voice, it->seconds);
        OFFER(2, bell_voice_stop_at, voice, it->frame, it->seconds);
        OFFER(1, bell_kit_limit_voice, voice, it->frame, it->seconds);
        OFFER(1, bell_kit_mute_markers, voice);
        OFFER(2, bell_voice_start_at, voice, it->frame);
        OFFER(4, bell_voice_set_paused, voice, it->flag, it->seconds);
        OFFER(3, bell_voice_seek, voice, it->fraction / 4, it->seconds);
        OFFER(2, bell_voice_set_loop_mode, voice, (bell_loop_mode)any_choice(game, 4));
        OFFER(3, bell_voice_set_loop, voice, it->flag, it->fraction / 20,
              one_in(game, 2) ? BELL_CLIP_LOOP_POINT : any_number(game, 0, 0.2f));
        OFFER(4, bell_voice_set_gain, voice, it->gain, it->seconds);
        OFFER(2, bell_voice_set_rate, voice, any_number(game, 0.001f, it->flag ? 2 : 64), it->seconds);
        OFFER(1, bell_voice_set_detune, voice, any_number(game, -2400, 2400), it->seconds);
        OFFER(1, bell_voice_set_pan, voice, any_number(game, -1, 1), it->seconds);
        OFFER(2, bell_voice_set_scale, voice, it->gain, any_number(game, 0.25f, 4));
        OFFER(1, bell_kit_scale_voice, voice, game, it->flag ? 1 : it->gain, it->flag ? 1 : 0.5f);
        OFFER(2, bell_voice_set_key, voice, it->flag ? it->name : NULL);
        OFFER(1, bell_voice_set_priority, voice, (int32_t)it->count - 2);
        OFFER(1, bell_voice_set_resampler, voice, any_choice(game, BELL_RESAMPLER_CUBIC + 1));
        OFFER(1, bell_voice_set_fade_curve, voice, any_choice(game, BELL_FADE_EQUAL_POWER + 1));
        OFFER(2, bell_voice_set_bus, voice, it->bus, it->seconds);
        OFFER(2, bell_voice_set_routes, voice, routes, it->count, it->seconds);
        OFFER(4, bell_voice_set_sends, voice, sends, it->count, it->seconds);
        OFFER(1, bell_bus_list_voices, it->bus, listed, 2, &(size_t){0});
    }
}

bell_result call_space(random_game *game, call *it) {
    bell_profile profile;
    bell_listener listener = bell_listener_defaults();
    SOMETIMES(2, listener.position, it->position);
    SOMETIMES(2, listener.position.x, it->fraction);
    SOMETIMES(5, listener.forward, any_position(game));
    SOMETIMES(5, listener.velocity, any_position(game));
    const bell_vec3 vector = any_position(game);
    for (;;) {
        OFFER(6, bell_set_listener, one_in(game, 8) ? NULL : &listener);
        OFFER(1, bell_set_default_profile, any_profile(game, &profile));
        OFFER(1, bell_set_panning, any_choice(game, BELL_PANNING_PLANAR + 1));
        OFFER(3, bell_voice_set_position, it->voice, it->position);
        OFFER(1, bell_voices_set_positions, &it->voice, &it->position, 1, NULL);
        OFFER(2, bell_voice_set_pose, it->voice, it->position, vector, any_position(game));
        OFFER(2, bell_voice_set_occlusion, it->voice, it->fraction, it->seconds);
        OFFER(2, bell_voice_set_profile, it->voice, any_profile(game, &profile));
        OFFER(1, bell_voice_set_placement, it->voice, any_choice(game, BELL_PLACEMENT_WORLD + 1));
        OFFER(1, bell_voice_set_panning, it->voice, any_choice(game, BELL_PANNING_PLANAR + 1));
    }
}

static bell_cue_options any_rules(random_game *game, bell_profile *profile) {
    bell_cue_options rules = bell_cue_defaults();
    SOMETIMES(5, rules.profile, any_profile(game, profile));
    SOMETIMES(5, rules.cooldown_seconds, any_number(game, 0, 0.1f));
    SOMETIMES(4, rules.pitch_jitter, any_number(game, 0, 0.5f));
    SOMETIMES(4, rules.gain_jitter, any_number(game, 0, 0.5f));
    SOMETIMES(2, rules.max_instances, (int32_t)below(game, 4));
    SOMETIMES(2, rules.overflow, any_choice(game, BELL_OVERFLOW_STEAL + 1));
    SOMETIMES(4, rules.mix_limit, (int32_t)below(game, 5));
    SOMETIMES(5, rules.minor_mix_limit, (int32_t)below(game, 3));
    SOMETIMES(6, rules.range, any_number(game, 0, 50));
    SOMETIMES(6, rules.max_seconds, any_seconds(game));
    return rules;
}

bell_result call_cues(random_game *game, call *it) {
    play_arguments room;
    bell_profile profile;
    const bell_layer layer = bell_bleep(BELL_WAVE_SAW, 400, 200, 0.3f, 0.05f);
    const bell_recipe recipe = bell_recipe_of(&layer, 1);
    const bell_clip takes[] = {it->clip, {any_handle(game, &game->clips)}};
    const bell_cue_options rules = any_rules(game, &profile);
    bell_cue_options cue = rules;
    cue.takes = takes;
    cue.take_count = below(game, BELL_COUNT_OF(takes) + 1);
    SOMETIMES(3, cue.recipe, &recipe);
    SOMETIMES(3, cue.bus, it->bus);
    SOMETIMES(6, cue.loop, true);
    SOMETIMES(6, cue.minor, true);
    const bell_cue_declaration both[] = {{it->name, &cue}, {it->other_name, it->count ? &cue : NULL}};
    for (;;) {
        OFFER(6, bell_cue_declare, it->name, &cue);
        OFFER(2, bell_cues_declare, both, BELL_COUNT_OF(both), it->flag);
        OFFER(1, bell_cue_remove, it->name);
        OFFER(1, bell_set_default_rules, it->flag ? &rules : NULL);
        OFFER(1, bell_set_cue_seed, it->count);
        OFFER(18, bell_cue_play, it->name, any_play(game, &room, true), &it->new_voice);
        OFFER(2, bell_cue_play_at, it->name, it->position, &it->new_voice);
        OFFER(3, bell_cue_loop, it->name, any_play(game, &room, true), &it->new_voice);
        OFFER(2, bell_cue_stop, it->name, it->seconds);
        OFFER(1, bell_cue_place, it->name, it->position);
    }
}
