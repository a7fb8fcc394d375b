// Windows will not replace a file that is read-only, or that another program holds open.
// Needs: JSON
#include "host/os/system_files.h"
#include "support/named_pipe.h"
#include "support/pack_project.h"
#include "support/windows/wide_path.h"

#include <windows.h>

// As a player or an editor does.
static HANDLE hold(const char *path) {
    HANDLE file =
        CreateFileW(native_path(path).text, GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    assert_true(file != INVALID_HANDLE_VALUE);
    return file;
}

static void set_attributes(const char *path, DWORD attributes) {
    assert_true(SetFileAttributesW(native_path(path).text, attributes));
}

static void check_starts(const char *path, const char *start) {
    const file_content content = file_read(path);
    assert_memory_equal(content.bytes, start, strlen(start));
    free(content.bytes);
}

static void check_refusal(program_result result, DWORD reason) {
    assert_int_equal(result.exit_code, 1);
    assert_contains(result.errors, bell_system_reason((int)reason).text);
}

static void an_output_that_is_held_or_read_only_stays_as_it_was(void **state) {
    const project *it = *state;
    const test_path output = path_join(it->root, "out.wav");
    file_write(output.text, "old", 3);
    HANDLE held = hold(output.text);
    check_refusal(run_bellcote("convert", it->hit.text, "-o", output.text), ERROR_SHARING_VIOLATION);
    CloseHandle(held);
    set_attributes(output.text, FILE_ATTRIBUTE_READONLY);
    const program_result result = run_bellcote("convert", it->hit.text, "-o", output.text);
    set_attributes(output.text, FILE_ATTRIBUTE_NORMAL);
    assert_int_equal(result.exit_code, 1);
    assert_contains(result.errors, "read-only");
    check_starts(output.text, "old");
    assert_int_equal(folder_entry_count(it->root), 2);
}

// As by a virus scanner.
static void an_output_that_is_held_for_a_moment_is_replaced(void **state) {
    const project *it = *state;
    const test_path output = path_join(it->root, "out.wav");
    file_write(output.text, "old", 3);
    HANDLE held = hold(output.text);
    const program running =
        program_start((const char *[]){BELLCOTE_PROGRAM, "convert", it->hit.text, "-o", output.text, NULL});
    for (int i = 0; i < 30000 && folder_entry_count(it->root) < 3; i++)
        Sleep(1);
    Sleep(100);
    CloseHandle(held);
    assert_int_equal(program_finish(running).exit_code, 0);
    check_starts(output.text, "RIFF");
}

static void a_held_index_leaves_the_old_pack(void **state) {
    const project *it = *state;
    project_cook(it, 0);
    file_flip(it->hit.text, 100);
    HANDLE held = hold(it->index.text);
    check_refusal(project_cook(it, 1), ERROR_SHARING_VIOLATION);
    CloseHandle(held);
    assert_int_equal(folder_entry_count(path_join(it->pack.text, "artifacts").text), 2);
    file_flip(it->hit.text, 100);
    assert_int_equal(run_bellcote("verify", it->pack.text).exit_code, 0);
}

// The new artifact has the bytes of the old, and so its name.
static void a_pack_is_cooked_while_a_game_holds_an_artifact(void **state) {
    const project *it = *state;
    project_cook(it, 0);
    HANDLE held = hold(project_artifact(it, THEME_GUID).text);
    settings_file_write(it->theme.text, "{\"guid\": \"" THEME_GUID "\", \"playback\": \"buffered\"}");
    assert_contains(project_cook(it, 0).output, "1 cooked");
    CloseHandle(held);
    assert_int_equal(folder_entry_count(path_join(it->pack.text, "artifacts").text), 2);
    assert_int_equal(run_bellcote("verify", it->pack.text).exit_code, 0);
}

// As Perforce leaves them.
static void a_pack_of_read_only_files_is_cooked_again(void **state) {
    const project *it = *state;
    project_cook(it, 0);
    set_attributes(project_artifact(it, HIT_GUID).text, FILE_ATTRIBUTE_READONLY);
    set_attributes(it->index.text, FILE_ATTRIBUTE_READONLY);
    file_flip(it->hit.text, 100);
    assert_contains(project_cook(it, 0).output, "1 cooked");
    assert_int_equal(folder_entry_count(path_join(it->pack.text, "artifacts").text), 2);
}

// The sound does not fit in the pipe, so the command is still writing.
static void a_pipe_that_closes_is_a_failure(void **state) {
    const project *it = *state;
    const named_pipe pipe = pipe_open(it->root);
    const program running = program_start(
        (const char *[]){BELLCOTE_PROGRAM, "convert", it->theme.text, "-o", pipe.path.text, NULL});
    char byte;
    for (int i = 0; i < 30000 && !pipe_read(&pipe, &byte, 1); i++)
        Sleep(1);
    pipe_close(&pipe);
    const program_result result = program_finish(running);
    assert_int_equal(result.exit_code, 1);
    assert_contains(result.errors, "cannot write the file: ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        project_test(an_output_that_is_held_or_read_only_stays_as_it_was),
        project_test(an_output_that_is_held_for_a_moment_is_replaced),
        project_test(a_held_index_leaves_the_old_pack),
        project_test(a_pack_is_cooked_while_a_game_holds_an_artifact),
        project_test(a_pack_of_read_only_files_is_cooked_again),
        project_test(a_pipe_that_closes_is_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
