// The random game's calls on dials, regions, music, entities and banks.
#include "invariants/game.h"

static bell_drive any_drive(random_game *game, bell_curve_point points[2]) {
    static const bell_drive_kind by_setting[] = {BELL_DRIVE_BUS_VOLUME, BELL_DRIVE_BUS_TRIM,
                                                 BELL_DRIVE_BUS_WET,    BELL_DRIVE_BUS_DRY,
                                                 BELL_DRIVE_SEND,       BELL_DRIVE_EFFECT};
    static const bell_drive_kind others[] = {BELL_DRIVE_CUE_GAIN, BELL_DRIVE_CUE_RATE, BELL_DRIVE_KEY_GAIN,
                                             BELL_DRIVE_KEY_RATE, BELL_DRIVE_STEM,     BELL_DRIVE_SNAPSHOT};
    const bell_snapshot_value setting = any_setting(game);
    points[0] = (bell_curve_point){0, (float)setting.value};
    points[1] = (bell_curve_point){1, (float)setting.value * 0.75f};
    bell_drive drive = {setting.bus,       setting.target, points, 2, by_setting[setting.setting],
                        setting.parameter, one_in(game, 6)};
    if (one_in(game, 2)) {
        drive.kind = ONE_OF(game, others);
        drive.target = any_name(game);
        drive.part = drive.kind == BELL_DRIVE_STEM ? any_name(game) : NULL;
    }
    return drive;
}

bell_result call_dials(random_game *game, call *it) {
    bell_curve_point points[MAX_ITEMS][2];
    bell_drive drives[MAX_ITEMS];
    for (int i = 0; i < MAX_ITEMS; i++)
        drives[i] = any_drive(game, points[i]);
    static const char *const states[] = {"a", "b", "c"};
    bell_dial_options options = {.size = sizeof options, it->count, drives, it->fraction, it->seconds};
    options.states = states + it->flag;
    options.state_count = below(game, 3);
    options.frequency_hz = options.release_seconds = options.sustain = it->fraction;
    SOMETIMES(4, options.source, any_choice(game, BELL_DIAL_ENVELOPE + 1));
    SOMETIMES(2, options.wave, any_choice(game, BELL_WAVE_NOISE + 1));
    for (;;) {
        OFFER(3, bell_dial_declare, it->name, &options);
        OFFER(5, bell_dial_set, it->name, it->fraction, it->flag ? it->seconds : BELL_INHERIT);
        OFFER(1, bell_dial_set_state, it->name, it->other_name);
        OFFER(1, bell_dial_remove, it->name);
    }
}

bell_result call_regions(random_game *game, call *it) {
    float transform[16];
    bell_snapshot_value values[MAX_ITEMS];
    bell_region_options options = bell_region_defaults();
    options.shape = any_choice(game, BELL_REGION_SPHERE + 1);
    options.radius = options.half_size.x = options.half_size.z = any_number(game, 1, 12);
    options.blend_distance = any_number(game, 0, 4);
    options.priority = (int32_t)below(game, 2);
    options.values = values;
    SOMETIMES(2, options.value_count, any_snapshot_values(game, values));
    SOMETIMES(2, options.bus, any_bus_name(game));
    SOMETIMES(4, options.from, any_bus_name(game));
    SOMETIMES(2, options.transform, any_transform(game, transform));
    SOMETIMES(4, options.nested, true);
    const bell_region_declaration both[] = {{it->name, &options},
                                            {it->other_name, it->flag ? &options : NULL}};
    for (;;) {
        OFFER(4, bell_region_declare, it->name, &options);
        OFFER(1, bell_regions_declare, both, BELL_COUNT_OF(both));
        OFFER(2, bell_region_set_transform, it->name, any_transform(game, transform));
        OFFER(2, bell_region_set_enabled, it->name, it->flag);
        OFFER(1, bell_region_remove, it->name);
    }
}

static const char *any_source(random_game *game) {
    return one_in(game, 3) ? any_name(game) : any_file(game)->path;
}

