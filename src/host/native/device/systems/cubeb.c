// The sound system that cubeb chooses, with the devices that it lists. Linux and Windows have their own.
#include "host/native/device/systems/cubeb_stream.h"

#if BELL_WITH_DEVICE && !BELL_ON_LINUX && !defined _WIN32

#include "base/maths.h"

#include <cubeb/cubeb.h>
#include <stdlib.h>
#include <string.h>

struct device_session {
    cubeb_link link;
};

static bell_result connect_session(const device_backend *backend, device_history *history,
                                   device_session **session, bell_error *error) {
    (void)backend, (void)history;
    *session = calloc(1, sizeof **session);
    if (!*session)
        return BELL_FAIL_MEMORY(error, "the sound device");
    if (bell_cubeb_connect(&(*session)->link, NULL))
        return BELL_OK;
    free(*session);
    return BELL_ERROR_NOT_FOUND;
}

static int enumerate(const device_session *session, bell_device_kind kind, cubeb_device_collection *devices) {
    return cubeb_enumerate_devices(
        session->link.context, kind == BELL_DEVICE_INPUT ? CUBEB_DEVICE_TYPE_INPUT : CUBEB_DEVICE_TYPE_OUTPUT,
        devices);
}

// Returns false for a device that is of no use.
static bool describe(const cubeb_device_info *device, bell_device_info *info) {
    *info = (bell_device_info){.size = sizeof *info,
                               .is_default = (device->preferred & CUBEB_DEVICE_PREF_MULTIMEDIA) != 0,
                               .sample_rate = device->default_rate,
                               .channel_count = device->max_channels};
    return (device->state == CUBEB_DEVICE_STATE_ENABLED || device->preferred) &&
           bell_device_set_names(info, device->device_id, device->friendly_name);
}

static void list(device_session *session, bell_device_kind kind, bell_device_visitor *visit, void *user) {
    cubeb_device_collection devices;
    if (enumerate(session, kind, &devices) != CUBEB_OK) {
        // Some systems list none, yet their default works.
        visit(&(bell_device_info){sizeof(bell_device_info), true, 0, 0, "default", "Default"}, user);
        return;
    }
    bell_device_info info;
    for (size_t i = 0; i < devices.count; i++)
        if (describe(&devices.device[i], &info))
            visit(&info, user);
    cubeb_device_collection_destroy(session->link.context, &devices);
}

// The system is told an output's layout, and finds each speaker. It is never asked to mix down.
static bell_result start_on(device_session *session, cubeb_devid device, const bell_device_info *info,
                            uint32_t latency_frames, device_gate *gate, bell_error *error) {
    static const cubeb_channel_layout layouts[] = {[1] = CUBEB_LAYOUT_MONO,
                                                   [2] = CUBEB_LAYOUT_STEREO,
                                                   [4] = CUBEB_LAYOUT_QUAD,
                                                   [6] = CUBEB_LAYOUT_3F2_LFE_BACK,
                                                   [8] = CUBEB_LAYOUT_3F4_LFE};
    const device_client *client = &gate->client;
    const uint32_t rate = info->sample_rate ? info->sample_rate : client->rate;
    const uint32_t count =
        info->channel_count ? bell_min32(info->channel_count, DEVICE_MAX_CHANNELS) : client->channel_count;
    cubeb_target target = {.device = device, .latency_frames = latency_frames, .must_stay = device != NULL};
    if (client->kind == BELL_DEVICE_INPUT) {
        target.format = (device_format){.rate = rate, .channel_count = count};
    } else {
        target.format = bell_fitting_format(rate, count, client->channel_count);
        target.layout = layouts[target.format.channel_count];
    }
    return bell_cubeb_start(&session->link, &target, gate, error);
}

// A cubeb_devid lasts only as long as its list.
static bell_result start(device_session *session, const char *id, uint32_t latency_frames, device_gate *gate,
                         bell_error *error) {
    const bell_device_kind kind = gate->client.kind;
    bell_result result = bell_fail_unopened(error, kind, cubeb_get_backend_id(session->link.context));
    cubeb_device_collection devices;
    // The default may stand in for an output, but never for a microphone.
    if (enumerate(session, kind, &devices) != CUBEB_OK)
        return kind == BELL_DEVICE_OUTPUT || !id || strcmp(id, "default") == 0
                   ? start_on(session, NULL, &(bell_device_info){0}, latency_frames, gate, error)
                   : result;
    bell_device_info info;
    for (size_t i = 0; i < devices.count && !session->link.converter; i++)
        if (describe(&devices.device[i], &info) && (id ? strcmp(info.id, id) == 0 : info.is_default))
            result =
                start_on(session, id ? devices.device[i].devid : NULL, &info, latency_frames, gate, error);
    cubeb_device_collection_destroy(session->link.context, &devices);
    return result;
}

static uint32_t measure_latency(device_session *session) {
    return bell_cubeb_latency(&session->link);
}

static void disconnect(device_session *session) {
    bell_cubeb_disconnect(&session->link);
    free(session);
}

const device_backend bell_cubeb_backend = {connect_session, list, start, measure_latency, disconnect, NULL};

#endif
