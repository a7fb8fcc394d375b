// Dials on settings, in banks and scenes.
// Needs: JSON
#include "support/scene_rig.h"

#define BUSES(volume)                                                                                        \
    "'buses': {'hall': {}, 'room': {'volume': " volume ", 'sends': [{'to': 'hall', 'gain': 0}]}}"
#define TO(output) ", 'curve': [[0, 0], [1, " output "]]}"

static void a_scene_drives_each_level_of_a_bus(void **state) {
    stage *scene = render_fields(
        *state,
        "'seconds': 0.5, " BUSES(
            "1") ", 'dials': {'x': {'value': 1, 'drives': ["
                 "{'bus_volume': 'room'" TO("0.5") ", {'bus_trim': 'room'" TO(
                     "0.25") ", {'bus_wet': 'room'" TO("0.75") ","
                                                               "{'bus_dry': 'room'" TO(
                                                                   "2") ", {'send': 'hall', 'bus': "
                                                                        "'room'" TO("4") "]}},"
                                                                                         "'timeline': "
                                                                                         "[{'at': 0, "
                                                                                         "'play': "
                                                                                         "'half', 'bus': "
                                                                                         "'room'}, "
                                                                                         "{'at': 0.2, "
                                                                                         "'set_dial': "
                                                                                         "'x', 'value': "
                                                                                         "0.5}]");
    assert_near(stage_at(scene, 0, LEFT), 0.5 * 0.25 * (0.75 + 2) * 0.5 * (1 + 4), 0);
    assert_near(stage_at(scene, 20000, LEFT), 0.5 * 0.125 * (0.375 + 1) * 0.25 * (1 + 2), 0);
    stage_close(scene);
}

#define BANK(volume, mood, drives)                                                                           \
    "{'version': 1, " BUSES(volume) ", 'snapshots': {'mood': {'buses': {'master': {'volume': 0" mood "}}}}," \
                                    "'dials': {'x': {'value': 1, 'drives': [" drives "]}}}"
#define DRIVES "{'bus_volume': 'room'" TO("0.5") ", {'snapshot': 'mood'" TO("0.5")

static void assert_level(stage *scene, uint32_t from, double level, double tolerance) {
    for (uint32_t frame = stage_run(scene, 4 * TICK) + from; frame < scene->frame_count; frame++)
        assert_near(stage_at(scene, frame, LEFT), level, tolerance);
}

static void a_reload_changes_the_banks_values_beneath_a_dial(void **state) {
    stage *scene = stage_open();
    bell_engine *engine = scene->engine;
    bell_bank bank;
    assert_ok(bell_bank_load(engine, write_json(*state, "b.json", BANK("1", "", DRIVES)).text, NULL, &bank));
    assert_ok(bell_voice_set_bus(engine, stage_loop(scene, stage_constant(scene, 1, 100)),
                                 bell_kit_find_bus(engine, "room"), 0));
    assert_level(scene, 0, 0.25, 0);

    // The bus, the snapshot and the dial all change, and none of it is heard.
    write_json(*state, "b.json", BANK("0.75", ", 'wet': 1", DRIVES ", {'key_gain': 'k'" TO("1")));
    assert_ok(bell_bank_reload(engine, bank));
    assert_level(scene, 0, 0.25, 1e-6);

    write_json(*state, "b.json", BANK("0.75", "", "{'send': 'ui', 'bus': 'room'" TO("1")));
    assert_result(bell_bank_reload(engine, bank), BELL_ERROR_NOT_FOUND);
    assert_contains(bell_last_error(engine)->message, "unknown send \"ui\"");
    write_json(*state, "b.json", BANK("0.75", "", "{'send': 'hall'" TO("1")));
    assert_result(bell_bank_reload(engine, bank), BELL_ERROR_FORMAT);
    assert_contains(bell_last_error(engine)->message, "needs the \"bus\"");
    assert_level(scene, 0, 0.25, 0);

    write_json(*state, "b.json", BANK("0.75", "", ""));
    assert_ok(bell_bank_reload(engine, bank));
    assert_level(scene, 2 * TICK, 0.75, 0);
    stage_close(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_folder_test(a_scene_drives_each_level_of_a_bus),
        temp_folder_test(a_reload_changes_the_banks_values_beneath_a_dial),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
