// Checks of arguments that every part of control takes.
#include "control/engine.h"

enum {
    MAX_NAME_BYTES = 255
};

bell_result bell_check_name(bell_engine *engine, const char *field, const char *name) {
    BELL_TRY(bell_check_given(&engine->error, field, name));
    const size_t length = strlen(name);
    if (length == 0 || length > MAX_NAME_BYTES)
        return BELL_FAIL(&engine->error, BELL_ERROR_ARGUMENT, NULL,
                         "%s has %zu bytes, but must have from 1 to %d", field, length, MAX_NAME_BYTES);
    return BELL_OK;
}
