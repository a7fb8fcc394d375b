// One bus at a time: the strip, sends, parents, removal, and which voices are heard through them.
#include "support/desk.h"

#include <stdio.h>

static void volumes_cascade_down_the_deepest_tree(void **state) {
    stage *scene = *state;
    bell_bus bus = bell_sfx_bus;
    double expected = 1;
    for (int i = 5; i < BELL_MAX_BUSES; i++) {
        char name[16];
        snprintf(name, sizeof name, "bus %d", i);
        bus = desk_add(scene, name, bus);
        assert_ok(bell_bus_set_volume(scene->engine, bus, 0.999f, 0));
        expected *= 0.999f;
    }
    assert_desk_refuses(scene, bell_bus_create(scene->engine, "more", bus, NULL), BELL_ERROR_LIMIT, "1024");
    assert_desk_refuses(scene, bell_bus_set_parent(scene->engine, bell_sfx_bus, bus, 0), BELL_ERROR_CYCLE,
                        "\"sfx\" would be fed by \"bus 5\"");
    assert_int_equal(desk_info(scene, bus).depth, BELL_MAX_BUSES - 4);
    desk_hum(scene, bus);
    stage_run(scene, 128);
    assert_near(stage_at(scene, 0, RIGHT), expected, 1e-5);
}

static void a_fade_is_straight_and_goes_on_while_the_game_stalls(void **state) {
    stage *scene = *state;
    desk_hum(scene, bell_music_bus);
    assert_ok(bell_bus_set_volume(scene->engine, bell_music_bus, 0.2f, 0));
    assert_ok(bell_bus_set_volume(scene->engine, bell_music_bus, 1, 0.2f));
    stage_update(scene);
    stage_render(scene, 3840);
    stage_update(scene);
    assert_near(desk_info(scene, bell_music_bus).audible_volume, 0.52, 1e-6);
    assert_near(desk_info(scene, bell_music_bus).volume, 1, 0);
    assert_ok(bell_bus_set_volume(scene->engine, bell_music_bus, 0, 0.1f));
    stage_run(scene, 9600);
    desk_assert_line(scene, 0, 3840, 0.2, 0.52);
    desk_assert_line(scene, 3840, 4800, 0.52, 0);
    assert_near(stage_peak(scene, LEFT, 8640, scene->frame_count), 0, 0);
}

static void a_fade_runs_on_an_idle_bus(void **state) {
    stage *scene = *state;
    assert_ok(bell_bus_set_volume(scene->engine, bell_ui_bus, 0, 0.2f));
    stage_run(scene, 3840);
    desk_hum(scene, bell_ui_bus);
    desk_assert_line(scene, stage_run(scene, 7680), 5760, 0.6, 0);
}

static void mute_keeps_the_volume_and_wins_over_a_fade(void **state) {
    stage *scene = *state;
    const bell_voice voice = desk_play(scene, bell_sfx_bus, stage_stairs(scene, RATE), false);
    assert_ok(bell_bus_set_volume(scene->engine, bell_master_bus, 0.5f, 0.1f));
    stage_run(scene, TICK);
    assert_ok(bell_bus_set_muted(scene->engine, bell_master_bus, true, BELL_SMOOTH));
    stage_run(scene, 10 * TICK);
    assert_near(stage_peak(scene, LEFT, TICK + SMOOTH_FRAMES, scene->frame_count), 0, 0);
    assert_true(stage_voice(scene, voice).is_virtual);
    assert_true(desk_info(scene, bell_master_bus).muted);
    assert_ok(bell_bus_set_muted(scene->engine, bell_master_bus, false, BELL_SMOOTH));
    const float last = desk_settle(scene);
    assert_near(last, 0.5 * STAIR(scene->frame_count - 1), 1e-9);
}

