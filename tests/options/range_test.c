// Every public call that takes options holds them to their table.
#include "options/tables.h"

#include "base/random.h"
#include "support/stage.h"
#include "support/test.h"

#include <bellcote/bellcote.h>

typedef union any_options {
    bell_engine_options engine;
    bell_play_options play;
    bell_cue_options cue;
    bell_listener listener;
    bell_profile profile;
    bell_clip_options clip;
    bell_push_options push;
    bell_bus_options bus;
    bell_snapshot_options snapshot;
    bell_tap_options tap;
    bell_layer layer;
    bell_recipe recipe;
    bell_decoder_options decoder;
    bell_http_options http;
    bell_capture_options capture;
    bell_replay_options replay;
    bell_bank_options bank;
    bell_scene_options scene;
    bell_track_options track;
    bell_transition transition;
    bell_music_options music;
    bell_dial_options dial;
    bell_node_options node;
    bell_region_options region;
    bell_entity_options entity;
    bell_footsteps_options footsteps;
    bell_step_options step;
    bell_dialogue_options dialogue;
    bell_line_options line;
    bell_say_options say;
    bell_take_options take;
} any_options;

// Gives options to a public call that takes them. Any failure is left as the engine's last error.
static bell_result submit(bell_engine *engine, const option_table *table, any_options *options) {
    bell_error *error = bell_kit_error(engine);
    if (table == &bell_engine_table)
        return bell_open(&options->engine, &(bell_engine *){NULL}, error);
    if (table == &bell_play_table)
        return bell_play(engine, (bell_clip){0}, &options->play, NULL);
    if (table == &bell_cue_table)
        return bell_cue_declare(engine, "cue", &options->cue);
    if (table == &bell_listener_table)
        return bell_set_listener(engine, &options->listener);
    if (table == &bell_profile_table)
        return bell_set_default_profile(engine, &options->profile);
    if (table == &bell_clip_table)
        return bell_clip_load(engine, "missing.wav", &options->clip, &(bell_clip){0});
    if (table == &bell_push_table)
        return bell_push_create(engine, &options->push, &(bell_clip){0});
    if (table == &bell_bus_table) {
        options->bus.name = options->bus.name ? options->bus.name : "bus";
        return bell_buses_merge(engine, &options->bus, 1);
    }
    if (table == &bell_snapshot_table)
        return bell_snapshot_create(engine, &options->snapshot, NULL);
    if (table == &bell_tap_table)
        return bell_bus_add_tap(engine, bell_master_bus, &options->tap, &(bell_tap){0});
    if (table == &bell_layer_table) {
        const bell_recipe recipe = bell_recipe_of(&options->layer, 1);
        return bell_recipe_measure(&recipe, BELL_RECIPE_ONE_SHOT, NULL, error);
    }
    if (table == &bell_recipe_table)
        return bell_recipe_measure(&options->recipe, BELL_RECIPE_ONE_SHOT, NULL, error);
    if (table == &bell_decoder_table)
        return bell_decoder_open("missing.wav", &options->decoder, &(bell_decoder *){NULL}, error);
    if (table == &bell_http_table)
        return bell_enable_http(engine, &options->http);
    if (table == &bell_capture_table)
        return bell_capture_start(engine, NULL, &options->capture);
    if (table == &bell_replay_table)
        return bell_replay_open("missing.capture", &options->replay, &(bell_replay *){NULL}, error);
    if (table == &bell_bank_table)
        return bell_bank_load(engine, "missing.json", &options->bank, NULL);
    if (table == &bell_scene_table)
        return bell_scene_open("missing.json", &options->scene, &(bell_scene *){NULL}, error);
    if (table == &bell_track_table)
        return bell_track_declare(engine, "track", &options->track);
    if (table == &bell_transition_table) {
        bell_track_options track = bell_track_defaults();
        track.source = "missing.wav";
        track.transitions = &options->transition;
        track.transition_count = 1;
        return bell_track_declare(engine, "track", &track);
    }
    if (table == &bell_music_table)
        return bell_music_play(engine, NULL, "missing.wav", &options->music);
    if (table == &bell_node_table) {
        bell_cue_options cue = bell_cue_defaults();
        cue.sound = &options->node;
        return bell_cue_check(&cue, error);
    }
    if (table == &bell_dial_table)
        return bell_dial_declare(engine, "dial", &options->dial);
    if (table == &bell_region_table)
        return bell_region_check(&options->region, error);
    if (table == &bell_entity_table)
        return bell_entity_attach(engine, 1, &options->entity);
    if (table == &bell_footsteps_table)
        return bell_footsteps_declare(engine, &options->footsteps);
    if (table == &bell_dialogue_table)
        return bell_dialogue_declare(engine, &options->dialogue);
    if (table == &bell_line_table)
        return bell_line_declare(engine, "line", &options->line);
    if (table == &bell_say_table) {
        assert_ok(bell_line_declare(engine, "line", NULL));
        return bell_say(engine, "line", &options->say, NULL);
    }
    if (table == &bell_take_table)
        return bell_takes_load(engine, &options->take);
    if (table != &bell_step_table)
        fail_msg("No call here takes %s.", table->type);
    return bell_footsteps_play(engine, (bell_vec3){0}, &options->step, NULL);
}

static bool fits(const option *row, double value) {
    if (row->type == OPTION_SIGNED)
        return value >= INT32_MIN && value <= INT32_MAX;
    if (row->type == OPTION_UNSIGNED)
        return value >= 0 && value < (row->byte_count == sizeof(uint32_t) ? 0x1p32 : 0x1p64);
    return true;
}

