// Loads a library's functions by name.
#include "host/native/device/systems/library.h"

#if BELL_WITH_DEVICE && BELL_ON_LINUX

#include <dlfcn.h>
#include <string.h>

// The names are sought in the whole program, as if it had been linked to the library, because shims such as
// pw-jack and apulse may be preloaded in its place.
bool bell_library_load(const char *file, const char *names, void *pointers) {
    void *library = dlopen(file, RTLD_NOW | RTLD_GLOBAL | RTLD_NODELETE);
    if (!library)
        return false;
    void *program = dlopen(NULL, RTLD_NOW), *function = program;
    for (char *next = pointers; function && *names; names += strlen(names) + 1, next += sizeof function) {
        function = dlsym(program, names);
        memcpy(next, &function, sizeof function);
    }
    if (program)
        dlclose(program);
    dlclose(library);
    return function != NULL;
}

#endif
