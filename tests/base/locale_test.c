// Numbers are read and written alike under a decimal comma, and under the Arabic decimal mark, which has two
// bytes.
// Needs: JSON
#include "support/cue_rig.h"
#include "support/program.h"
#include "support/scene_rig.h"

#include <locale.h>

#ifdef _WIN32
static void enter_locale(const char *folder, const char *name) {
    (void)folder;
    if (strcmp(name, "de_DE") != 0)
        skip_on_windows("msvcrt's decimal mark is one byte");
    assert_non_null(setlocale(LC_NUMERIC, "German_Germany"));
}
#else
// The C library builds it from the sources in Debian's `locales`. Only its numbers are taken, which is quick.
static void enter_locale(const char *folder, const char *name) {
    char source[128];
    snprintf(source, sizeof source, "LC_NUMERIC\ncopy \"%s\"\nEND LC_NUMERIC\n", name);
    const test_path path = path_join(folder, "source"), built = path_join(folder, name);
    file_write(path.text, source, strlen(source));
    run_program("localedef", "-c", "-f", "UTF-8", "-i", path.text, built.text);
    setenv("LOCPATH", folder, true);
    if (!setlocale(LC_NUMERIC, name))
        skip();
}
#endif

static void check_numbers(const char *folder, const char *locale) {
    enter_locale(folder, locale);
    stage *scene = stage_open();
    bell_engine *engine = scene->engine;
    const bell_error *error = bell_last_error(engine);
    char answer[BELL_CONSOLE_ANSWER_BYTES];
    snprintf(answer, sizeof answer, "%g", 0.5);
    assert_string_not_equal(answer, "0.5");

    const test_path good =
        write_json(folder, "good.json", "{'version': 1, 'buses': {'1,5': {'volume': 0.25}}}");
    bell_bus bus;
    bell_bus_info info = {.size = sizeof info};
    assert_ok(bell_bank_load(engine, good.text, NULL, NULL));
    assert_ok(bell_bus_find(engine, "1,5", &bus));
    assert_ok(bell_bus_get_info(engine, bus, &info));
    assert_true(info.volume == 0.25f);
    const test_path bad =
        write_json(folder, "bad.json", "{'version': 1, 'cues': {'a': {'pitch_jitter': 1.5}}}");
    assert_result(bell_bank_load(engine, bad.text, NULL, NULL), BELL_ERROR_ARGUMENT);
    assert_contains(error->message, "is 1.5, but must be from 0 to 0.9");

    assert_ok(bell_console_run(engine, "audio_reverb 1,5 0.4 2.5e-1", answer, sizeof answer));
    assert_string_equal(answer, "1,5: wet 0.4, dry 1, decay 0.25, preDelay 0.02, damping 0.5");
    assert_result(bell_console_run(engine, "audio_reverb sfx 0,4", answer, sizeof answer),
                  BELL_ERROR_ARGUMENT);
    assert_result(bell_bus_set_volume(engine, bus, -0.5f, 0), BELL_ERROR_ARGUMENT);
    assert_string_equal(error->message, "volume is -0.5, but must be from 0 to 1000");
    bell_kit_fail(bell_kit_error(engine), BELL_ERROR_STATE, NULL, "%d,%g,%s%% %.*f", 1, 2.0, "3,4", 2, 5.5);
    assert_string_equal(error->message, "1,2,3,4% 5.50");

    bell_cue_options cue = bell_cue_defaults();
    cue.cooldown_seconds = 0.25f;
    cue_declare_constant(scene, "hit", cue, 0.1f, RATE);
    cue_play(scene, "hit", NULL);
    cue_play(scene, "hit", NULL);
    assert_contains(cue_explain(scene, "hit").text, "0.000 s after the last, within the cooldown of 0.25 s");

    stage_close(scene);
    snprintf(answer, sizeof answer, "%g", 0.5);
    assert_string_not_equal(answer, "0.5");
    setlocale(LC_NUMERIC, "C");
}

static void under_a_decimal_comma(void **state) {
    check_numbers(*state, "de_DE");
}

static void under_a_mark_of_two_bytes(void **state) {
    check_numbers(*state, "ps_AF");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_folder_test(under_a_decimal_comma),
        temp_folder_test(under_a_mark_of_two_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
