// Whole descriptions of the bus graph, and long runs of random edits against a model.
#include "support/desk.h"

#include "base/random.h"

#include <stdio.h>

#define replace(scene, buses) bell_buses_replace((scene)->engine, buses, COUNT_OF(buses))

static void a_description_in_any_order_is_exact_from_the_first_frame(void **state) {
    stage *scene = *state;
    bell_effect_options effects[] = {desk_gain(NULL, 0.5f), bell_effect_defaults(BELL_EFFECT_COMPRESSOR)};
    effects[1].side_chain = "radio";
    effects[1].lookahead_seconds = effects[1].makeup = 0;
    bell_bus_options buses[] = {desk_describe("steps", "cave"), desk_describe("cave", "sfx"),
                                desk_describe("sfx", NULL), desk_describe("radio", NULL)};
    buses[0].sends = &(bell_send){"radio", 0, true};
    buses[0].send_count = 1;
    buses[1].effects = effects;
    buses[1].effect_count = 2;
    buses[1].dry = 0.25f;
    buses[1].sends = &(bell_send){"ui", 0.125f, true};
    buses[1].send_count = 1;
    buses[2].volume = 0.5f;
    stage_run(scene, TICK);
    assert_ok(replace(scene, buses));
    desk_hum(scene, desk_find(scene, "steps"));
    desk_assert_line(scene, stage_run(scene, 2 * TICK), TICK, 0.75 * 0.625, 0.75 * 0.625);
    assert_int_equal(stage_status(scene).bus_count, 8);
}

static void a_fade_that_comes_with_a_description_starts_from_it(void **state) {
    stage *scene = *state;
    bell_bus_options buses[] = {desk_describe("music", NULL)};
    buses[0].volume = 0.25f;
    assert_ok(replace(scene, buses));
    assert_ok(bell_bus_set_volume(scene->engine, bell_music_bus, 0.75f, 0.02f));
    desk_hum(scene, bell_music_bus);
    desk_assert_line(scene, stage_run(scene, 2 * TICK), 960, 0.25, 0.75);
}

static void explicit_volume_and_mute_survive_and_the_rest_follows(void **state) {
    stage *scene = *state;
    bell_bus_options buses[] = {desk_describe("a", NULL), desk_describe("b", NULL), desk_describe("ui", "a")};
    buses[2].volume = 0.1f;
    assert_ok(replace(scene, buses));
    const bell_bus a = desk_find(scene, "a"), b = desk_find(scene, "b");
    assert_ok(bell_bus_set_volume(scene->engine, a, 0.3f, 0));
    assert_ok(bell_bus_set_muted(scene->engine, b, false, 0));
    assert_ok(bell_bus_set_wet(scene->engine, b, 0.2f, 0));
    for (int i = 0; i < 2; i++) {
        buses[i].volume = 0.5f;
        buses[i].muted = true;
    }
    assert_ok(bell_buses_replace(scene->engine, buses, 2));
    assert_true(desk_info(scene, a).volume == 0.3f && desk_info(scene, a).muted);
    assert_true(desk_info(scene, b).volume == 0.5f && !desk_info(scene, b).muted);
    assert_int_equal(desk_info(scene, bell_ui_bus).parent.id, bell_master_bus.id);
    desk_hum(scene, a);
    desk_hum(scene, b);
    desk_hum(scene, bell_ui_bus);
    assert_near(desk_settle(scene), 0 + 0.5 + 1, 0);
}

static void a_merge_leaves_other_buses_alone(void **state) {
    stage *scene = *state;
    const bell_bus old = desk_add(scene, "old", bell_sfx_bus);
    assert_ok(bell_bus_set_trim(scene->engine, old, 0.5f, 0));
    bell_bus_options bus = desk_describe("new", "odl");
    assert_desk_refuses(scene, bell_buses_merge(scene->engine, &bus, 1), BELL_ERROR_NOT_FOUND, "is \"old\"");
    bus.parent = "old";
    assert_ok(bell_buses_merge(scene->engine, &bus, 1));
    desk_hum(scene, desk_find(scene, "new"));
    assert_near(desk_settle(scene), 0.5, 0);
    bus = desk_describe("sfx", "new");
    assert_desk_refuses(scene, bell_buses_merge(scene->engine, &bus, 1), BELL_ERROR_CYCLE, "\"old\"");
}