static void mute_silences_tails_and_sends_while_they_run_on(void **state) {
    stage *scene = *state;
    const bell_effect_options echo = desk_echo(0.0625f, 0.5f);
    assert_ok(bell_bus_add_effect(scene->engine, bell_sfx_bus, &echo, NULL));
    assert_ok(bell_bus_set_send(scene->engine, bell_sfx_bus, bell_ui_bus, 1, true, 0));
    desk_play(scene, bell_sfx_bus, stage_constant(scene, 1, 1), false);
    stage_run(scene, 3840);
    assert_near(stage_at(scene, 3000, LEFT), 2, 1e-6);
    assert_ok(bell_bus_set_muted(scene->engine, bell_sfx_bus, true, BELL_SMOOTH));
    stage_run(scene, 6400);
    assert_near(stage_peak(scene, LEFT, 3840, 10240), 0, 0);
    assert_ok(bell_bus_set_muted(scene->engine, bell_sfx_bus, false, BELL_SMOOTH));
    stage_run(scene, 3840);
    assert_near(stage_at(scene, 12000, LEFT), 2 * 0.125, 1e-6);
}

static void the_strip_runs_in_its_order(void **state) {
    stage *scene = *state;
    // It squares its input, so a gain shows whether it came before or after.
    static const float parabola[] = {1, 0.25f, 0, 0.25f, 1};
    bell_effect_options shaper = bell_effect_defaults(BELL_EFFECT_SHAPER);
    shaper.curve = parabola;
    shaper.curve_count = COUNT_OF(parabola);
    assert_ok(bell_bus_add_effect(scene->engine, bell_sfx_bus, &shaper, NULL));
    assert_ok(bell_bus_set_trim(scene->engine, bell_sfx_bus, 0.5f, 0));
    assert_ok(bell_bus_set_wet(scene->engine, bell_sfx_bus, 3, 0));
    assert_ok(bell_bus_set_dry(scene->engine, bell_sfx_bus, 0.25f, 0));
    assert_ok(bell_bus_set_volume(scene->engine, bell_sfx_bus, 0.1f, 0));
    desk_hum(scene, bell_sfx_bus);
    const double mixed = 3 * 0.25 + 0.25 * 0.5;
    assert_near(desk_settle(scene), mixed * 0.1, 1e-6);
    assert_ok(bell_bus_set_send(scene->engine, bell_sfx_bus, bell_ui_bus, 0.3f, true, 0));
    assert_near(desk_settle(scene), mixed * (0.1 + 0.3), 1e-6);
    assert_ok(bell_bus_set_send(scene->engine, bell_sfx_bus, bell_music_bus, 0.7f, false, 0));
    assert_near(desk_settle(scene), mixed * (0.1 + 0.3 + 0.07), 1e-6);

    bell_send sends[2];
    size_t count;
    assert_ok(bell_bus_list_sends(scene->engine, bell_sfx_bus, sends, 1, &count));
    assert_int_equal(count, 2);
    assert_string_equal(sends[0].to, "ui");
    assert_true(sends[0].pre_fader && sends[0].gain == 0.3f);
}

static void a_send_fades_in_changes_sides_and_fades_out(void **state) {
    stage *scene = *state;
    desk_hum(scene, bell_sfx_bus);
    assert_ok(bell_bus_set_volume(scene->engine, bell_sfx_bus, 0.5f, 0));
    assert_ok(bell_bus_set_send(scene->engine, bell_sfx_bus, bell_ui_bus, 0.4f, false, 0.02f));
    desk_assert_line(scene, stage_run(scene, 2 * TICK), 960, 0.5, 0.7);
    assert_ok(bell_bus_set_send(scene->engine, bell_sfx_bus, bell_ui_bus, 0.4f, true, 0.02f));
    desk_assert_line(scene, stage_run(scene, 2 * TICK), 960, 0.7, 0.9);
    assert_ok(bell_bus_set_send(scene->engine, bell_sfx_bus, bell_ui_bus, 0.1f, true, 0.02f));
    desk_assert_line(scene, stage_run(scene, 2 * TICK), 960, 0.9, 0.6);
    assert_ok(bell_bus_remove_send(scene->engine, bell_sfx_bus, bell_ui_bus, 0.02f));
    assert_int_equal(desk_info(scene, bell_sfx_bus).send_count, 0);
    desk_assert_line(scene, stage_run(scene, 2 * TICK), 960, 0.6, 0.5);
    assert_desk_refuses(scene, bell_bus_remove_send(scene->engine, bell_sfx_bus, bell_ui_bus, 0),
                        BELL_ERROR_NOT_FOUND, "no send to \"ui\"");
}

