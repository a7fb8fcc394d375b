// Lists devices on a detachable thread, since the sound system may hang.
#include "host/host.h"
#include "host/os/detachable_thread.h"

enum {
    MAX_DEVICES = 256
};

typedef struct device_list {
    detachable_thread task;
    const device_backend *backend;
    device_history history;
    bell_device_kind kind;
    bell_error error;
    uint32_t count;
    bell_device_info devices[];
} device_list;

static void note(const bell_device_info *device, void *user) {
    device_list *found = user;
    if (found->count < MAX_DEVICES)
        found->devices[found->count++] = *device;
}

static void list_devices(void *state) {
    device_list *found = state;
    device_session *session;
    if (found->backend->connect(found->backend, &found->history, &session, &found->error) != BELL_OK)
        return;
    found->backend->list(session, found->kind, note, found);
    found->backend->disconnect(session);
}

static bell_result await(device_list *found, device_history *history, bell_error *error) {
    if (!bell_detachable_wait(&found->task, BELL_DEVICE_TIMEOUT_SECONDS))
        return bell_fail_unanswered(error);
    *history = found->history;
    history->is_retry = !found->count;
    if (found->error.code != BELL_OK)
        *error = found->error;
    return found->error.code;
}

bell_result bell_list_devices(bell_engine *engine, bell_device_kind kind, bell_device_visitor *visit,
                              void *user) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_range(&engine->error, "kind", kind, 0, BELL_DEVICE_INPUT));
    if (!visit)
        return BELL_FAIL(&engine->error, BELL_ERROR_ARGUMENT, NULL, "visit is NULL");
    device_history *history = &engine->host->list_history;
    const device_list blank = {.backend = engine->host->backend, .history = *history, .kind = kind};
    device_list *found =
        bell_detachable_start(&blank, sizeof blank, MAX_DEVICES * sizeof *found->devices, list_devices);
    if (!found)
        return BELL_FAIL_MEMORY(&engine->error, "the list of devices");
    const bell_result result = await(found, history, &engine->error);
    for (uint32_t i = 0; result == BELL_OK && i < found->count; i++)
        visit(&found->devices[i], user);
    bell_detachable_release(&found->task);
    return result;
}
