// The names and errors that back ends give.
#include "host/native/device/backend.h"

#include "base/error.h"

#include <string.h>

bool bell_device_set_names(bell_device_info *device, const char *id, const char *name) {
    if (!id || strlen(id) >= sizeof device->id)
        return false;
    memcpy(device->id, id, strlen(id) + 1);
    name = name ? name : id;
    size_t length = strnlen(name, sizeof device->name - 1);
    // A long name is cut between two UTF-8 characters.
    while (length && (name[length] & 0xC0) == 0x80)
        length--;
    memcpy(device->name, name, length);
    device->name[length] = 0;
    return true;
}

bell_result bell_fail_unopened(bell_error *error, bell_device_kind kind, const char *system) {
    return BELL_FAIL(error, BELL_ERROR_DEVICE, NULL, "no %s would open through %s", bell_device_noun(kind),
                     system);
}

bell_result bell_fail_unanswered(bell_error *error) {
    return BELL_FAIL(error, BELL_ERROR_DEVICE, "The sound server may be stuck.",
                     "the sound system has not answered for %g s", BELL_DEVICE_TIMEOUT_SECONDS);
}

bell_result bell_fail_forked(bell_error *error, const char *system) {
    return BELL_FAIL(error, BELL_ERROR_DEVICE, "Fork before the first sound, or call exec.",
                     "a forked child cannot use %s after its parent has", system);
}
