// Regions, heard through buses of known volume.
#include "control/engine.h"
#include "support/stage.h"

#include "base/random.h"

#include <stdio.h>

#define CAVE 0.25
#define HALL 0.5

typedef struct fixture {
    stage *scene;
    bell_engine *engine;
    bell_clip clip;
    bell_bus cave, hall;
} fixture;

static bell_bus add_bus(bell_engine *engine, const char *name, float volume) {
    bell_bus bus;
    assert_ok(bell_bus_create(engine, name, bell_master_bus, &bus));
    assert_ok(bell_bus_set_volume(engine, bus, volume, 0));
    return bus;
}

// With no rolloff on a mono output, the sample is the gain of the way that a voice takes.
static int setup(void **state) {
    fixture *w = *state = calloc(1, sizeof *w);
    bell_engine_options options = stage_defaults();
    options.channel_count = 1;
    w->scene = stage_open_with(options);
    w->engine = w->scene->engine;
    w->clip = stage_constant(w->scene, 1, 4800);
    w->cave = add_bus(w->engine, "cave", CAVE);
    w->hall = add_bus(w->engine, "hall", HALL);
    bell_profile flat = bell_profile_defaults();
    flat.rolloff = 0;
    return bell_set_default_profile(w->engine, &flat);
}

static int teardown(void **state) {
    stage_close(((fixture *)*state)->scene);
    free(*state);
    return 0;
}

static bell_voice hum_at(fixture *w, float x) {
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.placement = BELL_PLACEMENT_WORLD;
    options.source.position.x = x;
    return stage_play(w->scene, w->clip, &options);
}

static double settled(fixture *w) {
    stage_run(w->scene, 6 * TICK);
    return stage_at(w->scene, w->scene->frame_count - 1, 0);
}

static double heard_at(fixture *w, bell_voice voice, float x) {
    assert_ok(bell_voice_set_position(w->engine, voice, (bell_vec3){x, 0, 0}));
    return settled(w);
}

static double heard_from(fixture *w, float x) {
    bell_listener listener = bell_listener_defaults();
    listener.position.x = x;
    assert_ok(bell_set_listener(w->engine, &listener));
    return settled(w);
}

static bell_region_options cube(const char *bus, float half_size, float blend_distance) {
    bell_region_options options = bell_region_defaults();
    options.bus = bus;
    options.half_size = (bell_vec3){half_size, half_size, half_size};
    options.blend_distance = blend_distance;
    return options;
}

static void declare(fixture *w, const char *name, bell_region_options options) {
    assert_ok(bell_region_declare(w->engine, name, &options));
}

static float weight_at(fixture *w, const char *name, float x, float y, float z) {
    float weight;
    assert_ok(bell_region_get_weight(w->engine, name, (bell_vec3){x, y, z}, &weight));
    return weight;
}

static void a_voice_is_routed_by_its_depth_over_the_blend_distance(void **state) {
    fixture *w = *state;
    declare(w, "cave", cube("cave", 10, 4));
    const bell_voice voice = hum_at(w, 20);
    assert_near(settled(w), 1, 1e-6);
    assert_near(heard_at(w, voice, 9), 0.75 + 0.25 * CAVE, 1e-6);
    assert_near(heard_at(w, voice, 0), CAVE, 1e-6);
    assert_near(heard_at(w, voice, -8), 0.5 + 0.5 * CAVE, 1e-6);
    assert_near(heard_at(w, voice, -10), 1, 1e-6);
    assert_at_most(stage_step(w->scene, 0, 1, w->scene->frame_count), 0.75 / SMOOTH_FRAMES);
}

static void a_new_voice_is_routed_from_its_first_sample(void **state) {
    fixture *w = *state;
    declare(w, "cave", cube("cave", 10, 0));
    settled(w);
    hum_at(w, 0);
    const uint32_t first = stage_run(w->scene, TICK);
    assert_near(stage_at(w->scene, first, 0), CAVE, 1e-6);
    assert_near(stage_peak(w->scene, 0, first, first + TICK), CAVE, 1e-6);
}

