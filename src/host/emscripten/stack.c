// A module's stack has no guard, so one that overflowed would silently overwrite the game's data.
#include "host/host.h"

#include <emscripten/stack.h>

enum {
    LEAST_STACK_KB = 256
};

bell_result bell_host_check_stack(bell_error *error) {
    const size_t size_kb = (emscripten_stack_get_base() - emscripten_stack_get_end()) / 1024;
    if (size_kb >= LEAST_STACK_KB)
        return BELL_OK;
    return BELL_FAIL(error, BELL_ERROR_LIMIT, "Link with -sSTACK_SIZE=1MB.",
                     "the stack has %zu KB, and the decoders need %d KB", size_kb, LEAST_STACK_KB);
}