// Stores a number, or the last part of a vector.
static void store(const option *row, any_options *options, double value) {
    if (row->type == OPTION_VECTOR)
        memcpy((char *)options + row->offset + 2 * sizeof(float), &(float){(float)value}, sizeof(float));
    else
        bell_option_set(row, options, value);
}

static bool has_range(const option *row) {
    return (bell_option_is_number(row) || row->type == OPTION_VECTOR) && row->form != OPTION_FLAG &&
           row->form != OPTION_COUNT;
}

static void assert_refused(bell_engine *engine, const option_table *table, const option *row, double value) {
    any_options options;
    if (!fits(row, value) || value == row->initial)
        return;
    bell_options_fill(table, &options, table->byte_count);
    store(row, &options, value);
    const bell_result result = submit(engine, table, &options);
    if (result != BELL_ERROR_ARGUMENT || !strstr(bell_last_error(engine)->message, row->member))
        fail_msg("%s of %s at %g gave %s: %s", row->member, table->type, value, bell_result_name(result),
                 bell_last_error(engine)->message);
}

static void a_value_outside_its_range_is_refused_by_name(void **state) {
    (void)state;
    stage *scene = stage_open();
    for (const option_table *const *table = bell_option_tables; *table; table++) {
        EACH_OPTION (row, *table) {
            if (!has_range(row))
                continue;
            assert_refused(scene->engine, *table, row, row->low - fabs(row->low) - 2);
            assert_refused(scene->engine, *table, row, 2 * row->high + 1);
            assert_refused(scene->engine, *table, row, NAN);
        }
    }
    stage_close(scene);
}

static bell_result check_unrolled(const option_table *table, const any_options *options) {
    if (table == &bell_play_table)
        return bell_play_options_check_ranges(&options->play, NULL);
    if (table == &bell_entity_table)
        return bell_entity_options_check_ranges(&options->entity, NULL);
    return table == &bell_profile_table ? bell_profile_check_ranges(&options->profile, NULL)
                                        : bell_listener_check_ranges(&options->listener, NULL);
}

static void assert_same_verdict(const option_table *table, const any_options *options) {
    assert_result(check_unrolled(table, options), bell_options_check(table, options, NULL));
}

static void the_unrolled_checks_agree_with_the_general_one(void **state) {
    (void)state;
    const option_table *const tables[] = {&bell_play_table, &bell_entity_table, &bell_profile_table,
                                          &bell_listener_table};
    random_source random = {1};
    for (size_t t = 0; t < sizeof tables / sizeof(void *); t++) {
        EACH_OPTION (row, tables[t]) {
            const float low = (float)row->low, high = (float)row->high;
            const double edges[] = {row->low,
                                    row->high,
                                    nextafterf(low, -INFINITY),
                                    nextafterf(high, INFINITY),
                                    row->low - 1,
                                    row->high + 1,
                                    -0.0,
                                    -1,
                                    INFINITY,
                                    -INFINITY,
                                    NAN,
                                    -NAN};
            any_options options;
            bell_options_fill(tables[t], &options, tables[t]->byte_count);
            for (size_t i = 0; has_range(row) && i < sizeof edges / sizeof *edges; i++) {
                if (fits(row, edges[i]))
                    store(row, &options, edges[i]);
                assert_same_verdict(tables[t], &options);
            }
            for (int i = 0; has_range(row) && i < 500; i++) {
                const uint32_t bits = (uint32_t)bell_random_bits(&random);
                bell_options_fill(tables[t], &options, tables[t]->byte_count);
                memcpy((char *)&options + row->offset + i % (row->byte_count / 4) * sizeof bits, &bits,
                       sizeof bits);
                assert_same_verdict(tables[t], &options);
            }
        }
    }
}

#define ASSERT_SAME_DEFAULTS(member, type)                                                                   \
    memset(&unrolled, 0x55, sizeof unrolled);                                                                \
    type##_init(&unrolled.member, sizeof(type));                                                             \
    bell_options_fill(&bell_##member##_table, &general, sizeof(type));                                       \
    assert_memory_equal(&unrolled, &general, sizeof(type))

static void the_unrolled_defaults_are_the_general_ones(void **state) {
    (void)state;
    any_options unrolled, general;
    ASSERT_SAME_DEFAULTS(play, bell_play_options);
    ASSERT_SAME_DEFAULTS(entity, bell_entity_options);
    ASSERT_SAME_DEFAULTS(profile, bell_profile);
    ASSERT_SAME_DEFAULTS(listener, bell_listener);
}

static void text_is_held_to_its_length(void **state) {
    (void)state;
    char key[257] = "";
    bell_error error;
    bell_play_options options = bell_play_defaults();
    options.key = key;
    assert_result(bell_play_options_check_ranges(&options, &error), BELL_ERROR_ARGUMENT);
    memset(key, 'k', 255);
    assert_ok(bell_play_options_check_ranges(&options, &error));
    key[255] = 'k';
    assert_result(bell_play_options_check_ranges(&options, &error), BELL_ERROR_ARGUMENT);
    assert_string_equal(error.message, "key has 256 bytes, but must have from 1 to 255");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_outside_its_range_is_refused_by_name),
        cmocka_unit_test(the_unrolled_checks_agree_with_the_general_one),
        cmocka_unit_test(the_unrolled_defaults_are_the_general_ones),
        cmocka_unit_test(text_is_held_to_its_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
