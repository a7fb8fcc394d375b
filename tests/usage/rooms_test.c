// A world whose rooms change its sound: where sources are routed, and what the listener's room lays over the
// mix.
#include "support/cue_rig.h"
#include "support/mocks/mock_files.h"

// The hall passes a quarter and the crypt a sixteenth, so a level tells which way a sound went.
static void build_rooms(stage *game, bell_bus *hall, bell_bus *crypt) {
    assert_ok(bell_set_listener(game->engine, NULL));
    assert_ok(bell_bus_create(game->engine, "hall", bell_master_bus, hall));
    assert_ok(bell_bus_create(game->engine, "crypt", bell_master_bus, crypt));
    assert_ok(bell_bus_set_trim(game->engine, *hall, 0.25f, 0));
    assert_ok(bell_bus_set_trim(game->engine, *crypt, 0.0625f, 0));
}

static stage *open_mono(void) {
    bell_engine_options options = stage_defaults();
    options.channel_count = 1;
    return stage_open_with(options);
}

static bell_region_options room(const char *bus) {
    bell_region_options region = bell_region_defaults();
    region.half_size = (bell_vec3){10, 10, 10};
    region.blend_distance = 2;
    region.bus = bus;
    return region;
}

static bell_voice hum_at(stage *game, float x) {
    bell_play_options options = play_at(x);
    options.loop = true;
    return stage_play(game, stage_constant(game, 1, 100), &options);
}

static float level_at(stage *game, bell_voice voice, float x) {
    assert_ok(bell_voice_set_position(game->engine, voice, (bell_vec3){x, 0, 0}));
    return stage_settle(game);
}

static void a_source_blends_into_a_room_and_back_to_its_latest_own_bus(void **state) {
    (void)state;
    stage *game = open_mono();
    bell_bus hall, crypt;
    build_rooms(game, &hall, &crypt);
    const bell_region_options region = room("hall");
    assert_ok(bell_region_declare(game->engine, "hall", &region));
    const bell_voice guard = hum_at(game, 20);

    const float open_air = level_at(game, guard, 20);
    assert_near(level_at(game, guard, 9) / open_air, 0.5 + 0.5 * 0.25, 1e-6);
    assert_near(level_at(game, guard, 0) / open_air, 0.25, 1e-6);
    assert_ok(bell_voice_set_bus(game->engine, guard, crypt, BELL_SMOOTH));
    assert_near(level_at(game, guard, 0) / open_air, 0.0625 * 0.25, 1e-6);
    assert_near(level_at(game, guard, 20) / open_air, 0.0625, 1e-6);
    assert_at_most(stage_step(game, LEFT, 0, game->frame_count), 1.0 / SMOOTH_FRAMES);
    stage_close(game);
}

static void rooms_that_overlap_share_a_source_unless_one_outranks_the_other(void **state) {
    (void)state;
    stage *game = open_mono();
    bell_bus hall, crypt;
    build_rooms(game, &hall, &crypt);
    const bell_voice guard = hum_at(game, 0);
    const float open_air = stage_settle(game);
    bell_region_options box = room("hall"), dome = room("crypt");
    dome.shape = BELL_REGION_SPHERE;
    dome.radius = 5;
    assert_ok(bell_region_declare(game->engine, "box", &box));
    assert_ok(bell_region_declare(game->engine, "dome", &dome));
    assert_near(level_at(game, guard, 0) / open_air, (0.25 + 0.0625) / 2, 1e-6);

    dome.priority = 1;
    assert_ok(bell_region_declare(game->engine, "dome", &dome));
    assert_near(level_at(game, guard, 0) / open_air, 0.0625, 1e-6);
    stage_close(game);
}

static void the_game_routes_a_source_itself_and_bad_weights_change_nothing(void **state) {
    stage *game = *state;
    bell_bus hall, crypt;
    build_rooms(game, &hall, &crypt);
    const bell_voice voice = stage_loop(game, stage_constant(game, 1, 100));
    assert_ok(bell_voice_set_gain(game->engine, voice, 0.5f, 0));
    stage_run(game, TICK);

    assert_ok(bell_voice_set_routes(game->engine, voice, (bell_route[]){{hall, 1}}, 1, BELL_SMOOTH));
    stage_run(game, 256);
    assert_ok(bell_voice_set_routes(game->engine, voice, (bell_route[]){{hall, 0.5}, {crypt, 0.5}}, 2,
                                    BELL_SMOOTH));
    assert_near(stage_settle(game), 0.5 * (0.25 + 0.0625) / 2, 1e-6);
    assert_at_most(stage_step(game, LEFT, 0, game->frame_count), 0.5 / SMOOTH_FRAMES);

    assert_result(bell_voice_set_routes(game->engine, voice, (bell_route[]){{hall, 0.7}, {crypt, 0.7}}, 2, 0),
                  BELL_ERROR_ARGUMENT);
    assert_result(bell_voice_set_routes(game->engine, voice, (bell_route[]){{hall, NAN}}, 1, 0),
                  BELL_ERROR_ARGUMENT);
    assert_near(stage_settle(game), 0.5 * (0.25 + 0.0625) / 2, 1e-6);
}

static void a_bus_cannot_go_while_a_source_is_routed_to_it(void **state) {
    stage *game = *state;
    bell_bus hall, crypt;
    build_rooms(game, &hall, &crypt);
    const bell_voice voice = stage_loop(game, stage_constant(game, 1, 100));
    assert_ok(bell_voice_set_routes(game->engine, voice, (bell_route[]){{hall, 1}}, 1, 0));
    assert_result(bell_bus_remove(game->engine, hall), BELL_ERROR_IN_USE);
    assert_result(bell_buses_replace(game->engine, NULL, 0), BELL_ERROR_IN_USE);
    assert_near(stage_settle(game), 0.25, 0);

    assert_ok(bell_voice_stop(game->engine, voice, 0));
    stage_run(game, TICK);
    assert_ok(bell_bus_remove(game->engine, hall));
}

