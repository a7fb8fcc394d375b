// Hashes what a game can see of an engine through its getters.
//
// A call that fails may use up a handle, so handles and the order of lists are left out: each object is
// hashed by itself, and the hashes are added.
#include "invariants/game.h"

#define HASH(hash, value) hash_bytes(hash, &(value), sizeof(value))

// Starts a struct for a getter to fill, with no stray bits in its padding.
#define BLANK(type, name)                                                                                    \
    type name;                                                                                               \
    memset(&(name), 0, sizeof(name));                                                                        \
    (name).size = sizeof(name)

// The fields of a struct from `first` to `last`, which have no padding between them.
#define HASH_FIELDS(hash, value, first, last)                                                                \
    hash_bytes(hash, &(value).first, (size_t)((char *)(&(value).last + 1) - (char *)&(value).first))

enum {
    LIST_ROOM = 128
};

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t byte_count) {
    for (size_t at = 0; at < byte_count; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at,
               byte_count - at < sizeof word ? byte_count - at : sizeof word);
        hash = bell_random_bits(&(random_source){hash ^ word});
    }
    return hash;
}

static uint64_t hash_text(uint64_t hash, const char *text) {
    return text ? hash_bytes(hash, text, strlen(text) + 1) : hash;
}

static uint64_t observe_effects(bell_engine *engine, uint64_t hash, const bell_effect *effects,
                                size_t count) {
    for (size_t i = 0; i < count; i++) {
        BLANK(bell_effect_options, options);
        assert_ok(bell_effect_get_options(engine, effects[i], &options));
        hash = HASH_FIELDS(hash_text(HASH(hash, options.type), options.name), options, wet, seed);
    }
    return hash;
}

static uint64_t observe_voice(bell_engine *engine, bell_voice voice) {
    BLANK(bell_voice_info, info);
    bell_effect effects[BELL_MAX_EFFECTS];
    size_t effect_count, route_count;
    if (!bell_voice_is_alive(engine, voice))
        return 0;
    assert_ok(bell_voice_get_info(engine, voice, &info));
    assert_ok(bell_voice_list_effects(engine, voice, effects, BELL_MAX_EFFECTS, &effect_count));
    assert_ok(bell_voice_list_routes(engine, voice, NULL, 0, &route_count));
    uint64_t hash = hash_text(HASH(route_count, info.state), bell_bus_get_name(engine, info.bus));
    hash = hash_text(hash_text(hash, bell_voice_get_cue(engine, voice)), bell_voice_get_key(engine, voice));
    bell_send sends[BELL_MAX_VOICE_SENDS];
    size_t send_count;
    assert_ok(bell_voice_list_sends(engine, voice, sends, BELL_MAX_VOICE_SENDS, &send_count));
    for (size_t i = 0; i < send_count; i++)
        hash = HASH_FIELDS(hash_text(hash, sends[i].to), sends[i], gain, pre_fader);
    return observe_effects(engine, HASH_FIELDS(hash, info, user_data, resampler), effects, effect_count);
}

static uint64_t observe_bus(bell_engine *engine, bell_bus bus) {
    BLANK(bell_bus_info, info);
    bell_effect effects[BELL_MAX_EFFECTS];
    bell_send sends[BELL_MAX_SENDS];
    size_t effect_count, send_count;
    assert_ok(bell_bus_get_info(engine, bus, &info));
    assert_ok(bell_bus_list_effects(engine, bus, effects, BELL_MAX_EFFECTS, &effect_count));
    assert_ok(bell_bus_list_sends(engine, bus, sends, BELL_MAX_SENDS, &send_count));
    uint64_t hash = hash_text(info.muted, bell_bus_get_name(engine, bus));
    hash = HASH_FIELDS(hash_text(hash, bell_bus_get_name(engine, info.parent)), info, volume, depth);
    for (size_t i = 0; i < send_count; i++)
        hash = HASH_FIELDS(hash_text(hash, sends[i].to), sends[i], gain, pre_fader);
    return observe_effects(engine, hash, effects, effect_count);
}

