// Reading JSON through the value interface.
// Needs: JSON
#include "support/test.h"

#include <bellcote/value.h>

static bell_document *parse(const char *text) {
    bell_document *document;
    assert_ok(bell_document_parse(text, strlen(text), &document, NULL));
    return document;
}

static void every_kind_of_value_reads_back(void **state) {
    (void)state;
    bell_document *document = parse("\xEF\xBB\xBF{\"a\": [1, -2.5e3, 99999999999999999999],\r\n\t"
                                    "\"\\u00df\": \"x\\\\y\", \"on\": true, \"no\": null}");
    const bell_value *root = bell_document_get_root(document), *list = bell_value_get_field(root, "a");
    assert_int_equal(bell_value_get_count(list), 3);
    assert_near(bell_value_get_number(bell_value_get_item(list, 1)), -2500, 0);
    assert_near(bell_value_get_number(bell_value_get_item(list, 2)), 1e20, 0);
    assert_string_equal(bell_value_get_string(bell_value_get_field(root, "\xC3\x9F")), "x\\y");
    assert_true(bell_value_get_flag(bell_value_get_field(root, "on")));
    assert_int_equal(bell_value_get_type(bell_value_get_field(root, "no")), BELL_VALUE_NULL);
    uint32_t name_count = 0;
    for (const char *name = NULL; (name = bell_value_next_name(root, name)); name_count++)
        assert_non_null(bell_value_get_field(root, name));
    assert_int_equal(name_count, 4);
    bell_document_close(document);
}

static void look_ups_chain_through_what_is_missing_or_of_another_type(void **state) {
    (void)state;
    bell_document *document = parse("{\"a\": 1}");
    const bell_value *number = bell_value_get_field(bell_document_get_root(document), "a");
    assert_int_equal(bell_value_get_type(bell_value_get_item(bell_value_get_field(number, "b"), 3)),
                     BELL_VALUE_MISSING);
    assert_null(bell_value_get_string(number));
    assert_null(bell_value_next_name(number, NULL));
    assert_int_equal(bell_value_get_count(NULL), 0);
    bell_document_close(document);
}

static void equality_ignores_the_order_of_fields_and_the_spelling_of_numbers(void **state) {
    (void)state;
    bell_document *document =
        parse("[{\"a\": 1, \"b\": [2]}, {\"b\": [2.0], \"a\": 1e0}, {\"a\": 1, \"b\": [3]}]");
    const bell_value *root = bell_document_get_root(document);
    assert_true(bell_value_equals(bell_value_get_item(root, 0), bell_value_get_item(root, 1)));
    assert_false(bell_value_equals(bell_value_get_item(root, 0), bell_value_get_item(root, 2)));
    assert_false(bell_value_equals(bell_value_get_item(root, 0), NULL));
    bell_document_close(document);
}

static void bad_text_is_refused_with_its_line_and_column(void **state) {
    (void)state;
    const char *const cases[][2] = {{"{\n \"a\": 1,\n}", "line 3, column 1: "},
                                    {"{\"a\": 1,\n\"a\": 2}", "line 2, column 3: duplicate"},
                                    {"[1e999]", "overflow"},
                                    {"[NaN]", "line 1, column 4"},
                                    {"[\"\xFF\"]", "0xff"},
                                    {"{} {}", "line 1, column 4"},
                                    {"", "empty"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        bell_document *document;
        bell_error error;
        assert_result(bell_document_parse(cases[i][0], strlen(cases[i][0]), &document, &error),
                      BELL_ERROR_FORMAT);
        assert_null(document);
        assert_contains(error.message, cases[i][1]);
    }
}

static void text_that_is_cut_short_gets_a_hint_of_its_own(void **state) {
    (void)state;
    const char text[] = "{\"cues\": [\"hit\", 1]}";
    for (size_t length = 1; length < strlen(text); length++) {
        bell_document *document;
        bell_error error;
        assert_result(bell_document_parse(text, length, &document, &error), BELL_ERROR_FORMAT);
        assert_contains(error.hint, "saved whole");
    }
}

static void control_characters_in_a_name_do_not_reach_the_message(void **state) {
    (void)state;
    bell_document *document;
    bell_error error;
    assert_int_not_equal(bell_document_load("a\x1B[2J\n\x7F\xC3\xA9.json", NULL, NULL, &document, &error),
                         BELL_OK);
    assert_contains(error.message, "a?[2J??\xC3\xA9.json: ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_value_reads_back),
        cmocka_unit_test(look_ups_chain_through_what_is_missing_or_of_another_type),
        cmocka_unit_test(equality_ignores_the_order_of_fields_and_the_spelling_of_numbers),
        cmocka_unit_test(bad_text_is_refused_with_its_line_and_column),
        cmocka_unit_test(text_that_is_cut_short_gets_a_hint_of_its_own),
        cmocka_unit_test(control_characters_in_a_name_do_not_reach_the_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
