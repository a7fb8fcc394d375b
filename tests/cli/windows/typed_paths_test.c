// Paths as they are typed on Windows: backslashes, drives, any letter case, quotes and wildcards.
// Needs: JSON
#include "support/pack_project.h"
#include "support/scene_rig.h"
#include "support/windows/program_line.h"

#include <windows.h>

static int enter_project(void **state) {
    project_setup(state);
    folder_enter(((project *)*state)->root);
    return 0;
}

static int leave_project(void **state) {
    folder_enter(TEST_DATA);
    return project_teardown(state);
}

#define typed_test(name) cmocka_unit_test_setup_teardown(name, enter_project, leave_project)

// Runs what follows the program's name on a command line.
BELL_PRINTF(1) static program_result type(const char *format, ...) {
    char line[4096];
    const int start = snprintf(line, sizeof line, "\"%s\" ", BELLCOTE_PROGRAM);
    va_list values;
    va_start(values, format);
    vsnprintf(line + start, sizeof line - start, format, values);
    va_end(values);
    return program_finish(program_start_line(line, NULL, NULL));
}

static test_path with_backslashes(const char *folder) {
    test_path path = path_join(folder, "");
    for (char *slash; (slash = strchr(path.text, '/'));)
        *slash = '\\';
    return path;
}

static void check_file_is(const char *path, file_content expected) {
    const file_content content = file_read(path);
    assert_string_equal((const char *)content.bytes, (const char *)expected.bytes);
    free(content.bytes);
}

// The index names the receipts by their hash, so those are the same too.
static void every_spelling_of_the_folders_gives_one_pack(void **state) {
    const project *it = *state;
    folder_make("audio/steps");
    noise_file_write("audio/steps/Grass.wav", 100, 3);
    project_cook(it, 0);
    const file_content index = file_read(it->index.text);
    assert_contains((const char *)index.bytes, "\"steps/Grass.wav\"");
    const test_path root = with_backslashes(it->root);
    char starts[5][1100] = {".\\"};
    snprintf(starts[1], sizeof *starts, "%s", root.text);
    snprintf(starts[2], sizeof *starts, "%.2s", root.text); // The drive's current folder.
    snprintf(starts[3], sizeof *starts, "%s", root.text + 2);
    snprintf(starts[4], sizeof *starts, "\\\\?\\%s", root.text);
    for (int i = 0; i < 5; i++) {
        file_remove(it->index.text);
        assert_contains(type("cook \"%sAUDIO\\\\\" -o \"%sPack\"", starts[i], starts[i]).output, "3 cooked");
        check_file_is(it->index.text, index);
    }
    free(index.bytes);
}

static void a_source_goes_by_its_name_on_the_disk(void **state) {
    (void)state;
    noise_file_write("audio/Écho.wav", 100, 3);
    const program_result result = type("cook audio\\éCHO.WAV AUDIO\\écho.wav");
    assert_contains(result.output, "buffered  Écho.wav\npack: 1 cooked");
    WIN32_FIND_DATAW settings;
    FindClose(FindFirstFileW(L"audio\\écho.wav.cook.json", &settings));
    assert_int_equal(wcscmp(settings.cFileName, L"Écho.wav.cook.json"), 0);
}

static void an_input_is_known_in_any_letter_case_and_by_its_short_name(void **state) {
    const project *it = *state;
    noise_file_write("audio/a long name.wav", 100, 3);
    wchar_t short_name[MAX_PATH];
    assert_true(GetShortPathNameW(L"audio\\a long name.wav", short_name, MAX_PATH));
    assert_contains(type("convert \"audio/a long name.wav\" -o \"%ls\"", short_name).errors, "also an input");
    assert_contains(type("convert audio/hit.wav -o AUDIO\\Hit.WAV").errors, "also an input");
    assert_contains(type("convert audio/hit.wav -o audio\\hit.wav.").errors, "also an input");

    char text[1200];
    snprintf(text, sizeof text,
             "{'version': 1, 'seconds': 0.1, 'clips': {'a': {'file': 'hit.wav'}}, 'tracks': {'b': {'file': "
             "'%s'}}}",
             it->theme.text);
    write_json("audio", "scene.json", text);
    assert_contains(type("render audio\\scene.json -o audio\\HIT.wav").errors, "also an input");
    assert_contains(type("render audio\\scene.json -o audio\\THEME.wav").errors, "also an input");
    assert_contains(type("render audio\\scene.json -o out --picture .\\OUT").errors, "the same file");
}

