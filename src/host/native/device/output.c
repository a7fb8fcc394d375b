// The engine's output device: its settings, its events, and keeping time without it.
#include "host/host.h"

#include "base/maths.h"
#include "base/sized.h"

#include <bellcote/silence.h>

#include <math.h>

// With no device, an update mixes at most this much to catch up. Mixing all of a long stall would stall the
// game again.
#define MAX_SILENT_SECONDS 1.0

static bell_device_state state_of(const device_output *output) {
    if (output->request.is_suspended)
        return BELL_DEVICE_SUSPENDED;
    return output->report.state == BELL_DEVICE_SUSPENDED ? BELL_DEVICE_OPENING : output->report.state;
}

// A device may hold more than it was asked to, but what it held for an earlier request no longer counts.
static void tell_control(bell_engine *engine, const device_output *output) {
    const float asked = output->request.latency_seconds;
    engine->device_state = state_of(output);
    engine->latency_seconds =
        output->report.asked_seconds == asked ? bell_maxf(asked, output->report.latency_seconds) : asked;
    engine->latency_seconds += output->report.late_seconds / 2; // The lead is twice this.
}

// While a device opens the mixer waits, so that the start of the first sound is not lost. If opening fails,
// the time is caught up.
static uint32_t count_silent_blocks(device_output *output, double elapsed_seconds) {
    const bell_device_state state = state_of(output);
    if (state == BELL_DEVICE_SUSPENDED || (state == BELL_DEVICE_RUNNING && !output->report.has_failed)) {
        output->silent_seconds = 0;
        return 0;
    }
    output->silent_seconds = fmin(output->silent_seconds + elapsed_seconds, MAX_SILENT_SECONDS);
    const double block_seconds = (double)BELL_BLOCK_FRAMES / output->client.rate;
    const uint32_t count =
        state == BELL_DEVICE_OPENING ? 0 : (uint32_t)(output->silent_seconds / block_seconds);
    output->silent_seconds -= count * block_seconds;
    return count;
}

uint32_t bell_output_begin(bell_engine *engine) {
    device_output *output = &engine->host->device;
    if (output->supervisor) {
        bell_supervisor_poll(output->supervisor, &output->report);
        engine->health.underrun_count = bell_supervisor_gate(output->supervisor)->underrun_count;
    }
    tell_control(engine, output);
    return count_silent_blocks(output, engine->elapsed_seconds);
}

bool bell_output_take_mixer(device_output *output) {
    const device_report *report = &output->report;
    if (!output->supervisor)
        return true;
    if (report->state == BELL_DEVICE_OPENING || (report->state == BELL_DEVICE_RUNNING && !report->has_failed))
        return false;
    return bell_gate_take(bell_supervisor_gate(output->supervisor));
}

void bell_output_give_mixer(device_output *output) {
    if (output->supervisor)
        bell_gate_give(bell_supervisor_gate(output->supervisor));
}

static void announce(bell_engine *engine, device_output *output) {
    const device_report *report = &output->report;
    const bell_device_state state = engine->device_state;
    const bool is_running = state == BELL_DEVICE_RUNNING, is_missing = state == BELL_DEVICE_MISSING;
    const bool is_new_stream = is_running && report->stream_number != output->announced_stream;
    if (state == BELL_DEVICE_OPENING || (state == output->announced_state && !is_new_stream))
        return;
    output->announced_state = state;
    output->announced_stream = report->stream_number;
    if (is_missing)
        engine->error = report->error;
    bell_events_fire(engine, &(bell_event){.kind = BELL_EVENT_DEVICE_CHANGED,
                                           .name = is_running ? report->device.id : NULL,
                                           .error = is_missing ? &report->error : NULL});
}

void bell_output_open(bell_engine *engine) {
    device_output *output = &engine->host->device;
    bell_host_claim(engine->host);
    const bell_result result = bell_supervisor_open(engine->host->backend, &output->client, &output->request,
                                                    &output->supervisor, &output->report.error);
    engine->device_state = output->report.state =
        result == BELL_OK ? BELL_DEVICE_OPENING : BELL_DEVICE_MISSING;
}

void bell_output_end(bell_engine *engine) {
    device_output *output = &engine->host->device;
    if (!output->supervisor && engine->has_played && !output->request.is_suspended)
        bell_output_open(engine);
    announce(engine, output);
}

bell_result bell_device_request_set_id(device_request *request, const char *id, bell_error *error) {
    const size_t length = id ? strlen(id) : 0;
    BELL_TRY(
        bell_check_range(error, "the length of the device's id", (double)length, 0, sizeof request->id - 1));
    memcpy(request->id, id ? id : "", length + 1);
    return BELL_OK;
}

static bell_result copy_request(bell_engine *engine, device_request *request) {
    BELL_REQUIRE_ENGINE(engine);
    if (engine->host->output != BELL_OUTPUT_DEVICE)
        return BELL_FAIL(&engine->error, BELL_ERROR_STATE, "Open it with BELL_OUTPUT_DEVICE.",
                         "this engine does not play on a device");
    *request = engine->host->device.request;
    return BELL_OK;
}

static bell_result submit_request(bell_engine *engine, const device_request *request) {
    device_output *output = &engine->host->device;
    const bool is_new = strcmp(request->id, output->request.id) != 0 ||
                        request->latency_seconds != output->request.latency_seconds ||
                        request->is_suspended != output->request.is_suspended;
    output->request = *request;
    if (is_new && output->supervisor)
        bell_supervisor_request(output->supervisor, request);
    tell_control(engine, output);
    return BELL_OK;
}

bell_result bell_set_device(bell_engine *engine, const char *id) {
    device_request request;
    BELL_TRY(copy_request(engine, &request));
    BELL_TRY(bell_device_request_set_id(&request, id, &engine->error));
    return submit_request(engine, &request);
}

bell_result bell_set_latency(bell_engine *engine, float seconds) {
    device_request request;
    BELL_TRY(copy_request(engine, &request));
    BELL_TRY(bell_check_range(&engine->error, "seconds", seconds, 0, 1));
    if (BELL_ON_EMSCRIPTEN && seconds != request.latency_seconds)
        return BELL_FAIL(&engine->error, BELL_ERROR_UNSUPPORTED, "Give latency_seconds to bell_open.",
                         "a browser cannot change the latency of an AudioContext");
    request.latency_seconds = seconds;
    return submit_request(engine, &request);
}

bell_result bell_set_suspended(bell_engine *engine, bool suspended) {
    device_request request;
    BELL_TRY(copy_request(engine, &request));
    request.is_suspended = suspended;
    submit_request(engine, &request);
    device_output *output = &engine->host->device;
    if (suspended ? engine->is_locked : !output->has_locked)
        return BELL_OK;
    output->has_locked = suspended;
    return bell_set_locked(engine, suspended);
}

bell_result bell_get_device(bell_engine *engine, bell_device_info *out) {
    BELL_REQUIRE_ENGINE(engine);
    bell_device_info info = engine->host->device.report.device;
    info.size = sizeof info;
    return bell_sized_write(out, &info, "bell_device_info", &engine->error);
}

float bell_get_latency(const bell_engine *engine) {
    return engine ? engine->host->device.report.latency_seconds : 0;
}
