// The random game's calls on buses, effects, taps and snapshots.
#include "invariants/game.h"

/// Some buses' options, with room for what they point to.
typedef struct graph_arguments {
    bell_bus_options buses[MAX_ITEMS];
    bell_send sends[MAX_ITEMS];
    bell_effect_options effects[MAX_ITEMS];
} graph_arguments;

static const bell_bus_options *any_graph(random_game *game, graph_arguments *room) {
    static const char *const names[MAX_ITEMS] = {"a", "b", "c", "sfx"};
    for (int i = 0; i < MAX_ITEMS; i++) {
        bell_bus_options *bus = &room->buses[i];
        *bus = bell_bus_defaults();
        bus->name = one_in(game, 8) ? any_bus_name(game) : names[i];
        SOMETIMES(3, bus->parent, any_bus_name(game));
        SOMETIMES(3, bus->volume, any_gain(game));
        SOMETIMES(8, bus->muted, true);
        room->sends[i] = (bell_send){any_bus_name(game), 0.5f, i % 2};
        room->effects[i] = any_effect(game);
        bus->sends = &room->sends[i];
        bus->effects = &room->effects[i];
        bus->send_count = one_in(game, 4);
        bus->effect_count = one_in(game, 3);
    }
    return room->buses;
}

bell_result call_buses(random_game *game, call *it) {
    graph_arguments room;
    for (;;) {
        OFFER(4, bell_bus_create, it->name, it->bus, &it->new_bus);
        OFFER(3, bell_bus_find, it->name, &it->new_bus);
        OFFER(5, bell_bus_remove, it->bus);
        OFFER(3, bell_buses_replace, any_graph(game, &room), it->count);
        OFFER(2, bell_buses_merge, any_graph(game, &room), it->count);
        OFFER(3, bell_bus_set_parent, it->bus, it->other_bus, it->seconds);
        OFFER(5, bell_bus_set_send, it->bus, it->other_bus, it->gain, it->flag, it->seconds);
        OFFER(5, bell_bus_remove_send, it->bus, it->other_bus, it->seconds);
        OFFER(2, bell_bus_set_volume, it->bus, it->gain, it->seconds);
        OFFER(2, bell_bus_set_user_volume, it->bus, it->gain, it->seconds);
        OFFER(2, bell_bus_set_muted, it->bus, one_in(game, 4), it->seconds);
        OFFER(3, bell_bus_set_paused, it->bus, one_in(game, 3), it->seconds);
        OFFER(2, bell_kit_set_bus_paused, it->bus, one_in(game, 3), it->seconds, one_in(game, 2) ? 7 : 100);
        OFFER(2, bell_bus_set_rate, it->bus, any_number(game, 0.25f, 4), it->seconds);
        OFFER(1, bell_bus_set_trim, it->bus, it->gain, it->seconds);
        OFFER(1, bell_bus_set_wet, it->bus, it->fraction, it->seconds);
        OFFER(1, bell_bus_set_dry, it->bus, it->fraction, it->seconds);
    }
}

bell_result call_effects(random_game *game, call *it) {
    bell_effect_options effects[MAX_ITEMS];
    for (int i = 0; i < MAX_ITEMS; i++)
        effects[i] = any_effect(game);
    float value;
    const bell_parameter parameter = any_parameter(game, it->effect, &value);
    for (;;) {
        OFFER(4, bell_bus_add_effect, it->bus, effects, &it->new_effect);
        OFFER(5, bell_voice_add_effect, it->voice, effects, &it->new_effect);
        OFFER(3, bell_bus_set_effects, it->bus, effects, it->count, it->seconds);
        OFFER(2, bell_voice_set_effects, it->voice, effects, it->count, it->seconds);
        OFFER(1, bell_bus_duck, it->bus, it->other_bus, 20 * it->fraction, &it->new_effect);
        OFFER(2, bell_bus_find_effect, it->bus, it->name, &it->new_effect);
        OFFER(8, bell_effect_set, it->effect, parameter, value, it->seconds);
        OFFER(3, bell_effect_set_options, it->effect, effects, it->seconds);
        OFFER(2, bell_effect_move, it->effect, it->count);
        OFFER(3, bell_effect_remove, it->effect, it->seconds);
    }
}

static bell_result read_tap(bell_engine *engine, random_game *game, bell_tap tap) {
    bell_tap_options options = bell_tap_defaults();
    float numbers[3][1024] = {{0}};
    bell_result result = bell_tap_get_options(engine, tap, &options);
    if (result == BELL_OK)
        result = bell_tap_read_waveform(engine, tap, numbers[0], options.window_frames);
    if (result == BELL_OK)
        result = bell_tap_read_spectrum(engine, tap, numbers[1], options.window_frames / 2);
    if (result == BELL_OK)
        result = bell_tap_read_bands(engine, tap, numbers[2], options.band_count);
    if (result == BELL_OK)
        game->output_hash = hash_bytes(game->output_hash, numbers, sizeof numbers);
    return result;
}

bell_result call_taps(random_game *game, call *it) {
    bell_tap_options options = bell_tap_defaults();
    options.window_frames = 32U << below(game, 6);
    SOMETIMES(2, options.point, any_choice(game, BELL_TAP_BEFORE_EFFECTS + 1));
    SOMETIMES(4, options.channel, (int32_t)below(game, 3));
    SOMETIMES(6, options.measure_loudness, true);
    SOMETIMES(4, options.smoothing, it->fraction);
    for (;;) {
        OFFER(2, bell_bus_add_tap, it->bus, &options, &it->new_tap);
        OFFER(3, bell_voice_add_tap, it->voice, &options, &it->new_tap);
        OFFER(2, bell_tap_set_options, it->tap, &options);
        OFFER(1, bell_tap_reset, it->tap);
        OFFER(2, read_tap, game, it->tap);
        OFFER(4, bell_tap_remove, it->tap);
    }
}

bell_result call_snapshots(random_game *game, call *it) {
    bell_snapshot_value values[MAX_ITEMS];
    bell_snapshot_options options = bell_snapshot_defaults();
    options.values = values;
    options.value_count = any_snapshot_values(game, values);
    options.priority = (int32_t)below(game, 3);
    SOMETIMES(2, options.name, it->name);
    SOMETIMES(2, options.weight, it->fraction);
    for (;;) {
        OFFER(3, bell_snapshot_create, &options, &it->new_snapshot);
        OFFER(5, bell_snapshot_set_weight, it->snapshot, it->fraction, it->seconds);
        OFFER(3, bell_snapshot_remove, it->snapshot, it->seconds);
    }
}
