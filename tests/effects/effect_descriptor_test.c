// What every descriptor must get right, so that the rest of the engine can take it on trust.
#include "effects/descriptor.h"
#include "support/test.h"

static void every_table_starts_with_the_mix_and_fits_the_limits(void **state) {
    (void)state;
    assert_in_range(bell_effect_type_count(), 1, 64); // bell_parameter_info has a bit for each.
    for (uint32_t type = 0; type < bell_effect_type_count(); type++) {
        const effect_descriptor *descriptor = bell_effect_descriptor(type);
        assert_non_null(descriptor);
        assert_non_null(descriptor->process);
        assert_in_range(descriptor->parameter_count, 3, MAX_EFFECT_PARAMETERS);
        for (uint32_t row = BELL_PARAMETER_WET; row <= BELL_PARAMETER_BYPASS; row++)
            assert_int_equal(descriptor->parameters[row].id, row);
        for (uint32_t other = 0; other < type; other++)
            assert_string_not_equal(descriptor->name, bell_effect_type_name(other));
    }
}

static void every_row_agrees_with_the_public_description(void **state) {
    (void)state;
    for (uint32_t type = 0; type < bell_effect_type_count(); type++)
        EACH_PARAMETER (row, bell_effect_descriptor(type)) {
            if (!row->field.name) {
                assert_true(bell_effect_descriptor(type)->runs_game_code);
                continue;
            }
            assert_in_range(row->id, 0, MAX_PARAMETER_IDS - 1);
            assert_ptr_equal(bell_effect_parameter(type, row->id), row);
            const bell_parameter_info *info = bell_parameter_describe(row->id);
            assert_non_null(info);
            assert_string_equal(info->name, row->field.name);
            assert_int_equal(info->offset, row->field.offset);
            assert_int_equal(info->count_offset, row->field.count_offset);
            assert_true(info->types >> type & 1);
            // Dials and banks check a value against the public range, whatever the type.
            if (info->low != (float)row->field.low || info->high != (float)row->field.high)
                fail_msg("%s has another range in %s than in other types. Give it a parameter of its own.",
                         info->name, bell_effect_type_name(type));
        }
}

static void what_glides_is_a_float_with_its_default_in_range(void **state) {
    (void)state;
    for (uint32_t type = 0; type < bell_effect_type_count(); type++) {
        const bell_effect_options defaults = bell_effect_defaults(type);
        EACH_PARAMETER (row, bell_effect_descriptor(type)) {
            assert_true(row->field.type == OPTION_FLOAT || !(row->glides || row->limit));
            assert_true(!row->limit || !bell_effect_parameter(type, row->limit)->glides);
            if (row->field.type != OPTION_FLOAT)
                continue;
            assert_true(row->field.low <= row->field.initial && row->field.initial <= row->field.high);
            assert_near(bell_effect_number(&defaults, row->id), (float)row->field.initial, 0);
        }
    }
}

static void options_stay_usable_when_only_their_type_is_changed(void **state) {
    (void)state;
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_LOWSHELF);
    assert_near(options.q, 1, 0);
    assert_near(options.release_seconds, 0.25, 0);
    assert_near(options.pre_delay_seconds, 0, 0);
    for (options.type = 0; options.type < bell_effect_type_count(); options.type++) {
        bool needs_more = bell_effect_descriptor(options.type)->runs_game_code;
        EACH_PARAMETER (row, bell_effect_descriptor(options.type))
            needs_more |= bell_option_is_array(&row->field);
        assert_result(bell_effect_check(&options, NULL), needs_more ? BELL_ERROR_ARGUMENT : BELL_OK);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_table_starts_with_the_mix_and_fits_the_limits),
        cmocka_unit_test(every_row_agrees_with_the_public_description),
        cmocka_unit_test(what_glides_is_a_float_with_its_default_in_range),
        cmocka_unit_test(options_stay_usable_when_only_their_type_is_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
