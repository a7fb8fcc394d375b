// The process on Windows: its words, its standard streams and Ctrl-C.
#include "os/windows/internal.h"

#include <bcrypt.h>
#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    MAX_LINE_BYTES = 3 * 32768 // The longest that Windows allows, in UTF-8.
};

static bool has_terminal;
static atomic_bool is_interrupted;

// What main is given has been through the code page, which has lost most scripts.
void os_start(int *word_count, char ***words) {
    static char line[MAX_LINE_BYTES], *split[MAX_LINE_BYTES / 2 + 1];
    WideCharToMultiByte(CP_UTF8, 0, GetCommandLineW(), -1, line, sizeof line, NULL, NULL);
    *word_count = split_command_line(line, split);
    *words = split;

    has_terminal = console_start();
    atexit(console_finish);
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    setvbuf(stderr, NULL, _IONBF, 0);     // In a pipe, msvcrt would hold it back.
    SetErrorMode(SEM_FAILCRITICALERRORS); // A drive with no disk is an error, not a dialog box.
}

bool os_has_terminal(void) {
    return has_terminal;
}

// It runs on a thread of its own. Unless it returns true, the program ends.
static BOOL WINAPI note_interruption(DWORD event) {
    return event == CTRL_C_EVENT && !atomic_exchange(&is_interrupted, true);
}

void os_defer_interruption(void) {
    SetConsoleCtrlHandler(note_interruption, TRUE);
}

bool os_is_interrupted(void) {
    return is_interrupted;
}

// By this code cmd.exe knows to offer to end a batch file.
void os_end_if_interrupted(void) {
    if (is_interrupted)
        exit((int)STATUS_CONTROL_C_EXIT);
}

bool os_get_random(void *bytes, size_t byte_count) {
    if (BCRYPT_SUCCESS(BCryptGenRandom(NULL, bytes, (ULONG)byte_count, BCRYPT_USE_SYSTEM_PREFERRED_RNG)))
        return true;
    SetLastError(ERROR_GEN_FAILURE);
    return false;
}
