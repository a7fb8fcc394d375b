// A game that describes its buses once, shares effects on them, and edits the graph while it plays.
#include "support/cue_rig.h"

#include <stdio.h>

static bell_bus_options bus_under(const char *name, const char *parent) {
    bell_bus_options bus = bell_bus_defaults();
    bus.name = name;
    bus.parent = parent;
    return bus;
}

static bell_bus find(stage *game, const char *name) {
    bell_bus bus;
    assert_ok(bell_bus_find(game->engine, name, &bus));
    return bus;
}

// A steady 1, so that the output is the gain of the way through the graph.
static bell_voice hum_on(stage *game, const char *bus) {
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.bus = find(game, bus);
    return stage_play(game, stage_constant(game, 1, 100), &options);
}

static bell_effect_options gain_of(float gain) {
    bell_effect_options effect = bell_effect_defaults(BELL_EFFECT_GAIN);
    effect.gain = gain;
    return effect;
}

static void every_source_on_a_bus_shares_its_chain_between_dry_and_wet(void **state) {
    stage *game = *state;
    const bell_effect_options chain[] = {gain_of(0.5f), gain_of(0.25f)};
    bell_bus_options hall = bus_under("hall", NULL);
    hall.effects = chain;
    hall.effect_count = 2;
    assert_ok(bell_buses_replace(game->engine, &hall, 1));
    hum_on(game, "hall");
    hum_on(game, "hall");

    for (int quarters = 0; quarters <= 4; quarters++) {
        const float wet = (float)quarters / 4;
        assert_ok(bell_bus_set_wet(game->engine, find(game, "hall"), wet, BELL_SMOOTH));
        assert_ok(bell_bus_set_dry(game->engine, find(game, "hall"), 1 - wet, BELL_SMOOTH));
        assert_near(stage_settle(game), 2 * (1 - wet + wet / 8), 1e-6);
    }
    assert_ok(bell_bus_set_effects(game->engine, find(game, "hall"), &chain[1], 1, BELL_SMOOTH));
    assert_near(stage_settle(game), 2 * 0.25, 1e-6);
    assert_ok(bell_bus_set_effects(game->engine, find(game, "hall"), NULL, 0, BELL_SMOOTH));
    assert_near(stage_settle(game), 2, 1e-6);
}

static void sends_follow_the_chain_and_only_a_post_fader_one_follows_the_volume(void **state) {
    stage *game = *state;
    const bell_effect_options half = gain_of(0.5f);
    bell_bus_options buses[] = {bus_under("guns", NULL), bus_under("early", NULL), bus_under("late", NULL)};
    buses[0].effects = &half;
    buses[0].effect_count = 1;
    buses[0].sends = (bell_send[]){{"early", 0.125f, true}, {"late", 0.5f, false}};
    buses[0].send_count = 2;
    assert_ok(bell_buses_replace(game->engine, buses, 3));
    hum_on(game, "guns");
    assert_near(stage_settle(game), 0.5 * (1 + 0.125 + 0.5), 1e-6);

    assert_ok(bell_bus_set_volume(game->engine, find(game, "guns"), 0, BELL_SMOOTH));
    assert_near(stage_settle(game), 0.5 * 0.125, 1e-6);
}

static void muting_a_bus_silences_its_tails_and_all_its_sends(void **state) {
    stage *game = *state;
    const bell_effect_options reverb = bell_effect_defaults(BELL_EFFECT_REVERB);
    assert_ok(bell_bus_add_effect(game->engine, bell_sfx_bus, &reverb, NULL));
    assert_ok(bell_bus_set_send(game->engine, bell_sfx_bus, bell_ui_bus, 1, true, 0));
    stage_play(game, stage_noise(game, 1, TICK), NULL);
    stage_run(game, 8 * TICK);
    assert_at_least(stage_rms(game, LEFT, 7 * TICK, 8 * TICK), 1e-4);

    assert_ok(bell_bus_set_muted(game->engine, bell_sfx_bus, true, BELL_SMOOTH));
    stage_run(game, 4 * TICK);
    assert_near(stage_peak(game, LEFT, 8 * TICK + SMOOTH_FRAMES, 12 * TICK), 0, 0);
}

static void a_source_is_rerouted_while_it_plays(void **state) {
    stage *game = *state;
    assert_ok(bell_bus_set_volume(game->engine, bell_music_bus, 0.25f, 0));
    const bell_voice radio = hum_on(game, "sfx");
    assert_near(stage_settle(game), 1, 0);
    assert_ok(bell_voice_set_bus(game->engine, radio, bell_music_bus, BELL_SMOOTH));
    assert_near(stage_settle(game), 0.25, 0);
}

static void gains_ramp_in_ten_milliseconds_from_wherever_they_are(void **state) {
    stage *game = *state;
    const bell_voice hum = hum_on(game, "sfx");
    assert_ok(bell_voice_set_gain(game->engine, hum, 0.5f, BELL_SMOOTH));
    stage_run(game, TICK);
    assert_near(stage_at(game, 0, LEFT), 0.5, 0);

    assert_ok(bell_bus_set_volume(game->engine, bell_sfx_bus, 0, BELL_SMOOTH));
    const uint32_t down = stage_run(game, 256);
    assert_near(stage_at(game, down + 240, LEFT), 0.25, 2e-3);
    assert_ok(bell_bus_set_volume(game->engine, bell_sfx_bus, 1, BELL_SMOOTH));
    const uint32_t up = stage_run(game, TICK);
    assert_at_most(stage_step(game, LEFT, down - 1, up + TICK), 0.51 / SMOOTH_FRAMES);
    assert_near(stage_at(game, up + 512, LEFT), 0.5, 0);
}