static uint64_t observe_clip(bell_engine *engine, bell_clip clip) {
    BLANK(bell_clip_info, info);
    BLANK(bell_push_info, queue);
    assert_ok(bell_clip_get_info(engine, clip, &info));
    if (info.kind == BELL_CLIP_PUSHED)
        assert_ok(bell_push_get_info(engine, clip, &queue));
    return HASH(HASH_FIELDS(hash_text(info.hold_count, info.name), info, state, marker_count), queue);
}

// What has a name is looked up under each that the game uses. One that is not there leaves its info blank.
static uint64_t observe_named(bell_engine *engine, uint64_t hash, const char *name) {
    BLANK(bell_cue_info, cue);
    BLANK(bell_dial_info, dial);
    BLANK(bell_region_info, region);
    BLANK(bell_music_info, music);
    bell_voice voice;
    (void)bell_cue_get_info(engine, name, &cue);
    (void)bell_dial_get_info(engine, name, &dial);
    (void)bell_region_get_info(engine, name, &region);
    (void)bell_music_get_info(engine, name, &music);
    (void)bell_voice_find(engine, name, &voice);
    cue.loop.id = cue.loop.id != 0;
    hash = HASH(HASH(HASH(HASH(hash, cue), dial), region), music) + bell_track_exists(engine, name);
    hash =
        hash_text(hash, bell_music_get_playing(engine, name)) + bell_music_has_transition(engine, name, "a");
    return hash_text(hash, bell_music_get_track(engine, name)) + observe_voice(engine, voice);
}

static uint64_t observe_engine(bell_engine *engine) {
    BLANK(bell_status, status);
    BLANK(bell_stream_totals, totals);
    BLANK(bell_listener, listener);
    assert_ok(bell_get_status(engine, &status));
    assert_ok(bell_get_stream_totals(engine, &totals));
    (void)bell_get_listener(engine, &listener);
    const uint32_t settings[] = {bell_get_voice_budget(engine), bell_get_panning(engine),
                                 bell_is_locked(engine), bell_music_is_paused(engine)};
    const uint64_t hash = HASH_FIELDS(bell_get_frame(engine), status, playing_count, fault_count);
    return HASH(HASH(HASH(hash, totals), listener), settings);
}

static uint64_t observe_lists(bell_engine *engine) {
    bell_bus buses[LIST_ROOM];
    bell_clip clips[LIST_ROOM];
    bell_snapshot snapshots[LIST_ROOM];
    const size_t bus_count = bell_list_buses(engine, buses, LIST_ROOM);
    const size_t clip_count = bell_list_clips(engine, clips, LIST_ROOM);
    const size_t snapshot_count = bell_list_snapshots(engine, snapshots, LIST_ROOM);
    assert_true(bus_count <= LIST_ROOM && clip_count <= LIST_ROOM);
    uint64_t sum = snapshot_count;
    for (size_t i = 0; i < bus_count; i++)
        sum += observe_bus(engine, buses[i]);
    for (size_t i = 0; i < clip_count; i++)
        sum += observe_clip(engine, clips[i]);
    for (size_t i = 0; i < snapshot_count && snapshot_count <= LIST_ROOM; i++) {
        BLANK(bell_snapshot_info, info);
        assert_ok(bell_snapshot_get_info(engine, snapshots[i], &info));
        sum += HASH(0, info);
    }
    return sum;
}

uint64_t game_observe(const random_game *game) {
    static const char *const names[] = {"a", "b", "c", "d", "music"};
    bell_engine *engine = game->engine;
    (void)bell_dial_remove(engine, "unused"); // No getter attaches the dials' kit.
    uint64_t hash = game->output_hash + observe_engine(engine) + observe_lists(engine);
    for (size_t i = 0; i < BELL_COUNT_OF(names); i++)
        hash = observe_named(engine, hash, names[i]);
    for (uint64_t entity = 0; entity <= MAX_ITEMS; entity++) {
        BLANK(bell_entity_info, info);
        (void)bell_entity_get_info(engine, entity, &info);
        hash = HASH_FIELDS(hash + info.is_listener, info, position, is_waiting) +
               observe_voice(engine, info.voice);
    }
    for (int i = 0; i < RECENT_COUNT; i++) {
        BLANK(bell_levels, levels);
        (void)bell_tap_read_levels(engine, (bell_tap){game->taps.ids[i]}, &levels);
        hash = HASH(hash, levels) + observe_voice(engine, (bell_voice){game->voices.ids[i]});
    }
    return hash;
}
