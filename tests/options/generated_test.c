// The files that are made from the tables of options are up to date.
// Needs: JSON
#include "options/tables.h"
#include "support/program.h"
#include "support/temp_folder.h"
#include "support/test.h"

#define DOCS TEST_DATA "/../../docs/"

static void assert_prints(const char *folder, const char *generator, const char *file) {
    const test_path path = path_join(folder, "printed");
    const program_result result =
        program_finish(program_start_into(file_open(path.text, "w+b"), (const char *[]){generator, NULL}));
    const file_content printed = file_read(path.text), kept = file_read(file);
    if (result.exit_code != 0 || printed.byte_count != kept.byte_count ||
        memcmp(printed.bytes, kept.bytes, kept.byte_count) != 0)
        fail_msg("%s%s is not what %s prints. Run: make generate", result.errors, file, generator);
    free(printed.bytes);
    free(kept.bytes);
}

static void the_schema_has_the_fields_that_the_loader_reads(void **state) {
    assert_prints(*state, TEST_PROGRAMS "/tools/make_bank_schema", DOCS "bank.schema.json");
}

static void the_list_of_options_has_the_rows_of_the_tables(void **state) {
    assert_prints(*state, TEST_PROGRAMS "/tools/make_options_json", DOCS "options.json");
}

static void the_parameters_are_described_as_the_effects_have_them(void **state) {
    assert_prints(*state, TEST_PROGRAMS "/tools/make_parameter_info",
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
        temp_folder_test(the_schema_has_the_fields_that_the_loader_reads),
        temp_folder_test(the_list_of_options_has_the_rows_of_the_tables),
        temp_folder_test(the_parameters_are_described_as_the_effects_have_them),
        cmocka_unit_test(every_name_in_json_that_a_row_has_is_in_the_schema),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