static void wildcards_are_expanded_as_a_posix_shell_would(void **state) {
    (void)state;
    folder_make("banks");
    folder_make("banks/x");
    const char *const names[] = {"b.json", "A.JSON", "🔔.json", ".hidden.json", "c.json5", "x/d.json"};
    for (int i = 0; i < 6; i++)
        write_json("banks", names[i], "{'version': 1}");
    assert_string_equal(
        type("check banks\\*.json").output,
        "banks\\A.JSON: no problems\nbanks\\b.json: no problems\nbanks\\🔔.json: no problems\n");
    assert_string_equal(type("check b*/?.*n */*/d.json").output,
                        "banks/A.JSON: no problems\nbanks/b.json: no problems\nbanks/🔔.json: no problems\n"
                        "banks/x/d.json: no problems\n");
    assert_contains(type("cook audio\\*").output, "2 cooked");
    const program_result none = type("check banks\\*.txt");
    assert_int_equal(none.exit_code, 1);
    assert_contains(none.errors, "banks\\*.txt");
}

static void words_are_split_as_other_programs_split_them(void **state) {
    static const char *const cases[][2] = {
        {"\"a b\"c", "a bc"},
        {"a\\\\b\\", "a\\\\b\\"},
        {"\"a b\\\\\"", "a b\\"},
        {"a\\\\\\\"b", "a\\\"b"},
        {"\"say \\\"hi\\\" now\"", "say \"hi\" now"},
        {"\"a\"\"b c\"", "a\"b c"},
        {"\t\"\"  ", ""},
    };
    (void)state;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char expected[64];
        snprintf(expected, sizeof expected, "unknown command %s\n", cases[i][1]);
        assert_contains(type("%s", cases[i][0]).errors, expected);
    }
}

static void a_quoted_folder_may_end_in_a_backslash(void **state) {
    (void)state;
    file_rename("audio", "my sounds");
    assert_contains(type("cook \".\\my sounds\\\" -o \"my pack\\\"").output, "my pack\\: 2 cooked");
}

// Under Wine the stored project is on Z:, and the temporary folder on C:.
static void verify_finds_sources_on_another_drive(void **state) {
    (void)state;
    assert_contains(type("cook \"%s\"", TEST_DATA "/project-version-1/audio").output, "2 cooked");
    const program_result report = type("verify");
    assert_int_equal(report.exit_code, 0);
    assert_contains(report.output, "current");
    assert_null(strstr(report.output, "unknown"));
}

// Wine takes a share for a folder of its prefix, so the test can make one.
static void a_share_holds_sources_a_pack_and_outputs(void **state) {
    const char *prefix = getenv("WINECONFIGDIR");
    if (!prefix)
        skip_on_windows("only under Wine can it make a share");
    const test_path servers = path_join(prefix + strlen("\\??\\"), "dosdevices/unc");
    if (folder_entry_count(servers.text) < 0)
        folder_make(servers.text);
    const char *name = strrchr(((project *)*state)->root, '/') + 1;
    void *server = _strdup(path_join(servers.text, name).text);
    folder_make(server);
    folder_copy(".", path_join(server, "share").text);

    char share[256];
    snprintf(share, sizeof share, "\\\\%s\\share\\", name);
    assert_contains(type("cook %saudio\\*.wav -o %snew\\pack", share, share).output, "2 cooked");
    assert_contains(type("cook %saudio", share).output, "2 cooked");
    assert_contains(type("verify %snew\\pack", share).output, "current");
    assert_contains(type("verify").output, "current");
    for (int i = 0; i < 2; i++)
        assert_int_equal(type("convert audio\\hit.wav -o %sout.wav", share).exit_code, 0);
    assert_contains(type("convert %sout.wav -o //%s/share/OUT.wav", share, name).errors, "also an input");
    assert_int_equal(temp_folder_teardown(&server), 0);
}

static void nul_takes_an_output(void **state) {
    const project *it = *state;
    assert_int_equal(type("convert audio\\hit.wav -o NUL").exit_code, 0);
    assert_int_equal(folder_entry_count(it->root), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        typed_test(every_spelling_of_the_folders_gives_one_pack),
        typed_test(a_source_goes_by_its_name_on_the_disk),
        typed_test(an_input_is_known_in_any_letter_case_and_by_its_short_name),
        typed_test(wildcards_are_expanded_as_a_posix_shell_would),
        typed_test(words_are_split_as_other_programs_split_them),
        typed_test(a_quoted_folder_may_end_in_a_backslash),
        typed_test(verify_finds_sources_on_another_drive),
        typed_test(a_share_holds_sources_a_pack_and_outputs),
        typed_test(nul_takes_an_output),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