static void depth_is_in_world_units_under_any_transform(void **state) {
    fixture *w = *state;
    // A quarter turn about Y, so that the box spans 2 along X, 3 along Y and 8 along Z from (100, 0, 0).
    const float turned[16] = {0, 0, -8, 0, 0, 3, 0, 0, 2, 0, 0, 0, 100, 0, 0, 1};
    bell_region_options options = cube("cave", 1, 1);
    options.transform = turned;
    declare(w, "box", options);
    assert_near(weight_at(w, "box", 101.5f, 0, 0), 0.5, 1e-6);
    assert_near(weight_at(w, "box", 100, -2.75f, 0), 0.25, 1e-6);
    assert_near(weight_at(w, "box", 100, 0, 7.25f), 0.75, 1e-6);
    assert_near(weight_at(w, "box", 100, 0, 8.5f), 0, 0);

    // Sheared by 45 degrees, the face x - y = 1 is 1 / sqrt(2) from the centre. A mirror changes nothing.
    const float sheared[16] = {1, 0, 0, 0, 1, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1};
    assert_ok(bell_region_set_transform(w->engine, "box", sheared));
    assert_near(weight_at(w, "box", 0, 0, 0), sqrt(0.5), 1e-6);

    options.shape = BELL_REGION_SPHERE;
    options.radius = 3;
    options.blend_distance = 4;
    options.transform = (const float[16]){2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 1, 1};
    declare(w, "ball", options);
    assert_near(weight_at(w, "ball", 3, 4, 1), (6.0 - 5) / 4, 1e-6);
    assert_near(weight_at(w, "ball", 5, 5, 1), 0, 0);
}

static void the_highest_priority_counts_and_ties_share(void **state) {
    fixture *w = *state;
    bell_region_options inner = cube("cave", 10, 4);
    declare(w, "outer", cube("hall", 20, 0));
    declare(w, "inner", inner);
    const bell_voice voice = hum_at(w, 0);
    assert_near(settled(w), (CAVE + HALL) / 2, 1e-6);
    assert_near(heard_at(w, voice, 9), (0.25 * CAVE + HALL) / 1.25, 1e-6);
    inner.priority = 1;
    declare(w, "inner", inner);
    assert_near(settled(w), 0.25 * CAVE + 0.75, 1e-6);
    inner.nested = true;
    declare(w, "inner", inner);
    assert_near(settled(w), 0.25 * CAVE + 0.75 * HALL, 1e-6);
    assert_ok(bell_region_set_enabled(w->engine, "inner", false));
    assert_near(settled(w), HALL, 1e-6);
}

static void regions_of_one_bus_join_and_the_heaviest_buses_are_kept(void **state) {
    fixture *w = *state;
    for (int i = 1; i <= 6; i++) {
        char name[16];
        snprintf(name, sizeof name, "room%d", i);
        add_bus(w->engine, name, 0);
        declare(w, name, cube(name, (float)i, 100));
    }
    declare(w, "annex", cube("room1", 10, 100));
    hum_at(w, 0);
    assert_near(settled(w), 1 - (0.11 + 0.06 + 0.05 + 0.04), 1e-6);
}

static void only_voices_in_the_world_and_under_from_are_routed(void **state) {
    fixture *w = *state;
    bell_region_options options = cube("cave", 10, 0);
    options.from = "sfx";
    declare(w, "cave", options);
    const bell_voice voice = stage_loop(w->scene, w->clip);
    assert_near(settled(w), 1, 1e-6);
    assert_near(heard_at(w, voice, 0), CAVE, 1e-6);
    assert_ok(bell_voice_set_bus(w->engine, voice, w->hall, 0));
    assert_near(settled(w), HALL, 1e-6);
    assert_ok(bell_bus_set_parent(w->engine, w->hall, bell_sfx_bus, 0));
    assert_near(settled(w), HALL * CAVE, 1e-6);
    assert_ok(bell_voice_set_pan(w->engine, voice, 0, 0));
    assert_near(settled(w), HALL, 1e-6);
}

static void the_games_own_routes_are_left_alone(void **state) {
    fixture *w = *state;
    declare(w, "cave", cube("cave", 10, 0));
    const bell_voice voice = hum_at(w, 0);
    assert_near(settled(w), CAVE, 1e-6);
    assert_ok(bell_voice_set_routes(w->engine, voice, &(bell_route){w->hall, 1}, 1, 0));
    assert_near(settled(w), HALL, 1e-6);
    assert_near(heard_at(w, voice, 50), HALL, 1e-6);
    assert_near(heard_at(w, voice, 0), HALL, 1e-6);
    assert_ok(bell_voice_set_routes(w->engine, voice, NULL, 0, 0));
    assert_near(settled(w), CAVE, 1e-6);
}

static void a_voice_that_a_region_silenced_comes_back_when_it_leaves(void **state) {
    fixture *w = *state;
    assert_ok(bell_bus_set_muted(w->engine, w->cave, true, 0));
    declare(w, "cave", cube("cave", 10, 0));
    const bell_voice voice = hum_at(w, 0);
    settled(w);
    assert_int_equal(bell_list_real_voices(w->engine, NULL, 0), 0);
    assert_near(stage_peak(w->scene, 0, 0, w->scene->frame_count), 0, 0);
    assert_near(heard_at(w, voice, 50), 1, 1e-6);
}