static void settings_restored_at_startup_hold_from_the_first_sample(void **state) {
    stage *game = *state;
    assert_ok(bell_set_music_volume(game->engine, 0));
    assert_ok(bell_set_sfx_volume(game->engine, 0.25f));
    assert_ok(bell_bus_set_muted(game->engine, bell_voice_bus, true, BELL_SMOOTH));
    hum_on(game, "music");
    hum_on(game, "sfx");
    hum_on(game, "voice");
    stage_run(game, TICK);
    assert_near(stage_peak(game, LEFT, 0, TICK), 0.25, 0);
}

static void a_graph_may_have_long_names_many_buses_many_sends_and_long_chains(void **state) {
    stage *game = *state;
    static char names[64][129];
    static bell_bus_options buses[64];
    static bell_send sends[32];
    static bell_effect_options chain[32];
    for (int i = 0; i < 64; i++) {
        snprintf(names[i], sizeof names[i], "%0128d", i);
        buses[i] = bus_under(names[i], NULL);
        sends[i % 32] = (bell_send){names[i], 1.0f / 32, false};
        chain[i % 32] = gain_of(0.99f);
    }
    buses[0].sends = sends;
    buses[0].effects = chain;
    buses[0].send_count = buses[0].effect_count = 32;
    assert_ok(bell_buses_replace(game->engine, buses, 64));
    hum_on(game, names[0]);
    assert_near(stage_settle(game), 2 * pow(0.99, 32), 1e-5);
}

static void a_bad_graph_is_refused_and_the_accepted_one_plays_on(void **state) {
    stage *game = *state;
    bell_bus_options hall = bus_under("hall", NULL);
    hall.volume = 0.5f;
    assert_ok(bell_buses_replace(game->engine, &hall, 1));
    hum_on(game, "hall");

    hall.volume = 1;
    bell_bus_options feeds_back = hall, too_loud = hall;
    feeds_back.sends = &(bell_send){"nook", 1, false};
    too_loud.sends = &(bell_send){"ui", INFINITY, false};
    feeds_back.send_count = too_loud.send_count = 1;
    const struct {
        bell_bus_options buses[2];
        bell_result result;
    } edits[] = {{{hall, bus_under("nook", "nowhere")}, BELL_ERROR_NOT_FOUND},
                 {{hall, hall}, BELL_ERROR_EXISTS},
                 {{bus_under("hall", "nook"), bus_under("nook", "hall")}, BELL_ERROR_CYCLE},
                 {{feeds_back, bus_under("nook", "hall")}, BELL_ERROR_CYCLE},
                 {{too_loud, bus_under("nook", NULL)}, BELL_ERROR_ARGUMENT},
                 {{bus_under("nook", NULL), bus_under("yard", NULL)}, BELL_ERROR_IN_USE}};
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        assert_result(bell_buses_replace(game->engine, edits[i].buses, 2), edits[i].result);
        assert_near(stage_settle(game), 0.5, 0);
    }
    assert_result(bell_bus_find(game->engine, "nook", &(bell_bus){0}), BELL_ERROR_NOT_FOUND);
}

static void a_new_graph_keeps_what_the_player_set_and_the_rest_follows_it(void **state) {
    stage *game = *state;
    const bell_effect_options half = gain_of(0.5f);
    bell_bus_options buses[] = {bus_under("crowd", NULL), bus_under("talk", "crowd"),
                                bus_under("radio", NULL)};
    buses[0].effects = &half;
    buses[0].effect_count = 1;
    assert_ok(bell_buses_replace(game->engine, buses, 3));
    hum_on(game, "talk");
    hum_on(game, "radio");
    assert_ok(bell_bus_set_volume(game->engine, find(game, "talk"), 0.5f, BELL_SMOOTH));
    assert_ok(bell_bus_set_muted(game->engine, find(game, "radio"), true, BELL_SMOOTH));
    assert_near(stage_settle(game), 0.25, 0);

    buses[0].volume = buses[1].volume = 0.125f;
    assert_ok(bell_buses_replace(game->engine, buses, 3));
    assert_near(stage_settle(game), 0.25 * 0.125, 0);
}

static void a_refused_control_is_in_the_health_report_with_a_hint(void **state) {
    stage *game = *state;
    const bell_voice hum = hum_on(game, "sfx");
    assert_result(bell_voice_set_gain(game->engine, hum, NAN, 0), BELL_ERROR_ARGUMENT);
    assert_near(stage_settle(game), 1, 0);

    const bell_status health = stage_status(game);
    assert_int_equal(health.playing_count, 1);
    assert_contains(health.last_error.message, "gain");
    assert_int_not_equal(strlen(health.last_error.hint), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(every_source_on_a_bus_shares_its_chain_between_dry_and_wet),
        stage_test(sends_follow_the_chain_and_only_a_post_fader_one_follows_the_volume),
        stage_test(muting_a_bus_silences_its_tails_and_all_its_sends),
        stage_test(a_source_is_rerouted_while_it_plays),
        stage_test(gains_ramp_in_ten_milliseconds_from_wherever_they_are),
        stage_test(settings_restored_at_startup_hold_from_the_first_sample),
        stage_test(a_graph_may_have_long_names_many_buses_many_sends_and_long_chains),
        stage_test(a_bad_graph_is_refused_and_the_accepted_one_plays_on),
        stage_test(a_new_graph_keeps_what_the_player_set_and_the_rest_follows_it),
        stage_test(a_refused_control_is_in_the_health_report_with_a_hint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
