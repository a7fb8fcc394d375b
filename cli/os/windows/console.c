// Shows UTF-8 in a console.
//
// A console reads bytes by its code page. That belongs to every program in it, and would stay changed if this
// one were killed. So the streams that lead to a console are sent down a pipe, and a thread shows what comes
// out as UTF-16.
#include "os/windows/internal.h"

#include <fcntl.h>
#include <io.h>
#include <string.h>

enum {
    BUFFER_BYTES = 4096
};

static struct {
    HANDLE console, thread;
    int pipe_ends[2];
    FILE *streams[2];
    size_t stream_count;
} relay;

// How many bytes at the end are the start of a character, whose rest has yet to come.
static int unfinished_bytes(const unsigned char *text, int byte_count) {
    for (int back = 1; back < 4 && back <= byte_count; back++) {
        const unsigned char byte = text[byte_count - back];
        if ((byte & 0xC0) != 0x80)
            return back < (byte >= 0xF0 ? 4 : byte >= 0xE0 ? 3 : byte >= 0xC0 ? 2 : 1) ? back : 0;
    }
    return 0;
}

static DWORD WINAPI show_text(void *user) {
    (void)user;
    char text[BUFFER_BYTES];
    wchar_t wide[BUFFER_BYTES];
    for (int held = 0, count; (count = _read(relay.pipe_ends[0], text + held, BUFFER_BYTES - held)) > 0;) {
        count += held;
        held = unfinished_bytes((const unsigned char *)text, count);
        DWORD wide_count = MultiByteToWideChar(CP_UTF8, 0, text, count - held, wide, BUFFER_BYTES);
        WriteConsoleW(relay.console, wide, wide_count, &wide_count, NULL);
        memmove(text, text + count - held, held);
    }
    return 0;
}

static bool start_relay(HANDLE console) {
    HANDLE self = GetCurrentProcess();
    return DuplicateHandle(self, console, self, &relay.console, 0, FALSE, DUPLICATE_SAME_ACCESS) &&
           _pipe(relay.pipe_ends, BUFFER_BYTES, _O_BINARY | _O_NOINHERIT) == 0 &&
           (relay.thread = CreateThread(NULL, 0, show_text, NULL, 0, NULL));
}

// Both streams share the pipe, which keeps their order.
static bool divert(FILE *stream) {
    DWORD mode;
    if (!GetConsoleMode(handle_of(stream), &mode) || !(relay.thread || start_relay(handle_of(stream))) ||
        _dup2(relay.pipe_ends[1], _fileno(stream)) != 0)
        return false;
    setvbuf(stream, NULL, _IONBF, 0);
    relay.streams[relay.stream_count++] = stream;
    return true;
}

bool console_start(void) {
    divert(stdout);
    return divert(stderr);
}

// The thread ends once nothing can write to the pipe.
void console_finish(void) {
    if (!relay.thread)
        return;
    for (size_t i = 0; i < relay.stream_count; i++)
        fclose(relay.streams[i]);
    _close(relay.pipe_ends[1]);
    WaitForSingleObject(relay.thread, INFINITE);
}