static void a_bus_holds_its_limit_of_sends_however_fast_they_change(void **state) {
    stage *scene = *state;
    bell_bus targets[4 * BELL_MAX_SENDS];
    desk_hum(scene, bell_sfx_bus);
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        char name[16];
        snprintf(name, sizeof name, "aux %zu", i);
        targets[i] = desk_add(scene, name, bell_master_bus);
        if (i >= BELL_MAX_SENDS)
            assert_ok(bell_bus_remove_send(scene->engine, bell_sfx_bus, targets[i - BELL_MAX_SENDS], 0.02f));
        assert_ok(bell_bus_set_send(scene->engine, bell_sfx_bus, targets[i], 0.125f, false, 0));
        stage_update(scene);
    }
    assert_desk_refuses(scene, bell_bus_set_send(scene->engine, bell_sfx_bus, bell_ui_bus, 1, false, 0),
                        BELL_ERROR_LIMIT, "\"sfx\" already has 64 sends");
    assert_near(desk_settle(scene), 1 + BELL_MAX_SENDS * 0.125, 0);
}

static void a_new_parent_is_crossfaded_to_even_if_it_is_silent_or_came_later(void **state) {
    stage *scene = *state;
    const bell_bus steps = desk_add(scene, "steps", bell_sfx_bus),
                   cave = desk_add(scene, "cave", bell_ui_bus);
    assert_ok(bell_bus_set_volume(scene->engine, cave, 0, 0));
    const bell_voice voice = desk_hum(scene, steps);
    stage_run(scene, TICK);
    assert_ok(bell_bus_set_parent(scene->engine, steps, cave, 0.1f));
    desk_assert_line(scene, stage_run(scene, 8 * TICK), 4800, 1, 0);
    assert_true(stage_voice(scene, voice).is_virtual);
    assert_int_equal(desk_info(scene, steps).parent.id, cave.id);

    bell_bus listed[8];
    assert_int_equal(bell_list_buses(scene->engine, listed, COUNT_OF(listed)), 7);
    assert_string_equal(bell_bus_get_name(scene->engine, listed[5]), "cave");
    assert_string_equal(bell_bus_get_name(scene->engine, listed[6]), "steps");
}

static void a_voice_crossfades_all_the_way_to_a_silent_bus(void **state) {
    stage *scene = *state;
    assert_ok(bell_bus_set_muted(scene->engine, bell_ui_bus, true, 0));
    const bell_voice voice = desk_hum(scene, bell_sfx_bus);
    stage_run(scene, TICK);
    assert_ok(bell_voice_set_bus(scene->engine, voice, bell_ui_bus, 0.16f));
    desk_assert_line(scene, stage_run(scene, 12 * TICK), 7680, 1, 0);
    assert_true(stage_voice(scene, voice).is_virtual);
}

static void the_level_holds_when_one_change_of_parent_interrupts_another(void **state) {
    stage *scene = *state;
    const bell_bus steps = desk_add(scene, "steps", bell_sfx_bus);
    desk_hum(scene, steps);
    const bell_bus parents[] = {bell_ui_bus, bell_music_bus, bell_sfx_bus, bell_voice_bus};
    for (size_t i = 0; i < COUNT_OF(parents); i++) {
        assert_ok(bell_bus_set_parent(scene->engine, steps, parents[i], 0.1f / (float)(i + 1)));
        stage_run(scene, TICK);
    }
    desk_settle(scene);
    desk_assert_line(scene, 0, scene->frame_count - 1, 1, 1);
}

