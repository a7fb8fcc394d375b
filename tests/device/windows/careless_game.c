// Loads plug_in.dll, and takes a step for each argument: one of that DLL's functions, or one of those here.
// It exits with 0 if all succeed.
#include <stdbool.h>
#include <string.h>
#include <windows.h>

static bool await_unloading(void) {
    for (int i = 0; i < 3000 && GetModuleHandleA("bellcote.dll"); i++)
        Sleep(10);
    return !GetModuleHandleA("bellcote.dll");
}

static bool take_step(HMODULE plug_in, const char *step) {
    if (strcmp(step, "unload") == 0)
        return FreeLibrary(plug_in);
    if (strcmp(step, "await_unloading") == 0)
        return await_unloading();
    if (strcmp(step, "linger") == 0) // Until each of the engine's threads has woken.
        return SleepEx(1000, FALSE) == 0;
    bool (*const call)(void) = (bool (*)(void))(void (*)(void))GetProcAddress(plug_in, step);
    return call && call();
}

int main(int argument_count, char **arguments) {
    HMODULE plug_in = LoadLibraryA("plug_in.dll");
    for (int i = 1; i < argument_count; i++)
        if (!plug_in || !take_step(plug_in, arguments[i]))
            return 100 + i;
    return 0;
}
