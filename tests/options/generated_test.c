// The files that are made from the tables of options are up to date.
// Needs: JSON
#include "options/tables.h"
#include "support/program.h"
#include "support/temp_folder.h"
#include "support/test.h"

#define DOCS TEST_DATA "/../../docs/"

static void assert_prints(const char *generator, const char *file) {
    const program_result result = run_program("sh", "-c", "\"$0\" | cmp - \"$1\"", generator, file);
    if (result.exit_code != 0)
        fail_msg("%s%sRun: make generate", result.output, result.errors);
}

static void the_schema_has_the_fields_that_the_loader_reads(void **state) {
    (void)state;
    assert_prints(TEST_PROGRAMS "/tools/make_bank_schema", DOCS "bank.schema.json");
}

static void the_list_of_options_has_the_rows_of_the_tables(void **state) {
    (void)state;
    assert_prints(TEST_PROGRAMS "/tools/make_options_json", DOCS "options.json");
}

static void the_parameters_are_described_as_the_effects_have_them(void **state) {
    (void)state;
    assert_prints(TEST_PROGRAMS "/tools/make_parameter_info",
                  TEST_DATA "/../../src/effects/parameter_info.c");
}

// A row that is a handle, a path, a list or an object has no field until src/documents gives it a rule.
static void every_name_in_json_that_a_row_has_is_in_the_schema(void **state) {
    (void)state;
    const file_content schema = file_read(DOCS "bank.schema.json");
    for (const option_table *const *table = bell_option_tables; *table; table++) {
        EACH_OPTION (row, *table) {
            char property[64];
            snprintf(property, sizeof property, "  \"%s\": {\"", row->name ? row->name : "");
            if (row->name && !strstr((const char *)schema.bytes, property))
                fail_msg("No bank or scene has the field \"%s\" of %s.", row->name, (*table)->type);
        }
    }
    free(schema.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_schema_has_the_fields_that_the_loader_reads),
        cmocka_unit_test(the_list_of_options_has_the_rows_of_the_tables),
        cmocka_unit_test(the_parameters_are_described_as_the_effects_have_them),
        cmocka_unit_test(every_name_in_json_that_a_row_has_is_in_the_schema),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