static void a_send_can_be_turned_round_while_the_old_one_fades(void **state) {
    stage *scene = *state;
    desk_hum(scene, bell_sfx_bus);
    desk_play(scene, bell_ui_bus, stage_constant(scene, 0.25f, 4096), true);
    assert_ok(bell_bus_set_send(scene->engine, bell_sfx_bus, bell_ui_bus, 1, false, 0));
    assert_near(desk_settle(scene), 2.25, 0);
    assert_ok(bell_bus_remove_send(scene->engine, bell_sfx_bus, bell_ui_bus, 5));
    assert_ok(bell_bus_set_send(scene->engine, bell_ui_bus, bell_sfx_bus, 1, false, 0));
    stage_update(scene);
    stage_render(scene, 3 * TICK);
    assert_near(stage_at(scene, scene->frame_count - 1, LEFT), 1.5, 0);
    assert_at_most(stage_step(scene, LEFT, 0, scene->frame_count), 1.01 / SMOOTH_FRAMES);
}

static void cycles_are_refused_by_name(void **state) {
    stage *scene = *state;
    bell_engine *engine = scene->engine;
    const bell_bus hall = desk_add(scene, "hall", bell_master_bus),
                   door = desk_add(scene, "door", bell_sfx_bus);
    assert_ok(bell_bus_set_send(engine, bell_sfx_bus, hall, 0.5f, false, 0));
    assert_desk_refuses(scene, bell_bus_set_send(engine, hall, door, 0, true, 0), BELL_ERROR_CYCLE,
                        "\"hall\" would be fed by \"sfx\", which is fed by \"door\", which is fed by it");
    assert_desk_refuses(scene, bell_bus_set_parent(engine, hall, door, 0), BELL_ERROR_CYCLE, "\"door\"");
    assert_desk_refuses(scene, bell_bus_set_parent(engine, hall, hall, 0), BELL_ERROR_CYCLE, "\"hall\"");
    assert_desk_refuses(scene, bell_bus_set_parent(engine, bell_master_bus, hall, 0), BELL_ERROR_CYCLE,
                        "\"master\"");
    desk_hum(scene, door);
    assert_near(desk_settle(scene), 1.5, 0);
}

static void a_bus_in_use_is_not_removed(void **state) {
    stage *scene = *state;
    bell_engine *engine = scene->engine;
    assert_desk_refuses(scene, bell_bus_remove(engine, bell_ui_bus), BELL_ERROR_IN_USE, "\"ui\"");
    const bell_bus room = desk_add(scene, "room", bell_sfx_bus), nook = desk_add(scene, "nook", room);
    assert_desk_refuses(scene, bell_bus_remove(engine, room), BELL_ERROR_IN_USE, "\"nook\" is its child");
    assert_ok(bell_bus_remove(engine, nook));
    assert_ok(bell_bus_set_send(engine, bell_ui_bus, room, 0, false, 0));
    assert_desk_refuses(scene, bell_bus_remove(engine, room), BELL_ERROR_IN_USE, "\"ui\" sends to it");
    assert_ok(bell_bus_remove_send(engine, bell_ui_bus, room, 1));

    bell_effect duck;
    assert_ok(bell_bus_duck(engine, bell_music_bus, room, 6, &duck));
    assert_desk_refuses(scene, bell_bus_remove(engine, room), BELL_ERROR_IN_USE,
                        "\"music\" has it as a side");
    assert_ok(bell_effect_remove(engine, duck, 0));
    const bell_voice voice = desk_hum(scene, bell_sfx_bus);
    bell_effect_options compressor = bell_effect_defaults(BELL_EFFECT_COMPRESSOR);
    compressor.side_chain = "room";
    assert_ok(bell_voice_add_effect(engine, voice, &compressor, &duck));
    assert_desk_refuses(scene, bell_bus_remove(engine, room), BELL_ERROR_IN_USE, "effect on a voice");
    assert_ok(bell_effect_remove(engine, duck, 0));
    assert_ok(bell_voice_set_routes(engine, voice, &(bell_route){room, 0.5}, 1, 0));
    assert_desk_refuses(scene, bell_bus_remove(engine, room), BELL_ERROR_IN_USE, "voices use it");
    desk_settle(scene);

    assert_ok(bell_voice_set_routes(engine, voice, NULL, 0, 0.1f));
    assert_ok(bell_bus_remove(engine, room));
    assert_result(bell_bus_set_volume(engine, room, 1, 0), BELL_ERROR_STALE);
    assert_null(bell_bus_get_name(engine, room));
    assert_true(desk_add(scene, "room", bell_ui_bus).id != room.id);
    stage_run(scene, 8 * TICK);
    assert_near(desk_settle(scene), 1, 1e-6);
}