static bell_music_options any_music(random_game *game, const call *it) {
    bell_music_options options = bell_music_defaults();
    options.crossfade_seconds = it->seconds;
    SOMETIMES(2, options.sync, any_choice(game, BELL_SYNC_END + 1));
    SOMETIMES(4, options.bus, it->bus);
    SOMETIMES(8, options.start_frame, it->frame);
    SOMETIMES(6, options.offset_seconds, it->fraction);
    SOMETIMES(4, options.fade_in_seconds, any_seconds(game));
    SOMETIMES(3, options.loop, false);
    SOMETIMES(4, options.restart, true);
    SOMETIMES(2, options.background, it->flag);
    SOMETIMES(8, options.marker, any_name(game));
    SOMETIMES(8, options.entry_marker, any_name(game));
    SOMETIMES(6, options.bridge, any_source(game));
    SOMETIMES(10, options.first_track, any_source(game));
    return options;
}

bell_result call_music(random_game *game, call *it) {
    const char *channel = one_in(game, 2) ? NULL : "a", *source = any_source(game);
    const bell_music_options options = any_music(game, it);
    const bell_stem stems[] = {{"a", source, 0.5}, {"b", any_source(game), it->fraction}};
    bell_track_options track = bell_track_defaults();
    track.source = it->flag ? NULL : source;
    track.stems = it->flag ? stems : NULL;
    track.stem_count = it->flag ? BELL_COUNT_OF(stems) : 0;
    SOMETIMES(2, track.beats_per_minute, any_number(game, 300, 1000));
    SOMETIMES(6, track.loop_end_seconds, any_number(game, 0, 0.2f));
    const char *const sources[] = {any_source(game), any_source(game), source};
    const bell_timed_marker marker = {.label = it->other_name, .seconds = it->fraction / 8};
    bell_transition transition = bell_transition_defaults();
    transition.to = one_in(game, 2) ? "*" : any_name(game);
    transition.sync = options.sync;
    SOMETIMES(2, transition.bridge, sources[1]);
    track.stem_intros = sources;
    track.markers = &marker;
    track.transitions = &transition;
    if (it->flag)
        SOMETIMES(3, track.stem_intro_count, track.stem_count);
    else
        SOMETIMES(3, track.intro, sources[0]);
    SOMETIMES(2, track.marker_count, 1);
    SOMETIMES(3, track.transition_count, 1);
    bell_track_options list = bell_track_defaults();
    list.playlist = sources;
    list.playlist_count = BELL_COUNT_OF(sources);
    list.shuffle = it->flag;
    SOMETIMES(3, list.crossfade_seconds, it->seconds);
    SOMETIMES(4, list.gap_seconds, it->seconds);
    for (;;) {
        OFFER(4, bell_track_declare, it->name, &track);
        OFFER(2, bell_track_declare, it->name, &list);
        OFFER(2, bell_music_skip, channel, &options);
        OFFER(1, bell_track_remove, it->name);
        OFFER(7, bell_music_play, channel, it->count ? it->name : source, &options);
        OFFER(2, bell_music_play_stinger, channel, source, &options);
        OFFER(1, bell_music_stop, channel, it->seconds);
        OFFER(1, bell_music_stop_with, channel, &options);
        OFFER(1, bell_music_stop_all, it->seconds);
        OFFER(2, bell_music_set_paused, one_in(game, 3));
        OFFER(2, bell_music_seek, channel, it->fraction / 4, it->seconds);
        OFFER(3, bell_music_set_stem, channel, it->name, it->gain, it->seconds);
    }
}

static bell_result sweep_entities(bell_engine *engine, const call *it) {
    (void)it;
    return bell_entities_sweep(engine);
}

