// A device supervisor for a browser, where a stream is a stage of browser.h and the browser follows devices.
//
// An output's client is never pulled, since its mixer is in the worklet. But if no worklet can be made, the
// gate opens, and the game's thread mixes silently as it does natively with no device.
#include "host/host.h"

#include "host/emscripten/browser.h"
#include "host/native/microphone/feed.h"

#include <emscripten/em_macros.h>

// Bulletins come about this often, which the usual lead allows for.
#define BULLETIN_SECONDS 0.03f

extern const unsigned char bell_worklet_script[], bell_worklet_module[];
extern const size_t bell_worklet_script_bytes, bell_worklet_module_bytes;

struct device_supervisor {
    device_gate gate;
    device_request request;
    bell_engine *engine; ///< NULL for a microphone.
    BELL_ARRAY(uint64_t) news;
    unsigned stages; ///< A microphone's, as the browser was asked for them.
    uint32_t start_count;
    bool was_running;
    bool has_locked, owes_unlocked_event;
};

// The allocator is the C library's, as it is natively.
static const void *take_news(device_supervisor *self, size_t *byte_count) {
    const bell_allocator allocator = bell_allocator_or_default(NULL);
    *byte_count = (size_t)bell_stage_get(self, STAGE_NEWS_BYTES);
    if (!*byte_count)
        return NULL;
    void *room =
        BELL_RESERVE(&allocator, self->news, *byte_count / sizeof(uint64_t) + 1) ? self->news.items : NULL;
    bell_stage_read(self, room);
    return room;
}

// The engine is unlocked within the gesture, so that a sound which answers that is heard. Its event waits for
// the update. A lock of the game's own is left alone.
static void follow_lock(device_supervisor *self) {
    const bool is_locked = (stage_state)bell_stage_get(self, STAGE_STATE) == STAGE_LOCKED;
    if (self->request.is_suspended || (is_locked ? self->engine->is_locked : !self->has_locked))
        return;
    self->engine->is_locked = self->has_locked = is_locked;
    self->owes_unlocked_event = !is_locked;
}

static void hear_of_mixer(device_supervisor *self) {
    worker_pool *pool = &self->engine->host->workers;
    size_t byte_count;
    const bulletin *news = take_news(self, &byte_count);
    if (bell_stage_get(self, STAGE_IS_READY) != 0)
        pool->courier.stage = self;
    if (news)
        bell_courier_receive(&pool->courier, news);
    follow_lock(self);
    bell_workers_serve_between_updates(pool);
}

static void hear_of_microphone(device_supervisor *self) {
    size_t byte_count;
    const float *samples = take_news(self, &byte_count);
    if (samples)
        self->gate.client.push(self->gate.client.user, samples, (uint32_t)(byte_count / sizeof *samples));
}

EMSCRIPTEN_KEEPALIVE void bell_stage_tell(void *owner) {
    device_supervisor *self = owner;
    (self->engine ? hear_of_mixer : hear_of_microphone)(self);
}

static void add_mixer(device_supervisor *self, bell_engine *engine) {
    self->engine = engine;
    self->gate.is_taken = true;
    bell_stage_add_mixer(self, bell_worklet_module, bell_worklet_module_bytes, &engine->config,
                         sizeof engine->config, engine->config.channel_count);
    follow_lock(self);
}

static unsigned stages_of(const device_supervisor *self) {
    return ((const microphone_feed *)self->gate.client.user)->stages;
}

static void listen_anew(device_supervisor *self) {
    self->stages = stages_of(self);
    bell_stage_listen(self, self->request.id, self->stages & STAGE_ECHO, self->stages & STAGE_NOISE,
                      self->stages & STAGE_GAIN);
}

const device_backend *bell_system_backend(void) {
    return NULL;
}

bell_result bell_supervisor_open(const device_backend *backend, const device_client *client,
                                 const device_request *request, device_supervisor **supervisor,
                                 bell_error *error) {
    (void)backend;
    const bell_allocator allocator = bell_allocator_or_default(NULL);
    device_supervisor *self = *supervisor = bell_allocate_zeroed(&allocator, 1, sizeof *self);
    if (!self)
        return BELL_FAIL_MEMORY(error, "a device");
    self->gate.client = *client;
    self->request = *request;
    const bool is_output = client->kind == BELL_DEVICE_OUTPUT;
    const bool is_usual = !is_output || request->latency_seconds == bell_engine_defaults().latency_seconds;
    bell_stage_open(self, bell_worklet_script, bell_worklet_script_bytes, client->rate,
                    is_usual ? -1 : request->latency_seconds);
    if (is_output)
        add_mixer(self, ((engine_host *)client->user)->workers.courier.engine);
    else
        listen_anew(self);
    return BELL_OK;
}