static void a_removed_bus_fades_its_tail_and_gives_back_its_memory(void **state) {
    stage *scene = *state;
    const bell_clip burst = stage_constant(scene, 1, 4800);
    const bell_effect_options echo = desk_echo(0.1f, 0.9f), quiet = desk_gain(NULL, 0.01f);
    // The first rounds also grow the queue of packets.
    size_t live_bytes = 0;
    for (int round = 0; round < 12; round++) {
        const bell_bus room = desk_add(scene, "room", bell_sfx_bus);
        bell_effect effect;
        assert_ok(bell_bus_add_effect(scene->engine, room, &echo, NULL));
        assert_ok(bell_bus_add_effect(scene->engine, room, &quiet, &effect));
        desk_play(scene, room, burst, false);
        stage_run(scene, 8 * TICK);
        assert_ok(bell_bus_remove(scene->engine, room));
        assert_result(bell_effect_set(scene->engine, effect, BELL_PARAMETER_GAIN, 1, 0), BELL_ERROR_STALE);
        const uint32_t start = stage_run(scene, 8 * TICK);
        desk_assert_line(scene, start, SMOOTH_FRAMES, 0.01, 0);
        assert_near(stage_peak(scene, LEFT, start + SMOOTH_FRAMES, scene->frame_count), 0, 0);
        if (round >= 10)
            assert_int_equal(scene->memory.live_bytes, live_bytes);
        live_bytes = scene->memory.live_bytes;
    }
}

static bool is_heard(stage *scene, bell_voice voice) {
    desk_settle(scene);
    return !stage_voice(scene, voice).is_virtual;
}

static void a_voice_is_real_while_any_way_leads_to_an_ear(void **state) {
    stage *scene = *state;
    bell_engine *engine = scene->engine;
    const bell_bus line = desk_add(scene, "line", bell_voice_bus);
    const bell_voice voice = desk_hum(scene, line);
    assert_ok(bell_bus_set_volume(engine, bell_voice_bus, 0, 0));
    assert_false(is_heard(scene, voice));

    assert_ok(bell_bus_set_send(engine, bell_voice_bus, bell_ui_bus, 0.5f, false, 0));
    assert_false(is_heard(scene, voice));
    assert_ok(bell_bus_set_send(engine, bell_voice_bus, bell_ui_bus, 0.5f, true, 0));
    assert_true(is_heard(scene, voice));
    assert_near(stage_voice(scene, voice).loudness, 0.5, 0);
    assert_ok(bell_bus_remove_send(engine, bell_voice_bus, bell_ui_bus, 0));
    assert_false(is_heard(scene, voice));

    bell_effect duck;
    assert_ok(bell_bus_duck(engine, bell_music_bus, line, 6, &duck));
    assert_true(is_heard(scene, voice));
    assert_ok(bell_effect_remove(engine, duck, 0));
    assert_false(is_heard(scene, voice));

    bell_tap tap;
    bell_tap_options options = bell_tap_defaults();
    assert_ok(bell_bus_add_tap(engine, bell_voice_bus, &options, &tap));
    assert_false(is_heard(scene, voice));
    options.point = BELL_TAP_BEFORE_EFFECTS;
    assert_ok(bell_tap_set_options(engine, tap, &options));
    assert_true(is_heard(scene, voice));
    assert_ok(bell_tap_remove(engine, tap));
    assert_false(is_heard(scene, voice));

    assert_ok(bell_bus_set_volume(engine, bell_voice_bus, 1, 0));
    assert_ok(bell_bus_set_wet(engine, line, 0, 0));
    assert_false(is_heard(scene, voice));
    assert_ok(bell_bus_set_dry(engine, line, 1, 10));
    assert_true(is_heard(scene, voice));
}

