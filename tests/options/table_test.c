// The tables of options describe the public structs whole, and give their defaults and their checks.
#include "options/tables.h"
#include "support/temp_folder.h"
#include "support/test.h"

#include <bellcote/bellcote.h>

#include <stdio.h>

#define HEADERS TEST_DATA "/../../include/bellcote"

// Room for any options struct.
typedef struct any_options {
    _Alignas(8) char bytes[512];
} any_options;

// Public structs have no padding, so a byte that no row has is a member that no row has.
static void every_member_has_one_row(void **state) {
    (void)state;
    for (const option_table *const *table = bell_option_tables; *table; table++) {
        any_options row_counts = {{1, 1, 1, 1}}; // For `size`.
        const size_t byte_count = (*table)->byte_count;
        const char *type = (*table)->type;
        assert_at_most(byte_count, sizeof row_counts);
        EACH_OPTION (row, *table)
            for (size_t i = 0; i < row->byte_count; i++)
                row_counts.bytes[row->offset + i]++;
        for (size_t i = 0; i < byte_count; i++)
            if (row_counts.bytes[i] != 1)
                fail_msg("The member at byte %zu of %s has %d rows in src/options/tables.", i, type,
                         row_counts.bytes[i]);
    }
}

static bool has_table(const char *type) {
    for (const option_table *const *table = bell_option_tables; *table; table++)
        if (strcmp((*table)->type, type) == 0)
            return true;
    return strcmp(type, "bell_effect_options") == 0; // Each type of effect has rows of its own.
}

static void check_header(const char *name, void *struct_count) {
    FILE *header = file_open(path_join(HEADERS, name).text, "r");
    assert_non_null(header);
    for (char line[256], type[64], function[64]; fgets(line, sizeof line, header);) {
        if (sscanf(line, "static inline %63s %63s", type, function) != 2 || !strstr(function, "_defaults("))
            continue;
        ++*(size_t *)struct_count;
        if (!has_table(type))
            fail_msg("%s is not among the tables in src/options/tables/all.c.", type);
    }
    fclose(header);
}

static void every_struct_with_defaults_has_a_table(void **state) {
    (void)state;
    size_t struct_count = 0, table_count = 0;
    assert_true(folder_list(HEADERS, check_header, &struct_count));
    while (bell_option_tables[table_count])
        table_count++;
    assert_int_equal(struct_count, table_count + 1);
}

static void every_number_has_a_range_and_the_defaults_pass(void **state) {
    (void)state;
    for (const option_table *const *table = bell_option_tables; *table; table++) {
        any_options options;
        bell_options_fill(*table, &options, (*table)->byte_count);
        assert_ok(bell_options_check(*table, &options, NULL));
        EACH_OPTION (row, *table) {
            const bool needs_range = (bell_option_is_number(row) || row->type == OPTION_VECTOR) &&
                                     !row->choices && row->form != OPTION_FLAG &&
                                     row->form != OPTION_RESERVED;
            if (needs_range && !(row->low < row->high))
                fail_msg("%s of %s has no range.", row->member, (*table)->type);
        }
    }
}

static void an_older_struct_gets_the_defaults_that_fit_and_no_more(void **state) {
    (void)state;
    const size_t older_size = offsetof(bell_tap_options, band_count);
    bell_tap_options options;
    memset(&options, 0x55, sizeof options);
    bell_options_fill(&bell_tap_table, &options, older_size);
    assert_int_equal(options.size, older_size);
    assert_int_equal(options.window_frames, 2048);
    assert_int_equal(options.measure_loudness, false);
    assert_int_equal(options.band_count, 0x55555555);

    bell_tap_options whole;
    options.window_frames = 64;
    assert_ok(bell_options_read(&bell_tap_table, &whole, &options, NULL));
    assert_int_equal(whole.size, sizeof whole);
    assert_int_equal(whole.window_frames, 64);
    assert_int_equal(whole.band_count, 32);
}

static void a_default_outside_the_range_is_allowed_but_its_neighbours_are_not(void **state) {
    (void)state;
    bell_cue_options options = bell_cue_defaults();
    bell_error error;
    assert_near(options.cooldown_seconds, BELL_INHERIT, 0);
    assert_ok(bell_options_check(&bell_cue_table, &options, &error));
    options.cooldown_seconds = -0.5f;
    assert_result(bell_options_check(&bell_cue_table, &options, &error), BELL_ERROR_ARGUMENT);
    assert_string_equal(error.message, "cooldown_seconds is -0.5, but must be from 0 to 3600");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_member_has_one_row),
        cmocka_unit_test(every_struct_with_defaults_has_a_table),
        cmocka_unit_test(every_number_has_a_range_and_the_defaults_pass),
        cmocka_unit_test(an_older_struct_gets_the_defaults_that_fit_and_no_more),
        cmocka_unit_test(a_default_outside_the_range_is_allowed_but_its_neighbours_are_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
