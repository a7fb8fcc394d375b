// The files that are made from the tables of options are up to date.
// Needs: JSON
#include "support/program.h"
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_schema_has_the_fields_that_the_loader_reads),
        cmocka_unit_test(the_list_of_options_has_the_rows_of_the_tables),
        cmocka_unit_test(the_parameters_are_described_as_the_effects_have_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