static void the_listener_gets_an_overlay_apart_from_the_routes(void **state) {
    fixture *w = *state;
    assert_ok(bell_bus_set_send(w->engine, bell_sfx_bus, w->hall, 0.2f, false, 0));
    const bell_snapshot_value values[] = {{"sfx", "hall", .setting = BELL_SETTING_SEND, .value = 1},
                                          {"hall", .setting = BELL_SETTING_WET, .value = 3}};
    bell_region_options room = cube(NULL, 10, 4), above = cube("cave", 20, 0);
    room.values = values;
    room.value_count = 2;
    above.priority = 5;
    declare(w, "room", room);
    declare(w, "above", above);
    hum_at(w, 100);
    assert_near(heard_from(w, 0), 1 + 3 * HALL, 1e-6);
    assert_near(stage_at(w->scene, 0, 0), 1 + 3 * HALL, 1e-6);
    assert_near(heard_from(w, 8), 1 + 0.6 * 2 * HALL, 1e-6);
    bell_region_info info = {.size = sizeof info};
    assert_ok(bell_region_get_info(w->engine, "room", &info));
    assert_near(info.listener_weight, 0.5, 0);

    const uint32_t before = w->scene->frame_count;
    declare(w, "room", room);
    settled(w);
    assert_at_most(stage_step(w->scene, 0, before - 1, w->scene->frame_count), 1e-6);
    assert_near(heard_from(w, 30), 1 + 0.2 * HALL, 1e-6);
    heard_from(w, 0);
    assert_ok(bell_region_remove(w->engine, "room"));
    assert_near(settled(w), 1 + 0.2 * HALL, 1e-6);
    assert_int_equal(w->engine->snapshots.pool.live_count, 0);
}

static void a_region_rests_while_its_bus_is_gone_and_frees_it_when_removed(void **state) {
    fixture *w = *state;
    declare(w, "cave", cube("cave", 10, 0));
    assert_ok(bell_bus_remove(w->engine, w->cave));
    hum_at(w, 0);
    assert_near(settled(w), 1, 1e-6);
    assert_result(bell_last_error(w->engine)->code, BELL_OK);
    const bell_bus again = add_bus(w->engine, "cave", 0.125f);
    assert_near(settled(w), 0.125, 1e-6);
    assert_ok(bell_set_voice_budget(w->engine, 0));
    settled(w);
    assert_result(bell_bus_remove(w->engine, again), BELL_ERROR_IN_USE);
    assert_ok(bell_region_remove(w->engine, "cave"));
    assert_ok(bell_bus_remove(w->engine, again));
}

static void refuse(fixture *w, bell_region_options bad, bell_result code, const char *words) {
    const bell_region_options other = cube("hall", 10, 0);
    const bell_region_declaration both[] = {{"other", &other}, {"cave", &bad}};
    assert_result(bell_regions_declare(w->engine, both, 2), code);
    assert_contains(bell_last_error(w->engine)->message, "region \"cave\"");
    assert_contains(bell_last_error(w->engine)->message, words);
    assert_int_equal(bell_list_regions(w->engine, NULL, 0), 1);
    assert_near(settled(w), CAVE, 1e-6);
}