static void an_effect_that_stays_keeps_its_handle_and_its_tail(void **state) {
    stage *scene = *state;
    const bell_effect_options echo = desk_echo(0.0625f, 0.5f);
    bell_bus_options buses[] = {desk_describe("cave", NULL)};
    buses[0].effects = &echo;
    buses[0].effect_count = 1;
    assert_ok(replace(scene, buses));
    bell_effect before, after;
    size_t count;
    assert_ok(bell_bus_list_effects(scene->engine, desk_find(scene, "cave"), &before, 1, &count));
    desk_play(scene, desk_find(scene, "cave"), stage_constant(scene, 1, 1), false);
    stage_run(scene, 3840);
    buses[0].parent = "ui";
    assert_ok(replace(scene, buses));
    assert_ok(bell_bus_list_effects(scene->engine, desk_find(scene, "cave"), &after, 1, &count));
    assert_int_equal(before.id, after.id);
    stage_run(scene, 3840);
    assert_near(stage_at(scene, 6000, LEFT), 0.5, 1e-6);
}

static void a_replacement_crossfades_from_the_buses_that_it_removes(void **state) {
    stage *scene = *state;
    bell_bus_options buses[] = {desk_describe("steps", "inner"), desk_describe("inner", "outer"),
                                desk_describe("outer", NULL)};
    assert_ok(replace(scene, buses));
    desk_hum(scene, desk_find(scene, "steps"));
    stage_run(scene, TICK);
    buses[0].parent = buses[1].name = "field";
    buses[1].parent = NULL;
    buses[1].volume = 0.5f;
    assert_ok(bell_buses_replace(scene->engine, buses, 2));
    desk_assert_line(scene, stage_run(scene, TICK), SMOOTH_FRAMES, 1, 0.5);
    assert_near(desk_settle(scene), 0.5, 0);
    assert_int_equal(stage_status(scene).bus_count, 7);
}

static void a_parent_and_its_child_change_places_without_a_click(void **state) {
    stage *scene = *state;
    bell_bus_options buses[] = {desk_describe("a", NULL), desk_describe("b", "a")};
    buses[0].volume = 0.5f;
    assert_ok(replace(scene, buses));
    desk_hum(scene, desk_find(scene, "b"));
    assert_near(desk_settle(scene), 0.5, 0);
    buses[0].parent = "b";
    buses[1].parent = NULL;
    assert_ok(replace(scene, buses));
    assert_near(desk_settle(scene), 1, 0);
    assert_at_most(stage_step(scene, LEFT, 0, scene->frame_count), 1.01 / SMOOTH_FRAMES);
}

// A graph whose output is 0.5, and a description that would change most of it.
typedef struct rebuild {
    bell_effect_options effects[3];
    bell_send sends[2];
    bell_bus_options buses[3];
} rebuild;

static void set_up_rebuild(stage *scene, rebuild *plan) {
    const bell_bus kept = desk_add(scene, "kept", desk_add(scene, "dropped", bell_sfx_bus));
    const bell_effect_options half = desk_gain("level", 0.5f);
    assert_ok(bell_bus_add_effect(scene->engine, kept, &half, NULL));
    desk_hum(scene, kept);
    stage_run(scene, TICK);
    *plan = (rebuild){
        {desk_gain("level", 0.25f), desk_gain(NULL, 3), bell_effect_defaults(BELL_EFFECT_COMPRESSOR)},
        {{"fresh", 1, false}, {"ui", 1, true}},
        {desk_describe("kept", "music"), desk_describe("fresh", NULL), desk_describe("voice", NULL)}};
    plan->effects[2].side_chain = "fresh";
    for (int i = 0; i < 3; i++) {
        plan->buses[i].effects = &plan->effects[i];
        plan->buses[i].effect_count = 1;
    }
    plan->buses[0].sends = plan->sends;
    plan->buses[0].send_count = 2;
}

static void assert_not_rebuilt(stage *scene) {
    bell_bus bus;
    assert_result(bell_bus_find(scene->engine, "fresh", &bus), BELL_ERROR_NOT_FOUND);
    assert_int_equal(desk_info(scene, desk_find(scene, "kept")).parent.id, desk_find(scene, "dropped").id);
    stage_run(scene, TICK);
    desk_assert_line(scene, 0, scene->frame_count - 1, 0.5, 0.5);
}