bell_result call_entities(random_game *game, call *it) {
    const uint64_t entity = it->count;
    float transform[16];
    play_arguments room;
    bell_entity_options options = bell_entity_defaults();
    if (it->flag)
        options.clip = it->clip;
    else
        SOMETIMES(2, options.cue, it->name);
    SOMETIMES(4, options.listener, true);
    SOMETIMES(2, options.play, any_play(game, &room, !it->flag));
    SOMETIMES(2, options.transform, any_transform(game, transform));
    SOMETIMES(5, options.spatial, false);
    options.playing = !one_in(game, 4);
    options.stop_seconds = it->seconds;
    for (;;) {
        OFFER(4, bell_entity_attach, entity, &options);
        OFFER(4, bell_entity_declare, entity, &options);
        OFFER(1, sweep_entities, it);
        OFFER(2, bell_entity_detach, entity);
        OFFER(4, bell_entity_move, entity, any_transform(game, transform), it->flag ? NULL : &it->position);
        OFFER(2, bell_entity_play, entity, &it->new_voice);
        OFFER(1, bell_entity_stop, entity);
        OFFER(2, bell_voice_follow_entity, it->voice, entity);
    }
}

#define JSON(...) #__VA_ARGS__

// They share names with each other and with the other calls. The last two cannot be loaded.
static const char *any_bank(random_game *game) {
    // clang-format off
    static const char *const texts[] = {
        JSON({"version": 1}),
        JSON({"version": 1, "clips": {"a": {"file": "small.wav"}, "b": {"file": "loop.wav", "stream": true}},
              "buses": {"a": {"sends": [{"to": "ui"}], "effects": [{"type": "lowpass", "name": "a"}]}},
              "snapshots": {"a": {"weight": 0.5, "buses": {"a": {"effects": {"a": {"frequency": 500}}}}}},
              "cues": {"a": {"takes": ["a", "b"], "bus": "a"}, "b": {"file": "stereo.wav"}}}),
        JSON({"version": 1, "clips": {"a": {"file": "loop.wav"}}, "buses": {"b": {"parent": "music"}},
              "cues": {"a": {"recipe": {"layers": [{"seconds": 0.01}]}, "bus": "b"}},
              "tracks": {"a": {"bpm": 999, "stems": [{"name": "a", "file": "loop.wav"}]}},
              "dials": {"a": {"drives": [{"stem": "a", "curve": [[0, 0], [1, 1]]}]}}}),
        JSON({"version": 1, "cues": {"c": {"file": "small.wav"}, "step": {"file": "small.wav"}},
              "regions": {"c": {"half_size": [6, 8, 2], "bus": "ui", "listener": {"sfx": {"volume": 0.4}}}},
              "footsteps": {"surfaces": {"road": {"step": "c"}}}}),
        JSON({"version": 1, "buses": {"d": {}}, "cues": {"a": {"file": "small.wav"}, "d": {"takes": ["z"]}}}),
        JSON({"version": 1, "buses": {"c": {}}, "clips": {"c": {"file": "small.wav"}, "d": {"file": "broken.wav"}}}),
    };
    // clang-format on
    return ONE_OF(game, texts);
}

bell_result call_banks(random_game *game, call *it) {
    write_bank(game, !it->flag, any_bank(game));
    const char *path = write_bank(game, it->flag, any_bank(game));
    bell_bank_options options = bell_bank_defaults();
    SOMETIMES(3, options.reread_audio, true);
    SOMETIMES(2, options.background, true);
    bell_bank_info info = {.size = sizeof info};
    const bell_step_sound sound = {"road", NULL, it->name};
    bell_footsteps_options footsteps = bell_footsteps_defaults();
    footsteps.sounds = &sound;
    footsteps.sound_count = 1;
    bell_step_options step = bell_step_defaults();
    step.surface = it->count ? "road" : NULL;
    step.local = it->flag;
    for (;;) {
        OFFER(4, bell_bank_load, path, &options, &it->new_bank);
        OFFER(5, bell_bank_reload, it->bank);
        OFFER(3, bell_bank_unload, it->bank);
        OFFER(3, bell_bank_cancel, it->bank);
        OFFER(2, bell_bank_wait, it->bank);
        OFFER(1, bell_bank_get_info, it->bank, &info);
        OFFER(2, bell_cue_declare_file, it->name, any_file(game)->path, NULL);
        OFFER(1, bell_footsteps_declare, &footsteps);
        OFFER(2, bell_footsteps_play, it->position, &step, &it->new_voice);
    }
}
