// A mock sound system.
#include "support/mocks/mock_devices.h"

#include "host/host.h"

#include <stdio.h>

enum {
    HEARD_FRAMES = 4 * RATE
};

struct device_session {
    mock_devices *mock;
    device_gate *gate;
    uint32_t latency_frames;
};

void mock_device_nap(int naps_left, const char *awaited) {
    if (!naps_left)
        fail_msg("gave up waiting for %s", awaited);
    bell_thread_sleep(0.001);
}

static void enter(mock_devices *mock) {
    while (mock->is_frozen)
        bell_thread_sleep(0.001);
    pthread_mutex_lock(&mock->lock);
}

static mock_device *find(mock_devices *mock, const char *id) {
    for (int i = 0; i < MOCK_DEVICE_LIMIT; i++)
        if (strcmp(mock->devices[i].info.id, id) == 0)
            return &mock->devices[i];
    return NULL;
}

static bell_result connect_session(const device_backend *backend, device_history *history,
                                   device_session **session, bell_error *error) {
    (void)history;
    *session = calloc(1, sizeof **session);
    if (!*session)
        return BELL_FAIL_MEMORY(error, "a session");
    (*session)->mock = (mock_devices *)backend;
    (*session)->mock->session_count++;
    return BELL_OK;
}

static void list(device_session *session, bell_device_kind kind, bell_device_visitor *visit, void *user) {
    mock_devices *mock = session->mock;
    enter(mock);
    mock->look_count++;
    for (int i = 0; i < MOCK_DEVICE_LIMIT; i++)
        if (mock->devices[i].info.id[0] && mock->devices[i].kind == kind)
            visit(&mock->devices[i].info, user);
    pthread_mutex_unlock(&mock->lock);
}

static bell_result start(device_session *session, const char *id, uint32_t latency_frames, device_gate *gate,
                         bell_error *error) {
    mock_devices *mock = session->mock;
    enter(mock);
    for (mock_device *device = mock->devices; device < mock->devices + MOCK_DEVICE_LIMIT; device++) {
        if (device->kind == gate->client.kind && !device->session &&
            (id ? strcmp(id, device->info.id) == 0 : device->info.is_default)) {
            *session = (device_session){mock, gate, latency_frames};
            device->session = session;
            mock->looks_before_start = mock->look_count;
            mock->start_count++;
        }
    }
    pthread_mutex_unlock(&mock->lock);
    return session->gate ? BELL_OK : BELL_FAIL(error, BELL_ERROR_DEVICE, NULL, "the device is busy or gone");
}

// Like real devices, it holds more than it was asked to.
static uint32_t measure_latency(device_session *session) {
    return 2 * session->latency_frames;
}

static void disconnect(device_session *session) {
    mock_devices *mock = session->mock;
    enter(mock);
    for (int i = 0; i < MOCK_DEVICE_LIMIT; i++)
        if (mock->devices[i].session == session)
            mock->devices[i].session = NULL;
    pthread_mutex_unlock(&mock->lock);
    free(session);
    mock->session_count--;
}

mock_devices *mock_devices_open(void) {
    mock_devices *mock = malloc(sizeof *mock);
    *mock = (mock_devices){.backend = {connect_session, list, start, measure_latency, disconnect, NULL},
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .heard = {.channel_count = 1, .samples = calloc(HEARD_FRAMES, sizeof(float))}};
    return mock;
}

void mock_devices_attach(mock_devices *mock, bell_engine *engine) {
    engine->host->backend = &mock->backend;
}

void mock_devices_close(mock_devices *mock) {
    await(mock->session_count == 0, mock->is_frozen = false);
    free(mock->heard.samples);
    free(mock);
}

void mock_plug(mock_devices *mock, bell_device_kind kind, const char *id, uint32_t rate,
               uint32_t channel_count, bool is_default) {
    pthread_mutex_lock(&mock->lock);
    for (int i = 0; i < MOCK_DEVICE_LIMIT; i++)
        mock->devices[i].info.is_default &= !is_default || mock->devices[i].kind != kind;
    mock_device *device = find(mock, find(mock, id) ? id : "");
    mock->look_count = 0;
    device->kind = kind;
    device->info = (bell_device_info){sizeof device->info, is_default, rate, channel_count, "", ""};
    snprintf(device->info.id, sizeof device->info.id, "%s", id);
    snprintf(device->info.name, sizeof device->info.name, "The %s", id);
    pthread_mutex_unlock(&mock->lock);
}

void mock_unplug(mock_devices *mock, const char *id) {
    pthread_mutex_lock(&mock->lock);
    mock_device *device = find(mock, id);
    if (device->session)
        device->session->gate->has_ended = true;
    *device = (mock_device){0};
    mock->look_count = 0;
    pthread_mutex_unlock(&mock->lock);
}

bool mock_is_in_use(mock_devices *mock, const char *id) {
    pthread_mutex_lock(&mock->lock);
    const bool is_in_use = find(mock, id)->session;
    pthread_mutex_unlock(&mock->lock);
    return is_in_use;
}

// It converts the rate by taking the nearest earlier frame. When the record is full, its older half goes.
static void play_on(mock_devices *mock, const mock_device *device) {
    device_gate *gate = device->session->gate;
    const device_client *client = &gate->client;
    float samples[192000 / 100 * BELL_MAX_CHANNELS];
    const uint32_t count = bell_gate_play(gate, samples, client->rate / 100);
    gate->has_ended = count < client->rate / 100;
    stage *heard = &mock->heard;
    if (mock->heard_start != mock->start_count)
        heard->frame_count = 0;
    mock->heard_start = mock->start_count;
    heard->rate = device->info.sample_rate;
    if (heard->frame_count + heard->rate / 100 > HEARD_FRAMES) {
        heard->frame_count -= HEARD_FRAMES / 2;
        memmove(heard->samples, heard->samples + HEARD_FRAMES / 2, heard->frame_count * sizeof(float));
    }
    for (uint32_t i = 0; i < count * heard->rate / client->rate; i++)
        heard->samples[heard->frame_count++] =
            samples[i * client->rate / heard->rate * client->channel_count];
}

void mock_play(mock_devices *mock) {
    pthread_mutex_lock(&mock->lock);
    for (const mock_device *device = mock->devices; device < mock->devices + MOCK_DEVICE_LIMIT; device++)
        if (device->session && device->kind == BELL_DEVICE_OUTPUT && !device->session->gate->has_ended)
            play_on(mock, device);
    pthread_mutex_unlock(&mock->lock);
}

void mock_speak(mock_devices *mock, const float *samples, uint32_t frame_count) {
    pthread_mutex_lock(&mock->lock);
    for (const mock_device *device = mock->devices; device < mock->devices + MOCK_DEVICE_LIMIT; device++)
        if (device->session && device->kind == BELL_DEVICE_INPUT)
            bell_gate_hear(device->session->gate, samples, frame_count);
    pthread_mutex_unlock(&mock->lock);
}