static void a_bad_description_is_refused_by_name_and_changes_nothing(void **state) {
    stage *scene = *state;
    rebuild plan;
    set_up_rebuild(scene, &plan);
    const rebuild good = plan;
#define assert_spoiled_by(change, code, part)                                                                \
    do {                                                                                                     \
        change;                                                                                              \
        assert_desk_refuses(scene, replace(scene, plan.buses), code, part);                                  \
        assert_not_rebuilt(scene);                                                                           \
        plan = good;                                                                                         \
    } while (0)
    assert_spoiled_by(plan.buses[2].name = "fresh", BELL_ERROR_EXISTS, "\"fresh\" is described twice");
    assert_spoiled_by(plan.buses[2].name = NULL, BELL_ERROR_ARGUMENT, "name");
    assert_spoiled_by(plan.buses[2].size = 3, BELL_ERROR_ARGUMENT, "bell_bus_options");
    assert_spoiled_by(plan.buses[1].parent = "dropped", BELL_ERROR_NOT_FOUND,
                      "\"fresh\": its parent is \"dropped");
    assert_spoiled_by(plan.buses[1].parent = "kept", BELL_ERROR_CYCLE, "\"kept\" would be fed by \"fresh\"");
    assert_spoiled_by(plan.buses[2] = desk_describe("master", "ui"), BELL_ERROR_CYCLE, "\"master\"");
    assert_spoiled_by(plan.buses[2].trim = NAN, BELL_ERROR_ARGUMENT, "bus \"voice\": trim");
    assert_spoiled_by(plan.buses[0].send_count = 65, BELL_ERROR_LIMIT, "65 sends");
    assert_spoiled_by(plan.buses[0].sends = NULL, BELL_ERROR_ARGUMENT, "sends is NULL");
    assert_spoiled_by(plan.sends[1].to = "frehs", BELL_ERROR_NOT_FOUND, "the nearest is \"fresh\"");
    assert_spoiled_by(plan.sends[1].to = "fresh", BELL_ERROR_EXISTS, "two sends to \"fresh\"");
    assert_spoiled_by(plan.sends[1].gain = -1, BELL_ERROR_ARGUMENT, "gain");
    assert_spoiled_by(plan.effects[2].side_chain = "dropped", BELL_ERROR_NOT_FOUND, "\"dropped\"");
    assert_spoiled_by(plan.effects[2].ratio = 0, BELL_ERROR_ARGUMENT, "ratio");
    assert_spoiled_by(plan.buses[0].name = "other", BELL_ERROR_IN_USE, "\"kept\" cannot be removed");
}

static void a_replacement_is_all_or_nothing_when_memory_runs_out(void **state) {
    (void)state;
    size_t refusal_count = 0;
    for (bell_result result = BELL_ERROR_MEMORY; result != BELL_OK; refusal_count++) {
        stage *scene = stage_open();
        rebuild plan;
        set_up_rebuild(scene, &plan);
        scene->memory.refuse_number = scene->memory.allocation_count + refusal_count + 1;
        result = replace(scene, plan.buses);
        scene->memory.refuse_number = 0;
        if (result != BELL_OK) {
            assert_result(result, BELL_ERROR_MEMORY);
            assert_not_rebuilt(scene);
            assert_ok(replace(scene, plan.buses));
        }
        assert_near(desk_settle(scene), 0.25 * (1 + 3 + 1), 1e-6);
        stage_close(scene);
    }
    assert_at_least(refusal_count, 20);
}

static void a_full_graph_can_be_replaced_by_another(void **state) {
    stage *scene = *state;
    enum {
        COUNT = BELL_MAX_BUSES - 5
    };
    static char names[COUNT + 1][16];
    static bell_bus_options buses[COUNT + 1];
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i <= COUNT; i++) {
            snprintf(names[i], sizeof names[i], "%c%d", 'a' + round, i);
            buses[i] = desk_describe(names[i], i + 1 < COUNT ? names[i + 1] : NULL);
        }
        assert_desk_refuses(scene, replace(scene, buses), BELL_ERROR_LIMIT, "1025 buses");
        assert_ok(bell_buses_replace(scene->engine, buses, COUNT));
        stage_update(scene);
    }
    desk_hum(scene, desk_find(scene, "b0"));
    assert_near(desk_settle(scene), 1, 0);
}

