// Lists devices, without trusting the sound system to answer.
#include "host/host.h"
#include "host/os/detachable_thread.h"

enum {
    MAX_DEVICES = 256
};

typedef struct device_census {
    detachable_thread task;
    const device_backend *backend;
    bell_device_kind kind;
    bell_error error;
    uint32_t count;
    bell_device_info devices[];
} device_census;

static void note(const bell_device_info *device, void *user) {
    device_census *census = user;
    if (census->count < MAX_DEVICES)
        census->devices[census->count++] = *device;
}

static void take_census(void *state) {
    device_census *census = state;
    device_session *session;
    if (census->backend->connect(census->backend, &session, &census->error) != BELL_OK)
        return;
    census->backend->list(session, census->kind, note, census);
    census->backend->disconnect(session);
}

static bell_result await(device_census *census, bell_error *error) {
    if (!bell_detachable_wait(&census->task, BELL_DEVICE_PATIENCE_SECONDS))
        return bell_fail_unanswered(error);
    if (census->error.code != BELL_OK)
        *error = census->error;
    return census->error.code;
}

bell_result bell_list_devices(bell_engine *engine, bell_device_kind kind, bell_device_visitor *visit,
                              void *user) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_range(&engine->error, "kind", kind, 0, BELL_DEVICE_INPUT));
    if (!visit)
        return BELL_FAIL(&engine->error, BELL_ERROR_ARGUMENT, NULL, "visit is NULL");
    const device_census blank = {.backend = engine->host->backend, .kind = kind};
    device_census *census =
        bell_detachable_start(&blank, sizeof blank, MAX_DEVICES * sizeof *census->devices, take_census);
    if (!census)
        return BELL_FAIL_MEMORY(&engine->error, "the list of devices");
    const bell_result result = await(census, &engine->error);
    for (uint32_t i = 0; result == BELL_OK && i < census->count; i++)
        visit(&census->devices[i], user);
    bell_detachable_release(&census->task);
    return result;
}
