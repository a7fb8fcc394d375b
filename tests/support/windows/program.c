// program.h on Windows. It shares no code with the command, whose reading of its words it is there to check.
#include "support/windows/program_line.h"

#include "support/test.h"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

enum {
    MAX_LINE = 32768
};

static HANDLE handle_of(FILE *file) {
    return (HANDLE)_get_osfhandle(_fileno(file)); // NOLINT(performance-no-int-to-ptr): it was a handle
}

// tmpfile would write to the root of the drive.
static FILE *open_temporary(void) {
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH];
    assert_true(GetTempPathW(MAX_PATH + 1, folder) && GetTempFileNameW(folder, L"bel", 0, path));
    return _fdopen(_wopen(path, _O_RDWR | _O_BINARY | _O_TEMPORARY | _O_NOINHERIT), "r+b");
}

static HANDLE inheritable_copy(FILE *file) {
    HANDLE self = GetCurrentProcess(), copy = NULL;
    assert_true(file && DuplicateHandle(self, handle_of(file), self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS));
    return copy;
}

program program_start_line(const char *line, FILE *output, FILE *errors) {
    program running = {.output = output ? output : open_temporary(),
                       .errors = errors ? errors : open_temporary()};
    wchar_t wide[MAX_LINE];
    assert_true(MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, line, -1, wide, MAX_LINE));
    FILE *nothing = fopen("NUL", "rb");
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = inheritable_copy(nothing),
                          .hStdOutput = inheritable_copy(running.output),
                          .hStdError = inheritable_copy(running.errors)};
    PROCESS_INFORMATION started;
    // Without a console of its own to open, Wine starts a program much sooner.
    const DWORD flags = GetConsoleCP() ? 0 : DETACHED_PROCESS;
    if (!CreateProcessW(NULL, wide, NULL, NULL, TRUE, flags, NULL, NULL, &start, &started))
        fail_msg("cannot run %s: Windows error %lu", line, GetLastError());
    CloseHandle(start.hStdInput);
    CloseHandle(start.hStdOutput);
    CloseHandle(start.hStdError);
    fclose(nothing);
    running.id = started.dwProcessId;
    running.process = started.hProcess;
    running.thread = started.hThread;
    return running;
}

// By the rules of Microsoft's C runtime: backslashes are doubled only before a quote.
static char *append_quoted(char *end, const char *word) {
    *end++ = '"';
    for (; *word; word++) {
        const char after_backslashes = word[strspn(word, "\\")];
        if (after_backslashes == '"' || !after_backslashes)
            *end++ = '\\';
        *end++ = *word;
    }
    *end++ = '"';
    return end;
}

program program_start_into(FILE *output, const char *const *words) {
    char line[MAX_LINE], *end = line;
    for (; *words; words++) {
        assert_true(end - line + 2 * strlen(*words) + 3 <= sizeof line);
        end = append_quoted(end, *words);
        *end++ = words[1] ? ' ' : '\0';
    }
    if (output)
        fseek(output, 0, SEEK_END);
    return program_start_line(line, output, NULL);
}

program program_start(const char *const *words) {
    return program_start_into(NULL, words);
}

program program_start_with_room(size_t byte_count, const char *const *words) {
    (void)byte_count, (void)words;
    skip_on_windows("nothing limits the size of one program's files; held_files_test has writes that fail");
    return (program){0};
}

// A console delivers an event by starting this routine on a new thread of each of its programs. Asking the
// console would interrupt the test too.
static void send_event(program running, void *event) {
    const FARPROC routine = GetProcAddress(GetModuleHandleW(L"kernel32"), "CtrlRoutine");
    HANDLE thread = CreateRemoteThread(running.process, NULL, 0,
                                       (LPTHREAD_START_ROUTINE)(void (*)(void))routine, event, 0, NULL);
    assert_true(routine && thread);
    CloseHandle(thread);
}

void program_interrupt(program running) {
    send_event(running, (void *)CTRL_C_EVENT);
}

int program_terminate(program running) {
    send_event(running, (void *)CTRL_CLOSE_EVENT);
    return PROGRAM_INTERRUPTED;
}

void program_freeze(program running) {
    assert_int_equal(SuspendThread(running.thread), 0);
}

void program_kill(program running) {
    assert_true(TerminateProcess(running.process, PROGRAM_KILLED));
}

static size_t byte_count_of(FILE *file) {
    LARGE_INTEGER size;
    return GetFileSizeEx(handle_of(file), &size) ? (size_t)size.QuadPart : 0;
}

size_t program_error_bytes(program running) {
    return byte_count_of(running.errors);
}

// Closes the file, and returns its length. A console has none.
static size_t collect(FILE *file, char *text, size_t capacity) {
    const size_t byte_count = byte_count_of(file);
    if (byte_count) {
        rewind(file);
        text[fread(text, 1, capacity - 1, file)] = '\0';
    }
    fclose(file);
    return byte_count;
}

program_result program_finish(program running) {
    DWORD code = 0;
    assert_int_equal(WaitForSingleObject(running.process, INFINITE), WAIT_OBJECT_0);
    assert_true(GetExitCodeProcess(running.process, &code));
    CloseHandle(running.thread);
    CloseHandle(running.process);
    program_result result = {.exit_code = code == STATUS_CONTROL_C_EXIT ? PROGRAM_INTERRUPTED : (int)code};
    result.output_bytes = collect(running.output, result.output, sizeof result.output);
    collect(running.errors, result.errors, sizeof result.errors);
    return result;
}