static const char *const random_names[] = {"master", "sfx", "music", "a", "b", "c", "d"};

static const char *random_name(random_source *random) {
    return random_names[bell_random_below(random, COUNT_OF(random_names))];
}

static bell_result describe_at_random(stage *scene, random_source *random) {
    bell_bus_options buses[3];
    bell_send sends[3];
    for (int i = 0; i < 3; i++) {
        buses[i] =
            desk_describe(random_name(random), bell_random_below(random, 2) ? random_name(random) : NULL);
        sends[i] = (bell_send){random_name(random), 0.25f, bell_random_below(random, 2)};
        buses[i].sends = &sends[i];
        buses[i].send_count = bell_random_below(random, 2);
        buses[i].trim = bell_random_between(random, 0.5f, 1);
    }
    return bell_random_below(random, 2) ? replace(scene, buses) : bell_buses_merge(scene->engine, buses, 3);
}

// Most of these are refused, which is part of the test.
static bell_result edit_at_random(stage *scene, random_source *random) {
    bell_engine *engine = scene->engine;
    bell_bus bus, other;
    (void)bell_bus_find(engine, random_name(random), &bus);
    (void)bell_bus_find(engine, random_name(random), &other);
    const float seconds = bell_random_between(random, BELL_SMOOTH, 0.04f);
    const float gain = bell_random_between(random, 0.3f, 1);
    switch (bell_random_below(random, 9)) {
    case 0:
        return bell_bus_create(engine, random_name(random), bus, NULL);
    case 1:
        return bell_bus_remove(engine, bus);
    case 2:
        return bell_bus_set_parent(engine, bus, other, seconds);
    case 3:
    case 4:
        return bell_bus_set_send(engine, bus, other, gain / 2, bell_random_below(random, 2), seconds);
    case 5:
    case 6:
        return bell_bus_remove_send(engine, bus, other, seconds);
    case 7:
        return bell_bus_set_volume(engine, bus, gain, seconds);
    default:
        return describe_at_random(scene, random);
    }
}

// With a callback the queue fills while nothing renders, so edits also pile up unsent.
static void random_edits_never_click_and_end_as_the_getters_say(void **state) {
    (void)state;
    uint32_t accepted_count = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        random_source random = {seed};
        bell_engine_options options = stage_defaults();
        options.output = seed % 2 ? BELL_OUTPUT_CALLBACK : BELL_OUTPUT_OFFLINE;
        options.limiter = BELL_LIMITER_OFF;
        stage *scene = stage_open_with(options);
        desk_hum(scene, bell_sfx_bus);
        desk_hum(scene, bell_music_bus);
        stage_run(scene, TICK);
        for (int round = 0; round < 10; round++) {
            for (int edit = 0; edit < 60; edit++) {
                accepted_count += edit_at_random(scene, &random) == BELL_OK;
                if (bell_random_below(&random, 2))
                    stage_update(scene);
                if (round % 2 && !bell_random_below(&random, 4))
                    stage_render(scene, 128 * bell_random_below(&random, 4));
            }
            stage_run(scene, 4 * TICK);
            assert_near(desk_settle(scene),
                        desk_gain_from(scene, bell_sfx_bus) + desk_gain_from(scene, bell_music_bus), 1e-5);
        }
        assert_at_most(stage_step(scene, LEFT, 0, scene->frame_count),
                       4 * stage_peak(scene, LEFT, 0, scene->frame_count) / SMOOTH_FRAMES);
        stage_close(scene);
    }
    assert_at_least(accepted_count, 2000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_description_in_any_order_is_exact_from_the_first_frame),
        stage_test(a_fade_that_comes_with_a_description_starts_from_it),
        stage_test(explicit_volume_and_mute_survive_and_the_rest_follows),
        stage_test(a_merge_leaves_other_buses_alone),
        stage_test(an_effect_that_stays_keeps_its_handle_and_its_tail),
        stage_test(a_replacement_crossfades_from_the_buses_that_it_removes),
        stage_test(a_parent_and_its_child_change_places_without_a_click),
        stage_test(a_bad_description_is_refused_by_name_and_changes_nothing),
        cmocka_unit_test(a_replacement_is_all_or_nothing_when_memory_runs_out),
        stage_test(a_full_graph_can_be_replaced_by_another),
        cmocka_unit_test(random_edits_never_click_and_end_as_the_getters_say),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