static void a_source_that_waits_for_its_clip_starts_on_its_latest_route(void **state) {
    mock_stage *disk = *state;
    stage *game = disk->scene;
    bell_bus hall, crypt;
    build_rooms(game, &hall, &crypt);
    mock_file *file = mock_add(disk, "bell.wav", RATE, 1);
    file->is_stalled = true;
    const bell_clip clip = mock_load(disk, "bell.wav", CLIP_OPTIONS(.background = true));
    const bell_voice voice = stage_loop(game, clip);
    assert_ok(bell_voice_set_routes(game->engine, voice, (bell_route[]){{hall, 1}}, 1, BELL_SMOOTH));
    stage_run(game, TICK);
    assert_ok(bell_voice_set_routes(game->engine, voice, (bell_route[]){{crypt, 1}}, 1, BELL_SMOOTH));

    file->is_stalled = false;
    assert_ok(bell_clips_wait(game->engine, &clip, 1));
    assert_near(stage_at(game, stage_run(game, TICK), LEFT), 0.0625, 0);
}

static float level_from(stage *game, float x) {
    bell_listener listener = bell_listener_defaults();
    listener.position.x = x;
    assert_ok(bell_set_listener(game->engine, &listener));
    return stage_settle(game);
}

static void the_listeners_room_lies_over_wet_and_sends_and_gives_back_their_latest_values(void **state) {
    stage *game = *state;
    bell_bus_options sfx = bell_bus_defaults();
    sfx.name = "sfx";
    sfx.sends = &(bell_send){"ui", 0, false};
    sfx.send_count = 1;
    assert_ok(bell_buses_replace(game->engine, &sfx, 1));
    bell_region_options cellar = room(NULL);
    cellar.values =
        (bell_snapshot_value[]){{.bus = "sfx", .setting = BELL_SETTING_WET, .value = 0.5},
                                {.bus = "sfx", .target = "ui", .setting = BELL_SETTING_SEND, .value = 0.5}};
    cellar.value_count = 2;
    assert_ok(bell_region_declare(game->engine, "cellar", &cellar));
    stage_loop(game, stage_constant(game, 1, 100));
    assert_near(level_from(game, 20), 1, 0);
    assert_near(level_from(game, 0), 0.5 * 1.5, 1e-6);

    // Neither a new graph nor a new explicit value disturbs the room.
    sfx.trim = 0.5f;
    assert_ok(bell_buses_replace(game->engine, &sfx, 1));
    assert_ok(bell_bus_set_wet(game->engine, bell_sfx_bus, 0.25f, BELL_SMOOTH));
    assert_ok(bell_bus_set_send(game->engine, bell_sfx_bus, bell_ui_bus, 1, false, BELL_SMOOTH));
    assert_near(level_from(game, 0), 0.5 * 0.5 * 1.5, 1e-6);
    assert_near(level_from(game, 20), 0.5 * 0.25 * 2, 0);
}

static void a_region_names_what_exists_and_makes_nothing(void **state) {
    stage *game = *state;
    bell_region_options region = room("attic");
    assert_result(bell_region_declare(game->engine, "attic", &region), BELL_ERROR_NOT_FOUND);
    assert_contains(bell_last_error(game->engine)->message, "\"attic\"");

    bell_snapshot_value send = {.bus = "sfx", .target = "ui", .setting = BELL_SETTING_SEND, .value = 1};
    region = room(NULL);
    region.values = &send;
    region.value_count = 1;
    assert_result(bell_region_declare(game->engine, "attic", &region), BELL_ERROR_NOT_FOUND);

    // It is finite, but not as a float.
    send.value = 1e300;
    assert_ok(bell_bus_set_send(game->engine, bell_sfx_bus, bell_ui_bus, 0, false, 0));
    assert_result(bell_region_declare(game->engine, "attic", &region), BELL_ERROR_ARGUMENT);
    assert_false(bell_region_exists(game->engine, "attic"));
}

static void pacing_between_rooms_takes_no_more_memory(void **state) {
    stage *game = *state;
    bell_bus hall, crypt;
    build_rooms(game, &hall, &crypt);
    const bell_region_options region = room("hall");
    assert_ok(bell_region_declare(game->engine, "hall", &region));
    const bell_voice guard = hum_at(game, 20);
    size_t first_round = 0;
    for (int round = 0; round < 20; round++) {
        assert_near(level_at(game, guard, 0) / level_at(game, guard, 20), 0.25, 1e-6);
        first_round = round == 1 ? game->memory.allocation_count : first_round;
    }
    assert_int_equal(game->memory.allocation_count, first_round);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_source_blends_into_a_room_and_back_to_its_latest_own_bus),
        cmocka_unit_test(rooms_that_overlap_share_a_source_unless_one_outranks_the_other),
        stage_test(the_game_routes_a_source_itself_and_bad_weights_change_nothing),
        stage_test(a_bus_cannot_go_while_a_source_is_routed_to_it),
        mock_test(a_source_that_waits_for_its_clip_starts_on_its_latest_route),
        stage_test(the_listeners_room_lies_over_wet_and_sends_and_gives_back_their_latest_values),
        stage_test(a_region_names_what_exists_and_makes_nothing),
        stage_test(pacing_between_rooms_takes_no_more_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