static void bad_values_are_refused_and_the_accepted_regions_stay(void **state) {
    fixture *w = *state;
    declare(w, "cave", cube("cave", 10, 0));
    hum_at(w, 0);
    refuse(w, cube("hal", 1, 0), BELL_ERROR_NOT_FOUND, "\"hall\"");
    refuse(w, cube("hall", 0, 0), BELL_ERROR_ARGUMENT, "half_size");
    refuse(w, cube("hall", 1, NAN), BELL_ERROR_ARGUMENT, "blend_distance");
    refuse(w, cube("hall", 1, -1), BELL_ERROR_ARGUMENT, "blend_distance");
    bell_region_options bad = cube("hall", 1, 0);
    bad.transform = (const float[16]){1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    refuse(w, bad, BELL_ERROR_ARGUMENT, "flattens");
    bad.transform = (const float[16]){1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    refuse(w, bad, BELL_ERROR_ARGUMENT, "bottom row");
    bad.transform = (const float[16]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, INFINITY, 0, 0, 1};
    assert_result(bell_region_set_transform(w->engine, "cave", bad.transform), BELL_ERROR_ARGUMENT);
    refuse(w, bad, BELL_ERROR_ARGUMENT, "position");
    bad = cube(NULL, 1, 0);
    bad.values = &(bell_snapshot_value){"sfx", "hall", .setting = BELL_SETTING_SEND, .value = 1};
    bad.value_count = 1;
    refuse(w, bad, BELL_ERROR_NOT_FOUND, "no send");

    const bell_region_declaration twice[] = {{"cave", NULL}, {"cave", NULL}};
    assert_result(bell_regions_declare(w->engine, twice, 2), BELL_ERROR_EXISTS);
    assert_result(bell_region_remove(w->engine, "cove"), BELL_ERROR_NOT_FOUND);
    assert_contains(bell_last_error(w->engine)->message, "\"cave\"");
    assert_result(bell_region_declare(NULL, "cave", NULL), BELL_ERROR_ARGUMENT);
}

static void a_refused_allocation_changes_nothing(void **state) {
    fixture *w = *state;
    hum_at(w, 0);
    settled(w);
    bell_region_options options = cube("cave", 10, 0);
    options.values = &(bell_snapshot_value){"hall", .setting = BELL_SETTING_WET};
    options.value_count = 1;
    const bell_region_declaration both[] = {{"a", &options}, {"b", &options}};
    counting_allocator *memory = &w->scene->memory;
    for (size_t nth = 1;; nth++) {
        memory->refuse_number = memory->allocation_count + nth;
        const bell_result result = bell_regions_declare(w->engine, both, 2);
        memory->refuse_number = 0;
        if (result == BELL_OK)
            break;
        assert_result(result, BELL_ERROR_MEMORY);
        assert_int_equal(bell_list_regions(w->engine, NULL, 0) + w->engine->snapshots.pool.live_count, 0);
    }
    assert_near(settled(w), CAVE, 1e-6);
}

static void every_voice_of_a_crowd_gets_the_regions_around_it(void **state) {
    fixture *w = *state;
    enum {
        REGIONS = 300,
        VOICES = 600
    };
    for (int i = 0; i < REGIONS; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        bell_region_options options = cube(i % 2 ? "hall" : "cave", 4, 4);
        options.transform = (const float[16]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10.0f * i, 0, 0, 1};
        declare(w, name, options);
    }
    assert_ok(bell_set_voice_budget(w->engine, VOICES));
    random_source random = {7};
    bell_voice voices[VOICES] = {0};
    for (int turn = 0; turn < 4; turn++) {
        for (int i = 0; i < VOICES; i++) {
            const float x = bell_random_between(&random, 0, 10 * (REGIONS - 1));
            if (turn && i % 3 == 0)
                assert_ok(bell_voice_stop(w->engine, voices[i], 0));
            if (!turn || i % 3 == 0)
                voices[i] = hum_at(w, x);
            assert_ok(bell_voice_set_position(w->engine, voices[i], (bell_vec3){x, 0, 0}));
        }
        stage_run(w->scene, 3 * TICK);
        for (int i = 0; i < VOICES; i++) {
            const double x = stage_voice(w->scene, voices[i]).source.position.x, nearest = round(x / 10);
            const double weight = fmax(0, 1 - fabs(x - 10 * nearest) / 4);
            bell_route routes[BELL_MAX_ROUTES];
            size_t count;
            assert_ok(bell_voice_list_routes(w->engine, voices[i], routes, BELL_MAX_ROUTES, &count));
            assert_int_equal(count, weight > 0);
            assert_near(count ? routes[0].weight : 0, weight, 1e-6);
            assert_true(!count || routes[0].bus.id == ((int)nearest % 2 ? w->hall : w->cave).id);
        }
    }
}

#define world_test(name) cmocka_unit_test_setup_teardown(name, setup, teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_voice_is_routed_by_its_depth_over_the_blend_distance),
        world_test(a_new_voice_is_routed_from_its_first_sample),
        world_test(depth_is_in_world_units_under_any_transform),
        world_test(the_highest_priority_counts_and_ties_share),
        world_test(regions_of_one_bus_join_and_the_heaviest_buses_are_kept),
        world_test(only_voices_in_the_world_and_under_from_are_routed),
        world_test(the_games_own_routes_are_left_alone),
        world_test(a_voice_that_a_region_silenced_comes_back_when_it_leaves),
        world_test(the_listener_gets_an_overlay_apart_from_the_routes),
        world_test(a_region_rests_while_its_bus_is_gone_and_frees_it_when_removed),
        world_test(bad_values_are_refused_and_the_accepted_regions_stay),
        world_test(a_refused_allocation_changes_nothing),
        world_test(every_voice_of_a_crowd_gets_the_regions_around_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