void bell_supervisor_request(device_supervisor *supervisor, const device_request *request) {
    supervisor->request = *request;
    bell_stage_steer(supervisor, request->id, request->is_suspended);
}

static void describe_failure(device_supervisor *self, bell_error *error) {
    char reason[sizeof error->message];
    bell_stage_get_text(self, STAGE_FAILURE, reason, sizeof reason);
    bell_error_set(error, BELL_ERROR_DEVICE, NULL, "%s", reason);
}

static void describe_device(device_supervisor *self, device_report *report) {
    bell_device_info *device = &report->device;
    bell_stage_get_text(self, STAGE_DEVICE_ID, device->id, sizeof device->id);
    bell_stage_get_text(self, STAGE_DEVICE_NAME, device->name, sizeof device->name);
    device->is_default = strcmp(device->id, "default") == 0;
    device->channel_count = self->engine ? (uint32_t)bell_stage_get(self, STAGE_CHANNEL_COUNT) : 0;
    report->latency_seconds = (float)bell_stage_get(self, STAGE_LATENCY_SECONDS);
}

static void poll_mixer(device_supervisor *self, device_report *report) {
    bell_engine *engine = self->engine;
    engine->health.audio_load = (float)bell_stage_get(self, STAGE_LOAD);
    engine->health.worst_block_seconds = (float)bell_stage_get(self, STAGE_WORST_BLOCK_SECONDS);
    if (report->state == BELL_DEVICE_RUNNING && engine->acknowledged)
        report->late_seconds =
            bell_maxf((float)bell_stage_get(self, STAGE_LATE_SECONDS) - BULLETIN_SECONDS, 0);
    if (report->state == BELL_DEVICE_MISSING && !engine->host->workers.courier.stage)
        bell_gate_give(&self->gate);
    follow_lock(self);
    if (self->owes_unlocked_event && !engine->is_locked)
        bell_events_fire(engine, &(bell_event){.kind = BELL_EVENT_UNLOCKED});
    self->owes_unlocked_event = false;
}

void bell_supervisor_poll(device_supervisor *supervisor, device_report *report) {
    if (!supervisor->engine && stages_of(supervisor) != supervisor->stages)
        listen_anew(supervisor);
    const stage_state state = (stage_state)bell_stage_get(supervisor, STAGE_STATE);
    // A microphone that has been heard is either heard still, or missing.
    const bool is_running =
        state == STAGE_RUNNING || (!supervisor->engine && supervisor->was_running && state != STAGE_FAILED);
    supervisor->start_count += is_running && !supervisor->was_running;
    supervisor->was_running = is_running;
    *report = (device_report){.state = is_running              ? BELL_DEVICE_RUNNING
                                       : state == STAGE_FAILED ? BELL_DEVICE_MISSING
                                                               : BELL_DEVICE_OPENING,
                              .stream_number = supervisor->start_count +
                                               (uint32_t)bell_stage_get(supervisor, STAGE_SERIAL),
                              .asked_seconds = supervisor->request.latency_seconds};
    if (is_running)
        describe_device(supervisor, report);
    if (state == STAGE_FAILED)
        describe_failure(supervisor, &report->error);
    if (supervisor->engine)
        poll_mixer(supervisor, report);
}

// The player may take any time to allow a microphone, so only what is known at once fails here.
bell_result bell_supervisor_await(device_supervisor *supervisor, bell_error *error) {
    if ((stage_state)bell_stage_get(supervisor, STAGE_STATE) != STAGE_FAILED)
        return BELL_OK;
    describe_failure(supervisor, error);
    return BELL_ERROR_DEVICE;
}

device_gate *bell_supervisor_gate(device_supervisor *supervisor) {
    return &supervisor->gate;
}

void bell_supervisor_close(device_supervisor *supervisor) {
    if (!supervisor)
        return;
    const bell_allocator allocator = bell_allocator_or_default(NULL);
    bell_stage_close(supervisor);
    if (supervisor->engine)
        supervisor->engine->host->workers.courier.stage = NULL;
    bell_free(&allocator, supervisor->news.items);
    bell_free(&allocator, supervisor);
}

bell_result bell_list_devices(bell_engine *engine, bell_device_kind kind, bell_device_visitor *visit,
                              void *user) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_range(&engine->error, "kind", kind, 0, BELL_DEVICE_INPUT));
    if (!visit)
        return BELL_FAIL(&engine->error, BELL_ERROR_ARGUMENT, NULL, "visit is NULL");
    bell_device_info device = {.size = sizeof device};
    for (uint32_t i = 0; bell_browser_get_device(kind, i, device.id, device.name, sizeof device.id); i++) {
        device.is_default = i == 0;
        visit(&device, user);
    }
    return BELL_OK;
}