static void bad_values_are_refused(void **state) {
    stage *scene = *state;
    bell_engine *engine = scene->engine;
    bell_bus bus;
    assert_desk_refuses(scene, bell_bus_set_volume(engine, bell_sfx_bus, NAN, 0), BELL_ERROR_ARGUMENT,
                        "volume");
    assert_desk_refuses(scene, bell_bus_set_wet(engine, bell_sfx_bus, -1, 0), BELL_ERROR_ARGUMENT, "wet");
    assert_desk_refuses(scene, bell_bus_set_muted(engine, bell_sfx_bus, true, -1), BELL_ERROR_ARGUMENT,
                        "seconds");
    assert_desk_refuses(scene, bell_bus_set_send(engine, bell_sfx_bus, bell_ui_bus, INFINITY, false, 0),
                        BELL_ERROR_ARGUMENT, "gain");
    assert_desk_refuses(scene, bell_bus_create(engine, "sfx", bell_ui_bus, NULL), BELL_ERROR_EXISTS,
                        "\"sfx\"");
    assert_desk_refuses(scene, bell_bus_find(engine, "musci", &bus), BELL_ERROR_NOT_FOUND, "\"music\"");
    assert_result(bell_bus_set_parent(engine, bell_sfx_bus, (bell_bus){0}, 0), BELL_ERROR_STALE);
    assert_result(bell_bus_remove(NULL, bell_sfx_bus), BELL_ERROR_ARGUMENT);
    desk_hum(scene, bell_sfx_bus);
    assert_near(desk_settle(scene), 1, 0);
}

// The level as a compressor comes in that listens to the music.
static double first_ducked_level(bool is_refused_first) {
    stage *scene = stage_open();
    desk_play(scene, bell_music_bus, stage_constant(scene, 0.5f, 100), true);
    stage_loop(scene, stage_constant(scene, 0.25f, 100));
    bell_effect_options twins[] = {bell_effect_defaults(BELL_EFFECT_COMPRESSOR),
                                   bell_effect_defaults(BELL_EFFECT_GAIN)};
    twins[0].side_chain = "music";
    twins[0].attack_seconds = 0.1f;
    twins[0].name = twins[1].name = "duck";
    if (is_refused_first)
        assert_result(bell_bus_set_effects(scene->engine, bell_sfx_bus, twins, 2, 0), BELL_ERROR_EXISTS);
    assert_ok(bell_bus_add_effect(scene->engine, bell_music_bus, &twins[1], NULL));
    stage_run(scene, TICK);
    assert_ok(bell_bus_set_effects(scene->engine, bell_sfx_bus, twins, 1, 0));
    stage_run(scene, TICK);
    const double level = stage_rms(scene, LEFT, TICK, 2 * TICK);
    stage_close(scene);
    return level;
}

static void a_refused_effect_leaves_no_side_chain_behind(void **state) {
    (void)state;
    assert_near(first_ducked_level(true), first_ducked_level(false), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(volumes_cascade_down_the_deepest_tree),
        stage_test(a_fade_is_straight_and_goes_on_while_the_game_stalls),
        stage_test(a_fade_runs_on_an_idle_bus),
        stage_test(mute_keeps_the_volume_and_wins_over_a_fade),
        stage_test(mute_silences_tails_and_sends_while_they_run_on),
        stage_test(the_strip_runs_in_its_order),
        stage_test(a_send_fades_in_changes_sides_and_fades_out),
        stage_test(a_bus_holds_its_limit_of_sends_however_fast_they_change),
        stage_test(a_new_parent_is_crossfaded_to_even_if_it_is_silent_or_came_later),
        stage_test(a_voice_crossfades_all_the_way_to_a_silent_bus),
        stage_test(the_level_holds_when_one_change_of_parent_interrupts_another),
        stage_test(a_send_can_be_turned_round_while_the_old_one_fades),
        stage_test(cycles_are_refused_by_name),
        stage_test(a_bus_in_use_is_not_removed),
        stage_test(a_removed_bus_fades_its_tail_and_gives_back_its_memory),
        stage_test(a_voice_is_real_while_any_way_leads_to_an_ear),
        stage_test(bad_values_are_refused),
        cmocka_unit_test(a_refused_effect_leaves_no_side_chain_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
