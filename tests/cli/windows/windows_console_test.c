// What the command prints reads right in a console, whatever its code page.
// Needs: JSON
#include "support/file_names.h"
#include "support/scene_rig.h"
#include "support/windows/program_line.h"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

enum {
    CODE_PAGE = 437,
    CELL_COUNT = 2000,
};

static FILE *open_console(void) {
    HANDLE console = CreateFileW(L"CONOUT$", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                 NULL, OPEN_EXISTING, 0, NULL);
    assert_true(console != INVALID_HANDLE_VALUE);
    return _fdopen(_open_osfhandle((intptr_t)console, _O_BINARY), "wb");
}

// The screen as UTF-8, without the spaces at the ends of its rows.
static void read_screen(char text[3 * CELL_COUNT]) {
    FILE *stream = open_console();
    HANDLE console = (HANDLE)_get_osfhandle(_fileno(stream)); // NOLINT(performance-no-int-to-ptr): it was one
    CONSOLE_SCREEN_BUFFER_INFO screen;
    assert_true(GetConsoleScreenBufferInfo(console, &screen));
    for (SHORT row = 0; row < screen.dwCursorPosition.Y; row++) {
        wchar_t cells[CELL_COUNT];
        DWORD count;
        assert_true(ReadConsoleOutputCharacterW(console, cells, screen.dwSize.X, (COORD){0, row}, &count));
        while (count && cells[count - 1] == L' ')
            count--;
        cells[count++] = L'\n';
        text += WideCharToMultiByte(CP_UTF8, 0, cells, (int)count, text, 3 * (int)count, NULL, NULL);
    }
    *text = '\0';
    fclose(stream);
}

static void both_streams_show_any_script_in_order_and_leave_the_code_page_alone(void **state) {
    write_json(*state, "é звук ♪.json", "{'version': 1}");
    write_json(*state, "ж.json", "{'version': 1, 'ключ': 1}");
    folder_enter(*state);
    assert_true(SetConsoleOutputCP(CODE_PAGE));
    const program running = program_start_line(
        "\"" TEST_PROGRAMS "/bellcote\" check \"é звук ♪.json\" ж.json é*", open_console(), open_console());
    assert_int_equal(program_finish(running).exit_code, 1);
    folder_enter(TEST_DATA);
    char text[3 * CELL_COUNT];
    read_screen(text);
    assert_contains(text, "é звук ♪.json: no problems\nbellcote: ж.json: unknown field \"ключ\"");
    assert_contains(text, "\né звук ♪.json: no problems\n");
    assert_int_equal(GetConsoleOutputCP(), CODE_PAGE);
}

// It runs itself again, in a console of its own that has no window.
int main(int argument_count, char **arguments) {
    (void)arguments;
    const struct CMUnitTest tests[] = {
        temp_folder_test(both_streams_show_any_script_in_order_and_leave_the_code_page_alone),
    };
    if (argument_count > 1)
        return cmocka_run_group_tests(tests, NULL, NULL);
    wchar_t path[MAX_PATH], line[] = L"test again";
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION started;
    DWORD exit_code = 1;
    if (GetModuleFileNameW(NULL, path, MAX_PATH) &&
        CreateProcessW(path, line, NULL, NULL, TRUE, CREATE_NO_WINDOW, NULL, NULL, &start, &started)) {
        WaitForSingleObject(started.hProcess, INFINITE);
        GetExitCodeProcess(started.hProcess, &exit_code);
    }
    return (int)exit_code;
}
